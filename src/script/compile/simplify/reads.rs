//! What is known of a read from an array that exists before any call.

use super::range::Range;
use super::simplifier::Simplifier;
use crate::compile::heap::Level;
use crate::compile::ir::{LevelPart, Op, Routine};
use crate::table::Cells;

/// How many items of a table are read to bound one of them.
const LONGEST_SCAN: usize = 4_096;

fn hull(words: impl IntoIterator<Item = i64>) -> Option<Range> {
    words.into_iter().map(Range::only).reduce(Range::hull)
}

fn part_of(level: &Level, part: LevelPart) -> i64 {
    match part {
        LevelPart::Length => level.length,
        LevelPart::Span => level.span,
        LevelPart::Tag => level.tag,
    }
}

impl Simplifier<'_, '_> {
    pub(super) fn table_constant(&mut self, op: Op, constants: &[i64]) -> Option<i64> {
        let heap = self.work.tables.heap();
        let known = |array| self.work.tables.among(array..=array).map(|_| array);
        match (op, constants) {
            (Op::Length, &[array]) => Some(heap.length(known(array)?) as i64),
            (Op::Item(word), &[array, index]) => {
                heap.column(known(array)?, word.into()).get(index as usize).copied()
            }
            (Op::Level(part), &[level]) => Some(part_of(heap.level(level)?, part)),
            (Op::Entry, &[level, place]) => heap.level(level)?.numbers.word(place as usize),
            (Op::Routine(Routine::Weigh), &[array, to_read]) => {
                let weight = heap.weigh(known(array)?, to_read != 0);
                self.work.steps += weight as usize / 32;
                Some(weight)
            }
            (Op::NewArray { frozen: true }, _) => Some(self.work.tables.add(constants.to_vec())),
            _ => None,
        }
    }

    /// The bounds of what `op` reads, if that can only be from such an array.
    pub(super) fn table_range(&mut self, op: Op, ranges: &[Range]) -> Option<Range> {
        let (heap, first) = (self.work.tables.heap(), *ranges.first()?);
        let arrays = || self.work.tables.among(first.low..=first.high);
        let words: Vec<i64> = match op {
            Op::Entry => return self.entry_range(first.constant()?, ranges[1]),
            Op::Level(part) => {
                let levels = first.overlap(Range::new(1, heap.levels.len() as i64))?;
                let levels = (levels.low..=levels.high).filter_map(|number| heap.level(number));
                levels.map(|level| part_of(level, part)).take(LONGEST_SCAN).collect()
            }
            Op::Length => arrays()?
                .iter()
                .map(|&array| heap.length(array) as i64)
                .take(LONGEST_SCAN)
                .collect(),
            Op::Item(word) => {
                let indexes = ranges[1].overlap(Range::new(0, i64::MAX))?;
                let arrays = arrays().filter(|arrays| arrays.len() < LONGEST_SCAN)?;
                self.work.steps += arrays.len() / 16;
                let columns = arrays.iter().map(|&array| heap.column(array, word.into()).iter());
                let read = columns
                    .flat_map(|all| all.take(indexes.high as usize + 1).skip(indexes.low as usize));
                read.copied().take(LONGEST_SCAN).collect()
            }
            _ => return None,
        };
        self.work.steps += words.len() / 16;
        (words.len() < LONGEST_SCAN).then(|| hull(words))?
    }

    fn entry_range(&mut self, level: i64, places: Range) -> Option<Range> {
        let Cells::Ints(all) = self.work.tables.heap().level(level)?.numbers.cells() else {
            return None;
        };
        let places = places.overlap(Range::new(0, all.len() as i64 - 1))?;
        let read = &all[places.low as usize..=places.high as usize];
        if read.len() < LONGEST_SCAN {
            self.work.steps += read.len() / 16;
            return hull(read.iter().copied());
        }
        *self.work.level_bounds.entry(level).or_insert_with(|| hull(all.iter().copied()))
    }
}
