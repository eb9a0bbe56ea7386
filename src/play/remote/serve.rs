//! The bot's end of one game.

use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Result, bail};
use plylab_common::clock::Moment;
use plylab_common::limits;
use plylab_common::text::summary_of;
use plylab_engine::board::Side;
use plylab_engine::mcts::{Mcts, MctsLimits};
use plylab_engine::rules::{Ending, Move, Playout, RuleOptions, Rules};
use plylab_engine::search::Interrupt;

use super::ServedPlayer;
use super::budget::GivenTime;
use super::deadline::{ChosenMove, DeadlineSearch};
use super::protocol::{BadMessage, BotMessage, GameHistory, Go, RefereeMessage, SearchInfo};
use crate::lines::{Clock, Lines};
use crate::{Action, Bank, Entrant, NewGame, Player, Turn, mcts};

/// Plays one game for the referee that started this process.
pub fn serve_stdio(served: &ServedPlayer) -> Result<()> {
    serve(served, &Lines::new(io::stdin())?, io::stdout(), None);
    Ok(())
}

/// Plays one game for the referee that writes `messages` and reads `replies`. The first message must
/// come within `timeout`.
pub fn serve(
    served: &ServedPlayer,
    messages: &Lines,
    replies: impl Write,
    timeout: Option<Duration>,
) {
    let (rules, interrupt) = (served.rules, Interrupt::default());
    let mut bot = ServedBot {
        served,
        replies,
        rules,
        history: None,
        limit: None,
        bank: None,
        move_source: None,
        replied: Moment::now(),
    };
    let mut clock = Clock::start(timeout);
    while let Ok(line) = messages.next(&clock, &interrupt) {
        let Some(message) = RefereeMessage::parse(&line.text) else { continue };
        if bot.handle(message, line.arrived) == ConnectionState::Closed {
            break;
        }
        clock = Clock::start(Some(limits::TIME));
    }
}

#[derive(PartialEq)]
enum ConnectionState {
    Open,
    Closed,
}

enum MoveSource {
    Script(DeadlineSearch),
    Mcts(Mcts),
    /// The player is made at its first turn, when its side is known.
    Other(Box<Entrant>, Option<Box<dyn Player>>),
}

struct ServedBot<'a, W> {
    served: &'a ServedPlayer,
    replies: W,
    rules: Rules,
    history: Option<GameHistory>,
    /// What the referee has said that the next move may take.
    limit: Option<Duration>,
    /// The clock, as of the last `go`.
    bank: Option<Bank>,
    move_source: Option<MoveSource>,
    replied: Moment,
}

impl<W: Write> ServedBot<'_, W> {
    fn handle(
        &mut self,
        message: Result<RefereeMessage, BadMessage>,
        arrived: Moment,
    ) -> ConnectionState {
        let replies = match message {
            Ok(RefereeMessage::Hello(rules)) => match self.prepare(rules) {
                Ok(name) => vec![BotMessage::Name(name)],
                Err(error) => return self.refuse(&error),
            },
            Err(BadMessage::Hello(error)) => return self.refuse(&error),
            Ok(RefereeMessage::GameHistory(history)) => {
                self.history = Some(history);
                return ConnectionState::Open;
            }
            Ok(RefereeMessage::Limit(time)) => {
                self.limit = Some(time);
                return ConnectionState::Open;
            }
            // If `go` came early, its clock starts when the previous message was answered.
            Ok(RefereeMessage::Go(go)) => match self.choose(&go, arrived.max(self.replied)) {
                Ok(replies) => replies,
                Err(error) => vec![self.report(&error), BotMessage::Resign],
            },
            Err(BadMessage::Go(error)) => vec![self.report(&error), BotMessage::Resign],
            Ok(RefereeMessage::Illegal(_)) => return ConnectionState::Open,
            Ok(RefereeMessage::Result(_)) => return ConnectionState::Closed,
        };
        self.send(&replies)
    }

    fn send(&mut self, replies: &[BotMessage]) -> ConnectionState {
        let text: String = replies.iter().map(|reply| format!("{reply}\n")).collect();
        let sent = self.replies.write_all(text.as_bytes()).and_then(|()| self.replies.flush());
        self.replied = Moment::now();
        if sent.is_ok() { ConnectionState::Open } else { ConnectionState::Closed }
    }

    fn refuse(&mut self, error: &anyhow::Error) -> ConnectionState {
        self.send(&[self.report(error)]);
        ConnectionState::Closed
    }

    /// Tells the bot's owner the whole of an error, and returns one line of it for the referee.
    fn report(&self, error: &anyhow::Error) -> BotMessage {
        self.served.report_error(error);
        BotMessage::Log(summary_of(error).lines().next().unwrap_or_default().into())
    }

    /// Returns the player's name.
    fn prepare(&mut self, rules: Rules) -> Result<String> {
        (self.rules, self.history, self.bank, self.move_source) = (rules, None, None, None);
        let entrant = self.served.entrant(&rules)?;
        let name = entrant.name().to_owned();
        self.move_source = Some(match entrant.searcher() {
            Some(searcher) => MoveSource::Script(DeadlineSearch::new(
                searcher,
                &self.served.keys,
                self.served.seed,
            )?),
            None if let Some(settings) = entrant.mcts() => {
                MoveSource::Mcts(settings.engine(&rules, self.served.seed))
            }
            None => MoveSource::Other(Box::new(entrant), None),
        });
        Ok(name)
    }

    fn choose(&mut self, go: &Go, asked: Moment) -> Result<Vec<BotMessage>> {
        if self.move_source.is_none() {
            self.prepare(self.rules)?;
        }
        let playout = game_so_far(&self.rules, self.history.take(), go)?;
        let other_games = self.served.games().saturating_sub(1) as u32;
        let limit = self.limit.take().into_iter().chain(self.served.keys.move_timeout()).min();
        let given = GivenTime::new(go, self.bank, limit, other_games);
        self.bank = given.bank;
        let ChosenMove { chosen, log, info } =
            match self.move_source.as_mut().expect("it is prepared") {
                MoveSource::Script(searcher) => searcher.choose(playout, asked, given)?,
                MoveSource::Mcts(engine) => {
                    let own = self.served.mcts_limits();
                    let left = given.even_share().saturating_sub(asked.elapsed());
                    let limits =
                        MctsLimits { time: own.time.into_iter().chain([left]).min(), ..own };
                    let (chosen, info) =
                        mcts::choose(engine, &playout, limits, &Interrupt::default())?;
                    ChosenMove {
                        chosen,
                        log: info.log,
                        info: SearchInfo { nodes: info.nodes, depth: None },
                    }
                }
                MoveSource::Other(entrant, player) => {
                    let chosen = ask(entrant, player, &playout, given.bank, self.served.seed)?;
                    let Some(chosen) = chosen else { return Ok(vec![BotMessage::Resign]) };
                    ChosenMove { chosen, log: Vec::new(), info: SearchInfo::default() }
                }
            };
        let squares = self.rules.move_text(&chosen).replace(['-', 'x'], " ");
        let info = info.nodes.map(|_| BotMessage::Info(info));
        let before = log.into_iter().map(BotMessage::Log).chain(info);
        Ok(before.chain([BotMessage::Move(squares)]).collect())
    }
}

/// Asks a player that is not a script, such as a person, for a move. `None` means it resigned.
fn ask(
    entrant: &Entrant,
    player: &mut Option<Box<dyn Player>>,
    playout: &Playout,
    bank: Option<Bank>,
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
    let banks = Side::BOTH.map(|each| bank.filter(|_| each == side));
    let mut refusal = None;
    loop {
        match player.take_turn(&Turn { playout, refusal, interrupt, banks })?.action {
            Action::Move(chosen) => return Ok(Some(chosen)),
            Action::Claim(text) => return Ok(Some(rules.read_move(playout.position(), &text)?)),
            Action::Undo => refusal = Some("a referee takes no move back"),
            Action::Forfeit(_) => return Ok(None),
        }
    }
}

/// The position of `go`, with its history if that leads there, and an ending that fits its plies.
fn game_so_far(rules: &Rules, history: Option<GameHistory>, go: &Go) -> Result<Playout> {
    let position = rules.read_fen(&go.fen)?.position;
    if let Some(end) = rules.outcome(&position) {
        bail!("there is no move in {}: {}", go.fen, end.sentence(rules.kind()));
    }
    let recalled = history.and_then(|history| replay(rules, &history, go.plies_left).ok());
    // Only the referee can declare a draw. If the history looks drawn to us, it is ignored.
    match recalled.filter(|game| *game.position() == position && game.outcome().is_none()) {
        Some(game) => Ok(game),
        None => Ok(Playout::new(with_ending(rules, 0, go.plies_left)?, position)),
    }
}

fn replay(rules: &Rules, history: &GameHistory, plies_left: Option<u32>) -> Result<Playout> {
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

/// `rules` with the competition's ending, `plies_left` plies after the `played` so far.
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
        let history = GameHistory { start: "B:WK32:BK1".into(), moves };
        let go = Go { fen: fen.into(), plies_left, time: Duration::ZERO, clock: None };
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
