//! One checked choice of game, board and ending.

use std::fmt;

use plylab_common::limits;
use plylab_common::text::counted;
use serde::{Deserialize, Serialize};

use super::moves::{Move, Path};
use super::plain::SharedGame;
use super::{Ending, RuleOptions, RulesError};
use crate::board::{BoardSize, Geometry, Position, Side, Square, Squares, Word};
use crate::games::{
    Captures, FormulaBoard, GameKind, GameVisitor, Impossible, MoveFormulas, Outcome, Properties,
    Start, Step,
};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "RuleOptions", into = "RuleOptions")]
pub struct Rules {
    kind: GameKind,
    geometry: Geometry,
    /// The rows of men a side, in a game that starts with rows.
    rows: Option<u8>,
    captures: Captures,
    ending: Ending,
    max_plies: u32,
    quiet_plies: u32,
    game: SharedGame,
}

/// The settings.
impl Rules {
    pub fn new(options: RuleOptions) -> Result<Self, RulesError> {
        let kind = options.game.unwrap_or_default();
        let properties = kind.properties();
        let size = options.size.unwrap_or(properties.sizes.usual);
        if !properties.sizes.allows(size) {
            return Err(RulesError::Size { kind, size });
        }
        let plies = |key, count| match count {
            1..=limits::GAME_PLIES => Ok(count),
            _ => Err(RulesError::Plies(key, count)),
        };
        let geometry = Geometry::new(size, properties.dark_squares_only);
        let captures = options.captures.unwrap_or_default();
        let quiet_plies = options.quiet_plies.unwrap_or(properties.quiet_plies);
        Ok(Self {
            kind,
            geometry,
            rows: rows_of_men(kind, size, options.rows)?,
            captures,
            ending: options.ending.unwrap_or_default(),
            max_plies: plies("max_plies", options.max_plies.unwrap_or(100))?,
            quiet_plies: plies("quiet_plies", quiet_plies)?,
            game: SharedGame::new(kind, &geometry, captures),
        })
    }

    /// A game on a board of a legal size, with every other setting at its default.
    pub fn usual(kind: GameKind, size: BoardSize) -> Self {
        Self::new(RuleOptions { game: Some(kind), size: Some(size), ..RuleOptions::default() })
            .expect("the size is legal")
    }

    pub fn kind(&self) -> GameKind {
        self.kind
    }

    pub fn properties(&self) -> &'static Properties {
        self.kind.properties()
    }

    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Whether both are the same game on a board of the same size.
    pub fn has_same_board(&self, other: &Self) -> bool {
        (self.kind, self.geometry.size()) == (other.kind, other.geometry.size())
    }

    pub fn captures(&self) -> Captures {
        self.captures
    }

    /// The ending in force, in a game that has a choice of them.
    pub fn ending(&self) -> Option<Ending> {
        self.properties().has_rule_options.then_some(self.ending)
    }

    /// The ply at which pieces are counted, under the competition ending.
    pub fn ply_limit(&self) -> Option<u32> {
        (self.ending() == Some(Ending::Competition)).then_some(self.max_plies)
    }

    /// The run of quiet plies that draws, under the standard ending.
    pub fn quiet_limit(&self) -> Option<u32> {
        (self.ending() == Some(Ending::Standard)).then_some(self.quiet_plies)
    }

    /// The flags that choose these rules on a command line, leaving out the defaults.
    pub fn flags(&self) -> Vec<String> {
        let size = self.geometry.size();
        let usual = Self::usual(self.kind, size);
        fn flag<T: PartialEq + ToString>(name: &str, value: T, default: T) -> Option<[String; 2]> {
            (value != default).then(|| [name.into(), value.to_string()])
        }
        let flags = [
            flag("--game", self.kind, GameKind::default()),
            flag("--size", size, self.properties().sizes.usual),
            self.rows.zip(usual.rows).and_then(|(rows, usual)| flag("--rows", rows, usual)),
            flag("--captures", self.captures, usual.captures),
            flag("--ending", self.ending, usual.ending),
            flag("--max-plies", self.max_plies, usual.max_plies),
            flag("--quiet-plies", self.quiet_plies, usual.quiet_plies),
        ];
        flags.into_iter().flatten().flatten().collect()
    }

    /// Gives the visitor the fastest implementation of these rules.
    pub(crate) fn dispatch<V: GameVisitor>(&self, visitor: V) -> V::Output {
        self.kind.dispatch(&self.geometry, self.captures, visitor)
    }
}

fn rows_of_men(
    kind: GameKind,
    size: BoardSize,
    given: Option<u8>,
) -> Result<Option<u8>, RulesError> {
    let Start::Rows { usual, most } = kind.properties().start else {
        return if given.is_some() { Err(RulesError::NoRows(kind)) } else { Ok(None) };
    };
    let most = most(size.rows);
    let rows = given.unwrap_or(usual(size.rows).min(most));
    if !(1..=most).contains(&rows) {
        return Err(RulesError::Rows { kind, size, most, rows });
    }
    Ok(Some(rows))
}

/// Positions and moves.
impl Rules {
    pub fn start(&self) -> Position {
        let geometry = &self.geometry;
        let [top, bottom] = match self.properties().start {
            Start::Fixed(squares) => squares(geometry),
            Start::Rows { .. } => {
                let rows = u32::from(self.rows.unwrap_or(0));
                [0, geometry.rows() - rows]
                    .map(|first| geometry.block(first..first + rows, 0..geometry.columns()))
            }
        };
        Position { top, bottom, ..Position::empty(self.properties().first_mover) }
    }

    /// The legal moves, in the engine's own order.
    pub fn moves(&self, position: &Position) -> Vec<Move> {
        let paths = self.paths(position);
        if !self.properties().must_take_most || !paths.first().is_some_and(Move::is_capture) {
            return paths;
        }
        let mut moves: Vec<Move> = Vec::new();
        for path in paths {
            if !moves.iter().any(|known| known.is(path.step::<Squares>())) {
                moves.push(path);
            }
        }
        moves
    }

    /// As [`Self::moves`], but with every path of a move that has several.
    pub(super) fn paths(&self, position: &Position) -> Vec<Move> {
        self.game.paths(position)
    }

    /// The position after one of [`Self::moves`].
    pub fn after(&self, position: &Position, legal: &Move) -> Position {
        self.game.play(position, legal.step())
    }

    /// A line of legal steps from `start`, each with the first path that makes it.
    pub fn follow(&self, start: &Position, steps: &[Step<Squares>]) -> Vec<Move> {
        let (mut position, mut line) = (*start, Vec::with_capacity(steps.len()));
        for &step in steps {
            let next = self.game.play(&position, step);
            let Some(whole) = self.whole_move(&position, step, &next) else { break };
            line.push(whole);
            position = next;
        }
        line
    }

    /// The legal move whose whole path is these squares, found without listing the others.
    pub(super) fn simple_move(&self, position: &Position, path: &[Square]) -> Option<Move> {
        let step = match (path, self.properties().places_pieces()) {
            (&[square], true) => self.game.single_step(position, square, square)?,
            (&[from, to], false) => self.game.single_step(position, from, to)?,
            _ => return None,
        };
        self.whole_move(position, step, &self.game.play(position, step))
    }

    fn whole_move(&self, before: &Position, step: Step<Squares>, after: &Position) -> Option<Move> {
        let victims = before.pieces(after.turn) ^ after.pieces(after.turn);
        let path = match self.properties().places_pieces() {
            true if step == Step::PASS => Path::new(),
            true => Path::from_slice(&[step.to]),
            false if victims.without_first().is_empty() => Path::from_slice(&[step.from, step.to]),
            false => self.paths(before).into_iter().find(|legal| legal.is(step))?.path,
        };
        Some(Move { path, victims })
    }

    /// Whether one of [`Self::moves`] leaves the count of quiet plies running.
    pub(super) fn is_quiet(&self, position: &Position, legal: &Move) -> bool {
        self.game.is_quiet(position, legal.step())
    }

    /// The end of the game, if the side to move has no move. A `Playout` also knows of the endings
    /// that depend on earlier moves.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        self.game.outcome(position)
    }

    /// Whether the rules can play from a position: whether its FEN would be read as it stands.
    pub fn is_possible(&self, position: &Position) -> bool {
        let has_kings = self.properties().has_kings;
        let misfits = if has_kings { self.uncrowned(position) } else { position.kings };
        misfits.is_empty() && self.check(position).is_ok()
    }

    pub(super) fn check(&self, position: &Position) -> Result<(), Impossible> {
        self.game.check(position)
    }

    /// The men that stand on their crowning row.
    pub(super) fn uncrowned(&self, position: &Position) -> Squares {
        let [top, bottom] = Side::BOTH.map(|side| position.men(side) & self.game.goal(side));
        (top | bottom).only_if(self.properties().has_kings)
    }

    /// Whether the side to move has moves, and all of them are captures that a search plays out.
    pub fn must_capture(&self, position: &Position) -> bool {
        self.game.must_capture(position)
    }

    /// The most plies that the game can still last, in a game that fills its board.
    pub fn most_plies(&self, position: &Position) -> Option<u32> {
        self.game.most_plies(position)
    }

    /// How many sequences of exactly `depth` moves there are, ignoring draws and ply limits.
    pub fn perft(&self, position: &Position, depth: u32) -> u64 {
        self.game.perft(position, depth)
    }
}

/// What a heuristic may ask about either side, as if that side were to move.
impl Rules {
    /// How many moves a side would have, leaving out a pass.
    #[inline]
    pub fn mobility(&self, position: &Position, side: Side) -> u64 {
        self.game.mobility(position, side)
    }

    /// A side's pieces that could capture.
    #[inline]
    pub fn jumpers(&self, position: &Position, side: Side) -> Squares {
        self.game.jumpers(position, side)
    }

    /// The squares on which a side's legal moves would end.
    #[inline]
    pub fn targets(&self, position: &Position, side: Side) -> Squares {
        self.game.targets(position, side)
    }

    /// The same three, as formulas for a compiler.
    pub fn formulas(&self, side: Side) -> MoveFormulas {
        (self.properties().formulas)(&FormulaBoard::new(&self.geometry, side))
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::new(RuleOptions::default()).expect("the defaults are legal")
    }
}

impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        RuleOptions::from(*self) == RuleOptions::from(*other)
    }
}

impl Eq for Rules {}

impl TryFrom<RuleOptions> for Rules {
    type Error = RulesError;

    fn try_from(options: RuleOptions) -> Result<Self, RulesError> {
        Self::new(options)
    }
}

impl From<Rules> for RuleOptions {
    fn from(rules: Rules) -> Self {
        Self {
            game: Some(rules.kind),
            size: Some(rules.geometry.size()),
            rows: rules.rows,
            captures: Some(rules.captures),
            ending: Some(rules.ending),
            max_plies: Some(rules.max_plies),
            quiet_plies: Some(rules.quiet_plies),
        }
    }
}

/// A phrase for titles, with every rule that is not the usual one: "8×8 draughts, optional captures".
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.phrases().join(", "))
    }
}

impl Rules {
    /// The board and the game, and then each rule that is not the usual one.
    pub fn phrases(&self) -> Vec<String> {
        let usual = Self::usual(self.kind, self.geometry.size());
        let mut phrases = vec![format!("{} {}", self.geometry.size().dimensions(), self.kind)];
        if self.properties().has_rule_options && self.captures == Captures::Optional {
            phrases.push("optional captures".into());
        }
        phrases.extend(self.ply_limit().map(|plies| format!("pieces counted at ply {plies}")));
        if let Some(rows) = RuleOptions::from(*self).rows
            && Some(rows) != RuleOptions::from(usual).rows
        {
            phrases.push(format!("{} a side", counted(rows.into(), "row")));
        }
        if let Some(plies) = self.quiet_limit().filter(|&plies| Some(plies) != usual.quiet_limit())
        {
            phrases.push(format!("drawn after {}", counted(plies.into(), "quiet ply")));
        }
        phrases
    }
}
