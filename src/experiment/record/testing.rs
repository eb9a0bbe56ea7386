//! Records made up for tests.

use std::fs;

use plylab_engine::board::Side;
use plylab_engine::rules::{Outcome, Reason, Rules};
use tempfile::TempDir;

use super::{
    EntryStatus, FORMAT, Fixture, GAMES_FILE, GameRecord, Grading, JobRecord, MANIFEST_FILE,
    Manifest, OpeningList, PairingSystem, PlayerRecord, RecordedCost, RowWriter, StudentRecord,
    Target, Variant,
};

/// A round robin of 8×8 draughts with no sweep.
pub fn manifest(names: &[&str], openings: usize) -> Manifest {
    let player = |name: &&str| PlayerRecord {
        name: name.to_string(),
        who: "random".into(),
        keys: Default::default(),
        parameters: Default::default(),
        script: None,
        bot: None,
        fingerprint: Some(name.to_string()),
    };
    let variant = Variant {
        name: String::new(),
        values: Vec::new(),
        rules: Rules::default(),
        openings: OpeningList {
            are_won: false,
            source: "auto".into(),
            fen: None,
            count: openings,
            available: None,
            sha256: "".into(),
        },
        players: names.iter().map(player).collect(),
    };
    Manifest {
        format: FORMAT,
        version: "0.1.0".into(),
        title: "test".into(),
        seed: 1,
        games: 2 * openings as u64,
        pairing: PairingSystem::RoundRobin,
        sprt: None,
        shard: None,
        sweep: Vec::new(),
        variants: vec![variant],
        left_out: Vec::new(),
        warnings: Vec::new(),
        job: None,
        request: None,
    }
}

/// Students who each play 20 to 100 games against `rival`, for 10 marks.
pub fn graded_manifest(students: &[&str], pass: f64) -> Manifest {
    let student = |(player, name): (usize, &&str)| StudentRecord {
        name: name.to_string(),
        status: EntryStatus::Plays { player },
        ..StudentRecord::default()
    };
    let grading = Grading {
        first_games: 20,
        targets: vec![Target { pass, marks: 10.0 }],
        students: (1..).zip(students).map(student).collect(),
        ..Grading::default()
    };
    let games = manifest(&[&["rival"], students].concat(), 50);
    Manifest { pairing: PairingSystem::Gauntlet, job: Some(JobRecord::Grade(grading)), ..games }
}

/// A game that the bottom side resigns after three plies.
pub fn game(fixture: Fixture) -> GameRecord {
    let rules = Rules::default();
    GameRecord {
        fixture,
        start: rules.fen(&rules.start()),
        opening_plies: 2,
        moves: "9-13 22-17 13x22".into(),
        plies: 3,
        outcome: Outcome { winner: Some(Side::Top), reason: Reason::Resigned },
        detail: "=gave \"up\"".into(),
        log: String::new(),
        costs: [
            RecordedCost { nodes: Some(12), evals: Some(7), fallbacks: 0, ms: 0.25 },
            RecordedCost::default(),
        ],
        move_ms: Vec::new(),
    }
}

pub fn games_csv(manifest: &Manifest, games: &[GameRecord]) -> String {
    let writer = RowWriter::new(manifest);
    let rows = games.iter().flat_map(|game| writer.row(game)).collect();
    writer.header() + String::from_utf8(rows).unwrap().as_str()
}

/// A results folder that holds this record and nothing derived.
pub fn folder(manifest: &Manifest, games_csv: impl AsRef<[u8]>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(MANIFEST_FILE), serde_json::to_vec(manifest).unwrap()).unwrap();
    fs::write(folder.path().join(GAMES_FILE), games_csv).unwrap();
    folder
}
