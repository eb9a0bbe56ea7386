//! From a script's text to a checked tree.

mod hints;
mod names;
mod read;
mod terms;
mod tree;

use rhai::{AST, ASTFlags, Position, Stmt};

pub use hints::{lower_first, read_only};
pub use terms::term_names;
pub use tree::{
    Access, Call, Callee, Expr, Function, Link, Local, LocalId, LoopKind, Node, Pattern, Switch,
    Tree,
};

use super::error::Fault;
use super::sandbox;
use crate::limits;
use crate::text::grouped;

pub fn parse(text: &str) -> Result<(AST, Tree), Fault> {
    check_size(text)?;
    let ast = sandbox::bare_engine().compile(text).map_err(|error| hints::explain(&error, text))?;
    let tree = read::tree(&ast, &constant_names(&ast)?)?;
    names::check(&tree)?;
    Ok((ast, tree))
}

fn check_size(text: &str) -> Result<(), Fault> {
    let over = |what, limit| {
        let message = format!("a script may have at most {} {what}", grouped(limit));
        Err(Fault::new(Position::NONE, message))
    };
    if text.len() as u64 > limits::SCRIPT_BYTES {
        over("bytes", limits::SCRIPT_BYTES)
    } else if text.lines().count() > limits::SCRIPT_LINES {
        over("lines", limits::SCRIPT_LINES as u64)
    } else if text.lines().any(|line| line.chars().count() > limits::SCRIPT_LINES) {
        over("characters on a line", limits::SCRIPT_LINES as u64)
    } else {
        Ok(())
    }
}

/// The top-level constants' names. Nothing else but functions may stand at the top level.
fn constant_names(ast: &AST) -> Result<Vec<tree::Name>, Fault> {
    let mut names = Vec::new();
    for statement in ast.statements() {
        let at = statement.position();
        match statement {
            Stmt::Noop(_) => {}
            Stmt::Var(definition, flags, _) if flags.contains(ASTFlags::CONSTANT) => {
                let rhai::Ident { name, pos } = &definition.0;
                if names.contains(name) {
                    return Err(Fault::new(
                        *pos,
                        format!("the constant `{name}` is defined twice"),
                    ));
                }
                read::check_count(names.len(), "constants", at)?;
                names.push(name.clone());
            }
            Stmt::Var(..) => {
                let message = "a top-level `let` is not allowed: no state is kept between calls";
                return Err(Fault::new(at, message)
                    .with_help("write `const`, or move the variable inside a function"));
            }
            _ => {
                return Err(Fault::new(at, "only `const` and `fn` may stand at the top level")
                    .with_help("move this inside `fn evaluatePosition(board) { ... }`"));
            }
        }
    }
    Ok(names)
}
