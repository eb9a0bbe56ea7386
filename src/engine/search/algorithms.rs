//! The searches of one game, behind a trait that names only its word.
//!
//! The code above this, which runs once for each move or depth, is therefore compiled for three
//! words and not for every game.

use std::ops::Range;

use super::budget::Halt;
use super::context::{Node, SearchContext};
use super::fast::{BestRootMove, PvSearch, SearchMemory};
use super::shallow::ShallowSearch;
use super::textbook::TextbookSearch;
use super::{Score, Trace, TreeRecorder};
use crate::games::{BitboardGame, Step};

/// One depth's search of the root.
pub struct RootSearch<'a, W> {
    pub context: &'a mut SearchContext<W>,
    pub root: &'a Node<W>,
    /// The moves to search, in the order that breaks ties, then those that the width dropped.
    pub moves: &'a [Step<W>],
    /// How many of them are to be searched.
    pub kept: usize,
    pub depth: u32,
}

pub trait Algorithms<W>: Send {
    /// Pushes the root's moves in their static order, and returns those that the width keeps.
    fn list_root(
        &self,
        context: &mut SearchContext<W>,
        root: &Node<W>,
    ) -> Result<Range<usize>, Halt>;

    /// Searches the move at `first` first, and updates `best` as better ones are proved.
    fn fast(
        &self,
        search: RootSearch<'_, W>,
        memory: &mut SearchMemory,
        first: usize,
        best: &mut Option<BestRootMove>,
    ) -> Result<(), Halt>;

    /// Only for a game in which material decides.
    fn shallow(
        &self,
        search: RootSearch<'_, W>,
        best: &mut Option<BestRootMove>,
    ) -> Result<(), Halt>;

    fn textbook(
        &self,
        search: RootSearch<'_, W>,
        trace: Option<&mut Trace>,
        tree: Option<&mut TreeRecorder>,
    ) -> Result<Score, Halt>;
}

impl<G: BitboardGame> Algorithms<G::Word> for G {
    fn list_root(
        &self,
        context: &mut SearchContext<G::Word>,
        root: &Node<G::Word>,
    ) -> Result<Range<usize>, Halt> {
        let all = context.push_moves(self, root);
        context.rank_moves(self, *root, all)
    }

    fn fast(
        &self,
        RootSearch { context, root, moves, kept, depth }: RootSearch<'_, G::Word>,
        memory: &mut SearchMemory,
        first: usize,
        best: &mut Option<BestRootMove>,
    ) -> Result<(), Halt> {
        PvSearch::new(*self, context, memory).search(root, &moves[..kept], first, depth, best)
    }

    fn shallow(
        &self,
        RootSearch { context, root, moves, kept, depth }: RootSearch<'_, G::Word>,
        best: &mut Option<BestRootMove>,
    ) -> Result<(), Halt> {
        if const { G::PROPERTIES.material_decides } {
            ShallowSearch::new(*self, context).search(root, &moves[..kept], depth, best)
        } else {
            unreachable!("only draughts has a shallow search")
        }
    }

    fn textbook(
        &self,
        RootSearch { context, root, moves, kept, depth }: RootSearch<'_, G::Word>,
        trace: Option<&mut Trace>,
        tree: Option<&mut TreeRecorder>,
    ) -> Result<Score, Halt> {
        TextbookSearch { game: *self, context, trace, tree, root_moves: moves, root_kept: kept }
            .search(root, depth)
    }
}
