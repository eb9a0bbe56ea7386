//! A script's games against itself, and the labels that they give.

use std::ops::{ControlFlow, Range};
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};
use plylab_engine::endgames::Oracle;
use plylab_engine::rules::Reason;
use plylab_engine::search::{LOSE, Score};
use plylab_experiment::{Duel, Event, Stopped, locked};
use plylab_play::{Entrant, Exploration, FinishedGame, Opinion};

use crate::pipeline::Sparring;
use crate::regression::sigmoid;
use crate::samples::{Sample, stalled_score, top_score};

/// A player resigns when the log-odds against it reach this.
const HOPELESS: f32 = 3.5;
/// The share of a label that is the position's own search. The rest is the next position's label.
const OWN_SEARCH: f32 = 0.12;

pub struct SelfPlay<'a> {
    pub player: &'a Entrant,
    /// The log-odds for each unit of its values, once that is known.
    pub scale: Option<f32>,
    pub oracle: Option<Arc<Oracle>>,
    pub sparring: &'a Sparring<'a>,
}

impl SelfPlay<'_> {
    /// The samples of each of these games. A script that fails is an error.
    pub fn play(&self, games: Range<u64>) -> Result<Vec<Vec<Sample>>> {
        let Sparring { openings, seen, runner, listener } = self.sparring;
        let hopeless = self.scale.map_or(LOSE as f64, |scale| f64::from(-HOPELESS / scale));
        let (hopeless, oracle) = (Score::from_value(hopeless), self.oracle.clone());
        let explorer = self.player.exploring(Exploration { seed: games.start, hopeless, oracle });
        let entrants = [explorer.as_ref().context("only a script can be trained")?; 2];
        let opening = |game: u64| seen.start + game as usize % seen.len();
        let duels = games.clone().map(|game| Duel { entrants, openings, opening: opening(game) });
        let found = Mutex::new(vec![Vec::new(); games.count()]);
        runner.play(duels.enumerate(), |place, mut game| {
            game.failure.take().map_or(Ok(()), Err)?;
            listener.hear(Event::Played { names: ["the script"; 2], game: &game });
            let samples = label(&game, self.scale);
            locked(&found)[place] = samples;
            Ok(ControlFlow::Continue(()))
        })?;
        match runner.interrupt().is_raised() {
            true => Err(Stopped.into()),
            false => Ok(std::mem::take(&mut locked(&found))),
        }
    }
}

/// Labels a game by Sutton's TD(λ): from the result backwards, each label mixes the position's own
/// search with the next label. What follows a random move says nothing of the position before it,
/// so there the search alone is used.
pub(super) fn label(game: &FinishedGame, scale: Option<f32>) -> Vec<Sample> {
    let (playout, last) = (&game.playout, game.playout.position());
    let mut score = match game.outcome.reason {
        Reason::Resigned if playout.quiet_plies() >= Exploration::STALLED => stalled_score(last),
        Reason::Timeout => return Vec::new(),
        _ => top_score(game.outcome, last),
    };
    let plies = (game.opening_plies..playout.plies()).zip(&game.opinions).rev();
    let sample = |(ply, &Opinion { score: searched, is_random }): (u32, &Opinion)| {
        let position = &playout.positions()[ply as usize];
        let for_top = searched.map(|found| if position.turn.is_top() { found } else { -found });
        if let Some(plies) = for_top.and_then(Score::win_in) {
            score = proved(plies as f32);
        } else if let Some((value, scale)) = for_top.and_then(Score::value).zip(scale) {
            score +=
                (sigmoid(scale * value as f32) - score) * if is_random { 1.0 } else { OWN_SEARCH };
        }
        Sample::of(playout.rules(), position, ply, score)
    };
    plies.filter_map(sample).collect()
}

/// The label of a win in this many plies, or of a loss if they are negative.
/// A slow one counts for a little less, so that
/// a script learns to make progress.
fn proved(plies: f32) -> f32 {
    sigmoid(7.0_f32.copysign(plies) / (1.0 + plies.abs() / 60.0))
}
