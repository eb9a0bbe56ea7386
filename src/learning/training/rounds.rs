//! How a budget of games is spent.

/// The rounds of self-play. An untrained script plays poorly, so its first rounds are short.
#[derive(Clone, Copy)]
pub struct Rounds {
    pub games: u64,
    pub count: u64,
    /// The games played grow as the number of rounds to this power.
    power: u32,
}

const MOST: u64 = 20;

impl Rounds {
    pub fn new(games: u64, is_trained: bool) -> Self {
        let count = (games / 250).isqrt().clamp(1, MOST);
        Self { games, count, power: if is_trained { 1 } else { 3 } }
    }

    /// The games that have been played at the end of this many rounds.
    pub fn games_after(self, rounds: u64) -> u64 {
        self.games * rounds.pow(self.power) / self.count.pow(self.power)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_round_has_games_and_all_keep_to_the_budget() {
        for games in [2, 30, 999, 1_000, 40_000, 225_000, plylab_common::limits::GAMES] {
            for rounds in [false, true].map(|is_trained| Rounds::new(games, is_trained)) {
                let ends: Vec<_> =
                    (0..=rounds.count).map(|done| rounds.games_after(done)).collect();
                assert!(ends.is_sorted_by(|a, b| a < b), "{ends:?}");
                assert_eq!(ends.last(), Some(&games));
            }
        }
    }
}
