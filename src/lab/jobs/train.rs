//! Learning a script's `weights` tables, and then measuring the gain on fresh openings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plylab_common::text::{Diagnostic, counted, is_same};
use plylab_engine::endgames::usual_pieces;
use plylab_experiment::parse_games;
use plylab_experiment::record::{JobRecord, TrainedRound, TrainedTable, TrainingRecord};
use plylab_learning::training::{Dataset, GameSource, TrainedWeights, Trainer};
use plylab_play::{Entrant, Host, Keys, PlayerSpec, Venue, Who};
use plylab_script::{Differentiable, is_weights, weights_beside};
use serde::Serialize;

use super::{Access, ClosingScore, Job, JobContext, JobOutput, Overview, SearchOptions};
use crate::judge::needs_tables;
use crate::pipeline::{OpeningCounts, Pipeline};
use crate::subject::SubjectScript;
use crate::{Conditions, Lab, Played};

/// The games of self-play, if no number is asked for.
const USUAL_GAMES: u64 = 50_000;
/// The search, if none is asked for. Many quick games teach more than a few good ones.
const USUAL_NODES: u64 = 600;
/// Games past this many share their openings, and differ by their random moves.
const MOST_OPENINGS: u64 = 50_000;
/// The test matches need openings even when no self-play does.
const FEWEST_OPENINGS: u64 = 200;
/// What messages call weights that are in no file yet.
const WEIGHTS_LABEL: &str = "the weights";

/// Learn a script's `weights` tables by self-play, and measure the gain on fresh openings
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "It searches 600 nodes a move, unless a limit is given.\n\n\
    Examples:\n  plylab train patterns --write trained.rhai\n  \
    plylab train mine.rhai --write trained.rhai --from results/class --from masters.pdn")]
pub struct TrainRequest {
    /// A script or a shipped heuristic, with any keys
    pub script: String,
    /// Where to write the trained script; its weights go beside it
    #[arg(long, value_name = "FILE")]
    pub write: PathBuf,
    /// Games to learn from [default: 50,000 of self-play, or all the stored ones]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    pub games: Option<u64>,
    /// Learn from a results folder or a PDN file, and not by self-play; may be repeated
    #[arg(long, value_name = "DIR|PDN")]
    pub from: Vec<PathBuf>,
    /// Write the labelled positions to this CSV file
    #[arg(long, value_name = "FILE")]
    pub export: Option<PathBuf>,
    /// Games against the original at the end
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "1000")]
    pub check_games: u64,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/train")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

#[derive(Serialize)]
pub struct Trained {
    #[serde(flatten)]
    pub score: ClosingScore,
    /// The games that it learnt from, and their positions.
    pub games: u64,
    pub positions: u64,
    pub tables: Vec<TrainedTable>,
    pub rounds: Vec<TrainedRound>,
    /// The script's file, and the file of its weights.
    pub written: String,
    pub weights: String,
    /// Whether nothing better was found, so that the file got the original's weights.
    pub kept_original: bool,
    /// For a script that was trained before, the share of the fitted change that was kept.
    pub share_kept: Option<f32>,
    #[serde(skip)]
    pub closing_match: Played,
}

impl Job for TrainRequest {
    type Output = Trained;

    fn access(&self, _: &Host) -> Result<Access> {
        let writes = [self.write.clone()].into_iter().chain(self.export.clone()).collect();
        let reads = self.from.clone();
        let access = Access { reads, writes, ..Access::new(&self.out, &self.search) };
        Ok(access.with_players([self.player()?]))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Trained> {
        context.lab.train(self, &context.conditions(&self.search)?)
    }
}

impl Trained {
    fn new(record: TrainingRecord, closing_match: Played, written: &Path) -> Self {
        Self {
            score: ClosingScore::of(&closing_match),
            games: record.games,
            positions: record.positions,
            tables: record.tables,
            rounds: record.rounds,
            written: written.display().to_string(),
            weights: weights_beside(written).display().to_string(),
            kept_original: record.kept_original,
            share_kept: record.share_kept,
            closing_match,
        }
    }
}

impl JobOutput for Trained {
    fn overview(&self) -> Overview<'_> {
        Overview {
            files: vec![("Script", format!("{}, with {}", self.written, self.weights))],
            warnings_beside_json: TrainedTable::faults(&self.tables),
            ..self.closing_match.overview()
        }
    }
}

impl Lab<'_> {
    fn train(&self, request: &TrainRequest, conditions: &Conditions) -> Result<Trained> {
        let (player, mut conditions) = (request.player()?, conditions.clone());
        if !conditions.keys.has_limit() && !player.keys.has_limit() {
            conditions.keys.nodes = Some(USUAL_NODES);
        }
        let (mut subject, given) = SubjectScript::read(self, &player, &conditions)?;
        ensure!(
            !subject.script.source().is_java(),
            "{} is Java, and only a Rhai script has weights to learn; `plylab tune` improves its \
             numbers, and `plylab port` writes it as Rhai",
            player.who
        );
        ensure!(
            subject.script.has_weights(),
            "{} has no `weights(...)` to learn; `plylab list patterns` shows a script that has, \
             and `plylab tune` improves plain numbers",
            player.who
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
        request: &TrainRequest,
        subject: &SubjectScript<'_>,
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
            pipeline.close_with("train", ("trained", &trained), |kept| {
                JobRecord::Train(record(kept))
            })?;
        Ok(Trained::new(record(kept_original), check, &request.write))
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
        request: &TrainRequest,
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
        let asked = request.player()?.keys.inherit(&conditions.keys).endgames;
        let oracle = (needs_tables(&rules) && asked.is_none()).then(|| {
            self.host
                .endgames
                .oracle(&rules, usual_pieces(&rules), &|news| self.listener.tables(news))
        });
        let games = request.self_play_games();
        self.listener.note(&format!("Training {weights}, over {}.", counted(games, "game")));
        Ok(GameSource::SelfPlay { games, oracle: oracle.transpose()? })
    }
}

impl TrainRequest {
    fn player(&self) -> Result<PlayerSpec> {
        PlayerSpec::parse(&self.script)
    }

    fn self_play_games(&self) -> u64 {
        if self.from.is_empty() { self.games.unwrap_or(USUAL_GAMES) } else { 0 }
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
