//! Words for what a script may not say, and for what it should say instead.

use plylab_common::limits;
use plylab_common::text::{closest, counted, grouped};
use rhai::{Position, Stmt};

use crate::api::ClosureForm;
use crate::error::Fault;
use crate::source::ImportError;

/// What to write for a name from another language, or from the part of Rhai that is left out.
const TRANSLATIONS: &[(&[&str], &str)] = &[
    (&["Math"], "there is no `Math.`: write `abs(x)`, `max(a, b)`, `sqrt(x)`, `PI()` or `x ** y`"),
    (&["System", "println", "printf"], "write to the log with `print(x)` or `Judge.updateLog(x)`"),
    (&["Integer", "Double"], "the extreme values are `WIN` and `LOSE`"),
    (&["_color"], "write `getColor()`"),
    (
        &["length", "size", "count"],
        "write `.len()`, or for the board `.getRows()` or `.getColumns()`",
    ),
    (&["add"], "write `.push(x)`"),
    (&["pow"], "write `x ** y`"),
    (&["ceil"], "write `ceiling(x)`"),
    (&["signum"], "write `sign(x)`"),
    (&["equals"], "write `a == b`"),
    (&["black"], "write `!piece.white`; `white` is the top side"),
    (&["column"], "a square has `.row` and `.col`"),
    (&["True", "False"], "write `true` or `false`"),
    (&["any"], "write `.some(|x| ...)`"),
    (&["fold", "reduce_rev"], "write `.reduce(|total, x| ..., start)`"),
    (&["retain", "drain"], "write `a = a.filter(|x| ...)`"),
    (&["find_map"], "write `.map(|x| ...).find(|y| y != ())`"),
    (&["zip"], "write `a.map(|x, i| ... b[i] ...)`"),
    (
        &["sort_by", "sort_desc", "order", "order_by", "order_desc"],
        "write `.sort(|a, b| a > b)`, which changes the array",
    ),
    (&["splice", "chop"], "join the parts that `extract` gives with `+`"),
    (&["mixin", "fill_with"], "write `a += b`, which adds the fields of `b` to `a`"),
    (&["iter", "collect"], "leave it out: `map` and `filter` take an array and give one"),
    (&["rev", "step_by"], "write `range(from, to, step)`; the step may be negative"),
    (&["relu", "ReLU", "clip", "crelu"], "a layer's activation function is `layer.clipped()`"),
    (&["sigmoid"], "write `1.0 / (1.0 + exp(-x))` for a number, or `layer.clipped()` for a layer"),
    (&["linear", "Linear", "matmul"], "a network's next layer is `layer.clipped().dense(TABLE)`"),
    (&["toString"], "write `x.to_string()`, or put `${x}` between backticks"),
];

pub fn lower_first(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_lowercase).chain(characters).collect()
}

pub fn reserved(word: &str, at: Position) -> Fault {
    Fault::new(at, format!("`{word}` is a reserved word"))
        .with_help(format!("choose another name, such as `my_{word}`"))
}

pub fn too_deep(at: Position) -> Fault {
    let (levels, links) = (limits::SCRIPT_NESTING, grouped(limits::CHAIN_LINKS as u64));
    let chain = format!("a chain of more than {links} operators or `if`s");
    Fault::new(at, format!("nesting deeper than {levels} levels, or {chain}"))
        .with_help("split the expression with `let`, or move a part into a function")
        .with_java_help("move a part of it into a variable or a method")
}

pub fn read_only(at: Position) -> Fault {
    Fault::new(at, "the board and its pieces are read-only")
        .with_help("keep notes of your own in an array")
}

pub fn refused_keyword(name: &str, at: Position) -> Fault {
    let fault = Fault::new(at, format!("a script cannot use `{name}`"));
    match name {
        "Fn" => fault.with_help("write a closure, as in `|x| f(x)`"),
        "curry" => fault.with_help("write a closure that captures the value, as in `|x| f(a, x)`"),
        _ => fault,
    }
}

pub fn not_top_level(statement: &Stmt) -> Fault {
    let message = "only `const`, `let`, `fn`, `import` and `export` may stand at the top level";
    Fault::new(statement.position(), message).with_help(
        "nothing is kept between calls: move this into a function, or build a constant in a block, \
         as in `const T = { let t = []; t.pad(8, 0); t };`",
    )
}

pub fn keeps_no_state(name: &str, at: Position) -> Fault {
    let message = format!(
        "the top-level `let {}` cannot change: no state is kept between calls",
        plain(name)
    );
    Fault::new(at, message)
        .with_help("move the variable into a function, and pass it to the others")
}

pub fn constant_changed(name: &str, at: Position) -> Fault {
    let name = plain(name);
    Fault::new(at, format!("the constant `{name}` cannot change"))
        .with_help(format!("change a copy: `let copy = {name};`"))
}

/// A unique name as its own file writes it.
pub fn plain(name: &str) -> &str {
    name.rsplit([':', '#']).next().unwrap_or(name)
}

pub fn misplaced_closure(at: Position) -> Fault {
    Fault::new(at, "a closure cannot be stored, returned, reassigned, or passed to this function")
        .with_help(
            "give it to `map`, `filter`, `reduce`, `some`, `all`, `find`, `for_each` or `sort`, \
         or bind it once inside a function, as `let f = |x| ...;`, and write `f.call(x)`",
        )
}

pub fn closure_as_function(name: &str, at: Position) -> Fault {
    Fault::new(at, format!("`{name}` is a closure, not a function"))
        .with_help(format!("write `{name}.call(...)`"))
}

pub fn recursive_closure(name: &str, at: Position) -> Fault {
    Fault::new(at, format!("the closure `{name}` cannot use itself"))
        .with_help(format!("write `fn {name}(...)`, which can"))
}

pub fn builtin_as_closure(name: &str, at: Position) -> Fault {
    Fault::new(
        at,
        format!("only a function of the script's own can stand for a closure, not `{name}`"),
    )
    .with_help(format!("write `|x| {name}(x)`"))
}

pub fn function_as_value(name: &str, at: Position) -> Fault {
    Fault::new(at, format!("`{name}` is a function, not a variable")).with_help(format!(
        "call it, as `{name}(...)`; its bare name may only stand in place of a closure, as in `list.map({name})`"
    ))
}

pub fn needs_closure(user: &str, forms: &[ClosureForm], at: Position) -> Fault {
    let example = forms.first().map(|form| form.example).filter(|example| !example.is_empty());
    Fault::new(at, format!("`{user}` needs a closure that is written in this function")).with_help(
        match example {
            Some(example) => format!("write `.{user}({example})`, or give the name of a function"),
            None => {
                "write `let f = |x| ...;` here, and then `f.call(x)`; a closure cannot be passed in"
                    .to_owned()
            }
        },
    )
}

pub fn wrong_closure(user: &str, forms: &[ClosureForm], takes: usize, at: Position) -> Fault {
    let takes = counted(takes as u64, "parameter");
    match forms {
        [ClosureForm { parameters, example: "", .. }] => {
            Fault::new(at, format!("this closure has {takes}, but `{user}` gives it {parameters}"))
        }
        _ => {
            let examples: Vec<_> = forms.iter().map(|form| format!("`{}`", form.example)).collect();
            Fault::new(at, format!("`{user}` cannot call a closure that has {takes}"))
                .with_help(format!("write {}", examples.join(" or ")))
        }
    }
}

pub fn closure_has_no_this(at: Position) -> Fault {
    Fault::new(at, "this closure has no `this`, and does not see that of its function")
        .with_help("write `let me = this;` before it, and use `me`")
}

pub fn import_needs_a_path(at: Position) -> Fault {
    Fault::new(at, "`import` needs the path of a Rhai file, in quotes")
        .with_help("write `import \"lib/count\" as count;`; the API needs no import")
}

pub fn bad_import(path: &str, why: &ImportError, at: Position) -> Fault {
    Fault::new(at, format!("cannot import \"{path}\": {why}"))
}

pub fn not_exportable(name: &str, at: Position) -> Fault {
    Fault::new(at, format!("there is no constant `{name}` above to export"))
        .with_help("a function needs no `export`: it is public unless it is `private`")
}

pub fn module_as_value(name: &str, at: Position) -> Fault {
    Fault::new(at, format!("`{name}` is an imported file, not a variable"))
        .with_help(format!("write `{name}::f(...)` or `{name}::K`"))
}

pub fn unknown_module<'a>(name: &str, at: Position, known: impl Iterator<Item = &'a str>) -> Fault {
    let help =
        suggestion(name, known).unwrap_or_else(|| format!("write `import \"{name}\" as {name};`"));
    Fault::new(at, format!("nothing is imported as `{name}`")).with_help(help)
}

pub fn not_global<'a>(name: &str, at: Position, known: impl Iterator<Item = &'a str>) -> Fault {
    let fault = Fault::new(at, format!("this file has no top-level constant `{name}`"));
    Fault { help: suggestion(name, known), ..fault }
}

pub fn not_in_module<'a>(
    what: &str,
    name: &str,
    at: Position,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    let fault = Fault::new(at, format!("that file has no {what} `{name}`"));
    Fault { help: suggestion(name, known), ..fault }
}

pub fn unknown_variable<'a>(
    name: &str,
    at: Position,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    let fault = Fault::new(at, format!("unknown variable `{name}`"));
    // `size` and `count` are only Java's when they follow a dot.
    let java = translation(name).filter(|_| !name.starts_with(char::is_lowercase));
    let help = java.or_else(|| suggestion(name, known));
    fault.with_help(help.unwrap_or_else(|| {
        format!("declare it with `let {name} = ...;`, or pass it to this function")
    }))
}

pub fn unknown_function<'a>(
    name: &str,
    at: Position,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    unknown("function", name, at, known)
}

pub fn unknown_field<'a>(name: &str, at: Position, known: impl Iterator<Item = &'a str>) -> Fault {
    unknown("field", name, at, known)
}

fn unknown<'a>(
    what: &str,
    name: &str,
    at: Position,
    known: impl Iterator<Item = &'a str>,
) -> Fault {
    let help = translation(name).or_else(|| suggestion(name, known));
    Fault::new(at, format!("unknown {what} `{name}`"))
        .with_help(help.unwrap_or_else(|| "docs/scripts.md lists all that a script can use".into()))
}

fn translation(name: &str) -> Option<String> {
    TRANSLATIONS.iter().find(|(names, _)| names.contains(&name)).map(|&(_, help)| help.to_owned())
}

fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    closest(name, known).map(|near| format!("did you mean `{near}`?"))
}
