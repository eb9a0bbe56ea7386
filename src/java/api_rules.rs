//! What the Java environment demands of a file, beyond compiling, before it lets it play.

use super::escapes::Unescaped;
use super::problem::{Problem, Span};
use super::syntax::{Parsed, Syntax};

const REFUSED: &str = "the Java environment would refuse this file";
/// The other lines that a message lists.
const MOST_LINES: usize = 10;
/// The methods that plylab adds to the environment's board and judge.
const ADDED_METHODS: [&str; 4] = ["getRows", "getColumns", "mobility", "targets"];

/// A method that the class must have, as `static public`.
struct Required {
    name: &'static str,
    result: &'static str,
    parameter: Option<&'static str>,
    /// As it should be written.
    text: &'static str,
}

const CHANGE_COLOR: Required = Required {
    name: "changeColor",
    result: "void",
    parameter: Some("boolean"),
    text: "static public void changeColor(boolean color) { _color = color; }",
};
const GET_COLOR: Required = Required {
    name: "getColor",
    result: "boolean",
    parameter: None,
    text: "static public boolean getColor() { return _color; }",
};
const EVALUATE: Required = Required {
    name: "evaluatePosition",
    result: "int",
    parameter: Some("AIBoard"),
    text: "static public int evaluatePosition(AIBoard board)",
};

/// The forbidden text, the required members that are missing or changed, and any call that only
/// plylab has.
pub fn api_violations(text: &str) -> Vec<Problem> {
    let mut problems = Vec::from_iter(forbidden_text(text));
    // Translation reports a file that does not parse.
    if let Ok(unescaped) = Unescaped::new(text)
        && let Ok(file) = Parsed::new(&unescaped.text)
    {
        let in_file =
            |problem: Problem| Problem { span: unescaped.in_file(problem.span), ..problem };
        problems.extend(required_members(file.root()).into_iter().map(in_file));
        problems.extend(added_method(file.root()).map(in_file));
    }
    problems
}

fn forbidden_text(text: &str) -> Option<Problem> {
    let start = text.find("set")?;
    let lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains("set"));
    let others: Vec<String> =
        lines.skip(1).take(MOST_LINES).map(|(number, _): (usize, _)| number.to_string()).collect();
    let also = match &others[..] {
        [] => String::new(),
        [line] => format!(", as on line {line}"),
        lines => format!(", as on lines {}", lines.join(", ")),
    };
    let message = format!("{REFUSED}, since the text `set` is here{also}");
    let help = "it is forbidden even in a comment, or inside a word such as `offset`";
    Some(Problem::new(Span { start, end: start + "set".len() }, message).with_help(help))
}

/// Types are not known here, so a name that the file declares anywhere is taken to be its own.
fn added_method(file: Syntax) -> Option<Problem> {
    let all = file.descendants().ok()?;
    let declares = |part: &Syntax, name| {
        matches!(part.kind(), "method_declaration" | "formal_parameter") && is_named(*part, name)
    };
    let calls = all.iter().filter(|part| part.kind() == "method_invocation");
    let name = calls.map(|call| call.field("name")).find(|name| {
        ADDED_METHODS.contains(&name.text()) && !all.iter().any(|part| declares(part, name.text()))
    })?;
    let message = format!("{REFUSED}, since only plylab has `{}`", name.text());
    Some(Problem::new(name.span(), message).with_help("work it out from `_board` and `getSize()`"))
}

fn required_members(file: Syntax) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut demand = |span: Span, what: &str, text: &str| {
        let problem = Problem::new(span, format!("{REFUSED}, since {what}"));
        problems.push(problem.with_help(format!("write `{text}`")));
    };
    let package = file.child("package_declaration");
    if package.is_none_or(|package| package.compact() != "packagecheckers;") {
        let span = package.map(Syntax::span).unwrap_or_default();
        demand(span, "it is not in the package `checkers`", "package checkers;");
    }
    let declaration = "public class EvaluatePosition";
    let is_main =
        |it: &Syntax| it.kind() == "class_declaration" && is_named(*it, "EvaluatePosition");
    let Some(class) = file.children().into_iter().find(is_main) else {
        demand(Span::default(), "the class `EvaluatePosition` is missing", declaration);
        return problems;
    };
    let (heading, members) = (class.field("name").span(), class.field("body").children());
    if !class.has_modifier("public") {
        demand(heading, "`EvaluatePosition` is not public", declaration);
    }
    let declaration = "static private boolean _color;";
    let declares_colour =
        |it: &&Syntax| it.fields("declarator").iter().any(|name| is_named(*name, "_color"));
    match members.iter().find(declares_colour) {
        None => demand(heading, "the field `_color` is missing", declaration),
        Some(field) if !is_static(*field, "private", "boolean") => {
            demand(field.span(), "the field `_color` has been changed", declaration);
        }
        Some(_) => {}
    }
    for required in [CHANGE_COLOR, GET_COLOR, EVALUATE] {
        let Required { name, text, .. } = required;
        let is_namesake = |it: &&Syntax| it.kind() == "method_declaration" && is_named(**it, name);
        let namesakes: Vec<&Syntax> = members.iter().filter(is_namesake).collect();
        match namesakes.first() {
            None => demand(heading, &format!("the method `{name}` is missing"), text),
            Some(first) if !namesakes.iter().any(|method| required.is_met_by(**method)) => {
                let span = first.field("name").span();
                demand(span, &format!("the method `{name}` has been changed"), text);
            }
            Some(_) => {}
        }
    }
    problems
}

impl Required {
    fn is_met_by(&self, method: Syntax) -> bool {
        let parameters = method.field("parameters").children();
        let part = |parameter: &Syntax, name| parameter.optional(name).map(Syntax::compact);
        let types = parameters.iter().map(|parameter| part(parameter, "type").unwrap_or_default());
        let types: Vec<String> = types.map(|ty| ty.replace("checkers.", "")).collect();
        let body = method.optional("body").map(Syntax::compact).unwrap_or_default();
        let body = body.replace("EvaluatePosition.", "");
        let has_its_body = match self.name {
            "changeColor" => parameters
                .first()
                .and_then(|parameter| part(parameter, "name"))
                .is_some_and(|name| body == format!("{{_color={name};}}")),
            "getColor" => body == "{return_color;}",
            _ => true,
        };
        is_static(method, "public", self.result)
            && types == self.parameter.as_slice()
            && has_its_body
    }
}

fn is_named(declaration: Syntax, name: &str) -> bool {
    declaration.optional("name").is_some_and(|own| own.text() == name)
}

fn is_static(member: Syntax, access: &str, ty: &str) -> bool {
    member.has_modifier("static")
        && member.has_modifier(access)
        && member.optional("type").is_some_and(|own| own.text() == ty)
}
