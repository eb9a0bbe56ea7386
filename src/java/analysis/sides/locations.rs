//! The places in which a number can wait on its way to the result.

use std::collections::BTreeSet;

use crate::analysis::Analysis;
use crate::program::Program;
use crate::tree::{FieldId, FunctionId, Kind, LocalId, Node, StaticId};
use crate::types::Region;

/// Something that holds a number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Location {
    Local(LocalId),
    Static(StaticId),
    Field(FieldId),
    /// With its index, if that is known.
    Item(Region, Option<i64>),
}

impl Location {
    pub fn overlaps(self, other: Self) -> bool {
        match (self, other) {
            (Self::Item(one, at), Self::Item(two, index)) => {
                one == two && (at == index || at.is_none() || index.is_none())
            }
            _ => self == other,
        }
    }
}

/// Where a variable, a field or an item is, whatever its index.
pub fn location(program: &Program, node: &Node) -> Option<Location> {
    Some(match &node.kind {
        Kind::Local(id) => Location::Local(*id),
        Kind::Static(id) => Location::Static(*id),
        Kind::Field { field, .. } => Location::Field(*field),
        Kind::Index { array, .. } => Location::Item(program.types.region(array.ty)?, None),
        _ => return None,
    })
}

/// Where a new array or object puts the value of each of its children.
pub fn parts(program: &Program, node: &Node) -> Vec<Location> {
    match (&node.kind, program.types.region(node.ty)) {
        (Kind::Items(items), Some(region)) => {
            (0..items.len() as i64).map(|index| Location::Item(region, Some(index))).collect()
        }
        (Kind::Record { class, .. }, _) => {
            program.classes[*class].fields.iter().copied().map(Location::Field).collect()
        }
        _ => Vec::new(),
    }
}

/// What a method, or one that it calls, may put a number in, apart from its own variables.
pub fn written_by(analysis: &Analysis, id: FunctionId) -> BTreeSet<Location> {
    let program = analysis.flow.program;
    let functions = analysis.flow.summaries[id].calls().chain([id]);
    let mut written = BTreeSet::new();
    for node in functions.flat_map(|id| program.functions[id].body.descendants()) {
        match &node.kind {
            Kind::Assign { target, .. } if !matches!(target.kind, Kind::Local(_)) => {
                written.extend(location(program, target));
            }
            _ => written.extend(parts(program, node)),
        }
    }
    written
}
