//! The slopes that compiled code gives, against finite differences of the interpreter's values.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

const TABLES: &str = "const A = weights(6); const B = weights([3, 4]);";

/// The bodies of `evaluatePosition`, in which `n` and `k` vary with the position.
const BODIES: [&str; 14] = [
    "A[0] * n + A[1] - B[k % 3][n % 4] + 100 * n",
    "(A[n % 6] * k + B[1][k % 4] * (24 - k)) / 24",
    "A[0] * A[0] * A[1] / (2.0 + B[0][0].abs()) - -A[2] % 0.37",
    "tanh(A[0] * n) + exp(A[1]) + ln(2 + A[2]) + sqrt(3 + A[3]) + sin(A[4]) * cos(A[5]) + atan(A[0], A[1])",
    "(2 + A[0]) ** (1 + A[1]) + A[2] ** 2 + hypot(A[3], n) + log(2 + A[4]) + sinh(A[5]) + tan(B[0][0])",
    "max(A[0], A[1]) + min(A[2], 0) + clamp(A[3] * n, -1.0, 1.0) + if A[4] > A[5] { A[4] } else { B[2][3] }",
    "let h = [0.0, 0.0, 0.0, 0.0];
     for s in board.men(true) { for j in 0..4 { h[j] += B[s.row % 3][j] * s.col; } }
     let total = 0.0;
     for j in 0..4 { total += A[j] * max(h[j], 0.0); }
     total",
    "let copy = A; copy[n % 6] *= k; copy.push(B[0][1]); copy.sum()",
    "let copy = A; copy.sort(); copy[0] * 3 + copy[5]",
    "A.map(|x, i| x * (i + n)).filter(|x| x > 0).reduce(|sum, x| sum + x * x, 0.0)",
    "let r = #{ early: A[0] * n, late: [A[1], B[2][k % 4]] }; r.early += r.late[1]; r.early * r.late[0]",
    "term(\"t\", A[0] * n) + power(A[1], k % 4) + TWICE[n % 6]",
    "try { return A[0] * B[n][0]; } catch { return A[1] * 3; }",
    "A[0].floor() + A[1].to_int() + A[2].fraction() + A[3].sign() * A[4]",
];

const HELPERS: &str = "const TWICE = A.map(|x| 2 * x);
    fn power(x, n) { if n == 0 { 1.0 } else { x * power(x, n - 1) } }";

fn script_with(body: &str) -> String {
    let counts = "let n = board.men(true).len(); let k = board.vacant().len();";
    format!("{TABLES} {HELPERS} fn evaluatePosition(board) {{ {counts} {body} }}")
}

/// Checks every weight in `checked`, and gives how many slopes were not zero.
fn compare(text: &str, rules: &Rules, checked: impl Fn(&[f32]) -> Vec<usize>) -> usize {
    let heuristic = prepare(text, rules, &Setup::default()).expect(text);
    let script = Differentiable::new(&heuristic).expect(text);
    let mut dice = ChaCha8Rng::seed_from_u64(1);
    let weights: Vec<f32> = script.start.iter().map(|_| dice.random_range(-0.9..0.9)).collect();
    let interpreted = |weights: &[f32]| {
        let source = heuristic.script().source().with_weights(script.file("w", weights).unwrap());
        let weighted = Script::load(source, rules).unwrap();
        Heuristic::new(&weighted, rules, &on(Backend::Interpreter)).unwrap()
    };
    let mut felt = 0;
    for ((position, ply), side) in rules.random_positions(2).step_by(23).zip(Side::BOTH.repeat(2)) {
        let value = |weights: &[f32]| {
            interpreted(weights).evaluator(side).evaluate(&position, ply).unwrap()
        };
        let mut slopes = vec![0.0; weights.len()];
        let found = script.slopes().at(&script.weights(weights.clone()), |taker| {
            taker.take((&position, ply), side, |place, slope| slopes[place as usize] += slope)
        });
        assert_eq!(found, Some(value(&weights)), "{text}");
        for place in checked(&slopes) {
            let [(up, above), (down, below)] = [1e-5, -1e-5].map(|nudge| {
                let mut moved = weights.clone();
                moved[place] += nudge;
                (f64::from(moved[place]), value(&moved))
            });
            let (expected, slope) = ((above - below) / (up - down), f64::from(slopes[place]));
            assert!(
                (slope - expected).abs() < 1e-3 * (1.0 + expected.abs()),
                "{text}\n{place}: {slope} {expected}"
            );
            felt += usize::from(slope != 0.0);
        }
    }
    felt
}

#[test]
fn every_kind_of_arithmetic_has_the_slopes_of_finite_differences() {
    for body in BODIES {
        let all = |slopes: &[f32]| (0..slopes.len()).collect();
        assert!(compare(&script_with(body), &Rules::default(), all) >= 2, "{body}");
    }
}

#[test]
fn the_lessons_have_the_slopes_of_finite_differences() {
    for (name, rules) in [("patterns", "size=6"), ("patterns", "game=othello size=6")] {
        let (rules, felt) = (rules_with(rules), |slopes: &[f32]| {
            let felt: Vec<_> = (0..slopes.len()).filter(|&place| slopes[place] != 0.0).collect();
            felt.iter().copied().step_by(felt.len().div_ceil(6)).chain([0]).collect()
        });
        assert!(
            compare(Library::for_tests().named(rules.kind(), name).unwrap().text, &rules, felt)
                > 12
        );
    }
}

#[test]
fn a_table_is_zeros_or_the_same_random_numbers_and_an_array_like_any_other() {
    let value = |body: &str| {
        let text = format!(
            "const Z = weights([2, 3]); const R = weights(500, 0.25); fn evaluatePosition(b) {{ {body} }}"
        );
        let rules = Rules::default();
        let [compiled, interpreted] = [Backend::Compiled, Backend::Interpreter].map(|backend| {
            prepare(&text, &rules, &on(backend))
                .unwrap()
                .evaluator(Side::Top)
                .evaluate(&rules.start(), 0)
                .unwrap()
        });
        assert_eq!(compiled, interpreted);
        compiled
    };
    assert_eq!(
        value("let z = Z; z[1][2] = 5.0; z[1].sum() + Z[1].sum() + 10 * Z.len() + Z[-1].len()"),
        28.0
    );
    assert!((0.24..=0.25).contains(&value("R.reduce(|most, x| max(most, x.abs()), 0.0)")));
    assert!(value("R.sum()").abs() < 15.0 && value("R[0]") != value("R[1]"));
}

#[test]
fn a_bad_declaration_is_refused_with_its_cause() {
    for (constants, cause) in [
        ("const T = weights(0);", "a length of 1 or more"),
        ("const T = weights([]);", "a length of 1 or more"),
        ("const T = weights(2.5);", "a length of 1 or more"),
        ("const T = weights(3, -1);", "not negative"),
        ("const T = weights([100000, 100000, 100000, 100000]);", "at most 20,000,000 weights"),
        ("const T = [weights(3)];", "the whole value of a top-level constant"),
        ("fn f() { weights(3) }", "the whole value of a top-level constant"),
    ] {
        let text = format!("{constants} fn evaluatePosition(board) {{ 0 }}");
        let error = prepare(&text, &Rules::default(), &Setup::default()).err().expect(constants);
        assert!(error.summary().contains(cause), "{constants}: {error}");
    }
}
