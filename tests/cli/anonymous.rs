//! `report --anonymous`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::lab::Lab;

/// Every file below a folder, by its path from there.
pub fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            let inner = files_in(&entry.path()).into_iter();
            files.extend(inner.map(|(path, text)| (format!("{name}/{path}"), text)));
        } else {
            files.insert(name, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into());
        }
    }
    files
}

#[track_caller]
pub fn assert_nowhere(lab: &Lab, folder: &str, secrets: &[&str]) {
    for (name, text) in files_in(&lab.path(folder)) {
        let all = format!("{name} {text}").to_lowercase();
        let found = secrets.iter().find(|secret| all.contains(&secret.to_lowercase()));
        assert_eq!(found, None, "{name}");
    }
}

/// Each name's alias.
pub fn key(lab: &Lab, folder: &str) -> BTreeMap<String, String> {
    let rows = lab.table(&format!("{folder}/names.csv"));
    rows.iter().map(|row| (row["name"].clone(), row["alias"].clone())).collect()
}

fn entry(king: u32) -> String {
    format!(
        "const ZEBRA = {king};\nfn evaluatePosition(board) {{ let c = getColor();
        term(\"quagga\", board.pieces(c).len() + ZEBRA * board.kings(c).len()) - board.pieces(!c).len() }}"
    )
}

const TOURNAMENT: &str = "run Vespertine.toml --size 6 --out private";

fn class() -> Lab {
    let lab = Lab::new();
    lab.write("Xanadu/Aldous Quillfeather.rhai", entry(1));
    lab.write("Xanadu/Brunhilde Oxtoby.rhai", entry(3));
    lab.write("Xanadu/Cosimo Thistlewick.rhai", "fn evaluatePosition(board) { throw \"okapi\" }");
    lab.write("Xanadu/Dagny Pemberly.rhai", "fn evaluatePosition(board) { narwhal( }");
    lab.write(
        "Vespertine.toml",
        "games = 4\nskip_broken = true\n[search]\ndepth = 1\n[[player]]\nscript = \"Xanadu\"\n\
         [[player]]\nscript = \"random\"\n[[player]]\nscript = \"material\"\nname = \"Yorick\"",
    );
    lab
}

#[test]
fn a_tournament_is_published_whole_with_nothing_of_its_authors() {
    let lab = class();
    lab.expect(1, TOURNAMENT);
    let said = lab.expect(1, "report private --anonymous public").out;
    assert!(said.contains("names.csv") && !said.contains("Oxtoby"), "{said}");
    let manifest: serde_json::Value = serde_json::from_str(&lab.read("private/run.json")).unwrap();
    let first = &manifest["variants"][0]["players"][0];
    let digests =
        [&first["fingerprint"], &first["script"]["sha256"]].map(|it| it.as_str().unwrap());
    let secrets = "Quillfeather Oxtoby Thistlewick Pemberly Yorick Xanadu Vespertine .rhai ZEBRA \
                   quagga okapi narwhal evaluatePosition";
    assert_nowhere(&lab, "public", &secrets.split(' ').chain(digests).collect::<Vec<_>>());
    for file in ["report.html", "games.pdn", "pairings.csv", "charts/win-rates.png"] {
        assert!(lab.path("public").join(file).is_file(), "{file}");
    }

    let key = key(&lab, "private");
    assert_eq!(key.len(), 5, "only `random` needs no alias");
    let alias = |name: &String| key.get(name).unwrap_or(name).clone();
    let games = |folder| {
        let game = |row: &BTreeMap<String, String>| {
            (alias(&row["top"]), alias(&row["bottom"]), row["moves"].clone(), row["result"].clone())
        };
        lab.games(folder).iter().map(game).collect::<Vec<_>>()
    };
    let (mut real, mut published) = (games("private"), games("public"));
    let first_round: Vec<_> = published[..20].iter().step_by(2).map(|it| (&it.0, &it.1)).collect();
    assert!(first_round.is_sorted(), "the order is the aliases': {first_round:?}");
    real.sort();
    published.sort();
    assert_eq!(real, published);
}

#[test]
fn a_late_entry_changes_no_alias_and_no_stranger_is_overwritten() {
    let lab = class();
    lab.expect(1, TOURNAMENT);
    lab.expect(1, "report private --anonymous public");
    let before = key(&lab, "private");
    lab.write("Xanadu/Aaron Latecomer.rhai", entry(9));
    lab.expect(1, TOURNAMENT);
    lab.expect(1, "report private --anonymous public");
    let mut after = key(&lab, "private");
    assert!(lab.read("public/standings.csv").contains(&after.remove("Aaron Latecomer").unwrap()));
    assert_eq!(after, before);

    lab.write("public/index.html", lab.read("public/report.html"));
    lab.write("edited/.plylab-files", lab.read("public/.plylab-files"));
    lab.write("edited/report.html", "my own");
    let everything = files_in(&lab.path(""));
    for (out, cause) in [
        ("public", "holds `index.html`"),
        ("edited", "holds `report.html`"),
        ("private", "is not a file of an anonymous report"),
        ("private.1", "is not a file of an anonymous report"),
        ("Vespertine.toml", "is a file"),
        ("private/scripts/new", "belongs to the results folder"),
    ] {
        lab.refuses(&format!("report private --anonymous {out}"), cause);
    }
    assert!(files_in(&lab.path("")) == everything);
}

#[test]
fn a_swept_parameter_and_an_unfinished_round_are_kept_back() {
    let lab = Lab::new();
    lab.write("Oxtoby.rhai", entry(1));
    lab.write(
        "e.toml",
        "games = 4\n[[player]]\nscript = \"Oxtoby.rhai\"\n[[player]]\nscript = \"random\"\n\
         [sweep]\n\"Oxtoby.depth\" = [1]\n\"Oxtoby.ZEBRA\" = [987654321]\n\"Oxtoby.without\" = [\"quagga\"]",
    );
    lab.expect(0, "run e.toml --size 6 --out private");
    let rows = lab.read("private/games.csv");
    lab.write("private/games.csv", rows.split_inclusive('\n').take(4).collect::<String>());
    let said = lab.expect(0, "report private --anonymous public").err;
    assert!(said.contains("Leaving out 1 game "), "{said}");
    assert_nowhere(&lab, "public", &["Oxtoby", "ZEBRA", "987654321", "quagga"]);
    let variant = format!("{}.depth=1 setting 2=#1 setting 3=#1", key(&lab, "private")["Oxtoby"]);
    assert_eq!(lab.games("public")[0]["variant"], variant);
}

#[test]
fn a_folder_of_format_1_is_published() {
    let lab = Lab::new();
    lab.copy_data("format-1", "old");
    lab.expect(1, "report old --anonymous public");
    assert_nowhere(&lab, "public", &["fragile", ".rhai", "format-1", "MAN=2"]);
    assert_eq!(lab.games("public").len(), lab.games("old").len());
}
