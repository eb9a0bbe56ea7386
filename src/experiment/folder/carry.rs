//! Takes from earlier results the games that would come out the same if played again.

use std::collections::HashMap;

use anyhow::Result;

use super::Journal;
use crate::board::Side;
use crate::experiment::ledger::Ledger;
use crate::experiment::record::{Fixture, GameRecord, Manifest, Record, Schedule, Variant};
use crate::experiment::{Openings, Plan};

/// A game that is wanted, but for its opening: a variant, a pairing, and its first player's side.
type Seat = (usize, usize, Side);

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
    let Plan { manifest, schedule, openings, .. } = plan;
    let lacks = |ledger: &Ledger, fixture: &Fixture| {
        schedule.is_in(manifest.shard, fixture) && !ledger.has(fixture.game)
    };
    let mut seats = matching_seats(&earlier.manifest, manifest, schedule);
    // Most of the older folders have nothing left to give, and need not be read.
    seats.retain(|&(old_variant, _), seats| {
        let offered = earlier.manifest.variants[old_variant].openings.count;
        seats.iter().any(|&(variant, pairing, side)| {
            (0..offered.min(schedule.openings(variant)))
                .any(|opening| lacks(ledger, &schedule.fixture(variant, opening, pairing, side)))
        })
    });
    if seats.is_empty() {
        return Ok(Ok(()));
    }
    for game in earlier.games_or_fault() {
        let mut game = match game {
            Ok(game) => game,
            Err(fault) => return Ok(Err(fault)),
        };
        let Fixture { variant, opening, players, .. } = game.fixture;
        for &(variant, pairing, side) in seats.get(&(variant, players)).into_iter().flatten() {
            if begins_with(&game, &openings[variant], opening) {
                game.fixture = schedule.fixture(variant, opening, pairing, side);
                if lacks(ledger, &game.fixture) {
                    journal.add(&game)?;
                    ledger.enter(game.fixture.game, game.outcome);
                }
            }
        }
    }
    Ok(Ok(()))
}

/// For each old variant and its top and bottom players, the new seats that would play alike.
fn matching_seats(
    old: &Manifest,
    new: &Manifest,
    schedule: &Schedule,
) -> HashMap<(usize, [usize; 2]), Vec<Seat>> {
    let mut seats = HashMap::new();
    if (old.seed, &old.version) != (new.seed, &new.version) {
        return seats;
    }
    let mut wanted = HashMap::<_, Vec<Seat>>::new();
    for (seat, players) in seats_of(new, schedule) {
        let variant = &new.variants[seat.0];
        if let Some(key) = likeness(variant, players) {
            wanted.entry(key).or_default().push(seat);
        }
    }
    for ((index, ..), players) in seats_of(old, &old.schedule()) {
        if let Some(alike) =
            likeness(&old.variants[index], players).and_then(|key| wanted.get(&key))
        {
            seats.insert((index, players), alike.clone());
        }
    }
    seats
}

fn seats_of(manifest: &Manifest, schedule: &Schedule) -> impl Iterator<Item = (Seat, [usize; 2])> {
    (schedule.in_playing_order().take(2 * manifest.variants.len() * schedule.pairings().len()))
        .map(|first| ((first.variant, first.pairing, first.first_side()), first.players))
}

/// With the seed and the opening, this is all that decides a game.
fn likeness(variant: &Variant, [top, bottom]: [usize; 2]) -> Option<(Vec<String>, [&str; 2])> {
    let fingerprint = |player: usize| variant.players[player].fingerprint.as_deref();
    Some((variant.rules.flags(), [fingerprint(top)?, fingerprint(bottom)?]))
}

fn begins_with(game: &GameRecord, openings: &Openings, index: usize) -> bool {
    index < openings.count() && {
        let opening = openings.playout(index);
        let rules = opening.rules();
        let played = game.moves.split(' ').take(game.opening_plies as usize);
        game.start == rules.fen(opening.start())
            && played.eq(opening.moves().iter().map(|made| rules.move_text(made)))
    }
}
