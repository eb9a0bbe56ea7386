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

/// In the order of the text. Names that differ only in case are all spelt as the first one is.
pub fn read(file: &Parsed) -> Vec<TermComment> {
    let (mut spans, mut found) = (file.comments.clone(), Vec::<TermComment>::new());
    let mut spellings = HashMap::new();
    spans.sort();
    for span in spans {
        let comment = &file.text[span.range()];
        let remarks = remarks(comment);
        let Some((place, said)) =
            remarks.iter().enumerate().find_map(|(place, it)| Some((place, after_keyword(it)?)))
        else {
            continue;
        };
        let line = file.text[..span.start].rfind('\n').map_or(0, |end| end + 1);
        // This is a named statement that has been commented out.
        if place > 0 && file.text[line..span.start].trim().is_empty() {
            continue;
        }
        // A player's keys are split at commas, so a name cannot hold one.
        let (name, rest) = said.split_once([',', ';']).unwrap_or((said, ""));
        let name = name.trim().trim_end_matches('.').trim_matches('"');
        let words: Vec<_> = name.split_whitespace().collect();
        let name = words.join(" ");
        found.push(TermComment {
            name: spellings.entry(name.to_lowercase()).or_insert(name).clone(),
            span,
            code: found.last().map_or(line, |last| last.span.end.max(line))..span.start,
            is_bare: remarks.len() == 1 && rest.trim().is_empty(),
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

fn after_keyword(remark: &str) -> Option<&str> {
    let (word, rest) = remark.split_once(':')?;
    word.trim().eq_ignore_ascii_case("term").then_some(rest)
}
