//! What the commands that play into a results folder share.

use std::path::Path;

use anyhow::Result;
use plylab_experiment::RunObserver;
use plylab_experiment::record::{Pairing, SprtBounds};
use plylab_experiment::{OpeningSource, Settings, parse_games, parse_sprt};
use plylab_lab::{Experiment, Played};

use super::flags::SearchFlags;
use super::{Context, Status, summary};

/// Under `run`, each of these overrides the file.
#[derive(clap::Args)]
pub struct ExperimentFlags {
    /// Games in each pairing; even, since each opening is played from both sides [default: 312]
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    games: Option<u64>,
    /// auto, ballots, start, endgames, or a file of PDN games or FENs [default: auto]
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
        settings.apply(&context.conditions(&self.search)?)?;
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

/// Plays an experiment, and prints its summary.
pub fn play(
    experiment: &mut Experiment,
    observer: Option<&mut dyn RunObserver>,
    context: &Context,
) -> Result<Status> {
    context.job(|lab| show(&lab.play(experiment, observer)?, context))
}

pub fn show(played: &Played, context: &Context) -> Result<Status> {
    summary::print(&played.summary, context).map(|()| Status::of(played.has_faults))
}
