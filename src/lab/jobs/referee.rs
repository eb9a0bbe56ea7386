//! A competition: an experiment on the clock, from the usual start.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_engine::rules::Ending;
use plylab_experiment::{OpeningSource, Settings, parse_games};
use plylab_play::{Host, Venue};
use serde::Serialize;

use super::{Access, Job, JobContext, ReuseOptions, SearchOptions};
use crate::Played;

/// Run a bot competition: two games a pairing, 5 s a move; in draughts, a count at ply 100
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(
    after_help = "Examples:\n  plylab referee mine.rhai \"exec:python3 bot.py\" --timeout 1s\n  \
    plylab referee rmi://localhost/first rmi://localhost/second --max-plies 20 --retry\n  \
    plylab referee \"submissions/*.rhai\" tcp://lab3:7000 --skip-broken\n  \
    plylab referee mine.rhai champion --clock 1m+1s --games 10\n\n\
    Here --ending is competition, --timeout is 5s unless there is a --clock, and a script with no \
    limit uses all its time."
)]
pub struct RefereeRequest {
    /// Scripts, globs, a class's folder or zip, human, bot.py, java:PATH, exec:COMMAND, tcp://HOST:PORT
    /// or rmi://HOST[:PORT]/NAME
    #[arg(required = true, value_name = "PLAYER")]
    pub players: Vec<String>,
    /// Games in each pairing; even, since each opening is played from both sides [default: 2]
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    pub games: Option<u64>,
    /// auto, ballots, start, endgames, or a file of PDN games or FENs [default: start for 2 games, else auto]
    #[arg(long, value_name = "X")]
    pub openings: Option<String>,
    /// Ask again after an illegal move; the tenth in one turn loses
    #[arg(long)]
    pub retry: bool,
    /// Leave out, and list, players that do not load or cannot be reached
    #[arg(long)]
    pub skip_broken: bool,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/referee")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub reuse: ReuseOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

impl RefereeRequest {
    fn settings(&self, host: &Host) -> Result<Settings> {
        let games = self.games.unwrap_or(2);
        let openings = match &self.openings {
            Some(given) => OpeningSource::parse(given, Path::new(""))?,
            None if games == 2 => OpeningSource::Start,
            // From one start, players who do not vary would only repeat the first two games.
            None => OpeningSource::Auto,
        };
        let mut settings = Settings {
            games,
            openings,
            skip_broken: self.skip_broken,
            venue: Venue::Referee,
            retry: self.retry,
            reuse: self.reuse.reuse(),
            ..Settings::new("referee")
        };
        settings.add_players(&self.players, host)?;
        Ok(settings)
    }
}

impl Job for RefereeRequest {
    type Output = Played;

    fn access(&self, host: &Host) -> Result<Access> {
        Ok(Access::new(&self.out, &self.search).with_experiment(&self.settings(host)?))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Played> {
        let mut settings = self.settings(context.lab.host)?;
        let has_endings = context.options.game.unwrap_or_default().properties().has_rule_options;
        let conditions = if has_endings && context.options.ending.is_none() {
            settings.rules.ending = Some(Ending::Competition);
            context.overrides(&self.search)?
        } else {
            context.conditions(&self.search)?
        };
        settings.apply(&conditions)?;
        context.play(settings, &self.out)
    }
}
