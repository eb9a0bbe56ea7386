//! Name resolution: what the names of types, variables and fields stand for.

use super::context::{Context, Read};
use super::declarations::{COLOUR, ClassDeclaration, Member, MemberKind};
use super::unsupported::Unsupported;
use super::{Reader, Task};
use crate::exception::Exception;
use crate::operations::Method;
use crate::problem::Span;
use crate::program::MAIN;
use crate::syntax::Syntax;
use crate::tree::{Kind, LocalId, Node, StaticId};
use crate::types::{ClassId, Collection, Mark, PRIMITIVES, Shape, Type};

/// What can stand before a dot.
pub enum Qualifier {
    Value(Node),
    Class(ClassId),
}

fn collection(name: &str) -> Option<Collection> {
    Some(match name {
        "List" | "ArrayList" | "LinkedList" | "Vector" => Collection::List,
        "Collection" | "Queue" | "Deque" | "ArrayDeque" => Collection::Queue,
        "Stack" => Collection::Stack,
        "Set" | "HashSet" | "LinkedHashSet" => Collection::Set,
        _ => return None,
    })
}

/// A type's name without its package, its outer class or its type arguments.
pub fn simple_name(syntax: Syntax<'_>) -> &str {
    let name = syntax.text().split('<').next().unwrap_or_default();
    name.rsplit('.').next().unwrap_or_default().trim()
}

impl<'a> Reader<'a> {
    /// The type of `declaration`, with any brackets that follow the name in `declarator`.
    pub(super) fn declared_type(
        &mut self,
        declaration: Syntax<'a>,
        declarator: Syntax<'a>,
    ) -> Read<Type> {
        let ty = self.named_type(declaration.field("type"))?;
        Ok(self.arrays_of(ty, declarator.optional("dimensions")))
    }

    pub(super) fn arrays_of(&mut self, item: Type, brackets: Option<Syntax>) -> Type {
        let depth = brackets.map_or(0, |brackets| brackets.compact().matches('[').count());
        (0..depth).fold(item, |item, _| self.program.types.add(Shape::Array(item)))
    }

    pub(super) fn named_type(&mut self, syntax: Syntax<'a>) -> Read<Type> {
        if syntax.kind() == "array_type" {
            let item = self.named_type(syntax.field("element"))?;
            return Ok(self.arrays_of(item, syntax.optional("dimensions")));
        }
        let (name, span) = (simple_name(syntax), self.at(syntax));
        if let Some(class) = self.class_named(name).filter(|&class| !self.classes[class].is_library)
        {
            return self.require_class(class);
        }
        let primitive =
            PRIMITIVES.iter().find(|known| name == known.name || name == known.box_name);
        let types = &mut self.program.types;
        let shape = match (name, primitive, self.context.item, collection(name)) {
            (_, Some(primitive), ..) if name == primitive.name => return Ok(primitive.ty),
            (_, Some(primitive), ..) => Shape::Boxed(primitive.ty),
            ("void", ..) => return Ok(Type::Void),
            ("T", _, Some(item), _) => return Ok(item),
            ("Shown", ..) if self.context.site.is_some() => return Ok(Type::Void),
            (.., Some(kind)) => Shape::Collection(kind, self.type_argument(syntax)?),
            ("String", ..) => Shape::Text,
            ("StringBuilder" | "StringBuffer", ..) => {
                Shape::Collection(Collection::StringBuilder, types.marked(Shape::Text, Mark::Built))
            }
            ("AIBoard" | "Board", ..) => Shape::Board,
            ("Piece", ..) => Shape::Piece,
            _ if Exception::named(name).is_some() => {
                return self.unsupported(span, Unsupported::StoredException);
            }
            _ => return self.unknown(span, name),
        };
        Ok(self.program.types.add(shape))
    }

    fn type_argument(&mut self, syntax: Syntax<'a>) -> Read<Type> {
        match syntax.child("type_arguments").map(Syntax::children).as_deref() {
            Some([]) => Ok(Type::Null),
            Some(&[item]) if item.kind() != "wildcard" => self.named_type(item),
            _ => {
                let help = format!("write `{}<Integer>`, for instance", simple_name(syntax));
                self.refuse(self.at(syntax), "a collection needs the type of its items", &help)
            }
        }
    }

    pub(super) fn this(&mut self, span: Span) -> Read {
        match self.context.this {
            Some(this) => Ok(self.local(span, this)),
            None => self.refuse(span, "there is no object here: this code is static", ""),
        }
    }

    /// The class that is being read, those around it, and those that are imported.
    pub(super) fn classes_in_scope(&self) -> Vec<ClassId> {
        let around = std::iter::successors(Some(self.context.class), |&id| self.classes[id].outer);
        around.chain(self.imported.iter().copied()).collect()
    }

    /// The object whose `member` is named alone.
    pub(super) fn implied_object(&mut self, span: Span, member: Member) -> Read {
        if member.class != self.context.class && self.context.this.is_some() {
            let message = format!("`{}` belongs to an object of the outer class", member.name);
            return self.refuse(span, message, "make it static, or pass it as an argument");
        }
        self.this(span)
    }

    pub(super) fn variable(&mut self, syntax: Syntax<'a>) -> Read {
        match self.qualifier(syntax)? {
            Qualifier::Value(value) => Ok(value),
            Qualifier::Class(_) => self.refuse(self.at(syntax), "this is a class, not a value", ""),
        }
    }

    pub(super) fn qualifier(&mut self, syntax: Syntax<'a>) -> Read<Qualifier> {
        let span = self.at(syntax);
        match syntax.kind() {
            "identifier" => self.identifier(span, syntax.text()),
            "field_access" => {
                let (object, name) = (syntax.field("object"), syntax.field("field").text());
                let path = object.compact();
                let is_package = path == "checkers" || path.starts_with("java.");
                if is_package && self.local_named(&path).is_none() && path.matches('.').count() < 2
                {
                    return self.class(span, name);
                }
                match self.qualifier(object)? {
                    Qualifier::Value(object) => {
                        self.field(span, object, name).map(Qualifier::Value)
                    }
                    Qualifier::Class(class) => match self.member_value(span, class, name) {
                        Some(value) => value.map(Qualifier::Value),
                        None if self.class_named(name).is_some() => self.class(span, name),
                        None => self.unknown(span, &format!("{}.{name}", self.classes[class].name)),
                    },
                }
            }
            _ => self.expression(syntax).map(Qualifier::Value),
        }
    }

    fn local_named(&self, name: &str) -> Option<Read<LocalId>> {
        self.context.variables.iter().rfind(|variable| variable.0 == name).map(|found| found.1)
    }

    fn identifier(&mut self, span: Span, name: &str) -> Read<Qualifier> {
        if let Some(local) = self.local_named(name) {
            return Ok(Qualifier::Value(self.local(span, local?)));
        }
        let mut classes = self.classes_in_scope().into_iter();
        match classes.find_map(|class| self.member_value(span, class, name)) {
            Some(value) => value.map(Qualifier::Value),
            None => self.class(span, name),
        }
    }

    fn class(&mut self, span: Span, name: &str) -> Read<Qualifier> {
        self.class_named(name)
            .map_or_else(|| self.unknown(span, name), |id| Ok(Qualifier::Class(id)))
    }

    /// The field or enum constant `name` of `class`, if it has one.
    pub(super) fn member_value(&mut self, span: Span, class: ClassId, name: &str) -> Option<Read> {
        let members = [MemberKind::Field, MemberKind::EnumConstant]
            .map(|kind| self.members_named(class, kind, name));
        let Some(&member) = members.concat().first() else {
            let is_colour = name == COLOUR && self.is_main(class);
            return is_colour.then(|| Ok(self.colour(span)));
        };
        Some(if self.classes[class].is_library {
            self.library_constant(span, member)
        } else if member.is_static {
            self.require_static(member).map(|id| self.static_field(span, id))
        } else {
            self.implied_object(span, member).and_then(|this| self.field(span, this, name))
        })
    }

    pub(super) fn is_main(&self, class: ClassId) -> bool {
        self.classes[class].name == MAIN
    }

    fn library_constant(&mut self, span: Span, member: Member<'a>) -> Read {
        let site = self.context.site.replace(span);
        let ty = self.declared_type(member.declaration, member.syntax);
        let value = ty.and_then(|ty| self.expression_of(member.syntax.field("value"), ty));
        self.context.site = site;
        value
    }

    pub(super) fn field(&mut self, span: Span, object: Node, name: &str) -> Read {
        let (ty, method) = match (self.shape(object.ty), name) {
            (Some(Shape::Object(class) | Shape::Enum(class)), _) => {
                return self.own_field(span, object, class, name);
            }
            (Some(Shape::Array(_)), "length") => (Type::INT, Method::Length),
            (Some(Shape::Board), "_board") => (self.grid_type(), Method::Grid),
            (Some(Shape::Board), "_size") => (Type::INT, Method::Dimension("getSize")),
            (Some(Shape::Board), "_movesWhite") => (Type::Bool, Method::MovesWhite),
            (Some(Shape::Piece), "empty") => (Type::Bool, Method::Piece("empty")),
            (Some(Shape::Piece), "king") => (Type::Bool, Method::Piece("king")),
            (Some(Shape::Piece), "white") => (Type::Bool, Method::Piece("white")),
            (Some(Shape::Piece), "WHITE" | "BLACK") => {
                let value = self.node(span, Type::Bool, Kind::Bool(name == "WHITE"));
                return Ok(self.after(object, value));
            }
            _ => {
                return self
                    .unknown(span, &format!("{}.{name}", self.program.type_name(object.ty)));
            }
        };
        Ok(self.node(
            span,
            ty,
            Kind::Method { method, object: object.into(), arguments: Vec::new() },
        ))
    }

    pub(super) fn grid_type(&mut self) -> Type {
        let types = &mut self.program.types;
        let piece = types.add(Shape::Piece);
        let row = types.marked(Shape::Array(piece), Mark::Board);
        types.marked(Shape::Array(row), Mark::Board)
    }

    fn own_field(&mut self, span: Span, mut object: Node, class: ClassId, name: &str) -> Read {
        self.require_class(class)?;
        let mut fields = self.program.classes[class].fields.iter().copied();
        let Some(field) = fields.find(|&field| self.program.fields[field].name == name) else {
            let Some(value) = self.member_value(span, class, name) else {
                return self.unknown(span, &format!("{}.{name}", self.classes[class].name));
            };
            return Ok(self.after(object, value?));
        };
        if self.shape(object.ty) == Some(Shape::Enum(class)) {
            let table = self.enum_table(class);
            let (table, ordinal) = (self.static_field(span, table), self.ordinal(object));
            object = self.index(span, self.classes[class].record, table, ordinal);
        }
        Ok(self.node(
            span,
            self.program.fields[field].ty,
            Kind::Field { object: object.into(), field },
        ))
    }

    pub(super) fn ordinal(&mut self, constant: Node) -> Node {
        Node { ty: Type::INT, ..self.non_null(constant) }
    }

    /// A static array of the objects that hold the fields of an enum's constants.
    fn enum_table(&mut self, class: ClassId) -> StaticId {
        let ClassDeclaration { name, syntax, record, .. } = self.classes[class];
        if let Some(&Ok(id)) = self.classes[class].statics.get("") {
            return id;
        }
        let ty = self.program.types.marked(Shape::Array(record), Mark::Made);
        let id = self.new_static(class, name, ty, syntax.field("name").span(), true);
        self.classes[class].statics.insert(String::new(), Ok(id));
        self.pending.push_back((Context { class, ..Context::default() }, Task::Static(id, syntax)));
        id
    }

    pub(super) fn enum_records(&mut self, span: Span, ty: Type) -> Read {
        let class = self.context.class;
        let constants = self.members_of(class, MemberKind::EnumConstant);
        let each = |constant: Member<'a>| {
            self.construct(constant.syntax.span(), class, constant.syntax.optional("arguments"))
        };
        let records = constants.into_iter().map(each).collect::<Read<_>>()?;
        Ok(self.node(span, ty, Kind::Items(records)))
    }

    pub(super) fn array_access(&mut self, syntax: Syntax<'a>) -> Read {
        let (array, index) = self.pair(syntax, ["array", "index"])?;
        let Some(Shape::Array(item)) = self.shape(array.ty) else {
            let message = format!("this is {}, not an array", self.describe_type(array.ty));
            return self.refuse(array.span, message, "");
        };
        let index = self.assigned(index, Type::INT)?;
        Ok(self.index(self.at(syntax), item, array, index))
    }
}
