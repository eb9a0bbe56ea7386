//! The state of simplifying, and the inlining of calls.

use std::collections::{HashMap, HashSet};

use plylab_common::limits;
use plylab_engine::board::{Geometry, Side};

use super::cells::Cells;
use super::range::Range;
use super::{dead, fuel, reuse};
use crate::compile::ir::{
    Block, Class, FALSE, Function, FunctionId, Label, Op, Operand, Operands, Program, Stmt, Temp,
    verify_function,
};
use crate::compile::static_arrays::StaticArrays;

/// Cranelift takes some microseconds for each operation, so code grows by choice only up to these
/// sizes, for one function and one colour.
pub const UNROLLED_SIZE: usize = 1_800;
const INLINED_SIZE: usize = 5_000;
/// Steps after which loops are left as they are, and after which the script is too large.
const EXPANDING_STEPS: usize = 1_000_000;
pub const MOST_STEPS: usize = limits::COMPILER_STEPS;

type Pass = fn(&mut Function);
/// What is done to each function once it has been written.
const PASSES: [(&str, Pass); 3] = [
    ("settling fuel", fuel::settle),
    ("removing dead code", dead::remove),
    ("sharing variables", reuse::share_variables),
];

/// What the simplifying of all functions shares.
pub struct Work<'a> {
    pub source: &'a Program,
    pub geometry: &'a Geometry,
    pub tables: &'a mut StaticArrays,
    pub specialised: Vec<Specialised>,
    /// The bodies of loops for which folding failed slowly, and is not tried again.
    pub unfoldable: HashSet<*const Block>,
    /// The bounds of all the integers of each long table that has been read.
    pub level_bounds: HashMap<i64, Option<Range>>,
    /// What was found for each shape of region and each base.
    pub magics: HashMap<(u64, i64), Option<Magic>>,
    pub steps: usize,
}

/// A multiplier that gives each subset of a region its own place in a table.
#[derive(Clone, Copy)]
pub struct Magic {
    pub multiplier: u64,
    pub shift: u32,
    /// The table's level.
    pub level: i64,
}

/// A function that gets code of its own: an entry, or one that is not inlined.
pub struct Specialised {
    pub source: FunctionId,
    pub colour: Side,
    /// What every call so far passes.
    pub arguments: Vec<Range>,
    pub state: State,
    pub function: Function,
    pub size: usize,
}

#[derive(PartialEq)]
pub enum State {
    Waiting,
    Started,
}

impl<'a> Work<'a> {
    pub fn new(source: &'a Program, geometry: &'a Geometry, tables: &'a mut StaticArrays) -> Self {
        Self {
            source,
            geometry,
            tables,
            specialised: Vec::new(),
            unfoldable: HashSet::new(),
            level_bounds: HashMap::new(),
            magics: HashMap::new(),
            steps: 0,
        }
    }

    /// Notes a call. A function that was simplified for narrower arguments is done again.
    pub fn specialise(
        &mut self,
        source: FunctionId,
        colour: Side,
        arguments: &[Range],
    ) -> FunctionId {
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
pub struct Simplifier<'w, 'a> {
    pub work: &'w mut Work<'a>,
    pub id: FunctionId,
    pub colour: Side,
    /// The classes of the output's variables.
    pub cells: Vec<Class>,
    pub labels: usize,
    /// The block being written.
    pub out: Block,
    pub size: usize,
    pub known: Vec<Known>,
    /// The results that can be used again here, and the order in which they were added.
    pub computed: HashMap<(Op, Operands), Operand>,
    pub computed_order: Vec<(Op, Operands)>,
    pub frame: Frame<'a>,
    pub path: Path,
    /// The paths that have left by a label whose scope is still open.
    pub arrivals: Vec<(Label, Path)>,
}

/// What is known of a temp, wherever it is used.
pub struct Known {
    pub range: Range,
    pub definition: Option<(Op, Operands)>,
}

/// A source function that is being run.
pub struct Frame<'a> {
    pub function: &'a Function,
    pub temps: Vec<Operand>,
    /// Where its variables start among the output's.
    pub first_cell: usize,
    /// Each open label of the source, with the output's.
    pub labels: Vec<(Label, Label)>,
}

/// What is known at one place in the code.
#[derive(Clone, Default)]
pub struct Path {
    pub is_dead: bool,
    /// What each of the frame's variables holds, if it has been set.
    pub cells: Cells,
    /// Ranges learnt from the branches and checks that lead here.
    pub facts: Vec<(Temp, Range)>,
}

impl<'w, 'a> Simplifier<'w, 'a> {
    pub fn new(work: &'w mut Work<'a>, id: FunctionId) -> Self {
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

    pub fn run(mut self) -> (Function, usize) {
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
    pub fn inline(&mut self, function: &'a Function, arguments: &[Operand]) -> Operands {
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

    pub fn call(&mut self, id: FunctionId, arguments: Operands) -> Operands {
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

    pub fn may_expand(&self) -> bool {
        self.work.steps < EXPANDING_STEPS * (1 + self.colour.index())
    }

    pub fn write(&mut self, statement: Stmt) {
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
