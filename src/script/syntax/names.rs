//! Checks that every function and field that a script names exists and is allowed.

use plylab_common::text::{closest, counted};
use rhai::Position;

use super::hints;
use super::module::{Alias, Module, Signature};
use super::tree::{Access, Callee, Expr, Node, Tree};
use crate::api::{Builtin, EVALUATE, Field, RATE_MOVE};
use crate::error::Fault;
use crate::layers::SEVERAL_SETS;
use crate::reserved::{self, KEYWORDS};

/// Rhai functions that would reach beyond the position.
const IMPURE: [&str; 8] =
    ["sleep", "timestamp", "exit", "rand", "random", "rand_float", "open_file", "read_file"];

pub fn check(tree: &Tree) -> Result<(), Fault> {
    check_entry(tree, EVALUATE, &["board"])?;
    if tree.functions.iter().any(|function| function.name == RATE_MOVE) {
        check_entry(tree, RATE_MOVE, &["board", "step"])?;
    }
    let all = || tree.all().flat_map(|f| f.body.descendants());
    // A map's fields, and those of a caught error, can have any name.
    let has_maps = all().any(|expr| matches!(expr.node, Node::Map(_) | Node::Try { .. }));
    all().try_for_each(|expr| check_expr(expr, has_maps))
}

pub fn check_definition(name: &str, at: Position) -> Result<(), Fault> {
    let is_rhais = KEYWORDS.contains(&name) || reserved::FUNCTIONS.contains(&name);
    if is_rhais { Err(hints::reserved(name, at)) } else { Ok(()) }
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

fn check_expr(expr: &Expr, has_maps: bool) -> Result<(), Fault> {
    match &expr.node {
        Node::Chain(_, links) => links.iter().try_for_each(|link| match &link.access {
            Access::Field(name, at) if !has_maps => check_field(name, *at),
            _ => Ok(()),
        }),
        Node::Assign { target, .. } => check_target(target, has_maps),
        _ => Ok(()),
    }
}

/// What a call in `module` means. `object` is 1 for a method, whose object is a built-in's first
/// argument.
pub fn callee(
    module: &Module,
    call: Signature,
    object: usize,
    at: Position,
) -> Result<Callee, Fault> {
    let (name, given) = call;
    match (module.function(call).map(|own| own.id), Builtin::named(name, object + given)) {
        (Some(own), Some(builtin)) if object == 1 && reserved::receiver(builtin).is_some() => {
            Ok(Callee::Either { own, builtin })
        }
        (Some(own), _) => Ok(Callee::Own(own)),
        (None, Some(Builtin::Each(_))) if object == 0 => {
            Err(Fault::new(at, format!("`{name}` is a method of an array"))
                .with_help(format!("write `list.{name}(|...| ...)`")))
        }
        (None, Some(Builtin::Call)) if given == 0 => Err(hints::needs_closure(name, &[], at)),
        (None, Some(builtin)) => Ok(Callee::Builtin(builtin)),
        (None, None) if KEYWORDS.contains(&name) && name != "call" => {
            Err(hints::refused_keyword(name, at))
        }
        (None, None) => Err(unknown_call(module, call, object, at)),
    }
}

/// What `alias::name(...)` means, where `alias` names `module`.
pub fn imported_callee(module: &Module, call: Signature, at: Position) -> Result<Callee, Fault> {
    let (name, given) = call;
    match module.function(call).or_else(|| module.functions.iter().find(|f| f.name == name)) {
        Some(function) if function.private => {
            Err(Fault::new(at, format!("`{name}` is private to its file")))
        }
        Some(function) if function.parameters == given => Ok(Callee::Own(function.id)),
        Some(function) => Err(wrong_count(name, function.parameters, given, at)),
        None => Err(hints::not_in_module("function", name, at, module.signatures().map(|f| f.0))),
    }
}

fn wrong_count(name: &str, takes: usize, given: usize, at: Position) -> Fault {
    Fault::new(at, format!("`{name}` takes {}, not {given}", counted(takes as u64, "argument")))
}

fn unknown_call(module: &Module, (name, given): Signature, object: usize, at: Position) -> Fault {
    let fault = |message| Fault::new(at, message);
    if IMPURE.contains(&name) {
        return fault(format!("a script cannot use `{name}`"))
            .with_help("a value depends on the position alone: no clock, files or randomness");
    }
    let builtins = Builtin::all().map(|builtin| {
        let takes = builtin.takes();
        (builtin.name(), (object + given).clamp(*takes.start(), *takes.end()))
    });
    let known: Vec<Signature> = module.signatures().chain(builtins.collect::<Vec<_>>()).collect();
    let Some(&(_, takes)) = known.iter().find(|&&(known, _)| known == name) else {
        let has_it = |alias: &&Alias| alias.1.signatures().any(|function| function.0 == name);
        return match module.aliases.iter().filter(|alias| !alias.0.is_empty()).find(has_it) {
            Some((alias, _)) => fault(format!("`{name}` is in an imported file"))
                .with_help(format!("write `{alias}::{name}(...)`, which has no `this`")),
            None => hints::unknown_function(name, at, known.iter().map(|&(name, _)| name)),
        };
    };
    let is_own = module.function((name, takes)).is_some();
    let is_method = !is_own && matches!(Builtin::named(name, takes), Some(Builtin::Board(_)));
    if object == 1 && (takes == 0 || (is_own && takes == given + 1)) {
        fault(format!("`{name}` is not a method"))
            .with_help(format!("call it as a function: `{name}(...)`"))
    } else if object == 1 && given == 0 && !is_own && ["min", "max"].contains(&name) {
        wrong_count(name, 1, 0, at)
            .with_help(format!("for an array, write `a.reduce(|m, x| {name}(m, x), a[0])`"))
    } else if object == 0 && is_method && takes == given + 1 {
        fault(format!("`{name}` is a method of the board"))
            .with_help(format!("write `board.{name}(...)`"))
    } else if !is_own && name == "sum_rows" && object + given > takes {
        wrong_count(name, takes - object, given, at).with_help(SEVERAL_SETS)
    } else {
        wrong_count(name, takes - if is_own { 0 } else { object }, given, at)
    }
}

fn check_field(name: &str, at: Position) -> Result<(), Fault> {
    if Field::named(name).is_some() || Builtin::getter(name).is_some() {
        Ok(())
    } else if name != "column" && Builtin::all().any(|builtin| builtin.name() == name) {
        Err(Fault::new(at, format!("`{name}` is a method, not a field"))
            .with_help(format!("call it with brackets: `.{name}(...)`")))
    } else {
        let getters = Builtin::all().filter(|builtin| builtin.is_getter()).map(Builtin::name);
        Err(hints::unknown_field(
            name,
            at,
            Field::ALL.map(|field| field.0).into_iter().chain(getters),
        ))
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
