//! Tuning a script's numbers by play, and then measuring the gain on fresh openings.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::companions::Lacking;
use super::{Conditions, Experiment, Lab, Played};
use crate::experiment::record::{Job, TunedNumber, TuningRecord};
use crate::experiment::{Folder, OpeningSource, Openings, Settings};
use crate::play::{Keys, Loader, PlayerSpec, Venue, Who};
use crate::script::Script;
use crate::text::{counted, encode_like};
use crate::tuning::{Budget, Progress, Selection, Tunables, Tuner};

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
        let mut loader = conditions.loader(Venue::Lab)?;
        let (player, script) = self.starting_script(&request.script, &mut loader)?;
        let writer = loader.writer(&[]);
        writer.check(&request.write)?;
        let imports = Lacking::beside(&request.write, script.source(), &writer)?;
        let tunables = &Tunables::choose(&script, &request.selection)?;
        let (openings, unseen) = self.tuning_openings(request, conditions)?;
        let load = &|text: &str| {
            let mut loader = conditions.loader(Venue::Lab)?;
            let version = Script::load(script.source().with_text(text), &loader.rules)?;
            loader.load_with_script(&player, &version, &|news| self.listener.tables(news))
        };
        let tuner = Tuner {
            tunables,
            load,
            budget: Budget::new(request.games),
            openings: &openings,
            seen: unseen..openings.count(),
            seed: conditions.seed(),
            runner: &self.runner()?,
            listener: self.listener,
        };
        let folder = Folder::claim(&request.out, self.listener)?;
        folder.check_apart(&request.write)?;
        let progress = tuner.tune(folder)?;
        let tuned = request.encoded(&tunables.write(&progress.values))?;
        self.listener.kept(writer.save(&request.write, &tuned)?);
        imports.save(&writer)?;
        let closing = "Playing the tuned script against the original";
        self.listener.note(&format!("{closing}, on openings that tuning never saw."));
        let record = record_of(tunables, &progress);
        let mut check = request.closing_match(&player.keys, unseen, conditions)?;
        check.settings.job = Some(Job::Tune(record.clone()));
        Ok(Tuned { record, check: self.play(&mut check, None)? })
    }

    /// The player without its parameters, and its script with them written in.
    fn starting_script(
        &self,
        given: &PlayerSpec,
        loader: &mut Loader,
    ) -> Result<(PlayerSpec, Script)> {
        let mut player = given.clone();
        ensure!(
            loader.config(given).trace.is_none(),
            "tuning plays too many games to trace; trace a `search` or a `match`"
        );
        let original = loader.load(given, &|news| self.listener.tables(news))?;
        self.warn_of(original.warnings());
        let script =
            original.script().with_context(|| format!("`{}` is not a script", given.who))?;
        let text = Tunables::with_overrides(script, &given.keys);
        player.keys = player.keys.for_script(script);
        player.keys.parameters.clear();
        Ok((player, Script::load(script.source().with_text(&text), &loader.rules)?))
    }

    /// The openings, and how many at their start are kept for the closing match.
    fn tuning_openings(
        &self,
        request: &Tuning,
        conditions: &Conditions,
    ) -> Result<(Openings, usize)> {
        let unseen = request.check_games.unwrap_or((request.games / 10).max(200)) as usize / 2;
        let (start, wanted) =
            (conditions.start(self.listener)?, unseen + request.games as usize / 2);
        let (rules, seed) = (conditions.rules()?, conditions.seed());
        let openings = Openings::new(&OpeningSource::Auto, rules, start, seed, wanted)?;
        let count = openings.count();
        ensure!(count >= 2, "this board has too few openings to both tune on and check on");
        if count == wanted {
            return Ok((openings, unseen));
        }
        let few = counted(count as u64, "opening");
        self.listener.warn(&format!("there are only {few}, so tuning plays each more than once"));
        Ok((openings, unseen.min(count / 2)))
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

impl Tuning {
    /// In the encoding, and with the line ends, of the original.
    fn encoded(&self, text: &str) -> Result<Vec<u8>> {
        let original =
            if let Who::File(path) = &self.script.who { fs_err::read(path)? } else { vec![] };
        Ok(encode_like(&original, text))
    }

    fn closing_match(
        &self,
        keys: &Keys,
        pairs: usize,
        conditions: &Conditions,
    ) -> Result<Experiment> {
        let named = |name: &str, who, keys: &Keys| PlayerSpec {
            who,
            keys: Keys { name: Some(name.into()), ..keys.clone() },
        };
        let mut settings = Settings { games: 2 * pairs as u64, ..Settings::new("tune") };
        settings.add_specs(vec![
            named("tuned", Who::File(self.write.clone()), keys),
            named("original", self.script.who.clone(), &self.script.keys),
        ])?;
        settings.apply(conditions)?;
        Ok(Experiment::new(settings, self.out.clone()))
    }
}
