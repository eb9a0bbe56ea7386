//! The arrays that are known before any call.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use super::heap::{Heap, Kind, Level, Numbers, VIEW, column};
use crate::layers::LayerShape;
use crate::table::Cells;

/// Views, and the arrays with which every machine's heap starts. Equal ones are stored once.
pub struct StaticArrays {
    words: Vec<i64>,
    stride: usize,
    levels: Vec<Level>,
    /// Every array in `words`, in ascending order.
    arrays: Vec<i64>,
    known: HashMap<Vec<i64>, i64>,
    /// Each view by its numbers' address and its shape.
    views: HashMap<(usize, Vec<usize>), i64>,
}

impl StaticArrays {
    pub fn new(limbs: usize) -> Self {
        Self {
            words: Vec::new(),
            stride: 1 + limbs,
            levels: Vec::new(),
            arrays: Vec::new(),
            known: HashMap::new(),
            views: HashMap::new(),
        }
    }

    pub fn heap(&self) -> Heap<'_> {
        Heap { words: &self.words, stride: self.stride, levels: &self.levels }
    }

    /// The array whose items have these words, item by item.
    pub fn add(&mut self, items: Vec<i64>) -> i64 {
        *self.known.entry(items).or_insert_with_key(|items| {
            let (array, length) = (self.words.len() as i64, (items.len() / self.stride) as i64);
            self.words.extend([length, length]);
            for word in (0..self.stride).map(column) {
                self.words.extend(items.iter().skip(word).step_by(self.stride));
            }
            self.arrays.push(array);
            array
        })
    }

    /// A view of `numbers`, which are not copied; nothing if they are not all of one kind.
    pub fn view(&mut self, numbers: Numbers, shape: &[usize]) -> Option<i64> {
        let (kind, address) = match numbers.cells() {
            Cells::Ints(all) => (Kind::Int, all.as_ptr().expose_provenance()),
            Cells::Floats(all) => (Kind::Float, all.as_ptr().expose_provenance()),
            Cells::Mixed(_) => return None,
        };
        Some(*self.views.entry((address, shape.to_vec())).or_insert_with(|| {
            let view = VIEW * (1 + self.levels.len() as i64);
            for (depth, &length) in (1..).zip(shape) {
                let tag = if depth == shape.len() { kind } else { Kind::Array } as i64;
                let (length, span) =
                    (length as i64, shape[depth..].iter().product::<usize>() as i64);
                let (numbers, layer_shape) = (numbers.clone(), LayerShape::of(&shape[depth - 1..]));
                self.levels.push(Level { length, span, tag, address, numbers, layer_shape });
            }
            view
        }))
    }

    /// The arrays that one in `offsets` may be; nothing if it may be one made at run time.
    pub fn among(&self, offsets: RangeInclusive<i64>) -> Option<&[i64]> {
        let from = self.arrays.partition_point(|array| array < offsets.start());
        let to = self.arrays.partition_point(|array| array <= offsets.end());
        let is_known = *offsets.start() >= 0 && *offsets.end() < self.words.len() as i64;
        (is_known && from < to).then(|| &self.arrays[from..to])
    }
}
