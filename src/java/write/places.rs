//! Variables, fields and items, found in the order in which Java finds them.
//!
//! Rhai works out an assignment's value first, then the indexes, and looks at the variable last.
//! Where that could show, the earlier parts are put in variables and checked beforehand.

use super::*;
use crate::analysis::Effect;

pub struct Place {
    pub code: String,
    /// Lines that throw what using the place would, where that must happen at a set time.
    pub checks: Vec<String>,
}

impl Writer<'_> {
    /// Whether a node, apart from its parts, can neither throw nor act.
    pub(super) fn is_inert(&self, node: &Node) -> bool {
        match node.op {
            Op::Binary(operator) => !operator.divides(),
            Op::NonNull => !self.may_be_null(&node.parts[0]),
            Op::Local(_)
            | Op::Static(_)
            | Op::Convert
            | Op::Negate
            | Op::Not
            | Op::Compare(_)
            | Op::Concat
            | Op::Native(Native::Colour) => true,
            _ => node.is_literal(),
        }
    }

    /// Whether `node` may as well be worked out after code with the effects `later`.
    pub(super) fn can_wait(&self, node: &Node, later: &Effects) -> bool {
        node.descendants().all(|part| self.is_inert(part))
            && !later.disturbs(&self.flow.effects(node))
    }

    /// The value of `node` as it is before `later`. It is `reused` if it may be written twice.
    pub(super) fn settled(&mut self, node: &Node, later: &Effects, reused: bool) -> Code {
        let (code, own) = (self.expression(node), self.flow.effects(node));
        let is_costly =
            own.calls().next().is_some() || own.iter().any(|e| matches!(e, Effect::Allocates(_)));
        let must_run_now = own.acts()
            || later.acts() && !self.can_wait(node, later)
            || is_costly && (reused || self.names_exceptions());
        if must_run_now { self.keep("value", &code) } else { code }
    }

    fn needs_checks(&self, later: &Effects) -> bool {
        self.names_exceptions() || self.body.handling == Handling::Caught && later.acts()
    }

    pub(super) fn variable(&self, node: &Node) -> String {
        match node.op {
            Op::Static(id) => match (self.analysis.statics.storage[id], self.body.is_initialiser) {
                (Storage::Constant, _) | (Storage::Settled, false) => {
                    self.names.statics[id].clone()
                }
                _ => format!("this.{}", self.names.statics[id]),
            },
            Op::Local(id) => self.body.locals[&id].clone(),
            _ => unreachable!("only variables come here"),
        }
    }

    /// `is_changed` says that the place is not only read.
    pub(super) fn place(&mut self, node: &Node, later: &Effects, is_changed: bool) -> Place {
        let (array, index) = match (&node.op, &node.parts[..]) {
            (&Op::Field(field), [object]) => {
                let Place { code, checks } = self.container(object, later, is_changed);
                return Place { code: format!("{code}.{}", self.names.fields[field]), checks };
            }
            (Op::Index, [array, index]) => (array, index),
            _ => return Place { code: self.variable(node), checks: Vec::new() },
        };
        let Place { code, mut checks } =
            self.container(array, &self.flow.effects(index).and(later), is_changed);
        let mut at = self.settled(index, later, is_changed);
        if self.needs_checks(later) {
            let (at, is_array) = (at.above(Level::Comparison), self.types.is_array(array.ty));
            let exception = if is_array { Exception::ARRAY_INDEX } else { Exception::LIST_INDEX };
            checks.push(self.check(node, &format!("{at} < 0 || {at} >= {code}.len()"), exception));
        } else if self.types.has(array.ty, Mark::Made) && self.ranges.of(index).low < 0.0 {
            let checked = self.helper(Helper::NotNegative, &[at]);
            at = Code::atom(self.marked(index, &checked.text));
        }
        Place { code: format!("{code}[{at}]"), checks }
    }

    /// The array, list, object, board or piece that `node` refers to.
    pub(super) fn container(&mut self, node: &Node, later: &Effects, is_changed: bool) -> Place {
        let pool = self.flow.pool(node.ty);
        let reference = match pool {
            Some(_) => self.settled(node, later, is_changed),
            None => self.path(node, later, is_changed),
        };
        let is_null = format!("{} == ()", reference.above(Level::Comparison));
        let is_checked = self.may_be_null(node) && self.needs_checks(later);
        let code = match pool {
            Some(pool) => format!("this.{}[{reference}]", self.names.pools[&pool]),
            None => reference.text,
        };
        Place {
            code,
            checks: Vec::from_iter(is_checked.then(|| self.check(node, &is_null, Exception::NULL))),
        }
    }

    /// What stands for `node` before a dot or a bracket, without copying it.
    pub(super) fn path(&mut self, node: &Node, later: &Effects, is_changed: bool) -> Code {
        let code = match node.op {
            Op::Local(_) | Op::Static(_)
                if later.has(Effect::Assigns(self.flow.roots(node)[0])) =>
            {
                self.keep("before", &Code::atom(self.variable(node)))
            }
            Op::Local(_) | Op::Static(_) | Op::Field(_) | Op::Index => {
                let place = self.place(node, later, is_changed);
                self.body.lines.extend(place.checks);
                Code::atom(place.code)
            }
            _ if is_changed => {
                let made = self.expression(node);
                self.keep("made", &made)
            }
            _ => Code::atom(self.settled(node, later, false).at(Level::Atom)),
        };
        Code::atom(self.marked(node, &code.text))
    }

    pub(super) fn not_null(&mut self, node: &Node, value: Code) -> Code {
        self.helper(Helper::NotNull, &[Code::new(value.level, self.marked(node, &value.text))])
    }
}
