//! One checked choice of game, board and ending.

use std::fmt;

use plylab_common::limits;
use serde::{Deserialize, Serialize};

use super::{BitboardGame, Bitboards, Captures, Ending, RuleOptions, RulesError, with_game};
use crate::board::{
    self, Diagram, FenError, GameKind, Geometry, Position, Properties, Side, Squares, Word,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "RuleOptions", into = "RuleOptions")]
pub struct Rules {
    geometry: Geometry,
    rows: u8,
    captures: Captures,
    ending: Ending,
    max_plies: u32,
    quiet_plies: u32,
}

#[derive(Debug, thiserror::Error)]
#[error("bad FEN `{fen:.400}`: {cause}")]
pub struct BadFen {
    fen: String,
    cause: FenError,
}

/// A position that was read, and what had to be put right in it.
#[derive(Debug)]
pub struct ReadPosition {
    pub position: Position,
    pub warning: Option<String>,
}

impl Rules {
    pub fn new(options: RuleOptions) -> Result<Self, RulesError> {
        let kind = options.game.unwrap_or_default();
        let &Properties { least_size: least, usual_size, rows, .. } = kind.properties();
        let size = options.size.unwrap_or(usual_size);
        if !(least..=limits::BOARD_SIZE).contains(&size) {
            return Err(RulesError::Size { kind, least, size });
        }
        let (usual, most) = rows(size);
        let rows = options.rows.unwrap_or(usual);
        if !(1..=most).contains(&rows) {
            return Err(RulesError::Rows { kind, size, most, rows });
        }
        let plies = |key, count| match count {
            1..=limits::GAME_PLIES => Ok(count),
            _ => Err(RulesError::Plies(key, count)),
        };
        Ok(Self {
            geometry: Geometry::new(kind, size),
            rows,
            captures: options.captures.unwrap_or_default(),
            ending: options.ending.unwrap_or_default(),
            max_plies: plies("max_plies", options.max_plies.unwrap_or(100))?,
            quiet_plies: plies("quiet_plies", options.quiet_plies.unwrap_or(80))?,
        })
    }

    /// A game on a board of a legal size, with every other setting at its default.
    pub fn usual(kind: GameKind, size: u8) -> Self {
        Self::new(RuleOptions { game: Some(kind), size: Some(size), ..RuleOptions::default() })
            .expect("the size is legal")
    }

    pub fn kind(&self) -> GameKind {
        self.geometry.kind()
    }

    pub fn properties(&self) -> &'static Properties {
        self.kind().properties()
    }

    pub fn geometry(&self) -> &Geometry {
        &self.geometry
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

    pub fn start(&self) -> Position {
        let rows_from = |first: u32| {
            (first..first + u32::from(self.rows))
                .fold(Squares::EMPTY, |set, row| set | self.geometry.row(row))
        };
        Position {
            top: rows_from(0),
            bottom: rows_from(self.geometry.size() - u32::from(self.rows)),
            ..Position::empty(Side::Top)
        }
    }

    pub fn fen(&self, position: &Position) -> String {
        board::write_fen(&self.geometry, position)
    }

    pub fn diagram<'a>(&'a self, position: &'a Position) -> Diagram<'a> {
        Diagram::new(&self.geometry, position)
    }

    pub fn read_fen(&self, fen: &str) -> Result<ReadPosition, BadFen> {
        board::read_fen(&self.geometry, fen)
            .and_then(|position| match self.properties().has_kings {
                true => Ok(self.crown_arrivals(position)),
                false => self.check_pawns(position),
            })
            .map_err(|cause| BadFen { fen: fen.trim().into(), cause })
    }

    fn crown_arrivals(&self, mut position: Position) -> ReadPosition {
        let arrived = self.arrived(&position, Side::Top) | self.arrived(&position, Side::Bottom);
        position.kings = position.kings | arrived;
        let warning = (!arrived.is_empty()).then(|| {
            let numbers: Vec<_> =
                arrived.squares().map(|square| self.geometry.number(square).to_string()).collect();
            format!("a man on its crowning row is read as a king: square {}", numbers.join(", "))
        });
        ReadPosition { position, warning }
    }

    fn check_pawns(&self, position: Position) -> Result<ReadPosition, FenError> {
        if let Some(king) = position.kings.squares().next() {
            return Err(FenError::NoKings(self.kind(), self.geometry.number(king)));
        }
        if !self.arrived(&position, position.turn).is_empty() {
            return Err(FenError::AlreadyArrived(self.kind().colour(position.turn)));
        }
        Ok(ReadPosition { position, warning: None })
    }

    /// A side's men that stand on its far row.
    pub(super) fn arrived(&self, position: &Position, side: Side) -> Squares {
        position.men(side) & self.geometry.far_row(side)
    }

    /// How many moves a side would have if it were to move.
    pub fn mobility(&self, position: &Position, side: Side) -> u64 {
        let position = Position { turn: side, ..*position };
        with_game!(self, game => game.count(&Bitboards::new(&position)))
    }

    /// A side's pieces that could capture if it were to move.
    pub fn jumpers(&self, position: &Position, side: Side) -> Squares {
        let position = Position { turn: side, ..*position };
        with_game!(self, game => game.jumpers(&Bitboards::new(&position)).widen())
    }

    /// Whether the side to move has moves, and all of them are captures that a search plays out.
    pub fn must_capture(&self, position: &Position) -> bool {
        with_game!(self, game => game.must_capture(&Bitboards::new(position)))
    }

    /// The flags that choose these rules on a command line, leaving out the defaults.
    pub fn flags(&self) -> Vec<String> {
        let (kind, size) = (self.kind(), self.geometry.size() as u8);
        let usual = Self::usual(kind, size);
        fn flag<T: PartialEq + ToString>(name: &str, value: T, default: T) -> Option<[String; 2]> {
            (value != default).then(|| [name.into(), value.to_string()])
        }
        let flags = [
            flag("--game", kind, GameKind::default()),
            flag("--size", size, kind.properties().usual_size),
            flag("--rows", self.rows, usual.rows),
            flag("--captures", self.captures, usual.captures),
            flag("--ending", self.ending, usual.ending),
            flag("--max-plies", self.max_plies, usual.max_plies),
            flag("--quiet-plies", self.quiet_plies, usual.quiet_plies),
        ];
        flags.into_iter().flatten().flatten().collect()
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::usual(GameKind::Draughts, 8)
    }
}

impl TryFrom<RuleOptions> for Rules {
    type Error = RulesError;

    fn try_from(options: RuleOptions) -> Result<Self, RulesError> {
        Self::new(options)
    }
}

impl From<Rules> for RuleOptions {
    fn from(rules: Rules) -> Self {
        Self {
            game: Some(rules.kind()),
            size: Some(rules.geometry.size() as u8),
            rows: Some(rules.rows),
            captures: Some(rules.captures),
            ending: Some(rules.ending),
            max_plies: Some(rules.max_plies),
            quiet_plies: Some(rules.quiet_plies),
        }
    }
}

/// A phrase for titles: "8×8 draughts, optional captures".
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0}×{0} {1}", self.geometry.size(), self.kind())?;
        if self.properties().has_rule_options && self.captures == Captures::Optional {
            f.write_str(", optional captures")?;
        }
        self.ply_limit().map_or(Ok(()), |plies| write!(f, ", pieces counted at ply {plies}"))
    }
}
