//! One player's search through one game: the root, and deepening until a limit is reached.

use std::sync::Arc;

use plylab_common::clock::Moment;
use plylab_common::limits;
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use smallvec::SmallVec;

use super::algorithms::{Algorithms, RootSearch};
use super::budget::{Halt, SearchBudget};
use super::context::{Node, SearchContext};
use super::fast::SearchMemory;
use super::shallow::SHALLOW_DEPTH;
use super::{
    Algorithm, DrawAt, Evaluator, FinishedDepth, Score, SearchError, SearchRequest, SearchResult,
    SearchSettings, Wanted,
};
use crate::board::Word;
use crate::endgames::{BestMoves, GameValue, Oracle};
use crate::games::{BitboardGame, GameVisitor, Step};
use crate::rules::{Move, Playout, Rules};

pub struct Engine(Box<dyn AnySearcher + Send>);

impl Engine {
    /// `seed` breaks ties between moves.
    pub fn new(
        rules: &Rules,
        settings: SearchSettings,
        evaluator: Box<dyn Evaluator>,
        seed: u64,
    ) -> Self {
        Self::with_oracle(rules, settings, evaluator, seed, None)
    }

    /// A search that uses the oracle's value for each position that the oracle knows.
    pub fn with_oracle(
        rules: &Rules,
        settings: SearchSettings,
        evaluator: Box<dyn Evaluator>,
        seed: u64,
        oracle: Option<Arc<Oracle>>,
    ) -> Self {
        rules.dispatch(NewEngine { settings, evaluator, oracle, seed })
    }

    pub fn think(&mut self, request: SearchRequest<'_>) -> Result<SearchResult, SearchError> {
        self.0.think(request)
    }

    /// As [`Evaluator::take_fallbacks`].
    pub fn take_fallbacks(&mut self) -> u64 {
        self.0.take_fallbacks()
    }
}

struct NewEngine {
    settings: SearchSettings,
    evaluator: Box<dyn Evaluator>,
    oracle: Option<Arc<Oracle>>,
    seed: u64,
}

impl GameVisitor for NewEngine {
    type Output = Engine;

    fn visit<G: BitboardGame>(self, game: G) -> Engine {
        self.with_algorithms(Box::new(game))
    }
}

impl NewEngine {
    fn with_algorithms<W: Word>(self, algorithms: Box<dyn Algorithms<W>>) -> Engine {
        Engine(Box::new(Searcher {
            algorithms,
            context: SearchContext::new(self.settings, self.evaluator, self.oracle),
            memory: None,
            rng: ChaCha8Rng::seed_from_u64(self.seed),
            root_moves: Vec::new(),
            line: Vec::new(),
        }))
    }
}

/// A [`Searcher`] of any word.
trait AnySearcher {
    fn think(&mut self, request: SearchRequest<'_>) -> Result<SearchResult, SearchError>;
    fn take_fallbacks(&mut self) -> u64;
}

struct Searcher<W> {
    algorithms: Box<dyn Algorithms<W>>,
    context: SearchContext<W>,
    memory: Option<SearchMemory>,
    rng: ChaCha8Rng,
    /// Those that the width keeps, in the order that breaks ties, then the rest.
    root_moves: Vec<Step<W>>,
    /// The expected line, as of the last score proved.
    line: Vec<Step<W>>,
}

/// How far iterative deepening has come: the last depth finished, and the best score proved.
struct Deepening {
    started: Moment,
    depth: u32,
    score: Option<Score>,
}

impl<W: Word> AnySearcher for Searcher<W> {
    fn take_fallbacks(&mut self) -> u64 {
        self.context.take_fallbacks()
    }

    fn think(&mut self, mut request: SearchRequest<'_>) -> Result<SearchResult, SearchError> {
        let started = Moment::now();
        let root = self.begin(&mut request)?;
        let mut deepening = Deepening { started, depth: 0, score: None };
        let BestMoves { moves, value } = self.candidates(&request);
        if let Some(value) = value.filter(|&value| value != GameValue::Draw) {
            return Ok(self.play_known(&moves, value, request, deepening));
        }
        let halted = self.deepen(&root, &moves, &mut request, &mut deepening).is_err();
        if let Some(trace) = request.trace.as_mut().filter(|_| halted) {
            trace.remark(0, "stopped before this depth was finished");
        }
        let score = match value.map(Score::from).or(deepening.score) {
            None if self.context.failure.is_none() => self.context.evaluate(&root).ok(),
            score => score,
        };
        match self.context.failure.take() {
            Some(failure) => Err(failure.into()),
            None => Ok(self.result(&request, &Deepening { score, ..deepening })),
        }
    }
}

impl<W: Word> Searcher<W> {
    fn begin(&mut self, request: &mut SearchRequest<'_>) -> Result<Node<W>, SearchError> {
        let SearchSettings { limits, .. } = self.context.settings;
        let planned = request.pacer.as_ref().map(|pacer| pacer.most()).or(limits.time);
        let time = [planned, request.cutoff].into_iter().flatten().min();
        let budget = SearchBudget::new(limits.nodes, time, request.interrupt.clone());
        let repeats = if self.is_exact() || request.draw_at == DrawAt::Third { 2 } else { 1 };
        let root = self.context.begin(request.playout, budget, self.last_depth(), repeats);
        if request.playout.rules().outcome(request.playout.position()).is_some() {
            return Err(SearchError::NoMove);
        }
        if let Some(trace) = &mut request.trace {
            trace.begin(request.playout, &self.context.settings);
        }
        Ok(root)
    }

    fn is_exact(&self) -> bool {
        let SearchSettings { algorithm, limits, .. } = self.context.settings;
        algorithm != Algorithm::Fast || limits.fixed_depth().is_some()
    }

    fn last_depth(&self) -> u32 {
        self.context.settings.limits.depth.unwrap_or(limits::DEPTH)
    }

    /// The moves to choose among, or none for all, and their value if the oracle proves it.
    fn candidates(&self, request: &SearchRequest<'_>) -> BestMoves {
        let (playout, only) = (request.playout, request.only.map(|only| vec![only.clone()]));
        let known = self.context.oracle.as_ref().and_then(|oracle| {
            let moves = only.clone().unwrap_or_else(|| playout.legal_moves());
            oracle.best(playout, moves, self.context.budget.deadline())
        });
        known.unwrap_or(BestMoves { moves: only.unwrap_or_default(), value: None })
    }

    /// One of the moves that win soonest, or lose latest. There is nothing to search for.
    fn play_known(
        &mut self,
        moves: &[Move],
        value: GameValue,
        request: SearchRequest<'_>,
        deepening: Deepening,
    ) -> SearchResult {
        let drawn = moves.choose(&mut self.rng).filter(|_| self.context.settings.shuffle);
        self.line = vec![drawn.unwrap_or(&moves[0]).step()];
        let (depth, score) = (value.plies().unwrap_or(0), Some(value.into()));
        let found = self.result(&request, &Deepening { depth, score, ..deepening });
        if let Some(trace) = request.trace {
            trace.remark(0, "known from the endgame tables, or solved");
            trace.result(depth, found.score, &found.line, 0, 0);
        }
        found
    }

    /// Lists the root's moves, and returns how many are to be searched.
    fn list_root(&mut self, root: &Node<W>, candidates: &[Move]) -> Result<usize, Halt> {
        let kept = self.algorithms.list_root(&mut self.context, root).map(|kept| kept.len());
        self.root_moves.clone_from(&self.context.moves);
        if !candidates.is_empty() {
            self.root_moves.retain(|&step| candidates.iter().any(|legal| legal.is(step)));
        }
        self.line.clear();
        self.line.push(self.root_moves[0]);
        let kept = kept?.min(self.root_moves.len());
        if self.context.settings.shuffle {
            self.root_moves[..kept].shuffle(&mut self.rng);
        }
        Ok(kept)
    }

    fn deepen(
        &mut self,
        root: &Node<W>,
        candidates: &[Move],
        request: &mut SearchRequest<'_>,
        deepening: &mut Deepening,
    ) -> Result<(), Halt> {
        let kept = self.list_root(root, candidates)?;
        if let Some(depth) = self.shallow_depth(request) {
            // A shallow search leaves nothing to the next, so leaving it out changes no later move.
            if kept == 1 && request.wanted == Wanted::Move {
                return Ok(());
            }
            return self.search_shallow(root, kept, depth, deepening);
        }
        let (exact, SearchSettings { algorithm, limits, .. }) =
            (self.is_exact(), self.context.settings);
        if algorithm == Algorithm::Fast {
            self.memory.get_or_insert_with(|| SearchMemory::new(&limits)).begin(exact);
        }
        let most_plies = request.playout.rules().most_plies(request.playout.position());
        let game_ends_by = most_plies.unwrap_or(u32::MAX).min(self.context.endings.count_at);
        for depth in self.depths() {
            let best_before = self.line[0];
            match algorithm {
                Algorithm::Fast => self.search_fast(root, kept, depth, deepening)?,
                _ => self.search_textbook(root, kept, depth, request, deepening)?,
            }
            deepening.depth = depth;
            request.on_depth.inspect(|tell| tell(&self.result(request, deepening)));
            let score = deepening.score.unwrap_or(Score::DRAW);
            if let Some(trace) = &mut request.trace {
                trace.log(0, &self.context.evaluator.take_log());
                let line = whole_moves(request.playout, &self.line);
                trace.result(depth, score, &line, self.context.budget.nodes(), self.context.evals);
            }
            // A deeper search cannot change a result that lies within this depth.
            if score.is_decided_within(depth) || depth >= game_ends_by {
                break;
            }
            if let Some(pacer) = &mut request.pacer
                && !pacer.goes_deeper(FinishedDepth {
                    score,
                    has_new_best: self.line[0] != best_before,
                    elapsed: deepening.started.elapsed(),
                    uses_partial_depth: algorithm == Algorithm::Fast,
                })
            {
                return Ok(());
            }
        }
        deepening.depth = limits.fixed_depth().unwrap_or(deepening.depth);
        Ok(())
    }

    /// The depths to search in turn.
    fn depths(&self) -> impl Iterator<Item = u32> + use<W> {
        let SearchSettings { algorithm, limits, .. } = self.context.settings;
        let (first, stride) = match limits.fixed_depth() {
            Some(depth) if algorithm != Algorithm::Fast => (depth, 1),
            Some(depth) => (2 - depth % 2, 2),
            None => (1, 1),
        };
        (first..=self.last_depth()).step_by(stride)
    }

    /// The depth, if the shallow search can stand in for the fast one.
    fn shallow_depth(&self, request: &SearchRequest<'_>) -> Option<u32> {
        let SearchSettings { algorithm, limits, .. } = self.context.settings;
        let depth = limits.fixed_depth().filter(|&depth| depth <= SHALLOW_DEPTH)?;
        let is_followed =
            request.trace.is_some() || request.on_depth.is_some() || request.pacer.is_some();
        let suits = algorithm == Algorithm::Fast
            && request.wanted != Wanted::Line
            && !is_followed
            // A search that may be cut off needs a shallower one's move to fall back on.
            && request.cutoff.is_none()
            && request.playout.rules().properties().material_decides
            && self.context.evaluator.never_fails();
        suits.then_some(depth)
    }

    fn search_shallow(
        &mut self,
        root: &Node<W>,
        kept: usize,
        depth: u32,
        deepening: &mut Deepening,
    ) -> Result<(), Halt> {
        let (moves, mut best) = (&self.root_moves, None);
        let search = RootSearch { context: &mut self.context, root, moves, kept, depth };
        let finished = self.algorithms.shallow(search, &mut best);
        if let Some(best) = best {
            self.line[0] = moves[best.index];
            deepening.score = Some(best.score);
        }
        finished.map(|()| deepening.depth = depth)
    }

    fn search_fast(
        &mut self,
        root: &Node<W>,
        kept: usize,
        depth: u32,
        deepening: &mut Deepening,
    ) -> Result<(), Halt> {
        let moves = &self.root_moves;
        let expected = moves[..kept].iter().position(|&step| step == self.line[0]);
        let first = expected.filter(|_| deepening.score.is_some()).unwrap_or(0);
        let memory = self.memory.as_mut().expect("made before the first depth");
        let mut best = None;
        let search = RootSearch { context: &mut self.context, root, moves, kept, depth };
        let finished = self.algorithms.fast(search, memory, first, &mut best);
        match best {
            // That the moves searched so far all lose does not show that the position is lost.
            Some(best)
                if finished.is_err() && best.score.win_in().is_some_and(i64::is_negative) =>
            {
                self.line.clear();
                self.line.push(moves[best.index]);
            }
            // The last depth's best move is searched first, so an unfinished depth can be trusted.
            Some(best) => self.accept(best.score, deepening),
            None => {}
        }
        finished
    }

    fn search_textbook(
        &mut self,
        root: &Node<W>,
        kept: usize,
        depth: u32,
        request: &mut SearchRequest<'_>,
        deepening: &mut Deepening,
    ) -> Result<(), Halt> {
        let moves = &self.root_moves;
        let search = RootSearch { context: &mut self.context, root, moves, kept, depth };
        let (trace, tree) = (request.trace.as_deref_mut(), request.tree.as_deref_mut());
        let score = self.algorithms.textbook(search, trace, tree)?;
        self.accept(score, deepening);
        Ok(())
    }

    fn accept(&mut self, score: Score, deepening: &mut Deepening) {
        deepening.score = Some(score);
        self.line.clear();
        self.line.extend_from_slice(self.context.line(0));
    }

    fn result(&self, request: &SearchRequest<'_>, deepening: &Deepening) -> SearchResult {
        let line = if request.wanted == Wanted::Line { &self.line } else { &self.line[..1] };
        SearchResult {
            line: whole_moves(request.playout, line),
            score: deepening.score.expect("only a failure leaves no score"),
            depth: deepening.depth,
            nodes: self.context.budget.nodes(),
            evals: self.context.evals,
            cutoffs: self.context.cutoffs,
            elapsed: deepening.started.elapsed(),
        }
    }
}

fn whole_moves<W: Word>(playout: &Playout, line: &[Step<W>]) -> Vec<Move> {
    let steps: SmallVec<[_; 8]> = line.iter().map(|step| step.widen()).collect();
    playout.rules().follow(playout.position(), &steps)
}
