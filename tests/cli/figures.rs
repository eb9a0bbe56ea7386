//! Pictures of positions, and tables to paste.

use std::fs;

use crate::lab::Lab;
use crate::manual::follow;

const GAMES: [&str; 6] =
    ["draughts", "international", "hexapawn", "breakthrough", "othello", "connect4"];
const SMALL: &str = "--game hexapawn --size 3";

/// Each piece of text in an SVG file.
fn texts(lab: &Lab, name: &str) -> Vec<String> {
    let svg = lab.read(name).replace("&apos;", "'");
    svg.lines().filter(|line| !line.starts_with('<')).map(String::from).collect()
}

#[test]
fn every_game_has_both_figures_with_the_commands_own_numbers() {
    let lab = Lab::new();
    for game in GAMES {
        let ran = lab.expect(
            0,
            &format!("eval example champion --game {game} --heat --figure {game}.svg --json"),
        );
        let shown = texts(&lab, &format!("{game}.svg"));
        for found in ran.json_lines() {
            let terms = found["terms"].as_object().unwrap().keys().map(String::as_str);
            for name in terms.chain(found["player"].as_str()) {
                assert!(shown.iter().any(|text| text == name), "{game}: {name}");
            }
        }
        let search = format!("search example --game {game} --depth 2");
        let found = lab.json(&format!("{search} --figure tree-{game}.svg"));
        let plain = lab.json(&format!("{search} --algorithm alphabeta"));
        assert_eq!((&found["nodes"], &found["pv"]), (&plain["nodes"], &plain["pv"]));
        let said = texts(&lab, &format!("tree-{game}.svg")).join(" ");
        assert!(said.contains(&format!("entered {} nodes", found["nodes"])), "{said}");
        assert!(said.contains(&format!("chose {}.", found["move"].as_str().unwrap())), "{said}");
        let svg = lab.read(&format!("tree-{game}.svg"));
        let width: u32 = svg.split('"').nth(1).unwrap().parse().unwrap();
        assert!(width <= 1_130, "{game}: {width} is wider than a page of charts");
    }
}

/// The search that the manual shows as a trace.
#[test]
fn a_tree_has_the_textbooks_alpha_beta_and_cutoff() {
    let lab = Lab::new();
    let search = format!("search material,shuffle=false {SMALL} --depth 2 --width 2");
    lab.expect(0, &format!("{search} --figure tree.svg"));
    let shown = texts(&lab, "tree.svg");
    let node = ["2-5", "≤ −100", "α = −100", "β = +∞ → −100"].map(String::from);
    assert!(shown.windows(4).any(|texts| texts == node), "{shown:?}");
    assert!(lab.read("tree.svg").contains("fill=\"#8A9099\">\n9x5\n"), "9x5 is grey");
    assert!(shown.join(" ").contains("from White's point of view"), "{shown:?}");

    lab.expect(0, &format!("{search} --algorithm minimax --figure whole.svg"));
    assert!(!lab.read("whole.svg").contains(['α', '≤', '≥']));
}

#[test]
fn a_tree_that_cannot_be_drawn_is_refused_with_what_to_change() {
    let lab = Lab::new();
    lab.refuses("search example --figure t.svg", "lower the depth to 3");
    lab.refuses("search example --algorithm fast --figure t.svg", "`alphabeta` or `minimax`");
    lab.refuses("search example --time 1s --figure t.svg", "fixed depth");
    lab.refuses("search mcts --figure t.svg", "`mcts` is neither");
    lab.refuses("search example --depth 1 --figure t.pdf", ".svg or .png");
    lab.refuses("eval example --heat", "--figure");
    lab.write("bad.rhai", "fn evaluatePosition(board) { throw 1 }");
    lab.expect(1, "search bad.rhai --depth 1 --figure t.svg");
    lab.expect(1, "eval example bad.rhai --figure t.svg");
    assert!(!lab.path("t.svg").exists());
    lab.expect(0, "search example --depth 3 --figure t.svg");
}

#[test]
fn a_figure_takes_many_positions_keeps_names_as_text_and_loses_no_file() {
    let lab = Lab::new();
    lab.write("a.rhai", "fn evaluatePosition(b) { term(\"<i>\", 7 * b.men(getColor()).len()) }");
    lab.write("three.txt", "W:W1,2,3:B7\nW:W1,2:B7\nW:W1:B7\n");
    lab.write("board.svg", "mine");
    lab.expect(0, &format!("eval a.rhai {SMALL} --fens three.txt --figure board.svg"));
    assert_eq!(lab.read("board.svg.1"), "mine");
    let shown = texts(&lab, "board.svg");
    let totals = shown.windows(2).filter(|pair| pair[0] == "&lt;i&gt;").map(|pair| &pair[1]);
    assert_eq!(totals.collect::<Vec<_>>(), ["21", "14", "7"]);

    lab.expect(0, &format!("eval a.rhai {SMALL} --figure new/board.PNG"));
    assert!(fs::read(lab.path("new/board.PNG")).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_jobs_own_table_can_be_pasted_and_goes_with_its_run() {
    let lab = Lab::new();
    lab.write("a.rhai", "fn evaluatePosition(b) { term(\"my_men\", b.men(getColor()).len()) }");
    lab.expect(0, "ablate a.rhai --size 6 --depth 1 --games 4 --out r");
    assert!(lab.read("r/tables/terms.tex").contains("\nmy\\_men & "));
    assert!(lab.read("r/tables/terms.md").contains("6×6 draughts, depth 1, 4 games."));
    assert!(lab.read("r/charts/captions.tex").contains("{charts/terms.png}"));
    lab.expect(0, "match a.rhai random --size 6 --depth 1 --games 4 --out r");
    assert!(lab.path("r.1/tables/terms.md").exists() && !lab.path("r/tables/terms.md").exists());
}

#[test]
fn the_costs_of_a_search_can_be_pasted() {
    let lab = Lab::new();
    lab.expect(0, &format!("cost example {SMALL} --depths 1..2 --out r"));
    assert_eq!(lab.read("r/tables/cost.md").matches("| example |").count(), 2 * 3);
    let captions = lab.read("r/charts/captions.tex");
    assert!(
        captions.contains("Quiescence is off.") && !captions.contains("pdfLaTeX"),
        "{captions}"
    );
}

#[test]
fn the_manuals_page_can_be_followed() {
    assert_eq!(follow(&Lab::new(), "docs/figures.md"), 4);
}

#[test]
fn java_is_drawn_as_rhai_is() {
    let lab = Lab::new();
    lab.write("Mine.java", include_str!("../../src/lab/starter.java"));
    let found = lab.json("eval Mine.java --fen B:W21:B1,2,3 --heat --figure board.svg");
    assert!(texts(&lab, "board.svg").contains(&found["value"].to_string()), "{found}");
    let found = lab.json("search Mine.java --depth 2 --figure tree.svg");
    let said = texts(&lab, "tree.svg").join(" ");
    assert!(said.contains(&format!("entered {} nodes", found["nodes"])), "{said}");
}

#[test]
fn a_figure_says_when_the_terms_do_not_add_up_to_the_value() {
    let lab = Lab::new();
    let said = |value: &str| {
        lab.write("mine.rhai", format!("fn evaluatePosition(board) {{ {value} }}"));
        lab.expect(0, "eval mine.rhai --figure board.svg");
        texts(&lab, "board.svg").join(" ")
    };
    assert!(said(r#"term("a", 3) + term("b", -5) + 9"#).contains("The terms add up to −2,"));
    assert!(!said(r#"term("a", 0.1) + term("b", 0.2)"#).contains("add up"));
    assert!(!said("9").contains("add up"));
}

#[test]
fn a_matchs_caption_begins_with_its_game() {
    let lab = Lab::new();
    lab.expect(0, "match example random --depth 1 --games 2");
    let captions = lab.read("results/match/charts/captions.md");
    assert!(captions.contains("Figure: Win rate. 8×8 draughts"), "{captions}");
}
