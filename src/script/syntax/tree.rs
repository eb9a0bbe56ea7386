//! The part of Rhai that scripts may use, as a tree whose variables are resolved.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rhai::{Dynamic, ImmutableString, Position};

use crate::api::Builtin;

pub type Name = ImmutableString;

/// All the files of a script. An imported file's names start with its path: `lib/count::men`.
#[derive(Debug)]
pub struct Tree {
    /// The top-level constants in the order to work them out, each as a function of no parameters.
    pub constants: Vec<Function>,
    /// In the order written, the main file's first.
    pub functions: Vec<Function>,
}

impl Tree {
    pub fn constant(&self, name: &str) -> Option<&Function> {
        self.constants.iter().find(|constant| constant.name == name)
    }

    /// The functions, and then the constants.
    pub fn all(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().chain(&self.constants)
    }

    /// By its place in [`Self::all`].
    pub fn definition(&self, place: usize) -> &Function {
        self.functions.get(place).unwrap_or_else(|| &self.constants[place - self.functions.len()])
    }

    pub fn function(&self, name: &str, parameters: usize) -> Option<FunctionId> {
        self.functions.iter().position(|f| f.parameters == parameters && f.name == name)
    }
}

#[derive(Debug)]
pub struct Function {
    pub name: Name,
    pub at: Position,
    /// How many of the first locals are parameters.
    pub parameters: usize,
    /// Its closures' too.
    pub locals: Vec<Local>,
    /// The local that `this` is, if it is named. It has no value unless the function is called
    /// as a method.
    pub this: Option<LocalId>,
    pub body: Expr,
}

impl Function {
    pub fn changes_this(&self) -> bool {
        self.this.is_some_and(|this| self.locals[this].changed)
    }
}

/// Its variables are locals of the function that it is written in. It cannot call itself, and
/// `return` leaves only the closure.
#[derive(Debug)]
pub struct Closure {
    pub at: Position,
    pub parameters: Vec<LocalId>,
    pub this: Option<LocalId>,
    /// The locals from around it that it uses, itself or through another closure.
    pub captures: Vec<LocalId>,
    pub body: Expr,
}

/// A place in [`Tree::functions`].
pub type FunctionId = usize;

#[derive(Debug)]
pub struct Local {
    pub name: Name,
    pub constant: bool,
    /// Whether anything assigns to it or changes it in place.
    pub changed: bool,
}

/// A place in [`Function::locals`].
pub type LocalId = usize;

/// Statements are expressions too, as they are in Rhai.
#[derive(Debug)]
pub struct Expr {
    pub at: Position,
    pub node: Node,
}

#[derive(Debug)]
pub enum Node {
    Literal(Dynamic),
    Interpolation(Vec<Expr>),
    Array(Vec<Expr>),
    Map(Vec<(Name, Expr)>),
    Local(LocalId),
    Constant(Name),
    /// Only the value of a `Let`, the first argument of a function that takes a closure, or the
    /// root of a chain that starts with `call`.
    Closure(Arc<Closure>),
    /// A variable that is bound to a closure, in either of the last two places.
    NamedClosure(Arc<Closure>),
    Call(Call),
    /// `a + b` or `-a`. `x in a` is `contains` of `a` and `x`.
    Operator(Call),
    /// `a[i].b.c()`. Rhai evaluates all indexes and arguments first, and then the root.
    Chain(Box<Expr>, Vec<Link>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    /// `a ?? b`
    Coalesce(Vec<Expr>),
    Block(Vec<Expr>),
    Let(LocalId, Box<Expr>),
    Assign {
        target: Box<Expr>,
        operator: Option<&'static str>,
        value: Box<Expr>,
    },
    If {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Switch(Box<Switch>),
    Loop {
        kind: LoopKind,
        body: Box<Expr>,
    },
    Break(Box<Expr>),
    Continue,
    Return(Box<Expr>),
    Throw(Box<Expr>),
    Try {
        body: Box<Expr>,
        error: Option<LocalId>,
        handler: Box<Expr>,
    },
}

#[derive(Debug)]
pub struct Call {
    pub name: Name,
    pub at: Position,
    /// Without the object, for a method.
    pub arguments: Vec<Expr>,
    pub callee: Callee,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Callee {
    /// The call's name is its symbol.
    Operator,
    Builtin(Builtin),
    Own(FunctionId),
    /// A method that is the API's on the type for which it is reserved, and otherwise the script's.
    Either {
        own: FunctionId,
        builtin: Builtin,
    },
}

#[derive(Debug)]
pub struct Link {
    pub access: Access,
    /// Written with `?.` or `?[`.
    pub optional: bool,
}

#[derive(Debug)]
pub enum Access {
    Index(Expr),
    Field(Name, Position),
    Method(Call),
}

#[derive(Debug)]
pub enum LoopKind {
    Forever,
    While(Box<Expr>),
    /// `do` repeats while its condition equals `repeat_if`.
    Do {
        condition: Box<Expr>,
        repeat_if: bool,
    },
    For {
        item: LocalId,
        counter: Option<LocalId>,
        over: Box<Expr>,
    },
}

#[derive(Debug)]
pub struct Switch {
    pub subject: Expr,
    pub arms: Vec<Arm>,
    /// Patterns with their places in `arms`, in the order that Rhai tries them.
    pub cases: Vec<(Pattern, usize)>,
}

#[derive(Debug)]
pub struct Arm {
    pub guard: Expr,
    pub body: Expr,
}

#[derive(Debug)]
pub enum Pattern {
    Value(Dynamic),
    Below(std::ops::Range<i64>),
    Through(RangeInclusive<i64>),
    Anything,
}

impl Call {
    /// The API's function, if that is what it may call.
    pub fn builtin(&self) -> Option<Builtin> {
        match self.callee {
            Callee::Builtin(builtin) | Callee::Either { builtin, .. } => Some(builtin),
            Callee::Operator | Callee::Own(_) => None,
        }
    }

    /// The script's function, if that is what it may call.
    pub fn own(&self) -> Option<FunctionId> {
        match self.callee {
            Callee::Own(own) | Callee::Either { own, .. } => Some(own),
            Callee::Operator | Callee::Builtin(_) => None,
        }
    }

    /// The closure that it is given.
    pub fn closure(&self) -> Option<&Arc<Closure>> {
        self.arguments.first()?.closure()
    }

    pub fn captures(&self, local: LocalId) -> bool {
        self.closure().is_some_and(|closure| closure.captures.contains(&local))
    }
}

impl Link {
    pub fn call(&self) -> Option<&Call> {
        if let Access::Method(call) = &self.access { Some(call) } else { None }
    }
}

impl Access {
    /// The index, or the method's arguments.
    pub fn operands(&self) -> &[Expr] {
        match self {
            Self::Index(index) => std::slice::from_ref(index),
            Self::Field(..) => &[],
            Self::Method(call) => &call.arguments,
        }
    }
}

impl Expr {
    pub fn children(&self) -> Vec<&Expr> {
        match &self.node {
            Node::Literal(_)
            | Node::Local(_)
            | Node::Constant(_)
            | Node::NamedClosure(_)
            | Node::Continue => Vec::new(),
            Node::Closure(closure) => vec![&closure.body],
            Node::Map(fields) => fields.iter().map(|(_, value)| value).collect(),
            Node::Interpolation(items)
            | Node::Array(items)
            | Node::All(items)
            | Node::Any(items)
            | Node::Coalesce(items)
            | Node::Block(items) => items.iter().collect(),
            Node::Call(call) | Node::Operator(call) => call.arguments.iter().collect(),
            Node::Chain(root, links) => {
                let operands = links.iter().flat_map(|link| link.access.operands());
                [&**root].into_iter().chain(operands).collect()
            }
            Node::Let(_, value) | Node::Break(value) | Node::Return(value) | Node::Throw(value) => {
                vec![value]
            }
            Node::Assign { target, value, .. } => vec![target, value],
            Node::If { condition, then, otherwise } => vec![condition, then, otherwise],
            Node::Switch(switch) => {
                let arms = switch.arms.iter().flat_map(|arm| [&arm.guard, &arm.body]);
                [&switch.subject].into_iter().chain(arms).collect()
            }
            Node::Loop { kind: LoopKind::Forever, body } => vec![body],
            Node::Loop {
                kind:
                    LoopKind::While(head)
                    | LoopKind::Do { condition: head, .. }
                    | LoopKind::For { over: head, .. },
                body,
            } => vec![head, body],
            Node::Try { body, handler, .. } => vec![body, handler],
        }
    }

    /// This expression and every one inside it, in the order written.
    pub fn descendants(&self) -> impl Iterator<Item = &Expr> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let next = waiting.pop()?;
            waiting.extend(next.children().into_iter().rev());
            Some(next)
        })
    }

    /// The function and method calls that this expression makes itself.
    pub fn calls(&self) -> impl Iterator<Item = &Call> {
        let (function, links) = match &self.node {
            Node::Call(call) => (Some(call), &[][..]),
            Node::Chain(_, links) => (None, &links[..]),
            _ => (None, &[][..]),
        };
        function.into_iter().chain(links.iter().filter_map(Link::call))
    }

    /// A chain's parts. Any other expression is a root with no links.
    pub fn root_and_links(&self) -> (&Expr, &[Link]) {
        if let Node::Chain(root, links) = &self.node { (root, links) } else { (self, &[]) }
    }

    pub fn local(&self) -> Option<LocalId> {
        if let Node::Local(id) = self.node { Some(id) } else { None }
    }

    /// The closure that this expression is, or names.
    pub fn closure(&self) -> Option<&Arc<Closure>> {
        match &self.node {
            Node::Closure(closure) | Node::NamedClosure(closure) => Some(closure),
            _ => None,
        }
    }
}
