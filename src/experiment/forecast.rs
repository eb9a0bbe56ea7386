//! How long the games still to play will take, judged by a moment of each script's thinking.

use std::time::Duration;

use plylab_common::clock::Moment;
use plylab_common::text::{format_duration, roughly};
use plylab_engine::mcts::MctsLimits;
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::{Interrupt, Limits};
use plylab_play::{Entrant, MonteCarlo, Searcher, TimeControl, Who};
use plylab_script as script;
use rayon::prelude::*;

use super::record::Fixture;
use super::{Outlook, Plan};

/// A script is searched deeper until one search takes this many seconds.
const LONG_ENOUGH: f64 = 0.004;
/// No trial search is given longer.
const LONGEST_TRIAL: Duration = Duration::from_millis(100);
/// The playouts from which `mcts` is timed.
const TRIAL_PLAYOUTS: u32 = 200;
/// How much a search grows with each ply, until that has been measured.
const USUAL_GROWTH: f64 = 2.5;
/// A player is slow if its moves take this many times as long as the typical other player's...
const SLOW_RATIO: f64 = 20.0;
/// ...and this many seconds in all.
const SLOW_SECONDS: f64 = 5.0;

pub struct Forecast {
    /// Unknown if a bot plays, since only its games show how quick it is.
    pub outlook: Outlook,
    /// If a bot plays: how long the games take if every bot uses all its time.
    pub with_slowest_bots: Option<Duration>,
    /// By player: whether its games should wait until the others are played.
    pub slow: Vec<bool>,
    pub warnings: Vec<String>,
}

/// What one player is expected to spend in one variant, in seconds.
#[derive(Clone, Copy)]
struct Pace {
    per_move: f64,
    per_game: f64,
}

impl Forecast {
    /// Works on the current `rayon` pool, which is the one that will play.
    pub fn new(plan: &Plan, to_play: impl Iterator<Item = Fixture>, interrupt: &Interrupt) -> Self {
        let paces: Vec<Vec<Pace>> = (plan.entrants.par_iter().zip(&plan.openings))
            .map(|(entrants, openings)| {
                let opening = openings.playout(0);
                entrants.par_iter().map(|entrant| pace(entrant, &opening, interrupt)).collect()
            })
            .collect();
        let entrants = &plan.entrants[0];
        let (mut spent, mut games) = (vec![0.0; entrants.len()], 0_u32);
        for Fixture { variant, players, .. } in to_play {
            players.into_iter().for_each(|player| spent[player] += paces[variant][player].per_game);
            games += 1;
        }
        let threads = f64::from(games.clamp(1, rayon::current_num_threads() as u32));
        let mut forecast = Self {
            outlook: Outlook::Unknown,
            with_slowest_bots: None,
            slow: vec![false; entrants.len()],
            warnings: Vec::new(),
        };
        let outliers = outliers(&paces);
        for (player, entrant) in entrants.iter().enumerate().filter(|(_, e)| e.script().is_some()) {
            let share = spent[player] / threads;
            // One that is only given time takes as long as it was told to.
            let Limits { depth, nodes, .. } = entrant.config().search.limits;
            let has_work = depth.is_some() || nodes.is_some();
            forecast.slow[player] = has_work && spent[player] > SLOW_SECONDS && outliers[player];
            let per_move = paces.iter().map(|paces| paces[player].per_move).fold(0.0, f64::max);
            forecast.warnings.extend(warning(
                entrant,
                per_move,
                forecast.slow[player].then_some(share),
            ));
        }
        let alone = entrants.iter().zip(&spent).filter(|(entrant, _)| entrant.is_exclusive());
        let total =
            alone.fold(spent.iter().sum::<f64>() / threads, |most, (_, &own)| most.max(own));
        let is_playing = |test: fn(&Who) -> bool| entrants.iter().any(|it| test(&it.spec().who));
        if is_playing(|who| *who == Who::Human) {
            forecast.outlook = Outlook::Watched;
        } else if is_playing(Who::is_bot) {
            forecast.with_slowest_bots = Some(seconds(total));
        } else {
            forecast.outlook = Outlook::Takes(seconds(total));
        }
        forecast
    }
}

/// Estimates the time left from the games played so far, where nothing else can tell.
pub struct Stopwatch {
    started: Moment,
    played: u64,
    /// How many games to wait for.
    enough: u64,
    games: u64,
}

impl Stopwatch {
    /// `round` is the number of games in which every pairing plays one opening.
    pub fn start(games: u64, round: u64, threads: usize) -> Self {
        // Until each thread has finished a couple of games, most of the work is in unfinished ones.
        let enough = round.max(2 * threads as u64).max(4);
        Self { started: Moment::now(), played: 0, enough, games }
    }

    /// Counts a game. Once in a run, it gives the games left and the time that they should take.
    pub fn count_game(&mut self) -> Option<(u64, Duration)> {
        self.played += 1;
        let left = self.games.saturating_sub(self.played);
        let each = self.started.elapsed().as_secs_f64() / self.played as f64;
        (self.played == self.enough).then(|| (left, seconds(each * left as f64)))
    }
}

fn seconds(count: f64) -> Duration {
    Duration::try_from_secs_f64(count).unwrap_or(Duration::MAX)
}

/// By player: whether in most variants it is far slower than the median of the others. One that is
/// so only at an end of a sweep, as of depths, is doing what the sweep asked.
fn outliers(paces: &[Vec<Pace>]) -> Vec<bool> {
    let mut slow_variants = vec![0; paces[0].len()];
    for variant in paces {
        let mut sorted: Vec<_> = variant.iter().map(|pace| pace.per_move).collect();
        sorted.sort_by(f64::total_cmp);
        // An outlier is above this place, so leaving it out moves nothing below.
        let median = sorted[(sorted.len() - 1) / 2];
        for (count, pace) in slow_variants.iter_mut().zip(variant) {
            *count += usize::from(pace.per_move > SLOW_RATIO * median);
        }
    }
    slow_variants.into_iter().map(|count| 2 * count > paces.len()).collect()
}

/// `share` is what a slow player adds to the run, in seconds.
fn warning(entrant: &Entrant, per_move: f64, share: Option<f64>) -> Option<String> {
    let (name, each) = (entrant.name(), roughly(seconds(per_move)));
    let slow = format!("{name} is slow, at {each} a move");
    match entrant.timeout().filter(|&clock| seconds(per_move) > clock) {
        Some(clock) => {
            let clock = format_duration(clock);
            Some(format!("{slow}, so it is likely to lose on its timeout of {clock}"))
        }
        None => share.map(|share| {
            format!(
                "{slow}, and adds {} to the run; a timeout, such as --timeout 1s, \
                 makes a slow move forfeit its game",
                roughly(seconds(share))
            )
        }),
    }
}

fn pace(entrant: &Entrant, opening: &Playout, interrupt: &Interrupt) -> Pace {
    let timeout = entrant.timeout().map(|timeout| timeout.as_secs_f64());
    let (allowed, control) = (entrant.config().search.limits.time, entrant.time_control());
    let most = allowed.map_or(f64::MAX, |time| time.as_secs_f64());
    let per_move = if let Some(searcher) = entrant.searcher() {
        search_time(searcher, opening, interrupt).min(most)
    } else if let Some(settings) = entrant.mcts() {
        playouts_time(settings, opening, interrupt).min(most)
    } else if entrant.spec().who.is_bot() {
        // The most that a bot can take.
        let given = allowed.or(entrant.timeout()).or(control.map(TimeControl::usual_share));
        given.unwrap_or_default().as_secs_f64()
    } else {
        0.0
    };
    let (forfeit, moves) = (timeout.filter(|&it| per_move > it), moves_each(opening.rules()));
    let on_clock = control.map_or(f64::MAX, |control| control.total(moves as u32).as_secs_f64());
    Pace { per_move, per_game: forfeit.unwrap_or(per_move * moves).min(on_clock) }
}

/// Seconds for the playouts of a usual move, which are half as long as those of the first.
fn playouts_time(settings: &MonteCarlo, opening: &Playout, interrupt: &Interrupt) -> f64 {
    let Some(playouts) = settings.limits.playouts else { return f64::MAX };
    let trial = MctsLimits { playouts: Some(TRIAL_PLAYOUTS), time: Some(LONGEST_TRIAL) };
    let Ok(found) = settings.engine(opening.rules(), 0).search(opening, trial, interrupt) else {
        return 0.0;
    };
    found.elapsed.as_secs_f64() / found.playouts.max(1) as f64 * f64::from(playouts) / 2.0
}

/// About how many moves a side makes in a game.
fn moves_each(rules: &Rules) -> f64 {
    let usual = rules.properties().moves_per_cell * f64::from(rules.geometry().size().cells());
    rules.ply_limit().map_or(usual, |plies| usual.min(f64::from(plies) / 2.0))
}

/// Seconds to reach a script's depth or its count of nodes, from searches that stop short of them.
fn search_time(searcher: &Searcher, opening: &Playout, interrupt: &Interrupt) -> f64 {
    let Limits { depth, nodes, .. } = searcher.settings.limits;
    if depth.is_none() && nodes.is_none() {
        return f64::MAX;
    }
    let mut trial = Searcher { cutoff: Some(LONGEST_TRIAL), trace: None, ..searcher.clone() };
    let (mut counts, mut per_node) = (Vec::new(), f64::MAX);
    for reached in 1..=depth.unwrap_or(plylab_common::limits::DEPTH) {
        trial.settings.limits = Limits::depth(reached);
        let mut player = trial.player(opening.position().turn, 0);
        let found = script::within(searcher.cutoff, || player.analyse(opening, interrupt));
        // A script that fails at once takes no time.
        let Ok(Ok(found)) = found else { return 0.0 };
        let (spent, count) = (found.elapsed.as_secs_f64(), found.nodes.max(1) as f64);
        // The least, since a busy machine can only slow a trial down.
        per_node = per_node.min(spent / count);
        counts.push(count);
        if let Some(nodes) = nodes.filter(|&nodes| found.nodes >= nodes) {
            return per_node * nodes as f64;
        }
        if found.score.win_in().is_some() || found.depth < reached && spent < LONG_ENOUGH {
            return per_node * count;
        }
        if per_node * count > LONG_ENOUGH || found.depth < reached {
            break;
        }
    }
    let by_depth = depth.map_or(f64::MAX, |depth| extrapolate(&counts, depth));
    per_node * nodes.map_or(by_depth, |nodes| by_depth.min(nodes as f64))
}

/// The nodes at `depth`, given those at depths 1, 2 and so on.
fn extrapolate(counts: &[f64], depth: u32) -> f64 {
    let growth = match counts {
        [_, .., before, _, last] => (last / before).sqrt().max(1.2),
        _ => USUAL_GROWTH,
    };
    counts[counts.len() - 1] * growth.powi(depth as i32 - counts.len() as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_player_is_slow_only_if_it_is_so_in_most_of_a_sweep() {
        let against_one_second = |times: &[f64]| {
            let pace = |per_move| Pace { per_move, per_game: per_move };
            outliers(&times.iter().map(|&time| vec![pace(time), pace(1.0)]).collect::<Vec<_>>())
        };
        assert_eq!(against_one_second(&[0.01, 0.1, 1.0, 10.0, 100.0, 1000.0]), [false, false]);
        assert_eq!(against_one_second(&[10.0, 100.0, 100.0]), [true, false]);
        assert_eq!(against_one_second(&[0.01]), [false, true]);
    }

    #[test]
    fn the_time_left_is_given_once_at_the_pace_of_the_first_games() {
        let (before, pause) = (Moment::now(), Duration::from_millis(20));
        let mut stopwatch = Stopwatch::start(80, 2, 1);
        std::thread::sleep(pause);
        let estimates: Vec<_> = (0..80).filter_map(|_| stopwatch.count_game()).collect();
        let [(76, time)] = estimates[..] else { panic!("{estimates:?}") };
        assert!((18 * pause..20 * before.elapsed()).contains(&time), "{time:?}");
    }
}
