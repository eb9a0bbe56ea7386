//! How compiled code lays arrays out.
//!
//! Most arrays are an offset into one run of words, the heap. There an array has a length, a
//! capacity, and then a column of that capacity for each word of its items: the first words, the
//! tags, and any further limbs of sets. Since every item is tagged, what the compiler knows of an
//! array's type can widen without the array being rewritten.
//!
//! A constant table of integers or of floats is read where it already lies. It, or a row of it, is
//! a *view*: the number of a [`Level`] above bit 32, and below that the place of its first number.

use std::sync::Arc;

use crate::api::Builtin;
use crate::layers::LayerShape;
use crate::reserved::{self, Receiver};
use crate::table::{Cells, ConstantTable};

/// The words before an array's first column.
pub const HEADER: usize = 2;
/// The lowest view. Every offset into the heap is below it.
pub const VIEW: i64 = 1 << 32;

// What values weigh: about the items of an array that take as much of the interpreter's memory.
pub const ARRAY_WEIGHT: i64 = 3;
pub const RECORD_WEIGHT: i64 = 10;
pub const FIELD_WEIGHT: i64 = 3;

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
    /// A network's layer, as a [`LayerWord`].
    Layer,
    /// `from..to`, as from, to, and whether it was written `from..=to - 1`.
    Range,
    /// `range(from, to, step)`
    Steps,
    /// The same in floats.
    FloatSteps,
    /// An object map. Its fields are values of their own, except in an array: there it is an
    /// offset, like an array's, and its fields are items.
    Record,
    /// A field that a record lacks.
    Absent,
    /// What `catch` is given for an error that the script did not throw.
    Error,
}

impl Kind {
    pub const ALL: [Self; 22] = {
        use Kind::*;
        [
            Unit, Bool, Int, Float, Name, Text, Array, Board, Grid, Row, Piece, Set, Square, Step,
            Judge, Layer, Range, Steps, FloatSteps, Record, Absent, Error,
        ]
    };

    pub const RANGES: [Self; 3] = [Self::Range, Self::Steps, Self::FloatSteps];

    pub fn of_tag(tag: i64) -> Self {
        Self::ALL[tag as usize]
    }

    /// The kind on which a reserved method is the API's, and not the script's own.
    pub fn reserving(method: Builtin) -> Self {
        match reserved::receiver(method).expect("the method is reserved") {
            Receiver::Board => Self::Board,
            Receiver::Set => Self::Set,
            Receiver::Judge => Self::Judge,
        }
    }

    /// What `type_of` gives. Rhai has several types of range, which are not told apart here.
    pub fn type_name(self) -> Option<&'static str> {
        Some(match self {
            Self::Unit | Self::Absent => "()",
            Self::Bool => "bool",
            Self::Int => "i64",
            Self::Float => "f64",
            Self::Name | Self::Text => "string",
            Self::Array => "array",
            Self::Record | Self::Error => "map",
            Self::Board => "Board",
            Self::Grid => "Grid",
            Self::Row => "Row",
            Self::Piece => "Piece",
            Self::Set => "Set",
            Self::Square => "Square",
            Self::Step => "Step",
            Self::Judge => "Judge",
            Self::Layer => "Layer",
            Self::Range | Self::Steps | Self::FloatSteps => return None,
        })
    }

    /// The words of a value, besides its tag.
    pub fn width(self, limbs: usize) -> usize {
        match self {
            Self::Unit | Self::Board | Self::Grid | Self::Step | Self::Judge => 0,
            Self::Record | Self::Absent | Self::Error => 0,
            Self::Set => limbs,
            Self::Range | Self::Steps | Self::FloatSteps => 3,
            _ => 1,
        }
    }
}

/// The word that stands for a layer: its units above bit 32, then its place among the layers that
/// the call has made, and in the lowest bit whether it is clipped.
#[derive(Clone, Copy)]
pub struct LayerWord(pub i64);

impl LayerWord {
    pub const CLIPPED: i64 = 1;
    pub const UNITS_SHIFT: i64 = 32;

    pub fn new(place: usize, units: usize) -> Self {
        Self((units as i64) << Self::UNITS_SHIFT | (place as i64) << 1)
    }

    pub fn units(self) -> usize {
        (self.0 >> Self::UNITS_SHIFT) as usize
    }

    pub fn place(self) -> usize {
        (self.0 as u32 >> 1) as usize
    }

    pub fn is_clipped(self) -> bool {
        self.0 & Self::CLIPPED != 0
    }
}

/// A tag, and then a value's words.
pub type Item = [i64; 5];

/// The column for one word of an array's items, the tag being word 0.
pub fn column(word: usize) -> usize {
    if word < 2 { 1 - word } else { word }
}

/// The numbers that views look at.
#[derive(Clone)]
pub enum Numbers {
    Script(ConstantTable),
    /// Those that the compiler has worked out for itself.
    Lookup(Arc<[i64]>),
}

impl Numbers {
    pub fn cells(&self) -> Cells<'_> {
        match self {
            Self::Script(table) => table.cells(),
            Self::Lookup(numbers) => Cells::Ints(numbers),
        }
    }

    pub fn word(&self, place: usize) -> Option<i64> {
        match self.cells() {
            Cells::Ints(numbers) => numbers.get(place).copied(),
            Cells::Floats(numbers) => Some(numbers.get(place)?.to_bits() as i64),
            Cells::Mixed(_) => None,
        }
    }
}

/// One dimension of a table of numbers. The next dimension is the next level. Compiled code reads
/// the words by their offsets.
pub struct Level {
    pub length: i64,
    /// The numbers in each item.
    pub span: i64,
    /// The tag of each item.
    pub tag: i64,
    /// Where the numbers are.
    pub address: usize,
    pub numbers: Numbers,
    /// The shape of one of its views, if a layer could use that.
    pub layer_shape: Option<LayerShape>,
}

/// Reads arrays of both sorts.
#[derive(Clone, Copy)]
pub struct Heap<'a> {
    pub words: &'a [i64],
    /// The words of one item.
    pub stride: usize,
    /// Level 1 comes first.
    pub levels: &'a [Level],
}

impl<'a> Heap<'a> {
    pub fn level(self, number: i64) -> Option<&'a Level> {
        self.levels.get(usize::try_from(number).ok()?.checked_sub(1)?)
    }

    /// The level of an array that is a view.
    pub fn viewed(self, array: i64) -> Option<&'a Level> {
        self.level(array >> 32)
    }

    pub fn length(self, array: i64) -> usize {
        self.viewed(array).map_or_else(|| self.words[array as usize], |level| level.length) as usize
    }

    /// Where one word of an array's first item is in the heap.
    pub fn start(self, array: i64, word: usize) -> usize {
        array as usize + HEADER + column(word) * self.words[array as usize + 1] as usize
    }

    /// One word of each item of an array in the heap.
    #[inline]
    pub fn column(self, array: i64, word: usize) -> &'a [i64] {
        &self.words[self.start(array, word)..][..self.words[array as usize] as usize]
    }

    /// Whether every item of an array in the heap is of this kind.
    pub fn holds_only(self, array: i64, kind: Kind) -> bool {
        self.column(array, 0).iter().all(|&tag| tag == kind as i64)
    }

    #[inline]
    pub fn item(self, array: i64, index: usize) -> Item {
        let mut item = Item::default();
        match self.viewed(array) {
            Some(level) if level.tag == Kind::Array as i64 => {
                item[..2].copy_from_slice(&[level.tag, array + VIEW + index as i64 * level.span]);
            }
            Some(level) => {
                let number = level.numbers.word((array % VIEW) as usize + index);
                item[..2].copy_from_slice(&[level.tag, number.expect("a view is of numbers")]);
            }
            None => (0..self.stride).for_each(|word| item[word] = self.column(array, word)[index]),
        }
        item
    }

    pub fn items(self, array: i64) -> impl Iterator<Item = Item> {
        (0..self.length(array)).map(move |index| self.item(array, index))
    }

    /// The weight of `levels` of arrays in the heap, at least two, of which the innermost hold no
    /// array or record. It need not look at their items.
    pub fn weigh_grid(self, array: i64, levels: i64) -> i64 {
        let rows = self.column(array, 1).iter();
        let inside: i64 = match levels {
            2 => rows.map(|&row| ARRAY_WEIGHT + self.words[row as usize]).sum(),
            _ => rows.map(|&row| self.weigh_grid(row, levels - 1)).sum(),
        };
        ARRAY_WEIGHT + self.length(array) as i64 + inside
    }

    /// What an array costs the interpreter: to copy, which shares views, or `to_read` in full.
    pub fn weigh(self, array: i64, to_read: bool) -> i64 {
        if let Some(level) = self.viewed(array) {
            return if to_read { ARRAY_WEIGHT + level.length * level.span } else { ARRAY_WEIGHT };
        }
        let items = self.column(array, 0).iter().zip(self.column(array, 1));
        let inside = items.map(|(&tag, &inner)| match Kind::of_tag(tag) {
            Kind::Array => self.weigh(inner, to_read),
            Kind::Record => {
                RECORD_WEIGHT
                    + FIELD_WEIGHT * self.length(inner) as i64
                    + self.weigh(inner, to_read)
            }
            _ => 0,
        });
        ARRAY_WEIGHT + self.length(array) as i64 + inside.sum::<i64>()
    }
}
