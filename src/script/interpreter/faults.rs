//! Rhai's run-time errors, in the words of this API.

use plylab_common::limits;
use plylab_common::text::{counted, grouped};
use rhai::{EvalAltResult, Position};

use super::call::{Call, shortened};
use super::show::show;
use crate::error::{Fault, THREW};
use crate::layers::NOT_A_NUMBER;
use crate::sandbox::Breach;
use crate::syntax::{self, Function};
use crate::{Script, api};

/// What [`type_word`] calls one.
const A_LAYER: &str = "a layer";

/// Why a call gave no value.
pub enum Abort {
    Fault(Fault),
    Limit(SandboxLimit),
}

#[derive(Clone, Copy, PartialEq)]
pub enum SandboxLimit {
    Operations,
    Time,
    Deadline,
    Memory,
    CallDepth,
    Stack,
}

impl SandboxLimit {
    pub fn fault(self, at: Position) -> Fault {
        let endless = "check that every loop ends, and that large arrays are not copied in one";
        let (message, help) = match self {
            Self::Operations => {
                let limit = grouped(limits::SCRIPT_OPERATIONS);
                (format!("too many operations: the limit is {limit} in one call"), endless)
            }
            Self::Time => {
                let limit = limits::SCRIPT_CALL_TIME.as_secs();
                (format!("too slow: the limit is {limit} s in one call"), endless)
            }
            Self::Deadline => ("this was still running when the time was up".to_owned(), endless),
            Self::Memory => (
                format!("values too large: the limit is {} MiB", limits::SCRIPT_MEMORY >> 20),
                "check that no array, map or string keeps growing",
            ),
            Self::Stack => (
                "calls too deep for the expressions that they are nested in".to_owned(),
                "split the expression with `let`, and check that the recursion ends",
            ),
            Self::CallDepth => (
                format!("calls too deep: the limit is {} levels", limits::SCRIPT_CALL_DEPTH),
                "check that the recursion has a case that ends it",
            ),
        };
        let java_help = match self {
            Self::Memory => {
                Some("check that no array is huge, and that no list or string keeps growing")
            }
            Self::Stack => {
                Some("move a part of it into a variable, and check that the recursion ends")
            }
            _ => None,
        };
        // Recursion without end is soon stopped, and in Java it throws.
        let is_too_costly = !matches!(self, Self::CallDepth | Self::Stack);
        Fault { is_too_costly, java_help, ..Fault::new(at, message).with_help(help) }
    }
}

/// A limit that was met is reported, whatever the script returned after it.
pub fn unless_breached<T>(result: Result<T, Abort>, breach: Option<Breach>) -> Result<T, Abort> {
    match breach {
        None | Some(Breach::NeedsDeepStack) => result,
        Some(Breach::Operations) => Err(Abort::Limit(SandboxLimit::Operations)),
        Some(Breach::Time) => Err(Abort::Limit(SandboxLimit::Time)),
        Some(Breach::Deadline) => Err(Abort::Limit(SandboxLimit::Deadline)),
        Some(Breach::Stack) => Err(Abort::Limit(SandboxLimit::Stack)),
        Some(Breach::Memory) => Err(Abort::Limit(SandboxLimit::Memory)),
    }
}

pub fn explain(mut error: &EvalAltResult, script: &Script) -> Abort {
    let mut at = Position::NONE;
    loop {
        if script.source().is_authors(error.position()) {
            at = error.position();
        }
        match error {
            EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => error = inner,
            EvalAltResult::ErrorStackOverflow(_) => return Abort::Limit(SandboxLimit::CallDepth),
            _ => return Abort::Fault(describe(error, at)),
        }
    }
}

fn describe(error: &EvalAltResult, at: Position) -> Fault {
    use EvalAltResult as E;
    let fault = |message: String| Fault::new(at, shortened(&message));
    match error {
        E::ErrorArithmetic(message, _) => fault(syntax::lower_first(message)),
        E::ErrorIndexNotFound(message, _) => fault(message.to_string()).with_help(format!(
            "test an index against 0 and {} before using it; \
             a script that assumes one board size fails on others",
            api::board_bounds(Call::with(|call| call.rules.properties()))
        )),
        E::ErrorArrayBounds(length, index, _) => fault(format!(
            "index {index} is out of bounds for an array of {}",
            counted(*length as u64, "item")
        ))
        .with_help("indexes start at 0; a table written for one board size does not fit another"),
        E::ErrorRuntime(thrown, _) => fault(format!("{THREW}{}", show(thrown))),
        E::ErrorMismatchDataType(wanted, found, _) => {
            fault(format!("expected {}, found {}", type_word(wanted), type_word(found)))
        }
        E::ErrorFunctionNotFound(signature, _) => wrong_arguments(signature, at),
        E::ErrorIndexingType(what, _) if what.starts_with("Layer") && what.contains('=') => {
            fault("a layer's units cannot be changed".to_owned())
        }
        E::ErrorIndexingType(what, _) if what.contains('=') => syntax::read_only(at),
        E::ErrorDotExpr(what, _) if what.starts_with("No writable") => syntax::read_only(at),
        E::ErrorDotExpr(what, _) => match what.split('\'').collect::<Vec<_>>()[..] {
            [_, field, _, owner, _] => fault(format!("{} has no `.{field}`", type_word(owner))),
            _ => fault(what.clone()),
        },
        E::ErrorIndexingType(what, _) => match what.trim_end_matches(']').split_once(" [") {
            Some(("Board", _)) => fault("the board itself cannot be indexed".to_owned())
                .with_help("write `board._board[row][col]`"),
            Some((owner, index)) => {
                fault(format!("{} cannot be indexed by {}", type_word(owner), type_word(index)))
            }
            None => fault(what.clone()),
        },
        E::ErrorVariableNotFound(name, _) => {
            fault(format!("the constant `{}` is used before it is defined", syntax::plain(name)))
        }
        E::ErrorUnboundThis(_) => {
            fault("`this` has no value, as the function was not called as a method".to_owned())
                .with_help("call it as `object.name(...)`")
        }
        E::ErrorFor(_) => fault("`for` needs a range, an array, a set or a row".to_owned())
            .with_help("for a map, loop over `.keys()` or `.values()`; for a count, over `0..n`"),
        other => {
            let text = other.to_string();
            fault(syntax::lower_first(text.split(" (line ").next().unwrap_or(&text)))
        }
    }
}

/// Rhai reports a call that no function accepts as `name (type, type)`.
fn wrong_arguments(signature: &str, at: Position) -> Fault {
    let (name, types) = signature.split_once(" (").unwrap_or((signature, ""));
    let types: Vec<_> = types.strip_suffix(')').unwrap_or(types).split(", ").collect();
    let words: Vec<_> = types.iter().map(|name| type_word(name)).collect();
    let fault = Fault::new(at, format!("`{name}` cannot take {}", words.join(" and ")));
    if types.contains(&"()") {
        fault.with_help("`()` comes from an `if` without `else`, a function that returns nothing, or a field that a map lacks")
    } else if let Some(help) = help_with_layers(name, &words) {
        fault.with_help(help)
    } else if types.contains(&"bool") && types.contains(&"i64") {
        fault.with_help("a boolean is not a number: write `if b { 1 } else { 0 }`")
    } else if types.contains(&"Fn") {
        fault.with_help("only an array has this method; write a `for` loop for anything else")
    } else {
        fault
    }
}

/// For a call of `name` with arguments of these kinds, if it has to do with layers.
fn help_with_layers(name: &str, kinds: &[String]) -> Option<&'static str> {
    let has = |kind: &str| kinds.iter().any(|given| given == kind);
    Some(match name {
        "dense" | "clipped" => {
            "it is a method of a layer, as in `sum_rows(sets, INPUT).clipped().dense(OUTPUT)`"
        }
        _ if !has(A_LAYER) => return None,
        "+" | "+=" if has("an array") => "give a bias to `sum_rows` or `dense`, after its table",
        "+" | "+=" if kinds.iter().all(|kind| kind == A_LAYER) => {
            "give one `sum_rows` all the sets, or add single units, as in `a[0] + b[0]`"
        }
        "tanh" | "clamp" | "max" => {
            "a layer's activation function is `layer.clipped()`; `layer[0]` is its first unit"
        }
        _ => NOT_A_NUMBER,
    })
}

fn type_word(name: &str) -> String {
    // Rhai sometimes names one of our types by its whole path in Rust.
    let name = name.strip_prefix(env!("CARGO_CRATE_NAME")).map_or(name, syntax::plain);
    let word = match name {
        "i64" => "an integer",
        "f64" => "a float",
        "bool" => "a boolean",
        "()" => "nothing, `()`",
        "array" | "ConstantTable" => "an array",
        "Fn" => "a closure",
        "&str | ImmutableString | String" => "a string",
        _ => return format!("a {}", name.to_lowercase()),
    };
    word.to_owned()
}

/// `entry` returned a value of type `kind` that cannot be compared.
pub fn not_a_number(entry: &Function, kind: &str) -> Fault {
    let (name, at) = (&entry.name, entry.body.children().last().map_or(entry.at, |last| last.at));
    if kind == "f64" {
        return Fault::new(at, format!("{name} returned NaN, which is not a number"))
            .with_help("look for 0.0 / 0.0, or the root or logarithm of a negative number");
    }
    let returned = type_word(kind);
    let help = match returned.as_str() {
        A_LAYER => NOT_A_NUMBER,
        _ => "every path through it must end in an integer or a float",
    };
    Fault::new(at, format!("{name} must return a number, but returned {returned}")).with_help(help)
}
