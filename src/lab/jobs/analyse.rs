//! Judging the moves of stored games.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{counted, did_you_mean, grouped, parse_whole};
use plylab_engine::board::Side;
use plylab_engine::rules::Rules;
use plylab_experiment::record::{ANALYSIS_FILE, PAGE_FILE};
use plylab_experiment::{Folder, Outlook, Outputs};
use plylab_learning::analysis::{
    Analysis, AnalysisIndex, CandidateGame, Judge, PlayedScript, ReviewStore, SampleSize,
    StoredGame, review, select,
};
use plylab_play::{Host, PlayerSpec};
use plylab_report::{self as report, AnalysisOutput, Answer};
use rayon::prelude::*;
use serde::Serialize;

use super::{Access, Job, JobContext, JobOutput, Overview, SearchOptions};
use crate::archive::{ArchivedGame, GameArchive};
use crate::judge::JudgeChoice;
use crate::survey::GameSurvey;
use crate::{Conditions, Event, Lab, Stopped};

/// Find the moves that lost games, and why they were made
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(alias = "analyze")]
#[command(after_help = "Examples:\n  plylab analyse results/match --player mine\n  \
    plylab analyse games.pdn --all --judge champion,nodes=1000000\n\n\
    Here the search options are the judge's.")]
pub struct AnalyseRequest {
    /// A results folder, or a PDN file
    #[arg(value_name = "DIR|PDN")]
    pub from: PathBuf,
    /// Judge only this player's moves
    #[arg(long, value_name = "NAME")]
    pub player: Option<String>,
    /// A script or a shipped heuristic, with any keys [default: the strongest shipped one]
    #[arg(long, value_name = "PLAYER")]
    pub judge: Option<String>,
    /// How many games, sampled from every kind of result [default: as many as take about 20 s]
    #[arg(long, value_name = "N", value_parser = |n: &str| parse_whole("games", n, 1..=limits::GAMES))]
    pub games: Option<u64>,
    /// Every game
    #[arg(long, conflicts_with = "games")]
    pub all: bool,
    /// The folder for the analysis of a PDN file [default: results/analyse]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

pub struct Analysed {
    pub folder: PathBuf,
    pub analysis: Analysis,
    pub answer: Answer,
    /// Whether a game of a PDN file could not be read.
    pub has_faults: bool,
}

impl Job for AnalyseRequest {
    type Output = Analysed;

    fn access(&self, _: &Host) -> Result<Access> {
        let reads = vec![self.from.clone()];
        let access = Access { reads, ..Access::new(self.results_folder()?, &self.search) };
        Ok(access.with_players(self.judge()?))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Analysed> {
        context.lab.analyse(self, &context.conditions(&self.search)?)
    }
}

impl AnalyseRequest {
    fn judge(&self) -> Result<Option<PlayerSpec>> {
        self.judge.as_deref().map(PlayerSpec::parse).transpose()
    }

    fn amount(&self) -> SampleSize {
        if self.all {
            SampleSize::All
        } else {
            self.games.map_or(SampleSize::Sample, SampleSize::Games)
        }
    }

    fn results_folder(&self) -> Result<&Path> {
        match (self.from.is_dir(), &self.out) {
            (true, None) => Ok(&self.from),
            (true, Some(_)) => bail!("a results folder holds its own analysis; leave out --out"),
            (false, out) => Ok(out.as_deref().unwrap_or(Path::new("results/analyse"))),
        }
    }
}

impl JobOutput for Analysed {
    fn overview(&self) -> Overview<'_> {
        let file = |name| self.folder.join(name).display().to_string();
        Overview {
            answer: Some(&self.answer),
            files: vec![("Moves", file(ANALYSIS_FILE)), ("Report", file(PAGE_FILE))],
            has_faults: self.has_faults,
            ..Overview::default()
        }
    }
}

impl Serialize for Analysed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        AnalysisOutput::new(&self.analysis, &self.folder).serialize(serializer)
    }
}

/// One side of one game to review, and its script if it had one.
type ReviewTask = (StoredGame, Side, Option<PlayedScript>);

impl Lab<'_> {
    /// The conditions' keys are the judge's.
    fn analyse(&self, request: &AnalyseRequest, conditions: &Conditions) -> Result<Analysed> {
        let (out, given_judge) = (request.results_folder()?, request.judge()?);
        let archive = GameArchive::open(&request.from, conditions, self.listener)?;
        let player = request.player.as_deref().map(|given| stored_name(given, &archive));
        let survey = self.survey(&archive, player)?;
        let choice =
            JudgeChoice { given: given_judge.as_ref(), strongest: survey.strongest(), conditions };
        let (judge, key) = (choice.spec(&survey.rules, self)?, choice.key(&survey.rules, self)?);
        let offered = survey.offers.len() as u64;
        let chosen = select(
            survey.priced(Judge::cost(judge.keys.limits())),
            request.amount(),
            conditions.seed(),
        );
        let sides = |offer: &CandidateGame| {
            offer.sides.iter().map(|&(side, ..)| (offer.number, side)).collect::<Vec<_>>()
        };
        let contents = AnalysisIndex {
            judge: judge.to_string(),
            key,
            pdn: archive.record().is_none().then(|| request.from.clone()),
            offered,
            results: survey.results.clone(),
            chosen: chosen.iter().flat_map(sides).collect(),
        };
        let folder = self.claim_for(&archive, out)?;
        let store = ReviewStore::open(folder.path(), &contents)?;
        let tasks = self.tasks(&archive, &contents, &store, conditions)?;
        self.announce(&contents, chosen.len(), tasks.len());
        self.review_all(&tasks, &choice, &store)?;
        Ok(Analysed { has_faults: survey.has_faults, ..self.report_analysis(folder.path())? })
    }

    /// Writes the derived files of a folder that holds an analysis, with or without a run.
    pub(super) fn report_analysis(&self, folder: &Path) -> Result<Analysed> {
        let analysis = Analysis::open(folder)?.context("the folder holds no analysis")?;
        match analysis.contents.pdn {
            Some(_) => {
                report::write_analysis(Outputs { folder, listener: self.listener }, &analysis)?
            }
            None => drop(self.report(folder)?),
        }
        let answer = report::analysis_answer(&analysis, folder);
        Ok(Analysed { folder: folder.into(), analysis, answer, has_faults: false })
    }

    fn claim_for(&self, archive: &GameArchive, out: &Path) -> Result<Folder<'_>> {
        let folder = Folder::claim(out, self.listener)?;
        ensure!(
            archive.record().is_some() || folder.record()?.is_none(),
            "{} holds the results of a run; choose another folder with --out",
            out.display()
        );
        Ok(folder)
    }

    /// Reads every game once, without keeping it.
    fn survey(&self, archive: &GameArchive, wanted: Option<&str>) -> Result<GameSurvey> {
        let mut survey = GameSurvey::default();
        for entry in archive.entries() {
            match entry {
                Ok(entry) => survey.add(&entry, wanted),
                Err(fault) if archive.record().is_some() => return Err(fault),
                Err(fault) => {
                    self.listener.warn(&format!("{fault:#}"));
                    survey.has_faults = true;
                }
            }
        }
        if let Some(wanted) = wanted.filter(|wanted| !survey.players.contains_key(*wanted)) {
            let mut names: Vec<_> = survey.players.into_keys().collect();
            names.sort();
            match did_you_mean(wanted, &names) {
                hint if hint.is_empty() => {
                    bail!("no player is named `{wanted}`; they are {:.400}", names.join(", "))
                }
                hint => bail!("no player is named `{wanted}`{hint}"),
            }
        }
        ensure!(!survey.offers.is_empty(), "{} has no moves to analyse", archive.path().display());
        Ok(survey)
    }

    /// What the store lacks, in the order chosen.
    fn tasks(
        &self,
        archive: &GameArchive,
        contents: &AnalysisIndex,
        store: &ReviewStore,
        conditions: &Conditions,
    ) -> Result<Vec<ReviewTask>> {
        let order: HashMap<_, _> = contents.chosen.iter().copied().zip(0..).collect();
        let (mut tasks, mut loaded) = (Vec::new(), HashMap::new());
        for ArchivedGame { game, sides } in archive.entries().flatten() {
            let is_wanted =
                |side| order.contains_key(&(game.number, side)) && !store.has(&game, side);
            for side in Side::BOTH.into_iter().filter(|&side| is_wanted(side)) {
                let played_script = sides[side.index()].and_then(|script| {
                    let load = || {
                        archive.script(script, conditions, self).inspect_err(|why| {
                            self.listener
                                .warn(&format!("{why:#}; its mistakes are given no cause"));
                        })
                    };
                    let loaded = loaded
                        .entry((script.variant, script.player))
                        .or_insert_with(|| load().ok());
                    let (searcher, name) = loaded.clone()?;
                    Some(PlayedScript::new(searcher, name, script.nodes / script.moves.max(1)))
                });
                tasks.push((game.clone(), side, played_script));
            }
        }
        tasks.sort_by_key(|(game, side, _)| order[&(game.number, *side)]);
        Ok(tasks)
    }

    fn announce(&self, contents: &AnalysisIndex, games: usize, tasks: usize) {
        let (games, offered) = (grouped(games as u64), counted(contents.offered, "game"));
        self.listener.note(&format!(
            "Analysing {games} of {offered}, with {} as the judge.",
            contents.judge
        ));
        if tasks < contents.chosen.len() {
            let done = report::percent(1.0 - tasks as f64 / contents.chosen.len() as f64);
            self.listener.note(&format!("Resuming, with {done} of it done."));
        }
    }

    fn review_all(
        &self,
        tasks: &[ReviewTask],
        choice: &JudgeChoice<'_>,
        store: &ReviewStore,
    ) -> Result<()> {
        let (runner, mut judges) = (self.runner()?, Vec::<(Rules, Judge)>::new());
        for (StoredGame { rules, .. }, ..) in tasks {
            if judges.iter().all(|(known, _)| known != rules) {
                judges.push((*rules, choice.prepare(*rules, &runner, self)?));
            }
        }
        let games: Vec<_> = tasks.chunk_by(|a, b| a.0.number == b.0.number).collect();
        self.listener.hear(Event::Began { games: games.len() as u64, outlook: Outlook::Unknown });
        let review_game = |sides: &[ReviewTask]| {
            for (game, side, played_script) in sides {
                let (_, judge) =
                    judges.iter().find(|(rules, _)| *rules == game.rules).expect("made above");
                store.add(&review(
                    game,
                    *side,
                    (judge, played_script.as_ref()),
                    &self.interrupt,
                )?)?;
            }
            self.listener.hear(Event::Analysed);
            anyhow::Ok(())
        };
        let reviewed = runner.install(|| games.into_iter().par_bridge().try_for_each(review_game));
        self.listener.hear(Event::Ended);
        if reviewed.as_ref().is_err_and(|error| error.is::<Stopped>()) {
            self.listener.note("Interrupted. The same command resumes.");
        }
        reviewed
    }
}

/// A stored class may have names that were cut short with a `…`, which nobody should have to type.
fn stored_name<'a>(given: &'a str, archive: &'a GameArchive) -> &'a str {
    let names = archive.record().map(|record| record.manifest.names()).unwrap_or_default();
    let was_cut_from_it =
        |name: &&str| name.strip_suffix('…').is_some_and(|start| given.starts_with(start));
    match names.iter().copied().filter(was_cut_from_it).collect::<Vec<_>>()[..] {
        [only] if !names.contains(&given) => only,
        _ => given,
    }
}
