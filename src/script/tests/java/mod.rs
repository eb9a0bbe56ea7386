//! Java heuristics, against a real JVM where there is one.
//!
//! For more random classes: `PLYLAB_PROGRAMS=0..5000 cargo test -p plylab-script --lib random_java -- --nocapture`

mod boards;
mod chains;
mod jvm;
mod messages;
mod programs;
mod statics;
mod terms;

use std::hint::black_box;
use std::time::{Duration, Instant};

use jvm::Jvm;
use plylab_engine::search::{LOSE, WIN};

use super::*;
use crate::positions::from_all_phases;

const HEURISTICS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/java/heuristics");

fn load(text: &str, rules: &Rules, setup: &Setup) -> Result<Heuristic, Diagnostic> {
    Heuristic::new(&Script::load(Source::new("Test.java", text), rules)?, rules, setup)
}

/// Their names and their texts. `PLYLAB_JAVA` names another folder of them.
fn heuristics() -> (Vec<String>, Vec<String>) {
    let folder = std::env::var("PLYLAB_JAVA").unwrap_or(HEURISTICS.into());
    let mut paths: Vec<_> =
        std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let each = |path: &std::path::PathBuf| {
        (
            path.file_stem().unwrap().display().to_string(),
            Source::read(path).unwrap().text().to_owned(),
        )
    };
    paths.iter().map(each).unzip()
}

fn positions(rules: &Rules, count: usize) -> Vec<Position> {
    from_all_phases(rules, count, 7).into_iter().map(|sample| sample.0).collect()
}

/// Holds `heuristic` to the JVM's values, and its interpreter to one in `stride` of them.
fn compare(
    name: &str,
    heuristic: &Heuristic,
    positions: &[Position],
    wanted: &[Option<i32>],
    stride: usize,
) {
    assert_eq!(wanted.len(), 2 * positions.len());
    let mut evaluators = Side::BOTH.map(|side| heuristic.evaluator(side));
    let calls = positions
        .iter()
        .flat_map(|&position| [Side::Top, Side::Bottom].map(|side| (position, side)));
    for (index, ((position, side), wanted)) in calls.zip(wanted).enumerate() {
        let wanted = wanted.map(|value| i64::from(value).clamp(LOSE, WIN) as f64);
        let question = Question { position, ply: 0, side, step: None };
        let interpreted = (index % stride == 0).then(|| heuristic.interpret(&question, None));
        for found in
            [evaluators[side.index()].evaluate(&position, 0)].into_iter().chain(interpreted)
        {
            let fen = || heuristic.rules().fen(&position);
            assert!(
                found.as_ref().ok() == wanted.as_ref(),
                "{name} for {side} on {}: {wanted:?}, not {found:?}",
                fen()
            );
        }
    }
}

#[test]
fn heuristics_give_the_values_of_a_jvm() {
    let (names, texts) = heuristics();
    let Some(jvm) = Jvm::compile(&texts, "Java heuristics on a JVM") else { return };
    for (rules, count) in
        [(Rules::default(), 2_000), (rules_with("size=6"), 200), (rules_with("size=12"), 100)]
    {
        let positions = positions(&rules, count);
        for ((name, text), wanted) in names.iter().zip(&texts).zip(jvm.values(&rules, &positions)) {
            let heuristic = load(text, &rules, &on(Backend::Compiled))
                .unwrap_or_else(|error| panic!("{name}: {error}"));
            compare(name, &heuristic, &positions, &wanted, 101);
            let rhai = port(heuristic.script().source(), &rules).unwrap();
            let ported = prepare(&rhai, &rules, &on(Backend::Interpreter)).unwrap();
            compare(name, &ported, &positions[..5], &wanted[..10], 11);
        }
    }
}

/// A class whose `members` start on line 2. Among them is an `f` that is given the count of pieces.
fn class_with_f(members: &str) -> String {
    format!(
        "package checkers; import java.util.*; public class EvaluatePosition {{\n{members}
        static boolean _color;
        static void changeColor(boolean color) {{ _color = color; }}
        static boolean getColor() {{ return _color; }}
        static int evaluatePosition(AIBoard board) {{
            int n = 0;
            for (Piece[] row : board._board) for (Piece piece : row) if (!piece.empty) n++;
            return {};
        }} }}",
        if members.contains("f(int n, AIBoard board)") { "f(n, board)" } else { "f(n)" }
    )
}

/// A class for each paragraph of a file of members.
fn classes_in(paragraphs: &str) -> Vec<String> {
    paragraphs.replace('\r', "").split("\n\n").map(class_with_f).collect()
}

#[test]
fn capacities_and_both_ends_of_a_deque_are_as_on_a_jvm() {
    let texts = [
        "int thrown = 0;
        try { List<Integer> list = new ArrayList<>(n - 12); } catch (IllegalArgumentException e) { thrown += 1; }
        try { Set<Integer> seen = new HashSet<>(-1); } catch (IllegalArgumentException e) { thrown += 2; }
        try { StringBuilder text = new StringBuilder(n - 15); } catch (NegativeArraySizeException e) { thrown += 4; }
        Deque<Integer> any = new ArrayDeque<>(n - 12);
        return thrown;",
        "Deque<Integer> q = new ArrayDeque<>();
        if (q.peekFirst() != null || q.peekLast() != null || q.pollFirst() != null || q.pollLast() != null) return -1;
        q.offerLast(n); q.offerFirst(2); q.offerLast(3);
        try { q.offerFirst(null); } catch (NullPointerException e) { n += 100; }
        try { q.offerLast(null); } catch (NullPointerException e) { n += 200; }
        return n + 1000 * q.peekFirst() + 10000 * q.peekLast() + 7 * q.pollLast() + 11 * q.pollFirst() + q.peekLast();",
    ];
    let texts = texts.map(|body| class_with_f(&format!("static int f(int n) {{ {body} }}")));
    compare_briefly(&texts, "capacities and deques on a JVM", Backend::Compiled, 20);
}

/// As [`compare_with_a_jvm`], but quicker: on one backend and `count` positions, and with no port.
fn compare_briefly(texts: &[String], what: &str, backend: Backend, count: usize) {
    let Some(jvm) = Jvm::compile(texts, what) else { return };
    let rules = Rules::default();
    let positions = positions(&rules, count);
    for (text, wanted) in texts.iter().zip(jvm.values(&rules, &positions)) {
        let heuristic = load(text, &rules, &on(backend)).unwrap_or_else(|error| panic!("{error}"));
        compare(text, &heuristic, &positions, &wanted, 7);
    }
}

/// Each class must load and compile, and it and its port must give the values of a JVM.
fn compare_with_a_jvm(texts: &[String], what: &str) {
    let Some(jvm) = Jvm::compile(texts, what) else { return };
    let rules = Rules::default();
    let positions = positions(&rules, 40);
    for (text, wanted) in texts.iter().zip(jvm.values(&rules, &positions)) {
        let heuristic =
            load(text, &rules, &on(Backend::Compiled)).unwrap_or_else(|error| panic!("{error}"));
        compare(text, &heuristic, &positions, &wanted, 7);
        let rhai = port(heuristic.script().source(), &rules).unwrap();
        let ported = prepare(&rhai, &rules, &on(Backend::Interpreter)).unwrap();
        compare(&rhai, &ported, &positions[..2], &wanted[..4], 11);
    }
}

#[test]
fn corners_of_the_language_give_the_values_of_a_jvm() {
    let texts = classes_in(include_str!("../../../../tests/data/java/corners.txt"));
    compare_with_a_jvm(&texts, "corners of Java on a JVM");
}

#[test]
fn every_row_of_a_new_array_is_its_own() {
    let texts = [
        "int[][] a = new int[n][2]; for (int i = 0; i < n; i++) a[i][i % 2] += i + 1;
        int sum = 0; for (int i = 0; i < n; i++) sum = 3 * sum + a[i][0] - 2 * a[i][1]; return sum;",
        "double[][][] a = new double[n][3][n % 7]; int sum = 0;
        for (int pass = 0; pass < 2; pass++) for (int i = 0; i < n; i++) for (int j = 0; j < 3; j++)
            for (int k = 0; k < n % 7; k++) sum = 3 * sum + (int) (a[i][j][k] += i + 2 * j + 5 * k);
        return sum;",
        "int[][][][] a = new int[n % 3][2][n % 2 + 1][5]; int sum = a.length;
        for (int i = 0; i < 40 * a.length; i++) sum = 3 * sum + a[i % a.length][i / 3 % 2][0][i % 5]++;
        return sum;",
    ];
    let texts = texts.map(|body| class_with_f(&format!("static int f(int n) {{ {body} }}")));
    compare_briefly(&texts, "arrays of arrays on a JVM", Backend::Compiled, 40);
}

#[test]
fn a_format_throws_what_a_jvm_throws() {
    let specifiers = "d s S b c x o f e g a h tY tq D i .2d .2f .f -d -5d 0d 05d -05d +d +x ,d ,e \
                      ,s #d #x #s 05s --5d (f (a 2$d 1$s 0$d <s n 5n % -% 5% .1c d%d s%<d";
    let arguments = ["n", "1.5", "2L", "'c'", "\"text\"", "(Double) null", "(Double) 0.5"];
    let exceptions = [
        "DuplicateFormatFlags",
        "FormatFlagsConversionMismatch",
        "IllegalFormatConversion",
        "IllegalFormatFlags",
        "IllegalFormatPrecision",
        "IllegalFormatWidth",
        "MissingFormatArgument",
        "MissingFormatWidth",
        "UnknownFormatConversion",
        "IllegalFormat",
    ];
    let catch = |(code, name)| format!("catch ({name}Exception e) {{ return {code}; }}");
    let catches: String = (1..).zip(exceptions).map(catch).collect();
    let class = |specifier: &str| {
        let case = |(index, argument)| {
            format!("case {index}: String.format(\"%{specifier}\", {argument}); break;\n")
        };
        let cases: String = arguments.iter().enumerate().map(case).collect();
        class_with_f(&format!(
            "static int g(int n) {{ try {{ switch (n) {{ {cases} }} }} {catches} return 0; }}
            static int f(int n) {{ int all = 0;
                for (int i = 0; i < 7; i++) all = 11 * all + g(i);
                return all; }}"
        ))
    };
    let texts: Vec<_> = specifiers.split_whitespace().chain([""]).map(class).collect();
    compare_briefly(&texts, "formats on a JVM", Backend::Interpreter, 1);
}

#[test]
fn random_java_gives_the_values_of_a_jvm() {
    let seeds = agreement::seeds(60);
    let texts: Vec<_> = seeds.clone().map(programs::program).collect();
    let Some(jvm) = Jvm::compile(&texts, "random Java on a JVM") else { return };
    let (rules, mut interpreted) = (Rules::default(), 0);
    let positions = positions(&rules, 100).split_off(90);
    let values = jvm.values(&rules, &positions);
    for ((seed, text), wanted) in seeds.zip(&texts).zip(&values) {
        let name = format!("{text}\nPLYLAB_PROGRAMS={seed}..{}", seed + 1);
        let heuristic =
            load(text, &rules, &Setup::default()).unwrap_or_else(|error| panic!("{name}: {error}"));
        interpreted += usize::from(heuristic.backend() != Backend::Compiled);
        compare(&name, &heuristic, &positions, wanted, 3);
    }
    let (calls, thrown) =
        (values.concat().len(), values.concat().iter().filter(|value| value.is_none()).count());
    println!("{calls} calls, of which {thrown} threw; {interpreted} classes were interpreted");
    assert!(texts.len() < 20 || 2 * thrown < calls && 10 * interpreted < texts.len());
}

/// `cargo test --release -p plylab-script --lib java_speed -- --ignored --nocapture`
#[test]
#[ignore = "a benchmark, which prints its figures"]
fn java_speed_beside_a_warm_jvm() {
    let ((names, texts), rules) = (heuristics(), Rules::default());
    let Some(jvm) = Jvm::compile(&texts, "timing Java on a JVM") else { return };
    let time = |heuristic: &Heuristic| {
        let (mut evaluator, mut positions) =
            (heuristic.evaluator(Side::Top), positions(&rules, 500));
        positions.retain(|position| evaluator.evaluate(position, 0).is_ok());
        let (started, mut best) = (Instant::now(), Duration::MAX);
        while started.elapsed() < Duration::from_secs(1) {
            let start = Instant::now();
            positions.iter().for_each(|position| drop(black_box(evaluator.evaluate(position, 0))));
            best = best.min(start.elapsed());
        }
        (best.as_nanos() as f64 / positions.len() as f64, positions)
    };
    let example =
        Script::load(Library::for_tests().named(rules.kind(), "example").unwrap().source(), &rules)
            .unwrap();
    println!(
        "the shipped example: {:.1} ns",
        time(&Heuristic::new(&example, &rules, &Setup::default()).unwrap()).0
    );
    for (index, (name, text)) in names.iter().zip(&texts).enumerate() {
        let (own, positions) = time(&load(text, &rules, &Setup::default()).unwrap());
        let java = jvm.nanoseconds(index, &rules, &positions);
        println!("{name}: {own:.1} ns, against {java:.1} ns in the JVM: {:.2}x", own / java);
    }
}
