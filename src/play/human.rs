//! A person who types moves in the terminal.

use std::fmt::Debug;
use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Result;
use plylab_common::text::{closest, escape};
use plylab_engine::board::Side;
use plylab_engine::games::MoveStyle;
use plylab_engine::rules::{Move, Outcome, PASS, Playout, Reason};
use plylab_engine::search::Interrupt;

use super::lines::{Clock, Lines, ReadError};
use super::{
    Action, AfterGame, Deadline, Decision, Forfeit, MoveInfo, NewGame, Player, PlayerFactory,
    Searcher, Turn,
};

/// Somewhere other than the terminal for people to play.
pub trait HumanInterface: Debug + Send + Sync {
    /// A person who has hints from `hint_searcher`, and `timeout` for each move.
    fn human(&self, hint_searcher: Searcher, timeout: Option<Duration>) -> Arc<dyn PlayerFactory>;
}

const COMMANDS: [&str; 6] = ["moves", "board", "hint", "undo", "resign", "help"];

/// How to type a move in this game, with a legal one as an example.
fn help(playout: &Playout) -> String {
    let (rules, moves) = (playout.rules(), playout.legal_moves());
    let form = match rules.properties().move_style {
        MoveStyle::FromTo => "each square that the piece stands on".to_owned(),
        MoveStyle::Place => "its square".to_owned(),
        MoveStyle::Drop => format!("its column, from 1 to {}", rules.geometry().columns()),
    };
    let example = moves.iter().find(|legal| !legal.is_pass()).map_or_else(String::new, |legal| {
        format!(", such as {}", rules.move_text(legal).replace(['-', 'x'], " "))
    });
    format!("Type a move as {form}{example}. Or type moves, board, hint, undo or resign.")
}

/// Standard input, which all the people at this terminal share.
#[derive(Default)]
pub struct Keyboard {
    /// Opened when somebody is first asked to type.
    lines: Option<Lines>,
    /// A line that was read after one game, but meant for the next.
    ahead: Option<String>,
}

impl Keyboard {
    fn next(&mut self, clock: &Clock, interrupt: &Interrupt) -> Result<String, ReadError> {
        if let Some(line) = self.ahead.take() {
            return Ok(line);
        }
        self.lines = self.lines.take().or_else(|| Lines::new(io::stdin()).ok());
        let lines = self.lines.as_ref().ok_or(ReadError::Closed)?;
        Ok(lines.next(clock, interrupt)?.text.trim().into())
    }
}

#[derive(Clone)]
pub struct HumanFactory {
    pub keyboard: Arc<Mutex<Keyboard>>,
    /// Gives hints.
    pub hint_searcher: Searcher,
    pub timeout: Option<Duration>,
}

impl PlayerFactory for HumanFactory {
    fn new_player(&self, game: &NewGame<'_>) -> Result<Box<dyn Player>> {
        let NewGame { side, watched, .. } = *game;
        let human =
            Human { factory: self.clone(), side, watched, first_turn: None, has_left: false };
        Ok(Box::new(human))
    }

    fn is_exclusive(&self) -> bool {
        true
    }
}

struct Human {
    factory: HumanFactory,
    side: Side,
    /// Whether an observer already shows the game.
    watched: bool,
    /// The ply of this side's first turn, before which nothing can be taken back.
    first_turn: Option<u32>,
    /// Whether there is nobody left to ask.
    has_left: bool,
}

impl Player for Human {
    fn take_turn(&mut self, turn: &Turn<'_>) -> Result<Decision> {
        self.introduce(turn);
        let deadline = turn.deadline(self.factory.timeout);
        let clock = Clock::start(deadline.map(Deadline::time));
        let action = loop {
            let prompt = self.prompt(turn, clock.reading());
            match self.ask(&prompt, &clock, turn.interrupt) {
                Ok(line) if let Some(action) = self.interpret(&line, turn)? => break action,
                Ok(_) | Err(ReadError::TooLong) => {}
                Err(error) => break Action::Forfeit(self.leave(error, deadline)),
            }
        };
        Ok(Decision { action, info: MoveInfo { elapsed: clock.reading(), ..MoveInfo::default() } })
    }

    fn hear_outcome(&mut self, playout: &Playout, outcome: Outcome) {
        if !self.watched {
            self.show_board(playout);
            self.say(&format!("Game over: {}.", outcome.sentence(playout.rules().kind())));
        }
    }

    fn offer_undo(&mut self, turn: &Turn<'_>, outcome: Outcome) -> Result<AfterGame> {
        let is_final = outcome.reason.is_forfeit() && outcome.reason != Reason::Resigned;
        if self.has_left || is_final || !self.has_moved(turn.playout) {
            return Ok(AfterGame::Accept);
        }
        let prompt =
            format!("{}, type undo to play on, or press Enter> ", self.colour(turn.playout));
        let line = self.ask(&prompt, &Clock::start(None), turn.interrupt).unwrap_or_default();
        match line.to_lowercase().as_str() {
            "undo" => return Ok(AfterGame::Undo),
            "" | "quit" | "exit" => {}
            _ => self.keyboard().ahead = Some(line),
        }
        Ok(AfterGame::Accept)
    }
}

impl Human {
    fn introduce(&mut self, turn: &Turn<'_>) {
        if !self.watched {
            self.show_board(turn.playout);
        }
        if self.first_turn.is_none() {
            self.first_turn = Some(turn.playout.plies());
            self.say(&help(turn.playout));
        }
        if turn.playout.legal_moves().iter().any(Move::is_pass) {
            self.say(&format!("You have no move, so type {PASS}."));
        }
        turn.refusal.into_iter().for_each(|why| self.say(why));
    }

    /// `Black> `, or with clocks `[Black 1:58.2, White 1:59.0] Black> `.
    fn prompt(&self, turn: &Turn<'_>, elapsed: Duration) -> String {
        let face = |(side, running): (Side, Duration)| {
            let bank = turn.banks[side.index()]?.less(running);
            Some(format!("{} {bank}", turn.playout.rules().kind().colour(side)))
        };
        let sides = [(self.side, elapsed), (self.side.other(), Duration::ZERO)];
        let faces: Vec<_> = sides.into_iter().filter_map(face).collect();
        let colour = self.colour(turn.playout);
        if faces.is_empty() {
            format!("{colour}> ")
        } else {
            format!("[{}] {colour}> ", faces.join(", "))
        }
    }

    /// `None` if the line was a question or a slip, and another is needed.
    fn interpret(&mut self, line: &str, turn: &Turn<'_>) -> Result<Option<Action>> {
        let (playout, rules) = (turn.playout, turn.playout.rules());
        let legal = || format!("Legal moves: {}", rules.line_text(&playout.legal_moves()));
        match line.to_lowercase().as_str() {
            "" | "moves" => self.say(&legal()),
            "board" => self.show_board(playout),
            "help" | "?" => self.say(&help(playout)),
            "hint" => self.say(&self.hint(turn)?),
            "undo" if self.has_moved(playout) => return Ok(Some(Action::Undo)),
            "undo" => self.say("You have no move to take back."),
            word @ ("resign" | "quit" | "exit") => {
                self.has_left = word != "resign";
                return Ok(Some(Action::Forfeit(Forfeit::new(Reason::Resigned, ""))));
            }
            word => match (rules.read_move(playout.position(), line), closest(word, COMMANDS)) {
                (Ok(chosen), _) => return Ok(Some(Action::Move(chosen))),
                (Err(why), None) => self.say(&format!("{why}\n{}", legal())),
                (Err(why), Some(near)) => {
                    self.say(&format!("{why}; did you mean `{near}`?\n{}", legal()))
                }
            },
        }
        Ok(None)
    }

    fn hint(&self, turn: &Turn<'_>) -> Result<String> {
        let found = self
            .factory
            .hint_searcher
            .player(self.side, 0)
            .analyse(turn.playout, turn.interrupt)??;
        let best = turn.playout.rules().move_text(&found.line[0]);
        Ok(format!("Hint: {best} (value {} at depth {})", found.score, found.depth))
    }

    fn leave(&mut self, error: ReadError, deadline: Option<Deadline>) -> Forfeit {
        self.has_left = true;
        match deadline.filter(|_| error == ReadError::Late) {
            Some(missed) => missed.into(),
            None => Forfeit::new(Reason::Resigned, "the input ended"),
        }
    }

    fn has_moved(&self, playout: &Playout) -> bool {
        self.first_turn.is_some_and(|first| playout.plies() > first)
    }

    fn colour(&self, playout: &Playout) -> &'static str {
        playout.rules().kind().colour(self.side)
    }

    fn show_board(&self, playout: &Playout) {
        let rules = playout.rules();
        if let Some(last) = playout.moves().last() {
            self.say(&format!("\nLast move: {}", rules.move_text(last)));
        }
        self.say(&rules.diagram(playout.position()).to_string());
    }

    fn ask(&self, prompt: &str, clock: &Clock, interrupt: &Interrupt) -> Result<String, ReadError> {
        let mut keyboard = self.keyboard();
        self.write(prompt);
        let line = keyboard.next(clock, interrupt);
        // Only a terminal echoes what is typed, and only an answer ends the prompt's line.
        if line.is_err() || !io::stdin().is_terminal() {
            self.say(line.as_deref().unwrap_or_default());
        }
        line
    }

    fn keyboard(&self) -> MutexGuard<'_, Keyboard> {
        self.factory.keyboard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn say(&self, text: &str) {
        self.write(&format!("{text}\n"));
    }

    /// Beside the game if that is being shown; otherwise standard output is kept for results.
    fn write(&self, text: &str) {
        let screen: &mut dyn Write =
            if self.watched { &mut io::stdout() } else { &mut io::stderr() };
        // A person who cannot see the prompt can still type.
        let _ = screen.write_all(escape::terminal(text).as_bytes()).and_then(|()| screen.flush());
    }
}
