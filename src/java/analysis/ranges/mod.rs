//! Range analysis: bounds on every number, on any board, so that only arithmetic that can overflow
//! needs wrapping.
//!
//! This is abstract interpretation: the program is run on intervals in place of numbers. A loop is
//! not run to its end. What one iteration adds to a variable is multiplied by the most iterations
//! that the loop can take. Fields and items are bounded in the same way, over a whole call. The
//! interval of an array stands for its length.

mod control;
mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use plylab_common::limits;

use crate::analysis::effects::{DataFlow, Effect};
use crate::analysis::interval::Interval;
use crate::analysis::statics::{Lifetime, Statics, Storage};
use crate::program::{INITIALISER, Program};
use crate::tree::{FieldId, FunctionId, Jump, Kind, LocalId, Node, StaticId};
use crate::types::{Region, Shape, Type};

/// The nodes to run before giving up, and taking every number to be anything.
const MAX_STEPS: usize = 2_000_000;
/// The rounds after which a bound that still moves is dropped.
const ROUNDS_BEFORE_WIDENING: usize = 4;
/// A call that repeats anything more often than this meets the limit on operations.
const MAX_ITERATIONS: f64 = limits::SCRIPT_OPERATIONS as f64;
/// More calls than one JVM makes.
const MAX_CALLS: f64 = 1e18;

pub struct Ranges {
    /// By the id of each node. `None` if the analysis ran out of steps.
    known: Option<Vec<NodeRanges>>,
    /// The bounds of everything but the local variables.
    locations: BTreeMap<Location, Interval>,
}

#[derive(Clone, Copy, Default)]
struct NodeRanges {
    /// Over every time that the node was run.
    all: Interval,
    /// From the last time.
    latest: Interval,
    overflows: bool,
}

impl Ranges {
    pub fn new(flow: &DataFlow, statics: &Statics, lifetime: Lifetime) -> Self {
        let mut run = RangeInterpreter::new(flow);
        for round in 0.. {
            let before = run.locations.clone();
            run.whole_call(statics, lifetime);
            if run.steps > MAX_STEPS || run.locations == before {
                break;
            }
            for (location, range) in
                run.locations.iter_mut().filter(|_| round >= 2 * ROUNDS_BEFORE_WIDENING)
            {
                *range = before.get(location).map_or(*range, |before| before.widened(*range));
            }
        }
        Self { known: (run.steps <= MAX_STEPS).then_some(run.ranges), locations: run.locations }
    }

    pub fn of(&self, node: &Node) -> Interval {
        match (&self.known, &node.kind) {
            (_, &Kind::Int(value)) => Interval::only(value as f64).limited(node.ty),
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
        self.size(program, Location::Static(id), program.statics[id].ty, &mut BTreeSet::new())
    }

    /// `counted` has the fields so far, each of which counts once, since a class can contain
    /// itself.
    fn size(
        &self,
        program: &Program,
        location: Location,
        ty: Type,
        counted: &mut BTreeSet<FieldId>,
    ) -> f64 {
        let longest =
            |location| self.locations.get(&location).map_or(0.0, |range| range.high.max(0.0));
        let size = match program.types.shape(ty).zip(program.types.region(ty)) {
            Some((Shape::Array(item), region)) => {
                longest(location) * self.size(program, Location::Items(region), item, counted)
            }
            Some((Shape::Collection(_, item), region)) => {
                longest(Location::Length(region))
                    * self.size(program, Location::Items(region), item, counted)
            }
            Some((Shape::Object(class), _)) => {
                let each = |&field: &FieldId| match counted.insert(field) {
                    true => self.size(
                        program,
                        Location::Field(field),
                        program.fields[field].ty,
                        counted,
                    ),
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
enum Location {
    Local(LocalId),
    Static(StaticId),
    Field(FieldId),
    Items(Region),
    /// The length of a list.
    Length(Region),
}

/// What some code does to a location.
#[derive(Clone, Copy)]
struct Change {
    assigned: Interval,
    /// The total of all that it adds.
    gain: Interval,
}

#[derive(Clone, Default)]
struct Changes(BTreeMap<Location, Change>);

impl Changes {
    fn to(&mut self, location: Location) -> &mut Change {
        self.0.entry(location).or_insert(Change { assigned: Interval::EMPTY, gain: Interval::ZERO })
    }

    fn add(&mut self, other: &Self, times: f64) {
        for (&location, change) in &other.0 {
            let total = self.to(location);
            total.assigned = total.assigned.hull(change.assigned);
            total.gain = total.gain.plus(change.gain.map(|gain| gain * times));
        }
    }

    /// What a location that held `start` can hold during the changes, or after them.
    fn applied(&self, location: Location, start: Interval) -> Interval {
        self.0.get(&location).map_or(start, |change| start.hull(change.assigned).plus(change.gain))
    }
}

/// The local variables at some point in a function. `None` if that point is unreachable.
type State = Option<BTreeMap<LocalId, Interval>>;

fn join(one: State, other: State) -> State {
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
    /// For each jump whose target is still ahead, the state that it takes there.
    jumps: BTreeMap<Jump, State>,
    result: Interval,
    /// What the place of the enclosing assignment holds.
    old: Interval,
}

struct RangeInterpreter<'f, 'p> {
    flow: &'f DataFlow<'p>,
    ranges: Vec<NodeRanges>,
    /// All but the local variables.
    locations: BTreeMap<Location, Interval>,
    frame: Frame,
    /// The call stack.
    active: Vec<FunctionId>,
    /// This round's calls, by the bits of their arguments.
    calls: HashMap<(FunctionId, Vec<u64>), (Interval, Changes)>,
    steps: usize,
}

impl<'f, 'p> RangeInterpreter<'f, 'p> {
    fn new(flow: &'f DataFlow<'p>) -> Self {
        Self {
            flow,
            ranges: vec![NodeRanges::default(); flow.program.nodes],
            locations: BTreeMap::new(),
            frame: Frame::default(),
            active: Vec::new(),
            calls: HashMap::new(),
            steps: 0,
        }
    }

    fn whole_call(&mut self, statics: &Statics, lifetime: Lifetime) {
        self.calls.clear();
        self.frame = Frame { state: Some(BTreeMap::new()), ..Frame::default() };
        for (id, storage) in statics.storage.iter().enumerate() {
            if *storage != Storage::Constant && statics.values[id].is_none() {
                self.set(Location::Static(id), Interval::ZERO);
            }
        }
        self.call(INITIALISER, Vec::new());
        let call =
            self.record_changes(|run| _ = run.call(run.flow.program.entry, vec![Interval::ZERO]));
        self.frame.changes.add(&call, if lifetime == Lifetime::OneCall { 1.0 } else { MAX_CALLS });
        for (location, range) in &mut self.locations {
            *range = range.hull(self.frame.changes.applied(*location, Interval::EMPTY));
        }
    }

    fn call(&mut self, id: FunctionId, mut arguments: Vec<Interval>) -> Interval {
        let function = &self.flow.program.functions[id];
        let is_recursive = self.flow.summaries[id].has(Effect::Calls(id));
        if self.active.len() > limits::SCRIPT_CALL_DEPTH / 4 {
            self.steps += MAX_STEPS;
        }
        if self.active.contains(&id) || self.steps > MAX_STEPS {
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
            changes.0.retain(|location, _| !matches!(location, Location::Local(_)));
            self.calls.insert(key.clone(), (result, changes));
        }
        let (result, changes) = &self.calls[&key];
        self.frame.changes.add(changes, if is_recursive { MAX_ITERATIONS } else { 1.0 });
        *result
    }

    fn get(&self, location: Location) -> Interval {
        let range = match (location, &self.frame.state) {
            (Location::Local(local), Some(state)) => state.get(&local),
            _ => self.locations.get(&location),
        };
        range.copied().unwrap_or_default()
    }

    fn set(&mut self, location: Location, range: Interval) {
        let change = self.frame.changes.to(location);
        change.assigned = change.assigned.hull(range);
        match (location, &mut self.frame.state) {
            (Location::Local(local), Some(state)) => drop(state.insert(local, range)),
            (Location::Local(_), None) => {}
            _ => drop(self.locations.insert(location, self.get(location).hull(range))),
        }
    }

    fn gain(&mut self, location: Location, gain: Interval) {
        let change = self.frame.changes.to(location);
        change.gain = change.gain.plus(gain.hull(Interval::ZERO));
    }

    fn latest(&self, node: &Node) -> Interval {
        self.ranges[node.id].latest
    }

    fn unboxed(&self, ty: Type) -> Type {
        self.flow.program.types.unboxed(ty)
    }

    /// Runs a statement or an expression, and gives its value.
    fn run(&mut self, node: &Node) -> Interval {
        self.steps += 1;
        if self.frame.state.is_none() || self.steps > MAX_STEPS {
            return Interval::EMPTY;
        }
        let range = self.control(node).unwrap_or_else(|| self.value(node));
        let range = range.limited(self.unboxed(node.ty));
        let known = &mut self.ranges[node.id];
        known.all = known.all.hull(range);
        known.latest = range;
        range
    }
}
