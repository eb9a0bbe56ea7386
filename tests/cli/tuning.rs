use crate::lab::Lab;

/// It gives its kings away, and its float is far too small to be felt.
const MISTAKEN: &str = "const MAN = 100; // fixed\r\nconst KING = -150; // café\r\nconst HOME = 0.0;\r\n\
    fn side(board, white) {\r\n\
        let guards = board.men(white) & board.row(if white { 0 } else { board.getSize() - 1 });\r\n\
        term(\"men\", white, MAN * board.men(white).len()) + term(\"kings\", white, KING * board.kings(white).len())\r\n\
            + term(`gu${\"ard\"}`, white, 1000 * HOME * guards.len())\r\n\
    }\r\n\
    fn evaluatePosition(board) { side(board, getColor()) - side(board, !getColor()) }\r\n";

const TUNE: &str = "tune mine.rhai --write tuned.rhai --depth 1 --games 3000 --check-games 200 --ending competition";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("mine.rhai", MISTAKEN.replace("`gu${\"ard\"}`", "\"guard\""));
    lab
}

#[test]
fn tuning_mends_a_wrong_sign_and_a_zero_and_changes_only_the_numbers() {
    let lab = lab();
    let found = lab.json(&format!("{TUNE} --bound KING=..120"));
    let (king, home) = (&found["parameters"]["KING"], &found["parameters"]["HOME"]);
    assert!((1..=120).contains(&king.as_i64().unwrap()), "{found}");
    assert!((0.001..0.1).contains(&home.as_f64().unwrap()), "{found}");
    assert!(found["elo_low"].as_f64().unwrap() > 0.0, "{found}");
    let expected = lab
        .read("mine.rhai")
        .replace("-150", &king.to_string())
        .replace("0.0;", &format!("{home};"));
    assert_eq!(lab.read("tuned.rhai"), expected);
    assert!(lab.read("results/tune/charts/parameters.svg").contains("HOME"));

    let again = lab.expect(0, &format!("{TUNE} --bound KING=..120 --json"));
    assert!(again.err.contains("Resuming, with 3,000 of 3,000"), "{}", again.err);
    let elsewhere = lab.json(&format!("{TUNE} --bound KING=..120 --threads 1 --out other"));
    assert_eq!(elsewhere, found);
}

#[test]
fn a_weight_that_starts_on_either_bound_can_leave_it() {
    let lab = Lab::new();
    for (sign, start, bound) in [("", "1", "1..120"), ("-", "-1", "-120..-1")] {
        let script =
            MISTAKEN.replace("-150", start).replace("KING * b", &format!("{sign}KING * b"));
        lab.write("mine.rhai", script);
        let flags = format!("--only KING --bound KING={bound} --games 1000 --check-games 2");
        let found = lab
            .json(&format!("tune mine.rhai --write t.rhai --depth 1 --ending competition {flags}"));
        assert!(found["tried"]["KING"].as_i64().unwrap().abs() > 60, "{found}");
    }
}

#[test]
fn a_checkpoint_serves_only_its_own_run_and_another_versions_is_left_alone() {
    let (lab, other) = (lab(), "results/tune/tuning/0.2.0-0123456789abcdef.json");
    lab.write(other, "{}");
    let tune = |flags| {
        let quick = "--depth 1 --games 8 --check-games 2 --ending competition";
        lab.expect(0, &format!("tune mine.rhai --write tuned.rhai {quick} {flags}")).err
    };
    assert!(tune("").contains("is left alone, so the work starts again"));
    assert!(tune("--threads 1 --backend interpreter").contains("Resuming"));
    for flags in ["--seed 2", "--bound KING=..0", "--only KING", "--width 2", "--size 6"] {
        assert!(!tune(flags).contains("Resuming"), "{flags}");
    }
    assert_eq!(lab.read(other), "{}");
}

#[test]
fn loop_bounds_indexes_and_sizes_are_left_alone_unless_asked_for() {
    let lab = Lab::new();
    lab.write(
        "mine.rhai",
        "const KINDS = 2; const HOME = 0; const SHARE = 1;
        const KING = 130;
        fn side(board, white) {
            let worths = [100 * board.men(white).len(), KING * board.kings(white).len()];
            let total = worths[HOME] / SHARE;
            for kind in 1..KINDS { total += worths[kind]; }
            total
        }
        fn evaluatePosition(board) { side(board, getColor()) - side(board, !getColor()) }",
    );
    lab.write(
        "Mine.java",
        "public class EvaluatePosition {
            static private boolean _color;
            static public void changeColor(boolean color) { _color = color; }
            static public boolean getColor() { return _color; }
            static final int SIZE = 6;
            static final int KING = 130;
            static public int evaluatePosition(AIBoard board) {
                int total = 0;
                for (int i = 0; i < SIZE; i++)
                    for (int j = (i + 1) % 2; j < SIZE; j += 2) {
                        Piece p = board._board[i][j];
                        if (!p.empty) total += (p.white == _color ? 1 : -1) * (p.king ? KING : 100);
                    }
                return total;
            }
        }",
    );
    let flags = "--size 6 --depth 1 --games 60 --check-games 20";
    for (script, fragile) in [
        ("mine.rhai --write t.rhai", &["KINDS", "HOME", "SHARE"][..]),
        ("Mine.java,on_error=forfeit --write T.java", &["SIZE"]),
        ("Mine.java,on_error=example --write T.java", &["SIZE"]),
    ] {
        let found = lab.json(&format!("tune {script} {flags}"));
        assert_eq!(found["left_alone"].as_array().unwrap(), fragile);
        assert!(found["parameters"].as_object().unwrap().keys().eq(["KING"]), "{found}");
    }
    assert!(lab.expect(0, "report results/tune").out.contains("It left `SIZE` alone"));
    let found = lab.json(&format!("tune Mine.java --write T.java --only SIZE {flags}"));
    assert!(found["left_alone"][0].is_null() && found["parameters"]["SIZE"] == 6, "{found}");
    lab.write("mine.rhai", lab.read("mine.rhai").replace("130;", "130; // fixed"));
    lab.refuses("tune mine.rhai --write t.rhai", "a nudge to `KINDS`, `HOME`, `SHARE` makes calls");
}

#[test]
fn a_number_is_never_tuned_to_where_calls_fail() {
    let lab = lab();
    let guarded = "fn evaluatePosition(board) { if KING > -100 { throw \"too much\"; }";
    lab.write("mine.rhai", lab.read("mine.rhai").replace("fn evaluatePosition(board) {", guarded));
    let flags = "--size 6 --depth 1 --games 400 --check-games 2 --ending competition";
    let found = lab.json(&format!("tune mine.rhai,on_error=example --write t.rhai {flags}"));
    assert!(found["tried"]["KING"].as_i64().unwrap() <= -100, "{found}");
    assert_ne!(found["tried"]["HOME"], 0.0);
}

#[test]
fn ablation_plays_its_games_again_only_when_asked_to() {
    let (lab, ablate) = (lab(), "ablate mine.rhai --depth 1 --games 2");
    lab.expect(0, ablate);
    assert!(lab.expect(0, ablate).err.contains("Every game is already played"));
    let fresh = lab.expect(0, &format!("{ablate} --fresh")).err;
    assert!(fresh.contains("earlier results are kept") && !fresh.contains("Carried"), "{fresh}");
    assert_eq!(lab.games("results/ablate"), lab.games("results/ablate.1"));
}

#[test]
fn what_cannot_be_tuned_is_refused_before_any_game() {
    let lab = lab();
    lab.refuses("tune mine.rhai --write ./mine.rhai", "must be another file");
    lab.refuses("tune mine.rhai --write t.rhai --only KNIG", "did you mean `KING`");
    lab.refuses("tune mine.rhai --write t.rhai --bound KING=5", "NAME=LOW..HIGH");
    lab.refuses("tune example --game hexapawn --write t.rhai", "no parameter to tune");
    lab.refuses("tune random --write t.rhai", "not a script");
    assert!(!lab.path("results").exists());
}

#[test]
fn ablation_tells_a_term_that_helps_from_one_that_hurts_or_does_nothing() {
    let lab = lab();
    let found = lab.json("ablate mine.rhai --depth 2 --games 100 --ending competition");
    let terms = found["terms"].as_array().unwrap();
    assert_eq!(
        terms.iter().map(|term| &term["name"]).collect::<Vec<_>>(),
        ["men", "guard", "kings"]
    );
    assert!(terms[0]["elo_low"].as_f64().unwrap() > 0.0, "{found}");
    assert_eq!(terms[1]["elo"], 0.0);
    assert!(terms[2]["elo"].as_f64().unwrap() < 0.0, "{found}");
    assert!(lab.read("results/ablate/charts/terms.svg").contains("guard"));
    assert_eq!(lab.json("report results/ablate")["terms"], found["terms"]);
}

#[test]
fn a_term_whose_name_is_built_in_play_can_be_switched_off() {
    let lab = Lab::new();
    lab.write("mine.rhai", MISTAKEN);
    lab.expect(0, "search mine.rhai,depth=1,without=guard");
    lab.refuses("search mine.rhai,depth=1,without=gaurd", "did you mean `guard`");
}

#[test]
fn ablation_warns_of_a_term_that_feeds_a_test_for_losing() {
    let lab = Lab::new();
    lab.write(
        "trap.rhai",
        r#"fn evaluatePosition(board) {
            let mine = term("material", board.pieces(getColor()).len());
            if mine == 0 { LOSE } else { mine + term("space", 0) }
        }"#,
    );
    let ran = lab.expect(0, "ablate trap.rhai --depth 1 --games 2");
    assert!(
        ran.err.contains("switching `material` off trips") && !ran.err.contains("`space`"),
        "{}",
        ran.err
    );
    lab.refuses("ablate example", "no terms to switch off");
}
