//! Counts move sequences: the usual test of a move generator, and of its speed.

use crate::games::{BitboardGame, Bitboards, MoveSink, Step};

/// How many sequences of exactly `depth` moves there are.
pub fn perft<G: BitboardGame>(game: &G, board: &Bitboards<G::Word>, depth: u32) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("popcnt")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
    {
        // SAFETY: the processor has just been seen to have every feature that this enables.
        return unsafe { with_bit_instructions(game, board, depth) };
    }
    portable(game, board, depth)
}

fn portable<G: BitboardGame>(game: &G, board: &Bitboards<G::Word>, depth: u32) -> u64 {
    count_sequences(game, board, depth, |child| portable(game, child, depth - 1))
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "popcnt,bmi1,bmi2")]
fn with_bit_instructions<G: BitboardGame>(game: &G, board: &Bitboards<G::Word>, depth: u32) -> u64 {
    count_sequences(game, board, depth, |child| with_bit_instructions(game, child, depth - 1))
}

#[inline(always)]
fn count_sequences<G: BitboardGame>(
    game: &G,
    board: &Bitboards<G::Word>,
    depth: u32,
    deeper: impl Fn(&Bitboards<G::Word>) -> u64,
) -> u64 {
    match depth {
        0 => 1,
        1 => game.count(board),
        2 => sum_over_children(
            game,
            board,
            #[inline(always)]
            |child| game.count(child),
        ),
        _ => sum_over_children(game, board, deeper),
    }
}

#[inline(always)]
fn sum_over_children<G: BitboardGame>(
    game: &G,
    board: &Bitboards<G::Word>,
    count: impl Fn(&Bitboards<G::Word>) -> u64,
) -> u64 {
    let mut sum = ChildSum { game, board, count, total: 0 };
    game.generate(board, &mut sum);
    sum.total
}

/// Visits each move as it is generated, so that no list is built.
struct ChildSum<'a, G: BitboardGame, F> {
    game: &'a G,
    board: &'a Bitboards<G::Word>,
    count: F,
    total: u64,
}

impl<G: BitboardGame, F: Fn(&Bitboards<G::Word>) -> u64> MoveSink<G::Word> for ChildSum<'_, G, F> {
    #[inline(always)]
    fn add(&mut self, step: Step<G::Word>) {
        self.total += (self.count)(&self.game.play(self.board, step));
    }
}
