//! `new`: arrays, collections and objects.

use super::Reader;
use super::context::Read;
use super::names::simple_name;
use super::unsupported::Unsupported;
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Kind, Node};
use crate::types::{Collection, Mark, NullPolicy, Shape, Type};

impl<'a> Reader<'a> {
    /// An array or a list of type `ty`.
    pub(super) fn items(&mut self, span: Span, ty: Type, items: Vec<Node>) -> Read {
        let item = self.program.types.item(ty).unwrap_or(Type::Void);
        let items =
            items.into_iter().map(|value| self.assigned(value, item)).collect::<Read<_>>()?;
        self.program.types.mark(ty, Mark::Made);
        Ok(self.node(span, ty, Kind::Items(items)))
    }

    pub(super) fn array_items(&mut self, syntax: Syntax<'a>, ty: Type) -> Read {
        let Some(Shape::Array(item)) = self.shape(ty) else {
            return self.refuse(self.at(syntax), "only an array can be given in braces", "");
        };
        let items: Vec<_> =
            syntax.children().into_iter().map(|s| self.expression_of(s, item)).collect();
        self.items(self.at(syntax), ty, items.into_iter().collect::<Read<_>>()?)
    }

    pub(super) fn new_array(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, item) = (self.at(syntax), self.named_type(syntax.field("type"))?);
        let item = self.arrays_of(item, syntax.child("dimensions"));
        if let Some(items) = syntax.optional("value") {
            return self.array_items(items, item);
        }
        let (mut ty, mut lengths) = (item, Vec::new());
        for length in syntax.children().into_iter().filter(|part| part.kind() == "dimensions_expr")
        {
            let length = length.children().pop().unwrap_or(length);
            lengths.push(self.expression_of(length, Type::INT)?);
            ty = self.program.types.marked(Shape::Array(ty), Mark::Made);
        }
        self.program.types.mark(item, Mark::Null);
        let fill = self.zero(span, item).into();
        Ok(self.node(span, ty, Kind::NewArray { lengths, fill }))
    }

    pub(super) fn new_object(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, list) = (self.at(syntax), syntax.field("arguments"));
        if let Some(body) = syntax.child("class_body") {
            let head = Span { end: body.span().start, ..span };
            return self.unsupported(head, Unsupported::AnonymousClass);
        }
        let ty = self.named_type(syntax.field("type"))?;
        if let Some(Shape::Object(class)) = self.shape(ty) {
            let object = self.construct(span, class, Some(list))?;
            // As in `outer.new Inner()`.
            let outer = syntax.children()[0];
            if outer.span().start > syntax.span().start {
                return Ok(object);
            }
            return self.expression(outer).map(|outer| self.after(outer, object));
        }
        let is_deque = simple_name(syntax.field("type")) == "ArrayDeque";
        let policy = if is_deque { NullPolicy::NoItems } else { NullPolicy::Allowed };
        self.program.types.set_null_policy(ty, policy);
        let mut arguments = self.expressions(&list.children())?;
        let (only, rest) = (arguments.pop(), arguments);
        match (self.shape(ty), only) {
            (Some(Shape::Board | Shape::Piece), _) => self.unsupported(span, Unsupported::NewBoard),
            (Some(Shape::Collection(..)), None) => self.items(span, ty, Vec::new()),
            (Some(Shape::Collection(kind, _)), Some(only)) if rest.is_empty() => {
                self.new_collection(span, ty, kind, only)
            }
            (Some(Shape::Boxed(primitive)), Some(only)) => {
                self.program.types.mark(ty, Mark::Built);
                self.assigned(only, primitive).map(|value| self.convert(value, ty))
            }
            _ => self.unknown(span, &format!("new {}", simple_name(syntax.field("type")))),
        }
    }

    /// `given` is either a capacity or what the collection starts with.
    fn new_collection(&mut self, span: Span, ty: Type, kind: Collection, given: Node) -> Read {
        if given.ty == Type::INT {
            let empty = self.items(span, ty, Vec::new())?;
            let check = match kind {
                _ if matches!(given.kind, Kind::Int(0..)) => None,
                // An `ArrayDeque` takes any capacity.
                Collection::Queue => None,
                Collection::StringBuilder => Some("checkTextCapacity"),
                _ => Some("checkCapacity"),
            };
            let checked = match check {
                Some(check) => self.library_method(span, "Collection", check, vec![given])?,
                None => given,
            };
            return Ok(self.after(checked, empty));
        }
        match kind {
            Collection::StringBuilder => {
                let text = self.required(given);
                self.items(span, ty, vec![text])
            }
            Collection::List => self.library_method(span, "Collection", "copy", vec![given]),
            Collection::Queue => self.library_method(span, "Deque", "copy", vec![given]),
            _ => self.refuse(span, "this collection must start empty", "then call `addAll`"),
        }
    }
}
