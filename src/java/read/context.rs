//! Where in the file the reader is, and the result of reading something there.

use crate::problem::Span;
use crate::tree::{FunctionId, Label, LocalId, Node};
use crate::types::{ClassId, NullPolicy, Type};

/// Something could not be read. The reason has been added to the reader's problems.
#[derive(Clone, Copy)]
pub struct Refused;

pub type Read<T = Node> = Result<T, Refused>;

#[derive(Clone, Default)]
pub struct Context<'a> {
    pub class: ClassId,
    pub function: FunctionId,
    pub this: Option<LocalId>,
    /// The variables in scope, innermost last.
    pub variables: Vec<(&'a str, Read<LocalId>)>,
    /// The statements that a jump can leave, innermost last.
    pub targets: Vec<JumpTarget<'a>>,
    /// In the library: the call in the file that led here.
    pub site: Option<Span>,
    /// In the library: the type that `T` stands for.
    pub item: Option<Type>,
}

#[derive(Clone, Copy)]
pub struct JumpTarget<'a> {
    pub label: Label,
    pub kind: TargetKind<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TargetKind<'a> {
    Loop,
    Switch,
    /// A `switch` that gives a value, with the variable that takes it.
    Yield(LocalId),
    Named(&'a str),
}

/// A use of a value that must not be null.
pub struct NullRejectingUse {
    pub span: Span,
    pub value: Type,
    /// A collection that rejects the null only if it has this policy.
    pub collection: Option<(Type, NullPolicy)>,
}
