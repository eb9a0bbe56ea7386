//! The methods that have no body in Java: the library's native ones, and those that Java gives to
//! every enum, record, string and exception.

use super::*;
use crate::types::{Collection, Mark, NullPolicy};

/// Java's name for each function of floats, and Rhai's.
#[rustfmt::skip]
const MATHS: [(&str, &str); 20] = [
    ("sqrt", "sqrt"), ("floor", "floor"), ("ceil", "ceiling"), ("exp", "exp"), ("log", "ln"),
    ("log10", "log"), ("hypot", "hypot"), ("sin", "sin"), ("cos", "cos"), ("tan", "tan"),
    ("asin", "asin"), ("acos", "acos"), ("atan", "atan"), ("atan2", "atan"), ("sinh", "sinh"),
    ("cosh", "cosh"), ("tanh", "tanh"), ("isNaN", "is_nan"), ("isInfinite", "is_infinite"),
    ("isFinite", "is_finite"),
];

fn operation(name: &str) -> Option<Native> {
    Some(match name {
        "getSize" | "getBoardSize" => Native::Size,
        "getMovesWhite" => Native::MovesWhite,
        "getBoard" => Native::Grid,
        "updateLog" => Native::Log("Judge.updateLog"),
        "print" | "println" => Native::Log("print"),
        "abs" => Native::Abs,
        "min" => Native::Min,
        "max" => Native::Max,
        "pow" => Native::Power,
        "size" => Native::Length,
        "isEmpty" | "empty" => Native::IsEmpty,
        "contains" => Native::Contains,
        "indexOf" => Native::IndexOf,
        "add" | "addLast" | "offer" | "push" | "append" => Native::Push,
        "insertUnchecked" => Native::Insert,
        "removeUnchecked" => Native::Remove,
        "clear" => Native::Clear,
        "sort" | "sortUnchecked" => Native::Sort,
        "reverse" => Native::Reverse,
        _ => Native::Maths(MATHS.iter().find(|function| function.0 == name)?.1),
    })
}

impl<'a> Reader<'a> {
    pub(super) fn native(
        &mut self,
        span: Span,
        name: &str,
        mut ty: Type,
        mut parts: Vec<Node>,
    ) -> Read {
        match (name, parts.len()) {
            ("lineSeparator", _) => return Ok(self.text(span, "\n")),
            ("println", 0) => parts.push(self.text(span, "")),
            ("print" | "println", 1) if parts[0].ty == Type::CHAR => {
                parts = vec![self.concat(span, parts)?]
            }
            ("getBoard", _) => ty = self.grid_type(),
            ("get", _) => return Ok(self.node(span, ty, Op::Index, parts)),
            ("set", _) => {
                let value = parts.remove(2);
                let place = self.node(span, ty, Op::Index, parts);
                return Ok(self.node(span, ty, Op::Assign { gives_old: true }, vec![place, value]));
            }
            ("append", _) => return self.append(span, parts),
            ("sort", _) => {
                let item = self.program.types.item(parts[0].ty).unwrap_or(Type::Void);
                if self.needs_null_check(span, item) {
                    return self.library_method(span, "Collections", "sortNullable", parts);
                }
            }
            _ => {}
        }
        match operation(name) {
            Some(native) => Ok(self.node(span, ty, Op::Native(native), parts)),
            // The rest, such as `valueOf` and `toString`, only convert their argument.
            None if self.program.types.is_text(ty) => self.concat(span, parts),
            None => Ok(self.convert(parts.remove(0), ty)),
        }
    }

    /// A `StringBuilder` is a list of strings. `append` gives it back, so that calls can follow.
    fn append(&mut self, span: Span, mut parts: Vec<Node>) -> Read {
        let text = self.concat(span, parts.split_off(1))?;
        let mut builder = parts.remove(0);
        let mut statements = Vec::new();
        if builder.op == Op::After {
            statements.push(builder.parts.remove(0));
            builder = builder.parts.remove(0);
        }
        if !matches!(builder.op, Op::Local(_) | Op::Static(_)) {
            let local = self.new_local("builder", builder.ty);
            statements.push(self.command(span, Op::Let(local), vec![builder]));
            builder = self.local(span, local);
        }
        let parts = vec![self.copy(&builder)?, text];
        statements.push(self.command(span, Op::Native(Native::Push), parts));
        let statements = self.block(span, statements);
        Ok(self.node(span, builder.ty, Op::After, vec![statements, builder]))
    }

    pub(super) fn given_method(
        &mut self,
        span: Span,
        object: Node,
        name: &str,
        mut arguments: Vec<Node>,
    ) -> Read {
        let shape = self.shape(object.ty);
        match (shape, name, arguments.len()) {
            (Some(Shape::Enum(_)), "ordinal", 0) => Ok(self.ordinal(object)),
            (Some(Shape::Enum(class)), "name", 0) => Ok(self.enum_name(object, class)),
            (Some(Shape::Enum(_)), "compareTo", 1) => {
                let other = self.assigned(arguments.remove(0), object.ty)?;
                let (one, other) = (self.ordinal(object), self.ordinal(other));
                self.arithmetic(span, Operator::Subtract, one, other)
            }
            (Some(Shape::Enum(_) | Shape::Text), "equals", 1) => {
                let object = self.non_null(object);
                self.compare(span, Comparison::Equal, object, arguments.remove(0))
            }
            (Some(Shape::Exception), "printStackTrace", 0) => {
                let text = self.shown(object)?;
                self.native(span, "print", Type::Void, vec![text])
            }
            (Some(Shape::Exception), "getMessage", 0) | (Some(_), "toString", 0) => {
                let object = self.required(object);
                self.concat(span, vec![object])
            }
            (Some(Shape::Object(class)), "getColor", 0) if self.is_main(class) => {
                let colour = self.colour(span);
                Ok(self.after(object, colour))
            }
            (Some(Shape::Object(class)), _, 0) if self.classes[class].is_record() => {
                self.field(span, object, name)
            }
            _ => self.unknown(span, &format!("{}.{name}", self.program.type_name(object.ty))),
        }
    }

    /// `Arrays.asList(…)` or `List.of(…)`, if the call is one of those.
    pub(super) fn list_of(&mut self, call: Syntax<'a>) -> Option<Read> {
        let name = [names::simple_name(call.optional("object")?), call.field("name").text()];
        [["Arrays", "asList"], ["List", "of"]].contains(&name).then(|| {
            let (span, mut items) =
                (self.at(call), self.expressions(&call.field("arguments").children())?);
            let item = match self.common_type(&items.iter().collect::<Vec<_>>()) {
                ty if ty.is_primitive() => self.program.types.add(Shape::Boxed(ty)),
                ty if items.len() == 1 && self.program.types.is_array(ty) => {
                    let help = "loop over the array itself";
                    return self.refuse(span, "an array cannot be seen as a list", help);
                }
                ty => ty,
            };
            let ty =
                self.program.types.marked(Shape::Collection(Collection::List, item), Mark::Fixed);
            let mut policy = NullPolicy::Allowed;
            if name == ["List", "of"] {
                policy = NullPolicy::NoItemsOrSearches;
                items = items.into_iter().map(|item| self.required(item)).collect();
            }
            self.program.types.set_null_policy(ty, policy);
            self.items(span, ty, items)
        })
    }
}
