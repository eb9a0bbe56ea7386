//! How many openings there are to be had, which bounds how long a match can go on.

use plylab_experiment::ballots;
use plylab_experiment::record::{Manifest, Variant};

/// From its usual start, a board with this many squares has over ten thousand random openings.
const ROOMY_SQUARES: u32 = 18;

#[derive(Debug)]
pub enum OpeningSupply {
    Plenty,
    /// Every game begins from the same position.
    Start,
    /// This many in all, those played among them.
    Only(u64),
    /// This file, board or position gave as many as were asked of it, and the rest were not counted.
    Unknown(String),
}

impl OpeningSupply {
    pub fn of(Variant { rules, openings, .. }: &Variant, manifest: &Manifest) -> Self {
        if let Some(all) = openings.available {
            return Self::Only(all as u64);
        }
        let count = openings.count as u64;
        match openings.source.as_str() {
            "start" => Self::Start,
            _ if 2 * count < manifest.games => Self::Only(count),
            "ballots" => Self::Only(ballots().count() as u64),
            "auto" if openings.fen.is_some() => Self::Unknown("this position".into()),
            "auto" if rules.geometry().square_count() >= ROOMY_SQUARES => Self::Plenty,
            "auto" => Self::Unknown("this board".into()),
            _ if openings.are_won => Self::Unknown("this board".into()),
            file => Self::Unknown(file.into()),
        }
    }
}
