//! Learning a script's `weights` tables, and then measuring the gain on fresh openings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plylab_common::text::{counted, is_same};
use plylab_engine::endgames::usual_pieces;
use plylab_experiment::record::{Job, TrainingRecord};
use plylab_experiment::{Folder, Settings};
use plylab_learning::training::{Teacher, Trainer};
use plylab_learning::tuning::Sparring;
use plylab_play::{Keys, PlayerSpec, Venue, Who};
use plylab_script::{Differentiable, Script, weights_beside};

use super::subject::Subject;
use super::{Conditions, Experiment, Lab, Played};

/// The search, if none is asked for. Many quick games teach more than a few good ones.
const USUAL_NODES: u64 = 600;
/// Games past this many share their openings, and differ by their random moves.
const MOST_OPENINGS: u64 = 50_000;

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
        let is_trained = subject.script.untrained().is_none();
        let label = weights_beside(&request.write).display().to_string();
        subject.script = subject.weighted(script.file(&label, &script.start)?)?;
        let (record, trained, unseen) =
            self.learn(request, &conditions, &subject, &script, is_trained)?;
        let original = std::mem::replace(&mut subject.script, trained);
        subject.write(&request.write, subject.script.source().text())?;
        let (games, job) = (2 * unseen as u64, Some(Job::Train(record.clone())));
        let mut settings = Settings { games, job, ..Settings::new("train") };
        settings.add_specs(vec![subject.named("trained", &Who::File(request.write.clone()))])?;
        settings.add_script(subject.named("original", &request.script.who), original)?;
        settings.apply(&conditions)?;
        self.listener.note(
            "Playing the trained script against the original, on openings that training never saw.",
        );
        let check = self.play(&mut Experiment::new(settings, request.out.clone()), None)?;
        Ok(Trained { record, check })
    }

    /// What was learnt, the script that knows it, and how many openings it has not seen.
    fn learn(
        &self,
        request: &Training,
        conditions: &Conditions,
        subject: &Subject<'_>,
        script: &Differentiable,
        is_trained: bool,
    ) -> Result<(TrainingRecord, Script, usize)> {
        subject.check_destination(&request.write)?;
        let writer = subject.writer.also_reading(&request.from);
        request.outputs().try_for_each(|file| writer.check(&file))?;
        request.check_export()?;
        ensure!(
            script.tables.iter().any(|table| table.is_used),
            "there is nothing to learn: `evaluatePosition` never reads `{}`",
            script.tables[0].name
        );
        let teacher = self.teacher(request, conditions, script)?;
        let seen = if let Teacher::SelfPlay { games, .. } = teacher { games } else { 0 };
        let seen = seen.clamp(200, MOST_OPENINGS) as usize;
        let (openings, unseen) = subject.openings(request.check_games as usize / 2, seen)?;
        let weighted = |weights: &[f32]| subject.weighted(script.file("the weights", weights)?);
        let start = subject.entrant_of(&subject.script)?;
        let keys = Keys { without: None, on_error: None, ..start.config().stated.clone() };
        let champion = PlayerSpec { who: Who::Shipped("champion".into()), keys };
        let champion = conditions
            .loader(self.host, Venue::Lab)?
            .load(&champion, &|news| self.listener.tables(news))?;
        let (runner, listener) = (&self.runner()?, self.listener);
        let trainer = Trainer {
            script,
            load: &|weights| subject.entrant_of(&weighted(weights)?),
            yardsticks: [&start, &champion],
            is_trained,
            sparring: Sparring {
                openings: &openings,
                seen: unseen..openings.count(),
                runner,
                listener,
            },
            seed: conditions.seed(),
        };
        let folder = Folder::claim(&request.out, listener)?;
        request.outputs().try_for_each(|file| folder.check_apart(&file))?;
        let progress = trainer.train(teacher, folder.path())?;
        if let Some(file) = &request.export {
            listener.kept(writer.save_with(file, |file| progress.collection.write_csv(file))?);
        }
        let record = progress.record(script, request.from.is_empty());
        Ok((record, weighted(progress.descent.weights())?, unseen))
    }

    fn teacher(
        &self,
        request: &Training,
        conditions: &Conditions,
        script: &Differentiable,
    ) -> Result<Teacher> {
        let (rules, weights) = (conditions.rules()?, counted(script.start.len() as u64, "weight"));
        if !request.from.is_empty() {
            let collection =
                self.collect(&request.from, request.games.unwrap_or(u64::MAX), conditions)?;
            let games = counted(collection.games, "stored game");
            self.listener.note(&format!("Training {weights}, on {games}."));
            return Ok(Teacher::Stored(Box::new(collection)));
        }
        // Tables end most games early, and with their true results.
        let asked = request.script.keys.inherit(&conditions.keys).endgames;
        let oracle = (rules.properties().has_kings && asked.is_none()).then(|| {
            self.host
                .endgames
                .oracle(&rules, usual_pieces(&rules), &|news| self.listener.tables(news))
        });
        let games = request.games.unwrap_or(Training::USUAL_GAMES);
        self.listener.note(&format!("Training {weights}, over {}.", counted(games, "game")));
        Ok(Teacher::SelfPlay { games, oracle: oracle.transpose()? })
    }
}

impl Training {
    fn outputs(&self) -> impl Iterator<Item = PathBuf> {
        [self.write.clone(), weights_beside(&self.write)].into_iter().chain(self.export.clone())
    }

    fn check_export(&self) -> Result<()> {
        let Some(export) = &self.export else { return Ok(()) };
        let clashes = |file: &Path| is_same(file, export);
        ensure!(
            !self.outputs().take(2).any(|file| clashes(&file)),
            "--export needs a file of its own"
        );
        Ok(())
    }
}
