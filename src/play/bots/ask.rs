//! One move from a bot, outside any game.

use anyhow::Result;
use plylab_engine::rules::{Move, Outcome, Playout, Reason};
use plylab_engine::search::Interrupt;

use crate::{Action, Bank, Decision, Entrant, Forfeit, MoveInfo, NewGame, Turn};

/// A legal move that came in time.
#[derive(Clone, Debug)]
pub struct BotMove {
    pub chosen: Move,
    pub info: MoveInfo,
}

/// Starts a bot as for a new game, and asks it for the next move of `playout`, which is not over.
/// It gives `None` if it is interrupted.
pub fn ask(
    bot: &Entrant,
    playout: &Playout,
    seed: u64,
    interrupt: &Interrupt,
) -> Result<Option<Result<BotMove, Forfeit>>> {
    let (rules, side) = (playout.rules(), playout.position().turn);
    let mut player = match bot.new_player(&NewGame { rules, side, seed, watched: true, interrupt })
    {
        Ok(player) => player,
        Err(_) if interrupt.is_raised() => return Ok(None),
        Err(error) => return Ok(Some(Err(error.downcast()?))),
    };
    let banks = [bot.time_control().map(Bank::new); 2];
    let Decision { action, info } =
        player.take_turn(&Turn { banks, ..Turn::new(playout, interrupt) })?;
    let forfeit = match action {
        _ if interrupt.is_raised() => return Ok(None),
        Action::Move(chosen) => return Ok(Some(Ok(BotMove { chosen, info }))),
        Action::Claim(text) => match rules.read_move(playout.position(), &text) {
            Ok(chosen) => return Ok(Some(Ok(BotMove { chosen, info }))),
            Err(why) => Forfeit::new(Reason::IllegalMove, why.to_string()),
        },
        Action::Undo => Forfeit::new(Reason::IllegalMove, "no move can be taken back"),
        Action::Forfeit(forfeit) => forfeit,
    };
    let log = player.recent_log();
    // A bot that outlives its games must be told, so that its late move is waited for.
    player.game_over(Outcome { winner: Some(side.other()), reason: forfeit.reason });
    Ok(Some(Err(Forfeit { log, ..forfeit })))
}
