//! The value of each kind of expression, and what it stores.

use plylab_common::limits;

use super::{Location, RangeInterpreter};
use crate::analysis::interval::Interval;
use crate::operations::{Builtin, Method, Operator};
use crate::tree::{Kind, Node};
use crate::types::{Mark, Type};

const SIZES: Interval = Interval::new(1.0, limits::BOARD_SIZE as f64);

impl RangeInterpreter<'_, '_> {
    pub(super) fn value(&mut self, node: &Node) -> Interval {
        match &node.kind {
            Kind::Int(value) => Interval::only(*value as f64),
            Kind::Float(value) => Interval::only(*value),
            Kind::Null => Interval::EMPTY,
            Kind::OldValue => self.frame.old,
            Kind::Local(id) => self.get(Location::Local(*id)),
            Kind::Static(id) => self.get(Location::Static(*id)),
            Kind::Field { object, field } => {
                self.run(object);
                self.get(Location::Field(*field))
            }
            Kind::Index { array, index } => {
                self.run(array);
                self.run(index);
                self.item(array.ty)
            }
            Kind::Assign { target, value, gives_old } => self.assign(target, value, *gives_old),
            Kind::NonNull(value) => self.run(value),
            Kind::Term { amount, .. } => self.run(amount).hull(Interval::ZERO),
            Kind::Sequence { first, value } => {
                self.run(first);
                self.run(value)
            }
            Kind::Negate(operand) => {
                let exact = self.run(operand).negated();
                self.fitted(node, exact)
            }
            &Kind::Binary { operator, ref left, ref right } if node.ty != Type::Bool => {
                let (lefts, rights) = (self.run(left), self.run(right));
                let mut exact = lefts.binary(operator, rights, node.ty);
                if operator == Operator::Multiply && lefts != Interval::ANY && are_same(left, right)
                {
                    exact = exact.intersection(Interval::new(0.0, f64::INFINITY));
                }
                self.fitted(node, exact)
            }
            Kind::Convert(value) => match self.run(value) {
                exact if node.ty.is_integer() => self.fitted(node, exact.map(f64::trunc)),
                exact if node.ty.is_floating() => self.fitted(node, exact),
                boxed => boxed,
            },
            Kind::Call { function, arguments } => {
                let arguments = self.run_all(arguments);
                self.call(*function, arguments)
            }
            Kind::Builtin { function, arguments } => {
                match (*function, &self.run_all(arguments)[..]) {
                    (Builtin::Dimension(_), _) => SIZES,
                    (Builtin::Log(_), _) => Interval::ANY,
                    (function, &[x]) => self.fitted(node, x.builtin(function, Interval::ZERO)),
                    (function, &[x, y]) => self.fitted(node, x.builtin(function, y)),
                    _ => Interval::ANY,
                }
            }
            Kind::Method { method, object, arguments } => self.method(*method, object, arguments),
            _ => self.store(node),
        }
    }

    fn run_all<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Interval> {
        nodes.into_iter().map(|node| self.run(node)).collect()
    }

    /// The value of `node`, given its `exact` result. Notes whether that can overflow its type.
    fn fitted(&mut self, node: &Node, exact: Interval) -> Interval {
        if !exact.fits(node.ty) {
            self.ranges[node.id].overflows = true;
            return Interval::ANY;
        }
        if node.ty == Type::FLOAT { exact.map(|x| (x as f32).into()) } else { exact }
    }

    fn location(&self, place: &Node) -> Option<Location> {
        match &place.kind {
            Kind::Local(id) => Some(Location::Local(*id)),
            Kind::Static(id) => Some(Location::Static(*id)),
            Kind::Field { field, .. } => Some(Location::Field(*field)),
            Kind::Index { array, .. } => {
                self.flow.program.types.region(array.ty).map(Location::Items)
            }
            _ => None,
        }
    }

    pub(super) fn item(&self, container: Type) -> Interval {
        let types = &self.flow.program.types;
        let stored = types.region(container).map(|region| self.get(Location::Items(region)));
        stored.unwrap_or_default().hull(if types.has(container, Mark::Board) {
            SIZES
        } else {
            Interval::EMPTY
        })
    }

    /// The length of `container`, whose own interval is `value`.
    pub(super) fn length(&self, container: &Node, value: Interval) -> Interval {
        let types = &self.flow.program.types;
        match types.region(container.ty).filter(|_| !types.is_array(container.ty)) {
            Some(list) => self.get(Location::Length(list)).hull(Interval::ZERO),
            None => value,
        }
    }

    fn method(&mut self, method: Method, object: &Node, arguments: &[Node]) -> Interval {
        let value = self.run(object);
        let last_argument = self.run_all(arguments).pop();
        match method {
            Method::Dimension(_) | Method::Grid => SIZES,
            Method::Length => self.length(object, value),
            Method::IndexOf => self.length(object, value).hull(Interval::only(-1.0)),
            Method::Remove => self.item(object.ty),
            Method::Push | Method::Insert => {
                if let Some((list, item)) =
                    self.flow.program.types.region(object.ty).zip(last_argument)
                {
                    self.set(Location::Items(list), item);
                    self.gain(Location::Length(list), Interval::only(1.0));
                }
                Interval::ANY
            }
            _ => Interval::ANY,
        }
    }

    /// Runs any other node. Of these, a declaration or a new container stores its children's
    /// values.
    fn store(&mut self, node: &Node) -> Interval {
        let program = self.flow.program;
        let values = self.run_all(node.children());
        match (&node.kind, program.types.region(node.ty), &values[..]) {
            (Kind::Let { local, .. }, ..) => {
                self.set(Location::Local(*local), values.first().copied().unwrap_or_default())
            }
            (Kind::Record { class, .. }, ..) => {
                for (&field, &value) in program.classes[*class].fields.iter().zip(&values) {
                    self.set(Location::Field(field), value);
                }
            }
            (Kind::Items(_), Some(region), items) => {
                let length = Interval::only(items.len() as f64);
                let any_item = items.iter().copied().fold(Interval::EMPTY, Interval::hull);
                self.set(Location::Items(region), any_item);
                self.set(Location::Length(region), length);
                return length;
            }
            // The items of each dimension are the arrays of the next, and at last the fill.
            (Kind::NewArray { .. }, _, [length, items @ ..]) => {
                let arrays = std::iter::successors(Some(node.ty), |&ty| program.types.item(ty));
                for (region, &item) in arrays.filter_map(|ty| program.types.region(ty)).zip(items) {
                    self.set(Location::Items(region), item);
                }
                return *length;
            }
            _ => {}
        }
        Interval::ANY
    }

    fn assign(&mut self, place: &Node, value: &Node, gives_old: bool) -> Interval {
        let old = self.run(place);
        let outer = std::mem::replace(&mut self.frame.old, old);
        let new = self.run(value);
        self.frame.old = outer;
        let Some(location) = self.location(place) else { return new };
        match (self.increase(value, location), location) {
            (Some(gain), _) => {
                self.gain(location, gain);
                if let (Location::Local(local), Some(state)) = (location, &mut self.frame.state) {
                    state.insert(local, new);
                }
            }
            (None, _) => self.set(location, new),
        }
        if gives_old { old } else { new }
    }

    /// How far `value` is above something that `location` has held, if it is such a sum.
    fn increase(&self, value: &Node, location: Location) -> Option<Interval> {
        if value.kind == Kind::OldValue || self.location(value) == Some(location) {
            return Some(Interval::ZERO);
        } else if self.ranges[value.id].overflows {
            return None;
        }
        // Rounding moves a sum by no more than what was added.
        let rounded =
            |gain: Interval| if value.ty.is_floating() { gain.map(|x| 2.0 * x) } else { gain };
        let sum = |old: &Node, added: Interval| {
            Some(self.increase(old, location)?.plus(rounded(added).hull(Interval::ZERO)))
        };
        match &value.kind {
            Kind::Binary { operator: Operator::Add, left, right } => {
                sum(left, self.latest(right)).or_else(|| sum(right, self.latest(left)))
            }
            Kind::Binary { operator: Operator::Subtract, left, right } => {
                sum(left, self.latest(right).negated())
            }
            Kind::Convert(inner) if value.ty.is_integer() && inner.ty.is_floating() => {
                Some(self.increase(inner, location)?.map(f64::round).plus(Interval::new(-1.0, 1.0)))
            }
            Kind::Convert(inner) if value.ty == Type::FLOAT => {
                let is_exact = inner.ty.is_floating() || self.latest(inner).is_within(-1e7, 1e7);
                self.increase(inner, location).filter(|_| is_exact).map(rounded)
            }
            Kind::Convert(inner) | Kind::NonNull(inner)
                if self.latest(inner).fits(self.unboxed(inner.ty)) =>
            {
                self.increase(inner, location)
            }
            _ => None,
        }
    }
}

/// Whether two operands are sure to have the same value, so that their product is not negative.
fn are_same(left: &Node, right: &Node) -> bool {
    let may_vary = |node: &Node| {
        matches!(
            node.kind,
            Kind::Call { .. } | Kind::Assign { .. } | Kind::Method { method: Method::Remove, .. }
        )
    };
    left == right && !left.descendants().any(may_vary)
}
