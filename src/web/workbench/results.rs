//! One run or analysis as the page shows it, as far as it has got.

use std::path::Path;

use anyhow::{Result, ensure};
use plylab_experiment::record::{
    Contents, CostRecord, JobRecord, MANIFEST_FILE, PAGE_FILE, Record,
};
use plylab_lab::jobs::{Request, repeat_command};
use plylab_lab::{ListedRun, StoredVersion, VersionBook};
use plylab_learning::analysis::Analysis;
use plylab_report::{self as report, CostReport, Summary};
use serde::{Deserialize, Serialize};

use super::answers::{ShownAnswer, ShownChart, reworded};
use super::bench::Bench;
use super::journal::{JobJournal, RunId};
use super::resuming::{Interruption, UnfinishedRun};
use super::runs::{RunPlayer, subject_of};
use crate::web::call::{Call, CallContext};

/// The report shows the rest.
const MOST_VERDICTS: usize = 8;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunCall {
    run: RunId,
}

/// All of it is empty until the job has stored something.
#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownRun {
    interruption: Option<Interruption>,
    verdicts: Vec<ShownVerdict>,
    chart: Option<ShownChart>,
    answers: Vec<ShownAnswer>,
    warnings: Vec<String>,
    notes: Vec<String>,
    /// The command that was given, and the one that plays the same games again.
    commands: Vec<String>,
    report: Option<ReportLink>,
    /// The script that it is about.
    subject: Option<RunPlayer>,
    next_step: Option<NextStep>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ReportLink {
    /// Opens this report, and nothing else.
    key: String,
    /// When it was written.
    time: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownVerdict {
    lead: Lead,
    text: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Lead {
    Ahead,
    Behind,
    Unclear,
}

/// What a finished run offers.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum NextStep {
    /// To analyse these games, or ask for advice.
    Improve,
    UseTuned,
    /// The trained script is the run's first player. A later run may have replaced its files.
    OpenTrained {
        script: String,
        is_current: bool,
    },
}

impl Call for RunCall {
    type Reply = ShownRun;

    fn answer(self, context: &CallContext<'_>) -> Result<ShownRun> {
        let (bench, RunId { folder, is_analysis }) = (context.bench()?, self.run);
        let (workspace, path) = (&bench.workspace, Path::new(&folder));
        workspace.confine_results(path)?;
        let record = path.join(MANIFEST_FILE).exists().then(|| Record::open(path)).transpose()?;
        let (run, journal) = (workspace.listed_run(folder.clone()), JobJournal::read(workspace)?);
        let unfinished = UnfinishedRun::find(bench, &journal, (&run, record.as_ref()), is_analysis);
        let book = workspace.number_versions(&workspace.records(workspace.list().runs))?;
        let key = context.app.secrets.report_key(&folder);
        let mut shown = ShownRun {
            report: run
                .reported
                .filter(|_| unfinished.is_none())
                .map(|time| ReportLink { key, time }),
            interruption: unfinished.map(|unfinished| unfinished.describe(workspace)),
            ..ShownRun::default()
        };
        if is_analysis {
            shown.add_analysis(bench, &run, record.as_ref(), &book)?;
        } else if let Some(record) = &record {
            match record.manifest.contents() {
                Contents::Games => shown.add_games(bench, record, &book)?,
                Contents::Measurements(measurements) => shown.add_cost(record, measurements)?,
            }
        }
        Ok(shown)
    }
}

impl ShownRun {
    fn add_games(&mut self, bench: &Bench, record: &Record, book: &VersionBook) -> Result<()> {
        let mut summary = report::read(&record.folder)?;
        // It has a row of its own.
        summary.analysis = None;
        let (manifest, answers) = (&summary.manifest, summary.answers());
        let ideas = match &manifest.job {
            Some(JobRecord::Advise(advice)) => &advice.ideas[..],
            _ => &[],
        };
        self.answers =
            answers.iter().map(|it| ShownAnswer::new(it, ideas)).collect::<Result<_>>()?;
        let is_plain = !answers.iter().any(|answer| answer.replaces_standings);
        if is_plain && !summary.variants.is_empty() {
            let (name, chart) = report::charts(&summary).remove(0);
            self.chart = Some(ShownChart::new(name, &chart)?);
            self.verdicts = verdicts(&summary);
        }
        (self.warnings, self.notes) = (reworded(&manifest.warnings), reworded(&summary.notes()));
        self.commands = commands(record);
        let script =
            |player| RunPlayer::of(&manifest.variants[0].players[player], book, &bench.workspace);
        self.subject = script(subject_of(manifest));
        // A new version is offered only once the closing match is over, and has not gone against it.
        self.next_step = match (&manifest.job, script(0)) {
            _ if self.report.is_none() => None,
            (Some(JobRecord::Tune(tuning)), _) if !tuning.kept_original => Some(NextStep::UseTuned),
            (Some(JobRecord::Train(training)), Some(RunPlayer { script, .. }))
                if !training.kept_original =>
            {
                let version = StoredVersion::read(record, 0, &script)?;
                let is_current = version.differences(&bench.workspace)?.is_empty();
                Some(NextStep::OpenTrained { script, is_current })
            }
            (None, _) if is_plain => Some(NextStep::Improve),
            _ => None,
        };
        Ok(())
    }

    fn add_cost(&mut self, record: &Record, measurements: &CostRecord) -> Result<()> {
        self.answers.push(ShownAnswer::new(&CostReport::new(record, measurements).answer(), &[])?);
        (self.warnings, self.commands) = (reworded(&record.manifest.warnings), commands(record));
        Ok(())
    }

    fn add_analysis(
        &mut self,
        bench: &Bench,
        run: &ListedRun,
        record: Option<&Record>,
        book: &VersionBook,
    ) -> Result<()> {
        let folder = Path::new(&run.folder);
        let analysis = Analysis::open(folder)?.filter(|analysis| !analysis.reviews.is_empty());
        let Some(analysis) = analysis else { return Ok(()) };
        let mut answer = ShownAnswer::new(&report::analysis_answer(&analysis, folder), &[])?;
        for (exhibit, telling) in answer.exhibits.iter_mut().zip(analysis.telling()) {
            let fixture =
                record.and_then(|it| it.manifest.schedule().numbered(telling.review.game.number));
            let Some((record, fixture)) = record.zip(fixture) else { continue };
            let players = &record.manifest.variants[fixture.variant].players;
            let player = &players[fixture.player(telling.review.side)];
            exhibit.player = RunPlayer::of(player, book, &bench.workspace);
            exhibit.depth = player.keys.depth;
        }
        self.answers.push(answer);
        Ok(())
    }
}

fn commands(record: &Record) -> Vec<String> {
    // A request that this version cannot read must not hide the results.
    let request = Request::stored_in(record).ok().flatten();
    let given = request.and_then(|request| request.command_line().ok());
    given.into_iter().chain(repeat_command(record).ok().flatten()).collect()
}

/// Those of the script that the run is about, unless there is a sweep.
fn verdicts(summary: &Summary) -> Vec<ShownVerdict> {
    let ([variant], []) = (&summary.variants[..], &summary.manifest.sweep[..]) else {
        return Vec::new();
    };
    let own = subject_of(&summary.manifest);
    let against = |opponent| Some((opponent, variant.verdict([own, opponent])?));
    let mut verdicts: Vec<_> = (0..summary.labels.players.len()).filter_map(against).collect();
    let folded = report::fold_verdicts(&mut verdicts, "pairing");
    let shown = verdicts.into_iter().take(MOST_VERDICTS).map(|(opponent, verdict)| {
        let lead = match (verdict.is_clear(), verdict.results.wins > verdict.results.losses) {
            (false, _) => Lead::Unclear,
            (true, true) => Lead::Ahead,
            (true, false) => Lead::Behind,
        };
        let text = verdict.sentences([summary.label(own), summary.label(opponent)]);
        ShownVerdict { lead, text }
    });
    shown.chain(folded.into_iter().map(|text| ShownVerdict { lead: Lead::Unclear, text })).collect()
}

pub fn page(bench: &Bench, run: &str) -> Result<Vec<u8>> {
    let file = bench.workspace.confine_results(run.as_ref())?.join(PAGE_FILE);
    ensure!(file.is_file(), "{run} has no {PAGE_FILE}");
    Ok(fs_err::read(file)?)
}
