//! Recognises the files that a course hands out, which students send back beside their own.
//!
//! Only the file itself is looked at, never what other students sent, so a student who tries a zip
//! alone has the same entry as in the class.

use std::path::Path;

use plylab_engine::board::Side;
use plylab_engine::rules::{GameKind, Rules};
use plylab_script::{Backend, Heuristic, Library, Script, Setup, Source, is_java};

use super::code::{text_of, uncommented};
use super::files::is_script;
use crate::bots::PYTHON_STARTER;

/// The positions on which a Java heuristic is compared with the example, and the plies between them.
const POSITIONS: usize = 40;
const PLIES_APART: usize = 7;

/// Whether it is a file that `plylab init` writes, with at most its comments and layout changed.
pub fn is_starter(file: &Path, library: Library) -> bool {
    let scripts = GameKind::ALL.iter().filter_map(|&kind| library.starter(kind));
    has_code_of(file, scripts.chain([PYTHON_STARTER]))
}

/// Whether it is a shipped heuristic, or the Java course's example.
pub fn is_example(file: &Path, library: Library) -> bool {
    if is_java(file) {
        return has_examples_values(file, library) == Some(true);
    }
    is_script(file) && has_code_of(file, library.all().map(|shipped| shipped.text))
}

fn has_code_of<'a>(file: &Path, mut texts: impl Iterator<Item = &'a str>) -> bool {
    let bare = |text: &str| uncommented(text).split_whitespace().collect::<String>();
    let own = bare(&text_of(file));
    texts.any(|text| bare(text) == own)
}

/// Each course words the example in its own way, so it is known by its values.
fn has_examples_values(file: &Path, library: Library) -> Option<bool> {
    let rules = Rules::default();
    let load = |source| {
        let setup = Setup { backend: Backend::Interpreter, ..Setup::default() };
        Heuristic::new(&Script::load(source, &rules).ok()?, &rules, &setup).ok()
    };
    let own = load(Source::read(file).ok()?)?;
    let example = load(library.named(rules.kind(), "example").ok()?.source())?;
    let mut positions = rules.random_positions(1).step_by(PLIES_APART).take(POSITIONS);
    Some(positions.all(|(position, ply)| {
        let value = |heuristic: &Heuristic| {
            heuristic.explain(&position, ply, Side::Top).ok().map(|explained| explained.value)
        };
        value(&own) == value(&example)
    }))
}
