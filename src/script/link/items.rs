//! Makes a method on a table's item do what it does on an array's.
//!
//! An array lends its item, but a table gives a temporary copy. Rhai stores that copy back if, and
//! only if, the chain's *last* method is a native one that borrows its object.

use std::collections::HashMap;

use rhai::{ASTFlags, Expr, Position, Stmt};

use super::nodes::{THAW_LEVELS, UNCHANGED, block, native_method};
use crate::syntax::{self, Access, Condition, Function, Link, Node, Tree};

/// What a chain such as `rows[i].pop().abs()` needs.
#[derive(Clone, Copy)]
pub enum Care {
    /// It changes the item, so this many levels of its root become arrays first.
    Thaw(usize),
    /// It only reads the item, which its first method may use up, so nothing may be stored back.
    LeaveUnchanged,
}

impl Care {
    /// By the place of each chain's root.
    pub fn of_chains(tree: &Tree) -> HashMap<Position, Self> {
        let of_all = tree.all().flat_map(|function| {
            function.body.descendants().filter_map(move |chain| {
                let Node::Chain(root, links) = &chain.node else { return None };
                Some((root.at, Self::of(chain, links, tree, function)?))
            })
        });
        of_all.collect()
    }

    fn of(chain: &syntax::Expr, links: &[Link], tree: &Tree, function: &Function) -> Option<Self> {
        let is_method = |link: &Link| matches!(link.access, Access::Method(_));
        let levels = links.iter().position(is_method).filter(|&levels| levels > 0)?;
        match chain.may_change().filter(|(_, when)| when.holds(tree, &function.locals)) {
            Some((_, Condition::Always)) if levels + 1 == links.len() => None,
            Some((root, _)) => root.local().map(|_| Self::Thaw(levels)),
            None => links.last().is_some_and(is_method).then_some(Self::LeaveUnchanged),
        }
    }

    pub fn apply(self, chain: &mut Expr) {
        let (Expr::Dot(parts, ..) | Expr::Index(parts, ..)) = chain else { return };
        match self {
            Self::Thaw(levels) => {
                let levels = Expr::IntegerConstant(levels as i64, Position::NONE);
                let thaw = native_method(parts.lhs.clone(), THAW_LEVELS, vec![levels]);
                let steps = [thaw, std::mem::take(chain)];
                *chain = block(steps.map(|step| Stmt::Expr(step.into())), Position::NONE);
            }
            Self::LeaveUnchanged => end_unchanged(chain),
        }
    }
}

/// Adds one more method to a chain that ends in one.
fn end_unchanged(link: &mut Expr) {
    match link {
        Expr::MethodCall(..) => *link = native_method(std::mem::take(link), UNCHANGED, Vec::new()),
        Expr::Dot(parts, flags, _) | Expr::Index(parts, flags, _)
            if !flags.intersects(ASTFlags::BREAK) =>
        {
            end_unchanged(&mut parts.rhs)
        }
        _ => {}
    }
}
