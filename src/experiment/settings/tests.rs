use std::path::Path;

use plylab_engine::testing::seeded;
use plylab_play::Host;
use proptest::prelude::*;

use super::*;

const PLAYERS: &str =
    "[[player]]\nname = \"mine\"\nscript = \"example\"\n[[player]]\nscript = \"random\"\n";

fn parsed(text: &str) -> Result<Settings> {
    Settings::parse(Path::new("lab/e.toml"), text, &Host::for_tests())
}

fn refusal(text: &str) -> String {
    let combinations = parsed(text).and_then(|settings| settings.combinations());
    format!("{:#}", combinations.err().unwrap_or_else(|| panic!("accepted: {text}")))
}

#[test]
fn every_key_reaches_the_settings() {
    let settings = parsed(
        r#"game = "Checkers"
        size = 10
        games = 1_000
        seed = 0x10
        pairing = "Gauntlet"
        openings = "START"
        skip_broken = true
        search = { time = "5 s", quiescence = false }
        sprt = { elo0 = -2.5, elo1 = 20 }
        [[player]]
        script = "mine.rhai,width=3"
        depth = 4
        trace = "t.txt"
        set = { KING = 1.5, depth = -2 }"#,
    )
    .unwrap();
    assert_eq!((settings.title.as_str(), settings.games, settings.seed), ("e", 1000, 16));
    assert_eq!(settings.combinations().unwrap()[0].rules.to_string(), "10×10 draughts");
    assert_eq!((settings.pairing, settings.skip_broken), (PairingSystem::Gauntlet, true));
    assert_eq!(settings.openings, OpeningSource::Start);
    assert_eq!(settings.search.words(), ["time=5s", "quiescence=false"]);
    assert_eq!(settings.sprt, Some(SprtBounds { elo0: -2.5, elo1: 20.0 }));
    let PlayerSpec { who, keys } = &settings.players[0].spec;
    assert_eq!(Path::new(&who.to_string()), Path::new("lab/mine.rhai"));
    assert_eq!(keys.trace.as_deref(), Some(Path::new("lab/t.txt")));
    assert_eq!(keys.words(), ["depth=4", "width=3", "KING=1.5", "depth=-2"]);
}

#[test]
fn mistakes_at_the_top_are_named_with_their_line() {
    for (line, cause) in [
        ("gmaes = 10", "unknown key `gmaes`; did you mean `games`?"),
        ("colour = 1", "the keys are game, size"),
        ("games = 11", "must be even"),
        ("games = 1e30", "from 2 to 20,000,000"),
        ("games = [2, 4]", "lists belong under [sweep]"),
        ("size = 3", "from 4 to 16"),
        ("rows = 4", "from 1 to 3"),
        ("depth = 4", "under [search]"),
        ("pairing = \"gantlet\"", "did you mean `gauntlet`?"),
        ("openings = \"balots\"", "did you mean `ballots`?"),
        ("game = hexapawn", "as in game = \"hexapawn\""),
        ("game = “hexapawn”", "curly quotes"),
        ("games =\u{a0}2", "no-break spaces"),
        ("// a comment", "starts with #"),
        ("openings = \"C:\\Users\\x.pdn\"", "with / between"),
        ("sprt = { elo0 = 20, elo1 = 0 }", "elo0 must be below elo1"),
        ("sprt = { elo0 = nan, elo1 = 0 }", "from -1000 to 1000"),
        ("sprt = { elo1 = 5 }", "both elo0 and elo1"),
    ] {
        let message = refusal(&format!("\n{line}\n{PLAYERS}"));
        assert!(message.contains("e.toml, line 2: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn mistakes_in_tables_are_named_with_their_line() {
    for (table, line, cause) in [
        ("", "dpeth = 2", "did you mean `depth`?"),
        ("", "KING = 2", "set = { KING = ... }"),
        ("", "games = 2", "at the top of the file"),
        ("", "set = { KING = \"high\" }", "needs a number"),
        ("", "[[player]]", "needs a line such as script"),
        ("", "[[players]]", "did you mean `player`?"),
        ("[[player]]", "script = \"none/*.rhai\"", "no file matches"),
        ("[search]", "depth = 0", "from 1 to 1,000"),
        ("[search]", "time = 5", "a number and a unit"),
        ("[sweep]", "depth = 4", "a list of the values"),
        ("[sweep]", "depth = []", "a list of the values"),
        ("[sweep]", "time = [\"5s\", \"5000 ms\"]", "lists 5s twice"),
        ("[sweep]", "KING = [1, 2]", "as in \"mine.KING\""),
        ("[sweep]", "\"mien.KING\" = [1, 2]", "did you mean `mine`?"),
        ("[sweep]", "size = [8, 3]", "from 4 to 16"),
    ] {
        let message = refusal(&format!("{PLAYERS}{table}\n{line}"));
        assert!(message.contains("e.toml, line 7: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_sweep_gives_every_combination_with_its_last_key_changing_fastest() {
    let sweep = "[sweep]\nsize = [6, 8]\ntime = [\"1 s\"]\nmine.KING = [2, 3]";
    let described = |Combination { values, rules, search, players }| {
        let keys = [search.words(), players[0].keys.words(), players[1].keys.words()].concat();
        format!("{}: {rules} {}", values.join(" "), keys.join(" "))
    };
    let combinations = parsed(&format!("{PLAYERS}{sweep}")).unwrap().combinations().unwrap();
    assert_eq!(
        combinations.into_iter().map(described).collect::<Vec<_>>(),
        [
            "6 1s 2: 6×6 draughts time=1s KING=2",
            "6 1s 3: 6×6 draughts time=1s KING=3",
            "8 1s 2: 8×8 draughts time=1s KING=2",
            "8 1s 3: 8×8 draughts time=1s KING=3",
        ]
    );
}

#[test]
fn too_many_combinations_or_players_are_refused() {
    let values: Vec<_> = (1..=40).collect();
    let sweep = format!("{PLAYERS}[sweep]\ndepth = {values:?}\nwidth = {values:?}");
    assert!(refusal(&sweep).contains("line 8: a sweep can have at most 1,000"));
    let crowd = "[[player]]\nscript = \"random\"\n".repeat(limits::PLAYERS + 1);
    assert!(refusal(&crowd).contains("at most 10,000 players"));
}

#[test]
fn a_glob_takes_any_letter_case_in_order_and_no_hidden_file() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("class [2]");
    for file in ["in/b.RHAI", "in/a.rhai", "in/._a.rhai", "in/a.txt", "in/late/c.rhai"] {
        std::fs::create_dir_all(folder.join(file).parent().unwrap()).unwrap();
        std::fs::write(folder.join(file), "").unwrap();
    }
    let matched = |pattern: &str| {
        let specs = globs::expand(
            PlayerSpec::parse_in(pattern, &folder).unwrap(),
            &folder,
            &Host::for_tests(),
            &mut Default::default(),
        )
        .unwrap();
        let name =
            |spec: &PlayerSpec| spec.who.to_string().rsplit(['/', '\\']).next().unwrap().to_owned();
        specs.iter().map(name).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(matched("in/*.rhai"), "a.rhai b.RHAI");
    assert_eq!(matched("*/*/?.rhai,depth=2"), "c.rhai");
    assert_eq!(matched("**/*.rhai"), "a.rhai b.RHAI c.rhai");
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn no_file_causes_a_panic(
        text in r#"((\[\[player\]\]|\[(sweep|search|sprt)\]|\PC{0,6}|(script|size|rows|set|depth|elo0|a\.b|"é.") ?= ?(\[?(-?[0-9]{1,2}|"random"|\{\}|\PC{0,3}),?\]?))\n?){0,8}"#
    ) {
        if let Err(error) = parsed(&text).and_then(|settings| settings.combinations()) {
            prop_assert!(error.to_string().contains("e.toml"), "{}", error);
        }
    }
}
