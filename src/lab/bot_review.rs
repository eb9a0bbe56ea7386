//! A bot, asked about one position, or about each of those that bots get wrong.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use plylab_common::text::{Diagnostic, FailingPosition, format_duration, shell, shown};
use plylab_engine::rules::{Playout, Reason};
use plylab_play::bots::{BotMove, Situation, ask, situations};
use plylab_play::remote::DEFAULT_TIME;
use plylab_play::{Entrant, Forfeit, Who};
use rayon::prelude::*;

use super::{Lab, Stopped};

/// What a bot is told that it has, unless it has a `time` of its own.
const USUAL_TIME: Duration = Duration::from_millis(200);
const SHORT_CLOCK: &str = "a short clock";
const SHORT_TIME: Duration = Duration::from_millis(100);
/// A move on the short clock fails after this long. One that is less late gets a warning.
const SHORT_TIMEOUT: Duration = Duration::from_millis(500);
/// After this many moves that never came, no more positions are tried.
const MOST_TIMEOUTS: usize = 2;
/// The different failures that are shown with their positions.
const SHOWN_FAILURES: usize = 3;

#[derive(Debug, Default)]
pub struct BotReview {
    pub positions: usize,
    pub failed: usize,
    /// The situations that it got right as both colours, such as "a multiple jump".
    pub passes: Vec<&'static str>,
    /// The others, with the colour if it got only one wrong.
    pub fails: Vec<String>,
    /// The first few that differ.
    pub failures: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
    /// The mean, if it reports them.
    pub nodes_per_move: Option<u64>,
}

/// One situation, and what came of it.
struct SituationResult<'a> {
    bot: &'a Entrant,
    situation: Situation,
    answer: Result<BotMove, Forfeit>,
}

impl Lab<'_> {
    /// A bot's next move. The inner error is its failure.
    pub fn ask_bot(
        &self,
        bot: &Entrant,
        playout: &Playout,
        seed: u64,
    ) -> Result<Result<BotMove, Diagnostic>> {
        if let Some(outcome) = playout.outcome() {
            bail!("there is no move to ask for: {}", outcome.sentence(playout.rules().kind()));
        }
        let answer = ask(bot, playout, seed, &self.interrupt)?.ok_or(Stopped)?;
        Ok(answer.map_err(|forfeit| bot_failure(bot, playout, forfeit)))
    }

    /// Tries it in games from `start`, with a fresh process for each position.
    pub fn review_bot(&self, bot: &Entrant, start: &Playout, seed: u64) -> Result<BotReview> {
        let time = bot.config().search.limits.time.unwrap_or(USUAL_TIME);
        let (usual, hurried) =
            (bot.retimed(time, None), bot.retimed(SHORT_TIME, Some(SHORT_TIMEOUT)));
        let situations = situations(start, seed);
        ensure!(!situations.is_empty(), "no position to try it on follows from that start");
        let busiest = situations.iter().max_by_key(|it| it.playout.legal_moves().len());
        let short_clock = (busiest.filter(|_| bot.spec().who.is_told_its_time()))
            .map(|it| Situation { name: SHORT_CLOCK, playout: it.playout.clone() });
        let mut trials = self.try_all(&usual, situations, seed)?;
        let mut warnings = Vec::new();
        if let Some(situation) = short_clock {
            let mut trial = self.try_one(&hurried, situation, seed)?;
            // A busy machine can make one answer late.
            if trial.lateness().is_some() {
                trial = self.try_one(&hurried, trial.situation, seed)?;
            }
            warnings.extend(trial.lateness().filter(|_| trial.answer.is_ok()).map(late_warning));
            trials.push(trial);
        }
        Ok(BotReview { warnings, ..BotReview::of(&trials) })
    }

    fn try_all<'a>(
        &self,
        bot: &'a Entrant,
        situations: Vec<Situation>,
        seed: u64,
    ) -> Result<Vec<SituationResult<'a>>> {
        let timeouts = AtomicUsize::new(0);
        let try_next = |situation| {
            (timeouts.load(Ordering::Relaxed) < MOST_TIMEOUTS).then(|| {
                let trial = self.try_one(bot, situation, seed)?;
                timeouts.fetch_add(trial.has_timed_out().into(), Ordering::Relaxed);
                Ok(trial)
            })
        };
        if bot.is_exclusive() {
            return situations.into_iter().filter_map(try_next).collect();
        }
        self.runner()?.install(|| situations.into_par_iter().filter_map(try_next).collect())
    }

    fn try_one<'a>(
        &self,
        bot: &'a Entrant,
        situation: Situation,
        seed: u64,
    ) -> Result<SituationResult<'a>> {
        let answer = ask(bot, &situation.playout, seed, &self.interrupt)?.ok_or(Stopped)?;
        Ok(SituationResult { bot, situation, answer })
    }
}

impl SituationResult<'_> {
    fn fault(&self) -> Option<&Forfeit> {
        let forfeit = self.answer.as_ref().err()?;
        (forfeit.reason != Reason::Resigned || !self.situation.is_lost()).then_some(forfeit)
    }

    fn has_timed_out(&self) -> bool {
        self.fault().is_some_and(|forfeit| forfeit.reason == Reason::Timeout)
    }

    /// How long it took, if that was over the short clock's time.
    fn lateness(&self) -> Option<Duration> {
        match &self.answer {
            Ok(reply) => Some(reply.info.elapsed).filter(|&elapsed| elapsed > SHORT_TIME),
            Err(_) => self.has_timed_out().then_some(SHORT_TIMEOUT),
        }
    }

    /// Such as "crowning, as White".
    fn title(&self) -> String {
        let Situation { name, playout } = &self.situation;
        format!("{name}, as {}", playout.rules().kind().colour(playout.position().turn))
    }

    fn failure(&self, forfeit: &Forfeit) -> Diagnostic {
        let mut failure = bot_failure(self.bot, &self.situation.playout, forfeit.clone());
        if self.situation.name == SHORT_CLOCK && self.has_timed_out() {
            failure.message += &format!(", though it was given {}", format_duration(SHORT_TIME));
        }
        failure.message += &format!(" ({})", self.title());
        failure
    }
}

impl BotReview {
    fn of(trials: &[SituationResult<'_>]) -> Self {
        let mut review = Self { positions: trials.len(), ..Self::default() };
        let mut causes = Vec::new();
        for alike in trials.chunk_by(|a, b| a.situation.name == b.situation.name) {
            let name = alike[0].situation.name;
            let faults: Vec<_> = alike.iter().filter_map(|it| Some((it, it.fault()?))).collect();
            review.failed += faults.len();
            let Some(&(trial, forfeit)) = faults.first() else {
                review.passes.push(name);
                continue;
            };
            review.fails.push(if faults.len() == alike.len() {
                name.into()
            } else {
                trial.title()
            });
            if causes.len() < SHOWN_FAILURES && !causes.contains(&&forfeit.detail) {
                causes.push(&forfeit.detail);
                review.failures.push(trial.failure(forfeit));
            }
        }
        let nodes: Vec<u64> =
            trials.iter().filter_map(|trial| trial.answer.as_ref().ok()?.info.nodes).collect();
        review.nodes_per_move = nodes.iter().sum::<u64>().checked_div(nodes.len() as u64);
        review
    }
}

fn late_warning(elapsed: Duration) -> Diagnostic {
    let (given, taken) = (format_duration(SHORT_TIME), elapsed.as_millis());
    Diagnostic::warning(format!(
        "it took {taken} ms when it was given {given}, so on a short clock it would lose on time"
    ))
}

/// A forfeit with its line of the bot's code, its position and its log.
fn bot_failure(bot: &Entrant, playout: &Playout, forfeit: Forfeit) -> Diagnostic {
    let Forfeit { reason, detail, mut log, .. } = forfeit;
    log.pop_if(|last| *last == detail);
    let mut failure = match (reason, bot.own_files().and_then(|files| files.locate(&detail))) {
        (Reason::Resigned, _) if detail.is_empty() => Diagnostic::error("it resigned"),
        (Reason::Resigned, _) => Diagnostic::error(format!("it resigned: {detail}")),
        (_, located) => located.unwrap_or_else(|| Diagnostic::error(detail)),
    };
    let (rules, position) = (playout.rules(), playout.position());
    failure.position = Some(FailingPosition {
        fen: rules.fen(position),
        diagram: rules.diagram(position).to_string(),
        log,
        command: search_command(bot, playout),
    });
    failure
}

/// The command that asks the same bot the same question.
fn search_command(bot: &Entrant, playout: &Playout) -> String {
    let (rules, stated) = (playout.rules(), &bot.config().stated);
    let class = stated.class.as_ref().map(|class| format!(",class={class}"));
    let who = match &bot.spec().who {
        // All of its folder is the bot's own, whether its code names the files or not.
        Who::Python { project: Some(folder), .. } => {
            Path::new(".").join(shown(folder)).display().to_string()
        }
        who => who.to_string(),
    };
    let player = format!("{who}{}", class.unwrap_or_default());
    let classpath = std::env::join_paths(&bot.config().classpath).unwrap_or_default();
    let flags = [
        ("--classpath", Some(classpath.to_string_lossy().into_owned())),
        ("--time", stated.get("time").filter(|_| bot.spec().who.is_told_its_time())),
        ("--timeout", stated.get("timeout").filter(|_| bot.timeout() != Some(DEFAULT_TIME))),
        ("--memory", stated.get("memory")),
        ("--fen", (*playout.start() != rules.start()).then(|| rules.fen(playout.start()))),
        ("--moves", Some(rules.line_text(playout.moves()))),
    ];
    let mut words = [vec!["plylab".into(), "search".into(), player], rules.flags()].concat();
    words.extend(bot.is_of_class().then(|| "--confine".into()));
    for (flag, value) in flags {
        if let Some(value) = value.filter(|value| !value.is_empty()) {
            words.extend([flag.into(), value]);
        }
    }
    shell::join(words)
}
