//! How a script's value changes with each tuned number, by finite differences over many positions.

use plylab_script::Heuristic;
use rayon::prelude::*;

use super::tunables::{Tunable, Tunables};
use crate::regression::{Gradient, Gradients, evaluate_all, ordinary};
use crate::samples::Sample;

/// A number acts as a weight if its slopes on the two sides differ by less than this share.
const MOST_CURVATURE: f32 = 0.6;

/// The gradients with the tunables `at` some values. `build` compiles the script with its tunables
/// at any values, or gives nothing if it fails with them.
pub fn gradients(
    tunables: &Tunables,
    at: &[f64],
    samples: &[Sample],
    build: impl Fn(&[f64]) -> Option<Heuristic> + Sync,
) -> Gradients {
    let evaluate =
        |values: &[f64]| build(values).and_then(|built| evaluate_all(&built, samples).ok());
    let centre = evaluate(at).unwrap_or_else(|| vec![f64::NAN; samples.len()]);
    let gradient = |(place, tunable): (usize, &Tunable)| {
        let here = tunable.literal(at[place]).as_f64();
        let slopes_over = |step: f64| {
            let mut values = at.to_vec();
            values[place] = tunable.literal(at[place] + step).as_f64();
            let distance = values[place] - here;
            (distance != 0.0).then(|| Some(slopes(&centre, &evaluate(&values)?, distance)))?
        };
        let (nudge, [low, high]) = (tunable.nudge(at[place]), tunable.bounds());
        // On a bound there is only one way to go, so both steps are taken that way.
        let [up, down] = match here {
            _ if here <= low => [nudge, nudge / 2.0],
            _ if here >= high => [-nudge / 2.0, -nudge],
            _ => [nudge, -nudge],
        };
        central_difference(slopes_over(up), slopes_over(down))
    };
    let by_tunable = tunables.all().par_iter().enumerate().map(gradient).collect();
    Gradients { values: centre.into_iter().map(ordinary).collect(), by_tunable }
}

/// Averages the slopes on the two sides of a number. A side has none if the script fails there.
fn central_difference(above: Option<Vec<f32>>, below: Option<Vec<f32>>) -> Gradient {
    match (above, below) {
        (Some(above), Some(below)) => {
            let pairs = || above.iter().zip(&below);
            let curvature: f32 = pairs().map(|(a, b)| (a - b).abs()).sum();
            let slopes: Vec<f32> = pairs().map(|(a, b)| a.midpoint(*b)).collect();
            let size: f32 = slopes.iter().map(|slope| slope.abs()).sum();
            Gradient { slopes, is_linear: curvature < MOST_CURVATURE * size }
        }
        (Some(slopes), None) | (None, Some(slopes)) => Gradient { slopes, is_linear: false },
        (None, None) => Gradient::default(),
    }
}

fn slopes(from: &[f64], to: &[f64], distance: f64) -> Vec<f32> {
    from.iter().zip(to).map(|(from, to)| ordinary((to - from) / distance)).collect()
}
