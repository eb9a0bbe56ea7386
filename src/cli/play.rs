use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::flags::SearchFlags;
use super::output::{note, say_json, warn};
use super::spectator::Spectator;
use super::web::WebFlags;
use super::{Context, Status};
use crate::board::{GameKind, Side};
use crate::experiment::record::PDN_FILE;
use crate::pdn::{self, GameResult};
use crate::play::{FinishedGame, GameSetup, Observer, PlayerSpec, Unobserved, Venue, play_game};
use crate::rules::{Playout, Reason};
use crate::text::choose;
use crate::web::LiveBoard;

/// Play a game yourself against a heuristic or a bot
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab play --web\n  plylab play mine.rhai,depth=4 --side white\n  \
    plylab play example --game hexapawn --size 4\n\n\
    Type a move as its squares (9 13, or 9 18 25), or moves, board, hint, undo or resign."
)]
pub struct Args {
    /// Your opponent: a script, a shipped heuristic, a bot, or human
    #[arg(default_value = "champion")]
    player: String,
    /// Your side: top (which moves first), bottom, black or white
    #[arg(long, default_value = "top")]
    side: String,
    /// A game of draughts is added to games.pdn in this folder
    #[arg(long, value_name = "DIR", default_value = "results/play")]
    out: PathBuf,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    search: SearchFlags,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        self.web.around(context, |board| self.play(board, context))
    }

    fn play(&self, board: Option<&LiveBoard>, context: &Context) -> Result<Status> {
        let rules = context.rules()?;
        let opening = Playout::new(rules, context.position(&rules)?);
        let mut specs = [PlayerSpec::parse("human")?, PlayerSpec::parse(&self.player)?];
        specs.rotate_left(self.own_side(rules.kind())?.index());
        let mut loader = context.loader(rules, self.search.keys()?, Venue::Lab);
        loader.human_interface = board.map(LiveBoard::human_interface);
        let entrants = loader.load_all(&specs)?;
        entrants.iter().flat_map(|entrant| entrant.warnings()).for_each(warn);
        let entrants = [&entrants[0], &entrants[1]];
        let interrupt = &context.catch_interrupt();
        let setup = GameSetup { opening, entrants, seed: context.seed(), retry: false, interrupt };
        let terminal: &mut dyn Observer =
            if context.flags.json { &mut Unobserved } else { &mut Spectator::default() };
        let played = match board {
            Some(board) => play_game(setup, &mut board.watcher(terminal))?,
            None => play_game(setup, terminal)?,
        };
        loader.trace_warnings().for_each(warn);
        match played {
            Some(game) => self.conclude(&game, entrants.map(|entrant| entrant.name()), context),
            None => Ok(Status::Interrupted),
        }
    }

    fn own_side(&self, kind: GameKind) -> Result<Side> {
        let black = Side::from_top(kind.colour(Side::Top) == "Black");
        let sides: [(Side, &[&str]); 4] = [
            (Side::Top, &["top", "first"]),
            (Side::Bottom, &["bottom", "second"]),
            (black, &["black"]),
            (black.other(), &["white"]),
        ];
        choose(&self.side, &sides).context("bad --side")
    }

    fn conclude(&self, game: &FinishedGame, names: [&str; 2], context: &Context) -> Result<Status> {
        let FinishedGame { playout, outcome, detail, .. } = game;
        let rules = playout.rules();
        game.failure.iter().for_each(note);
        if context.flags.json {
            say_json(&json!({
                "top": names[0], "bottom": names[1], "start": rules.fen(playout.start()),
                "moves": rules.line_text(playout.moves()), "plies": playout.plies(),
                "result": outcome.winner.map_or("draw", Side::name), "reason": outcome.reason,
                "detail": detail,
            }))?;
        }
        if rules.kind() == GameKind::Draughts && playout.plies() > 0 {
            let file = self.out.join(PDN_FILE);
            self.keep(game, names, &file)
                .with_context(|| format!("cannot write {}", file.display()))?;
            note(format_args!("The game was added to {}.", file.display()));
        }
        let has_failed = outcome.reason.is_forfeit() && outcome.reason != Reason::Resigned;
        Ok(if has_failed { Status::Faulty } else { Status::Done })
    }

    fn keep(&self, game: &FinishedGame, [black, white]: [&str; 2], file: &Path) -> Result<()> {
        let (mut text, tags) =
            (String::new(), [("Event", "play"), ("Black", black), ("White", white)]);
        pdn::write(&mut text, &tags, &game.playout, GameResult::of(game.outcome.winner));
        fs::create_dir_all(&self.out)?;
        Ok(File::options().create(true).append(true).open(file)?.write_all(text.as_bytes())?)
    }
}
