//! Rhai's parse errors, with a hint where a line shows a habit from Java.

use rhai::{ParseError, ParseErrorType, Position};

use super::braces::{Dialect, UnclosedBrace};
use super::hints::{lower_first, reserved, too_deep};
use crate::error::Fault;
use crate::source::Offsets;

const JAVA_TYPES: [&str; 11] = [
    "int", "long", "short", "double", "float", "boolean", "String", "Piece", "AIBoard", "void",
    "var",
];
const JAVA_MODIFIERS: [&str; 7] =
    ["package", "import", "public", "protected", "static", "final", "class"];
const CURLY_QUOTES: [char; 5] = ['“', '”', '„', '‘', '’'];

/// The missing `}` that may have caused an error, which Rhai notices only further on. `text` starts
/// with `padding` empty lines that are not the file's.
pub fn unclosed_brace(error: &ParseError, text: &str, padding: usize) -> Option<Fault> {
    let own = &text[padding..];
    let brace = UnclosedBrace::find(own, Dialect::Rhai)?;
    let column = own[..brace.offset].chars().rev().take_while(|&c| c != '\n').count() + 1;
    let line = u16::try_from(padding + brace.line).ok()?;
    let at = Position::new(line, u16::try_from(column).ok()?);
    let is_cause = at <= error.position() && *error.err_type() != ParseErrorType::ExprTooDeep;
    is_cause.then(|| Fault::new(at, UnclosedBrace::MESSAGE).with_help(brace.help()))
}

/// A parse error, with a hint where its line shows a known habit.
pub fn explain(error: &ParseError, text: &str) -> Fault {
    let at = error.position();
    let offset = Offsets::new(text).of(at).unwrap_or(text.len());
    let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or_default();
    let code = line.split("//").next().unwrap_or_default();
    let fault = match error.err_type() {
        ParseErrorType::ExprTooDeep => return too_deep(at),
        ParseErrorType::ExprExpected(what) if what == "a literal" => {
            return Fault::new(
                at,
                "a case of `switch` must be a literal, even where a name is a constant",
            )
            .with_help("write the value itself, or `if x == NAME { ... } else if ...`");
        }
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
    let help = habit(code).or_else(|| stray_semicolon(text.split_at(offset)));
    match help.or_else(|| missing_token(error.err_type())) {
        Some(help) => fault.with_help(help),
        None => fault,
    }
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
            "this is Java, which runs if the file's name ends in .java; a Rhai script has only \
             `const NAME = 1;` and `fn name(a, b) { ... }`",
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

/// A `;` on either side of an operator, given the text before and after an error's place.
fn stray_semicolon((before, after): (&str, &str)) -> Option<&'static str> {
    let before = before.trim_end().lines().last()?.split("//").next()?.trim_end();
    let operators = ['+', '-', '*', '/', '%', '&', '|'];
    let is_stray = (before.ends_with(';') && after.starts_with(operators))
        || (before.ends_with(operators) && after.starts_with(';'));
    is_stray.then_some("a `;` ends the statement: if the calculation goes on, remove the `;`")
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
