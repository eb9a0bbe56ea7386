//! Emitting: turns the simplified IR into machine code, through Cranelift.

mod arrays;
mod executable;
mod flow;
mod operations;
mod vectors;

use std::collections::HashMap;
use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self as clif, AbiParam, InstBuilder, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa, TargetIsa};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use executable::MachineCode;
use plylab_common::limits;

pub use executable::Executable;

use super::heap::Heap;
use super::ir::{Cell, Class, Function, Op, Operand, Program, Stmt};
use super::runtime::Context;
use super::subject::Mode;

/// The interpreter's own setting up counts as operations too.
pub const FUEL: i64 = limits::SCRIPT_OPERATIONS as i64 - 10_000;
/// How much of its thread's stack a call may use before it gives up.
const STACK_BYTES: i64 = 192 << 10;
/// Above this [`Lifetimes::pressure`], the better of Cranelift's two register allocators takes
/// seconds, and most values are in memory anyway.
const HIGH_PRESSURE: usize = 1_500_000;

/// This processor; the error is why Cranelift cannot run here.
fn host(pressure: usize) -> Result<OwnedTargetIsa, String> {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        (
            "regalloc_algorithm",
            if pressure > HIGH_PRESSURE { "single_pass" } else { "backtracking" },
        ),
        ("enable_verifier", if cfg!(any(test, fuzzing)) { "true" } else { "false" }),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
        ("enable_multi_ret_implicit_sret", "true"),
        ("unwind_info", "false"),
        ("is_pic", "false"),
        ("use_colocated_libcalls", "false"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    let isa = cranelift_native::builder()?.finish(settings::Flags::new(flags));
    let isa = isa.map_err(|error| error.to_string())?;
    if isa.pointer_type() == I64 { Ok(isa) } else { Err("this is not a 64-bit system".to_owned()) }
}

/// Makes machine code of every function. `pressure` is their total [`Lifetimes::pressure`].
pub fn emit(
    program: &Program,
    tables: Heap,
    mode: Mode,
    pressure: usize,
) -> Result<Executable, String> {
    let isa = host(pressure)?;
    let native = isa.default_call_conv();
    let signatures: Vec<Signature> = (program.functions.iter().enumerate())
        .map(|(id, function)| {
            if program.entries.contains(&id) {
                entry_signature(native)
            } else {
                signature(function)
            }
        })
        .collect();
    let (mut context, mut scratch) =
        (cranelift_codegen::Context::new(), FunctionBuilderContext::new());
    let mut functions = Vec::new();
    for (id, function) in program.functions.iter().enumerate() {
        context.func.signature = signatures[id].clone();
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        let is_entry = program.entries.contains(&id);
        Emitter::new(builder, &*isa, &signatures, function, tables, mode, is_entry).function();
        functions.push(MachineCode::compile(&mut context, &*isa, id)?);
        context.clear();
    }
    Executable::load(isa, &functions)
}

/// The context, the position and the ply, to a value or NaN.
fn entry_signature(call_conv: CallConv) -> Signature {
    let params = [I64, I64, I32].map(AbiParam::new).into();
    Signature { params, returns: vec![AbiParam::new(F64)], call_conv }
}

/// The context, the position, the fuel and the parameters, to the fuel and the results. Negative
/// fuel says that the function gave up.
fn signature(function: &Function) -> Signature {
    let parameters = function.parameters.iter().map(|&class| type_of(class));
    let results = function.results.iter().map(|cell| type_of(function.cells[cell.0]));
    Signature {
        params: [I64; 3].into_iter().chain(parameters).map(AbiParam::new).collect(),
        returns: [I64].into_iter().chain(results).map(AbiParam::new).collect(),
        call_conv: CallConv::Tail,
    }
}

fn type_of(class: Class) -> clif::Type {
    if class == Class::Float { F64 } else { I64 }
}

/// For memory that does not change during a call.
fn fixed_memory() -> MemFlagsData {
    MemFlagsData::trusted().with_readonly().with_can_move()
}

fn used_as_floats(function: &Function) -> Vec<bool> {
    let mut floats = vec![false; function.temps];
    function.body.walk(&mut |statement| {
        let takes_floats = match statement {
            Stmt::Set(_, op, _) => op.takes_floats(),
            Stmt::Put(cell, _) => function.cells[cell.0] == Class::Float,
            _ => false,
        };
        for temp in statement.operands().into_iter().filter_map(Operand::temp) {
            floats[temp.0] |= takes_floats;
        }
    });
    floats
}

struct Emitter<'e> {
    builder: FunctionBuilder<'e>,
    isa: &'e dyn TargetIsa,
    signatures: &'e [Signature],
    function: &'e Function,
    tables: Heap<'e>,
    mode: Mode,
    context: Value,
    position: Value,
    /// An entry's ply; other functions read it from the context.
    ply: Option<Value>,
    fuel: Variable,
    /// Each is a float, a word, or a flag in one byte.
    temps: Vec<Option<Value>>,
    /// Whether each temp is used as a float, so that a load can go straight to a float register.
    floats: Vec<bool>,
    cells: Vec<Option<Variable>>,
    labels: HashMap<usize, clif::Block>,
    give_up: clif::Block,
    /// Whether the block being written has ended.
    has_left: bool,
}

impl<'e> Emitter<'e> {
    fn new(
        mut builder: FunctionBuilder<'e>,
        isa: &'e dyn TargetIsa,
        signatures: &'e [Signature],
        function: &'e Function,
        tables: Heap<'e>,
        mode: Mode,
        is_entry: bool,
    ) -> Self {
        let (start, give_up) = (builder.create_block(), builder.create_block());
        builder.append_block_params_for_function_params(start);
        builder.switch_to_block(start);
        builder.seal_block(start);
        let given = builder.block_params(start).to_vec();
        let mut temps: Vec<_> = given[3..].iter().copied().map(Some).collect();
        temps.resize(function.temps, None);
        let fuel = builder.declare_var(I64);
        let first_fuel = if is_entry { builder.ins().iconst(I64, FUEL) } else { given[2] };
        builder.def_var(fuel, first_fuel);
        Self {
            ply: is_entry.then(|| builder.ins().uextend(I64, given[2])),
            builder,
            isa,
            signatures,
            function,
            tables,
            mode,
            context: given[0],
            position: given[1],
            fuel,
            temps,
            floats: used_as_floats(function),
            cells: vec![None; function.cells.len()],
            labels: HashMap::new(),
            give_up,
            has_left: false,
        }
    }

    fn function(mut self) {
        let body = match self.ply {
            Some(ply) => self.start_entry(ply),
            None => self.start_callee(),
        };
        self.statements(body);
        if !self.has_left {
            let fuel = self.ply.is_none().then(|| self.builder.use_var(self.fuel));
            let results = self.function.results.iter().map(|&cell| self.get(cell));
            let results: Vec<_> = fuel.into_iter().chain(results).collect();
            self.builder.ins().return_(&results);
        }
        self.builder.set_cold_block(self.give_up);
        self.enter(self.give_up);
        let returns = self.builder.func.signature.returns.clone();
        // All ones is NaN as a float, and negative as fuel.
        let failure: Vec<_> =
            returns.iter().map(|r| self.typed(Operand::Const(-1), r.value_type)).collect();
        self.builder.ins().return_(&failure);
        self.builder.finalize(self.isa.frontend_config());
    }

    /// Readies as much of the context as the call will use, and gives the statements to run.
    fn start_entry(&mut self, ply: Value) -> &'e [Stmt] {
        let (mut calls, mut allocates) = (false, false);
        self.function.body.walk(&mut |statement| match statement {
            Stmt::Call { .. } => calls = true,
            Stmt::Set(_, op, _) => {
                allocates |= !op.is_repeatable() && !matches!(op, Op::Length | Op::Item(_))
            }
            _ => {}
        });
        if calls || allocates {
            let used = self.int(Operand::Const(self.tables.words.len() as i64));
            self.set_field(offset_of!(Context, used), used);
            let none = self.int(Operand::Const(0));
            self.set_field(offset_of!(Context, layers_made), none);
        }
        if calls {
            let top = self.builder.ins().get_stack_pointer(I64);
            let floor = self.builder.ins().iadd_imm_s(top, -STACK_BYTES);
            self.set_field(offset_of!(Context, stack_floor), floor);
            self.set_field(offset_of!(Context, ply), ply);
        }
        match &self.function.body.statements[..] {
            [Stmt::Spend(Operand::Const(spent @ ..=FUEL)), rest @ ..] => {
                let left = self.int(Operand::Const(FUEL - spent));
                self.builder.def_var(self.fuel, left);
                rest
            }
            all => all,
        }
    }

    fn start_callee(&mut self) -> &'e [Stmt] {
        let here = self.builder.ins().get_stack_pointer(I64);
        let floor = self.field(offset_of!(Context, stack_floor), MemFlagsData::trusted());
        let has_room = self.builder.ins().icmp(IntCC::UnsignedGreaterThan, here, floor);
        self.require(has_room);
        &self.function.body.statements
    }

    fn field(&mut self, offset: usize, flags: MemFlagsData) -> Value {
        self.builder.ins().load(I64, flags, self.context, offset as i32)
    }

    fn set_field(&mut self, offset: usize, value: Value) {
        self.builder.ins().store(MemFlagsData::trusted(), value, self.context, offset as i32);
    }

    fn variable(&mut self, cell: Cell) -> Variable {
        let ty = type_of(self.function.cells[cell.0]);
        *self.cells[cell.0].get_or_insert_with(|| self.builder.declare_var(ty))
    }

    fn get(&mut self, cell: Cell) -> Value {
        let variable = self.variable(cell);
        self.builder.use_var(variable)
    }

    /// The type that an operand has without being converted, unless it is a constant.
    fn natural_type(&self, operand: Operand) -> Option<clif::Type> {
        Some(self.builder.func.dfg.value_type(self.temps[operand.temp()?.0]?))
    }

    /// An operand's bits as a word, a float or, if it is a flag, a byte.
    fn typed(&mut self, operand: Operand, wanted: clif::Type) -> Value {
        let value = match operand {
            Operand::Const(bits) if wanted == F64 => {
                return self.builder.ins().f64const(f64::from_bits(bits as u64));
            }
            Operand::Const(bits) => return self.builder.ins().iconst(wanted, bits),
            Operand::Temp(temp) => self.temps[temp.0].expect("a temp is set before it is read"),
        };
        match self.builder.func.dfg.value_type(value) {
            same if same == wanted => value,
            I8 if wanted == I64 => self.builder.ins().uextend(I64, value),
            I8 => {
                let word = self.builder.ins().uextend(I64, value);
                self.builder.ins().bitcast(F64, MemFlagsData::new(), word)
            }
            _ => self.builder.ins().bitcast(wanted, MemFlagsData::new(), value),
        }
    }

    fn int(&mut self, operand: Operand) -> Value {
        self.typed(operand, I64)
    }

    fn float(&mut self, operand: Operand) -> Value {
        self.typed(operand, F64)
    }

    fn condition(&mut self, operand: Operand) -> Value {
        self.typed(operand, if self.natural_type(operand) == Some(I8) { I8 } else { I64 })
    }

    /// Calls an `extern "C"` function of this program.
    fn call_native(
        &mut self,
        address: *const (),
        arguments: &[Value],
        result: clif::Type,
    ) -> Value {
        let mut signature = Signature::new(self.isa.default_call_conv());
        let types = arguments.iter().map(|&argument| self.builder.func.dfg.value_type(argument));
        signature.params.extend(types.map(AbiParam::new));
        signature.returns.push(AbiParam::new(result));
        let signature = self.builder.import_signature(signature);
        let address = self.int(Operand::Const(address.expose_provenance() as i64));
        let call = self.builder.ins().call_indirect(signature, address, arguments);
        self.builder.inst_results(call)[0]
    }
}
