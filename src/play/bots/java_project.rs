//! The classes of a Java project, and which of them is the bot.

use std::collections::{HashMap, HashSet};
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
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
    let project = OwnFiles::at(path, Links::WithinFolder).and_then(JavaProject::new);
    project.is_ok_and(|project| project.players(&[]).iter().any(|it| it.name != HUMAN_PLAYER))
}

pub struct JavaProject {
    pub files: OwnFiles,
    /// Each source file's name, and what it declares.
    pub sources: Vec<(String, JavaSource)>,
    /// Each compiled class, after the name of its file or its jar.
    pub compiled: Vec<(String, JavaType)>,
}

impl JavaProject {
    pub fn new(files: OwnFiles) -> Result<Self> {
        let (mut sources, mut compiled, mut room) = (Vec::new(), Vec::new(), limits::BOT_BYTES);
        for (name, bytes) in files.files() {
            if has_ending(name, "java") {
                sources.push((name.to_owned(), JavaSource::read(&files.text(name))));
            } else if has_ending(name, "class") {
                compiled.extend(compiled_type(bytes).map(|found| (name.to_owned(), found)));
            } else if has_ending(name, "jar") {
                let types = types_in_jar(bytes, &mut room);
                let types = types.with_context(|| format!("cannot read {name}"))?;
                compiled.extend(types.into_iter().map(|found| (name.to_owned(), found)));
            }
        }
        Ok(Self { files, sources, compiled })
    }

    /// Those with a source come first.
    fn types(&self) -> impl Iterator<Item = &JavaType> {
        let written = self.sources.iter().flat_map(|(_, source)| &source.types);
        written.chain(self.compiled.iter().map(|(_, found)| found))
    }

    /// The classes that implement `referee.Player`, perhaps through one of the `course`'s.
    fn players<'a>(&'a self, course: &'a [Self]) -> Vec<&'a JavaType> {
        let mut known = HashMap::new();
        for found in self.types().chain(course.iter().flat_map(Self::types)) {
            known.entry(found.name.as_str()).or_insert(found);
        }
        let own: HashSet<&str> = self.types().map(|found| found.name.as_str()).collect();
        let mut players: Vec<_> = own.into_iter().map(|name| known[name]).collect();
        players.retain(|found| found.is_concrete && implements_player(found, &known));
        players.sort_by_key(|found| &found.name);
        players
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
