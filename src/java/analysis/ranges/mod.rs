//! The bounds of every number, on any board, so that only what can overflow needs wrapping.
//!
//! The program is run on intervals. A loop is not run to its end: what one turn adds to a variable
//! is multiplied by the most turns that the loop can take. Fields and items are bounded likewise,
//! over a whole call. The interval of an array is that of its length.

mod control;
mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use plylab_common::limits;

use super::Lifetime;
use super::effects::{Effect, Flow};
use super::interval::Interval;
use super::statics::{Statics, Storage};
use crate::tree::*;
use crate::types::{Region, Shape, Type};

/// The nodes to run before giving up, and taking every number to be anything.
const MOST_STEPS: usize = 2_000_000;
/// The rounds after which a bound that still moves is dropped.
const PATIENCE: usize = 4;
/// A call that repeats anything more often than this meets the limit on operations.
const MOST_TURNS: f64 = limits::SCRIPT_OPERATIONS as f64;
/// More calls than one JVM makes.
const MOST_CALLS: f64 = 1e18;

pub struct Ranges {
    /// For each node, unless the program was too much to follow.
    known: Option<Vec<Seen>>,
    /// The bounds of everything but the local variables.
    cells: BTreeMap<Cell, Interval>,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    all: Interval,
    latest: Interval,
    overflows: bool,
}

impl Ranges {
    pub fn new(flow: &Flow, statics: &Statics, lifetime: Lifetime) -> Self {
        let mut run = Run::new(flow);
        for round in 0.. {
            let before = run.cells.clone();
            run.whole_call(statics, lifetime);
            if run.steps > MOST_STEPS || run.cells == before {
                break;
            }
            for (cell, range) in run.cells.iter_mut().filter(|_| round >= 2 * PATIENCE) {
                *range = before.get(cell).map_or(*range, |before| before.widened(*range));
            }
        }
        Self { known: (run.steps <= MOST_STEPS).then_some(run.seen), cells: run.cells }
    }

    pub fn of(&self, node: &Node) -> Interval {
        match (&self.known, &node.op) {
            (_, &Op::Int(value)) => Interval::only(value as f64).limited(node.ty),
            (Some(known), _) => known[node.id].all,
            (None, _) => Interval::of(node.ty),
        }
    }

    /// Whether the exact result of an operation or a conversion may not fit its type.
    pub fn overflows(&self, node: &Node) -> bool {
        self.known.as_ref().is_none_or(|known| known[node.id].overflows)
    }

    /// An upper bound on the numbers that a static field holds.
    pub fn size_of_static(&self, program: &Program, id: StaticId) -> f64 {
        self.size(program, Cell::Static(id), program.statics[id].ty, &mut BTreeSet::new())
    }

    /// `counted` has the fields so far, each of which counts once, since a class can contain itself.
    fn size(
        &self,
        program: &Program,
        cell: Cell,
        ty: Type,
        counted: &mut BTreeSet<FieldId>,
    ) -> f64 {
        let longest = |cell| self.cells.get(&cell).map_or(0.0, |range| range.high.max(0.0));
        let size = match program.types.shape(ty).zip(program.types.region(ty)) {
            Some((Shape::Array(item), region)) => {
                longest(cell) * self.size(program, Cell::Items(region), item, counted)
            }
            Some((Shape::Collection(_, item), region)) => {
                longest(Cell::Length(region))
                    * self.size(program, Cell::Items(region), item, counted)
            }
            Some((Shape::Object(class), _)) => {
                let each = |&field: &FieldId| match counted.insert(field) {
                    true => {
                        self.size(program, Cell::Field(field), program.fields[field].ty, counted)
                    }
                    false => 1.0,
                };
                program.classes[class].fields.iter().map(each).sum()
            }
            _ => 1.0,
        };
        size.max(1.0)
    }
}

/// Something that holds a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Cell {
    Local(LocalId),
    Static(StaticId),
    Field(FieldId),
    Items(Region),
    /// Of a list.
    Length(Region),
}

/// What some code does to a cell.
#[derive(Clone, Copy)]
struct Change {
    assigned: Interval,
    /// The total of all that it adds.
    gain: Interval,
}

#[derive(Clone, Default)]
struct Changes(BTreeMap<Cell, Change>);

impl Changes {
    fn to(&mut self, cell: Cell) -> &mut Change {
        self.0.entry(cell).or_insert(Change { assigned: Interval::EMPTY, gain: Interval::ZERO })
    }

    fn add(&mut self, other: &Self, times: f64) {
        for (&cell, change) in &other.0 {
            let total = self.to(cell);
            total.assigned = total.assigned.hull(change.assigned);
            total.gain = total.gain.plus(change.gain.map(|gain| gain * times));
        }
    }

    /// What a cell that held `start` can hold during the changes, or after them.
    fn applied(&self, cell: Cell, start: Interval) -> Interval {
        self.0.get(&cell).map_or(start, |change| start.hull(change.assigned).plus(change.gain))
    }
}

/// The variables at some place in a function. Nothing, if the place is not reached.
type State = Option<BTreeMap<LocalId, Interval>>;

fn joined(one: State, other: State) -> State {
    let Some(mut one) = one else { return other };
    for (local, range) in other.into_iter().flatten() {
        one.entry(local).and_modify(|known| *known = known.hull(range)).or_insert(range);
    }
    Some(one)
}

/// One call of a function.
#[derive(Default)]
struct Frame {
    state: State,
    changes: Changes,
    /// The states in which jumps have yet to land.
    jumps: BTreeMap<Jump, State>,
    result: Interval,
    /// What the place of the enclosing assignment holds.
    old: Interval,
}

struct Run<'f, 'p> {
    flow: &'f Flow<'p>,
    seen: Vec<Seen>,
    /// All but the local variables.
    cells: BTreeMap<Cell, Interval>,
    frame: Frame,
    active: Vec<FunctionId>,
    /// This round's calls, by the bits of their arguments.
    calls: HashMap<(FunctionId, Vec<u64>), (Interval, Changes)>,
    steps: usize,
}

impl<'f, 'p> Run<'f, 'p> {
    fn new(flow: &'f Flow<'p>) -> Self {
        let (cells, frame, active, calls) = Default::default();
        let seen = vec![Seen::default(); flow.program.nodes];
        Self { flow, seen, cells, frame, active, calls, steps: 0 }
    }

    fn whole_call(&mut self, statics: &Statics, lifetime: Lifetime) {
        self.calls.clear();
        self.frame = Frame { state: Some(BTreeMap::new()), ..Frame::default() };
        for (id, storage) in statics.storage.iter().enumerate() {
            if *storage != Storage::Constant && statics.values[id].is_none() {
                self.set(Cell::Static(id), Interval::ZERO);
            }
        }
        self.call(INITIALISER, Vec::new());
        let call = self.apart(|run| _ = run.call(run.flow.program.entry, vec![Interval::ZERO]));
        self.frame.changes.add(&call, if lifetime == Lifetime::OneCall { 1.0 } else { MOST_CALLS });
        for (cell, range) in &mut self.cells {
            *range = range.hull(self.frame.changes.applied(*cell, Interval::EMPTY));
        }
    }

    fn call(&mut self, id: FunctionId, mut arguments: Vec<Interval>) -> Interval {
        let function = &self.flow.program.functions[id];
        let is_recursive = self.flow.summaries[id].has(Effect::Calls(id));
        if self.active.len() > limits::SCRIPT_CALL_DEPTH / 4 {
            self.steps += MOST_STEPS;
        }
        if self.active.contains(&id) || self.steps > MOST_STEPS {
            return Interval::ANY;
        } else if is_recursive {
            arguments.fill(Interval::ANY);
        }
        let bits = arguments.iter().flat_map(|range| [range.low, range.high]).map(f64::to_bits);
        let key = (id, bits.collect());
        if !self.calls.contains_key(&key) {
            let state = Some(function.parameters.iter().copied().zip(arguments).collect());
            let caller = std::mem::replace(&mut self.frame, Frame { state, ..Frame::default() });
            self.active.push(id);
            self.run(&function.body);
            self.active.pop();
            let Frame { result, mut changes, .. } = std::mem::replace(&mut self.frame, caller);
            changes.0.retain(|cell, _| !matches!(cell, Cell::Local(_)));
            self.calls.insert(key.clone(), (result, changes));
        }
        let (result, changes) = &self.calls[&key];
        self.frame.changes.add(changes, if is_recursive { MOST_TURNS } else { 1.0 });
        *result
    }

    fn get(&self, cell: Cell) -> Interval {
        let range = match (cell, &self.frame.state) {
            (Cell::Local(local), Some(state)) => state.get(&local),
            _ => self.cells.get(&cell),
        };
        range.copied().unwrap_or_default()
    }

    fn set(&mut self, cell: Cell, range: Interval) {
        let change = self.frame.changes.to(cell);
        change.assigned = change.assigned.hull(range);
        match (cell, &mut self.frame.state) {
            (Cell::Local(local), Some(state)) => drop(state.insert(local, range)),
            (Cell::Local(_), None) => {}
            _ => drop(self.cells.insert(cell, self.get(cell).hull(range))),
        }
    }

    fn gain(&mut self, cell: Cell, gain: Interval) {
        let change = self.frame.changes.to(cell);
        change.gain = change.gain.plus(gain.hull(Interval::ZERO));
    }

    fn latest(&self, node: &Node) -> Interval {
        self.seen[node.id].latest
    }

    fn unboxed(&self, ty: Type) -> Type {
        self.flow.program.types.unboxed(ty)
    }

    /// Runs a statement or an expression, and gives its value.
    fn run(&mut self, node: &Node) -> Interval {
        self.steps += 1;
        if self.frame.state.is_none() || self.steps > MOST_STEPS {
            return Interval::EMPTY;
        }
        let range = self.control(node).unwrap_or_else(|| self.value(node));
        let range = range.limited(self.unboxed(node.ty));
        let seen = &mut self.seen[node.id];
        (seen.all, seen.latest) = (seen.all.hull(range), range);
        range
    }
}
