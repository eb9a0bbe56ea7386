//! Measures what searches cost: every player searches the same positions, at each depth.
//!
//! Its results folder has a `run.json` and `scripts/`, but no games.

mod budget;
mod meter;
mod positions;

use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use meter::SearchMeter;
use plylab_common::clock::Moment;
use plylab_engine::rules::Playout;
use plylab_engine::search::{Algorithm, Interrupt};
use plylab_play::{Entrant, Host, Keys};

use crate::folder::{Folder, Scripts};
use crate::record::{
    Contents, CostBudget, CostRecord, CostSeries, JobRecord, Manifest, SearchMethod,
};
use crate::{Event, Listener, Outlook, Plan, Runner, Stopped};

/// What a bot is told that it has for a move, unless it has a `time`.
const BOT_TIME: Duration = Duration::from_millis(200);
/// The record is saved no more often than this, since the shallow depths take no time at all.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);

/// What is asked of each script that has no `depth` or `algorithm` of its own.
pub struct CostOrder {
    /// In rising order.
    pub depths: Vec<u32>,
    pub algorithms: Vec<Algorithm>,
    pub budget: CostBudget,
}

/// Players that are loaded, and the positions that they are to search.
pub struct CostStudy {
    plan: Plan,
    record: CostRecord,
    playouts: Vec<Playout>,
}

impl CostStudy {
    /// It takes up to `wanted` positions, from games that begin with the plan's openings.
    pub fn new(
        mut plan: Plan,
        order: &CostOrder,
        wanted: usize,
        host: &Host,
        runner: &Runner,
    ) -> Result<Self> {
        let playouts = positions::sample(&plan.openings[0], wanted, host, runner)?;
        let players = plan.entrants[0].iter_mut().zip(&mut plan.manifest.variants[0].players);
        let mut series = Vec::new();
        for (player, (entrant, recorded)) in players.enumerate() {
            if entrant.searcher().is_some() {
                // The usual depth, and any time that was meant for bots, do not hold for it.
                let depth = entrant.spec().keys.depth;
                recorded.keys = Keys { depth, time: None, timeout: None, ..recorded.keys.clone() };
            } else if entrant.spec().who.is_bot() && recorded.keys.time.is_none() {
                *entrant = entrant.retimed(BOT_TIME, None);
                recorded.keys.time = entrant.config().stated.time;
            }
            series.extend(series_of(player, entrant, order));
        }
        let record = CostRecord {
            budget: order.budget,
            positions: playouts.iter().map(positions::describe).collect(),
            mean_moves: positions::mean_moves(&playouts),
            series,
        };
        Ok(Self { plan, record, playouts })
    }

    /// The same measurements again, for a plan that [repeats](Plan::repeating) a folder of them.
    pub fn repeating(plan: Plan, stored: &CostRecord) -> Result<Self> {
        let start = *plan.openings[0].playout(0).start();
        let start = Playout::new(plan.manifest.variants[0].rules, start);
        let playouts = stored.positions.iter().map(|it| positions::restore(it, &start));
        let playouts = playouts.collect::<Result<_>>()?;
        let afresh = |it: &CostSeries| CostSeries::new(it.player, it.method, it.depths.clone());
        let series = stored.series.iter().map(afresh).collect();
        let record = CostRecord { series, ..stored.clone() };
        Ok(Self { plan, record, playouts })
    }

    /// Measures into a results folder, which is still locked when it is given back.
    ///
    /// It uses one thread, since searches that run side by side slow each other down.
    pub fn measure<'a>(
        &mut self,
        out: &Path,
        interrupt: &Interrupt,
        listener: &'a dyn Listener,
    ) -> Result<Folder<'a>> {
        let folder = Folder::claim(out, listener)?;
        self.resume_or_set_aside(&folder, listener)?;
        folder.describe(&self.manifest(), &self.plan.scripts)?;
        let steps: usize = self.record.series.iter().map(CostSeries::steps_left).sum();
        let searches = (steps * self.playouts.len()) as u64;
        listener.hear(Event::Began { games: searches, outlook: Outlook::Searches });
        let measured = self.measure_the_rest(&folder, interrupt, listener);
        listener.hear(Event::Ended);
        folder.describe(&self.manifest(), &Scripts::new())?;
        if measured.as_ref().is_err_and(|error| error.is::<Stopped>()) {
            listener.note(&format!(
                "Interrupted. The finished depths are kept in {}. The same command resumes.",
                out.display()
            ));
        }
        measured.map(|()| folder)
    }

    fn resume_or_set_aside(&mut self, folder: &Folder<'_>, listener: &dyn Listener) -> Result<()> {
        let Some(stored) = folder.record()? else { return Ok(()) };
        let is_same_study = stored.manifest.difference(&self.manifest()).is_none();
        match stored.manifest.contents() {
            Contents::Measurements(so_far) if is_same_study && !so_far.is_finished() => {
                listener.note("Resuming, with the depths that were finished.");
                self.record = so_far.clone();
            }
            _ => {
                let place = folder.set_aside()?;
                listener.note(&format!("The earlier results are kept in {}.", place.display()));
            }
        }
        Ok(())
    }

    fn measure_the_rest(
        &mut self,
        folder: &Folder<'_>,
        interrupt: &Interrupt,
        listener: &dyn Listener,
    ) -> Result<()> {
        let mut meter =
            SearchMeter::new(&self.playouts, self.plan.manifest.seed, interrupt, listener);
        let mut saved = Moment::now();
        let scripts_deadline = saved + self.record.time_left();
        while let Some(next) = self.record.next_series() {
            let series = &self.record.series[next];
            let entrant = &self.plan.entrants[0][series.player];
            let deadline = match series.method {
                SearchMethod::Script(_) => scripts_deadline,
                _ => Moment::now() + self.record.time_for(entrant),
            };
            let measured = match self.record.obstacle(series, deadline - Moment::now()) {
                Some(shortfall) => Err(shortfall),
                None => meter.measure(entrant, series, deadline)?,
            };
            match measured {
                Ok(measurement) => self.record.series[next].measured.push(measurement),
                Err(shortfall) => self.record.series[next].shortfall = Some(shortfall),
            }
            if saved.elapsed() >= SAVE_INTERVAL {
                folder.describe(&self.manifest(), &Scripts::new())?;
                saved = Moment::now();
            }
        }
        Ok(())
    }

    /// What it has measured so far.
    pub fn record(&self) -> &CostRecord {
        &self.record
    }

    /// As its folder stores it, with those measurements.
    pub fn manifest(&self) -> Manifest {
        Manifest { job: Some(JobRecord::Cost(self.record.clone())), ..self.plan.manifest.clone() }
    }
}

fn series_of(player: usize, entrant: &Entrant, order: &CostOrder) -> Vec<CostSeries> {
    if entrant.searcher().is_none() {
        let method = if entrant.mcts().is_some() { SearchMethod::Mcts } else { SearchMethod::Bot };
        return vec![CostSeries::new(player, method, Vec::new())];
    }
    let own = &entrant.spec().keys;
    let depths = own.depth.map_or_else(|| order.depths.clone(), |depth| vec![depth]);
    let algorithms = own.algorithm.map_or_else(|| order.algorithms.clone(), |only| vec![only]);
    let series = |it| CostSeries::new(player, SearchMethod::Script(it), depths.clone());
    algorithms.into_iter().map(series).collect()
}
