//! The names that course sites give to the files in an export.

mod blackboard;
mod canvas;
mod moodle;

use std::path::{Path, PathBuf};

use plylab_common::text::choices;

use super::files::{composed, file_name};
use super::submission::Submission;

choices! {
    pub enum Site {
        Moodle = "Moodle",
        Canvas = "Canvas",
        Blackboard = "Blackboard",
    }
}

pub struct Export {
    pub site: Site,
    pub students: Vec<Submission>,
    /// The items that the site did not name.
    pub others: Vec<PathBuf>,
}

/// Reads the items at the top of a folder as an export, if they are one.
pub fn recognise(items: &[PathBuf]) -> Option<Export> {
    let names: Vec<String> = items.iter().map(|item| composed(&file_name(item))).collect();
    let named = || items.iter().map(PathBuf::as_path).zip(names.iter().map(String::as_str));
    let export = |site, students, others| Some(Export { site, students, others });
    let (uploads, others) = parse_all(named(), moodle::Upload::parse);
    if !uploads.is_empty() {
        return export(Site::Moodle, moodle::submissions(uploads), others);
    }
    let (uploads, others) = parse_all(named(), blackboard::Upload::parse);
    if !uploads.is_empty() {
        return export(Site::Blackboard, blackboard::submissions(uploads), others);
    }
    // Canvas's names have no word of their own, so a few like them prove nothing.
    let (uploads, others) = parse_all(named(), canvas::Upload::parse);
    if uploads.len() > others.len() && canvas::are_consistent(&uploads) {
        return export(Site::Canvas, canvas::submissions(uploads), others);
    }
    None
}

/// The items whose names parse, and the rest.
fn parse_all<'a, Upload>(
    items: impl Iterator<Item = (&'a Path, &'a str)>,
    parse: fn(&'a Path, &'a str) -> Option<Upload>,
) -> (Vec<Upload>, Vec<PathBuf>) {
    let (mut uploads, mut others) = (Vec::new(), Vec::new());
    for (path, name) in items {
        match parse(path, name) {
            Some(upload) => uploads.push(upload),
            None => others.push(path.into()),
        }
    }
    (uploads, others)
}
