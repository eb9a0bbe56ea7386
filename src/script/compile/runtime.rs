//! What compiled code calls on: the memory of one evaluator, and the routines too long to inline.

use std::cmp::Ordering;

use super::heap::{HEADER, Heap, Kind};
use super::ir::{Op, Routine};
use crate::board::{Position, Side, Square, Squares, Word};
use crate::rules::{Rules, Step};
use crate::script::maths;

const FIRST_ROOM: usize = 1 << 11;
/// Arrays are not freed during a call. One that needs more words than this is interpreted.
const MOST_ROOM: usize = 1 << 22;

pub type RoutineCode = extern "C" fn(&mut Context, &Position, i64, i64, i64) -> i64;

/// Makes a [`RoutineCode`] of an expression that is `None` to give up.
macro_rules! routine {
    (|$context:pat_param, $position:pat_param, $a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {{
        extern "C" fn code(
            $context: &mut Context,
            $position: &Position,
            $a: i64,
            $b: i64,
            $c: i64,
        ) -> i64 {
            let result: Option<usize> = $body;
            result.map_or(-1, |word| word as i64)
        }
        code
    }};
}

pub fn code_of(routine: Routine) -> RoutineCode {
    use Routine::*;
    match routine {
        Mobility => routine!(|cx, position, top, _, _| {
            Some(cx.rules.mobility(position, Side::from_top(top != 0)) as usize)
        }),
        Weigh => routine!(|cx, _, a, _, _| Some(cx.heap().weigh(a as usize) as usize)),
        Extract => routine!(|cx, _, a, from, most| cx.extract(a as usize, from, most)),
        Reserve => routine!(|cx, _, a, more, _| cx.reserve(a as usize, more as usize)),
        Pad => {
            routine!(|cx, _, a, length, item| cx.pad(a as usize, length, item as usize))
        }
        Append => routine!(|cx, _, a, b, _| cx.append(a as usize, b as usize)),
        Insert => routine!(|cx, _, a, at, item| cx.insert(a as usize, at, item as usize)),
        Remove => routine!(|cx, _, a, at, _| Some(cx.remove(a as usize, at as usize))),
        Reverse => routine!(|cx, _, a, _, _| Some(cx.reverse(a as usize))),
        Sort => routine!(|cx, _, a, _, _| cx.sort(a as usize)),
        Dedup => routine!(|cx, position, a, _, _| cx.dedup(a as usize, position)),
        Find => routine!(|cx, position, a, item, _| {
            find(cx.heap(), position, a as usize, item as usize)
        }),
        CheckBounds => routine!(|cx, _, a, at, _| cx.check_bounds(a as usize, at as usize)),
        Equal => routine!(|cx, position, a, b, _| {
            arrays_equal(cx.heap(), position, a as usize, b as usize).map(usize::from)
        }),
    }
}

pub extern "C" fn power(base: i64, exponent: i64) -> i64 {
    Op::Power.apply(&[base, exponent]).unwrap_or(i64::MIN)
}

pub extern "C" fn float_power(x: f64, y: f64) -> f64 {
    x.powf(y)
}

pub extern "C" fn float_rem(x: f64, y: f64) -> f64 {
    x % y
}

pub extern "C" fn unary(x: f64, index: usize) -> f64 {
    maths::UNARY[index].1(x)
}

pub extern "C" fn binary(x: f64, y: f64, index: usize) -> f64 {
    maths::BINARY[index].1(x, y)
}

/// One evaluator's memory. Compiled code reads the public fields by their offsets.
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
    /// Whether a bounds check, which only tests add, has ever failed.
    pub out_of_bounds: bool,
    words: Vec<i64>,
    stride: usize,
    rules: Rules,
}

impl Context {
    pub fn new(tables: Heap, rules: Rules) -> Self {
        let (words, stride) = (tables.words.to_vec(), tables.stride);
        let (base, used, room, stack_floor, ply, step) = (0, 0, 0, 0, 0, [0; 3]);
        let mut context = Self {
            base,
            used,
            room,
            stack_floor,
            ply,
            step,
            out_of_bounds: false,
            words,
            stride,
            rules,
        };
        context.resize(tables.words.len() + FIRST_ROOM);
        context
    }

    pub fn set_step(&mut self, step: Step<Squares>) {
        self.step = [step.from.bit(), step.to.bit(), step.captured.count()].map(u64::from);
    }

    /// Enlarges the heap if that is why the last call gave up, and says whether to try again.
    pub fn make_room(&mut self) -> bool {
        let can_grow = std::mem::take(&mut self.used) > self.room && self.room < MOST_ROOM;
        if can_grow {
            self.resize((4 * self.room).min(MOST_ROOM));
        }
        can_grow
    }

    fn resize(&mut self, room: usize) {
        self.words.resize(room, 0);
        (self.base, self.room) = (self.words.as_mut_ptr().expose_provenance(), room);
    }

    fn heap(&self) -> Heap<'_> {
        Heap { words: &self.words, stride: self.stride }
    }

    /// The offset of an array's item.
    fn item(&self, array: usize, index: usize) -> usize {
        array + HEADER + index * self.stride
    }

    fn items_mut(&mut self, array: usize) -> &mut [i64] {
        let range = self.item(array, 0)..self.item(array, self.heap().length(array));
        &mut self.words[range]
    }

    fn check_bounds(&mut self, array: usize, index: usize) -> Option<usize> {
        let has_item = array < self.room - HEADER && index < self.heap().length(array);
        self.out_of_bounds |= !has_item || self.item(array, index + 1) > self.room;
        (!self.out_of_bounds).then_some(0)
    }

    fn allocate(&mut self, capacity: usize) -> Option<usize> {
        let array = self.used;
        self.used = self.item(array, capacity.min(MOST_ROOM));
        if self.used > self.room {
            return None;
        }
        self.words[array..][..HEADER].copy_from_slice(&[0, capacity as i64]);
        Some(array)
    }

    fn reserve(&mut self, array: usize, more: usize) -> Option<usize> {
        let length = self.heap().length(array);
        if length + more <= self.words[array + 1] as usize {
            return Some(array);
        }
        let moved = self.allocate((length + more).max(2 * length))?;
        let (items, to) = (self.item(array, 0)..self.item(array, length), self.item(moved, 0));
        self.words.copy_within(items, to);
        self.words[moved] = length as i64;
        Some(moved)
    }

    /// Adds copies of `count` items of `source` to an array that has room for them.
    fn copy_items(
        &mut self,
        array: usize,
        source: usize,
        start: usize,
        count: usize,
    ) -> Option<()> {
        let to = self.item(array, self.heap().length(array));
        let from = self.item(source, start)..self.item(source, start + count);
        self.words.copy_within(from, to);
        self.words[array] += count as i64;
        for item in (to..).step_by(self.stride).take(count) {
            if self.words[item] == Kind::Array as i64 {
                self.words[item + 1] =
                    self.extract(self.words[item + 1] as usize, 0, i64::MAX)? as i64;
            }
        }
        Some(())
    }

    fn extract(&mut self, source: usize, start: i64, most: i64) -> Option<usize> {
        let length = self.heap().length(source);
        let start = maths::nearest_place(length, start);
        let count = (length - start).min(most.max(0) as usize);
        let copy = self.allocate(count)?;
        self.copy_items(copy, source, start, count).map(|()| copy)
    }

    fn pad(&mut self, array: usize, length: i64, item: usize) -> Option<usize> {
        let more = (length.max(0) as usize).saturating_sub(self.heap().length(array));
        let array = self.reserve(array, more)?;
        (0..more).try_for_each(|_| self.copy_items(array, item, 0, 1)).map(|()| array)
    }

    fn append(&mut self, array: usize, more: usize) -> Option<usize> {
        let count = self.heap().length(more);
        let array = self.reserve(array, count)?;
        self.copy_items(array, more, 0, count).map(|()| array)
    }

    fn insert(&mut self, array: usize, index: i64, item: usize) -> Option<usize> {
        let (place, stride) = (maths::nearest_place(self.heap().length(array), index), self.stride);
        let array = self.append(array, item)?;
        self.items_mut(array)[place * stride..].rotate_right(stride);
        Some(array)
    }

    fn remove(&mut self, array: usize, place: usize) -> usize {
        let stride = self.stride;
        self.items_mut(array)[place * stride..].rotate_left(stride);
        self.words[array] -= 1;
        array
    }

    fn reverse(&mut self, array: usize) -> usize {
        let stride = self.stride;
        let words = self.items_mut(array);
        words.reverse();
        words.chunks_exact_mut(stride).for_each(<[i64]>::reverse);
        array
    }

    fn sort(&mut self, array: usize) -> Option<usize> {
        let all = |kind| self.heap().items(array).all(|item| item[0] == kind as i64);
        let order: fn(&i64, &i64) -> Ordering = match (all(Kind::Int), all(Kind::Float)) {
            (true, _) => i64::cmp,
            (_, true) => |&x, &y| maths::order(f64::from_bits(x as u64), f64::from_bits(y as u64)),
            _ => return None,
        };
        let mut numbers: Vec<i64> = self.heap().items(array).map(|item| item[1]).collect();
        numbers.sort_by(order);
        let stride = self.stride;
        let items = self.items_mut(array).chunks_exact_mut(stride);
        items.zip(numbers).for_each(|(item, number)| item[1] = number);
        Some(array)
    }

    fn dedup(&mut self, array: usize, position: &Position) -> Option<usize> {
        let mut kept: Vec<&[i64]> = Vec::new();
        for item in self.heap().items(array) {
            if !kept.last().map_or(Some(false), |last| equal(self.heap(), position, item, last))? {
                kept.push(item);
            }
        }
        let (length, words) = (kept.len(), kept.concat());
        self.words[array] = length as i64;
        self.items_mut(array).copy_from_slice(&words);
        Some(array)
    }
}

fn find(heap: Heap, position: &Position, array: usize, holder: usize) -> Option<usize> {
    let wanted = heap.items(holder).next()?;
    for (index, item) in heap.items(array).enumerate() {
        if equal(heap, position, item, wanted)? {
            return Some(index + 1);
        }
    }
    Some(0)
}

fn arrays_equal(heap: Heap, position: &Position, a: usize, b: usize) -> Option<bool> {
    let same_so_far = |same: bool, (a, b)| Some(same && equal(heap, position, a, b)?);
    heap.items(a).zip(heap.items(b)).try_fold(heap.length(a) == heap.length(b), same_so_far)
}

/// Rhai's `==` on two items; nothing for a string whose letters are not kept.
fn equal(heap: Heap, position: &Position, a: &[i64], b: &[i64]) -> Option<bool> {
    use Kind::*;
    let number = |item: &[i64]| match Kind::of_tag(item[0]) {
        Int => item[1] as f64,
        _ => f64::from_bits(item[1] as u64),
    };
    let piece = |item: &[i64]| position.piece_on(self::Square::from_bit(item[1] as u32));
    Some(match (Kind::of_tag(a[0]), Kind::of_tag(b[0])) {
        (Int, Int) | (Bool, Bool) | (Name, Name) | (Square, Square) => a[1] == b[1],
        (Int | Float, Int | Float) => maths::nearly_equal(number(a), number(b)),
        (Unit, Unit) => true,
        (Set, Set) => a == b,
        (Piece, Piece) => piece(a) == piece(b),
        (Array, Array) => arrays_equal(heap, position, a[1] as usize, b[1] as usize)?,
        (Text | Name, Text | Name) => return None,
        _ => false,
    })
}
