//! Runs with very many players.

use crate::lab::Lab;

const TINY: &str = "--game hexapawn --size 3 --games 2 --out r";

#[test]
fn a_large_gauntlet_has_a_short_summary_and_charts_that_can_be_read() {
    let lab = Lab::new();
    let ran = lab.expect(0, &format!("match {} --pairing gauntlet {TINY}", "random ".repeat(600)));
    assert!(ran.out.lines().count() < 80 && ran.out.contains("All 600 players"), "{}", ran.out);
    assert_eq!(lab.table("r/standings.csv").len(), 600);
    assert!(lab.read("r/charts/win-rates.svg").contains("80 of 600"));
    assert!(lab.path("r/charts/spread.png").exists());
    assert!(!lab.path("r/charts/head-to-head.svg").exists());
}

#[test]
fn an_absurd_round_robin_is_refused_before_anything_is_loaded() {
    let lab = Lab::new();
    lab.write("all.toml", "[[player]]\nscript = \"missing.rhai\"\n".repeat(3000));
    lab.refuses("run all.toml", "at most 1,000 players, and 3,000 would make 4,498,500 pairings");
}
