//! Values that depend on a few yes-or-no facts, such as the colour.

use std::collections::{BTreeMap, BTreeSet};

use crate::tree::LocalId;

/// The most facts that are tried in a [`Side`].
const MOST_FACTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    /// `getColor()`
    Colour,
    /// The result of this call of the method counts for White.
    Caller,
    /// The variable is true, or above zero.
    Local(LocalId),
    /// The same of an expression, by its place in a list.
    Test(usize),
}

/// What is assumed of some facts.
pub type Guard = BTreeMap<Fact, bool>;
/// The values that something can have, each with what must hold for it.
pub type Cases<T = bool> = Vec<(Guard, T)>;

pub fn always<T>(value: T) -> Cases<T> {
    vec![(Guard::new(), value)]
}

pub fn unknown() -> Cases {
    [always(true), always(false)].concat()
}

pub fn same_as(fact: Fact) -> Cases {
    [true, false].map(|holds| (Guard::from([(fact, holds)]), holds)).into()
}

/// Nothing if they contradict each other.
pub fn both(one: &Guard, other: &Guard) -> Option<Guard> {
    let mut joined = one.clone();
    let agree = other.iter().all(|(&fact, &holds)| *joined.entry(fact).or_insert(holds) == holds);
    agree.then_some(joined)
}

pub fn map<T, U>(cases: Cases<T>, change: impl Fn(T) -> U) -> Cases<U> {
    cases.into_iter().map(|(guard, value)| (guard, change(value))).collect()
}

/// Each case of `one` with each of `other` that can hold beside it, and for which `join` has a
/// value.
pub fn combine<A: Copy, B: Copy, T>(
    one: &Cases<A>,
    other: &Cases<B>,
    join: impl Fn(A, B) -> Option<T>,
) -> Cases<T> {
    let pairs = one.iter().flat_map(|first| other.iter().map(move |second| (first, second)));
    pairs.filter_map(|(a, b)| both(&a.0, &b.0).zip(join(a.1, b.1))).collect()
}

pub fn choose<T: Copy>(condition: &Cases, then: &Cases<T>, otherwise: &Cases<T>) -> Cases<T> {
    let branch =
        |cases, wanted| combine(condition, cases, |is, value| (is == wanted).then_some(value));
    [branch(then, true), branch(otherwise, false)].concat()
}

/// The side that something counts for. It is White if `is_white` says so, and each of the facts
/// that holds changes it to the other side.
#[derive(Clone, PartialEq)]
pub struct Side {
    pub is_white: bool,
    pub facts: BTreeSet<Fact>,
}

impl Side {
    /// White just when `fact` holds.
    pub fn of(fact: Fact) -> Self {
        Self { is_white: false, facts: [fact].into() }
    }

    /// The exclusive or of the two.
    pub fn xor(&self, other: &Self) -> Self {
        Self { is_white: self.is_white != other.is_white, facts: &self.facts ^ &other.facts }
    }

    /// The side with the fewest facts that is White in just the cases that are true.
    pub fn fitting(cases: &Cases, is_usable: impl Fn(Fact) -> bool) -> Option<Self> {
        let is_in_all = |fact: &Fact| cases.iter().all(|(guard, _)| guard.contains_key(fact));
        let shared = cases.first()?.0.keys().copied().filter(is_in_all);
        let usable: Vec<_> = shared.filter(|&fact| is_usable(fact)).take(MOST_FACTS).collect();
        let mut subsets: Vec<u32> = (0..1 << usable.len()).collect();
        subsets.sort_by_key(|subset| subset.count_ones());
        subsets.into_iter().find_map(|subset| {
            let chosen = (0..usable.len()).filter(|place| (subset >> place) & 1 == 1);
            let facts: BTreeSet<_> = chosen.map(|place| usable[place]).collect();
            let mut starts = cases.iter().map(|(guard, is_white)| {
                facts.iter().fold(*is_white, |side, fact| side != guard[fact])
            });
            let is_white = starts.next()?;
            starts.all(|other| other == is_white).then_some(Self { is_white, facts })
        })
    }
}
