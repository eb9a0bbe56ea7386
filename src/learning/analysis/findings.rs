//! What the reviews of many games add up to.

use std::collections::{BTreeMap, BTreeSet};

use plylab_common::limits;
use serde::Serialize;

use super::review::HOPELESS;
use super::{Analysis, Cause, JudgedMove, Mark, Outlook, Review, Stage, TurningPoint};

/// The positions that an analysis holds up as examples.
const TELLING: usize = 5;

/// One player's moves. A mistake here is a mistake or a blunder.
#[derive(Debug, Default, Serialize)]
pub struct Tally<'a> {
    pub player: &'a str,
    pub games: u64,
    pub moves: u64,
    pub marks: BTreeMap<Mark, u64>,
    pub mistakes: u64,
    pub moves_by_stage: BTreeMap<Stage, u64>,
    pub mistakes_by_stage: BTreeMap<Stage, u64>,
    pub mistakes_by_cause: BTreeMap<Cause, u64>,
    /// The games in which it had a won ending, and those of them that it did not win.
    pub won_endings: u64,
    pub won_endings_let_go: u64,
}

impl Tally<'_> {
    /// Mistakes in each hundred moves.
    pub fn rate(&self) -> f64 {
        self.per_hundred(self.mistakes)
    }

    pub fn per_hundred(&self, count: u64) -> f64 {
        100.0 * count as f64 / self.moves.max(1) as f64
    }

    /// Mistakes in each hundred moves of a stage, if it made any move in that stage.
    pub fn rate_in(&self, stage: Stage) -> Option<f64> {
        let mistakes = self.mistakes_by_stage.get(&stage).copied().unwrap_or(0);
        self.moves_by_stage.get(&stage).map(|&moves| 100.0 * mistakes as f64 / moves as f64)
    }

    pub fn caused_by(&self, cause: Cause) -> u64 {
        self.mistakes_by_cause.get(&cause).copied().unwrap_or(0)
    }

    fn add(&mut self, review: &Review) {
        self.games += 1;
        for judged in &review.moves {
            self.moves += 1;
            *self.moves_by_stage.entry(judged.stage).or_default() += 1;
            judged.mark().into_iter().for_each(|mark| *self.marks.entry(mark).or_default() += 1);
        }
        for judged in review.moves.iter().filter(|judged| judged.is_mistake()) {
            self.mistakes += 1;
            *self.mistakes_by_stage.entry(judged.stage).or_default() += 1;
            judged
                .cause
                .iter()
                .for_each(|&cause| *self.mistakes_by_cause.entry(cause).or_default() += 1);
        }
        let had_won_ending = review.moves.iter().any(JudgedMove::is_won_ending);
        if let Some(score) = review.game.score_of(review.side).filter(|_| had_won_ending) {
            self.won_endings += 1;
            self.won_endings_let_go += u64::from(score < 1.0);
        }
    }
}

/// A move that decided a game.
#[derive(Clone, Copy)]
pub struct Telling<'a> {
    pub review: &'a Review,
    pub point: &'a TurningPoint,
    pub judged: &'a JudgedMove,
}

impl<'a> Telling<'a> {
    fn worst_in(review: &'a Review) -> Option<Self> {
        let telling =
            |point: &'a TurningPoint| Some(Self { review, point, judged: review.at(point.ply)? });
        let all = review.turning_points.iter().filter_map(telling);
        let all = all.filter(|each| each.judged.before >= HOPELESS);
        all.max_by(|a, b| a.judged.loss().total_cmp(&b.judged.loss()))
    }

    pub fn made(&self) -> &str {
        self.review.game.moves.split(' ').nth(self.point.ply as usize - 1).unwrap_or_default()
    }

    /// The term that most made the script prefer its own move, and by how much.
    pub fn term_to_blame(&self) -> Option<(&str, f64)> {
        let [own, judges] = self.point.outlooks.as_ref()?;
        let leads = term_names([own, judges])
            .into_iter()
            .map(|name| (name, own.term(name) - judges.term(name)));
        leads.filter(|&(_, lead)| lead > 0.0).max_by(|(_, a), (_, b)| a.total_cmp(b))
    }
}

/// Every term of either, in the order first met.
pub fn term_names(outlooks: [&Outlook; 2]) -> Vec<&str> {
    let mut names = Vec::new();
    for (name, _) in outlooks.into_iter().flat_map(|outlook| &outlook.terms) {
        if !names.contains(&name.as_str()) {
            names.push(name.as_str());
        }
    }
    names
}

impl Analysis {
    /// The player who errs most first.
    pub fn tallies(&self) -> Vec<Tally<'_>> {
        let mut players = BTreeMap::new();
        for review in &self.reviews {
            let player = review.player();
            players
                .entry(player)
                .or_insert_with(|| Tally { player, ..Tally::default() })
                .add(review);
        }
        let mut tallies: Vec<_> = players.into_values().collect();
        tallies.sort_by(|a, b| b.rate().total_cmp(&a.rate()));
        tallies
    }

    /// The games that a page shows with their marks: the telling ones, and then the first.
    pub fn on_show(&self) -> BTreeSet<u64> {
        let telling = self.telling().into_iter().map(|each| each.review.game.number);
        let all = self.by_game().map(|reviews| reviews[0].game.number);
        telling.chain(all.take(limits::PAGE_ANALYSED_GAMES)).collect()
    }

    /// The deciding moves that threw away most, from different games. Each player and cause has
    /// its turn, and judgement comes before horizon, since that is what a script can mend.
    pub fn telling(&self) -> Vec<Telling<'_>> {
        let mut all: Vec<_> = self.reviews.iter().filter_map(Telling::worst_in).collect();
        all.sort_by(|a, b| b.judged.loss().total_cmp(&a.judged.loss()));
        let mut seen = BTreeMap::new();
        let turn = |each: &Telling<'_>| {
            let count =
                seen.entry((each.review.player().to_owned(), each.judged.cause)).or_insert(0);
            *count += if each.judged.cause == Some(Cause::Horizon) { 3 } else { 2 };
            (!each.judged.is_mistake(), *count)
        };
        all.sort_by_cached_key(turn);
        all.truncate(TELLING);
        all
    }
}
