//! A position, named by a stored game or by a list of moves.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use plylab_common::text::counted;
use plylab_engine::rules::Playout;

use super::archive::GameArchive;
use super::{Conditions, Lab};

/// Where a game stands: at the conditions' start or in a stored game, and then after some moves.
#[derive(Clone, Debug, Default)]
pub struct GameLine {
    pub stored: Option<StoredPly>,
    /// Such as `11-15 23-19`, with or without move numbers.
    pub moves: String,
}

#[derive(Clone, Debug)]
pub struct StoredPly {
    /// A results folder or a PDN file.
    pub from: PathBuf,
    pub game: u64,
    /// The plies played; all of them by default.
    pub ply: Option<u32>,
}

impl Lab<'_> {
    /// A stored game brings its own rules.
    pub fn playout(&self, line: &GameLine, conditions: &Conditions) -> Result<Playout> {
        let mut playout = match &line.stored {
            Some(stored) => self.stored_ply(stored, conditions)?,
            None => Playout::new(conditions.rules()?, conditions.start(self.listener)?),
        };
        let words = line.moves.split(|c: char| c.is_whitespace() || c == ',');
        let moves =
            words.filter_map(|word| word.rsplit('.').next()).filter(|word| !word.is_empty());
        for (place, text) in (1..).zip(moves) {
            let legal = playout.rules().read_move(playout.position(), text);
            playout.play(legal.with_context(|| format!("bad move {place} of --moves"))?);
        }
        Ok(playout)
    }

    fn stored_ply(&self, stored: &StoredPly, conditions: &Conditions) -> Result<Playout> {
        let StoredPly { from, game, ply } = stored;
        ensure!(conditions.fen.is_none(), "give --fen or --from, not both");
        let archive = GameArchive::open(from, conditions, self.listener)?;
        let mut playout = archive.game(*game)?.playout()?;
        let (length, ply) = (playout.plies(), ply.unwrap_or(playout.plies()));
        ensure!(ply <= length, "game {game} has only {}", counted(length.into(), "ply"));
        while playout.plies() > ply {
            playout.undo();
        }
        Ok(playout)
    }
}
