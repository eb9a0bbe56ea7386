//! A script set against itself, with each of its terms switched off in turn.

use anyhow::{Result, ensure};
use plylab_common::text::escape;
use plylab_engine::board::Position;
use plylab_play::{PlayerSpec, terms_of};
use plylab_script::Heuristic;

use crate::regression::is_verdict;

/// The positions on which a script is tried with a term switched off.
const TRIALS: usize = 4_000;

/// The script as given, then once without each term.
pub fn ablated_players(spec: &PlayerSpec, whole: &Heuristic) -> Result<Vec<PlayerSpec>> {
    ensure!(spec.keys.without.is_none(), "ablate switches terms off itself; leave out `without`");
    let terms = terms_of(whole);
    let remedy = match whole.script().source().is_java() {
        true => "name each idea with a comment, as in `score += 3 * count; // term: centre`",
        false => "wrap each idea in one, as in term(\"centre\", 3 * count)",
    };
    let faults: String =
        whole.warnings().iter().map(|it| format!("\n  {}", it.summary())).collect();
    ensure!(!terms.is_empty(), "{} has no terms to switch off; {remedy}{faults}", spec.who);
    let without = |term: String| {
        let mut player = spec.clone();
        player.keys.name = Some(format!("without {}", escape::line(&term)));
        player.keys.without = Some(term);
        player
    };
    Ok(std::iter::once(spec.clone()).chain(terms.into_iter().map(without)).collect())
}

/// The share of positions that `ablated` calls won or lost while `whole` does not, if any.
/// A script that tests its own totals, as in `if mine == 0 { LOSE }`, is broken by such a switch.
pub fn tripped_share(whole: &Heuristic, ablated: &Heuristic) -> Option<f64> {
    let trips = |&(position, ply): &(Position, u32)| {
        let is_final = |heuristic: &Heuristic| {
            let value = heuristic.evaluator(position.turn).evaluate(&position, ply);
            value.is_ok_and(|value| is_verdict(heuristic.script(), value))
        };
        is_final(ablated) && !is_final(whole)
    };
    let tripped = whole.rules().random_positions(1).take(TRIALS).filter(trips).count();
    (tripped > 0).then_some(tripped as f64 / TRIALS as f64)
}
