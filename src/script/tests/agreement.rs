//! Compiled code against the interpreter, on random programs and positions.
//!
//! The seeds are fixed, so that a failure is the fault of the change under test. To try others:
//! `PLYLAB_PROGRAMS=0..100000 cargo test -p plylab-script --lib agreement -- --nocapture`

use std::ops::Range;
use std::path::Path;

use super::*;
use crate::positions::from_all_phases;

const BOARDS: [&str; 21] = [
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
    "game=international",
    "game=breakthrough size=6x11",
    "game=othello",
    "game=connect4",
    "game=breakthrough",
    "game=breakthrough size=16x5",
    "game=international size=8",
    "game=international size=12",
    "game=othello size=12",
    "game=connect4 size=4x9",
    "game=connect4 size=10x7",
];
const PROGRAMS: u64 = 400;
const POSITIONS_EACH: usize = 4;
/// The good reasons for a random program not to compile. A pass that fails its verifier is not one.
const REFUSALS: [&str; 3] = ["cannot be compiled", "too long to compile", "a closure cannot use"];

type Board = (Rules, Vec<(Position, u32)>);

#[derive(Debug, Default)]
struct Counts {
    programs: u32,
    not_compiled: u32,
    values: u32,
    errors: u32,
    /// Calls that compiled code gave up on, although the interpreter has a value.
    needless: u32,
}

fn compiled(source: Source, rules: &Rules, setup: &Setup) -> Result<Heuristic, String> {
    let heuristic = Script::load(source, rules)
        .and_then(|script| Heuristic::new(&script, rules, setup))
        .map_err(|error| error.summary())?;
    match heuristic.backend() {
        Backend::Compiled => Ok(heuristic),
        _ => Err(heuristic.warnings()[0].summary()),
    }
}

/// The error describes a disagreement. The program can import `LIBRARY` from `folder`.
fn compare(
    seed: u64,
    text: &str,
    folder: &Path,
    (rules, positions): &Board,
    counts: &mut Counts,
) -> Result<(), String> {
    let switched_off = seed.is_multiple_of(7).then(|| "one".to_owned());
    let setup = Setup { switched_off, ..Setup::default() };
    counts.programs += 1;
    let heuristic = match compiled(Source::at(&folder.join("test.rhai"), text), rules, &setup) {
        Ok(heuristic) => heuristic,
        Err(why) => {
            println!("seed {seed}: {why}");
            counts.not_compiled += 1;
            return if REFUSALS.iter().any(|it| why.contains(it)) { Ok(()) } else { Err(why) };
        }
    };
    for turn in 0..POSITIONS_EACH {
        let (position, ply) = positions[(seed as usize * 31 + turn * 17) % positions.len()];
        let (side, rates) = (Side::BOTH[turn % 2], turn > 1 && heuristic.script().rates_moves());
        let rated = rules.moves(&position).pop().filter(|legal| rates && !legal.is_pass());
        let step = rated.map(|legal| legal.step());
        let question = Question { position, ply, side, step };
        let compiled = heuristic.machine(side).unwrap().answer(&question);
        match (compiled, heuristic.interpret(&question, None)) {
            (Some(compiled), Ok(value)) if compiled.to_bits() == value.to_bits() => {
                counts.values += 1
            }
            (None, Err(_)) => counts.errors += 1,
            (None, Ok(_)) => {
                println!("seed {seed}: gave up needlessly");
                counts.needless += 1;
            }
            (_, wanted) => {
                let (wanted, fen, flags) =
                    (wanted.map_err(|error| error.summary()), rules.fen(&position), rules.flags());
                return Err(format!(
                    "{compiled:?}, not {wanted:?}, for {side} on {fen} {flags:?} at ply {ply}"
                ));
            }
        }
    }
    Ok(())
}

/// The first `count` seeds, unless `PLYLAB_PROGRAMS` gives a range.
pub fn seeds(count: u64) -> Range<u64> {
    let Ok(given) = std::env::var("PLYLAB_PROGRAMS") else { return 0..count };
    let (first, end) = given.split_once("..").expect("PLYLAB_PROGRAMS is a range");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn backends_agree_on_random_programs() {
    let seeds = seeds(PROGRAMS);
    println!("PLYLAB_PROGRAMS={seeds:?}");
    let boards = BOARDS.map(rules_with).map(|rules| (rules, from_all_phases(&rules, 400, 1)));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lib.rhai"), grammar::LIBRARY).unwrap();
    let (mut counts, mut wrong) = (Counts::default(), Vec::new());
    for seed in seeds {
        let board = &boards[seed as usize % boards.len()];
        let text = programs::program(seed, &board.0);
        if let Err(why) = compare(seed, &text, folder.path(), board, &mut counts) {
            println!("seed {seed} is wrong: {why}");
            wrong.push((text.len(), seed, why, text));
        }
    }
    println!("{counts:?}");
    if let Some((_, seed, why, text)) = wrong.iter().min() {
        panic!("{} programs are wrong. The shortest is seed {seed}: {why}\n{text}", wrong.len());
    }
    // Giving up always agrees, so the test is only worth something if that is rare.
    assert!(counts.not_compiled * 40 <= counts.programs, "{counts:?}");
    assert!(counts.needless * 40 <= counts.values, "{counts:?}");
    assert!(counts.values > counts.errors && counts.errors * 100 > counts.values, "{counts:?}");
}
