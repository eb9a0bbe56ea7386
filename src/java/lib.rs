//! Translates a Java `EvaluatePosition` to Rhai: text in, text and a map of places out.
//!
//! `read` gives a typed tree; `analysis` finds what is shared, what can overflow and what can be
//! caught; `write` gives the Rhai. What cannot keep Java's meaning is refused.

mod analysis;
mod api_rules;
mod escapes;
mod exception;
mod format;
mod operations;
mod port;
mod problem;
mod program;
mod read;
mod syntax;
mod tree;
mod types;
mod write;

use analysis::Lifetime;
use escapes::Unescaped;
use problem::Span;
use syntax::Parsed;

pub use api_rules::api_violations;
pub use port::{PersistentStatic, Port, RebuiltStatic};
pub use problem::Problem;

const LIBRARY: &str = include_str!("library.java");
/// The most unused members to try one at a time, when they cannot all be translated.
const MAX_MEMBERS_TRIED: usize = 64;

/// Translates what `evaluatePosition` can reach. The problems come in the order of the text.
pub fn translate(text: &str) -> Result<Port, Vec<Problem>> {
    with_parsed(text, |file| translate_with(file, &[], Lifetime::OneCall))
}

/// As [`translate`], for a caller that keeps the static fields between calls, as a JVM does.
/// [`Port::START`] gives their record, and [`Port::EVALUATE`] is a method of it.
pub fn translate_keeping_statics(text: &str) -> Result<Port, Vec<Problem>> {
    with_parsed(text, |file| translate_with(file, &[], Lifetime::ManyCalls))
}

/// As [`translate`], with each unused member that can be translated to Rhai that `loads`.
pub fn translate_all(text: &str, loads: impl Fn(&str) -> bool) -> Result<Port, Vec<Problem>> {
    with_parsed(text, |file| {
        let mut port = translate_with(file, &[], Lifetime::OneCall)?;
        let with = |members: &[Span]| {
            translate_with(file, members, Lifetime::OneCall).ok().filter(|port| loads(&port.rhai))
        };
        let (unused, mut wanted) = (port.unused.clone(), Vec::new());
        if let Some(whole) = with(&unused) {
            return Ok(whole);
        }
        for member in unused.into_iter().take(MAX_MEMBERS_TRIED) {
            if let Some(fuller) = with(&[&wanted[..], &[member]].concat()) {
                wanted.push(member);
                port = fuller;
            }
        }
        Ok(port)
    })
}

/// Runs `translate` on the text without its Unicode escapes, and moves the places that it reports
/// back to the file.
fn with_parsed(
    text: &str,
    translate: impl FnOnce(&Parsed) -> Result<Port, Vec<Problem>>,
) -> Result<Port, Vec<Problem>> {
    let unescaped = Unescaped::new(text).map_err(|problem| vec![problem])?;
    match Parsed::new(&unescaped.text).and_then(|file| translate(&file)) {
        Ok(mut port) => {
            port.spans_mut().for_each(|span| *span = unescaped.in_file(*span));
            Ok(port)
        }
        Err(mut problems) => {
            problems.iter_mut().for_each(|problem| problem.span = unescaped.in_file(problem.span));
            problems.sort();
            problems.dedup();
            Err(problems)
        }
    }
}

fn translate_with(
    file: &Parsed,
    wanted: &[Span],
    lifetime: Lifetime,
) -> Result<Port, Vec<Problem>> {
    let library = Parsed::new(LIBRARY)?;
    let (program, mut problems) = read::read(file.root(), library.root(), wanted);
    match program.as_ref().map(|program| analysis::analyse(program, lifetime)) {
        Some(Ok(analysis)) if problems.is_empty() => return Ok(write::write(file, &analysis)),
        Some(Err(more)) => problems.extend(more),
        _ => {}
    }
    Err(problems)
}
