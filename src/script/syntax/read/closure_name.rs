//! Recognises a closure in Rhai's own tree.

use rhai::{FnPtr, Position, Stmt};

use crate::syntax::tree::Name;

/// The name that Rhai gave to the closure that `expr` is, and its place. One that captures
/// variables is parsed as `{ share(a, b); curry(closure, a, b) }`.
pub fn closure_name(expr: &rhai::Expr) -> Option<(Name, usize, Position)> {
    match expr {
        rhai::Expr::DynamicConstant(value, at) => {
            Some((value.read_lock::<FnPtr>()?.fn_name().into(), 0, *at))
        }
        rhai::Expr::Stmt(block) => match block.statements() {
            [Stmt::Share(shared), Stmt::Expr(curry)] => {
                let rhai::Expr::FnCall(curry, _) = &**curry else { return None };
                closure_name(curry.args.first()?).map(|(name, _, at)| (name, shared.len(), at))
            }
            _ => None,
        },
        _ => None,
    }
}
