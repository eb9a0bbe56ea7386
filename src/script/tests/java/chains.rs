//! A long sum, or a long run of `else if`s, is not deep nesting.

use plylab_common::limits::CHAIN_LINKS;

use super::*;

fn joined(count: usize, separator: &str, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(separator)
}

/// The body of an `f` for each kind of chain.
fn bodies(count: usize) -> Vec<String> {
    let chain = |separator, each: &dyn Fn(usize) -> String| joined(count, separator, each);
    vec![
        format!("return {};", chain("\n+ ", &|i| format!("n % {}", i + 1))),
        format!("return {};", chain("\n- ", &|i| format!("n * {}", 99_999 * i))),
        format!("return {};", chain("\n* ", &|i| format!("(2 * n + {})", 2 * i + 1))),
        format!("return {};", chain("\n^ ", &|i| format!("n * {i}"))),
        format!("return (int) ({});", chain("\n+ ", &|i| format!("n * {i}.1f"))),
        format!("return (int) ({});", chain("\n- ", &|i| format!("n * 9{i}0000000000001L"))),
        format!("{} return -1;", chain("\nelse ", &|i| format!("if (n * n == {i}) return {i};"))),
        format!(
            "int v = 0; {} return v;",
            chain("\nelse ", &|i| format!("if (n * 9 < {i}) v = {i};"))
        ),
        format!("return {} : 0;", chain("\n: ", &|i| format!("n * 9 == {i} ? {i}"))),
        format!("return {} ? 1 : 0;", chain("\n&& ", &|i| format!("n != {}", 20 + 2 * i))),
        format!("return {} ? 1 : 0;", chain("\n|| ", &|i| format!("n == {}", 2 * i))),
        format!("Judge.updateLog(\"\" + {}); return n;", chain("\n+ ", &|_| "n".into())),
        format!("new StringBuilder(){}; return n;", chain("\n", &|_| ".append(n)".into())),
    ]
}

fn classes(count: usize) -> Vec<String> {
    let class = |body| class_with_f(&format!("static int f(int n) {{ {body} }}"));
    bodies(count).iter().map(class).collect()
}

#[test]
fn chains_of_300_give_the_values_of_a_jvm() {
    compare_briefly(&classes(300), "long chains on a JVM", Backend::Compiled, 12);
}

#[test]
fn the_longest_chains_run_alike_on_both_backends() {
    let (rules, longest) = (Rules::default(), classes(CHAIN_LINKS - 10));
    let (sum, else_ifs) = (&longest[0], &longest[6]);
    for text in [sum, else_ifs] {
        let [compiled, interpreted] = [Backend::Compiled, Backend::Interpreter].map(|backend| {
            let heuristic = load(text, &rules, &on(backend)).unwrap_or_else(|e| panic!("{e}"));
            heuristic.evaluator(Side::Top).evaluate(&rules.start(), 0).unwrap()
        });
        assert_eq!(compiled, interpreted);
    }
}

#[test]
fn a_chain_beyond_the_limit_is_refused() {
    for text in classes(CHAIN_LINKS + 2) {
        let error = Script::load(Source::new("Test.java", &text), &Rules::default()).unwrap_err();
        assert!(error.message.contains("chain has more than 2,000"), "{}", error.message);
    }
}

#[test]
fn rhai_has_the_same_limit_on_chains() {
    let rules = Rules::default();
    let sum = |links| joined(links + 1, " + ", |_| "n".into());
    let branches = |links| joined(links, " else ", |i| format!("if n == {} {{ 1 }}", i + 9));
    let value = |body: String| {
        let text = format!("fn evaluatePosition(board) {{ let n = board.getSize(); {body} }}");
        let heuristic = prepare(&text, &rules, &on(Backend::Compiled))?;
        heuristic.evaluator(Side::Top).evaluate(&rules.start(), 0)
    };
    assert_eq!(value(sum(CHAIN_LINKS)), Ok(8.0 * (CHAIN_LINKS + 1) as f64));
    assert_eq!(value(branches(CHAIN_LINKS) + " else { 5 }"), Ok(5.0));
    for body in [sum(CHAIN_LINKS + 1), branches(CHAIN_LINKS + 1) + " else { 5 }"] {
        assert!(value(body).unwrap_err().message.contains("chain of more than 2,000"));
    }
}
