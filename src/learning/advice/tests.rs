use plylab_engine::board::Side;
use plylab_engine::rules::{GameKind, Rules};
use plylab_engine::testing::rules_with;
use plylab_script::{Backend, Heuristic, Library, Script, Setup, Source};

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
    ideas(GameKind::Draughts).find(|idea| idea.name() == name).unwrap()
}

fn ideas(kind: GameKind) -> impl Iterator<Item = Idea> {
    Idea::all(Library::for_tests(), kind)
}

/// A game's smallest board, and a large one that is oblong and odd if it can be.
fn boards(kind: GameKind) -> [Rules; 2] {
    let sizes = &kind.properties().sizes;
    let odd = sizes.all().filter(|size| size.rows % 2 == 1);
    let large = odd.last().or(sizes.all().last());
    [sizes.all().next(), large].map(|size| Rules::usual(kind, size.unwrap()))
}

#[test]
fn every_idea_compiles_on_a_small_board_and_tells_positions_apart_on_a_large_one() {
    for &kind in GameKind::ALL {
        assert!(ideas(kind).count() >= 4, "{kind}");
        let [small, large] = boards(kind);
        for idea in ideas(kind) {
            values("idea.rhai", &idea.script(), &small);
            let found = values("idea.rhai", &idea.script(), &large);
            assert!(found.iter().any(|&value| value != 0.0), "{} on {large}", idea.name());
        }
    }
}

#[test]
fn each_java_twin_equals_its_idea() {
    let boards = [
        "size=8",
        "size=7",
        "game=international",
        "game=breakthrough size=6x7",
        "game=othello size=6",
        "game=connect4",
    ];
    for rules in boards.map(rules_with) {
        let twins: Vec<_> = ideas(rules.kind()).filter(|idea| idea.java().is_some()).collect();
        assert!(twins.len() >= 4, "{rules}");
        for idea in twins {
            let java = revision("E.java", JAVA).with(&idea, 0.01);
            // The Java environment refuses any file that holds this word.
            assert!(!java.text().contains("set"), "{}", java.text());
            let rhai = values("idea.rhai", &idea.script(), &rules);
            assert!(values("E.java", java.text(), &rules) == rhai, "{} on {rules}", idea.name());
        }
    }
}

#[test]
fn terms_are_added_to_the_scripts_own_value_but_not_to_its_verdicts() {
    let rules = Rules::default();
    let revised = revision("a.rhai", RHAI).with(&idea("kings"), -0.5).with(&idea("back rank"), 2.0);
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
        let once = revision(label, text).with(&idea("kings"), 2.0);
        let twice =
            revision(label, once.text()).with(&idea("edges"), 1.0).with(&idea("kings"), -0.5);
        let together = revision(label, text).with(&idea("kings"), 1.5).with(&idea("edges"), 1.0);
        assert_eq!(twice.text(), together.text());
        assert!(
            once.snippet(&idea("kings"), 1.0).contains("to 3."),
            "{}",
            once.snippet(&idea("kings"), 1.0)
        );
    }
}

#[test]
fn the_terms_of_revised_java_add_up_to_its_value() {
    let rules = Rules::default();
    let text = JAVA.replace("return Helper.ZERO;", "int s = 0; s += 3; /* term: own */ return s;");
    let revised =
        revision("E.java", &text).with(&idea("kings"), 2.0).with(&idea("back rank"), -1.5);
    let position = rules.read_fen("B:W21,K22:B1,2,3").unwrap().position;
    let java = heuristic("E.java", revised.text(), &rules).unwrap();
    let explained = java.explain(&position, 0, Side::Top).unwrap();
    let terms = [("own", 300.0), ("kings", -200.0), ("back rank", -450.0)];
    assert_eq!(explained.terms, terms.map(|(name, total)| (name.to_owned(), total)));
    assert_eq!((explained.value, java.warnings().len()), (-350.0, 0));
}

#[test]
fn a_snippet_can_be_pasted_as_it_says() {
    let (rules, script) =
        (Rules::default(), "fn evaluatePosition(board) { let value = 7; value }\n");
    let snippet = revision("a.rhai", script).snippet(&idea("centre"), 3.0);
    let usage = snippet.lines().last().unwrap().trim_start_matches("// ");
    let pasted = script.replace("; value }", &format!("; {usage} }}")) + snippet.as_str();
    let revised = revision("a.rhai", script).with(&idea("centre"), 3.0);
    assert_eq!(values("a.rhai", &pasted, &rules), values("a.rhai", revised.text(), &rules));
}
