//! Unicode escapes, such as `\u000a`. Java replaces them before it reads anything else, so one can
//! end a comment, close a string or be part of a name.

use super::problem::{Problem, Span};

/// A file's text as Java's compiler sees it.
pub struct Unescaped {
    pub text: String,
    /// The offset just after each escape: in `text`, and in the file.
    ends: Vec<(usize, usize)>,
}

/// The UTF-16 unit and the length of the escape that `text` starts with.
fn escape(text: &str) -> Option<(u16, usize)> {
    let rest = text.strip_prefix("\\u")?.trim_start_matches('u');
    let digits = rest.get(..4).filter(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()))?;
    Some((u16::from_str_radix(digits, 16).ok()?, text.len() - rest.len() + digits.len()))
}

/// What replaces the escape that `text` starts with, and the length of what it replaces.
fn replacement(text: &str) -> Option<(String, usize)> {
    let (unit, length) = escape(text)?;
    let next = escape(&text[length..]);
    let units = [unit].into_iter().chain(next.map(|(unit, _)| unit));
    Some(match char::decode_utf16(units).next()? {
        Ok(pair) if pair.len_utf16() == 2 => (pair.into(), length + next?.1),
        Ok(c) if !c.is_control() || c.is_ascii_whitespace() => (c.into(), length),
        // The parser takes neither a control character nor half of a pair. They mean something
        // only in a literal, which decodes them later.
        _ => (format!("\\u{unit:04x}"), length),
    })
}

impl Unescaped {
    pub fn new(file: &str) -> Result<Self, Problem> {
        let (mut text, mut ends) = (String::new(), Vec::new());
        let mut rest = file;
        while let Some(backslash) = rest.find('\\') {
            text.push_str(&rest[..backslash]);
            rest = &rest[backslash..];
            let start = file.len() - rest.len();
            if rest.starts_with("\\u") {
                let (replacement, length) = replacement(rest).ok_or_else(|| malformed(start))?;
                text.push_str(&replacement);
                ends.push((text.len(), start + length));
                rest = &rest[length..];
            } else {
                // The second backslash of a pair starts no escape.
                let length = if rest.starts_with("\\\\") { 2 } else { 1 };
                text.push_str(&rest[..length]);
                rest = &rest[length..];
            }
        }
        text.push_str(rest);
        // A carriage return alone ends a line in Java, but not for the parser.
        Ok(Self { text: text.replace("\r\n", " \n").replace('\r', "\n"), ends })
    }

    /// The bytes of the file that `span` of the text comes from.
    pub fn in_file(&self, span: Span) -> Span {
        let in_file = |offset: usize| {
            let earlier = self.ends.partition_point(|&(end, _)| end <= offset);
            let (in_text, in_file) = self.ends[..earlier].last().copied().unwrap_or_default();
            in_file + (offset - in_text)
        };
        Span { start: in_file(span.start), end: in_file(span.end) }
    }
}

fn malformed(start: usize) -> Problem {
    let help = "Java reads it as a Unicode escape even in a comment; write `\\\\u`, or use `/`";
    Problem::new(Span { start, end: start + 2 }, "`\\u` needs four hexadecimal digits after it")
        .with_help(help)
}
