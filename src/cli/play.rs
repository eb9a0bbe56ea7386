use std::path::PathBuf;

use anyhow::{Context as _, Result};
use plylab_common::text::choose;
use plylab_engine::board::Side;
use plylab_engine::rules::{GameKind, Reason};
use plylab_experiment::RunObserver;
use plylab_lab::jobs::SearchOptions;
use plylab_lab::{Lab, SingleGame};
use plylab_play::{FinishedGame, PlayerSpec, Unobserved};
use serde_json::json;

use super::output::{note, say_json};
use super::spectator::Spectator;
use super::web::WebFlags;
use super::{Context, Status};
use crate::web::LiveBoard;

/// Play a game yourself against a heuristic or a bot
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  plylab play --web\n  plylab play mine.rhai,depth=4 --side white\n  \
    plylab play --clock 2m+1s\n  \
    plylab play example --game hexapawn --size 4\n\n\
    At your first turn you are shown how to type a move. Or type moves, board, hint, undo or resign."
)]
pub struct Args {
    /// Your opponent: a script, a shipped heuristic, a bot, or human
    #[arg(default_value = "champion")]
    player: String,
    /// Your side: first (to move from the start), second, top, bottom, black or white
    #[arg(long, default_value = "first")]
    side: String,
    /// The game is added to games.pdn in this folder, if it has a PDN
    #[arg(long, value_name = "DIR", default_value = "results/play")]
    out: PathBuf,
    #[command(flatten)]
    web: WebFlags,
    #[command(flatten)]
    search: SearchOptions,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        self.web.around(context, |board| context.job(|lab| self.play(lab, board, context)))
    }

    fn play(&self, lab: &Lab<'_>, board: Option<&LiveBoard>, context: &Context) -> Result<Status> {
        let mut players = [PlayerSpec::parse("human")?, PlayerSpec::parse(&self.player)?];
        players.rotate_left(self.own_side(context.rules()?.kind())?.index());
        let human_interface = board.map(LiveBoard::human_interface);
        let out = self.out.clone();
        let (game, conditions) =
            (SingleGame { players, human_interface, out }, context.conditions(&self.search)?);
        let terminal: &mut dyn RunObserver =
            if context.flags.json { &mut Unobserved } else { &mut Spectator::default() };
        let (game, names) = match board {
            Some(board) => lab.game(game, &conditions, &mut board.observer(terminal))?,
            None => lab.game(game, &conditions, terminal)?,
        };
        self.conclude(&game, names, context)
    }

    fn own_side(&self, kind: GameKind) -> Result<Side> {
        let black = Side::from_top(kind.colour(Side::Top) == "Black");
        let first = kind.properties().first_mover;
        let sides: [(Side, &[&str]); 6] = [
            (Side::Top, &["top"]),
            (Side::Bottom, &["bottom"]),
            (first, &["first"]),
            (first.other(), &["second"]),
            (black, &["black"]),
            (black.other(), &["white"]),
        ];
        choose(&self.side, &sides).context("bad --side")
    }

    fn conclude(
        &self,
        game: &FinishedGame,
        names: [String; 2],
        context: &Context,
    ) -> Result<Status> {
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
        Ok(Status::of(outcome.reason.is_forfeit() && outcome.reason != Reason::Resigned))
    }
}
