//! The format strings of `String.format` and `printf`, and the exceptions that a wrong one throws.
//!
//! The rules are those that the documentation of `java.util.Formatter` gives.

use super::exception::Exception;
use super::types::{Numeric, Type};

const FLAGS: &str = "-#+ 0,(<";
/// The letters that can follow `%t`.
const TIME_FIELDS: &str = "HIklMSLNpzZsQBbhAaCYyjmdeRTrDFc";

pub enum FormatPart {
    Text(String),
    /// The argument at `index`, which may not exist.
    Argument {
        index: Option<usize>,
        specifier: Specifier,
    },
}

/// One `%…` of a format.
pub struct Specifier {
    pub written: String,
    /// As in `%2$d`, counting from 1.
    position: Option<usize>,
    flags: String,
    has_width: bool,
    has_precision: bool,
    /// In lower case.
    conversion: char,
}

/// An exception, and the specifier that causes it.
pub struct FormatError(pub Exception, pub String);

/// A malformed format throws whatever its arguments are.
pub fn parse(format: &str) -> Result<Vec<FormatPart>, FormatError> {
    let (mut pieces, mut text) = (Vec::new(), String::new());
    let (mut unnumbered, mut previous) = (0.., None);
    let mut rest = format;
    while let Some(percent) = rest.find('%') {
        text.push_str(&rest[..percent]);
        rest = &rest[percent..];
        let specifier = Specifier::parse(rest).ok_or_else(|| {
            FormatError(Exception::FORMAT_UNKNOWN_CONVERSION, rest.chars().take(2).collect())
        })?;
        rest = &rest[specifier.written.len()..];
        if let Some(exception) = specifier.defect() {
            return Err(FormatError(exception, specifier.written));
        }
        match specifier.conversion {
            '%' => text.push('%'),
            'n' => text.push('\n'),
            _ => {
                if !specifier.has_flag("<") {
                    previous = specifier.position.map(|n| n - 1).or_else(|| unnumbered.next());
                }
                pieces.push(FormatPart::Text(std::mem::take(&mut text)));
                pieces.push(FormatPart::Argument { index: previous, specifier });
            }
        }
    }
    pieces.push(FormatPart::Text(text + rest));
    pieces.retain(|piece| !matches!(piece, FormatPart::Text(text) if text.is_empty()));
    Ok(pieces)
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

impl Specifier {
    /// Reads `%[position$][flags][width][.precision]conversion` from the start of `text`.
    fn parse(text: &str) -> Option<Self> {
        let (digits, after_digits) = split_digits(&text[1..]);
        let (position, rest) = match after_digits.strip_prefix('$') {
            Some(rest) => (Some(digits.parse().ok()?), rest),
            None => (None, &text[1..]),
        };
        let (flags, rest) = rest.split_at(rest.find(|c| !FLAGS.contains(c))?);
        let (width, rest) = split_digits(rest);
        let (has_precision, rest) = match rest.strip_prefix('.').map(split_digits) {
            Some(("", _)) => return None,
            Some((_, rest)) => (true, rest),
            None => (false, rest),
        };
        let conversion = rest.chars().next().filter(|&c| "bBhHsScCdoxXeEfgGaAtT%n".contains(c))?;
        let rest = match conversion {
            't' | 'T' => rest[1..].strip_prefix(|field| TIME_FIELDS.contains(field))?,
            _ => &rest[1..],
        };
        Some(Self {
            written: text[..text.len() - rest.len()].to_owned(),
            position,
            flags: flags.to_owned(),
            has_width: !width.is_empty(),
            has_precision,
            conversion: conversion.to_ascii_lowercase(),
        })
    }

    fn has_flag(&self, any_of: &str) -> bool {
        self.flags.contains(|flag| any_of.contains(flag))
    }

    /// The exception for parts that do not go together.
    fn defect(&self) -> Option<Exception> {
        let (conversion, flags) = (self.conversion, &self.flags);
        let is_numeric = "doxefga".contains(conversion);
        let is_repeated = flags.char_indices().any(|(at, flag)| flags[..at].contains(flag));
        let are_illegal = match conversion {
            '%' => !matches!(flags.as_str(), "" | "-"),
            'n' => !flags.is_empty(),
            _ if is_numeric => {
                self.has_flag("+") && self.has_flag(" ") || self.has_flag("-") && self.has_flag("0")
            }
            _ => false,
        };
        let needs_width = conversion != 'n' && self.has_flag(if is_numeric { "-0" } else { "-" });
        let unsuitable_flags = match conversion {
            'd' | 'g' => "#",
            'o' | 'x' | 'e' => ",",
            'a' => ",(",
            'f' | '%' | 'n' => "",
            _ => "#+ 0,(",
        };
        let rules = [
            (self.position == Some(0), Exception::FORMAT),
            (is_repeated, Exception::FORMAT_DUPLICATE_FLAGS),
            (needs_width && !self.has_width, Exception::FORMAT_MISSING_WIDTH),
            (conversion == 'n' && self.has_width, Exception::FORMAT_WIDTH),
            (are_illegal, Exception::FORMAT_FLAGS),
            (self.has_precision && "cdoxt%n".contains(conversion), Exception::FORMAT_PRECISION),
            (self.has_flag(unsuitable_flags), Exception::FORMAT_FLAGS_MISMATCH),
        ];
        rules.into_iter().find(|&(is_broken, _)| is_broken).map(|(_, exception)| exception)
    }

    /// The exception for an argument that is not null, and whose unboxed type is `ty`.
    pub fn rejection(&self, ty: Type) -> Option<Exception> {
        let is_suitable = match self.conversion {
            'd' | 'o' | 'x' => ty.is_integer() && ty != Type::CHAR,
            'e' | 'f' | 'g' | 'a' => ty.is_floating(),
            'c' => matches!(ty, Type::Number(number) if number <= Numeric::Int),
            't' => ty == Type::LONG,
            _ => true,
        };
        if !is_suitable {
            return Some(Exception::FORMAT_CONVERSION);
        }
        // Only a `BigInteger` is shown with a sign in these bases.
        let is_signed = matches!(self.conversion, 'o' | 'x') && self.has_flag("+ (");
        is_signed.then_some(Exception::FORMAT_FLAGS_MISMATCH)
    }
}
