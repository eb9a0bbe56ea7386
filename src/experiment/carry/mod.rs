//! Takes from earlier results the games that a new plan could have given.

mod matching;
mod obstacle;
mod rule;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use anyhow::{Error, Result};
use matching::{Heir, Identities, heirs};
use plylab_engine::board::Side;
use rule::Succession;

pub use obstacle::{Obstacle, RefusedGames};
pub use rule::Reuse;

use crate::Plan;
use crate::folder::Journal;
use crate::ledger::Ledger;
use crate::record::{Fixture, GameRecord, Record};

/// Compares one folder of earlier results with a plan.
pub struct Carrier<'a> {
    earlier: &'a Record,
    plan: &'a Plan,
    reuse: Reuse,
    /// The earlier players, then the plan's.
    identities: [Identities; 2],
    /// The plan's openings that have been needed so far, by variant and number.
    openings: HashMap<(usize, usize), OpeningText>,
}

/// An opening as `games.csv` has it.
struct OpeningText {
    start: String,
    moves: String,
    /// Who moves after it.
    turn: Side,
}

impl<'a> Carrier<'a> {
    pub fn new(earlier: &'a Record, plan: &'a Plan, reuse: Reuse) -> Self {
        let identities = [&earlier.manifest, &plan.manifest].map(Identities::new);
        Self { earlier, plan, reuse, identities, openings: HashMap::new() }
    }

    /// Whether every game would carry over, if the earlier results are of this very experiment.
    pub fn keeps_all(mut self) -> Result<bool> {
        for game in self.earlier.games()? {
            let game = game?;
            if self.check(&game, &game.fixture).is_err() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Copies to the journal the games that the ledger lacks, and notes in `refusals` why the
    /// others cannot be.
    ///
    /// The outer error is a failure to write. The inner is a fault in the earlier results, which
    /// only means that the rest of their games must be played again.
    pub fn carry_over(
        mut self,
        journal: &Journal<'_>,
        ledger: &mut Ledger,
        mut refusals: Option<&mut RefusedGames>,
    ) -> Result<Result<(), Error>> {
        let (old, new) = (&self.earlier.manifest, &self.plan.manifest);
        let mut heirs = heirs([old, new], &self.identities);
        // Most of the older folders have nothing left to give, and need not be read.
        let is_alike = (old.seed, &old.version) == (new.seed, &new.version);
        heirs.retain(|&(variant, _), heirs| {
            let offered = 0..old.variants[variant].openings.count;
            heirs.retain(|heir| refusals.is_some() || is_alike && heir.is_unchanged);
            heirs.iter().any(|it| offered.clone().any(|at| self.lacking(ledger, it, at).is_some()))
        });
        if heirs.is_empty() {
            return Ok(Ok(()));
        }
        for game in self.earlier.games_or_fault() {
            let game = match game {
                Ok(game) => game,
                Err(fault) => return Ok(Err(fault)),
            };
            let Fixture { variant, players, opening, .. } = game.fixture;
            for heir in heirs.get(&(variant, players)).into_iter().flatten() {
                let Some(fixture) = self.lacking(ledger, heir, opening) else { continue };
                // A copy of a player plays its own games, unless they are sure to be the same.
                let is_sure = |it: &mut Self| it.check_as(Reuse::Repeatable, &game, &fixture);
                match heir.is_first {
                    false if is_sure(&mut self).is_err() => continue,
                    true if let Err(obstacle) = self.check(&game, &fixture) => {
                        refusals.iter_mut().for_each(|it| it.add(fixture.game, obstacle));
                        continue;
                    }
                    _ => {}
                }
                let game = GameRecord { fixture, ..game.clone() };
                if ledger.is_void(&game) {
                    continue;
                }
                if let Err(fault) = ledger.enter(&game) {
                    return Ok(Err(fault));
                }
                journal.add(&game)?;
            }
        }
        Ok(Ok(()))
    }

    /// The heir's game from an opening, if it is still to be played.
    fn lacking(
        &self,
        ledger: &Ledger,
        Heir { game, .. }: &Heir,
        opening: usize,
    ) -> Option<Fixture> {
        let Plan { manifest, schedule, .. } = self.plan;
        (opening < schedule.openings(game.variant))
            .then(|| schedule.fixture(game.variant, opening, game.pairing, game.first_side()))
            .filter(|game| schedule.is_in(manifest.shard, game) && ledger.wants(game.game))
    }

    fn check(&mut self, game: &GameRecord, new: &Fixture) -> Result<(), Obstacle> {
        self.check_as(self.reuse, game, new)
    }

    /// Whether an earlier game may stand for one of the plan's.
    fn check_as(&mut self, reuse: Reuse, game: &GameRecord, new: &Fixture) -> Result<(), Obstacle> {
        let manifests = [&self.earlier.manifest, &self.plan.manifest];
        let pairing = Succession::new(manifests, &self.identities, [&game.fixture, new]);
        pairing.check_unchanged()?;
        let is_traced =
            |&player: &usize| self.plan.entrants[new.variant][player].config().trace.is_some();
        if let Some(player) = new.players.into_iter().find(is_traced) {
            return Err(Obstacle::Traced(player));
        }
        let opening = self.openings.entry((new.variant, new.opening)).or_insert_with(|| {
            let playout = self.plan.openings[new.variant].playout(new.opening);
            let (rules, turn) = (playout.rules(), playout.position().turn);
            OpeningText {
                start: rules.fen(playout.start()),
                moves: rules.line_text(playout.moves()),
                turn,
            }
        });
        let played = game.moves.split_ascii_whitespace().take(game.opening_plies as usize);
        if game.start != opening.start || !played.eq(opening.moves.split_ascii_whitespace()) {
            return Err(Obstacle::Openings);
        }
        pairing.check_game(game, opening.turn, reuse)
    }
}
