//! What each of a script's terms is worth.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_experiment::record::{JobRecord, PairingSystem, TrippedTest};
use plylab_experiment::{OpeningSource, Settings, parse_games};
use plylab_learning::tuning::{ablated_players, tripped_share};
use plylab_play::{Host, PlayerSpec, load_heuristic};
use serde::Serialize;

use super::{Access, Job, JobContext, ReuseOptions, SearchOptions};
use crate::Played;

/// Find what each of a script's terms is worth, by playing it against itself without that term
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Example:\n  plylab ablate formation --depth 4 --games 2000")]
pub struct AblateRequest {
    /// A script or a shipped heuristic, with any keys: mine.rhai,KING=3
    pub script: String,
    /// Games for each term; even
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "1000")]
    pub games: u64,
    /// auto, ballots, start, endgames, or a file of PDN games or FENs
    #[arg(long, value_name = "X", default_value = "auto")]
    pub openings: String,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/ablate")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub reuse: ReuseOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

impl AblateRequest {
    /// The experiment, with no players yet.
    fn settings(&self) -> Result<Settings> {
        Ok(Settings {
            games: self.games,
            reuse: self.reuse.reuse(),
            pairing: PairingSystem::Gauntlet,
            openings: OpeningSource::parse(&self.openings, Path::new(""))?,
            ..Settings::new("ablate")
        })
    }
}

impl Job for AblateRequest {
    type Output = Played;

    fn access(&self, _: &Host) -> Result<Access> {
        let access = Access::new(&self.out, &self.search).with_experiment(&self.settings()?);
        Ok(access.with_players([PlayerSpec::parse(&self.script)?]))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Played> {
        let (lab, conditions) = (context.lab, context.conditions(&self.search)?);
        let (script, mut settings) = (PlayerSpec::parse(&self.script)?, self.settings()?);
        let rules = conditions.rules()?;
        let load = |player: &PlayerSpec| {
            load_heuristic(player, &rules, conditions.backend, lab.host.library)
        };
        let whole = load(&script)?;
        let players = ablated_players(&script, &whole)?;
        let mut tripped = Vec::new();
        for player in &players {
            if let Some(term) = player.keys.without.clone() {
                let share = tripped_share(&whole, &load(player)?);
                tripped.extend(share.map(|share| TrippedTest { term, share }));
            }
        }
        lab.warn_of(tripped.iter().map(plylab_report::tripped_warning));
        settings.job = Some(JobRecord::Ablate { tripped });
        settings.add_specs(players)?;
        settings.apply(&conditions)?;
        context.play(settings, &self.out)
    }
}
