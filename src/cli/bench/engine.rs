//! The engine's speed on fixed work: perft, search with `example`, and batches of games.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Result};
use plylab_common::text::grouped;
use plylab_engine::board::BoardSize;
use plylab_engine::rules::GameKind::{self, Draughts, Hexapawn};
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::Interrupt;
use plylab_experiment::{Duel, Openings, Runner};
use plylab_play::{Entrant, Host, Keys, Loader, PlayerSpec, Venue, Who};
use plylab_script::Backend;
use serde::Serialize;

use crate::cli::output::table;

/// Each board, with the depths of its perft and of its search.
const BOARDS: [(GameKind, u8, u32, u32); 6] = [
    (Draughts, 8, 11, 19),
    (Draughts, 10, 9, 14),
    (Draughts, 16, 6, 8),
    (Hexapawn, 6, 9, 18),
    (Hexapawn, 10, 7, 12),
    (Hexapawn, 16, 6, 8),
];
/// Each other game is measured on its usual board, at the first depths that give this much work.
const OTHER_GAMES: Work = Work { leaves: 20_000_000, nodes: 1_000_000 };
const BATCH_PAIRS: usize = 250;
/// Noise only ever slows a run, so the fastest of a few is the truest.
const RUNS: usize = 3;

#[derive(Clone, Copy)]
struct Work {
    leaves: u64,
    nodes: u64,
}

#[derive(Serialize)]
pub struct EngineFigures {
    #[serde(flatten)]
    boards: BoardRates,
    /// The nodes of all those searches, which change only when the search does.
    nodes: u64,
    other_games: BoardRates,
    /// Games a second on one thread, and on two.
    games_per_second: [f64; 2],
}

#[derive(Default, Serialize)]
struct BoardRates {
    perft: Vec<Rate>,
    search: Vec<Rate>,
}

#[derive(Serialize)]
struct Rate {
    board: String,
    depth: u32,
    nodes: u64,
    per_second: f64,
}

pub fn measure(host: &Host) -> Result<EngineFigures> {
    measure_on(host, &BOARDS, OTHER_GAMES, BATCH_PAIRS)
}

fn measure_on(
    host: &Host,
    boards: &[(GameKind, u8, u32, u32)],
    work: Work,
    pairs: usize,
) -> Result<EngineFigures> {
    let (mut rates, mut other_games) = (BoardRates::default(), BoardRates::default());
    for &(kind, size, perft_depth, search_depth) in boards {
        rates.add(host, Rules::usual(kind, BoardSize::square(size)), perft_depth, search_depth)?;
    }
    for &kind in GameKind::ALL.iter().filter(|&&kind| boards.iter().all(|board| board.0 != kind)) {
        let rules = Rules::usual(kind, kind.properties().sizes.usual);
        let perft_depth = depth_for(work.leaves, |depth| Ok(rules.perft(&rules.start(), depth)))?;
        let search_depth =
            depth_for(work.nodes, |depth| search_nodes(&at_depth(host, rules, depth)?))?;
        other_games.add(host, rules, perft_depth, search_depth)?;
    }
    let nodes = rates.search.iter().map(|rate| rate.nodes).sum();
    Ok(EngineFigures {
        boards: rates,
        nodes,
        other_games,
        games_per_second: batch_rates(host, pairs)?,
    })
}

/// The first depth at which `work` does at least `wanted`, or the last if a game is too small.
fn depth_for(wanted: u64, work: impl Fn(u32) -> Result<u64>) -> Result<u32> {
    const DEEPEST: u32 = 30;
    let mut depth = 1;
    while depth < DEEPEST && work(depth)? < wanted {
        depth += 1;
    }
    Ok(depth)
}

impl BoardRates {
    fn add(
        &mut self,
        host: &Host,
        rules: Rules,
        perft_depth: u32,
        search_depth: u32,
    ) -> Result<()> {
        self.perft.push(rate(
            &rules,
            perft_depth,
            || Ok(rules.perft(&rules.start(), perft_depth)),
        )?);
        let player = at_depth(host, rules, search_depth)?;
        self.search.push(rate(&rules, search_depth, || search_nodes(&player))?);
        Ok(())
    }
}

fn at_depth(host: &Host, rules: Rules, depth: u32) -> Result<Entrant> {
    example(host, rules, Keys { depth: Some(depth), ..Keys::default() })
}

fn example(host: &Host, rules: Rules, keys: Keys) -> Result<Entrant> {
    let spec = PlayerSpec { who: Who::Shipped("example".into()), keys };
    Loader::new(host, rules, Keys::default(), Backend::Auto, Venue::Lab).load(&spec, &drop)
}

fn search_nodes(player: &Entrant) -> Result<u64> {
    let searcher = player.searcher().context("`example` is a script")?;
    let start = Playout::new(searcher.rules, searcher.rules.start());
    Ok(searcher.player(start.position().turn, 1).analyse(&start, &Interrupt::default())??.nodes)
}

/// How much `work` did, and how much it did a second.
fn timed(work: impl FnOnce() -> Result<u64>) -> Result<(u64, f64)> {
    let started = Instant::now();
    let done = work()?;
    Ok((done, done as f64 / started.elapsed().as_secs_f64()))
}

fn rate(rules: &Rules, depth: u32, work: impl Fn() -> Result<u64>) -> Result<Rate> {
    let mut rate = Rate { board: rules.to_string(), depth, nodes: 0, per_second: 0.0 };
    for _ in 0..RUNS {
        let (nodes, per_second) = timed(&work)?;
        (rate.nodes, rate.per_second) = (nodes, rate.per_second.max(per_second));
    }
    Ok(rate)
}

fn batch_rates(host: &Host, pairs: usize) -> Result<[f64; 2]> {
    let rules = Rules::default();
    let player =
        &example(host, rules, Keys { depth: Some(4), quiescence: Some(false), ..Keys::default() })?;
    let openings = &Openings::auto(rules, rules.start(), 1, pairs)?;
    let duels = || (0..pairs).map(|opening| Duel { entrants: [player; 2], openings, opening });
    let mut best = [0.0_f64; 2];
    for _ in 0..RUNS {
        for (threads, best) in (1..).zip(&mut best) {
            let runner = Runner::new(Some(threads), Interrupt::default())?;
            let play = || runner.play_pairs(duels(), |_| Ok(ControlFlow::Continue(())));
            *best = best.max(timed(|| play().map(|()| 2 * pairs as u64))?.1);
        }
    }
    Ok(best)
}

impl fmt::Display for BoardRates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |rate: &Rate| {
            let millions = format!("{:.1}", rate.per_second / 1e6);
            vec![rate.board.clone(), rate.depth.to_string(), grouped(rate.nodes), millions]
        };
        writeln!(
            f,
            "{}\n",
            table(&["perft", "depth", "leaves", "M/s"], self.perft.iter().map(row))
        )?;
        let heads = ["search with example", "depth", "nodes", "M/s"];
        write!(f, "{}", table(&heads, self.search.iter().map(row)))
    }
}

impl fmt::Display for EngineFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\nnode count: {}\n", self.boards, self.nodes)?;
        writeln!(f, "{}\n", self.other_games)?;
        let [one, two] = self.games_per_second;
        writeln!(f, "games of example at depth 4, without quiescence and without files")?;
        write!(f, "{one:.0} a second on one thread, and {two:.0} on two: {:.2}×", two / one)
    }
}

#[test]
fn a_small_benchmark_counts_its_work() {
    let (boards, work) =
        ([(Draughts, 8, 5, 8), (Hexapawn, 6, 3, 8)], Work { leaves: 300, nodes: 10 });
    let figures = measure_on(&Host::for_tests(), &boards, work, 1).unwrap();
    let leaves = |rates: &BoardRates| rates.perft.iter().map(|rate| rate.nodes).collect::<Vec<_>>();
    assert_eq!(leaves(&figures.boards), [7361, 216]);
    assert_eq!(leaves(&figures.other_games)[..4], [658, 484, 1396, 343]);
    assert!(figures.to_string().contains("node count: 10059\n"), "{figures}");
}
