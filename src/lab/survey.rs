//! One pass over the games that `analyse` may choose from.

use std::collections::{BTreeMap, HashMap};

use plylab_engine::board::Side;
use plylab_engine::rules::Rules;
use plylab_learning::analysis::{CandidateGame, PlayedScript, SideResult};

use crate::archive::ArchivedGame;

/// The players of a PDN file are assumed to be as strong as a search of this many nodes a move.
const UNKNOWN_PLAYERS: u64 = 8_000;

/// What must be known of all the games before any is chosen.
#[derive(Default)]
pub struct GameSurvey {
    /// Each with the cost of questioning its scripts, and its count of moves to judge.
    pub offers: Vec<(CandidateGame, u32)>,
    /// By name: its place, and the nodes and the moves of its searches.
    pub players: HashMap<String, (usize, u64, u64)>,
    /// By name, how the games on offer ended for each player that is judged.
    pub results: BTreeMap<String, BTreeMap<SideResult, u64>>,
    /// Those of the first game.
    pub rules: Rules,
    pub has_faults: bool,
}

impl GameSurvey {
    pub fn add(&mut self, ArchivedGame { game, sides }: &ArchivedGame, wanted: Option<&str>) {
        let mut offer = CandidateGame { number: game.number, sides: Vec::new(), cost: 0.0 };
        for ((side, name), script) in Side::BOTH.into_iter().zip(&game.players).zip(sides) {
            let place = self.players.len();
            let (place, nodes, moves) = self.players.entry(name.clone()).or_insert((place, 0, 0));
            script.iter().for_each(|script| {
                (*nodes, *moves) = (*nodes + script.nodes, *moves + script.moves)
            });
            if wanted.is_none_or(|wanted| wanted == name) {
                offer.sides.push((side, (*place, game.result_of(side))));
                offer.cost += script
                    .map_or(0.0, |script| PlayedScript::cost(script.nodes, script.is_compiled));
            }
        }
        let chosen = game.moves.split_ascii_whitespace().count() as u32 - game.opening_plies;
        if chosen > 0 && !offer.sides.is_empty() {
            self.rules = if self.offers.is_empty() { game.rules } else { self.rules };
            let moves = chosen.div_ceil(2) * offer.sides.len() as u32;
            for &(side, (_, result)) in &offer.sides {
                let results = self.results.entry(game.players[side.index()].clone()).or_default();
                *results.entry(result).or_default() += 1;
            }
            self.offers.push((offer, moves));
        }
    }

    /// The nodes a move of the script that searched most.
    pub fn strongest(&self) -> u64 {
        let averages =
            self.players.values().filter_map(|&(_, nodes, moves)| nodes.checked_div(moves));
        averages.max().unwrap_or(UNKNOWN_PLAYERS)
    }

    pub fn priced(&self, nodes_a_move: f64) -> Vec<CandidateGame> {
        let priced = |(offer, moves): &(CandidateGame, u32)| CandidateGame {
            cost: offer.cost + nodes_a_move * f64::from(*moves),
            ..offer.clone()
        };
        self.offers.iter().map(priced).collect()
    }
}
