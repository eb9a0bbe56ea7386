use proptest::prelude::*;

use super::*;
use crate::board::Side;
use crate::rules::{Playout, Rules};
use crate::testing::{any_rules, played, playout_under, rules_with, seeded};

/// Two paths lead Black's man from 2 to 18.
const TWO_PATHS: &str = "B:W6,7,14,15,32:B2";

const RESULTS: [GameResult; 5] = [
    GameResult::Won(Side::Top),
    GameResult::Won(Side::Bottom),
    GameResult::Drawn,
    GameResult::BothLost,
    GameResult::Unknown,
];

/// Each game's moves, or its error.
fn outline(text: &str) -> Vec<String> {
    let moves = |game: PdnGame| game.playout.rules().line_text(game.playout.moves());
    read(text, Rules::default()).map(|game| game.map_or_else(|e| e.to_string(), moves)).collect()
}

fn only(text: &str) -> PdnGame {
    let [game] = <[_; 1]>::try_from(read(text, Rules::default()).collect::<Vec<_>>()).unwrap();
    game.unwrap()
}

fn written(playout: &Playout, result: GameResult) -> String {
    let mut pdn = String::new();
    write(&mut pdn, &[], playout, result, &[]);
    pdn
}

#[test]
fn every_way_of_writing_a_game_gives_the_same_moves() {
    for text in [
        "1. 9-14 22-18 2. 5-9 24-19 3. 11-15 18x11 *",
        "9-14 22-18 5-9 24-19 11-15 18x11",
        "1.09-14 22-18 2.05-09 24-19 3.11-15 18:11 1/2-1/2",
        "1. 9x14 22X18 2. 5 - 9 24–19 3. 11-15 18-11 ½-½",
        "9-14, 22-18, 5-9*, 24-19, 11-15, 18×11.",
        "% 1. 11-15\n1. 9-14! {or\n[%clk 1] 11-15 (} 1... 22-18?! $4 2. 5-9(?) 24-19 ; 1-0\n11-15 18x11",
        "1. 9-14 (1. 11-15 (1. 9-13 {)} *) 22-18 1-0) 1. ... 22-18 5-9 24-19 11-15 18x11 0-1 *",
        "My games of 1999\n\n[event \"a \"b\" c\\\"] [ Round \"]\" ]\n9-14 22-18 5-9 24-19 11-15 18x11",
        "[Event “a”]\n[White \"x\"]\n[Event \"b\"]\n9-14 22-18 5-9 24-19 11-15 18x11Blacklostontime. 0-1",
    ] {
        assert_eq!(outline(text), ["9-14 22-18 5-9 24-19 11-15 18x11"], "{text}");
    }
}

#[test]
fn games_are_told_apart_without_a_result() {
    assert_eq!(outline("[Event \"a\"] 9-13\n[Event \"b\"] 9-14"), ["9-13", "9-14"]);
    assert_eq!(outline("1. 9-13 22-18\n1. 9-14"), ["9-13 22-18", "9-14"]);
    let header = "[Black \"a\"]\n[White \"b\"]\n";
    assert_eq!(outline(&format!("{header}\n{header}9-13")), ["", "9-13"]);
}

#[test]
fn words_before_a_game_hide_none_of_its_moves() {
    for heading in [
        "Trunk 1. ",
        "Trunk ",
        "Var A: 1. ",
        "A: ",
        "Game 2: 1. ",
        "Game 2 - 1.",
        "Game2: 1.",
        "At 10:30, won 2-0\n",
        "Cross (not 1. 9-13) #3, won 1-0 {1. 9-14} 1. ",
        "Played in 1999-2000\n",
        "Single Corner, 11-15 22-18\n1. ",
        "Notes {on\n1. 9-13}\n",
        "Trunk 1.\n",
    ] {
        for tags in ["", "[Event \"a\"]\n"] {
            let text =
                format!("{tags}{heading}11-15 23-19\n1-0\nCross: 1. 11-15 23-18 *\n1. 9-13 *");
            assert_eq!(outline(&text), ["11-15 23-19", "11-15 23-18", "9-13"], "{text}");
        }
    }
    assert_eq!(outline("[Event \"a\"]\nTrunk 11-15\n23-19 *\nThen 9-13"), ["11-15 23-19", "9-13"]);
    assert_eq!(outline("After 11-15 22-18\n[Event \"a\"] 9-13"), ["9-13"]);
    assert_eq!(
        outline("First [FEN \"W:W21:B1\"] 21-17 *\nThen W:W22:B1\n22-18"),
        ["21-17", "22-18"]
    );
}

#[test]
fn a_header_without_moves_lends_nothing_to_the_next_game() {
    let fen = "[FEN \"B:W21:B9\"]";
    for first in [
        format!("[Event \"a\"]\n{fen}\n\n"),
        format!("[Event \"a\"]\n{fen}\n"),
        format!("{fen}\n[Event \"a\"]\n\n"),
        format!("[Event \"a\"] {fen} {{a problem}} "),
        "[Event \"a\"]\n[Result \"1-0\"]\n\n[Site \"b's\"]\n".into(),
        "[Event \"a\"]\n\n".into(),
        "B:W21:B9\n".into(),
    ] {
        let text = format!("{first}[Event \"b\"]\n1. 9-13 *");
        let games: Vec<_> = read(&text, Rules::default()).map(Result::unwrap).collect();
        let [a, b] = &games[..] else { panic!("{text}") };
        assert_eq!((a.playout.plies(), a.tag("Site"), b.tag("Event")), (0, None, Some("b")));
        assert_eq!((*b.playout.start(), b.result), (Rules::default().start(), GameResult::Unknown));
    }
    let double_spaced = "[Event \"a\"]\n\n[White \"x\"]\n\n[Event \"b\"]\n\n9-13";
    assert_eq!(only(double_spaced).tag("White"), Some("x"));
}

#[test]
fn a_star_on_a_move_ends_the_game_or_marks_the_move_or_is_warned_of() {
    assert_eq!(outline("11-15 23-19*\n9-13 22-18*"), ["11-15 23-19", "9-13 22-18"]);
    assert_eq!(outline("11-15* 9-13*"), ["11-15", "9-13"]);
    assert_eq!(outline("A: 11-15 23-19*\nB: 9-13*"), ["11-15 23-19", "9-13"]);
    assert_eq!(outline("[Event \"a\"] 1. 11-15* 1. 9-13*"), ["11-15", "9-13"]);
    for marked in ["11-15*\n23-19 9-13", "1. 11-15 23-19*\n2. 9-13"] {
        assert_eq!((only(marked).playout.plies(), only(marked).warnings.len()), (3, 0));
    }
    for doubtful in ["11-15 23-19* 9-13", "[Event \"a\"] 11-15 23-19*\n9-13"] {
        assert!(only(doubtful).warnings[0].contains("`23-19*` is ambiguous"));
    }
}

#[test]
fn a_remark_in_brackets_may_hold_anything() {
    for remark in
        ["see game #3", "poor; try 9-14", "wins 60%", "see [3]", "W: ok", "a/b", "% :)\n", "{:)}"]
    {
        assert_eq!(outline(&format!("1. 9-13 ({remark}) 22-18 *")), ["9-13 22-18"], "{remark}");
    }
}

#[test]
fn a_setup_command_may_only_give_the_start() {
    assert_eq!(outline("/FEN \"W:W21:B1\"/ 21-17 (/FEN \"B:W21:B9\"/ 9-13) *"), ["21-17"]);
    for setup in ["/FEN \"B:W21-32:B1-11\"/", "/B:W21:B1/ 1. 1-5", "/fen\n\"B::\"/ 2. 9-14"] {
        let found = outline(&format!("1. 9-13 22-18 {setup} *\n1. 9-14 *"));
        assert!(found[0].contains("a /FEN/ command") && found[1..] == ["9-14"], "{found:?}");
    }
}

#[test]
fn a_tag_may_run_over_lines() {
    let game = only("[Event \"A \\\"long\\\"\nname\"]\n[\nFEN\n\"W:W21,\n22:B1\"\n]\n22-18 1-5");
    assert_eq!((game.tag("Event"), game.playout.plies()), (Some("A \"long\" name"), 2));
}

#[test]
fn a_list_of_positions_needs_no_tags_and_no_ends() {
    let text = "# book\nB:W21:B1\n\n w : b1-2 : w21. {two}\n[FEN \"B:W22:B3\"]\n[fen B:W23:B4]\n\"B:W24:B5\"";
    let fen = |game: Result<PdnGame, _>| Rules::default().fen(game.unwrap().playout.position());
    let fens: Vec<_> = read(text, Rules::default()).map(fen).collect();
    assert_eq!(fens, ["B:W21:B1", "W:W21:B1,2", "B:W22:B3", "B:W23:B4", "B:W24:B5"]);
}

#[test]
fn the_tag_gives_the_result_and_black_comes_first() {
    assert_eq!(only("[Result \"1-0\"] 9-13 *").result, GameResult::Won(Side::Top));
    assert_eq!(only("[Result \"*\"] 9-13 0-2").result, GameResult::Won(Side::Bottom));
    assert_eq!(only("9-13").result, GameResult::Unknown);
    let torn = only("[Result \"1/2-1/2\"] 9-13 1-0");
    assert_eq!(torn.result, GameResult::Drawn);
    assert_eq!(torn.warnings, ["game 1 (line 1): the tag's 1/2-1/2 is used, not the closing 1-0"]);
}

#[test]
fn a_bad_game_is_named_and_its_neighbours_load() {
    let two_paths = format!("[FEN \"{TWO_PATHS}\"] 2x18");
    for (bad, error) in [
        ("1. 9-13\n22-13", "game 2, ply 2 (line 4): 22-13 is illegal"),
        ("1. 9-13 22-l8 *", "game 2, ply 2 (line 3): `22-l8` is not a move"),
        ("1. 9-13 22- *", "game 2, ply 2 (line 3): `22-` is not a move"),
        ("1. pass *", "game 2, ply 1 (line 3): `pass` is not a move"),
        (&two_paths, "game 2, ply 1 (line 3): 2x18 is ambiguous"),
        ("9-13 {open", "game 2 (line 3): a comment opens"),
        ("9-13 (9-14", "game 2 (line 3): a variation opens"),
        ("9-13 ) *", "game 2 (line 3): ) closes nothing"),
        ("[Site \"open\n9-13", "game 2 (line 3): `[Site \"open` is not a tag"),
        ("[FEN \"B:W33:B1\"] *", "game 2 (line 3): bad FEN"),
        ("[GameType \"25\"] c3-d4", "game 2 (line 3): its GameType is `25`"),
        ("[GameType \"21,B,8,10,N1,0\"] *", "does not give a square board"),
        ("[GameType \"21,B,20,20,N1,0\"] *", "size must be from 4 to 16"),
    ] {
        let found = outline(&format!("9-14 *\n[Event \"bad\"]\n{bad}\n[Event \"c\"] 11-15 {{ok}}"));
        assert_eq!((found.len(), &*found[0], &*found[2]), (3, "9-14", "11-15"), "{bad}");
        assert!(found[1].contains(error), "{bad}: {}", found[1]);
    }
}

#[test]
fn captures_are_written_by_their_ends_unless_ambiguous() {
    for (fen, text) in [(TWO_PATHS, "1. 2x9x18 *"), ("B:W6,14,32:B2", "1. 2x18 *")] {
        let game = only(&format!("[FEN \"{fen}\"] 2x9x18"));
        let tags = format!("[Result \"1-0\"]\n[GameType \"21\"]\n[FEN \"{fen}\"]");
        assert_eq!(
            written(&game.playout, GameResult::Won(Side::Top)),
            format!("{tags}\n\n{text}\n\n")
        );
    }
}

#[test]
fn white_moving_first_resumes_move_one() {
    let game = only("W:W21:B1\n21-17 1-5 17-14");
    assert!(written(&game.playout, GameResult::Drawn).ends_with("\n1... 21-17 2. 1-5 17-14 *\n\n"));
}

#[test]
fn other_boards_get_their_size_in_the_game_type() {
    for (size, tag) in [(10, "21,B,10,10,N1,0"), (7, "21,B,7,7,N1,1")] {
        let rules = rules_with(&format!("size={size}"));
        let pdn = written(&Playout::new(rules, rules.start()), GameResult::Unknown);
        assert_eq!(only(&pdn).tag("GameType"), Some(tag));
    }
}

#[test]
fn international_games_are_written_as_their_types_ask() {
    let white_won = GameResult::Won(Side::Bottom);
    for (size, fen, moves, expected) in [
        (10, "", "32-28 19-23 28x19", "2-0\"]\n[GameType \"20\"]\n\n1. 32-28 19-23 2. 28x19 *"),
        (8, "", "22-18 11-15 18x11", "1-0\"]\n[GameType \"26\"]\n\n1. c3-d4 f6-e5 2. d4xf6 *"),
        (8, "B:WK29:B4", "4-8", "[FEN \"B:WKa1:Bh8\"]\n\n1... h8-g7 *"),
        (12, "", "", "2-0\"]\n[GameType \"27\"]\n\n*"),
        (
            6,
            "",
            "",
            "[GameType \"20,W,6,6,N2,0\"]\n[FEN \"W:W13,14,15,16,17,18:B1,2,3,4,5,6\"]\n\n*",
        ),
    ] {
        let playout = played(&format!("game=international size={size}"), fen, moves);
        let pdn = written(&playout, white_won);
        assert!(pdn.trim_end().ends_with(expected), "{pdn}");
        let game = only(&pdn);
        assert_eq!((game.playout.rules(), game.result), (playout.rules(), white_won));
        assert_eq!(game.playout.positions(), playout.positions());
    }
}

#[test]
fn a_plain_list_of_moves_is_read_in_any_game() {
    for (settings, text, moves) in [
        ("game=international size=8", "1.c3d4 f6 - e5 2. d4:f6*", "22-18 11-15 18x11"),
        ("game=connect4", "1. 4 4 2. 3 1-0", "4 4 3"),
        ("game=othello size=4", "W:W2:B1\nPass C1", "pass c1"),
        ("game=breakthrough size=4x6", "5-9 17-13", "5-9 17-13"),
    ] {
        let rules = rules_with(settings);
        let game = read(text, rules).next().unwrap().unwrap();
        assert_eq!(rules.line_text(game.playout.moves()), moves);
    }
}

#[test]
fn a_game_keeps_its_ending_except_as_an_opening() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("games.pdn");
    for settings in ["quiet_plies=10", "ending=competition", "ending=competition max_plies=31"] {
        let rules = rules_with(settings);
        let mut playout = Playout::new(rules, rules.start());
        playout.play(playout.legal_moves().remove(0));
        let pdn = written(&playout, GameResult::Unknown);
        assert_eq!(*only(&pdn).playout.rules(), rules, "{pdn}");

        std::fs::write(&path, pdn).unwrap();
        let opening = read_openings(&path, Rules::default()).unwrap().openings.remove(0);
        assert_eq!((*opening.rules(), opening.moves()), (Rules::default(), playout.moves()));
    }
    assert!(outline("[QuietPlies \"soon\"] 9-13 *")[0].contains("quiet_plies"));
}

#[test]
fn openings_leave_out_the_games_that_do_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("book.pdn");
    let openings = |text: &str, settings| {
        std::fs::write(&path, text).unwrap();
        read_openings(&path, rules_with(settings))
    };
    let file = openings("9-13 * 9-19 * [GameType \"21,B,6,6,N1,0\"] * B:W1:B9", "").unwrap();
    assert_eq!(file.openings.iter().map(Playout::plies).collect::<Vec<_>>(), [1, 0]);
    assert_eq!(file.faults.iter().map(|fault| fault.number).collect::<Vec<_>>(), [2, 3]);
    assert_eq!(file.warnings.len(), 1);
    assert_eq!(openings("W:W1,2:B8,9", "game=hexapawn size=3").unwrap().openings.len(), 1);
    assert!(openings("only words", "").unwrap_err().to_string().contains("no PDN game"));
    assert!(openings("9-19", "").unwrap_err().to_string().contains("game 1, ply 1"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_written_game_reads_back(
        playout in playout_under(any_rules().prop_filter("has PDN", |rules| rules.properties().has_pdn())),
        name in "a[\\]\\[\"“”\\\\{}%é a-c]{0,12}z",
        result in prop::sample::select(&RESULTS[..]),
    ) {
        let mut pdn = String::new();
        write(&mut pdn, &[("Black", &name)], &playout, result, &[]);
        let game = only(&pdn);
        prop_assert_eq!(game.playout.positions(), playout.positions());
        prop_assert_eq!(game.playout.moves(), playout.moves());
        prop_assert_eq!((game.tag("Black"), game.result), (Some(&*name), result));
        prop_assert!(pdn.lines().all(|line| line.starts_with('[') || line.len() < 80));
    }

    #[test]
    fn no_name_breaks_out_of_its_tag(name in "(?s).{0,20}[\\\\\"\\]\n]{0,3}") {
        let (rules, mut pdn) = (Rules::default(), String::new());
        write(&mut pdn, &[("Black", &name)], &Playout::new(rules, rules.start()), GameResult::Drawn, &[]);
        prop_assert_eq!(pdn.lines().count(), 6);
        prop_assert_eq!(only(&pdn).result, GameResult::Drawn);
    }

    #[test]
    fn any_text_is_read_to_its_end(
        noise in "(?s)(.|[-x:.*{}()\\[\\]\"\\\\%$ \n0-9BW]|\\[FEN \"|\\[Event \"a\"\\]|/FEN|Trunk |9-13|1-0|1\\. ){0,80}",
        bytes in any::<Vec<u8>>(),
    ) {
        for text in [noise, String::from_utf8_lossy(&bytes).into_owned()] {
            prop_assert!(outline(&text).len() <= text.len());
        }
    }
}
