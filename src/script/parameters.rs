//! The numbers in a script that can be overridden and tuned.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use rhai::Dynamic;

use super::source::Offsets;
use super::syntax::{Expr, Function, Name, Node};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Number {
    Int(i64),
    Float(f64),
}

impl Number {
    pub(super) fn of(value: &Dynamic) -> Option<Self> {
        value.as_int().map(Self::Int).or_else(|_| value.as_float().map(Self::Float)).ok()
    }

    pub fn as_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// This number with the type of `declared`, if nothing is lost by that.
    pub fn typed_as(self, declared: Self) -> Option<Self> {
        match (declared, self) {
            (Self::Int(_), Self::Int(_)) => Some(self),
            (Self::Int(_), Self::Float(x)) => (x as i64 as f64 == x).then_some(Self::Int(x as i64)),
            (Self::Float(_), _) => self.as_f64().is_finite().then_some(Self::Float(self.as_f64())),
        }
    }
}

impl From<Number> for Dynamic {
    fn from(number: Number) -> Self {
        match number {
            Number::Int(value) => value.into(),
            Number::Float(value) => value.into(),
        }
    }
}

/// As a Rhai literal of the same type.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => value.fmt(f),
            Self::Float(value) => f.pad(&format!("{value:?}")),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a number")]
pub struct NotANumber(String);

impl FromStr for Number {
    type Err = NotANumber;

    fn from_str(text: &str) -> Result<Self, NotANumber> {
        let float = || text.trim().parse().ok().filter(|x: &f64| x.is_finite()).map(Self::Float);
        let int = text.trim().parse().ok().map(Self::Int);
        int.or_else(float).ok_or_else(|| NotANumber(text.to_owned()))
    }
}

/// A number as the script writes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Literal {
    pub value: Number,
    /// Its bytes in the source's text, with its sign.
    pub span: Range<usize>,
    /// What a number needs after it to stand there, as Java's `f`.
    pub suffix: &'static str,
    /// Whether its line is marked `// fixed`.
    pub fixed: bool,
}

/// A top-level constant of the main file that is set to a number literal, or such a field of one.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// `KING`, or `W.king`.
    pub name: String,
    pub literal: Literal,
    pub(super) constant: Name,
    /// The way to it through maps.
    pub(super) fields: Vec<Name>,
}

/// The same for an array of number literals, with arrays and maps in it to any depth.
#[derive(Clone, Debug, PartialEq)]
pub struct ParameterTable {
    pub name: String,
    /// In the order written. All are fixed if the table's first line is.
    pub entries: Vec<Literal>,
}

/// `text` with other numbers in the places of some of its literals.
pub fn rewrite<'a>(text: &str, edits: impl Iterator<Item = (&'a Literal, Number)>) -> String {
    let (mut edits, mut written, mut done) = (Vec::from_iter(edits), String::new(), 0);
    edits.sort_by_key(|(literal, _)| literal.span.start);
    for (Literal { span, suffix, .. }, number) in edits {
        written.extend([&text[done..span.start], &number.to_string(), suffix]);
        done = span.end;
    }
    written + &text[done..]
}

/// Finds the parameters and tables among the top-level constants.
pub fn find(constants: &[Function], text: &str) -> (Vec<Parameter>, Vec<ParameterTable>) {
    let (finder, mut found) = (Finder::new(text), Default::default());
    for constant in constants {
        finder.search(
            &constant.body,
            std::slice::from_ref(&constant.name),
            finder.is_fixed(constant.at),
            &mut found,
        );
    }
    found
}

struct Finder<'a> {
    text: &'a str,
    offsets: Offsets,
    fixed_lines: Vec<bool>,
}

impl<'a> Finder<'a> {
    fn new(text: &'a str) -> Self {
        let says_fixed = |comment: &str| {
            let first_word = comment.trim_start().split(|c: char| !c.is_alphanumeric()).next();
            first_word.is_some_and(|word| word.eq_ignore_ascii_case("fixed"))
        };
        let is_fixed = |line: &str| line.split("//").skip(1).any(says_fixed);
        Self {
            text,
            offsets: Offsets::new(text),
            fixed_lines: text.lines().map(is_fixed).collect(),
        }
    }

    /// `path` is a constant's name, and then the fields that lead to `expr`.
    fn search(
        &self,
        expr: &Expr,
        path: &[Name],
        fixed: bool,
        found: &mut (Vec<Parameter>, Vec<ParameterTable>),
    ) {
        let (name, mut entries) =
            (path.iter().map(Name::as_str).collect::<Vec<_>>().join("."), Vec::new());
        let fixed = fixed || self.is_fixed(expr.at);
        if let Some(literal) = self.literal(expr) {
            let (constant, fields) = (path[0].clone(), path[1..].to_vec());
            found.0.push(Parameter {
                name,
                literal: Literal { fixed, ..literal },
                constant,
                fields,
            });
        } else if let Node::Map(fields) = &expr.node {
            for (field, value) in fields {
                self.search(value, &[path, std::slice::from_ref(field)].concat(), fixed, found);
            }
        } else if self.entries(expr, &mut entries) && !entries.is_empty() {
            entries.iter_mut().for_each(|entry| entry.fixed |= fixed);
            found.1.push(ParameterTable { name, entries });
        }
    }

    fn is_fixed(&self, at: rhai::Position) -> bool {
        at.line().is_some_and(|line| self.fixed_lines.get(line - 1) == Some(&true))
    }

    fn literal(&self, expr: &Expr) -> Option<Literal> {
        let Node::Literal(value) = &expr.node else { return None };
        let (value, start) = (Number::of(value)?, self.offsets.of(expr.at)?);
        let span = start..start + literal_length(&self.text[start..])?;
        Some(Literal { value, span, suffix: "", fixed: self.is_fixed(expr.at) })
    }

    /// Collects an array's literals, and says whether it holds nothing else.
    fn entries(&self, expr: &Expr, found: &mut Vec<Literal>) -> bool {
        match &expr.node {
            Node::Array(_) | Node::Map(_) => {
                expr.children().into_iter().all(|item| self.entries(item, found))
            }
            _ => self.literal(expr).map(|literal| found.push(literal)).is_some(),
        }
    }
}

/// The length of the signed number that `text` starts with.
fn literal_length(text: &str) -> Option<usize> {
    let digits = text.trim_start_matches(['-', '+', ' ']);
    let mut previous = ' ';
    let length = digits.bytes().map(char::from).take_while(|&c| {
        let after_exponent = matches!(previous, 'e' | 'E') && !digits.starts_with("0x");
        previous = c;
        c.is_ascii_alphanumeric() || "_.".contains(c) || (after_exponent && "+-".contains(c))
    });
    let length = length.count();
    (length > 0).then_some(text.len() - digits.len() + length)
}
