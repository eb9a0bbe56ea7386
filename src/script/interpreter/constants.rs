//! Works out a script's top-level constants, once, for its functions to see.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use plylab_engine::rules::Rules;
use plylab_engine::search::{LOSE, WIN};
use rhai::{AST, ASTFlags, Dynamic, Engine, Ident, Module, Position, Scope, Stmt};

use super::board::Judge;
use super::call::Call;
use super::engine;
use super::faults::{self, Abort};
use crate::error::Fault;
use crate::syntax::{self, Function, Name, Node};
use crate::weights::Declaration;
use crate::{Number, Script, link, sandbox, table};

/// The value of each top-level constant, and of the API's own, by its unique name. Every array in
/// them is a [`table::ConstantTable`].
pub type Constants = HashMap<String, Dynamic>;

pub fn evaluate(
    script: &Script,
    rules: &Rules,
    parameters: &[(String, Number)],
) -> Result<Constants, Fault> {
    let reached = AtomicUsize::new(0);
    let (result, breach) = sandbox::contained(|| {
        Call::new(*rules, None).run(|| in_order(script, parameters, &reached)).0
    })?;
    faults::unless_breached(result, breach).map_err(|stop| match stop {
        Abort::Fault(fault) => fault,
        Abort::Limit(limit) => {
            let constant = script.tree().constants.get(reached.into_inner());
            limit.fault(constant.map_or(Position::NONE, |constant| constant.at))
        }
    })
}

fn in_order(
    script: &Script,
    parameters: &[(String, Number)],
    reached: &AtomicUsize,
) -> Result<Constants, Abort> {
    let given = [("WIN", WIN.into()), ("LOSE", LOSE.into()), ("Judge", Dynamic::from(Judge))];
    let mut constants: Constants =
        given.map(|(name, value)| (syntax::given(name).into(), value)).into();
    let (mut engine, mut unpublished) = (engine::for_script(script), constants.clone());
    let mut weights = 0;
    for (index, (constant, code)) in
        script.tree().constants.iter().zip(&script.program().constants).enumerate()
    {
        reached.store(index, Ordering::Relaxed);
        if uses_others(constant) && !unpublished.is_empty() {
            publish(&mut engine, std::mem::take(&mut unpublished));
        }
        let refused = |why: &str| {
            Abort::Fault(Fault::new(
                constant.at,
                format!("`{}` {why}", syntax::plain(&constant.name)),
            ))
        };
        let value = run(&engine, script, code)?;
        let mut value = value.ok_or_else(|| refused("is left without a value by `return`"))?;
        if constant.is_weights() {
            let filled = sandbox::uncharged(|| fill(script, constant, &value.cast(), &mut weights));
            value = Dynamic::from(filled.map_err(Abort::Fault)?);
        }
        for (name, number) in parameters {
            let parameter =
                script.parameter(name).filter(|parameter| parameter.constant == constant.name);
            parameter.into_iter().for_each(|parameter| set(&mut value, &parameter.fields, *number));
        }
        table::freeze(&mut value).map_err(|why| refused(&why.to_string()))?;
        unpublished.insert(constant.name.to_string(), value.clone());
        constants.insert(constant.name.to_string(), value);
    }
    Ok(constants)
}

/// The table that a constant's `weights(...)` stands for. `count` holds the weights so far.
fn fill(
    script: &Script,
    constant: &Function,
    declared: &Declaration,
    count: &mut usize,
) -> Result<table::ConstantTable, Fault> {
    *count = declared.count_after(*count).map_err(|why| Fault::new(constant.at, why))?;
    let learnt = script.source().learnt(&constant.name, &declared.shape).map_err(|why| {
        Fault::new(constant.at, format!("{why:#}"))
            .with_help("bring back the file that goes with this script, or move it away and train")
    })?;
    Ok(learnt.unwrap_or_else(|| declared.untrained(&constant.name)))
}

fn uses_others(constant: &Function) -> bool {
    constant.body.descendants().any(|expr| match &expr.node {
        Node::Operator(call) => call.own().is_some(),
        node => matches!(node, Node::Constant(_)) || expr.calls().next().is_some(),
    })
}

/// Nothing if the code ends with `return`.
fn run(engine: &Engine, script: &Script, code: &rhai::Expr) -> Result<Option<Dynamic>, Abort> {
    let variable = Ident { name: "value".into(), pos: Position::NONE };
    let statement =
        Stmt::Var((variable, code.clone(), None).into(), ASTFlags::empty(), Position::NONE);
    let (alone, mut scope) =
        (AST::new([statement], script.program().stubs.shared_lib().clone()), Scope::new());
    engine
        .run_ast_with_scope(&mut scope, &alone)
        .map_err(|error| faults::explain(&error, script))?;
    Ok(scope.remove("value"))
}

/// Puts `number` where `fields` lead in a map, or with none, in place of the whole value.
fn set(value: &mut Dynamic, fields: &[Name], number: Number) {
    let Some((field, deeper)) = fields.split_first() else { return *value = number.into() };
    if let Some(inner) =
        value.as_map_mut().ok().as_mut().and_then(|map| map.get_mut(field.as_str()))
    {
        set(inner, deeper, number);
    }
}

/// Functions cannot see the top-level scope, but they do see a global module.
pub fn publish(engine: &mut Engine, constants: Constants) {
    let mut module = Module::new();
    for (name, value) in constants {
        module.set_var(link::constant_name(&name).as_str(), value);
    }
    engine.register_global_module(module.into());
}
