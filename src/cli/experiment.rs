//! What the commands that play into a results folder share.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::flags::SearchFlags;
use super::progress::Progress;
use super::{Context, Status, summary};
use crate::experiment::record::{Manifest, Pairing, SprtBounds};
use crate::experiment::{OpeningSource, Plan, Run, Runner, Settings, parse_games, parse_sprt};
use crate::play::{Keys, Observer, Venue};
use crate::report::{self, Summary};

/// Under `run`, each of these overrides the file.
#[derive(clap::Args)]
pub struct ExperimentFlags {
    /// Games in each pairing; even, since each opening is played from both sides [default: 312]
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    games: Option<u64>,
    /// auto, ballots, start, or a file of PDN games or FENs [default: auto]
    #[arg(long, value_name = "X")]
    openings: Option<String>,
    /// round-robin, or gauntlet: the first player against each other one [default: round-robin]
    #[arg(long, value_name = "X")]
    pairing: Option<Pairing>,
    /// Leave out, and list, players that do not load
    #[arg(long)]
    skip_broken: bool,
    /// Stop once it is decided whether the first player leads by ELO0 or by ELO1
    #[arg(long, value_name = "ELO0,ELO1", value_parser = parse_sprt, allow_hyphen_values = true)]
    sprt: Option<SprtBounds>,
    /// Play every game, even those that earlier results already have
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl ExperimentFlags {
    pub fn apply(&self, settings: &mut Settings, context: &Context) -> Result<()> {
        apply_shared(settings, self.search.keys()?, context)?;
        let openings =
            self.openings.as_ref().map(|given| OpeningSource::parse(given, Path::new("")));
        if let Some(openings) = openings.transpose()? {
            settings.openings = openings;
            settings.places.remove("openings");
        }
        if let Some(games) = self.games {
            settings.games = games;
            settings.places.remove("games");
        }
        if self.sprt.is_some() {
            settings.sprt = self.sprt;
            settings.places.remove("sprt");
        }
        settings.pairing = self.pairing.unwrap_or(settings.pairing);
        settings.afresh = self.fresh;
        settings.skip_broken |= self.skip_broken;
        Ok(())
    }
}

/// Lays the shared flags, and the keys for all players, over the settings.
pub fn apply_shared(settings: &mut Settings, search: Keys, context: &Context) -> Result<()> {
    let (flags, rules) = (&context.flags, context.flags.rule_options());
    let fen = flags.fen.as_ref().map(|_| "fen");
    for key in rules.pairs().chain(search.pairs()).map(|(key, _)| key).chain(fen) {
        let is_swept = settings.sweep.iter().any(|axis| axis.name() == key);
        ensure!(!is_swept, "--{} cannot be given, since the file sweeps it", key.replace('_', "-"));
        settings.places.remove(key);
    }
    settings.rules = rules.or(settings.rules);
    settings.search = search.inherit(&settings.search);
    settings.fen = flags.fen.clone().or(settings.fen.take());
    settings.seed = flags.seed.unwrap_or(settings.seed);
    settings.backend = flags.backend;
    Ok(())
}

/// A results folder that one command plays into, perhaps again and again.
pub struct Conductor<'a> {
    context: &'a Context,
    out: PathBuf,
    /// Ask again after an illegal move.
    pub retry: bool,
    /// The results that it last made, which its next run replaces.
    own: Option<Manifest>,
}

impl<'a> Conductor<'a> {
    /// The folder is `out`, or else `results/<name>`.
    pub fn new(context: &'a Context, out: Option<PathBuf>, name: &str) -> Self {
        let out = out.unwrap_or_else(|| Path::new("results").join(name));
        Self { context, out, retry: false, own: None }
    }

    /// Plays, writes the report and prints its summary. An observer sees one game at a time.
    pub fn conduct(
        &mut self,
        settings: &Settings,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Status> {
        let Some((summary, status)) = self.play(settings, observer)? else {
            return Ok(Status::Interrupted);
        };
        summary::print(&summary, self.context).map(|()| status)
    }

    pub fn out(&self) -> &Path {
        &self.out
    }

    /// Plays and writes the report. `None` if it is interrupted in play.
    pub fn play(
        &mut self,
        settings: &Settings,
        observer: Option<&mut dyn Observer>,
    ) -> Result<Option<(Summary, Status)>> {
        let listener = &mut Progress::new(observer.is_some());
        listener.always_estimates = settings.venue == Venue::Referee;
        let plan = &Plan::new(settings, listener)?;
        let mut runner = Runner::new(self.context.flags.threads, self.context.catch_interrupt())?;
        runner.retry = self.retry;
        let run = Run {
            plan,
            runner: &runner,
            listener,
            afresh: settings.afresh,
            disposable: self.own.as_ref(),
        };
        let played = run.play(&self.out, observer);
        listener.clear();
        self.context.release_interrupt();
        let Some(results) = played? else { return Ok(None) };
        if results.is_new || self.own.is_some() {
            self.own = Some(plan.manifest.clone());
        }
        let summary = runner.install(|| report::write(results.folder.path()))?;
        let status =
            if plan.has_bad_openings() { Status::Faulty } else { summary::status(&summary) };
        Ok(Some((summary, status)))
    }
}
