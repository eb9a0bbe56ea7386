//! The options that several jobs share.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_common::limits;
use plylab_common::text::parse_whole;
use plylab_engine::board::BoardSize;
use plylab_engine::rules::{Captures, Ending, GameKind, RuleOptions, Rules};
use plylab_engine::search::Algorithm;
use plylab_experiment::record::PairingSystem;
use plylab_experiment::{Conditions, Listener, OpeningSource, Settings, parse_games, parse_sprt};
use plylab_play::confine::Memory;
use plylab_play::{Keys, OnError, Pacing};
use plylab_script::{Backend, Number};
use serde::Serialize;

use super::reuse::ReuseOptions;

/// The game, its start, and what else holds for every command.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize)]
#[command(next_help_heading = "Shared options")]
pub struct GameOptions {
    #[arg(long, global = true, help = game_help())]
    pub game: Option<GameKind>,
    /// Side of the board, or columns and rows as in 7x6 [default: the game's usual board]
    #[arg(long, global = true, value_name = "N")]
    pub size: Option<BoardSize>,
    /// Rows of men a side, in a game that starts with rows [default: the game's usual number]
    #[arg(long, global = true, value_name = "N", value_parser = |n: &str| parse_whole("rows", n, 1..=limits::ROWS))]
    pub rows: Option<u8>,
    /// forced or optional [default: forced]
    #[arg(long, global = true, value_name = "RULE")]
    pub captures: Option<Captures>,
    /// standard (draws by repetition) or competition (a piece count) [default: standard]
    #[arg(long, global = true)]
    pub ending: Option<Ending>,
    /// The ply at which the competition ending counts pieces [default: 100]
    #[arg(long, global = true, value_name = "N", value_parser = plies)]
    pub max_plies: Option<u32>,
    /// Plies with no capture and no man's move that draw [default: 80, or 50 in international]
    #[arg(long, global = true, value_name = "N", value_parser = plies)]
    pub quiet_plies: Option<u32>,
    /// Start from this position, such as B:W21,22,K5:B1-12
    #[arg(long, global = true)]
    pub fen: Option<String>,
    /// Fixes the openings and how ties are broken [default: 1]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// auto, compiled (refuse a script that does not compile) or interpreter
    #[arg(long, global = true, default_value = "auto")]
    pub backend: Backend,
    /// Run your own listed bots unconfined, and a class's where this system cannot confine them
    #[arg(long, global = true)]
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub trust: bool,
}

fn game_help() -> String {
    let names: Vec<_> = GameKind::ALL.iter().map(|kind| kind.name()).collect();
    format!("One of {} [default: {}]", names.join(", "), GameKind::default())
}

fn plies(given: &str) -> Result<u32> {
    Ok(parse_whole("plies", given, 1..=limits::GAME_PLIES)?)
}

impl GameOptions {
    pub fn rule_options(&self) -> RuleOptions {
        let Self { game, size, rows, captures, ending, max_plies, quiet_plies, .. } = *self;
        RuleOptions { game, size, rows, captures, ending, max_plies, quiet_plies }
    }

    /// The rules, with a warning of any option that changes nothing in them.
    pub fn rules(&self, listener: &dyn Listener) -> Result<Rules> {
        let rules = Rules::new(self.rule_options())?;
        let has_options = self.captures.is_some()
            || self.ending.is_some()
            || self.max_plies.or(self.quiet_plies).is_some();
        if has_options && !rules.properties().has_rule_options {
            let kind = rules.kind();
            listener.warn(&format!(
                "{kind} has one ending and no forced captures, so those flags change nothing"
            ));
        } else if self.max_plies.is_some() && rules.ply_limit().is_none() {
            listener.warn("--max-plies counts only with --ending competition");
        }
        Ok(rules)
    }

    pub fn conditions(&self) -> Conditions {
        Conditions {
            rules: self.rule_options(),
            fen: self.fen.clone(),
            seed: self.seed,
            backend: self.backend,
            trust: self.trust,
            ..Conditions::default()
        }
    }
}

/// Player keys, set for all players.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
#[command(next_help_heading = "Search options (for all players)")]
pub struct SearchOptions {
    /// Plies to look ahead [default: 6, if there is no other limit]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = key("depth", |keys| keys.depth))]
    pub depth: Option<u32>,
    /// Positions to visit for each move
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = key("nodes", |keys| keys.nodes))]
    pub nodes: Option<u64>,
    /// How long to think about each move, such as 50ms or 5s
    #[arg(long, value_parser = key("time", |keys| keys.get("time")))]
    pub time: Option<String>,
    /// A move that takes longer forfeits; or none
    #[arg(long, value_name = "TIME", value_parser = key("timeout", |keys| keys.get("timeout")))]
    pub timeout: Option<String>,
    /// Time for the whole game, and what each move adds to it, such as 2m or 1m+1s
    #[arg(long, value_name = "BANK[+INCREMENT]", value_parser = key("clock", |keys| keys.get("clock")))]
    pub clock: Option<String>,
    /// How a script spends its clock: adaptive, or an even share on each move [default: adaptive]
    #[arg(long, value_name = "HOW")]
    pub pacing: Option<Pacing>,
    /// Random games that mcts plays for each move [default: 1000, if there is no other limit]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = key("playouts", |keys| keys.playouts))]
    pub playouts: Option<u32>,
    /// How much mcts favours the moves that it has tried least [default: 0.7]
    #[arg(long, value_name = "C", allow_negative_numbers = true, value_parser = key("exploration", |keys| keys.exploration))]
    pub exploration: Option<Number>,
    /// Search at most this many moves in each position
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = key("width", |keys| keys.width))]
    pub width: Option<u32>,
    /// minimax, alphabeta or fast [default: fast, or alphabeta with a trace or a figure]
    #[arg(long, value_name = "NAME", value_parser = key("algorithm", |keys| keys.algorithm))]
    pub algorithm: Option<Algorithm>,
    /// Play on past the depth while a capture is forced [default: true]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", value_parser = key("quiescence", |keys| keys.quiescence))]
    pub quiescence: Option<bool>,
    /// Break ties by the seed; false takes the first best move [default: true]
    #[arg(long, value_name = "BOOL", value_parser = key("shuffle", |keys| keys.shuffle))]
    pub shuffle: Option<bool>,
    /// Know every position of up to N pieces, from endgame tables [default: 0, or 4 for perfect]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = key("endgames", |keys| keys.endgames))]
    pub endgames: Option<Number>,
    /// When a script's call fails: forfeit, or use the example's value [default: example for Java, else forfeit]
    #[arg(long, value_name = "forfeit|example")]
    pub on_error: Option<OnError>,
    /// The course's own classes, for java: bots: folders and jars, joined as in CLASSPATH
    #[arg(long, value_name = "PATHS")]
    pub classpath: Option<String>,
    /// The most memory that a bot may take, such as 500MB [default: 1GB for a class's bots]
    #[arg(long, value_name = "SIZE")]
    pub memory: Option<Memory>,
    /// Write every search to this file, as a tree
    #[arg(long, value_name = "FILE")]
    pub trace: Option<String>,
}

/// Reads a flag's value as the player key of the same name is read.
pub(super) fn key<T>(
    name: &'static str,
    get: fn(&Keys) -> Option<T>,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |given| {
        let mut keys = Keys::default();
        keys.set_key(name, given).map_err(|error| format!("{error:#}"))?;
        get(&keys).ok_or_else(|| format!("it is no value for {name}"))
    }
}

/// The keys of some options whose fields are all named as keys are.
pub(super) fn keys_of(options: &impl Serialize) -> Result<Keys> {
    let (mut keys, fields) = (Keys::default(), serde_json::to_value(options)?);
    for (key, value) in fields.as_object().into_iter().flatten() {
        match value.as_str() {
            Some(text) => keys.set(key, text)?,
            None if value.is_null() => {}
            None => keys.set(key, &value.to_string())?,
        }
    }
    Ok(keys)
}

impl SearchOptions {
    pub fn keys(&self) -> Result<Keys> {
        keys_of(self)
    }

    pub fn trace_file(&self) -> Option<PathBuf> {
        self.trace.as_deref().map(|file| file.trim().into())
    }
}

/// Under `run`, each of these overrides the file.
#[derive(Clone, Debug, Default, clap::Args, Serialize)]
pub struct ExperimentOptions {
    /// Games in each pairing; even, since each opening is played from both sides [default: 312]
    #[arg(long, value_name = "N", value_parser = parse_games, allow_negative_numbers = true)]
    pub games: Option<u64>,
    /// auto, ballots, start, endgames, or a file of PDN games or FENs [default: auto]
    #[arg(long, value_name = "X")]
    pub openings: Option<String>,
    /// round-robin, or gauntlet: the first player against each other one [default: round-robin]
    #[arg(long, value_name = "X")]
    pub pairing: Option<PairingSystem>,
    /// Play it all for each value of a key, such as depth=2,4,6 or mine.KING=2,3; once for each key
    #[arg(long, value_name = "KEY=A,B,C")]
    pub sweep: Vec<String>,
    /// Leave out, and list, players that do not load
    #[arg(long)]
    pub skip_broken: bool,
    /// Stop once it is decided whether the first player leads by ELO0 or by ELO1
    #[arg(long, value_name = "ELO0,ELO1", value_parser = checked_by(parse_sprt), allow_hyphen_values = true)]
    pub sprt: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub reuse: ReuseOptions,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

impl ExperimentOptions {
    /// Lays all but the search options over `settings`.
    pub(super) fn apply(&self, settings: &mut Settings) -> Result<()> {
        if let Some(openings) = &self.openings {
            settings.openings = OpeningSource::parse(openings, Path::new(""))?;
            settings.places.remove("openings");
        }
        if let Some(games) = self.games {
            settings.games = games;
            settings.places.remove("games");
        }
        if let Some(bounds) = &self.sprt {
            settings.sprt = Some(parse_sprt(bounds)?);
            settings.places.remove("sprt");
        }
        settings.pairing = self.pairing.unwrap_or(settings.pairing);
        settings.reuse = self.reuse.reuse();
        settings.skip_broken |= self.skip_broken;
        settings.add_sweeps(&self.sweep)
    }
}

/// For a value with a syntax of its own, such as `2/8`. The request keeps it as it was typed.
pub(super) fn checked_by<T>(
    parse: fn(&str) -> Result<T>,
) -> impl Fn(&str) -> Result<String> + Clone {
    move |given| parse(given).map(|_| given.to_owned())
}
