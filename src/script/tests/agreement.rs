//! Compiled code against the interpreter, on random programs and positions.
//!
//! `PLYLAB_PROGRAMS=0..100000 cargo test --lib agreement -- --nocapture` tries more seeds.

use super::*;
use crate::script::positions::from_all_phases;

const BOARDS: [&str; 10] = [
    "",
    "",
    "captures=optional",
    "size=4",
    "size=7",
    "size=10",
    "size=13",
    "game=hexapawn size=3",
    "game=hexapawn size=6",
    "game=hexapawn size=9",
];
const POSITIONS_EACH: usize = 4;

#[derive(Debug, Default)]
struct Tally {
    programs: u32,
    not_compiled: u32,
    values: u32,
    errors: u32,
    /// Calls that compiled code gave up on, although the interpreter has a value.
    needless: u32,
}

fn compare(seed: u64, rules: &Rules, positions: &[(Position, u32)], tally: &mut Tally) {
    let text = programs::program(seed);
    let switched_off = seed.is_multiple_of(7).then(|| "one".to_owned());
    let heuristic = prepare(&text, rules, &Setup { switched_off, ..Setup::default() })
        .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{text}"));
    tally.programs += 1;
    if heuristic.backend() != Backend::Compiled {
        tally.not_compiled += 1;
        return println!("seed {seed}: {:?}", heuristic.warnings());
    }
    for turn in 0..POSITIONS_EACH {
        let (position, ply) = positions[(seed as usize * 31 + turn * 17) % positions.len()];
        let (side, rates) = (Side::BOTH[turn % 2], turn > 1 && heuristic.script().rates_moves());
        let step = rules.moves(&position).last().filter(|_| rates).map(|legal| legal.step());
        let question = Question { position, ply, side, step };
        let compiled = heuristic.machine(side).unwrap().answer(&question);
        match (compiled, heuristic.interpret(&question, None)) {
            (Some(compiled), Ok(value)) if compiled.to_bits() == value.to_bits() => {
                tally.values += 1
            }
            (None, Err(_)) => tally.errors += 1,
            (None, Ok(_)) => {
                println!("seed {seed}: gave up needlessly");
                tally.needless += 1;
            }
            (_, wanted) => panic!(
                "seed {seed}: {compiled:?}, not {wanted:?}, for {side} on {} {:?} at ply {ply}\n{text}",
                rules.fen(&position),
                rules.flags()
            ),
        }
    }
}

#[test]
fn backends_agree_on_random_programs() {
    let seeds = std::env::var("PLYLAB_PROGRAMS").unwrap_or_else(|_| "0..400".to_owned());
    let (first, end) = seeds.split_once("..").expect("PLYLAB_PROGRAMS is a range");
    let boards = BOARDS.map(rules_with).map(|rules| (rules, from_all_phases(&rules, 400, 1)));
    let mut tally = Tally::default();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let (rules, positions) = &boards[seed as usize % boards.len()];
        compare(seed, rules, positions, &mut tally);
    }
    println!("{tally:?}");
    // Giving up always agrees, so the test is only worth something if that is rare.
    assert!(tally.not_compiled * 100 <= tally.programs, "{tally:?}");
    assert!(tally.needless * 100 <= tally.values, "{tally:?}");
    assert!(tally.values > tally.errors && tally.errors * 50 > tally.values, "{tally:?}");
}
