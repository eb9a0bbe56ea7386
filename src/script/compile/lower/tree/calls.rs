//! Calls, and the script's own functions.
//!
//! A function is given the depth of calls, `this` and its arguments. It gives back its result,
//! `this` if it changes that, and, inside a caller's `try`, what it threw.

use plylab_common::limits;
use plylab_engine::search::{LOSE, WIN};

use super::changes::Edit;
use super::closures;
use super::function::FunctionLowering;
use super::instances::Instances;
use crate::api::Builtin;
use crate::compile::analysis::EntryPoint;
use crate::compile::heap::Kind;
use crate::compile::infer::Signature;
use crate::compile::ir::{Class, FALSE, Function, FunctionId, Operand, Operands, Stmt};
use crate::compile::lower::build::builder::{Builder, Exit, Lowered};
use crate::compile::lower::build::changed::Changed;
use crate::compile::lower::build::flow::Flow;
use crate::compile::lower::build::fuel;
use crate::compile::lower::build::value::{Ownership, Value};
use crate::compile::lower::operations::{builtins, numbers, operators};
use crate::syntax::{Call, Callee, Expr};

/// A function that calls one of the script's entry points, and makes a clamped float of its result.
pub fn entry_point<'a>(
    builder: Builder<'a>,
    instances: &'a mut Instances,
    entry: &EntryPoint,
) -> Lowered<Function> {
    let mut lowering = FunctionLowering::new(builder, instances, entry.source, Vec::new(), FALSE);
    let arguments: Vec<_> = entry.arguments.iter().map(|&kind| Value::new(kind, &[])).collect();
    let score = |lowering: &mut FunctionLowering| {
        let result = call_function(lowering, entry.source, &arguments)?;
        lowering.builder.cases(&result, |builder, result| {
            Ok(match result.kind() {
                Some(Kind::Int | Kind::Float) => numbers::as_score(builder, &result, LOSE, WIN),
                _ => builder.fail(),
            })
        })
    };
    let clamped = if entry.catches_errors {
        lowering.or_on_error(&Value::float(Operand::float(f64::INFINITY)), score)?
    } else {
        score(&mut lowering)?
    };
    Ok(lowering.builder.code.finish(&[Value::float(clamped.word(0))]))
}

/// A call that is not a method's.
pub fn plain_call(lowering: &mut FunctionLowering, call: &Call) -> Lowered {
    if let Some(closure) = call.closure() {
        let arguments = lowering.operands(&call.arguments[1..])?;
        return Ok(closures::call_closure(lowering, closure, None, &arguments, 1)?.result);
    }
    // Rhai reads a first argument that is a plain variable last, and by reference.
    let variable = call.arguments.first().and_then(Expr::local);
    let mut arguments = lowering.operands(&call.arguments[variable.iter().len()..])?;
    lowering.builder.at = call.at;
    if let (Some(id), Callee::Builtin(Builtin::Change(function))) = (variable, call.callee) {
        return Edit::Builtin(function, &arguments).apply_to_variable(lowering, id, &[]);
    }
    if variable.is_some() {
        arguments.insert(0, lowering.expr(&call.arguments[0])?);
    }
    call_with(lowering, call, &arguments)
}

pub fn operator(lowering: &mut FunctionLowering, call: &Call) -> Lowered {
    let operands = lowering.operands(&call.arguments)?;
    call_with(lowering, call, &operands)
}

fn call_with(lowering: &mut FunctionLowering, call: &Call, arguments: &[Value]) -> Lowered {
    lowering.builder.at = call.at;
    match (call.callee, arguments) {
        (Callee::Own(source) | Callee::Either { own: source, .. }, _) => {
            call_function(lowering, source, arguments)
        }
        (Callee::Builtin(builtin), _) => {
            builtins::call_builtin(&mut lowering.builder, builtin, arguments)
        }
        (Callee::Operator, [left, right]) => {
            operators::binary(&mut lowering.builder, &call.name, left, right)
        }
        (Callee::Operator, _) => lowering.builder.cases(&arguments[0], |builder, operand| {
            Ok(operators::unary(builder, &call.name, &operand))
        }),
    }
}

pub fn call_function(
    lowering: &mut FunctionLowering,
    source: usize,
    arguments: &[Value],
) -> Lowered {
    let called = call_own(lowering, source, None, arguments)?;
    called.finish(&mut lowering.builder)
}

/// If the method changes `this`, then `object` must be the caller's own.
pub fn call_method(
    lowering: &mut FunctionLowering,
    source: usize,
    object: Value,
    arguments: &[Value],
) -> Lowered<Changed> {
    let function = lowering.builder.analysis.tree.definition(source);
    let usage = &lowering.builder.analysis.usages[source];
    let changes = function.changes_this();
    // A record is passed field by field, so only the fields that matter go there and back.
    let part = usage.uses.as_ref().filter(|_| object.kind() == Some(Kind::Record));
    let part = part
        .map(|names| Value::record(names.iter().map(|n| (n.clone(), object.field(n))).collect()));
    let this = function.this.map(|_| part.clone().unwrap_or_else(|| object.clone()));
    let called = call_own(lowering, source, this, arguments)?;
    let new = match part {
        _ if !changes => object,
        Some(_) if !called.new.ty.is_never() => {
            let mut fields = object.all_fields();
            fields.extend(
                called.new.all_fields().into_iter().filter(|field| usage.may_change(&field.0)),
            );
            Value::record(fields)
        }
        _ => called.new,
    };
    Ok(Changed { new, ..called })
}

fn call_own(
    lowering: &mut FunctionLowering,
    source: usize,
    this: Option<Value>,
    arguments: &[Value],
) -> Lowered<Changed> {
    let given = || this.iter().chain(arguments);
    if !lowering.builder.code.is_reachable() || given().any(|value| value.ty.is_never()) {
        return Ok(Changed::new(Value::never(), lowering.builder.give_up()));
    }
    let signature = Signature {
        source,
        this: this.as_ref().map(|this| this.ty.clone()),
        arguments: arguments.iter().map(|argument| argument.ty.clone()).collect(),
        is_tried: lowering.builder.catcher.is_some(),
    };
    let function = match lowering.instances.for_call(&signature) {
        Some(function) => function,
        None => lower_instance(lowering, &signature)?,
    };
    let builder = &mut lowering.builder;
    let mut results = Vec::new();
    let [result, new, thrown] = lowering.instances.results(function).each_ref().map(|ty| {
        Value::from_parts(ty, builder.limbs, &mut |_| {
            let temp = builder.code.temp();
            results.push(temp);
            Operand::Temp(temp)
        })
    });
    let parts = given().flat_map(Value::parts).map(|part| part.0);
    let arguments: Operands = [lowering.frame.depth].into_iter().chain(parts).collect();
    builder.code.size += arguments.len() + results.len();
    builder.code.charge(fuel::CALL);
    builder.code.write(Stmt::Call { function, arguments, results });
    Ok(Changed { new, result, thrown })
}

/// Lowers a function for a signature that has not been called before.
fn lower_instance(caller: &mut FunctionLowering, signature: &Signature) -> Lowered<FunctionId> {
    if caller.instances.depth() > limits::SCRIPT_CALL_DEPTH {
        return Err(caller.builder.unsupported("a chain of calls this long"));
    }
    let types = caller.builder.types.of_call(signature);
    let types = types.ok_or_else(|| caller.builder.unforeseen_type())?;
    let id = caller.instances.begin(signature.clone(), types.results);

    let mut builder = caller.builder.for_function(signature.source);
    let depth = builder.code.parameter(Class::Word);
    let mut parameter =
        |ty| Value::from_parts(ty, builder.limbs, &mut |class| builder.code.parameter(class));
    let this = signature.this.as_ref().map(&mut parameter);
    let arguments = signature.arguments.iter().map(parameter).collect();
    let mut callee =
        FunctionLowering::new(builder, caller.instances, signature.source, types.variables, depth);
    let mut results = whole_body(&mut callee, this, arguments, signature.is_tried)?;

    // Its calls of itself have been written for results of the inferred types.
    if callee.instances.is_recursive(id) {
        for (result, ty) in results.iter_mut().zip(callee.instances.results(id)) {
            let mut slot = callee.builder.code.slot(ty.clone());
            callee.builder.put_as_inferred(&mut slot, result)?;
            *result = callee.builder.code.take(slot);
        }
    }
    let function = callee.builder.code.finish(&results);
    callee.instances.finish(id, function, results.map(|result| result.ty));
    Ok(id)
}

/// Gives the function's result, `this` afterwards, and what it threw.
fn whole_body(
    lowering: &mut FunctionLowering,
    this: Option<Value>,
    arguments: Vec<Value>,
    is_tried: bool,
) -> Lowered<[Value; 3]> {
    let (function, label) = (lowering.function, lowering.frame.exit.label);
    // A frame with many variables counts for more, to bound the interpreter's memory too.
    lowering.go_deeper(1 + function.locals.len() as i64 / 256);
    let thrown = lowering.builder.code.slot_with(&Value::absent());
    lowering.builder.catcher = is_tried.then(|| Exit { label, value: thrown.clone() });
    let this = function.this.zip(this);
    let changed = this.as_ref().map(|this| this.0).filter(|&id| function.locals[id].changed);
    if let Some((id, this)) = this {
        // A caller hands over the `this` that is to be changed, so it needs no copy.
        let ownership = if changed.is_some() { Ownership::Fresh } else { Ownership::Shared };
        lowering.bind(id, this.with_ownership(ownership))?;
    }
    lowering.scope(label, |lowering| {
        for (id, argument) in arguments.into_iter().enumerate() {
            lowering.bind(id, argument.with_ownership(Ownership::Shared))?;
        }
        let value = lowering.expr(&function.body)?;
        lowering.give_back(value)
    })?;
    let FunctionLowering { builder, variables, frame, .. } = lowering;
    let after = changed.map_or_else(Value::never, |id| variables.read(builder, id, &[]));
    let thrown = builder.catcher.take().map_or(thrown, |catcher| catcher.value);
    Ok([builder.code.take(frame.exit.value.clone()), after, builder.code.take(thrown)])
}
