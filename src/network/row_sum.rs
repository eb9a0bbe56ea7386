//! A network's first layer: the sum of a row of weights for each square of some sets.

use crate::kernels::{Kernel, Kernels, Simd};
use crate::matrix::{Block, ONE, Rows, RowsId, flat, flat_mut};

/// Sets of squares, as bitboards.
#[derive(Clone, Copy)]
pub struct Sets<'a> {
    /// The board's playable squares, in as many words as a set has.
    pub playable: &'a [u64],
    /// One set after another.
    pub words: &'a [u64],
}

impl Sets<'_> {
    /// Calls `visit` with the row of each square, set after set.
    #[inline(always)]
    pub(crate) fn for_each_row(self, mut visit: impl FnMut(usize)) {
        let mut first_row = 0;
        for (&word, &playable) in self.words.iter().zip(self.playable.iter().cycle()) {
            let mut left = word & playable;
            while left != 0 {
                visit(first_row + place_of_lowest(left, playable));
                left &= left - 1;
            }
            first_row += playable.count_ones() as usize;
        }
    }
}

/// How many playable squares come before the lowest of `squares`.
#[inline(always)]
fn place_of_lowest(squares: u64, playable: u64) -> usize {
    (!squares & (squares - 1) & playable).count_ones() as usize
}

pub struct RowSum<'a> {
    pub sets: Sets<'a>,
    pub rows: Rows<'a>,
    pub bias: Option<Rows<'a>>,
}

impl RowSum<'_> {
    #[inline(always)]
    fn tables(&self) -> (RowsId, Option<RowsId>) {
        (self.rows.id(), self.bias.map(Rows::id))
    }

    /// The slow way, from scratch, for sums that may be too large for a [`RunningSum`].
    #[cold]
    pub fn in_32_bits(&self, sums: &mut Vec<i32>, clipped: &mut [Block]) {
        sums.clear();
        sums.resize(self.rows.columns(), 0);
        let mut add = |row: &[i16]| {
            sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += i32::from(weight));
        };
        self.bias.into_iter().for_each(|bias| add(bias.row(0)));
        self.sets.for_each_row(|row| add(self.rows.row(row)));
        for (clipped, &sum) in flat_mut(clipped).iter_mut().zip(&*sums) {
            *clipped = sum.clamp(0, ONE.into()) as i16;
        }
    }
}

/// The last sum that was asked for. The next position in a search usually differs in a few
/// squares, so only their rows need be added or taken away.
#[derive(Debug, Default)]
pub struct RunningSum {
    /// The rows and the bias that it is a sum of.
    tables: Option<(RowsId, Option<RowsId>)>,
    sets: Vec<u64>,
    /// These wrap around, and so are right again once the true sums fit.
    sums: Vec<Block>,
    /// The total of each of its rows' largest weights, which no true sum can exceed.
    bound: i32,
    /// Has room for every row, and lists those that an update changes by their first blocks: the
    /// rows to add from its start, and the rows to take away from its end.
    changes: Vec<u32>,
}

/// The rows that an update adds, and those that it takes away.
#[derive(Clone, Copy)]
struct Changes {
    added: usize,
    removed: usize,
    /// The squares that the sets then hold.
    held: usize,
}

impl RunningSum {
    #[inline(always)]
    pub fn update(&mut self, kernels: Kernels, sum: &RowSum<'_>, clipped: &mut [Block]) {
        kernels.run(Update { running: self, sum, clipped });
    }

    #[inline(always)]
    pub fn surely_fits(&self) -> bool {
        self.bound <= i16::MAX.into()
    }

    #[inline(always)]
    pub fn sums(&self) -> &[i16] {
        flat(&self.sums)
    }

    /// Becomes the sum for empty sets.
    fn start_again(&mut self, sum: &RowSum<'_>) {
        self.tables = Some(sum.tables());
        self.changes.resize(sum.rows.count() + 1, 0);
        self.sets.clear();
        self.sets.resize(sum.sets.words.len(), 0);
        self.sums.clear();
        match sum.bias {
            Some(bias) => self.sums.extend_from_slice(bias.blocks()),
            None => self.sums.resize(sum.rows.width(), Block::default()),
        }
        self.bound = sum.bias.map_or(0, |bias| bias.largest()[0].into());
    }

    /// Takes on the sets of `sum`, and lists the rows that this changes.
    #[inline(always)]
    fn find_changes(&mut self, RowSum { sets, rows, .. }: &RowSum<'_>) -> Changes {
        let (width, largest, list) = (rows.width(), rows.largest(), &mut self.changes[..]);
        let (mut front, mut back) = (0, list.len() - 1);
        let (mut first_row, mut held, mut bound) = (0, 0, self.bound);
        let words = self.sets.iter_mut().zip(sets.words);
        for ((old, &new), &playable) in words.zip(sets.playable.iter().cycle()) {
            let mut left = (std::mem::replace(old, new) ^ new) & playable;
            while left != 0 {
                // Which way a square changes cannot be predicted. So its row is written at both
                // ends, and only one of them moves on.
                let is_added = (new >> left.trailing_zeros() & 1) as usize;
                let row = first_row + place_of_lowest(left, playable);
                (list[front], list[back]) = ((row * width) as u32, (row * width) as u32);
                (front, back) = (front + is_added, back + is_added - 1);
                bound += (2 * is_added as i32 - 1) * i32::from(largest[row]);
                left &= left - 1;
            }
            first_row += playable.count_ones() as usize;
            held += new.count_ones() as usize;
        }
        self.bound = bound;
        Changes { added: front, removed: list.len() - 1 - back, held }
    }
}

struct Update<'a> {
    running: &'a mut RunningSum,
    sum: &'a RowSum<'a>,
    clipped: &'a mut [Block],
}

impl Kernel for Update<'_> {
    #[inline(always)]
    fn run(mut self, simd: impl Simd) {
        let (running, sum) = (&mut *self.running, self.sum);
        let is_same = running.tables == Some(sum.tables());
        if !is_same || running.sets.len() != sum.sets.words.len() {
            running.start_again(sum);
        }
        let mut changes = running.find_changes(sum);
        if changes.added + changes.removed > changes.held {
            running.start_again(sum);
            changes = running.find_changes(sum);
        }
        let mut done = self.in_tiles::<16, _>(simd, changes, 0);
        if done < self.clipped.len() {
            done = self.in_tiles::<8, _>(simd, changes, done);
            done = self.in_tiles::<4, _>(simd, changes, done);
            done = self.in_tiles::<2, _>(simd, changes, done);
            self.in_tiles::<1, _>(simd, changes, done);
        }
    }
}

impl Update<'_> {
    /// Applies the changes to the blocks after the first `done`, holding `N` at a time in
    /// registers. Gives how many are then done.
    #[inline(always)]
    fn in_tiles<const N: usize, S: Simd>(
        &mut self,
        simd: S,
        changes: Changes,
        mut done: usize,
    ) -> usize {
        let RunningSum { sums, changes: list, .. } = &mut *self.running;
        let rows = self.sum.rows.blocks();
        while let Some(sums) = sums[done..].first_chunk_mut::<N>() {
            let mut tile = [simd.load(&sums[0]); N];
            for (units, block) in tile.iter_mut().zip(&*sums) {
                *units = simd.load(block);
            }
            for &row in &list[list.len() - changes.removed..] {
                for (units, block) in tile.iter_mut().zip(&rows[row as usize + done..][..N]) {
                    *units = simd.subtract(*units, simd.load(block));
                }
            }
            for &row in &list[..changes.added] {
                for (units, block) in tile.iter_mut().zip(&rows[row as usize + done..][..N]) {
                    *units = simd.add(*units, simd.load(block));
                }
            }
            for (block, units) in sums.iter_mut().zip(tile) {
                *block = simd.store(units);
            }
            for (clipped, block) in self.clipped[done..][..N].iter_mut().zip(&*sums) {
                *clipped = simd.store(simd.clip(simd.load(block)));
            }
            done += N;
        }
        done
    }
}
