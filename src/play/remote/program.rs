//! Finds the program of an `exec:` player, and suggests the command that was probably meant.

use std::env;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf, absolute};

use anyhow::{Result, bail};
use which::which_in;

/// What runs a file with each ending.
const INTERPRETERS: [(&str, &str); 6] = [
    ("py", if cfg!(windows) { "python" } else { "python3" }),
    ("js", "node"),
    ("jar", "java -jar"),
    ("rb", "ruby"),
    ("lua", "lua"),
    ("sh", "sh"),
];
/// How a script for Unix begins, and a program for Linux, macOS and Windows.
const SIGNATURES: [&[u8]; 4] = [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"MZ"];

/// As a shell in `folder` would find it.
pub fn find_program(name: &str, folder: &Path) -> Result<PathBuf> {
    // Windows calls any file with an ending executable.
    let runs = |file: &PathBuf| cfg!(unix) || interpreter_for(file).is_none();
    let find = |name: &str| {
        // On Windows a path from the root may lack its drive.
        let name = if Path::new(name).has_root() { absolute(name).ok()? } else { name.into() };
        which_in(name, env::var_os("PATH"), folder).ok().filter(runs)
    };
    if let Some(program) = find(name) {
        return Ok(program);
    }
    let (file, near) = (folder.join(name), format!("./{name}"));
    let cause = match interpreter_for(&file) {
        _ if find(&near).is_some() => format!("it is not on the PATH; did you mean `{near}`?"),
        Some(interpreter) if file.is_file() => {
            format!("it is not a program; did you mean {}?", player(interpreter, name))
        }
        _ if file.is_file() => "it is not executable".into(),
        _ if Path::new(name).components().count() > 1 => "there is no such program".into(),
        _ => "it is not on the PATH".into(),
    };
    bail!("cannot run `{name}`: {cause}")
}

/// The `exec:` player to give, if what was given as a script is a program or a command.
pub fn as_exec_player(given: &Path) -> Option<String> {
    let text = given.to_str().filter(|text| !text.to_lowercase().ends_with(".rhai"))?;
    if !given.is_file() {
        let (first, _) = text.split_once(' ')?;
        let runs = |(_, interpreter): &(_, &str)| interpreter.split(' ').next() == Some(first);
        let is_command = first.starts_with("python") || INTERPRETERS.iter().any(runs);
        return is_command.then(|| format!("\"exec:{text}\""));
    }
    if let Some(interpreter) = interpreter_for(given) {
        return Some(player(interpreter, text));
    }
    let mut start = [0; 4];
    File::open(given).ok()?.read_exact(&mut start).ok()?;
    let folder = if given.components().count() == 1 { "./" } else { "" };
    let is_program = SIGNATURES.iter().any(|signature| start.starts_with(signature));
    is_program.then(|| player("", &format!("{folder}{text}")))
}

fn interpreter_for(file: &Path) -> Option<&'static str> {
    let ending = file.extension()?;
    INTERPRETERS.iter().find(|(known, _)| ending.eq_ignore_ascii_case(known)).map(|&(_, name)| name)
}

/// Double quotes outside and single ones inside suit every shell.
fn player(interpreter: &str, file: &str) -> String {
    let quote = if file.contains(' ') { "'" } else { "" };
    format!("\"exec:{}\"", format!("{interpreter} {quote}{file}{quote}").trim_start())
}
