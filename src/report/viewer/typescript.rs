//! Declares in TypeScript the values that pages are sent, so that `tsc` can check their scripts.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use ts_rs::{Config, TS, TypeVisitor};

use super::game::{GameView, JudgedView, PictureView};
use super::timing::TimingView;

const HEADING: &str = "// Generated from the Rust types by `UPDATE_TYPES=1 cargo test types`.\n";

/// A player, by its end of the board.
// This stands in for the engine's type, so that the engine need not depend on ts-rs.
#[derive(TS)]
#[ts(rename_all = "lowercase")]
pub enum Side {
    Top,
    Bottom,
}

/// The text of one `.d.ts` file.
#[derive(Default)]
pub struct Declarations {
    /// Each type's declaration, by its name.
    declared: BTreeMap<String, String>,
    /// The viewer's declarations, which this file imports instead of repeating.
    imported: BTreeMap<String, String>,
}

impl Declarations {
    pub fn of_viewer() -> Self {
        let games = Self::default().with::<GameView>().with::<JudgedView>().with::<TimingView>();
        games.with::<PictureView>()
    }

    pub fn importing_viewer() -> Self {
        Self { imported: Self::of_viewer().declared, ..Self::default() }
    }

    /// Adds a type, and all that it depends on.
    pub fn with<T: TS + 'static>(mut self) -> Self {
        self.visit::<T>();
        self
    }

    /// Panics if the file says anything else. With `UPDATE_TYPES` set, it writes the file first.
    pub fn assert_stored(&self, path: impl AsRef<Path>) {
        let (path, text) = (path.as_ref(), self.text());
        if std::env::var_os("UPDATE_TYPES").is_some() {
            fs::write(path, &text).expect("the declarations can be written");
        }
        let is_fresh = fs::read_to_string(path).is_ok_and(|stored| stored == text);
        assert!(is_fresh, "{} is stale; run `UPDATE_TYPES=1 cargo test types`", path.display());
    }

    fn text(&self) -> String {
        let (imported, own): (Vec<_>, Vec<_>) =
            self.declared.iter().partition(|&(name, text)| self.imported.get(name) == Some(text));
        let mut text = String::from(HEADING);
        if !imported.is_empty() {
            let names: Vec<_> = imported.iter().map(|(name, _)| name.as_str()).collect();
            text += &format!("import type {{ {} }} from \"viewer/types.js\";\n", names.join(", "));
        }
        for (_, declaration) in own {
            text.push('\n');
            text.extend(declaration.lines().flat_map(|line| [line.trim_end(), "\n"]));
        }
        text
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only a type that derives `TS` has a path, and a declaration.
        if T::output_path().is_none() {
            return;
        }
        // JSON has no big integers.
        let config = Config::new().with_large_int("number");
        let name = T::ident(&config);
        let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&config));
        match self.declared.insert(name.clone(), text.clone()) {
            Some(known) => assert_eq!(known, text, "two types are called {name}"),
            None => T::visit_dependencies(self),
        }
    }
}
