//! What one program may do, and how its supervisor is told so.

use std::ffi::OsString;
use std::path::PathBuf;

use super::memory::Memory;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Rights {
    /// All that the user may do.
    #[default]
    User,
    /// The same, within this much memory.
    Limited(Memory),
    Confined(Sandbox),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sandbox {
    pub memory: Memory,
    /// Files, and folders with all that is in them. No path has a link in it.
    pub readable: Vec<PathBuf>,
    /// The folder that it works and writes in. With none, it is given a new one whenever it starts.
    pub scratch: Option<PathBuf>,
}

impl Rights {
    pub fn is_confined(&self) -> bool {
        matches!(self, Self::Confined(_))
    }

    pub fn memory(&self) -> Option<Memory> {
        match self {
            Self::User => None,
            Self::Limited(memory) | Self::Confined(Sandbox { memory, .. }) => Some(*memory),
        }
    }

    /// As words of a command line: nothing, or the memory, or that with the scratch folder and the
    /// readable paths.
    pub fn to_arguments(&self) -> Vec<OsString> {
        let mut words = Vec::from_iter(self.memory().map(|memory| memory.to_string().into()));
        if let Self::Confined(Sandbox { scratch, readable, .. }) = self {
            words.push(scratch.clone().unwrap_or_default().into());
            words.extend(readable.iter().map(OsString::from));
        }
        words
    }

    pub fn from_arguments(words: &[OsString]) -> Option<Self> {
        let Some((memory, paths)) = words.split_first() else { return Some(Self::User) };
        let memory = memory.to_str()?.parse().ok()?;
        let Some((scratch, readable)) = paths.split_first() else {
            return Some(Self::Limited(memory));
        };
        Some(Self::Confined(Sandbox {
            memory,
            readable: readable.iter().map(PathBuf::from).collect(),
            scratch: (!scratch.is_empty()).then(|| scratch.into()),
        }))
    }
}

#[test]
fn rights_survive_a_command_line() {
    let memory = Memory::from_megabytes(100);
    let sandbox = |scratch: Option<&str>, readable: &[&str]| {
        let readable = readable.iter().map(PathBuf::from).collect();
        Rights::Confined(Sandbox { memory, readable, scratch: scratch.map(PathBuf::from) })
    };
    let confined = [sandbox(None, &[]), sandbox(Some("/s"), &["/a b", "/c"])];
    for rights in [Rights::User, Rights::Limited(memory)].into_iter().chain(confined) {
        assert_eq!(Rights::from_arguments(&rights.to_arguments()), Some(rights));
    }
}
