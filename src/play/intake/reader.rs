//! Reads a folder or a zip as a class.

use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::shown;

use super::archive::{Allowance, Archive, RefusedParts, cannot_unpack, reason};
use super::code::{holds_entry, imports};
use super::files::{contents, file_name, is_document, is_zip, portable, stem};
use super::layout::FolderLayout;
use super::names::is_generic;
use super::plain;
use super::search::find_entry;
use super::sites::{self, Site};
use super::student::{ClassSubmissions, Entry, Student};
use super::submission::{Sent, Submission, Submissions};
use super::unpacker::Unpacker;
use crate::Host;

/// `given` is a folder or a zip. What is unpacked from it lasts as long as `unpacker`.
pub fn read_class(given: &Path, unpacker: &Unpacker, host: &Host) -> Result<ClassSubmissions> {
    ensure!(
        is_zip(given) || !contents(given)?.is_empty(),
        "{} is an empty folder",
        given.display()
    );
    read(given, unpacker, host, |reader| reader.class_in(reader.given, 0))
}

/// The same for what is known to be one student's work, however much it looks like a class.
pub fn read_student(given: &Path, unpacker: &Unpacker, host: &Host) -> Result<ClassSubmissions> {
    read(given, unpacker, host, |_| Ok(None))
}

fn read(
    given: &Path,
    unpacker: &Unpacker,
    host: &Host,
    find_class: fn(&mut Reader<'_>) -> Result<Option<FoundClass>>,
) -> Result<ClassSubmissions> {
    // A user may name a link, and `.` has a name too.
    let real = fs_err::canonicalize(given)?;
    let name = file_name(if given.file_name().is_some() { given } else { &real });
    let given = if is_zip(given) && given.is_symlink() && is_zip(&real) { &real } else { given };
    let (refusals, inputs) = (RefusedParts::default(), Vec::new());
    let mut reader = Reader { given, name, unpacker, host, refusals, inputs };
    let (found, is_export) = match find_class(&mut reader)? {
        Some(found) => {
            let is_export = found.site.is_some() || reader.is_temporary(&found.folder);
            (found, is_export)
        }
        None => (reader.one_student()?, false),
    };
    let FoundClass { site, folder, submissions: Submissions { students, libraries } } = found;
    let students = students.into_iter().map(|it| reader.student(it, &folder, &libraries));
    let mut students = students.collect::<Result<Vec<_>>>()?;
    name_players(&mut students);
    reader.inputs.dedup();
    Ok(ClassSubmissions { site, students, is_export, inputs: reader.inputs })
}

struct FoundClass {
    site: Option<Site>,
    /// The folder that holds the submissions.
    folder: PathBuf,
    submissions: Submissions,
}

struct Reader<'a> {
    given: &'a Path,
    /// The last part of that path, with which every shown path starts.
    name: String,
    unpacker: &'a Unpacker,
    host: &'a Host,
    refusals: RefusedParts,
    inputs: Vec<PathBuf>,
}

impl Reader<'_> {
    /// The class in a folder or a zip, or `None` if that is one student's work.
    fn class_in(&mut self, place: &Path, nesting: usize) -> Result<Option<FoundClass>> {
        let nesting = nesting + usize::from(is_zip(place));
        let folder = if is_zip(place) { self.open_export(place)? } else { Some(place.into()) };
        let Some(folder) = folder else { return Ok(None) };
        let items = contents(&folder)?;
        if let Some(export) = sites::recognise(&items) {
            let mut submissions = self.added_by_hand(&export.others);
            submissions.students.splice(0..0, export.students);
            return Ok(Some(FoundClass { site: Some(export.site), folder, submissions }));
        }
        let layout = FolderLayout::of(&items, &self.refusals);
        // A class is often inside one more folder, or one more zip.
        if let Some(inner) = layout.wrapper()
            && (!is_zip(inner) || nesting < limits::ARCHIVE_NESTING)
            && let Some(found) = self.class_in(inner, nesting)?
            && (items.len() == 1 || found.site.is_some())
        {
            return Ok(Some(found));
        }
        let class = || FoundClass { site: None, submissions: plain::submissions(&items), folder };
        Ok(layout.is_class().then(class))
    }

    /// What the instructor has put into an export: work that came by email, and libraries.
    fn added_by_hand(&self, items: &[PathBuf]) -> Submissions {
        let holders: HashSet<_> =
            FolderLayout::of(items, &self.refusals).holders.into_iter().collect();
        let mut added = plain::submissions(items);
        added.students.retain(|student| holders.contains(&*student.sent[0].path));
        let others = items.iter().filter(|item| !holds_entry(item));
        added.libraries.extend(others.cloned());
        added
    }

    /// Unpacks a zip that may hold a class. One that cannot be opened is taken for one student's.
    fn open_export(&mut self, zip: &Path) -> Result<Option<PathBuf>> {
        let unpacked = Archive::open(zip, &file_name(zip)).and_then(|archive| {
            let folder = self.place_for(zip)?;
            archive.unpack_export(&folder, &mut self.refusals).map(|()| folder)
        });
        match unpacked {
            Ok(folder) => Ok(Some(folder)),
            Err(why) if zip == self.given => self.refusals.add(zip, why).map(|()| None),
            Err(why) => reason(why).map(|_| None),
        }
    }

    /// All that was given, as a class of one. A zip is unpacked again, as it would be in a class.
    fn one_student(&self) -> Result<FoundClass> {
        let name = match self.name_of_only_entry()? {
            Some(name) => name,
            None if self.given.is_dir() => self.name.clone(),
            None => file_name(&Path::new(&self.name).with_extension("")),
        };
        let student =
            Submission { name, sent: vec![Sent::as_it_is(self.given)], ..Default::default() };
        let submissions = Submissions { students: vec![student], libraries: HashSet::new() };
        Ok(FoundClass { site: None, folder: self.given.into(), submissions })
    }

    /// In a class folder that has only `ann.rhai` so far, the student is `ann`.
    fn name_of_only_entry(&self) -> Result<Option<String>> {
        if !self.given.is_dir() {
            return Ok(None);
        }
        let items = contents(self.given)?;
        let layout = FolderLayout::of(&items, &self.refusals);
        let [only] = layout.holders[..] else { return Ok(None) };
        if layout.is_project || is_generic(&stem(only)) {
            return Ok(None);
        }
        let mut students = plain::submissions(&items).students.into_iter();
        Ok(students.find(|student| student.sent[0].path == only).map(|student| student.name))
    }

    fn student(
        &mut self,
        submission: Submission,
        folder: &Path,
        libraries: &HashSet<PathBuf>,
    ) -> Result<Student> {
        let entry = match self.entry(&submission, folder, libraries) {
            Ok(entry) => Ok(entry),
            Err(why) => Err(reason(why)?),
        };
        let Submission { name, id, is_late, submitted, other_attempts, sent } = submission;
        let sent = sent.into_iter().map(|sent| sent.path).collect();
        Ok(Student {
            player: name.clone(),
            name,
            id,
            is_late,
            submitted,
            other_attempts,
            entry,
            sent,
        })
    }

    fn entry(
        &mut self,
        submission: &Submission,
        folder: &Path,
        libraries: &HashSet<PathBuf>,
    ) -> Result<Entry> {
        if let Some(why) = submission.sent.iter().find_map(|it| self.refusals.within(&it.path)) {
            bail!("{why}");
        }
        let (renamed, others): (Vec<_>, Vec<_>) =
            submission.sent.iter().partition(|it| it.own_name.is_some() && it.path.is_file());
        let mut places: Vec<_> = others.into_iter().map(|sent| sent.path.clone()).collect();
        if !renamed.is_empty() {
            let Submission { name, id, .. } = submission;
            let label = id.as_ref().map_or(name.clone(), |id| format!("{name}_{id}"));
            places.push(self.gather(&renamed, &self.shown(folder).join(portable(&label)))?);
        }
        let entry = find_entry(&places, self.host.library, |archive| self.place_for(archive))?;
        if let Some(file) = entry.who.path().filter(|it| self.is_temporary(it) && it.is_file()) {
            self.add_libraries(file, folder, libraries)?;
        }
        Ok(entry)
    }

    /// Copies a student's loose files into a folder, under the names that their imports expect.
    fn gather(&mut self, files: &[&Sent], shown: &Path) -> Result<PathBuf> {
        let place = self.unpacker.new_place(shown, self.host)?;
        let mut allowance = Allowance::for_submission();
        let failed = |error| cannot_unpack(error, "the submission");
        for sent in files {
            let (name, path) = (portable(&sent.name()), &sent.path);
            ensure!(!path.is_symlink(), "{name} is a link; send the file itself");
            // A student may have uploaded two files of one name.
            let name = if place.join(&name).exists() { portable(&file_name(path)) } else { name };
            File::create_new(place.join(&name)).map_err(failed)?;
            if !is_document(path) {
                allowance.take("the submission", 1, path.metadata().map_err(failed)?.len())?;
                self.copy(path, &place.join(&name))?;
            }
        }
        Ok(place)
    }

    /// Copies the class's libraries that an entry imports to the folder that it was unpacked into.
    fn add_libraries(
        &mut self,
        entry: &Path,
        class: &Path,
        libraries: &HashSet<PathBuf>,
    ) -> Result<()> {
        let Some(own) = entry.parent().filter(|_| !libraries.is_empty()) else { return Ok(()) };
        let mut importers = vec![entry.to_owned()];
        loop {
            let wanted = importers.iter().flat_map(|file| imports(file)).filter(|it| !it.exists());
            let mut sources =
                wanted.filter_map(|to| Some((class.join(to.strip_prefix(own).ok()?), to)));
            let is_shared =
                |file: &Path| file.is_file() && file.ancestors().any(|it| libraries.contains(it));
            let Some((from, to)) = sources.find(|(from, _)| is_shared(from)) else { return Ok(()) };
            self.copy(&from, &to)?;
            // A script's imports include those of the files that it imports, and a Python file's do not.
            importers.extend(Some(to).filter(|file| file.extension().is_some_and(|it| it == "py")));
        }
    }

    fn copy(&mut self, from: &Path, to: &Path) -> Result<()> {
        self.note_input(from);
        let copied = fs::create_dir_all(to.with_file_name("")).and_then(|()| fs::copy(from, to));
        copied.map(drop).map_err(|error| cannot_unpack(error, "the submission"))
    }

    /// Makes a folder to unpack an archive into, which is shown under the archive's own path.
    fn place_for(&mut self, archive: &Path) -> Result<PathBuf> {
        self.note_input(archive);
        self.unpacker.new_place(&self.shown(archive), self.host)
    }

    fn note_input(&mut self, file: &Path) {
        if !self.is_temporary(file) {
            self.inputs.push(file.into());
        }
    }

    fn is_temporary(&self, path: &Path) -> bool {
        self.unpacker.root().is_some_and(|root| path.starts_with(root))
    }

    /// A path from the name of what was given, so that it is the same wherever that is kept.
    fn shown(&self, path: &Path) -> PathBuf {
        match path.strip_prefix(self.given) {
            Ok(below) if !self.is_temporary(path) => Path::new(&self.name).join(below),
            _ => shown(path).into(),
        }
    }
}

/// Students of one name are told apart by their ids, or else by a number.
fn name_players(students: &mut [Student]) {
    let mut uses = HashMap::<String, usize>::new();
    students.iter().for_each(|student| *uses.entry(student.name.clone()).or_default() += 1);
    let mut taken = HashMap::<String, usize>::new();
    for Student { name, id, player, .. } in students {
        let short: String = name.chars().take(limits::NAME_CHARS / 2).collect();
        *player = match id {
            Some(id) if uses[name] > 1 || name.is_empty() => {
                format!("{short} ({id})").trim().into()
            }
            _ => name.chars().take(limits::NAME_CHARS).collect(),
        };
        let count = taken.entry(player.clone()).or_default();
        *count += 1;
        if *count > 1 {
            *player += &format!(" ({count})");
        }
    }
}
