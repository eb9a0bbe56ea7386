use plylab_engine::board::Side;
use plylab_engine::rules::{GameKind, Outcome, Playout, Reason, Rules};

use super::{BoardView, Cell, EndingView, MODULES, MoveView, PositionView};

fn usual(kind: GameKind) -> Rules {
    Rules::usual(kind, kind.properties().sizes.usual)
}

#[test]
fn the_changes_of_each_move_lead_to_the_next_position_in_every_game() {
    for (&kind, stride) in GameKind::ALL.iter().flat_map(|kind| [(kind, 1), (kind, 7)]) {
        let rules = usual(kind);
        let mut playout = Playout::new(rules, rules.start());
        let mut cells: Vec<char> =
            PositionView::new(&rules, playout.start()).cells.chars().collect();
        assert_eq!(cells.len(), BoardView::new(&rules).squares.len());
        while playout.outcome().is_none() {
            let offered = MoveView::legal(&playout);
            let chosen = stride * playout.plies() as usize % offered.len();
            playout.play(playout.legal_moves().swap_remove(chosen));
            assert_eq!(MoveView::last(&playout).as_ref(), Some(&offered[chosen]));
            for &(square, Cell(cell)) in &offered[chosen].changes {
                cells[square as usize - 1] = cell;
            }
            let expected = PositionView::new(&rules, playout.position()).cells;
            assert_eq!(String::from_iter(&cells), expected, "{kind}");
        }
        assert_eq!(MoveView::legal(&playout), []);
    }
}

#[test]
fn a_board_is_labelled_as_its_moves_are_written() {
    for &kind in GameKind::ALL {
        let rules = usual(kind);
        let board = BoardView::new(&rules);
        for legal in MoveView::legal(&Playout::new(rules, rules.start())) {
            let square = &board.squares[*legal.path.last().unwrap() as usize - 1];
            let label = match board.column_labels.get(square.column as usize) {
                Some(column) => {
                    column.clone() + board.row_labels.get(square.row as usize).map_or("", |row| row)
                }
                None => square.name.clone(),
            };
            assert_eq!(legal.text.rsplit('-').next(), Some(&*label), "{kind}");
        }
    }
}

#[test]
fn a_count_of_discs_is_given_winner_first() {
    let rules = usual(GameKind::Othello);
    let cause = |fen, winner| {
        let position = rules.read_fen(fen).unwrap().position;
        EndingView::new(Outcome { winner, reason: Reason::DiscCount }, &position).cause
    };
    assert_eq!(cause("B:W1:B62,63,64", Some(Side::Bottom)), "3 discs to 1");
    assert_eq!(cause("B:W1,2:B63,64", None), "with 2 discs each");
}

#[test]
fn no_script_names_a_game() {
    for (module, kind) in
        MODULES.iter().flat_map(|it| GameKind::ALL.iter().map(move |kind| (it, kind)))
    {
        assert!(!module.source.to_lowercase().contains(kind.name()), "{}", module.specifier);
    }
}

#[cfg(feature = "typescript")]
#[test]
fn the_stored_types_are_fresh() {
    super::typescript::Declarations::of_viewer().assert_stored("viewer/types.d.ts");
}
