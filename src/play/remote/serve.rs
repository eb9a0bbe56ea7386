//! The bot's end of one game.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, bail};
use plylab_common::clock::Moment;
use plylab_common::limits;
use plylab_common::text::summary_of;
use plylab_engine::rules::{Ending, Move, Playout, RuleOptions, Rules};
use plylab_engine::search::Interrupt;

use super::ServedPlayer;
use super::deadline::{Choice, DeadlineSearch};
use super::protocol::{BadOrder, Go, History, Order, Reply};
use crate::lines::{Clock, Lines};
use crate::{Action, Entrant, NewGame, Player, Turn};

/// Plays one game for the referee that started this process.
pub fn serve_stdio(served: &ServedPlayer) -> Result<()> {
    serve(served, &Lines::new(io::stdin())?, io::stdout(), None);
    Ok(())
}

/// Plays one game for the referee that writes `orders` and reads `replies`. The first order must
/// come within `timeout`.
pub fn serve(
    served: &ServedPlayer,
    orders: &Lines,
    replies: impl Write,
    timeout: Option<Duration>,
) {
    let (rules, interrupt) = (served.rules, Interrupt::default());
    let mut session =
        Session { served, replies, rules, history: None, mover: None, replied: Moment::now() };
    let mut clock = Clock::start(timeout);
    while let Ok(line) = orders.next(&clock, &interrupt) {
        let Some(order) = Order::parse(&line.text) else { continue };
        if session.obey(order, line.arrived) == Next::Leave {
            break;
        }
        clock = Clock::start(Some(limits::TIME));
    }
}

#[derive(PartialEq)]
enum Next {
    Listen,
    Leave,
}

enum Mover {
    Script(DeadlineSearch),
    /// The player is made at its first turn, when its side is known.
    Other(Box<Entrant>, Option<Box<dyn Player>>),
}

struct Session<'a, W> {
    served: &'a ServedPlayer,
    replies: W,
    rules: Rules,
    history: Option<History>,
    mover: Option<Mover>,
    replied: Moment,
}

impl<W: Write> Session<'_, W> {
    fn obey(&mut self, order: Result<Order, BadOrder>, arrived: Moment) -> Next {
        let replies = match order {
            Ok(Order::Hello(rules)) => match self.prepare(rules) {
                Ok(name) => vec![Reply::Name(name)],
                Err(error) => return self.refuse(&error),
            },
            Err(BadOrder::Hello(error)) => return self.refuse(&error),
            Ok(Order::History(history)) => {
                self.history = Some(history);
                return Next::Listen;
            }
            // An order that was sent early is timed from when the one before was answered.
            Ok(Order::Go(go)) => match self.choose(&go, arrived.max(self.replied)) {
                Ok(replies) => replies,
                Err(error) => vec![self.report(&error), Reply::Resign],
            },
            Err(BadOrder::Go(error)) => vec![self.report(&error), Reply::Resign],
            Ok(Order::Illegal(_)) => return Next::Listen,
            Ok(Order::Result(_)) => return Next::Leave,
        };
        self.send(&replies)
    }

    fn send(&mut self, replies: &[Reply]) -> Next {
        let text: String = replies.iter().map(|reply| format!("{reply}\n")).collect();
        let sent = self.replies.write_all(text.as_bytes()).and_then(|()| self.replies.flush());
        self.replied = Moment::now();
        if sent.is_ok() { Next::Listen } else { Next::Leave }
    }

    fn refuse(&mut self, error: &anyhow::Error) -> Next {
        self.send(&[self.report(error)]);
        Next::Leave
    }

    /// Tells the bot's owner the whole of an error, and returns one line of it for the referee.
    fn report(&self, error: &anyhow::Error) -> Reply {
        self.served.complain(error);
        Reply::Log(summary_of(error).lines().next().unwrap_or_default().into())
    }

    /// Returns the player's name.
    fn prepare(&mut self, rules: Rules) -> Result<String> {
        (self.rules, self.history, self.mover) = (rules, None, None);
        let entrant = self.served.entrant(&rules)?;
        let name = entrant.name().to_owned();
        self.mover = Some(match entrant.searcher() {
            Some(searcher) => {
                Mover::Script(DeadlineSearch::new(searcher, &self.served.keys, self.served.seed)?)
            }
            None => Mover::Other(Box::new(entrant), None),
        });
        Ok(name)
    }

    fn choose(&mut self, go: &Go, asked: Moment) -> Result<Vec<Reply>> {
        let playout = game_so_far(&self.rules, self.history.take(), go)?;
        let other_games = self.served.games().saturating_sub(1) as u32;
        let Choice { chosen, log } = match &mut self.mover {
            Some(Mover::Script(searcher)) => {
                searcher.choose(playout, asked, go.time, other_games)?
            }
            Some(Mover::Other(entrant, player)) => {
                let chosen = ask(entrant, player, &playout, self.served.seed)?;
                let Some(chosen) = chosen else { return Ok(vec![Reply::Resign]) };
                Choice { chosen, log: Vec::new() }
            }
            None => return self.prepare(self.rules).and_then(|_| self.choose(go, asked)),
        };
        let squares = self.rules.move_text(&chosen).replace(['-', 'x'], " ");
        Ok(log.into_iter().map(Reply::Log).chain([Reply::Move(squares)]).collect())
    }
}

/// The move of a player that keeps its own time; `None` if it gives up.
fn ask(
    entrant: &Entrant,
    player: &mut Option<Box<dyn Player>>,
    playout: &Playout,
    seed: u64,
) -> Result<Option<Move>> {
    let (rules, side, interrupt) =
        (playout.rules(), playout.position().turn, &Interrupt::default());
    let player = match player {
        Some(player) => player,
        None => {
            let game = NewGame { rules, side, seed, watched: false, interrupt };
            player.insert(entrant.new_player(&game)?)
        }
    };
    let mut refusal = None;
    loop {
        match player.take_turn(&Turn { playout, refusal, interrupt })?.action {
            Action::Move(chosen) => return Ok(Some(chosen)),
            Action::Claim(text) => return Ok(Some(rules.read_move(playout.position(), &text)?)),
            Action::Undo => refusal = Some("a referee takes no move back"),
            Action::Forfeit(_) => return Ok(None),
        }
    }
}

/// The position of `go`, with its history if that leads there, and an ending that fits its plies.
fn game_so_far(rules: &Rules, history: Option<History>, go: &Go) -> Result<Playout> {
    let position = rules.read_fen(&go.fen)?.position;
    if let Some(end) = rules.defeat(&position) {
        bail!("there is no move in {}: {}", go.fen, end.sentence(rules.kind()));
    }
    let recalled = history.and_then(|history| replay(rules, &history, go.plies_left).ok());
    // The referee decides when a game is drawn, so one that we think over is begun afresh.
    match recalled.filter(|game| *game.position() == position && game.outcome().is_none()) {
        Some(game) => Ok(game),
        None => Ok(Playout::new(with_ending(rules, 0, go.plies_left)?, position)),
    }
}

fn replay(rules: &Rules, history: &History, plies_left: Option<u32>) -> Result<Playout> {
    let start = rules.read_fen(&history.start)?.position;
    let mut position = start;
    // Whatever follows the moves is extra words.
    let follow = |text: &String| {
        let made = rules.read_move(&position, text).ok()?;
        position = rules.after(&position, &made);
        Some(made)
    };
    let moves: Vec<Move> = history.moves.iter().map_while(follow).collect();
    let mut playout = Playout::new(with_ending(rules, moves.len() as u32, plies_left)?, start);
    moves.into_iter().for_each(|made| playout.play(made));
    Ok(playout)
}

/// `rules`, with pieces counted `plies_left` after ply `played`.
fn with_ending(rules: &Rules, played: u32, plies_left: Option<u32>) -> Result<Rules> {
    let last_ply = plies_left.map_or(u32::MAX, |left| played.saturating_add(left.max(1)));
    let max_plies = Some(last_ply.min(limits::GAME_PLIES));
    let ending = plies_left.map(|_| Ending::Competition);
    Ok(Rules::new(RuleOptions { ending, max_plies, ..RuleOptions::default() }.or((*rules).into()))?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The plies played and left, as the bot understands them.
    fn understood(moves: &str, fen: &str, plies_left: Option<u32>) -> (u32, Option<u32>) {
        let moves = moves.split(' ').map(Into::into).collect();
        let history = History { start: "B:WK32:BK1".into(), moves };
        let go = Go { fen: fen.into(), plies_left, time: Duration::ZERO };
        let playout = game_so_far(&Rules::default(), Some(history), &go).unwrap();
        assert_eq!(playout.rules().fen(playout.position()), fen);
        (playout.plies(), playout.plies_left())
    }

    #[test]
    fn a_history_is_used_only_if_it_leads_to_the_position() {
        assert_eq!(understood("1-5 32-28", "B:WK28:BK5", None), (2, None));
        assert_eq!(understood("1-5 32-28 and more", "B:WK28:BK5", Some(7)), (2, Some(7)));
        assert_eq!(understood("1-6 32-28", "B:WK28:BK5", Some(7)), (0, Some(7)));
    }

    #[test]
    fn a_game_that_the_referee_has_not_ended_goes_on() {
        let twice_round = "1-5 32-28 5-1 28-32 1-5 32-28 5-1 28-32";
        assert_eq!(understood(twice_round, "B:WK32:BK1", None), (0, None));
        assert_eq!(understood("1-5", "W:WK32:BK5", Some(0)), (1, Some(1)));
    }
}
