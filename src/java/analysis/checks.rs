//! The refusals that depend on where values flow.

use super::effects::{DataFlow, Effect};
use super::ranges::Ranges;
use super::statics::{Statics, Storage};
use crate::operations::Method;
use crate::problem::Problem;
use crate::program::{MAIN, Program};
use crate::tree::{Kind, Node, StaticId};
use crate::types::{Mark, Shape, Type};

/// What cannot be translated, and what to write instead.
type Refusal = (&'static str, &'static str);

const BUILT_STRING: Refusal =
    ("comparing a string that is put together", "strings are for the log; use numbers or an enum");

pub fn problems(flow: &DataFlow, statics: &Statics, ranges: &Ranges) -> Vec<Problem> {
    let nodes =
        flow.program.all_nodes().filter_map(|node| Some((node, refusal(node, flow, ranges)?)));
    let each = |(node, (what, help)): (&Node, Refusal)| {
        Problem::new(node.span, format!("{what} cannot be translated")).with_help(help)
    };
    nodes.chain(loading_out_of_order(flow, statics)).map(each).collect()
}

fn refusal(node: &Node, flow: &DataFlow, ranges: &Ranges) -> Option<Refusal> {
    let types = &flow.program.types;
    let changes =
        |mark| node.changed_container().is_some_and(|changed| types.has(changed.ty, mark));
    match &node.kind {
        _ if changes(Mark::Board) => {
            Some(("changing the board", "copy it to an `int[][]`, and change that"))
        }
        _ if changes(Mark::Fixed) => {
            Some(("changing a list of fixed items", "copy it first, with `new ArrayList<>(…)`"))
        }
        Kind::Compare { left, right, .. } if ![left.ty, right.ty].contains(&Type::Null) => {
            // Java keeps one box for each of these numbers.
            let is_small = |node: &Node| ranges.of(node).is_within(-128.0, 127.0);
            let is_cached = !types.has(left.ty, Mark::Built);
            match types.shape(left.ty)? {
                Shape::Boxed(Type::Bool) if is_cached => None,
                Shape::Boxed(ty)
                    if is_cached && ty.is_integer() && (is_small(left) || is_small(right)) =>
                {
                    None
                }
                Shape::Boxed(_) => Some((
                    "`==` between boxed numbers",
                    "it compares the boxes; use `equals` or `intValue()`",
                )),
                _ => identity(left.ty, flow.program),
            }
        }
        Kind::Switch { subject, .. } => identity(subject.ty, flow.program),
        Kind::Method { method: Method::Contains | Method::IndexOf, object: list, .. } => {
            let item = types.item(list.ty)?;
            let has_equals = match types.shape(item)? {
                Shape::Object(class) => flow.program.classes[class].has_equals,
                Shape::Boxed(ty) => ty.is_floating(),
                shape => matches!(shape, Shape::Collection(..)),
            };
            let searching =
                ("searching for such an item", "write a loop that compares what matters");
            has_equals.then_some(searching).or_else(|| identity(item, flow.program))
        }
        Kind::Method { method: Method::Sort, object: list, .. } => {
            let is_of_numbers = matches!(types.unboxed(types.item(list.ty)?), Type::Number(_));
            (!is_of_numbers)
                .then_some(("sorting anything but numbers", "sort with a loop of your own"))
        }
        Kind::ForEach { collection, body, .. } => {
            let (effects, region) = (flow.effects(body), flow.pool(collection.ty)?);
            (effects.has(Effect::Grows(region)) && effects.has(Effect::Shrinks(region))).then_some(
                ("adding to a list and removing from it in a loop over it", "loop by index"),
            )
        }
        _ => None,
    }
}

/// The refusal, if the translation cannot tell whether two values of this type are the same object.
fn identity(ty: Type, program: &Program) -> Option<Refusal> {
    let types = &program.types;
    if types.has(ty, Mark::Board)
        || matches!(types.shape(ty), Some(Shape::Piece | Shape::Exception))
    {
        return Some((
            "asking whether two pieces or rows are the same one",
            "compare their indexes",
        ));
    }
    (types.is_text(ty) && types.has(ty, Mark::Built)).then_some(BUILT_STRING)
}

/// Java loads a class when it is first used. Here the others load first, and then the main one.
fn loading_out_of_order<'p>(flow: &DataFlow<'p>, statics: &Statics) -> Vec<(&'p Node, Refusal)> {
    let program = flow.program;
    let statements = program.initialisers().iter().zip(&program.loading);
    let reaches_out = |&(statement, &class): &(&Node, &usize)| {
        let is_foreign = |id: StaticId| {
            program.statics[id].class != class && statics.storage[id] != Storage::Constant
        };
        program.classes[class].name != MAIN && flow.effects(statement).statics().any(is_foreign)
    };
    let refusal =
        ("using another class's static variable while this one loads", "keep both in one class");
    statements.filter(reaches_out).map(|(statement, _)| (statement, refusal)).collect()
}
