//! The judge of an analysis, on each board that its games are played on.

use anyhow::{Context, Result, ensure};
use plylab_common::text::Digest;
use plylab_engine::endgames::usual_pieces;
use plylab_engine::rules::Rules;
use plylab_experiment::{Openings, Runner};
use plylab_learning::analysis::Judge;
use plylab_learning::pipeline::Sparring;
use plylab_play::{Entrant, Keys, Loader, PlayerSpec, Venue, Who};
use plylab_script::Number;

use super::{Conditions, Lab};

/// Raised when a review is made in a new way, so that stored ones are made again.
const METHOD: u32 = 2;

pub struct JudgeChoice<'a> {
    pub given: Option<&'a PlayerSpec>,
    /// The nodes a move of the strongest player to be judged.
    pub strongest: u64,
    pub conditions: &'a Conditions,
}

/// Whether the game's endings go round in circles, so that only tables can tell who wins them.
pub fn needs_tables(rules: &Rules) -> bool {
    rules.properties().has_endgame_tables && rules.properties().positions_repeat
}

impl Lab<'_> {
    /// The last of the game's shipped heuristics that plays on this board.
    fn strongest(&self, rules: &Rules) -> Result<PlayerSpec> {
        let found = self.host.library.strongest(rules);
        let found =
            found.with_context(|| format!("no shipped heuristic plays {rules}; give --judge"))?;
        Ok(PlayerSpec { who: Who::Shipped(found.name.into()), keys: Keys::default() })
    }
}

impl JudgeChoice<'_> {
    /// The judge with the keys that it is to search with.
    pub fn spec(&self, rules: &Rules, lab: &Lab<'_>) -> Result<PlayerSpec> {
        // The usual judge is perfect wherever that can be known.
        let given = self.given.filter(|given| given.who != Who::Perfect);
        let PlayerSpec { who, keys } = given.cloned().map_or_else(|| lab.strongest(rules), Ok)?;
        ensure!(who != Who::Mcts, Who::MCTS_HAS_NO_HEURISTIC);
        let mut keys = keys.inherit(&self.conditions.keys);
        ensure!(keys.trace.is_none(), "an analysis makes too many searches to trace");
        if !keys.has_limit() {
            keys.nodes = Some(Judge::nodes_for(self.strongest));
        }
        if needs_tables(rules) {
            keys.endgames.get_or_insert(Number::Int(usual_pieces(rules).into()));
        }
        Ok(PlayerSpec { who, keys })
    }

    /// A digest of everything that affects its verdicts, so that stored ones can be reused.
    pub fn key(&self, rules: &Rules, lab: &Lab<'_>) -> Result<u64> {
        let judge = self.load(&self.spec(rules, lab)?, *rules, lab)?;
        let script = judge.script().context("the judge must be a script or a shipped heuristic")?;
        let (version, keys) = (env!("CARGO_PKG_VERSION"), judge.config().stated.words().join(" "));
        Ok(Digest::of(&format!("{version} {METHOD} {keys} {}", script.source().digest())).number())
    }

    fn load(&self, spec: &PlayerSpec, rules: Rules, lab: &Lab<'_>) -> Result<Entrant> {
        Loader::new(lab.host, rules, Keys::default(), self.conditions.backend, Venue::Lab)
            .load(spec, &|news| lab.listener.tables(news))
    }

    pub fn prepare(&self, rules: Rules, runner: &Runner, lab: &Lab<'_>) -> Result<Judge> {
        let spec = self.spec(&rules, lab)?;
        let mut quick = spec.clone();
        (quick.keys.depth, quick.keys.nodes) = (Some(Judge::CURVE_DEPTH), None);
        (quick.keys.time, quick.keys.timeout, quick.keys.clock) = (None, None, None);
        let (judge, quick) = (self.load(&spec, rules, lab)?, self.load(&quick, rules, lab)?);
        lab.warn_of(judge.warnings());
        let wanted = Judge::CURVE_PAIRS as usize;
        let openings = &Openings::auto(rules, rules.start(), 1, wanted)?;
        let sparring =
            Sparring { openings, seen: 0..openings.count(), runner, listener: lab.listener };
        // Some games can be solved whole on a small board, and others near their end.
        let solved = || {
            let perfect =
                self.load(&PlayerSpec { who: Who::Perfect, keys: Keys::default() }, rules, lab);
            Some(perfect.ok()?.perfect()?.oracle.clone())
        };
        let tables = judge.searcher().and_then(|searcher| searcher.oracle.clone());
        let oracle = if needs_tables(&rules) { tables } else { solved().or(tables) };
        Judge::new(&judge, &quick, oracle, &sparring)
    }
}
