//! Results folders as the page shows them, with the report's own sentences and charts.

use std::path::Path;

use anyhow::{Result, ensure};
use plylab_common::limits;
use plylab_experiment::record::{
    AdvisedIdea, JobRecord, MANIFEST_FILE, PAGE_FILE, PlayerRecord, Record, TunedNumber,
    TuningRecord,
};
use plylab_lab::jobs::{Request, repeat_command};
use plylab_lab::{Lab, ListedRun};
use plylab_report::chart::Chart;
use plylab_report::{self as report, Answer, AnswerTable, Exhibit, Labels, Picture, Summary};
use serde_json::{Value, json};

use super::state::{Choices, ServerState};

/// The report shows the rest.
const MOST_VERDICTS: usize = 8;

/// The latest runs. One that cannot be opened has only its name, and says why when it is chosen.
pub fn list(ServerState { workspace, .. }: &ServerState) -> Value {
    let describe = |ListedRun { name, time }| {
        let manifest = workspace.record(&name).ok().map(|record| record.manifest);
        let (title, players) =
            manifest.map(|it| (it.title.clone(), Labels::new(&it).players)).unzip();
        json!({ "name": name, "time": time, "title": title, "players": players })
    };
    workspace.list().runs.into_iter().take(limits::WORKBENCH_RUNS).map(describe).collect()
}

/// A run as far as it has got, or null if it has no record yet.
pub fn run(server: &ServerState, name: &str) -> Result<Value> {
    let folder = Path::new(name);
    server.workspace.confine_results(folder)?;
    if !folder.join(MANIFEST_FILE).exists() {
        return Ok(Value::Null);
    }
    let summary = report::read(folder)?;
    let answers = summary.answers();
    let is_plain = !answers.iter().any(|answer| answer.replaces_standings);
    let chart =
        (is_plain && !summary.variants.is_empty()).then(|| report::charts(&summary).remove(0).1);
    let players = &summary.manifest.variants[0].players;
    // A new version is offered only once the closing match is over, and has not gone against it.
    let is_over = folder.join(PAGE_FILE).is_file();
    let (script, tuned, ideas) = match &summary.manifest.job {
        Some(JobRecord::Tune(tuning)) => {
            let is_offered = is_over && !tuning.kept_original;
            (&players[1], is_offered.then(|| without_paths(tuning)), &[][..])
        }
        Some(JobRecord::Advise(advice)) => (&players[0], None, &advice.ideas[..]),
        _ => (&players[0], None, &[][..]),
    };
    let trained =
        matches!(&summary.manifest.job, Some(JobRecord::Train(it)) if is_over && !it.kept_original)
            .then_some(&players[0].who);
    let warnings = summary.manifest.warnings.iter().map(|warning| format!("Warning: {warning}"));
    Ok(json!({
        "notes": warnings.chain(summary.notes()).collect::<Value>(),
        "verdicts": if is_plain { verdicts(&summary) } else { Vec::new() },
        "chart": chart.as_ref().map(svg).transpose()?,
        "answers": answers.iter().map(|each| answer(each, ideas)).collect::<Result<Value>>()?,
        "commands": commands(&Record { folder: folder.into(), manifest: summary.manifest.clone() }),
        "players": players.iter().map(|player| player_file(server, player)).collect::<Value>(),
        "report": is_over.then(|| server.secrets.report_key(name)),
        "script": server.workspace.name_of(script.who.as_ref()), "tuned": tuned,
        "trained": trained.and_then(|who| server.workspace.name_of(who.as_ref())), "is_plain": is_plain,
    }))
}

/// The command that was given, and the one that plays the same games again.
fn commands(record: &Record) -> Vec<String> {
    // A request that this version cannot read must not hide the results.
    let request = Request::stored_in(record).ok().flatten();
    let given = request.and_then(|request| request.command_line().ok());
    given.into_iter().chain(repeat_command(record).ok().flatten()).collect()
}

fn player_file(server: &ServerState, PlayerRecord { name, who, .. }: &PlayerRecord) -> Value {
    let file = server.workspace.name_of(who.as_ref());
    json!({ "name": name, "script": file.as_ref().unwrap_or(who) })
}

/// The page sends these back, so they are kept small.
fn without_paths(tuning: &TuningRecord) -> Vec<TunedNumber> {
    tuning.numbers.iter().map(|number| TunedNumber { path: Vec::new(), ..number.clone() }).collect()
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

fn answer(answer: &Answer, ideas: &[AdvisedIdea]) -> Result<Value> {
    let Answer { title, sentences, warnings, table, charts, exhibits, .. } = answer;
    Ok(json!({
        "title": title, "sentences": sentences, "warnings": warnings, "table": cells(table),
        "charts": charts.iter().map(|(_, chart)| svg(chart)).collect::<Result<Value>>()?,
        "exhibits": exhibits.iter().map(|each| exhibit(each, ideas)).collect::<Value>(),
    }))
}

/// One that shows an idea's code comes with that idea, for the page to apply.
fn exhibit(exhibit: &Exhibit, ideas: &[AdvisedIdea]) -> Value {
    let Exhibit { heading, sentences, pictures, table, code, .. } = exhibit;
    let picture = |Picture { caption, rules, fen, arrows }: &Picture| json!({ "caption": caption, "rules": rules, "fen": fen, "arrows": arrows });
    json!({
        "heading": heading, "sentences": sentences, "code": code,
        "table": table.as_ref().map(cells),
        "pictures": pictures.iter().map(picture).collect::<Value>(),
        "advice": ideas.iter().find(|idea| idea.code == *code),
    })
}

fn cells(AnswerTable { header, rows }: &AnswerTable) -> Value {
    json!({ "header": header, "rows": rows })
}

fn svg(chart: &Chart) -> Result<String> {
    chart.wide.svg()
}

pub fn history(server: &ServerState, lab: &Lab<'_>, name: &str, choices: Choices) -> Result<Value> {
    let history = lab.history(&server.workspace, name, &server.conditions(choices)?)?;
    // The narrow form leaves room for the table of versions beside it.
    let chart = history.chart().and_then(|chart| chart.narrow);
    Ok(json!({ "chart": chart.map(|figure| figure.svg()).transpose()?, "history": history }))
}

pub fn page(server: &ServerState, run: &str) -> Result<Vec<u8>> {
    let file = server.workspace.confine_results(run.as_ref())?.join(PAGE_FILE);
    ensure!(file.is_file(), "{run} has no {PAGE_FILE}");
    Ok(fs_err::read(file)?)
}
