//! Loops, and the jumps out of them. Rhai has no labels, so a jump out of several sets a flag.

use std::collections::BTreeSet;

use super::RhaiWriter;
use super::code::{self, Code, Precedence, braces};
use super::state::LoopExits;
use crate::analysis::{CountedLoop, Effect, Effects, Root};
use crate::exception::Exception;
use crate::operations::{Comparison, Method};
use crate::tree::{ForLoop, Jump, Kind, Label, LocalId, Node};
use crate::types::Type;

impl RhaiWriter<'_> {
    pub(super) fn jump(&mut self, jump: Jump) {
        if !self.current.loops.last().is_some_and(|exits| exits.takes(jump)) {
            let name = if matches!(jump, Jump::Break(_)) { "leaving" } else { "continuing" };
            let flag = self
                .current
                .flags
                .entry(jump)
                .or_insert_with(|| self.current.namespace.claim(name));
            self.current.lines.push(format!("{flag} = true;"));
        }
        self.leave_for(jump);
    }

    /// Takes `jump` as far as the innermost loop allows.
    fn leave_for(&mut self, jump: Jump) {
        let exits = self.current.loops.last_mut().expect("a jump is inside its target");
        if let Some((_, update)) = exits.next.clone().filter(|next| next.0 == jump) {
            update.iter().for_each(|update| self.statement(update));
            return self.line("continue;".to_owned());
        } else if exits.leave != jump {
            exits.passing.insert(jump);
        }
        self.line("break;".to_owned());
    }

    /// Writes one of Rhai's loops, whose body `fill` gives, and then sends on the jumps through it.
    fn within(&mut self, exits: LoopExits, [head, tail]: [&str; 2], fill: impl FnOnce(&mut Self)) {
        self.current.loops.push(exits);
        let body = braces(&self.capture(fill).0);
        let passing = self.current.loops.pop().map(|exits| exits.passing).unwrap_or_default();
        for &jump in &passing {
            if self.current.loops.last().is_some_and(|exits| exits.takes(jump)) {
                self.line(format!("let {} = false;", self.current.flags[&jump]));
            }
        }
        self.line(format!("{head} {body}{tail}"));
        for jump in passing {
            let leave = code::short_braces(&self.capture(|writer| writer.leave_for(jump)).0);
            self.line(format!("if {} {leave}", self.current.flags[&jump]));
        }
    }

    /// Writes `body` so that `jump` can leave it.
    pub(super) fn once(&mut self, jump: Jump, body: &Node) {
        if !body.contains(&Kind::Jump(jump)) {
            return self.statement(body);
        }
        self.within(
            LoopExits { leave: jump, next: None, passing: BTreeSet::new() },
            ["loop", ""],
            |writer| {
                writer.statement(body);
                writer.current.lines.extend(body.completes().then(|| "break;".to_owned()));
            },
        );
    }

    pub(super) fn do_while(&mut self, label: Label, body: &Node, condition: &Node) {
        let tail = format!(" while {};", self.self_contained(condition).at(Precedence::Or));
        // Rhai's `continue` would skip the condition.
        let fill = |writer: &mut Self| writer.once(Jump::Continue(label), body);
        self.within(LoopExits::new(label, None), ["do", &tail], fill);
    }

    pub(super) fn for_loop(&mut self, node: &Node, for_loop: &ForLoop) {
        let ForLoop { label, init, condition, body, update } = for_loop;
        if let Some(head) = self.range_head(for_loop) {
            let (head, exits) = (self.marked(node, &head), LoopExits::new(*label, None));
            return self.within(exits, [&head, ""], |writer| writer.statement(body));
        }
        self.statement(init);
        self.while_loop(*label, condition, body, update);
    }

    fn while_loop(&mut self, label: Label, condition: &Node, body: &Node, update: &Node) {
        let head = match condition.kind {
            Kind::Bool(true) => "loop".to_owned(),
            _ => format!("while {}", self.self_contained(condition).at(Precedence::Or)),
        };
        self.within(LoopExits::new(label, Some(update)), [&head, ""], |writer| {
            // A `try` in the body must not catch what the update throws.
            let has_try = body.descendants().any(|node| matches!(node.kind, Kind::Try { .. }));
            if has_try && !update.statements().is_empty() {
                writer.once(Jump::Continue(label), body);
            } else {
                writer.statement(body);
            }
            writer.statement(update);
        });
    }

    /// `for i in from..to`, if that is all that the loop does.
    fn range_head(&mut self, for_loop: &ForLoop) -> Option<String> {
        let CountedLoop { local, step, next, comparison, bound } = CountedLoop::of(for_loop)?;
        let ForLoop { init, condition, body, update, .. } = for_loop;
        let ([declaration], [increment]) = (init.statements(), update.statements()) else {
            return None;
        };
        let Kind::Let { local: declared, value: Some(from) } = &declaration.kind else {
            return None;
        };
        let (changes, needs) = (self.flow.effects_of([body, update]), self.flow.effects(bound));
        let is_bound_invariant = match &bound.kind {
            Kind::Method { method: Method::Length, object: array, .. }
                if self.types.is_array(array.ty) && array.is_leaf() =>
            {
                !self.flow.roots(array).into_iter().any(|root| changes.has(Effect::Assigns(root)))
            }
            _ => !changes.may_change(&needs) && !needs.has_side_effects(),
        };
        let only_counts = *declared == local
            && matches!(condition.kind, Kind::Compare { .. })
            && increment.assigned_local().is_some_and(|(_, value)| value.id == next.id)
            && !self.ranges.overflows(next)
            && self.ranges.of(bound).fits(Type::LONG);
        if !only_counts || !is_bound_invariant {
            return None;
        }
        let [from, to] = self.operands([&**from, bound]).try_into().ok()?;
        let beyond = |by: i64| match bound.kind {
            _ if by == 0 => to.text.clone(),
            Kind::Int(bound) => (bound + by).to_string(),
            _ => format!("{} {} 1", to.at(Precedence::Sum), if by > 0 { "+" } else { "-" }),
        };
        let values = match (step, comparison) {
            (1, Comparison::Less) => {
                format!("{}..{}", from.at(Precedence::Sum), to.at(Precedence::Sum))
            }
            (1, _) => format!("{}..={}", from.at(Precedence::Sum), to.at(Precedence::Sum)),
            (_, Comparison::Less | Comparison::Greater) => {
                format!("range({from}, {}, {step})", beyond(0))
            }
            _ => format!("range({from}, {}, {step})", beyond(step.signum())),
        };
        Some(format!("for {} in {values}", self.current.locals[&local]))
    }

    pub(super) fn for_each(&mut self, label: Label, item: LocalId, collection: &Node, body: &Node) {
        let (name, effects) = (self.current.locals[&item].clone(), self.flow.effects(body));
        let pool = self
            .flow
            .pool(collection.ty)
            .filter(|&pool| effects.has(Effect::Changes(Root::Pool(pool))));
        let Some(pool) = pool else {
            let items = self.container(collection, &Effects::default(), false);
            self.current.lines.extend(items.checks);
            let head = format!("for {name} in {}", self.marked(collection, &items.code));
            return self.within(LoopExits::new(label, None), [&head, ""], |writer| {
                if !writer.erased.is_empty() && writer.program.locals[item].ty.is_primitive() {
                    let check = writer.not_null(collection, Code::atom(&name));
                    writer.line(format!("{check};"));
                }
                writer.statement(body);
            });
        };
        // Java's loop sees the changes that its body makes, where Rhai's runs over a copy.
        let mut reference = self.expression(collection);
        if self.may_be_null(collection) {
            reference = self.not_null(collection, reference);
        }
        let reference = self.temporary("items", &reference);
        let items = format!("this.{}[{reference}]", self.names.pools[&pool]);
        let length = self.temporary("length", &Code::atom(format!("{items}.len()")));
        let (place, is_array) =
            (self.current.namespace.claim("place"), self.types.is_array(collection.ty));
        let head = format!("for {place} in 0..{}{length}", if is_array { "" } else { "=" });
        self.within(LoopExits::new(label, None), [&head, ""], |writer| {
            if !is_array {
                writer.line(format!("if {place} == {items}.len() {{ break; }}"));
                writer.line(writer.check(
                    collection,
                    &format!("{items}.len() != {length}"),
                    Exception::MODIFICATION,
                ));
            }
            writer.line(format!("let {name} = {items}[{place}];"));
            writer.statement(body);
        });
    }
}
