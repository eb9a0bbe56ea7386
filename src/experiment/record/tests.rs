//! Tests of reading records.

use plylab_engine::testing::seeded;
use proptest::prelude::*;

use super::testing::{folder, game, games_csv, manifest};
use super::*;

fn sample() -> (Manifest, Vec<GameRecord>, String) {
    let manifest = manifest(&["café", "=1+1"], 12);
    let games: Vec<_> = manifest.schedule().in_playing_order().map(game).collect();
    let csv = games_csv(&manifest, &games);
    (manifest, games, csv)
}

fn read(manifest: &Manifest, csv: impl AsRef<[u8]>) -> Result<Vec<GameRecord>> {
    Record::open(folder(manifest, csv).path())?.games()?.collect()
}

fn resaved(csv: &str, delimiter: u8, cell: impl Fn(&str) -> String) -> String {
    let mut out = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
    for row in csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes()).records() {
        out.write_record(row.unwrap().iter().rev().map(&cell)).unwrap();
    }
    String::from_utf8(out.into_inner().unwrap()).unwrap()
}

#[test]
fn no_cell_is_a_formula_or_breaks_its_line() {
    let manifest = manifest(&["@a\n\u{1b}[2J", "-b"], 1);
    let games: Vec<_> = manifest.schedule().in_playing_order().map(game).collect();
    let csv = games_csv(&manifest, &games);
    assert!(csv.contains(r"1,,1,'@a\n\u{1b}[2J,'-b,") && csv.contains("\"'=gave"), "{csv}");
    assert_eq!(read(&manifest, csv).unwrap(), games);
}

#[test]
fn what_a_spreadsheet_saves_reads_the_same() {
    let (manifest, games, csv) = sample();
    let tabbed = format!("\u{feff}{}", resaved(&csv, b'\t', str::to_owned));
    for bytes in [
        format!("\u{feff}{}", csv.replace('\n', "\r\n")).into_bytes(),
        csv.replace('\n', "\r").into_bytes(),
        csv.trim_end().into(),
        format!("sep=,\n{csv}").into_bytes(),
        format!("{csv},,,\n\n").into_bytes(),
        csv.replace("'=", "=").into_bytes(),
        encoding_rs::WINDOWS_1252.encode(&csv).0.into_owned(),
        resaved(&csv, b';', |cell| cell.replace('.', ",")).into_bytes(),
        tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        assert_eq!(read(&manifest, &bytes).unwrap(), games, "{}", bytes.escape_ascii());
    }
}

#[test]
fn what_a_spreadsheet_spoilt_is_refused_with_its_line() {
    let (manifest, _, csv) = sample();
    for (from, to, cause) in [
        (",12,,7,", ",1.2E+11,,7,", "line 2: `top_nodes` is `1.2E+11`, not a plain whole"),
        ("9-13 22-17 13x22", "13-Sep", "line 2: `moves` is `13-Sep`"),
        (" 13x22", "", "line 2: `moves` lists 2 moves, but `plies` is 3"),
        ("'=1+1", "2", "line 2: `bottom` is `2`, but by run.json game 1 has `=1+1`"),
        ("\n2,,1,'=1+1,café", "\n1,,1,café,'=1+1", "line 3: game 1 is listed twice"),
        ("\n2,", "\n99,", "line 3: the run in run.json has no game 99"),
        ("result", "winner", "line 1: the header has no column `result`"),
    ] {
        let message = format!("{:#}", read(&manifest, csv.replacen(from, to, 1)).unwrap_err());
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_file_cut_at_any_byte_gives_just_its_whole_rows() {
    let (manifest, games, _) = sample();
    let csv = games_csv(&manifest, &games[22..]);
    for cut in 0..csv.len() {
        let rows = csv.as_bytes()[..=cut].iter().filter(|&&byte| byte == b'\n').count();
        let whole = &games[22..22 + rows.saturating_sub(1)];
        assert_eq!(read(&manifest, &csv.as_bytes()[..cut]).unwrap(), whole, "cut at {cut}");
    }
}

#[test]
fn an_edited_manifest_is_refused() {
    let refusal = |edit: fn(&mut Manifest)| {
        let mut manifest = sample().0;
        edit(&mut manifest);
        format!("{:#}", read(&manifest, "").unwrap_err())
    };
    assert!(refusal(|run| run.format = 2).contains("results format 2, and this plylab reads"));
    assert!(refusal(|run| run.variants.clear()).contains("damaged"));
    assert!(refusal(|run| run.shard = Some(Shard { index: 1, count: 0 })).contains("damaged"));
    let escape = |run: &mut Manifest| {
        let copy = ScriptCopy {
            file: "../../x".into(),
            sha256: String::new(),
            compiled: true,
            imports: Default::default(),
            weights: None,
        };
        run.variants[0].players[0].script = Some(copy);
    };
    assert!(refusal(escape).contains("outside the folder"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_spoilt_byte_never_loses_a_row_in_silence(place: prop::sample::Index, byte: u8) {
        let (manifest, games, csv) = sample();
        let mut bytes = csv.into_bytes();
        let place = place.index(bytes.len() - 1);
        bytes[place] = byte;
        prop_assert!(read(&manifest, bytes).map_or(true, |read| read.len() == games.len()));
    }
}

#[test]
fn the_times_of_moves_are_kept_if_a_player_is_timed_and_may_be_missing() {
    let (mut manifest, mut games, without_column) = sample();
    manifest.variants[0].players[0].keys.set("clock", "1m+1s").unwrap();
    assert_eq!(read(&manifest, without_column).unwrap(), games);
    (games[0].opening_plies, games[0].move_ms) = (1, vec![1234.5, 0.002]);
    let csv = games_csv(&manifest, &games);
    assert!(csv.contains(",move_ms,opening\n") && csv.contains(",1234.500 0.002,1\n"), "{csv}");
    assert_eq!(read(&manifest, &csv).unwrap(), games);
    let european = resaved(&csv, b';', |cell| cell.replace('.', ","));
    assert_eq!(read(&manifest, european).unwrap(), games);
    let short = read(&manifest, csv.replace(" 0.002", "")).unwrap_err();
    assert!(format!("{short:#}").contains("`move_ms` lists 1 times, but 2 moves"), "{short:#}");
}
