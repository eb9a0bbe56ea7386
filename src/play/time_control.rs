//! Game clocks: a bank of time for the whole game, to which each move may add.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use plylab_common::text::{format_duration, parse_duration};
use plylab_engine::board::Word;
use plylab_engine::rules::Playout;

/// A fair share supposes that the mover has this many moves to make, unless the game must end sooner.
const MOVES_TO_GO: u32 = 30;
/// The most that is kept back for the system's delays.
const LARGEST_RESERVE: Duration = Duration::from_millis(500);
/// Once only the reserve is left, a move still gets this part of it.
const RESERVE_SHARES: u32 = 200;

/// The time that a side starts with, and what it gains after each of its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TimeControl {
    pub bank: Duration,
    pub increment: Duration,
}

impl TimeControl {
    /// About how long an early move takes.
    pub fn usual_share(self) -> Duration {
        Bank::new(self).share(MOVES_TO_GO)
    }

    /// All the time that a side can take over so many moves.
    pub fn total(self, moves: u32) -> Duration {
        self.bank + self.increment * moves
    }
}

impl FromStr for TimeControl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = || {
            let (bank, increment) = text.split_once('+').unwrap_or((text, "0"));
            let number = increment.trim_end_matches(char::is_alphabetic).trim();
            let is_zero = number.parse() == Ok(0.0);
            let increment = if is_zero { Duration::ZERO } else { parse_duration(increment)? };
            anyhow::Ok(Self { bank: parse_duration(bank)?, increment })
        };
        read().context("a clock is a bank and any increment, such as 2m or 1m+1s")
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spelt = |time: Duration| match time.as_secs() {
            seconds @ 60..3600 if time == Duration::from_mins(seconds / 60) => {
                format!("{}m", seconds / 60)
            }
            _ => format_duration(time),
        };
        f.write_str(&spelt(self.bank))?;
        if self.increment.is_zero() { Ok(()) } else { write!(f, "+{}", spelt(self.increment)) }
    }
}

/// One side's clock, during a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bank {
    pub control: TimeControl,
    pub left: Duration,
}

impl Bank {
    pub fn new(control: TimeControl) -> Self {
        Self { control, left: control.bank }
    }

    /// The clock after it has run for `time`.
    pub fn less(self, time: Duration) -> Self {
        Self { left: self.left.saturating_sub(time), ..self }
    }

    /// The clock after a move that took `time`. The increment comes only once the move is made.
    pub fn after_move(self, time: Duration) -> Self {
        Self { left: self.less(time).left + self.control.increment, ..self }
    }

    /// What the side to move can spend on this move and on each later one, and never run out.
    pub fn fair_share(self, game: &Playout) -> Duration {
        self.share(most_moves_left(game).map_or(MOVES_TO_GO, |moves| moves.min(MOVES_TO_GO)))
    }

    /// An equal part of the spare time for each of `moves`, with three quarters of the increment.
    /// The last quarter pays for the delays of each move.
    pub(crate) fn share(self, moves: u32) -> Duration {
        let share = self.spare() / moves.max(1) + self.control.increment * 3 / 4;
        share.max(self.left / RESERVE_SHARES).min(self.most_for_one_move())
    }

    pub(crate) fn most_for_one_move(self) -> Duration {
        (self.spare() / 2).max(self.left / RESERVE_SHARES)
    }

    /// What is left beyond a reserve, from which the system's delays are paid.
    fn spare(self) -> Duration {
        self.left.saturating_sub((self.control.bank / 10).min(LARGEST_RESERVE))
    }
}

/// As a clock's face shows it: `1:58.2`, or `0:00.34` in the last ten seconds. It never rounds up.
impl fmt::Display for Bank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (seconds, millis) = (self.left.as_secs(), self.left.subsec_millis());
        match seconds {
            0..10 => write!(f, "0:{seconds:02}.{:02}", millis / 10),
            _ => write!(f, "{}:{:02}.{}", seconds / 60, seconds % 60, millis / 100),
        }
    }
}

/// The moves that the side to move has left, in a game that ends at a fixed ply or fills its board.
pub(crate) fn most_moves_left(game: &Playout) -> Option<u32> {
    game.plies_left().or_else(|| empty_squares(game)).map(|plies| plies.div_ceil(2))
}

/// In a game that fills its board.
pub(crate) fn empty_squares(game: &Playout) -> Option<u32> {
    let rules = game.rules();
    let empty = || rules.geometry().square_count() - game.position().occupied().count();
    rules.properties().places_pieces().then(empty)
}

/// The time within which an answer must come, and the rule that sets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Deadline {
    Timeout(Duration),
    Bank(Bank),
}

impl Deadline {
    /// How the detail of a game that was lost on its clock begins.
    pub const CLOCK_RAN_OUT: &str = "the clock ran out";

    /// Whichever comes sooner.
    pub fn sooner(timeout: Option<Duration>, bank: Option<Bank>) -> Option<Self> {
        match (timeout, bank) {
            (Some(time), Some(bank)) if time < bank.left => Some(Self::Timeout(time)),
            (_, Some(bank)) => Some(Self::Bank(bank)),
            (_, None) => timeout.map(Self::Timeout),
        }
    }

    pub fn time(self) -> Duration {
        match self {
            Self::Timeout(time) => time,
            Self::Bank(bank) => bank.left,
        }
    }

    /// Why a game was lost, when the answer that was `wanted`, such as "move", came too late.
    pub fn missed(self, wanted: &str) -> String {
        match self {
            Self::Timeout(time) => format!("no {wanted} within {}", format_duration(time)),
            Self::Bank(bank) => format!(
                "{}: no {wanted} in the {bank} that was left of {}",
                Self::CLOCK_RAN_OUT,
                bank.control
            ),
        }
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::rules_with;

    use super::*;

    fn bank(control: &str) -> Bank {
        Bank::new(control.parse().unwrap())
    }

    fn start(rules: &str) -> Playout {
        let rules = rules_with(rules);
        Playout::new(rules, rules.start())
    }

    #[test]
    fn usual_spellings_agree() {
        for (given, spelt) in [
            ("2m", "2m"),
            ("120 s + 0", "2m"),
            ("2min+0s", "2m"),
            ("1M + 1000ms", "1m+1s"),
            ("1.5m+.5s", "90s+500ms"),
            ("1h", "1h"),
        ] {
            assert_eq!(given.parse::<TimeControl>().unwrap().to_string(), spelt);
        }
        for given in ["", "120", "1m+1", "1m+", "+1s", "0s+1s", "1m+1s+1s", "25h", "1m+-1s"] {
            assert!(given.parse::<TimeControl>().is_err(), "{given}");
        }
    }

    #[test]
    fn a_move_is_charged_before_its_increment_is_added() {
        let after = |millis| bank("1m+2s").after_move(Duration::from_millis(millis)).to_string();
        assert_eq!([0, 2_750, 59_661].map(after), ["1:02.0", "0:59.2", "0:02.33"]);
    }

    #[test]
    fn a_fair_share_is_larger_where_the_game_must_end_sooner() {
        let share = |control, rules| bank(control).fair_share(&start(rules)).as_millis();
        assert_eq!(share("1s", ""), 30);
        assert_eq!(share("1s+40ms", ""), 60);
        assert_eq!(share("1s", "ending=competition max_plies=5"), 300);
        assert_eq!(share("1s", "game=connect4 size=6"), 50);
        assert_eq!(share("1s+1h", ""), 450);
    }

    #[test]
    fn fair_shares_last_a_long_game_though_every_move_is_delayed() {
        for (control, delay) in [("1s+10ms", 2_000), ("1s", 100), ("2m", 1_000), ("10ms+1s", 900)] {
            let (mut bank, game) = (bank(control), start(""));
            for _ in 0..300 {
                let time = bank.fair_share(&game) + Duration::from_micros(delay);
                assert!(time < bank.left, "{control}");
                bank = bank.after_move(time);
            }
        }
    }
}
