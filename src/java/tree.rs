//! A Java program with its names resolved, its types known and its conversions written out.

use super::exception::Exception;
pub use super::operations::{Comparison, Native, Operator};
use super::problem::Span;
use super::types::{ClassId, Shape, Type, Types};

pub type FunctionId = usize;
pub type LocalId = usize;
pub type StaticId = usize;
pub type FieldId = usize;
pub type Label = usize;

/// The class that the environment calls.
pub const MAIN: &str = "EvaluatePosition";
/// The function that sets the static fields.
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
    /// One more than the highest [`Node::id`].
    pub nodes: usize,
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
    pub is_written: bool,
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
    /// Of an instance method, its object is the first.
    pub parameters: Vec<LocalId>,
    pub result: Type,
    pub body: Node,
    /// Of a function of the library, every span is that of its first call.
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Static,
    Instance,
    /// With the variable that holds the new object.
    Constructor(LocalId),
    Library,
}

/// An expression or a statement.
#[derive(Clone, Debug)]
pub struct Node {
    pub id: usize,
    pub span: Span,
    pub ty: Type,
    pub op: Op,
    pub parts: Vec<Node>,
}

/// What a node does. The comments list its parts.
#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(String),
    Null,
    Local(LocalId),
    Static(StaticId),
    /// The object.
    Field(FieldId),
    /// The array or list, and the index.
    Index,
    /// The place, and its new value.
    Assign {
        gives_old: bool,
    },
    /// What the place of the enclosing assignment holds.
    Old,
    Not,
    Negate,
    Binary(Operator),
    Compare(Comparison),
    And,
    Or,
    /// The condition, and the two values.
    Choose,
    /// To the node's own type.
    Convert,
    /// A value that throws if it is null.
    NonNull,
    Concat,
    Call(FunctionId),
    Native(Native),
    /// The lengths, and then the value of each innermost item.
    NewArray,
    /// The items of a new array or list.
    Items,
    /// The fields of a new object.
    Record(ClassId),
    /// A statement, and then the value.
    After,

    Block,
    /// The value, if it has one yet.
    Let(LocalId),
    /// The condition, and the two branches.
    If,
    /// The start, the condition, the body and the update.
    For(Label),
    /// The body and the condition.
    Do(Label),
    /// The collection and the body.
    Each(Label, LocalId),
    /// A statement that `break` can leave.
    Labelled(Label),
    Jump(Jump),
    /// The subject, and then cases that do not fall through.
    Switch,
    /// The body, and then the labels. The default has none, and comes last.
    Case,
    Return,
    /// The message, if any.
    Throw(Exception),
    Rethrow(LocalId),
    /// The body, and then each `Catch`.
    Try,
    Catch(Vec<Exception>, LocalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    Break(Label),
    Continue(Label),
}

impl Node {
    /// Itself and everything in it, each before its parts.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let node = waiting.pop()?;
            waiting.extend(node.parts.iter().rev());
            Some(node)
        })
    }

    pub fn contains(&self, op: &Op) -> bool {
        self.descendants().any(|node| node.op == *op)
    }

    /// Whether, as the value of an assignment, it starts from what the place holds.
    pub fn reads_old(&self) -> bool {
        self.op == Op::Old || self.parts.first().is_some_and(Self::reads_old)
    }

    pub fn is_literal(&self) -> bool {
        matches!(self.op, Op::Int(_) | Op::Float(_) | Op::Bool(_) | Op::Text(_) | Op::Null)
    }

    /// The array, list or object that it looks into.
    pub fn container(&self) -> Option<&Self> {
        match self.op {
            Op::Field(_) | Op::Index => self.parts.first(),
            Op::Native(native) if native.is_of_list() => self.parts.first(),
            _ => None,
        }
    }

    /// The board or the piece that it asks about.
    pub fn asked(&self) -> Option<&Self> {
        use Native::*;
        self.parts
            .first()
            .filter(|_| matches!(self.op, Op::Native(Size | MovesWhite | Grid | Piece(_))))
    }

    /// The array, list or object that it changes.
    pub fn changed(&self) -> Option<&Self> {
        match self.op {
            Op::Assign { .. } => self.parts[0].container(),
            Op::Native(native) if native.changes_list() => self.parts.first(),
            _ => None,
        }
    }

    /// The local variable that it declares or assigns to, with the value.
    pub fn assigned_local(&self) -> Option<(LocalId, &Self)> {
        match (&self.op, &self.parts[..]) {
            (Op::Let(local), [value])
            | (Op::Assign { .. }, [Self { op: Op::Local(local), .. }, value]) => {
                Some((*local, value))
            }
            _ => None,
        }
    }

    /// Whether a statement can reach its end.
    pub fn completes(&self) -> bool {
        let is_left = |label| self.contains(&Op::Jump(Jump::Break(label)));
        match (&self.op, &self.parts[..]) {
            (Op::Jump(_) | Op::Return | Op::Throw(_) | Op::Rethrow(_), _) => false,
            (Op::Block, parts) => parts.iter().all(Self::completes),
            (Op::If, [_, branches @ ..]) | (Op::Try, branches) => {
                branches.iter().any(Self::completes)
            }
            (Op::Case | Op::Catch(..), [body, ..]) => body.completes(),
            (&Op::Labelled(label), [body]) => body.completes() || is_left(label),
            (&Op::For(label), [_, test, ..]) => test.op != Op::Bool(true) || is_left(label),
            (&Op::Do(label), [body, test]) => {
                let is_tested = body.completes() || body.contains(&Op::Jump(Jump::Continue(label)));
                is_tested && test.op != Op::Bool(true) || is_left(label)
            }
            (Op::Switch, [_, cases @ ..]) => {
                cases.iter().all(|case| case.parts.len() > 1) || cases.iter().any(Self::completes)
            }
            _ => true,
        }
    }
}

impl Program {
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
        let primitive = super::types::PRIMITIVES.iter().find(|p| p.0 == self.types.unboxed(ty));
        match (self.types.shape(ty), primitive) {
            (None, Some(primitive)) => primitive.1.to_owned(),
            (Some(_), Some(primitive)) => primitive.2.to_owned(),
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
