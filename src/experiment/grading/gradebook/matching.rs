//! Matches the students who handed something in with the people in a gradebook.
//!
//! A mark goes into a row only if that row is the student's alone. Anyone else is named.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};
use plylab_common::text::{LOST_LETTER, counted};
use plylab_play::Site;

use super::columns::squashed;
use crate::record::{EntryStatus, KnownBy, StudentRecord, UPLOAD_FILE};

/// The student that Canvas adds so that an instructor can see the course as students do.
const TEST_STUDENT: &str = "studenttest";

/// A person's row of a gradebook.
pub struct Listed {
    pub row: usize,
    pub id: String,
    /// The whole name, or the first name and the last.
    pub names: Vec<String>,
    /// What the marks' column holds now.
    pub mark: String,
    /// Moodle's worksheet has such as "Submitted for grading - 2 hours late".
    pub status: String,
}

impl Listed {
    fn id(&self) -> Option<String> {
        Some(self.id.clone()).filter(|id| !id.is_empty())
    }

    fn name(&self) -> String {
        let name = self.names.join(" ").trim().to_owned();
        if name.is_empty() { self.id.clone() } else { name }
    }

    /// The name in both orders, since each site chooses its own.
    fn spellings(&self) -> [String; 2] {
        let parts: Vec<&str> = self.names.iter().flat_map(|name| name.split(',')).collect();
        [parts.concat(), parts.into_iter().rev().collect()]
    }

    fn has_submitted(&self) -> bool {
        self.status.starts_with("Submitted")
    }

    /// Moodle writes a dash for no mark.
    fn has_mark(&self) -> bool {
        !matches!(&*self.mark, "" | "-")
    }
}

pub struct Enrolment {
    pub listed: Vec<Listed>,
    /// The site that the entries came from.
    pub site: Option<Site>,
    pub has_worksheet_ids: bool,
}

/// Places in the list of people, by id and by name.
struct Index {
    ids: HashMap<String, Vec<usize>>,
    names: HashMap<String, Vec<usize>>,
    /// The gradebook is not UTF-8, so only the ASCII letters of its names can be compared.
    is_ascii_only: bool,
}

impl Index {
    fn new(listed: &[Listed]) -> Self {
        let is_ascii_only = listed.iter().any(|person| person.name().contains(LOST_LETTER));
        let mut index = Self { ids: HashMap::new(), names: HashMap::new(), is_ascii_only };
        for (place, person) in listed.iter().enumerate() {
            index.ids.entry(id_key(&person.id)).or_default().push(place);
            for key in HashSet::from(person.spellings().map(|name| index.name_key(&name))) {
                index.names.entry(key).or_default().push(place);
            }
        }
        index.ids.remove("");
        index.names.remove("");
        index
    }

    fn name_key(&self, name: &str) -> String {
        squashed(&name.replace(|c: char| self.is_ascii_only && !c.is_ascii(), ""))
    }

    /// A file of a plain folder has no id, but may be named after one.
    fn by_id(&self, student: &StudentRecord) -> &[usize] {
        let id = id_key(student.id.as_ref().unwrap_or(&student.name));
        self.ids.get(&id).map_or(&[], Vec::as_slice)
    }

    fn by_name(&self, student: &StudentRecord) -> &[usize] {
        self.names.get(&self.name_key(&student.name)).map_or(&[], Vec::as_slice)
    }
}

/// A spreadsheet drops the zeros that a number starts with.
fn id_key(id: &str) -> String {
    id.parse::<u128>().map_or_else(|_| id.to_lowercase(), |number| number.to_string())
}

impl Enrolment {
    /// Returns what the instructor must know before uploading.
    pub fn enrol(&self, students: &mut Vec<StudentRecord>) -> Result<Vec<String>> {
        let index = Index::new(&self.listed);
        let shares_ids = self.shares_ids(&index);
        let rows_of = |student: &StudentRecord| match index.by_id(student) {
            [] if student.id.is_none() => index.by_name(student),
            rows if shares_ids || student.id.is_none() => rows,
            _ => index.by_name(student),
        };
        let found: Vec<&[usize]> = students.iter().map(rows_of).collect();
        ensure!(found.iter().any(|rows| !rows.is_empty()), self.nobody_matches(students));
        let mut claims = vec![0; self.listed.len()];
        found.iter().copied().flatten().for_each(|&place| claims[place] += 1);
        let (mut warnings, mut doubtful, mut replaced) = (Vec::new(), HashSet::<usize>::new(), 0);
        for (student, rows) in students.iter_mut().zip(found) {
            // It may be the work of a namesake who is not in the download.
            ensure!(
                student.replacement != Some(KnownBy::Name) || index.by_name(student).len() < 2,
                "it has several students called {}; name that late entry after its author's id",
                student.name
            );
            if let &[only] = rows
                && claims[only] == 1
            {
                replaced += u64::from(self.seat(student, &self.listed[only]));
                continue;
            }
            let why = match rows {
                [] => "is not in the roster",
                _ if student.id.is_none() => {
                    "cannot be told from another in the roster or the entries"
                }
                _ if shares_ids => "has the same id as another in the roster or the entries",
                _ => "has a namesake, whom only Moodle's grading worksheet can tell apart",
            };
            let id = student.id.as_ref().map(|id| format!(" ({id})")).unwrap_or_default();
            let warning = format!("{}{id} {why}, so {UPLOAD_FILE} lacks this mark.", student.name);
            doubtful.extend(index.by_name(student));
            student.private_notes.push(warning.clone());
            warnings.push(warning);
        }
        let absent = self.listed.iter().enumerate().filter(|&(place, person)| {
            claims[place] == 0 && squashed(&person.name()) != TEST_STUDENT
        });
        for (place, person) in absent {
            let student = absentee(person, doubtful.contains(&place));
            warnings.extend(student.private_notes.iter().cloned());
            students.push(student);
        }
        if replaced > 0 {
            let replaced = counted(replaced, "mark");
            warnings
                .push(format!("{UPLOAD_FILE} replaces {replaced} that the roster already has."));
        }
        Ok(warnings)
    }

    /// Whether the gradebook's ids are of the same kind as the entries'.
    ///
    /// Moodle numbers the students afresh for each assignment, and only its worksheet has those
    /// numbers. In any other file an equal id may be chance, so names decide if it has them.
    fn shares_ids(&self, index: &Index) -> bool {
        self.site != Some(Site::Moodle) || self.has_worksheet_ids || index.names.is_empty()
    }

    /// Returns whether the row had a mark already.
    fn seat(&self, student: &mut StudentRecord, person: &Listed) -> bool {
        student.gradebook_row = Some(person.row);
        // The worksheet speaks only of the entry in the download, and is understood only in English.
        let is_downloaded = student.id.is_some() && student.replacement.is_none();
        if person.status.split(" - ").any(|part| part.ends_with(" late")) {
            student.late = Some(true);
        } else if self.has_worksheet_ids && is_downloaded && person.has_submitted() {
            student.late.get_or_insert(false);
        }
        student.id = student.id.take().or_else(|| person.id());
        // A file's name has less: Canvas's only `quillada`, and Moodle's no apostrophe.
        if person.name() != person.id && !person.name().contains(LOST_LETTER) {
            student.name = person.name();
        }
        person.mark.starts_with(|c: char| c.is_ascii_digit())
    }

    fn nobody_matches(&self, students: &[StudentRecord]) -> String {
        let ours = students.first().map_or("", |it| it.id.as_ref().unwrap_or(&it.name));
        match self.listed.first() {
            None => "it lists nobody".into(),
            Some(Listed { id, .. }) => format!(
                "none of the students is in it, since their ids are like `{ours}` and its own like \
                 `{id}`; give this assignment's gradebook, or name its column of ids with --id-column"
            ),
        }
    }
}

/// One who has no entry gets a zero, unless the gradebook gives cause to doubt that.
fn absentee(person: &Listed, has_namesake: bool) -> StudentRecord {
    let doubt = if person.has_mark() {
        Some(format!("the roster has `{}` for them", person.mark))
    } else if person.has_submitted() {
        Some("the roster says that they handed one in".into())
    } else {
        has_namesake.then(|| "one under that name could not be matched".into())
    };
    let name = person.name();
    let warning = |doubt| format!("{name} has no entry, but {doubt}, so they are given no mark.");
    StudentRecord {
        id: person.id(),
        status: if doubt.is_some() { EntryStatus::Withheld } else { EntryStatus::NothingSent },
        gradebook_row: doubt.is_none().then_some(person.row),
        private_notes: Vec::from_iter(doubt.map(warning)),
        name,
        ..StudentRecord::default()
    }
}
