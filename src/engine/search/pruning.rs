//! What the script's own value of a node says about searching it, under `nodes` or `time`.

use super::Score;
use super::budget::Halt;
use super::context::{Node, SearchContext};
use super::margins::PieceValueMeter;
use super::reductions::Reductions;
use crate::board::Word;
use crate::games::BitboardGame;

#[derive(Clone, Copy)]
pub enum Pruning {
    None,
    /// Reverse futility pruning: the node is taken to score at least this, with no search.
    Stand(Score),
    /// Futility pruning: a plain step is taken to score at most this, with no search.
    SkipPlainSteps(Score),
    /// ProbCut: a shallow search stands in for the deep one, if it agrees with the prediction.
    ProbCut(Prediction),
}

#[derive(Clone, Copy)]
pub enum Prediction {
    /// That the score reaches `beta`, since the mover has won pieces and the script agrees.
    Ahead,
    /// That it falls short, since the mover has lost some.
    Behind,
    /// That it reaches this bound, which is a margin above `beta`.
    WellAbove(Score),
}

impl Pruning {
    /// For a search of `depth` that asks only whether a node's score reaches `beta`. The values
    /// that it asks for also go to the `meter`.
    #[inline(always)]
    pub fn choose<W: Word>(
        game: &impl BitboardGame<Word = W>,
        (context, meter): (&mut SearchContext<W>, &mut PieceValueMeter),
        reductions: Reductions,
        node: &Node<W>,
        depth: u32,
        beta: Score,
    ) -> Result<Self, Halt> {
        // One ply above the leaves, there is no shallower search for the pieces to call for.
        let swing = if depth > 1 { reductions.material_swing(&node.board) } else { 0 };
        let has_use_for_value = swing != 0 || reductions.margins.is_some();
        if !has_use_for_value || beta.is_decided() || game.can_capture(&node.board) {
            return Ok(Self::None);
        }
        let score = context.evaluate(node)?;
        if swing != 0 {
            meter.add(context.for_mover(node, score), swing.unsigned_abs());
        }
        let by_pieces = match (swing.signum(), score >= beta) {
            (1, true) => Some(Prediction::Ahead),
            (-1, false) => Some(Prediction::Behind),
            _ => None,
        };
        let Some(margins) = reductions.margins else {
            return Ok(by_pieces.map_or(Self::None, Self::ProbCut));
        };
        if let Some(floor) = margins.floor(score, depth).filter(|&floor| floor >= beta)
            && !game.can_capture(&node.board.passed())
        {
            return Ok(Self::Stand(floor));
        }
        if depth == 1 {
            let ceiling = margins.ceiling(score).filter(|&ceiling| ceiling < beta);
            return Ok(ceiling.map_or(Self::None, Self::SkipPlainSteps));
        }
        let by_margin = || {
            margins.well_above(beta, depth).filter(|&high| score >= high).map(Prediction::WellAbove)
        };
        Ok(by_pieces.or_else(by_margin).map_or(Self::None, Self::ProbCut))
    }
}

impl Prediction {
    /// The depth of the search that tests a prediction about a search of `depth`.
    #[inline(always)]
    pub fn shallow_depth(depth: u32) -> u32 {
        depth.saturating_sub(3 + depth / 4).max(1)
    }

    /// What that search is asked to reach.
    #[inline(always)]
    pub fn bound(self, beta: Score) -> Score {
        if let Self::WellAbove(bound) = self { bound } else { beta }
    }

    /// The node's score, if that search's `score` bears the prediction out.
    #[inline(always)]
    pub fn confirmed(self, score: Score, beta: Score) -> Option<Score> {
        match self {
            Self::Ahead => (score >= beta).then_some(score),
            Self::Behind => (score < beta).then_some(score),
            // A margin is there to be lost to the deeper search, so it is not passed on.
            Self::WellAbove(bound) => {
                (score >= bound).then(|| if score.is_decided() { score } else { beta })
            }
        }
    }
}

/// Whether a step that took nothing also crowned nothing, and offers nothing to be taken.
#[inline(always)]
pub fn is_plain<W: Word>(
    game: &impl BitboardGame<Word = W>,
    node: &Node<W>,
    child: &Node<W>,
) -> bool {
    child.board.kings.count() == node.board.kings.count() && !game.can_capture(&child.board)
}
