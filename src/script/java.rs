//! A script that is written in Java. It runs as its translation, and is shown as it was written.

use std::ops::Range;
use std::path::Path;

use plylab_common::text::{Details, Diagnostic, TextFile};
use plylab_java::{self as java, Port, Problem};

use super::error::Fault;
use super::parameters::{Literal, Parameter, Table};
use super::{Source, sandbox};

/// By its name. Some course sites, and Notepad, add `.txt`.
pub fn is_java(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).ends_with(".java")
}

pub struct Ported {
    pub rhai: String,
    pub warnings: Vec<Diagnostic>,
}

/// The Rhai for its author to go on with, which has the methods that nothing calls too.
pub fn port(source: &Source) -> Result<Ported, Diagnostic> {
    let port = run(java::translate_all, source)?;
    Ok(Ported { warnings: warnings(&port, source.file()), rhai: port.rhai })
}

/// The Rhai to run.
pub(super) fn translate(source: &Source) -> Result<Port, Diagnostic> {
    run(java::translate, source)
}

fn run(
    translate: fn(&str) -> Result<Port, Vec<Problem>>,
    source: &Source,
) -> Result<Port, Diagnostic> {
    let translated = sandbox::on_deep_stack(|| translate(source.text()));
    translated.map_err(|fault| fault.against(source))?.map_err(|problems| {
        let mut all = problems.iter().map(|problem| diagnostic(problem, source.file()));
        let mut first = all.next().expect("a refusal has a reason");
        first.others = all.collect();
        first
    })
}

/// What the Java environment would refuse the file for, though it plays here.
pub(super) fn api_warnings(source: &Source) -> Result<Vec<Diagnostic>, Fault> {
    let problems = sandbox::on_deep_stack(|| java::api_violations(source.text()))?;
    Ok(problems.iter().map(|problem| diagnostic(problem, source.file()).into_warning()).collect())
}

pub(super) fn warnings(port: &Port, file: &TextFile) -> Vec<Diagnostic> {
    port.warnings.iter().map(|warning| diagnostic(warning, file).into_warning()).collect()
}

fn diagnostic(problem: &Problem, file: &TextFile) -> Diagnostic {
    let Problem { span, message, help } = problem.clone();
    let span = Some(first_line(span.range(), file)).filter(|span| !span.is_empty());
    Details { file: Some(file.clone()), span, message, help, ..Details::default() }.into()
}

/// A caret under a whole statement or method would hide where it starts.
pub(super) fn first_line(span: Range<usize>, file: &TextFile) -> Range<usize> {
    span.start..span.start + file.text[span].lines().next().map_or(0, str::len)
}

/// Moves the numbers to their places in the Java, and drops any that the translation added.
pub(super) fn relocate(port: &Port, parameters: &mut Vec<Parameter>, tables: &mut Vec<Table>) {
    let relocate = |literal: &mut Literal| {
        let numeral = port.numeral(literal.span.start);
        numeral
            .map(|numeral| (literal.span, literal.suffix) = (numeral.span.clone(), numeral.suffix))
            .is_some()
    };
    parameters.retain_mut(|parameter| relocate(&mut parameter.literal));
    tables.retain_mut(|table| table.entries.iter_mut().all(relocate));
}

/// Words the failure of a call as its author would know it.
pub(super) fn put_in_java_terms(failure: &mut Diagnostic, is_exception: bool) {
    if let Some(exception) = failure.message.strip_prefix("the script threw: ") {
        failure.message = exception.to_owned();
    } else if failure.message.contains("`()`") {
        // In a translation only `null` can be of the wrong type.
        failure.message = "NullPointerException: something here is null".to_owned();
        failure.help = None;
    }
    if !is_exception {
        return;
    }
    let hint = "in a game the example heuristic's value is used instead, as in the Java \
                environment, unless the player has the key `on_error=forfeit`";
    failure.help =
        Some(failure.help.as_ref().map_or(hint.to_owned(), |own| format!("{own}. Also, {hint}")));
}
