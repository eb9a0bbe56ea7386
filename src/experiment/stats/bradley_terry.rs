//! Maximum-likelihood ratings under the model of Bradley and Terry (1952).
//!
//! Newton's method finds them, each step solved by conjugate gradients, so the work follows the
//! number of pairings and not the cube of the number of players.

use std::f64::consts::LN_10;

use super::elo::expected_score;
use super::linear::{add_scaled, solve_symmetric};

const ELO_PER_LOG_ODDS: f64 = 400.0 / LN_10;
/// Newton's method cannot overshoot while no gap changes by more than this in one step.
const LONGEST_STEP: f64 = 1.5 * ELO_PER_LOG_ODDS;
/// The error left after a step is about the square of that step, so this is far below 0.01 Elo.
const SETTLED: f64 = 0.02;
const MAX_STEPS: usize = 200;

/// All the games between two players.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    pub player: usize,
    pub opponent: usize,
    pub games: f64,
    /// What `player` scored, a draw being half a point.
    pub points: f64,
}

/// The likeliest Elo ratings, with mean 0, searched for from `guess`. Everyone must have a meeting.
pub fn fit(mut meetings: Vec<Meeting>, guess: &[f64]) -> Vec<f64> {
    if !has_maximum(&meetings, guess.len()) {
        add_prior(&mut meetings, guess.len());
    }
    let mut ratings = guess.to_vec();
    for _ in 0..MAX_STEPS {
        let step = newton_step(&meetings, &ratings);
        let changes = meetings.iter().map(|m| (step[m.player] - step[m.opponent]).abs());
        let longest = changes.fold(0.0, f64::max);
        add_scaled(&mut ratings, &step, LONGEST_STEP / longest.max(LONGEST_STEP));
        if longest < SETTLED {
            break;
        }
    }
    let mean = ratings.iter().sum::<f64>() / ratings.len() as f64;
    ratings.iter().map(|rating| rating - mean).collect()
}

/// A maximum exists unless some group of players never dropped a point to the rest (Ford, 1957).
fn has_maximum(meetings: &[Meeting], players: usize) -> bool {
    let scored = meetings.iter().flat_map(|m| {
        let forward = (m.points > 0.0).then_some((m.player, m.opponent));
        forward.into_iter().chain((m.points < m.games).then_some((m.opponent, m.player)))
    });
    reaches_all(scored.clone(), players) && reaches_all(scored.map(|(a, b)| (b, a)), players)
}

fn reaches_all(links: impl Iterator<Item = (usize, usize)> + Clone, players: usize) -> bool {
    let mut reached: Vec<bool> = (0..players).map(|player| player == 0).collect();
    let mut growing = true;
    while std::mem::take(&mut growing) {
        for (from, to) in links.clone() {
            if reached[from] && !reached[to] {
                (reached[to], growing) = (true, true);
            }
        }
    }
    !reached.contains(&false)
}

/// Spreads about one imaginary draw a player evenly over the meetings.
fn add_prior(meetings: &mut [Meeting], players: usize) {
    let draws = players as f64 / (2 * meetings.len()) as f64;
    for meeting in meetings {
        meeting.games += draws;
        meeting.points += draws / 2.0;
    }
}

fn newton_step(meetings: &[Meeting], ratings: &[f64]) -> Vec<f64> {
    let mut gradient = vec![0.0; ratings.len()];
    let mut diagonal = vec![f64::EPSILON; ratings.len()];
    let mut curvatures = Vec::with_capacity(meetings.len());
    for &Meeting { player, opponent, games, points } in meetings {
        let expected = expected_score(ratings[player] - ratings[opponent]);
        let curvature = games * expected * (1.0 - expected) / ELO_PER_LOG_ODDS;
        gradient[player] += points - games * expected;
        gradient[opponent] -= points - games * expected;
        diagonal[player] += curvature;
        diagonal[opponent] += curvature;
        curvatures.push((player, opponent, curvature));
    }
    solve_symmetric(|step| hessian_times(&curvatures, step), &diagonal, gradient)
}

/// Multiplies by the Hessian of the negative log-likelihood, given as each meeting's curvature.
fn hessian_times(curvatures: &[(usize, usize, f64)], step: &[f64]) -> Vec<f64> {
    let mut product = vec![0.0; step.len()];
    for &(a, b, curvature) in curvatures {
        let term = curvature * (step[a] - step[b]);
        product[a] += term;
        product[b] -= term;
    }
    product
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_are_those_of_ordo_choix_and_scipy() {
        type Row = (char, char, f64, f64, f64, f64, f64);
        let mut table =
            csv::Reader::from_reader(&include_bytes!("../../../tests/data/ratings.csv")[..]);
        let mut expected = [f64::NAN; 5];
        let mut meetings = Vec::new();
        for row in table.deserialize::<Row>() {
            let (a, b, wins, draws, losses, a_elo, b_elo) = row.unwrap();
            let [player, opponent] = [a, b].map(|name| name as usize - 'A' as usize);
            (expected[player], expected[opponent]) = (a_elo, b_elo);
            let (games, points) = (wins + draws + losses, wins + draws / 2.0);
            meetings.push(Meeting { player, opponent, games, points });
        }
        for (found, expected) in fit(meetings, &[0.0; 5]).iter().zip(expected) {
            assert!((found - expected).abs() < 1e-5, "{found} is not {expected}");
        }
    }

    #[test]
    fn two_groups_joined_by_one_draw_settle_at_the_maximum() {
        let meeting = |player, opponent, games, points| Meeting { player, opponent, games, points };
        let meetings =
            vec![meeting(0, 1, 1e6, 5e5), meeting(2, 3, 1e6, 5e5), meeting(1, 2, 5000.5, 5000.0)];
        let ratings = fit(meetings, &[0.0; 4]);
        for (found, expected) in ratings.iter().zip([800.0, 800.0, -800.0, -800.0]) {
            assert!((found - expected).abs() < 1e-3, "{ratings:?}");
        }
    }
}
