//! The first stage: a script's tree to the IR, with every type worked out.
//!
//! A function is lowered once for each list of argument types. A variable's type is everything
//! that is ever put in it, so the whole script is lowered again until no type grows.

mod array_functions;
mod arrays;
mod board;
mod boxes;
mod builtins;
mod calls;
mod chains;
mod changes;
mod closures;
mod code;
mod constants;
mod control;
mod copies;
mod errors;
mod expressions;
mod loops;
mod number_functions;
mod numbers;
mod operators;
mod records;
mod sets;
mod short_arrays;
mod sort;
mod switch;
mod types;
mod usage;
mod value;
mod variables;

use std::collections::{HashMap, HashSet};

use code::{Code, Slot};
use plylab_common::limits;
use rhai::Position;
use types::{Fields, Storage, Type};
use value::{Ownership, Value};

use super::heap::Kind;
use super::ir::*;
use super::tables::Tables;
use super::{Mode, Subject};
use crate::api::{self, Builtin};
use crate::error::Fault;
use crate::syntax::{self, Access, Call, Callee, Expr, LocalId, Name, Node, Tree};
use crate::weights;

/// The error is why the script must be interpreted.
type Lowered<T = Value> = Result<T, Fault>;

/// How deeply arrays and records may nest.
const DEEPEST_TYPE: usize = limits::SCRIPT_TABLE_DEPTH + 8;

/// At least what the interpreter counts for each of these.
mod fuel {
    pub const NODE: u64 = 3;
    pub const LINK: u64 = 8;
    pub const CALL: u64 = 12;
    /// More than the interpreter counts, so that all the fuel is spent within milliseconds.
    pub const SLOW_MATHS: u64 = 16;
    /// For making the map that describes an error.
    pub const CATCH: u64 = 128;
    /// For each item that the interpreter would hold. It is far above the time that copying takes,
    /// so that fuel runs out before the interpreter's memory would.
    pub const ITEM: i64 = 16;
    /// The same for the API's values, which Rhai keeps in boxes.
    pub const BOXED_ITEM: i64 = 64;
}

pub fn lower(subject: &Subject, tables: &mut Tables) -> Lowered<Program> {
    let mut lowering = Lowering {
        subject,
        tree: subject.script.tree(),
        tables,
        instances: Vec::new(),
        signatures: HashMap::new(),
        active: Vec::new(),
        usages: usage::of_all(subject.script.tree()),
        constants: HashMap::new(),
        recomputed: match subject.mode {
            Mode::Play { .. } => HashSet::new(),
            Mode::Gradients => weights::dependants(subject.script.tree()),
        },
        mixed: HashMap::new(),
        names: constants::Names::default(),
        places: HashMap::new(),
        must_repeat: true,
        size: 0,
    };
    let mut entries = Vec::new();
    while std::mem::take(&mut lowering.must_repeat) {
        lowering.instances.iter_mut().for_each(|instance| instance.lowered = None);
        entries = vec![lowering.entry(api::EVALUATE, &[Kind::Board])?];
        if subject.script.rates_moves() {
            entries.push(lowering.entry(api::RATE_MOVE, &[Kind::Board, Kind::Step])?);
        }
    }
    let instances = lowering.instances.into_iter();
    let mut functions: Vec<_> = instances.map(|i| i.lowered.unwrap_or_default()).collect();
    let first_entry = functions.len();
    functions.extend(entries);
    Ok(Program { entries: (first_entry..functions.len()).collect(), functions })
}

struct Lowering<'a> {
    subject: &'a Subject<'a>,
    tree: &'a Tree,
    tables: &'a mut Tables,
    instances: Vec<Instance>,
    signatures: HashMap<Signature, FunctionId>,
    /// The instances being lowered, callers first.
    active: Vec<FunctionId>,
    /// For each function and constant of the script.
    usages: Vec<usage::Usage>,
    constants: HashMap<Name, Value>,
    /// The constants that are worked out at each use, since they follow weights being learnt.
    recomputed: HashSet<Name>,
    /// The tables that are not of numbers alone, by the address of their items.
    mixed: HashMap<*const rhai::Dynamic, Value>,
    names: constants::Names,
    /// Which item holds each field, when a record is in an array.
    places: HashMap<Name, usize>,
    /// Whether this pass relied on something that has changed since, such as a type that grew.
    must_repeat: bool,
    /// The work done, over all passes.
    size: usize,
}

/// One way of calling a function of the script.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Signature {
    source: usize,
    /// Nothing if the call does not bind `this`, or the function does not use it.
    this: Option<Type>,
    arguments: Vec<Type>,
    /// Whether a caller is inside `try`.
    is_tried: bool,
}

/// A function of the script, for one signature.
#[derive(Default)]
struct Instance {
    locals: Vec<Type>,
    /// The types of its result, of `this` afterwards, and of what it throws.
    results: [Type; 3],
    recursive: bool,
    lowered: Option<Function>,
}

/// Lowers the body of one instance.
struct Body<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    code: Code,
    limbs: usize,
    source: usize,
    locals: Vec<Local>,
    /// The length of each literal array that nothing will change.
    lengths: HashMap<Operand, usize>,
    frame: Frame,
    /// Where an error goes, inside `try`.
    catcher: Option<Exit>,
    /// The place being lowered.
    at: Position,
}

/// A way out of some code, with a value.
#[derive(Clone)]
struct Exit {
    label: Label,
    value: Slot,
}

/// What belongs to the innermost function or closure.
struct Frame {
    exit: Exit,
    is_closure: bool,
    /// The loops around this place, innermost last: where `break` goes, and `continue`.
    loops: Vec<(Exit, Label)>,
    /// Inside `catch`, what was caught.
    caught: Option<Value>,
    /// How deep the interpreter's calls would be.
    depth: Operand,
}

#[derive(Clone)]
enum Local {
    /// `this`, in a call that does not bind it.
    Unbound,
    Fixed(Value),
    Changing(Slot),
    ShortArray(Vec<Slot>),
}

/// A link of a chain, with its index or its arguments other than a closure.
struct Step<'e> {
    link: &'e syntax::Link,
    operands: Vec<Value>,
}

impl<'e> Step<'e> {
    fn call(&self) -> Option<&'e Call> {
        if let Access::Method(call) = &self.link.access { Some(call) } else { None }
    }
}

/// What came of an assignment or a call.
struct Changed {
    /// What the place holds now, even after an error.
    new: Value,
    result: Value,
    /// [`Kind::Absent`] unless a function threw this.
    thrown: Value,
}

impl Changed {
    fn new(new: Value, result: Value) -> Self {
        Self { new, result, thrown: Value::absent() }
    }
}

impl Frame {
    fn new(code: &mut Code, depth: Operand, is_closure: bool) -> Self {
        let exit = Exit { label: code.label(), value: code.slot(Type::NEVER) };
        Self { exit, is_closure, loops: Vec::new(), caught: None, depth }
    }
}

impl<'l, 'a> Body<'l, 'a> {
    fn new(lowering: &'l mut Lowering<'a>, source: usize, mut code: Code, depth: Operand) -> Self {
        let function = lowering.tree.definition(source);
        let (limbs, frame) =
            (lowering.subject.rules.geometry().limbs(), Frame::new(&mut code, depth, false));
        let locals = vec![Local::Unbound; function.locals.len()];
        Self {
            lowering,
            code,
            limbs,
            source,
            locals,
            lengths: HashMap::new(),
            frame,
            catcher: None,
            at: function.at,
        }
    }

    fn function(&self) -> &'a syntax::Function {
        self.lowering.tree.definition(self.source)
    }

    fn usage(&self) -> &usage::Usage {
        &self.lowering.usages[self.source]
    }

    /// Refuses a type that might grow without end, as a list made of records does.
    fn check_type(&mut self, ty: &Type) -> Lowered<()> {
        let mut left = limits::COMPILED_FIELDS;
        if !ty.fits(DEEPEST_TYPE, &mut left) {
            let most = plylab_common::text::grouped(limits::COMPILED_FIELDS as u64);
            return Err(self.unsupported(&match left {
                0 => format!("a value with {most} or more fields inside it"),
                _ => "an array or a map that nests without limit".to_owned(),
            }));
        }
        self.lowering.size += (limits::COMPILED_FIELDS - left) / 8;
        Ok(())
    }

    fn check_size(&mut self) -> Lowered<()> {
        self.lowering.size += 1 + std::mem::take(&mut self.code.size);
        if self.lowering.size > limits::COMPILER_LOWERING {
            Err(super::too_large(self.at))
        } else {
            Ok(())
        }
    }

    fn unsupported(&self, what: &str) -> Fault {
        Fault::new(self.at, format!("{what} cannot be compiled"))
    }
}
