//! The user's own Java Development Kit, and the helper classes that plylab compiles with it.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use plylab_common::limits;
use which::{which, which_all};

use super::launch::Launch;
use super::process::Process;
use super::scratch::ScratchFolder;
use super::trouble::HelperFailed;
use crate::confine::Rights;
use crate::{Host, Supervisor};

/// A JVM that starts quickly, and leaves no files.
const QUICK_JVM: [&str; 4] =
    ["-XX:+IgnoreUnrecognizedVMOptions", "-XX:+UseSerialGC", QUICK_COMPILER, "-XX:-UsePerfData"];
const QUICK_COMPILER: &str = "-XX:TieredStopAtLevel=1";

/// What a JVM needs beside its heap, at the least: its classes, its compiled code and its stacks.
const JVM_MEGABYTES: u32 = 96;

/// The options with which a JVM keeps within these rights.
pub fn jvm_options(rights: &Rights) -> Vec<String> {
    let mut options = Vec::new();
    if let Some(memory) = rights.memory() {
        let all = memory.megabytes();
        let beside_heap = (all / 5).max(JVM_MEGABYTES).min(all / 4 * 3);
        options.push(format!("-Xmx{}m", all - beside_heap));
    }
    if rights.is_confined() {
        // It works in its scratch folder.
        options.extend(["-Djava.io.tmpdir=.", "-Duser.home=."].map(String::from));
    }
    options
}

/// `javac` and `java` from one folder, so that what one compiles the other can run.
pub struct Jdk {
    javac: PathBuf,
    java: PathBuf,
}

impl Jdk {
    /// Looks in `JAVA_HOME`, and then on the `PATH`.
    pub fn find() -> Option<Self> {
        let home = env::var_os("JAVA_HOME").filter(|home| !home.is_empty());
        let home = home.and_then(|home| which(Path::new(&home).join("bin/javac")).ok());
        let mut compilers = home.into_iter().chain(which_all("javac").into_iter().flatten());
        compilers.find_map(Self::of_compiler).map(|found| found.behind_script().unwrap_or(found))
    }

    fn of_compiler(javac: PathBuf) -> Option<Self> {
        Some(Self { java: which(javac.with_file_name("java")).ok()?, javac })
    }

    /// The real JDK, if this is a version manager's script, which could not run confined.
    fn behind_script(&self) -> Option<Self> {
        if !fs_err::read(&self.java).ok()?.starts_with(b"#!") {
            return None;
        }
        let mut java = Command::new(&self.java);
        let said = java.args(["-XshowSettings:properties", "-version"]).output().ok()?.stderr;
        let said = String::from_utf8_lossy(&said);
        let home = said.lines().find_map(|line| line.trim().strip_prefix("java.home = "))?;
        // Java 8 calls its `jre` folder its home.
        let mut homes = Path::new(home).ancestors().take(2);
        homes.find_map(|home| Self::of_compiler(which(home.join("bin/javac")).ok()?))
    }

    /// The same, with an error that says what needs it.
    pub fn needed_by(what: &str) -> Result<Self> {
        Self::find().with_context(|| format!(
            "{what} needs a Java Development Kit, version 8 or later, and `javac` and `java` were not \
             found in JAVA_HOME or on the PATH; install a JDK, such as Debian's default-jdk-headless"
        ))
    }

    /// A `javac` command that still needs its arguments.
    pub fn javac(&self, supervisor: &Supervisor, rights: Rights) -> Launch {
        let options = QUICK_JVM.map(String::from).into_iter().chain(jvm_options(&rights));
        let mut command = Launch::new(supervisor, &self.javac);
        command.args(options.map(|option| format!("-J{option}"))).rights(rights);
        command
    }

    /// A `java` command for a search, which gains from the whole of the just-in-time compiler.
    pub fn java_for_bot(&self, supervisor: &Supervisor, rights: Rights) -> Launch {
        let mut command = Launch::new(supervisor, &self.java);
        command.args(QUICK_JVM.into_iter().filter(|&option| option != QUICK_COMPILER));
        command.args(jvm_options(&rights)).rights(rights);
        command
    }

    /// What its programs read.
    pub fn folders(&self) -> Vec<PathBuf> {
        let javac = self.javac.canonicalize().unwrap_or_default();
        let Some(home) = javac.ancestors().nth(2) else { return Vec::new() };
        ["conf", "jre", "lib", "release"].map(|part| home.join(part)).into()
    }

    /// Compiles `sources`, each a file's name and its text. Errors call them `what`.
    pub fn compile(self, host: &Host, what: &str, sources: &[(&str, &str)]) -> Result<Classes> {
        let supervisor = host.supervisor()?;
        let folder = ScratchFolder::new(supervisor)
            .with_context(|| format!("cannot make a folder for {what}"))?;
        self.compile_in(supervisor, folder.path(), what, sources)?;
        Ok(Classes { supervisor: supervisor.clone(), java: self.java, folder })
    }

    /// The same, in a folder of the caller's.
    pub fn compile_in(
        &self,
        supervisor: &Supervisor,
        folder: &Path,
        what: &str,
        sources: &[(&str, &str)],
    ) -> Result<()> {
        for (name, text) in sources {
            fs_err::write(folder.join(name), text)
                .with_context(|| format!("cannot write {what}"))?;
        }
        let mut command = self.javac(supervisor, Rights::User);
        command.args(["-cp", ".", "-d", "."]).args(sources.iter().map(|(name, _)| name));
        command.current_dir(folder);
        let (mut javac, _input, _output) = Process::start(&command)?;
        if !javac.wait(limits::RUNTIME_START).is_some_and(|status| status.success()) {
            let (end, errors) = (javac.describe_end(), javac.take_stderr().join("\n"));
            let compiler = self.javac.display();
            bail!(HelperFailed(format!("{compiler} cannot compile {what}: {end}\n{errors}")));
        }
        Ok(())
    }
}

/// Compiled classes, in a folder that lasts as long as this does.
pub struct Classes {
    supervisor: Supervisor,
    java: PathBuf,
    folder: ScratchFolder,
}

impl Classes {
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// A `java` command that still needs its class path and its main class.
    pub fn java(&self) -> Launch {
        let mut command = Launch::new(&self.supervisor, &self.java);
        command.args(QUICK_JVM);
        command
    }
}
