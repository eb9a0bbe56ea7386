//! The pages of a graded folder: the instructor's, the students', and the one for publishing.

use std::fs;

use crate::anonymous::{assert_nowhere, files_in, key};
use crate::exports::Export;
use crate::grading::{row, rows};
use crate::lab::Lab;

/// Small hexapawn keeps the games and their analysis quick.
const RUBRIC: &str = "game = 'hexapawn'\nsize = 4\ngames = 8\nmax_games = 8\n[search]\ndepth = 1\n\
    [[opponent]]\nscript = 'random'\npass = 0.1\nmarks = 40\n\
    [[opponent]]\nscript = 'hidden/rival.rhai,WOMBAT=4'\ndepth = 6\npass = 0.9\nmarks = 60\n";
const RIVAL: &str = "const WOMBAT = 3;
    fn evaluatePosition(b) { term(\"numbat\", WOMBAT * b.mobility(getColor())) }";
const ADA: &str = "const K = 2;\nfn evaluatePosition(b) {\n let own = b.men(getColor()).len();\n \
    own * 7;\n term(\"zebra\", b.men(!getColor()).len() - K * own) }";
const GRADE: &str = "grade export.zip --rubric rubric.toml --out g";

fn export() -> Export {
    let copy = ADA.replace("own", "x").replace("= 2;", "= 3; // mine").replace("zebra", "okapi");
    (Export::moodle().student("Ada Quill", "9101", &[("mine.rhai", ADA.as_bytes())]))
        .student("Bo Ternwick", "9102", &[("tapir.rhai", copy.as_bytes())])
        .student(
            "Cy Wren",
            "9103",
            &[("a.rhai", b"fn evaluatePosition(b) {\n narwhal +* 2 // <b>\n}")],
        )
        .student(
            "Di Larkin",
            "9104",
            &[("b.rhai", b"fn evaluatePosition(b) {\n\n throw \"dodo\"\n}")],
        )
}

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("rubric.toml", RUBRIC);
    lab.write("hidden/rival.rhai", RIVAL);
    export().save_zip(&lab, "export.zip");
    lab
}

/// A page's text, with what the templates escape spelt out again.
fn page(lab: &Lab, file: &str) -> String {
    let entities = [("&#x2f;", "/"), ("&#x27;", "'"), ("&quot;", "\""), ("&gt;", ">")];
    entities.iter().fold(lab.read(file), |text, (entity, plain)| text.replace(entity, plain))
}

#[track_caller]
fn assert_says(page: &str, wanted: &[&str]) {
    let (_, body) = page.split_once("<body>").unwrap();
    let (body, _) = body.split_once("<script").unwrap();
    wanted.iter().for_each(|words| assert!(body.contains(words), "no `{words}` in {body}"));
}

#[test]
fn a_student_is_told_their_own_marks_errors_and_losses_and_nothing_else() {
    let lab = lab();
    // On this board the openings leave a game to lose.
    lab.write("rubric.toml", RUBRIC.replace("size = 4", "size = 5"));
    lab.expect(1, GRADE);
    let pages = ["Ada_Quill_9101", "Bo_Ternwick_9102", "Cy_Wren_9103", "Di_Larkin_9104"];
    assert_eq!(lab.listing("g/feedback"), pages.map(|stem| format!("{stem}.html")));
    let [ada, _, cy, di] = pages.map(|stem| page(&lab, &format!("g/feedback/{stem}.html")));
    let mark = format!("Your mark is {} out of 100", row(&lab, "g", "Ada Quill")["mark"]);
    let losses = ["Why games were lost", "Ada Quill loses the game", "mine.rhai,depth=1"];
    assert_says(&ada, &[&[&*mark, "mine.rhai:4", "own * 7;"], &losses[..]].concat());
    assert_says(&cy, &["Your mark is 0 ", "a.rhai:2", "narwhal +* 2 // &lt;b>"]);
    assert_says(&di, &["b.rhai:3", "throw \"dodo\"", "was forfeited", "plylab check b.rhai --fen"]);
    assert_nowhere(
        &lab,
        "g/feedback",
        &["WOMBAT", "numbat", "rival.rhai", "same program", "scripts"],
    );
    for other in ["Ternwick", "Wren", "Larkin", "9102", "tapir", "okapi", "dodo"] {
        assert!(!ada.contains(other), "{other}");
    }

    // The page is the very same in a class of one.
    let alone = Export::moodle().student("Ada Quill", "9101", &[("mine.rhai", ADA.as_bytes())]);
    alone.save_zip(&lab, "export.zip");
    lab.expect(0, "grade export.zip --rubric rubric.toml --out alone");
    assert!(page(&lab, "alone/feedback/Ada_Quill_9101.html") == ada);
}

#[test]
fn the_instructor_alone_is_told_of_copies_and_they_keep_their_marks() {
    let lab = lab();
    let starter = lab.expect(0, "list champion --game hexapawn").out;
    (export().student("Ed Rook", "9105", &[("e.rhai", starter.replace("board", "b").as_bytes())]))
        .student(
            "Flo Pipit",
            "9106",
            &[("f.rhai", RIVAL.replace("WOMBAT = 3", "W = 5").replace("WOMBAT", "W").as_bytes())],
        )
        .save_zip(&lab, "export.zip");
    lab.write("roster.csv", "id,name,mark\n9101,Ada Quill,\n9102,Bo Ternwick,\n9107,Gus Absent,\n");
    lab.expect(1, &format!("{GRADE} --roster roster.csv --column mark --no-analysis"));
    for (student, note) in [
        ("Ada Quill", "same program as Bo Ternwick, apart from names, comments and numbers"),
        ("Bo Ternwick", "same program as Ada Quill"),
        ("Ed Rook", "same program as the shipped champion, apart from names and comments."),
        ("Flo Pipit", "same program as the opponent rival"),
    ] {
        let row = row(&lab, "g", student);
        assert!(row["note"].contains(note) && row["mark"] == "40", "{row:#?}");
    }
    assert!(!lab.read("g/upload.csv").contains("same program"));
    assert_says(
        &page(&lab, "g/report.html"),
        &[
            "href=\"feedback/Ada_Quill_9101.html\">Ada Quill</a>; <a href=\"feedback/Bo_Ternwick_9102.html\">Bo Ternwick</a> are the same program as each other",
            "Nothing was handed in</strong> <span class=\"faint\">1 student",
            "The entry does not load",
            "Games were lost by an error",
            "Ed Rook (9105) is not in the roster",
            "Marks out of 100",
            "random: 80.0%",
        ],
    );
    assert!(!lab.read("g/feedback/Ada_Quill_9101.html").contains("Why games were lost"));

    lab.expect(1, "report g --anonymous public");
    let secrets = "Quill Ternwick Wren Larkin Rook Pipit Absent .rhai WOMBAT numbat zebra narwhal \
                   dodo rival roster.csv rubric.toml champion feedback/";
    assert_nowhere(&lab, "public", &secrets.split(' ').chain(["same program"]).collect::<Vec<_>>());
    let (key, published) = (key(&lab, "g"), rows(&lab, "public"));
    assert!(published.is_sorted_by_key(|row| &row["student"]) && published.len() == 7);
    for real in rows(&lab, "g") {
        let aliased = row(&lab, "public", &key[&real["student"]]);
        assert_eq!(
            [&aliased["mark"], &aliased["random_score"]],
            [&real["mark"], &real["random_score"]]
        );
        assert_eq!([&aliased["id"], &aliased["entry"]], ["", ""]);
    }
}

#[test]
fn a_second_run_examines_only_what_changed_and_leaves_no_stale_page() {
    let lab = lab();
    assert!(lab.expect(1, GRADE).err.contains("checking 3 entries"));
    let first = files_in(&lab.path("g/feedback"));
    fs::remove_dir_all(lab.path("g/feedback")).unwrap();
    assert!(!lab.expect(1, "report g").err.contains("checking"));
    assert!(files_in(&lab.path("g/feedback")) == first);

    let late = Export::moodle().student("Aaron Late", "9100", &[("c.rhai", RIVAL.as_bytes())]);
    late.student("Ada Quill", "9101", &[("mine.rhai", ADA.as_bytes())])
        .save_zip(&lab, "export.zip");
    assert!(lab.expect(0, GRADE).err.contains("checking 1 entry "));
    assert_eq!(lab.listing("g/feedback"), ["Aaron_Late_9100.html", "Ada_Quill_9101.html"]);
    assert!(lab.read("g/feedback/Ada_Quill_9101.html") == first["Ada_Quill_9101.html"]);
    assert_eq!(lab.listing("g/.feedback-cache").len(), 2);

    // A page of ours under a name that is no student's goes, and the instructor's own file stays.
    lab.write("g/feedback/Gone.html", &first["Ada_Quill_9101.html"]);
    lab.write("g/feedback/notes.html", "mine");
    lab.expect(0, "report g");
    assert_eq!(lab.listing("g/feedback")[2..], ["notes.html"]);
}
