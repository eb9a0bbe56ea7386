//! `--sweep`.

use crate::lab::Lab;
use crate::stored::{COUNTER, column};

const FILE: &str = "game = 'hexapawn'\nsize = 4\ngames = 2\n\
    [[player]]\nscript = 'mine.rhai'\n[[player]]\nscript = 'random'\n\
    [sweep]\ndepth = [1, 2]\n'mine.PAWN' = [-1, 1]";

#[test]
fn a_flag_sweeps_as_a_file_does_and_overrides_it() {
    let lab = Lab::new();
    lab.write("mine.rhai", COUNTER);
    lab.write("e.toml", FILE);
    lab.expect(0, "run e.toml");
    let sweeps = "--sweep 'depth = 1, 2' --sweep mine.PAWN=-1,1";
    lab.expect(0, &format!("match mine.rhai random --game hexapawn --size 4 --games 2 {sweeps}"));
    assert_eq!(lab.games("results/match"), lab.games("results/e"));

    lab.expect(0, "run e.toml --sweep size=5 --sweep depth=3");
    assert_eq!(
        column(&lab.table("results/e/pairings.csv"), "variant"),
        ["depth=3 mine.PAWN=-1 size=5", "depth=3 mine.PAWN=1 size=5"]
    );
}

#[test]
fn a_list_in_a_flag_points_to_the_sweep() {
    let lab = Lab::new();
    for sweep in [
        "depth=2,4,6",
        "nodes=10,20",
        "time=1ms,2ms",
        "timeout=1s,none",
        "clock=1m,2m+1s",
        "pacing=even,adaptive",
        "playouts=10,20",
        "exploration=0.5,1",
        "width=2,3",
        "algorithm=minimax,fast",
        "quiescence=true,false",
        "shuffle=true,false",
        "endgames=2,3",
        "on_error=forfeit,example",
        "memory=500MB,1GB",
        "game=othello,connect4",
        "size=6,8",
        "rows=1,2",
        "captures=forced,optional",
        "ending=standard,competition",
        "max_plies=50,100",
        "quiet_plies=20,40",
    ] {
        let flag = sweep.replace('_', "-").replace('=', " ");
        lab.refuses(&format!("match example random --{flag}"), &format!("--sweep {sweep}\n"));
    }
    lab.refuses("run e.toml --depth 2,4", "--sweep depth=2,4\n");
    for flag in ["--nodes 10,000", "--games 10,20", "--depth deep"] {
        let said = lab.expect(2, &format!("match example random {flag}")).err;
        assert!(!said.contains("--sweep"), "{said}");
    }
}

#[test]
fn a_bad_sweep_is_refused_with_its_cause() {
    let lab = Lab::new();
    for (flags, cause) in [
        ("depth", "as in depth=2,4,6"),
        ("dpeth=2,4", "did you mean `depth`?"),
        ("KING=2,3", "as in \"mine.KING\""),
        ("exampel.KING=2,3", "did you mean `example`?"),
        ("depth=2,,4", "`depth` has no value"),
        ("depth=2,2", "lists 2 twice"),
        ("depth=2,4,width=3", "once for each key"),
        ("depth=2 --sweep depth=4", "`depth` is swept twice"),
        ("depth=2,4 --depth 3", "--depth cannot be given, since --sweep varies it"),
    ] {
        lab.refuses(&format!("match example random --sweep {flags}"), cause);
    }
}
