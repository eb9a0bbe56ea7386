//! Files that are not UTF-8 are read where that is safe, and their text is never written again.

use std::fs;

use crate::lab::Lab;
use crate::stored::COUNTER;

const JAVA: &[u8] = include_bytes!("../data/windows-1250/Windows1250.java");
const SMALL: &str = "--size 6 --depth 1 --games 2";
const ADVICE: &str = "as UTF-8";

/// `text` with a byte that is not UTF-8 in place of each `?`.
fn spoilt(text: &str) -> Vec<u8> {
    text.bytes().map(|byte| if byte == b'?' { 0xb3 } else { byte }).collect()
}

#[track_caller]
fn assert_warns(lab: &Lab, command: &str, file: &str) {
    let ran = lab.expect(0, command);
    let warning = format!("{file} is not UTF-8");
    let said = ran.out + &ran.err;
    assert_eq!(said.matches(&warning).count(), 1, "{command}\n{said}");
}

#[test]
fn a_script_plays_with_lost_comments_and_its_copy_keeps_its_bytes() {
    let lab = Lab::new();
    let library = spoilt("// bia?y\r\nfn one() { 1 }");
    let script = "import \"lib\" as lib;\nfn evaluatePosition(b) { term(\"?\", lib::one()) } // ?";
    lab.write("mine.java", JAVA);
    lab.write("lib.rhai", &library);
    lab.write("mine.rhai", spoilt(script));
    for file in ["mine.java", "mine.rhai"] {
        assert_warns(&lab, &format!("eval {file}"), file);
    }
    assert_warns(&lab, &format!("match mine.java,name=j mine.rhai {SMALL} --out r"), "lib.rhai");
    let copy = |file| fs::read(lab.path("r/scripts").join(file)).unwrap();
    assert_eq!(copy("j.java"), JAVA);
    assert_eq!((copy("mine/mine.rhai"), copy("mine/lib.rhai")), (spoilt(script), library));
    let analysed = lab.expect(0, "analyse r --depth 2");
    assert!(!analysed.err.contains("given no cause"), "{}", analysed.err);
}

#[test]
fn a_lost_letter_in_code_is_refused_at_its_line() {
    let lab = Lab::new();
    let java =
        "class EvaluatePosition {\n static int evaluatePosition(AIBoard b) { return '?'; } }";
    lab.write("a.java", spoilt(java));
    lab.write("b.rhai", spoilt("// ?\nconst KR?L = 3;\nfn evaluatePosition(b) { 0 }"));
    lab.write("c.rhai", "import \"b\" as b;\nfn evaluatePosition(board) { 0 }");
    lab.write("d.rhai", COUNTER.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    for (file, place) in [
        ("a.java", "a.java:2"),
        ("b.rhai", "b.rhai:2"),
        ("c.rhai", "b.rhai:2"),
        ("d.rhai", "d.rhai"),
    ] {
        let said = lab.expect(2, &format!("eval {file}")).err;
        assert!(said.contains(place) && said.contains(ADVICE), "{said}");
    }
}

#[test]
fn nothing_writes_text_that_has_lost_letters() {
    let lab = Lab::new();
    lab.write("mine.java", JAVA);
    lab.write("net.rhai", spoilt("// ?\nconst W = weights(1);\nfn evaluatePosition(b) { W[0] }"));
    for command in [
        "port mine.java",
        "port mine.java --write new.rhai",
        "tune mine.java --write new.java",
        "advise mine.java --write new.java",
        "train net.rhai --write new.rhai",
    ] {
        lab.refuses(command, "save it as UTF-8");
    }
    assert_eq!(lab.listing(""), ["mine.java", "net.rhai"]);
}

#[test]
fn an_experiment_may_lose_letters_in_comments_and_names() {
    let lab = Lab::new();
    let players = "[[player]]\nscript = 'example'\nname = 'bia?y'\n[[player]]\nscript = 'random'";
    lab.write("e.toml", spoilt(&format!("# ?\n{players}")));
    assert_warns(&lab, &format!("run e.toml {SMALL}"), "e.toml");
    for broken in [format!("seed?= 1\n{players}"), players.replace("example", "?.rhai")] {
        lab.write("e.toml", spoilt(&broken));
        lab.refuses("run e.toml", ADVICE);
    }
}

#[test]
fn games_may_lose_letters_in_tags_and_comments_but_not_in_moves() {
    let lab = Lab::new();
    lab.write("g.pdn", spoilt("[Black \"Bia?y\"]\n1. 11-15 {?adny} 23-19 1-0\n"));
    lab.write("f.txt", spoilt("# ?\nB:W21:B1\n"));
    for (command, file) in [
        ("replay g.pdn", "g.pdn"),
        ("analyse g.pdn --depth 2", "g.pdn"),
        ("eval example --from g.pdn", "g.pdn"),
        ("match example random --depth 1 --games 2 --openings g.pdn", "g.pdn"),
        ("eval example --fens f.txt", "f.txt"),
    ] {
        assert_warns(&lab, command, file);
    }
    for game in ["1. 11?15", "1. 11-15 ?-?", "Bristol 11?16", "[Event ?A?]\n1. 9-13", "B:W21?22:B1"]
    {
        lab.write("bad.pdn", spoilt(game));
        let said = lab.expect(1, "replay bad.pdn").err;
        assert!(said.contains("line 1") && said.contains("save the file as UTF-8"), "{said}");
    }
}

#[test]
fn stored_games_with_lost_names_are_reported_but_not_rewritten() {
    let (lab, command) = (Lab::new(), format!("match example,name=biały random {SMALL} --out r"));
    lab.expect(0, &command);
    let (games, standings) =
        (lab.read("r/games.csv").replace('ł', "?"), lab.read("r/standings.csv"));
    lab.write("r/games.csv", spoilt(&games));
    assert_warns(&lab, "report r", "games.csv");
    assert_eq!(lab.read("r/standings.csv"), standings);
    let unfinished = spoilt(&games.split_inclusive('\n').take(2).collect::<String>());
    lab.write("r/games.csv", &unfinished);
    lab.refuses(&command, "save it as UTF-8");
    assert_eq!(fs::read(lab.path("r/games.csv")).unwrap(), unfinished);
}

#[test]
fn an_older_folder_whose_script_was_decoded_by_guessing_opens_whole() {
    let lab = Lab::new();
    lab.copy_data("windows-1250/results", "old");
    let games = lab.read("old/games.csv");
    assert_eq!(lab.expect(0, "report old").err, "");
    let analysed = lab.expect(0, "analyse old --depth 2 --all");
    assert!(!analysed.err.contains("warning"), "{}", analysed.err);
    assert_eq!((lab.table("old/games.csv").len(), lab.read("old/games.csv")), (4, games));
}

#[test]
fn a_letter_whose_second_byte_ends_a_string_early_is_blamed() {
    let lab = Lab::new();
    // The string has one letter, in Shift JIS.
    let java = b"public class EvaluatePosition {\n\
        static public int evaluatePosition(AIBoard board) {\n\
        Judge.updateLog(\"\x94\x5c\"); return 1;\n}\n}\n";
    lab.write("Mine.java", java);
    let said = lab.run("eval Mine.java").err;
    assert!(said.contains("lost") && said.contains("save the file as UTF-8"), "{said}");
}
