//! Whether an earlier game is one that the new settings could have given, and whether they must.

use std::path::Path;
use std::time::Duration;

use plylab_common::limits;
use plylab_common::text::LOST_LETTER;
use plylab_engine::board::Side;
use plylab_engine::rules::Reason;
use plylab_play::{Keys, TimeControl};

use super::Obstacle;
use super::matching::{Identities, Identity};
use crate::record::{Fixture, GameRecord, Manifest, PlayerRecord};

/// Which games of earlier results are not played again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reuse {
    Nothing,
    /// Those that would come out the same.
    #[default]
    Repeatable,
    /// All those between unchanged players, even if a clock or a bot might decide them otherwise.
    Unchanged,
}

/// Two players of an earlier game, and those who now take their sides.
pub struct Succession<'a> {
    /// The earlier one, then the new.
    manifests: [&'a Manifest; 2],
    variants: [usize; 2],
    /// Top, then bottom.
    seats: [Seat<'a>; 2],
}

struct Seat<'a> {
    /// Its place among the new players.
    player: usize,
    was: &'a PlayerRecord,
    is: &'a PlayerRecord,
    /// The earlier one, then the new.
    identities: [&'a Identity; 2],
}

impl<'a> Succession<'a> {
    /// Each argument is the earlier one, then the new.
    pub fn new(
        manifests: [&'a Manifest; 2],
        identities: &'a [Identities; 2],
        games: [&Fixture; 2],
    ) -> Self {
        let seat = |side: Side| {
            let record = |age: usize| {
                &manifests[age].variants[games[age].variant].players[games[age].player(side)]
            };
            let identities = [0, 1].map(|age| identities[age].of(games[age])[side.index()]);
            Seat { player: games[1].player(side), was: record(0), is: record(1), identities }
        };
        Self { manifests, variants: games.map(|game| game.variant), seats: Side::BOTH.map(seat) }
    }

    /// Whether the program, the game and the players are as they were.
    pub fn check_unchanged(&self) -> Result<(), Obstacle> {
        let [old, new] = self.manifests;
        require(old.version == new.version, Obstacle::Version)?;
        require(old.seed == new.seed, Obstacle::Seed)?;
        let [old_rules, new_rules] =
            [0, 1].map(|age| &self.manifests[age].variants[self.variants[age]].rules);
        require(old_rules == new_rules, Obstacle::Rules)?;
        self.seats.iter().try_for_each(|&Seat { player, identities: [was, is], .. }| {
            require(is.code.is_some(), Obstacle::Unknown(player))?;
            require(was.code == is.code, Obstacle::Code(player))?;
            require(was.settings == is.settings, Obstacle::Settings(player))
        })
    }

    /// For a pairing that is unchanged. `turn` is the side to move after the opening.
    pub fn check_game(&self, game: &GameRecord, turn: Side, reuse: Reuse) -> Result<(), Obstacle> {
        let sides =
            Side::BOTH.map(|side| (&self.seats[side.index()], Timing::of(game, side, turn)));
        require(sides.iter().all(|(seat, timing)| seat.could_take(timing)), Obstacle::TimeLimit)?;
        if let Some(winner) = game.outcome.winner {
            require(self.seats[winner.other().index()].reads_alike(game), Obstacle::Error)?;
        }
        let is_by_bot = self.seats.iter().any(|seat| !seat.is.is_run_by_plylab());
        let is_by_clock = sides.iter().any(|(seat, timing)| seat.felt_the_clock(timing));
        if is_by_clock {
            // The interpreter is far slower, so the clock would be felt elsewhere.
            self.seats.iter().try_for_each(|Seat { player, was, is, .. }| {
                let [was, is] = [was, is].map(|it| it.script.as_ref().map(|copy| copy.compiled));
                require(was == is, Obstacle::Settings(*player))
            })?;
        }
        require(reuse == Reuse::Unchanged || !is_by_bot, Obstacle::Bot)?;
        require(reuse == Reuse::Unchanged || !is_by_clock, Obstacle::Clock)
    }
}

impl Seat<'_> {
    /// Whether its moves could have taken as long under the new limits, with the same result.
    fn could_take(&self, timing: &Timing) -> bool {
        let keys = [&self.was.keys, &self.is.keys];
        let [old_timeout, timeout] = keys.map(Keys::move_timeout);
        let [old_clock, clock] = keys.map(Keys::time_control);
        if timing.forfeit == Some(Reason::Timeout) {
            return (old_timeout, old_clock) == (timeout, clock);
        }
        let fits_timeout = |new| old_timeout.is_some_and(|old| old <= new) || timing.slowest < new;
        let fits_clock = |new: TimeControl| {
            old_clock.is_some_and(|old| old.bank <= new.bank && old.increment <= new.increment)
                || timing.total < new.bank
        };
        timeout.is_none_or(fits_timeout) && clock.is_none_or(fits_clock)
    }

    /// Whether a faster or a slower machine might have played otherwise, in a game that went as
    /// this one did.
    fn felt_the_clock(&self, timing: &Timing) -> bool {
        let was_stopped = match timing.forfeit {
            Some(Reason::Timeout) => true,
            Some(Reason::ScriptError) => timing.slowest >= limits::SCRIPT_CALL_TIME,
            _ => false,
        };
        let keys = &self.is.keys;
        let is_paced = keys.is_timed() && !keys.has_fixed_work();
        was_stopped || is_paced || keys.limits().time.is_some_and(|time| timing.slowest >= time)
    }

    /// A forfeit's detail names the loser's file, and a bot's may name its folder too.
    fn reads_alike(&self, game: &GameRecord) -> bool {
        let Self { was, is, .. } = self;
        let has_same_names = Path::new(&was.who).file_name() == Path::new(&is.who).file_name()
            && (is.is_run_by_plylab() || was.who == is.who || was.name == is.name);
        let is_silent = game.detail.is_empty() && game.log.is_empty();
        is_silent || has_same_names && !game.detail.contains(LOST_LETTER)
    }
}

/// How one side used its time in a game.
struct Timing {
    total: Duration,
    /// None of its moves took longer.
    slowest: Duration,
    /// How it forfeited, if it did.
    forfeit: Option<Reason>,
}

impl Timing {
    fn of(game: &GameRecord, side: Side, turn: Side) -> Self {
        let total = game.costs[side.index()].ms;
        let own = || game.move_ms.iter().copied().skip(usize::from(side != turn)).step_by(2);
        // What is not listed went on a move that forfeited, or on all, if no times were kept.
        let slowest = own().fold(total - own().sum::<f64>(), f64::max);
        let [total, slowest] = [total, slowest].map(|ms| Duration::from_secs_f64(ms / 1e3));
        let reason = Some(game.outcome.reason).filter(|reason| reason.is_forfeit());
        Self { total, slowest, forfeit: reason.filter(|_| game.outcome.winner != Some(side)) }
    }
}

fn require(condition: bool, obstacle: Obstacle) -> Result<(), Obstacle> {
    if condition { Ok(()) } else { Err(obstacle) }
}
