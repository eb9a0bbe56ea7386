//! Results folders as the page shows them, with the report's own sentences and charts.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::desk;
use super::shared::{Choices, Shared};
use crate::experiment::record::{Job, MANIFEST_FILE, PAGE_FILE};
use crate::lab::{Lab, ListedRun};
use crate::limits;
use crate::report::chart::Chart;
use crate::report::{self, Answer, Labels, Summary};

/// The report has any more.
const MOST_VERDICTS: usize = 8;

/// The latest runs. One that cannot be opened has only its name, and says why when it is chosen.
pub fn list(Shared { workspace, .. }: &Shared) -> Value {
    let describe = |ListedRun { name, time }| {
        let manifest = workspace.record(&name).ok().map(|record| record.manifest);
        let (title, players) =
            manifest.map(|it| (it.title.clone(), Labels::new(&it).players)).unzip();
        json!({ "name": name, "time": time, "title": title, "players": players })
    };
    workspace.list().runs.into_iter().take(limits::WORKBENCH_RUNS).map(describe).collect()
}

/// A run as far as it has got, or null if it has no record yet.
pub fn run(shared: &Shared, name: &str) -> Result<Value> {
    let folder = shared.workspace.confine_results(name.as_ref())?;
    if !folder.join(MANIFEST_FILE).exists() {
        return Ok(Value::Null);
    }
    let summary = report::read(&folder)?;
    let answers = summary.answers();
    let is_plain = !answers.iter().any(|answer| answer.replaces_standings);
    let chart =
        (is_plain && !summary.variants.is_empty()).then(|| report::charts(&summary).remove(0).1);
    let players = &summary.manifest.variants[0].players;
    let tuned = matches!(summary.manifest.job, Some(Job::Tune(_)))
        .then(|| json!({ "file": players[0].who, "script": players[1].who }));
    Ok(json!({
        "notes": summary.notes(),
        "verdicts": if is_plain { verdicts(&summary) } else { Vec::new() },
        "chart": chart.as_ref().map(svg).transpose()?,
        "answers": answers.iter().map(answer).collect::<Result<Value>>()?,
        "commands": desk::commands(&folder).lines().collect::<Value>(),
        "report": folder.join(PAGE_FILE).is_file().then(|| shared.secrets.report_key(name)),
        "tuned": tuned,
    }))
}

/// The first player's, unless there is a sweep.
fn verdicts(summary: &Summary) -> Vec<Value> {
    let ([variant], []) = (&summary.variants[..], &summary.manifest.sweep[..]) else {
        return Vec::new();
    };
    let against = |opponent| {
        let verdict = variant.verdict([0, opponent])?;
        let lead = match (verdict.is_clear(), verdict.results.wins > verdict.results.losses) {
            (false, _) => "unclear",
            (true, true) => "ahead",
            (true, false) => "behind",
        };
        let text = verdict.sentences([summary.label(0), summary.label(opponent)]);
        Some(json!({ "lead": lead, "text": text }))
    };
    (1..summary.labels.players.len()).filter_map(against).take(MOST_VERDICTS).collect()
}

fn answer(Answer { title, sentences, warnings, table, charts, .. }: &Answer) -> Result<Value> {
    Ok(json!({
        "title": title, "sentences": sentences, "warnings": warnings,
        "header": table.header, "rows": table.rows,
        "charts": charts.iter().map(|(_, chart)| svg(chart)).collect::<Result<Value>>()?,
    }))
}

fn svg(chart: &Chart) -> Result<String> {
    chart.wide.svg()
}

pub fn history(shared: &Shared, lab: &Lab<'_>, name: &str, choices: Choices) -> Result<Value> {
    let history = lab.history(&shared.workspace, name, &shared.conditions(choices)?)?;
    // The narrow form leaves room for the table of versions beside it.
    let chart = history.chart().and_then(|chart| chart.narrow);
    Ok(json!({ "chart": chart.map(|figure| figure.svg()).transpose()?, "history": history }))
}

pub fn page(shared: &Shared, run: &str) -> Result<Vec<u8>> {
    let file = shared.workspace.confine_results(run.as_ref())?.join(PAGE_FILE);
    ensure!(file.is_file(), "{run} has no {PAGE_FILE}");
    Ok(fs_err::read(file)?)
}
