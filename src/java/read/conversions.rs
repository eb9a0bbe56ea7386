//! Java's conversions: promotion, assignment, casts, boxes and text.

use super::Reader;
use super::context::Read;
use super::declarations::MemberKind;
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Kind, Node};
use crate::types::{ClassId, Collection, Mark, Numeric, Shape, Type};

/// Binary numeric promotion: the type in which two numbers are combined.
pub fn promoted(one: Type, other: Type) -> Option<Type> {
    match (one, other) {
        (Type::Number(one), Type::Number(other)) => {
            Some(Type::Number(one.max(other).max(Numeric::Int)))
        }
        _ => None,
    }
}

impl<'a> Reader<'a> {
    pub(super) fn describe_type(&self, ty: Type) -> String {
        match ty {
            Type::Void => "nothing".to_owned(),
            Type::Null => "`null`".to_owned(),
            _ => format!("of type `{}`", self.program.type_name(ty)),
        }
    }

    pub(super) fn unboxed(&self, ty: Type) -> Type {
        self.program.types.unboxed(ty)
    }

    pub(super) fn non_null(&mut self, value: Node) -> Node {
        self.node(value.span, self.unboxed(value.ty), Kind::NonNull(value.into()))
    }

    /// Whether an argument of type `from` suits a parameter of type `to`, perhaps by way of a box.
    pub(super) fn suits(&self, from: Type, to: Type) -> bool {
        let types = &self.program.types;
        types.widens(from, to)
            || to.is_primitive() && types.widens(self.unboxed(from), to)
            || from.is_primitive() && from == self.unboxed(to)
    }

    /// Assignment conversion: `value` as a `to`, if Java allows that without a cast.
    pub(super) fn assigned(&mut self, value: Node, to: Type) -> Read {
        let is_small = |ty| matches!(ty, Type::Number(number) if number <= Numeric::Int);
        let is_constant = |node: &Node| !node.is_call() && !matches!(node.kind, Kind::Index { .. });
        let narrows = is_small(value.ty) && is_small(self.unboxed(to));
        if to != Type::Void && self.suits(value.ty, to)
            || narrows && value.descendants().all(is_constant)
        {
            return Ok(self.convert(value, to));
        }
        let (found, wanted) = (self.describe_type(value.ty), self.program.type_name(to));
        let is_castable = promoted(value.ty, to).is_some();
        let help = if is_castable { format!("cast it: `({wanted}) …`") } else { String::new() };
        self.refuse(value.span, format!("this is {found}, where `{wanted}` is needed"), &help)
    }

    /// `value` as a cast would convert it.
    pub(super) fn convert(&mut self, mut value: Node, to: Type) -> Node {
        let primitive = self.unboxed(to);
        if !value.ty.is_primitive() && !to.is_primitive() {
            self.program.types.flow(value.ty, to);
            return value;
        } else if !value.ty.is_primitive() {
            value = self.non_null(value);
        } else if to != primitive {
            let value = self.convert(value, primitive);
            return self.node(value.span, to, Kind::Convert(value.into()));
        }
        match value.kind {
            _ if value.ty == to => value,
            Kind::Int(n) if to == Type::FLOAT => {
                Node { ty: to, kind: Kind::Float((n as f32).into()), ..value }
            }
            Kind::Int(n) if to == Type::DOUBLE => {
                Node { ty: to, kind: Kind::Float(n as f64), ..value }
            }
            Kind::Int(n) if to == Type::LONG || (0..128).contains(&n) => Node { ty: to, ..value },
            _ => self.node(value.span, to, Kind::Convert(value.into())),
        }
    }

    pub(super) fn cast(&mut self, syntax: Syntax<'a>) -> Read {
        let to = self.named_type(syntax.field("type"));
        let (value, to) = (self.expression(syntax.field("value"))?, to?);
        if to.is_primitive() && promoted(self.unboxed(value.ty), to).is_some() {
            return Ok(self.convert(value, to));
        }
        self.assigned(value, to).map(|value| Node { ty: to, ..value })
    }

    /// A value that Rhai writes as Java would write `value`, or nearly so.
    pub(super) fn printable(&mut self, value: Node) -> Read {
        let span = value.span;
        match (self.shape(value.ty), &value.kind) {
            _ if value.ty == Type::Void => self.refuse(span, "this gives no value to show", ""),
            (_, &Kind::Int(unit)) if value.ty == Type::CHAR => {
                Ok(self.text(span, &String::from_utf16_lossy(&[unit as u16])))
            }
            (_, Kind::Null) => Ok(self.text(span, "null")),
            (Some(Shape::Exception), &Kind::Local(caught)) => {
                Ok(self.text(span, &format!("the exception {}", self.program.locals[caught].name)))
            }
            (Some(Shape::Object(class) | Shape::Enum(class)), _)
                if !self.members_named(class, MemberKind::Method, "toString").is_empty() =>
            {
                self.method(span, value, "toString", Vec::new())
            }
            (Some(Shape::Collection(Collection::StringBuilder, _)), _) => {
                self.method(span, value, "toString", Vec::new())
            }
            (Some(Shape::Enum(class)), _) => Ok(self.enum_name(value, class)),
            _ => Ok(value),
        }
    }

    pub(super) fn enum_name(&mut self, constant: Node, class: ClassId) -> Node {
        let (span, types) = (constant.span, &mut self.program.types);
        let text = types.add(Shape::Text);
        let ty = types.marked(Shape::Array(text), Mark::Made);
        let constants = self.members_of(class, MemberKind::EnumConstant);
        let names = constants.iter().map(|constant| self.text(span, constant.name)).collect();
        let (names, ordinal) = (self.node(span, ty, Kind::Items(names)), self.ordinal(constant));
        self.index(span, text, names, ordinal)
    }

    /// The string that shows `parts` one after another.
    pub(super) fn concat(&mut self, span: Span, parts: Vec<Node>) -> Read {
        let mut shown = Vec::new();
        for part in parts {
            match part.kind {
                Kind::Concat(leading) if shown.is_empty() => shown = leading,
                _ => shown.push(self.printable(part)?),
            }
        }
        let ty = self.program.types.marked(Shape::Text, Mark::Built);
        Ok(self.node(span, ty, Kind::Concat(shown)))
    }
}
