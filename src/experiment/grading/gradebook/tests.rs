use plylab_engine::testing::seeded;
use proptest::prelude::*;

use super::*;

const CANVAS: &str = "Student,ID,SIS User ID,Section,Quiz (7),Lab (8),Current Score\r\n\
    ,,,,,Manual Posting,\r\n    Points Possible,,,,10.00,100.00,(read only)\r\n\
    \"Quill, Ada\",11,0012,A,9.00,@,90.0\r\n\"Tern, Bo\",12,0011,A,,@,\r\n\
    \"Wren, Cy\",13,0013,A,1.00,@,\r\n\"Student, Test\",99,,A,,,\r\nTotal,,,,10.00,,\r\n";
const WORKSHEET: &str = "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Feedback comments\"\n\
    \"Participant 12\",\"Bo Tern\",\"Submitted for grading - 2 hours late\",@,100.00,Yes,\"a,\n\"\"b\"\"\"\n\
    \"Participant 11\",\"Ada Quill\",\"Submitted for grading\",@,100.00,Yes,\n\
    \"Participant 13\",\"Cy Wren\",\"No submission - Assignment is overdue by: 1 day\",@,100.00,Yes,";
const MOODLE: &str = "\"First name\",\"Last name\",\"ID number\",\"Assignment: Lab (Real)\",\"Course total (Real)\"\n\
    Ada,Quill,12,@,-\nBo,Tern,11,@,-\nCy,Wren,,@,-\n";
const BLACKBOARD: &str = "\u{feff}\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Student ID\"\t\
    \"Total [Total Pts: up to 100 Score] |1\"\t\"Lab [Total Pts: 100 Score] |2\"\n\
    \"Quill\"\t\"Ada\"\t\"11\"\t\"12\"\t\"\"\t\"@\"\n\"Tern\"\t\"Bö\"\t\"12\"\t\"11\"\t\"\"\t\"@\"\n\
    \"Wren\"\t\"Cy\"\t\"13\"\t\"\"\t\"\"\t\"@\"\n";

struct Upload {
    bytes: Vec<u8>,
    students: Vec<StudentRecord>,
    warnings: String,
}

/// The first student has 100, and any other who handed something in has 37.5.
fn upload_for(
    sent: &[(&str, &str)],
    bytes: &[u8],
    site: Site,
    column: Option<&str>,
) -> Result<Upload> {
    let student = |&(name, id): &(&str, &str)| StudentRecord {
        name: name.into(),
        id: Some(id.into()),
        ..StudentRecord::default()
    };
    let mut students: Vec<_> = sent.iter().map(student).collect();
    let choice = ColumnChoice { marks: column, id: None };
    let gradebook = Gradebook::parse("roster.csv".as_ref(), bytes.into(), choice)?;
    let copy = gradebook.enrol(&mut students, Some(site), 100.0)?;
    let marks = [100.0].into_iter().chain(vec![37.5; sent.len() - 1]).chain([0.0; 9]);
    let cells = students.iter().zip(marks).filter_map(|(it, mark)| Some((it.gradebook_row?, mark)));
    Ok(Upload { bytes: fill(bytes, &copy, cells)?, warnings: copy.warnings.join("\n"), students })
}

fn upload(bytes: impl AsRef<[u8]>, site: Site, column: Option<&str>) -> Result<Upload> {
    upload_for(&[("Ada Quill", "11"), ("Bo Tern", "12")], bytes.as_ref(), site, column)
}

/// A file with these in the places marked `@`.
fn with(file: &str, cells: [&str; 3]) -> String {
    cells.iter().fold(file.into(), |file, cell| file.replacen('@', cell, 1))
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn each_sites_file_gets_the_marks_and_no_other_change() {
    let (blank, marks) = ([""; 3], ["100", "37.5", "0"]);
    let canvas = upload(with(CANVAS, blank), Site::Canvas, Some("lab")).unwrap();
    assert_eq!(canvas.bytes, with(CANVAS, marks).as_bytes());
    assert!(canvas.students.iter().map(|it| &it.name).eq(["Quill, Ada", "Tern, Bo", "Wren, Cy"]));
    let worksheet = upload(with(WORKSHEET, blank), Site::Moodle, None).unwrap();
    assert_eq!(worksheet.bytes, with(WORKSHEET, ["37.5", "100", "0"]).as_bytes());
    assert!(worksheet.students.iter().map(|it| it.late).eq([Some(false), Some(true), None]));
    let blackboard = upload(utf16(&with(BLACKBOARD, blank)), Site::Blackboard, None).unwrap();
    assert_eq!(blackboard.bytes, utf16(&with(BLACKBOARD, marks)));
    assert!(blackboard.students.iter().all(|it| it.late.is_none()));
    assert_eq!([canvas.warnings, worksheet.warnings, blackboard.warnings], blank);
}

#[test]
fn moodles_gradebook_has_other_ids_so_whole_names_decide() {
    let found = upload(with(MOODLE, ["-"; 3]), Site::Moodle, None).unwrap();
    assert_eq!(found.bytes, with(MOODLE, ["100", "37.5", "0"]).as_bytes());
    let twice = MOODLE.replace("Cy,Wren", "Bo,Tern");
    let found = upload(with(&twice, ["-"; 3]), Site::Moodle, Some("Lab")).unwrap();
    assert_eq!(found.bytes, with(&twice, ["100", "-", "-"]).as_bytes());
    assert!(found.warnings.starts_with("Bo Tern (12) has a namesake"), "{}", found.warnings);
    let blind = [("Participant", "11"), ("Participant", "12")];
    assert!(upload_for(&blind, MOODLE.as_bytes(), Site::Moodle, None).is_err());
}

#[test]
fn an_id_number_that_equals_anothers_participant_number_moves_no_mark() {
    let file = "First name,Last name,ID number,Grade\nAda,O'Quill,12,@\nBo,Tern,11,@\nCy,Wren,13,@\n\
                Di,Lark,14,@\nEd,Rook,15,@\n";
    let sent = [
        ("Ada OQuill", "11"),
        ("Bo Tern", "12"),
        ("Cy Wren", "13"),
        ("Di Lark", "14"),
        ("Ed Rook", "15"),
    ];
    let found = upload_for(&sent, file.replace('@', "").as_bytes(), Site::Moodle, None).unwrap();
    assert_eq!(found.bytes, file.replacen('@', "100", 1).replace('@', "37.5").as_bytes());
    assert_eq!(found.students[0].name, "Ada O'Quill");
}

#[test]
fn a_total_under_a_worksheet_is_nobody() {
    let file = |marks| with(WORKSHEET, marks) + "\nTotal,,,,300\n";
    let found = upload(file([""; 3]), Site::Moodle, None).unwrap();
    assert_eq!((found.bytes, found.students.len()), (file(["37.5", "100", "0"]).into_bytes(), 3));
}

#[test]
fn a_file_from_a_spreadsheet_keeps_its_encoding_its_delimiter_and_its_decimal_comma() {
    let saved = |marks: [&str; 3]| -> Vec<u8> {
        let file = "sep=;\rMarks for the lab\rFirst name;Surname;ID number;Grade\r\
                    Zoë;O'Quill;7@\r;;;\rBo;Tern;8@\rCy;Wren;9@";
        with(file, marks).chars().map(|letter| letter as u8).collect()
    };
    let sent = [("Zoë OQuill", "11"), ("Tern Bo", "12")];
    let found = upload_for(&sent, &saved([""; 3]), Site::Moodle, None).unwrap();
    assert_eq!(found.bytes, saved([";100", ";37,5", ";0"]));
    let german =
        "ID,Name,Bewertung,Maximum grade\nTeilnehmer/in12,B,@,\"50,00\"\nTeilnehmer/in11,A,@,\n";
    let found = upload(with(german, [""; 3]), Site::Moodle, Some("Bewertung")).unwrap();
    assert_eq!(found.bytes, with(german, ["\"37,5\"", "100", ""]).as_bytes());
    assert!(found.warnings.contains("out of 50, and the rubric is out of 100"));
}

#[test]
fn nobody_gets_a_mark_or_a_zero_that_may_be_anothers() {
    let sent = [("quillada", "11"), ("ternbo", "77")];
    let found =
        upload_for(&sent, with(CANVAS, ["5", "", "EX"]).as_bytes(), Site::Canvas, Some("Lab"));
    let Upload { bytes, students, warnings } = found.unwrap();
    assert_eq!((bytes, students.len()), (with(CANVAS, ["100", "", "EX"]).into_bytes(), 4));
    for words in ["ternbo (77) is not in the roster", "Tern, Bo has no entry", "`EX`", "1 mark"] {
        assert!(warnings.contains(words), "{warnings}");
    }
    let twice = CANVAS.replace(",13,", ",12,");
    let found = upload(with(&twice, [""; 3]), Site::Canvas, Some("Lab (8)")).unwrap();
    assert_eq!(found.bytes, with(&twice, ["100", "", ""]).as_bytes());
    assert!(found.warnings.starts_with("Bo Tern (12) has the same id"), "{}", found.warnings);
}

#[test]
fn no_column_is_guessed() {
    let same_title = CANVAS.replace("Quiz", "Lab");
    for (file, column, cause) in [
        (
            CANVAS,
            None,
            "several columns for marks; give --column with one of these:\n  Quiz (7)\n  Lab (8)",
        ),
        (CANVAS, Some("La"), "no column `La`"),
        (CANVAS, Some("ID"), "`ID` cannot take marks"),
        (CANVAS, Some("Current Score"), "cannot take marks"),
        (&same_title, Some("Lab"), "several columns called `Lab`"),
        ("id,email\n11,a\n", None, "no column looks like one for marks"),
        ("id,mark\n1,\n", None, "none of the students is in it"),
        ("id,mark\n\"11,\n12,\n", None, "row 2 has a quote that is never closed"),
        ("who,mark\n11,\n", None, "name yours with --id-column"),
        ("PK\x03\x04\0\0", None, "save it as CSV"),
        ("", None, "no column of ids"),
    ] {
        let error = format!("{:#}", upload(file, Site::Canvas, column).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn filling_one_cell_changes_no_other(file in "[,;\"\r\n aé]{1,16}", column in 0..3_usize) {
        let before = Sheet::parse(file.as_bytes(), ',').unwrap();
        let filled = before.filled(column, &[(0, "1,5".into())].into());
        if let (Ok(bytes), None) = (filled, before.unclosed) {
            let after = Sheet::parse(&bytes, ',').unwrap();
            prop_assert_eq!(after.row_count(), before.row_count());
            for cell in (0..before.row_count()).flat_map(|row| (0..9).map(move |it| (row, it))) {
                let old = before.cell(cell.0, cell.1);
                prop_assert_eq!(after.cell(cell.0, cell.1), if cell == (0, column) { "1,5" } else { &old });
            }
        }
    }
}
