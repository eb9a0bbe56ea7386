//! What the tests of the searches share: a heuristic in several styles, and ways to run a search.

mod budgets;
mod fixed_depth;
mod tables;
mod traces;

use super::*;
use crate::board::{Position, Side, Squares, Word};
use crate::rules::{Playout, Step};
use crate::testing::rules_with;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Material,
    /// Floats with no pattern, and nothing in common between the two sides' views.
    Noise,
    /// As `Noise`, changing with the ply, and rating moves too.
    NoiseByPly,
    /// Material with a little noise, all multiplied by this.
    Scaled(f64),
    Failing,
}

struct TestEvaluator(Style, Side);

fn noise(position: &Position, salt: u64) -> f64 {
    let limbs = position.top.limbs().chain(position.bottom.limbs()).chain(position.kings.limbs());
    let mixed = limbs
        .fold(salt, |mix, limb| (mix ^ limb).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29));
    (mixed % 41) as f64 / 7.0 - 2.0
}

impl Evaluator for TestEvaluator {
    fn evaluate(&mut self, position: &Position, ply: u32) -> Result<f64, Failure> {
        let count = |side| f64::from(position.pieces(side).count());
        match self.0 {
            Style::Material => Ok(count(self.1) - count(self.1.other())),
            Style::Noise => Ok(noise(position, 0)),
            Style::NoiseByPly => Ok(noise(position, ply.into())),
            Style::Scaled(scale) => {
                Ok(scale * (count(self.1) - count(self.1.other()) + noise(position, 0) / 8.0))
            }
            Style::Failing => Err(Failure::error("broken")),
        }
    }

    fn rates_moves(&self) -> bool {
        self.0 == Style::NoiseByPly
    }

    fn rate_move(&mut self, _: &Position, _: u32, step: Step<Squares>) -> Result<f64, Failure> {
        Ok(f64::from(step.to.bit() % 3 + step.captured.count()))
    }

    fn never_fails(&self) -> bool {
        self.0 != Style::Failing
    }

    fn reads_ply(&self) -> bool {
        self.0 == Style::NoiseByPly
    }
}

fn think(
    playout: &Playout,
    settings: SearchSettings,
    style: Style,
    seed: u64,
    trace: Option<&mut Trace>,
) -> Result<SearchResult, SearchError> {
    let evaluator = Box::new(TestEvaluator(style, playout.position().turn));
    let interrupt = &Interrupt::default();
    let request = SearchRequest { trace, ..SearchRequest::new(playout, interrupt) };
    Engine::new(playout.rules(), settings, evaluator, seed).think(request)
}

fn analyse(playout: &Playout, settings: SearchSettings, style: Style) -> SearchResult {
    think(playout, settings, style, 1, None).unwrap()
}

fn at_depth(algorithm: Algorithm, depth: u32) -> SearchSettings {
    SearchSettings { algorithm, ..SearchSettings::new(Limits::depth(depth)) }
}

fn game(settings: &str, fen: Option<&str>) -> Playout {
    let rules = rules_with(settings);
    Playout::new(rules, fen.map_or(rules.start(), |fen| rules.read_fen(fen).unwrap().position))
}

#[test]
fn a_failing_script_or_a_finished_game_gives_no_move() {
    let settings = at_depth(Algorithm::Fast, 3);
    let failed = think(&game("", None), settings, Style::Failing, 1, None);
    assert!(matches!(failed, Err(SearchError::Script(failure)) if failure.summary() == "broken"));
    let over = think(&game("", Some("B:WK32:B28")), settings, Style::Material, 1, None);
    assert!(matches!(over, Err(SearchError::NoMove)));
}
