//! Finds the heuristics that give the same values as one another.

use std::time::Instant;

use plylab_engine::board::Side;

use super::{Examiner, POSITIONS, TIME_LIMIT};
use crate::Heuristic;
use crate::positions::from_all_phases;

/// The places in `heuristics` of each group that agrees on the positions of a review, failures
/// included. A group is followed only while it has a member before the place `wanted`.
pub fn twins(heuristics: &[&Heuristic], wanted: usize, seed: u64) -> Vec<Vec<usize>> {
    let Some(first) = heuristics.first() else { return Vec::new() };
    let samples = from_all_phases(first.rules(), POSITIONS, seed);
    let mut examiners: Vec<_> =
        heuristics.iter().map(|heuristic| Examiner::new(heuristic)).collect();
    let (mut groups, started) = (vec![Vec::from_iter(0..heuristics.len())], Instant::now());
    // Slow scripts are compared on fewer positions, but on enough to tell most apart.
    let has_time =
        |&(tried, _): &(usize, _)| tried < POSITIONS / 20 || started.elapsed() < TIME_LIMIT;
    for (_, &sample) in samples.iter().enumerate().take_while(has_time) {
        let split = |group: Vec<usize>| {
            let values = |at: usize| {
                Side::BOTH.map(|side| examiners[at].value(sample, side).map(f64::to_bits))
            };
            let mut answers: Vec<_> =
                group.iter().copied().map(values).zip(group.clone()).collect();
            answers.sort();
            let alike = answers.chunk_by(|one, other| one.0 == other.0);
            alike
                .map(|alike| alike.iter().map(|answer| answer.1).collect())
                .collect::<Vec<Vec<_>>>()
        };
        groups = groups
            .into_iter()
            .flat_map(split)
            .filter(|group| group.len() > 1 && group[0] < wanted)
            .collect();
    }
    groups.sort();
    groups
}
