//! Matches in memory between versions of a script, and the positions that they give to learn from.

use std::ops::{ControlFlow, Range};

use anyhow::Result;
use plylab_experiment::stats::Pentanomial;
use plylab_experiment::{Duel, Event, Listener, Openings, Runner, Stopped};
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
    ) -> Result<(Pentanomial, Vec<Sample>)> {
        let Self { openings, seen, runner, listener } = self;
        let opening = |pair: u64| seen.start + (first + pair) as usize % seen.len();
        let duels = (0..pairs).map(|pair| Duel { entrants, openings, opening: opening(pair) });
        let (mut results, mut samples) = (Pentanomial::default(), vec![Vec::new(); pairs as usize]);
        runner.play_pairs(duels, |pair| {
            results.add(pair.score());
            for game in &pair.games {
                listener.hear(Event::Played { names: ["a trial version"; 2], game });
                samples[pair.index].extend(sample(game, samples_a_game));
            }
            Ok(ControlFlow::Continue(()))
        })?;
        if runner.interrupt().is_raised() {
            Err(Stopped.into())
        } else {
            Ok((results, samples.concat()))
        }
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
