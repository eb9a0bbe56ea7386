//! The sentences that explain a mark.

use std::time::Duration;

use plylab_common::text::{counted, format_duration, grouped, roughly};

use super::result::{FailedCalls, Forfeited, Opponent, OpponentResult, as_percent};
use crate::record::PlayerRecord;

/// Above this share of failing calls, the example has had too large a part in the games.
const MOST_FAILING: f64 = 0.05;
/// A bot overruns if its moves take this many times its `time`, and the slack besides.
const OVERRUN: f64 = 2.0;
const SLACK_MS: f64 = 50.0;

pub struct MarkReason {
    pub sentence: String,
    pub makes_borderline: bool,
}

impl MarkReason {
    pub fn plain(sentence: impl Into<String>) -> Self {
        Self { sentence: sentence.into(), makes_borderline: false }
    }

    fn borderline(sentence: String) -> Self {
        Self { sentence, makes_borderline: true }
    }
}

pub fn broken(why: &str) -> MarkReason {
    MarkReason::plain(with_full_stop(format!("No entry could be played: {why}")))
}

pub fn of_games(
    results: &[OpponentResult],
    opponents: &[Opponent],
    calls: FailedCalls,
    player: &PlayerRecord,
) -> Vec<MarkReason> {
    let is_zero = results.iter().all(|result| result.mark == 0.0);
    let scores = results.iter().zip(opponents).filter_map(|(it, of)| of_score(it, of, is_zero));
    let faults = [forfeits(results), failing_calls(calls), overrun(results, player)];
    faults.into_iter().flatten().chain(scores).collect()
}

fn of_score(result: &OpponentResult, opponent: &Opponent, is_zero: bool) -> Option<MarkReason> {
    let (scored, is_missed) = (result.sentence(opponent), !result.verdict.passes());
    if opponent.marks == 0.0 {
        None
    } else if result.verdict.is_borderline() {
        Some(MarkReason::borderline(format!(
            "{scored} These games cannot tell for sure, so the score decided."
        )))
    } else if is_missed && is_lost_on_time(result, opponent) {
        let games = counted(result.timeouts, "game");
        Some(MarkReason::borderline(format!(
            "{scored} It would pass without {games} lost on time."
        )))
    } else {
        (is_missed && is_zero).then(|| MarkReason::plain(scored))
    }
}

/// Whether it passes on its other games, and is late seldom enough that a busy machine may be to
/// blame.
fn is_lost_on_time(result: &OpponentResult, opponent: &Opponent) -> bool {
    let points = result.wins as f64 + result.draws as f64 / 2.0;
    2 * result.timeouts < result.games
        && points / (result.games - result.timeouts) as f64 >= opponent.pass
}

fn forfeits(results: &[OpponentResult]) -> Option<MarkReason> {
    let firsts = results.iter().filter_map(|result| result.first_forfeit.as_ref());
    let Forfeited { reason, detail, .. } = firsts.min_by_key(|first| first.game)?;
    let lost = grouped(results.iter().map(|result| result.forfeits).sum());
    let games = counted(results.iter().map(|result| result.games).sum(), "game");
    let detail = if detail.is_empty() { String::new() } else { format!(": {detail}") };
    let sentence = format!("Forfeited {lost} of {games}, the first by {reason}{detail}");
    Some(MarkReason::plain(with_full_stop(sentence)))
}

fn failing_calls(calls: FailedCalls) -> Option<MarkReason> {
    let share = as_percent(calls.share());
    (calls.failed > 0).then(|| MarkReason {
        sentence: format!("Its calls failed {share} of the time, and took the example's values."),
        makes_borderline: calls.share() > MOST_FAILING,
    })
}

/// Only a `timeout` stops a bot, so one that ignores its `time` could gain by it unseen.
fn overrun(results: &[OpponentResult], player: &PlayerRecord) -> Option<MarkReason> {
    let allowed = player.keys.limits().time.filter(|_| player.script.is_none())?;
    let sum = |of: fn(&OpponentResult) -> f64| results.iter().map(of).sum::<f64>();
    let ms = sum(|result| result.ms) / sum(|result| result.moves);
    let taken = Duration::try_from_secs_f64(ms / 1e3).ok()?;
    (ms > OVERRUN * allowed.as_secs_f64() * 1e3 + SLACK_MS).then(|| {
        let (taken, allowed) = (roughly(taken), format_duration(allowed));
        MarkReason::borderline(format!("It took {taken} a move, where {allowed} is allowed."))
    })
}

fn with_full_stop(sentence: String) -> String {
    if sentence.ends_with(['.', '?', '!']) { sentence } else { sentence + "." }
}
