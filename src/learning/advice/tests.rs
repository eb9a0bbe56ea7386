use plylab_engine::board::Side;
use plylab_engine::rules::{GameKind, Rules};
use plylab_engine::testing::rules_with;
use plylab_script::{Backend, Heuristic, Script, Setup, Source};

use super::*;

const RHAI: &str = "// fn evaluatePosition(board) is called for each position.
const KINGS = 3;
fn ownValue(board, white) { board.men(white).len() + KINGS * board.kings(white).len() }
fn evaluatePosition(board) {
    if board.pieces(getColor()).len() < 3 { return LOSE; }
    ownValue(board, getColor()) - ownValue(board, !getColor())
} // }";

const JAVA: &str = "package checkers;
public class EvaluatePosition {
    static private boolean _color;
    static public boolean getColor() { return _color; }
    // int evaluatePosition(AIBoard board) is called for each position.
    static public int evaluatePosition(AIBoard board) { return Helper.ZERO; }
}
class Helper { static final int ZERO = 0; }
";

fn heuristic(label: &str, text: &str, rules: &Rules) -> anyhow::Result<Heuristic> {
    let script = Script::load(Source::new(label, text), rules)?;
    Ok(Heuristic::new(&script, rules, &Setup { backend: Backend::Compiled, ..Setup::default() })?)
}

fn revision(label: &str, text: &str) -> Revision {
    let loads = |text: &str| Script::load(Source::new(label, text), &Rules::default()).is_ok();
    Revision::of(&Source::new(label, text), loads).unwrap()
}

/// The values for each side in turn, on positions from random games.
fn values(label: &str, text: &str, rules: &Rules) -> Vec<f64> {
    let heuristic = heuristic(label, text, rules).unwrap_or_else(|error| panic!("{error}\n{text}"));
    let mut evaluators = Side::BOTH.map(|side| heuristic.evaluator(side));
    let positions = rules.random_positions(1).take(2_000).enumerate();
    positions
        .map(|(at, (position, ply))| evaluators[at / 2 % 2].evaluate(&position, ply).unwrap())
        .collect()
}

fn idea(name: &str) -> Idea {
    Idea::all(GameKind::Draughts).find(|idea| idea.name() == name).unwrap()
}

#[test]
fn every_idea_compiles_and_tells_positions_apart_on_every_kind_of_board() {
    for settings in
        ["size=4", "size=7", "size=16 rows=1", "game=hexapawn size=4", "game=hexapawn size=11"]
    {
        let rules = rules_with(settings);
        for idea in Idea::all(rules.kind()) {
            let found = values("idea.rhai", &idea.script(), &rules);
            let is_cramped = settings == "size=4";
            assert!(
                is_cramped || found.iter().any(|&value| value != 0.0),
                "{} on {settings}",
                idea.name()
            );
        }
    }
}

#[test]
fn each_java_twin_equals_its_idea() {
    for idea in Idea::all(GameKind::Draughts) {
        let java = revision("E.java", JAVA).with(idea, 0.01);
        // The Java environment refuses any file that holds this word.
        assert!(!java.text().contains("set"), "{}", java.text());
        for rules in ["size=8", "size=7"].map(rules_with) {
            let rhai = values("idea.rhai", &idea.script(), &rules);
            assert_eq!(values("E.java", java.text(), &rules), rhai, "{}", idea.name());
        }
    }
}

#[test]
fn terms_are_added_to_the_scripts_own_value_but_not_to_its_verdicts() {
    let rules = Rules::default();
    let revised = revision("a.rhai", RHAI).with(idea("kings"), -0.5).with(idea("back rank"), 2.0);
    assert!(revised.text().starts_with(&RHAI.replace("\nfn evaluatePosition", "\nfn ownValue2")));
    let [kings, guards] =
        ["kings", "back rank"].map(|name| values("i.rhai", &idea(name).script(), &rules));
    let own = values("a.rhai", RHAI, &rules);
    let lost = plylab_engine::search::LOSE as f64;
    let expected = (0..own.len()).map(|at| {
        if own[at] == lost { lost } else { own[at] - 0.5 * kings[at] + 2.0 * guards[at] }
    });
    assert!(own.contains(&lost));
    assert_eq!(values("a.rhai", revised.text(), &rules), expected.collect::<Vec<_>>());
}

#[test]
fn a_second_revision_extends_the_first() {
    for (label, text) in [("a.rhai", RHAI), ("E.java", JAVA)] {
        let once = revision(label, text).with(idea("kings"), 2.0);
        let twice = revision(label, once.text()).with(idea("edges"), 1.0).with(idea("kings"), -0.5);
        let together = revision(label, text).with(idea("kings"), 1.5).with(idea("edges"), 1.0);
        assert_eq!(twice.text(), together.text());
        assert!(
            once.snippet(idea("kings"), 1.0).contains("to 3."),
            "{}",
            once.snippet(idea("kings"), 1.0)
        );
    }
}

#[test]
fn a_snippet_can_be_pasted_as_it_says() {
    let (rules, script) =
        (Rules::default(), "fn evaluatePosition(board) { let value = 7; value }\n");
    let snippet = revision("a.rhai", script).snippet(idea("centre"), 3.0);
    let usage = snippet.lines().last().unwrap().trim_start_matches("// ");
    let pasted = script.replace("; value }", &format!("; {usage} }}")) + snippet.as_str();
    let revised = revision("a.rhai", script).with(idea("centre"), 3.0);
    assert_eq!(values("a.rhai", &pasted, &rules), values("a.rhai", revised.text(), &rules));
}
