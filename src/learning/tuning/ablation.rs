//! A script set against itself, with each of its terms switched off in turn.

use anyhow::{Result, ensure};
use plylab_common::text::escape;
use plylab_engine::board::Position;
use plylab_engine::search::{LOSE, WIN};
use plylab_play::{PlayerSpec, terms_of};
use plylab_script::{Heuristic, Script};

/// The positions on which a script is tried with a term switched off.
const TRIALS: usize = 4_000;

/// The script as given, then once without each term.
pub fn ablated_players(spec: &PlayerSpec, whole: &Heuristic) -> Result<Vec<PlayerSpec>> {
    ensure!(spec.keys.without.is_none(), "ablate switches terms off itself; leave out `without`");
    let terms = terms_of(whole);
    ensure!(
        !terms.is_empty(),
        "{} has no terms to switch off; wrap each idea in one, as in term(\"centre\", 3 * count)",
        spec.who
    );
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

/// Whether a value is the API's `WIN` or `LOSE`, or the script's own constant of either name.
pub(super) fn is_verdict(script: &Script, value: f64) -> bool {
    let own =
        script.parameters().iter().filter(|each| ["WIN", "LOSE"].contains(&each.name.as_str()));
    let mut verdicts = own.map(|each| each.literal.value.as_f64()).chain([WIN as f64, LOSE as f64]);
    verdicts.any(|verdict| verdict.abs() == value.abs())
}
