//! Reads a rubric: an experiment file with opponents in place of players.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use plylab_common::text::grouped;
use plylab_engine::rules::RuleOptions;
use plylab_play::{Host, Keys, OnError, PlayerSpec, Who};
use plylab_script::is_java;

use super::document::{self, TomlItem};
use super::file::{PlayerTable, read_file};
use super::{Settings, parse_games};
use crate::record::{Grading, JobRecord, PairingSystem, Target};

const USUAL_GAMES: u64 = 100;
/// Without `max_games`, an entry plays up to this many times `games`.
const USUAL_GROWTH: u64 = 10;
const OWN_KEYS: [&str; 7] = ["games", "max_games", "seed", "openings", "fen", "search", "opponent"];
const OPPONENT: PlayerTable = PlayerTable { name: "opponent", own_keys: &["pass", "marks"] };

#[derive(Clone, Debug)]
pub struct Rubric {
    /// Its players are the opponents.
    pub settings: Settings,
    pub targets: Vec<Target>,
    /// Against each opponent, at the least.
    pub games: u64,
    pub max_games: Option<u64>,
}

impl Rubric {
    pub fn read(path: &Path, host: &Host) -> Result<Self> {
        let (mut rubric, lost_letters) = read_file(path, |text| Self::parse(path, text, host))?;
        rubric.settings.lost_letters = lost_letters;
        Ok(rubric)
    }

    pub fn parse(path: &Path, text: &str, host: &Host) -> Result<Self> {
        let settings = Settings { pairing: PairingSystem::Gauntlet, ..Settings::of_file(path) };
        let mut rubric =
            Self { settings, targets: Vec::new(), games: USUAL_GAMES, max_games: None };
        for item in document::parse(path, text)? {
            rubric.set(&item, path.parent().unwrap_or(Path::new("")), host)?;
            rubric.settings.places.insert(item.key, item.place);
        }
        ensure!(
            !rubric.targets.is_empty(),
            "{} lists no opponents; give each an [[opponent]] table with the lines \
             script = \"random\", pass = 0.9 and marks = 40",
            path.display()
        );
        if rubric.targets.iter().all(|target| target.marks == 0.0) {
            return rubric.settings.place_of("opponent").refuse("no opponent gives any marks");
        }
        rubric.name_opponents()?;
        Ok(rubric)
    }

    fn set(&mut self, item: &TomlItem, folder: &Path, host: &Host) -> Result<()> {
        let known = [&RuleOptions::KEYS[..], &OWN_KEYS].concat();
        match item.key.as_str() {
            "games" => self.games = item.read(parse_games)?,
            "max_games" => self.max_games = Some(item.read(parse_max_games)?),
            "opponent" => {
                let Some(tables) = item.list() else { return item.wanted("headed [[opponent]]") };
                tables.iter().try_for_each(|table| self.add_opponent(table, folder, host))?;
            }
            "player" => item.place.refuse(
                "a rubric has [[opponent]] in place of [[player]]; the entries are named on the \
                 command line",
            )?,
            "pass" | "marks" => item.wanted("under an [[opponent]]")?,
            key if Keys::NAMES.contains(&key) => {
                item.wanted("under [search], for the entries, or under one [[opponent]]")?;
            }
            key if known.contains(&key) => self.settings.set(item, folder, host)?,
            _ => item.unknown(" in a rubric", &known, &format!("it takes {}", known.join(", ")))?,
        }
        Ok(())
    }

    fn add_opponent(&mut self, table: &TomlItem, folder: &Path, host: &Host) -> Result<()> {
        self.settings.add_player_table(table, OPPONENT, folder, host)?;
        let added = &self.settings.players[self.targets.len()..];
        match added {
            [one] if one.spec.who == Who::Human => {
                one.place.refuse("a person cannot be an opponent")?
            }
            [_] if self.settings.class.is_empty() => {}
            _ => table
                .place
                .refuse("an opponent is one player, and not a folder, a zip or a pattern")?,
        }
        let find = |key: &str, example: &str| {
            let item = table.table().unwrap_or_default().iter().find(|item| item.key == key);
            let why = || format!("this opponent needs a line such as {key} = {example}");
            table.place.blame(item.with_context(why))
        };
        let pass = find("pass", "0.5")?.read(parse_pass)?;
        self.targets.push(Target { pass, marks: find("marks", "40")?.read(parse_marks)? });
        Ok(())
    }

    /// Students see these names, so they tell nothing of an opponent's folder, command or numbers.
    fn name_opponents(&mut self) -> Result<()> {
        // This refuses two that were given the same name.
        self.settings.place_of("opponent").blame(self.settings.player_names())?;
        let players = &mut self.settings.players;
        let stems: Vec<_> = players.iter().map(|entry| stem(&entry.spec.who)).collect();
        let mut taken: Vec<_> = players.iter().filter_map(|it| it.spec.keys.name.clone()).collect();
        for (entry, stem) in players.iter_mut().zip(&stems) {
            let is_shared = stems.iter().filter(|other| *other == stem).count() > 1;
            let plain = match entry.spec.keys.depth.filter(|_| is_shared) {
                Some(depth) => format!("{stem} depth={depth}"),
                None => stem.clone(),
            };
            let numbered = (2..).map(|number| format!("{plain} {number}"));
            let free = [plain.clone()].into_iter().chain(numbered).find(|it| !taken.contains(it));
            entry.spec.keys.name = entry.spec.keys.name.take().or(free);
            taken.extend(entry.spec.keys.name.clone());
        }
        Ok(())
    }

    /// Whether a file's text is meant as a rubric, and not as an experiment.
    pub fn is_in(text: &str) -> bool {
        text.lines().any(|line| line.trim_start().starts_with("[[opponent"))
    }

    /// Lays a command line's counts of games over the file's.
    pub fn override_games(&mut self, games: Option<u64>, max_games: Option<u64>) {
        if let Some(most) = max_games {
            (self.games, self.max_games) = (self.games.min(most), max_games);
            self.settings.places.remove("max_games");
        }
        self.games = games.unwrap_or(self.games);
    }

    /// The experiment, which still lacks the entries.
    pub fn into_settings(self) -> Result<Settings> {
        let Self { mut settings, targets, games, max_games } = self;
        settings.games = max_games.unwrap_or(games.saturating_mul(USUAL_GROWTH));
        if settings.games < games {
            let [games, most] = [games, settings.games].map(grouped);
            let why = format!("max_games cannot be below games, but they are {most} and {games}");
            return settings.place_of("max_games").refuse(why);
        }
        // An opponent that played on the example's values would not be the one that was set.
        let is_lenient = settings.search.on_error.is_some();
        for PlayerSpec { who, keys } in settings.players.iter_mut().map(|entry| &mut entry.spec) {
            if is_lenient || matches!(who, Who::File(path) if is_java(path)) {
                keys.on_error.get_or_insert(OnError::Forfeit);
            }
        }
        let grading = Grading { first_games: games, targets, ..Grading::default() };
        Ok(Settings { job: Some(JobRecord::Grade(grading)), skip_broken: true, ..settings })
    }
}

fn stem(who: &Who) -> String {
    match who {
        Who::Exec { .. } | Who::Tcp(_) | Who::Rmi(_) => "bot".into(),
        _ => match who.files().first().and_then(|file| file.file_stem()) {
            Some(stem) => stem.to_string_lossy().into(),
            None => who.to_string(),
        },
    }
}

pub fn parse_max_games(given: &str) -> Result<u64> {
    parse_games(given).context("bad max_games")
}

fn parse_pass(given: &str) -> Result<f64> {
    let number = match given.trim().strip_suffix('%') {
        // Dividing by 100 would not give the very number that 0.57 is.
        Some(percent) => format!("{}e-2", percent.trim()).parse().ok(),
        None => given.trim().parse().ok(),
    };
    number.filter(|pass| (0.0..=1.0).contains(pass)).with_context(|| {
        format!("pass must be a share of the points from 0 to 1, such as 0.9, not `{given}`")
    })
}

fn parse_marks(given: &str) -> Result<f64> {
    let (number, most) = (given.trim().parse().ok(), limits::MARKS);
    number.filter(|marks| (0.0..=most).contains(marks)).with_context(|| {
        format!("marks must be a number from 0 to {}, not `{given}`", grouped(most as u64))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "[[opponent]]\nscript = \"random\"\npass = 0.9\nmarks = 40\n";

    fn settings(text: &str) -> Result<Settings> {
        Rubric::parse("rubric.toml".as_ref(), text, &Host::for_tests())?.into_settings()
    }

    #[test]
    fn opponents_are_named_by_their_keys_only_where_two_share_a_script() {
        let opponent = |script: &str, depth: u32| {
            format!("[[opponent]]\nscript = '{script}'\ndepth = {depth}\npass = '57%'\nmarks = 1\n")
        };
        let text =
            [opponent("formation", 2), opponent("example", 1), opponent("example", 3)].concat();
        let settings = settings(&text).unwrap();
        let names = settings.player_names().unwrap();
        assert_eq!(names, ["formation", "example depth=1", "example depth=3"]);
        let grading = settings.grading().unwrap();
        assert_eq!(
            (grading.first_games, settings.games, grading.targets[0].pass),
            (100, 1000, 0.57)
        );
    }

    #[test]
    fn mistakes_are_named_at_their_lines() {
        for (text, error) in [
            (RANDOM.replace("0.9", "90"), "line 3: pass must be a share of the points from 0 to 1"),
            (RANDOM.replace("0.9", "nan"), "line 3: pass must be"),
            (RANDOM.replace("40", "-1"), "line 4: marks must be a number from 0"),
            (RANDOM.replace("40", "0"), "line 1: no opponent gives any marks"),
            (RANDOM.replace("marks", "mark"), "line 4: unknown key `mark` in [[opponent]]; did"),
            (RANDOM.replace("pass = 0.9\n", ""), "line 1: this opponent needs a line such as pass"),
            (RANDOM.replace("random", "human"), "line 2: a person cannot be an opponent"),
            (RANDOM.replace("opponent", "player"), "line 1: a rubric has [[opponent]] in place"),
            (RANDOM.replace("[[opponent]]", "[opponent]"), "line 1: `opponent` must be headed"),
            (format!("{RANDOM}max_games = 200"), "line 5: `max_games` must be at the top"),
            (format!("games = 100\nmax_games = 50\n{RANDOM}"), "line 2: max_games cannot be below"),
            (format!("max_games = 501\n{RANDOM}"), "line 1: bad max_games: games must be even"),
            (format!("depth = 4\n{RANDOM}"), "line 1: `depth` must be under [search]"),
            (format!("[sweep]\ndepth = [1]\n{RANDOM}"), "line 1: unknown key `sweep` in a rubric"),
            ("games = 10".into(), "rubric.toml lists no opponents"),
        ] {
            let message = format!("{:#}", settings(&text).unwrap_err());
            assert!(message.contains(error), "{message}");
        }
    }
}
