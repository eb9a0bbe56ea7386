//! Compiles a Java bot with the user's JDK, and prepares it to run with no RMI registry.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use plylab_common::limits;
use plylab_common::text::Diagnostic;

use super::BotOrder;
use super::files::{Links, OwnFiles, has_ending, write_copy};
use super::java_project::{JavaProject, SourceFile, has_java_player};
use super::java_source::JavaType;
use super::prepared::links_for;
use crate::confine::{Needs, Policy};
use crate::remote::{HelperFailed, Jdk, Launch, Process};
use crate::{Host, Supervisor, unpack};

const SOURCES: [(&str, &str); 4] = [
    ("Player.java", include_str!("../remote/java/Player.java")),
    ("Bridge.java", include_str!("../remote/java/Bridge.java")),
    ("Runner.java", include_str!("Runner.java")),
    ("Log.java", include_str!("Log.java")),
];

/// In English, which is read for the errors' places. No annotation processor may run.
const JAVAC_OPTIONS: [&str; 7] =
    ["-J-Duser.language=en", "-proc:none", "-nowarn", "-encoding", "UTF-8", "-Xmaxerrs", "10"];

pub struct Java {
    jdk: Jdk,
    supervisor: Supervisor,
    /// The folder of plylab's own classes.
    runner: PathBuf,
}

/// A bot's files and the course's, as they were read.
pub struct JavaBot<'a> {
    given: &'a Path,
    project: JavaProject,
    course: Vec<JavaProject>,
    player: JavaType,
}

impl Java {
    /// Compiles its own classes in `folder`.
    pub fn find(host: &Host, folder: &Path) -> Result<Self> {
        let (jdk, supervisor) = (Jdk::needed_by("a Java bot")?, host.supervisor()?.clone());
        fs_err::create_dir_all(folder)?;
        jdk.compile_in(&supervisor, folder, "the runner of Java bots", &SOURCES)?;
        Ok(Self { jdk, supervisor, runner: folder.into() })
    }

    /// Reads a bot's files, and finds the class that plays.
    pub fn read<'a>(
        given: &'a Path,
        order: &BotOrder,
        host: &Host,
        policy: &Policy,
    ) -> Result<JavaBot<'a>> {
        // A jar may hold only sources.
        let is_packed =
            has_ending(given, "zip") || has_ending(given, "jar") && !has_java_player(given);
        let unpacked = (is_packed && given.is_file()).then(|| unpack(given, host)).transpose()?;
        let path = unpacked.as_ref().map_or(given, |unpacked| unpacked.path());
        let project = JavaProject::new(OwnFiles::at(path, links_for(given, policy))?);
        let supplied = |entry: &PathBuf| {
            let read = JavaProject::on_classpath(entry, given);
            read.map_err(|error| HelperFailed(format!("bad classpath: {error:#}")))
        };
        let course = order.classpath.iter().map(supplied).collect::<Result<Vec<_>, _>>()?;
        let player = project.player(&course, order.class.as_deref());
        let player = player.with_context(|| format!("`{}` cannot play", order.who))?.clone();
        Ok(JavaBot { given, project, course, player })
    }

    /// Copies and compiles the bot in `copy`.
    pub fn prepare(
        &self,
        bot: JavaBot<'_>,
        order: &BotOrder,
        copy: &Path,
        policy: &Policy,
    ) -> Result<(OwnFiles, Launch)> {
        let (classes, sources) =
            (bot.copy_to(copy)?, bot.project.sources_for(&bot.player, &bot.course)?);
        let own = vec![copy.into(), self.runner.clone()];
        let needs = Needs { own, runtime: self.jdk.folders(), writable: None };
        if !sources.is_empty() {
            let needs = Needs { writable: Some(classes[0].clone()), ..needs.clone() };
            let mut javac =
                self.jdk.javac(&self.supervisor, policy.rights(bot.given, None, needs)?);
            // The bot's own copy of `referee.Player` comes first, since it may declare constants.
            javac.arg("-cp").arg(env::join_paths(classes.iter().chain([&self.runner]))?);
            compile(javac.arg("-d").arg(&classes[0]), &sources, &copy.join("sources"))?;
        }
        let home = copy.join("0");
        // What `getResource` finds lies beside the sources.
        let resources =
            sources.first().map(|main| home.join(main.root())).into_iter().chain([home.clone()]);
        let path = [self.runner.clone()].into_iter().chain(classes).chain(resources);
        let stem = bot.given.file_stem().map(|stem| stem.to_string_lossy().into_owned());
        let name = order.name.clone().or(stem).unwrap_or_else(|| bot.player.simple_name().into());
        let mut launch =
            self.jdk.java_for_bot(&self.supervisor, policy.rights(bot.given, order.memory, needs)?);
        launch.arg("-cp").arg(env::join_paths(path)?).args([
            "plylab.Runner",
            &bot.player.name,
            &name,
        ]);
        launch.current_dir(home);
        let mut files = bot.project.files;
        files.depends_on(bot.player.name);
        bot.course.iter().for_each(|supplied| files.depends_on(supplied.files.digest()));
        Ok((files, launch))
    }
}

/// The files of a `java:` bot, as far as they can be read.
pub fn java_files(given: &Path) -> Vec<PathBuf> {
    OwnFiles::at(given, Links::Followed).map(|files| files.paths().collect()).unwrap_or_default()
}

impl JavaBot<'_> {
    /// Puts the bot's files in `0`, and the course's in `1` and so on. Returns the class path: a
    /// folder with every loose class file in its package's place, and then the jars.
    fn copy_to(&self, copy: &Path) -> Result<Vec<PathBuf>> {
        let mut path = vec![copy.join("classes")];
        fs_err::create_dir_all(&path[0]).map_err(|error| HelperFailed(error.to_string()))?;
        for (number, project) in [&self.project].into_iter().chain(&self.course).enumerate() {
            let home = copy.join(number.to_string());
            for (name, bytes) in project.files.files() {
                write_copy(&home.join(name), bytes)?;
            }
            path.extend(project.jars().map(|jar| home.join(jar)));
            for (class, bytes) in project.class_files() {
                let file = path[0].join(class.replace('.', "/") + ".class");
                if !file.exists() {
                    write_copy(&file, bytes)?;
                }
            }
        }
        Ok(path)
    }
}

/// Writes each source as UTF-8, under the name that Java wants, in a numbered folder of its own.
fn compile(javac: &mut Launch, sources: &[SourceFile<'_>], folder: &Path) -> Result<()> {
    let paths: Vec<PathBuf> = (0..sources.len())
        .map(|number| folder.join(number.to_string()).join(sources[number].proper_name()))
        .collect();
    for (source, path) in sources.iter().zip(&paths) {
        write_copy(path, source.files.text(source.name).as_bytes())?;
    }
    let (mut process, _input, _output) = Process::start(javac.args(JAVAC_OPTIONS).args(&paths))?;
    match process.wait(limits::JAVAC_TIME) {
        Some(status) if status.success() => return Ok(()),
        Some(_) => {}
        None => bail!("javac took over {} s to compile it", limits::JAVAC_TIME.as_secs()),
    }
    let end = process.describe_end();
    process.check_own_trouble()?;
    let said = process.take_stderr();
    let mut errors = (0..said.len()).filter_map(|place| {
        sources.iter().zip(&paths).find_map(|(source, path)| error_in(source, path, &said[place..]))
    });
    let Some(mut first) = errors.next() else {
        bail!("javac cannot compile it: {end}\n{}", said.join("\n"))
    };
    first.others = errors.collect();
    bail!(first)
}

/// Reads `PATH:LINE: error: MESSAGE`. The line of code and a caret follow, and then any details.
fn error_in(source: &SourceFile<'_>, path: &Path, said: &[String]) -> Option<Diagnostic> {
    let rest = said[0].strip_prefix(path.to_str()?)?.strip_prefix(':')?;
    let (line, message) = rest.split_once(": error: ")?;
    let message = format!("javac: {message}");
    let mut error = source.files.error_at(source.name, line.parse().ok()?, message);
    let details = said.iter().skip(3).take_while(|line| line.starts_with(' '));
    let words: Vec<_> = details.flat_map(|line| line.split_whitespace()).collect();
    error.help = (!words.is_empty()).then(|| words.join(" "));
    Some(error)
}
