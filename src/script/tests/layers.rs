//! Layers against the same sums written as loops, and what is said of a wrong one.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// Gives a network twice: `layers(board)` uses the functions for layers, and `loops(board)` does
/// the same by hand. It has two stages, a first layer that is read too, and a table that is fixed.
fn network(rules: &Rules, entry: &str) -> String {
    format!(
        "const SQUARES = {};
        const INPUT = weights([2, SQUARES, 19], 0.2); const BIAS = weights(19, 0.5);
        const HIDDEN = weights([2, 9, 19], 0.5); const HIDDEN_BIAS = weights([2, 9], 0.5);
        const FIXED = [[1, -1, 2, 0, 1, 1, -2, 1, 3]]; const GAIN = weights(1, 2.0);
        fn sets(board) {{
            let mover = board.getMovesWhite();
            [board.pieces(mover), board.pieces(!mover)].map(|set| if mover {{ set }} else {{ set.turned() }})
        }}
        fn stage(board) {{ board.vacant().len() % 2 }}
        fn layers(board) {{
            let first = sum_rows(sets(board), INPUT, BIAS);
            let second = first.clipped().dense(HIDDEN[stage(board)], HIDDEN_BIAS[stage(board)]).clipped();
            GAIN[0] * second.dense(FIXED)[0] + first[3] + second[-1] + first.len()
        }}
        // Rounds to a 256th, and leaves the slope as it was.
        fn near(x) {{ x + (floor(256.0 * x + 0.5) / 256.0 - floor(1e12 * x) / 1e12) }}
        fn clip(x) {{ let y = floor(256.0 * x + 0.500001); if y <= 0 {{ 0.0 }} else if y >= 256 {{ 1.0 }} else {{ near(x + 1e-9) }} }}
        fn loops(board) {{
            let first = BIAS.map(near);
            for (set, kind) in sets(board) {{
                for s in set {{ for unit in 0..19 {{ first[unit] += near(INPUT[kind][s.number - 1][unit]); }} }}
            }}
            let inputs = first.map(clip);
            let second = HIDDEN_BIAS[stage(board)].map(near);
            for unit in 0..9 {{
                for input in 0..19 {{ second[unit] += near(HIDDEN[stage(board)][unit][input]) * inputs[input]; }}
            }}
            let last = 0.0;
            for unit in 0..9 {{ last += FIXED[0][unit] * clip(second[unit]); }}
            GAIN[0] * last + first[3] + clip(second[8]) + 19
        }}
        fn evaluatePosition(board) {{ {entry}(board) }}",
        rules.geometry().square_count()
    )
}

const BOARDS: [&str; 6] = [
    "",
    "size=9",
    "game=international",
    "game=connect4",
    "game=othello size=12",
    "game=hexapawn size=3",
];

#[test]
fn layers_give_the_values_of_loops_whatever_was_asked_before() {
    for rules in BOARDS.map(rules_with) {
        let evaluator = |entry, backend| {
            prepare(&network(&rules, entry), &rules, &on(backend)).unwrap().evaluator(Side::Top)
        };
        let mut compiled = evaluator("layers", Backend::Compiled);
        let mut interpreted = evaluator("layers", Backend::Interpreter);
        let mut loops = evaluator("loops", Backend::Compiled);
        for (position, ply) in rules.random_positions(3).take(150) {
            let value = compiled.evaluate(&position, ply).unwrap();
            assert_eq!(value, interpreted.evaluate(&position, ply).unwrap(), "{rules}");
            assert!((value - loops.evaluate(&position, ply).unwrap()).abs() < 1e-6, "{rules}");
        }
    }
}

#[test]
fn layers_have_the_slopes_of_loops() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for rules in ["", "game=international"].map(rules_with) {
        let scripts = ["layers", "loops"].map(|entry| {
            let heuristic = prepare(&network(&rules, entry), &rules, &Setup::default()).unwrap();
            Differentiable::new(&heuristic).unwrap()
        });
        let mut takers = scripts.each_ref().map(Differentiable::slopes);
        for (position, ply) in rules.random_positions(2).step_by(7).take(6) {
            let weights = scripts[0].start.iter().map(|start| start * rng.random_range(0.5..1.5));
            let weights = scripts[0].weights(weights.collect());
            let [(value, slopes), (expected_value, expected)] = takers.each_mut().map(|taker| {
                let mut slopes = vec![0.0; weights.len()];
                let mut tables = vec![Vec::new(); scripts[0].tables.len()];
                let value = taker.at(&weights, |taker| {
                    let found = |place, slope| slopes[place as usize] += slope;
                    let value = taker.take((&position, ply), Side::Top, found);
                    taker.add_of_layers(Side::Top, 1.0, &mut tables);
                    value.unwrap()
                });
                for (table, sums) in scripts[0].tables.iter().zip(tables) {
                    slopes[table.span.clone()].iter_mut().zip(sums).for_each(|(a, b)| *a += b);
                }
                (value, slopes)
            });
            assert!((value - expected_value).abs() < 1e-6);
            assert!(slopes.iter().filter(|&&slope| slope != 0.0).count() > 100);
            for (place, (slope, expected)) in slopes.iter().zip(expected).enumerate() {
                assert!((slope - expected).abs() < 1e-4, "{place}: {slope} {expected}");
            }
        }
    }
}

#[test]
fn a_wrong_layer_is_refused_with_its_cause() {
    let tables = "const ROWS = weights([32, 4]); const WIDE = weights([32, 2001]);
        const LARGE = [[1.0, 2.0, -17.0, 0.0]]; const RAGGED = [[1.0, 2], [3.0]]; const NONE = [];
        const ROW = weights(4); const TURNED = weights([4, 3]);";
    for (call, cause) in [
        (
            "sum_rows([men, men], ROWS)",
            "for 2 sets on a board of 32 squares, `sum_rows` needs a table of the shape [2, 32, units]",
        ),
        ("sum_rows(men, WIDE)", "and not [32, 2001]; a layer has 1 to 2,000 units"),
        ("sum_rows(men, NONE)", "and not [0]"),
        ("sum_rows(ROWS, men)", "takes a set of squares first"),
        ("sum_rows([men, 1], ROWS)", "takes a set of squares first"),
        ("sum_rows([], ROWS)", "an array of 1 to 64 sets"),
        ("sum_rows(men, ROWS, LARGE)", "its bias must have the shape [4], and not [1, 4]"),
        ("sum_rows(men, ROWS, [0.0, 0.0, 0.0, 0.0])", "from a top-level constant"),
        ("sum_rows(men, RAGGED)", "in rows of one length"),
        ("sum_rows(men, ROWS, 0.5)", "the bias of `sum_rows` must be an array of weights"),
        ("sum_rows(men, men, ROWS)", "several sets go in one array"),
        ("sum_rows(men, ROW, ROWS)", "the table comes before the bias"),
        ("sum_rows(men, ROWS).clipped().dense(ROW)", "and not [4]; did you mean [1, 4]?"),
        ("sum_rows(men, ROWS).clipped().dense(TURNED)", "and not [4, 3]; did you mean [3, 4]?"),
        ("term(\"net\", sum_rows(men, ROWS))", "`layer[0]` is its first unit"),
        ("sum_rows(men, ROWS).dense(ROWS)", "write `layer.clipped()`"),
        ("sum_rows(men, ROWS).clipped().dense(WIDE)", "the shape [units, 4]"),
        (
            "sum_rows(men, ROWS).clipped().dense(LARGE)",
            "from -16 to 16, and this one's table has -17",
        ),
        ("sum_rows(men, ROWS)[4]", "index 4 is out of bounds"),
        ("sum_rows(men, ROWS)", "must return a number, but returned a layer"),
        ("dense([1.0, 0.0, 0.0, 0.0], ROWS)", "`dense` cannot take an array and an array"),
        ("let layer = sum_rows(men, ROWS); layer[0] = 1.0; 0", "cannot be changed"),
    ] {
        let text =
            format!("{tables} fn evaluatePosition(board) {{ let men = board.men(true); {call} }}");
        for failure in failures(&text) {
            assert!(failure.summary().contains(cause), "{call}: {failure}");
        }
    }
}

#[test]
fn a_layer_in_the_wrong_place_gets_help() {
    let script = |call| {
        format!(
            "const ROWS = weights([32, 4]); const ROW = weights(4);
            fn evaluatePosition(board) {{ let a = sum_rows(board.men(true), ROWS); {call} }}"
        )
    };
    let helps = |failure: &Diagnostic, help| {
        assert!(failure.help.as_ref().is_some_and(|it| it.contains(help)), "{help}: {failure}");
    };
    for (call, help) in [
        ("a", "`layer[0]` is its first unit"),
        ("-a", "`layer[0]` is its first unit"),
        ("100 * a", "`layer[0]` is its first unit"),
        ("a + ROW", "give a bias to `sum_rows` or `dense`"),
        ("a + a", "give one `sum_rows` all the sets"),
        ("tanh(a)", "`layer.clipped()`"),
        ("dense(ROWS, a)", "it is a method of a layer"),
    ] {
        failures(&script(call)).iter().for_each(|failure| helps(failure, help));
    }
    for (call, help) in
        [("a.relu()", "`layer.clipped()`"), ("sum_rows(a, a, ROWS, ROW)", "go in one array")]
    {
        let loaded = prepare(&script(call), &Rules::default(), &Setup::default());
        helps(&loaded.err().expect(call), help);
    }
}

#[test]
fn a_list_of_small_tables_of_several_shapes_is_compiled() {
    let text = "const INPUT = weights([32, 5], 0.2);
        const HIDDEN = weights([3, 5], 0.9); const HIDDEN_BIAS = weights(3, 0.5);
        const OUTPUT = weights([2, 3], 0.9); const LAYERS = [[HIDDEN, HIDDEN_BIAS], [OUTPUT, [0.5, 0.25]]];
        fn evaluatePosition(board) {
            let layer = sum_rows(board.men(true), INPUT);
            for tables in LAYERS { layer = layer.clipped().dense(tables[0], tables[1]); }
            layer[0]
        }";
    let rules = Rules::default();
    let [mut compiled, mut interpreted] = [Backend::Compiled, Backend::Interpreter]
        .map(|backend| prepare(text, &rules, &on(backend)).unwrap().evaluator(Side::Top));
    for (position, ply) in rules.random_positions(1).take(20) {
        let value = compiled.evaluate(&position, ply).unwrap();
        assert_eq!(value, interpreted.evaluate(&position, ply).unwrap());
    }
}

#[test]
fn a_half_goes_to_the_even_256th_in_a_weight_and_up_in_a_unit() {
    let tables = "const ROWS = weights([32, 1]); const HALF = [0.5];
        const WEIGHTS = [[2.5 / 256.0], [3.5 / 256.0], [5.0 / 256.0]];";
    for (unit, in_256ths) in [("[0]", 1.0), ("[1]", 2.0), ("[2]", 2.5), (".clipped()[2]", 3.0)] {
        let text = format!(
            "{tables} fn evaluatePosition(board) {{
                256.0 * sum_rows(board.men(true), ROWS, HALF).clipped().dense(WEIGHTS){unit} }}"
        );
        let rules = Rules::default();
        let mut evaluator =
            prepare(&text, &rules, &on(Backend::Compiled)).unwrap().evaluator(Side::Top);
        assert_eq!(evaluator.evaluate(&rules.start(), 0).unwrap(), in_256ths, "{unit}");
    }
}

#[test]
fn a_table_that_is_worked_out_from_weights_plays_but_is_not_trained() {
    let text =
        "const ROWS = weights([32, 4], 0.1); const NEGATED = ROWS.map(|row| row.map(|x| -x));
        fn evaluatePosition(board) { sum_rows(board.men(true), NEGATED)[0] }";
    let heuristic = prepare(text, &Rules::default(), &on(Backend::Compiled)).unwrap();
    let refusal = Differentiable::new(&heuristic).err().expect("it is refused");
    assert!(refusal.message.contains("worked out from weights"), "{refusal}");
}

#[test]
fn check_does_not_blame_weights_for_favouring_the_first_player() {
    let rules = Rules::default();
    for (for_other, is_blamed) in [("-value", false), ("100.0 - value", true)] {
        let text = format!(
            "const TEMPO = weights(1); fn evaluatePosition(board) {{
                let mover = board.getMovesWhite();
                let value = 50.0 + TEMPO[0] + board.pieces(mover).len() - board.pieces(!mover).len();
                if mover == getColor() {{ value }} else {{ {for_other} }}
            }}"
        );
        let found = review(&prepare(&text, &rules, &Setup::default()).unwrap(), rules.start(), 1);
        let blames = |warning: &Diagnostic| warning.message.contains("start position is worth");
        assert_eq!(found.warnings.iter().any(blames), is_blamed, "{:?}", found.warnings);
    }
}

#[test]
fn a_script_may_keep_its_own_functions_of_these_names() {
    let text = "fn dense(a, b) { a + b } fn clipped(x) { min(x, 1) } fn sum_rows(a, b) { a * b }
        fn evaluatePosition(board) { dense(clipped(7), sum_rows(2, 3)) }";
    let rules = Rules::default();
    let heuristic = prepare(text, &rules, &on(Backend::Compiled)).unwrap();
    assert_eq!(heuristic.evaluator(Side::Top).evaluate(&rules.start(), 0).unwrap(), 7.0);
}
