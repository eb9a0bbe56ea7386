//! The memory that one evaluator's compiled code works in.

use std::sync::Arc;

use plylab_engine::board::{Squares, Word};
use plylab_engine::rules::{Rules, Step};

use super::layers::Layers;
use crate::compile::heap::{HEADER, Heap};
use crate::compile::static_arrays::StaticArrays;
use crate::compile::tape::Tape;

const FIRST_ROOM: usize = 1 << 11;
/// Arrays are not freed during a call. One that makes more words than this is interpreted.
const MOST_ROOM: usize = 1 << 22;

/// Compiled code reads the public fields by their offsets.
pub struct Context {
    /// The address of `words`.
    pub base: usize,
    /// The words in use; more than `room` after a call that ran out.
    pub used: usize,
    /// The length of `words`.
    pub room: usize,
    /// Compiled calls give up rather than take the stack below this address.
    pub stack_floor: usize,
    /// For the functions that an entry point calls.
    pub ply: u64,
    /// From, to and captures, for `rateMove`.
    pub step: [u64; 3],
    /// The layers that this call has made.
    pub layers_made: usize,
    /// Whether a bounds check, which only tests add, has ever failed.
    pub out_of_bounds: bool,
    pub tape: Tape,
    pub(super) words: Vec<i64>,
    pub(super) tables: Arc<StaticArrays>,
    pub(super) rules: Rules,
    pub(super) square_count: usize,
    pub(super) layers: Layers,
    /// Each side's targets, as they were last found.
    pub(super) targets: [Squares; 2],
}

impl Context {
    pub fn new(tables: Arc<StaticArrays>, rules: Rules) -> Self {
        let words = tables.heap().words.to_vec();
        let mut context = Self {
            base: Default::default(),
            used: 0,
            room: 0,
            stack_floor: 0,
            ply: 0,
            step: Default::default(),
            layers_made: 0,
            out_of_bounds: false,
            tape: Tape::default(),
            words,
            tables,
            square_count: rules.geometry().square_count() as usize,
            rules,
            layers: Layers::new(),
            targets: [Squares::EMPTY; 2],
        };
        context.resize(FIRST_ROOM);
        context
    }

    pub fn set_step(&mut self, step: Step<Squares>) {
        self.step = [step.from.bit(), step.to.bit(), step.captured.count()].map(u64::from);
    }

    /// Enlarges the heap if that is why the last call gave up, and says whether to try again.
    pub fn make_room(&mut self) -> bool {
        let spare = self.room - self.tables.heap().words.len();
        let can_grow = std::mem::take(&mut self.used) > self.room && spare < MOST_ROOM;
        if can_grow {
            self.resize((4 * spare).min(MOST_ROOM));
        }
        can_grow
    }

    /// Leaves `spare` words after the tables.
    fn resize(&mut self, spare: usize) {
        self.room = self.tables.heap().words.len() + spare;
        self.words.resize(self.room, 0);
        self.base = self.words.as_mut_ptr().expose_provenance();
    }

    pub(super) fn heap(&self) -> Heap<'_> {
        Heap { words: &self.words, ..self.tables.heap() }
    }

    /// An empty array.
    pub(super) fn allocate(&mut self, capacity: usize) -> Option<i64> {
        let array = self.used;
        self.used += HEADER + capacity.min(MOST_ROOM) * self.heap().stride;
        let header = self.words.get_mut(array..self.used)?;
        header[..HEADER].copy_from_slice(&[0, capacity as i64]);
        Some(array as i64)
    }

    pub(super) fn has_item(&self, array: i64, index: i64) -> bool {
        let end = self.used.max(self.tables.heap().words.len()).min(self.room);
        let Some(&[length, capacity, ref columns @ ..]) = self.words.get(array as usize..end)
        else {
            return false;
        };
        let fits = usize::try_from(capacity).is_ok_and(|n| n <= columns.len() / self.heap().stride);
        fits && length <= capacity && (0..length).contains(&index)
    }

    pub(super) fn check(&mut self, is_in_bounds: bool) -> Option<i64> {
        self.out_of_bounds |= !is_in_bounds;
        is_in_bounds.then_some(0)
    }
}
