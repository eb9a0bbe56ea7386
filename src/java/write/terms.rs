//! Calls of `term`, and the sides that they count for.

use super::RhaiWriter;
use super::code::{Code, Precedence, quoted};
use super::helpers::Helper;
use crate::analysis::{Fact, Side};
use crate::program::Term;
use crate::tree::{FunctionId, Node, TermId};
use crate::types::Type;

impl RhaiWriter<'_> {
    pub(super) fn term(&mut self, node: &Node, term: TermId, amount: &Node) -> Code {
        let Term { ref name, scale, .. } = self.program.terms[term];
        let (mut arguments, is_scaled) = (vec![Code::atom(quoted(name))], scale != 1.0);
        let side = &self.sides.by_node[&node.id];
        if is_scaled || *side != Side::of(Fact::Colour) {
            arguments.push(self.side(side));
        }
        arguments.push(self.expression(amount));
        if is_scaled {
            arguments.push(Code::atom(format!("{scale:?}")));
            return self.helper(Helper::ScaledTerm, &arguments);
        }
        Code::call("term", &arguments)
    }

    /// The last argument of a call, for a method that is told which side its result counts for.
    pub(super) fn side_argument(&mut self, call: &Node, function: FunctionId) -> Option<Code> {
        let (sides, ours) = (self.sides, Side::of(Fact::Colour));
        let side = sides.by_node.get(&call.id).unwrap_or(&ours);
        sides.told.contains(&function).then(|| self.side(side))
    }

    /// Rhai that is true for White.
    fn side(&mut self, side: &Side) -> Code {
        let facts: Vec<_> = side.facts.iter().rev().map(|&fact| self.fact(fact)).collect();
        let compared = |left: Code, symbol: &str, right: &Code| {
            let [left, right] = [&left, right].map(|code| code.above(Precedence::Comparison));
            Code::new(Precedence::Comparison, format!("{left} {symbol} {right}"))
        };
        let Some((last, others)) = facts.split_last() else {
            return Code::atom(side.is_white.to_string());
        };
        match others.iter().cloned().reduce(|left, right| compared(left, "!=", &right)) {
            Some(others) => compared(others, if side.is_white { "==" } else { "!=" }, last),
            None if side.is_white => {
                Code::new(Precedence::Unary, format!("!{}", last.at(Precedence::Atom)))
            }
            None => last.clone(),
        }
    }

    fn fact(&mut self, fact: Fact) -> Code {
        let (code, ty) = match fact {
            Fact::Colour => return Code::call("getColor", &[]),
            Fact::Caller => return Code::atom(&self.current.caller),
            Fact::Local(id) => (Code::atom(&self.current.locals[&id]), self.program.locals[id].ty),
            Fact::Test(place) => {
                let test = self.sides.tests[place];
                (self.self_contained(test), test.ty)
            }
        };
        match ty {
            Type::Bool => code,
            _ => Code::new(Precedence::Comparison, format!("{} > 0", code.at(Precedence::Sum))),
        }
    }
}
