//! The manual's recipes measure what they say, in both languages.

use super::*;

const RHAI: &str = include_str!("../../../docs/recipes.md");
const JAVA: &str = include_str!("../../../docs/recipes-java.md");

/// As (row, column): top has men on (0,1), (0,3), (1,0) and (3,2), and a king on (4,5). Bottom has
/// men on (5,0), (6,7) and (7,0), and kings on (0,7) and (5,2).
const FEN: &str = "B:W21,28,29,K4,K22:B1,2,5,14,K19";

/// Each recipe's values there, for top and for bottom.
const VALUES: [(&str, [f64; 2]); 5] = [
    ("centre", [2.0, 1.0]),
    ("edge", [1.0, 4.0]),
    ("distance", [2.0, 6.0]),
    ("advance", [4.0, 3.0]),
    ("guard", [2.0, 1.0]),
];

fn code_blocks(page: &str) -> Vec<&str> {
    let blocks = page.split("```").skip(1).step_by(2);
    blocks.map(|block| block.split_once('\n').unwrap().1).collect()
}

#[test]
fn each_recipe_gives_the_values_that_it_describes() {
    let rules = Rules::default();
    let position = rules.read_fen(FEN).unwrap().position;
    let (rhai, java) = (code_blocks(RHAI), code_blocks(JAVA));
    assert_eq!([rhai.len(), java.len()], [VALUES.len(); 2]);
    for ((name, values), (rhai, java)) in VALUES.into_iter().zip(rhai.into_iter().zip(java)) {
        let call = format!("{name}(board, getColor())");
        let rhai = format!("{rhai} fn evaluatePosition(board) {{ {call} }}");
        let java = format!(
            "class EvaluatePosition {{ {java} \
             static int evaluatePosition(AIBoard board) {{ return {call}; }} }}"
        );
        for source in [Source::new("test.rhai", &rhai), Source::new("Test.java", &java)] {
            let script = Script::load(source, &rules).unwrap();
            let heuristic = Heuristic::new(&script, &rules, &on(Backend::Compiled)).unwrap();
            let value = |side| heuristic.evaluator(side).evaluate(&position, 0).unwrap();
            assert_eq!([Side::Top, Side::Bottom].map(value), values, "{name}");
        }
    }
}
