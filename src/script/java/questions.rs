//! The fixed list of positions on which a file's static fields are tried.

use plylab_engine::board::{Piece, Position, Side, Word};
use plylab_engine::rules::Rules;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::interpreter::Question;
use crate::positions;

const SEED: u64 = 1;

pub fn questions(rules: &Rules, calls: usize) -> Vec<Question> {
    let mut rng = ChaCha8Rng::seed_from_u64(SEED);
    let mut samples = positions::from_all_phases(rules, calls / 2, SEED);
    // A slow file gets through only the first few, so those must be of every stage too.
    samples.shuffle(&mut rng);
    let mut questions = Vec::new();
    for (index, (position, _)) in samples.into_iter().enumerate() {
        let side = if rng.random() { Side::Top } else { Side::Bottom };
        match index % 4 {
            0 => questions.extend(questions_around(rules, position, side)),
            // Random games seldom have many kings.
            1 => {
                let share = rng.random();
                questions.push(question(crowned(rules, position, || rng.random_bool(share)), side));
            }
            _ => questions.push(question(position, side)),
        }
    }
    questions.into_iter().cycle().take(calls).collect()
}

/// A position, its near neighbours and the position again. A cache whose key leaves out the colour,
/// the side to move or the kings confuses two of them.
fn questions_around(rules: &Rules, position: Position, side: Side) -> Vec<Question> {
    let moved = rules.moves(&position).first().map(|legal| rules.after(&position, legal));
    let passed = Position { turn: position.turn.other(), ..position };
    let passed = Some(passed).filter(|_| !rules.properties().pieces_tell_the_turn());
    let mut is_first = true;
    let with_a_king = crowned(rules, position, || std::mem::take(&mut is_first));
    let neighbours = moved.into_iter().chain(passed).chain([with_a_king]);
    let neighbours = neighbours.filter(|position| positions::is_open(rules, position));
    let asked = [position].into_iter().chain(neighbours).chain([position]);
    asked.map(|asked| question(asked, side)).chain([question(position, side.other())]).collect()
}

fn question(position: Position, side: Side) -> Question {
    Question { position, ply: 0, side, step: None }
}

/// `position`, with a king in place of each man for which `is_chosen` says so.
fn crowned(rules: &Rules, mut position: Position, mut is_chosen: impl FnMut() -> bool) -> Position {
    if rules.kind().properties().has_kings {
        for side in Side::BOTH {
            for square in position.men(side).squares().filter(|_| is_chosen()) {
                position.put(square, Some(Piece { side, king: true }));
            }
        }
    }
    position
}
