use std::path::PathBuf;

use anyhow::{Context as _, Result};

use super::experiment::{Conductor, apply_shared};
use super::flags::SearchFlags;
use super::output::warn;
use super::{Context, Status};
use crate::experiment::record::Pairing;
use crate::experiment::{OpeningSource, Settings, parse_games};
use crate::play::{Keys, PlayerSpec, Venue};
use crate::report::percent;
use crate::script::Heuristic;
use crate::tuning::{ablated_players, tripped_share};

/// Find what each of a script's terms is worth, by playing it against itself without that term
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab ablate formation --depth 4 --games 2000")]
pub struct Args {
    /// A script or a shipped heuristic, with any keys: mine.rhai,KING=3
    script: String,
    /// Games for each term; even
    #[arg(long, value_name = "N", value_parser = parse_games, default_value = "1000")]
    games: u64,
    /// auto, ballots, start, or a file of PDN games or FENs
    #[arg(long, value_name = "X", default_value = "auto")]
    openings: String,
    /// The results folder [default: results/ablate]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Play every game, even those that earlier results already have
    #[arg(long)]
    fresh: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let mut loader = context.loader(context.rules()?, Keys::default(), Venue::Lab);
        let mut heuristic = |spec: &PlayerSpec| -> Result<Heuristic> {
            let entrant = loader.load(spec)?;
            let searcher =
                entrant.searcher().with_context(|| format!("`{}` is not a script", spec.who))?;
            Ok(searcher.heuristic.clone())
        };
        let spec = PlayerSpec::parse(&self.script)?;
        let whole = heuristic(&spec)?;
        let players = ablated_players(&spec, &whole)?;
        for player in &players {
            if let Some(term) = &player.keys.without
                && let Some(share) = tripped_share(&whole, &heuristic(player)?)
            {
                warn(format_args!(
                    "switching `{term}` off trips the script's own WIN or LOSE test in {} of positions, so \
                     its figure measures that fault; test the board itself, as in board.pieces(white).is_empty()",
                    percent(share)
                ));
            }
        }
        let mut settings = Settings {
            games: self.games,
            afresh: self.fresh,
            pairing: Pairing::Gauntlet,
            openings: OpeningSource::parse(&self.openings, "".as_ref())?,
            ..Settings::new("ablate")
        };
        settings.add_specs(players)?;
        apply_shared(&mut settings, self.search.keys()?, context)?;
        Conductor::new(context, self.out, "ablate").conduct(&settings, None)
    }
}
