//! Method calls and overload resolution.

use super::Reader;
use super::context::Read;
use super::declarations::{
    ClassDeclaration, Member, MemberKind, Signature, is_variadic, parameters,
};
use super::names::Qualifier;
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Kind, Node};
use crate::types::{ClassId, Collection, Mark, Shape, Type};

/// The three phases of Java's overload resolution. A method that fits in an earlier one wins.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Widening,
    Boxing,
    Varargs,
}

/// A call whose method is yet to be chosen.
pub struct Call<'n> {
    pub span: Span,
    /// Its name in a message, such as `Math.abs`.
    pub name: &'n str,
    pub object: Option<Node>,
    pub arguments: Vec<Node>,
}

impl<'a> Reader<'a> {
    pub(super) fn invocation(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, name) = (self.at(syntax), syntax.field("name").text());
        let listed = syntax.field("arguments").children();
        if let Some(list) = self.list_of(syntax) {
            return list;
        }
        let owner = syntax.optional("object").map(|object| self.qualifier(object)).transpose();
        let (arguments, owner) = (self.expressions(&listed), owner?);
        match owner {
            Some(Qualifier::Value(object)) => self.method(span, object, name, arguments?),
            Some(Qualifier::Class(class)) => self.class_method(span, class, name, arguments?),
            None => {
                let has_it = |&class: &ClassId| {
                    !self.members_named(class, MemberKind::Method, name).is_empty()
                        || name == "getColor" && self.is_main(class)
                };
                let class = self.classes_in_scope().into_iter().find(has_it);
                match (class, self.context.this) {
                    (Some(class), _) => self.class_method(span, class, name, arguments?),
                    (None, Some(this)) => {
                        let this = self.local(span, this);
                        self.method(span, this, name, arguments?)
                    }
                    (None, None) => self.class_method(span, self.context.class, name, arguments?),
                }
            }
        }
    }

    /// A method that is named alone, or after its class.
    pub(super) fn class_method(
        &mut self,
        span: Span,
        class: ClassId,
        name: &str,
        mut arguments: Vec<Node>,
    ) -> Read {
        let ClassDeclaration { is_library, ty, name: owner, .. } = self.classes[class];
        let mut candidates = self.members_named(class, MemberKind::Method, name);
        candidates.retain(|member| member.is_static || !is_library);
        let takes_none = candidates.iter().any(|&member| parameters(member).is_empty());
        match (name, &arguments[..]) {
            ("getColor", []) if self.is_main(class) && !takes_none => Ok(self.colour(span)),
            ("values", []) if self.shape(ty) == Some(Shape::Enum(class)) => {
                self.enum_values(span, class)
            }
            ("format" | "printf", [_, ..]) if is_library => {
                let format = arguments.remove(0);
                let text = self.formatted(span, format, arguments)?;
                match owner {
                    "String" => Ok(text),
                    _ => self.native(span, "print", Type::Void, vec![text]),
                }
            }
            _ => {
                let name = &format!("{owner}.{name}");
                self.choose(Call { span, name, object: None, arguments }, &candidates)
            }
        }
    }

    /// A static method of the library's that the translation calls by itself.
    pub(super) fn library_method(
        &mut self,
        span: Span,
        class: &str,
        name: &str,
        arguments: Vec<Node>,
    ) -> Read {
        let class = self.library_class(class).expect("the library has this class");
        self.class_method(span, class, name, arguments)
    }

    pub(super) fn method(
        &mut self,
        span: Span,
        object: Node,
        name: &str,
        arguments: Vec<Node>,
    ) -> Read {
        let owner = self.program.type_name(object.ty);
        let library =
            |names: &[&str]| names.iter().filter_map(|name| self.library_class(name)).collect();
        let classes: Vec<ClassId> = match self.shape(object.ty) {
            Some(Shape::Object(class) | Shape::Enum(class)) => vec![class],
            Some(Shape::Array(_)) => library(&["Arrays"]),
            Some(Shape::Collection(kind, _)) => library(match kind {
                Collection::List => &["List", "Queue", "Collection"],
                Collection::Queue => &["Deque", "Queue", "Collection"],
                Collection::Stack => &["Stack", "List", "Collection"],
                Collection::Set => &["Set", "Collection"],
                Collection::StringBuilder => &["StringBuilder"],
            }),
            _ => library(&[&owner]),
        };
        let members =
            classes.iter().flat_map(|&class| self.members_named(class, MemberKind::Method, name));
        let candidates: Vec<_> = members
            .filter(|member| !member.is_static || !self.classes[member.class].is_library)
            .collect();
        if candidates.is_empty() {
            return self.implicit_method(span, object, name, arguments);
        }
        let arguments = self.collection_arguments(span, object.ty, name, arguments);
        let name = &format!("{owner}.{name}");
        self.choose(Call { span, name, object: Some(object), arguments }, &candidates)
    }

    pub(super) fn construct(
        &mut self,
        span: Span,
        class: ClassId,
        list: Option<Syntax<'a>>,
    ) -> Read {
        let arguments = self.expressions(&list.map(Syntax::children).unwrap_or_default())?;
        let name = &format!("new {}", self.classes[class].name);
        let candidates = self.members_of(class, MemberKind::Constructor);
        self.choose(Call { span, name, object: None, arguments }, &candidates)
    }

    fn choose(&mut self, call: Call, candidates: &[Member<'a>]) -> Read {
        if candidates.is_empty() {
            return self.unknown(call.span, call.name);
        }
        let first = call.object.as_ref().or(call.arguments.first());
        let item = first.and_then(|first| self.program.types.item(first.ty));
        let mut offers = Vec::new();
        for &member in candidates {
            let is_library = self.classes[member.class].is_library;
            // The library names a method's object as a parameter.
            let skipped = usize::from(is_library && !member.is_static);
            let is_generic = is_library && member.syntax.optional("type_parameters").is_some();
            let takes_them = parameters(member).len() - skipped == call.arguments.len();
            if (takes_them || is_variadic(member)) && (item.is_some() || !is_generic) {
                let signature = self.signature(member, item, call.span)?;
                offers.push((member, signature.parameters[skipped..].to_vec(), signature));
            }
        }
        for fit in [Fit::Widening, Fit::Boxing, Fit::Varargs] {
            let fitting: Vec<_> = offers
                .iter()
                .filter(|(_, _, signature)| fit != Fit::Varargs || signature.is_variadic)
                .filter_map(|(member, own, _)| {
                    Some((*member, self.fit(&call.arguments, own, fit)?))
                })
                .collect();
            let is_narrowest = |(_, own): &&(_, Vec<Type>)| {
                let widens = |(&own, &other)| self.program.types.widens(own, other);
                fitting.iter().all(|(_, other)| own.iter().zip(other).all(widens))
            };
            if let Some(&(member, _)) = fitting.iter().find(is_narrowest).or(fitting.first()) {
                return self.call(call, member, item, fit);
            }
        }
        let types: Vec<_> =
            call.arguments.iter().map(|node| self.program.type_name(node.ty)).collect();
        self.refuse(call.span, format!("`{}` cannot take ({})", call.name, types.join(", ")), "")
    }

    /// The type that each argument would get, if they all fit.
    fn fit(&self, arguments: &[Node], parameters: &[Type], fit: Fit) -> Option<Vec<Type>> {
        let mut types = parameters.to_vec();
        if fit == Fit::Varargs {
            let item = self.program.types.item(types.pop()?)?;
            types.resize(arguments.len().max(types.len()), item);
        }
        let fits = |(argument, &ty): (&Node, &Type)| match (ty, fit) {
            (Type::Void, _) => true,
            (_, Fit::Widening) => self.program.types.widens(argument.ty, ty),
            _ => self.suits(argument.ty, ty),
        };
        (types.len() == arguments.len() && arguments.iter().zip(&types).all(fits)).then_some(types)
    }

    fn call(&mut self, call: Call, member: Member<'a>, item: Option<Type>, fit: Fit) -> Read {
        let Call { span, mut object, mut arguments, .. } = call;
        let Signature { parameters, result, .. } = self.signature(member, item, span)?;
        if let Some(&array) = parameters.last().filter(|_| fit == Fit::Varargs) {
            let rest = arguments.split_off(parameters.len() - 1);
            arguments.push(self.items(span, array, rest)?);
        }
        let is_library = self.classes[member.class].is_library;
        if is_library {
            arguments.splice(..0, object.take());
        }
        let each = |(argument, ty)| match ty {
            Type::Void => self.printable(argument),
            _ => Ok(self.convert(argument, ty)),
        };
        let mut arguments =
            arguments.into_iter().zip(parameters).map(each).collect::<Read<Vec<_>>>()?;
        if is_library && member.syntax.has_modifier("native") {
            return self.native(span, member.name, result, arguments);
        }
        if !is_library && !member.is_static && member.kind == MemberKind::Method {
            let object = object.take().map_or_else(|| self.implied_object(span, member), Ok)?;
            if object.ty != self.classes[member.class].ty {
                let message = "an enum's constructor cannot call its methods";
                return self.refuse(span, message, "make the method static");
            }
            arguments.insert(0, object);
        }
        let function = self.require_function(member, item, span)?;
        let call = self.node(span, result, Kind::Call { function, arguments });
        Ok(if let Some(ignored) = object { self.after(ignored, call) } else { call })
    }

    fn enum_values(&mut self, span: Span, class: ClassId) -> Read {
        let constants = self.members_of(class, MemberKind::EnumConstant).into_iter();
        let values = constants.filter_map(|constant| self.member_value(span, class, constant.name));
        let values = values.collect::<Read<_>>()?;
        let ty = self.program.types.marked(Shape::Array(self.classes[class].ty), Mark::Made);
        Ok(self.node(span, ty, Kind::Items(values)))
    }
}
