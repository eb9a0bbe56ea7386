//! A search written out as an indented tree, to be checked by hand.

use std::fmt::Display;
use std::io::{self, Write};

use plylab_common::text::{counted, escape, grouped};

use super::{Algorithm, Score, SearchSettings};
use crate::board::{Position, Squares};
use crate::rules::{Move, Playout, Rules, Step};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Max,
    Min,
}

impl Role {
    pub fn prefers(self, value: Score, best: Score) -> bool {
        if self == Self::Max { value > best } else { value < best }
    }
}

#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

/// A move's value beside the best of the moves before it.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub value: Score,
    pub best: Option<Score>,
    pub improves: bool,
}

pub struct Trace {
    out: Box<dyn Write + Send>,
    limit: u64,
    written: u64,
    error: Option<io::Error>,
    rules: Rules,
    /// The moves being searched at each level of the current path.
    listed: Vec<Vec<String>>,
}

impl Trace {
    /// A trace that stops, and says so, after `limit` bytes.
    pub fn new(out: impl Write + Send + 'static, limit: u64) -> Self {
        let out = Box::new(io::BufWriter::new(out));
        Self { out, limit, written: 0, error: None, rules: Rules::default(), listed: Vec::new() }
    }

    /// Whether a file that starts with this line is a trace.
    pub fn is_first_line(line: &str) -> bool {
        line.split_once(" search of ").is_some_and(|(algorithm, rest)| {
            algorithm.parse::<Algorithm>().is_ok() && rest.contains(" at ply ")
        })
    }

    pub fn is_full(&self) -> bool {
        self.written >= self.limit
    }

    pub(super) fn is_open(&self) -> bool {
        !self.is_full() && self.error.is_none()
    }

    /// Flushes, and reports the first error since the last flush.
    pub fn flush(&mut self) -> io::Result<()> {
        self.error.take().map_or_else(|| self.out.flush(), Err)
    }

    /// Writes a line at a level's indentation.
    pub fn remark(&mut self, level: u32, text: impl Display) {
        if !self.is_open() {
            return;
        }
        let mut line =
            format!("{}{text}", "    ".repeat(level as usize)).trim_end().to_owned() + "\n";
        // Room is kept for the closing line, so that the file stays within the limit.
        if self.written + line.len() as u64 + 100 > self.limit {
            line = format!(
                "trace cut off at its limit of {} bytes; the search went on\n",
                grouped(self.limit)
            );
            self.written = self.limit;
        }
        self.written += line.len() as u64;
        self.error = self.out.write_all(line.as_bytes()).err();
    }

    pub(super) fn begin(&mut self, playout: &Playout, settings: &SearchSettings) {
        self.rules = *playout.rules();
        let (rules, position) = (self.rules, playout.position());
        let colour = rules.kind().colour(position.turn);
        let (algorithm, fen) = (settings.algorithm, rules.fen(position));
        self.remark(0, format!("{algorithm} search of {fen} at ply {}, {rules}", playout.plies()));
        self.remark(0, format!("MAX is {colour}, and every value is {colour}'s"));
        if settings.shuffle {
            self.remark(
                0,
                "level 0's moves are shuffled by the seed; shuffle=false keeps their order",
            );
        }
        if algorithm == Algorithm::Fast {
            self.remark(0, "fast shows each depth's result; alphabeta and minimax show the tree");
        }
    }

    pub(super) fn enter(
        &mut self,
        level: u32,
        role: Role,
        window: Option<Window>,
        position: &Position,
    ) {
        let role = if role == Role::Max { "MAX" } else { "MIN" };
        let colour = self.rules.kind().colour(position.turn);
        let bounds =
            window.map_or_else(String::new, |w| format!(", alpha {}, beta {}", w.alpha, w.beta));
        let fen = self.rules.fen(position);
        self.remark(
            level,
            format!("enter level {level}: {role}, {colour} to move{bounds}, board {fen}"),
        );
        self.draw(level, position);
    }

    fn draw(&mut self, level: u32, position: &Position) {
        let rules = self.rules;
        for row in rules.diagram(position).rows() {
            self.remark(level, format_args!("  | {row} |"));
        }
    }

    pub(super) fn list(
        &mut self,
        level: u32,
        position: &Position,
        all: &[Step<Squares>],
        kept: usize,
    ) {
        // Each name is used once, since two paths can make the same step.
        let mut unnamed = self.rules.moves(position);
        let mut name = |step: &Step<Squares>| {
            let place = unnamed.iter().position(|legal| legal.is(*step))?;
            Some(self.rules.move_text(&unnamed.remove(place)))
        };
        let mut names: Vec<String> = all.iter().filter_map(&mut name).collect();
        self.remark(level, format!("moves generated: {}", names.join(" ")));
        let dropped = names.split_off(kept);
        if !dropped.is_empty() {
            self.remark(level, format!("dropped by width {kept}: {}", dropped.join(" ")));
        }
        self.listed.truncate(level as usize);
        self.listed.push(names);
    }

    pub(super) fn try_move(&mut self, level: u32, index: usize) {
        self.remark(level, format!("try {}", self.listed[level as usize][index]));
    }

    pub(super) fn compare(&mut self, level: u32, index: usize, comparison: Comparison) {
        let verdict = match comparison.best {
            None => "new best".into(),
            Some(best) if comparison.improves => format!("new best, improves on {best}"),
            Some(best) => format!("no improvement on {best}"),
        };
        let name = &self.listed[level as usize][index];
        self.remark(level, format!("{name} gives {}: {verdict}", comparison.value));
    }

    pub(super) fn cutoff(&mut self, level: u32, role: Role, window: Window, index: usize) {
        let bound = if role == Role::Max { "beta" } else { "alpha" };
        let skipped = match &self.listed[level as usize][index + 1..] {
            [] => "nothing".into(),
            rest => rest.join(" "),
        };
        let Window { alpha, beta } = window;
        self.remark(
            level,
            format!("{bound} cutoff, alpha {alpha} >= beta {beta}; skipped: {skipped}"),
        );
    }

    pub(super) fn leave(
        &mut self,
        level: u32,
        value: Score,
        line: &[Step<Squares>],
        position: &Position,
    ) {
        let moves = self.rules.follow(position, line);
        let (line, fen) = (self.line_text(&moves), self.rules.fen(position));
        self.remark(
            level,
            format!("return from level {level}: value {value}, line {line}, board {fen}"),
        );
        // A leaf's board was drawn just above.
        if !moves.is_empty() {
            self.draw(level, position);
        }
    }

    pub(super) fn log(&mut self, level: u32, logged: &[String]) {
        for line in logged.iter().flat_map(|entry| entry.lines()) {
            self.remark(level, format_args!("log: {}", escape::line(line)));
        }
    }

    pub(super) fn result(
        &mut self,
        depth: u32,
        value: Score,
        line: &[Move],
        nodes: u64,
        evals: u64,
    ) {
        let (line, nodes, evals) =
            (self.line_text(line), counted(nodes, "node"), counted(evals, "board"));
        self.remark(
            0,
            format!("depth {depth}: value {value}, line {line}, {nodes}, {evals} evaluated"),
        );
    }

    fn line_text(&self, line: &[Move]) -> String {
        if line.is_empty() { "(none)".into() } else { self.rules.line_text(line) }
    }
}
