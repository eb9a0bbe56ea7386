//! Results in plain sentences.

use super::format::{interval, percent, unsigned};
use super::tally::Results;
use crate::stats::{Hypothesis, MAX_ELO, MoreGames, Sprt};
use crate::text::grouped;

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug)]
pub struct SprtState {
    pub test: Sprt,
    pub llr: f64,
    pub verdict: Option<Hypothesis>,
}

pub fn of_pairing([player, opponent]: [&str; 2], results: Results) -> String {
    if results.losses > results.wins {
        return of_pairing([opponent, player], results.reversed());
    }
    let elo = results.pairs.elo();
    if !elo.excludes_zero() {
        return undecided([player, opponent], results);
    }
    let [lead, least, most] = [elo.value, elo.low, elo.high].map(unsigned);
    if elo.high.round() >= MAX_ELO.floor() {
        format!("{player} is stronger than {opponent} by at least {least} Elo (95% confidence).")
    } else {
        format!(
            "{player} is stronger than {opponent} by about {lead} Elo (95% interval {least} to {most})."
        )
    }
}

fn undecided([player, opponent]: [&str; 2], results: Results) -> String {
    let (elo, MoreGames { games, gap }) = (results.pairs.elo(), results.pairs.more_games());
    let outlook = match gap {
        Some(gap) => format!("would show a gap of {} Elo, if there is one", unsigned(gap)),
        None => "would tell, at this rate".into(),
    };
    format!(
        "It cannot yet be told whether {player} or {opponent} is stronger: {player} scored {} \
         (95% interval {} Elo). About {} more games {outlook}.",
        percent(results.score()),
        interval(elo),
        grouped(games)
    )
}

pub fn of_sprt([player, opponent]: [&str; 2], state: SprtState) -> String {
    let Sprt { elo0, elo1 } = state.test;
    let evidence = format!("LLR {:.2}, bounds ±{:.2}", state.llr, Sprt::BOUND);
    let (name, accepted, rejected) = match state.verdict {
        Some(Hypothesis::H0) => ("H0", elo0, elo1),
        Some(Hypothesis::H1) => ("H1", elo1, elo0),
        None => return format!("SPRT has not decided between {elo0} and {elo1} Elo ({evidence})."),
    };
    format!(
        "SPRT accepted {name}: the lead of {player} over {opponent} is nearer {accepted} Elo than \
         {rejected} ({evidence}). The Elo of a stopped match is biased; to measure the gap, play \
         a fixed number of games."
    )
}
