//! Builds the exports of course sites, with the names that those sites give.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::lab::Lab;

/// A file's name and its contents.
pub type File<'a> = (&'a str, &'a [u8]);

pub fn zip(files: &[File<'_>]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[derive(Clone, Copy)]
enum Site {
    Moodle,
    MoodleWithoutFolders,
    Canvas,
    Blackboard,
}

pub struct Export {
    site: Site,
    files: Vec<(String, Vec<u8>)>,
}

impl Export {
    pub fn moodle() -> Self {
        Self { site: Site::Moodle, files: Vec::new() }
    }

    pub fn moodle_flat() -> Self {
        Self { site: Site::MoodleWithoutFolders, files: Vec::new() }
    }

    pub fn canvas() -> Self {
        Self { site: Site::Canvas, files: Vec::new() }
    }

    pub fn blackboard() -> Self {
        Self { site: Site::Blackboard, files: Vec::new() }
    }

    /// `name` is such as `Ann Example`. `id` is a number, or in Blackboard a username.
    pub fn student(self, name: &str, id: &str, files: &[File<'_>]) -> Self {
        self.attempt(name, id, false, files)
    }

    /// Canvas marks it as late. In Blackboard it is a day after any other attempt.
    pub fn late(self, name: &str, id: &str, files: &[File<'_>]) -> Self {
        self.attempt(name, id, true, files)
    }

    fn attempt(mut self, name: &str, id: &str, is_late: bool, files: &[File<'_>]) -> Self {
        let day = if is_late { 4 } else { 3 };
        let attempt = format!("Task_2_{id}_attempt_2026-11-0{day}-14-05-09");
        for (file, bytes) in files {
            let path = match self.site {
                Site::Moodle => format!("{name}_{id}_assignsubmission_file/{file}"),
                Site::MoodleWithoutFolders => format!("{name}_{id}_assignsubmission_file_{file}"),
                Site::Canvas => {
                    let (late, upload) =
                        (if is_late { "_LATE" } else { "" }, 7000 + self.files.len());
                    format!("{}{late}_{id}_{upload}_{file}", sortable(name))
                }
                Site::Blackboard => format!("{attempt}_{file}"),
            };
            self.files.push((path, bytes.to_vec()));
        }
        if let Site::Blackboard = self.site {
            let mut receipt = format!("Name: {name} ({id})\nAssignment: Task_2\n\nFiles:\n");
            for (file, _) in files {
                receipt +=
                    &format!("\tOriginal filename: {file}\n\tFilename: {attempt}_{file}\n\n");
            }
            self.files.push((format!("{attempt}.txt"), receipt.into()));
        }
        self
    }

    pub fn save_zip(&self, lab: &Lab, name: &str) {
        let files: Vec<File<'_>> =
            self.files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
        lab.write(name, zip(&files));
    }

    pub fn save_folder(&self, lab: &Lab, name: &str) {
        self.files.iter().for_each(|(file, bytes)| lab.write(&format!("{name}/{file}"), bytes));
    }
}

/// `Ann O'Example` is `oexampleann`.
fn sortable(name: &str) -> String {
    let (first, last) = name.rsplit_once(' ').unwrap_or(("", name));
    format!("{last}{first}").to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
