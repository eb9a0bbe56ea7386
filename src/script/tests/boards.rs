//! The API in every game and on boards of every shape, against the rules and plain arithmetic.

use plylab_engine::board::Squares;
use plylab_engine::rules::GameKind;

use super::*;
use crate::positions::from_all_phases;

/// Every game on its usual board, on its largest, and where it can be, on a wide and a tall one.
pub fn every_shape() -> Vec<Rules> {
    let mut all = Vec::new();
    for &kind in GameKind::ALL {
        let sizes = &kind.properties().sizes;
        let oblong = ["9x4", "5x10"].map(|size| size.parse().unwrap());
        let chosen = [sizes.usual].into_iter().chain(sizes.all().last()).chain(oblong);
        all.extend(chosen.filter(|&size| sizes.allows(size)).map(|size| Rules::usual(kind, size)));
    }
    all
}

/// A number that tells most sets apart, as the script below works it out.
fn digest(rules: &Rules, set: Squares) -> u32 {
    set.squares().map(|square| rules.geometry().number(square).pow(2)).sum()
}

const DIGEST: &str = "fn digest(set) { let t = 0; for s in set { t += s.number * s.number; } t }";

/// Holds both backends to `wanted`, for each side in some positions of each board.
fn assert_everywhere(
    body: &str,
    positions: usize,
    wanted: impl Fn(&Rules, &Position, Side) -> u32,
) {
    let text = format!("{DIGEST} fn evaluatePosition(board) {{ let us = getColor(); {body} }}");
    for rules in every_shape() {
        let heuristic = prepare(&text, &rules, &on(Backend::Compiled)).expect(body);
        let mut machines = Side::BOTH.map(|side| heuristic.machine(side).unwrap());
        let samples = from_all_phases(&rules, 6 * positions, 3).into_iter().step_by(6);
        for ((position, ply), side) in samples.flat_map(|it| Side::BOTH.map(|side| (it, side))) {
            let question = Question { position, ply, side, step: None };
            let wanted = Some(wanted(&rules, &position, side).into());
            let compiled = machines[side.index()].answer(&question);
            let interpreted = heuristic.interpret(&question, None).ok();
            let fen = rules.fen(&position);
            assert_eq!([compiled, interpreted], [wanted; 2], "{body} for {side} in {rules}: {fen}");
        }
    }
}

#[test]
fn targets_mobility_and_jumpers_are_those_of_the_legal_moves() {
    let body = "digest(board.targets(us)) + 3 * digest(board.targets(!us))
        + 1000 * board.mobility(us) + 7 * digest(board.jumpers(us))";
    assert_everywhere(body, 20, |rules, position, side| {
        let moves = |turn| {
            let all = rules.moves(&Position { turn, ..*position });
            all.into_iter().filter(|legal| !legal.is_pass()).collect::<Vec<_>>()
        };
        let ends = |side| moves(side).iter().map(|legal| legal.step::<Squares>().to).collect();
        digest(rules, ends(side))
            + 3 * digest(rules, ends(side.other()))
            + 1000 * moves(side).len() as u32
            + 7 * digest(rules, rules.jumpers(position, side))
    });
}

#[test]
fn lines_shifts_and_patterns_follow_the_rows_and_columns() {
    let body = "let rows = board.getRows(); let columns = getColumns(); let own = board.pieces(us);
        let t = 17 * getRows() + board.getColumns() + board._board.len() * board._board[0].len();
        t += digest(own.shift(-1, 2)) + 2 * digest(own.shift(2, -1)) + 3 * digest(own.turned());
        t += 5 * digest(board.row(rows - 1) ^ board.column(columns - 1));
        t += board.column(columns - 1).pattern(own) + 7 * board.kings(us).len();
        if board._board[rows - 1][columns - 2].empty { t } else { t + 1 }";
    assert_everywhere(body, 4, |rules, position, side| {
        let (geometry, own) = (rules.geometry(), position.pieces(side));
        let (rows, columns) = (geometry.rows(), geometry.columns());
        let moved = |to: &dyn Fn(u32, u32) -> (u32, u32)| {
            let places = own.squares().map(|it| to(geometry.row_of(it), geometry.col_of(it)));
            digest(rules, places.filter_map(|(row, col)| geometry.square_at(row, col)).collect())
        };
        let last_column = geometry.column(columns - 1);
        let digits = last_column.squares().zip(0..);
        let pattern: u32 = digits.map(|(it, place)| u32::from(own.contains(it)) << place).sum();
        let corner = geometry.square_at(rows - 1, columns - 2).and_then(|it| position.piece_on(it));
        (17 * rows + columns + rows * columns)
            + moved(&|row, col| (row.wrapping_sub(1), col + 2))
            + 2 * moved(&|row, col| (row + 2, col.wrapping_sub(1)))
            + 3 * moved(&|row, col| (rows - 1 - row, columns - 1 - col))
            + 5 * digest(rules, geometry.row(rows - 1) ^ last_column)
            + pattern
            + 7 * position.kings_of(side).count()
            + u32::from(corner.is_some())
    });
}

#[test]
fn an_oblong_board_has_no_one_size() {
    let (oblong, square) = (rules_with("game=connect4"), rules_with("game=connect4 size=5"));
    for text in [
        "fn evaluatePosition(board) { board.getSize() }",
        "fn evaluatePosition(board) { getSize() }",
        "const SIZE = getSize(); fn evaluatePosition(board) { SIZE }",
    ] {
        for backend in [Backend::Compiled, Backend::Interpreter] {
            let value = |rules: &Rules| {
                prepare(text, rules, &on(backend))?.evaluator(Side::Top).evaluate(&rules.start(), 0)
            };
            assert_eq!(value(&square).unwrap(), 5.0);
            let error = value(&oblong).unwrap_err().summary();
            assert!(error.contains("is 7x6: use `getRows` and `getColumns`"), "{error}");
        }
    }
}

#[test]
fn a_scripts_own_functions_come_before_the_names_for_these_games() {
    let text = "fn getRows() { 100 } fn targets(white) { 20 } fn getColumns(board) { 3 }
        fn evaluatePosition(board) { board.getRows() + board.targets(true) + getColumns(board) }";
    let rules = rules_with("game=othello");
    for backend in [Backend::Compiled, Backend::Interpreter] {
        let mut evaluator = prepare(text, &rules, &on(backend)).unwrap().evaluator(Side::Top);
        assert_eq!(evaluator.evaluate(&rules.start(), 0).unwrap(), 123.0);
    }
}

#[test]
fn game_may_be_a_list() {
    let load = |games: &str, playing: &str| {
        let text = format!("const GAME = {games}; fn evaluatePosition(board) {{ 0 }}");
        let rules = rules_with(&format!("game={playing}"));
        prepare(&text, &rules, &Setup::default()).map(drop).map_err(|error| error.summary())
    };
    let both = r#"["checkers", "international"]"#;
    assert_eq!([load(both, "draughts"), load(both, "international")], [Ok(()), Ok(())]);
    for (games, cause) in [
        (both, "is for draughts or international, but the game is othello"),
        (r#"["othello", "go"]"#, "`go`"),
        (r#"["othello", 4]"#, "a game's name in quotes"),
        ("[]", "a game's name in quotes"),
    ] {
        let error = load(games, "othello").unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
