//! A whole Java program: its classes, functions and variables.

use super::problem::Span;
use super::tree::{FieldId, FunctionId, LocalId, Node};
use super::types::{ClassId, PRIMITIVES, Shape, Type, Types};

/// The class that the environment calls.
pub const MAIN: &str = "EvaluatePosition";
/// The function that initialises the static fields, once, as the classes load.
pub const INITIALISER: FunctionId = 0;

#[derive(Default)]
pub struct Program {
    pub types: Types,
    pub classes: Vec<Class>,
    pub functions: Vec<Function>,
    pub entry: FunctionId,
    pub locals: Vec<Variable>,
    pub fields: Vec<Variable>,
    pub statics: Vec<Static>,
    /// The class of each statement of [`INITIALISER`].
    pub loading: Vec<ClassId>,
    /// The text that plylab does without, such as `changeColor`.
    pub boilerplate: Vec<Span>,
    /// The members that nothing uses, and that were not read.
    pub unused: Vec<(String, Span)>,
    /// The number literals, which tuning may replace.
    pub numerals: Vec<Span>,
    pub terms: Vec<Term>,
    /// One more than the highest [`Node::id`].
    pub nodes: usize,
}

/// A comment that names a term. Several may give the same name.
pub struct Term {
    pub name: String,
    pub comment: Span,
    /// Whether the comment says nothing else.
    pub is_bare: bool,
    /// What its total is multiplied by, to be in the units of the value.
    pub scale: f64,
}

pub struct Class {
    pub name: String,
    pub fields: Vec<FieldId>,
    /// Whether `equals` compares more than identity.
    pub has_equals: bool,
}

pub struct Variable {
    pub name: String,
    pub ty: Type,
    /// Whether the author declared it, rather than the translation.
    pub is_authors: bool,
}

pub struct Static {
    pub name: String,
    pub ty: Type,
    pub class: ClassId,
    pub span: Span,
    pub is_final: bool,
}

pub struct Function {
    pub name: String,
    pub role: Role,
    /// The first parameter of an instance method is its object.
    pub parameters: Vec<LocalId>,
    pub result: Type,
    pub body: Node,
    /// A library function is not in the file, so all its spans are that of its first call.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Static,
    Instance,
    /// The variable holds the new object.
    Constructor(LocalId),
    Library,
}

impl Program {
    /// The statements that run as the classes load.
    pub fn initialisers(&self) -> &[Node] {
        self.functions[INITIALISER].body.statements()
    }

    /// The nodes of every function.
    pub fn all_nodes(&self) -> impl Iterator<Item = &Node> {
        self.functions.iter().flat_map(|function| function.body.descendants())
    }

    /// The types of the fields or the items of a `ty`.
    pub fn part_types(&self, ty: Type) -> Vec<Type> {
        match self.types.shape(ty) {
            Some(Shape::Object(class)) => {
                self.classes[class].fields.iter().map(|&field| self.fields[field].ty).collect()
            }
            _ => Vec::from_iter(self.types.item(ty)),
        }
    }

    /// A type as Java writes it.
    pub fn type_name(&self, ty: Type) -> String {
        let primitive = PRIMITIVES.iter().find(|known| known.ty == self.types.unboxed(ty));
        match (self.types.shape(ty), primitive) {
            (None, Some(primitive)) => primitive.name.to_owned(),
            (Some(_), Some(primitive)) => primitive.box_name.to_owned(),
            (Some(Shape::Array(item)), _) => format!("{}[]", self.type_name(item)),
            (Some(Shape::Collection(kind, item)), _) => {
                format!("{kind:?}<{}>", self.type_name(item))
            }
            (Some(Shape::Object(class) | Shape::Enum(class)), _) => {
                self.classes[class].name.clone()
            }
            (Some(Shape::Text), _) => "String".to_owned(),
            (Some(Shape::Board), _) => "AIBoard".to_owned(),
            (Some(other), _) => format!("{other:?}"),
            (None, None) => format!("{ty:?}").to_lowercase(),
        }
    }
}
