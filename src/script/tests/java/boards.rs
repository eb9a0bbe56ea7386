//! Java in the games that the Java environment does not play.

use super::*;

#[test]
fn java_reads_the_sides_and_the_moves_of_any_board() {
    // Its own methods of the same names must not take the board's calls. The grid is changed
    // through two variables, so it is pooled.
    let text = class_with_f(
        "static int getRows() { return 7; }
        static int targets(boolean white) { return 0; }
        static int f(int n, AIBoard board) {
            boolean[][] ends = board.targets(getColor()), same = ends;
            same[0][0] = true;
            int total = getRows() + targets(true) + 1000 * board.mobility(getColor());
            for (int row = 0; row < board.getRows(); row++)
                for (int col = 0; col < Judge.getColumns(); col++)
                    if (ends[row][col]) total += 1 + row * board.getColumns() + col * Judge.getRows();
            return total;
        }",
    );
    for settings in ["game=connect4", "game=othello size=10", "game=international"] {
        let rules = rules_with(settings);
        let (geometry, positions) = (rules.geometry(), positions(&rules, 12));
        let value = |position: &Position, side| {
            let places = rules.targets(position, side).squares().filter(|square| square.bit() > 0);
            let worth = places.map(|it| {
                1 + geometry.row_of(it) * geometry.columns() + geometry.col_of(it) * geometry.rows()
            });
            Some(8 + 1000 * rules.mobility(position, side) as i32 + worth.sum::<u32>() as i32)
        };
        let both = |position| Side::BOTH.map(|side| value(position, side));
        let wanted: Vec<_> = positions.iter().flat_map(both).collect();
        let heuristic = load(&text, &rules, &on(Backend::Compiled)).unwrap();
        compare(settings, &heuristic, &positions, &wanted, 5);
    }
}

#[test]
fn the_java_environment_would_refuse_what_plylab_adds() {
    let mentions = |members: &str| {
        let problems = plylab_java::api_violations(&class_with_f(members));
        problems.iter().any(|problem| problem.message.contains("only plylab has `getRows`"))
    };
    assert!(mentions("static int f(int n, AIBoard board) { return board.getRows(); }"));
    assert!(!mentions(
        "static int getRows() { return 8; } static int f(int n) { return getRows(); }"
    ));
}

#[test]
fn a_cache_need_not_note_the_turn_where_the_pieces_tell_it() {
    let text = class_with_f(
        "static int known = -1, value;
        static int f(int n, AIBoard board) {
            if (known != n) { known = n; value = board.getMovesWhite() ? n : -n; }
            return value;
        }",
    );
    let load = |settings| load(&text, &rules_with(settings), &Setup::default()).map(drop);
    load("game=connect4 size=4").unwrap();
    assert!(load("game=othello size=4").unwrap_err().message.contains("carries a value"));
}

#[test]
fn java_that_asks_an_oblong_board_for_its_size_is_refused_at_its_line() {
    for call in ["board.getSize()", "Judge.getBoardSize()"] {
        let text =
            class_with_f(&format!("static int f(int n, AIBoard board) {{\nreturn {call}; }}"));
        let load = |settings| load(&text, &rules_with(settings), &on(Backend::Interpreter));
        assert!(load("game=connect4 size=6").is_ok());
        let error = load("game=connect4").err().expect(call).summary();
        assert!(error.starts_with("Test.java line 3") && error.contains("`getRows`"), "{error}");
    }
}
