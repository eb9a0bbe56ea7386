//! Loops, and the jumps out of them. Rhai has no labels, so a jump out of several sets a flag.

use super::code::braces;
use super::*;
use crate::analysis::{Counter, Effect};
use crate::types::Type;

/// One of Rhai's loops.
pub struct Exits {
    /// The jump that its `break` stands for.
    leave: Jump,
    /// The jump that its `continue` stands for, and what must run before that.
    next: Option<(Jump, Option<Node>)>,
    /// The jumps that leave it on their way further out.
    passing: BTreeSet<Jump>,
}

impl Exits {
    fn new(label: Label, update: Option<&Node>) -> Self {
        let next = Some((Jump::Continue(label), update.cloned()));
        Self { leave: Jump::Break(label), next, passing: BTreeSet::new() }
    }

    fn takes(&self, jump: Jump) -> bool {
        self.leave == jump || self.next.as_ref().is_some_and(|next| next.0 == jump)
    }
}

impl Writer<'_> {
    pub(super) fn jump(&mut self, jump: Jump) {
        if !self.body.loops.last().is_some_and(|exits| exits.takes(jump)) {
            let name = if matches!(jump, Jump::Break(_)) { "leaving" } else { "continuing" };
            let flag = self.body.flags.entry(jump).or_insert_with(|| self.body.space.claim(name));
            self.body.lines.push(format!("{flag} = true;"));
        }
        self.leave_for(jump);
    }

    /// Takes `jump` as far as the innermost loop allows.
    fn leave_for(&mut self, jump: Jump) {
        let exits = self.body.loops.last_mut().expect("a jump is inside its target");
        if let Some((_, update)) = exits.next.clone().filter(|next| next.0 == jump) {
            update.iter().for_each(|update| self.statement(update));
            return self.line("continue;".to_owned());
        } else if exits.leave != jump {
            exits.passing.insert(jump);
        }
        self.line("break;".to_owned());
    }

    /// Writes one of Rhai's loops, whose body `fill` gives, and then sends on the jumps through it.
    fn within(&mut self, exits: Exits, [head, tail]: [&str; 2], fill: impl FnOnce(&mut Self)) {
        self.body.loops.push(exits);
        let body = braces(&self.apart(fill).0);
        let passing = self.body.loops.pop().map(|exits| exits.passing).unwrap_or_default();
        for &jump in &passing {
            if self.body.loops.last().is_some_and(|exits| exits.takes(jump)) {
                self.line(format!("let {} = false;", self.body.flags[&jump]));
            }
        }
        self.line(format!("{head} {body}{tail}"));
        for jump in passing {
            let leave = code::short_braces(&self.apart(|writer| writer.leave_for(jump)).0);
            self.line(format!("if {} {leave}", self.body.flags[&jump]));
        }
    }

    /// Writes `body` so that `jump` can leave it.
    fn once(&mut self, jump: Jump, body: &Node) {
        if !body.contains(&Op::Jump(jump)) {
            return self.statement(body);
        }
        self.within(
            Exits { leave: jump, next: None, passing: BTreeSet::new() },
            ["loop", ""],
            |writer| {
                writer.statement(body);
                writer.body.lines.extend(body.completes().then(|| "break;".to_owned()));
            },
        );
    }

    pub(super) fn repeat(&mut self, node: &Node) {
        match (&node.op, &node.parts[..]) {
            (&Op::Labelled(label), [body]) => self.once(Jump::Break(label), body),
            (&Op::Do(label), [body, test]) => {
                let tail = format!(" while {};", self.contained(test).at(Level::Or));
                // Rhai's `continue` would skip the test.
                let fill = |writer: &mut Self| writer.once(Jump::Continue(label), body);
                self.within(Exits::new(label, None), ["do", &tail], fill);
            }
            (&Op::Each(label, item), [over, body]) => self.each(label, item, over, body),
            (&Op::For(label), [start, test, body, update]) => match self.range(node) {
                Some(head) => {
                    self.within(Exits::new(label, None), [&head, ""], |this| this.statement(body))
                }
                None => {
                    self.statement(start);
                    self.while_loop(label, test, body, update);
                }
            },
            _ => unreachable!("only loops come here"),
        }
    }

    fn while_loop(&mut self, label: Label, test: &Node, body: &Node, update: &Node) {
        let head = match test.op {
            Op::Bool(true) => "loop".to_owned(),
            _ => format!("while {}", self.contained(test).at(Level::Or)),
        };
        self.within(Exits::new(label, Some(update)), [&head, ""], |writer| {
            // A `try` in the body must not catch what the update throws.
            if body.contains(&Op::Try) && !update.parts.is_empty() {
                writer.once(Jump::Continue(label), body);
            } else {
                writer.statement(body);
            }
            writer.statement(update);
        });
    }

    /// `for i in from..to`, if that is all that the loop does.
    fn range(&mut self, node: &Node) -> Option<String> {
        let Counter { local, step, next, comparison, bound } = Counter::of(node)?;
        let [start, test, body, update] = &node.parts[..] else { return None };
        let ([declaration], [last]) = (&start.parts[..], &update.parts[..]) else { return None };
        let (changes, needs) = (self.flow.effects_of([body, update]), self.flow.effects(bound));
        let is_steady = match (&bound.op, &bound.parts[..]) {
            (Op::Native(Native::Length), [array])
                if self.types.is_array(array.ty) && array.parts.is_empty() =>
            {
                !self.flow.roots(array).into_iter().any(|root| changes.has(Effect::Assigns(root)))
            }
            _ => !changes.disturbs(&needs) && !needs.acts(),
        };
        let is_counted = declaration.op == Op::Let(local)
            && matches!(test.op, Op::Compare(_))
            && last.parts.get(1).is_some_and(|value| value.id == next.id)
            && !self.ranges.overflows(next)
            && self.ranges.of(bound).fits(Type::LONG);
        let from = declaration.parts.first().filter(|_| is_counted && is_steady)?;
        let [from, to] = self.operands([from, bound]).try_into().ok()?;
        let beyond = |by: i64| match bound.op {
            _ if by == 0 => to.text.clone(),
            Op::Int(bound) => (bound + by).to_string(),
            _ => format!("{} {} 1", to.at(Level::Sum), if by > 0 { "+" } else { "-" }),
        };
        let values = match (step, comparison) {
            (1, Comparison::Less) => format!("{}..{}", from.at(Level::Sum), to.at(Level::Sum)),
            (1, _) => format!("{}..={}", from.at(Level::Sum), to.at(Level::Sum)),
            (_, Comparison::Less | Comparison::Greater) => {
                format!("range({from}, {}, {step})", beyond(0))
            }
            _ => format!("range({from}, {}, {step})", beyond(step.signum())),
        };
        Some(self.marked(node, &format!("for {} in {values}", self.body.locals[&local])))
    }

    fn each(&mut self, label: Label, item: LocalId, over: &Node, body: &Node) {
        let (name, effects) = (self.body.locals[&item].clone(), self.flow.effects(body));
        let pool =
            self.flow.pool(over.ty).filter(|&pool| effects.has(Effect::Changes(Root::Pool(pool))));
        let Some(pool) = pool else {
            let items = self.container(over, &Effects::default(), false);
            self.body.lines.extend(items.checks);
            let head = format!("for {name} in {}", self.marked(over, &items.code));
            return self
                .within(Exits::new(label, None), [&head, ""], |writer| writer.statement(body));
        };
        // Java's loop sees the changes that its body makes, where Rhai's runs over a copy.
        let mut reference = self.expression(over);
        if self.may_be_null(over) {
            reference = self.not_null(over, reference);
        }
        let reference = self.keep("items", &reference);
        let items = format!("this.{}[{reference}]", self.names.pools[&pool]);
        let length = self.keep("length", &Code::atom(format!("{items}.len()")));
        let (place, is_array) = (self.body.space.claim("place"), self.types.is_array(over.ty));
        let head = format!("for {place} in 0..{}{length}", if is_array { "" } else { "=" });
        self.within(Exits::new(label, None), [&head, ""], |writer| {
            if !is_array {
                writer.line(format!("if {place} == {items}.len() {{ break; }}"));
                writer.line(writer.check(
                    over,
                    &format!("{items}.len() != {length}"),
                    Exception::MODIFICATION,
                ));
            }
            writer.line(format!("let {name} = {items}[{place}];"));
            writer.statement(body);
        });
    }
}
