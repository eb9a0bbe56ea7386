//! The author's comments and blank lines, each written once and as near its place as can be.

use std::collections::BTreeMap;
use std::ops::Range;

use super::code::TRAILING_COMMENT;
use crate::problem::Span;

pub struct Comments<'t> {
    text: &'t str,
    /// Those not yet written, by their starts.
    left: BTreeMap<usize, Span>,
}

impl<'t> Comments<'t> {
    pub fn new(text: &'t str, comments: &[Span]) -> Self {
        Self { text, left: comments.iter().map(|&span| (span.start, span)).collect() }
    }

    /// Drops those in `span`, and the one at the end of its line.
    pub fn drop_with(&mut self, span: Span) {
        self.write_through(span, &mut Vec::new());
    }

    /// Writes those in `span`, and the one at the end of its line.
    pub fn write_through(&mut self, span: Span, lines: &mut Vec<String>) {
        let rest = &self.text[span.end..];
        let gap = rest.len() - rest.trim_start_matches([' ', '\u{a0}', '\t', ';', ',', '{']).len();
        self.write(span.start..span.end + gap + 1, lines);
    }

    /// Writes those that start in `range`.
    pub fn write(&mut self, range: Range<usize>, lines: &mut Vec<String>) {
        let range = range.start..range.end.max(range.start);
        let due: Vec<_> = self.left.extract_if(range, |_, _| true).map(|(_, span)| span).collect();
        for span in due {
            let mut own = as_line_comments(&self.text[span.range()]);
            let follows_code = !self.space_before(span.start).contains('\n') && span.start > 0;
            if follows_code && own.len() == 1 {
                let comment = format!("{TRAILING_COMMENT}{}", own.remove(0));
                match lines.last_mut() {
                    Some(last) => last.push_str(&comment),
                    None => lines.push(comment),
                }
            }
            self.keep_blank(span.start, lines);
            lines.extend(own);
        }
    }

    fn space_before(&self, offset: usize) -> &'t str {
        let before = &self.text[..offset];
        &before[before.trim_end().len()..]
    }

    /// Leaves a blank line if there is one before `offset`.
    pub fn keep_blank(&self, offset: usize, lines: &mut Vec<String>) {
        let is_blank = self.space_before(offset).matches('\n').count() > 1;
        if is_blank && lines.last().is_some_and(|last| !last.is_empty()) {
            lines.push(String::new());
        }
    }

    pub fn has_line_break(&self, range: Range<usize>) -> bool {
        self.text.get(range).is_some_and(|between| between.contains('\n'))
    }
}

/// Rhai's block comments nest, where Java's do not, so every comment becomes lines.
fn as_line_comments(comment: &str) -> Vec<String> {
    let comment = comment.replace(|c: char| c.is_control() && c != '\n', " ");
    if let Some(line) = comment.strip_prefix("//") {
        return vec![format!("//{}", line.trim_start_matches(['/', '!']).trim_end())];
    }
    let inside = comment.trim_start_matches('/').trim_end_matches('/').trim_matches('*').trim();
    let each = |line: &str| {
        format!("// {}", line.trim().trim_start_matches('*').trim()).trim_end().to_owned()
    };
    inside.lines().map(each).collect()
}
