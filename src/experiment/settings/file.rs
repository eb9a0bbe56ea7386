//! Reads an experiment file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use plylab_common::limits;
use plylab_common::text::{self, Decoded, LOST_LETTER, LostLetters, parse_switch, parse_whole};
use plylab_engine::rules::RuleOptions;
use plylab_play::{Host, Keys, PlayerSpec};

use super::document::{self, TomlItem};
use super::{Place, Settings, SweptKey, globs, parse_elo, parse_games};
use crate::OpeningSource;
use crate::record::SprtBounds;

const OWN_KEYS: [&str; 10] = [
    "games",
    "seed",
    "pairing",
    "openings",
    "fen",
    "skip_broken",
    "search",
    "player",
    "sweep",
    "sprt",
];

/// A kind of `[[table]]` that gives one player.
#[derive(Clone, Copy)]
pub struct PlayerTable {
    pub name: &'static str,
    /// The keys that it has besides a player's, which its own reader looks after.
    pub own_keys: &'static [&'static str],
}

const PLAYER: PlayerTable = PlayerTable { name: "player", own_keys: &[] };

/// Parses a file that need not be UTF-8, so long as the lines that matter are.
pub fn read_file<T>(
    path: &Path,
    parse: impl FnOnce(&str) -> Result<T>,
) -> Result<(T, Option<LostLetters>)> {
    let Decoded { text, lost_letters } = text::read_lossy(path, limits::EXPERIMENT_BYTES)?;
    let parsed = parse(&text).map_err(|error| {
        let line = Place::line_of(&error).and_then(|line| text.lines().nth(line - 1));
        match line.filter(|line| line.contains(LOST_LETTER)) {
            Some(_) => {
                anyhow!("{error:#}\nThat line has letters that were lost; save the file as UTF-8.")
            }
            None => error,
        }
    })?;
    Ok((parsed, lost_letters))
}

impl Settings {
    pub fn read(path: &Path, host: &Host) -> Result<Self> {
        let is_script = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("rhai"));
        let name = path.display();
        ensure!(
            !is_script,
            "{name} is a script, not an experiment; try: {}",
            text::shell::join(["plylab", "match", &name.to_string(), "example"])
        );
        let (settings, lost_letters) = read_file(path, |text| Self::parse(path, text, host))?;
        Ok(Self { lost_letters, ..settings })
    }

    /// The defaults, under a file's name.
    pub(super) fn of_file(path: &Path) -> Self {
        let title = path.file_stem().unwrap_or_default().to_string_lossy();
        Self { file: Some(path.into()), ..Self::new(&title) }
    }

    pub fn parse(path: &Path, text: &str, host: &Host) -> Result<Self> {
        let mut settings = Self::of_file(path);
        let folder = path.parent().unwrap_or(Path::new(""));
        let mut items = document::parse(path, text)?;
        // A sweep's keys start with the players' names.
        items.sort_by_key(|item| item.key == "sweep");
        for item in items {
            settings.set(&item, folder, host)?;
            settings.places.insert(item.key, item.place);
        }
        ensure!(
            !settings.players.is_empty(),
            "{} lists no players; give each a [[player]] table with a line such as \
             script = \"example\"",
            path.display()
        );
        Ok(settings)
    }

    pub(super) fn set(&mut self, item: &TomlItem, folder: &Path, host: &Host) -> Result<()> {
        match item.key.as_str() {
            "games" => self.games = item.read(parse_games)?,
            "seed" => self.seed = item.read(|seed| parse_whole("seed", seed, 0..=u64::MAX))?,
            "pairing" => self.pairing = item.read(str::parse)?,
            "openings" => self.openings = item.read(|given| OpeningSource::parse(given, folder))?,
            "fen" => self.fen = Some(item.text()?.into()),
            "skip_broken" => self.skip_broken = item.read(parse_switch)?,
            "search" => self.search = search_keys(item.section()?, folder)?,
            "player" => {
                let Some(players) = item.list() else { return item.wanted("headed [[player]]") };
                players
                    .iter()
                    .try_for_each(|player| self.add_player_table(player, PLAYER, folder, host))?;
            }
            "sweep" => {
                self.sweep =
                    SweptKey::read_all(item.section()?, &self.player_names().unwrap_or_default())?
            }
            "sprt" => self.sprt = Some(sprt_bounds(item)?),
            "opponent" | "max_games" => {
                return item
                    .wanted("in a rubric, which `plylab grade ENTRIES --rubric FILE` plays");
            }
            key if RuleOptions::KEYS.contains(&key) => {
                item.read(|value| self.rules.set(key, value))?;
            }
            key if Keys::NAMES.contains(&key) => {
                return item.wanted("under [search], for all players, or under one [[player]]");
            }
            _ => {
                let known = top_level_keys();
                return item.unknown("", &known, &format!("the keys are {}", known.join(", ")));
            }
        }
        Ok(())
    }

    pub(super) fn add_player_table(
        &mut self,
        player: &TomlItem,
        PlayerTable { name, own_keys }: PlayerTable,
        folder: &Path,
        host: &Host,
    ) -> Result<()> {
        let Some(items) = player.table() else {
            return player.wanted(&format!("a table, headed [[{name}]]"));
        };
        let known = [&["script", "set"], own_keys, &Keys::NAMES[..]].concat();
        if let Some(odd) = items.iter().find(|item| !known.contains(&item.key.as_str())) {
            let advice = format!("a script's parameter is given as set = {{ {} = ... }}", odd.key);
            return misplaced(odd, &format!("[[{name}]]"), &known, &advice);
        }
        let Some(script) = items.iter().find(|item| item.key == "script") else {
            return player
                .place
                .refuse(format_args!("this {name} needs a line such as script = \"mine.rhai\""));
        };
        let mut spec = script.read(|who| PlayerSpec::parse_in(who, folder))?;
        let mut parameter_places = BTreeMap::new();
        for item in items.iter().filter(|it| it.key != "script" && !own_keys.contains(&&*it.key)) {
            if item.key != "set" {
                set_key(&mut spec.keys, item, folder)?;
                continue;
            }
            if item.table().is_none() {
                return item.wanted("like { KING = 3 }");
            }
            for (name, parameter) in item.leaves() {
                parameter.read(|value| spec.keys.set_parameter(&name, value))?;
                parameter_places.insert(name, parameter.place.clone());
            }
        }
        let specs = script.place.blame(globs::expand(spec, folder, host, &mut self.class))?;
        script.place.blame(self.add_entries(specs, &script.place, &parameter_places))
    }
}

fn top_level_keys() -> Vec<&'static str> {
    [&RuleOptions::KEYS[..], &OWN_KEYS].concat()
}

/// Refuses a key in a table. Often it is a top-level key that was written too low in the file.
fn misplaced<T>(item: &TomlItem, table: &str, known: &[&str], advice: &str) -> Result<T> {
    if top_level_keys().contains(&item.key.as_str()) || item.key == "max_games" {
        return item.wanted(&format!("at the top of the file, above any table, not in {table}"));
    }
    item.unknown(&format!(" in {table}"), known, advice)
}

fn set_key(keys: &mut Keys, item: &TomlItem, folder: &Path) -> Result<()> {
    item.read(|value| keys.set(&item.key, value))?;
    if item.key == "trace" {
        keys.trace = keys.trace.take().map(|file| folder.join(file));
    } else if item.key == "classpath" {
        keys.classpath.iter_mut().for_each(|classes| *classes = folder.join(&classes));
    }
    Ok(())
}

fn search_keys(items: &[TomlItem], folder: &Path) -> Result<Keys> {
    let known: Vec<_> = Keys::NAMES.into_iter().filter(|&key| key != "name").collect();
    let mut keys = Keys::default();
    for item in items {
        if !known.contains(&item.key.as_str()) {
            return misplaced(item, "[search]", &known, &format!("it takes {}", known.join(", ")));
        }
        // Under one player, a value that the key cannot take might be a parameter's.
        item.read(|value| Keys::default().set_key(&item.key, value))?;
        set_key(&mut keys, item, folder)?;
    }
    Ok(keys)
}

fn sprt_bounds(table: &TomlItem) -> Result<SprtBounds> {
    let (mut elo0, mut elo1) = (None, None);
    for item in table.section()? {
        match item.key.as_str() {
            "elo0" => elo0 = Some(item.read(parse_elo)?),
            "elo1" => elo1 = Some(item.read(parse_elo)?),
            _ => return misplaced(item, "[sprt]", &["elo0", "elo1"], "it takes elo0 and elo1"),
        }
    }
    let (Some(elo0), Some(elo1)) = (elo0, elo1) else {
        return table.place.refuse("[sprt] needs both elo0 and elo1, such as 0 and 20");
    };
    let bounds = SprtBounds { elo0, elo1 };
    table.place.blame(bounds.check()).map(|()| bounds)
}
