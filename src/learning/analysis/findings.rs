//! What the reviews of many games add up to.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use plylab_common::limits;

use super::record::{
    Cause, ExpectedLine, GameReview, JudgedMove, MoveMark, SideResult, Stage, TurningPoint,
};
use super::review::HOPELESS;
use super::store::Analysis;

/// How many positions an analysis shows as examples.
const TELLING: usize = 5;

/// Which of a player's games its figures speak for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleCoverage {
    /// All were analysed.
    All,
    /// All, by an estimate from a sample that holds each kind of its results.
    Estimated,
    /// Only those analysed, since the sample lacks some kind of result.
    SampleOnly,
}

/// What was found of one player.
#[derive(Debug)]
pub struct PlayerFindings<'a> {
    pub player: &'a str,
    /// Its games that were analysed, and all that it played, if that is known.
    pub games: u64,
    pub offered: Option<u64>,
    pub coverage: SampleCoverage,
    /// Over the games that `coverage` names.
    pub counts: MoveCounts,
    /// Over the games analysed.
    pub sampled: MoveCounts,
    /// Each different list of depths at which it kept a mistake of judgement.
    pub judgement_depths: BTreeSet<Vec<u32>>,
}

impl<'a> PlayerFindings<'a> {
    /// Each review is weighted by how many of the player's `results` of its kind it stands for.
    fn new(
        player: &'a str,
        reviews: &[&GameReview],
        results: Option<&BTreeMap<SideResult, u64>>,
        is_whole_run: bool,
    ) -> Self {
        let result_of = |review: &GameReview| review.game.result_of(review.side);
        let mut analysed = BTreeMap::<SideResult, u64>::new();
        reviews.iter().for_each(|review| *analysed.entry(result_of(review)).or_default() += 1);
        let strata = results.filter(|results| results.keys().eq(analysed.keys()));
        let coverage = match strata {
            _ if is_whole_run || strata == Some(&analysed) => SampleCoverage::All,
            Some(_) => SampleCoverage::Estimated,
            None => SampleCoverage::SampleOnly,
        };
        let (mut counts, mut sampled) = (MoveCounts::default(), MoveCounts::default());
        for review in reviews {
            let result = result_of(review);
            let weight = strata.map_or(1.0, |all| all[&result] as f64 / analysed[&result] as f64);
            counts.add(review, weight);
            sampled.add(review, 1.0);
        }
        let moves = reviews.iter().flat_map(|review| &review.moves);
        let kept = moves.filter(|it| it.is_mistake() && it.cause == Some(Cause::Judgement));
        let games = reviews.len() as u64;
        let played = results.map(|all| all.values().copied().fold(0, u64::saturating_add));
        Self {
            player,
            games,
            offered: played.or(is_whole_run.then_some(games)),
            coverage,
            counts,
            sampled,
            judgement_depths: kept.map(JudgedMove::depths_tried).collect(),
        }
    }
}

/// Weighted counts of one player's moves. A mistake here is a mistake or a blunder.
#[derive(Debug, Default)]
pub struct MoveCounts {
    pub moves: f64,
    pub marks: BTreeMap<MoveMark, f64>,
    pub mistakes: f64,
    pub moves_by_stage: BTreeMap<Stage, f64>,
    pub mistakes_by_stage: BTreeMap<Stage, f64>,
    pub mistakes_by_cause: BTreeMap<Cause, f64>,
    /// The games in which it had a won ending, and those of them that it did not win.
    pub won_endings: f64,
    pub won_endings_let_go: f64,
}

impl MoveCounts {
    /// Mistakes in each hundred moves.
    pub fn rate(&self) -> f64 {
        self.per_hundred(self.mistakes)
    }

    /// Mistakes in each hundred moves of a stage, if it made any move in that stage.
    pub fn rate_in(&self, stage: Stage) -> Option<f64> {
        let mistakes = self.mistakes_by_stage.get(&stage).copied().unwrap_or(0.0);
        self.moves_by_stage.get(&stage).map(|&moves| 100.0 * mistakes / moves)
    }

    /// Mistakes of one cause in each hundred moves, if any of its mistakes has a cause.
    pub fn rate_of(&self, cause: Cause) -> Option<f64> {
        let mistakes = self.mistakes_by_cause.get(&cause).copied().unwrap_or(0.0);
        (!self.mistakes_by_cause.is_empty()).then(|| self.per_hundred(mistakes))
    }

    fn per_hundred(&self, count: f64) -> f64 {
        100.0 * count / self.moves.max(1.0)
    }

    fn add(&mut self, review: &GameReview, weight: f64) {
        for judged in &review.moves {
            self.moves += weight;
            *self.moves_by_stage.entry(judged.stage).or_default() += weight;
            if let Some(mark) = judged.mark() {
                *self.marks.entry(mark).or_default() += weight;
            }
        }
        for judged in review.moves.iter().filter(|judged| judged.is_mistake()) {
            self.mistakes += weight;
            *self.mistakes_by_stage.entry(judged.stage).or_default() += weight;
            if let Some(cause) = judged.cause {
                *self.mistakes_by_cause.entry(cause).or_default() += weight;
            }
        }
        if review.moves.iter().any(JudgedMove::is_won_ending) {
            match review.game.result_of(review.side) {
                SideResult::Undecided => {}
                SideResult::Win => self.won_endings += weight,
                SideResult::Draw | SideResult::Loss => {
                    self.won_endings += weight;
                    self.won_endings_let_go += weight;
                }
            }
        }
    }
}

/// A move at which a game turned.
#[derive(Clone, Copy)]
pub struct TellingPosition<'a> {
    pub review: &'a GameReview,
    pub point: &'a TurningPoint,
    pub judged: &'a JudgedMove,
}

impl<'a> TellingPosition<'a> {
    fn worst_in(review: &'a GameReview) -> Option<Self> {
        let telling =
            |point: &'a TurningPoint| Some(Self { review, point, judged: review.at(point.ply)? });
        let all = review.turning_points.iter().filter_map(telling);
        let all = all.filter(|each| each.judged.before >= HOPELESS && each.judged.mark().is_some());
        all.max_by(|a, b| a.judged.loss().total_cmp(&b.judged.loss()))
    }

    pub fn made(&self) -> &str {
        self.review.game.moves.split(' ').nth(self.point.ply as usize - 1).unwrap_or_default()
    }

    /// The position before the move.
    pub fn fen(&self) -> Option<String> {
        self.review.game.fen_at(self.point.ply - 1)
    }

    /// What the script expected from its own move and from the judge's, where that explains the
    /// mistake: in one of judgement, or in a tie if it values those two alike.
    pub fn misjudged_lines(&self) -> Option<&[ExpectedLine; 2]> {
        self.point.outlooks.as_ref().filter(|[own, judges]| match self.judged.cause {
            Some(Cause::Judgement) => true,
            Some(Cause::Tie) => own.value == judges.value,
            _ => false,
        })
    }

    /// The term that most made the script prefer its own move, and by how much.
    pub fn term_to_blame(&self) -> Option<(&str, f64)> {
        let [own, judges] =
            self.misjudged_lines().filter(|[own, judges]| own.value > judges.value)?;
        let leads = term_names([own, judges])
            .into_iter()
            .map(|name| (name, own.term(name) - judges.term(name)));
        leads.filter(|&(_, lead)| lead > 0.0).max_by(|(_, a), (_, b)| a.total_cmp(b))
    }
}

/// Every term of either, in the order first met.
pub fn term_names(outlooks: [&ExpectedLine; 2]) -> Vec<&str> {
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
    pub fn findings(&self) -> Vec<PlayerFindings<'_>> {
        let mut players = BTreeMap::<&str, Vec<&GameReview>>::new();
        self.reviews
            .iter()
            .for_each(|review| players.entry(review.player()).or_default().push(review));
        let is_whole_run = self.is_whole_run();
        let findings = |(player, reviews): (_, Vec<_>)| {
            PlayerFindings::new(player, &reviews, self.contents.results.get(player), is_whole_run)
        };
        let mut findings: Vec<_> = players.into_iter().map(findings).collect();
        findings.sort_by(|a, b| b.counts.rate().total_cmp(&a.counts.rate()));
        findings
    }

    /// Whether every game on offer has been analysed.
    pub fn is_whole_run(&self) -> bool {
        self.reviews.len() == self.contents.chosen.len()
            && self.by_game().count() as u64 == self.contents.offered
    }

    /// The games that a page shows with their marks: the telling ones, and then the first.
    pub fn on_show(&self) -> BTreeSet<u64> {
        let telling = self.telling().into_iter().map(|each| each.review.game.number);
        let all = self.by_game().map(|reviews| reviews[0].game.number);
        telling.chain(all.take(limits::PAGE_ANALYSED_GAMES)).collect()
    }

    /// The turning points that threw away most, each from a different position. Players and causes
    /// take turns, for variety. Judgement gets more turns, since that is what a script can mend.
    pub fn telling(&self) -> Vec<TellingPosition<'_>> {
        let mut all: Vec<_> = self.reviews.iter().filter_map(TellingPosition::worst_in).collect();
        all.sort_by(|a, b| b.judged.loss().total_cmp(&a.judged.loss()));
        let mut positions = HashSet::new();
        all.retain(|each| positions.insert(each.fen()));
        let mut seen = BTreeMap::new();
        let turn = |each: &TellingPosition<'_>| {
            let count =
                seen.entry((each.review.player().to_owned(), each.judged.cause)).or_insert(0);
            *count += if each.judged.cause == Some(Cause::Judgement) { 2 } else { 3 };
            (!each.judged.is_mistake(), *count)
        };
        all.sort_by_cached_key(turn);
        all.truncate(TELLING);
        all
    }
}
