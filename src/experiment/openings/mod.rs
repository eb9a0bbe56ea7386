//! The list of openings that every pairing plays.

mod random;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use plylab_common::text::{Digest, choose, counted, did_you_mean};
use plylab_engine::board::Position;
use plylab_engine::endgames::{Cache, OnProgress, Oracle, usual_pieces, won_endings};
use plylab_engine::pdn;
use plylab_engine::rules::{Playout, Rules};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

/// The three-move openings, each as its moves.
pub fn ballots() -> impl Iterator<Item = &'static str> {
    include_str!("ballots.txt").lines().filter(|line| !line.starts_with('#'))
}

fn ballots_fit(rules: &Rules, start: Position) -> bool {
    let usual = Rules::default();
    rules.has_same_board(&usual) && start == usual.start()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum OpeningSource {
    /// The ballots where they fit, then random openings.
    #[default]
    Auto,
    Ballots,
    Start,
    /// Endings that the side to move can win.
    Endgames,
    /// PDN games or FENs, in the file's order.
    File(PathBuf),
}

impl OpeningSource {
    /// One of the words, or else a file in `folder`.
    pub fn parse(given: &str, folder: &Path) -> Result<Self> {
        let words = ["auto", "ballots", "start", "endgames"];
        let sources = [Self::Auto, Self::Ballots, Self::Start, Self::Endgames];
        let (path, options) =
            (folder.join(given), [0, 1, 2, 3].map(|word| (word, &words[word..=word])));
        match choose(given, &options).map(|word| sources[word].clone()) {
            Ok(Self::Endgames) if path.is_file() => Ok(Self::File(path)),
            Ok(source) => Ok(source),
            Err(_) if path.exists() => Ok(Self::File(path)),
            Err(_) => bail!(
                "openings must be {} or a file, and there is no file `{}`{}",
                words.join(", "),
                path.display(),
                did_you_mean(given, words)
            ),
        }
    }
}

impl fmt::Display for OpeningSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Auto => f.write_str("auto"),
            Self::Ballots => f.write_str("ballots"),
            Self::Endgames => f.write_str("endgames"),
            Self::Start => f.write_str("start"),
            Self::File(path) => path.file_name().unwrap_or_default().display().fmt(f),
        }
    }
}

/// Unfinished openings, no two of which end in the same position.
///
/// For the same seed a longer list begins with the shorter one.
#[derive(Debug)]
pub struct Openings {
    rules: Rules,
    list: Vec<Opening>,
    sha256: String,
    /// What was passed over, and why.
    pub warnings: Vec<String>,
    /// The games of a file that could not be read.
    pub faults: Vec<String>,
}

/// Small, since a run may have millions.
#[derive(Debug)]
struct Opening {
    start: Arc<Position>,
    /// Each move's place among the legal ones.
    picks: Box<[u32]>,
    seed: u64,
}

impl Openings {
    /// As [`Self::new`] with [`OpeningSource::Auto`].
    pub fn auto(rules: Rules, start: Position, seed: u64, wanted: usize) -> Result<Self> {
        let mut found = Collection::new(rules, seed, wanted);
        found.add_auto(start);
        found.finish()
    }

    /// `wanted` openings from `start`, or as many as exist; at least one. Endings are drawn from
    /// the tables in `cache`, and `on_progress` hears of any that must be built.
    pub fn new(
        source: &OpeningSource,
        rules: Rules,
        start: Position,
        seed: u64,
        wanted: usize,
        cache: &Cache,
        on_progress: OnProgress<'_>,
    ) -> Result<Self> {
        let mut found = Collection::new(rules, seed, wanted);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        match source {
            OpeningSource::Auto => found.add_auto(start),
            OpeningSource::Ballots => {
                ensure!(
                    ballots_fit(&rules, start),
                    "the ballots are for 8×8 draughts from the usual start; use `auto` openings"
                );
                found.add_ballots(&mut rng);
            }
            OpeningSource::Start => drop(found.add(&Playout::new(rules, start))),
            OpeningSource::Endgames => {
                let oracle = cache.oracle(&rules, usual_pieces(&rules), on_progress)?;
                found.add_won_endings(&oracle, rng)?;
            }
            OpeningSource::File(path) => found.add_file(path)?,
        }
        found.finish()
    }

    /// These openings, in this order.
    pub(crate) fn listed<'a>(
        rules: Rules,
        seed: u64,
        playouts: impl Iterator<Item = &'a Playout>,
    ) -> Result<Self> {
        let mut found = Collection::new(rules, seed, usize::MAX);
        for playout in playouts {
            found.add(playout);
        }
        ensure!(!found.openings.list.is_empty(), "there are no openings");
        Ok(Self { sha256: found.digest.hex(), ..found.openings })
    }

    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    pub fn count(&self) -> usize {
        self.list.len()
    }

    /// The game as it stands after an opening.
    pub fn playout(&self, index: usize) -> Playout {
        let opening = &self.list[index];
        let mut playout = Playout::new(self.rules, *opening.start);
        for &pick in &opening.picks {
            playout.play(playout.legal_moves().swap_remove(pick as usize));
        }
        playout
    }

    /// The seed of an opening's games. It follows the opening, not its place in the list.
    pub fn seed(&self, index: usize) -> u64 {
        self.list[index].seed
    }

    /// A digest of the whole list.
    pub fn sha256(&self) -> &str {
        &self.sha256
    }
}

/// A list in the making.
struct Collection {
    openings: Openings,
    seed: u64,
    wanted: usize,
    /// The seeds so far, which stand for the positions that the openings end in.
    seen: HashSet<u64>,
    digest: Digest,
}

impl Collection {
    fn new(rules: Rules, seed: u64, wanted: usize) -> Self {
        let (list, sha256, warnings, faults) = Default::default();
        let openings = Openings { rules, list, sha256, warnings, faults };
        Self { openings, seed, wanted, seen: HashSet::new(), digest: Digest::default() }
    }

    fn is_full(&self) -> bool {
        self.openings.list.len() >= self.wanted
    }

    /// Whether the opening was unfinished and new, and there was room for it.
    fn add(&mut self, playout: &Playout) -> bool {
        let rules = self.openings.rules;
        let seed = Digest::of(&format!("{} {}", self.seed, rules.fen(playout.position()))).number();
        if self.is_full() || playout.outcome().is_some() || !self.seen.insert(seed) {
            return false;
        }
        let mut again = Playout::new(rules, *playout.start());
        let mut picks = Vec::with_capacity(playout.moves().len());
        for made in playout.moves() {
            // A game from a file may have played on past a draw.
            if again.outcome().is_some() {
                return false;
            }
            picks
                .push(again.legal_moves().iter().take_while(|&legal| legal != made).count() as u32);
            again.play(made.clone());
        }
        let start = match self.openings.list.last() {
            Some(last) if *last.start == *playout.start() => last.start.clone(),
            _ => Arc::new(*playout.start()),
        };
        self.digest.add(format!("{} {}\n", rules.fen(&start), rules.line_text(playout.moves())));
        self.openings.list.push(Opening { start, picks: picks.into(), seed });
        true
    }

    fn finish(self) -> Result<Openings> {
        ensure!(!self.openings.list.is_empty(), "the game is already over in every opening");
        Ok(Openings { sha256: self.digest.hex(), ..self.openings })
    }

    fn add_auto(&mut self, start: Position) {
        let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
        if ballots_fit(&self.openings.rules, start) {
            self.add_ballots(&mut rng);
        }
        random::add(self, start, &mut rng);
    }

    fn add_ballots(&mut self, rng: &mut ChaCha8Rng) {
        let rules = self.openings.rules;
        let mut ballots: Vec<_> = ballots().collect();
        ballots.shuffle(rng);
        for ballot in ballots {
            let mut playout = Playout::new(rules, rules.start());
            for text in ballot.split(' ') {
                playout.play(rules.read_move(playout.position(), text).expect("ballots are legal"));
            }
            self.add(&playout);
        }
    }

    fn add_won_endings(&mut self, oracle: &Oracle, rng: ChaCha8Rng) -> Result<()> {
        let rules = self.openings.rules;
        for position in won_endings(oracle, rules, rng).take(self.wanted) {
            self.add(&Playout::new(rules, position));
        }
        ensure!(!self.openings.list.is_empty(), "no quiet ending is sure to be won in {rules}");
        Ok(())
    }

    fn add_file(&mut self, path: &Path) -> Result<()> {
        let file = pdn::read_openings(path, self.openings.rules)?;
        let named = |remark: &dyn fmt::Display| format!("{}: {remark}", path.display());
        self.openings.warnings.extend(file.lost_letters.map(|lost| lost.warning()));
        self.openings.faults.extend(file.faults.iter().map(|fault| named(fault)));
        self.openings.warnings.extend(file.warnings.iter().map(|warning| named(warning)));
        let unfit = file.openings.iter().filter(|game| !self.is_full() && !self.add(game)).count();
        if unfit > 0 {
            let unfit = counted(unfit as u64, "opening");
            let remark =
                format!("passed over {unfit} already finished, or ending like an earlier one");
            self.openings.warnings.push(named(&remark));
        }
        Ok(())
    }
}
