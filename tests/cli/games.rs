//! The commands in international draughts, Breakthrough, Othello and Connect 4, and on oblong boards.

use crate::lab::Lab;

/// It reads the whole grid and both sides' moves, so it fits any game and any board.
const ANY_GAME: &str = "fn evaluatePosition(board) {
    let score = board.mobility(getColor()) - board.mobility(!getColor());
    for row in board._board {
        for piece in row {
            if !piece.empty { score += if piece.white == getColor() { 10 } else { -10 }; }
        }
    }
    score + board.jumpers(getColor()).len()
}";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("any.rhai", ANY_GAME);
    lab
}

#[test]
fn each_game_is_counted_judged_searched_and_played() {
    let lab = lab();
    for (game, leaves) in
        [("international", 658), ("breakthrough", 11_132), ("othello", 56), ("connect4", 343)]
    {
        assert_eq!(lab.json(&format!("perft 3 --game {game}"))["nodes"], leaves);
        assert_eq!(lab.json(&format!("eval any.rhai --game {game}"))["value"].as_f64(), Some(0.0));
        let [compiled, interpreted] = ["compiled", "interpreter"].map(|backend| {
            let found =
                lab.json(&format!("search any.rhai --game {game} --depth 3 --backend {backend}"));
            (found["value"].clone(), found["pv"].clone())
        });
        assert_eq!(compiled, interpreted, "{game}");
        lab.run(&format!("match any.rhai random --game {game} --depth 2 --games 4 --out {game}"));
        assert_eq!(lab.read(&format!("{game}/games.csv")).lines().count(), 5);
    }
    let replayed = lab.run("replay international/games.pdn --json").json_lines();
    assert_eq!(replayed.len(), 4);
    assert!(
        replayed.iter().all(|game| ["2-0", "1-1", "0-2"].iter().any(|end| game["result"] == *end))
    );
}

#[test]
fn oblong_sizes_are_swept_and_stored_beside_square_ones() {
    let lab = lab();
    lab.write(
        "sizes.toml",
        "game = 'connect4'\ngames = 2\n[search]\ndepth = 1\n[sweep]\nsize = ['5x4', 6]\n\
         [[player]]\nscript = 'any.rhai'\n[[player]]\nscript = 'random'\n",
    );
    lab.run("run sizes.toml --out sizes");
    let run: serde_json::Value = serde_json::from_str(&lab.read("sizes/run.json")).unwrap();
    assert_eq!(run["variants"][0]["rules"]["size"], "5x4");
    assert_eq!(run["variants"][1]["rules"]["size"], 6);
    lab.run("report sizes");
}

#[test]
fn perfect_plays_where_it_can_and_what_a_game_lacks_is_named() {
    let lab = lab();
    let solved = lab.json("search perfect --game connect4 --size 5x4 --fen W:W16,17,18:B11,12,13");
    assert_eq!((&solved["move"], &solved["win_in"]), (&"4".into(), &1.into()));
    lab.refuses("search perfect --game othello", "positions with up to 14 empty squares");
    lab.refuses("search any.rhai --game othello --endgames 3", "othello has no endgame tables");
    lab.refuses("moves --game othello --size 8x6", "size must be square");
}
