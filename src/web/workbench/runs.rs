//! The list of runs, with what tells one from another.

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::counted;
use plylab_experiment::record::{JobRecord, Manifest, PlayerRecord, Record, StudentRecord};
use plylab_lab::{ListedRun, VersionBook, Workspace};
use plylab_report::{Labels, percent};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::bench::Bench;
use super::journal::{JobJournal, RunId};
use super::resuming::UnfinishedRun;
use crate::web::call::{Call, CallContext};

/// The latest runs and analyses, the latest first.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunsCall {}

/// A folder that cannot be opened has only its id, and says why when it is chosen.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunRow {
    id: RunId,
    /// The job's name, if that is known.
    job: Option<String>,
    /// In milliseconds since 1970.
    time: u64,
    state: RunState,
    /// The experiment file, if it ran one.
    experiment: Option<String>,
    /// The script that it is about, and that script's version if it is one of the folder's.
    script: Option<String>,
    version: Option<usize>,
    opponents: Vec<String>,
    /// If all its games had the same.
    depth: Option<u32>,
    /// The script's share of the points, or that of the new version which the job made.
    score: Option<String>,
    /// Each script that played, with the name that it played under.
    players: Vec<RunPlayer>,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum RunState {
    Finished,
    Unfinished,
    Failed,
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct RunPlayer {
    pub name: String,
    /// What the page opens: a file's present name, or a shipped heuristic.
    pub script: String,
    pub version: Option<usize>,
}

impl RunPlayer {
    pub fn of(player: &PlayerRecord, book: &VersionBook, workspace: &Workspace) -> Option<Self> {
        if player.bot.is_none() {
            player.script.as_ref()?;
        }
        let (script, version) = match book.find(workspace, player) {
            Some(id) => (id.script, Some(id.number)),
            None if player.who.contains('.') => (workspace.name_of(player.who.as_ref())?, None),
            None => (player.who.clone(), None),
        };
        Some(Self { name: player.name.clone(), script, version })
    }
}

/// The place of the player that a run is about: the original of a job, or the user's first script.
pub fn subject_of(manifest: &Manifest) -> usize {
    let is_file = |player: &PlayerRecord| {
        player.bot.is_some() || player.script.is_some() && player.who.contains('.')
    };
    match manifest.job {
        Some(JobRecord::Tune(_) | JobRecord::Train(_)) => 1,
        Some(JobRecord::Grade(ref grading)) => {
            grading.students.iter().find_map(StudentRecord::player).unwrap_or(0)
        }
        Some(_) => 0,
        None => manifest.variants[0].players.iter().position(is_file).unwrap_or(0),
    }
}

impl Call for RunsCall {
    type Reply = Vec<RunRow>;

    fn answer(self, context: &CallContext<'_>) -> Result<Vec<RunRow>> {
        let bench = context.bench()?;
        let records = bench.workspace.records(bench.workspace.list().runs);
        let book = bench.workspace.number_versions(&records)?;
        let journal = JobJournal::read(&bench.workspace)?;
        let mut rows = Vec::new();
        for (run, record) in records.iter().take(limits::WORKBENCH_RUNS) {
            let state = |is_analysis| match UnfinishedRun::find(
                bench,
                &journal,
                (run, record.as_ref()),
                is_analysis,
            ) {
                Some(run) if run.has_failed() => RunState::Failed,
                Some(_) => RunState::Unfinished,
                None => RunState::Finished,
            };
            let begun = journal.find(run, false).map(|job| &job.request);
            let request = record.as_ref().and_then(|it| it.manifest.request.as_ref()).or(begun);
            let mut row = RunRow::of_request(run, request, state(false));
            record.iter().for_each(|record| row.add_record(bench, run, record, &book));
            rows.extend(run.analysed.map(|time| RunRow {
                id: RunId { is_analysis: true, ..row.id.clone() },
                job: Some("analyse".into()),
                time,
                state: state(true),
                ..row.clone()
            }));
            // The analysis of a PDN file has no games of its own.
            rows.extend((record.is_some() || run.analysed.is_none()).then_some(row));
        }
        rows.sort_by_key(|row| std::cmp::Reverse(row.time));
        Ok(rows)
    }
}

impl RunRow {
    fn of_request(run: &ListedRun, request: Option<&Map<String, Value>>, state: RunState) -> Self {
        let text = |key| Some(request?.get(key)?.as_str()?.to_owned());
        Self {
            id: RunId { folder: run.folder.clone(), is_analysis: false },
            job: text("job"),
            time: run.time,
            state,
            experiment: text("file"),
            script: text("script"),
            version: None,
            opponents: Vec::new(),
            depth: request.and_then(|it| it.get("depth")?.as_u64()?.try_into().ok()),
            score: None,
            players: Vec::new(),
        }
    }

    fn add_record(&mut self, bench: &Bench, run: &ListedRun, record: &Record, book: &VersionBook) {
        let (manifest, subject) = (&record.manifest, subject_of(&record.manifest));
        let players = &manifest.variants[0].players;
        let as_script = |player| RunPlayer::of(player, book, &bench.workspace);
        let own = as_script(&players[subject]);
        self.version = own.as_ref().and_then(|own| own.version);
        self.script = Some(own.map_or_else(|| players[subject].name.clone(), |own| own.script));
        self.players = players.iter().filter_map(as_script).collect();
        let mut depths = manifest.variants.iter().map(|it| it.players[subject].keys.depth);
        self.depth = depths.next().flatten().filter(|&first| depths.all(|it| it == Some(first)));
        let scores = bench.scores.get(run, record).ok();
        let score = |player| scores.as_ref()?.share(player).map(percent);
        match manifest.job {
            None => {
                self.opponents = Labels::new(manifest).players;
                self.opponents.remove(subject);
                self.score = score(subject);
            }
            Some(JobRecord::Tune(_) | JobRecord::Train(_)) => {
                self.score = score(0).map(|score| format!("{} {score}", players[0].name));
            }
            // Its title is the rubric's, and a class has no one script.
            Some(JobRecord::Grade(ref grading)) => {
                if grading.students.len() != 1 || subject == 0 {
                    let students = counted(grading.students.len() as u64, "student");
                    (self.script, self.version) = (Some(students), None);
                }
                return;
            }
            Some(_) => {}
        }
        if manifest.job.is_some() {
            self.job = Some(manifest.title.clone());
        }
    }
}
