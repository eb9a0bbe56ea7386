//! How compiled code lays arrays out in one run of words, with the constant tables first.
//!
//! An array is an offset into the run, where it has a length, a capacity and its items. An item is
//! a tag and enough words for a set. Since every item is tagged, what the compiler knows of an
//! array's type can widen without the array being rewritten.

use std::collections::HashMap;
use std::ops::RangeInclusive;

/// The words before an array's first item.
pub const HEADER: usize = 2;

/// What a value is at run time; the tag of an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unit,
    Bool,
    Int,
    Float,
    /// A string literal, as its number and, above bit 32, its length.
    Name,
    /// A string that only the log will see, as a bound on its length.
    Text,
    Array,
    Board,
    Grid,
    Row,
    /// A piece, as the square that it is read from.
    Piece,
    Set,
    Square,
    Step,
    Judge,
    /// `from..to`, as from, to and 1.
    Range,
    /// `range(from, to, step)`
    Steps,
    /// The same in floats.
    FloatSteps,
}

impl Kind {
    pub const ALL: [Self; 18] = {
        use Kind::*;
        [
            Unit, Bool, Int, Float, Name, Text, Array, Board, Grid, Row, Piece, Set, Square, Step,
            Judge, Range, Steps, FloatSteps,
        ]
    };

    pub const RANGES: [Self; 3] = [Self::Range, Self::Steps, Self::FloatSteps];

    pub fn of_tag(tag: i64) -> Self {
        Self::ALL[tag as usize]
    }

    /// The words of a value, besides its tag.
    pub fn width(self, limbs: usize) -> usize {
        match self {
            Self::Unit | Self::Board | Self::Grid | Self::Step | Self::Judge => 0,
            Self::Set => limbs,
            Self::Range | Self::Steps | Self::FloatSteps => 3,
            _ => 1,
        }
    }
}

/// A read-only view of arrays.
#[derive(Clone, Copy)]
pub struct Heap<'a> {
    pub words: &'a [i64],
    /// The words of one item.
    pub stride: usize,
}

impl<'a> Heap<'a> {
    pub fn length(self, array: usize) -> usize {
        self.words[array] as usize
    }

    pub fn items(self, array: usize) -> std::slice::ChunksExact<'a, i64> {
        self.words[array + HEADER..][..self.length(array) * self.stride].chunks_exact(self.stride)
    }

    /// A measure of what copying an array costs the interpreter: about one for each item.
    pub fn weigh(self, array: usize) -> i64 {
        let inner = self.items(array).filter(|item| item[0] == Kind::Array as i64);
        ARRAY_WEIGHT
            + self.words[array]
            + inner.map(|item| self.weigh(item[1] as usize)).sum::<i64>()
    }
}

/// What an empty array weighs.
pub const ARRAY_WEIGHT: i64 = 3;

/// The arrays that are known before any call. Equal ones are stored once.
#[derive(Debug)]
pub struct Tables {
    words: Vec<i64>,
    stride: usize,
    /// Every array, in ascending order.
    arrays: Vec<usize>,
    known: HashMap<Vec<i64>, usize>,
}

impl Tables {
    pub fn new(limbs: usize) -> Self {
        Self { words: Vec::new(), stride: 1 + limbs, arrays: Vec::new(), known: HashMap::new() }
    }

    pub fn heap(&self) -> Heap<'_> {
        Heap { words: &self.words, stride: self.stride }
    }

    /// The array whose items have these words.
    pub fn add(&mut self, items: Vec<i64>) -> i64 {
        *self.known.entry(items).or_insert_with_key(|items| {
            let (array, length) = (self.words.len(), (items.len() / self.stride) as i64);
            self.words.extend([length, length].iter().chain(items));
            self.arrays.push(array);
            array
        }) as i64
    }

    /// The tables that an array in `offsets` may be; nothing if it may be one made at run time.
    pub fn among(&self, offsets: RangeInclusive<i64>) -> Option<&[usize]> {
        let (first, last) = (usize::try_from(*offsets.start()).ok()?, *offsets.end() as usize);
        let from = self.arrays.partition_point(|&array| array < first);
        let to = self.arrays.partition_point(|&array| array <= last);
        (last < self.words.len() && from < to).then(|| &self.arrays[from..to])
    }
}
