//! Translates a Java `EvaluatePosition` to Rhai: text in, text and a map of places out.
//!
//! `read` gives a typed tree; `analysis` finds what is shared, what can overflow and what can be
//! caught; `write` gives the Rhai. What cannot keep Java's meaning is refused.

mod analysis;
mod api_rules;
mod exception;
mod operations;
mod port;
mod problem;
mod read;
mod syntax;
mod tree;
mod types;
mod write;

pub use api_rules::api_violations;
pub use port::Port;
pub use problem::Problem;
use problem::Span;
use syntax::Parsed;

const LIBRARY: &str = include_str!("library.java");
/// The most members that nothing uses to try one at a time.
const MOST_TRIED: usize = 64;

/// Translates what `evaluatePosition` can reach. The problems come in the order of the text.
pub fn translate(text: &str) -> Result<Port, Vec<Problem>> {
    translate_with(&Parsed::new(text).map_err(in_order)?, &[]).map_err(in_order)
}

/// As [`translate`], with those of the unused members that can be translated too.
pub fn translate_all(text: &str) -> Result<Port, Vec<Problem>> {
    let (mut port, file) = (translate(text)?, Parsed::new(text)?);
    let (unused, mut wanted) = (port.unused.clone(), Vec::new());
    if let Ok(whole) = translate_with(&file, &unused) {
        return Ok(whole);
    }
    for member in unused.into_iter().take(MOST_TRIED) {
        if let Ok(fuller) = translate_with(&file, &[&wanted[..], &[member]].concat()) {
            wanted.push(member);
            port = fuller;
        }
    }
    Ok(port)
}

fn translate_with(file: &Parsed, wanted: &[Span]) -> Result<Port, Vec<Problem>> {
    let library = Parsed::new(LIBRARY)?;
    let (program, mut problems) = read::read(file.root(), library.root(), wanted);
    match program.as_ref().map(analysis::analyse) {
        Some(Ok(analysis)) if problems.is_empty() => return Ok(write::write(file, &analysis)),
        Some(Err(more)) => problems.extend(more),
        _ => {}
    }
    Err(problems)
}

fn in_order(mut problems: Vec<Problem>) -> Vec<Problem> {
    problems.sort();
    problems.dedup();
    problems
}
