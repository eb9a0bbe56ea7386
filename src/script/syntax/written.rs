//! A script's code as Rhai parsed it, with what the reader found each name in it to mean.

use std::collections::{HashMap, HashSet};

use rhai::{Expr, Position, Stmt};

use super::tree::{Callee, FunctionId, Name};

#[derive(Debug, Default)]
pub struct Written {
    pub functions: HashMap<FunctionId, Definition>,
    /// By the names that Rhai gave them.
    pub closures: HashMap<Name, Definition>,
    /// By their unique names.
    pub constants: HashMap<Name, Expr>,
    /// The variables that are not locals.
    pub globals: HashMap<Position, Global>,
    /// Each call, by its place and its name.
    pub calls: HashMap<(Position, Name), Callee>,
    /// The variables that must be copied before the chain that starts with them is run. Rhai locks
    /// a captured variable during a chain, so a closure in that chain could not read it.
    pub copied_roots: HashSet<Position>,
}

#[derive(Debug)]
pub struct Definition {
    /// The variables that a closure names, from around it.
    pub captures: Vec<Name>,
    pub parameters: Vec<Name>,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub enum Global {
    Constant(Name),
    /// A function's name in place of a closure.
    Function(FunctionId),
}

impl Written {
    pub fn extend(&mut self, other: Self) {
        self.functions.extend(other.functions);
        self.closures.extend(other.closures);
        self.constants.extend(other.constants);
        self.globals.extend(other.globals);
        self.calls.extend(other.calls);
        self.copied_roots.extend(other.copied_roots);
    }
}
