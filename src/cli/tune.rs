use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use serde_json::{Map, json};

use super::experiment::{Conductor, apply_shared};
use super::flags::SearchFlags;
use super::output::{note, say, say_json, table, warn};
use super::progress::Progress as Bar;
use super::{Context, Status};
use crate::experiment::record::{CHARTS_FOLDER, PAGE_FILE};
use crate::experiment::{OpeningSource, Openings, Runner, Settings, parse_games};
use crate::play::{Entrant, Keys, PlayerSpec, Venue, Who};
use crate::report::{self, Summary};
use crate::rules::Rules;
use crate::script::{Number, Script, Source};
use crate::text::{counted, encode_like, save};
use crate::tuning::{Bound, Budget, Checkpoint, Progress, Selection, Tunables, Tuner};

/// Improve a script's parameters by play, and measure the gain on fresh openings
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab tune mine.rhai --write tuned.rhai --depth 4\n  \
    plylab tune mine.rhai --write tuned.rhai --only KING,GUARD --bound KING=100..200")]
pub struct Args {
    /// A script or a shipped heuristic, with any keys; parameters set here are starting values
    script: String,
    /// Where to write the tuned script
    #[arg(long, value_name = "FILE")]
    write: PathBuf,
    /// Tune just these parameters or tables [default: every parameter]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    only: Vec<String>,
    /// Tune the tables of number literals too
    #[arg(long)]
    tables: bool,
    /// Keep a parameter or a table within a range; either end may be left out
    #[arg(long, value_name = "NAME=LOW..HIGH", value_delimiter = ',')]
    bound: Vec<Bound>,
    /// The budget: games to learn from
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "24000")]
    games: u64,
    /// Games against the original at the end [default: a tenth of the budget, and at least 200]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    check_games: Option<u64>,
    /// The results folder [default: results/tune]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    search: SearchFlags,
}

/// The script to be tuned, and how it plays.
struct Subject<'a> {
    context: &'a Context,
    rules: Rules,
    spec: PlayerSpec,
    /// The player's keys without its parameters, which are written into `script`.
    keys: Keys,
    script: Script,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let subject = Subject::load(&self.script, self.search.keys()?, context)?;
        self.check_destination(&subject.spec.who)?;
        let selection =
            Selection { only: self.only.clone(), tables: self.tables, bounds: self.bound.clone() };
        let tunables = Tunables::choose(&subject.script, &selection)?;
        let mut conductor = Conductor::new(context, self.out.clone(), "tune");
        let (openings, unseen) = self.openings(&subject)?;
        let Some(progress) = self.tune(&subject, &tunables, &openings, unseen, conductor.out())?
        else {
            note("Interrupted. The same command resumes.");
            return Ok(Status::Interrupted);
        };
        self.write_script(&subject.spec.who, &tunables.write(&progress.values))?;
        note("Playing the tuned script against the original, on openings that tuning never saw.");
        let Some((summary, status)) = conductor.play(&self.check(&subject, unseen)?, None)? else {
            return Ok(Status::Interrupted);
        };
        report::chart_parameters(&summary, &tunables, &progress)?;
        self.show(&tunables, &progress, &summary, context).map(|()| status)
    }

    /// Finds out now, and not after the games, whether the result can be written.
    fn check_destination(&self, who: &Who) -> Result<()> {
        let (write, name) = (&self.write, self.write.display());
        if let (Who::File(original), Ok(write)) = (who, write.canonicalize()) {
            ensure!(
                original.canonicalize()? != write,
                "--write must be another file, since {name} is played against it"
            );
        }
        ensure!(!write.is_dir(), "{name} is a folder; --write needs a file");
        let folder = Path::new(".").join(write.parent().unwrap_or(write));
        let trial = std::fs::create_dir_all(&folder).and_then(|()| tempfile::tempfile_in(&folder));
        trial.map(drop).with_context(|| format!("cannot write {name}"))
    }

    /// The openings, and how many at their start are kept from tuning.
    fn openings(&self, subject: &Subject<'_>) -> Result<(Openings, usize)> {
        let Subject { context, rules, .. } = *subject;
        let unseen = self.check_games.unwrap_or((self.games / 10).max(200)) as usize / 2;
        let (start, wanted) = (context.position(&rules)?, unseen + self.games as usize / 2);
        let openings = Openings::new(&OpeningSource::Auto, rules, start, context.seed(), wanted)?;
        let count = openings.count();
        ensure!(count >= 2, "this board has too few openings to both tune on and check on");
        if count < wanted {
            warn(format_args!(
                "there are only {}, so tuning plays each more than once",
                counted(count as u64, "opening")
            ));
            return Ok((openings, unseen.min(count / 2)));
        }
        Ok((openings, unseen))
    }

    fn tune(
        &self,
        subject: &Subject<'_>,
        tunables: &Tunables,
        openings: &Openings,
        unseen: usize,
        out: &Path,
    ) -> Result<Option<Progress>> {
        let Subject { context, rules, keys, .. } = subject;
        let (budget, seed, version) =
            (Budget::new(self.games), context.seed(), env!("CARGO_PKG_VERSION"));
        let identity = format!(
            "{version} {rules:?} {keys:?} {tunables:?} {budget:?} {seed} {unseen} {}",
            openings.sha256()
        );
        let checkpoint = Checkpoint::claim(out, &identity, *rules)?;
        note(format_args!(
            "Tuning, over {}: {}",
            counted(2 * budget.pairs(), "game"),
            tunables.listing()
        ));
        let runner = &Runner::new(context.flags.threads, context.catch_interrupt())?;
        let (listener, admit) = (&Bar::new(false), &|text: &str| subject.load(text));
        let seen = unseen..openings.count();
        let tuned = Tuner { tunables, admit, budget, openings, seen, seed, runner, listener }
            .tune(&checkpoint);
        listener.clear();
        tuned
    }

    fn write_script(&self, who: &Who, text: &str) -> Result<()> {
        let original = if let Who::File(path) = who { std::fs::read(path)? } else { Vec::new() };
        save(&self.write, &encode_like(&original, text))
    }

    /// The match between the script as written and the original.
    fn check(&self, subject: &Subject<'_>, pairs: usize) -> Result<Settings> {
        let named = |name: &str, who, keys: &Keys| PlayerSpec {
            who,
            keys: Keys { name: Some(name.into()), ..keys.clone() },
        };
        let mut settings = Settings { games: 2 * pairs as u64, ..Settings::new("tune") };
        settings.add_specs(vec![
            named("tuned", Who::File(self.write.clone()), &subject.keys),
            named("original", subject.spec.who.clone(), &subject.spec.keys),
        ])?;
        apply_shared(&mut settings, self.search.keys()?, subject.context)?;
        Ok(settings)
    }

    fn show(
        &self,
        tunables: &Tunables,
        progress: &Progress,
        summary: &Summary,
        context: &Context,
    ) -> Result<()> {
        let results =
            summary.variants.first().and_then(|variant| variant.between(0, 1)).unwrap_or_default();
        let ends = || {
            tunables
                .all()
                .iter()
                .zip(&progress.values)
                .map(|(tunable, &value)| (tunable, tunable.literal(value)))
        };
        if context.flags.json {
            let by_name = |(name, number): (&String, Number)| (name.clone(), json!(number));
            let parameters: Map<_, _> =
                ends().map(|(tunable, end)| by_name((&tunable.name, end))).collect();
            let before: Map<_, _> =
                ends().map(|(tunable, _)| by_name((&tunable.name, tunable.start))).collect();
            let pairing = &summary.json()["pairings"][0];
            return say_json(&json!({
                "parameters": parameters, "before": before, "games": progress.games,
                "elo": pairing["elo"], "elo_low": pairing["elo_low"], "elo_high": pairing["elo_high"],
                "check_games": results.games(), "written": self.write.to_string_lossy(),
            }));
        }
        let rows = ends().map(|(tunable, end)| {
            vec![tunable.name.clone(), tunable.start.to_string(), end.to_string()]
        });
        say(table(&["parameter", "was", "now"], rows))?;
        say(format_args!(
            "\nOn {} that tuning never saw:",
            counted(results.pairs.pairs(), "opening")
        ))?;
        say(summary.verdict([0, 1], results))?;
        say(format_args!(
            "\nScript: {}\nReport: {}",
            self.write.display(),
            summary.folder.join(PAGE_FILE).display()
        ))?;
        say(format_args!(
            "Paths:  {}",
            summary.folder.join(CHARTS_FOLDER).join("parameters.png").display()
        ))
    }
}

impl<'a> Subject<'a> {
    fn load(player: &str, common: Keys, context: &'a Context) -> Result<Self> {
        let (rules, spec) = (context.rules()?, PlayerSpec::parse(player)?);
        let mut keys = spec.keys.inherit(&common);
        ensure!(
            keys.trace.is_none(),
            "tuning plays too many games to trace; trace a `search` or a `match`"
        );
        let original = context.loader(rules, common, Venue::Lab).load(&spec)?;
        original.warnings().iter().for_each(warn);
        let script =
            original.script().with_context(|| format!("`{}` is not a script", spec.who))?;
        let source = Source::new(script.source().label(), &Tunables::with_overrides(script, &keys));
        keys.parameters.clear();
        Ok(Self { context, rules, spec, keys, script: Script::load(source, &rules)? })
    }

    fn load(&self, text: &str) -> Result<Entrant> {
        let script = Script::load(Source::new(self.script.source().label(), text), &self.rules)?;
        let spec = PlayerSpec { who: self.spec.who.clone(), keys: self.keys.clone() };
        self.context
            .loader(self.rules, Keys::default(), Venue::Lab)
            .load_with_script(&spec, &script)
    }
}
