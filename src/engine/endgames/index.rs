//! Numbers the positions of few pieces.
//!
//! There is a table for each number of pieces, made of a slice for each material. A side's
//! squares are counted from its own end, so a position and the same one turned round share a
//! slot. Men and kings are placed independently, which makes numbering quick, and wastes the
//! fifth of the slots in which two pieces would share a square.

use std::iter;
use std::ops::Range;

use plylab_common::limits;

use crate::board::{Side, Square, Squares, Word};
use crate::games::Bitboards;
use crate::rules::Rules;

/// One side's pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Force {
    pub men: usize,
    pub kings: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Material {
    pub mover: Force,
    pub enemy: Force,
}

/// One more than the most pieces that a side can have in a table.
const BASE: usize = limits::ENDGAME_PIECES as usize;

impl Material {
    #[inline(always)]
    pub fn of<W: Word>(board: &Bitboards<W>) -> Self {
        let force = |pieces: W| Force {
            men: (pieces & !board.kings).count() as usize,
            kings: (pieces & board.kings).count() as usize,
        };
        Self { mover: force(board.mover), enemy: force(board.enemy) }
    }

    pub fn pieces(self) -> usize {
        self.mover.men + self.mover.kings + self.enemy.men + self.enemy.kings
    }

    /// The material after a move that neither captures nor crowns.
    pub fn swapped(self) -> Self {
        Self { mover: self.enemy, enemy: self.mover }
    }

    /// This and, if it differs, [`Self::swapped`]. Play goes to and fro between the two.
    pub fn both_ways(self) -> impl Iterator<Item = Self> {
        iter::once(self).chain((self.mover != self.enemy).then_some(self.swapped()))
    }

    #[inline(always)]
    fn key(self) -> usize {
        ((self.mover.men * BASE + self.mover.kings) * BASE + self.enemy.men) * BASE
            + self.enemy.kings
    }
}

/// How many squares a man, and a king, can stand on.
fn room(rules: &Rules) -> [usize; 2] {
    let geometry = rules.geometry();
    let squares = geometry.square_count();
    let kings = if rules.properties().has_kings { squares } else { 0 };
    [(squares - geometry.far_row(Side::Top).count()) as usize, kings as usize]
}

fn binomial(of: usize, chosen: usize) -> u64 {
    (0..chosen).fold(1, |ways, i| ways * of.saturating_sub(i) as u64 / (i as u64 + 1))
}

/// The slots, which are a byte each, of the table for exactly this many pieces.
pub fn table_size(rules: &Rules, pieces: usize) -> u64 {
    let ways = |count| binomial(room(rules).iter().sum(), count);
    (1..pieces).map(|movers| ways(movers) * ways(pieces - movers)).sum()
}

/// The most pieces whose tables fit the limit on this board; 0 in a game that has no tables.
pub fn most_pieces(rules: &Rules) -> u32 {
    if !rules.properties().has_endgame_tables {
        return 0;
    }
    let fits = |&pieces: &u32| {
        let sizes = (0..=pieces as usize).map(|pieces| table_size(rules, pieces));
        sizes.sum::<u64>() <= limits::ENDGAME_BYTES
    };
    (1..=limits::ENDGAME_PIECES).take_while(fits).count() as u32
}

/// The pieces that perfect play knows unless it is told otherwise: those that are quick to build.
pub const USUAL_PIECES: u32 = 4;

/// [`USUAL_PIECES`], or as many as fit this board.
pub fn usual_pieces(rules: &Rules) -> u32 {
    most_pieces(rules).min(USUAL_PIECES)
}

pub struct TableIndex {
    /// How many squares a man, and a king, can stand on.
    room: [usize; 2],
    /// Each bit's place among the playable squares, from the top side's end and from the bottom's.
    places: [[u8; 256]; 2],
    /// `binomials[k][n]` is the number of ways to choose k of n.
    binomials: Vec<[u32; 257]>,
    /// `sets[side][k]` lists the sets of k squares in order of rank.
    sets: [Vec<Vec<Squares>>; 2],
    /// Where each material's slice starts in its table.
    starts: Vec<u32>,
}

impl TableIndex {
    /// For up to `pieces`, which is at most [`most_pieces`].
    pub fn new(rules: &Rules, pieces: usize) -> Self {
        let binomials = (0..pieces).map(|k| std::array::from_fn(|n| binomial(n, k) as u32));
        let mut index = Self {
            room: room(rules),
            places: [[0; 256]; 2],
            binomials: binomials.collect(),
            sets: Default::default(),
            starts: vec![0; BASE.pow(4)],
        };
        let mut squares: Vec<Square> = rules.geometry().playable().squares().collect();
        for side in [0, 1] {
            for (place, square) in squares.iter().enumerate() {
                index.places[side][square.bit() as usize] = place as u8;
            }
            index.sets[side] = index.list_sets(&squares[..index.room[0].max(index.room[1])]);
            squares.reverse();
        }
        for pieces in 2..=pieces {
            let mut start = 0;
            for material in index.pairs(pieces).into_iter().flat_map(Material::both_ways) {
                index.starts[material.key()] = start;
                start = index.slice(material).end;
            }
        }
        index
    }

    /// In colexicographic order, so that the sets which avoid the far row come first.
    fn list_sets(&self, squares: &[Square]) -> Vec<Vec<Squares>> {
        let mut sets = vec![vec![Squares::EMPTY]];
        for k in 1..self.binomials.len() {
            let ending_at = |(place, &last): (usize, &Square)| {
                let others = &sets[k - 1][..self.binomials[k - 1][place] as usize];
                others.iter().map(move |&others| others | Squares::of(last))
            };
            let larger = squares.iter().enumerate().flat_map(ending_at).collect();
            sets.push(larger);
        }
        sets
    }

    /// One of each two materials that differ only in the side to move, in their table's order.
    /// Those with fewer men come first, since crowning leads to them.
    pub fn pairs(&self, pieces: usize) -> Vec<Material> {
        let forces = |count: usize| (0..=count).map(move |men| Force { men, kings: count - men });
        let mut pairs = Vec::new();
        for movers in 1..pieces {
            for mover in forces(movers) {
                pairs.extend(forces(pieces - movers).map(|enemy| Material { mover, enemy }));
            }
        }
        pairs.retain(|pair| pair.mover >= pair.enemy && !self.slice(*pair).is_empty());
        pairs.sort_by_key(|pair| pair.mover.men + pair.enemy.men);
        pairs
    }

    /// A material's slots in its table.
    #[inline]
    pub fn slice(&self, material: Material) -> Range<u32> {
        let start = self.starts[material.key()];
        start..start + self.placings(material.mover) * self.placings(material.enemy)
    }

    #[inline(always)]
    fn placings(&self, force: Force) -> u32 {
        self.binomials[force.men][self.room[0]] * self.king_placings(force)
    }

    #[inline(always)]
    fn king_placings(&self, force: Force) -> u32 {
        self.binomials[force.kings][self.room[1]]
    }

    /// The slot of a board with this material. The mover's placing varies fastest, which keeps
    /// the positions that lead to any one position close together.
    #[inline(always)]
    pub fn slot<W: Word>(&self, material: Material, board: &Bitboards<W>) -> u32 {
        let placing = |pieces: W, force: Force, side| {
            self.rank(pieces & !board.kings, force.men, side) * self.king_placings(force)
                + self.rank(pieces & board.kings, force.kings, side)
        };
        let mover = placing(board.mover, material.mover, board.turn);
        let enemy = placing(board.enemy, material.enemy, board.turn.other());
        self.starts[material.key()] + enemy * self.placings(material.mover) + mover
    }

    /// A set's rank in the combinatorial number system.
    #[inline(always)]
    fn rank<W: Word>(&self, set: W, count: usize, side: Side) -> u32 {
        let term = |(i, square): (usize, Square)| {
            let k = if side.is_top() { i + 1 } else { count - i };
            self.binomials[k][usize::from(self.places[side.index()][square.bit() as usize])]
        };
        set.squares().enumerate().map(term).sum()
    }

    /// The board in a slot of this material, with `turn` to move, unless the slot is wasted.
    #[inline(always)]
    pub fn board<W: Word>(
        &self,
        material: Material,
        slot: u32,
        turn: Side,
    ) -> Option<Bitboards<W>> {
        let place = |placing: u32, force: Force, side: Side| {
            let (sets, per_men) = (&self.sets[side.index()], self.king_placings(force));
            let men = sets[force.men][(placing / per_men) as usize];
            (W::narrow(men), W::narrow(sets[force.kings][(placing % per_men) as usize]))
        };
        let (within, per_enemy) =
            (slot - self.starts[material.key()], self.placings(material.mover));
        let (men, kings) = place(within % per_enemy, material.mover, turn);
        let (enemy_men, enemy_kings) = place(within / per_enemy, material.enemy, turn.other());
        let (mover, enemy) = (men | kings, enemy_men | enemy_kings);
        let shared = (men & kings) | (enemy_men & enemy_kings) | (mover & enemy);
        shared.is_empty().then_some(Bitboards { mover, enemy, kings: kings | enemy_kings, turn })
    }
}
