//! The strong player, whose values become expected scores.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Context, Result};
use plylab_engine::board::Side;
use plylab_engine::endgames::{GameValue, Oracle};
use plylab_engine::rules::{Move, Playout};
use plylab_engine::search::{DrawAt, Interrupt, Limits, Score, SearchRequest, SearchResult};
use plylab_experiment::Stopped;
use plylab_play::{Entrant, SearchPlayer, Searcher};

use super::record::MoveMark;
use crate::pipeline::Sparring;
use crate::regression::{fit_scale, values_of};

/// A first look at a move has this share of the judge's nodes.
const FIRST_LOOK: u64 = 15;
/// The nodes that a move takes on average, as a share of the judge's.
const AVERAGE_SHARE: f64 = 0.35;

pub struct Judge {
    searcher: Searcher,
    /// Most moves need only this quicker search to show that nothing was lost.
    first_look: Option<Searcher>,
    oracle: Option<Arc<Oracle>>,
    /// The log-odds of winning for each unit of the judge's value.
    scale: f64,
}

/// The judge's opinion of one move, for the mover.
pub struct Assessment {
    pub best: Move,
    pub before: Expectation,
    pub after: Expectation,
}

#[derive(Clone, Copy)]
pub struct Expectation {
    pub score: f64,
    pub is_proven: bool,
}

impl Judge {
    /// The pairs of quick games that the curve is fitted to, and their depth.
    pub const CURVE_PAIRS: u64 = 120;
    pub const CURVE_DEPTH: u32 = 3;

    /// `quick` is the judge at [`Self::CURVE_DEPTH`]. The curve comes from its games against
    /// itself, so that a move's row does not depend on which other games are analysed.
    pub fn new(
        judge: &Entrant,
        quick: &Entrant,
        oracle: Option<Arc<Oracle>>,
        sparring: &Sparring<'_>,
    ) -> Result<Self> {
        let searcher = judge.searcher().context("the judge must be a script")?.clone();
        let pairs = Self::CURVE_PAIRS.min(sparring.seen.len() as u64);
        let (_, samples) = sparring.play([quick, quick], 0, pairs, 30)?;
        let values = values_of(&searcher.heuristic, &samples).ok();
        let values =
            values.context("the judge fails on some positions; `plylab check` shows where")?;
        let first_look = searcher.settings.limits.nodes.map(|nodes| {
            let mut quick = searcher.clone();
            quick.settings.limits.nodes = Some(nodes.div_ceil(FIRST_LOOK));
            quick
        });
        Ok(Self { scale: fit_scale(&values, &samples), searcher, first_look, oracle })
    }

    /// The limit for a judge of players who search this many nodes a move.
    pub fn nodes_for(nodes_a_move: u64) -> u64 {
        (30 * nodes_a_move).next_power_of_two().clamp(1 << 16, 1 << 22)
    }

    /// About how many nodes judging a move takes.
    pub fn cost(limits: Limits) -> f64 {
        match limits {
            Limits { nodes: Some(nodes), .. } => AVERAGE_SHARE * nodes as f64,
            Limits { time: Some(time), .. } => 8e6 * time.as_secs_f64(),
            Limits { depth, .. } => 40.0 * 2.2_f64.powi(depth.unwrap_or(0).min(40) as i32),
        }
    }

    pub(super) fn judging<'a>(&'a self, side: Side, interrupt: &'a Interrupt) -> JudgeSession<'a> {
        let player = |searcher: &Searcher| searcher.player(side, 0);
        let (full, first_look) = (player(&self.searcher), self.first_look.as_ref().map(player));
        JudgeSession { judge: self, full, first_look, has_seen_repeats: false, interrupt }
    }

    /// The best of some moves and their worth, if that is proven.
    fn prove(&self, playout: &Playout, moves: Vec<Move>) -> Option<(Vec<Move>, Expectation)> {
        let best = self.oracle.as_ref()?.best(playout, moves, None)?;
        let score = match best.value? {
            GameValue::Win(_) => 1.0,
            GameValue::Draw => 0.5,
            GameValue::Loss(_) => 0.0,
        };
        Some((best.moves, Expectation { score, is_proven: true }))
    }

    /// The mover's expected score after a move that a search gave `score`.
    fn expect(&self, playout: &Playout, legal: &Move, score: Score) -> Expectation {
        let (mover, mut next) = (playout.position().turn, playout.clone());
        next.play(legal.clone());
        let winner = next.outcome().map(|outcome| outcome.winner);
        match winner {
            Some(winner) => Expectation {
                score: winner.map_or(0.5, |winner| f64::from(winner == mover)),
                is_proven: true,
            },
            None => self.expectation(score),
        }
    }

    fn expectation(&self, score: Score) -> Expectation {
        match score.value() {
            Some(value) => {
                let score = 1.0 / (1.0 + libm::exp(-self.scale * value));
                // Only a proof is a certainty.
                Expectation {
                    score: (score.clamp(0.001, 0.999) * 1e3).round() / 1e3,
                    is_proven: false,
                }
            }
            None => Expectation { score: f64::from(score > Score::DRAW), is_proven: true },
        }
    }
}

/// The judge at work on one side of one game.
pub struct JudgeSession<'a> {
    judge: &'a Judge,
    full: SearchPlayer,
    first_look: Option<SearchPlayer>,
    /// Whether its tables may hold draws by repetition, which are none at another ply.
    has_seen_repeats: bool,
    interrupt: &'a Interrupt,
}

impl JudgeSession<'_> {
    pub fn assess(&mut self, playout: &Playout, made: &Move) -> Result<Assessment> {
        self.turn_to(playout);
        let (judge, interrupt) = (self.judge, self.interrupt);
        if let Some((moves, before)) = judge.prove(playout, playout.legal_moves())
            && let Some((_, after)) = judge.prove(playout, vec![made.clone()])
        {
            let best = if moves.contains(made) { made } else { &moves[0] };
            return Ok(Assessment { best: best.clone(), before, after });
        }
        let compare = |player: &mut SearchPlayer| {
            let mut rate = |only| {
                let SearchResult { mut line, score, .. } =
                    search(player, by_the_rules(playout, only, interrupt))?;
                anyhow::Ok((judge.expect(playout, &line[0], score), line.swap_remove(0)))
            };
            let (before, best) = rate(None)?;
            let after = if best == *made { before } else { rate(Some(made))?.0 };
            anyhow::Ok(match after.score >= before.score && best != *made {
                true => Assessment { best: made.clone(), before: after, after },
                false => Assessment { best, before, after },
            })
        };
        if let Some(first) = self.first_look.as_mut().map(compare).transpose()?
            && first.before.score - first.after.score < MoveMark::Inaccuracy.threshold() / 2.0
        {
            return Ok(first);
        }
        compare(&mut self.full)
    }

    /// The mover's expected score after a move.
    pub fn rate(&mut self, playout: &Playout, legal: &Move) -> Result<f64> {
        if let Some((_, proven)) = self.judge.prove(playout, vec![legal.clone()]) {
            return Ok(proven.score);
        }
        self.turn_to(playout);
        let found = search(&mut self.full, by_the_rules(playout, Some(legal), self.interrupt))?;
        Ok(self.judge.expect(playout, legal, found.score).score)
    }

    fn turn_to(&mut self, playout: &Playout) {
        if self.has_seen_repeats {
            *self = self.judge.judging(playout.position().turn, self.interrupt);
        }
        let positions = playout.repeatable();
        self.has_seen_repeats = HashSet::<_>::from_iter(positions).len() < positions.len();
    }
}

fn by_the_rules<'a>(
    playout: &'a Playout,
    only: Option<&'a Move>,
    interrupt: &'a Interrupt,
) -> SearchRequest<'a> {
    SearchRequest { only, draw_at: DrawAt::Third, ..SearchRequest::new(playout, interrupt) }
}

/// The error is a [`plylab_engine::search::Failure`] if the script fails.
pub(super) fn search(
    player: &mut SearchPlayer,
    request: SearchRequest<'_>,
) -> Result<SearchResult> {
    let interrupt = request.interrupt;
    let found = player.search(request)?;
    if interrupt.is_raised() { Err(Stopped.into()) } else { Ok(found?) }
}
