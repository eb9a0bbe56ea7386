//! The sample scripts, against the same logic in Rust. The first five also have recorded values,
//! from Rhai 1.27 with its standard library.

use std::collections::HashMap;

use plylab_engine::testing::rows;

use super::*;
use crate::samples::{SAMPLES, SampleScript};

#[test]
fn samples_give_the_recorded_values() {
    let rules = rules_with("");
    let table: Vec<HashMap<String, String>> =
        rows(include_str!("../../../tests/data/sample_values.csv"));
    for backend in [Backend::Interpreter, Backend::Compiled] {
        for SampleScript { name, text, in_rust } in SAMPLES {
            let heuristic = prepare(text, &rules, &on(backend)).unwrap();
            for row in &table {
                let position = rules.read_fen(&row["fen"]).unwrap().position;
                let side = row["for"].parse().unwrap();
                let values = [heuristic.evaluator(side), in_rust.evaluator(side)]
                    .map(|mut evaluator| evaluator.evaluate(&position, 0).unwrap());
                let recorded = row.get(name).map_or(values[1], |value| value.parse().unwrap());
                assert_eq!(values, [recorded; 2], "{name} {row:?}");
            }
        }
    }
}

#[test]
fn samples_compile_and_agree_on_every_board() {
    let boards = (4..=16).map(|size| format!("size={size}"));
    for settings in boards.chain([3, 8, 11, 16].map(|size| format!("game=hexapawn size={size}"))) {
        let rules = rules_with(&settings);
        let positions = positions::from_all_phases(&rules, 200, 1);
        for SampleScript { name, text, .. } in SAMPLES {
            let heuristic = prepare(text, &rules, &on(Backend::Compiled)).unwrap();
            for (&(position, ply), side) in positions.iter().step_by(41).zip(Side::BOTH.repeat(3)) {
                let question = Question { position, ply, side, step: None };
                let compiled = heuristic.machine(side).unwrap().answer(&question);
                assert_eq!(
                    compiled,
                    heuristic.interpret(&question, None).ok(),
                    "{name} {settings}"
                );
                // `tables` is written for 8×8, and reads past the edge of a smaller board.
                let fits = name != "tables" || rules.geometry().rows() >= 8;
                assert_eq!(compiled.is_some(), fits, "{name} {settings}");
            }
        }
    }
}
