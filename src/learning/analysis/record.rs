//! What an analysis keeps of one side of one game. The rest is worked out from this.

use anyhow::Result;
use plylab_common::text::choices;
use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::{Playout, Rules};
use serde::{Deserialize, Serialize};

/// From this expected score on, a position counts as won.
pub const WON: f64 = 0.85;
/// A player who expects at least this score can still hope to draw.
pub const HELD: f64 = 0.35;

choices! {
    pub enum MoveMark {
        Inaccuracy = "inaccuracy",
        Mistake = "mistake",
        Blunder = "blunder",
    }
}

impl MoveMark {
    /// The expected score that a move must throw away, as on lichess.org.
    pub fn threshold(self) -> f64 {
        match self {
            Self::Inaccuracy => 0.05,
            Self::Mistake => 0.10,
            Self::Blunder => 0.15,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Inaccuracy => "?!",
            Self::Mistake => "?",
            Self::Blunder => "??",
        }
    }
}

choices! {
    /// Why a script made a poor move, going by what it does when it searches deeper.
    pub enum Cause {
        /// At the greatest depth tried, it prefers a move that saves at least half of the loss.
        Horizon = "horizon",
        /// At every depth tried, it still rates the move above all others, and so chooses it.
        Judgement = "judgement",
        /// It rates no move higher at any depth tried, but another as high, so chance chooses.
        Tie = "tie",
        /// It prefers another poor move, or gives the move up and then comes back to it.
        Unsettled = "unsettled",
    }
}

impl Cause {
    pub const ALL: [Self; 4] = [Self::Horizon, Self::Judgement, Self::Tie, Self::Unsettled];
}

choices! {
    /// How a game ended for one side. A sample takes some of each.
    pub enum SideResult {
        Loss = "loss",
        Draw = "draw",
        Win = "win",
        /// By a forfeit, or not at all.
        Undecided = "undecided",
    }
}

choices! {
    pub enum Stage {
        Opening = "opening",
        Middle = "middle game",
        Ending = "ending",
    }
}

impl Stage {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middle, Self::Ending];

    /// By the squares filled, in a game that fills its board. By the pieces left, in one that can
    /// go on until few are. Otherwise by the ply: a race is as long as it has runners, and any other
    /// game as long as it says that it usually is.
    pub fn of(rules: &Rules, position: &Position, ply: u32) -> Self {
        let [now, at_start] = [position, &rules.start()].map(|each| each.occupied().count());
        let properties = rules.properties();
        let in_thirds = |plies: u32| {
            let cells = f64::from(rules.geometry().size().cells());
            let share_of_game = f64::from(plies) / (2.0 * properties.moves_per_cell * cells);
            (share_of_game < 1.0 / 3.0, share_of_game >= 2.0 / 3.0)
        };
        let (is_early, is_late) = if properties.places_pieces() {
            in_thirds(now)
        } else if properties.positions_repeat {
            (6 * now >= 5 * at_start, 3 * now <= at_start)
        } else if properties.far_row_wins {
            (4 * ply < 3 * at_start, 2 * ply >= 3 * at_start)
        } else {
            in_thirds(ply)
        };
        if is_late {
            Self::Ending
        } else if is_early {
            Self::Opening
        } else {
            Self::Middle
        }
    }
}

choices! {
    pub enum Consequence {
        /// The move that lost the game.
        Lost = "lost",
        /// The move after which a won position was not won.
        LetGo = "let go",
    }
}

impl Consequence {
    /// The least expected score that such a move falls from, and the most that it falls to.
    fn fall(self) -> (f64, f64) {
        match self {
            Self::Lost => (HELD, 1.0 - WON),
            Self::LetGo => (WON, 1.0 - HELD),
        }
    }
}

/// A game from a results folder or a PDN file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredGame {
    pub number: u64,
    /// Top, then bottom.
    pub players: [String; 2],
    pub rules: Rules,
    /// A FEN.
    pub start: String,
    /// The first moves, which no player chose.
    pub opening_plies: u32,
    pub moves: String,
    /// What the top side scored, if the board decided it.
    pub score: Option<f64>,
}

impl StoredGame {
    pub fn playout(&self) -> Result<Playout> {
        let mut playout = Playout::new(self.rules, self.rules.read_fen(&self.start)?.position);
        for text in self.moves.split_ascii_whitespace() {
            playout.play(self.rules.read_move(playout.position(), text)?);
        }
        Ok(playout)
    }

    /// The position after so many plies.
    pub fn fen_at(&self, plies: u32) -> Option<String> {
        Some(self.rules.fen(self.playout().ok()?.positions().get(plies as usize)?))
    }

    pub fn score_of(&self, side: Side) -> Option<f64> {
        self.score.map(|score| if side.is_top() { score } else { 1.0 - score })
    }

    pub fn result_of(&self, side: Side) -> SideResult {
        match self.score_of(side) {
            Some(0.0) => SideResult::Loss,
            Some(1.0) => SideResult::Win,
            Some(_) => SideResult::Draw,
            None => SideResult::Undecided,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameReview {
    pub game: StoredGame,
    pub side: Side,
    /// How to name the side's script on a command line, from the results folder.
    pub script: Option<String>,
    pub moves: Vec<JudgedMove>,
    pub turning_points: Vec<TurningPoint>,
}

impl GameReview {
    pub fn player(&self) -> &str {
        &self.game.players[self.side.index()]
    }

    pub fn at(&self, ply: u32) -> Option<&JudgedMove> {
        self.moves.iter().find(|judged| judged.ply == ply)
    }

    /// What the move decided, if anything. Losing outweighs letting a win go.
    pub fn turn_at(&self, ply: u32) -> Option<Consequence> {
        let points = self.turning_points.iter().filter(|point| point.ply == ply);
        points.filter(|point| self.is_decisive(point)).map(|point| point.turn).min()
    }

    /// Whether the move made the whole fall by itself, and the player never recovered.
    fn is_decisive(&self, point: &TurningPoint) -> bool {
        let (from, to) = point.turn.fall();
        let mut later = self.moves.iter().filter(|judged| judged.ply > point.ply);
        self.at(point.ply).is_some_and(|judged| judged.before >= from && judged.after <= to)
            && later.all(|judged| judged.before < from)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgedMove {
    /// Its place among the game's moves, from 1.
    pub ply: u32,
    pub stage: Stage,
    /// The judge's choice.
    pub best: String,
    /// The mover's expected score after the judge's move, and after its own.
    pub before: f64,
    pub after: f64,
    /// Whether those two are proven.
    pub exact: bool,
    /// What the mover's own search made of the position, unless it saw the game's end.
    pub value: Option<f64>,
    pub cause: Option<Cause>,
    /// The searches that the cause rests on, shallowest first. A stored analysis may lack them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub deeper: Vec<DeeperSearch>,
}

/// What a script made of its own move when it searched deeper than in its game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeeperSearch {
    pub depth: u32,
    /// The move that it rates higher, if there is one.
    pub prefers: Option<String>,
    /// Otherwise a move that it rates as high. Only the first tie of a position is looked for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ties_with: Option<String>,
}

impl JudgedMove {
    pub fn loss(&self) -> f64 {
        self.before - self.after
    }

    pub fn mark(&self) -> Option<MoveMark> {
        let marks = [MoveMark::Blunder, MoveMark::Mistake, MoveMark::Inaccuracy];
        // The scores are kept to three places, which floats do not subtract exactly.
        marks.into_iter().find(|mark| self.loss() > mark.threshold() - 1e-9)
    }

    /// A mistake or a blunder.
    pub fn is_mistake(&self) -> bool {
        self.mark() >= Some(MoveMark::Mistake)
    }

    pub fn depths_tried(&self) -> Vec<u32> {
        self.deeper.iter().map(|search| search.depth).collect()
    }

    pub fn is_won_ending(&self) -> bool {
        self.stage == Stage::Ending && self.before >= WON
    }
}

/// The worst move of a fall. [`GameReview::turn_at`] says whether it decided the game by itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TurningPoint {
    pub turn: Consequence,
    pub ply: u32,
    /// What the script expected from its own move, and from the judge's.
    pub outlooks: Option<[ExpectedLine; 2]>,
    /// The depth at which the script avoids the move, in an analysis that was stored without
    /// [`JudgedMove::deeper`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub avoided_at: Option<u32>,
}

/// The end of the line that a script expects, as the script sees it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ExpectedLine {
    pub line: String,
    pub fen: String,
    pub value: f64,
    pub terms: Vec<(String, f64)>,
}

impl ExpectedLine {
    pub fn term(&self, name: &str) -> f64 {
        self.terms.iter().find(|(known, _)| known == name).map_or(0.0, |&(_, total)| total)
    }
}
