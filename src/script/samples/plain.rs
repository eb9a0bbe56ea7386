//! The samples in plain Rust, line for line, on one-word bitboards of a size known when compiling.

use std::sync::LazyLock;

use plylab_engine::board::{Position, Side};
use plylab_engine::rules::Rules;
use plylab_engine::search::{LOSE, WIN};

const SIZE: i64 = 8;
const PLAYABLE: u64 = 0x55aa_55aa_55aa_55aa;
const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

#[derive(Clone, Copy)]
pub struct PlainBoard<'a>(&'a Position);

struct PlainPiece {
    empty: bool,
    king: bool,
    white: bool,
}

impl<'a> PlainBoard<'a> {
    pub fn new(position: &'a Position) -> Self {
        Self(position)
    }

    #[inline(always)]
    fn at(self, row: i64, col: i64) -> PlainPiece {
        let has = |set: u64| set >> (row * SIZE + col) & 1 == 1;
        PlainPiece {
            empty: !has(self.occupied()),
            king: has(self.kings()),
            white: has(self.pieces(true)),
        }
    }

    fn pieces(self, white: bool) -> u64 {
        self.0.pieces(Side::from_top(white)).0[0]
    }

    fn kings(self) -> u64 {
        self.0.kings.0[0]
    }

    fn occupied(self) -> u64 {
        self.pieces(true) | self.pieces(false)
    }
}

/// Each square's row and column.
fn squares(set: u64) -> impl Iterator<Item = [i64; 2]> {
    let rest = std::iter::successors(Some(set), |rest| Some(rest & rest.wrapping_sub(1)));
    let bits = rest.take_while(|&rest| rest != 0).map(|rest| i64::from(rest.trailing_zeros()));
    bits.map(|bit| [bit / SIZE, bit % SIZE])
}

fn verdict(mine: i64, theirs: i64) -> f64 {
    (if mine == 0 {
        LOSE
    } else if theirs == 0 {
        WIN
    } else {
        mine - theirs
    }) as f64
}

#[inline(always)]
pub fn popcounts(board: PlainBoard, colour: bool) -> f64 {
    let worth =
        |pieces: u64| i64::from(pieces.count_ones() + 4 * (pieces & board.kings()).count_ones());
    verdict(worth(board.pieces(colour)), worth(board.pieces(!colour)))
}

#[inline(always)]
pub fn loops(board: PlainBoard, colour: bool) -> f64 {
    let (mut mine, mut theirs) = (0, 0);
    for i in 0..SIZE {
        for j in ((i + 1) % 2..SIZE).step_by(2) {
            let piece = board.at(i, j);
            if !piece.empty {
                let worth = if piece.king { 5 } else { 1 };
                if piece.white == colour { mine += worth } else { theirs += worth }
            }
        }
    }
    verdict(mine, theirs)
}

#[inline(always)]
pub fn tables(board: PlainBoard, colour: bool) -> f64 {
    const ADVANCE: [i64; 8] = [7, 0, 1, 2, 4, 6, 9, 0];
    const FILE: [i64; 8] = [4, 1, 2, 3, 3, 2, 1, 4];
    let friend_at =
        |i, j, white| inside(i, j) && !board.at(i, j).empty && board.at(i, j).white == white;
    let worth = |piece: &PlainPiece, i: i64, j: i64| {
        if piece.king {
            return 150 + FILE[j as usize];
        }
        let (advance, behind) = if piece.white { (i, i - 1) } else { (7 - i, i + 1) };
        let friends = [-1, 1].into_iter().filter(|side| friend_at(behind, j + side, piece.white));
        100 + FILE[j as usize] + ADVANCE[advance as usize] + 3 * friends.count() as i64
    };
    let (mut score, mut pieces) = (0, 0);
    for i in 0..SIZE {
        for j in 0..SIZE {
            let piece = board.at(i, j);
            if !piece.empty {
                pieces += 1;
                score += worth(&piece, i, j) * if piece.white == colour { 1 } else { -1 };
            }
        }
    }
    (score * 100 / (pieces + 76)) as f64
}

#[inline(always)]
pub fn sets(board: PlainBoard, colour: bool) -> f64 {
    (side(board, colour) - side(board, !colour)) as f64
}

#[inline(always)]
fn side(board: PlainBoard, white: bool) -> i64 {
    let count = |set: u64| i64::from(set.count_ones());
    let (pieces, home) = (board.pieces(white), if white { 0xff } else { 0xff << 56 });
    let (men, kings) = (pieces & !board.kings(), pieces & board.kings());
    let backed = if white { pieces << 7 | pieces << 9 } else { pieces >> 7 | pieces >> 9 };
    let (mut inland, mut stray) = (kings & !(FIRST_COLUMN | FIRST_COLUMN << 7), 0);
    while inland != 0 {
        let bit = i64::from(inland.trailing_zeros());
        stray += (bit / SIZE - bit % SIZE).abs();
        inland &= inland - 1;
    }
    let position = 6 * count(men & home) + 2 * count(men & backed) + mobility(board, white);
    100 * count(men) + 130 * count(kings) + position - stray
}

/// Counts plain steps here, and asks the rules only when there is a capture.
#[inline(always)]
fn mobility(board: PlainBoard, white: bool) -> i64 {
    let (own, enemies, vacant) =
        (board.pieces(white), board.pieces(!white), PLAYABLE ^ board.occupied());
    let (down, up) = if white { (own, own & board.kings()) } else { (own & board.kings(), own) };
    let jumps = |by: u32| (down << by & enemies) << by | (up >> by & enemies) >> by;
    let steps = |by: u32| (down << by & vacant).count_ones() + (up >> by & vacant).count_ones();
    if (jumps(7) | jumps(9)) & vacant == 0 {
        return (steps(7) + steps(9)).into();
    }
    static RULES: std::sync::LazyLock<Rules> = std::sync::LazyLock::new(Rules::default);
    RULES.mobility(board.0, Side::from_top(white)) as i64
}

fn inside(i: i64, j: i64) -> bool {
    (0..SIZE).contains(&i) && (0..SIZE).contains(&j)
}

fn chain(board: PlainBoard, i: i64, j: i64, white: bool) -> i64 {
    const STEPS: [[i64; 2]; 4] = [[1, -1], [1, 1], [-1, -1], [-1, 1]];
    let (mut longest, first) = (0, if white { 0 } else { 2 });
    for &[di, dj] in &STEPS[first..first + 2] {
        if inside(i + 2 * di, j + 2 * dj) {
            let over = board.at(i + di, j + dj);
            if !over.empty & (over.white != white) & board.at(i + 2 * di, j + 2 * dj).empty {
                longest = longest.max(1 + chain(board, i + 2 * di, j + 2 * dj, white));
            }
        }
    }
    longest
}

#[inline(always)]
pub fn chains(board: PlainBoard, colour: bool) -> f64 {
    let mut score = 0;
    for i in 0..SIZE {
        for j in ((i + 1) % 2..SIZE).step_by(2) {
            let piece = board.at(i, j);
            if piece.empty {
                continue;
            }
            let mut threat = match chain(board, i, j, piece.white) {
                0 => 0,
                1 => 4,
                2 | 3 => 9,
                _ => 15,
            };
            if piece.white != board.0.turn.is_top() {
                threat /= 2;
            }
            let value = threat + if piece.king { 16 } else { 10 };
            score += if piece.white == colour { value } else { -value };
        }
    }
    score as f64
}

#[inline(always)]
pub fn distances(board: PlainBoard, colour: bool) -> f64 {
    let places = |white: bool| {
        let mut found = Vec::with_capacity(16);
        for i in 0..SIZE {
            for j in 0..SIZE {
                if !board.at(i, j).empty && board.at(i, j).white == white {
                    found.push([i, j]);
                }
            }
        }
        found
    };
    let (mine, theirs) = (places(colour), places(!colour));
    let mut score = 10.0 * (mine.len() as f64 - theirs.len() as f64);
    if score > 0.0 {
        for [i, j] in mine.into_iter().filter(|&[i, j]| board.at(i, j).king) {
            let distance =
                |to: &[i64; 2]| (((i - to[0]).pow(2) + (j - to[1]).pow(2)) as f64).sqrt();
            score -= 0.25 * theirs.iter().map(distance).fold(99.0, f64::min);
        }
    }
    score
}

#[inline(always)]
pub fn records(board: PlainBoard, colour: bool) -> f64 {
    let side = |white: bool| {
        let mut pieces = Vec::with_capacity(16);
        pieces.extend(squares(board.pieces(white)).map(|[i, j]| (i, j, board.at(i, j).king)));
        let worth: i64 = pieces.iter().map(|&(.., king)| if king { 130 } else { 100 }).sum();
        let (behind, steps) =
            (if white { -1 } else { 1 }, |i| if white { i } else { SIZE - 1 - i });
        let advance: i64 = pieces.iter().filter(|piece| !piece.2).map(|piece| steps(piece.0)).sum();
        let is_friend =
            |i, j| inside(i, j) && !board.at(i, j).empty && board.at(i, j).white == white;
        let backed =
            pieces.iter().filter(|&&(i, j, _)| is_friend(i + behind, j - 1)).count() as i64;
        let hunts = pieces.iter().any(|&(i, _, king)| king && steps(i) < SIZE / 2);
        worth + 2 * advance + 5 * backed + if hunts { 3 } else { 0 }
    };
    (side(colour) - side(!colour)) as f64
}

#[inline(always)]
pub fn network(board: PlainBoard, colour: bool) -> f64 {
    /// The input's 128 rows, the bias, and the output's.
    static ROWS: LazyLock<Vec<[f64; 64]>> = LazyLock::new(|| {
        let noise =
            |seed: usize, j: usize| (((seed * 31 + j * j * 17) % 101) as f64 - 50.0) / 128.0;
        (0..130).map(|seed| std::array::from_fn(|j| noise(seed, j))).collect()
    });
    let (rows, [ours, theirs], kings) =
        (&*ROWS, [colour, !colour].map(|white| board.pieces(white)), board.kings());
    let mut hidden = rows[128];
    for (plane, set) in
        [ours & !kings, ours & kings, theirs & !kings, theirs & kings].into_iter().enumerate()
    {
        for [i, j] in squares(set) {
            let row = &rows[32 * plane + (4 * i + j / 2) as usize];
            hidden.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
        }
    }
    hidden.iter().zip(&rows[129]).fold(0.0, |value, (sum, weight)| value + sum.max(0.0) * weight)
}
