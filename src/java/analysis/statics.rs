//! Where each static field lives: Rhai has constants, but no variables outside a function.

use super::effects::{Effect, Effects, Flow, Root};
use crate::tree::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Storage {
    /// A `const`, with the value that it is declared with.
    Constant,
    /// A `const` too, but taken from the record once the class has loaded.
    Settled,
    /// A field of the record that each call starts with, and passes on as `this`.
    State,
}

pub struct Statics<'p> {
    pub storage: Vec<Storage>,
    /// The value of each constant, and any value that a field of the record can be written with.
    pub values: Vec<Option<&'p Node>>,
    /// The rest of what runs as the classes load.
    pub loading: Vec<&'p Node>,
}

/// The field that a statement of the initialiser declares, with its value.
fn declared(statement: &Node) -> Option<(StaticId, &Node)> {
    match (&statement.op, &statement.parts[..]) {
        (Op::Assign { .. }, [Node { op: Op::Static(id), .. }, value]) => Some((*id, value)),
        _ => None,
    }
}

impl<'p> Statics<'p> {
    pub fn new(flow: &Flow<'p>) -> Self {
        let (program, count) = (flow.program, flow.program.statics.len());
        let statements = &program.functions[INITIALISER].body.parts;
        let loads =
            |statement| flow.effects(declared(statement).map_or(statement, |found| found.1));
        let effects: Vec<_> = statements.iter().map(loads).collect();
        let (in_loading, in_play) = helpers(flow);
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
                statics.storage[id] = Storage::Settled;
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
fn helpers(flow: &Flow) -> (Effects, Effects) {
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
    let statements = &program.functions[INITIALISER].body.parts;
    let is_unchanging = |&at: &usize| {
        let Some((id, value)) = declared(&statements[at]) else { return false };
        // Java works out such a value before anything runs.
        let is_plain = |node: &Node| {
            !matches!(node.op, Op::Call(_) | Op::Native(_) | Op::Items | Op::NewArray)
        };
        let is_early = program.statics[id].is_final && value.descendants().all(is_plain);
        let is_seen_unset = (0..=at).any(|earlier| {
            program.loading[earlier] == program.loading[at]
                && effects[earlier].touches(Root::Static(id))
        });
        !everywhere.writes(Root::Static(id)) && (is_early || !is_seen_unset)
    };
    (0..statements.len()).filter(is_unchanging).collect()
}
