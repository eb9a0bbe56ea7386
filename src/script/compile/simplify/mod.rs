//! The second stage: runs the IR as far as it can be run without a position.
//!
//! For each colour it inlines functions, follows constants and ranges, drops the checks that
//! cannot fail, folds sums over the board into popcounts, and unrolls the loops that are left
//! while the code stays small.

mod cells;
mod dead;
mod flow;
mod fold;
mod fuel;
mod loops;
mod patterns;
mod range;
mod reads;
mod reuse;
mod values;

use std::collections::{HashMap, HashSet};

use cells::Cells;
use plylab_common::limits;
use plylab_engine::board::{Geometry, Side};
use range::Range;

use super::ir::*;
use super::tables::Tables;

/// Cranelift takes some microseconds for each operation, so code grows by choice only up to these
/// sizes, for one function and one colour.
const UNROLLED_SIZE: usize = 1_800;
const INLINED_SIZE: usize = 5_000;
/// Steps after which loops are left as they are, and after which the script is too large.
const EXPANDING_STEPS: usize = 1_000_000;
const MOST_STEPS: usize = limits::COMPILER_STEPS;

type Pass = fn(&mut Function);
/// What is done to each function once it has been written.
const PASSES: [(&str, Pass); 3] = [
    ("settling fuel", fuel::settle),
    ("removing dead code", dead::remove),
    ("sharing variables", reuse::share_variables),
];

/// The program for the top side's entries and then the bottom side's; nothing if it is too large.
pub fn simplify(source: &Program, geometry: &Geometry, tables: &mut Tables) -> Option<Program> {
    let (specialised, unfoldable, level_bounds, magics) = Default::default();
    let mut work =
        Work { source, geometry, tables, specialised, unfoldable, level_bounds, magics, steps: 0 };
    let entries =
        Side::BOTH.into_iter().flat_map(|side| source.entries.iter().map(move |&id| (id, side)));
    let entries = entries.map(|(id, side)| work.specialise(id, side, &[])).collect();
    while let Some(id) =
        work.specialised.iter().position(|specialised| specialised.state == State::Waiting)
    {
        work.specialised[id].state = State::Started;
        let (function, size) = Simplifier::new(&mut work, id).run();
        (work.specialised[id].function, work.specialised[id].size) = (function, size);
        if work.steps > MOST_STEPS
            || work.specialised.iter().map(|w| w.size).sum::<usize>() > limits::COMPILED_SIZE
        {
            return None;
        }
    }
    Some(Program { functions: work.specialised.into_iter().map(|w| w.function).collect(), entries })
}

/// What the simplifying of all functions shares.
struct Work<'a> {
    source: &'a Program,
    geometry: &'a Geometry,
    tables: &'a mut Tables,
    specialised: Vec<Specialised>,
    /// The bodies of loops for which folding failed slowly, and is not tried again.
    unfoldable: HashSet<*const Block>,
    /// The bounds of all the integers of each long table that has been read.
    level_bounds: HashMap<i64, Option<Range>>,
    /// What was found for each shape of region and each base.
    magics: HashMap<(u64, i64), Option<patterns::Magic>>,
    steps: usize,
}

/// A function that gets code of its own: an entry, or one that is not inlined.
struct Specialised {
    source: FunctionId,
    colour: Side,
    /// What every call so far passes.
    arguments: Vec<Range>,
    state: State,
    function: Function,
    size: usize,
}

#[derive(PartialEq)]
enum State {
    Waiting,
    Started,
}

impl Work<'_> {
    /// Notes a call. A function that was simplified for narrower arguments is done again.
    fn specialise(&mut self, source: FunctionId, colour: Side, arguments: &[Range]) -> FunctionId {
        let Some(id) =
            self.specialised.iter().position(|w| (w.source, w.colour) == (source, colour))
        else {
            let (arguments, state, function) =
                (arguments.to_vec(), State::Waiting, Function::default());
            self.specialised.push(Specialised {
                source,
                colour,
                arguments,
                state,
                function,
                size: 0,
            });
            return self.specialised.len() - 1;
        };
        let specialised = &mut self.specialised[id];
        let has_started = specialised.size > 0 || specialised.state == State::Started;
        for (known, &given) in specialised.arguments.iter_mut().zip(arguments) {
            if !given.is_within(*known) {
                *known = if has_started { known.widened(given) } else { known.hull(given) };
                specialised.state = State::Waiting;
            }
        }
        id
    }
}

/// Writes one function of the output.
struct Simplifier<'w, 'a> {
    work: &'w mut Work<'a>,
    id: FunctionId,
    colour: Side,
    /// The classes of the output's variables.
    cells: Vec<Class>,
    labels: usize,
    /// The block being written.
    out: Block,
    size: usize,
    known: Vec<values::Known>,
    /// The results that can be used again here, and the order in which they were added.
    computed: HashMap<(Op, Operands), Operand>,
    computed_order: Vec<(Op, Operands)>,
    frame: Frame<'a>,
    path: Path,
    /// The paths that have left by a label whose scope is still open.
    arrivals: Vec<(Label, Path)>,
}

/// A source function that is being run.
struct Frame<'a> {
    function: &'a Function,
    temps: Vec<Operand>,
    /// Where its variables start among the output's.
    first_cell: usize,
    /// Each open label of the source, with the output's.
    labels: Vec<(Label, Label)>,
}

/// What is known at one place in the code.
#[derive(Clone, Default)]
struct Path {
    is_dead: bool,
    /// What each of the frame's variables holds, if it has been set.
    cells: Cells,
    /// Ranges learnt from the branches and checks that lead here.
    facts: Vec<(Temp, Range)>,
}

impl<'w, 'a> Simplifier<'w, 'a> {
    fn new(work: &'w mut Work<'a>, id: FunctionId) -> Self {
        let Specialised { source, colour, .. } = work.specialised[id];
        let function = &work.source.functions[source];
        Self {
            work,
            id,
            colour,
            cells: Vec::new(),
            labels: 0,
            out: Block::default(),
            size: 1,
            known: Vec::new(),
            computed: HashMap::new(),
            computed_order: Vec::new(),
            frame: Frame { function, temps: Vec::new(), first_cell: 0, labels: Vec::new() },
            path: Path::default(),
            arrivals: Vec::new(),
        }
    }

    fn run(mut self) -> (Function, usize) {
        let source = self.frame.function;
        let ranges = self.work.specialised[self.id].arguments.clone();
        let arguments: Operands =
            ranges.into_iter().map(|range| Operand::Temp(self.temp(range))).collect();
        self.inline(source, &arguments);
        let (parameters, results) = (source.parameters.clone(), source.results.clone());
        let (temps, cells, body) = (self.known.len(), self.cells, self.out);
        let mut function = Function { parameters, results, temps, cells, body, recursive: false };
        let limbs = self.work.geometry.limbs();
        for (name, pass) in PASSES {
            if cfg!(any(test, fuzzing)) && self.work.steps <= MOST_STEPS {
                let verdict = verify_function(&function, None, limbs);
                verdict.unwrap_or_else(|why| panic!("before {name}: {why}"));
            }
            pass(&mut function);
        }
        (function, self.size)
    }

    /// Runs a function here, and gives its results.
    fn inline(&mut self, function: &'a Function, arguments: &[Operand]) -> Operands {
        let mut temps = vec![FALSE; function.temps];
        temps[..arguments.len()].copy_from_slice(arguments);
        self.work.steps += (function.temps + function.cells.len()) / 16;
        let frame = Frame { function, temps, first_cell: self.cells.len(), labels: Vec::new() };
        self.cells.extend(&function.cells);
        let caller = std::mem::replace(&mut self.frame, frame);
        let callers_cells = std::mem::take(&mut self.path.cells);
        self.statements(&function.body);
        let results = function.results.iter().map(|&cell| self.get(cell)).collect();
        (self.frame, self.path.cells) = (caller, callers_cells);
        results
    }

    fn call(&mut self, id: FunctionId, arguments: Operands) -> Operands {
        let callee = &self.work.source.functions[id];
        let is_tiny = callee.temps < 32 && self.size < 2 * INLINED_SIZE;
        if !callee.recursive && (self.size < INLINED_SIZE || is_tiny) && self.may_expand() {
            return self.inline(callee, &arguments);
        }
        let ranges: Vec<_> = arguments.iter().map(|&argument| self.range(argument)).collect();
        let function = self.work.specialise(id, self.colour, &ranges);
        let classes = callee.results.iter().map(|cell| callee.cells[cell.0]);
        let results: Vec<_> = classes.map(|class| self.temp(Range::of_class(class))).collect();
        let operands = results.iter().copied().map(Operand::Temp).collect();
        self.write(Stmt::Call { function, arguments, results });
        operands
    }

    fn may_expand(&self) -> bool {
        self.work.steps < EXPANDING_STEPS * (1 + self.colour.index())
    }

    fn write(&mut self, statement: Stmt) {
        self.size += match statement {
            Stmt::Get(..) | Stmt::Put(..) | Stmt::Scope(..) | Stmt::Leave(_) => 0,
            Stmt::Set(_, Op::NewArray { .. } | Op::Push, _)
            | Stmt::Call { .. }
            | Stmt::Loop(..) => 12,
            Stmt::Set(_, op, _) if !op.has_effect() => 1,
            _ => 3,
        };
        self.out.statements.push(statement);
    }
}
