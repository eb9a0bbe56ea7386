//! The one runner: plays games on every thread, and hands each to a sink as it ends.

use std::collections::HashMap;
use std::num::NonZero;
use std::ops::ControlFlow;
use std::sync::Mutex;

use anyhow::{Context, Result};
use plylab_common::limits;
use plylab_common::text::parse_whole;
use plylab_engine::board::Side;
use plylab_engine::search::Interrupt;
use plylab_play::{Entrant, FinishedGame, GameSetup, Observer, Unobserved, play_game};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::queue::Queue;
use super::{Openings, locked};
use crate::stats::{PairScore, score};

pub struct Runner {
    pool: ThreadPool,
    interrupt: Interrupt,
    /// Ask again after an illegal move.
    pub retry: bool,
}

/// One opening between two players.
#[derive(Clone, Copy)]
pub struct Duel<'a> {
    /// Top, then bottom; in the second game of a pair they change sides.
    pub entrants: [&'a Entrant; 2],
    pub openings: &'a Openings,
    /// An index into `openings`.
    pub opening: usize,
}

/// Both games of a [`Duel`].
pub struct FinishedPair {
    /// The duel's place among those given, from 0.
    pub index: usize,
    /// The game with the first entrant on top, then the other.
    pub games: [FinishedGame; 2],
}

impl FinishedPair {
    /// As the first entrant sees it.
    pub fn score(&self) -> PairScore {
        let [as_top, as_bottom] = &self.games;
        PairScore(score(as_top.outcome, Side::Top), score(as_bottom.outcome, Side::Bottom))
    }
}

impl Runner {
    /// By default there is a thread for each core that Slurm, or else the system, grants.
    pub fn new(threads: Option<u16>, interrupt: Interrupt) -> Result<Self> {
        const SLURM: &str = "SLURM_CPUS_ON_NODE";
        let threads = match (threads, std::env::var(SLURM)) {
            (Some(threads), _) => threads.into(),
            (None, Ok(cpus)) if !cpus.is_empty() => {
                parse_whole(SLURM, &cpus, 1..=limits::THREADS)?.into()
            }
            (None, _) => std::thread::available_parallelism().map_or(1, NonZero::get),
        };
        let pool = (ThreadPoolBuilder::new().num_threads(threads).stack_size(limits::STACK_BYTES))
            .build()
            .with_context(|| format!("cannot start {threads} threads"))?;
        Ok(Self { pool, interrupt, retry: false })
    }

    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// Does other parallel work on the same threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        self.pool.install(work)
    }

    /// Plays each duel from both sides, in memory. Pairs reach the sink in the order that they end.
    ///
    /// An interrupt ends it early, without an error; so does a sink that breaks.
    pub fn play_pairs<'a>(
        &self,
        duels: impl Iterator<Item = Duel<'a>> + Send,
        sink: impl FnMut(FinishedPair) -> Result<ControlFlow<()>> + Send,
    ) -> Result<()> {
        let games = duels.enumerate().flat_map(|(index, duel)| {
            let swapped = Duel { entrants: [duel.entrants[1], duel.entrants[0]], ..duel };
            [((index, Side::Top), duel), ((index, Side::Bottom), swapped)]
        });
        let state = Mutex::new((HashMap::new(), sink));
        self.play(games, |(index, side), game| {
            let (halves, sink) = &mut *locked(&state);
            let Some(other) = halves.remove(&index) else {
                halves.insert(index, game);
                return Ok(ControlFlow::Continue(()));
            };
            let games = if side.is_top() { [game, other] } else { [other, game] };
            sink(FinishedPair { index, games })
        })
    }

    /// Plays one game of each duel. Games under way when the sink breaks or fails still reach it.
    pub fn play<'a, L: Send>(
        &self,
        games: impl Iterator<Item = (L, Duel<'a>)> + Send,
        sink: impl Fn(L, FinishedGame) -> Result<ControlFlow<()>> + Sync,
    ) -> Result<()> {
        let queue = Queue::new(games.map(|job| {
            let needs = job.1.entrants.map(sole_use);
            (job, needs)
        }));
        let work = || {
            let games = std::iter::from_fn(|| queue.take());
            for ((label, duel), _booking) in games {
                if self.play_one(duel, &mut Unobserved, |game| sink(label, game))?.is_break() {
                    queue.close();
                }
            }
            Ok(())
        };
        self.pool.broadcast(|_| work().inspect_err(|_| queue.close())).into_iter().collect()
    }

    /// Plays a game on this thread, and breaks if it is interrupted.
    pub(super) fn play_one(
        &self,
        Duel { entrants, openings, opening }: Duel<'_>,
        observer: &mut dyn Observer,
        sink: impl FnOnce(FinishedGame) -> Result<ControlFlow<()>>,
    ) -> Result<ControlFlow<()>> {
        if self.interrupt.is_raised() {
            return Ok(ControlFlow::Break(()));
        }
        let (opening, seed) = (openings.playout(opening), openings.seed(opening));
        let (retry, interrupt) = (self.retry, &self.interrupt);
        play_game(GameSetup { opening, entrants, seed, retry, interrupt }, observer)?
            .map_or(Ok(ControlFlow::Break(())), sink)
    }
}

/// The person, address or trace file that a player cannot share with another game.
fn sole_use(entrant: &Entrant) -> Option<String> {
    entrant.is_exclusive().then(|| match &entrant.config().trace {
        Some(file) => file.display().to_string(),
        None => entrant.spec().who.to_string(),
    })
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::rules_with;
    use plylab_play::{Host, Keys, Loader, PlayerSpec, Venue};
    use plylab_script::Backend;

    use super::*;

    /// Each pair's index and half-points, in order, until `enough` have ended.
    fn pairs(threads: u16, enough: usize) -> Vec<(usize, u8)> {
        let rules = rules_with("game=hexapawn size=5");
        let mut loader =
            Loader::new(&Host::for_tests(), rules, Keys::default(), Backend::Auto, Venue::Lab);
        let [strong, weak] = ["material,depth=3", "random"]
            .map(|player| loader.load(&PlayerSpec::parse(player).unwrap(), &drop).unwrap());
        let openings = &Openings::auto(rules, rules.start(), 1, 30).unwrap();
        let duels = (10..30).map(|opening| Duel { entrants: [&strong, &weak], openings, opening });
        let mut found = Vec::new();
        let sink = |pair: FinishedPair| {
            found.push((pair.index, pair.score().half_points()));
            Ok(if found.len() < enough {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        };
        Runner::new(Some(threads), Interrupt::default()).unwrap().play_pairs(duels, sink).unwrap();
        found.sort_unstable();
        found
    }

    #[test]
    fn pairs_are_scored_for_the_first_entrant_alike_on_any_threads() {
        let all = pairs(1, usize::MAX);
        assert!(all.iter().map(|&(index, _)| index).eq(0..20));
        assert!(all.iter().map(|&(_, points)| points).sum::<u8>() > 50, "{all:?}");
        assert_eq!(pairs(4, usize::MAX), all);
        assert_eq!(pairs(1, 3), all[..3]);
    }
}
