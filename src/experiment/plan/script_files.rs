//! Finds each player's files a place in `scripts/`.

use std::collections::HashMap;

use plylab_common::text::escape;

use crate::folder::Scripts;

#[derive(Default)]
pub struct ScriptFiles {
    /// The files under each name at the top of the folder. It is in lower case, since some file
    /// systems ignore letter case.
    places: HashMap<String, Scripts>,
}

/// One player's files, as they would lie under some name.
pub struct ScriptLayout {
    /// The file or the folder that they take at the top of `scripts/`.
    pub place: String,
    /// The path by which the record knows them.
    pub main: String,
    pub files: Scripts,
}

impl ScriptFiles {
    /// Stores files under their player's name, with a number if other files have that, and gives
    /// their main path. `lay_out` is given each name in turn, and may refuse it.
    pub fn add(&mut self, player: &str, lay_out: impl Fn(&str) -> Option<ScriptLayout>) -> String {
        let before_keys: Vec<_> =
            player.split(' ').take_while(|word| !word.contains('=')).collect();
        let stem = escape::file_name(&before_keys.join(" "));
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let is_free = |ScriptLayout { place, files, .. }: &ScriptLayout| {
            self.places.get(&place.to_lowercase()).is_none_or(|there| there == files)
        };
        let mut layouts = [stem.clone()].into_iter().chain(numbered).filter_map(|it| lay_out(&it));
        let ScriptLayout { place, main, files } =
            layouts.find(is_free).expect("numbers never run out");
        self.places.insert(place.to_lowercase(), files);
        main
    }

    pub fn into_scripts(self) -> Scripts {
        self.places.into_values().flatten().collect()
    }
}
