//! Variables, fields and items, found in the order in which Java finds them.
//!
//! Rhai works out an assignment's value first, then the indexes, and looks at the variable last.
//! Where that could show, the earlier parts are put in variables and checked beforehand.

use super::RhaiWriter;
use super::code::{Code, Precedence};
use super::helpers::Helper;
use crate::analysis::{Effect, Effects, Handling, Storage};
use crate::exception::Exception;
use crate::operations::Builtin;
use crate::tree::{Kind, Node};
use crate::types::Mark;

pub struct Lvalue {
    pub code: String,
    /// Lines that throw what Java would throw here, for when a `catch` could tell the difference.
    pub checks: Vec<String>,
}

impl RhaiWriter<'_> {
    /// Whether a node, apart from its children, can neither throw nor have a side effect.
    pub(super) fn is_pure(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Binary { operator, .. } => !operator.divides(),
            Kind::NonNull(value) => !self.may_be_null(value),
            Kind::Local(_)
            | Kind::Static(_)
            | Kind::Convert(_)
            | Kind::Negate(_)
            | Kind::Not(_)
            | Kind::Compare { .. }
            | Kind::Concat(_)
            | Kind::Term { .. }
            | Kind::Builtin { function: Builtin::Colour, .. } => true,
            _ => node.is_literal(),
        }
    }

    /// Whether `node` may as well be worked out after code with the effects `later`.
    pub(super) fn can_defer(&self, node: &Node, later: &Effects) -> bool {
        node.descendants().all(|part| self.is_pure(part))
            && !later.may_change(&self.flow.effects(node))
    }

    /// The value that `node` has before code with the effects `later` runs, in a temporary variable
    /// if need be. `reused` says that the caller may write the result twice.
    pub(super) fn value_before(&mut self, node: &Node, later: &Effects, reused: bool) -> Code {
        let (code, own) = (self.expression(node), self.flow.effects(node));
        let is_costly =
            own.calls().next().is_some() || own.iter().any(|e| matches!(e, Effect::Allocates(_)));
        let must_run_now = own.has_side_effects()
            || later.has_side_effects() && !self.can_defer(node, later)
            || is_costly && (reused || self.names_exceptions());
        if must_run_now { self.temporary("value", &code) } else { code }
    }

    fn needs_checks(&self, later: &Effects) -> bool {
        self.names_exceptions()
            || self.current.handling == Handling::Caught && later.has_side_effects()
    }

    pub(super) fn variable(&self, node: &Node) -> String {
        match node.kind {
            Kind::Static(id) => {
                match (self.analysis.statics.storage[id], self.current.is_initialiser) {
                    (Storage::Constant, _) | (Storage::Computed, false) => {
                        self.names.statics[id].clone()
                    }
                    _ => format!("this.{}", self.names.statics[id]),
                }
            }
            Kind::Local(id) => self.current.locals[&id].clone(),
            _ => unreachable!("only variables come here"),
        }
    }

    /// `is_changed` says that the place is not only read.
    pub(super) fn place(&mut self, node: &Node, later: &Effects, is_changed: bool) -> Lvalue {
        let (array, index) = match &node.kind {
            &Kind::Field { ref object, field } => {
                let Lvalue { code, checks } = self.container(object, later, is_changed);
                return Lvalue { code: format!("{code}.{}", self.names.fields[field]), checks };
            }
            Kind::Index { array, index } => (array, index),
            _ => return Lvalue { code: self.variable(node), checks: Vec::new() },
        };
        let Lvalue { code, mut checks } =
            self.container(array, &self.flow.effects(index).and(later), is_changed);
        let mut at = self.value_before(index, later, is_changed);
        if self.needs_checks(later) {
            let (at, is_array) = (at.above(Precedence::Comparison), self.types.is_array(array.ty));
            let exception = if is_array { Exception::ARRAY_INDEX } else { Exception::LIST_INDEX };
            checks.push(self.check(node, &format!("{at} < 0 || {at} >= {code}.len()"), exception));
        } else if self.types.has(array.ty, Mark::Made) && self.ranges.of(index).low < 0.0 {
            let checked = self.helper(Helper::NotNegative, &[at]);
            at = Code::atom(self.marked(index, &checked.text));
        }
        Lvalue { code: format!("{code}[{at}]"), checks }
    }

    /// The array, list, object, board or piece that `node` refers to.
    pub(super) fn container(&mut self, node: &Node, later: &Effects, is_changed: bool) -> Lvalue {
        let pool = self.flow.pool(node.ty);
        let reference = match pool {
            Some(_) => self.value_before(node, later, is_changed),
            None => self.path(node, later, is_changed),
        };
        let is_null = format!("{} == ()", reference.above(Precedence::Comparison));
        let is_checked = self.may_be_null(node) && self.needs_checks(later);
        let code = match pool {
            Some(pool) => format!("this.{}[{reference}]", self.names.pools[&pool]),
            None => reference.text,
        };
        Lvalue {
            code,
            checks: Vec::from_iter(is_checked.then(|| self.check(node, &is_null, Exception::NULL))),
        }
    }

    /// What stands for `node` before a dot or a bracket, without copying it.
    pub(super) fn path(&mut self, node: &Node, later: &Effects, is_changed: bool) -> Code {
        let code = match node.kind {
            Kind::Local(_) | Kind::Static(_)
                if self
                    .flow
                    .roots(node)
                    .into_iter()
                    .any(|root| later.has(Effect::Assigns(root))) =>
            {
                self.temporary("before", &Code::atom(self.variable(node)))
            }
            Kind::Local(_) | Kind::Static(_) | Kind::Field { .. } | Kind::Index { .. } => {
                let place = self.place(node, later, is_changed);
                self.current.lines.extend(place.checks);
                Code::atom(place.code)
            }
            _ if is_changed => {
                let made = self.expression(node);
                self.temporary("made", &made)
            }
            _ => Code::atom(self.value_before(node, later, false).at(Precedence::Atom)),
        };
        Code::atom(self.marked(node, &code.text))
    }

    pub(super) fn not_null(&mut self, node: &Node, value: Code) -> Code {
        self.helper(Helper::NotNull, &[Code::new(value.precedence, self.marked(node, &value.text))])
    }
}
