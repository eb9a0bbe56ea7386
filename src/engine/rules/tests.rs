use proptest::prelude::*;

use super::moves::Illegal;
use super::*;
use crate::board::{GameKind, Position, Side};
use crate::testing::{any_playout, rows, rules_with, seeded};

/// `tests/cli/thorough.rs` runs the larger rows.
const QUICK_NODES: u64 = 300_000;

fn position(rules: &Rules, fen: &str) -> Position {
    rules.read_fen(fen).unwrap().position
}

fn played(settings: &str, fen: &str, moves: &str) -> Playout {
    let rules = rules_with(settings);
    let mut playout = Playout::new(rules, position(&rules, fen));
    for text in moves.split_whitespace() {
        assert_eq!(playout.outcome(), None, "before {text}");
        playout.play(rules.read_move(playout.position(), text).unwrap());
    }
    playout
}

fn ended(winner: Option<Side>, reason: Reason) -> Option<Outcome> {
    Some(Outcome { winner, reason })
}

#[test]
fn draughts_perft_matches_the_table() {
    let table = include_str!("../../../tests/data/draughts_perft.csv");
    for (size, fen, depth, nodes, note) in rows::<(u8, String, u32, u64, String)>(table) {
        let rules = Rules::usual(GameKind::Draughts, size);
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
        let rules = Rules::usual(GameKind::Hexapawn, size);
        if nodes <= QUICK_NODES {
            assert_eq!(rules.perft(&rules.start(), depth), nodes, "size {size}, depth {depth}");
        }
    }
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
        assert_eq!(rules.defeat(&position).and_then(|end| end.winner), winner, "{note}");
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
    assert_eq!(why("9-40"), Illegal::OffBoard(40));
    assert!(matches!(read("B:W6,7,14,15:B2", "2x18"), Err(MoveError::Ambiguous { .. })));
}

#[test]
fn flags_name_only_what_differs_from_the_defaults() {
    assert!(Rules::default().flags().is_empty());
    assert_eq!(rules_with("game=hexapawn size=8").flags().join(" "), "--game hexapawn --size 8");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn fens_and_moves_round_trip(playout in any_playout()) {
        let (rules, now) = (playout.rules(), playout.position());
        prop_assert_eq!(&position(rules, &rules.fen(now)), now);
        prop_assert_eq!(rules.mobility(now, now.turn), playout.legal_moves().len() as u64);
        for legal in playout.legal_moves() {
            prop_assert_eq!(rules.read_move(now, &rules.move_text(&legal)), Ok(legal));
        }
    }

    #[test]
    fn whatever_is_read_is_legal(text in r"\PC*|[BW]:W[K0-9,-]{0,9}:B[K0-9,-]{0,9}|[0-9x -]{0,9}") {
        let rules = Rules::default();
        if let Ok(read) = rules.read_fen(&text) {
            prop_assert_eq!(position(&rules, &rules.fen(&read.position)), read.position);
        }
        if let Ok(read) = rules.read_move(&rules.start(), &text) {
            prop_assert!(rules.moves(&rules.start()).contains(&read));
        }
    }
}
