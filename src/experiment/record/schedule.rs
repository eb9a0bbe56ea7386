//! Who plays whom from which opening, in each numbered game.
//!
//! Games are numbered by variant, then opening, then pairing, then side. So without a sweep a
//! longer run begins with the shorter one.

use plylab_common::text::choices;
use plylab_engine::board::Side;

use super::Shard;

choices! {
    #[derive(Default)]
    pub enum PairingSystem {
        #[default]
        RoundRobin = "round-robin",
        /// The first player against each other one.
        Gauntlet = "gauntlet",
    }
}

impl PairingSystem {
    /// Who meets whom among so many players, the one listed earlier first.
    pub fn among(self, players: usize) -> Vec<[usize; 2]> {
        let firsts = if self == Self::Gauntlet { 1 } else { players };
        (0..firsts).flat_map(|a| (a + 1..players).map(move |b| [a, b])).collect()
    }
}

/// One scheduled game: who plays whom, from which opening. Its indexes count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixture {
    /// The game's number, counting from 1.
    pub game: u64,
    pub variant: usize,
    pub opening: usize,
    /// An index into the list that [`PairingSystem::among`] gives.
    pub pairing: usize,
    /// The top player, then the bottom one.
    pub players: [usize; 2],
}

impl Fixture {
    /// The number that both games of an opening share, counting from 1.
    pub fn pair(&self) -> u64 {
        self.game.div_ceil(2)
    }

    /// The side of the pairing's first player.
    pub fn first_side(&self) -> Side {
        Side::from_top(self.game % 2 == 1)
    }

    pub fn player(&self, side: Side) -> usize {
        self.players[side.index()]
    }
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pairings: Vec<[usize; 2]>,
    /// How many openings come before each variant, and then how many there are in all.
    openings_before: Vec<u64>,
    /// If set, shards are dealt this many whole pairings at a time, and not single pairs of games.
    group: Option<usize>,
}

impl Schedule {
    /// `openings` gives each variant's count of them.
    pub fn new(pairings: Vec<[usize; 2]>, openings: impl IntoIterator<Item = usize>) -> Self {
        let mut openings_before = vec![0];
        for (variant, count) in openings.into_iter().enumerate() {
            openings_before.push(openings_before[variant] + count as u64);
        }
        Self { pairings, openings_before, group: None }
    }

    /// Keeps each run of `pairings` in one shard, which can then judge them without the others.
    pub fn dealt_in_groups(self, pairings: usize) -> Self {
        Self { group: Some(pairings), ..self }
    }

    /// The games of a shard, `None` being the whole run.
    pub fn games_in(&self, shard: Option<Shard>) -> u64 {
        let Some(shard) = shard else { return self.games() };
        let hands = self.group.map_or(self.games() / 2, |it| (self.pairings.len() / it) as u64);
        shard.share_of(hands) * self.games().checked_div(hands).unwrap_or(0)
    }

    pub fn games(&self) -> u64 {
        2 * self.pairs_before(self.variants())
    }

    fn variants(&self) -> usize {
        self.openings_before.len() - 1
    }

    pub fn openings(&self, variant: usize) -> usize {
        (self.openings_before[variant + 1] - self.openings_before[variant]) as usize
    }

    fn pairs_before(&self, variant: usize) -> u64 {
        self.openings_before[variant] * self.pairings.len() as u64
    }

    /// The game in which a pairing's first player has `side`.
    pub fn fixture(&self, variant: usize, opening: usize, pairing: usize, side: Side) -> Fixture {
        let pair = self.pairs_before(variant) + (opening * self.pairings.len() + pairing) as u64;
        let mut players = self.pairings[pairing];
        players.rotate_left(side.index());
        Fixture { game: 2 * pair + 1 + side.index() as u64, variant, opening, pairing, players }
    }

    pub fn numbered(&self, game: u64) -> Option<Fixture> {
        (1..=self.games()).contains(&game).then(|| {
            let (pair, pairings) = ((game - 1) / 2, self.pairings.len() as u64);
            let round = pair / pairings;
            let variant = self.openings_before.partition_point(|&before| before <= round) - 1;
            let opening = (round - self.openings_before[variant]) as usize;
            self.fixture(
                variant,
                opening,
                (pair % pairings) as usize,
                Side::from_top(game % 2 == 1),
            )
        })
    }

    /// Every game, an opening at a time, so that a run cut short has treated all variants alike.
    pub fn in_playing_order(&self) -> impl Iterator<Item = Fixture> + Send {
        let longest = (0..self.variants()).map(|variant| self.openings(variant)).max();
        (0..longest.unwrap_or(0))
            .flat_map(|opening| (0..self.variants()).map(move |variant| (variant, opening)))
            .filter(|&(variant, opening)| opening < self.openings(variant))
            .flat_map(move |(variant, opening)| {
                (0..self.pairings.len()).flat_map(move |pairing| {
                    Side::BOTH.map(|side| self.fixture(variant, opening, pairing, side))
                })
            })
    }

    /// Whether a game is in a shard, `None` being the whole run.
    ///
    /// Each pairing's openings are dealt in turn, so that a slow player's games are spread evenly.
    pub fn is_in(&self, shard: Option<Shard>, fixture: &Fixture) -> bool {
        if let Some(group) = self.group {
            return shard.is_none_or(|shard| shard.holds((fixture.pairing / group) as u64));
        }
        let place = fixture.pairing * self.openings(fixture.variant) + fixture.opening;
        shard.is_none_or(|shard| shard.holds(self.pairs_before(fixture.variant) + place as u64))
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::seeded;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_gauntlet_is_the_first_players_part_of_a_round_robin() {
        assert_eq!(PairingSystem::RoundRobin.among(3), [[0, 1], [0, 2], [1, 2]]);
        assert_eq!(PairingSystem::Gauntlet.among(3), [[0, 1], [0, 2]]);
    }

    fn schedules() -> impl Strategy<Value = Schedule> {
        (2..6_usize, prop::collection::vec(1..6_usize, 1..4)).prop_map(|(players, counts)| {
            Schedule::new(PairingSystem::RoundRobin.among(players), counts)
        })
    }

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn every_number_is_played_once_and_found_again(schedule in schedules()) {
            let mut played: Vec<_> = schedule.in_playing_order().collect();
            played.sort_by_key(|fixture| fixture.game);
            let numbered: Vec<_> = (0..999).filter_map(|game| schedule.numbered(game)).collect();
            prop_assert_eq!(played.len() as u64, schedule.games());
            prop_assert_eq!(played, numbered);
        }

        #[test]
        fn shards_share_out_whole_pairs_evenly(schedule in schedules(), count in 1..9_u64) {
            let mut dealt = Vec::new();
            for shard in (1..=count).map(|index| Shard { index, count }) {
                let hand = schedule.in_playing_order().filter(|f| schedule.is_in(Some(shard), f));
                let pairs: Vec<u64> = hand.map(|fixture| fixture.pair()).collect();
                prop_assert_eq!(pairs.len() as u64, 2 * shard.share_of(schedule.games() / 2));
                prop_assert!(pairs.chunks(2).all(|both| both[0] == both[1]));
                dealt.extend(pairs.into_iter().step_by(2));
            }
            dealt.sort_unstable();
            prop_assert!(dealt.into_iter().eq(1..=schedule.games() / 2));
        }
    }
}
