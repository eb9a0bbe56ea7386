//! Matches in memory between versions of a script, and the positions that they give to learn from.

use std::ops::{ControlFlow, Range};

use anyhow::Result;
use plylab_experiment::stats::{Evidence, Pentanomial};
use plylab_experiment::{Duel, Event, GamePath, Listener, Openings, Repeats, Runner, Stopped};
use plylab_play::{Entrant, FinishedGame};
use serde_json::{Value, json};

use crate::samples::{Sample, top_score};

pub struct Sparring<'a> {
    pub openings: &'a Openings,
    /// The openings that it may play. The others are kept for measuring the gain.
    pub seen: Range<usize>,
    pub runner: &'a Runner,
    pub listener: &'a dyn Listener,
}

impl Sparring<'_> {
    /// Everything that decides the games of the script `original` here, for a checkpoint's key.
    pub fn key(&self, original: &Entrant) -> Value {
        json!({
            "rules": self.openings.rules(),
            "script": original.script().map(|script| script.source().digest()),
            "player": original.config().stated,
            "openings": (self.openings.sha256(), self.seen.start, self.openings.seed(0)),
        })
    }

    /// Plays `pairs` openings from both sides, beginning with the one numbered `first`. It gives
    /// the first entrant's results, and samples from the games.
    pub fn play(
        &self,
        entrants: [&Entrant; 2],
        first: u64,
        pairs: u64,
        samples_a_game: usize,
    ) -> Result<(Evidence, Vec<Sample>)> {
        let Self { openings, seen, runner, listener } = self;
        let opening = |pair: u64| seen.start + (first + pair) as usize % seen.len();
        let duels = (0..pairs).map(|pair| Duel { entrants, openings, opening: opening(pair) });
        let (mut results, mut samples) = (Pentanomial::default(), vec![Vec::new(); pairs as usize]);
        let mut repeats = Repeats::among(1);
        runner.play_pairs(duels, |pair| {
            results.add(pair.score());
            if pair.index < seen.len() {
                let path = |game: &FinishedGame| GamePath::of(&game.playout, game.opening_plies);
                repeats.add(pair.index, pair.games.each_ref().map(path));
            }
            for game in &pair.games {
                listener.hear(Event::Played { names: ["a trial version"; 2], game });
                samples[pair.index].extend(sample(game, samples_a_game));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if runner.interrupt().is_raised() {
            return Err(Stopped.into());
        }
        // Once the openings have run out, every game is an earlier one over again.
        let replayed = 2 * pairs.saturating_sub(seen.len() as u64);
        Ok((Evidence { pairs: results, repeats: repeats.count() + replayed }, samples.concat()))
    }
}

/// Evenly spaced samples of a game. A forfeited game gives none.
fn sample(game: &FinishedGame, wanted: usize) -> Vec<Sample> {
    if wanted == 0 || game.outcome.reason.is_forfeit() {
        return Vec::new();
    }
    let (playout, score) = (&game.playout, top_score(game.outcome, game.playout.position()));
    let played = (0..playout.plies()).zip(playout.positions()).skip(game.opening_plies as usize);
    let all: Vec<_> = played
        .filter_map(|(ply, position)| Sample::of(playout.rules(), position, ply, score))
        .collect();
    let wanted = wanted.min(all.len());
    (0..wanted).map(|place| all[(2 * place + 1) * all.len() / (2 * wanted)]).collect()
}

#[cfg(test)]
mod tests {
    use plylab_engine::search::Interrupt;
    use plylab_experiment::Conditions;
    use plylab_play::{Host, PlayerSpec, Venue};

    use super::*;

    #[test]
    fn playing_the_same_openings_again_proves_no_more() {
        let conditions = Conditions::default();
        let rules = conditions.rules().unwrap();
        let openings = &Openings::auto(rules, rules.start(), 1, 4).unwrap();
        let runner = &Runner::new(Some(1), Interrupt::default()).unwrap();
        let sparring = Sparring { openings, seen: 0..4, runner, listener: &() };
        let mut loader = conditions.loader(&Host::for_tests(), Venue::Lab).unwrap();
        let players = ["material,depth=2", "material,depth=1"]
            .map(|player| loader.load(&PlayerSpec::parse(player).unwrap(), &drop).unwrap());
        let [once, thrice] =
            [4, 12].map(|pairs| sparring.play(players.each_ref(), 0, pairs, 0).unwrap().0);
        assert_eq!((thrice.games(), thrice.distinct_games()), (24, once.distinct_games()));
        assert!((thrice.los() - once.los()).abs() < 0.001, "{thrice:?} against {once:?}");
    }
}
