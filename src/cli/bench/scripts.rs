//! The speed of compiled scripts, beside plain Rust and the interpreter.

use std::fmt;
use std::hint::black_box;
use std::sync::mpsc::{Sender, channel};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::{Playout, Rules};
use plylab_engine::search::{
    Engine, Evaluator, Failure, Interrupt, Limits, SearchRequest, SearchSettings,
};
use plylab_play::{PlayerSpec, load_heuristic, setup_for};
use plylab_script::samples::{POPCOUNTS, SAMPLES};
use plylab_script::{Backend, Heuristic, Library, Script, Setup, Source};
use serde::Serialize;

use crate::cli::output::{table, warn};

/// Leaves come from this many searches, spread over random games.
const SEARCHES: usize = 16;
const LEAVES_EACH: u64 = 500;
/// Noise only ever slows a run, so the fastest of many short ones is the truest.
const RUNS: usize = 25;
const COMPILATIONS: usize = 5;
const INTERPRETING: Duration = Duration::from_millis(150);
const SEARCH_DEPTH: u32 = 9;

type Leaves = [(Position, u32)];

#[derive(Serialize)]
pub struct ScriptFigures {
    scripts: Vec<Speed>,
    #[serde(flatten)]
    loops: Option<Loops>,
}

#[derive(Serialize)]
struct Speed {
    name: String,
    compile_ms: Option<f64>,
    compiled_ns: Option<f64>,
    rust_ns: Option<f64>,
    /// Compiled time over Rust's.
    ratio: Option<f64>,
    interpreted_ns: f64,
}

/// More on the `loops` sample.
#[derive(Serialize)]
struct Loops {
    popcounts_ns: f64,
    popcounts_ratio: f64,
    /// Nodes a second in a whole search: compiled, and interpreted.
    search_nodes_per_second: [f64; 2],
    search_ratio: f64,
}

/// The samples, on 8×8 draughts.
pub fn measure_samples() -> Result<ScriptFigures> {
    let rules = Rules::default();
    let (leaves, mut scripts, mut loops) = (leaves(&rules)?, Vec::new(), None);
    for sample in SAMPLES {
        let script = Script::load(Source::new(sample.name, sample.text), &rules)?;
        let backends = Backends::new(&script, &rules, Setup::default())?;
        let in_rust = sample.in_rust.evaluator(Side::Top);
        let times = race_of_equals(backends.compiled().into_iter().chain([in_rust]), &leaves)?;
        let (rust_ns, compiled_ns) = (times[times.len() - 1], (times.len() > 1).then(|| times[0]));
        scripts.push(backends.speed(sample.name.into(), &leaves, compiled_ns, Some(rust_ns))?);
        if sample.name == "loops" {
            loops = Some(backends.loops(&leaves)?);
        }
    }
    Ok(ScriptFigures { scripts, loops })
}

pub fn measure_given(
    players: &[PlayerSpec],
    rules: &Rules,
    backend: Backend,
    library: Library,
) -> Result<ScriptFigures> {
    let leaves = leaves(rules)?;
    let prepare = |player| {
        let loaded = load_heuristic(player, rules, backend, library)?;
        loaded.warnings().iter().for_each(|warning| warn(warning.summary()));
        let setup = setup_for(loaded.script(), &player.keys, backend)?;
        let parameters = setup.parameters.iter().map(|(name, value)| format!(",{name}={value}"));
        let name = loaded.script().source().label().to_owned() + &*parameters.collect::<String>();
        Ok((name, Backends::new(loaded.script(), rules, setup)?))
    };
    let all = players.iter().map(prepare).collect::<Result<Vec<_>>>()?;
    let compiled = all.iter().filter_map(|(_, backends)| backends.compiled());
    let mut laps = race(compiled, &leaves)?.into_iter();
    let speed = |(name, backends): (String, Backends)| {
        let lap = backends.is_compiled().then(|| laps.next()).flatten();
        backends.speed(name, &leaves, lap.map(|lap| lap.ns), None)
    };
    Ok(ScriptFigures { scripts: all.into_iter().map(speed).collect::<Result<_>>()?, loops: None })
}

/// One script on both backends.
struct Backends {
    fastest: Heuristic,
    interpreted: Heuristic,
    /// From the text to code for both colours.
    compiling: Duration,
}

impl Backends {
    fn new(script: &Script, rules: &Rules, setup: Setup) -> Result<Self> {
        let build =
            || Heuristic::new(&Script::load(script.source().clone(), rules)?, rules, &setup);
        let compiling = (0..COMPILATIONS).map(|_| timed(build).1).min().unwrap_or_default();
        let interpreted = Heuristic::new(
            script,
            rules,
            &Setup { backend: Backend::Interpreter, ..setup.clone() },
        )?;
        Ok(Self { fastest: build()?, interpreted, compiling })
    }

    fn is_compiled(&self) -> bool {
        self.fastest.backend() == Backend::Compiled
    }

    fn compiled(&self) -> Option<Box<dyn Evaluator>> {
        self.is_compiled().then(|| self.fastest.evaluator(Side::Top))
    }

    fn speed(
        &self,
        name: String,
        leaves: &Leaves,
        compiled_ns: Option<f64>,
        rust_ns: Option<f64>,
    ) -> Result<Speed> {
        Ok(Speed {
            name,
            compile_ms: self.is_compiled().then_some(self.compiling.as_secs_f64() * 1e3),
            compiled_ns,
            rust_ns,
            ratio: compiled_ns.zip(rust_ns).map(|(compiled, rust)| compiled / rust),
            interpreted_ns: self.interpreted_ns(leaves)?,
        })
    }

    fn interpreted_ns(&self, leaves: &Leaves) -> Result<f64> {
        let (mut evaluator, started, mut calls) =
            (self.interpreted.evaluator(Side::Top), Instant::now(), 0);
        // A stride, so that the few that there is time for come from all the searches.
        let spread = leaves.iter().cycle().step_by(LEAVES_EACH as usize / 2 + 1);
        for (position, ply) in spread.take_while(|_| started.elapsed() < INTERPRETING) {
            evaluator.evaluate(position, *ply)?;
            calls += 1;
        }
        Ok(started.elapsed().as_nanos() as f64 / f64::from(calls))
    }

    fn loops(&self, leaves: &Leaves) -> Result<Loops> {
        let times = race_of_equals(
            [self.fastest.evaluator(Side::Top), POPCOUNTS.evaluator(Side::Top)],
            leaves,
        )?;
        let (compiled, interpreted) =
            (nodes_per_second(&self.fastest, RUNS)?, nodes_per_second(&self.interpreted, 2)?);
        Ok(Loops {
            popcounts_ns: times[1],
            popcounts_ratio: times[0] / times[1],
            search_nodes_per_second: [compiled, interpreted],
            search_ratio: compiled / interpreted,
        })
    }
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let started = Instant::now();
    (work(), started.elapsed())
}

/// One rival's best run over the leaves.
#[derive(Clone, Copy)]
struct Lap {
    /// For one call.
    ns: f64,
    /// Of all its values.
    digest: u64,
}

/// The rivals take turns, so that noise falls on all alike. A slow one has a single turn.
fn race(rivals: impl IntoIterator<Item = Box<dyn Evaluator>>, leaves: &Leaves) -> Result<Vec<Lap>> {
    let mut rivals: Vec<_> = rivals.into_iter().collect();
    let mut laps = vec![Lap { ns: f64::INFINITY, digest: 0 }; rivals.len()];
    let slow_ns = INTERPRETING.as_nanos() as f64 / leaves.len() as f64;
    for run in 0..RUNS {
        for (rival, lap) in rivals.iter_mut().zip(&mut laps) {
            if run > 0 && lap.ns > slow_ns {
                continue;
            }
            let rival = black_box(&mut **rival);
            let add = |digest: u64, (position, ply): &(Position, u32)| {
                rival.evaluate(position, *ply).map(|value| digest.wrapping_add(value.to_bits()))
            };
            let (digest, time) = timed(|| leaves.iter().try_fold(0, add));
            let ns = time.as_nanos() as f64 / leaves.len() as f64;
            *lap = Lap { ns: ns.min(lap.ns), digest: digest? };
        }
    }
    Ok(laps)
}

/// The nanoseconds a call of rivals that must give the same values.
fn race_of_equals(
    rivals: impl IntoIterator<Item = Box<dyn Evaluator>>,
    leaves: &Leaves,
) -> Result<Vec<f64>> {
    let laps = race(rivals, leaves)?;
    ensure!(laps.iter().all(|lap| lap.digest == laps[0].digest), "a sample and its Rust differ");
    Ok(laps.iter().map(|lap| lap.ns).collect())
}

/// The nodes that a search visits, and how long it takes.
fn search(
    playout: &Playout,
    limits: Limits,
    evaluator: Box<dyn Evaluator>,
) -> Result<(u64, Duration)> {
    let interrupt = &Interrupt::default();
    let request = SearchRequest::new(playout, interrupt);
    let analysis =
        Engine::new(playout.rules(), SearchSettings::new(limits), evaluator, 1).think(request)?;
    Ok((analysis.nodes, analysis.elapsed))
}

fn nodes_per_second(heuristic: &Heuristic, runs: usize) -> Result<f64> {
    let start = Playout::new(*heuristic.rules(), heuristic.rules().start());
    (0..runs).try_fold(0.0, |best: f64, _| {
        let (nodes, time) =
            search(&start, Limits::depth(SEARCH_DEPTH), heuristic.evaluator(Side::Top))?;
        Ok(best.max(nodes as f64 / time.as_secs_f64()))
    })
}

/// Counts material, and tells of every position that it is asked about.
struct Recorder(Sender<(Position, u32)>);

impl Evaluator for Recorder {
    fn evaluate(&mut self, position: &Position, ply: u32) -> Result<f64, Failure> {
        self.0.send((*position, ply)).expect("the receiver outlives the search");
        Ok(f64::from(position.top.count()) - f64::from(position.bottom.count()))
    }
}

/// The positions that searches for the top side evaluate, in their order.
fn leaves(rules: &Rules) -> Result<Vec<(Position, u32)>> {
    let roots = rules.random_positions(1).filter(|(position, _)| position.turn.is_top());
    let (sender, recorded) = channel();
    let mut leaves = Vec::new();
    for (root, _) in roots.step_by(7).take(SEARCHES) {
        let limits = Limits { nodes: Some(10 * LEAVES_EACH), ..Limits::default() };
        search(&Playout::new(*rules, root), limits, Box::new(Recorder(sender.clone())))?;
        let all: Vec<_> = recorded.try_iter().collect();
        leaves.extend(&all[all.len().saturating_sub(LEAVES_EACH as usize)..]);
    }
    ensure!(!leaves.is_empty(), "searches on this board evaluate no positions");
    Ok(leaves)
}

impl fmt::Display for ScriptFigures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |speed: &Speed| {
            let cell = |figure: Option<f64>, decimals: usize| {
                figure.map_or_else(String::new, |x| format!("{x:.decimals$}"))
            };
            [
                speed.name.clone(),
                cell(speed.compile_ms, 1),
                cell(speed.compiled_ns, 1),
                cell(speed.rust_ns, 1),
                cell(speed.ratio, 2),
                cell(Some(speed.interpreted_ns), 0),
            ]
        };
        let header = ["script", "compile ms", "compiled ns", "Rust ns", "× Rust", "interpreted ns"];
        let rows: Vec<[String; 6]> = self.scripts.iter().map(row).collect();
        // Only a sample has a twin in Rust, and not every script compiles.
        let filled: Vec<usize> =
            (0..header.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
        let header: Vec<&str> = filled.iter().map(|&at| header[at]).collect();
        let rows =
            rows.iter().map(|row| filled.iter().map(|&at| row[at].clone()).collect::<Vec<_>>());
        f.write_str(&table(&header, rows))?;
        let Some(loops) = &self.loops else { return Ok(()) };
        let [compiled, interpreted] = loops.search_nodes_per_second.map(|rate| rate / 1e6);
        write!(
            f,
            "\n\nloops takes {:.2}× the time of hand-written popcounts ({:.1} ns)\n\
             a search with loops visits {compiled:.1}M nodes/s, {:.0}× the interpreter's {interpreted:.3}M",
            loops.popcounts_ratio, loops.popcounts_ns, loops.search_ratio
        )
    }
}
