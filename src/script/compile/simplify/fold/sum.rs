//! An integer as a sum of terms, each a factor times some of the position's bits.

use std::rc::Rc;

use smallvec::SmallVec;

/// The most bits that one term tests.
const MOST_BITS: usize = 6;
/// Factors stay far from overflow. A larger one is a sign of a float's bits.
const LARGEST_FACTOR: u64 = 1 << 44;

/// Where a [`Bit`] comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    Top,
    Bottom,
    Kings,
    /// One of the sets that were computed before the loop.
    Set(u8),
    /// The flags that were computed before the loop, `square` saying which.
    Flags,
}

/// Something that is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bit {
    pub square: u8,
    pub source: Source,
}

impl Bit {
    /// The bit that cannot be set together with this one.
    pub fn excluded(self) -> Option<Self> {
        match self.source {
            Source::Top => Some(Self { source: Source::Bottom, ..self }),
            Source::Bottom => Some(Self { source: Source::Top, ..self }),
            _ => None,
        }
    }
}

/// An integer that is treated as an unknown in the sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    /// One that was computed before the loop.
    Outer(u16),
    /// A long sum that was set aside, so that adding to it stays quick.
    Subtotal(u16),
}

/// A product of bits, and perhaps of one unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Product {
    /// In order, with the unused places first.
    bits: [Option<Bit>; MOST_BITS],
    pub unknown: Option<Unknown>,
}

impl Product {
    pub fn bits(self) -> impl Iterator<Item = Bit> {
        self.bits.into_iter().flatten()
    }

    fn times(mut self, bit: Bit) -> Option<Self> {
        if !self.bits.contains(&Some(bit)) {
            self.bits[0].is_none().then_some(())?;
            self.bits[0] = Some(bit);
            self.bits.sort_unstable();
        }
        Some(self)
    }
}

pub type Term = (Product, i64);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sum {
    pub constant: i64,
    /// In order, with no two alike and no factor of zero.
    terms: Option<Rc<[Term]>>,
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        Self { constant, terms: None }
    }
}

impl From<Bit> for Sum {
    fn from(bit: Bit) -> Self {
        let mut product = Product::default();
        product.bits[MOST_BITS - 1] = Some(bit);
        Self { constant: 0, terms: Some([(product, 1)].into()) }
    }
}

impl From<Unknown> for Sum {
    fn from(unknown: Unknown) -> Self {
        let product = Product { unknown: Some(unknown), ..Product::default() };
        Self { constant: 0, terms: Some([(product, 1)].into()) }
    }
}

impl Sum {
    /// Nothing if a number grows too large.
    pub fn of(mut constant: i64, mut terms: Vec<Term>) -> Option<Self> {
        terms.sort_by_key(|term| term.0);
        let mut merged: Vec<Term> = Vec::with_capacity(terms.len());
        for alike in terms.chunk_by(|a, b| a.0 == b.0) {
            let factor = alike.iter().try_fold(0_i64, |sum, term| sum.checked_add(term.1))?;
            if alike[0].0 == Product::default() {
                constant = constant.checked_add(factor)?;
            } else if factor != 0 {
                (factor.unsigned_abs() <= LARGEST_FACTOR).then_some(())?;
                merged.push((alike[0].0, factor));
            }
        }
        Some(Self { constant, terms: (!merged.is_empty()).then(|| merged.into()) })
    }

    pub fn terms(&self) -> &[Term] {
        self.terms.as_deref().unwrap_or_default()
    }

    pub fn as_constant(&self) -> Option<i64> {
        self.terms.is_none().then_some(self.constant)
    }

    pub fn bits(&self) -> impl Iterator<Item = Bit> {
        self.terms().iter().flat_map(|term| term.0.bits())
    }

    pub fn unknowns(&self) -> impl Iterator<Item = Unknown> {
        self.terms().iter().filter_map(|term| term.0.unknown)
    }

    /// `self + factor * other`
    pub fn plus(&self, factor: i64, other: &Self) -> Option<Self> {
        let constant = self.constant.checked_add(other.constant.checked_mul(factor)?)?;
        if other.terms.is_none() {
            return Some(Self { constant, terms: self.terms.clone() });
        }
        let mut terms = Vec::with_capacity(self.terms().len() + other.terms().len());
        terms.extend(self.terms());
        for &(product, weight) in other.terms() {
            terms.push((product, weight.checked_mul(factor)?));
        }
        Self::of(constant, terms)
    }

    /// `set` where `bit` is set, and `clear` elsewhere.
    pub fn choose(bit: Bit, clear: &Self, set: &Self) -> Option<Self> {
        if clear == set {
            return Some(clear.clone());
        }
        let change = set.plus(-1, clear)?;
        let mut terms = clear.terms().to_vec();
        for &(product, factor) in
            change.terms().iter().chain(&[(Product::default(), change.constant)])
        {
            (!matches!(product.unknown, Some(Unknown::Subtotal(_)))).then_some(())?;
            if !product.bits().any(|other| Some(other) == bit.excluded()) {
                terms.push((product.times(bit)?, factor));
            }
        }
        Self::of(clear.constant, terms)
    }

    /// This sum with the bits that `known` has an answer for filled in.
    pub fn given(&self, known: impl Fn(Bit) -> Option<bool>) -> Option<Self> {
        if self.bits().all(|bit| known(bit).is_none()) {
            return Some(self.clone());
        }
        let live =
            self.terms().iter().filter(|term| term.0.bits().all(|bit| known(bit) != Some(false)));
        let reduced = live.map(|&(mut product, factor)| {
            product.bits = product.bits.map(|bit| bit.filter(|&bit| known(bit).is_none()));
            product.bits.sort_unstable();
            (product, factor)
        });
        Self::of(self.constant, reduced.collect())
    }
}

/// The values of some sums, if they are all constant.
pub fn constants(sums: &[Sum]) -> Option<SmallVec<[i64; 4]>> {
    sums.iter().map(Sum::as_constant).collect()
}
