//! How long `plylab bot` may think, by what its referee has told it.

use std::time::Duration;

use super::protocol::Go;
use crate::{Bank, TimeControl};

/// The time for one move.
#[derive(Clone, Copy)]
pub struct GivenTime {
    /// The bot's clock, if the game has one.
    pub bank: Option<Bank>,
    /// What the referee suggests under a clock. Without one, it is all that the move may take.
    share: Duration,
    /// The most that the move may take, apart from the bank.
    limit: Option<Duration>,
    /// The games that this process is playing besides.
    other_games: u32,
}

impl GivenTime {
    /// `earlier` is the bot's clock at its last move in this game, and `limit` is any timeout.
    pub fn new(go: &Go, earlier: Option<Bank>, limit: Option<Duration>, other_games: u32) -> Self {
        // `go` does not say what the bank began with, but the game's first `go` shows it.
        let bank = go.clock.map(|clock| {
            let bank = earlier.map_or(clock.left, |earlier| earlier.control.bank);
            Bank { control: TimeControl { bank, increment: clock.increment }, left: clock.left }
        });
        Self { bank, share: go.time, limit, other_games }
    }

    /// The time within which the referee must have the move.
    pub fn allowed(&self) -> Duration {
        let given = self.bank.map_or(self.share, |bank| bank.left);
        self.limit.map_or(given, |limit| limit.min(given))
    }

    /// The safety margin: time left unused so that the move reaches the referee before the deadline.
    /// It grows with the other games, since they compete for the same cores.
    pub fn margin(&self) -> Duration {
        let time = self.allowed();
        let alone = (Duration::from_millis(8) + time / 32).min(Duration::from_millis(250));
        (alone + Duration::from_millis(8) * self.other_games).min(time / 2)
    }

    /// The most that it is safe to think for.
    pub fn safe(&self) -> Duration {
        self.allowed() - self.margin()
    }

    /// How long to think, for a player that gives every move the same.
    pub fn even_share(&self) -> Duration {
        self.share.min(self.safe())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::remote::protocol::RefereeMessage;

    fn given(times: &str, earlier: Option<Bank>, limit: Option<u64>, others: u32) -> GivenTime {
        let line = format!("go B:W21:B1 - {times}");
        let Some(Ok(RefereeMessage::Go(go))) = RefereeMessage::parse(&line) else { panic!() };
        GivenTime::new(&go, earlier, limit.map(Duration::from_millis), others)
    }

    #[test]
    fn nearly_all_of_the_time_is_used_but_never_all() {
        let used = |millis| given(millis, None, None, 0).even_share().as_micros().div_ceil(1000);
        assert_eq!(["10", "100", "1000", "5000", "60000"].map(used), [5, 89, 961, 4836, 59_750]);
        assert_eq!(given("1000", None, None, 10).margin().as_millis(), 119);
    }

    #[test]
    fn under_a_clock_only_the_bank_and_a_limit_are_deadlines() {
        let allowed = |limit| given("30 1000 10", None, limit, 0).allowed().as_millis();
        assert_eq!([None, Some(50), Some(5000)].map(allowed), [1000, 50, 1000]);
    }

    #[test]
    fn the_first_go_gives_the_time_control() {
        let first = given("30 1000 10", None, None, 0).bank;
        let later = given("9 300 10", first, None, 0).bank.unwrap();
        assert_eq!((later.control.to_string(), later.left.as_millis()), ("1s+10ms".into(), 300));
    }
}
