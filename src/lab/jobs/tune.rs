//! Tuning a script's numbers by play, and then measuring the gain on fresh openings.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use plylab_experiment::parse_games;
use plylab_experiment::record::{CHARTS_FOLDER, JobRecord, TunedNumber, TuningRecord};
use plylab_learning::tuning::{ParameterRange, Selection, Tunables, Tuner};
use plylab_play::{Host, PlayerSpec};
use plylab_report::ByName;
use plylab_script::{Number, Script, Source};
use serde::Serialize;

use super::options::checked_by;
use super::{Access, ClosingScore, Job, JobContext, JobOutput, Overview, SearchOptions};
use crate::pipeline::{OpeningCounts, Pipeline};
use crate::subject::SubjectScript;
use crate::{Conditions, Lab, Played};

/// Improve a script's parameters by play, and measure the gain on fresh openings
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Examples:\n  plylab tune mine.rhai --write tuned.rhai --depth 4\n  \
    plylab tune mine.rhai --write tuned.rhai --only KING,GUARD --bound KING=100..200")]
pub struct TuneRequest {
    /// A script or a shipped heuristic, with any keys; parameters set here are starting values
    pub script: String,
    /// Where to write the tuned script
    #[arg(long, value_name = "FILE")]
    pub write: PathBuf,
    /// Tune just these parameters or tables [default: every parameter not marked `// fixed`]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub only: Vec<String>,
    /// Tune the tables of number literals too
    #[arg(long)]
    pub tables: bool,
    /// Keep a parameter or a table within a range; either end may be left out
    #[arg(long, value_name = "NAME=LOW..HIGH", value_delimiter = ',', value_parser = checked_by(ParameterRange::from_str))]
    pub bound: Vec<String>,
    /// The budget: games to learn from
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "24000")]
    pub games: u64,
    /// Games against the original at the end [default: a tenth of the budget, and at least 200]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    pub check_games: Option<u64>,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/tune")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

#[derive(Serialize)]
pub struct Tuned {
    /// Each number as the file now has it, by name.
    pub parameters: ByName<Number>,
    pub before: ByName<Number>,
    /// The numbers that played the closing match.
    pub tried: ByName<Number>,
    /// Whether nothing better was found, so that the file got the original's numbers.
    pub kept_original: bool,
    /// The numbers that were not tuned, since a nudge to them makes calls fail.
    pub left_alone: Vec<String>,
    /// The games that it learnt from.
    pub games: u64,
    #[serde(flatten)]
    pub score: ClosingScore,
    pub written: String,
    #[serde(skip)]
    pub closing_match: Played,
}

impl Job for TuneRequest {
    type Output = Tuned;

    fn access(&self, _: &Host) -> Result<Access> {
        let writes = vec![self.write.clone()];
        let access = Access { writes, ..Access::new(&self.out, &self.search) };
        Ok(access.with_players([PlayerSpec::parse(&self.script)?]))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Tuned> {
        context.lab.tune(self, &context.conditions(&self.search)?)
    }
}

impl TuneRequest {
    fn selection(&self) -> Result<Selection> {
        let bounds = self.bound.iter().map(|bound| bound.parse()).collect::<Result<_>>()?;
        Ok(Selection { only: self.only.clone(), tables: self.tables, bounds })
    }
}

impl Tuned {
    fn new(record: &TuningRecord, closing_match: Played, written: &Path) -> Self {
        let by_name = |value: fn(&TunedNumber) -> Number| {
            ByName(record.numbers.iter().map(|it| (it.name.clone(), value(it))).collect())
        };
        let (before, tried) = (by_name(|number| number.before), by_name(|number| number.after));
        Self {
            parameters: if record.kept_original { before.clone() } else { tried.clone() },
            before,
            tried,
            kept_original: record.kept_original,
            left_alone: record.left_alone.clone(),
            games: record.games,
            score: ClosingScore::of(&closing_match),
            written: written.display().to_string(),
            closing_match,
        }
    }
}

impl JobOutput for Tuned {
    fn overview(&self) -> Overview<'_> {
        let chart = self.closing_match.summary.folder.join(CHARTS_FOLDER).join("parameters.png");
        let files = vec![("Paths", chart.display().to_string()), ("Script", self.written.clone())];
        Overview { files, ..self.closing_match.overview() }
    }
}

impl Lab<'_> {
    fn tune(&self, request: &TuneRequest, conditions: &Conditions) -> Result<Tuned> {
        let player = PlayerSpec::parse(&request.script)?;
        let subject = SubjectScript::load(self, &player, conditions)?;
        let tunables = Tunables::choose(&subject.script, &request.selection()?)?;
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
            pipeline.close_with("tune", tuned, |kept| JobRecord::Tune(record(kept)))?;
        Ok(Tuned::new(&record(kept_original), check, &request.write))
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
