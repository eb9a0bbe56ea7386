//! Translates a Java file, and words what is found in its translation in terms of the Java.

use plylab_common::text::{Details, Diagnostic, TextFile};
use plylab_java::{Port, Problem};

use crate::error::Fault;
use crate::parameters::{Literal, Parameter, ParameterTable};
use crate::sandbox;
use crate::source::{Source, first_line};
use crate::syntax::{Dialect, UnclosedBrace};

const MOST_TERM_WARNINGS: usize = 20;

/// Translates the main file, if it is Java and has no translation yet.
pub fn translate(source: &mut Source) -> Result<(), Diagnostic> {
    if source.is_java() && source.port().is_none() {
        *source = source.with_port(translated(source, plylab_java::translate)?);
    }
    Ok(())
}

pub fn translated(
    source: &Source,
    translate: impl FnOnce(&str) -> Result<Port, Vec<Problem>> + Send,
) -> Result<Port, Diagnostic> {
    let translated = sandbox::on_deep_stack(|| translate(source.text()));
    translated.map_err(|fault| fault.against(source))?.map_err(|problems| {
        // The parser's own guesses at a missing `}` are far from it.
        if let Some(brace) = UnclosedBrace::find(source.text(), Dialect::Java) {
            return Diagnostic::from(Details {
                file: Some(source.file().clone()),
                span: Some(brace.offset..brace.offset + 1),
                message: UnclosedBrace::MESSAGE.to_owned(),
                help: Some(brace.help()),
                ..Details::default()
            });
        }
        let mut all = problems.iter().map(|problem| diagnostic(problem, source.file()));
        let mut first = all.next().expect("a refusal has a reason");
        first.others = all.collect();
        first
    })
}

/// What the Java environment would refuse the file for, though it plays here.
pub fn api_warnings(source: &Source) -> Result<Vec<Diagnostic>, Fault> {
    let problems = sandbox::on_deep_stack(|| plylab_java::api_violations(source.text()))?;
    Ok(problems.iter().map(|problem| diagnostic(problem, source.file()).into_warning()).collect())
}

/// What is wrong with the comments that name terms.
pub fn term_warnings(source: &Source) -> impl Iterator<Item = Diagnostic> {
    let problems = source.port().into_iter().flat_map(|port| &port.warnings);
    problems
        .take(MOST_TERM_WARNINGS)
        .map(|problem| diagnostic(problem, source.file()).into_warning())
}

pub fn diagnostic(problem: &Problem, file: &TextFile) -> Diagnostic {
    let Problem { span, message, help } = problem.clone();
    let span = Some(first_line(span.range(), file)).filter(|span| !span.is_empty());
    Details { file: Some(file.clone()), span, message, help, ..Details::default() }.into()
}

/// Moves the numbers to their places in the Java, and drops any that the translation added.
pub fn relocate(port: &Port, parameters: &mut Vec<Parameter>, tables: &mut Vec<ParameterTable>) {
    let relocate = |literal: &mut Literal| {
        let numeral = port.numeral(literal.span.start);
        numeral
            .map(|numeral| (literal.span, literal.suffix) = (numeral.span.range(), numeral.suffix))
            .is_some()
    };
    parameters.retain_mut(|parameter| relocate(&mut parameter.literal));
    tables.retain_mut(|table| table.entries.iter_mut().all(relocate));
}

/// Says what becomes of a call that throws.
pub fn add_exception_hint(failure: &mut Diagnostic) {
    let hint = "in a game the example heuristic's value is used instead, as in the Java \
                environment, unless the player has the key `on_error=forfeit`";
    failure.help =
        Some(failure.help.as_ref().map_or(hint.to_owned(), |own| format!("{own}. Also, {hint}")));
}
