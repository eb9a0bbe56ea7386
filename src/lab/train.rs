//! Learning a script's `weights` tables, and then measuring the gain on fresh openings.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plylab_common::text::{Diagnostic, counted, is_same};
use plylab_engine::endgames::usual_pieces;
use plylab_experiment::record::{Job, TrainingRecord};
use plylab_learning::training::{Dataset, GameSource, TrainedWeights, Trainer};
use plylab_play::{Entrant, Keys, PlayerSpec, Venue, Who};
use plylab_script::{Differentiable, is_weights, weights_beside};

use super::pipeline::{OpeningCounts, Pipeline};
use super::subject::Subject;
use super::{Conditions, Lab, Played};

/// The search, if none is asked for. Many quick games teach more than a few good ones.
const USUAL_NODES: u64 = 600;
/// Games past this many share their openings, and differ by their random moves.
const MOST_OPENINGS: u64 = 50_000;
/// The test matches need openings even when no self-play does.
const FEWEST_OPENINGS: u64 = 200;
/// What messages call weights that are in no file yet.
const WEIGHTS_LABEL: &str = "the weights";

pub struct Training {
    pub script: PlayerSpec,
    /// The games of self-play, or the most to take of the stored ones.
    pub games: Option<u64>,
    /// Results folders and PDN files to learn from, in place of self-play.
    pub from: Vec<PathBuf>,
    /// The games against the original.
    pub check_games: u64,
    /// Where the trained script goes, with its weights beside it.
    pub write: PathBuf,
    /// Where to write the labelled positions.
    pub export: Option<PathBuf>,
    pub out: PathBuf,
}

impl Training {
    pub const USUAL_GAMES: u64 = 50_000;
    pub const USUAL_CHECK_GAMES: u64 = 1_000;
}

pub struct Trained {
    pub record: TrainingRecord,
    /// The match of the trained script against the original.
    pub check: Played,
}

impl Lab<'_> {
    pub fn train(&self, request: &Training, conditions: &Conditions) -> Result<Trained> {
        let mut conditions = conditions.clone();
        if !conditions.keys.has_limit() && !request.script.keys.has_limit() {
            conditions.keys.nodes = Some(USUAL_NODES);
        }
        let (mut subject, given) = Subject::read(self, &request.script, &conditions)?;
        ensure!(
            subject.script.has_weights(),
            "{} has no `weights(...)` to learn; `plylab list patterns` shows a script that has, \
             and `plylab tune` improves plain numbers",
            request.script.who
        );
        let script =
            Differentiable::new(&given.searcher().context("it is not a script")?.heuristic)?;
        ensure!(
            script.tables.iter().any(|table| table.is_used),
            "there is nothing to learn: `evaluatePosition` never reads `{}`",
            script.tables[0].name
        );
        self.warn_of(subject.script.unused_tensors().iter().map(Diagnostic::summary));
        let source = subject.script.source();
        let has_weights_file = source.weights().is_some()
            || source.imports().any(|file| is_weights(file.name.as_ref()));
        let is_retraining = has_weights_file && script.start.iter().any(|&weight| weight != 0.0);
        if source.weights().is_none() {
            subject.script = subject.weighted(script.file(WEIGHTS_LABEL, &script.start)?)?;
        }
        self.train_subject(request, &subject, &script, is_retraining)
    }

    fn train_subject(
        &self,
        request: &Training,
        subject: &Subject<'_>,
        script: &Differentiable,
        is_retraining: bool,
    ) -> Result<Trained> {
        let openings = OpeningCounts {
            learning: request.self_play_games().clamp(FEWEST_OPENINGS, MOST_OPENINGS) as usize,
            closing: request.check_games as usize / 2,
        };
        let pipeline = Pipeline::new(subject, Some(&request.write), &request.out, openings)?;
        let writer = subject.writer.also_reading(&request.from);
        let outputs = request.outputs()?;
        outputs.iter().try_for_each(|file| writer.check(file))?;
        let weighted = |weights: &[f32]| subject.weighted(script.file(WEIGHTS_LABEL, weights)?);
        let load = &|weights: &[f32]| subject.entrant_of(&weighted(weights)?);
        let start = load(&script.start)?;
        let trainer = Trainer {
            script,
            source: self.game_source(request, subject.conditions, script, is_retraining)?,
            load,
            baselines: [&start, &self.champion_like(&start, subject.conditions)?],
            is_retraining,
            sparring: pipeline.sparring(),
            seed: subject.conditions.seed(),
        };
        let TrainedWeights { weights, record, dataset } = pipeline.learn(trainer, &outputs)?;
        if let Some(file) = &request.export {
            self.listener.kept(writer.save_with(file, |file| dataset.write_csv(file))?);
        }
        drop(dataset);
        let trained =
            if weights == script.start { subject.script.clone() } else { weighted(&weights)? };
        let record = |kept_original| TrainingRecord { kept_original, ..record.clone() };
        let (check, kept_original) =
            pipeline.close_with("train", ("trained", &trained), |kept| Job::Train(record(kept)))?;
        Ok(Trained { record: record(kept_original), check })
    }

    /// The champion, with the same search as `player`.
    fn champion_like(&self, player: &Entrant, conditions: &Conditions) -> Result<Entrant> {
        let keys = Keys { without: None, on_error: None, ..player.config().stated.clone() };
        let champion = PlayerSpec { who: Who::Shipped("champion".into()), keys };
        conditions
            .loader(self.host, Venue::Lab)?
            .load(&champion, &|news| self.listener.tables(news))
    }

    fn game_source(
        &self,
        request: &Training,
        conditions: &Conditions,
        script: &Differentiable,
        is_retraining: bool,
    ) -> Result<GameSource> {
        let (rules, weights) = (conditions.rules()?, counted(script.start.len() as u64, "weight"));
        if !request.from.is_empty() {
            let most = request.games.unwrap_or(u64::MAX);
            let empty = Dataset::new(rules, is_retraining);
            let dataset = self.read_dataset(&request.from, most, conditions, empty)?;
            let games = counted(dataset.games, "stored game");
            self.listener.note(&format!("Training {weights}, on {games}."));
            return Ok(GameSource::Stored(Box::new(dataset)));
        }
        // Tables end most games early, and with their true results.
        let asked = request.script.keys.inherit(&conditions.keys).endgames;
        let oracle = (rules.properties().has_kings && asked.is_none()).then(|| {
            self.host
                .endgames
                .oracle(&rules, usual_pieces(&rules), &|news| self.listener.tables(news))
        });
        let games = request.self_play_games();
        self.listener.note(&format!("Training {weights}, over {}.", counted(games, "game")));
        Ok(GameSource::SelfPlay { games, oracle: oracle.transpose()? })
    }
}

impl Training {
    fn self_play_games(&self) -> u64 {
        if self.from.is_empty() { self.games.unwrap_or(Self::USUAL_GAMES) } else { 0 }
    }

    /// The script, its weights and any export.
    fn outputs(&self) -> Result<Vec<PathBuf>> {
        let mut outputs = vec![self.write.clone(), weights_beside(&self.write)];
        if let Some(export) = &self.export {
            let clashes = outputs.iter().any(|file| is_same(file, export));
            ensure!(!clashes, "--export needs a file of its own");
            outputs.push(export.clone());
        }
        Ok(outputs)
    }
}
