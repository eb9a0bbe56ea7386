//! Finds the static fields that are live when a call starts: those that it may read before it has
//! assigned to them. Only these can carry a value from one call to the next.
//!
//! The answer errs towards live. An assignment inside a branch or a loop counts only there.

use std::collections::BTreeSet;

use super::effects::DataFlow;
use crate::tree::{FunctionId, Kind, Node, StaticId};

type Fields = BTreeSet<StaticId>;

pub fn live_on_entry(flow: &DataFlow) -> BTreeSet<StaticId> {
    let mut liveness = Liveness { flow, summaries: vec![None; flow.program.functions.len()] };
    liveness.summary(flow.program.entry).live
}

/// What a call of one function does to the static fields.
#[derive(Clone, Default)]
struct Summary {
    live: Fields,
    /// The fields that it has assigned to, whichever way it returns. `None` until a way is found.
    assigned: Option<Fields>,
}

impl Summary {
    fn add_return(&mut self, assigned: &Fields) {
        let so_far = self.assigned.get_or_insert_with(|| assigned.clone());
        so_far.retain(|field| assigned.contains(field));
    }
}

struct Liveness<'f, 'p> {
    flow: &'f DataFlow<'p>,
    summaries: Vec<Option<Summary>>,
}

impl Liveness<'_, '_> {
    fn summary(&mut self, function: FunctionId) -> Summary {
        if let Some(known) = &self.summaries[function] {
            return known.clone();
        }
        // A recursive call is assumed to read every field that the function mentions.
        let mentioned = self.flow.summaries[function].statics().collect();
        self.summaries[function] = Some(Summary { live: mentioned, assigned: None });
        let (mut summary, mut assigned) = (Summary::default(), Fields::new());
        self.visit(&self.flow.program.functions[function].body, &mut assigned, &mut summary);
        summary.add_return(&assigned);
        self.summaries[function].insert(summary).clone()
    }

    /// `assigned` has the fields that the function has surely assigned to by this point.
    fn visit(&mut self, node: &Node, assigned: &mut Fields, summary: &mut Summary) {
        if let Kind::Assign { target, value, .. } = &node.kind
            && let Kind::Static(field) = target.kind
            && !value.reads_old()
        {
            self.visit(value, assigned, summary);
            assigned.insert(field);
            return;
        }
        for child in node.children() {
            if may_skip_children(node) {
                self.visit(child, &mut assigned.clone(), summary);
            } else {
                self.visit(child, assigned, summary);
            }
        }
        match node.kind {
            Kind::Static(field) if !assigned.contains(&field) => _ = summary.live.insert(field),
            Kind::Call { function, .. } => {
                let callee = self.summary(function);
                summary.live.extend(callee.live.difference(assigned));
                assigned.extend(callee.assigned.into_iter().flatten());
            }
            Kind::Return(_) => summary.add_return(assigned),
            _ => {}
        }
    }
}

/// Whether the code after `node` can run although part of `node` has not.
fn may_skip_children(node: &Node) -> bool {
    node.loop_label().is_some()
        || matches!(
            node.kind,
            Kind::And { .. }
                | Kind::Or { .. }
                | Kind::Conditional { .. }
                | Kind::If { .. }
                | Kind::Labelled { .. }
                | Kind::Switch { .. }
                | Kind::Try { .. }
        )
}
