//! The one game loop.

use std::time::Duration;

use anyhow::Result;
use plylab_common::text::escape;
use plylab_engine::board::Side;
use plylab_engine::rules::{Move, Outcome, Playout, Reason};
use plylab_engine::search::{Failure, Interrupt, Score};

use super::{
    Action, AfterGame, Bank, Entrant, Forfeit, MoveInfo, NewGame, Player, TimeControl, Turn,
};

/// With retries allowed, this many illegal moves in one turn lose.
const TRIES: u32 = 10;

/// Follows a game as it is played.
pub trait Observer {
    /// Whether players should keep their logs and terms for [`Self::moved`].
    fn is_watching(&self) -> bool {
        true
    }
    fn started(&mut self, _playout: &Playout, _names: [&str; 2]) {}
    /// A turn begins in a game with a clock: top's, bottom's or both.
    fn clock_started(&mut self, _controls: [Option<TimeControl>; 2]) {}
    /// The last move of `playout` has just been made.
    fn moved(&mut self, _playout: &Playout, _thought: &MoveInfo) {}
    /// What a player logged in a turn that brought no move, or before it failed to start.
    fn logged(&mut self, _playout: &Playout, _side: Side, _lines: &[String]) {}
    /// The side to move gave an illegal move, and is asked again.
    fn refused(&mut self, _playout: &Playout, _why: &str) {}
    fn undone(&mut self, _playout: &Playout) {}
    /// A person may still undo after this, and the game then ends again.
    fn ended(&mut self, _playout: &Playout, _outcome: Outcome, _detail: &str, _: Option<&Failure>) {
    }
    /// Whether it stores a game as soon as that has ended. Only then is a person offered an undo:
    /// otherwise the game would be lost if they closed the program instead of answering.
    fn stores_each_ending(&self) -> bool {
        false
    }
}

pub struct Unobserved;

impl Observer for Unobserved {
    fn is_watching(&self) -> bool {
        false
    }
}

pub struct GameSetup<'a> {
    /// The game so far: its start and its opening moves.
    pub opening: Playout,
    /// Top, then bottom.
    pub entrants: [&'a Entrant; 2],
    pub seed: u64,
    /// Ask again after an illegal move.
    pub retry: bool,
    pub interrupt: &'a Interrupt,
}

/// What one side spent on a game.
#[derive(Clone, Copy, Debug, Default)]
pub struct SearchEffort {
    /// `None` for a bot that reported none.
    pub nodes: Option<u64>,
    /// `None` for any bot.
    pub evals: Option<u64>,
    pub fallbacks: u64,
    pub time: Duration,
}

impl SearchEffort {
    fn before_any_move(entrant: &Entrant) -> Self {
        let count = (!entrant.spec().who.is_bot()).then_some(0);
        Self { nodes: count, evals: count, ..Self::default() }
    }
}

/// How a player scored the position in which it moved.
#[derive(Clone, Copy, Debug)]
pub struct Opinion {
    /// Its search's score, if it searched.
    pub score: Option<Score>,
    /// Its move was chosen at random.
    pub is_random: bool,
}

#[derive(Clone, Debug)]
pub struct FinishedGame {
    pub playout: Playout,
    pub opening_plies: u32,
    pub outcome: Outcome,
    /// The cause of a forfeit; otherwise empty.
    pub detail: String,
    /// The whole error, where a script failed.
    pub failure: Option<Failure>,
    /// What a bot printed before it lost through a fault, with any traceback; otherwise empty.
    pub log: String,
    /// Top's, then bottom's.
    pub costs: [SearchEffort; 2],
    /// One for each move after the opening.
    pub opinions: Vec<Opinion>,
    /// What each move after the opening took.
    pub move_times: Vec<Duration>,
}

/// Plays a game to its end, or to `None` if it is interrupted.
pub fn play_game(
    setup: GameSetup<'_>,
    observer: &mut dyn Observer,
) -> Result<Option<FinishedGame>> {
    observer.started(&setup.opening, setup.entrants.map(Entrant::name));
    let mut game = GameInPlay {
        opening_plies: setup.opening.plies(),
        playout: setup.opening,
        entrants: setup.entrants,
        players: Vec::new(),
        costs: setup.entrants.map(SearchEffort::before_any_move),
        opinions: Vec::new(),
        move_times: Vec::new(),
        banks: setup.entrants.map(|entrant| entrant.time_control().map(Bank::new)),
        earlier_banks: Vec::new(),
        tries: if setup.retry { TRIES } else { 1 },
        interrupt: setup.interrupt,
        observer,
    };
    let end = match game.start_players(setup.seed) {
        Ok(()) => game.play_with_undo()?,
        Err(_) if setup.interrupt.is_raised() => None,
        Err((side, error)) => {
            let forfeit: Forfeit = error.downcast()?;
            game.observer.logged(&game.playout, side, &forfeit.log);
            Some(game.announce(GameEnd::forfeited(side, forfeit)))
        }
    };
    Ok(end.map(|end| game.finish(end)))
}

struct GameEnd {
    outcome: Outcome,
    detail: String,
    failure: Option<Failure>,
    log: Vec<String>,
}

impl GameEnd {
    fn forfeited(by: Side, Forfeit { reason, detail, failure, log }: Forfeit) -> Self {
        Self { outcome: Outcome { winner: Some(by.other()), reason }, detail, failure, log }
    }
}

/// Who resigned, if anyone did. For that side, undoing takes back the resignation and no move.
fn resigner(outcome: Outcome) -> Option<Side> {
    outcome.winner.filter(|_| outcome.reason == Reason::Resigned).map(Side::other)
}

/// The result of a turn, after its move and its time have been checked.
enum TurnResult {
    Move(Move, MoveInfo),
    Undo,
    Forfeit(Forfeit),
    Interrupted,
}

struct GameInPlay<'a> {
    playout: Playout,
    opening_plies: u32,
    entrants: [&'a Entrant; 2],
    players: Vec<Box<dyn Player>>,
    costs: [SearchEffort; 2],
    opinions: Vec<Opinion>,
    move_times: Vec<Duration>,
    /// Top's clock and bottom's, as this turn began.
    banks: [Option<Bank>; 2],
    /// The same for each earlier turn of a game with a clock, so that an undo gives the time back.
    earlier_banks: Vec<[Option<Bank>; 2]>,
    tries: u32,
    interrupt: &'a Interrupt,
    observer: &'a mut dyn Observer,
}

impl GameInPlay<'_> {
    fn start_players(&mut self, seed: u64) -> Result<(), (Side, anyhow::Error)> {
        for side in Side::BOTH {
            let (rules, watched) = (self.playout.rules(), self.observer.is_watching());
            let seed = if side.is_top() { seed } else { !seed };
            let game = NewGame { rules, side, seed, watched, interrupt: self.interrupt };
            let started = self.entrants[side.index()].new_player(&game);
            self.players.push(started.map_err(|error| (side, error))?);
        }
        Ok(())
    }

    /// A finished game keeps its result, even if Ctrl-C comes while a person is offered an undo.
    fn play_with_undo(&mut self) -> Result<Option<GameEnd>> {
        while let Some(end) = self.play_out()? {
            let end = self.announce(end);
            match self.side_wishing_to_undo(end.outcome)? {
                Some(side) if resigner(end.outcome) == Some(side) => {
                    self.observer.undone(&self.playout)
                }
                Some(side) => self.take_back(side),
                None => return Ok(Some(end)),
            }
        }
        Ok(None)
    }

    fn play_out(&mut self) -> Result<Option<GameEnd>> {
        loop {
            if let Some(outcome) = self.playout.outcome() {
                return Ok(Some(GameEnd {
                    outcome,
                    detail: String::new(),
                    failure: None,
                    log: Vec::new(),
                }));
            }
            let side = self.playout.position().turn;
            match self.take_turn(side)? {
                TurnResult::Move(legal, info) => self.make_move(side, legal, info),
                TurnResult::Undo => self.take_back(side),
                TurnResult::Forfeit(mut forfeit) => {
                    if forfeit.reason != Reason::Resigned {
                        forfeit.log = self.players[side.index()].recent_log();
                    }
                    return Ok(Some(GameEnd::forfeited(side, forfeit)));
                }
                TurnResult::Interrupted => return Ok(None),
            }
        }
    }

    fn has_clock(&self) -> bool {
        !matches!(self.banks, [None, None])
    }

    fn make_move(&mut self, side: Side, legal: Move, info: MoveInfo) {
        let score = info.score_and_depth.map(|(score, _)| score);
        self.opinions.push(Opinion { score, is_random: info.is_random });
        self.move_times.push(info.elapsed);
        if self.has_clock() {
            self.earlier_banks.push(self.banks);
        }
        let bank = self.banks[side.index()].map(|bank| bank.after_move(info.elapsed));
        self.banks[side.index()] = bank;
        self.playout.play(legal);
        self.observer.moved(&self.playout, &MoveInfo { bank, ..info });
    }

    /// Each try has a fresh timeout, but the clock runs on through them all.
    fn take_turn(&mut self, side: Side) -> Result<TurnResult> {
        if self.has_clock() {
            self.observer.clock_started(self.entrants.map(Entrant::time_control));
        }
        let (mut refusal, mut elapsed) = (None, Duration::ZERO);
        for _ in 0..self.tries {
            if let Some(why) = refusal.as_deref() {
                self.observer.refused(&self.playout, why);
            }
            let mut banks = self.banks;
            banks[side.index()] = banks[side.index()].map(|bank| bank.less(elapsed));
            let (playout, interrupt) = (&self.playout, self.interrupt);
            let turn = Turn { playout, refusal: refusal.as_deref(), interrupt, banks };
            let deadline = turn.deadline(self.entrants[side.index()].timeout());
            let decision = self.players[side.index()].take_turn(&turn)?;
            self.charge(side, &decision.info);
            elapsed += decision.info.elapsed;
            let late =
                deadline.filter(|due| decision.info.elapsed >= due.time()).map(Forfeit::from);
            let claimed = match (decision.action, late) {
                _ if self.interrupt.is_raised() => return Ok(TurnResult::Interrupted),
                (Action::Forfeit(forfeit), _) | (_, Some(forfeit)) => {
                    self.observer.logged(&self.playout, side, &decision.info.log);
                    return Ok(TurnResult::Forfeit(forfeit));
                }
                (Action::Undo, None) => return Ok(TurnResult::Undo),
                (Action::Move(legal), None) => Ok(legal),
                (Action::Claim(text), None) => {
                    self.playout.rules().read_move(self.playout.position(), &text)
                }
            };
            match claimed {
                Ok(legal) => {
                    return Ok(TurnResult::Move(legal, MoveInfo { elapsed, ..decision.info }));
                }
                Err(why) => refusal = Some(why.to_string()),
            }
            self.observer.logged(&self.playout, side, &decision.info.log);
        }
        Ok(TurnResult::Forfeit(Forfeit::new(Reason::IllegalMove, refusal.unwrap_or_default())))
    }

    /// Adds a turn's effort to its side's total.
    fn charge(&mut self, side: Side, info: &MoveInfo) {
        let cost = &mut self.costs[side.index()];
        if let Some(nodes) = info.nodes {
            cost.nodes = Some(cost.nodes.unwrap_or(0).saturating_add(nodes));
        }
        cost.evals = cost.evals.map(|evals| evals + info.evals);
        cost.fallbacks += info.fallbacks;
        cost.time += info.elapsed;
    }

    /// Undoes moves up to and including `side`'s last, if it has made one since the opening.
    fn take_back(&mut self, side: Side) {
        let plies = if self.playout.position().turn == side { 2 } else { 1 };
        if self.playout.plies() >= self.opening_plies + plies {
            for _ in 0..plies {
                self.playout.undo();
                self.opinions.pop();
                self.move_times.pop();
                self.banks = self.earlier_banks.pop().unwrap_or(self.banks);
            }
        }
        self.observer.undone(&self.playout);
    }

    fn announce(&mut self, end: GameEnd) -> GameEnd {
        self.observer.ended(&self.playout, end.outcome, &end.detail, end.failure.as_ref());
        self.players.iter_mut().for_each(|player| player.hear_outcome(&self.playout, end.outcome));
        end
    }

    fn side_wishing_to_undo(&mut self, outcome: Outcome) -> Result<Option<Side>> {
        if !self.observer.stores_each_ending() {
            return Ok(None);
        }
        let turn = Turn::new(&self.playout, self.interrupt);
        // Where two people share a screen, the first to be asked answers for both.
        let first = resigner(outcome).unwrap_or(Side::Top);
        for side in [first, first.other()] {
            if self.players[side.index()].offer_undo(&turn, outcome)? == AfterGame::Undo {
                return Ok(Some(side));
            }
        }
        Ok(None)
    }

    fn finish(mut self, GameEnd { outcome, detail, failure, log }: GameEnd) -> FinishedGame {
        self.players.drain(..).for_each(|player| player.game_over(outcome));
        let Self { playout, opening_plies, costs, opinions, move_times, .. } = self;
        let log = log.iter().map(|line| format!("{}\n", escape::terminal(line))).collect();
        FinishedGame {
            playout,
            opening_plies,
            outcome,
            detail,
            failure,
            log,
            costs,
            opinions,
            move_times,
        }
    }
}
