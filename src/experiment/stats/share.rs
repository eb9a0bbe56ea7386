//! The share of independent trials that succeed.

use super::elo::{Estimate, Z_95};

/// Wilson's score interval, which has width even where all the trials agree.
pub fn wilson(share: f64, trials: f64) -> Estimate {
    let spread = Z_95 * Z_95 / trials;
    let margin = (spread * (share * (1.0 - share) + spread / 4.0)).sqrt();
    let end = |margin: f64| ((share + spread / 2.0 + margin) / (1.0 + spread)).clamp(0.0, 1.0);
    Estimate { value: share, low: end(-margin), high: end(margin) }
}

#[test]
fn the_ends_are_the_shares_from_which_the_result_is_just_significant() {
    for (wins, trials) in [(0_u32, 20_u32), (1, 29), (81, 263), (50, 50)] {
        let (share, count) = (f64::from(wins) / f64::from(trials), f64::from(trials));
        let Estimate { low, high, .. } = wilson(share, count);
        for end in [low, high] {
            let error = (end * (1.0 - end) / count).sqrt();
            assert!(((share - end).abs() - Z_95 * error).abs() < 1e-7, "{wins} of {trials}");
        }
        assert!(high - low > 0.05);
    }
}
