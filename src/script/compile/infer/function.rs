//! The state of type inference inside one function.

use super::fact::Fact;
use super::program::{Inference, Inferred};
use super::result::Signature;
use crate::compile::heap::Kind;
use crate::compile::types::Type;
use crate::compile::usage::Usage;
use crate::syntax::{self, LocalId};

/// Runs one function's body on types.
pub struct FunctionInference<'i, 'a> {
    pub program: &'i mut Inference<'a>,
    pub function: &'a syntax::Function,
    usage: &'a Usage,
    variables: Vec<Variable>,
    /// Whether a variable's type grew after it had been read, so that the body must be run again.
    is_stale: bool,
    pub frame: Frame,
    /// Inside `try`, everything that may be thrown to its handler.
    pub thrown: Option<Type>,
}

/// What belongs to the innermost function or closure.
#[derive(Default)]
pub struct Frame {
    pub returned: Type,
    /// What `break` gives, for each loop around this place, innermost last.
    pub breaks: Vec<Type>,
    /// Inside `catch`, what was caught.
    pub caught: Option<Type>,
}

struct Variable {
    binding: Binding,
    /// If it changes, everything that has been put in it.
    ty: Type,
    was_read: bool,
}

enum Binding {
    /// `this`, in a call that does not bind it.
    Unbound,
    Fixed(Fact),
    Changing,
}

impl<'i, 'a> FunctionInference<'i, 'a> {
    /// `variables` are the types that have been found so far.
    pub fn new(
        program: &'i mut Inference<'a>,
        signature: &Signature,
        variables: Vec<Type>,
    ) -> Self {
        let analysis = program.analysis;
        let variable = |ty| Variable { binding: Binding::Unbound, ty, was_read: false };
        Self {
            program,
            function: analysis.tree.definition(signature.source),
            usage: &analysis.usages[signature.source],
            variables: variables.into_iter().map(variable).collect(),
            is_stale: false,
            frame: Frame::default(),
            // Almost any operation can fail, so any code inside `try` is taken to.
            thrown: signature.is_tried.then(|| Kind::Error.into()),
        }
    }

    pub fn is_stale(&self) -> bool {
        self.is_stale
    }

    pub fn into_variables(self) -> Vec<Type> {
        self.variables.into_iter().map(|variable| variable.ty).collect()
    }

    /// Starts a variable's life.
    pub fn bind(&mut self, id: LocalId, value: Fact) -> Inferred<()> {
        if !self.function.locals[id].changed {
            self.variables[id].binding = Binding::Fixed(value);
            return Ok(());
        }
        self.variables[id].binding = Binding::Changing;
        self.widen(id, &self.as_stored_in(id, value.ty))
    }

    pub fn unbind(&mut self, id: LocalId) {
        self.variables[id].binding = Binding::Unbound;
    }

    /// A variable that is edited in place gets its own copy of a constant table.
    pub fn as_stored_in(&self, id: LocalId, ty: Type) -> Type {
        if self.usage.is_edited[id] { ty.thawed() } else { ty }
    }

    pub fn read(&mut self, id: LocalId) -> Fact {
        match &self.variables[id].binding {
            Binding::Unbound => Fact::NEVER,
            Binding::Fixed(value) => value.clone(),
            Binding::Changing => self.type_so_far(id).into(),
        }
    }

    /// Everything that has been put in a variable that changes.
    pub fn type_so_far(&mut self, id: LocalId) -> Type {
        self.variables[id].was_read = true;
        self.variables[id].ty.clone()
    }

    /// Notes that a variable may hold `ty` too.
    pub fn widen(&mut self, id: LocalId, ty: &Type) -> Inferred<()> {
        let variable = &mut self.variables[id];
        let wider = variable.ty.or(ty);
        if wider != variable.ty {
            self.program.check_type(&wider)?;
            self.is_stale |= variable.was_read;
            variable.ty = wider;
        }
        Ok(())
    }

    pub fn note_return(&mut self, ty: &Type) -> Inferred<()> {
        self.frame.returned = self.frame.returned.or(ty);
        self.program.check_type(ty)
    }

    pub fn note_throw(&mut self, ty: &Type) {
        self.thrown = self.thrown.as_ref().map(|thrown| thrown.or(ty));
    }

    /// Infers code whose errors no `try` may catch, because they would leave a change half made.
    pub fn uncaught<T>(&mut self, infer: impl FnOnce(&mut Self) -> T) -> T {
        let thrown = self.thrown.take();
        let inferred = infer(self);
        self.thrown = thrown;
        inferred
    }
}
