//! Finds the cause of a poor move, by searching its position again with the script that made it.

use anyhow::Result;
use plylab_common::limits;
use plylab_engine::rules::{Move, Playout};
use plylab_engine::search::{Failure, Interrupt, Limits, Score, SearchRequest, SearchResult};
use plylab_play::Searcher;
use plylab_script::Backend;

use super::judge::{JudgeSession, search};
use super::record::{Cause, DeeperSearch, ExpectedLine, JudgedMove};

/// The most plies further that a script looks, to tell its horizon from its judgement.
const DEEPER: u32 = 4;
/// About how much each of those plies multiplies a search.
const GROWTH: u64 = 3;
/// After the first of those plies, no search is begun that would take more nodes than this.
const MOST_NODES: u64 = 2_000_000;
/// About how many compiled nodes an interpreted one costs.
const INTERPRETED_COST: u64 = 200;

/// A move that a deeper search rates at least as high as the one that was made.
enum Rival {
    Higher(Move),
    Equal(Move),
}

/// The script that played one side of a game, with the search settings that it had.
#[derive(Clone)]
pub struct PlayedScript {
    searcher: Searcher,
    /// How to name it on a command line, relative to the results folder.
    pub(super) script: String,
}

impl PlayedScript {
    /// A time limit is replaced by the nodes that the player reached in that time, so that the
    /// analysis gives the same result on every run.
    pub fn new(mut searcher: Searcher, script: String, nodes_a_move: u64) -> Self {
        let limits = &mut searcher.settings.limits;
        if limits.time.take().is_some() && limits.fixed_depth().is_none() {
            limits.nodes = Some(nodes_a_move.max(1));
        }
        Self { searcher: Searcher { cutoff: None, trace: None, ..searcher }, script }
    }

    /// About how many compiled nodes it takes to analyse a player who searched `nodes` in a game.
    pub fn cost(nodes: u64, is_compiled: bool) -> f64 {
        5.0 * nodes as f64 * if is_compiled { 1.0 } else { INTERPRETED_COST as f64 }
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

    /// Gives a poor move its cause, unless the script cannot search any deeper there.
    pub(super) fn find_cause(
        &self,
        (playout, made): (&Playout, &Move),
        judged: &mut JudgedMove,
        judging: &mut JudgeSession<'_>,
        interrupt: &Interrupt,
    ) -> Result<()> {
        let searches = self.search_deeper(playout, made, interrupt)?;
        let Some((_, deepest)) = searches.last() else { return Ok(()) };
        let half_saved = judged.before.midpoint(judged.after);
        let mut rivals = searches.iter().filter_map(|(_, rival)| rival.as_ref());
        judged.cause = Some(match deepest {
            Some(Rival::Higher(other)) if judging.rate(playout, other)? >= half_saved => {
                Cause::Horizon
            }
            _ if rivals.clone().next().is_none() => Cause::Judgement,
            _ if rivals.all(|rival| matches!(rival, Rival::Equal(_))) => Cause::Tie,
            _ => Cause::Unsettled,
        });
        let record = |(depth, rival): (u32, Option<Rival>)| {
            let text = |other: Move| Some(playout.rules().move_text(&other));
            let (prefers, ties_with) = match rival {
                Some(Rival::Higher(other)) => (text(other), None),
                Some(Rival::Equal(other)) => (None, text(other)),
                None => (None, None),
            };
            DeeperSearch { depth, prefers, ties_with }
        };
        judged.deeper = searches.into_iter().map(record).collect();
        Ok(())
    }

    /// Each depth that it finishes beyond its own, with any rival that `made` has there.
    fn search_deeper(
        &self,
        playout: &Playout,
        made: &Move,
        interrupt: &Interrupt,
    ) -> Result<Vec<(u32, Option<Rival>)>> {
        let mut searches: Vec<(u32, Option<Rival>)> = Vec::new();
        let Some(usual) = self.think(playout, None, interrupt)? else { return Ok(searches) };
        let is_compiled = self.searcher.heuristic.backend() == Backend::Compiled;
        let most = if is_compiled { MOST_NODES } else { MOST_NODES / INTERPRETED_COST };
        let most = most.max(2 * GROWTH * usual.nodes);
        // A limit on nodes makes a search selective, so only a player that had one is given one.
        let nodes = self.searcher.settings.limits.nodes.map(|_| most);
        let mut deeper = self.clone();
        for depth in usual.depth + 1..=limits::DEPTH.min(usual.depth + DEEPER) {
            deeper.searcher.settings.limits = Limits { depth: Some(depth), nodes, time: None };
            let is_finished = |found: &SearchResult| {
                nodes.is_none() || found.depth >= depth || found.score.win_in().is_some()
            };
            let think =
                |only| anyhow::Ok(deeper.think(playout, only, interrupt)?.filter(is_finished));
            let Some(mut best) = think(None)? else { break };
            let choice = best.line.swap_remove(0);
            let rival = if choice != *made {
                let Some(played) = think(Some(made))? else { break };
                Some(match played.score == best.score {
                    true => Rival::Equal(choice),
                    false => Rival::Higher(choice),
                })
            } else if searches.iter().all(|(_, rival)| rival.is_none()) {
                // Among moves of equal value the choice is by chance, so it proves no preference.
                deeper.equal_of(playout, made, best.score, interrupt)?.map(Rival::Equal)
            } else {
                None
            };
            searches.push((depth, rival));
            if GROWTH * best.nodes > most {
                break;
            }
        }
        Ok(searches)
    }

    /// Another move that it gives the same `score` as `made`.
    fn equal_of(
        &self,
        playout: &Playout,
        made: &Move,
        score: Score,
        interrupt: &Interrupt,
    ) -> Result<Option<Move>> {
        for other in playout.legal_moves().into_iter().filter(|other| other != made) {
            if self.think(playout, Some(&other), interrupt)?.is_some_and(|it| it.score == score) {
                return Ok(Some(other));
            }
        }
        Ok(None)
    }

    /// Where it expects a move to lead, and its terms there.
    pub(super) fn outlook(
        &self,
        playout: &Playout,
        legal: &Move,
        interrupt: &Interrupt,
    ) -> Result<Option<ExpectedLine>> {
        let Some(SearchResult { line, .. }) = self.think(playout, Some(legal), interrupt)? else {
            return Ok(None);
        };
        let (rules, side) = (playout.rules(), playout.position().turn);
        let end =
            line.iter().fold(*playout.position(), |position, made| rules.after(&position, made));
        let seen = self.searcher.heuristic.explain(&end, playout.plies() + line.len() as u32, side);
        Ok(seen.ok().map(|seen| ExpectedLine {
            line: rules.line_text(&line),
            fen: rules.fen(&end),
            value: seen.value,
            terms: seen.terms.into_iter().filter(|(_, total)| total.is_finite()).collect(),
        }))
    }
}
