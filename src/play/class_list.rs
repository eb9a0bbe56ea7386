//! The players that came from a class, and the rules that an entry must keep beyond loading: it is
//! its author's own work, it is complete, and it does not hold up the others.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{Diagnostic, shown};
use plylab_script::{Heuristic, check_workload, is_weights, weights_beside};

use super::intake::{ClassSubmissions, Site, Student, Unpacker, read_class, read_student};
use super::ownership::{Claim, FileOwnership};
use super::{Host, Keys, PlayerSpec, Who};

/// The players that were given as a folder, a zip or a pattern. The files that were unpacked for
/// them last until this and all its clones are dropped.
#[derive(Clone, Debug, Default)]
pub struct ClassList {
    /// Bots that were named, but that a shell may have put in place of a pattern. They are confined
    /// as a class's are, unless the user trusts them.
    pub listed_bots: BTreeSet<PathBuf>,
    /// By its path. A file that a pattern found has no student.
    players: BTreeMap<PathBuf, Option<StudentPlace>>,
    classes: Vec<Arc<ClassSubmissions>>,
    /// The students' names in the results.
    names: HashSet<String>,
    unpacker: Arc<Unpacker>,
    /// Worked out when an entry first uses a second file.
    ownership: OnceLock<FileOwnership>,
}

#[derive(Clone, Copy, Debug)]
struct StudentPlace {
    class: usize,
    student: usize,
}

impl ClassList {
    /// Adds the students in a folder or a zip, and gives a player for each, with `keys`.
    pub fn take_in(&mut self, given: &Path, keys: &Keys, host: &Host) -> Result<Vec<PlayerSpec>> {
        let class = read_class(given, &self.unpacker, host)?;
        self.add_class(class, given, keys)
    }

    /// The same for a folder or a zip that is known to be one student's.
    pub fn take_in_one(&mut self, given: &Path, host: &Host) -> Result<Vec<PlayerSpec>> {
        let class = read_student(given, &self.unpacker, host)?;
        self.add_class(class, given, &Keys::default())
    }

    fn add_class(
        &mut self,
        mut class: ClassSubmissions,
        given: &Path,
        keys: &Keys,
    ) -> Result<Vec<PlayerSpec>> {
        ensure!(
            keys.name.is_none() || class.students.len() == 1,
            "the players in {} cannot share one name; leave `name` out",
            given.display()
        );
        let mut players = Vec::new();
        for (place, student) in class.students.iter_mut().enumerate() {
            if let Some(name) = &keys.name {
                student.player.clone_from(name);
            } else if self.names.contains(&student.player) {
                student.player += &format!(" ({})", given.display());
            }
            self.names.insert(student.player.clone());
            let (who, name) = (student.who(), Some(student.player.clone()));
            let place = StudentPlace { class: self.classes.len(), student: place };
            self.players.extend(path_of(&who).map(|path| (path.into(), Some(place))));
            players.push(PlayerSpec { who, keys: Keys { name, ..keys.clone() } });
        }
        self.classes.push(Arc::new(class));
        self.ownership.take();
        Ok(players)
    }

    /// Holds some more files to the rules of a class.
    pub fn add<'a>(&mut self, players: impl IntoIterator<Item = &'a PlayerSpec>) {
        for path in players.into_iter().filter_map(|player| path_of(&player.who)) {
            self.players.entry(path.into()).or_default();
        }
        self.ownership.take();
    }

    pub fn is_empty(&self) -> bool {
        self.players.is_empty()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.players.contains_key(path)
    }

    pub fn has(&self, who: &Who) -> bool {
        path_of(who).is_some_and(|path| self.contains(path))
    }

    /// `None` for a file that was named, or that a pattern found.
    pub fn student(&self, who: &Who) -> Option<&Student> {
        let StudentPlace { class, student } = self.place_of(who)?;
        Some(&self.classes[class].students[student])
    }

    /// Whether a player came from an [export](ClassSubmissions::is_export).
    pub fn is_from_export(&self, who: &Who) -> bool {
        self.place_of(who).is_some_and(|place| self.classes[place.class].is_export)
    }

    fn place_of(&self, who: &Who) -> Option<StudentPlace> {
        *self.players.get(path_of(who)?)?
    }

    pub fn students(&self) -> impl Iterator<Item = &Student> {
        self.classes.iter().flat_map(|class| &class.students)
    }

    pub fn site(&self) -> Option<Site> {
        self.classes.iter().find_map(|class| class.site)
    }

    /// The user's own files that were unpacked or copied.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.classes.iter().flat_map(|class| &class.inputs).map(PathBuf::as_path)
    }

    /// The temporary folder that holds all that was unpacked, if anything was.
    pub fn unpacked_folder(&self) -> Option<PathBuf> {
        self.unpacker.root()
    }

    /// Every file and folder that holds a student's work.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let sent = self.students().flat_map(|student| &student.sent);
        let entries = self.players.keys().chain(&self.listed_bots);
        entries.chain(sent).map(PathBuf::as_path).chain(self.inputs())
    }

    /// Refuses a script that breaks a rule. A player from outside the class is held to none.
    pub fn admit(&self, who: &Who, heuristic: &Heuristic) -> Result<()> {
        match who {
            Who::File(path) if self.contains(path) => {
                self.check_authorship(path, &heuristic.script().source().companion_paths())?;
                self.check_weights(path, heuristic)?;
                Ok(check_workload(heuristic, limits::ENTRY_OPERATIONS)?)
            }
            _ => Ok(()),
        }
    }

    /// Refuses an entry that is a link to a rival's file, or has one among the `files` that it uses.
    fn check_authorship(&self, entry: &Path, files: &[PathBuf]) -> Result<()> {
        let link = Some(entry).filter(|entry| entry.is_symlink());
        for file in files.iter().map(PathBuf::as_path).chain(link) {
            let Some(claim) = self.ownership().rivals_claim(file, entry) else { continue };
            // This names only what the entry's own author wrote.
            let (entry, used) = (shown(entry).display(), shown(file).display());
            let fault = match claim {
                _ if file.is_symlink() => {
                    format!("{used} is a link to a file which belongs to another entry")
                }
                Claim::Entry => format!("{entry} imports {used}, which is another entry"),
                Claim::Part => format!("{entry} imports {used}, which belongs to another entry"),
            };
            bail!("{fault}; an entry of a class may use only its own files and shared libraries");
        }
        Ok(())
    }

    fn ownership(&self) -> &FileOwnership {
        self.ownership.get_or_init(|| FileOwnership::among(self.players.keys()))
    }

    fn check_weights(&self, entry: &Path, heuristic: &Heuristic) -> Result<(), Diagnostic> {
        let Some(untrained) = heuristic.script().untrained(heuristic.rules()) else {
            return Ok(());
        };
        let mut error = Diagnostic::error(format!(
            "its weights file, {}, is missing, so it would play untrained",
            weights_beside(entry).file_name().unwrap_or_default().display()
        ));
        (error.file, error.span) = (untrained.file.clone(), untrained.span.clone());
        // In a folder that is shared, a stray file may be another student's.
        if !self.ownership().shares_folder(entry) {
            let strays = stray_weights(entry).join(" or ");
            error.help =
                (!strays.is_empty()).then(|| format!("if {strays} is that file, rename it"));
        }
        Err(error)
    }
}

fn path_of(who: &Who) -> Option<&Path> {
    match who {
        Who::NoEntry { sent, .. } => Some(sent),
        _ => who.path(),
    }
}

/// The names of the weights files beside `entry` that have no script.
fn stray_weights(entry: &Path) -> Vec<String> {
    let files = Path::new(".").join(entry).with_file_name("").read_dir().into_iter().flatten();
    let strays = files.flatten().map(|file| file.path());
    let strays = strays.filter(|file| is_weights(file) && !file.with_extension("rhai").exists());
    let names = strays.filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned()));
    names.collect::<BTreeSet<_>>().into_iter().collect()
}
