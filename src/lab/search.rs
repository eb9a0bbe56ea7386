//! One position, searched.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use plylab_common::clock::Moment;
use plylab_common::limits;
use plylab_engine::mcts::MctsResult;
use plylab_engine::rules::{Move, Playout};
use plylab_engine::search::{Failure, Interrupt, Limits, SearchRequest, SearchResult};
use plylab_play::{Entrant, Loader, PlayerSpec, Searcher, Venue};
use plylab_script as script;

use super::{Conditions, FigureFile, Lab};

pub struct PositionSearch<'a> {
    pub player: &'a PlayerSpec,
    pub playout: &'a Playout,
    /// Whether every legal move is searched by itself too.
    pub ranks_all: bool,
    /// Is told of each depth as it is finished.
    pub on_depth: Option<&'a dyn Fn(&SearchResult)>,
    /// Where its tree is to be drawn.
    pub figure: Option<&'a FigureFile>,
}

pub struct Searched {
    pub best: SearchResult,
    /// If they were asked for, the best first.
    pub moves: Vec<SearchResult>,
}

impl Lab<'_> {
    /// The inner error is the script's failure.
    pub fn search(
        &self,
        PositionSearch { player, playout, ranks_all, on_depth, figure }: PositionSearch<'_>,
        conditions: &Conditions,
    ) -> Result<Result<Searched, Failure>> {
        let conditions =
            &if figure.is_some() { conditions.showing_the_tree() } else { conditions.clone() };
        let mut loader = self.loader_to_search(playout, conditions)?;
        loader.check_starts(player, [playout.clone()])?;
        let entrant = loader.load(player, &|news| self.listener.tables(news))?;
        self.warn_of(entrant.warnings());
        // A fixed depth and a seed decide a search, so the one below is the same as the one drawn.
        if let Some(file) = figure {
            let writer = loader.writer(entrant.config().trace.as_slice());
            match self.tree_figure(&entrant, playout, conditions.seed())? {
                Ok(tree) => self.save_figure(&tree, file, &writer)?,
                Err(failure) => return Ok(Err(failure)),
            }
        }
        loader.begin_traces(|kept| self.listener.kept(Some(kept)))?;
        let searched = self.search_with(&entrant, playout, ranks_all, on_depth, conditions.seed());
        self.warn_of(loader.traces.warnings());
        searched
    }

    /// The search of `mcts`, which finds something of every move at once.
    pub fn search_by_playouts(
        &self,
        player: &PlayerSpec,
        playout: &Playout,
        conditions: &Conditions,
    ) -> Result<MctsResult> {
        ensure!(conditions.keys.trace.is_none(), "`mcts` writes no trace; --all shows its moves");
        let entrant = self.loader_to_search(playout, conditions)?.load(player, &drop)?;
        let settings = entrant.mcts().context("only `mcts` searches by playouts")?;
        let mut engine = settings.engine(playout.rules(), conditions.seed());
        Ok(engine.search(playout, settings.limits, &self.interrupt)?)
    }

    fn loader_to_search(&self, playout: &Playout, conditions: &Conditions) -> Result<Loader> {
        if let Some(outcome) = playout.outcome() {
            bail!("there is no move to search for: {}", outcome.sentence(playout.rules().kind()));
        }
        let mut loader = conditions.showing_failures().loader(self.host, Venue::Lab)?;
        loader.rules = *playout.rules();
        Ok(loader)
    }

    /// As [`Self::search`], with a player that is loaded and a game that is not over.
    fn search_with(
        &self,
        entrant: &Entrant,
        playout: &Playout,
        ranks_all: bool,
        on_depth: Option<&dyn Fn(&SearchResult)>,
        seed: u64,
    ) -> Result<Result<Searched, Failure>> {
        search_each(playout, ranks_all, |only| {
            let on_depth = on_depth.filter(|_| only.is_none());
            let request =
                SearchRequest { only, on_depth, ..SearchRequest::new(playout, &self.interrupt) };
            analyse(entrant, request, seed)
        })
    }
}

/// A search to a fixed depth that may take too long. A time limit would turn on the inexact search,
/// so it searches each depth by itself, and drops the one that the time cuts short.
pub struct ExactSearch<'a> {
    pub searcher: &'a Searcher,
    pub playout: &'a Playout,
    pub ranks_all: bool,
    pub time: Duration,
    pub seed: u64,
    pub interrupt: &'a Interrupt,
}

impl ExactSearch<'_> {
    /// The deepest depth that finished, if any did, and what `plylab search` gives at that depth.
    pub fn run(&self) -> Result<Option<(u32, Result<Searched, Failure>)>> {
        let Self { playout, interrupt, .. } = *self;
        let (started, mut deepest) = (Moment::now(), None);
        let mut searcher = self.searcher.clone();
        for depth in 1..=searcher.settings.limits.depth.unwrap_or(limits::DEPTH) {
            searcher.settings.limits = Limits::depth(depth);
            let found = search_each(playout, self.ranks_all, |only| {
                let cutoff = Some(self.time.saturating_sub(started.elapsed()));
                let request =
                    SearchRequest { only, cutoff, ..SearchRequest::new(playout, interrupt) };
                let mut player = searcher.player(playout.position().turn, self.seed);
                script::within(cutoff, || player.search(request))
            })?;
            if started.elapsed() >= self.time || interrupt.is_raised() {
                break;
            }
            deepest = Some((depth, found));
        }
        Ok(deepest)
    }
}

/// Searches the position, and then, if it `ranks_all`, each legal move by itself.
fn search_each(
    playout: &Playout,
    ranks_all: bool,
    search: impl Fn(Option<&Move>) -> Result<Result<SearchResult, Failure>>,
) -> Result<Result<Searched, Failure>> {
    let (best, legal) = (search(None)?, playout.legal_moves());
    let each = legal.iter().filter(|_| ranks_all).map(|only| search(Some(only)));
    let moves: Result<Vec<_>, _> = each.collect::<Result<_>>()?;
    Ok(best.and_then(|best| {
        let mut moves = moves?;
        moves.sort_by_key(|found| (Reverse(found.score), found.line[0] != best.line[0]));
        Ok(Searched { best, moves })
    }))
}

/// One search, whose line goes on to the end of the game where endgame tables know the way.
fn analyse(
    entrant: &Entrant,
    request: SearchRequest<'_>,
    seed: u64,
) -> Result<Result<SearchResult, Failure>> {
    let playout = request.playout;
    let (mut found, oracle) = match (entrant.searcher(), entrant.perfect()) {
        (Some(searcher), _) => {
            let request = SearchRequest { cutoff: searcher.cutoff, ..request };
            let mut player = searcher.player(playout.position().turn, seed);
            let found = script::within(searcher.cutoff, || player.search(request))?;
            (found, searcher.oracle.as_ref())
        }
        (_, Some(perfect)) => (Ok(perfect.analyse(request, seed)?), Some(&perfect.oracle)),
        _ => {
            bail!("`{}` does not search; give a script or a shipped heuristic", entrant.spec().who)
        }
    };
    if let (Ok(found), Some(oracle)) = (&mut found, oracle)
        && found.score.is_decided()
    {
        oracle.extend_line(playout, &mut found.line);
    }
    Ok(found)
}
