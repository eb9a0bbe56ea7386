//! Works out a script's top-level constants, once, for its functions to see.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use rhai::{AST, Dynamic, Engine, Module, Scope, Stmt};

use super::board::Judge;
use super::call::Call;
use super::engine;
use super::faults::{self, Stop};
use crate::limits;
use crate::rules::Rules;
use crate::script::error::Fault;
use crate::script::sandbox::{self, Allowance};
use crate::script::{Number, Script};
use crate::search::{LOSE, WIN};

/// The value of each top-level constant, and of the API's own.
pub type Constants = HashMap<String, Dynamic>;

/// `functions` holds the script's functions, which its constants may call.
pub fn evaluate(
    script: &Script,
    functions: &AST,
    rules: &Rules,
    parameters: &[(String, Number)],
) -> Result<Constants, Fault> {
    let reached = AtomicUsize::new(0);
    let (result, breach) = sandbox::contained(Allowance::Full, || {
        let job = || in_order(script, functions, parameters, &reached);
        Call::new(*rules, None).run(job).0
    })?;
    faults::unless_breached(result, breach).map_err(|stop| match stop {
        Stop::Fault(fault) => fault,
        Stop::Limit(limit) => {
            let constant = script.tree().constants.get(reached.into_inner());
            limit.fault(constant.map_or(rhai::Position::NONE, |constant| constant.at))
        }
    })
}

fn in_order(
    script: &Script,
    functions: &AST,
    parameters: &[(String, Number)],
    reached: &AtomicUsize,
) -> Result<Constants, Stop> {
    let given = [("WIN", WIN.into()), ("LOSE", LOSE.into()), ("Judge", Dynamic::from(Judge))];
    let mut constants: Constants = given.map(|(name, value)| (name.to_owned(), value)).into();
    let (mut engine, mut scope, mut unpublished) =
        (engine::with_api(), Scope::new(), Constants::new());
    publish(&mut engine, constants.clone());
    let statements = script.ast().statements().iter().filter(|s| matches!(s, Stmt::Var(..)));
    for (index, (statement, constant)) in statements.zip(&script.tree().constants).enumerate() {
        reached.store(index, Ordering::Relaxed);
        let name = constant.name.to_string();
        if let Some((_, number)) = parameters.iter().rfind(|(given, _)| *given == name) {
            scope.push_constant_dynamic(name.as_str(), (*number).into());
        } else {
            if constant.body.descendants().any(|expr| expr.calls().next().is_some()) {
                publish(&mut engine, std::mem::take(&mut unpublished));
            }
            let alone = AST::new([statement.clone()], functions.shared_lib().clone());
            let result = engine.run_ast_with_scope(&mut scope, &alone);
            result.map_err(|error| faults::explain(&error, script))?;
        }
        let refused = |why: &str| Stop::Fault(Fault::new(constant.at, format!("`{name}` {why}")));
        let value = scope.get(&name).filter(|_| scope.len() == index + 1);
        let value = value.ok_or_else(|| refused("is left without a value by `return`"))?;
        if !nests_within(value, limits::SCRIPT_TABLE_DEPTH) {
            return Err(refused(&format!(
                "nests deeper than {} levels",
                limits::SCRIPT_TABLE_DEPTH
            )));
        }
        unpublished.insert(name.clone(), value.clone());
        constants.insert(name, value.clone());
    }
    Ok(constants)
}

/// Functions cannot see the top-level scope, but they do see a global module.
pub fn publish(engine: &mut Engine, constants: Constants) {
    let mut module = Module::new();
    for (name, value) in constants {
        module.set_var(name, value);
    }
    engine.register_global_module(module.into());
}

fn nests_within(value: &Dynamic, levels: usize) -> bool {
    let fits = |item: &Dynamic| levels > 0 && nests_within(item, levels - 1);
    if let Ok(array) = value.as_array_ref() {
        array.iter().all(fits)
    } else {
        value.as_map_ref().map_or(true, |map| map.values().all(fits))
    }
}
