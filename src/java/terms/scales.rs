//! `// term scale: 100`, which says that a method multiplies its score before it returns it.

use std::collections::BTreeMap;

use super::comments::{self, Remark};
use crate::analysis::{DataFlow, Effect};
use crate::problem::{Problem, Span};
use crate::program::{INITIALISER, Program, Role};
use crate::syntax::Parsed;
use crate::tree::FunctionId;

/// Far above any scale that leaves a value within an `int`.
const LARGEST: f64 = 1e15;

/// The scale of each method that states one.
pub struct Scales(BTreeMap<FunctionId, f64>);

impl Scales {
    /// `warnings` gains one for each comment that scales nothing.
    pub fn read(file: &Parsed, program: &Program, warnings: &mut Vec<Problem>) -> Self {
        let mut scales = BTreeMap::new();
        for Remark { said, span, .. } in comments::remarks_with(file, "term scale") {
            let scale = said.trim().parse().ok().filter(|&scale| 0.0 < scale && scale <= LARGEST);
            let why = match (scale, method_at(program, span)) {
                (None, _) => "it needs a positive number, as in `// term scale: 100`",
                (_, None) => "it is not inside a method that `evaluatePosition` uses",
                (_, Some(method)) if scales.contains_key(&method) => {
                    "its method has a scale already"
                }
                (Some(scale), Some(method)) => {
                    scales.insert(method, scale);
                    continue;
                }
            };
            warnings.push(Problem::new(span, format!("this scales no term, since {why}")));
        }
        Self(scales)
    }

    /// The product of the scales of a statement's method, and of the methods that lead to it.
    pub fn of_statement(&self, statement: Span, flow: &DataFlow) -> f64 {
        let Some(own) = method_at(flow.program, statement) else { return 1.0 };
        let leads_here = |id: FunctionId| id == own || flow.summaries[id].has(Effect::Calls(own));
        let scales = self.0.iter().filter(|&(&id, _)| leads_here(id));
        scales.map(|(_, scale)| scale).product::<f64>().min(LARGEST)
    }
}

fn method_at(program: &Program, place: Span) -> Option<FunctionId> {
    (INITIALISER + 1..program.functions.len()).find(|&id| {
        let function = &program.functions[id];
        function.role != Role::Library && function.span.range().contains(&place.start)
    })
}
