//! A scratch copy of the game, on which playouts are made.
//!
//! This is the only part of the search that is compiled for each game and board. The rest knows a
//! move by its place in the list of legal moves.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::board::{Side, Squares};
use crate::games::{BitboardGame, Bitboards, GameVisitor, Step};
use crate::rules::{Playout, Rules};

/// A playout draws a number for every move, so this is chosen for speed.
pub type PlayoutRng = Xoshiro256PlusPlus;

pub enum GameStatus {
    /// With the number of legal moves.
    Ongoing(u32),
    /// With the winner, unless it is a draw.
    Over(Option<Side>),
}

pub trait Simulation: Send {
    /// Makes the present position of `game` the root.
    fn begin(&mut self, game: &Playout);

    fn return_to_root(&mut self);

    /// Lists the legal moves, unless the game is over.
    fn list_moves(&mut self) -> GameStatus;

    /// One of the moves just listed.
    fn step(&self, index: u32) -> Step<Squares>;

    /// Makes one of the moves just listed.
    fn play(&mut self, index: u32);

    /// Plays random moves to the end, starting with one of those just listed, and gives the winner.
    /// It does not look for repetitions: the limit on quiet plies ends those games too.
    fn play_out(&mut self, rng: &mut PlayoutRng) -> Option<Side>;

    /// The plies played since the root.
    fn plies(&self) -> u32;
}

pub fn for_rules(rules: &Rules) -> Box<dyn Simulation> {
    rules.dispatch(NewSimulation(Playout::new(*rules, rules.start())))
}

struct NewSimulation(Playout);

impl GameVisitor for NewSimulation {
    type Output = Box<dyn Simulation>;

    fn visit<G: BitboardGame>(self, game: G) -> Self::Output {
        let root = State { board: Bitboards::new(self.0.position()), plies: 0, quiet: 0 };
        Box::new(GameSimulation {
            game,
            root,
            now: root,
            count_at: u32::MAX,
            quiet_limit: u32::MAX,
            earlier: Vec::new(),
            before_root: 0,
            moves: Vec::new(),
        })
    }
}

#[derive(Clone, Copy)]
struct State<W> {
    board: Bitboards<W>,
    /// Plies since the root.
    plies: u32,
    /// Plies since the last capture or man's move.
    quiet: u32,
}

struct GameSimulation<G: BitboardGame> {
    game: G,
    root: State<G::Word>,
    now: State<G::Word>,
    /// The ply since the root at which pieces are counted, or `u32::MAX` for never.
    count_at: u32,
    quiet_limit: u32,
    /// The positions that may come again: first the game's own, then those on the path in the tree.
    earlier: Vec<Bitboards<G::Word>>,
    /// How many of them are the game's own.
    before_root: usize,
    moves: Vec<Step<G::Word>>,
}

impl<G: BitboardGame> GameSimulation<G> {
    /// As [`Simulation::list_moves`], but blind to repetitions. Out of line, so that each game's
    /// move generator is compiled only once here.
    #[inline(never)]
    fn generate(&mut self) -> GameStatus {
        let State { board, plies, quiet } = &self.now;
        if G::PROPERTIES.has_rule_options && *plies >= self.count_at {
            return GameStatus::Over(board.leader());
        }
        self.moves.clear();
        self.game.generate(board, &mut self.moves);
        if self.moves.is_empty() {
            GameStatus::Over(self.game.outcome(board).winner)
        } else if G::PROPERTIES.positions_repeat && *quiet >= self.quiet_limit {
            GameStatus::Over(None)
        } else {
            GameStatus::Ongoing(self.moves.len() as u32)
        }
    }

    #[inline(never)]
    fn advance(&mut self, index: u32) {
        let (State { board, plies, quiet }, step) = (self.now, self.moves[index as usize]);
        self.now = State {
            board: self.game.play(&board, step),
            plies: plies + 1,
            quiet: if self.game.is_quiet(&board, step) { quiet + 1 } else { 0 },
        };
    }

    fn is_drawn_by_repetition(&self) -> bool {
        // Only the ending that draws quiet games draws repeated ones.
        if !G::PROPERTIES.positions_repeat || self.quiet_limit == u32::MAX {
            return false;
        }
        let since_progress = self.earlier.iter().rev().take(self.now.quiet as usize);
        since_progress.filter(|&board| *board == self.now.board).count() >= 2
    }
}

impl<G: BitboardGame> Simulation for GameSimulation<G> {
    fn begin(&mut self, game: &Playout) {
        let board = Bitboards::new(game.position());
        self.root = State { board, plies: 0, quiet: game.quiet_plies() };
        self.count_at = game.plies_left().unwrap_or(u32::MAX);
        self.quiet_limit = game.rules().quiet_limit().unwrap_or(u32::MAX);
        self.before_root = game.repeatable().len() - 1;
        self.earlier.clear();
        self.earlier.extend(game.repeatable()[..self.before_root].iter().map(Bitboards::new));
        self.return_to_root();
    }

    fn return_to_root(&mut self) {
        self.now = self.root;
        self.earlier.truncate(self.before_root);
    }

    fn list_moves(&mut self) -> GameStatus {
        if self.is_drawn_by_repetition() { GameStatus::Over(None) } else { self.generate() }
    }

    fn step(&self, index: u32) -> Step<Squares> {
        self.moves[index as usize].widen()
    }

    fn play(&mut self, index: u32) {
        if G::PROPERTIES.positions_repeat {
            self.earlier.push(self.now.board);
        }
        self.advance(index);
    }

    fn play_out(&mut self, rng: &mut PlayoutRng) -> Option<Side> {
        loop {
            self.advance(rng.random_range(0..self.moves.len() as u32));
            if let GameStatus::Over(winner) = self.generate() {
                return winner;
            }
        }
    }

    fn plies(&self) -> u32 {
        self.now.plies
    }
}
