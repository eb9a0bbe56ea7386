//! Tests of each rule that sets international draughts, Breakthrough, Othello or Connect 4 apart.

use super::{Outcome, Playout, Reason};
use crate::board::{Side, Word};
use crate::testing::{played, rules_with};

const INTERNATIONAL: &str = "game=international";

fn moves(settings: &str, fen: &str) -> String {
    let playout = played(settings, fen, "");
    playout.rules().line_text(&playout.legal_moves())
}

fn fen(playout: &Playout) -> String {
    playout.rules().fen(playout.position())
}

fn refusal(playout: &Playout, text: &str) -> String {
    playout.rules().read_move(playout.position(), text).unwrap_err().to_string()
}

fn won(winner: Side, reason: Reason) -> Option<Outcome> {
    Some(Outcome { winner: Some(winner), reason })
}

#[test]
fn an_international_man_captures_backwards_but_steps_only_forwards() {
    assert_eq!(moves(INTERNATIONAL, "W:W28:B33"), "28x39");
    assert_eq!(moves(INTERNATIONAL, "W:W28:B1"), "28-22 28-23");
}

#[test]
fn a_king_flies_and_may_land_anywhere_behind_its_victim() {
    assert_eq!(moves(INTERNATIONAL, "W:WK46,23:B1"), "23-18 23-19 46-28 46-32 46-37 46-41");
    assert_eq!(moves(INTERNATIONAL, "W:WK46:B19"), "46x5 46x10 46x14");
    assert_eq!(moves(INTERNATIONAL, "W:WK46:B32,37"), "46-41");
}

#[test]
fn the_most_pieces_must_be_taken_and_a_king_counts_as_one() {
    let playout = played(INTERNATIONAL, "W:W28,36:B14,23,K31", "");
    assert_eq!(playout.rules().line_text(&playout.legal_moves()), "28x19x10");
    assert!(refusal(&playout, "36x27").ends_with("the most pieces, as 28x19x10 does"));
    assert_eq!(moves(INTERNATIONAL, "W:W28,36:B23,K31"), "28x19 36x27");
    let optional = moves("game=international captures=optional", "W:W28,36:B14,23,K31");
    assert_eq!(optional, "28x19x10 28-22");
}

#[test]
fn victims_are_lifted_only_at_the_end() {
    // Were each lifted as it was jumped, the king could turn back and take the other too.
    assert_eq!(moves(INTERNATIONAL, "W:WK28:B10,41"), "28x5 28x46");
}

#[test]
fn a_man_is_not_crowned_in_passing() {
    assert_eq!(fen(&played(INTERNATIONAL, "W:W13:B7,8,25", "13x2x11")), "B:W11:B25");
    assert_eq!(fen(&played(INTERNATIONAL, "W:W13:B8,25", "13x2")), "B:WK2:B25");
}

#[test]
fn two_paths_round_the_same_victims_are_one_move() {
    let ring = "W:W33:B18,19,28,29";
    assert_eq!(moves(INTERNATIONAL, ring), "33x22x13x24x33");
    for text in ["33x22x13x24x33", "33x24x13x22x33", "33x13x33", "33x33"] {
        let playout = played(INTERNATIONAL, ring, text);
        assert_eq!(playout.rules().line_text(playout.moves()), "33x22x13x24x33");
        assert_eq!(fen(&playout), "B:W33:B");
    }
    // These have the same ends, but not the same victims.
    let fork = played(INTERNATIONAL, "W:WK47:B14,19,29,31,42", "");
    assert!(refusal(&fork, "47x36").contains("is ambiguous"), "{}", refusal(&fork, "47x36"));
}

#[test]
fn international_is_drawn_after_fifty_quiet_plies() {
    assert_eq!(rules_with(INTERNATIONAL).quiet_limit(), Some(50));
    let playout = played(INTERNATIONAL, "W:WK47:BK5", &"47-42 5-10 42-47 10-5 ".repeat(2));
    assert_eq!(playout.outcome(), Some(Outcome { winner: None, reason: Reason::Repetition }));
}

#[test]
fn a_breakthrough_pawn_steps_three_ways_and_takes_only_diagonally() {
    let rules = "game=breakthrough size=4x5";
    assert_eq!(moves(rules, "W:W6:B20"), "6-9 6-10 6-11");
    assert_eq!(moves(rules, "W:W6:B9,10"), "6x9 6-11");
    assert_eq!(moves(rules, "B:W1:B13,16"), "13-9 13-10 16-11 16-12");
    assert_eq!(played(rules, "W:W13:B20", "13-18").outcome(), won(Side::Top, Reason::FarRow));
    assert_eq!(played(rules, "B:W9:B14", "14x9").outcome(), won(Side::Bottom, Reason::NoPieces));
}

#[test]
fn an_othello_disc_turns_every_line_that_it_closes() {
    let playout = played("game=othello size=4", "B:W2,5,6,10:B3,9,11", "a1");
    assert_eq!(fen(&playout), "W:W10:B1,2,3,5,6,9,11");
    assert_eq!(playout.moves()[0].victims().count(), 3);
    // No line runs off one edge and on at the other.
    assert_eq!(moves("game=othello size=4", "B:W4,7:B3"), "c3");
    let longest = played("game=othello size=12", "B:W2-11:B1", "l1");
    assert_eq!(longest.position().bottom.count(), 12);
}

#[test]
fn a_side_passes_only_when_it_must() {
    let stuck = played("game=othello size=4", "W:W2:B1", "");
    assert_eq!(moves("game=othello size=4", "W:W2:B1"), "pass");
    assert_eq!(stuck.rules().mobility(stuck.position(), Side::Top), 0);
    assert!(refusal(&stuck, "d4").ends_with("the legal moves are pass"));

    let start = played("game=othello", "", "");
    assert_eq!(moves("game=othello", ""), "d3 c4 f5 e6");
    assert!(refusal(&start, "pass").ends_with("and d3 is legal"));
    assert!(refusal(&start, "d4").ends_with("that square is taken"));
    assert!(refusal(&start, "j1").ends_with("there is no square j1"));
}

#[test]
fn othello_ends_by_a_count_when_neither_side_can_move() {
    let outcome = |fen| played("game=othello size=4", fen, "").outcome();
    assert_eq!(outcome("W:W1,2:B16"), won(Side::Top, Reason::DiscCount));
    assert_eq!(outcome("B:W1,2:B16"), won(Side::Top, Reason::DiscCount));
    assert_eq!(outcome("W:W1:B16"), Some(Outcome { winner: None, reason: Reason::DiscCount }));
}

#[test]
fn four_in_a_row_wins_in_every_direction_but_not_round_an_edge() {
    for rules in ["game=connect4", "game=connect4 size=7x10"] {
        for line in
            ["1 2 1 2 1 2 1", "4 4 5 5 6 6 7", "1 2 2 3 4 3 3 4 5 4 4", "7 6 6 5 4 5 5 4 3 4 4"]
        {
            assert_eq!(played(rules, "", line).outcome(), won(Side::Top, Reason::FourInARow));
        }
    }
    assert_eq!(played("game=connect4", "B:W34-37:B38,41,42", "").outcome(), None);
}

#[test]
fn a_full_column_takes_no_disc_and_a_full_board_draws() {
    let playout = played("game=connect4 size=4", "", "2 2 2 2");
    assert_eq!(playout.rules().line_text(&playout.legal_moves()), "1 3 4");
    assert!(refusal(&playout, "2").ends_with("that column is full"));
    assert!(refusal(&playout, "0").ends_with("the columns are 1 to 4"));
    let full = played("game=connect4 size=4", "W:W1,2,7,8,9,10,15,16:B3,4,5,6,11,12,13,14", "");
    assert_eq!(full.outcome(), Some(Outcome { winner: None, reason: Reason::BoardFull }));
}

#[test]
fn a_position_that_cannot_arise_is_refused() {
    for (settings, fen, why) in [
        ("game=connect4", "W:W30:B36", "the disc on square 30 has an empty square below it"),
        ("game=connect4", "W:W36-39:B40-42", "has already won by four in a row"),
        ("game=connect4", "W:W43:B", "off the 7x6 board"),
        ("game=othello", "B:WK28:B29", "othello has no kings"),
        ("game=breakthrough", "B:W9:B1", "has already won by reaching the far row"),
    ] {
        let error = rules_with(settings).read_fen(fen).unwrap_err().to_string();
        assert!(error.contains(why), "{error}");
    }
}
