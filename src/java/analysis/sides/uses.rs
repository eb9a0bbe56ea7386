//! What the rest of a call does with a number: which side gains if it grows, and when.

use std::collections::BTreeMap;

use super::cases::{self, Cases, Fact, Guard};
use super::locations::Location;

/// Past this many uses of one number, the facts about variables are dropped.
const MOST_USES: usize = 64;

#[derive(Clone, PartialEq)]
struct Use {
    guard: Guard,
    is_for_white: bool,
    is_divisor: bool,
}

impl Use {
    fn is_like(&self, other: &Self) -> bool {
        (self.is_for_white, self.is_divisor) == (other.is_for_white, other.is_divisor)
    }

    fn covers(&self, other: &Self) -> bool {
        self.is_like(other) && self.guard.iter().all(|(fact, it)| other.guard.get(fact) == Some(it))
    }

    /// The one fact in which two uses differ, which therefore does not matter.
    fn sole_difference(&self, other: &Self) -> Option<Fact> {
        (self.is_like(other) && self.guard.keys().eq(other.guard.keys())).then_some(())?;
        let mut different = self.guard.iter().filter(|&(fact, it)| other.guard[fact] != *it);
        different.next().filter(|_| different.next().is_none()).map(|(&fact, _)| fact)
    }
}

#[derive(Clone, Default, PartialEq)]
pub struct Uses(Vec<Use>);

impl Uses {
    /// Those of a number that counts for White just when `fact` holds.
    pub fn following(fact: Fact) -> Self {
        let each = |(guard, is_for_white)| Use { guard, is_for_white, is_divisor: false };
        Self(cases::same_as(fact).into_iter().map(each).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether it counts for White. A divisor says so only if nothing else does, since `a` counts
    /// for its side in `(a - b) / (a + b)`.
    pub fn cases(&self) -> Cases {
        let only_divides = self.0.iter().all(|it| it.is_divisor);
        let telling = self.0.iter().filter(|it| it.is_divisor == only_divides);
        telling.map(|it| (it.guard.clone(), it.is_for_white)).collect()
    }

    /// Whether that was news.
    fn add(&mut self, mut new: Use) -> bool {
        if self.0.iter().any(|known| known.covers(&new)) {
            return false;
        }
        while let Some(fact) = self.0.iter().find_map(|known| known.sole_difference(&new)) {
            new.guard.remove(&fact);
        }
        self.0.retain(|known| !new.covers(known));
        self.0.push(new);
        if self.0.len() > MOST_USES {
            *self = self.keeping(&[Fact::Colour, Fact::Caller]);
        }
        true
    }

    /// Whether `other` had any news.
    pub fn join(&mut self, other: &Self) -> bool {
        other.0.iter().fold(false, |grew, it| self.add(it.clone()) | grew)
    }

    /// Puts some uses in the place of each.
    fn flat_map<I: IntoIterator<Item = Use>>(&self, change: impl Fn(&Use) -> I) -> Self {
        let mut changed = Self::default();
        self.0.iter().flat_map(change).for_each(|it| _ = changed.add(it));
        changed
    }

    pub fn within(&self, guard: &Guard) -> Self {
        self.flat_map(|it| cases::both(&it.guard, guard).map(|guard| Use { guard, ..*it }))
    }

    /// The same, in the cases where a condition is as `wanted`.
    pub fn given(&self, condition: &Cases, wanted: bool) -> Self {
        self.times(
            &condition.iter().filter(|it| it.1 == wanted).map(|it| (it.0.clone(), true)).collect(),
        )
    }

    /// Those of a number that is first multiplied by a factor.
    pub fn times(&self, is_positive: &Cases) -> Self {
        self.flat_map(|it| {
            let own = vec![(it.guard.clone(), it.is_for_white)];
            let products = cases::combine(&own, is_positive, |side, keeps| Some(side == keeps));
            let is_divisor = it.is_divisor;
            products.into_iter().map(move |(guard, is_for_white)| Use {
                guard,
                is_for_white,
                is_divisor,
            })
        })
    }

    pub fn negated(&self) -> Self {
        self.times(&cases::always(false))
    }

    pub fn as_divisor(&self) -> Self {
        self.negated().flat_map(|it| [Use { is_divisor: true, ..it.clone() }])
    }

    /// Without what is assumed of any other facts.
    pub fn keeping(&self, facts: &[Fact]) -> Self {
        self.replacing(&|fact| (!facts.contains(&fact)).then(cases::unknown))
    }

    /// With each fact for which `meaning` has cases put in terms of those.
    pub fn replacing(&self, meaning: &impl Fn(Fact) -> Option<Cases>) -> Self {
        if self.0.iter().flat_map(|it| it.guard.keys()).all(|&fact| meaning(fact).is_none()) {
            return self.clone();
        }
        self.flat_map(|it| {
            let mut guards = cases::always(());
            for (&fact, &holds) in &it.guard {
                let meant = meaning(fact).unwrap_or_else(|| cases::same_as(fact));
                let more = cases::combine(&guards, &meant, |(), is| (is == holds).then_some(()));
                if more.len() <= MOST_USES {
                    guards = more;
                }
            }
            guards.into_iter().map(|(guard, ())| Use { guard, ..*it }).collect::<Vec<_>>()
        })
    }
}

/// The uses that lie ahead of one point in a method.
#[derive(Clone, Default)]
pub struct Ahead(pub BTreeMap<Location, Uses>);

impl Ahead {
    /// Whether that was news.
    pub fn add(&mut self, location: Location, uses: &Uses) -> bool {
        !uses.is_empty() && self.0.entry(location).or_default().join(uses)
    }

    /// Whether `other` had any news.
    pub fn join(&mut self, other: &Self) -> bool {
        other.0.iter().fold(false, |grew, (&location, uses)| self.add(location, uses) | grew)
    }

    /// What lies ahead of an `if`, from what lies ahead of each branch.
    pub fn of_branches(condition: &Cases, then: &Self, otherwise: &Self) -> Self {
        let mut ahead = Self::default();
        for (own, other, holds) in [(then, otherwise, true), (otherwise, then, false)] {
            for (&location, uses) in &own.0 {
                let others = other.0.get(&location).map_or(&[][..], |uses| &uses.0);
                let is_shared = |it: &Use| others.iter().any(|other| other.covers(it));
                let (shared, only) = uses.0.iter().cloned().partition(is_shared);
                ahead.add(location, &Uses(shared));
                ahead.add(location, &Uses(only).given(condition, holds));
            }
        }
        ahead
    }

    pub fn replace(&mut self, meaning: impl Fn(Fact) -> Option<Cases>) {
        self.0.values_mut().for_each(|uses| *uses = uses.replacing(&meaning));
    }
}
