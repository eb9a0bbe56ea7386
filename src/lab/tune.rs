//! Tuning a script's numbers by play, and then measuring the gain on fresh openings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plylab_experiment::record::{Job, TunedNumber, TuningRecord};
use plylab_learning::tuning::{Selection, Tunables, Tuner};
use plylab_play::PlayerSpec;
use plylab_script::{Script, Source};

use super::pipeline::{OpeningCounts, Pipeline};
use super::subject::Subject;
use super::{Conditions, Lab, Played};

pub struct Tuning {
    /// Its parameters are the starting values.
    pub script: PlayerSpec,
    pub selection: Selection,
    /// The games to learn from.
    pub games: u64,
    /// The games against the original; by default a tenth as many, and at least 200.
    pub check_games: Option<u64>,
    /// Where the tuned script goes.
    pub write: PathBuf,
    pub out: PathBuf,
}

pub struct Tuned {
    pub record: TuningRecord,
    /// The match of the tuned script against the original.
    pub check: Played,
}

impl Lab<'_> {
    pub fn tune(&self, request: &Tuning, conditions: &Conditions) -> Result<Tuned> {
        let subject = Subject::load(self, &request.script, conditions)?;
        let tunables = Tunables::choose(&subject.script, &request.selection)?;
        let check_games = request.check_games.unwrap_or((request.games / 10).max(200));
        let openings = OpeningCounts {
            learning: request.games as usize / 2,
            closing: check_games as usize / 2,
        };
        let pipeline = Pipeline::new(&subject, Some(&request.write), &request.out, openings)?;
        let load = &|text: &str| subject.entrant(text);
        let tuner =
            Tuner::new(tunables, load, pipeline.sparring(), request.games, conditions.seed())?;
        let (record, text) = pipeline.learn(tuner, &[])?;
        let record = |kept_original| TuningRecord { kept_original, ..record.clone() };
        let tuned = ("tuned", &subject.version(&text)?);
        let (check, kept_original) =
            pipeline.close_with("tune", tuned, |kept| Job::Tune(record(kept)))?;
        Ok(Tuned { record: record(kept_original), check })
    }

    /// A script's text, which may have been edited since it was tuned, with the tuned numbers.
    pub fn with_tuned(
        &self,
        file: &Path,
        text: &str,
        numbers: &[TunedNumber],
        conditions: &Conditions,
    ) -> Result<String> {
        let script = Script::load(Source::at(file, text), &conditions.rules()?)?;
        let tables = numbers.iter().any(|number| number.name.contains('['));
        let tunables = Tunables::choose(&script, &Selection { tables, ..Selection::default() })?;
        let mut values: Vec<_> = tunables.all().iter().map(|it| it.start.as_f64()).collect();
        for TunedNumber { name, after, .. } in numbers {
            let place = tunables.all().iter().position(|it| it.name == *name);
            let gone = || format!("{} no longer has a number `{name}` to tune", file.display());
            values[place.with_context(gone)?] = after.as_f64();
        }
        Ok(tunables.write(&values))
    }
}
