//! The script that made a move, asked what it saw.

use anyhow::Result;
use plylab_engine::rules::{Move, Playout};
use plylab_engine::search::{Failure, Interrupt, Limits, SearchRequest, SearchResult};
use plylab_play::Searcher;
use plylab_script::Backend;

use super::judge::{Judging, search};
use super::{JudgedMove, Outlook};

/// The plies further that a script looks, to tell its horizon from its judgement.
const DEEPER: u32 = 4;
/// About how much those plies multiply a search.
const DEEPER_GROWTH: u64 = 30;
/// The most nodes for that look. Beyond them it goes as deep as it can.
const MOST_NODES: u64 = 2_000_000;
/// About how many compiled nodes an interpreted one costs.
const INTERPRETED_COST: u64 = 200;

#[derive(Clone)]
pub struct Author {
    searcher: Searcher,
    /// Names it on a command line, from the results folder.
    pub(super) script: String,
}

impl Author {
    /// A player who went by the clock is given the nodes that it reached, so that it repeats.
    pub fn new(mut searcher: Searcher, script: String, nodes_a_move: u64) -> Self {
        let limits = &mut searcher.settings.limits;
        if limits.time.take().is_some() && limits.fixed_depth().is_none() {
            limits.nodes = Some(nodes_a_move.max(1));
        }
        Self { searcher: Searcher { cutoff: None, trace: None, ..searcher }, script }
    }

    /// About how many compiled nodes it takes to question a player who searched these.
    pub fn cost(nodes: u64, is_compiled: bool) -> f64 {
        4.0 * nodes as f64 * if is_compiled { 1.0 } else { INTERPRETED_COST as f64 }
    }

    /// Its own search, of one move or of all. `None` if the script fails, as it may in a position
    /// that its game never led it to.
    pub(super) fn think(
        &self,
        playout: &Playout,
        only: Option<&Move>,
        interrupt: &Interrupt,
    ) -> Result<Option<SearchResult>> {
        let mut player = self.searcher.player(playout.position().turn, 0);
        match search(&mut player, SearchRequest { only, ..SearchRequest::new(playout, interrupt) })
        {
            Err(error) if error.is::<Failure>() => Ok(None),
            found => found.map(Some),
        }
    }

    /// The depth at which it prefers a move that saves at least half of what `made` threw away.
    pub(super) fn avoids_at(
        &self,
        (playout, made): (&Playout, &Move),
        judged: &JudgedMove,
        judging: &mut Judging<'_>,
        interrupt: &Interrupt,
    ) -> Result<Option<u32>> {
        let Some(usual) = self.think(playout, None, interrupt)? else { return Ok(None) };
        let deeper = self.deeper_than(&usual);
        let think = |only| deeper.think(playout, only, interrupt);
        let (Some(best), Some(played)) = (think(None)?, think(Some(made))?) else {
            return Ok(None);
        };
        // A move that only ties with the mistake is avoided by chance.
        let avoids = best.line[0] != *made
            && best.score > played.score
            && judging.rate(playout, &best.line[0])? >= judged.before.midpoint(judged.after);
        Ok(avoids.then_some(best.depth))
    }

    fn deeper_than(&self, usual: &SearchResult) -> Self {
        let is_compiled = self.searcher.heuristic.backend() == Backend::Compiled;
        let most = if is_compiled { MOST_NODES } else { MOST_NODES / INTERPRETED_COST };
        let is_dear = usual.nodes * DEEPER_GROWTH > most;
        let mut deeper = self.clone();
        let limits = &mut deeper.searcher.settings.limits;
        let nodes = (is_dear || limits.nodes.is_some()).then_some(most.max(4 * usual.nodes));
        *limits = Limits { depth: Some(usual.depth + DEEPER), nodes, time: None };
        deeper
    }

    /// Where it expects a move to lead, and its terms there.
    pub(super) fn outlook(
        &self,
        playout: &Playout,
        legal: &Move,
        interrupt: &Interrupt,
    ) -> Result<Option<Outlook>> {
        let Some(SearchResult { line, .. }) = self.think(playout, Some(legal), interrupt)? else {
            return Ok(None);
        };
        let (rules, side) = (playout.rules(), playout.position().turn);
        let end =
            line.iter().fold(*playout.position(), |position, made| rules.after(&position, made));
        let seen = self.searcher.heuristic.explain(&end, playout.plies() + line.len() as u32, side);
        Ok(seen.ok().map(|seen| Outlook {
            line: rules.line_text(&line),
            fen: rules.fen(&end),
            value: seen.value,
            terms: seen.terms.into_iter().filter(|(_, total)| total.is_finite()).collect(),
        }))
    }
}
