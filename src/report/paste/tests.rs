use std::fs;
use std::io::ErrorKind;
use std::process::Command;

use super::*;

const AWKWARD: [&str; 6] = [
    r"\input{x} 100% #1 a_b $&^~",
    "[x] <b>|</b> *y* `z` \"q\" a--b",
    "*starred\nline",
    "(Wałęsa) Þór Dvořák",
    "李明 Иван 🙂",
    "",
];

fn table_of(names: &[impl AsRef<str>], columns: usize) -> PasteTable {
    let header = [vec!["player"], vec!["95% interval"; columns]].concat();
    let row = |name: &str| [vec![name.to_owned()], vec!["−120 to +135".into(); columns]].concat();
    let rows = names.iter().map(|name| row(name.as_ref()));
    let caption = format!("8×8: {}", AWKWARD.join(" "));
    PasteTable::new("test", &caption, &header, (rows, names.len()))
}

#[test]
fn names_stay_text_in_markdown() {
    let text = as_markdown(&table_of(&AWKWARD, 1));
    assert!(text.contains(r"| \[x\] \<b\>\|\</b\> \*y\* \`z\`"), "{text}");
    let rows: Vec<_> = text.lines().take_while(|line| !line.is_empty()).collect();
    assert_eq!(rows.len(), 2 + AWKWARD.len());
    assert!(rows.iter().all(|row| row.replace(r"\|", "").matches('|').count() == 3), "{text}");
    assert!(rows[1].ends_with("-: |") && rows[1].contains("-- |"));
}

#[test]
fn latex_says_what_it_needs() {
    let text = as_latex(&table_of(&AWKWARD, 1));
    assert!(text.contains(r"\textbackslash{}input\{x\} 100\% \#1 a\_b \$\&"), "{text}");
    assert!(text.starts_with("% Needs \\usepackage{booktabs}.\n% pdfLaTeX"), "{text}");
    let plain = PasteTable { caption: "Zoë".into(), ..table_of(&["Dvořák"], 1) };
    assert!(!as_latex(&plain).contains("pdfLaTeX"));
}

#[test]
fn a_large_table_is_cut_and_split_into_pages() {
    let table = table_of(&(0..500).map(|it| format!("p{it}")).collect::<Vec<_>>(), 8);
    assert!(table.caption.ends_with("Only the first 120 of 500 rows are shown."));
    let text = as_latex(&table);
    assert_eq!(text.matches(r"\begin{table}").count(), 6);
    assert_eq!(text.matches("$-$120 to +135").count(), 120 * 8);
}

#[test]
fn pdflatex_sets_any_name_within_the_page_where_it_is_installed() {
    let every_letter: Vec<char> = (' '..'\u{250}').filter(|c| !c.is_control()).collect();
    let names: Vec<String> = every_letter.chunks(10).map(String::from_iter).collect();
    let fens = vec![format!("W:W{0}:B{0}", "21,".repeat(30)); 50];
    let tables = [table_of(&AWKWARD, 1), table_of(&names, 8), table_of(&fens, 1)];
    let tables = tables.map(|table| as_latex(&table));
    let folder = tempfile::tempdir().unwrap();
    let document = format!(
        "\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{}\\end{{document}}",
        tables.concat()
    );
    fs::write(folder.path().join("report.tex"), document).unwrap();
    let arguments = ["-halt-on-error", "-interaction=nonstopmode", "report.tex"];
    match Command::new("pdflatex").args(arguments).current_dir(&folder).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => eprintln!("skipped: no pdflatex"),
        ran => {
            let ran = ran.unwrap();
            let log = String::from_utf8_lossy(&ran.stdout);
            assert!(ran.status.success(), "{log}");
            assert!(!log.contains("Overfull") && !log.contains("Float too large"), "{log}");
        }
    }
}
