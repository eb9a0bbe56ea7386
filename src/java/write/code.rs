//! Pieces of Rhai text, with marks in them that say which Java they stand for.

use std::fmt;
use std::ops::Range;

use crate::problem::Span;

// The marks are control characters. No name has one, and strings and comments are cleared of them.
const OPEN: char = '\u{1}';
const TEXT: char = '\u{2}';
const CLOSE: char = '\u{3}';
/// Comes before a comment that belongs at the end of the line.
pub const TRAILING_COMMENT: char = '\u{4}';

/// How tightly an expression binds, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Precedence {
    /// An `if`, or an operator whose precedence differs between Rhai and Java.
    Lowest,
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Unary,
    Atom,
}

#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub precedence: Precedence,
}

impl Code {
    pub fn new(precedence: Precedence, text: String) -> Self {
        Self { text, precedence }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Precedence::Atom, text.into())
    }

    pub fn call(name: &str, arguments: &[Self]) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Self::atom(format!("{name}({})", arguments.join(", ")))
    }

    /// In brackets, unless it binds at least as tightly as `precedence`.
    pub fn at(&self, precedence: Precedence) -> String {
        if self.precedence >= precedence { self.text.clone() } else { format!("({})", self.text) }
    }

    /// In brackets, unless it binds more tightly than `precedence`.
    pub fn above(&self, precedence: Precedence) -> String {
        if self.precedence > precedence { self.text.clone() } else { format!("({})", self.text) }
    }

    /// How deeply its brackets nest.
    pub fn nesting(&self) -> usize {
        let (mut depth, mut deepest) = (0_usize, 0);
        for byte in self.text.bytes() {
            match byte {
                b'(' => depth += 1,
                b')' => depth = depth.saturating_sub(1),
                _ => {}
            }
            deepest = deepest.max(depth);
        }
        deepest
    }

    /// `self symbol right`, with brackets that make it safe for an operator whose precedence
    /// differs between Rhai and Java.
    pub fn bracketed(&self, symbol: &str, right: &Self) -> Self {
        Self::new(
            Precedence::Lowest,
            format!("{} {symbol} {}", self.at(Precedence::Unary), right.at(Precedence::Unary)),
        )
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn quoted(text: &str) -> String {
    let escaped = |c: char| match c {
        '"' | '\\' | '\n' | '\t' => c.escape_default().to_string(),
        _ if c.is_control() => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}

pub fn indented(text: &str) -> String {
    let each = |line: &str| if line.is_empty() { String::new() } else { format!("    {line}") };
    text.split('\n').map(each).collect::<Vec<_>>().join("\n")
}

/// Lines between two brackets. A trailing comment that comes first stays beside the opening one.
pub fn enclosed([open, close]: [&str; 2], lines: &[String]) -> String {
    let comments = lines.iter().take_while(|line| line.starts_with(TRAILING_COMMENT)).count();
    let (comments, lines) = (lines[..comments].concat(), lines[comments..].join("\n"));
    match lines.trim_matches('\n') {
        "" if comments.is_empty() => format!("{open}{close}"),
        "" => format!("{open}{comments}\n{close}"),
        lines => format!("{open}{comments}\n{}\n{close}", indented(lines)),
    }
}

pub fn braces(lines: &[String]) -> String {
    enclosed(["{", "}"], lines)
}

/// As [`braces`], but on one line if there is just one.
pub fn short_braces(lines: &[String]) -> String {
    match lines {
        [only] if !only.contains('\n') && !only.starts_with([TRAILING_COMMENT, '/']) => {
            let (code, comment) = only.split_at(only.find(TRAILING_COMMENT).unwrap_or(only.len()));
            format!("{{ {code} }}{comment}")
        }
        _ => braces(lines),
    }
}

pub fn marked(span: Span, text: &str) -> String {
    format!("{OPEN}{} {}{TEXT}{text}{CLOSE}", span.start, span.end)
}

/// The text without its marks, and what each mark covers, in the order of their ends.
pub fn unmarked(marked: &str) -> (String, Vec<(Range<usize>, Span)>) {
    let (mut text, mut open, mut places) = (String::new(), Vec::new(), Vec::new());
    let mut rest = marked.chars();
    while let Some(next) = rest.next() {
        match next {
            OPEN => {
                let mut number = |end| {
                    let digits =
                        rest.by_ref().take_while(|&c| c != end).filter_map(|c| c.to_digit(10));
                    digits.fold(0, |number, digit| 10 * number + digit as usize)
                };
                open.push((text.len(), Span { start: number(' '), end: number(TEXT) }));
            }
            CLOSE => places.extend(open.pop().map(|(start, span)| (start..text.len(), span))),
            TRAILING_COMMENT => text.push(' '),
            _ => text.push(next),
        }
    }
    (text, places)
}
