//! The first stage: a script's tree to the IR, with every type worked out.
//!
//! A function is lowered once for each list of argument types. A variable's type is everything
//! that is ever put in it, so the whole script is lowered again until no type grows.

mod arrays;
mod board;
mod builtins;
mod chains;
mod code;
mod constants;
mod control;
mod expressions;
mod loops;
mod numbers;
mod operators;
mod short_arrays;
mod value;

use std::collections::HashMap;

use rhai::Position;

use super::Subject;
use super::heap::{Kind, Tables};
use super::ir::*;
use crate::limits;
use crate::script::api;
use crate::script::error::Fault;
use crate::script::syntax::{self, Tree};
use crate::search::{LOSE, WIN};
use code::{Code, Slot};
use value::{Ownership, Type, Value};

/// The error is why the script must be interpreted.
type Lowered<T = Value> = Result<T, Fault>;

const DEEPEST_ARRAY: usize = limits::SCRIPT_TABLE_DEPTH + 8;
/// The interpreter's own calls, such as those of built-in functions, count towards its depth too.
const DEPTH_MARGIN: usize = 4;

/// At least what the interpreter counts for each of these.
mod fuel {
    pub const NODE: u64 = 3;
    pub const LINK: u64 = 8;
    pub const CALL: u64 = 8;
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
        active: Vec::new(),
        constants: HashMap::new(),
        names: HashMap::new(),
        types_grew: true,
        size: 0,
    };
    let mut entries = Vec::new();
    while std::mem::take(&mut lowering.types_grew) {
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
    /// The instances being lowered, callers first.
    active: Vec<FunctionId>,
    constants: HashMap<String, Value>,
    /// Each string literal's word.
    names: HashMap<String, i64>,
    /// Whether this pass relied on a type that has grown since.
    types_grew: bool,
    size: usize,
}

/// A function of the script, for one list of argument types.
struct Instance {
    source: usize,
    arguments: Vec<Type>,
    locals: Vec<Type>,
    result: Type,
    recursive: bool,
    lowered: Option<Function>,
}

impl<'a> Lowering<'a> {
    /// Calls one of the script's entry points, and makes a clamped float of its result.
    fn entry(&mut self, name: &str, arguments: &[Kind]) -> Lowered<Function> {
        let source = self.tree.function(name, arguments.len()).expect("checked on loading");
        let at = self.tree.functions[source].at;
        let mut body = Body::new(self, Code::new(), Operand::Const(0), at);
        let arguments: Vec<_> = arguments.iter().map(|&kind| Value::new(kind, &[])).collect();
        let result = body.call_own(source, &arguments)?;
        let clamped = body.cases(&result, |body, result| {
            Ok(match result.kind() {
                Some(Kind::Int | Kind::Float) => body.clamp(&result, LOSE, WIN),
                _ => body.give_up(),
            })
        })?;
        let mut slot = body.code.slot(Kind::Float.into());
        body.code.put(&mut slot, &clamped);
        let cell = body.code.cell(&mut slot, 1);
        Ok(body.code.finish(vec![cell]))
    }

    fn instance(&mut self, source: usize, arguments: Vec<Type>) -> Lowered<FunctionId> {
        self.size += self.instances.len() / 16;
        let known =
            self.instances.iter().position(|i| i.source == source && i.arguments == arguments);
        let id = known.unwrap_or_else(|| {
            let locals = vec![Type::NEVER; self.tree.functions[source].locals.len()];
            let (result, recursive, lowered) = (Type::NEVER, false, None);
            self.instances.push(Instance { source, arguments, locals, result, recursive, lowered });
            self.instances.len() - 1
        });
        if self.active.contains(&id) {
            self.instances[id].recursive = true;
        } else if self.instances[id].lowered.is_none() {
            self.active.push(id);
            self.instances[id].lowered = Some(self.function(id)?);
            self.active.pop();
        }
        Ok(id)
    }

    fn function(&mut self, id: FunctionId) -> Lowered<Function> {
        let (source, limbs) = (&self.tree.functions[self.instances[id].source], self.limbs());
        let mut code = Code::new();
        let depth = code.parameter(Class::Word);
        let parameter = |ty: &Type| {
            let class = |index| if index == 1 { ty.class() } else { Class::Word };
            Value::assemble(ty.clone(), limbs, |index| code.parameter(class(index)))
        };
        let arguments: Vec<_> = self.instances[id].arguments.iter().map(parameter).collect();
        let known_result = self.instances[id].result.clone();
        let mut body = Body::new(self, code, depth, source.at);
        body.result.ty = known_result.clone();
        body.function(source, arguments)?;
        let Body { mut code, mut result, .. } = body;
        let cells = (usize::from(!result.ty.is_mixed())..=result.ty.width(limbs))
            .map(|index| code.cell(&mut result, index))
            .collect();
        let recursive = self.instances[id].recursive;
        self.types_grew |= recursive && result.ty != known_result;
        self.instances[id].result = result.ty;
        Ok(Function { recursive, ..code.finish(cells) })
    }

    fn limbs(&self) -> usize {
        self.subject.rules.geometry().limbs()
    }
}

/// Lowers the body of one instance.
struct Body<'l, 'a> {
    lowering: &'l mut Lowering<'a>,
    code: Code,
    limbs: usize,
    source_locals: &'a [syntax::Local],
    locals: Vec<Local>,
    is_short_array: Vec<bool>,
    /// The loops around this place, innermost last.
    loops: Vec<loops::Exits>,
    exit: Label,
    result: Slot,
    /// How deep the interpreter's calls would be.
    depth: Operand,
    /// The place being lowered.
    at: Position,
}

#[derive(Clone)]
enum Local {
    Fixed(Value),
    Changing(Slot),
    ShortArray(Vec<Slot>),
}

impl<'l, 'a> Body<'l, 'a> {
    fn new(lowering: &'l mut Lowering<'a>, mut code: Code, depth: Operand, at: Position) -> Self {
        let (limbs, exit, result) = (lowering.limbs(), code.label(), code.slot(Type::NEVER));
        let (source_locals, locals, is_short_array, loops) = Default::default();
        Self {
            lowering,
            code,
            limbs,
            source_locals,
            locals,
            is_short_array,
            loops,
            exit,
            result,
            depth,
            at,
        }
    }

    fn function(&mut self, source: &'a syntax::Function, arguments: Vec<Value>) -> Lowered<()> {
        if source.this.is_some() {
            return Err(self.unsupported("`this`"));
        }
        (self.source_locals, self.is_short_array) = (&source.locals, short_arrays::find(source));
        self.locals = vec![Local::Fixed(Value::never()); source.locals.len()];
        // A frame with many variables counts for more, to bound the interpreter's memory too.
        let levels = 1 + source.locals.len() as i64 / 256;
        self.depth = self.op(Op::Add, &[self.depth, Operand::Const(levels)]);
        let deepest = Operand::Const((limits::SCRIPT_CALL_DEPTH - DEPTH_MARGIN) as i64);
        self.require(Op::AtMost, &[self.depth, deepest]);
        self.scope(self.exit, |body| {
            for (id, argument) in arguments.into_iter().enumerate() {
                body.bind(id, argument.with_ownership(Ownership::Shared))?;
            }
            let value = body.expr(&source.body)?;
            body.give_back(value)
        })
    }

    /// Makes `value` the function's result. Its own variables end here, so they need no copy.
    fn give_back(&mut self, value: Value) -> Lowered<()> {
        let value = if value.ownership == Ownership::Borrowed { value } else { self.owned(value) };
        self.check_depth(&value.ty)?;
        self.code.put(&mut self.result, &value.with_ownership(Ownership::Fresh));
        Ok(())
    }

    fn call_own(&mut self, source: usize, arguments: &[Value]) -> Lowered {
        if arguments.iter().any(|argument| argument.ty.is_never()) {
            return Ok(self.give_up());
        }
        arguments.iter().try_for_each(|argument| self.check_depth(&argument.ty))?;
        if self.lowering.active.len() > limits::SCRIPT_CALL_DEPTH {
            return Err(self.unsupported("a chain of calls this long"));
        }
        let types = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let function = self.lowering.instance(source, types)?;
        let ty = self.lowering.instances[function].result.clone();
        let value = Value::assemble(ty, self.limbs, |_| Operand::Temp(self.code.temp()));
        self.code.charge(fuel::CALL);
        self.code.write(Stmt::Call {
            function,
            arguments: [self.depth]
                .into_iter()
                .chain(arguments.iter().flat_map(Value::parts))
                .collect(),
            results: value.parts().filter_map(Operand::temp).collect(),
        });
        Ok(value)
    }

    /// Starts a variable's life.
    fn bind(&mut self, id: syntax::LocalId, value: Value) -> Lowered<()> {
        if !self.source_locals[id].changed {
            self.locals[id] = Local::Fixed(self.snapshot(value).with_ownership(Ownership::Shared));
            return Ok(());
        }
        let known = self.local_type(id);
        *known = known.or(&value.ty);
        let ty = known.clone();
        self.locals[id] = Local::Changing(self.code.slot(ty));
        let value = self.owned(value);
        self.write_local(id, &value)
    }

    fn local_type(&mut self, id: syntax::LocalId) -> &mut Type {
        let instance = *self.lowering.active.last().expect("only instances have locals");
        &mut self.lowering.instances[instance].locals[id]
    }

    fn read_local(&mut self, id: syntax::LocalId) -> Value {
        match &mut self.locals[id] {
            Local::Fixed(value) => value.clone(),
            Local::Changing(slot) => {
                self.code.get(slot, self.limbs).with_ownership(Ownership::Borrowed)
            }
            Local::ShortArray(_) => unreachable!("a short array is only indexed"),
        }
    }

    /// `value` must be the variable's own.
    fn write_local(&mut self, id: syntax::LocalId, value: &Value) -> Lowered<()> {
        let Local::Changing(slot) = &mut self.locals[id] else {
            return Err(self.unsupported("this kind of assignment"));
        };
        self.code.put(slot, value);
        let ty = slot.ty.clone();
        self.note_type(id, ty)
    }

    fn note_type(&mut self, id: syntax::LocalId, ty: Type) -> Lowered<()> {
        self.check_depth(&ty)?;
        let grew = std::mem::replace(self.local_type(id), ty.clone()) != ty;
        self.lowering.types_grew |= grew;
        Ok(())
    }

    fn check_depth(&self, ty: &Type) -> Lowered<()> {
        if ty.depth() > DEEPEST_ARRAY {
            return Err(self.unsupported("an array that nests without limit"));
        }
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
