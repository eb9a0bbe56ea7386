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

impl JudgeChoice<'_> {
    /// The judge with the keys that it is to search with.
    pub fn spec(&self, rules: &Rules) -> Result<PlayerSpec> {
        let name = if rules.has_same_board(&Rules::default()) { "master" } else { "champion" };
        let usual = || PlayerSpec { who: Who::Shipped(name.into()), keys: Keys::default() };
        // The usual judge is perfect wherever that can be known.
        let given = self.given.filter(|given| given.who != Who::Perfect);
        let PlayerSpec { who, keys } = given.cloned().unwrap_or_else(usual);
        let mut keys = keys.inherit(&self.conditions.keys);
        ensure!(keys.trace.is_none(), "an analysis makes too many searches to trace");
        if !keys.has_limit() {
            keys.nodes = Some(Judge::nodes_for(self.strongest));
        }
        if rules.properties().has_kings {
            keys.endgames.get_or_insert(Number::Int(usual_pieces(rules).into()));
        }
        Ok(PlayerSpec { who, keys })
    }

    /// A digest of everything that affects its verdicts, so that stored ones can be reused.
    pub fn key(&self, rules: &Rules, lab: &Lab<'_>) -> Result<u64> {
        let judge = self.load(&self.spec(rules)?, *rules, lab)?;
        let script = judge.script().context("the judge must be a script or a shipped heuristic")?;
        let (version, keys) = (env!("CARGO_PKG_VERSION"), judge.config().stated.words().join(" "));
        Ok(Digest::of(&format!("{version} {METHOD} {keys} {}", script.source().digest())).number())
    }

    fn load(&self, spec: &PlayerSpec, rules: Rules, lab: &Lab<'_>) -> Result<Entrant> {
        Loader::new(lab.host, rules, Keys::default(), self.conditions.backend, Venue::Lab)
            .load(spec, &|news| lab.listener.tables(news))
    }

    pub fn prepare(&self, rules: Rules, runner: &Runner, lab: &Lab<'_>) -> Result<Judge> {
        let spec = self.spec(&rules)?;
        let mut quick = spec.clone();
        (quick.keys.depth, quick.keys.nodes) = (Some(Judge::CURVE_DEPTH), None);
        (quick.keys.time, quick.keys.timeout) = (None, None);
        let (judge, quick) = (self.load(&spec, rules, lab)?, self.load(&quick, rules, lab)?);
        lab.warn_of(judge.warnings());
        let wanted = Judge::CURVE_PAIRS as usize;
        let openings = &Openings::auto(rules, rules.start(), 1, wanted)?;
        let sparring =
            Sparring { openings, seen: 0..openings.count(), runner, listener: lab.listener };
        // A game without kings can be solved whole, on a small board.
        let solved = || {
            let perfect =
                self.load(&PlayerSpec { who: Who::Perfect, keys: Keys::default() }, rules, lab);
            Some(perfect.ok()?.perfect()?.oracle.clone())
        };
        let tables = judge.searcher().and_then(|searcher| searcher.oracle.clone());
        let oracle = if rules.properties().has_kings { tables } else { solved().or(tables) };
        Judge::new(&judge, &quick, oracle, &sparring)
    }
}
