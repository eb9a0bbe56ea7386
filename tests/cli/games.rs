//! The commands in international draughts, Breakthrough, Othello and Connect 4, and on oblong boards.

use plylab_engine::rules::GameKind;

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

#[test]
fn no_starter_is_warned_of() {
    let lab = Lab::new();
    for game in GameKind::ALL {
        lab.expect(0, &format!("init {game} --game {game}"));
        let checked = lab.json(&format!("check {game}/heuristics/mine.rhai --game {game}"));
        assert_eq!(checked["problems"], serde_json::json!([]), "{game}");
    }
}

#[test]
fn late_in_othello_each_verdict_is_what_a_search_to_the_end_finds() {
    let (lab, rules) = (Lab::new(), "--game othello --size 6");
    lab.expect(0, &format!("match example,depth=1 random {rules} --games 2 --out r"));
    // This judge could prove next to nothing by itself.
    let said = lab.expect(0, "analyse r --all --player random --judge champion,nodes=20").out;
    assert!(said.contains(" 6 |") && said.contains("  a  b  c  d  e  f"), "{said}");

    let empty_squares = |fen: &str| {
        36 - fen.split([':', ',']).skip(1).filter(|it| it.contains(char::is_numeric)).count()
    };
    let rows = lab.table("r/analysis.csv");
    let late: Vec<_> = rows.iter().filter(|row| empty_squares(&row["fen"]) <= 14).collect();
    assert!(late.iter().any(|row| empty_squares(&row["fen"]) >= 13));
    for row in &late {
        let searched =
            lab.json(&format!("search example {rules} --depth 40 --all --fen {}", row["fen"]));
        let score = |made: &str| {
            let mut moves = searched["moves"].as_array().unwrap().iter();
            let win_in = moves.find(|each| each["move"] == made).unwrap()["win_in"].as_i64();
            win_in.map_or(0.5, |plies| f64::from(plies > 0))
        };
        let (best, made) = (score(searched["move"].as_str().unwrap()), score(&row["move"]));
        let verdict = ["before", "after"].map(|column| row[column].parse::<f64>().unwrap());
        assert_eq!((&*row["exact"], verdict), ("true", [best, made]), "{row:?}");
    }
}

/// Goes from `init` through every job that improves a script, on the smallest of budgets.
fn use_the_whole_lab(game: &str, size: &str, has_pdn: bool) {
    let lab = Lab::new();
    let rules = format!("--game {game} --size {size}");
    let json = |command: &str| lab.json(&format!("{command} {rules} --depth 1"));
    lab.expect(0, &format!("init . {rules}"));
    assert_eq!(lab.json("run experiments/starter.toml --games 2 --depth 1")["games"], 6);
    assert!(lab.read("results/starter/report.html").contains(game));
    assert_eq!(lab.path("results/starter/games.pdn").exists(), has_pdn);

    let judge = if has_pdn { "--nodes 50 --endgames 2" } else { "--nodes 50" };
    let analysed = lab.json(&format!("analyse results/starter --games 1 --player mine {judge}"));
    assert!(analysed["judge"].as_str().unwrap().starts_with("champion"), "{analysed}");
    assert!(lab.read("results/starter/analysis.csv").contains(",mine,"));

    let mine = "heuristics/mine.rhai";
    assert_eq!(json(&format!("ablate {mine} --games 2"))["terms"].as_array().unwrap().len(), 2);
    json(&format!("tune {mine} --write tuned.rhai --games 8 --check-games 2"));
    assert!(lab.read("tuned.rhai").contains(game));
    let advice = json("advise example --games 8");
    let ideas = ["advice", "tried"].map(|key| advice[key].as_array().unwrap().len());
    assert!(ideas[0] + ideas[1] >= 4, "{advice}");

    lab.write("shape.rhai", SHAPE);
    let trained =
        json("train shape.rhai,endgames=0 --write trained.rhai --games 20 --check-games 2");
    assert!(trained["positions"].as_u64().unwrap() > 20, "{trained}");
}

/// A weight for each column, which any game can learn.
const SHAPE: &str = "const COLUMNS = weights(getColumns());
fn evaluatePosition(board) {
    let value = 0.0;
    for ours in board.pieces(getColor()) { value += COLUMNS[ours.col]; }
    for theirs in board.pieces(!getColor()) { value -= COLUMNS[theirs.col]; }
    value
}";

#[test]
fn the_whole_lab_works_in_international_draughts() {
    use_the_whole_lab("international", "6", true);
}

#[test]
fn the_whole_lab_works_in_breakthrough() {
    use_the_whole_lab("breakthrough", "5x6", false);
}

#[test]
fn the_whole_lab_works_in_othello() {
    use_the_whole_lab("othello", "6", false);
}

#[test]
fn the_whole_lab_works_in_connect4() {
    use_the_whole_lab("connect4", "7x6", false);
}
