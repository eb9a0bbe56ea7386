//! What must be known of a program to write it in Rhai with the same meaning.

mod checks;
mod counter;
mod effects;
mod interval;
mod liveness;
mod ranges;
mod sharing;
mod sides;
mod state;
mod statics;
mod throws;

use std::collections::BTreeSet;

pub use counter::CountedLoop;
pub use effects::{DataFlow, Effect, Effects, Root};
pub use interval::Interval;
pub use ranges::Ranges;
pub use sides::{Fact, Side, Sides};
pub use statics::{Lifetime, Statics, Storage};
pub use throws::{Handling, Throws};

use super::problem::Problem;
use super::program::Program;

pub struct Analysis<'p> {
    pub flow: DataFlow<'p>,
    pub statics: Statics<'p>,
    pub ranges: Ranges,
    pub throws: Throws,
    pub lifetime: Lifetime,
}

pub fn analyse(program: &Program, lifetime: Lifetime) -> Result<Analysis<'_>, Vec<Problem>> {
    // A pool is part of the static state, and using that state can call for more pools.
    let mut pooled = BTreeSet::new();
    let (flow, statics) = loop {
        let flow = DataFlow::new(program, pooled.clone());
        let statics = Statics::new(&flow);
        let shared = sharing::shared_regions(&flow, &statics);
        if shared.is_subset(&pooled) {
            break (flow, statics);
        }
        pooled.extend(shared);
    };
    let mut ranges = Ranges::new(&flow, &statics, Lifetime::OneCall);
    let problems = checks::problems(&flow, &statics, &ranges);
    if !problems.is_empty() {
        return Err(problems);
    }
    if lifetime != Lifetime::OneCall {
        ranges = Ranges::new(&flow, &statics, lifetime);
    }
    let throws = Throws::new(&flow, &ranges);
    Ok(Analysis { flow, statics, ranges, throws, lifetime })
}
