//! The file in the editor, and its errors and warnings with their places.

use anyhow::{Context, Result};
use plylab_common::text::{Diagnostic, Severity};
use plylab_lab::{Conditions, Lab, Language, experiment_mistake};
use plylab_play::Entrant;
use plylab_script::{Heuristic, review};
use serde::Deserialize;
use serde_json::{Value, json};

use super::state::{Choices, ServerState};

#[derive(Deserialize)]
pub struct EditedFile {
    name: String,
    /// What the editor holds, if the file is open.
    text: Option<String>,
}

impl EditedFile {
    pub fn load(
        &self,
        server: &ServerState,
        lab: &Lab<'_>,
        conditions: &Conditions,
    ) -> Result<Entrant> {
        lab.entrant(&server.player(&self.name)?, self.text.as_deref(), conditions)
    }
}

pub fn heuristic_of(entrant: &Entrant) -> Result<&Heuristic> {
    Ok(&entrant.searcher().context("that player is not a script")?.heuristic)
}

pub fn check(
    server: &ServerState,
    lab: &Lab<'_>,
    file: &EditedFile,
    choices: Choices,
) -> Result<Value> {
    let mut found = check_text(server, lab, file, choices)?;
    // The editor's text no longer shows that the file was in another encoding.
    if let Some(lost) = server.workspace.lost_letters(&file.name).filter(|_| file.text.is_some())
        && let Some(problems) = found["problems"].as_array_mut()
    {
        problems.push(problem_json(&Diagnostic::warning(lost.warning()), file));
    }
    Ok(found)
}

fn check_text(
    server: &ServerState,
    lab: &Lab<'_>,
    file: &EditedFile,
    choices: Choices,
) -> Result<Value> {
    if let (Some(Language::Toml), Some(text)) = (Language::of(file.name.as_ref()), &file.text) {
        server.workspace.locate(&file.name)?;
        let mistake = experiment_mistake(file.name.as_ref(), text, server.host.library);
        return Ok(
            json!({ "problems": Value::from_iter(mistake.map(|it| problem_json(&it, file))) }),
        );
    }
    let conditions = server.conditions(choices)?.showing_failures();
    let entrant = match file.load(server, lab, &conditions) {
        Ok(entrant) => entrant,
        Err(error) => return Ok(json!({ "problems": [of_error(server, &error, file)] })),
    };
    let heuristic = heuristic_of(&entrant)?;
    let review = review(heuristic, heuristic.rules().start(), conditions.seed());
    let problems = review.failures.iter().chain(&review.warnings).map(|it| problem_json(it, file));
    Ok(json!({
        "problems": problems.collect::<Value>(), "backend": heuristic.backend(),
        "positions": review.positions, "failed": review.failed, "ns": review.nanoseconds_per_call,
    }))
}

/// A file that is only there to be imported is not at fault for lacking `evaluatePosition`.
pub fn of_error(server: &ServerState, error: &anyhow::Error, file: &EditedFile) -> Value {
    let Some(diagnostic) = error.downcast_ref::<Diagnostic>() else {
        return problem_json(&Diagnostic::error(format!("{error:#}")), file);
    };
    match diagnostic.span.is_none().then(|| server.workspace.importer_of(&file.name)).flatten() {
        Some(importer) => {
            let message = format!("{importer} imports this file. Save it, and try it there.");
            json!({ "severity": "fine", "message": message })
        }
        None => problem_json(diagnostic, file),
    }
}

/// Its span counts UTF-16 units, as a browser does. One in an imported file has only a name.
fn problem_json(diagnostic: &Diagnostic, edited: &EditedFile) -> Value {
    let (own, other) = match &diagnostic.file {
        Some(file) if Some(&*file.text) != edited.text.as_deref() => (None, Some(&*file.label)),
        file => (file.as_ref(), None),
    };
    let span = own.zip(diagnostic.span.as_ref()).map(|(file, span)| {
        [span.start, span.end]
            .map(|end| file.text.get(..end).unwrap_or(&file.text).encode_utf16().count())
    });
    let position = diagnostic.position.as_ref();
    json!({
        "severity": if diagnostic.severity == Severity::Error { "error" } else { "warning" },
        "message": diagnostic.message, "help": diagnostic.help,
        "file": other, "line": diagnostic.line(), "span": span,
        "fen": position.map(|it| &it.fen), "log": position.map(|it| &it.log),
    })
}
