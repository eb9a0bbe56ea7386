//! Puts conditions, indexes and the signs of factors in terms of facts.

use std::collections::BTreeMap;

use super::cases::{self, Cases, Fact};
use crate::analysis::{Analysis, Effects, Root, Storage};
use crate::operations::{Builtin, Comparison, Operator};
use crate::program::INITIALISER;
use crate::tree::{Kind, Node};
use crate::types::Type;

/// An expression with more cases than this is a fact of its own.
const MOST_CASES: usize = 16;
/// Any further expression is taken to be unknown.
const MOST_TESTS: usize = 256;

/// A boolean is 1 or 0.
type Values = Cases<f64>;

pub struct Facts<'a> {
    analysis: &'a Analysis<'a>,
    /// The expression of each [`Fact::Test`], with what it reads.
    pub tests: Vec<(&'a Node, Effects)>,
    /// The variables that are given one value, which depends on nothing but the colour.
    settled: BTreeMap<Root, Values>,
}

impl<'a> Facts<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let mut facts = Self { analysis, tests: Vec::new(), settled: BTreeMap::new() };
        for (root, value) in only_values(analysis) {
            let is_settled = |values: &Values| {
                let count = |(guard, _): &(cases::Guard, f64)| 1 << guard.len();
                let mut named = values.iter().flat_map(|(guard, _)| guard.keys());
                named.all(|&fact| fact == Fact::Colour)
                    && values.iter().all(|it| count(it) == values.len())
            };
            let values = facts.values(value).filter(is_settled);
            facts.settled.extend(values.map(|values| (root, values)));
        }
        facts.tests.clear();
        facts
    }

    /// Whether `fact` may be different after a write to some variable for which `is_written` holds.
    pub fn is_stale(&self, fact: Fact, is_written: impl Fn(Root) -> bool) -> bool {
        match fact {
            Fact::Colour | Fact::Caller => false,
            Fact::Local(id) => is_written(Root::Local(id)),
            Fact::Test(place) => {
                self.tests[place].1.iter().filter_map(|it| it.root()).any(is_written)
            }
        }
    }

    /// Whether a boolean is true, or a number above zero.
    pub fn truth(&mut self, node: &'a Node) -> Cases {
        match self.values(node) {
            Some(values) => cases::map(values, |value| value > 0.0),
            None => self.is_positive(node),
        }
    }

    /// Whether a factor keeps the sign of what it multiplies. One that is worked out, such as
    /// `24 - pieces`, is taken to be a weight that does.
    pub fn is_positive(&mut self, factor: &'a Node) -> Cases {
        let range = self.analysis.ranges.of(factor);
        if range.low >= 0.0 || range.high <= 0.0 {
            return cases::always(range.low >= 0.0);
        } else if let Some(values) = self.values(factor) {
            return cases::map(values, |value| value >= 0.0);
        }
        let signs = match &factor.kind {
            Kind::Convert(inner) if inner.ty.is_primitive() => self.is_positive(inner),
            Kind::Negate(inner) => cases::map(self.is_positive(inner), |is| !is),
            Kind::Binary { operator: Operator::Multiply | Operator::Divide, left, right } => {
                let (left, right) = (self.is_positive(left), self.is_positive(right));
                cases::combine(&left, &right, |one, other| Some(one == other))
            }
            Kind::Conditional { condition, then, otherwise } => {
                let condition = self.truth(condition);
                cases::choose(&condition, &self.is_positive(then), &self.is_positive(otherwise))
            }
            Kind::Local(_) | Kind::Static(_) => self.test(factor),
            _ if range.is_within(-1.0, 1.0) => self.test(factor),
            _ => cases::always(true),
        };
        if signs.len() <= MOST_CASES { signs } else { cases::unknown() }
    }

    /// A boolean always has some. A number has them only if it is one of a few.
    pub fn values(&mut self, node: &'a Node) -> Option<Values> {
        let range = self.analysis.ranges.of(node);
        if matches!(node.ty, Type::Number(_)) && range.low == range.high {
            return Some(cases::always(range.low));
        }
        let is_bit = node.ty.is_integer() && range.is_within(0.0, 1.0);
        let known = self.worked_out(node).filter(|values| values.len() <= MOST_CASES);
        known.or_else(|| {
            (node.ty == Type::Bool || is_bit).then(|| cases::map(self.test(node), f64::from))
        })
    }

    fn worked_out(&mut self, node: &'a Node) -> Option<Values> {
        Some(match &node.kind {
            _ if !node.ty.is_primitive() => return None,
            Kind::Int(value) => cases::always(*value as f64),
            Kind::Float(value) => cases::always(*value),
            Kind::Bool(value) => cases::always(f64::from(*value)),
            Kind::Builtin { function: Builtin::Colour, .. } => {
                cases::map(cases::same_as(Fact::Colour), f64::from)
            }
            Kind::Local(id) => self.settled.get(&Root::Local(*id))?.clone(),
            Kind::Static(id) => self.settled.get(&Root::Static(*id))?.clone(),
            Kind::Convert(inner) => self.values(inner)?,
            Kind::Not(inner) => cases::map(self.values(inner)?, |value| 1.0 - value),
            Kind::Negate(inner) => cases::map(self.values(inner)?, |value| -value),
            Kind::And { left, right } => {
                let left = self.truth(left);
                cases::choose(&left, &self.values(right)?, &cases::always(0.0))
            }
            Kind::Or { left, right } => {
                let left = self.truth(left);
                cases::choose(&left, &cases::always(1.0), &self.values(right)?)
            }
            Kind::Conditional { condition, then, otherwise } => {
                let (then, otherwise) = (self.values(then)?, self.values(otherwise)?);
                cases::choose(&self.truth(condition), &then, &otherwise)
            }
            Kind::Compare { comparison, left, right } => {
                let (left, right) = (self.values(left)?, self.values(right)?);
                cases::combine(&left, &right, |x, y| Some(f64::from(holds(*comparison, x, y))))
            }
            Kind::Binary { operator, left, right } => {
                let apply: fn(f64, f64) -> f64 = match operator {
                    Operator::Add => |x, y| x + y,
                    Operator::Subtract => |x, y| x - y,
                    Operator::Multiply => |x, y| x * y,
                    Operator::Xor => |x, y| (x as i64 ^ y as i64) as f64,
                    _ => return None,
                };
                let (right, left) = (self.values(right)?, self.values(left)?);
                cases::combine(&left, &right, |x, y| Some(apply(x, y)))
            }
            _ => return None,
        })
    }

    /// The cases of an expression that is taken as a fact of its own.
    fn test(&mut self, node: &'a Node) -> Cases {
        if let Kind::Local(id) = node.kind {
            return cases::same_as(Fact::Local(id));
        } else if let Some(place) = self.tests.iter().position(|known| known.0 == node) {
            return cases::same_as(Fact::Test(place));
        }
        let effects = self.analysis.flow.effects(node);
        if effects.has_side_effects() || node.reads_old() || self.tests.len() == MOST_TESTS {
            return cases::unknown();
        }
        self.tests.push((node, effects));
        cases::same_as(Fact::Test(self.tests.len() - 1))
    }
}

fn holds(comparison: Comparison, x: f64, y: f64) -> bool {
    match comparison {
        Comparison::Equal => x == y,
        Comparison::NotEqual => x != y,
        Comparison::Less => x < y,
        Comparison::LessOrEqual => x <= y,
        Comparison::Greater => x > y,
        Comparison::GreaterOrEqual => x >= y,
    }
}

/// The variables that are given a value in only one place: constants, static fields that keep the
/// colour, and then local variables.
fn only_values<'a>(analysis: &Analysis<'a>) -> Vec<(Root, &'a Node)> {
    let (program, statics) = (analysis.flow.program, &analysis.statics);
    let (mut declared, mut assigned) = (Vec::new(), BTreeMap::<Root, Vec<&Node>>::new());
    for node in program.functions[INITIALISER + 1..].iter().flat_map(|it| it.body.descendants()) {
        match &node.kind {
            Kind::Let { local, value: Some(value) } => {
                declared.push((Root::Local(*local), &**value))
            }
            Kind::Assign { target, value, .. } if target.is_leaf() => {
                for root in analysis.flow.roots(target) {
                    assigned.entry(root).or_default().push(value);
                }
            }
            _ => {}
        }
    }
    let colour = Kind::Builtin { function: Builtin::Colour, arguments: Vec::new() };
    let fields = statics.storage.iter().enumerate().filter_map(|(id, storage)| {
        let value = match (storage, assigned.get(&Root::Static(id)).map(Vec::as_slice)) {
            (Storage::Constant, _) => statics.values[id]?,
            (_, Some(&[value])) if value.contains(&colour) => value,
            _ => return None,
        };
        Some((Root::Static(id), value))
    });
    fields.chain(declared.into_iter().filter(|(root, _)| !assigned.contains_key(root))).collect()
}
