//! Words for mistakes of syntax and spelling, above all those that Java teaches.

use rhai::{ParseError, ParseErrorType, Position};

use crate::limits;
use crate::script::error::Fault;
use crate::script::source::Offsets;
use crate::text::closest;

const JAVA_TYPES: [&str; 11] = [
    "int", "long", "short", "double", "float", "boolean", "String", "Piece", "AIBoard", "void",
    "var",
];
const JAVA_MODIFIERS: [&str; 7] =
    ["package", "import", "public", "protected", "static", "final", "class"];
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// What to write for a name from Java or another language.
const TRANSLATIONS: [(&[&str], &str); 16] = [
    (&["Math"], "there is no `Math.`: write `abs(x)`, `max(a, b)`, `sqrt(x)`, `PI()` or `x ** y`"),
    (&["System", "println", "printf"], "write to the log with `print(x)` or `Judge.updateLog(x)`"),
    (&["Integer", "Double"], "the extreme values are `WIN` and `LOSE`"),
    (&["_color"], "write `getColor()`"),
    (&["length", "size", "count"], "write `.len()`, or `board.getSize()` for the board"),
    (&["add"], "write `.push(x)`"),
    (&["pow"], "write `x ** y`"),
    (&["ceil"], "write `ceiling(x)`"),
    (&["signum"], "write `sign(x)`"),
    (&["equals"], "write `a == b`"),
    (&["black"], "write `!piece.white`; `white` is the top side"),
    (&["column"], "a square has `.row` and `.col`"),
    (&["True", "False"], "write `true` or `false`"),
    (&["map", "filter", "reduce", "for_each", "sum", "all", "some"], "write a `for` loop"),
    (&["rev", "step_by"], "write `range(from, to, step)`; the step may be negative"),
    (&["toString"], "write `x.to_string()`, or put `${x}` between backticks"),
];

/// A parse error, with a hint where its line shows a known habit.
pub fn explain(error: &ParseError, text: &str) -> Fault {
    let at = error.position();
    let offset = Offsets::new(text).of(at).unwrap_or(text.len());
    let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let code = line.split("//").next().unwrap_or_default();
    let fault = match error.err_type() {
        ParseErrorType::ExprTooDeep => return too_deep(at),
        _ if code.contains(CURLY_QUOTES) => {
            return Fault::new(at, "curly quotes, as a word processor types them")
                .with_help("write straight quotes: \"text\"");
        }
        ParseErrorType::Reserved(word) if word.chars().all(char::is_alphabetic) => {
            reserved(word, at)
        }
        ParseErrorType::VariableExpected | ParseErrorType::FnMissingName
            if text[offset..].starts_with(char::is_alphabetic) =>
        {
            reserved(words(&text[offset..]).next().unwrap_or_default(), at)
        }
        other => Fault::new(at, format!("syntax error: {}", lower_first(&other.to_string()))),
    };
    match habit(code).or_else(|| missing_token(error.err_type())) {
        Some(help) => fault.with_help(help),
        None => fault,
    }
}

pub fn lower_first(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}

fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The habit of Java's that a line shows.
fn habit(code: &str) -> Option<&'static str> {
    let tight: String = code.split_whitespace().collect();
    let words: Vec<&str> = words(code).collect();
    // Only a word with another after it is Java's keyword; alone it is an unlucky name.
    let before_a_name = |wanted: &[&str]| {
        wanted.iter().flat_map(|word| code.match_indices(word)).any(|(at, word)| {
            let after = code[at + word.len()..].trim_start_matches(['[', ']']);
            !code[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_')
                && after.starts_with(' ')
                && after.trim_start().starts_with(|c: char| c.is_alphanumeric() || c == '_')
                && !after.trim_start().starts_with("in ")
        })
    };
    let for_head = tight.split_once("for(").map(|(_, rest)| rest.split('{').next().unwrap_or(rest));
    let is_ternary = tight.split_once('?').is_some_and(|(_, rest)| rest.contains(':'));
    let is_cast = ["(int)", "(double)", "(float)"].iter().any(|cast| tight.contains(cast));
    let habits = [
        (
            for_head.is_some_and(|head| head.matches(';').count() >= 2),
            "Rhai has no C-style `for`: write `for i in 0..n { ... }`, or `for j in range(from, to, step)`",
        ),
        (for_head.is_some_and(|head| head.contains(':')), "write `for item in list { ... }`"),
        (
            before_a_name(&JAVA_MODIFIERS),
            "this is Java: a script has only `const NAME = 1;` and `fn name(a, b) { ... }`, \
             as docs/porting-java.md shows",
        ),
        (
            before_a_name(&JAVA_TYPES),
            "Rhai writes no types: declare a variable as `let x = 0;` and a function as `fn f(a, b)`",
        ),
        (tight.contains("++"), "Rhai has no `++`: write `i += 1`"),
        (tight.contains("--"), "Rhai has no `--`: write `i -= 1`"),
        (is_ternary, "Rhai has no `a ? b : c`: write `if a { b } else { c }`"),
        (is_cast, "Rhai has no casts: write `x.to_int()` or `x.to_float()`"),
        (before_a_name(&["new"]), "make an array with `let a = []; a.pad(length, 0);`"),
        (before_a_name(&["case"]), "write `switch x { 1 => a, 2 | 3 => b, _ => c }`"),
        (before_a_name(&["function", "def"]), "a function starts with `fn`"),
        (
            words.contains(&"null") && words.first() != Some(&"let"),
            "Rhai has no `null`: test a square with `.empty`",
        ),
    ];
    habits.into_iter().find(|&(shown, _)| shown).map(|(_, help)| help)
}

fn missing_token(error: &ParseErrorType) -> Option<&'static str> {
    match error {
        ParseErrorType::MissingToken(token, _) if token == "{" => {
            Some("the bodies of `if`, `else` and loops always need braces")
        }
        ParseErrorType::MissingToken(token, _) if token == ";" => {
            Some("the statement before this place may lack its `;`")
        }
        _ => None,
    }
}

pub fn reserved(word: &str, at: Position) -> Fault {
    Fault::new(at, format!("`{word}` is a reserved word"))
        .with_help(format!("choose another name, such as `my_{word}`"))
}

pub fn too_deep(at: Position) -> Fault {
    Fault::new(at, format!("nesting deeper than the limit of {} levels", limits::SCRIPT_NESTING))
        .with_help("split the expression with `let`, or move a part into a function")
}

pub fn read_only(at: Position) -> Fault {
    Fault::new(at, "the board and its pieces are read-only")
        .with_help("keep notes of your own in an array")
}

pub fn unknown_variable<'a>(
    name: &str,
    at: Position,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    let fault = Fault::new(at, format!("unknown variable `{name}`"));
    // `size` and `count` are only Java's when they follow a dot.
    let java = translation(name).filter(|_| !name.starts_with(char::is_lowercase));
    let help = java.or_else(|| suggestion(name, known));
    fault.with_help(help.unwrap_or_else(|| {
        format!("declare it with `let {name} = ...;`, or pass it to this function")
    }))
}

pub fn unknown_function<'a>(
    name: &str,
    at: Position,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    unknown("function", name, at, known)
}

pub fn unknown_field<'a>(name: &str, at: Position, known: impl Iterator<Item = &'a str>) -> Fault {
    unknown("field", name, at, known)
}

fn unknown<'a>(
    what: &str,
    name: &str,
    at: Position,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    let help = translation(name).or_else(|| suggestion(name, known));
    Fault::new(at, format!("unknown {what} `{name}`"))
        .with_help(help.unwrap_or_else(|| "docs/scripts.md lists all that a script can use".into()))
}

fn translation(name: &str) -> Option<String> {
    TRANSLATIONS.iter().find(|(names, _)| names.contains(&name)).map(|&(_, help)| help.to_owned())
}

fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    closest(name, known).map(|near| format!("did you mean `{near}`?"))
}
