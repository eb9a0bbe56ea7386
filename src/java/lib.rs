//! Translates a Java `EvaluatePosition` to Rhai: text in, text and a map of places out.
//!
//! `read` gives a typed tree; `analysis` finds what is shared, what can overflow and what can be
//! caught; `write` gives the Rhai. What cannot keep Java's meaning is refused. `terms` reads the
//! comments that name parts of the score.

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
mod terms;
mod tree;
mod types;
mod write;

use analysis::{Analysis, Lifetime, Sides};
use escapes::Unescaped;
use problem::Span;
use program::Program;
use syntax::Parsed;
use terms::Named;
use write::Additions;

pub use api_rules::api_violations;
pub use port::{PersistentStatic, Port, RebuiltStatic};
pub use problem::Problem;

const LIBRARY: &str = include_str!("library.java");
/// The most unused members to try one at a time, when they cannot all be translated.
const MAX_MEMBERS_TRIED: usize = 64;

/// Translates what `evaluatePosition` can reach. The problems come in the order of the text.
pub fn translate(text: &str) -> Result<Port, Vec<Problem>> {
    with_parsed(text, |file| translate_with(file, &[]))
}

/// As [`translate`], for a caller that keeps the static fields between calls, as a JVM does.
/// [`Port::START`] gives their record, and [`Port::EVALUATE`] is a method of it.
pub fn translate_keeping_statics(text: &str) -> Result<Port, Vec<Problem>> {
    with_parsed(text, |file| {
        let write = |analysis: &Analysis| write::write(file, analysis, &Additions::default());
        Ok(analysed(file, &[], Lifetime::ManyCalls, write)?.1)
    })
}

/// As [`translate`], but a call throws if it reads a static number that an earlier call could have
/// left. `None` unless all the static state that outlives a call is such numbers.
pub fn translate_erasing_statics(text: &str) -> Option<Port> {
    let port = with_parsed(text, |file| {
        let write = |analysis: &Analysis| {
            let additions =
                Additions { erased: analysis.erasable_statics()?, ..Default::default() };
            Some(write::write(file, analysis, &additions))
        };
        analysed(file, &[], Lifetime::OneCall, write)?.1.ok_or_else(Vec::new)
    });
    port.ok()
}

/// As [`translate`], with its terms, and with each unused member that
/// can be translated to Rhai that `loads`.
pub fn translate_all(text: &str, loads: impl Fn(&str) -> bool) -> Result<Port, Vec<Problem>> {
    with_parsed(text, |file| {
        let translate = |members: &[Span]| {
            let mut port = translate_with(file, members)?;
            Ok::<_, Vec<Problem>>(port.with_terms.take().map_or(port, |named| *named))
        };
        let mut port = translate(&[])?;
        let with = |members: &[Span]| translate(members).ok().filter(|port| loads(&port.rhai));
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
            port.move_spans(&|span| unescaped.in_file(span));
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

/// `wanted` are members to translate even if nothing uses them.
fn translate_with(file: &Parsed, wanted: &[Span]) -> Result<Port, Vec<Problem>> {
    let (mut program, (mut port, mut named)) =
        analysed(file, wanted, Lifetime::OneCall, |analysis| {
            (write::write(file, analysis, &Additions::default()), Named::find(file, analysis))
        })?;
    port.warnings.append(&mut named.warnings);
    if !named.is_empty() {
        named.insert(&mut program);
        add_terms(&mut port, file, &program);
    }
    port.warnings.sort();
    Ok(port)
}

/// Gives `port` its second translation. `program` has the terms in it.
fn add_terms(port: &mut Port, file: &Parsed, program: &Program) {
    // A term can be switched off, so every number's bounds must be found again.
    let analysis = match analysis::analyse(program, Lifetime::OneCall) {
        Ok(analysis) => analysis,
        Err(problems) => {
            let reworded = problems.into_iter().map(|problem| Problem {
                message: format!("no term is named, since with one off, {}", problem.message),
                ..problem
            });
            return port.warnings.extend(reworded);
        }
    };
    let additions = Additions { sides: Sides::new(&analysis), ..Additions::default() };
    let unsure = additions.sides.unsure.iter();
    port.warnings.extend(unsure.map(|&term| terms::unsure_warning(&program.terms[term])));
    let named = write::write(file, &analysis, &additions);
    port.terms.clone_from(&named.terms);
    port.with_terms = Some(Box::new(named));
}

/// The program, and what `finish` makes of its analysis.
fn analysed<T>(
    file: &Parsed,
    wanted: &[Span],
    lifetime: Lifetime,
    finish: impl FnOnce(&Analysis) -> T,
) -> Result<(Program, T), Vec<Problem>> {
    let library = Parsed::new(LIBRARY)?;
    let (program, mut problems) = read::read(file.root(), library.root(), wanted);
    let Some(program) = program else { return Err(problems) };
    let finished = match analysis::analyse(&program, lifetime) {
        Ok(analysis) if problems.is_empty() => finish(&analysis),
        result => {
            problems.extend(result.err().into_iter().flatten());
            return Err(problems);
        }
    };
    Ok((program, finished))
}
