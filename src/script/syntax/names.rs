//! Checks that every function and field that a script names exists and is allowed.

use rhai::Position;

use super::hints;
use super::tree::{Access, Call, Expr, Function, Node, Tree};
use crate::script::api::{self, EVALUATE, RATE_MOVE};
use crate::script::error::Fault;
use crate::text::{closest, counted};

/// Rhai runs these itself, whatever a script defines.
const KEYWORDS: [&str; 7] = ["eval", "Fn", "call", "curry", "is_def_var", "is_def_fn", "is_shared"];
/// Rhai functions that would reach beyond the position.
const IMPURE: [&str; 8] =
    ["sleep", "timestamp", "exit", "rand", "random", "rand_float", "open_file", "read_file"];

pub fn check(tree: &Tree) -> Result<(), Fault> {
    tree.functions.iter().try_for_each(check_definition)?;
    check_entry(tree, EVALUATE, &["board"])?;
    if tree.functions.iter().any(|function| function.name == RATE_MOVE) {
        check_entry(tree, RATE_MOVE, &["board", "step"])?;
    }
    let all = || tree.constants.iter().chain(&tree.functions).flat_map(|f| f.body.descendants());
    // A map's fields, and those of a caught error, can have any name.
    let has_maps = all().any(|expr| matches!(expr.node, Node::Map(_) | Node::Try { .. }));
    all().try_for_each(|expr| check_expr(tree, expr, has_maps))
}

fn check_definition(function: &Function) -> Result<(), Fault> {
    let name = function.name.as_str();
    let is_rhais = KEYWORDS.contains(&name) || ["print", "debug", "type_of"].contains(&name);
    if is_rhais || name.starts_with(api::HIDDEN) {
        return Err(hints::reserved(name, function.at));
    }
    Ok(())
}

fn check_entry(tree: &Tree, name: &str, parameters: &[&str]) -> Result<(), Fault> {
    if tree.function(name, parameters.len()).is_some() {
        return Ok(());
    }
    let wanted = format!("fn {name}({})", parameters.join(", "));
    let nearest = closest(name, tree.functions.iter().map(|function| function.name.as_str()));
    let near = tree.functions.iter().find(|function| Some(function.name.as_str()) == nearest);
    let missing = format!("the script does not define `{wanted}`");
    Err(match near {
        Some(near) if near.name == name => Fault::new(near.at, missing).with_help(format!(
            "this one takes {}, not {}",
            counted(near.parameters as u64, "parameter"),
            parameters.len()
        )),
        Some(near) => Fault::new(near.at, missing)
            .with_help(format!("did you mean `{name}` in place of `{}`?", near.name)),
        None => Fault::new(Position::NONE, missing)
            .with_help("it returns a number, higher being better for `getColor()`"),
    })
}

fn check_expr(tree: &Tree, expr: &Expr, has_maps: bool) -> Result<(), Fault> {
    match &expr.node {
        Node::Call(call) => check_call(tree, call, 0),
        Node::Chain(_, links) => links.iter().try_for_each(|link| match &link.access {
            Access::Method(call) => check_call(tree, call, 1),
            Access::Field(name, at) if !has_maps => check_field(name, *at),
            _ => Ok(()),
        }),
        Node::Assign { target, .. } => check_target(target, has_maps),
        _ => Ok(()),
    }
}

/// `object` is 1 for a method, whose object counts as an argument of a built-in function.
fn check_call(tree: &Tree, call: &Call, object: usize) -> Result<(), Fault> {
    let (name, given) = (call.name.as_str(), call.arguments.len());
    if KEYWORDS.contains(&name) {
        return Err(Fault::new(call.at, format!("a script cannot use `{name}`")));
    }
    if tree.function(name, given).is_some() || api::functions().any(|f| f == (name, object + given))
    {
        return Ok(());
    }
    if IMPURE.contains(&name) {
        return Err(Fault::new(call.at, format!("a script cannot use `{name}`"))
            .with_help("a value depends on the position alone: no clock, files or randomness"));
    }
    let own = tree.functions.iter().map(|function| (function.name.as_str(), function.parameters));
    let known: Vec<(&str, usize)> =
        own.chain(api::functions().map(|(name, count)| (name as &str, count))).collect();
    let Some(&(_, takes)) = known.iter().find(|&&(known, _)| known == name) else {
        return Err(hints::unknown_function(name, call.at, known.iter().map(|&(name, _)| name)));
    };
    let is_own = tree.function(name, takes).is_some();
    let is_method = !is_own && api::is_method_of("Board", name, takes);
    let fault = |message| Fault::new(call.at, message);
    Err(if object == 1 && (takes == 0 || (is_own && takes == given + 1)) {
        fault(format!("`{name}` is not a method"))
            .with_help(format!("call it as a function: `{name}(...)`"))
    } else if object == 0 && is_method && takes == given + 1 {
        fault(format!("`{name}` is a method of the board"))
            .with_help(format!("write `board.{name}(...)`"))
    } else {
        let takes = counted((takes - if is_own { 0 } else { object }) as u64, "argument");
        fault(format!("`{name}` takes {takes}, not {given}"))
    })
}

fn check_field(name: &str, at: Position) -> Result<(), Fault> {
    let fields = || api::FIELDS.into_iter().chain(api::GETTERS);
    if fields().any(|field| field == name) {
        Ok(())
    } else if name != "column" && api::functions().any(|(function, _)| function == name) {
        Err(Fault::new(at, format!("`{name}` is a method, not a field"))
            .with_help(format!("call it with brackets: `.{name}(...)`")))
    } else {
        Err(hints::unknown_field(name, at, fields()))
    }
}

fn check_target(target: &Expr, has_maps: bool) -> Result<(), Fault> {
    let Node::Chain(_, links) = &target.node else { return Ok(()) };
    let read_only = links.iter().find_map(|link| match &link.access {
        Access::Field(name, at) if !has_maps || name == "_board" => Some(*at),
        Access::Method(call) => Some(call.at),
        _ => None,
    });
    read_only.map_or(Ok(()), |at| Err(hints::read_only(at)))
}
