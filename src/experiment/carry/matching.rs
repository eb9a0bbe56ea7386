//! Finds which earlier pairings are which new ones, though players may have moved or been renamed.

use std::collections::HashMap;

use plylab_play::Keys;

use crate::record::{Fixture, Manifest, PlayerRecord, Schedule};

/// What decides how a player moves, apart from the limits that can only make it forfeit.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Identity {
    /// The digests of its files. There are none for a person, or a program that plylab only calls.
    pub code: Option<String>,
    pub settings: String,
}

impl Identity {
    fn new(player: &PlayerRecord, retries: bool) -> Self {
        let keys = Keys { parameters: player.parameters.clone(), ..player.keys.clone() };
        let settings = match player.is_run_by_plylab() {
            true if keys.has_fixed_work() => {
                Keys { timeout: None, clock: None, ..keys }.words().join(" ")
            }
            true => Keys { timeout: None, ..keys }.words().join(" "),
            // A bot is told of its time, and of an illegal move, and may act on either.
            false => format!("{} retries={retries}", keys.words().join(" ")),
        };
        Self { code: player.code(), settings }
    }
}

/// By variant and player.
pub struct Identities(Vec<Vec<Identity>>);

impl Identities {
    pub fn new(manifest: &Manifest) -> Self {
        let retry = manifest.request.as_ref().and_then(|request| request.get("retry")?.as_bool());
        let identity = |player| Identity::new(player, retry.unwrap_or(false));
        Self(manifest.variants.iter().map(|it| it.players.iter().map(identity).collect()).collect())
    }

    /// The top player's, then the bottom one's.
    pub fn of(&self, game: &Fixture) -> [&Identity; 2] {
        game.players.map(|player| &self.0[game.variant][player])
    }
}

/// A new pairing, on given sides, that follows an earlier one.
pub struct Heir {
    /// Its game from the first opening.
    pub game: Fixture,
    /// If not, it has only the earlier players' names.
    pub is_unchanged: bool,
    /// If not, it is a further copy of the earlier pairing.
    pub is_first: bool,
}

/// By the earlier variant, and its top and bottom players.
pub type Heirs = HashMap<(usize, [usize; 2]), Vec<Heir>>;

/// Where several earlier players are alike, a new one follows the one with its name.
pub fn heirs([old, new]: [&Manifest; 2], [was, is]: &[Identities; 2]) -> Heirs {
    // Rules are given as the first of the new variants to have them.
    let rules_of = |manifest: &Manifest| -> Vec<_> {
        let place = |rules| new.variants.iter().position(|variant| variant.rules == rules);
        manifest.variants.iter().map(|variant| place(variant.rules)).collect()
    };
    let [old_rules, new_rules] = [old, new].map(rules_of);
    let (mut by_names, mut by_identity) = (HashMap::new(), HashMap::new());
    for game in first_games(&old.schedule()) {
        by_names.insert(names(old, &game), game);
        by_identity.entry((old_rules[game.variant], was.of(&game))).or_insert(game);
    }
    let (mut heirs, mut renamed) = (Heirs::new(), Vec::new());
    let place = |old: &Fixture| (old.variant, old.players);
    for game in first_games(&new.schedule()) {
        let identity = (new_rules[game.variant], is.of(&game));
        let is_known = identity.1.iter().all(|player| player.code.is_some());
        let is_same = |old: &Fixture| (old_rules[old.variant], was.of(old)) == identity;
        let namesake = by_names.get(&names(new, &game));
        let is_unchanged = is_known && namesake.is_some_and(is_same);
        match (namesake, by_identity.get(&identity).filter(|_| is_known && !is_unchanged)) {
            (_, Some(old)) => renamed.push((place(old), game)),
            (Some(old), None) => heirs.entry(place(old)).or_default().push(Heir {
                game,
                is_unchanged,
                is_first: true,
            }),
            (None, None) => {}
        }
    }
    for (place, game) in renamed {
        let heirs = heirs.entry(place).or_default();
        let is_first = !heirs.iter().any(|heir| heir.is_unchanged);
        heirs.push(Heir { game, is_unchanged: true, is_first });
    }
    heirs
}

fn first_games(schedule: &Schedule) -> impl Iterator<Item = Fixture> {
    schedule.in_playing_order().take_while(|game| game.opening == 0)
}

fn names<'a>(manifest: &'a Manifest, game: &Fixture) -> (&'a str, [&'a str; 2]) {
    let variant = &manifest.variants[game.variant];
    (&variant.name, game.players.map(|player| &*variant.players[player].name))
}
