//! Reads the comments that name terms, such as `// term: centre`.

use std::collections::HashMap;
use std::ops::Range;

use crate::problem::Span;
use crate::syntax::Parsed;

#[derive(Clone)]
pub struct TermComment {
    /// It may be empty.
    pub name: String,
    pub span: Span,
    /// The text before it on its line, back to any other comment that names a term.
    pub code: Range<usize>,
    /// Whether it says nothing besides the name.
    pub is_bare: bool,
}

/// A comment that starts with some keyword and a colon.
pub struct Remark<'t> {
    /// What follows the colon.
    pub said: &'t str,
    pub span: Span,
    /// Where its line starts.
    line: usize,
    /// Whether it is the whole of the comment.
    is_alone: bool,
}

/// In the order of the text.
pub fn remarks_with<'t>(file: &Parsed<'t>, keyword: &str) -> Vec<Remark<'t>> {
    let (text, mut spans) = (file.text, file.comments.clone());
    spans.sort();
    let remark_in = |span: Span| {
        let remarks = remarks(&text[span.range()]);
        let mut places = remarks.iter().enumerate();
        let (place, said) = places.find_map(|(place, it)| Some((place, after(keyword, it)?)))?;
        let line = text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        let is_commented_out = place > 0 && text[line..span.start].trim().is_empty();
        (!is_commented_out).then_some(Remark { said, span, line, is_alone: remarks.len() == 1 })
    };
    spans.into_iter().filter_map(remark_in).collect()
}

/// In the order of the text. Names that differ only in case are all spelt as the first one is.
pub fn read(file: &Parsed) -> Vec<TermComment> {
    let (mut found, mut spellings) = (Vec::<TermComment>::new(), HashMap::new());
    for Remark { said, span, line, is_alone } in remarks_with(file, "term") {
        // A player's keys are split at commas, so a name cannot hold one.
        let (name, rest) = said.split_once([',', ';']).unwrap_or((said, ""));
        let name = name.trim().trim_end_matches('.').trim_matches('"');
        let words: Vec<_> = name.split_whitespace().collect();
        let name = words.join(" ");
        found.push(TermComment {
            name: spellings.entry(name.to_lowercase()).or_insert(name).clone(),
            span,
            code: found.last().map_or(line, |last| last.span.end.max(line))..span.start,
            is_bare: is_alone && rest.trim().is_empty(),
        });
    }
    found
}

/// The lines of a comment, without its marks. A further `//` starts another remark.
fn remarks(comment: &str) -> Vec<&str> {
    let inside = match comment.strip_prefix("/*") {
        Some(rest) => rest.trim_end_matches('/').trim_matches('*'),
        None => comment.trim_start_matches('/'),
    };
    inside.trim().split("//").flat_map(str::lines).collect()
}

fn after<'t>(keyword: &str, remark: &'t str) -> Option<&'t str> {
    let (word, rest) = remark.split_once(':')?;
    word.trim().eq_ignore_ascii_case(keyword).then_some(rest)
}
