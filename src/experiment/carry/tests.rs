use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Reason};

use super::matching::{Identities, heirs};
use super::rule::Succession;
use super::{Obstacle, Reuse};
use crate::record::testing::{game, manifest};
use crate::record::{GameRecord, Manifest, ScriptCopy};

/// A round robin of scripts, each given as its name and its text.
fn scripts(players: &[(&str, &str)]) -> Manifest {
    let names: Vec<_> = players.iter().map(|&(name, _)| name).collect();
    let mut manifest = manifest(&names, 1);
    for (player, &(name, text)) in manifest.variants[0].players.iter_mut().zip(players) {
        player.who = format!("{name}.rhai");
        player.script = Some(ScriptCopy {
            file: player.who.clone(),
            sha256: text.into(),
            compiled: true,
            imports: Default::default(),
            weights: None,
        });
    }
    manifest
}

/// Two scripts, of which the top one has a depth and these keys.
fn with_keys(keys: &str) -> Manifest {
    let mut manifest = scripts(&[("a", "A"), ("b", "B")]);
    manifest.variants[0].players[0].keys.depth = Some(6);
    for (key, value) in keys.split(' ').filter_map(|word| word.split_once('=')) {
        manifest.variants[0].players[0].keys.set(key, value).unwrap();
    }
    manifest
}

/// A game that the top side lost, having taken so long in all.
fn lost(reason: Reason, ms: f64) -> GameRecord {
    let mut game = game(with_keys("").schedule().numbered(1).unwrap());
    (game.outcome, game.costs[0].ms) = (Outcome { winner: Some(Side::Bottom), reason }, ms);
    game.detail = if reason.is_forfeit() { "a.rhai line 1".into() } else { String::new() };
    game
}

/// What stops the game by default, and what stops it under `--keep`.
fn obstacles(old: &Manifest, new: &Manifest, game: &GameRecord) -> [Option<Obstacle>; 2] {
    let identities = [old, new].map(Identities::new);
    let pairing = Succession::new([old, new], &identities, [&game.fixture; 2]);
    [Reuse::Repeatable, Reuse::Unchanged].map(|reuse| {
        pairing.check_unchanged().and_then(|()| pairing.check_game(game, Side::Top, reuse)).err()
    })
}

const ALWAYS: [Option<Obstacle>; 2] = [None; 2];
const IF_KEPT: [Option<Obstacle>; 2] = [Some(Obstacle::Clock), None];
const NEVER: [Option<Obstacle>; 2] = [Some(Obstacle::TimeLimit); 2];

#[test]
fn a_game_carries_over_only_if_the_new_limits_could_have_given_it() {
    let (fair, late) = (Reason::Blocked, Reason::Timeout);
    for (was, is, reason, ms, expected) in [
        ("timeout=1s", "timeout=1s", fair, 9000.0, ALWAYS),
        ("timeout=1s", "timeout=2s", fair, 9000.0, ALWAYS),
        ("timeout=1s", "", fair, 9000.0, ALWAYS),
        ("", "timeout=1s", fair, 999.0, ALWAYS),
        ("", "timeout=1s", fair, 1000.0, NEVER),
        ("timeout=2s", "timeout=1s", fair, 1500.0, NEVER),
        ("timeout=1s", "timeout=1s", late, 1000.0, IF_KEPT),
        ("timeout=1s", "timeout=2s", late, 1000.0, NEVER),
        ("timeout=2s", "timeout=1s", late, 2000.0, NEVER),
        ("timeout=1s", "", late, 1000.0, NEVER),
        ("time=1s", "time=1s", fair, 999.0, ALWAYS),
        ("time=1s", "time=1s", fair, 1000.0, IF_KEPT),
        ("clock=1s+1s", "clock=2s+1s", fair, 9000.0, ALWAYS),
        ("clock=1s+1s", "clock=2s", fair, 9000.0, NEVER),
        ("", "clock=2s", fair, 1999.0, ALWAYS),
        ("clock=1s", "clock=1s", late, 1000.0, IF_KEPT),
        ("clock=1s", "clock=2s", late, 1000.0, NEVER),
        ("time=1s", "time=2s", fair, 1.0, [Some(Obstacle::Settings(0)); 2]),
        ("", "", Reason::ScriptError, 1.0, ALWAYS),
        ("", "", Reason::ScriptError, 10_000.0, IF_KEPT),
    ] {
        let found = obstacles(&with_keys(was), &with_keys(is), &lost(reason, ms));
        assert_eq!(found, expected, "`{was}` to `{is}`, {reason} after {ms} ms");
    }
}

#[test]
fn a_search_with_no_fixed_work_always_feels_its_clock() {
    let paced = |keys| {
        let mut manifest = with_keys(keys);
        manifest.variants[0].players[0].keys.depth = None;
        manifest
    };
    let game = lost(Reason::Blocked, 1.0);
    for keys in ["time=1s", "clock=1s"] {
        assert_eq!(obstacles(&paced(keys), &paced(keys), &game), IF_KEPT);
    }
    let changed = obstacles(&paced("clock=1s"), &paced("clock=2s"), &game);
    assert_eq!(changed, [Some(Obstacle::Settings(0)); 2]);
}

#[test]
fn a_lower_timeout_is_held_against_the_players_own_slowest_move() {
    let (old, new) = (with_keys("timeout=9s"), with_keys("timeout=1s"));
    for (move_ms, expected) in [([900.0, 5000.0, 900.0], ALWAYS), ([1.0, 1.0, 1799.0], NEVER)] {
        let game = GameRecord { move_ms: move_ms.into(), ..lost(Reason::Blocked, 1800.0) };
        assert_eq!(obstacles(&old, &new, &game), expected);
    }
}

#[test]
fn any_changed_file_stops_a_game_and_a_renamed_one_stops_only_its_forfeits() {
    let (old, fair) = (with_keys(""), lost(Reason::Blocked, 1.0));
    let changed = |change: fn(&mut ScriptCopy)| {
        let mut new = old.clone();
        change(new.variants[0].players[1].script.as_mut().unwrap());
        obstacles(&old, &new, &fair)
    };
    let code = [Some(Obstacle::Code(1)); 2];
    assert_eq!(changed(|copy| copy.weights = Some("W".into())), code);
    assert_eq!(changed(|copy| copy.imports.extend([("x.rhai".into(), "X".into())])), code);
    assert_eq!(changed(|copy| copy.compiled = false), ALWAYS);
    let old = scripts(&[("a", "A"), ("b", "B")]);
    let (renamed, failed) = (scripts(&[("c", "A"), ("b", "B")]), lost(Reason::ScriptError, 1.0));
    assert_eq!(obstacles(&old, &renamed, &fair), ALWAYS);
    assert_eq!(obstacles(&old, &renamed, &failed), [Some(Obstacle::Error); 2]);
    assert_eq!(obstacles(&old, &scripts(&[("a", "A"), ("c", "B")]), &failed), ALWAYS);
}

#[test]
fn a_late_copy_of_an_entry_comes_after_the_original_wherever_it_is_listed() {
    let old = scripts(&[("a", "A"), ("b", "B")]);
    let new = scripts(&[("copy", "A"), ("a", "A"), ("b", "B")]);
    let found = heirs([&old, &new], &[&old, &new].map(Identities::new));
    let heirs = found[&(0, [0, 1])].iter().map(|heir| (heir.game.players, heir.is_first));
    assert_eq!(Vec::from_iter(heirs), [([1, 2], true), ([0, 2], false)]);
}
