//! What each student sent, before it is looked into.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::files::file_name;

/// The items of a class's folder, shared out among the students.
#[derive(Debug, Default)]
pub struct Submissions {
    pub students: Vec<Submission>,
    /// The items that are no student's, which any entry may import.
    pub libraries: HashSet<PathBuf>,
}

/// The fields are those of a [`Student`](super::Student).
#[derive(Debug, Default)]
pub struct Submission {
    pub name: String,
    pub id: Option<String>,
    pub is_late: Option<bool>,
    pub submitted: Option<String>,
    pub other_attempts: Vec<String>,
    pub sent: Vec<Sent>,
}

/// A file or a folder.
#[derive(Clone, Debug)]
pub struct Sent {
    pub path: PathBuf,
    /// What the student called it, if a course site has renamed it.
    pub own_name: Option<String>,
}

impl Sent {
    pub fn as_it_is(path: &Path) -> Self {
        Self { path: path.into(), own_name: None }
    }

    pub fn renamed(path: &Path, own_name: &str) -> Self {
        Self { path: path.into(), own_name: Some(own_name.into()).filter(|_| !own_name.is_empty()) }
    }

    pub fn name(&self) -> String {
        self.own_name.clone().unwrap_or_else(|| file_name(&self.path))
    }
}
