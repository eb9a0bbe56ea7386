use std::collections::HashMap;
use std::fs;

use plylab_common::limits;
use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Reason, Rules};
use plylab_experiment::record::testing::{folder, game, games_csv, manifest};
use plylab_experiment::record::{Manifest, PairingSystem, SprtBounds, SweepAxis, Variant};
use tempfile::TempDir;

use super::*;

/// The games of a run. Each pairing's first player has the results that its string repeats:
/// `w`in, `d`raw, `l`oss, or `f` for a loss by a script error.
fn games(manifest: &Manifest, by_pairing: &[&str]) -> Vec<GameRecord> {
    let schedule = manifest.schedule();
    let play = |number| {
        let fixture = schedule.numbered(number).unwrap();
        let (results, side) = (by_pairing[fixture.pairing].as_bytes(), fixture.first_side());
        let (winner, reason) = match results[(2 * fixture.opening + side.index()) % results.len()] {
            b'w' => (Some(side), Reason::NoPieces),
            b'd' => (None, Reason::Repetition),
            b'l' => (Some(side.other()), Reason::Blocked),
            _ => (Some(side.other()), Reason::ScriptError),
        };
        GameRecord { outcome: Outcome { winner, reason }, ..game(fixture) }
    };
    (1..=schedule.games()).map(play).collect()
}

fn write_in(folder: &Path) -> Result<Summary> {
    write(Outputs { folder, listener: &() })
}

struct Report {
    folder: TempDir,
    summary: Summary,
}

impl Report {
    fn of(manifest: &Manifest, games: &[GameRecord]) -> Self {
        let folder = folder(manifest, games_csv(manifest, games));
        Self { summary: write_in(folder.path()).unwrap(), folder }
    }

    fn played(manifest: &Manifest, by_pairing: &[&str]) -> Self {
        Self::of(manifest, &games(manifest, by_pairing))
    }

    fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    fn column(&self, name: &str, column: &str) -> Vec<String> {
        let rows: Vec<HashMap<String, String>> = plylab_engine::testing::rows(&self.file(name));
        rows.iter().map(|row| row[column].clone()).collect()
    }

    fn order(&self) -> String {
        self.column("standings.csv", "player").concat()
    }

    fn verdict(&self) -> String {
        self.column("pairings.csv", "verdict").remove(0)
    }
}

#[test]
fn a_pairing_has_fishtests_figures_in_the_csv_and_the_json() {
    let pairs = [("ll", 5), ("ld", 15), ("wl", 20), ("dd", 40), ("dw", 50), ("ww", 27)];
    let results: String = pairs.map(|(pair, count)| pair.repeat(count)).concat();
    let report = Report::played(&manifest(&["a", "b"], 157), &[&results]);
    let expected = "variant,player,opponent,games,wins,draws,losses,score,ll,ld,dd_wl,wd,ww,\
        elo,elo_low,elo_high,los,verdict,distinct_games,fallbacks,opponent_fallbacks\n\
        ,a,b,314,124,145,45,0.6258,5,15,60,50,27,89.33,61.19,118.67,1.0000,\
        a is stronger than b by about 89 Elo (95% interval 61 to 119).,314,0,0\n";
    assert_eq!(report.file("pairings.csv"), expected);
    assert_eq!(report.column("standings.csv", "elo"), ["44.66", "-44.66"]);
    let json = serde_json::json!(RunOutput::new(&report.summary));
    assert_eq!(json["pairings"][0]["elo_low"], 61.19);
    assert_eq!(json["standings"][1]["wins"], 45);
}

#[test]
fn verdicts_say_no_more_than_the_games_do() {
    let verdict =
        |openings, results| Report::played(&manifest(&["a", "b"], openings), &[results]).verdict();
    assert_eq!(verdict(100, "l"), "b is stronger than a by at least 608 Elo (95% confidence).");
    assert_eq!(
        verdict(1, "w"),
        "It cannot yet be told whether a or b is stronger: a scored 100.0% \
         (too few games for an interval). About 8 more games could tell, at this rate."
    );
    assert!(verdict(50, "wwwlllwd").contains("a scored 57.0%, or +49 Elo (95% interval −"));
    assert!(verdict(3, "w").contains("a scored 100.0% (95% interval 32.5% to 100.0%)."));
    assert!(
        verdict(100, "wwll")
            .ends_with("9,100 more games could show a gap of 10 Elo, if there is one.")
    );
}

#[test]
fn wins_by_a_fault_are_named_beside_the_verdict_and_the_sprt() {
    let sprt = Some(SprtBounds { elo0: 0.0, elo1: 50.0 });
    let report = Report::played(&Manifest { sprt, ..manifest(&["a", "b"], 50) }, &["ffflw"]);
    let caveat = " 60 of b's 80 wins came by forfeit: a had 60 script errors.";
    assert!(report.verdict().ends_with(caveat), "{}", report.verdict());
    assert!(report.summary.notes()[0].contains(caveat));
}

#[test]
fn failed_calls_are_counted_beside_the_verdict() {
    let mut manifest = manifest(&["a", "b"], 10);
    manifest.variants[0].players[1].keys.on_error = Some("example".parse().unwrap());
    let mut games = games(&manifest, &["wl"]);
    games[1].costs[0].fallbacks = 7;
    let report = Report::of(&manifest, &games);
    let caveat =
        "In these games 7 of b's 70 evaluations failed (10.0%), and took the example's value.";
    assert!(report.verdict().ends_with(caveat), "{}", report.verdict());
    let pairing = report.summary.pairing_rows().next().unwrap();
    assert_eq!([pairing.fallbacks, pairing.opponent_fallbacks], [0, 7]);
    assert_eq!(report.column("standings.csv", "fallbacks"), ["0", "7"]);
    assert!(report.file("report.html").contains("10.0% failed calls"));
}

#[test]
fn more_games_are_advised_only_where_there_are_openings_for_them() {
    let verdict = |source: &str, asked, rules: &str| {
        let mut manifest = Manifest { games: asked, ..manifest(&["a", "b"], 4) };
        manifest.variants[0].openings.source = source.into();
        manifest.variants[0].rules = plylab_engine::testing::rules_with(rules);
        let rules = manifest.variants[0].rules;
        let unmoved = |game| GameRecord {
            start: rules.fen(&rules.start()),
            moves: String::new(),
            plies: 0,
            opening_plies: 0,
            ..game
        };
        let games: Vec<_> = games(&manifest, &["wwll"]).into_iter().map(unmoved).collect();
        Report::of(&manifest, &games).verdict()
    };
    assert!(verdict("auto", 8, "size=8").contains("more games"));
    for (source, asked, rules, ending) in [
        ("auto", 100, "size=8", "but the openings are used up."),
        ("start", 8, "size=8", "but these games all begin from one position."),
        ("ballots", 8, "size=8", "but these games leave only 152 of the 156."),
        ("mine.pdn", 8, "size=8", "and a longer run will warn if mine.pdn gives too few."),
        (
            "auto",
            8,
            "game=hexapawn size=3",
            "and a longer run will warn if this board gives too few.",
        ),
    ] {
        let verdict = verdict(source, asked, rules);
        assert!(verdict.ends_with(ending) && !verdict.contains("more games"), "{verdict}");
    }
}

#[test]
fn copies_are_never_told_apart_even_by_luck() {
    let mut copies = manifest(&["a", "b"], 50);
    copies.variants[0].players[1].fingerprint = Some("a".into());
    assert_eq!(
        Report::played(&copies, &["wwwl"]).verdict(),
        "a and b are copies of one player, so neither is stronger, and any gap is chance: a scored 75.0%."
    );
    let alike = Report::played(&manifest(&["a", "b"], 50), &["d"]).verdict();
    assert!(alike.ends_with("they made the same moves from every opening."), "{alike}");
}

#[test]
fn a_table_of_two_or_of_a_gauntlet_reads_as_its_verdicts() {
    let cells = |manifest: &Manifest, results| {
        let summary = Report::played(manifest, results).summary;
        let variant = &summary.variants[0];
        Vec::from_iter(variant.standings.iter().map(|row| variant.elo_cells(row).join(" ")))
    };
    let gauntlet = Manifest { pairing: PairingSystem::Gauntlet, ..manifest(&["a", "b", "c"], 100) };
    assert_eq!(cells(&manifest(&["a", "b"], 100), &["lllw"]), ["+191 +148 to +240", "0 "]);
    assert_eq!(
        cells(&gauntlet, &["wwwl", "w"]),
        ["0 ", "−191 −240 to −148", "off scale −608 or less"]
    );
}

#[test]
fn a_lead_is_claimed_only_where_the_games_show_one() {
    let page =
        |results| Report::played(&manifest(&["a", "b", "c"], 20), results).file("report.html");
    for (results, claim) in [
        (&["wl", "w", "w"], "a ties with b, at 75.0%."),
        (&["wwwlll", "w", "w"], "a is first, with 76.2%, but cannot yet be told from b."),
        (&["w", "w", "w"], "a leads, with 100.0%."),
    ] {
        assert!(page(results).contains(claim), "{claim}");
    }
}

#[test]
fn ties_are_broken_by_each_rule_in_turn() {
    let order =
        |results: &[&str]| Report::played(&manifest(&["a", "b", "c", "d"], 1), results).order();
    // The pairings are ab, ac, ad, bc, bd and cd.
    assert_eq!(order(&["ll", "ww", "ww", "ll", "ww", "ll"]), "badc", "head to head");
    assert_eq!(order(&["dd", "dd", "ww", "ww", "dd", "ww"]), "bacd", "Sonneborn–Berger");
    assert_eq!(order(&["dd", "dd", "dd", "dd", "dd", "wl"]), "cdab", "wins");
    assert_eq!(order(&["wf", "dd", "dd", "dd", "dd", "wl"]), "bcda", "forfeits");
}

#[test]
fn a_gauntlets_first_player_ranks_below_those_who_beat_it() {
    let gauntlet =
        Manifest { pairing: PairingSystem::Gauntlet, ..manifest(&["a", "b", "c", "d"], 4) };
    assert_eq!(Report::played(&gauntlet, &["w", "lddd", "w"]).order(), "cabd");
}

#[test]
fn an_unfinished_run_counts_whole_pairs_in_any_order_and_says_so() {
    let manifest = manifest(&["a", "b", "c"], 2);
    let all = games(&manifest, &["wd", "w", "w"]);
    let report = Report::of(&manifest, &[1, 2, 0].map(|index| all[index].clone()));
    assert_eq!(report.column("pairings.csv", "wd"), ["1"]);
    assert_eq!(report.column("standings.csv", "games"), ["2", "2", "0"]);
    let notes = report.summary.notes().concat();
    assert!(notes.contains("3 of its 12 games") && notes.contains("leave out 1 game"), "{notes}");
    assert!(Report::of(&manifest, &[]).file("report.html").contains("0 of its 12 games"));
}

#[test]
fn a_stopped_match_is_called_biased_and_not_unfinished() {
    let manifest =
        Manifest { sprt: Some(SprtBounds { elo0: 0.0, elo1: 50.0 }), ..manifest(&["a", "b"], 99) };
    let summary = Report::of(&manifest, &games(&manifest, &["w"])[..46]).summary;
    assert_eq!(serde_json::json!(RunOutput::new(&summary))["sprt"]["verdict"], "H1");
    assert!(matches!(&summary.notes()[..], [note] if note.contains("biased")));
}

#[test]
fn names_stay_text_in_every_file() {
    let names = ["=cmd|\"]\n</script><img src=x>\u{1b}[2J", "{{ 7 * 7 }}"];
    let report =
        Report::played(&Manifest { title: names[0].into(), ..manifest(&names, 1) }, &["wf"]);
    for file in ["pairings.csv", "standings.csv", "games.pdn", "report.html", "charts/outcomes.svg"]
    {
        assert!(!report.file(file).contains('\u{1b}'), "{file}");
    }
    let page = report.file("report.html");
    assert!(!page.contains("<img") && page.contains("{{ 7 * 7 }}"));
    assert_eq!(page.matches("</script>").count(), 3);
    assert!(report.column("pairings.csv", "player")[0].starts_with("'=cmd"));
    let pdn = report.file("games.pdn");
    let first = plylab_engine::pdn::read(&pdn, Rules::default()).next().unwrap().unwrap();
    assert_eq!(first.tag("Black"), Some(&*plylab_common::text::escape::line(names[0])));
    assert_eq!(first.result.winner(), Some(Side::Top));
}

#[test]
fn costs_are_per_move_chosen_and_failures_are_the_losers() {
    let summary = Report::played(&manifest(&["a", "b"], 2), &["wf"]).summary;
    let standing = summary.variants[0].standings.iter().find(|standing| standing.player == 0);
    let effort = standing.unwrap().effort;
    assert_eq!((effort.ms_per_move(), effort.nodes_per_move()), (Some(0.25), Some(12.0)));
    let faults = |player: usize| summary.failures[player].faults.games();
    assert_eq!((effort.forfeits, faults(0), faults(1)), (2, 2, 0));
    assert!(summary.anything_failed());
}

#[test]
fn the_page_keeps_a_rare_loss_however_long_the_run() {
    let manifest = manifest(&["a", "b"], limits::PAGE_GAMES);
    let results = "w".repeat(2 * limits::PAGE_GAMES - 1) + "l";
    let page = Report::played(&manifest, &[&results]).file("report.html");
    assert_eq!(page.matches("\"number\":").count(), limits::PAGE_GAMES);
    assert!(page.contains("\"number\":4000,") && page.contains("holds 2,000 of the 4,000 games"));
}

#[test]
fn a_sweep_is_charted_along_its_longest_key() {
    let mut swept = manifest(&["a", "b"], 1);
    let axis = |key: &str, values: &str| SweepAxis {
        key: key.into(),
        values: values.chars().map(String::from).collect(),
    };
    swept.sweep = vec![axis("width", "23"), axis("depth", "456")];
    let variant = |values: &str| Variant {
        name: values.into(),
        values: axis("", values).values,
        ..swept.variants[0].clone()
    };
    swept.variants = ["24", "25", "26", "34", "35", "36"].map(variant).into();
    let report = Report::played(&swept, &["wd"]);
    let chart = report.file("charts/sweep.svg");
    assert!(["Win rate by depth", "width=2", "width=3"].iter().all(|text| chart.contains(text)));
    assert_eq!(report.column("pairings.csv", "variant"), ["24", "25", "26", "34", "35", "36"]);
}

#[test]
fn an_illegal_stored_move_is_refused_and_spoils_no_file() {
    let manifest = manifest(&["a", "b"], 1);
    let report = Report::played(&manifest, &["w"]);
    let (pdn, path) = (report.file("games.pdn"), report.folder.path());
    let files = || fs::read_dir(path).unwrap().count();
    let before = files();
    fs::write(path.join("games.csv"), report.file("games.csv").replace("22-17", "22-13")).unwrap();
    let error = format!("{:#}", write_in(path).unwrap_err());
    assert!(error.contains("games.csv: game 1, ply 2: 22-13 is illegal"), "{error}");
    assert_eq!((report.file("games.pdn"), files()), (pdn, before));
}

#[test]
fn a_gauntlet_says_why_its_first_player_stands_below_a_lower_score() {
    let gauntlet = Manifest { pairing: PairingSystem::Gauntlet, ..manifest(&["a", "b", "c"], 10) };
    let report = Report::played(&gauntlet, &["wlwlwlwlll", "w"]);
    assert_eq!(report.order(), "bac");
    assert_eq!(report.column("standings.csv", "score")[..2], ["0.6000", "0.7000"]);
    let why = "It is ranked as if it had scored 50%";
    assert!(charts(&report.summary).iter().all(|(_, chart)| chart.caption.contains(why)));
    assert!(report.file("tables/standings.md").contains(why));
}

#[test]
fn tables_to_paste_have_the_runs_figures_and_every_caption_its_sample() {
    let report = Report::played(&manifest(&["a_1", "b", "c"], 5), &["wwdl", "w", "d"]);
    let row = r"1 & a\_1 & 20 & 16--2--2 & 85.0\% & ";
    assert!(report.file("tables/standings.tex").contains(row));
    let crosstable = report.file("tables/crosstable.md").replace(' ', "");
    assert!(crosstable.contains(r"|1|a\_1||6–2–2|10–0–0|"), "{crosstable}");
    let captions = report.file("charts/captions.md");
    assert_eq!(captions.matches("30 games. Each pairing played 10 games").count(), 3);
    let head_to_head = captions.lines().find(|line| line.starts_with("Figure: Head to head."));
    assert!(head_to_head.unwrap().contains("A draw counts as half a win"));
}
