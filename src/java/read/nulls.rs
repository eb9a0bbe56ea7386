//! The library's methods that throw when they are given `null`.
//!
//! Whether a value can be null, and which class a `Queue` really is, are known only when the whole
//! file has been read. So the first reading notes each such use, and the second adds the checks
//! that turned out to be needed.

use std::collections::BTreeSet;

use super::{Read, Reader};
use crate::problem::Span;
use crate::tree::{Node, Op, Role};
use crate::types::{Collection, NullPolicy, Shape, Type};

/// A use of a value that must not be null.
pub struct NullHostileUse {
    span: Span,
    value: Type,
    /// A collection that rejects the null only if it has this policy.
    collection: Option<(Type, NullPolicy)>,
}

impl Reader<'_> {
    /// Notes that the code at `span` rejects a null of type `value`, and says whether to check.
    pub(super) fn needs_null_check(&mut self, span: Span, value: Type) -> bool {
        self.note_use(NullHostileUse { span, value, collection: None })
    }

    fn note_use(&mut self, hostile: NullHostileUse) -> bool {
        let is_needed = self.findings.null_checks.contains(&hostile.span);
        self.null_hostile_uses.push(hostile);
        is_needed
    }

    /// `value`, with a check if it can be null.
    pub(super) fn required(&mut self, value: Node) -> Node {
        let is_checked = !self.is_new(&value) && self.needs_null_check(value.span, value.ty);
        if is_checked { self.null_check(value) } else { value }
    }

    /// The arguments of `object.name(…)`, with a check if that is a collection that rejects null.
    pub(super) fn collection_arguments(
        &mut self,
        span: Span,
        object: Type,
        name: &str,
        arguments: Vec<Node>,
    ) -> Vec<Node> {
        let policy = match (self.shape(object), name) {
            (
                Some(Shape::Collection(Collection::Queue, _)),
                "add" | "addFirst" | "addLast" | "offer" | "push",
            ) => NullPolicy::NoItems,
            (Some(Shape::Collection(..)), "contains" | "indexOf") => NullPolicy::NoItemsOrSearches,
            _ => return arguments,
        };
        let check = |value: Node| {
            let collection = Some((object, policy));
            let hostile = NullHostileUse { span, value: value.ty, collection };
            if !self.is_new(&value) && self.note_use(hostile) {
                self.null_check(value)
            } else {
                value
            }
        };
        arguments.into_iter().map(check).collect()
    }

    /// Unlike `non_null`, this leaves a box as it is.
    fn null_check(&mut self, value: Node) -> Node {
        self.node(value.span, value.ty, Op::NonNull, vec![value])
    }

    /// Whether `value` is made on the spot, and so is not null.
    fn is_new(&self, value: &Node) -> bool {
        match value.op {
            Op::Text(_) | Op::Concat | Op::Convert | Op::NewArray | Op::Items => true,
            Op::Call(id) => matches!(self.program.functions[id].role, Role::Constructor(_)),
            _ => false,
        }
    }

    /// The uses that a null can reach, now that the whole file has been read.
    pub(super) fn null_checks(&mut self) -> BTreeSet<Span> {
        let mut needed = BTreeSet::new();
        for NullHostileUse { span, value, collection } in
            std::mem::take(&mut self.null_hostile_uses)
        {
            let types = &self.program.types;
            let (may_reject, may_accept) = match collection {
                Some((collection, hostile)) => {
                    let policies = types.null_policies(collection);
                    (policies.contains(&hostile), policies.iter().any(|&other| other != hostile))
                }
                None => (true, false),
            };
            if !types.may_be_null(value) || !may_reject {
                continue;
            }
            needed.insert(span);
            if may_accept {
                let _: Read = self.untranslatable(span, "null policy");
            }
        }
        needed
    }
}
