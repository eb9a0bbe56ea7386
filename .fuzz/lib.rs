//! What the fuzz targets share.

use plylab_engine::rules::{GameKind, RuleOptions, Rules};
use plylab_script::{Backend, Heuristic, MeteredAllocator, Script, Setup, Source};

#[global_allocator]
static ALLOCATOR: MeteredAllocator = MeteredAllocator;

/// Every game, under its usual rules.
pub fn every_game() -> Vec<Rules> {
    let usual = |&kind| Rules::new(RuleOptions { game: Some(kind), ..RuleOptions::default() });
    GameKind::ALL.iter().map(|kind| usual(kind).unwrap()).collect()
}

/// If the script loads and compiles, its machine code must give the interpreter's answers.
pub fn compare_backends(file_name: &str, text: &str) {
    // The length chooses the game, so that any script can seed the corpus as it stands.
    let games = every_game();
    let rules = games.get(text.len() % (2 * games.len())).copied().unwrap_or_default();
    let Ok(script) = Script::load(Source::new(file_name, text), &rules) else { return };
    let prepare = |backend| Heuristic::new(&script, &rules, &Setup { backend, ..Setup::default() });
    let Ok(compiled) = prepare(Backend::Compiled) else { return };
    let interpreted = prepare(Backend::Interpreter).expect("what compiles can be interpreted");
    for (position, ply) in rules.random_positions(1).step_by(17).take(4) {
        let [fast, slow] = [&compiled, &interpreted].map(|heuristic| {
            // Adding zero makes -0.0 and 0.0 one value.
            let value = heuristic.evaluator(position.turn).evaluate(&position, ply);
            value.map(|value| (value + 0.0).to_bits()).ok()
        });
        assert_eq!(fast, slow, "the backends disagree on {}", rules.fen(&position));
        if slow.is_none() {
            // A script that runs into a limit is slow to do so.
            return;
        }
    }
}
