//! The library, used as outside code would use it.

use std::fs;
use std::time::Duration;

use crate::{
    Board, Cell, Error, Experiment, Heuristic, HeuristicSource, Limit, Piece, Progress, Results,
    Side, Stop, Value,
};

fn cause<T>(result: Result<T, Error>) -> String {
    result.err().expect("it should be refused").to_string()
}

fn leaves(board: &mut Board, depth: u32) -> u64 {
    let moves = board.legal_moves();
    let below = |legal| {
        board.play(&legal).unwrap();
        let count = if depth == 1 { 1 } else { leaves(board, depth - 1) };
        assert_eq!(board.undo(), Some(legal));
        count
    };
    moves.into_iter().map(below).sum()
}

#[test]
fn a_board_lists_plays_and_takes_back_moves() {
    let mut board = Board::new("draughts").unwrap();
    assert_eq!(leaves(&mut board, 4), 1469);
    assert_eq!(board.piece_at(0, 1), Some(Piece { side: Side::Top, is_king: false }));
    assert_eq!([board.piece_at(0, 0), board.piece_at(3, 0), board.piece_at(99, 1)], [None; 3]);

    let first = board.parse_move("11-15").unwrap();
    board.play(&first).unwrap();
    assert_eq!(board.turn(), Side::Bottom);
    assert!(cause(board.play(&first)).contains("11-15"));
}

#[test]
fn a_drawn_game_has_no_more_moves() {
    let mut board = Board::with_rules("draughts", &[("quiet_plies", "1")]).unwrap();
    assert_eq!(board.set_fen("B:WK32:BK1").unwrap(), None);
    board.play(&board.parse_move("1-5").unwrap()).unwrap();
    let outcome = board.outcome().unwrap();
    assert_eq!((outcome.winner, outcome.reason.as_str()), (None, "quiet"));
    assert_eq!(board.legal_moves(), []);
    assert!(cause(board.parse_move("32-27")).contains("after the end of the game"));
}

#[test]
fn a_heuristic_gives_its_value_terms_and_move() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine.rhai");
    let script = "const MAN = 1;
        fn evaluatePosition(board) { term(\"men\", MAN * board.men(getColor()).len()) }";
    fs::write(&file, script).unwrap();
    let mut board = Board::new("draughts").unwrap();
    let mine = Heuristic::load(&format!("{},MAN=3", file.display()), &board).unwrap();
    assert_eq!(mine.value(&board).unwrap(), 36.0);
    assert_eq!(mine.terms(&board).unwrap(), [("men".to_owned(), 36.0)]);

    let found = mine.search(&board, Limit::Depth(1)).unwrap();
    assert_eq!((found.value, found.depth), (Value::Estimate(36.0), 1));
    board.set_fen("W:W21:B13,14").unwrap();
    assert_eq!(mine.search(&board, Limit::Nodes(5000)).unwrap().value, Value::LossIn(2));
}

#[test]
fn mistakes_are_errors_that_name_their_cause() {
    let board = Board::new("draughts").unwrap();
    let example = Heuristic::load("example", &board).unwrap();
    let larger = Board::with_rules("draughts", &[("size", "10")]).unwrap();
    let pair = || Experiment::between(["example", "random"]);
    for (found, expected) in [
        (cause(Board::new("chess")), "chess"),
        (cause(Board::with_rules("draughts", &[("sise", "6")])), "did you mean `size`?"),
        (cause(Heuristic::load("champian", &board)), "champion"),
        (cause(Heuristic::load("random", &board)), "is not a script"),
        (cause(example.value(&larger)), "loaded for other rules"),
        (cause(example.search(&board, Limit::Depth(0))), "depth must be a whole number from 1"),
        (cause(example.search(&board, Limit::Time(Duration::MAX))), "bad time"),
        (cause(pair().option("dpeth", 2).play()), "did you mean `depth`?"),
        (cause(pair().threads(0).play()), "threads must be"),
        (cause(Results::open("no-such-folder")), "no-such-folder"),
    ] {
        assert!(found.contains(expected), "{found}");
    }
}

#[test]
fn results_read_back_as_they_were_played() {
    let folder = tempfile::tempdir().unwrap();
    let (file, out) = (folder.path().join("e.toml"), folder.path().join("out"));
    let text = "games = 4\n[[player]]\nscript = 'example'\n[[player]]\nscript = 'random'";
    fs::write(&file, text).unwrap();
    let played = Experiment::from_file(&file).option("depth", 2).out(&out).play().unwrap();
    let opened = Results::open(&out).unwrap();
    assert_eq!((played.standings(), played.pairings()), (opened.standings(), opened.pairings()));
    assert!(!opened.has_faults() && opened.folder().join("report.html").is_file());

    let mut wins = 0;
    for game in opened.games().map(Result::unwrap) {
        let mut board = Board::new("draughts").unwrap();
        board.set_fen(&game.start).unwrap();
        game.moves.iter().for_each(|text| board.play(&board.parse_move(text).unwrap()).unwrap());
        assert_eq!(board.outcome().as_ref(), Some(&game.outcome));
        let side = if game.top == "example" { Side::Top } else { Side::Bottom };
        wins += u64::from(game.outcome.winner == Some(side));
    }
    assert!(wins > 0 && wins == opened.pairings()[0].wins);
}

#[test]
fn a_stopped_experiment_keeps_its_games_and_resumes() {
    let folder = tempfile::tempdir().unwrap();
    let experiment = Experiment::between(["example,name=2", "random"]).option("depth", 1);
    let (experiment, stop) =
        (experiment.option("games", 20).threads(1).out(folder.path()), Stop::default());
    let stop_at_three = |news| {
        if news == (Progress::Games { played: 3, total: 20 }) {
            stop.raise();
        }
    };
    assert!(experiment.play_until(&stop, stop_at_three).unwrap_err().is_stopped());
    assert_eq!(Results::open(folder.path()).unwrap().games().count(), 3);

    let games = experiment.play().unwrap().games_table().unwrap();
    assert_eq!(games.rows.len(), 20);
    let cell = |name| &games.rows[0][games.columns.iter().position(|it| it == name).unwrap()];
    assert_eq!([cell("game"), cell("top")], [&Cell::Count(1), &Cell::Text("2".into())]);
}

#[test]
fn a_search_can_be_stopped() {
    let (board, stop) = (Board::new("othello").unwrap(), Stop::default());
    let example = Heuristic::compile(&HeuristicSource::read("example").unwrap(), &board).unwrap();
    stop.raise();
    assert!(example.search_until(&board, &[Limit::Depth(60)], &stop).unwrap_err().is_stopped());
}

#[cfg(unix)]
#[test]
fn a_program_that_names_no_supervisor_is_told_to() {
    let folder = tempfile::tempdir().unwrap();
    let experiment = Experiment::between(["exec:cat", "random"]).out(folder.path().join("out"));
    assert!(cause(experiment.play()).contains("`Experiment::supervisor`"));
}
