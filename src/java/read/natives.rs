//! The methods that have no body in Java: the library's native ones, and those that Java gives to
//! every enum, record, string and exception.

use super::Reader;
use super::context::Read;
use super::names::simple_name;
use crate::operations::{Builtin, Comparison, Method, Operator};
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Kind, Node};
use crate::types::{Collection, Mark, NullPolicy, Shape, Type};

/// Java's name for each function of floats, and Rhai's.
#[rustfmt::skip]
const MATHS: [(&str, &str); 20] = [
    ("sqrt", "sqrt"), ("floor", "floor"), ("ceil", "ceiling"), ("exp", "exp"), ("log", "ln"),
    ("log10", "log"), ("hypot", "hypot"), ("sin", "sin"), ("cos", "cos"), ("tan", "tan"),
    ("asin", "asin"), ("acos", "acos"), ("atan", "atan"), ("atan2", "atan"), ("sinh", "sinh"),
    ("cosh", "cosh"), ("tanh", "tanh"), ("isNaN", "is_nan"), ("isInfinite", "is_infinite"),
    ("isFinite", "is_finite"),
];

fn builtin(name: &str) -> Option<Builtin> {
    Some(match name {
        "getBoardSize" => Builtin::Dimension("getSize"),
        "getRows" => Builtin::Dimension("getRows"),
        "getColumns" => Builtin::Dimension("getColumns"),
        "updateLog" => Builtin::Log("Judge.updateLog"),
        "print" | "println" => Builtin::Log("print"),
        "abs" => Builtin::Abs,
        "min" => Builtin::Min,
        "max" => Builtin::Max,
        "pow" => Builtin::Power,
        _ => MATHS.iter().find(|(java, _)| *java == name).map(|(_, rhai)| Builtin::Maths(rhai))?,
    })
}

fn builtin_method(name: &str) -> Option<Method> {
    Some(match name {
        "getSize" => Method::Dimension("getSize"),
        "getRows" => Method::Dimension("getRows"),
        "getColumns" => Method::Dimension("getColumns"),
        "mobility" => Method::Mobility,
        "targetsInRow" => Method::TargetsInRow,
        "getMovesWhite" => Method::MovesWhite,
        "getBoard" => Method::Grid,
        "size" => Method::Length,
        "isEmpty" | "empty" => Method::IsEmpty,
        "contains" => Method::Contains,
        "indexOf" => Method::IndexOf,
        "add" | "addLast" | "offer" | "offerLast" | "push" => Method::Push,
        "insertUnchecked" => Method::Insert,
        "removeUnchecked" => Method::Remove,
        "clear" => Method::Clear,
        "sort" | "sortUnchecked" => Method::Sort,
        "reverse" => Method::Reverse,
        _ => return None,
    })
}

fn exactly<const N: usize>(arguments: Vec<Node>) -> [Node; N] {
    arguments.try_into().expect("they match the method's parameters in the library")
}

impl<'a> Reader<'a> {
    /// A call of one of the library's native methods, whose result has the type `ty`. An instance
    /// method's object is the first argument.
    pub(super) fn native(
        &mut self,
        span: Span,
        name: &str,
        mut ty: Type,
        mut arguments: Vec<Node>,
    ) -> Read {
        match (name, &arguments[..]) {
            ("lineSeparator", _) => return Ok(self.text(span, "\n")),
            ("println", []) => arguments.push(self.text(span, "")),
            ("print" | "println", [value]) if value.ty == Type::CHAR => {
                arguments = vec![self.concat(span, arguments)?]
            }
            ("getBoard", _) => ty = self.grid_type(),
            ("get", _) => {
                let [list, index] = exactly(arguments);
                return Ok(self.index(span, ty, list, index));
            }
            ("set", _) => {
                let [list, index, value] = exactly(arguments);
                let target = self.index(span, ty, list, index).into();
                let set = Kind::Assign { target, value: value.into(), gives_old: true };
                return Ok(self.node(span, ty, set));
            }
            ("append", _) => {
                let [builder, value] = exactly(arguments);
                return self.append(span, builder, value);
            }
            ("sort", [list]) => {
                let item = self.program.types.item(list.ty).unwrap_or(Type::Void);
                if self.needs_null_check(span, item) {
                    return self.library_method(span, "Collections", "sortNullable", arguments);
                }
            }
            _ => {}
        }
        // `Judge` and the board both have `getRows` and `getColumns`.
        let is_of_board =
            arguments.first().is_some_and(|it| self.shape(it.ty) == Some(Shape::Board));
        if let Some(function) = builtin(name).filter(|_| !is_of_board) {
            return Ok(self.node(span, ty, Kind::Builtin { function, arguments }));
        }
        if let Some(method) = builtin_method(name) {
            let object = arguments.remove(0).into();
            return Ok(self.node(span, ty, Kind::Method { method, object, arguments }));
        }
        // The rest, such as `valueOf` and `toString`, only convert their argument.
        if self.program.types.is_text(ty) {
            return self.concat(span, arguments);
        }
        let [value] = exactly(arguments);
        Ok(self.convert(value, ty))
    }

    /// A `StringBuilder` is a list of strings. `append` gives it back, so that calls can follow.
    fn append(&mut self, span: Span, mut builder: Node, value: Node) -> Read {
        let text = self.concat(span, vec![value])?;
        let mut statements = Vec::new();
        if let Kind::Sequence { first, value } = builder.kind {
            statements.push(*first);
            builder = *value;
        }
        if !matches!(builder.kind, Kind::Local(_) | Kind::Static(_)) {
            let local = self.new_local("builder", builder.ty);
            statements.push(self.let_node(span, local, Some(builder)));
            builder = self.local(span, local);
        }
        let object = self.copy(&builder)?.into();
        let push = Kind::Method { method: Method::Push, object, arguments: vec![text] };
        statements.push(self.void(span, push));
        Ok(self.sequence(span, statements, builder))
    }

    /// A method that Java provides without a declaration, such as `ordinal` or `toString`.
    pub(super) fn implicit_method(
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
                let text = self.printable(object)?;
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
        let name = [simple_name(call.optional("object")?), call.field("name").text()];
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
