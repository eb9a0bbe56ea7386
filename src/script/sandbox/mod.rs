//! Keeps one call of a script within its limits on work, memory and stack.

mod meter;

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};
use std::{ptr, thread};

use rhai::{Engine, OptimizationLevel, Position};

use super::error::Fault;
use crate::limits;
use meter::Reading;

/// Copying this many bytes counts as one operation.
pub const BYTES_PER_OPERATION: u64 = 256;
/// Enough for the deepest calls, and for Rhai to copy the deepest value that fits in memory.
/// Only the part that is used takes up memory.
const DEEP_STACK_BYTES: usize = 512 << 20;
/// What a call may use of a stack that is not its own.
const SHALLOW_STACK_BYTES: usize = 192 << 10;
/// Values this small cannot nest deeply enough to overflow an ordinary stack.
const SHALLOW_VALUE_BYTES: u64 = 96 << 10;
const OPERATIONS_PER_CLOCK_READING: u64 = 256;

/// Why a call was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Operations,
    Memory,
    /// A backstop for single operations that are slow, such as comparing huge strings.
    Time,
    /// Not the script's fault: the call must start again on a deep stack.
    NeedsDeepStack,
}

/// How much of the limits on work and time a call is given.
#[derive(Clone, Copy)]
pub enum Allowance {
    Full = 1,
    Eighth = 8,
}

struct Budget {
    allowance: Allowance,
    operations: u64,
    start: Reading,
    /// Where the call began, unless it has a deep stack.
    shallow_stack: Option<usize>,
    clock: Option<Instant>,
    elapsed: Duration,
    breach: Option<Breach>,
}

thread_local! {
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

impl Budget {
    fn spend(&mut self, operations: u64) {
        let before = self.operations;
        self.operations += operations;
        if before / OPERATIONS_PER_CLOCK_READING != self.operations / OPERATIONS_PER_CLOCK_READING {
            let now = Instant::now();
            // A longer gap means that the process was suspended, which is not the script's doing.
            let gap = self.clock.replace(now).map(|then| (now - then).min(Duration::from_secs(2)));
            self.elapsed += gap.unwrap_or_default();
        }
        self.breach = self.breach.or_else(|| self.exceeded());
    }

    fn exceeded(&self) -> Option<Breach> {
        let work = self.operations + self.start.allocated_since() / BYTES_PER_OPERATION;
        let held = self.start.held_since();
        let is_outgrown = |start: usize| {
            held > SHALLOW_VALUE_BYTES || start.abs_diff(stack_position()) > SHALLOW_STACK_BYTES
        };
        if self.shallow_stack.is_some_and(is_outgrown) {
            Some(Breach::NeedsDeepStack)
        } else if held > limits::SCRIPT_MEMORY {
            Some(Breach::Memory)
        } else if work * self.allowance as u64 > limits::SCRIPT_OPERATIONS {
            Some(Breach::Operations)
        } else {
            let is_late = !self.elapsed.is_zero()
                && self.elapsed * self.allowance as u32 > limits::SCRIPT_CALL_TIME;
            is_late.then_some(Breach::Time)
        }
    }
}

fn stack_position() -> usize {
    let marker = 0_u8;
    ptr::from_ref(&marker).addr()
}

/// Charges the running call, and says whether it must stop.
pub fn spend(operations: usize) -> Option<Breach> {
    BUDGET.with_borrow_mut(|budget| {
        let budget = budget.as_mut()?;
        budget.spend(operations as u64);
        budget.breach
    })
}

/// An engine with no functions, and with every limit set.
pub fn bare_engine() -> Engine {
    let mut engine = Engine::new_raw();
    // The optimiser would overwrite a function's parameter that shares a constant's name.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.set_max_expr_depths(limits::SCRIPT_NESTING, limits::SCRIPT_NESTING);
    engine.set_max_call_levels(limits::SCRIPT_CALL_DEPTH);
    engine.set_max_functions(limits::SCRIPT_NAMES);
    engine.on_progress(|_| spend(1).map(rhai::Dynamic::from));
    engine
}

/// Runs `job` under a fresh budget, and returns its result with the limit that it met, if any.
/// A job that outgrows this thread's stack is started again on a deep one, so it must be pure.
pub fn contained<T: Send>(
    allowance: Allowance,
    job: impl Fn() -> T + Sync,
) -> Result<(T, Option<Breach>), Fault> {
    let attempt = |shallow_stack| {
        let (start, elapsed) = (Reading::now(), Duration::ZERO);
        let (operations, clock, breach) = (0, None, None);
        let budget = Budget { allowance, operations, start, shallow_stack, clock, elapsed, breach };
        BUDGET.set(Some(budget));
        let result = catch_unwind(AssertUnwindSafe(&job));
        let breach = BUDGET.take().and_then(|budget| budget.breach);
        result.map(|result| (result, breach)).map_err(|_| internal_fault())
    };
    match attempt(Some(stack_position()))? {
        (_, Some(Breach::NeedsDeepStack)) => on_deep_stack(|| attempt(None)).flatten(),
        finished => Ok(finished),
    }
}

/// Runs `job` where no nesting within the limits can overflow the stack.
pub fn on_deep_stack<T: Send>(job: impl FnOnce() -> T + Send) -> Result<T, Fault> {
    thread::scope(|scope| {
        let spawned = thread::Builder::new().stack_size(DEEP_STACK_BYTES).spawn_scoped(scope, job);
        let refused = |error| format!("the system refused a thread for the script: {error}");
        let running = spawned.map_err(|error| Fault::new(Position::NONE, refused(error)))?;
        running.join().map_err(|_| internal_fault())
    })
}

fn internal_fault() -> Fault {
    Fault::new(Position::NONE, "the script met a fault in plylab or Rhai; please report it")
}
