//! A script that is written in Java. It runs as its translation, and is shown as it was written.

mod carried;

use std::ops::Range;
use std::path::Path;

pub(super) use carried::{Trial, refuse_carried_values};
use plylab_common::text::{Details, Diagnostic, TextFile};
use plylab_engine::rules::Rules;
use plylab_java::{Port, Problem};

use super::error::Fault;
use super::interpreter::Interpreter;
use super::parameters::{Literal, Number, Parameter, Table};
use super::{Script, Source, sandbox};

/// Whether a file is Java, by its name. Some course sites, and Notepad, add `.txt`.
pub fn is_java(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.strip_suffix(".txt").unwrap_or(&name).ends_with(".java")
}

/// The Rhai for its author to go on with. Unlike the Rhai that plays, it has unused methods too.
pub fn port(source: &Source, rules: &Rules) -> Result<String, Diagnostic> {
    let load = |source: Source| {
        let script = Script::load(source, rules)?;
        let constants = Interpreter::new(&script, rules, &[], None);
        constants.map(drop).map_err(|fault| fault.against(script.source()))
    };
    load(source.clone())?;
    let loads = |rhai: &str| load(Source::new("port.rhai", rhai)).is_ok();
    Ok(translated(source, |text| plylab_java::translate_all(text, loads))?.rhai)
}

/// The Rhai to run.
pub(super) fn translate(source: &Source) -> Result<Port, Diagnostic> {
    translated(source, plylab_java::translate)
}

/// `script` with other numbers. It is translated again, since they decide what can overflow.
pub(super) fn with_numbers(
    script: &Script,
    numbers: &[(String, Number)],
    rules: &Rules,
) -> Result<Script, Diagnostic> {
    let changed = Script::parse(script.source().with_text(&script.text_with(numbers)), rules)?;
    refuse_carried_values(&changed, rules, Trial::Brief)?;
    Ok(changed)
}

fn translated(
    source: &Source,
    translate: impl FnOnce(&str) -> Result<Port, Vec<Problem>> + Send,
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
    let problems = sandbox::on_deep_stack(|| plylab_java::api_violations(source.text()))?;
    Ok(problems.iter().map(|problem| diagnostic(problem, source.file()).into_warning()).collect())
}

fn diagnostic(problem: &Problem, file: &TextFile) -> Diagnostic {
    let Problem { span, message, help } = problem.clone();
    let span = Some(first_line(span.range(), file)).filter(|span| !span.is_empty());
    Details { file: Some(file.clone()), span, message, help, ..Details::default() }.into()
}

/// The part of `span` on its first line. Underlining a whole method would hide where it starts.
pub(super) fn first_line(span: Range<usize>, file: &TextFile) -> Range<usize> {
    span.start..span.start + file.text[span].lines().next().map_or(0, str::len)
}

/// Moves the numbers to their places in the Java, and drops any that the translation added.
pub(super) fn relocate(port: &Port, parameters: &mut Vec<Parameter>, tables: &mut Vec<Table>) {
    let relocate = |literal: &mut Literal| {
        let numeral = port.numeral(literal.span.start);
        numeral
            .map(|numeral| (literal.span, literal.suffix) = (numeral.span.range(), numeral.suffix))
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
