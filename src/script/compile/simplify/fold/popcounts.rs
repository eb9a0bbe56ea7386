//! Writes the code for a sum.

use std::collections::BTreeMap;

use plylab_engine::board::{Square, Squares};

use super::folder::Folder;
use super::sum::{Bit, Product, Source, Sum, Unknown};
use crate::compile::ir::{FALSE, Input, Op, Operand, Operands, Plane};

/// What the terms that share a popcount have in common.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Shape {
    /// Each bit of the board, with its distance from the first.
    pattern: Vec<(Source, u8)>,
    /// The flags and the unknown.
    multipliers: Vec<Operand>,
}

/// The first square of each term of a shape, with the term's factor.
type Weights = Vec<(u8, i64)>;

impl Folder<'_, '_, '_> {
    /// An operand for `sum`, unless it takes more popcounts for each limb than are left.
    pub(super) fn export(&mut self, sum: &Sum, popcounts_left: &mut usize) -> Option<Operand> {
        let sum = self.without_subtotals(sum)?;
        let mut shapes: BTreeMap<Shape, Weights> = BTreeMap::new();
        for &(product, factor) in sum.terms() {
            let (shape, first) = self.shape(product);
            shapes.entry(shape).or_default().push((first, factor));
        }
        let mut total = Operand::Const(sum.constant);
        for (shape, weights) in shapes {
            let mut value = Operand::Const(weights[0].1);
            if !shape.pattern.is_empty() {
                let masks = masks(&weights);
                *popcounts_left = popcounts_left.checked_sub(masks.len())?;
                value = self.weighted_count(&shape.pattern, &masks);
            }
            let term =
                shape.multipliers.iter().fold(value, |x, &y| self.outer.compute(Op::Mul, &[x, y]));
            total = self.outer.compute(Op::Add, &[total, term]);
        }
        Some(total)
    }

    /// A subtotal refers only to earlier ones, so they are opened from the last.
    fn without_subtotals(&mut self, sum: &Sum) -> Option<Sum> {
        let (mut constant, mut terms) = (0_i64, Vec::new());
        let mut waiting = BTreeMap::from([(usize::MAX, 1_i64)]);
        while let Some((subtotal, weight)) = waiting.pop_last() {
            let part = self.subtotals.get(subtotal).map_or(sum, |subtotal| &subtotal.0);
            constant = constant.checked_add(part.constant.checked_mul(weight)?)?;
            for &(product, factor) in part.terms() {
                let factor = factor.checked_mul(weight)?;
                if let Some(Unknown::Subtotal(earlier)) = product.unknown {
                    let weight = waiting.entry(earlier.into()).or_insert(0);
                    *weight = weight.checked_add(factor)?;
                } else {
                    terms.push((product, factor));
                }
            }
        }
        self.step(terms.len())?;
        Sum::of(constant, terms)
    }

    fn shape(&self, product: Product) -> (Shape, u8) {
        let (flags, squares): (Vec<Bit>, Vec<Bit>) =
            product.bits().partition(|bit| bit.source == Source::Flags);
        let first = squares.first().map_or(0, |bit| bit.square);
        let pattern = squares.iter().map(|bit| (bit.source, bit.square - first)).collect();
        let mut multipliers: Vec<_> =
            flags.iter().map(|flag| self.flags[usize::from(flag.square)]).collect();
        if let Some(Unknown::Outer(index)) = product.unknown {
            multipliers.push(self.unknowns[usize::from(index)]);
        }
        (Shape { pattern, multipliers }, first)
    }

    fn weighted_count(&mut self, pattern: &[(Source, u8)], masks: &[(Squares, i64)]) -> Operand {
        let geometry = self.outer.work.geometry;
        let matches: Operands =
            (0..geometry.limbs()).map(|limb| self.matches(pattern, limb)).collect();
        masks.iter().fold(FALSE, |total, &(mask, weight)| {
            let count = matches.iter().enumerate().fold(FALSE, |count, (limb, &matches)| {
                let is_everywhere = mask.0[limb] == geometry.playable().0[limb];
                let mask = Operand::Const(if is_everywhere { -1 } else { mask.0[limb] as i64 });
                let chosen = self.outer.compute(Op::And, &[matches, mask]);
                let here = self.outer.compute(Op::Popcount, &[chosen]);
                self.outer.compute(Op::Add, &[count, here])
            });
            let weighted = self.outer.compute(Op::Mul, &[count, Operand::Const(weight.abs())]);
            self.outer.compute(if weight < 0 { Op::Sub } else { Op::Add }, &[total, weighted])
        })
    }

    /// One limb of the set of squares from which the whole pattern is found.
    fn matches(&mut self, pattern: &[(Source, u8)], limb: usize) -> Operand {
        pattern.iter().fold(Operand::Const(-1), |all, &(source, distance)| {
            let moved = (limb..self.outer.work.geometry.limbs()).fold(FALSE, |moved, from| {
                let by = Operand::Const(64 * (from - limb) as i64 - i64::from(distance));
                let operands = [self.limb(source, from), by];
                let part = self.outer.compute(Op::Slide, &operands);
                self.outer.compute(Op::Or, &[moved, part])
            });
            self.outer.compute(Op::And, &[all, moved])
        })
    }

    fn limb(&mut self, source: Source, limb: usize) -> Operand {
        let plane = match source {
            Source::Top => Plane::Top,
            Source::Bottom => Plane::Bottom,
            Source::Kings => Plane::Kings,
            Source::Set(index) => return self.sets[usize::from(index)][limb],
            Source::Flags => unreachable!("flags are multipliers, not part of a pattern"),
        };
        self.outer.compute(Op::Input(Input::Limb(plane, limb as u8)), &[])
    }
}

/// Sets of squares, each with a weight, that add up to `weights`: one for each different weight,
/// or one for each binary digit above the lowest weight, whichever is fewer.
fn masks(weights: &Weights) -> Vec<(Squares, i64)> {
    let squares = |is_wanted: &dyn Fn(i64) -> bool| -> Squares {
        weights.iter().filter(|w| is_wanted(w.1)).map(|w| Square::from_bit(w.0.into())).collect()
    };
    let mut different: Vec<i64> = weights.iter().map(|weight| weight.1).collect();
    different.sort_unstable();
    different.dedup();
    let lowest = different[0];
    let unit = different.iter().fold(0, |unit, weight| gcd(unit, weight - lowest)).max(1);
    let digits = different.iter().fold(0, |digits, weight| digits | ((weight - lowest) / unit));
    if different.len() <= 1 + digits.count_ones() as usize {
        return different
            .iter()
            .map(|&weight| (squares(&|other| other == weight), weight))
            .collect();
    }
    let digit = |place: u32| {
        (squares(&|weight| ((weight - lowest) / unit) >> place & 1 == 1), unit << place)
    };
    let places = (0..i64::BITS).filter(|place| digits >> place & 1 == 1);
    [(squares(&|_| true), lowest)].into_iter().chain(places.map(digit)).collect()
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
