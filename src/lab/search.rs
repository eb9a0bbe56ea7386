//! One position, searched.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail};

use super::{Conditions, Lab};
use crate::play::{PlayerSpec, Venue};
use crate::rules::Playout;
use crate::search::{Analysis, Failure, Request};

pub struct Search<'a> {
    pub player: &'a PlayerSpec,
    pub playout: &'a Playout,
    /// Whether every legal move is searched by itself too.
    pub ranks_all: bool,
    /// Is told of each depth as it is finished.
    pub on_depth: Option<&'a dyn Fn(&Analysis)>,
}

pub struct Searched {
    pub best: Analysis,
    /// If they were asked for, the best first.
    pub moves: Vec<Analysis>,
}

impl Lab<'_> {
    /// The inner error is the script's failure.
    pub fn search(
        &self,
        Search { player, playout, ranks_all, on_depth }: Search<'_>,
        conditions: &Conditions,
    ) -> Result<Result<Searched, Failure>> {
        if let Some(outcome) = playout.outcome() {
            bail!("there is no move to search for: {}", outcome.sentence(playout.rules().kind()));
        }
        let mut loader = conditions.loader(Venue::Lab)?;
        loader.rules = *playout.rules();
        let entrant = loader.load(player)?;
        self.warn_of(entrant.warnings());
        let searcher = entrant.searcher().with_context(|| {
            format!("`{}` does not search; give a script or a shipped heuristic", player.who)
        })?;
        loader.begin_traces(|kept| self.listener.kept(Some(kept)))?;
        let search = |only, on_depth| {
            let request = Request::new(playout, &self.interrupt);
            let mut player = searcher.player(playout.position().turn, conditions.seed());
            player.search(Request { cutoff: searcher.cutoff, only, on_depth, ..request })
        };
        let (best, legal) = (search(None, on_depth)?, playout.legal_moves());
        let each = legal.iter().filter(|_| ranks_all).map(|only| search(Some(only), None));
        let moves: Result<Vec<_>, _> = each.collect::<Result<_>>()?;
        self.warn_of(loader.traces.warnings());
        Ok(best.and_then(|best| {
            let mut moves = moves?;
            moves.sort_by_key(|found| (Reverse(found.score), found.line[0] != best.line[0]));
            Ok(Searched { best, moves })
        }))
    }
}
