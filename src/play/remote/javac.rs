//! Asks `javac` whether Java entries compile. Translation reads only what a heuristic reaches, and
//! does not apply all of Java's rules, so it accepts some files that the course would not.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use plylab_common::limits;
use plylab_common::text::{Details, Diagnostic, TextFile, format_duration};
use plylab_engine::rules::Rules;
use plylab_engine::search::Interrupt;

use super::connection::Connection;
use super::jdk::{Classes, Jdk, jvm_options};
use crate::Host;
use crate::confine::{Memory, Needs, Policy, Rights};
use crate::lines::{Clock, ReadError};

const SOURCES: [(&str, &str); 4] = [
    ("Check.java", include_str!("java/Check.java")),
    ("AIBoard.java", include_str!("java/AIBoard.java")),
    ("Piece.java", include_str!("java/Piece.java")),
    ("Judge.java", include_str!("java/Judge.java")),
];

/// What `javac` says of one file.
#[derive(Clone, Debug)]
pub enum JavacVerdict {
    Compiles,
    Errors(Vec<Diagnostic>),
    /// Why there is no verdict.
    Unchecked(String),
}

/// A verdict on each file, all from one JVM. `class` is given if any of them came from one.
pub fn ask_javac(
    files: &[&TextFile],
    class: Option<&Policy>,
    rules: &Rules,
    host: &Host,
    interrupt: &Interrupt,
) -> Vec<JavacVerdict> {
    let mut verdicts = Vec::new();
    if !files.is_empty()
        && let Err(error) = collect(files, class, rules, host, interrupt, &mut verdicts)
    {
        let why = format!("{error:#}").lines().collect::<Vec<_>>().join(" ");
        verdicts.resize(files.len(), JavacVerdict::Unchecked(why));
    }
    verdicts
}

/// Whatever goes wrong, the verdicts that came before it stand.
fn collect(
    files: &[&TextFile],
    class: Option<&Policy>,
    rules: &Rules,
    host: &Host,
    interrupt: &Interrupt,
    verdicts: &mut Vec<JavacVerdict>,
) -> Result<()> {
    let jdk = Jdk::find().context("no JDK was found in JAVA_HOME or on the PATH")?;
    let runtime = jdk.folders();
    let classes = jdk.compile(host, "plylab's checker", &SOURCES)?;
    let needs = Needs { own: vec![classes.folder().into()], runtime, writable: None };
    let memory = Memory::from_megabytes(limits::JAVAC_MEGABYTES);
    // None of the files' code is run, so a system that cannot confine javac may still ask it.
    let rights = class.and_then(|policy| policy.confined(memory, needs).ok());
    let mut connection = start(&classes, files, rules, rights.unwrap_or_default())?;
    for file in files {
        verdicts.push(read_verdict(&mut connection, file, interrupt)?);
    }
    connection.hang_up();
    Ok(())
}

fn start(
    classes: &Classes,
    files: &[&TextFile],
    rules: &Rules,
    rights: Rights,
) -> Result<Connection> {
    let mut command = classes.java();
    command.args(jvm_options(&rights)).rights(rights);
    command.arg(format!("-DanyPackage={}", !rules.properties().has_java_environment));
    command.args(["-cp", ".", "plylab.Check"]).current_dir(classes.folder());
    for (number, file) in files.iter().enumerate() {
        let name = number.to_string();
        fs_err::write(classes.folder().join(&name), file.text.as_bytes())?;
        command.arg(name);
    }
    Connection::to_process(&command)
}

fn read_verdict(
    connection: &mut Connection,
    file: &TextFile,
    interrupt: &Interrupt,
) -> Result<JavacVerdict> {
    let (clock, mut errors) = (Clock::start(Some(limits::JAVAC_TIME)), Vec::new());
    loop {
        let line = match connection.lines.next(&clock, interrupt) {
            Ok(line) => line.text,
            Err(ReadError::Closed) => bail!(connection.why_it_stopped("Java")),
            Err(ReadError::Interrupted) => bail!("it was interrupted"),
            Err(ReadError::TooLong) => bail!("javac's answer was too long"),
            Err(ReadError::Late) => {
                bail!("javac took over {} for one file", format_duration(limits::JAVAC_TIME))
            }
        };
        match line.split_once(' ').unwrap_or((&line, "")) {
            ("error", error) => errors.push(diagnostic(error, file)),
            ("failed", why) => return Ok(JavacVerdict::Unchecked(why.into())),
            ("done", _) if errors.is_empty() => return Ok(JavacVerdict::Compiles),
            ("done", _) => return Ok(JavacVerdict::Errors(errors)),
            // A JVM may have things of its own to say.
            _ => {}
        }
    }
}

/// From `OFFSET MESSAGE`. An error of the whole file has the offset -1.
fn diagnostic(error: &str, file: &TextFile) -> Diagnostic {
    let (offset, message) = error.split_once(' ').unwrap_or(("", error));
    Diagnostic::from(Details {
        file: Some(file.clone()),
        span: offset.parse().ok().map(|offset| character_at(&file.text, offset)),
        message: format!("javac: {message}"),
        ..Details::default()
    })
}

/// The bytes of the character at `offset`, which counts UTF-16 units, as Java does.
fn character_at(text: &str, offset: usize) -> Range<usize> {
    let mut units = 0;
    for (start, character) in text.char_indices() {
        units += character.len_utf16();
        if units > offset {
            return start..start + character.len_utf8();
        }
    }
    text.len()..text.len()
}
