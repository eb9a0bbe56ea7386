//! The table beside the live board, in the order of the report's.

use plylab_engine::board::Side;
use plylab_engine::rules::Outcome;
use plylab_report::{PlayerTotals, in_order};
use serde::Serialize;

#[derive(Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct StandingRow {
    /// Its place among the players as they were listed.
    pub player: usize,
    pub points: f64,
}

/// Best first. Each result is of a game between these players, top and then bottom.
pub fn standings(
    players: usize,
    results: impl Iterator<Item = ([usize; 2], Outcome)>,
) -> Vec<StandingRow> {
    let (mut totals, mut points) = (vec![PlayerTotals::default(); players], Vec::new());
    for (pair, Outcome { winner, reason }) in results {
        for side in Side::BOTH {
            let [player, opponent] = [side, side.other()].map(|side| pair[side.index()]);
            let half_points = winner.map_or(1, |winner| 2 * u64::from(winner == side));
            let own = &mut totals[player];
            own.half_points += half_points;
            own.score = own.half_points as f64 / 2.0;
            own.wins += u64::from(half_points == 2);
            own.forfeits += u64::from(half_points == 0 && reason.is_forfeit());
            points.push(([player, opponent], half_points));
        }
    }
    let row = |player: usize| StandingRow { player, points: totals[player].score };
    in_order(&totals, points).into_iter().map(row).collect()
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::Reason;

    use super::*;

    #[test]
    fn of_two_on_the_same_points_the_winner_of_their_game_comes_first() {
        let top_wins = Outcome { winner: Some(Side::Top), reason: Reason::Blocked };
        let games = [[1, 0], [0, 2], [0, 3], [1, 2], [3, 1], [2, 3]];
        let table = standings(4, games.into_iter().map(|pair| (pair, top_wins)));
        let table: Vec<_> = table.iter().map(|row| (row.player, row.points)).collect();
        assert_eq!(table, [(1, 2.0), (0, 2.0), (2, 1.0), (3, 1.0)]);
    }
}
