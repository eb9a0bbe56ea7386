//! The nodes that linking adds to Rhai's tree.

use rhai::{
    ASTFlags, BinaryExpr, CustomExpr, Dynamic, Engine, EvalAltResult, EvalContext, Expr,
    Expression, FnCallExpr, Namespace, OptimizationLevel, Position, Stmt, StmtBlock,
};

use crate::syntax::Name;

/// A native method that makes arrays of the tables in a variable, to a given depth.
pub const THAW_LEVELS: &str = "plylab_thaw";
/// A native method that returns its object, and tells Rhai that the chain before it changed nothing.
pub const UNCHANGED: &str = "plylab_unchanged";

/// An expression that linking adds, and that the interpreter gives a meaning. Each has one input.
#[derive(Clone, Copy)]
pub enum Hook {
    /// Runs the body with this number.
    Body,
    /// Starts each turn of a loop. The input stands at the loop, and counts the operations added.
    Turn,
    /// The input's value, as an array if it is a table.
    Thawed,
    /// The same for all the tables inside it too.
    WhollyThawed,
    /// The input's value, in a type that keeps Rhai from using its own `**`.
    Exponent,
    /// One side of a comparison. An infinity or NaN gets a type that keeps Rhai from comparing it.
    Compared,
}

impl Hook {
    pub fn key(self) -> &'static str {
        match self {
            Self::Body => "plylab_body",
            Self::Turn => "plylab_turn",
            Self::Thawed => "plylab_thawed",
            Self::WhollyThawed => "plylab_wholly_thawed",
            Self::Exponent => "plylab_exponent",
            Self::Compared => "plylab_compared",
        }
    }

    pub fn register(
        self,
        engine: &mut Engine,
        run: impl Fn(&mut EvalContext, &Expression) -> Result<Dynamic, Box<EvalAltResult>>
        + Send
        + Sync
        + 'static,
    ) {
        let run = move |context: &mut EvalContext, inputs: &[Expression]| run(context, &inputs[0]);
        engine
            .register_custom_syntax([self.key(), "$expr$"], false, run)
            .expect("the syntax is valid");
    }

    pub(super) fn of(self, input: Expr) -> Expr {
        let at = input.position();
        let (inputs, tokens) =
            ([input].into_iter().collect(), [self.key().into()].into_iter().collect());
        let custom = CustomExpr {
            inputs,
            tokens,
            state: Dynamic::UNIT,
            scope_may_be_changed: false,
            self_terminated: false,
        };
        Expr::Custom(custom.into(), at)
    }

    pub(super) fn wrap(self, expr: &mut Expr) {
        *expr = self.of(std::mem::take(expr));
    }
}

/// The variable that holds the constant with this unique name. No local can hide it.
pub fn constant_name(unique: &str) -> Name {
    format!("const#{unique}").into()
}

pub fn parser() -> Engine {
    let mut engine = Engine::new_raw();
    engine.set_optimization_level(OptimizationLevel::None);
    engine
}

/// Makes an expression give a copy of its value, even if that is a captured variable.
pub fn copy(expr: &mut Expr) {
    let at = expr.position();
    *expr = block([Stmt::Expr(std::mem::take(expr).into())], at);
}

pub fn block(statements: impl IntoIterator<Item = Stmt>, at: Position) -> Expr {
    Expr::Stmt(StmtBlock::new(statements, at, Position::NONE).into())
}

/// A variable that Rhai looks for by its name.
pub fn variable(name: Name, at: Position) -> Expr {
    Expr::Variable((None, name, Namespace::NONE, 0).into(), None, at)
}

pub fn native_method(object: Expr, name: &str, arguments: Vec<Expr>) -> Expr {
    let method = Expr::MethodCall(native_call(name, arguments), Position::NONE);
    Expr::Dot(BinaryExpr { lhs: object, rhs: method }.into(), ASTFlags::empty(), Position::NONE)
}

/// A call as a method. Only Rhai's parser can work out the hashes that it is found by.
pub fn native_call(name: &str, arguments: Vec<Expr>) -> Box<FnCallExpr> {
    let text = format!("x.{name}({})", "0,".repeat(arguments.len()));
    let ast = parser().compile(text).expect("the call is valid");
    if let [Stmt::Expr(chain)] = ast.statements()
        && let Expr::Dot(parts, ..) = &**chain
        && let Expr::MethodCall(call, _) = &parts.rhs
    {
        return Box::new(FnCallExpr { args: arguments.into_iter().collect(), ..(**call).clone() });
    }
    unreachable!("the text is one call")
}
