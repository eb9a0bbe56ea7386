//! Tuning a script's numbers by play, and then measuring the gain on fresh openings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use plylab_experiment::record::{Job, TunedNumber, TuningRecord};
use plylab_experiment::{Folder, Settings};
use plylab_learning::tuning::{Budget, Progress, Selection, Sparring, Tunables, Tuner};
use plylab_play::{PlayerSpec, Who};
use plylab_script::{Script, Source};

use super::subject::Subject;
use super::{Conditions, Experiment, Lab, Played};

/// A longer path is thinned for the record, since a chart has no more pixels to show it in.
const PATH_POINTS: usize = 240;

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
        subject.check_destination(&request.write)?;
        let tunables = &Tunables::choose(&subject.script, &request.selection)?;
        let unseen = request.check_games.unwrap_or((request.games / 10).max(200)) as usize / 2;
        let (openings, unseen) = subject.openings(unseen, request.games as usize / 2)?;
        let (runner, listener) = (&self.runner()?, self.listener);
        let tuner = Tuner {
            tunables,
            load: &|text| subject.entrant(text),
            budget: Budget::new(request.games),
            sparring: Sparring {
                openings: &openings,
                seen: unseen..openings.count(),
                runner,
                listener,
            },
            seed: conditions.seed(),
        };
        let folder = Folder::claim(&request.out, listener)?;
        folder.check_apart(&request.write)?;
        let progress = tuner.tune(folder)?;
        subject.write(&request.write, &tunables.write(&progress.values))?;
        let record = record_of(tunables, &progress);
        let mut original = request.script.clone();
        original.keys.name = Some("original".into());
        let (games, job) = (2 * unseen as u64, Some(Job::Tune(record.clone())));
        let mut settings = Settings { games, job, ..Settings::new("tune") };
        settings
            .add_specs(vec![subject.named("tuned", &Who::File(request.write.clone())), original])?;
        settings.apply(conditions)?;
        listener.note(
            "Playing the tuned script against the original, on openings that tuning never saw.",
        );
        Ok(Tuned {
            record,
            check: self.play(&mut Experiment::new(settings, request.out.clone()), None)?,
        })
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

fn record_of(tunables: &Tunables, Progress { games, values, path, .. }: &Progress) -> TuningRecord {
    let every = path.len() / PATH_POINTS + 1;
    let is_kept = |step: &usize| step.is_multiple_of(every) || step + 1 == path.len();
    let points = || (0..path.len()).filter(is_kept).map(|step| &path[step]);
    let numbers = tunables.all().iter().enumerate().map(|(place, number)| TunedNumber {
        name: number.name.clone(),
        before: number.start,
        after: number.literal(values[place]),
        path: points().map(|(_, values)| values[place]).collect(),
    });
    let path_games = points().map(|&(games, _)| games).collect();
    TuningRecord { games: *games, path_games, numbers: numbers.collect() }
}
