//! The library's methods that throw when they are given `null`.
//!
//! Whether a value can be null, and which class a `Queue` really is, are known only when the whole
//! file has been read. So the first reading notes each such use, and the second adds the checks
//! that turned out to be needed.

use std::collections::BTreeSet;

use super::Reader;
use super::context::{NullRejectingUse, Read};
use super::unsupported::Unsupported;
use crate::problem::Span;
use crate::program::Role;
use crate::tree::{Kind, Node};
use crate::types::{Collection, NullPolicy, Shape, Type};

impl Reader<'_> {
    /// Notes that the code at `span` rejects a null of type `value`, and says whether to check.
    pub(super) fn needs_null_check(&mut self, span: Span, value: Type) -> bool {
        self.note_use(NullRejectingUse { span, value, collection: None })
    }

    fn note_use(&mut self, rejecting: NullRejectingUse) -> bool {
        let is_needed = self.findings.null_checks.contains(&rejecting.span);
        self.null_rejecting_uses.push(rejecting);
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
                "add" | "addFirst" | "addLast" | "offer" | "offerFirst" | "offerLast" | "push",
            ) => NullPolicy::NoItems,
            (Some(Shape::Collection(..)), "contains" | "indexOf") => NullPolicy::NoItemsOrSearches,
            _ => return arguments,
        };
        let check = |value: Node| {
            let collection = Some((object, policy));
            let rejecting = NullRejectingUse { span, value: value.ty, collection };
            if !self.is_new(&value) && self.note_use(rejecting) {
                self.null_check(value)
            } else {
                value
            }
        };
        arguments.into_iter().map(check).collect()
    }

    /// Unlike `non_null`, this leaves a box as it is.
    fn null_check(&mut self, value: Node) -> Node {
        self.node(value.span, value.ty, Kind::NonNull(value.into()))
    }

    /// Whether `value` is made on the spot, and so is not null.
    fn is_new(&self, value: &Node) -> bool {
        match value.kind {
            Kind::Text(_) | Kind::Concat(_) | Kind::Convert(_) => true,
            Kind::Call { function, .. } => {
                matches!(self.program.functions[function].role, Role::Constructor(_))
            }
            _ => value.is_allocation(),
        }
    }

    /// The uses that a null can reach, now that the whole file has been read.
    pub(super) fn null_checks(&mut self) -> BTreeSet<Span> {
        let mut needed = BTreeSet::new();
        for NullRejectingUse { span, value, collection } in
            std::mem::take(&mut self.null_rejecting_uses)
        {
            let types = &self.program.types;
            let (may_reject, may_accept) = match collection {
                Some((collection, rejecting)) => {
                    let policies = types.null_policies(collection);
                    (
                        policies.contains(&rejecting),
                        policies.iter().any(|&other| other != rejecting),
                    )
                }
                None => (true, false),
            };
            if !types.may_be_null(value) || !may_reject {
                continue;
            }
            needed.insert(span);
            if may_accept {
                let _: Read = self.unsupported(span, Unsupported::MixedNullPolicies);
            }
        }
        needed
    }
}
