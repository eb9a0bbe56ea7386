//! The value of each kind of expression, and what it stores.

use super::*;
use crate::types::Mark;

const SIZES: Interval = Interval::new(1.0, limits::BOARD_SIZE as f64);

impl Run<'_, '_> {
    pub(super) fn value(&mut self, node: &Node) -> Interval {
        if let (&Op::Assign { gives_old }, [place, value]) = (&node.op, &node.parts[..]) {
            return self.assign(place, value, gives_old);
        }
        let parts: Vec<_> = node.parts.iter().map(|part| self.run(part)).collect();
        let [first, second] =
            [0, 1].map(|place| parts.get(place).copied().unwrap_or(Interval::ZERO));
        let exact = match node.op {
            Op::Int(value) => return Interval::only(value as f64),
            Op::Float(value) => return Interval::only(value),
            Op::Null => return Interval::EMPTY,
            Op::Old => return self.frame.old,
            Op::NonNull => return first,
            Op::After => return second,
            Op::Index => return self.item(node.parts[0].ty),
            Op::Local(_) | Op::Static(_) | Op::Field(_) => {
                return self.cell(node).map(|cell| self.get(cell)).unwrap_or_default();
            }
            Op::Call(function) => return self.call(function, parts),
            Op::Negate => first.negated(),
            Op::Binary(Operator::Multiply) if is_square(node) && first != Interval::ANY => first
                .binary(Operator::Multiply, second, node.ty)
                .overlap(Interval::new(0.0, f64::INFINITY)),
            Op::Binary(operator) if node.ty != Type::Bool => {
                first.binary(operator, second, node.ty)
            }
            Op::Convert if node.ty.is_integer() => first.map(f64::trunc),
            Op::Convert if node.ty.is_floating() => first,
            Op::Convert => return first,
            Op::Native(
                native @ (Native::Abs
                | Native::Min
                | Native::Max
                | Native::Power
                | Native::Maths(_)),
            ) => first.native(native, second),
            Op::Native(native) => return self.native(node, native, &parts),
            _ => return self.store(node, &parts),
        };
        if !exact.fits(node.ty) {
            self.seen[node.id].overflows = true;
            return Interval::ANY;
        }
        if node.ty == Type::FLOAT { exact.map(|x| (x as f32).into()) } else { exact }
    }

    fn cell(&self, place: &Node) -> Option<Cell> {
        match place.op {
            Op::Local(id) => Some(Cell::Local(id)),
            Op::Static(id) => Some(Cell::Static(id)),
            Op::Field(id) => Some(Cell::Field(id)),
            Op::Index => self.flow.program.types.region(place.parts[0].ty).map(Cell::Items),
            _ => None,
        }
    }

    pub(super) fn item(&self, container: Type) -> Interval {
        let types = &self.flow.program.types;
        let stored = types.region(container).map(|region| self.get(Cell::Items(region)));
        stored.unwrap_or_default().hull(if types.has(container, Mark::Board) {
            SIZES
        } else {
            Interval::EMPTY
        })
    }

    /// `value` is the container's own.
    pub(super) fn length(&self, container: &Node, value: Interval) -> Interval {
        let types = &self.flow.program.types;
        match types.region(container.ty).filter(|_| !types.is_array(container.ty)) {
            Some(list) => self.get(Cell::Length(list)).hull(Interval::ZERO),
            None => value,
        }
    }

    fn native(&mut self, node: &Node, native: Native, parts: &[Interval]) -> Interval {
        let list = node.parts.first().and_then(|list| self.flow.program.types.region(list.ty));
        match (native, list, parts) {
            (Native::Size | Native::Grid, ..) => SIZES,
            (Native::Length, ..) => self.length(&node.parts[0], parts[0]),
            (Native::IndexOf, ..) => {
                self.length(&node.parts[0], parts[0]).hull(Interval::only(-1.0))
            }
            (Native::Remove, ..) => self.item(node.parts[0].ty),
            (Native::Push | Native::Insert, Some(list), &[.., item]) => {
                self.set(Cell::Items(list), item);
                self.gain(Cell::Length(list), Interval::only(1.0));
                Interval::ANY
            }
            _ => Interval::ANY,
        }
    }

    /// Declarations, and new containers.
    fn store(&mut self, node: &Node, parts: &[Interval]) -> Interval {
        let program = self.flow.program;
        match (&node.op, program.types.region(node.ty)) {
            (&Op::Let(local), _) => {
                self.set(Cell::Local(local), parts.first().copied().unwrap_or_default())
            }
            (&Op::Record(class), _) => {
                let fields = program.classes[class].fields.iter().zip(parts);
                fields.for_each(|(&field, &value)| self.set(Cell::Field(field), value));
            }
            (Op::Items, Some(region)) => {
                let length = Interval::only(parts.len() as f64);
                self.set(
                    Cell::Items(region),
                    parts.iter().copied().fold(Interval::EMPTY, Interval::hull),
                );
                self.set(Cell::Length(region), length);
                return length;
            }
            (Op::NewArray, _) => {
                let arrays = std::iter::successors(Some(node.ty), |&ty| program.types.item(ty));
                for (region, &item) in
                    arrays.filter_map(|ty| program.types.region(ty)).zip(&parts[1..])
                {
                    self.set(Cell::Items(region), item);
                }
                return parts[0];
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
        let Some(cell) = self.cell(place) else { return new };
        match (self.increase(value, cell), cell) {
            (Some(gain), _) => {
                self.gain(cell, gain);
                if let (Cell::Local(local), Some(state)) = (cell, &mut self.frame.state) {
                    state.insert(local, new);
                }
            }
            (None, _) => self.set(cell, new),
        }
        if gives_old { old } else { new }
    }

    /// How far `value` is above something that `cell` has held, if it is such a sum.
    fn increase(&self, value: &Node, cell: Cell) -> Option<Interval> {
        if value.op == Op::Old || self.cell(value) == Some(cell) {
            return Some(Interval::ZERO);
        } else if self.seen[value.id].overflows {
            return None;
        }
        // Rounding moves a sum by no more than what was added.
        let rounded =
            |gain: Interval| if value.ty.is_floating() { gain.map(|x| 2.0 * x) } else { gain };
        let sum = |old, added: Interval| {
            Some(self.increase(old, cell)?.plus(rounded(added).hull(Interval::ZERO)))
        };
        match (&value.op, &value.parts[..]) {
            (Op::Binary(Operator::Add), [left, right]) => {
                sum(left, self.latest(right)).or_else(|| sum(right, self.latest(left)))
            }
            (Op::Binary(Operator::Subtract), [left, right]) => {
                sum(left, self.latest(right).negated())
            }
            (Op::Convert, [inner]) if value.ty.is_integer() && inner.ty.is_floating() => {
                Some(self.increase(inner, cell)?.map(f64::round).plus(Interval::new(-1.0, 1.0)))
            }
            (Op::Convert, [inner]) if value.ty == Type::FLOAT => {
                let is_exact = inner.ty.is_floating() || self.latest(inner).is_within(-1e7, 1e7);
                self.increase(inner, cell).filter(|_| is_exact).map(rounded)
            }
            (Op::Convert | Op::NonNull, [inner])
                if self.latest(inner).fits(self.unboxed(inner.ty)) =>
            {
                self.increase(inner, cell)
            }
            _ => None,
        }
    }
}

/// Whether a product's two factors are the same expression, and so of one value.
fn is_square(product: &Node) -> bool {
    let [one, other] = [0, 1].map(|place| product.parts[place].descendants());
    let is_steady = |node: &Node| {
        !matches!(node.op, Op::Call(_) | Op::Assign { .. } | Op::Native(Native::Remove))
    };
    let shape = |node: &Node| {
        (node.op.clone(), node.ty.is_primitive().then_some(node.ty), node.parts.len())
    };
    product.descendants().all(is_steady) && one.map(shape).eq(other.map(shape))
}
