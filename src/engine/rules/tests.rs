use proptest::prelude::*;

use super::notation::Illegal;
use super::*;
use crate::board::{BoardSize, Position, Side, Squares, Word};
use crate::games::{Formula, SetOp};
use crate::testing::{any_playout, any_rules, played, rows, rules_with, seeded};

/// `tests/cli/thorough.rs` runs the larger rows.
const QUICK_NODES: u64 = 300_000;

fn position(rules: &Rules, fen: &str) -> Position {
    rules.read_fen(fen).unwrap().position
}

fn ended(winner: Option<Side>, reason: Reason) -> Option<Outcome> {
    Some(Outcome { winner, reason })
}

#[test]
fn draughts_perft_matches_the_table() {
    let table = include_str!("../../../tests/data/draughts_perft.csv");
    for (size, fen, depth, nodes, note) in rows::<(u8, String, u32, u64, String)>(table) {
        let rules = Rules::usual(GameKind::Draughts, BoardSize::square(size));
        if nodes <= QUICK_NODES {
            assert_eq!(rules.perft(&position(&rules, &fen), depth), nodes, "{note}, depth {depth}");
        }
    }
}

#[test]
fn hexapawn_perft_matches_the_table() {
    for (size, depth, nodes) in
        rows::<(u8, u32, u64)>(include_str!("../../../tests/data/hexapawn_perft.csv"))
    {
        let rules = Rules::usual(GameKind::Hexapawn, BoardSize::square(size));
        if nodes <= QUICK_NODES {
            assert_eq!(rules.perft(&rules.start(), depth), nodes, "size {size}, depth {depth}");
        }
    }
}

#[test]
fn the_other_games_perft_matches_the_table() {
    let table = include_str!("../../../tests/data/other_perft.csv");
    for (game, size, fen, depth, leaves) in rows::<(String, String, String, u32, u64)>(table) {
        let rules = rules_with(&format!("game={game} size={size}"));
        if leaves <= QUICK_NODES {
            assert_eq!(rules.perft(&position(&rules, &fen), depth), leaves, "{game} {fen} {depth}");
        }
    }
}

#[test]
fn each_game_starts_where_its_perft_table_does() {
    let mut rows = include_str!("../../../tests/data/other_perft.csv").lines();
    for settings in ["othello", "connect4", "breakthrough", "international", "international size=8"]
    {
        let rules = rules_with(&format!("game={settings}"));
        let board = format!("{},{},", rules.kind(), rules.geometry().size());
        let first = rows.find(|row| row.starts_with(&board)).unwrap().replace('"', "");
        assert!(first.starts_with(&format!("{board}{},1,", rules.fen(&rules.start()))), "{first}");
    }
}

#[test]
fn a_size_that_a_game_does_not_allow_is_told_what_it_does() {
    for (game, size, allowed) in [
        ("draughts", "3", "from 4 to 16 in draughts, not 3"),
        ("draughts", "8x6", "square, and from 4 to 16 in draughts, not 8x6"),
        ("international", "9", "an even number from 6 to 12 in international, not 9"),
        ("othello", "14", "an even number from 4 to 12 in othello, not 14"),
        ("connect4", "11x6", "from 4 to 10 each way in connect4, not 11x6"),
    ] {
        let (game, size) = (game.parse().ok(), size.parse().ok());
        let error = Rules::new(RuleOptions { game, size, ..RuleOptions::default() }).unwrap_err();
        assert_eq!(error.to_string(), format!("size must be {allowed}"));
    }
    let with_rows = RuleOptions { rows: Some(2), ..rules_with("game=othello").into() };
    assert!(Rules::new(with_rows).unwrap_err().to_string().starts_with("othello does not"));
}

#[test]
fn awkward_positions_have_the_listed_moves_and_winner() {
    let rules = Rules::default();
    let table = include_str!("../../../tests/data/cases.csv");
    for (fen, moves, winner, note) in rows::<(String, String, Option<Side>, String)>(table) {
        let position = position(&rules, &fen);
        let mut found: Vec<_> = rules.moves(&position).iter().map(|m| rules.move_text(m)).collect();
        found.sort();
        assert_eq!(found.join(" "), moves, "{note}");
        assert_eq!(rules.outcome(&position).and_then(|end| end.winner), winner, "{note}");
    }
}

#[test]
fn optional_captures_add_the_steps_but_jumps_are_still_finished() {
    let playout = played("captures=optional", "B:W14,22:B9", "");
    assert_eq!(playout.rules().line_text(&playout.legal_moves()), "9x18x25 9-13");
}

#[test]
fn a_third_occurrence_draws_until_it_is_undone() {
    let mut playout = played("", "B:WK32:BK1", &"1-5 32-28 5-1 28-32 ".repeat(2));
    assert_eq!(playout.outcome(), ended(None, Reason::Repetition));
    playout.undo();
    assert_eq!((playout.outcome(), playout.quiet_plies()), (None, 7));
}

#[test]
fn a_mans_move_restarts_the_quiet_count() {
    let playout = played("quiet_plies=3", "B:WK32:BK1,4", "1-5 32-28 4-8 28-32 5-1 32-27");
    assert_eq!(playout.outcome(), ended(None, Reason::Quiet));
}

#[test]
fn the_competition_counts_pieces_before_it_looks_for_a_block() {
    let playout = played("ending=competition max_plies=1", "W:WK27:B28", "27-32");
    assert_eq!(playout.outcome(), ended(None, Reason::PieceCount));
    let playout = played("ending=competition max_plies=1", "W:WK29:BK25", "29x22");
    assert_eq!(playout.outcome(), ended(Some(Side::Bottom), Reason::NoPieces));
}

#[test]
fn a_pawn_on_the_far_row_wins() {
    let playout = played("game=hexapawn size=3", "W:W4:B8,9", "4x8");
    assert_eq!(playout.outcome(), ended(Some(Side::Top), Reason::FarRow));
    assert!(playout.rules().read_fen("W:W8:B9").is_err());
}

#[test]
fn an_uncrowned_man_is_crowned_with_a_warning() {
    let rules = Rules::default();
    let read = rules.read_fen("B:W2:B9").unwrap();
    assert_eq!(rules.fen(&read.position), "B:WK2:B9");
    assert!(read.warning.unwrap().contains("square 2"));
}

#[test]
fn a_refused_move_is_told_why() {
    let rules = Rules::default();
    let read = |fen, text| rules.read_move(&position(&rules, fen), text);
    let why = |text| match read("B:W14,22:B1,9", text) {
        Err(MoveError::Illegal { why, .. }) => why,
        other => panic!("{other:?}"),
    };
    assert_eq!(rules.move_text(&read("B:W14,22:B9", "09:25").unwrap()), "9x18x25");
    assert_eq!(why("9x18"), Illegal::Unfinished("9x18x25".into()));
    assert_eq!(why("1-5"), Illegal::MustCapture("9x18x25".into()));
    assert_eq!(why("14-10"), Illegal::NoPiece("Black", 14));
    assert_eq!(why("9-40"), Illegal::OffBoard("40".into()));
    assert!(matches!(read("B:W6,7,14,15:B2", "2x18"), Err(MoveError::Ambiguous { .. })));
}

#[test]
fn flags_name_only_what_differs_from_the_defaults() {
    assert!(Rules::default().flags().is_empty());
    assert_eq!(rules_with("game=hexapawn size=8").flags().join(" "), "--game hexapawn --size 8");
    assert_eq!(rules_with("game=international").flags().join(" "), "--game international");
    assert_eq!(
        rules_with("game=connect4 size=5x4").flags().join(" "),
        "--game connect4 --size 5x4"
    );
}

fn worked_out(formula: &Formula, rules: &Rules, position: &Position) -> Squares {
    Formula::evaluate([formula], |op: SetOp<Squares>| match op {
        SetOp::Pieces(side) => position.pieces(side),
        SetOp::Kings => position.kings,
        SetOp::Vacant => rules.geometry().playable() ^ position.occupied(),
        SetOp::Fixed(squares) => squares,
        SetOp::Slide(set, distance) => set.shifted(distance),
        SetOp::And(left, right) => left & right,
        SetOp::Or(left, right) => left | right,
    })[0]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fens_and_moves_round_trip(playout in any_playout()) {
        let (rules, now) = (playout.rules(), playout.position());
        prop_assert_eq!(&position(rules, &rules.fen(now)), now);
        for legal in playout.legal_moves() {
            prop_assert!(is_move_word(&rules.move_text(&legal)));
            prop_assert_eq!(rules.read_move(now, &rules.move_text(&legal)), Ok(legal));
        }
    }

    #[test]
    fn counts_sets_and_formulas_agree_with_the_list_of_moves(playout in any_playout()) {
        let rules = playout.rules();
        for (now, side) in playout.positions().iter().rev().step_by(13).zip(Side::BOTH.repeat(3)) {
            let turned = Position { turn: side, ..*now };
            let mut moves = rules.moves(&turned);
            prop_assert_eq!(rules.perft(&turned, 1), moves.len() as u64);
            prop_assert_eq!(rules.outcome(&turned).is_some(), moves.is_empty());
            moves.retain(|legal| !legal.is_pass());
            let targets: Squares = moves.iter().map(|legal| legal.step::<Squares>().to).collect();
            prop_assert_eq!(rules.mobility(now, side), moves.len() as u64);
            prop_assert_eq!(rules.targets(now, side), targets);

            let (formulas, value) = (rules.formulas(side), |set: &_| worked_out(set, rules, now));
            prop_assert_eq!(value(&formulas.jumpers), rules.jumpers(now, side));
            prop_assert_eq!(rules.jumpers(now, side).is_empty(), !moves.iter().any(Move::is_capture));
            if value(&formulas.exceptions).is_empty() {
                let counts = formulas.moves.iter().map(|set| value(&set.movers).count() as usize);
                prop_assert_eq!(counts.sum::<usize>(), moves.len());
                prop_assert_eq!(value(&formulas.targets()), targets);
            }
        }
    }

    #[test]
    fn no_text_is_read_as_an_illegal_move(rules in any_rules(), text in r"\PC*|[a-lé0-9x -]{0,7}|pass") {
        if let Ok(read) = rules.read_move(&rules.start(), &text) {
            prop_assert!(rules.moves(&rules.start()).contains(&read));
        }
    }

    #[test]
    fn whatever_is_read_is_legal(text in r"\PC*|[BW]:W[K0-9,-]{0,9}:B[K0-9,-]{0,9}") {
        let rules = Rules::default();
        if let Ok(read) = rules.read_fen(&text) {
            prop_assert_eq!(position(&rules, &rules.fen(&read.position)), read.position);
        }
    }
}
