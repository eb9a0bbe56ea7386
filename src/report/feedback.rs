//! What a student's page is made of. None of it tells of any other student.

use std::collections::HashMap;

use anyhow::Result;
use plylab_common::text::{escape, shell};
use plylab_engine::board::Side;
use plylab_engine::rules::Rules;
use plylab_experiment::record::{Fixture, GameRecord, Record, StudentRecord};
use plylab_experiment::score;
use plylab_experiment::stats::GameScore;
use plylab_learning::analysis::GameReview;
use serde::{Deserialize, Serialize};

/// With its ending, a name must fit any file system.
const STEM_BYTES: usize = 150;

/// What `check` and the judge found in one entry.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Examination {
    /// Only for a script.
    pub checked: Option<CheckFindings>,
    /// As on a command line.
    pub judge: String,
    /// Of some of its [`OwnGames`], in their order.
    pub reviews: Vec<GameReview>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CheckFindings {
    pub positions: u64,
    pub failed: u64,
    /// Each as a terminal shows it.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

/// A few of one entry's games, as if it were alone in its class: it is the player after the
/// opponents, and the games are numbered from 1.
#[derive(Debug, Default)]
pub struct OwnGames(pub Vec<GameRecord>);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum StudentResult {
    Won,
    Drawn,
    Lost,
    Forfeited,
}

impl OwnGames {
    /// Each entry's, in the order of the players, from one pass over a finished record.
    pub fn read(record: &Record, opponents: usize) -> Result<Vec<Self>> {
        let entries = record.manifest.variants[0].players.len() - opponents;
        let mut all: Vec<_> = (0..entries).map(|_| Self::default()).collect();
        let mut seen = HashMap::<_, usize>::new();
        for game in record.games()? {
            let game = game?;
            let ending = Self::ending(&game);
            let seen = seen.entry((game.fixture.pairing, ending)).or_default();
            *seen += 1;
            if *seen <= if ending == StudentResult::Lost { 4 } else { 2 } {
                all[game.fixture.player(Self::side(&game)) - opponents].0.push(game);
            }
        }
        all.iter_mut().for_each(|own| own.renumber(opponents));
        Ok(all)
    }

    /// The side that the entry has in a game.
    pub fn side(game: &GameRecord) -> Side {
        let [top, bottom] = game.fixture.players;
        Side::from_top(top > bottom)
    }

    pub fn opponent(game: &GameRecord) -> usize {
        game.fixture.player(Self::side(game).other())
    }

    /// Those that the entry lost on the board.
    pub fn losses(&self) -> impl Iterator<Item = &GameRecord> + Clone {
        self.0.iter().filter(|game| Self::ending(game) == StudentResult::Lost)
    }

    pub fn forfeits(&self) -> impl Iterator<Item = &GameRecord> {
        self.0.iter().filter(|game| Self::ending(game) == StudentResult::Forfeited)
    }

    fn ending(game: &GameRecord) -> StudentResult {
        match score(game.outcome, Self::side(game)) {
            GameScore::Win => StudentResult::Won,
            GameScore::Draw => StudentResult::Drawn,
            GameScore::Loss if game.outcome.reason.is_forfeit() => StudentResult::Forfeited,
            GameScore::Loss => StudentResult::Lost,
        }
    }

    fn renumber(&mut self, opponents: usize) {
        self.0.sort_by_key(|game| (game.fixture.pairing, game.fixture.game));
        for (number, game) in (1..).zip(&mut self.0) {
            let players = game.fixture.players.map(|player| player.min(opponents));
            let pairing = Self::opponent(game);
            game.fixture = Fixture { game: number, pairing, players, ..game.fixture };
            // Any other error would be the opponent's, and quote its code.
            if Self::ending(game) != StudentResult::Forfeited {
                (game.detail, game.log) = Default::default();
            }
        }
    }
}

/// Each student's file name, without its ending. No two differ only in their capitals.
pub fn page_stems(students: &[StudentRecord]) -> Vec<String> {
    let mut uses = HashMap::<String, u32>::new();
    let stem = |StudentRecord { name, id, .. }: &StudentRecord| {
        let parts: Vec<_> = [name].into_iter().chain(id).map(|it| escape::file_name(it)).collect();
        let mut stem = parts.join("_");
        stem.truncate(stem.floor_char_boundary(STEM_BYTES));
        let count = uses.entry(stem.to_uppercase().to_lowercase()).or_default();
        *count += 1;
        // No other name has a dot.
        if *count > 1 { format!("{stem}.{count}") } else { stem }
    };
    students.iter().map(stem).collect()
}

/// What the student called the file that was graded.
pub fn own_file(student: &StudentRecord) -> &str {
    let path = student.entry.as_deref().unwrap_or_default();
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// A `plylab` command that a student can run in their own folder.
pub fn own_command(words: &[&str], rules: &Rules) -> String {
    let words = ["plylab"].iter().chain(words).map(|&word| word.to_owned());
    shell::join(words.chain(rules.flags()))
}

#[test]
fn every_student_has_a_safe_file_name_of_their_own() {
    let long = "𐐀".repeat(60);
    let class = [("Ann Lee", None), ("ann/lee", None), ("Ann Lee", Some("2")), ("con", None)];
    let class = class.into_iter().chain([("../..", Some("a/b")), (&*long, Some(&*long))]);
    let student = |(name, id): (&str, Option<&str>)| StudentRecord {
        name: name.into(),
        id: id.map(Into::into),
        ..StudentRecord::default()
    };
    let stems = page_stems(&class.map(student).collect::<Vec<_>>());
    assert_eq!(stems[..5], ["Ann_Lee", "ann_lee.2", "Ann_Lee_2", "con_", "______a_b"]);
    assert!(stems[5].len() <= STEM_BYTES);
}
