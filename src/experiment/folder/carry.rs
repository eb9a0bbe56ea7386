//! Takes from earlier results the games that would come out the same if played again.

use std::collections::HashMap;

use anyhow::Result;
use plylab_common::text::LOST_LETTER;

use super::Journal;
use crate::ledger::Ledger;
use crate::record::{Fixture, GameRecord, Manifest, PlayerRecord, Record, Schedule};
use crate::{Openings, Plan};

/// Maps an old variant, with its top and bottom players, to the new games that have the same rules
/// and players. Only the first opening's games are listed; the other openings follow the same map.
type Matches = HashMap<(usize, [usize; 2]), Vec<Fixture>>;

/// Copies to the journal what `earlier` has of the games that the ledger lacks.
///
/// The outer error is a failure to write. The inner is a fault in the earlier results, which only
/// means that the rest of their games must be played again.
pub fn carry_over(
    earlier: &Record,
    plan: &Plan,
    journal: &Journal<'_>,
    ledger: &mut Ledger,
) -> Result<Result<()>> {
    let mut matches = matches(&earlier.manifest, &plan.manifest);
    // Most of the older folders have nothing left to give, and need not be read.
    matches.retain(|&(variant, _), matches| {
        let offered = 0..earlier.manifest.variants[variant].openings.count;
        matches
            .iter()
            .any(|first| offered.clone().any(|at| lacking(plan, ledger, first, at).is_some()))
    });
    if matches.is_empty() {
        return Ok(Ok(()));
    }
    for game in earlier.games_or_fault() {
        let mut game = match game {
            Ok(game) => game,
            Err(fault) => return Ok(Err(fault)),
        };
        let old = game.fixture;
        for first in matches.get(&(old.variant, old.players)).into_iter().flatten() {
            let Some(new) = lacking(plan, ledger, first, old.opening) else { continue };
            // A forfeit's detail names a file, which must still be the right one, and be whole.
            let [was, is] = [(&earlier.manifest, &old), (&plan.manifest, &new)]
                .map(|(manifest, fixture)| players(manifest, fixture).map(|player| &player.who));
            if (game.detail.is_empty() || (was == is && !game.detail.contains(LOST_LETTER)))
                && begins_with(&game, &plan.openings[new.variant], new.opening)
            {
                game.fixture = new;
                if ledger.is_void(&game) {
                    continue;
                }
                if let Err(fault) = ledger.enter(&game) {
                    return Ok(Err(fault));
                }
                journal.add(&game)?;
            }
        }
    }
    Ok(Ok(()))
}

/// The game like `first` but from another opening, if it is still to be played.
fn lacking(plan: &Plan, ledger: &Ledger, first: &Fixture, opening: usize) -> Option<Fixture> {
    let Plan { manifest, schedule, .. } = plan;
    (opening < schedule.openings(first.variant))
        .then(|| schedule.fixture(first.variant, opening, first.pairing, first.first_side()))
        .filter(|game| schedule.is_in(manifest.shard, game) && ledger.wants(game.game))
}

/// Where several old players are alike, a new one takes the games of the one with its name.
fn matches(old: &Manifest, new: &Manifest) -> Matches {
    let mut matches = Matches::new();
    if (old.seed, &old.version) != (new.seed, &new.version) {
        return matches;
    }
    let mut old_games = HashMap::new();
    for game in first_games(&old.schedule()) {
        if let Some(signature) = signature(old, &game, new) {
            old_games.entry((signature, None)).or_insert(game);
            old_games.insert((signature, Some(names(old, &game))), game);
        }
    }
    for game in first_games(&new.schedule()) {
        let old_game = |names| old_games.get(&(signature(new, &game, new)?, names));
        if let Some(old_game) = old_game(Some(names(new, &game))).or_else(|| old_game(None)) {
            matches.entry((old_game.variant, old_game.players)).or_default().push(game);
        }
    }
    matches
}

fn first_games(schedule: &Schedule) -> impl Iterator<Item = Fixture> {
    schedule.in_playing_order().take_while(|game| game.opening == 0)
}

fn players<'a>(manifest: &'a Manifest, game: &Fixture) -> [&'a PlayerRecord; 2] {
    game.players.map(|player| &manifest.variants[game.variant].players[player])
}

fn names<'a>(manifest: &'a Manifest, game: &Fixture) -> (&'a str, [&'a str; 2]) {
    (&manifest.variants[game.variant].name, players(manifest, game).map(|player| &*player.name))
}

/// With the seed and the opening, this decides a game: the two players' fingerprints, and the
/// rules, given as the first variant of `new` to have them.
fn signature<'a>(
    manifest: &'a Manifest,
    game: &Fixture,
    new: &Manifest,
) -> Option<(usize, [&'a str; 2])> {
    let [top, bottom] = players(manifest, game).map(|player| player.fingerprint.as_deref());
    let rules = &manifest.variants[game.variant].rules;
    Some((new.variants.iter().position(|variant| variant.rules == *rules)?, [top?, bottom?]))
}

fn begins_with(game: &GameRecord, openings: &Openings, index: usize) -> bool {
    let opening = openings.playout(index);
    let rules = opening.rules();
    let played = game.moves.split(' ').take(game.opening_plies as usize);
    game.start == rules.fen(opening.start())
        && played.eq(opening.moves().iter().map(|made| rules.move_text(made)))
}
