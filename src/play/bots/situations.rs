//! The kinds of position that bots get wrong. Each is a test of the legal moves, and an example is
//! looked for in random games, so a game has just those that its rules give rise to.

use plylab_engine::board::{Position, Side, Word};
use plylab_engine::games::MoveStyle;
use plylab_engine::rules::{Move, Playout, Rules};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// The random games that are looked through, and the plies of each.
const GAMES: usize = 200;
const PLIES: u32 = 300;

type Test = fn(&Choice<'_>) -> bool;

/// Most ask that every legal move be of their kind, so that a bot cannot avoid the difficulty.
const KINDS: [(&str, Test); 16] = [
    ("the first move", |it| it.playout.plies() < 2),
    ("a forced capture", |it| it.all(Move::is_capture)),
    ("a multiple jump", |it| it.all(|legal| legal.path().len() > 2)),
    ("a jump that branches", |it| it.branches()),
    ("the duty to take the most", |it| it.forbids_a_shorter_capture()),
    ("crowning", |it| it.all(|legal| it.crowns(legal))),
    ("a jump that ends by crowning", |it| it.all(|legal| it.stops_to_crown(legal))),
    ("a king's move", |it| it.all(|legal| it.is_by_king(legal) && !legal.is_capture())),
    ("a king's capture", |it| it.all(|legal| it.is_by_king(legal) && legal.is_capture())),
    ("one legal move", |it| matches!(it.moves, [only] if !only.is_capture() && !only.is_pass())),
    ("a pass", |it| it.all(Move::is_pass)),
    ("a turn after a pass", |it| it.playout.moves().last().is_some_and(Move::is_pass)),
    ("a full column", |it| it.has_full_column()),
    ("a win in one", |it| it.moves.iter().any(|legal| it.is_won_by(it.side(), &it.after(legal)))),
    ("a lost position", |it| it.moves.len() > 1 && it.all(|legal| it.loses(legal))),
    ("the last ply", |it| it.playout.plies_left() == Some(1)),
];

/// A game so far, in which the bot is to move.
#[derive(Clone, Debug)]
pub struct Situation {
    /// Such as "a multiple jump".
    pub name: &'static str,
    pub playout: Playout,
}

impl Situation {
    /// Whether every move loses at once, so that a bot may as well resign.
    pub fn is_lost(&self) -> bool {
        let choice = Choice { playout: &self.playout, moves: &self.playout.legal_moves() };
        choice.all(|legal| choice.loses(legal))
    }
}

/// The earliest example that is found of each kind, for each side.
pub fn situations(start: &Playout, seed: u64) -> Vec<Situation> {
    let mut found: [[Option<Playout>; 2]; KINDS.len()] = Default::default();
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    for _ in 0..GAMES {
        let mut playout = start.clone();
        while playout.outcome().is_none() && playout.plies() < PLIES {
            let moves = playout.legal_moves();
            let choice = Choice { playout: &playout, moves: &moves };
            for ((_, arises), examples) in KINDS.iter().zip(&mut found) {
                let example = &mut examples[choice.side().index()];
                if example.as_ref().is_none_or(|it| playout.plies() < it.plies()) && arises(&choice)
                {
                    *example = Some(playout.clone());
                }
            }
            playout.play(moves.choose(&mut rng).expect("the game is not over").clone());
        }
    }
    let each = KINDS.into_iter().zip(found).flat_map(|((name, _), examples)| {
        examples.into_iter().flatten().map(move |playout| Situation { name, playout })
    });
    each.collect()
}

/// A position with its legal moves.
struct Choice<'a> {
    playout: &'a Playout,
    moves: &'a [Move],
}

impl Choice<'_> {
    fn rules(&self) -> &Rules {
        self.playout.rules()
    }

    fn side(&self) -> Side {
        self.playout.position().turn
    }

    fn all(&self, test: impl Fn(&Move) -> bool) -> bool {
        self.moves.iter().all(test)
    }

    fn after(&self, legal: &Move) -> Position {
        self.rules().after(self.playout.position(), legal)
    }

    fn is_by_king(&self, legal: &Move) -> bool {
        legal.path().first().is_some_and(|&from| self.playout.position().kings.contains(from))
    }

    fn crowns(&self, legal: &Move) -> bool {
        let is_king = |&to| self.after(legal).kings.contains(to);
        !self.is_by_king(legal) && legal.path().last().is_some_and(is_king)
    }

    /// The new king could jump on, but its move is over.
    fn stops_to_crown(&self, legal: &Move) -> bool {
        let could_jump = |&to| self.rules().jumpers(&self.after(legal), self.side()).contains(to);
        legal.is_capture() && self.crowns(legal) && legal.path().last().is_some_and(could_jump)
    }

    /// Two captures begin with the same jump.
    fn branches(&self) -> bool {
        let first_jumps: Vec<_> = self.moves.iter().filter_map(|it| it.path().get(..2)).collect();
        self.all(Move::is_capture)
            && (1..first_jumps.len())
                .any(|place| first_jumps[..place].contains(&first_jumps[place]))
    }

    /// Without the pieces that must capture, another piece would have a capture.
    fn forbids_a_shorter_capture(&self) -> bool {
        if !self.rules().properties().must_take_most || !self.all(Move::is_capture) {
            return false;
        }
        let mut without = *self.playout.position();
        self.moves.iter().for_each(|legal| without.put(legal.path()[0], None));
        self.rules().must_capture(&without)
    }

    fn has_full_column(&self) -> bool {
        self.rules().properties().move_style == MoveStyle::Drop
            && self.moves.len() < self.rules().geometry().columns() as usize
    }

    fn is_won_by(&self, side: Side, position: &Position) -> bool {
        self.rules().outcome(position).is_some_and(|outcome| outcome.winner == Some(side))
    }

    /// The game is lost after this move, or after the right reply.
    fn loses(&self, legal: &Move) -> bool {
        let (next, opponent) = (self.after(legal), self.side().other());
        let wins = |reply: &Move| self.is_won_by(opponent, &self.rules().after(&next, reply));
        self.is_won_by(opponent, &next) || self.rules().moves(&next).iter().any(wins)
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::testing::rules_with;

    use super::*;

    /// The kinds that both sides meet.
    fn met(settings: &str) -> Vec<&'static str> {
        let rules = rules_with(settings);
        let found = situations(&Playout::new(rules, rules.start()), 1);
        assert!(found.iter().all(|it| it.playout.outcome().is_none()));
        found.windows(2).filter(|two| two[0].name == two[1].name).map(|two| two[0].name).collect()
    }

    #[test]
    fn each_game_has_the_situations_of_its_own_rules() {
        for (settings, has, lacks) in [
            ("game=draughts", &["a multiple jump", "crowning", "a king's capture"][..], "a pass"),
            ("game=draughts", &["a forced capture", "one legal move"], "the duty to take the most"),
            ("game=international size=8", &["the duty to take the most"], "a full column"),
            ("game=othello size=6", &["a pass", "a turn after a pass"], "a forced capture"),
            ("game=connect4", &["a full column", "a win in one", "a lost position"], "crowning"),
            ("game=hexapawn size=4", &["one legal move", "a lost position"], "a multiple jump"),
        ] {
            let met = met(settings);
            assert!(has.iter().all(|name| met.contains(name)), "{settings}: {met:?}");
            assert!(!met.contains(&lacks), "{settings}: {met:?}");
        }
    }
}
