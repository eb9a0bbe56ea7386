//! `names.csv`: the alias of each person, which stays theirs from one report to the next.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Digest, Draft, escape};

use crate::Listener;

const HEADER: [&str; 3] = ["alias", "name", "id"];
const PREFIX: &str = "Entry ";
/// A code's characters come from these in turn, so it spells no word and is no number.
const ALPHABETS: [&[u8]; 2] = [b"BCDFGHJKLMNPQRSTVWXZ", b"23456789"];
const CODE_LENGTH: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AliasOwner {
    name: String,
    /// The course site's, or empty.
    id: String,
}

impl AliasOwner {
    pub fn new(name: &str, id: Option<&str>) -> Self {
        let cell = |text: &str| escape::line(text).trim().to_owned();
        Self { name: cell(name), id: cell(id.unwrap_or_default()) }
    }
}

/// An alias, and whose it is.
type Row = (String, AliasOwner);

/// Each person's alias. Those who are not yet in the file at `path` are added to it.
pub fn assign(path: &Path, people: &[AliasOwner], listener: &dyn Listener) -> Result<Vec<String>> {
    let known = if path.exists() { read(path)? } else { Vec::new() };
    let mut taken: HashSet<String> = known.iter().map(|(alias, _)| alias.clone()).collect();
    let (mut rows, mut aliases) = (known.clone(), Vec::new());
    for (person, place) in people.iter().zip(places(people, &known)) {
        match place {
            Some(place) => rows[place].1 = person.clone(),
            None => rows.push((new_alias(&mut taken)?, person.clone())),
        }
        aliases.push(rows[place.unwrap_or(rows.len() - 1)].0.clone());
    }
    if rows != known || !path.exists() {
        // A file with more in it than we would write, such as a column of notes, is kept.
        let plain = Digest::of(&to_csv(known)?).hex();
        listener.kept(Draft::of(path, &to_csv(rows)?)?.publish_beside(|old| old == plain)?);
    }
    Ok(aliases)
}

/// Each person's row. A name can change when a namesake joins the class, and a spreadsheet can
/// change an id, so either one will do.
fn places(people: &[AliasOwner], rows: &[Row]) -> Vec<Option<usize>> {
    let (mut places, mut is_claimed) = (vec![None; people.len()], vec![false; rows.len()]);
    let keys: [fn(&AliasOwner) -> &str; 2] = [|person| &person.id, |person| &person.name];
    for key in keys {
        let unclaimed = rows.iter().enumerate().filter(|&(place, _)| !is_claimed[place]);
        let mut by_key: HashMap<&str, usize> =
            unclaimed.map(|(place, (_, person))| (key(person), place)).collect();
        by_key.remove("");
        for (person, place) in people.iter().zip(&mut places).filter(|(_, it)| it.is_none()) {
            *place = by_key.remove(key(person));
            place.iter().for_each(|&place| is_claimed[place] = true);
        }
    }
    places
}

/// It is drawn at random, so it says nothing of the name, nor of who came last.
fn new_alias(taken: &mut HashSet<String>) -> Result<String> {
    // A code gets longer once the short ones grow scarce.
    let length = CODE_LENGTH + (taken.len() / 1_000).max(1).ilog(8) as usize;
    loop {
        let mut bytes = vec![0; length];
        getrandom::fill(&mut bytes).map_err(|why| anyhow!("cannot draw an alias: {why}"))?;
        let letter = |(byte, alphabet): (u8, &[u8])| alphabet[usize::from(byte) % alphabet.len()];
        let code = bytes.into_iter().zip(ALPHABETS.into_iter().cycle()).map(letter);
        let alias = PREFIX.chars().chain(code.map(char::from)).collect::<String>();
        if taken.insert(alias.clone()) {
            return Ok(alias);
        }
    }
}

fn is_alias(text: &str) -> bool {
    let fits = |(byte, alphabet): (u8, &[u8])| alphabet.contains(&byte);
    text.strip_prefix(PREFIX).is_some_and(|code| {
        code.len() >= CODE_LENGTH && code.bytes().zip(ALPHABETS.into_iter().cycle()).all(fits)
    })
}

fn read(path: &Path) -> Result<Vec<Row>> {
    parse(&text::read(path, limits::NAMES_BYTES)?).with_context(|| {
        let path = path.display();
        format!("cannot use {path}; mend it, or move it away to give everyone a new alias")
    })
}

/// A spreadsheet may have saved it again.
fn parse(text: &str) -> Result<Vec<Row>> {
    let delimiter = text.bytes().find(|byte| b",;\t|".contains(byte)).unwrap_or(b',');
    let mut format = csv::ReaderBuilder::new();
    format.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let mut records = format.from_reader(text.as_bytes()).into_records();
    let columns = records
        .find_map(|record| columns(&record.ok()?))
        .context("it lacks the columns `alias`, `name` and `id`")?;
    let (mut rows, mut seen) = (Vec::new(), HashSet::new());
    for record in records {
        let record = record?;
        let [alias, name, id] =
            columns.map(|column| escape::from_csv_cell(record.get(column).unwrap_or_default()));
        if [alias, name, id] == [""; 3] {
            continue;
        }
        let line = record.position().map_or(0, csv::Position::line);
        // Anything else in that column might be a name, and would be published.
        ensure!(is_alias(alias), "line {line}: `{alias:.80}` is not an alias that plylab gave");
        ensure!(seen.insert(alias.to_owned()), "line {line}: `{alias}` is listed twice");
        rows.push((alias.into(), AliasOwner::new(name, Some(id))));
    }
    Ok(rows)
}

/// Where our columns are, if this is the header.
fn columns(record: &csv::StringRecord) -> Option<[usize; 3]> {
    let [alias, name, id] =
        HEADER.map(|column| record.iter().position(|cell| cell.eq_ignore_ascii_case(column)));
    Some([alias?, name?, id?])
}

fn to_csv(mut rows: Vec<Row>) -> Result<Vec<u8>> {
    rows.sort();
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(HEADER)?;
    for (alias, AliasOwner { name, id }) in &rows {
        table.serialize((alias, escape::csv_cell(name), escape::csv_cell(id)))?;
    }
    Ok(table.into_inner()?)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn assigned(path: &Path, people: &[(&str, &str)]) -> Result<Vec<String>> {
        let people: Vec<_> =
            people.iter().map(|(name, id)| AliasOwner::new(name, Some(id))).collect();
        assign(path, &people, &())
    }

    #[test]
    fn an_alias_follows_its_id_or_else_its_name_and_outlasts_an_absence() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("names.csv");
        let first = assigned(path, &[("Ann Lee", "7"), ("=Bo, \"B\"", ""), ("Cy", "09")]).unwrap();
        let second = assigned(path, &[("Ann Lee", "8"), ("Ann Lee (7)", "7"), ("Cy", "9")]);
        let second = second.unwrap();
        assert_eq!([&second[1], &second[2]], [&first[0], &first[2]]);
        assert!(!first.contains(&second[0]));
        assert_eq!(assigned(path, &[("=Bo, \"B\"", "")]).unwrap(), first[1..2]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_key_from_a_spreadsheet_is_read_and_its_notes_are_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("names.csv");
        let saved = "\u{feff}sep=;\r\nName;ID;Alias;mine\r\nAnn;;Entry B2C3;ill\r\n;;;\r\n";
        fs::write(path, saved).unwrap();
        assert_eq!(assigned(path, &[("Bo", ""), ("Ann", "")]).unwrap()[1], "Entry B2C3");
        assert_eq!(fs::read_to_string(path.with_extension("csv.1")).unwrap(), saved);
    }

    #[test]
    fn a_name_is_never_taken_for_an_alias() {
        let error = parse("alias,name,id\nAnn,Entry B2C3,\n").unwrap_err().to_string();
        assert_eq!(error, "line 2: `Ann` is not an alias that plylab gave");
    }

    #[test]
    fn aliases_never_run_out() {
        let mut taken = HashSet::new();
        assert!((0..30_000).all(|_| is_alias(&new_alias(&mut taken).unwrap())));
    }
}
