//! Pieces of Rhai text, with marks in them that say which Java they stand for.

use std::fmt;
use std::ops::Range;

use crate::problem::Span;

// Control characters, which no name has, and which strings and comments do not keep.
const OPEN: char = '\u{1}';
const TEXT: char = '\u{2}';
const CLOSE: char = '\u{3}';
/// Comes before a comment that belongs at the end of the line.
pub const REMARK: char = '\u{4}';

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    /// An `if`, or an operator that Rhai ranks otherwise than Java does.
    Loose,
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
    pub level: Level,
}

impl Code {
    pub fn new(level: Level, text: String) -> Self {
        Self { text, level }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Level::Atom, text.into())
    }

    pub fn call(name: &str, arguments: &[Self]) -> Self {
        let arguments: Vec<_> = arguments.iter().map(|argument| argument.text.as_str()).collect();
        Self::atom(format!("{name}({})", arguments.join(", ")))
    }

    /// In brackets, unless it holds together at least as tightly as `level`.
    pub fn at(&self, level: Level) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    /// In brackets, unless it holds together more tightly than `level`.
    pub fn above(&self, level: Level) -> String {
        if self.level > level { self.text.clone() } else { format!("({})", self.text) }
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

    /// For operators that Rhai ranks otherwise than Java does.
    pub fn bracketed(&self, symbol: &str, right: &Self) -> Self {
        Self::new(
            Level::Loose,
            format!("{} {symbol} {}", self.at(Level::Unary), right.at(Level::Unary)),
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

/// Lines between two brackets. A remark that comes first stays beside the opening one.
pub fn enclosed([open, close]: [&str; 2], lines: &[String]) -> String {
    let remarks = lines.iter().take_while(|line| line.starts_with(REMARK)).count();
    let (remarks, lines) = (lines[..remarks].concat(), lines[remarks..].join("\n"));
    match lines.trim_matches('\n') {
        "" if remarks.is_empty() => format!("{open}{close}"),
        "" => format!("{open}{remarks}\n{close}"),
        lines => format!("{open}{remarks}\n{}\n{close}", indented(lines)),
    }
}

pub fn braces(lines: &[String]) -> String {
    enclosed(["{", "}"], lines)
}

/// As [`braces`], but on one line if there is just one.
pub fn short_braces(lines: &[String]) -> String {
    match lines {
        [only] if !only.contains('\n') && !only.starts_with([REMARK, '/']) => {
            let (code, remark) = only.split_at(only.find(REMARK).unwrap_or(only.len()));
            format!("{{ {code} }}{remark}")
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
            REMARK => text.push(' '),
            _ => text.push(next),
        }
    }
    (text, places)
}
