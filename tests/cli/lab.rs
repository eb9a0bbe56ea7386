//! An empty folder to run `plylab` in.

use std::fs;
use std::path::{self, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Lab(TempDir);

#[derive(Debug)]
pub struct Ran {
    pub status: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Ran {
    /// The output of a command that prints a line of JSON for each item.
    pub fn json_lines(&self) -> Vec<Value> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl Lab {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `plylab` with arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let program = std::env::var_os("PLYLAB").unwrap_or(env!("CARGO_BIN_EXE_plylab").into());
        // A cross build names this folder without a drive.
        let cache = path::absolute(concat!(env!("CARGO_TARGET_TMPDIR"), "/cache")).unwrap();
        let mut command = Command::new(program);
        command
            .args(shlex::split(arguments).unwrap())
            .current_dir(self.0.path())
            .env("PLYLAB_CACHE", cache)
            .stdin(Stdio::null());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        let output = self.command(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { status: output.status.code(), out: text(output.stdout), err: text(output.stderr) }
    }

    /// Runs a command that must end with `status`.
    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str) -> Ran {
        let ran = self.run(arguments);
        assert_eq!(ran.status, Some(status), "plylab {arguments}\n{}{}", ran.out, ran.err);
        ran
    }

    /// The JSON of a command that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.expect(0, &format!("{arguments} --json")).out).unwrap()
    }

    /// Runs a command that must be refused, with `cause` in its message.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, cause: &str) {
        let ran = self.expect(2, arguments);
        assert!(ran.err.contains(cause), "plylab {arguments}\n{}", ran.err);
    }
}
