//! One measurement: one player's search of every position.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use plylab_common::clock::Moment;
use plylab_common::limits;
use plylab_engine::mcts::{MctsLimits, MctsResult};
use plylab_engine::rules::Playout;
use plylab_engine::search::{Interrupt, Limits, SearchRequest, SearchResult, SearchSettings};
use plylab_play::bots::{BotMove, ask};
use plylab_play::{Entrant, Forfeit, Searcher};
use plylab_script as script;

use crate::record::{CostSeries, Measurement, SearchMethod, Shortfall};
use crate::{Event, Listener, Stopped};

/// A search that is shorter than this is timed several times, and its best time counts. One pause
/// of the system's would otherwise swamp it.
const SHORT_SEARCH: Duration = Duration::from_millis(10);
const TIMINGS: usize = 3;

/// One search's counts, or its player's failure.
type Attempt = Result<Measurement, Forfeit>;

pub struct SearchMeter<'a> {
    playouts: &'a [Playout],
    /// Every search has the same, so that `plylab search` can repeat any one of them.
    seed: u64,
    interrupt: &'a Interrupt,
    listener: &'a dyn Listener,
    /// The players whose failure has been shown in full.
    failed: HashSet<usize>,
}

impl<'a> SearchMeter<'a> {
    pub fn new(
        playouts: &'a [Playout],
        seed: u64,
        interrupt: &'a Interrupt,
        listener: &'a dyn Listener,
    ) -> Self {
        Self { playouts, seed, interrupt, listener, failed: HashSet::new() }
    }

    /// The next measurement of a series. It is over all the positions, or there is none.
    pub fn measure(
        &mut self,
        entrant: &Entrant,
        series: &CostSeries,
        deadline: Moment,
    ) -> Result<Result<Measurement, Shortfall>> {
        let mut each = Vec::new();
        for (number, playout) in (1..).zip(self.playouts) {
            let attempt = self.search(entrant, series, playout, deadline - Moment::now())?;
            // Either of these cuts a search short, and may make its script fail.
            ensure!(!self.interrupt.is_raised(), Stopped);
            if Moment::now() >= deadline {
                return Ok(Err(Shortfall::Time));
            }
            match attempt {
                Ok(measurement) => each.push(measurement),
                Err(forfeit) => return Ok(Err(self.failure(entrant, series, number, forfeit))),
            }
            self.listener.hear(Event::Searched);
        }
        if !matches!(series.method, SearchMethod::Bot) {
            for index in paused(&each) {
                let (playout, time_left) = (&self.playouts[index], deadline - Moment::now());
                if let Ok(again) = self.search(entrant, series, playout, time_left)? {
                    keep_best_time(&mut each[index], &again);
                }
            }
        }
        Ok(Ok(each.into_iter().reduce(Measurement::plus).unwrap_or_default()))
    }

    fn failure(
        &mut self,
        entrant: &Entrant,
        series: &CostSeries,
        position: usize,
        forfeit: Forfeit,
    ) -> Shortfall {
        let Forfeit { reason, detail, failure, log } = &forfeit;
        if (failure.is_some() || !log.is_empty()) && self.failed.insert(series.player) {
            let in_full = failure.as_ref().map_or(forfeit.to_string(), ToString::to_string);
            self.listener.note(&format!("{} failed:\n{in_full}", entrant.name()));
        }
        let cause = if detail.is_empty() { reason.name() } else { detail.as_str() };
        Shortfall::Failure(format!("in position {position}, {cause}"))
    }

    fn search(
        &self,
        entrant: &Entrant,
        series: &CostSeries,
        playout: &Playout,
        time_left: Duration,
    ) -> Result<Attempt> {
        match series.method {
            SearchMethod::Script(algorithm) => {
                let own = entrant.searcher().context("only a script has an algorithm")?;
                let limits = Limits::depth(series.measured.len() as u32 + 1);
                let settings = SearchSettings { algorithm, limits, ..own.settings };
                let searcher = Searcher { settings, ..own.clone() };
                best_timed(|| self.by_script(&searcher, playout, time_left))
            }
            SearchMethod::Mcts => {
                best_timed(|| self.by_playouts(entrant, playout, time_left).map(Ok))
            }
            SearchMethod::Bot => {
                let reply = ask(entrant, playout, self.seed, self.interrupt)?.ok_or(Stopped)?;
                Ok(reply.map(as_reported))
            }
        }
    }

    /// With a new engine, which remembers nothing of any other position.
    fn by_script(&self, searcher: &Searcher, playout: &Playout, time: Duration) -> Result<Attempt> {
        let mut player = searcher.player(playout.position().turn, self.seed);
        let cutoff = Some(time);
        let request = SearchRequest { cutoff, ..SearchRequest::new(playout, self.interrupt) };
        let search = || script::within(cutoff, || player.search(request));
        let SearchResult { nodes, evals, cutoffs, elapsed, .. } =
            match script::until(self.interrupt, search)? {
                Ok(found) => found,
                Err(failure) => return Ok(Err(failure.into())),
            };
        Ok(Ok(Measurement {
            depth: searcher.settings.limits.depth,
            nodes: Some(nodes),
            evals: Some(evals),
            cutoffs: Some(cutoffs),
            fallbacks: player.take_fallbacks(),
            nanoseconds: elapsed.as_nanos() as u64,
        }))
    }

    /// Its playouts count as its evaluations, as they do in a game.
    fn by_playouts(
        &self,
        entrant: &Entrant,
        playout: &Playout,
        time_left: Duration,
    ) -> Result<Measurement> {
        let settings = entrant.mcts().context("only `mcts` searches by playouts")?;
        let time = Some(settings.limits.time.map_or(time_left, |own| own.min(time_left)));
        let limits = MctsLimits { time, ..settings.limits };
        let MctsResult { nodes, playouts, elapsed, .. } =
            settings.engine(playout.rules(), self.seed).search(playout, limits, self.interrupt)?;
        Ok(Measurement {
            nodes: Some(nodes),
            evals: Some(playouts),
            nanoseconds: elapsed.as_nanos() as u64,
            ..Measurement::default()
        })
    }
}

fn best_timed(search: impl Fn() -> Result<Attempt>) -> Result<Attempt> {
    let mut attempt = search()?;
    for _ in 1..TIMINGS {
        if let Ok(best) = &mut attempt
            && best.time() < SHORT_SEARCH
            && let Ok(again) = search()?
        {
            keep_best_time(best, &again);
        }
    }
    Ok(attempt)
}

/// A search that a clock cut short did other work, so its time does not count.
fn keep_best_time(best: &mut Measurement, again: &Measurement) {
    if again.nodes == best.nodes {
        best.nanoseconds = best.nanoseconds.min(again.nanoseconds);
    }
}

/// The searches that seem long only because the system paused them, and so were timed just once:
/// at the median time for a node they would have been short, and they took over twice that.
fn paused(searches: &[Measurement]) -> Vec<usize> {
    let nodes = |search: &Measurement| search.nodes.unwrap_or(1).max(1) as f64;
    let mut paces: Vec<_> = searches.iter().map(|it| it.time().as_secs_f64() / nodes(it)).collect();
    paces.sort_by(f64::total_cmp);
    let was_paused = |search: &Measurement| {
        let expected = Duration::from_secs_f64(paces[(paces.len() - 1) / 2] * nodes(search));
        expected < SHORT_SEARCH && search.time() >= SHORT_SEARCH.max(2 * expected)
    };
    (0..searches.len()).filter(|&index| was_paused(&searches[index])).collect()
}

fn as_reported(BotMove { info, .. }: BotMove) -> Measurement {
    Measurement {
        depth: info.reported_depth.filter(|depth| (1..=limits::COST_DEPTH).contains(depth)),
        nodes: info.nodes,
        nanoseconds: info.elapsed.as_nanos() as u64,
        ..Measurement::default()
    }
}

#[test]
fn only_a_short_search_that_was_paused_is_timed_again() {
    let search = |(nodes, ms): (u64, u64)| Measurement {
        nodes: Some(nodes),
        nanoseconds: ms * 1_000_000,
        ..Measurement::default()
    };
    let searches = [(1_000, 1), (1_000, 38), (2_000, 2), (50_000, 50), (9_000, 11), (3_000, 3)];
    assert_eq!(paused(&searches.map(search)), [1]);
    assert!(paused(&[]).is_empty());
}
