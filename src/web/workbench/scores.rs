//! How far each run has got, and what its players have scored, without replaying a game.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use plylab_engine::board::Side;
use plylab_experiment::locked;
use plylab_experiment::record::Record;
use plylab_lab::ListedRun;

pub struct RunScores {
    pub games: u64,
    /// Each player's half points and games. As in the report, only whole pairs of games count.
    totals: Vec<(u64, u64)>,
}

impl RunScores {
    fn read(record: &Record) -> Result<Self> {
        let mut scores = Self { games: 0, totals: vec![(0, 0); record.manifest.names().len()] };
        let mut unpaired = HashMap::new();
        for game in record.games()? {
            let game = game?;
            scores.games += 1;
            let result = (game.fixture, game.outcome.winner);
            let Some(first) = unpaired.insert(game.fixture.pair(), result) else { continue };
            unpaired.remove(&game.fixture.pair());
            for (fixture, winner) in [first, result] {
                for side in Side::BOTH {
                    let (half_points, games) = &mut scores.totals[fixture.player(side)];
                    *half_points += winner.map_or(1, |winner| 2 * u64::from(winner == side));
                    *games += 1;
                }
            }
        }
        Ok(scores)
    }

    /// A player's share of the points, once it has played.
    pub fn share(&self, player: usize) -> Option<f64> {
        let &(half_points, games) = self.totals.get(player)?;
        (games > 0).then(|| half_points as f64 / (2 * games) as f64)
    }
}

/// By folder, with the stamp that it had when it was read.
#[derive(Default)]
pub struct ScoreCache(Mutex<HashMap<String, (String, Arc<RunScores>)>>);

impl ScoreCache {
    pub fn get(&self, run: &ListedRun, record: &Record) -> Result<Arc<RunScores>> {
        if let Some((_, scores)) = locked(&self.0).get(&run.folder).filter(|it| it.0 == run.stamp) {
            return Ok(scores.clone());
        }
        let scores = Arc::new(RunScores::read(record)?);
        locked(&self.0).insert(run.folder.clone(), (run.stamp.clone(), scores.clone()));
        Ok(scores)
    }
}
