//! Makes the one program that Rhai runs out of all a script's files.
//!
//! Each function and constant gets a name of its own, so Rhai needs no modules, and finds exactly
//! what the reader found. Rhai lets nobody give a function a new body, so each is a stub, whose one
//! statement has the interpreter run a body from [`LinkedProgram::bodies`].

mod items;
mod nodes;
mod rewrite;

use std::collections::HashMap;

use rewrite::{Rewriter, Stub};
use rhai::{AST, Expr, FnPtr, Module, Position, ScriptFuncDef, Stmt};

pub use nodes::{Hook, THAW_LEVELS, UNCHANGED, constant_name};

use super::api::Builtin;
use super::reserved;
use super::syntax::{Callee, Definition, FunctionId, Name, Tree, Written};

#[derive(Debug)]
pub struct LinkedProgram {
    pub stubs: AST,
    /// Those of the tree's functions come first, in its order.
    pub bodies: Vec<Body>,
    /// The value of each of the tree's constants.
    pub constants: Vec<Expr>,
}

#[derive(Debug)]
pub struct Body {
    /// That of its stub.
    pub name: Name,
    pub at: Position,
    pub code: Expr,
}

pub fn link(tree: &Tree, mut written: Written) -> LinkedProgram {
    let mut linker = Linker::default();
    let functions = tree.functions.iter().enumerate().map(|(id, function)| {
        let definition = written.functions.remove(&id).expect("the reader kept each function");
        linker.add(definition, function.at, None)
    });
    let functions: Vec<Stub> = functions.collect();
    let closures = written
        .closures
        .drain()
        .map(|(name, closure)| (name, linker.add(closure, Position::NONE, None)));
    let closures = closures.collect();
    for (own, builtin) in clashes(&written) {
        linker.add(guard(builtin), Position::NONE, Some((&functions[own], builtin)));
    }
    let values = tree.constants.iter().map(|constant| written.constants.remove(&constant.name));
    let mut constants: Vec<Expr> =
        values.map(|value| value.expect("the reader kept each constant")).collect();

    let Linker { library, mut bodies } = linker;
    let rewriter = Rewriter::new(tree, &written, functions, closures);
    rewriter.each(bodies.iter_mut().map(|body| &mut body.code).chain(&mut constants));
    LinkedProgram { stubs: AST::new_from_module(library), bodies, constants }
}

#[derive(Default)]
struct Linker {
    library: Module,
    bodies: Vec<Body>,
}

impl Linker {
    /// With `guarding`, it takes the place of that function for the type that owns that method.
    fn add(
        &mut self,
        definition: Definition,
        at: Position,
        guarding: Option<(&Stub, Builtin)>,
    ) -> Stub {
        let Definition { captures, parameters, body } = definition;
        let (pointer, mut stub) = parse_stub(self.bodies.len(), captures.len() + parameters.len());
        stub.params = captures.iter().cloned().chain(parameters).collect();
        if let Some((own, builtin)) = guarding {
            stub.name = own.pointer.fn_name().into();
            stub.this_type = reserved::receiver(builtin).map(|ty| format!("{ty:?}").into());
        }
        self.bodies.push(Body { name: stub.name.clone(), at, code: nodes::block(body, at) });
        Stub { pointer, hash: self.library.set_script_fn(stub), captures }
    }
}

/// A function that runs the body with this number. As a closure, it comes with a pointer to it.
fn parse_stub(number: usize, parameters: usize) -> (FnPtr, ScriptFuncDef) {
    let mut engine = nodes::parser();
    Hook::Body.register(&mut engine, |_, _| Ok(().into()));
    let parameters: Vec<_> = (0..parameters).map(|place| format!("p{place}")).collect();
    let text = format!("|{}| {} {number}", parameters.join(", "), Hook::Body.key());
    let ast = engine.compile(text).expect("a stub is valid");
    let pointer = match ast.statements() {
        [Stmt::Expr(closure)] => closure.get_literal_value(None).map(|value| value.cast::<FnPtr>()),
        _ => None,
    };
    let function = ast.shared_lib().iter_script_fn_info().next().map(|f| (**f.4).clone());
    pointer.zip(function).expect("a stub is one closure")
}

/// In Rhai a script's `fn men(x)` would capture the call `board.men(x)`.
fn clashes(written: &Written) -> HashMap<FunctionId, Builtin> {
    let clash = |callee: &Callee| match *callee {
        Callee::Either { own, builtin } => Some((own, builtin)),
        _ => None,
    };
    written.calls.values().filter_map(clash).collect()
}

/// `this.men(x)`. As a method for the board's type alone, it comes before the script's.
fn guard(builtin: Builtin) -> Definition {
    let parameters: Vec<Name> =
        (1..*builtin.takes().end()).map(|n| format!("p{n}").into()).collect();
    let arguments = parameters.iter().map(|name| nodes::variable(name.clone(), Position::NONE));
    let call =
        nodes::native_method(Expr::ThisPtr(Position::NONE), builtin.name(), arguments.collect());
    Definition { captures: Vec::new(), parameters, body: vec![Stmt::Expr(call.into())] }
}
