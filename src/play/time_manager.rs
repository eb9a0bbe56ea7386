//! How a script spends its bank: little on an easy move, and more on one that it is unsure of.

use std::time::Duration;

use plylab_common::text::choices;
use plylab_engine::board::Word;
use plylab_engine::games::Solvable;
use plylab_engine::rules::Playout;
use plylab_engine::search::{FinishedDepth, Pacer, Score};

use super::time_control::{Bank, empty_squares, most_moves_left};

/// The fewest moves that a bank is planned for, in a game that may go on for any number.
const FEWEST_MOVES_TO_GO: u32 = 10;
/// No depth is begun after this part of the target, since it takes about as long as all before it.
const LAST_START: f64 = 0.5;
/// How far that part may be moved, so that moves take their targets on average in this game...
const LAST_START_BOUNDS: (f64, f64) = (0.2, 0.9);
/// ...and how much one move moves it.
const CORRECTION_RATE: f64 = 0.12;
/// A move never takes more than this many times its target.
const MOST_TARGETS: u32 = 4;
/// What the target is multiplied by, when the best move has stood for 0, 1, 2... depths.
const BY_STABILITY: [f64; 6] = [2.0, 1.5, 1.2, 1.0, 0.8, 0.6];
/// What it is multiplied by when the value has dropped.
const AFTER_A_DROP: f64 = 1.6;
/// Scripts have scales of their own, so a drop is a fall of this many times the usual change.
const DROP_IN_SWINGS: f64 = 1.5;
/// The latest change's weight in the usual change.
const SWING_WEIGHT: f64 = 0.25;
/// No depth is expected to multiply the time so far by less.
const LEAST_GROWTH: f64 = 2.0;

choices! {
    /// How a script divides its clock among its moves.
    #[derive(Default)]
    pub enum Pacing {
        /// By how hard each move turns out to be.
        #[default]
        Adaptive = "adaptive",
        /// Every move that is not forced gets its fair share, as a bot is told to take.
        Even = "even",
    }
}

/// Plans one side's moves through one game.
#[derive(Clone, Copy, Debug)]
pub struct TimeManager {
    pacing: Pacing,
    /// No move gets longer, whatever is in the bank.
    longest: Option<Duration>,
    /// What the last search found, unless it saw the end of the game.
    last_value: Option<f64>,
    /// How much that usually changes from one move to the next.
    swing: f64,
    /// [`LAST_START`], as the moves so far have corrected it.
    last_start: f64,
}

impl TimeManager {
    pub fn new(pacing: Pacing, longest: Option<Duration>) -> Self {
        Self { pacing, longest, last_value: None, swing: 0.0, last_start: LAST_START }
    }

    pub fn plan(&self, bank: Bank, game: &Playout) -> MovePlan {
        let (target, most) = match self.pacing {
            Pacing::Even => (None, bank.fair_share(game)),
            Pacing::Adaptive => {
                let target = bank.share(moves_to_go(game));
                (Some(target), bank.most_for_one_move().min(target * MOST_TARGETS))
            }
        };
        let worrying = self.last_value.map(|value| value - DROP_IN_SWINGS * self.swing);
        MovePlan {
            target,
            last_start: self.last_start,
            most: self.longest.map_or(most, |longest| longest.min(most)),
            worrying: worrying.map(Score::from_value),
            stable_depths: 0,
            last_elapsed: Duration::ZERO,
        }
    }

    /// Takes note of how a search that had this plan turned out.
    pub fn record(&mut self, plan: MovePlan, score: Score, elapsed: Duration) {
        if let Some(target) = plan.target.filter(|target| !target.is_zero() && !score.is_decided())
        {
            let excess = elapsed.min(plan.most).div_duration_f64(target) - 1.0;
            let (least, most) = LAST_START_BOUNDS;
            self.last_start =
                (self.last_start * (1.0 - CORRECTION_RATE * excess)).clamp(least, most);
        }
        if let Some((before, now)) = self.last_value.zip(score.value()) {
            self.swing += SWING_WEIGHT * ((now - before).abs() - self.swing);
        }
        self.last_value = score.value();
    }
}

/// The moves that still need thought.
fn moves_to_go(game: &Playout) -> u32 {
    let moves = match (game.rules().properties().solvable, empty_squares(game)) {
        // A board that is nearly full is searched to its end at once.
        (Solvable::EmptySquares(solved), Some(empty)) => empty.saturating_sub(solved) / 2 + 4,
        // The fewer pieces are left, the sooner the game is decided, however long it then lasts.
        _ => (game.position().occupied().count() * 2 / 3).max(FEWEST_MOVES_TO_GO),
    };
    most_moves_left(game).map_or(moves, |most| most.min(moves))
}

/// The time for one move.
#[derive(Clone, Copy, Debug)]
pub struct MovePlan {
    /// What a usual move takes. Without it, the search goes on until `most`.
    target: Option<Duration>,
    last_start: f64,
    most: Duration,
    /// A score below this has dropped since the last move.
    worrying: Option<Score>,
    /// For how many depths the best move has stayed the same.
    stable_depths: usize,
    /// When the last depth was finished.
    last_elapsed: Duration,
}

impl Pacer for MovePlan {
    fn most(&self) -> Duration {
        self.most
    }

    fn goes_deeper(&mut self, finished: FinishedDepth) -> bool {
        let FinishedDepth { score, has_new_best, elapsed, uses_partial_depth } = finished;
        let Some(target) = self.target else { return true };
        self.stable_depths = if has_new_best { 0 } else { self.stable_depths + 1 };
        let before = std::mem::replace(&mut self.last_elapsed, elapsed);
        let growth = if before.is_zero() { 0.0 } else { elapsed.div_duration_f64(before) };
        let next_ends = elapsed.mul_f64(growth.max(LEAST_GROWTH));
        if !uses_partial_depth && next_ends > self.most {
            return false;
        }
        let mut factor = BY_STABILITY[self.stable_depths.min(BY_STABILITY.len() - 1)];
        if self.worrying.is_some_and(|worrying| score < worrying) {
            factor *= AFTER_A_DROP;
        }
        elapsed < target.mul_f64(self.last_start * factor)
    }
}

#[cfg(test)]
mod tests {
    use plylab_engine::rules::{GameKind, Rules};

    use super::*;

    fn start(kind: GameKind) -> Playout {
        let rules = Rules::usual(kind, kind.properties().sizes.usual);
        Playout::new(rules, rules.start())
    }

    /// A search in which each depth multiplies the time so far by `growth`.
    #[derive(Clone, Copy)]
    struct Imagined {
        growth: f64,
        value: f64,
        is_unsure: bool,
        uses_partial_depth: bool,
    }

    const EASY: Imagined =
        Imagined { growth: 1.2, value: 0.0, is_unsure: false, uses_partial_depth: true };

    impl Imagined {
        fn time(self, mut plan: MovePlan) -> Duration {
            let Self { growth, value, is_unsure: has_new_best, uses_partial_depth } = self;
            let (mut elapsed, score) = (Duration::from_micros(1), Score::from_value(value));
            while elapsed < plan.most()
                && plan.goes_deeper(FinishedDepth {
                    score,
                    has_new_best,
                    elapsed,
                    uses_partial_depth,
                })
            {
                elapsed = elapsed.mul_f64(growth);
            }
            elapsed.min(plan.most())
        }
    }

    /// The plan for a move after others that had these values.
    fn plan_after(pacing: Pacing, values: &[f64]) -> MovePlan {
        let mut manager = TimeManager::new(pacing, None);
        for &value in values {
            let plan = first_plan(&manager);
            manager.record(plan, Score::from_value(value), plan.target.unwrap());
        }
        first_plan(&manager)
    }

    fn first_plan(manager: &TimeManager) -> MovePlan {
        manager.plan(Bank::new("10s".parse().unwrap()), &start(GameKind::Draughts))
    }

    #[test]
    fn moves_come_to_take_their_target_though_all_are_hard() {
        let (mut manager, hard) =
            (TimeManager::new(Pacing::Adaptive, None), Imagined { is_unsure: true, ..EASY });
        manager.last_start = 0.9;
        let shares: Vec<_> = (0..30)
            .map(|_| {
                let plan = first_plan(&manager);
                manager.record(plan, Score::DRAW, hard.time(plan));
                hard.time(plan).div_duration_f64(plan.target.unwrap())
            })
            .collect();
        assert!(shares[0] > 1.7 && (0.8..1.2).contains(&shares[29]), "{shares:?}");
    }

    #[test]
    fn a_new_best_move_gets_more_time() {
        let plan = plan_after(Pacing::Adaptive, &[]);
        assert!(Imagined { is_unsure: true, ..EASY }.time(plan) > 2 * EASY.time(plan));
    }

    #[test]
    fn a_drop_gets_more_time_on_any_scale_but_a_usual_change_does_not() {
        for scale in [1e-3, 1.0, 1e6] {
            let plan = plan_after(Pacing::Adaptive, &[0.0, scale, 0.0, scale, 0.0]);
            let time = |value: f64| Imagined { value: value * scale, ..EASY }.time(plan);
            assert!(time(-5.0) > time(0.0) && time(-0.5) == time(0.0) && time(5.0) == time(0.0));
        }
    }

    #[test]
    fn a_depth_that_cannot_finish_is_begun_only_if_part_of_it_is_of_use() {
        let plan = plan_after(Pacing::Adaptive, &[]);
        let steep = Imagined { growth: 25.0, is_unsure: true, ..EASY };
        assert_eq!(steep.time(plan), plan.most());
        assert!(Imagined { uses_partial_depth: false, ..steep }.time(plan) < plan.most());
    }

    #[test]
    fn even_pacing_takes_the_fair_share_of_any_move() {
        let plan = plan_after(Pacing::Even, &[]);
        let times = [EASY, Imagined { is_unsure: true, ..EASY }].map(|search| search.time(plan));
        assert_eq!(times, [Duration::from_millis(9_500) / 30; 2]);
    }

    #[test]
    fn no_bank_runs_out_though_every_move_is_hard_and_one_is_held_up() {
        let hard = Imagined { growth: 5.0, is_unsure: true, ..EASY };
        for (kind, control) in GameKind::ALL.iter().flat_map(|&it| [(it, "1s"), (it, "1s+10ms")]) {
            let (manager, game) = (TimeManager::new(Pacing::Adaptive, None), start(kind));
            let mut bank = Bank::new(control.parse().unwrap());
            for moves in 0..200 {
                let delay = Duration::from_micros(if moves == 40 { 60_000 } else { 50 });
                let time = hard.time(manager.plan(bank, &game)) + delay;
                assert!(time < bank.left, "{kind} at {control}, move {moves}");
                bank = bank.after_move(time);
            }
        }
    }
}
