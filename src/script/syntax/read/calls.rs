//! Calls, and chains of indexes, fields and methods.

use plylab_common::limits;
use rhai::{ASTFlags, BinaryExpr, FnCallExpr, Position};

use super::{Read, Reader};
use crate::api::{Builtin, ClosureForm};
use crate::error::Fault;
use crate::syntax::tree::*;
use crate::syntax::{hints, module, names};

impl Reader<'_> {
    pub(super) fn call_or_operator(&mut self, call: &FnCallExpr, at: Position) -> Read<Node> {
        let read = self.call(call, at, 0)?;
        Ok(if call.is_operator_call() { Node::Operator(read) } else { Node::Call(read) })
    }

    /// `object` is 1 for a method, and else 0.
    fn call(&mut self, call: &FnCallExpr, at: Position, object: usize) -> Read<Call> {
        let callee = self.callee(call, at, object)?;
        self.written.calls.insert((at, call.name.clone()), callee);
        let arguments = self.arguments(call, callee, object == 1)?;
        Ok(Call { name: call.name.clone(), at, arguments, callee })
    }

    fn callee(&self, call: &FnCallExpr, at: Position, object: usize) -> Read<Callee> {
        let signature = (call.name.as_str(), call.args.len());
        if call.capture_parent_scope {
            let message = "a script cannot call a function with `!`, inside the caller's scope";
            Err(Fault::new(at, message).with_help("pass the variables as arguments"))
        } else if call.is_operator_call() && call.name != rhai::OP_CONTAINS {
            Ok(Callee::Operator)
        } else if call.namespace.is_empty() {
            names::callee(self.module, signature, object, at).map_err(|fault| {
                match self.named(&call.name) {
                    Some(id) if self.bound.contains_key(&id) => {
                        hints::closure_as_function(&call.name, at)
                    }
                    _ => fault,
                }
            })
        } else if self.is_global(&call.namespace) {
            Err(Fault::new(at, "`global::` is only for constants")
                .with_help(format!("write `{}(...)`", call.name)))
        } else {
            names::imported_callee(
                module::find(&self.aliases, &call.namespace.path)?,
                signature,
                at,
            )
        }
    }

    pub(super) fn chain(&mut self, chain: &rhai::Expr, parts: &BinaryExpr) -> Read<Node> {
        let mut steps = steps(chain, &parts.rhs).peekable();
        let mut links = Vec::new();
        let root = match steps.peek() {
            Some(&ParsedLink {
                access: rhai::Expr::MethodCall(call, at),
                optional,
                is_index: false,
            }) if call.name == Builtin::Call.name() && self.is_callable(&parts.lhs) => {
                steps.next();
                let form =
                    ClosureForm { parameters: call.args.len(), binds_this: false, example: "" };
                let root = self.callable(&parts.lhs, &call.name, &[form])?;
                let (name, arguments) = (call.name.clone(), self.each(&call.args)?);
                let call =
                    Call { name, at: *at, arguments, callee: Callee::Builtin(Builtin::Call) };
                links.push(Link { access: Access::Method(call), optional });
                root
            }
            _ => self.expr(&parts.lhs)?,
        };
        for step in steps {
            links.push(self.link(&step)?);
            if links.len() > limits::SCRIPT_NESTING {
                return Err(hints::too_deep(step.access.position()));
            }
        }
        Ok(Node::Chain(Box::new(self.unlocked(root, &links)), links))
    }

    fn link(&mut self, step: &ParsedLink) -> Read<Link> {
        let access = match step.access {
            index if step.is_index => Access::Index(self.expr(index)?),
            rhai::Expr::Property(property, at) => Access::Field(property.2.clone(), *at),
            rhai::Expr::MethodCall(call, at) => Access::Method(self.call(call, *at, 1)?),
            other => return Err(Fault::new(other.position(), "expected a field or a method")),
        };
        Ok(Link { access, optional: step.optional })
    }

    /// A chain's root, or a copy of it if a closure in the chain may use it.
    fn unlocked(&mut self, root: Expr, links: &[Link]) -> Expr {
        let is_captured = |id| {
            links
                .iter()
                .any(|link| matches!(&link.access, Access::Method(call) if call.captures(id)))
        };
        match root.node {
            Node::Local(id) if is_captured(id) => {
                self.written.copied_roots.insert(root.at);
                Expr { at: root.at, node: Node::Block(vec![root]) }
            }
            Node::NamedClosure(_) if links.len() > 1 => {
                self.written.copied_roots.insert(root.at);
                root
            }
            _ => root,
        }
    }
}

/// One link of a chain, as Rhai parsed it.
struct ParsedLink<'e> {
    access: &'e rhai::Expr,
    is_index: bool,
    optional: bool,
}

/// Rhai nests a chain to the right: each link is the left side of the next `Dot` or `Index`,
/// unless `BREAK` says that the whole right side is an index.
fn steps<'e>(chain: &'e rhai::Expr, rest: &'e rhai::Expr) -> impl Iterator<Item = ParsedLink<'e>> {
    use rhai::Expr::{Dot, Index};
    let mut next = Some((chain, rest));
    std::iter::from_fn(move || {
        let (parent, rest) = next?;
        let (flags, is_index) = (parent.options(), matches!(parent, Index(..)));
        let more = match rest {
            Dot(more, ..) | Index(more, ..) if !(is_index && flags.contains(ASTFlags::BREAK)) => {
                Some(more)
            }
            _ => None,
        };
        next = more.map(|more| (rest, &more.rhs));
        let access = more.map_or(rest, |more| &more.lhs);
        Some(ParsedLink { access, is_index, optional: flags.contains(ASTFlags::NEGATED) })
    })
}
