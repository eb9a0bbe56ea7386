//! The routines on arrays. One that is changed is in the heap; one that is read may be a view.

use plylab_engine::board::{Position, Square};

use super::context::Context;
use crate::compile::heap::{HEADER, Item, Kind, VIEW};
use crate::maths;
use crate::table::Cells;

impl Context {
    fn column_mut(&mut self, array: i64, word: usize) -> &mut [i64] {
        let (start, length) = (self.heap().start(array, word), self.heap().length(array));
        &mut self.words[start..][..length]
    }

    /// Does the same to each column.
    pub(super) fn rearrange(&mut self, array: i64, change: impl Fn(&mut [i64])) -> i64 {
        (0..self.heap().stride).for_each(|word| change(self.column_mut(array, word)));
        array
    }

    /// Lengthens an array that has the room, and gives the length that it had.
    fn lengthen(&mut self, array: i64, more: usize) -> usize {
        self.words[array as usize] += more as i64;
        self.words[array as usize] as usize - more
    }

    pub(super) fn reserve(&mut self, array: i64, more: usize) -> Option<i64> {
        let length = self.heap().length(array);
        if length + more <= self.words[array as usize + 1] as usize {
            return Some(array);
        }
        let moved = self.allocate((length + more).max(2 * length))?;
        self.add_items(moved, array, 0, length);
        Some(moved)
    }

    /// Adds `count` items of `source` to an array that has room, sharing whatever is inside them.
    fn add_items(&mut self, array: i64, source: i64, start: usize, count: usize) {
        let end = self.lengthen(array, count);
        let Some(level) = self.tables.heap().viewed(source) else {
            for word in 0..self.heap().stride {
                let from = self.heap().start(source, word) + start;
                let to = self.heap().start(array, word) + end;
                self.words.copy_within(from..from + count, to);
            }
            return;
        };
        let [tags, words] = [0, 1].map(|word| self.heap().start(array, word) + end);
        self.words[tags..][..count].fill(level.tag);
        let (words, first) = (&mut self.words[words..][..count], (source % VIEW) as usize + start);
        match level.numbers.cells() {
            Cells::Ints(all) if level.tag == Kind::Int as i64 => {
                words.copy_from_slice(&all[first..][..count]);
            }
            Cells::Floats(all) if level.tag == Kind::Float as i64 => {
                words
                    .iter_mut()
                    .zip(&all[first..])
                    .for_each(|(word, x)| *word = x.to_bits() as i64);
            }
            _ => {
                let rows = (start..).map(|index| self.tables.heap().item(source, index)[1]);
                words.iter_mut().zip(rows).for_each(|(word, row)| *word = row);
            }
        }
    }

    /// Gives the items from `start` on their own copies of the arrays and records inside them.
    fn unshare(&mut self, array: i64, start: usize) -> Option<i64> {
        let [tags, words] = [0, 1].map(|word| self.heap().start(array, word));
        for index in start..self.heap().length(array) {
            if is_nested(self.words[tags + index], self.words[words + index]) {
                self.words[words + index] = self.extract(self.words[words + index], 0, i64::MAX)?;
            }
        }
        Some(array)
    }

    pub(super) fn extract(&mut self, source: i64, start: i64, most: i64) -> Option<i64> {
        let length = self.heap().length(source);
        let start = maths::nearest_place(length, start);
        let count = (length - start).min(most.max(0) as usize);
        let copy = self.allocate(count)?;
        self.add_items(copy, source, start, count);
        if source >= VIEW { Some(copy) } else { self.unshare(copy, 0) }
    }

    pub(super) fn pad(&mut self, array: i64, length: i64, holder: i64) -> Option<i64> {
        let more = (length.max(0) as usize).saturating_sub(self.heap().length(array));
        let (array, item) = (self.reserve(array, more)?, self.heap().item(holder, 0));
        let end = self.lengthen(array, more);
        (0..self.heap().stride)
            .for_each(|word| self.column_mut(array, word)[end..].fill(item[word]));
        if more > 0 && is_nested(item[0], item[1]) {
            let (first, size) = self.replicate(item[1], more)?;
            let copies = self.column_mut(array, 1)[end..].iter_mut().zip(0..);
            copies.for_each(|(word, index)| *word = (first + index * size) as i64);
        }
        Some(array)
    }

    /// Makes `count` copies of an array and all inside it, one after another. Gives where the first
    /// is, and the words of each. Only that one is built; the rest are its words, copied in bulk.
    fn replicate(&mut self, source: i64, count: usize) -> Option<(usize, usize)> {
        let first = self.extract(source, 0, i64::MAX)? as usize;
        let size = self.used - first;
        self.used = first + count * size;
        let block = self.words.get_mut(first..self.used)?;
        let mut done = size;
        while done < block.len() {
            block.copy_within(..done.min(block.len() - done), done);
            done *= 2;
        }
        // The copies still refer to the arrays inside the first, and each must have its own.
        let mut array = first;
        while array < first + size {
            let [tags, words] = [0, 1].map(|word| self.heap().start(array as i64, word));
            for index in 0..self.heap().length(array as i64) {
                if is_nested(self.words[tags + index], self.words[words + index]) {
                    for shift in (1..count).map(|copy| copy * size) {
                        self.words[words + index + shift] += shift as i64;
                    }
                }
            }
            array += HEADER + self.words[array + 1] as usize * self.heap().stride;
        }
        Some((first, size))
    }

    pub(super) fn append(&mut self, array: i64, more: i64) -> Option<i64> {
        let (end, count) = (self.heap().length(array), self.heap().length(more));
        let array = self.reserve(array, count)?;
        self.add_items(array, more, 0, count);
        self.unshare(array, end)
    }

    pub(super) fn insert(&mut self, array: i64, index: i64, holder: i64) -> Option<i64> {
        let place = maths::nearest_place(self.heap().length(array), index);
        let array = self.append(array, holder)?;
        Some(self.rearrange(array, |column| column[place..].rotate_right(1)))
    }

    pub(super) fn remove(&mut self, array: i64, place: usize) -> i64 {
        self.rearrange(array, |column| column.copy_within(place + 1.., place));
        self.words[array as usize] -= 1;
        array
    }

    pub(super) fn sort(&mut self, array: i64) -> Option<i64> {
        let all = |kind| self.heap().holds_only(array, kind);
        let (start, length) = (self.heap().start(array, 1), self.heap().length(array));
        let float = |word: &i64| self.tape.value(f64::from_bits(*word as u64));
        match (all(Kind::Int), all(Kind::Float)) {
            (true, _) => self.words[start..][..length].sort_unstable(),
            (_, true) => {
                self.words[start..][..length].sort_by(|x, y| maths::order(float(x), float(y)))
            }
            _ => return None,
        }
        Some(array)
    }

    pub(super) fn dedup(&mut self, array: i64, position: &Position) -> Option<i64> {
        let mut kept = self.heap().length(array).min(1);
        for index in 1..self.heap().length(array) {
            let [item, last] = [index, kept - 1].map(|index| self.heap().item(array, index));
            if !equal(self, position, item, last)? {
                self.rearrange(array, |column| column[kept] = column[index]);
                kept += 1;
            }
        }
        self.words[array as usize] = kept as i64;
        Some(array)
    }
}

/// Whether an item has parts in the heap.
fn is_nested(tag: i64, word: i64) -> bool {
    tag == Kind::Record as i64 || (tag == Kind::Array as i64 && word < VIEW)
}

pub fn find(cx: &Context, position: &Position, array: i64, holder: i64) -> Option<i64> {
    let wanted = cx.heap().item(holder, 0);
    if wanted[0] == Kind::Int as i64 && array < VIEW && cx.heap().holds_only(array, Kind::Int) {
        let found = cx.heap().column(array, 1).iter().position(|&n| n == wanted[1]);
        return Some(found.map_or(0, |at| at as i64 + 1));
    }
    for (after, item) in (1..).zip(cx.heap().items(array)) {
        if equal(cx, position, item, wanted)? {
            return Some(after);
        }
    }
    Some(0)
}

pub fn equal_arrays(cx: &Context, position: &Position, a: i64, b: i64) -> Option<bool> {
    Some(cx.heap().length(a) == cx.heap().length(b) && equal_items(cx, position, a, b)?)
}

/// The shorter of two records lacks the fields past its end.
fn equal_items(cx: &Context, position: &Position, a: i64, b: i64) -> Option<bool> {
    let padded = |array| cx.heap().items(array).chain(std::iter::repeat([Kind::Absent as i64; 5]));
    for (a, b) in padded(a).zip(padded(b)).take(cx.heap().length(a).max(cx.heap().length(b))) {
        if !equal(cx, position, a, b)? {
            return Some(false);
        }
    }
    Some(true)
}

/// Rhai's `==` on two items; nothing for a string or an error whose contents are not kept.
fn equal(cx: &Context, position: &Position, a: Item, b: Item) -> Option<bool> {
    use Kind::*;
    let number = |item: Item| match Kind::of_tag(item[0]) {
        Int => item[1] as f64,
        _ => cx.tape.value(f64::from_bits(item[1] as u64)),
    };
    let piece = |item: Item| position.piece_on(self::Square::from_bit(item[1] as u32));
    Some(match (Kind::of_tag(a[0]), Kind::of_tag(b[0])) {
        (Int, Int) | (Bool, Bool) | (Name, Name) | (Square, Square) => a[1] == b[1],
        (Int | Float, Int | Float) => maths::nearly_equal(number(a), number(b)),
        (Unit, Unit) | (Absent, Absent) => true,
        (Set, Set) => a == b,
        (Piece, Piece) => piece(a) == piece(b),
        (Array, Array) => equal_arrays(cx, position, a[1], b[1])?,
        (Record, Record) => equal_items(cx, position, a[1], b[1])?,
        (Text | Name, Text | Name) | (Error | Record, Error | Record) => return None,
        _ => false,
    })
}
