//! What the unit tests of several folders share.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde::de::DeserializeOwned;

use crate::endgames::EndgameCache;
use crate::rules::{GameKind, Playout, RuleOptions, Rules};

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// One cache for all the tests of a process. It has no folder, so it writes no files.
pub fn endgame_cache() -> Arc<EndgameCache> {
    static CACHE: LazyLock<Arc<EndgameCache>> = LazyLock::new(|| Arc::new(EndgameCache::new(None)));
    CACHE.clone()
}

/// The rows of a CSV table with a header.
pub fn rows<T: DeserializeOwned>(table: &str) -> Vec<T> {
    let rows: Vec<T> =
        csv::Reader::from_reader(table.as_bytes()).deserialize().map(Result::unwrap).collect();
    assert!(!rows.is_empty());
    rows
}

/// Rules from settings such as `game=hexapawn size=4`.
pub fn rules_with(settings: &str) -> Rules {
    let mut options = RuleOptions::default();
    for (key, value) in settings.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
        options.set(key, value).unwrap();
    }
    Rules::new(options).unwrap()
}

/// A game of random moves under `rules`, stopped before it ends.
pub fn playout_under(rules: impl Strategy<Value = Rules>) -> impl Strategy<Value = Playout> {
    (rules, prop::collection::vec(any::<usize>(), 0..120)).prop_map(|(rules, picks)| {
        let mut playout = Playout::new(rules, rules.start());
        for pick in picks {
            let mut moves = playout.legal_moves();
            playout.play(moves.swap_remove(pick % moves.len()));
            if playout.outcome().is_some() {
                playout.undo();
            }
        }
        playout
    })
}

/// The rules of any game, on any of its boards.
pub fn any_rules() -> impl Strategy<Value = Rules> {
    let games = prop::sample::select(GameKind::ALL);
    (games, any::<prop::sample::Index>(), any::<bool>()).prop_map(|(game, size, is_optional)| {
        let size = *size.get(&game.properties().sizes.all().collect::<Vec<_>>());
        let is_optional = is_optional && game.properties().has_rule_options;
        let captures = if is_optional { "optional" } else { "forced" };
        rules_with(&format!("game={game} size={size} captures={captures}"))
    })
}

/// A random unfinished game of any kind, on any board.
pub fn any_playout() -> impl Strategy<Value = Playout> {
    playout_under(any_rules())
}

/// The game after some moves from a FEN, or from the start if that is empty.
pub fn played(settings: &str, fen: &str, moves: &str) -> Playout {
    let rules = rules_with(settings);
    let start = if fen.is_empty() { rules.start() } else { rules.read_fen(fen).unwrap().position };
    let mut playout = Playout::new(rules, start);
    for text in moves.split_whitespace() {
        assert_eq!(playout.outcome(), None, "before {text}");
        playout.play(rules.read_move(playout.position(), text).unwrap());
    }
    playout
}
