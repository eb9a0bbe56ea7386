//! The typed syntax tree: Java with its names resolved, its types known and its conversions
//! written out.

use super::exception::Exception;
use super::operations::{Builtin, Comparison, Method, Operator};
use super::problem::Span;
use super::types::{ClassId, Type};

pub type FunctionId = usize;
pub type LocalId = usize;
pub type StaticId = usize;
pub type FieldId = usize;
pub type TermId = usize;
/// Names a loop or another statement that a jump can leave.
pub type Label = usize;

/// An expression or a statement.
#[derive(Clone, Debug)]
pub struct Node {
    /// Unique in the program, so that an analysis can keep a table of nodes.
    pub id: usize,
    pub span: Span,
    /// [`Type::Void`] for a statement.
    pub ty: Type,
    pub kind: Kind,
}

/// Two nodes are equal if they are the same code, wherever it stands.
impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        let primitive = |node: &Self| Some(node.ty).filter(|ty| ty.is_primitive());
        primitive(self) == primitive(other) && self.kind == other.kind
    }
}

#[derive(Clone, Debug, PartialEq)]
#[rustfmt::skip]
pub enum Kind {
    Int(i64),
    Float(f64),
    Bool(bool),
    Text(String),
    Null,
    Local(LocalId),
    Static(StaticId),
    Field { object: Box<Node>, field: FieldId },
    /// An item of an array or of a list.
    Index { array: Box<Node>, index: Box<Node> },
    /// `x++` and `list.set(…)` give the old value, and other assignments the new one.
    Assign { target: Box<Node>, value: Box<Node>, gives_old: bool },
    /// What the target of the enclosing assignment holds. `x += 1` is `x = OldValue + 1`.
    OldValue,
    Not(Box<Node>),
    Negate(Box<Node>),
    Binary { operator: Operator, left: Box<Node>, right: Box<Node> },
    Compare { comparison: Comparison, left: Box<Node>, right: Box<Node> },
    And { left: Box<Node>, right: Box<Node> },
    Or { left: Box<Node>, right: Box<Node> },
    /// `condition ? then : otherwise`
    Conditional { condition: Box<Node>, then: Box<Node>, otherwise: Box<Node> },
    /// A conversion to the node's own type.
    Convert(Box<Node>),
    /// Throws if the value is null.
    NonNull(Box<Node>),
    /// A string that is made of these values.
    Concat(Vec<Node>),
    /// A call of a function that has a body in Java.
    Call { function: FunctionId, arguments: Vec<Node> },
    Builtin { function: Builtin, arguments: Vec<Node> },
    Method { method: Method, object: Box<Node>, arguments: Vec<Node> },
    /// `new int[rows][columns]`. Each innermost item starts as `fill`.
    NewArray { lengths: Vec<Node>, fill: Box<Node> },
    /// A new array or list with these items.
    Items(Vec<Node>),
    /// A new object, with a value for each field of its class.
    Record { class: ClassId, fields: Vec<Node> },
    /// Gives `amount`, or zero if the term is switched off. Its statement adds or subtracts it.
    Term { term: TermId, is_subtracted: bool, amount: Box<Node> },
    /// Runs `first`, and then gives `value`.
    Sequence { first: Box<Node>, value: Box<Node> },

    Block(Vec<Node>),
    Let { local: LocalId, value: Option<Box<Node>> },
    /// With no `else`, `otherwise` is an empty block.
    If { condition: Box<Node>, then: Box<Node>, otherwise: Box<Node> },
    For(Box<ForLoop>),
    DoWhile { label: Label, body: Box<Node>, condition: Box<Node> },
    ForEach { label: Label, item: LocalId, collection: Box<Node>, body: Box<Node> },
    /// A statement that is not a loop, and that `break` can leave.
    Labelled { label: Label, body: Box<Node> },
    Jump(Jump),
    /// The default case, if there is one, comes last.
    Switch { subject: Box<Node>, cases: Vec<Case> },
    Return(Option<Box<Node>>),
    Throw { exception: Exception, message: Option<Box<Node>> },
    /// Throws again the exception that a `catch` put in this variable.
    Rethrow(LocalId),
    Try { body: Box<Node>, catches: Vec<Catch> },
}

/// A `for` loop, or a `while` loop, whose `init` and `update` are empty blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct ForLoop {
    pub label: Label,
    pub init: Node,
    pub condition: Node,
    pub body: Node,
    pub update: Node,
}

/// A case never falls through: its body has a copy of what it would fall into.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub span: Span,
    pub labels: Vec<Node>,
    pub body: Node,
}

impl Case {
    pub fn is_default(&self) -> bool {
        self.labels.is_empty()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Catch {
    pub classes: Vec<Exception>,
    /// The variable that holds the exception.
    pub local: LocalId,
    pub body: Node,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Jump {
    Break(Label),
    Continue(Label),
}

/// Calls `$visit` on each child of a [`Kind`], in the order in which they run. It is a macro so
/// that one list serves both `&` and `&mut`.
macro_rules! visit_children {
    ($visit:ident, & $($mutable:ident)?, $kind:expr) => {
        match &$($mutable)? $kind {
            Kind::Int(_) | Kind::Float(_) | Kind::Bool(_) | Kind::Text(_) | Kind::Null => {}
            Kind::Local(_) | Kind::Static(_) | Kind::OldValue => {}
            Kind::Jump(_) | Kind::Rethrow(_) => {}
            Kind::Not(only)
            | Kind::Negate(only)
            | Kind::Convert(only)
            | Kind::NonNull(only)
            | Kind::Field { object: only, .. }
            | Kind::Term { amount: only, .. }
            | Kind::Labelled { body: only, .. } => $visit(only),
            Kind::Let { value: optional, .. }
            | Kind::Return(optional)
            | Kind::Throw { message: optional, .. } => {
                if let Some(child) = optional {
                    $visit(child);
                }
            }
            Kind::Index { array: first, index: second }
            | Kind::Assign { target: first, value: second, .. }
            | Kind::Binary { left: first, right: second, .. }
            | Kind::Compare { left: first, right: second, .. }
            | Kind::And { left: first, right: second }
            | Kind::Or { left: first, right: second }
            | Kind::Sequence { first, value: second }
            | Kind::DoWhile { body: first, condition: second, .. }
            | Kind::ForEach { collection: first, body: second, .. } => {
                $visit(first);
                $visit(second);
            }
            Kind::Conditional { condition, then, otherwise }
            | Kind::If { condition, then, otherwise } => {
                $visit(condition);
                $visit(then);
                $visit(otherwise);
            }
            Kind::Concat(list)
            | Kind::Items(list)
            | Kind::Block(list)
            | Kind::Call { arguments: list, .. }
            | Kind::Builtin { arguments: list, .. }
            | Kind::Record { fields: list, .. } => list.into_iter().for_each($visit),
            Kind::Method { object, arguments, .. } => {
                $visit(object);
                arguments.into_iter().for_each($visit);
            }
            Kind::NewArray { lengths, fill } => {
                lengths.into_iter().for_each(&mut $visit);
                $visit(fill);
            }
            Kind::For(for_loop) => {
                let ForLoop { init, condition, body, update, .. } = &$($mutable)? **for_loop;
                [init, condition, body, update].into_iter().for_each($visit);
            }
            Kind::Switch { subject, cases } => {
                $visit(subject);
                for Case { labels, body, .. } in cases {
                    labels.into_iter().chain([body]).for_each(&mut $visit);
                }
            }
            Kind::Try { body, catches } => {
                $visit(body);
                for Catch { body, .. } in catches {
                    $visit(body);
                }
            }
        }
    };
}

impl Node {
    fn add_children_to<'n>(&'n self, list: &mut Vec<&'n Self>) {
        let mut add = |child: &'n Self| list.push(child);
        visit_children!(add, &, self.kind);
    }

    /// The nodes directly inside it, in the order in which they run.
    pub fn children(&self) -> Vec<&Self> {
        let mut children = Vec::new();
        self.add_children_to(&mut children);
        children
    }

    pub fn children_mut<'n>(&'n mut self) -> Vec<&'n mut Self> {
        let mut children = Vec::new();
        let mut add = |child: &'n mut Self| children.push(child);
        visit_children!(add, &mut, self.kind);
        children
    }

    /// Itself and everything in it, in pre-order.
    pub fn descendants(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            let first_child = pending.len();
            node.add_children_to(&mut pending);
            pending[first_child..].reverse();
            Some(node)
        })
    }

    pub fn contains(&self, kind: &Kind) -> bool {
        self.descendants().any(|node| node.kind == *kind)
    }

    pub fn is_leaf(&self) -> bool {
        self.children().is_empty()
    }

    pub fn is_literal(&self) -> bool {
        matches!(
            self.kind,
            Kind::Int(_) | Kind::Float(_) | Kind::Bool(_) | Kind::Text(_) | Kind::Null
        )
    }

    /// Whether it makes an array, a list or an object.
    pub fn is_allocation(&self) -> bool {
        matches!(self.kind, Kind::NewArray { .. } | Kind::Items(_) | Kind::Record { .. })
    }

    /// Whether it calls a function or a method of any kind.
    pub fn is_call(&self) -> bool {
        matches!(self.kind, Kind::Call { .. } | Kind::Builtin { .. } | Kind::Method { .. })
    }

    /// The statements of a block, or else the node itself.
    pub fn statements(&self) -> &[Self] {
        match &self.kind {
            Kind::Block(statements) => statements,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn loop_label(&self) -> Option<Label> {
        match &self.kind {
            Kind::For(for_loop) => Some(for_loop.label),
            Kind::DoWhile { label, .. } | Kind::ForEach { label, .. } => Some(*label),
            _ => None,
        }
    }

    /// Whether it is the value of a compound assignment, such as `x += 1`.
    pub fn reads_old(&self) -> bool {
        self.kind == Kind::OldValue
            || self.children().first().is_some_and(|first| first.reads_old())
    }

    /// The array, list or object that it looks into.
    pub fn container(&self) -> Option<&Self> {
        match &self.kind {
            Kind::Field { object, .. } => Some(object),
            Kind::Index { array, .. } => Some(array),
            Kind::Method { method, object, .. } if !method.is_of_board() => Some(object),
            _ => None,
        }
    }

    /// The array, list or object that it changes.
    pub fn changed_container(&self) -> Option<&Self> {
        match &self.kind {
            Kind::Assign { target, .. } => target.container(),
            Kind::Method { method, object, .. } if method.changes_list() => Some(object),
            _ => None,
        }
    }

    /// The local variable that it declares or assigns to, with the value.
    pub fn assigned_local(&self) -> Option<(LocalId, &Self)> {
        match &self.kind {
            Kind::Let { local, value: Some(value) } => Some((*local, value)),
            Kind::Assign { target, value, .. } => match target.kind {
                Kind::Local(local) => Some((local, value)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether a statement can complete normally, which is to reach its end.
    pub fn completes(&self) -> bool {
        let has_break = |label| self.contains(&Kind::Jump(Jump::Break(label)));
        let can_fail = |condition: &Self| condition.kind != Kind::Bool(true);
        match &self.kind {
            Kind::Jump(_) | Kind::Return(_) | Kind::Throw { .. } | Kind::Rethrow(_) => false,
            Kind::Block(statements) => statements.iter().all(Self::completes),
            Kind::If { then, otherwise, .. } => then.completes() || otherwise.completes(),
            Kind::Try { body, catches } => {
                body.completes() || catches.iter().any(|catch| catch.body.completes())
            }
            Kind::Labelled { label, body } => body.completes() || has_break(*label),
            Kind::For(for_loop) => can_fail(&for_loop.condition) || has_break(for_loop.label),
            Kind::DoWhile { label, body, condition } => {
                let has_continue = body.contains(&Kind::Jump(Jump::Continue(*label)));
                (body.completes() || has_continue) && can_fail(condition) || has_break(*label)
            }
            Kind::Switch { cases, .. } => {
                !cases.iter().any(Case::is_default)
                    || cases.iter().any(|case| case.body.completes())
            }
            _ => true,
        }
    }
}
