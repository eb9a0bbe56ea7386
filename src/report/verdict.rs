//! Results in plain sentences, which say no more than the games do.

use plylab_common::text::{counted, grouped};
use plylab_experiment::stats::{Hypothesis, MoreGames, Sprt};

use super::format::{interval, is_capped, is_off_scale, percent, signed, unsigned};
use super::results::{CallCounts, MatchResults};
use super::supply::OpeningSupply;

/// More verdicts than this that name no stronger player for one reason are told in one sentence.
const MOST_ALIKE: usize = 3;

/// What the games between two players show.
#[derive(Clone, Copy)]
pub struct Verdict<'a> {
    pub results: MatchResults,
    /// Whether they have the same script and settings.
    pub are_copies: bool,
    pub supply: &'a OpeningSupply,
}

/// What a verdict comes to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finding {
    Lead,
    Undecided,
    SameMoves,
    Copies,
}

/// Takes out the verdicts that would say one thing again and again, and returns a sentence for each
/// such thing. `noun` is what one of them is called, such as "pairing".
pub fn fold_verdicts<T>(verdicts: &mut Vec<(T, Verdict<'_>)>, noun: &str) -> Vec<String> {
    let (all, mut sentences) = (verdicts.len(), Vec::new());
    for (finding, words) in [
        (Finding::Undecided, "it cannot yet be told who is stronger."),
        (Finding::SameMoves, "the two made the same moves from every opening."),
        (Finding::Copies, "the two are copies of one player, so any gap is chance."),
    ] {
        let alike = verdicts.iter().filter(|(_, verdict)| verdict.finding() == finding).count();
        if alike > MOST_ALIKE {
            verdicts.retain(|(_, verdict)| verdict.finding() != finding);
            let share = if alike == all { "each".into() } else { grouped(alike as u64) };
            sentences.push(format!("In {share} of the {}, {words}", counted(all as u64, noun)));
        }
    }
    sentences
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug)]
pub struct SprtState {
    pub test: Sprt,
    pub llr: f64,
    pub verdict: Option<Hypothesis>,
    pub results: MatchResults,
    pub are_copies: bool,
}

impl Verdict<'_> {
    /// Whether one of the two is shown to be stronger.
    pub fn is_clear(self) -> bool {
        !self.are_copies && self.results.elo().excludes_zero()
    }

    /// Whether the two did nothing differently.
    pub fn is_mirrored(self) -> bool {
        self.results.mirrored == self.results.pairs()
    }

    fn finding(self) -> Finding {
        if self.are_copies {
            Finding::Copies
        } else if self.is_mirrored() {
            Finding::SameMoves
        } else if self.is_clear() {
            Finding::Lead
        } else {
            Finding::Undecided
        }
    }

    /// For a place where a run's notes count the failed calls already.
    pub fn without_failed_calls(self) -> Self {
        Self { results: MatchResults { calls: Default::default(), ..self.results }, ..self }
    }

    /// Who is stronger and by how much, or what it would take to tell; then any caveats.
    pub fn sentences(self, names @ [player, opponent]: [&str; 2]) -> String {
        let results = self.results;
        if results.losses > results.wins {
            return Self { results: results.reversed(), ..self }.sentences([opponent, player]);
        }
        let finding = match self.finding() {
            Finding::Copies => format!(
                "{player} and {opponent} are copies of one player, so neither is stronger, and \
                 any gap is chance: {player} scored {}.",
                percent(results.score())
            ),
            Finding::SameMoves => format!(
                "It cannot be told whether {player} or {opponent} is stronger: they made the same \
                 moves from every opening."
            ),
            Finding::Lead => self.lead(names),
            Finding::Undecided => self.undecided(names),
        };
        let has_interval = !self.are_copies && !self.is_mirrored();
        let repeats = (has_interval && results.has_many_repeats()).then(|| {
            format!(
                " Openings run into each other, so the interval counts only the {} of {}.",
                counted(results.evidence.distinct_games(), "distinct game"),
                grouped(results.games())
            )
        });
        [finding, faults(names, results), repeats.unwrap_or_default()].concat()
    }

    fn lead(self, [player, opponent]: [&str; 2]) -> String {
        let elo = self.results.elo();
        let [lead, least, most] = [elo.value, elo.low, elo.high].map(unsigned);
        let size = match is_capped(elo.high) {
            true => format!("at least {least} Elo (95% confidence)"),
            false => format!("about {lead} Elo (95% interval {least} to {most})"),
        };
        format!("{player} is stronger than {opponent} by {size}.")
    }

    fn undecided(self, [player, opponent]: [&str; 2]) -> String {
        let (elo, score) = (self.results.elo(), self.results.evidence.score());
        let range = match (is_capped(elo.low), is_capped(elo.high)) {
            (true, true) => " (too few games for an interval)".into(),
            (false, false) if !is_off_scale(elo) => {
                format!(", or {} Elo (95% interval {})", signed(elo.value), interval(elo))
            }
            _ => format!(" (95% interval {} to {})", percent(score.low), percent(score.high)),
        };
        format!(
            "It cannot yet be told whether {player} or {opponent} is stronger: {player} scored \
             {}{range}.{}",
            percent(score.value),
            self.advice()
        )
    }

    /// What it would take to tell. Games from openings that repeat each other promise nothing.
    fn advice(self) -> String {
        if self.results.has_many_repeats() {
            return String::new();
        }
        let MoreGames { games, gap } = self.results.evidence.more_games();
        let goal = match gap {
            Some(gap) => format!("show a gap of {} Elo, if there is one", unsigned(gap)),
            None => "tell, at this rate".into(),
        };
        let spare = |all: u64| all.saturating_sub(self.results.pairs());
        let shortage = match *self.supply {
            OpeningSupply::Start => "but these games all begin from one position".into(),
            OpeningSupply::Only(all) if spare(all) == 0 => "but the openings are used up".into(),
            OpeningSupply::Only(all) if spare(all) < games / 2 => {
                format!(
                    "but these games leave only {} of the {}",
                    grouped(spare(all)),
                    grouped(all)
                )
            }
            OpeningSupply::Unknown(ref source) => {
                format!("and a longer run will warn if {source} gives too few")
            }
            // So many games find such a gap only about half the time.
            _ => return format!(" About {} more games could {goal}.", grouped(games)),
        };
        format!(" It would take about {} to {goal}, {shortage}.", counted(games / 2, "new opening"))
    }
}

/// How the players' faults bear on a result, in sentences that each have a space before them.
fn faults(names: [&str; 2], results: MatchResults) -> String {
    let failed_calls = names.into_iter().zip(results.calls).filter_map(|(name, calls)| {
        let (CallCounts { all, failed }, share) = (calls, percent(calls.failed_share()?));
        Some(format!(
            " In these games {} of {name}'s {} failed ({share}), and took the example's value.",
            grouped(failed),
            counted(all, "evaluation")
        ))
    });
    forfeits(names, results) + &*failed_calls.collect::<String>()
}

/// A sentence for each player that won games through the other's faults, with a space before it.
fn forfeits([player, opponent]: [&str; 2], results: MatchResults) -> String {
    let sentence = |(winner, loser, MatchResults { wins, faults: [_, faults], .. })| {
        let (games, kinds) = (faults.games(), faults.listing());
        let wins = counted(wins, "win");
        (games > 0).then(|| {
            format!(
                " {} of {winner}'s {wins} came by forfeit: {loser} had {kinds}.",
                grouped(games)
            )
        })
    };
    let both = [(player, opponent, results), (opponent, player, results.reversed())];
    both.into_iter().filter_map(sentence).collect()
}

impl SprtState {
    pub fn sentences(self, names @ [player, opponent]: [&str; 2]) -> String {
        let (Sprt { elo0, elo1 }, faults) = (self.test, forfeits(names, self.results));
        let evidence = format!("(LLR {:.2}, bounds ±{:.2}).{faults}", self.llr, Sprt::BOUND);
        let (name, accepted, rejected) = match self.verdict {
            Some(Hypothesis::H0) => ("H0", elo0, elo1),
            Some(Hypothesis::H1) => ("H1", elo1, elo0),
            None => {
                let is_past_bound = self.llr.abs() >= Sprt::BOUND;
                let why =
                    if is_past_bound { " It waits for the interval to leave zero." } else { "" };
                return format!(
                    "SPRT has not decided between {elo0} and {elo1} Elo {evidence}{why}"
                );
            }
        };
        if self.are_copies && accepted.abs() > rejected.abs() {
            return format!(
                "SPRT accepted {name} by chance: {player} and {opponent} are copies of one player \
                 {evidence}"
            );
        }
        let [beyond, short] = if accepted > rejected { ["more", "less"] } else { ["less", "more"] };
        format!(
            "SPRT accepted {name}: the games favour a lead of {accepted} Elo or {beyond} for \
             {player} over {opponent}, rather than {rejected} or {short} {evidence} The Elo of a \
             stopped match is biased; to measure the gap, play a fixed number of games."
        )
    }
}
