mod agreement;
mod boards;
mod containment;
mod errors;
mod estimates;
mod gradients;
mod grammar;
mod imports;
mod java;
mod language;
mod layers;
mod meaning;
mod programs;
mod punctuation;
mod recipes;
mod reviews;
mod samples;

use interpreter::Question;
use plylab_common::text::Diagnostic;
use plylab_engine::board::{Position, Side, Word};
use plylab_engine::rules::Rules;
use plylab_engine::testing::rules_with;

use super::*;

fn prepare(text: &str, rules: &Rules, setup: &Setup) -> Result<Heuristic, Diagnostic> {
    Heuristic::new(&Script::load(Source::new("test.rhai", text), rules)?, rules, setup)
}

fn on(backend: Backend) -> Setup {
    Setup { backend, ..Setup::default() }
}

/// How a script fails on the start position: compiled if it can be, and interpreted.
#[track_caller]
fn failures(text: &str) -> [Diagnostic; 2] {
    let rules = Rules::default();
    [Backend::Auto, Backend::Interpreter].map(|backend| {
        let heuristic = prepare(text, &rules, &on(backend)).expect(text);
        assert!(!heuristic.never_fails(), "{text}");
        heuristic.evaluator(Side::Top).evaluate(&rules.start(), 0).expect_err(text)
    })
}
