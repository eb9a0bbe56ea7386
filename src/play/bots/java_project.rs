//! The classes of a Java project, which of them is the bot, and which sources that needs.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use zip::ZipArchive;

use super::class_file::compiled_type;
use super::files::{Links, OwnFiles, has_ending};
use super::java_source::{JavaSource, JavaType};

const PLAYER: &str = "referee.Player";
/// The course hands this out, so that a person can play.
const HUMAN_PLAYER: &str = "referee.HumanPlayer";

/// Whether a folder, a jar or a Java file has a class that could play as a bot. It needs no JDK.
pub fn has_java_player(path: &Path) -> bool {
    let project = OwnFiles::at(path, Links::WithinFolder).map(JavaProject::new);
    project.is_ok_and(|project| {
        let heirs = project.sources.iter().flat_map(|(_, source)| source.heirs_of_the_course());
        project.players(&[]).into_iter().chain(heirs).any(|found| found.name != HUMAN_PLAYER)
    })
}

pub struct JavaProject {
    pub files: OwnFiles,
    /// Each source file's name, and what it declares.
    sources: Vec<(String, JavaSource)>,
    /// Each compiled class, after the name of its file or its jar.
    compiled: Vec<(String, JavaType)>,
    /// Why each jar that is left out cannot be read.
    damaged: Vec<String>,
}

/// One of a project's sources.
#[derive(Clone, Copy)]
pub struct SourceFile<'a> {
    pub files: &'a OwnFiles,
    pub name: &'a str,
    source: &'a JavaSource,
}

impl JavaProject {
    pub fn new(files: OwnFiles) -> Self {
        let (mut sources, mut compiled, mut damaged) = (Vec::new(), Vec::new(), Vec::new());
        let mut room = limits::BOT_BYTES;
        for (name, bytes) in files.files() {
            let named = |found| (name.to_owned(), found);
            if has_ending(name, "java") {
                sources.push((name.to_owned(), JavaSource::read(&files.text(name))));
            } else if has_ending(name, "class") {
                compiled.extend(compiled_type(bytes).map(named));
            } else if has_ending(name, "jar") {
                match types_in_jar(bytes, &mut room) {
                    Ok(types) => compiled.extend(types.into_iter().map(named)),
                    Err(why) => damaged.push(format!("cannot read {}: {why}", files.label(name))),
                }
            }
        }
        Self { files, sources, compiled, damaged }
    }

    /// What an entry of the class path supplies to the bot at `bot`. As in Java, a folder supplies
    /// only what lies in its package's place, so `.` does not hand out all that is below it.
    pub fn on_classpath(entry: &Path, bot: &Path) -> Result<Self> {
        let whole = Self::new(OwnFiles::at(entry, Links::Followed)?);
        let (entry, bot) = (fs_err::canonicalize(entry)?, fs_err::canonicalize(bot)?);
        let is_bots_own =
            |name: &str| bot.starts_with(&entry) && entry.join(name).starts_with(&bot);
        // The folder of the package itself is an easy slip, and as plain in its meaning.
        let is_in_place = |name: &str, found: &JavaType| {
            !name.contains('/') || folder_of(name) == found.package().replace('.', "/")
        };
        let supplied = whole.types().filter(|&(name, found)| is_in_place(name, found));
        let names: HashSet<&str> = supplied.map(|(name, _)| name).collect();
        let files = whole.files.only(|name| names.contains(name) && !is_bots_own(name));
        let nothing = || format!("{} has no Java classes", whole.files.folder().display());
        ensure!(!names.is_empty(), whole.damaged.first().cloned().unwrap_or_else(nothing));
        Ok(Self::new(files))
    }

    /// Each with the name of its file. Those with a source come first.
    fn types(&self) -> impl Iterator<Item = (&str, &JavaType)> {
        let written =
            self.source_files().flat_map(|file| file.types().map(move |it| (file.name, it)));
        written.chain(self.compiled.iter().map(|(name, found)| (&**name, found)))
    }

    fn source_files(&self) -> impl Iterator<Item = SourceFile<'_>> {
        self.sources.iter().map(|(name, source)| SourceFile { files: &self.files, name, source })
    }

    /// The names of the jars that have classes.
    pub fn jars(&self) -> impl Iterator<Item = &str> {
        let files = self.compiled.chunk_by(|a, b| a.0 == b.0).map(|classes| &*classes[0].0);
        files.filter(|name| has_ending(name, "jar"))
    }

    /// The name and the bytes of each class that is in no jar.
    pub fn class_files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        let loose = self.compiled.iter().filter(|(name, _)| has_ending(name, "class"));
        loose.filter_map(|(name, found)| Some((&*found.name, self.files.bytes(name)?)))
    }

    /// The classes that implement `referee.Player`, perhaps through one of the `course`'s.
    fn players<'a>(&'a self, course: &'a [Self]) -> Vec<&'a JavaType> {
        let mut known = HashMap::new();
        for (_, found) in self.types().chain(course.iter().flat_map(Self::types)) {
            known.entry(found.name.as_str()).or_insert(found);
        }
        let own: HashSet<&str> = self.types().map(|(_, found)| found.name.as_str()).collect();
        let mut players: Vec<_> = own.into_iter().map(|name| known[name]).collect();
        players.retain(|found| found.is_concrete && implements_player(found, &known));
        players.sort_by_key(|found| &found.name);
        players
    }

    /// The class that is `wanted`, or else the only one that is the author's own.
    pub fn player<'a>(&'a self, course: &'a [Self], wanted: Option<&str>) -> Result<&'a JavaType> {
        let all = self.players(course);
        let mut players = all.clone();
        if let Some(wanted) = wanted {
            players.retain(|found| found.name == wanted || found.simple_name() == wanted);
        } else {
            let supplied = course.iter().flat_map(Self::types).map(|(_, found)| &*found.name);
            let supplied: HashSet<&str> = supplied.chain([HUMAN_PLAYER]).collect();
            players.retain(|found| !supplied.contains(&*found.name));
            // The course has students begin with a copy of it.
            prefer(&mut players, |found| found.simple_name() != "HumanPlayer");
            // A class file may be left over from a source that was renamed.
            prefer(&mut players, |found| {
                self.source_files().any(|file| file.declares(&found.name))
            });
        }
        let listed = |types: &[&JavaType]| {
            types.iter().map(|found| &*found.name).collect::<Vec<_>>().join(", ")
        };
        match (&players[..], wanted) {
            ([only], _) => Ok(only),
            ([first, ..], _) => bail!(
                "several of its classes implement {PLAYER}: {}; choose one with the key `class`, as in class={}",
                listed(&players),
                first.name
            ),
            ([], _) if let Some(why) = self.damaged.first() => bail!("{why}"),
            ([], _) if all.is_empty() => bail!("none of its classes implements {PLAYER}"),
            ([], Some(wanted)) => bail!("it has no player `{wanted}`, only {}", listed(&all)),
            ([], None) => {
                bail!("only the course's own classes implement {PLAYER}: {}", listed(&all))
            }
        }
    }

    /// The player's source first, and then all that it names, directly or not. The others, such as
    /// tests and a window of the author's, need not compile.
    pub fn sources_for<'a>(
        &'a self,
        player: &JavaType,
        course: &'a [Self],
    ) -> Result<Vec<SourceFile<'a>>> {
        let projects = || [self].into_iter().chain(course);
        let source_of =
            |name: &str| projects().find_map(|it| it.source_of(name).transpose()).transpose();
        let mut needed = Vec::from_iter(self.source_of(&player.name)?);
        let mut done = 0;
        while let Some(&file) = needed.get(done) {
            for found in projects().flat_map(Self::source_files).flat_map(SourceFile::types) {
                if file.source.may_use(found) && !needed.iter().any(|it| it.declares(&found.name)) {
                    needed.extend(source_of(&found.name)?);
                }
            }
            done += 1;
        }
        Ok(needed)
    }

    /// Of copies that differ, the one in its package's folder counts.
    fn source_of(&self, class: &str) -> Result<Option<SourceFile<'_>>> {
        let mut copies: Vec<_> = self.source_files().filter(|file| file.declares(class)).collect();
        let place = class.replace('.', "/") + ".java";
        prefer(&mut copies, |file| Path::new(file.name).ends_with(&place));
        let Some(&first) = copies.first() else { return Ok(None) };
        let text = self.files.text(first.name);
        if let Some(other) = copies.iter().find(|other| self.files.text(other.name) != text) {
            let [first, other] = [first.name, other.name].map(|name| self.files.label(name));
            bail!("{first} and {other} differ, and both declare {class}; remove one");
        }
        Ok(Some(first))
    }
}

impl<'a> SourceFile<'a> {
    fn types(self) -> impl Iterator<Item = &'a JavaType> {
        self.source.types.iter()
    }

    fn declares(self, class: &str) -> bool {
        self.types().any(|found| found.name == class)
    }

    /// A file must be named after its public class, but course sites rename files.
    pub fn proper_name(self) -> String {
        let named_after = self.types().find(|found| found.is_public);
        let own = || self.name.rsplit('/').next().unwrap_or(self.name).into();
        named_after.map_or_else(own, |found| format!("{}.java", found.simple_name()))
    }

    /// The folder that its package's folders begin in.
    pub fn root(self) -> &'a str {
        let package = self.types().next().map_or("", JavaType::package).replace('.', "/");
        let folder = folder_of(self.name);
        folder.strip_suffix(&package).unwrap_or(folder)
    }
}

fn folder_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Keeps only the items that pass, unless none does.
fn prefer<T>(items: &mut Vec<T>, test: impl Fn(&T) -> bool) {
    if items.iter().any(&test) {
        items.retain(test);
    }
}

fn implements_player(class: &JavaType, known: &HashMap<&str, &JavaType>) -> bool {
    // Broken code may inherit in a circle.
    let (mut waiting, mut seen) = (vec![class], HashSet::new());
    while let Some(next) = waiting.pop() {
        for meanings in &next.supertypes {
            match meanings.iter().find(|&name| name == PLAYER || known.contains_key(&**name)) {
                Some(name) if name == PLAYER => return true,
                Some(name) if seen.insert(name) => waiting.push(known[&**name]),
                _ => {}
            }
        }
    }
    false
}

/// `room` is how many more bytes of classes may be unpacked.
fn types_in_jar(bytes: &[u8], room: &mut u64) -> Result<Vec<JavaType>> {
    let (mut jar, mut types) = (ZipArchive::new(Cursor::new(bytes))?, Vec::new());
    let names: Vec<String> = jar.file_names().flatten().map(String::from).collect();
    for name in names.iter().filter(|name| has_ending(name, "class")) {
        let mut class = Vec::new();
        *room -= jar.by_name(name)?.take(*room).read_to_end(&mut class)? as u64;
        ensure!(*room > 0, "its classes pass the limit of {} MiB", limits::BOT_BYTES >> 20);
        types.extend(compiled_type(&class));
    }
    Ok(types)
}
