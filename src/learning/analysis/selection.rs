//! Which games to analyse, when there is not time for them all.

use std::collections::HashMap;

use plylab_common::text::Digest;
use plylab_engine::board::Side;

/// The nodes of a sample: about 15 s on two cores.
const SAMPLE_NODES: f64 = 130e6;
/// A sample has this many games even if they take longer.
const FEWEST_GAMES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    /// As many games as take about 20 s.
    Sample,
    Games(u64),
    All,
}

/// A game that could be analysed.
#[derive(Clone)]
pub struct Offer {
    pub number: u64,
    /// The sides to be judged, each with its player's place in a list of names and its score.
    pub sides: Vec<(Side, usize, Option<f64>)>,
    /// In nodes.
    pub cost: f64,
}

/// The games, in the order to analyse them: two losses and then a draw, where wins slip
/// away, and so on, shared equally among the players. Wins come last.
pub fn select(mut offers: Vec<Offer>, amount: Amount, seed: u64) -> Vec<Offer> {
    offers.sort_by_cached_key(|offer| Digest::of(&format!("{seed} {}", offer.number)).number());
    let mut taken = HashMap::new();
    let mut places: Vec<_> =
        offers.into_iter().map(|offer| (place(&offer, &mut taken), offer)).collect();
    places.sort_by_key(|&(place, _)| place);
    let mut spent = 0.0;
    let fits = |&(index, ref offer): &(usize, Offer)| {
        spent += offer.cost;
        match amount {
            Amount::Sample => index < FEWEST_GAMES || spent <= SAMPLE_NODES,
            Amount::Games(games) => (index as u64) < games,
            Amount::All => true,
        }
    };
    places
        .into_iter()
        .map(|(_, offer)| offer)
        .enumerate()
        .take_while(fits)
        .map(|(_, offer)| offer)
        .collect()
}

/// `taken` counts the games so far of each player and kind.
fn place(offer: &Offer, taken: &mut HashMap<(usize, u8), u64>) -> (bool, u64, u8) {
    let kind = |score: Option<f64>| score.map_or(2, |score| (2.0 * score) as u8);
    let worst = offer.sides.iter().map(|&(_, player, score)| (kind(score), player)).min();
    let (kind, player) = worst.unwrap_or_default();
    let count = taken.entry((player, kind)).or_default();
    *count += 1;
    (kind == 2, *count * if kind == 0 { 1 } else { 2 }, kind)
}
