//! What searches cost, in nodes and in time.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use plylab_common::limits;
use plylab_common::text::{parse_duration, parse_whole};
use plylab_engine::search::Algorithm;
use plylab_experiment::record::{CostBudget, CostRecord, JobRecord};
use plylab_experiment::{Conditions, CostOrder, CostStudy, Settings};
use plylab_play::confine::Memory;
use plylab_play::{Host, OnError, PlayerSpec, Who};
use plylab_script::Number;
use serde::Serialize;

use super::options::{checked_by, key, keys_of};
use super::{Access, Job, JobContext};
use crate::Measured;

/// Measure the nodes and the time that searches take, at each depth and with each algorithm
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(after_help = "Examples:\n  plylab cost mine.rhai\n  \
    plylab cost mine.rhai mine.rhai,width=3 --algorithms alphabeta --depths 1..12\n  \
    plylab cost example mcts bot.py --game connect4")]
pub struct CostRequest {
    /// Scripts, shipped heuristics, bots or mcts, with any keys: mine.rhai,width=3
    #[arg(required = true, value_name = "PLAYER")]
    pub players: Vec<String>,
    /// A range with both its ends, or a list such as 2,4,6
    #[arg(long, alias = "depth", value_name = "A..B", default_value = "1..8", value_parser = checked_by(parse_depths))]
    pub depths: String,
    /// The algorithms to compare
    #[arg(long, alias = "algorithm", value_name = "NAMES", default_value = "minimax,alphabeta,fast", value_parser = checked_by(parse_algorithms))]
    pub algorithms: String,
    /// How many positions to search; the first is the start, or --fen
    #[arg(long, value_name = "N", default_value = "20", value_parser = |n: &str| parse_whole("positions", n, 1..=limits::COST_POSITIONS))]
    pub positions: u32,
    /// About how long to take. It is counted in nodes, so that every machine keeps the same depths
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = checked_by(|it| Ok(parse_duration(it)?)))]
    pub budget: String,
    /// Stop after this long by the clock [default: twice the budget, and at least 20s]
    #[arg(long, value_name = "TIME", value_parser = checked_by(|it| Ok(parse_duration(it)?)))]
    pub max_time: Option<String>,
    /// The results folder
    #[arg(long, value_name = "DIR", default_value = "results/cost")]
    pub out: PathBuf,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: CostSearchOptions,
}

/// The player keys that make sense beside fixed depths, set for all players.
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(next_help_heading = "Search options (for all players)")]
pub struct CostSearchOptions {
    /// Play on past the depth while a capture is forced [default: false, as in a textbook]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", value_parser = key("quiescence", |keys| keys.quiescence))]
    pub quiescence: Option<bool>,
    /// Search at most this many moves in each position
    #[arg(long, value_name = "N", value_parser = key("width", |keys| keys.width))]
    pub width: Option<u32>,
    /// Try the root's moves in an order drawn from the seed [default: true]
    #[arg(long, value_name = "BOOL", value_parser = key("shuffle", |keys| keys.shuffle))]
    pub shuffle: Option<bool>,
    /// When a script's call fails: forfeit leaves that depth out [default: example for Java, else forfeit]
    #[arg(long, value_name = "forfeit|example")]
    pub on_error: Option<OnError>,
    /// The random games in each search of mcts [default: 1000]
    #[arg(long, value_name = "N", value_parser = key("playouts", |keys| keys.playouts))]
    pub playouts: Option<u32>,
    /// The constant in the UCB1 rule of mcts [default: 0.7]
    #[arg(long, value_name = "C", value_parser = key("exploration", |keys| keys.exploration))]
    pub exploration: Option<Number>,
    /// How long a bot or mcts thinks about each position [default: 200ms for a bot]
    #[arg(long, value_parser = key("time", |keys| keys.get("time")))]
    pub time: Option<String>,
    /// A bot that takes longer over a position has failed; or none [default: 5s]
    #[arg(long, value_name = "TIME", value_parser = key("timeout", |keys| keys.get("timeout")))]
    pub timeout: Option<String>,
    /// The course's own classes, for java: bots
    #[arg(long, value_name = "PATHS")]
    pub classpath: Option<String>,
    /// The most memory that a bot may take
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Memory>,
}

impl CostRequest {
    fn settings(&self, host: &Host) -> Result<Settings> {
        let mut settings = Settings {
            // This draws an opening for each position.
            games: 2 * u64::from(self.positions),
            job: Some(JobRecord::Cost(CostRecord::default())),
            search: keys_of(&self.search)?,
            ..Settings::new("cost")
        };
        settings.search.quiescence.get_or_insert(false);
        settings.add_players(&self.players, host)?;
        let (players, most) = (settings.players.len(), limits::COST_PLAYERS);
        ensure!(players <= most, "`cost` compares at most {most} players, not {players}");
        settings.players.iter().try_for_each(|entry| check_player(&entry.spec))?;
        Ok(settings)
    }

    fn order(&self) -> Result<CostOrder> {
        let max_time = self.max_time.as_deref().map(parse_duration).transpose()?;
        Ok(CostOrder {
            depths: parse_depths(&self.depths)?,
            algorithms: parse_algorithms(&self.algorithms)?,
            budget: CostBudget::new(parse_duration(&self.budget)?, max_time),
        })
    }
}

impl Job for CostRequest {
    type Output = Measured;

    fn access(&self, host: &Host) -> Result<Access> {
        let access = Access { results: self.out.clone(), ..Access::default() };
        Ok(access.with_experiment(&self.settings(host)?))
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Measured> {
        let lab = context.lab;
        context.options.rules(lab.listener)?;
        let mut settings = self.settings(lab.host)?;
        let request = context.request.clone();
        settings.apply(&Conditions { request, ..context.options.conditions() })?;
        context.check_approved(&settings)?;
        settings.private.push(self.out.clone());
        let runner = lab.runner()?;
        let (plan, positions) = (lab.plan(&mut settings, &runner)?, self.positions as usize);
        lab.measure(CostStudy::new(plan, &self.order()?, positions, lab.host, &runner)?, &self.out)
    }
}

fn check_player(PlayerSpec { who, keys }: &PlayerSpec) -> Result<()> {
    ensure!(
        !matches!(who, Who::Random | Who::Perfect | Who::Human),
        "`{who}` has no search to measure; give a script, a shipped heuristic, a bot or mcts"
    );
    ensure!(keys.trace.is_none(), "`cost` makes too many searches to trace; trace a `search`");
    let limits = ["nodes", "time", "timeout", "clock"];
    if let Some(key) = limits.into_iter().find(|key| who.is_script() && keys.get(key).is_some()) {
        bail!("`cost` searches to fixed depths, so `{who}` cannot have the key `{key}`");
    }
    ensure!(keys.clock.is_none(), "`cost` plays no game, so give `{who}` a `time`, not a `clock`");
    keys.depth.map_or(Ok(()), |depth| parse_depths(&depth.to_string()).map(drop))
}

/// Such as `1..8`, `2,4,6` or `1..4,8`.
fn parse_depths(given: &str) -> Result<Vec<u32>> {
    let depth = |text: &str| parse_whole("depth", text, 1..=limits::COST_DEPTH);
    let mut depths = BTreeSet::new();
    for part in given.split(',') {
        let ends = ["..=", "..", "-"].into_iter().find_map(|dots| part.split_once(dots));
        let ends = ends.filter(|(first, last)| !first.is_empty() && !last.is_empty());
        let (first, last) = ends.unwrap_or((part, part));
        let (first, last) = (depth(first)?, depth(last)?);
        ensure!(first <= last, "put the lower depth first, as in {last}..{first}");
        depths.extend(first..=last);
    }
    Ok(depths.into_iter().collect())
}

/// They come out in the order in which a course teaches them.
fn parse_algorithms(given: &str) -> Result<Vec<Algorithm>> {
    let named = given.split(',').map(str::parse::<Algorithm>);
    Ok(named.collect::<Result<BTreeSet<_>, _>>()?.into_iter().collect())
}

#[test]
fn depths_include_both_ends() {
    assert_eq!(parse_depths("6, 1..3,2-4").unwrap(), [1, 2, 3, 4, 6]);
    for (given, cause) in
        [("8..1", "as in 1..8"), ("0..2", "not `0`"), ("3..", "not `3..`"), ("1..101", "to 100")]
    {
        assert!(parse_depths(given).unwrap_err().to_string().contains(cause), "{given}");
    }
}
