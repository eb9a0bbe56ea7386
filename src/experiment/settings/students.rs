//! Adds the entries to a rubric's experiment, and a student for each to its record.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use plylab_common::text::shown;
use plylab_play::{Host, Keys, PlayerSpec, Unnamed, Who, name_players};

use super::mended::replace_entries;
use super::{Settings, drop_libraries, expand_arguments};
use crate::grading::{Gradebook, total};
use crate::record::{EntryStatus, Grading, JobRecord, StudentRecord};

impl Settings {
    /// Adds the students in the exports, folders and files of a command line.
    pub fn add_class(&mut self, given: &[String], host: &Host) -> Result<()> {
        let entries = expand_arguments(given, host, &mut self.class)?;
        // Whatever is graded is a student's, however it was given.
        self.class.listed_bots.clear();
        for PlayerSpec { who, .. } in &entries {
            if let Who::Shipped(name) = who {
                ensure!(
                    host.library.has(name),
                    "there is no file, folder or shipped heuristic `{name}`"
                );
            }
        }
        self.add_students(entries)
    }

    /// Adds a folder as one student's work, whatever is in it.
    pub fn add_student(&mut self, folder: &Path, host: &Host) -> Result<()> {
        let entries = self.class.take_in_one(folder, host)?;
        self.add_students(entries)
    }

    fn add_students(&mut self, mut entries: Vec<PlayerSpec>) -> Result<()> {
        entries.iter().try_for_each(check_entry)?;
        // A student's own run holds their entry to the same rules as the instructor's.
        self.class.add(&entries);
        drop_libraries(&mut entries, |entry| entry, &self.class, &());
        let replaced = replace_entries(&mut entries, &self.class)?;
        let unnamed: Vec<_> = entries.iter().map(|entry| Unnamed::new(entry, None)).collect();
        let names = name_players(&unnamed)?;
        let opponents = self.players.iter().filter_map(|it| it.spec.keys.name.as_ref());
        let mut taken: HashSet<String> = opponents.chain(&names).cloned().collect();
        let mut students = Vec::new();
        for (entry, mut name) in entries.iter_mut().zip(names) {
            let mut student = self.student(entry, &name, self.players.len() + students.len());
            if let Some((who, known_by)) = replaced.get(&name)
                && let Some(sent) = self.class.student(who)
            {
                student.replacement = Some(*known_by);
                (student.name, student.id) = (sent.name.clone(), sent.id.clone());
                // It came after the one that it replaces, but nobody says when.
                student.late = sent.is_late.filter(|&is_late| is_late);
                student.notes.push("Note: this entry replaces the one on the course site.".into());
            }
            students.push(student);
            if self.players.iter().any(|it| it.spec.keys.name.as_ref() == Some(&name)) {
                while !taken.insert(name.clone()) {
                    name += " (entry)";
                }
            }
            entry.keys.name = Some(name);
        }
        self.grading_mut()?.students.extend(students);
        self.add_specs(entries)?;
        self.check_bots_are_timed()
    }

    /// `player` is the entry's place among the players, until it is known which of them load.
    fn student(&self, entry: &PlayerSpec, name: &str, player: usize) -> StudentRecord {
        let status = EntryStatus::Plays { player };
        let Some(found) = self.class.student(&entry.who) else {
            let file = entry.who.path().and_then(Path::file_name);
            let file = file.map_or_else(|| entry.who.to_string(), |it| it.display().to_string());
            return StudentRecord {
                name: name.into(),
                entry: Some(file),
                status,
                ..StudentRecord::default()
            };
        };
        StudentRecord {
            name: found.name.clone(),
            id: found.id.clone(),
            entry: found.entry.as_ref().ok().map(|entry| entry.file.clone()),
            late: found.is_late,
            status,
            notes: found.notes().iter().map(|note| format!("Note: {note}.")).collect(),
            ..StudentRecord::default()
        }
    }

    fn check_bots_are_timed(&self) -> Result<()> {
        let is_untimed = |spec: &&PlayerSpec| {
            let keys = spec.keys.inherit(&self.search);
            spec.who.is_bot() && keys.time.is_none() && keys.time_control().is_none()
        };
        let Some(bot) = self.players.iter().map(|it| &it.spec).find(is_untimed) else {
            return Ok(());
        };
        self.place_of("search").refuse(format_args!(
            "{} is a bot, which ignores `depth`, so the rubric needs a `time` or a `clock` under \
             [search], such as time = \"100ms\"",
            bot.keys.name.as_deref().unwrap_or_default()
        ))
    }

    /// Gives each student a row of the course site's gradebook, and each other row a student.
    pub fn add_gradebook(&mut self, gradebook: Gradebook) -> Result<()> {
        let site = self.class.site();
        let grading = self.grading_mut()?;
        let out_of = total(grading.targets.iter().map(|target| target.marks));
        grading.gradebook = Some(gradebook.enrol(&mut grading.students, site, out_of)?);
        self.gradebook = Some(gradebook.bytes);
        Ok(())
    }

    pub fn grading_mut(&mut self) -> Result<&mut Grading> {
        match &mut self.job {
            Some(JobRecord::Grade(grading)) => Ok(grading),
            _ => bail!("only a rubric has students"),
        }
    }
}

/// Refuses what is a mistake on the command line, and so must not become a zero.
fn check_entry(entry: &PlayerSpec) -> Result<()> {
    let PlayerSpec { who, keys } = entry;
    ensure!(*who != Who::Human, "a person cannot be graded");
    if let Some(path) = who.path().filter(|path| !path.is_dir() && !path.is_symlink()) {
        ensure!(path.exists(), "there is no file or folder {}", shown(path).display());
        fs_err::File::open(path)?;
    }
    let free = Keys { name: keys.name.clone(), class: keys.class.clone(), ..Keys::default() };
    ensure!(
        *keys == free,
        "every entry plays with the rubric's [search], so `{entry}` takes no keys"
    );
    Ok(())
}
