//! Which games to analyse, when there is not time for them all.

use std::collections::HashMap;

use plylab_common::text::Digest;
use plylab_engine::board::Side;

use super::record::SideResult;

/// The nodes of a sample: about 15 s on two cores.
const SAMPLE_NODES: f64 = 130e6;
/// A sample may take this many times as long, to hold each kind of result of every player.
const OVERRUN: f64 = 4.0;
/// A sample has this many games even if they take longer: one for each kind of result.
const FEWEST_GAMES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SampleSize {
    /// As many games as take about 20 s.
    Sample,
    Games(u64),
    All,
}

/// A player's place in a list of names, and one kind of its results.
pub type Stratum = (usize, SideResult);

/// A game that could be analysed.
#[derive(Clone)]
pub struct CandidateGame {
    pub number: u64,
    /// The sides to be judged.
    pub sides: Vec<(Side, Stratum)>,
    /// In nodes.
    pub cost: f64,
}

/// A stratified random sample, in the order to analyse it. A longer one begins with a shorter one.
///
/// First comes a game from every stratum, and then each stratum in proportion to its size.
pub fn select(mut offers: Vec<CandidateGame>, amount: SampleSize, seed: u64) -> Vec<CandidateGame> {
    offers.sort_by_cached_key(|offer| Digest::of(&format!("{seed} {}", offer.number)).number());
    let mut ranked: Vec<_> = priorities(&offers).into_iter().zip(offers).collect();
    let worst = |offer: &CandidateGame| offer.sides.iter().map(|&(_, (_, result))| result).min();
    ranked.sort_by(|(a, first), (b, second)| a.total_cmp(b).then(worst(first).cmp(&worst(second))));
    let (mut chosen, mut spent) = (Vec::new(), 0.0);
    for (priority, offer) in ranked {
        spent += offer.cost;
        let budget = if priority == 0.0 { OVERRUN * SAMPLE_NODES } else { SAMPLE_NODES };
        let fits = match amount {
            SampleSize::Sample => chosen.len() < FEWEST_GAMES || spent <= budget,
            SampleSize::Games(games) => (chosen.len() as u64) < games,
            SampleSize::All => true,
        };
        if !fits {
            break;
        }
        chosen.push(offer);
    }
    chosen
}

/// For each game, the share of its stratum that comes before it. The lowest is taken first.
fn priorities(offers: &[CandidateGame]) -> Vec<f64> {
    let mut sizes = HashMap::<Stratum, f64>::new();
    for &(_, stratum) in offers.iter().flat_map(|offer| &offer.sides) {
        *sizes.entry(stratum).or_default() += 1.0;
    }
    let mut seen = HashMap::<Stratum, f64>::new();
    let priority = |offer: &CandidateGame| {
        let shares = offer.sides.iter().map(|&(_, stratum)| {
            let before = seen.entry(stratum).or_default();
            *before += 1.0;
            (*before - 1.0) / sizes[&stratum] / emphasis(offer)
        });
        shares.fold(f64::INFINITY, f64::min)
    };
    offers.iter().map(priority).collect()
}

/// One player's losses and draws teach it the most, so they are sampled more densely. Where both
/// sides are judged, one's loss is the other's win.
fn emphasis(offer: &CandidateGame) -> f64 {
    match offer.sides[..] {
        [(_, (_, SideResult::Loss))] => 3.0,
        [(_, (_, SideResult::Draw))] => 2.0,
        _ => 1.0,
    }
}
