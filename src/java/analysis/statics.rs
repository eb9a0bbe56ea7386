//! Where each static field lives: Rhai has constants, but no variables outside a function.

use super::effects::{DataFlow, Effect, Effects, Root};
use crate::program::{INITIALISER, Program};
use crate::tree::{Kind, Node, StaticId};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// A `const`, with the value that it is declared with.
    Constant,
    /// A `const` too, but code that runs as the class loads works out its value.
    Computed,
    /// A field of the record that each call starts with, and passes on as `this`.
    State,
}

/// How long the static fields keep their values.
#[derive(Clone, Copy, PartialEq)]
pub enum Lifetime {
    OneCall,
    ManyCalls,
}

pub struct Statics<'p> {
    pub storage: Vec<Storage>,
    /// Each field's first value, if that needs nothing but constants.
    pub values: Vec<Option<&'p Node>>,
    /// The rest of what runs as the classes load.
    pub loading: Vec<&'p Node>,
}

/// The field that a statement of the initialiser declares, with its value.
fn declared(statement: &Node) -> Option<(StaticId, &Node)> {
    let Kind::Assign { target, value, .. } = &statement.kind else { return None };
    let Kind::Static(id) = target.kind else { return None };
    Some((id, value))
}

impl<'p> Statics<'p> {
    pub fn new(flow: &DataFlow<'p>) -> Self {
        let (program, count) = (flow.program, flow.program.statics.len());
        let statements = program.initialisers();
        let loads =
            |statement| flow.effects(declared(statement).map_or(statement, |found| found.1));
        let effects: Vec<_> = statements.iter().map(loads).collect();
        let (in_loading, in_play) = effects_by_phase(flow);
        let mut statics = Self {
            storage: vec![Storage::State; count],
            values: vec![None; count],
            loading: Vec::new(),
        };
        let everywhere = effects.iter().fold(in_play.clone(), Effects::and);
        let mut candidates = unchanging(program, &effects, &everywhere);
        while let Some(ready) = candidates.iter().position(|&at| statics.is_plain(&effects[at])) {
            let (id, value) =
                declared(&statements[candidates.remove(ready)]).expect("it is a field");
            (statics.storage[id], statics.values[id]) = (Storage::Constant, Some(value));
        }
        let mut so_far = Effects::default();
        for (statement, effects) in statements.iter().zip(&effects) {
            match declared(statement) {
                Some((id, _)) if statics.storage[id] == Storage::Constant => {}
                Some((id, value))
                    if statics.is_plain(effects) && !so_far.touches(Root::Static(id)) =>
                {
                    statics.values[id] = Some(value);
                }
                _ => {
                    statics.loading.push(statement);
                    so_far = so_far.and(&flow.effects(statement));
                }
            }
        }
        for id in so_far.statics() {
            let is_needed =
                in_play.writes(Root::Static(id)) || in_loading.touches(Root::Static(id));
            if statics.storage[id] == Storage::State && !is_needed {
                statics.storage[id] = Storage::Computed;
            }
        }
        statics
    }

    /// Whether code needs nothing but constants.
    fn is_plain(&self, effects: &Effects) -> bool {
        !effects.uses_pool() && effects.statics().all(|id| self.storage[id] == Storage::Constant)
    }

    /// Whether a function needs the record.
    pub fn is_needed_by(&self, summary: &Effects) -> bool {
        summary.uses_pool() || summary.statics().any(|id| self.storage[id] == Storage::State)
    }
}

/// The effects of the functions that run as the classes load, and of those that run later.
fn effects_by_phase(flow: &DataFlow) -> (Effects, Effects) {
    let (entry, summaries) = (flow.program.entry, &flow.summaries);
    let is_loading = |id| summaries[INITIALISER].has(Effect::Calls(id));
    let (mut in_loading, mut in_play) = (Effects::default(), summaries[entry].clone());
    for (id, summary) in summaries.iter().enumerate().filter(|&(id, _)| id != INITIALISER) {
        let total = if is_loading(id) { &mut in_loading } else { &mut in_play };
        *total = std::mem::take(total).and(summary);
    }
    (in_loading, in_play)
}

/// The statements of the initialiser that give a field the only value that it is seen to have.
fn unchanging(program: &Program, effects: &[Effects], everywhere: &Effects) -> Vec<usize> {
    let statements = program.initialisers();
    let is_unchanging = |&at: &usize| {
        let Some((id, value)) = declared(&statements[at]) else { return false };
        // A compile-time constant has its value before anything runs.
        let is_plain = |node: &Node| !node.is_call() && !node.is_allocation();
        let is_early = program.statics[id].is_final && value.descendants().all(is_plain);
        let is_seen_unset = (0..=at).any(|earlier| {
            program.loading[earlier] == program.loading[at]
                && effects[earlier].touches(Root::Static(id))
        });
        !everywhere.writes(Root::Static(id)) && (is_early || !is_seen_unset)
    };
    (0..statements.len()).filter(is_unchanging).collect()
}
