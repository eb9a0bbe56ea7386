//! A file of PDN games or of FENs, as openings for an experiment.

use std::path::{Path, PathBuf};

use plylab_common::limits;
use plylab_common::text::{self, Decoded, LostLetters};

use super::game::{GameError, GameFault, PdnGame, read};
use crate::rules::{Playout, Rules};

#[derive(Debug, thiserror::Error)]
pub enum OpeningsError {
    #[error(transparent)]
    Read(#[from] anyhow::Error),
    #[error("{} holds no PDN game and no FEN", .0.display())]
    Empty(PathBuf),
    #[error("no opening in {} can be played; the first is {}", .0.display(), .1)]
    AllBad(PathBuf, Box<GameError>),
}

#[derive(Debug, Default)]
pub struct OpeningFile {
    /// Each game up to its last move, in the file's order. Some may be over, or end alike.
    pub openings: Vec<Playout>,
    /// The games that could not be read.
    pub faults: Vec<GameError>,
    pub warnings: Vec<String>,
    pub lost_letters: Option<LostLetters>,
}

/// Reads every opening that fits `rules`. It is an error if none does.
pub fn read_openings(path: &Path, rules: Rules) -> Result<OpeningFile, OpeningsError> {
    let Decoded { text, lost_letters } = text::read_lossy(path, limits::GAME_FILE_BYTES)?;
    let mut file = OpeningFile { lost_letters, ..OpeningFile::default() };
    for game in read(&text, rules) {
        match game.and_then(|game| under(rules, game)) {
            Ok(game) => {
                file.openings.push(game.playout);
                file.warnings.extend(game.warnings);
            }
            Err(fault) => file.faults.push(fault),
        }
    }
    if !file.openings.is_empty() {
        return Ok(file);
    }
    Err(match file.faults.into_iter().next() {
        Some(fault) => OpeningsError::AllBad(path.into(), Box::new(fault)),
        None => OpeningsError::Empty(path.into()),
    })
}

/// Refuses a game whose tags ask for another board or another rule of capture. How it was to end
/// does not bear on its opening.
fn under(rules: Rules, mut game: PdnGame) -> Result<PdnGame, GameError> {
    let own = *game.playout.rules();
    if own == rules {
        return Ok(game);
    }
    if own.has_same_board(&rules) && own.captures() == rules.captures() {
        let mut playout = Playout::new(rules, *game.playout.start());
        game.playout.moves().iter().for_each(|made| playout.play(made.clone()));
        game.playout = playout;
        return Ok(game);
    }
    let cause = GameFault::OtherRules(game.playout.rules().to_string());
    Err(GameError { number: game.number, ply: None, line: game.line, cause })
}
