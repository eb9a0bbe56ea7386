//! Keeps one call of a script within its limits on work, memory and stack.

mod meter;

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use std::{ptr, thread};

use meter::Reading;
use plylab_common::clock::Moment;
use plylab_common::limits;
use plylab_common::text::{Details, Diagnostic};
use plylab_engine::search::Interrupt;
use rhai::{Engine, OptimizationLevel, Position};

pub use meter::MeteredAllocator;

use super::error::Fault;

/// Unit tests, however busy their machine, must meet the other limits first.
const CALL_TIME: Duration =
    if cfg!(test) { Duration::from_mins(10) } else { limits::SCRIPT_CALL_TIME };

/// Copying this many bytes counts as one operation.
pub const BYTES_PER_OPERATION: u64 = 256;
/// The size of one item of an array.
pub const VALUE_BYTES: u64 = 16;
/// Half is for calls, and half for Rhai to copy the deepest value that fits in memory. Only the
/// part that is used takes up memory.
const DEEP_STACK_BYTES: usize = 512 << 20;
/// What a call may use of a stack that is not its own.
const SHALLOW_STACK_BYTES: usize = 192 << 10;
/// Values this small cannot nest deeply enough to overflow an ordinary stack.
const SHALLOW_VALUE_BYTES: u64 = 96 << 10;
const OPERATIONS_PER_CLOCK_READING: u64 = 256;
/// Only a call that needs a deep stack holds values large enough to make one operation slow.
const DEEP_OPERATIONS_PER_CLOCK_READING: u64 = 8;

/// Why a call was stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breach {
    Operations,
    Memory,
    /// Deep calls that each nest their expressions deeply too.
    Stack,
    /// A backstop for single operations that are slow, such as comparing huge strings.
    Time,
    /// The time that was given to [`within`] has passed, or the interrupt of [`until`] is raised.
    Deadline,
    /// Not the script's fault: the call must start again on a deep stack.
    NeedsDeepStack,
}

struct Budget {
    operations: u64,
    most_operations: u64,
    start: Reading,
    /// Where on its stack the call began.
    stack_start: usize,
    has_deep_stack: bool,
    /// The first reading of the clock, which a short call never makes.
    started: Option<Moment>,
    next_reading: u64,
    deadline: Option<Moment>,
    breach: Option<Breach>,
}

thread_local! {
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
    static DEADLINE: Cell<Option<Moment>> = const { Cell::new(None) };
    static INTERRUPT: RefCell<Option<Interrupt>> = const { RefCell::new(None) };
}

impl Budget {
    fn new(has_deep_stack: bool, deadline: Option<Moment>) -> Self {
        Self {
            operations: 0,
            most_operations: limits::SCRIPT_OPERATIONS,
            start: Reading::now(),
            stack_start: stack_position(),
            has_deep_stack,
            started: None,
            next_reading: OPERATIONS_PER_CLOCK_READING,
            deadline,
            breach: None,
        }
    }

    fn work(&self) -> u64 {
        self.operations + self.start.allocated_since() / BYTES_PER_OPERATION
    }

    fn exceeded(&mut self) -> Option<Breach> {
        let work = self.work();
        let (held, stack) = (self.start.held_since(), self.stack_start.abs_diff(stack_position()));
        if !self.has_deep_stack && (held > SHALLOW_VALUE_BYTES || stack > SHALLOW_STACK_BYTES) {
            Some(Breach::NeedsDeepStack)
        } else if stack > DEEP_STACK_BYTES / 2 {
            Some(Breach::Stack)
        } else if held > limits::SCRIPT_MEMORY {
            Some(Breach::Memory)
        } else if work > self.most_operations {
            Some(Breach::Operations)
        } else if work >= self.next_reading {
            self.next_reading = work
                + match self.has_deep_stack {
                    true => DEEP_OPERATIONS_PER_CLOCK_READING,
                    false => OPERATIONS_PER_CLOCK_READING,
                };
            self.overdue(Moment::now())
        } else {
            None
        }
    }

    fn overdue(&mut self, now: Moment) -> Option<Breach> {
        if self.deadline.is_some_and(|deadline| now >= deadline) || is_interrupted() {
            return Some(Breach::Deadline);
        }
        (now - *self.started.get_or_insert(now) > CALL_TIME).then_some(Breach::Time)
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
        budget.operations += operations as u64;
        budget.breach = budget.breach.or_else(|| budget.exceeded());
        budget.breach
    })
}

/// The running call's operations so far, plus one for each value that it has made room for.
pub fn work_done() -> u64 {
    let work = |budget: &Budget| budget.operations + budget.start.allocated_since() / VALUE_BYTES;
    BUDGET.with_borrow(|budget| budget.as_ref().map_or(0, work))
}

/// Takes back operations that were ours, and not the script's.
pub fn refund(operations: usize) {
    BUDGET.with_borrow_mut(|budget| {
        budget
            .iter_mut()
            .for_each(|it| it.operations = it.operations.saturating_sub(operations as u64));
    });
}

/// Does work of ours in the middle of a call, which is not charged for its memory or its time.
pub fn uncharged<T>(work: impl FnOnce() -> T) -> T {
    let before = Reading::now();
    let result = work();
    BUDGET.with_borrow_mut(|budget| {
        budget.iter_mut().for_each(|it| (it.start, it.started) = (it.start.skipping(before), None));
    });
    result
}

/// Runs `job`, and fails any call of a script in it that is under way after `time`. Compiled code
/// does not read the clock, but its fuel soon runs out, and the interpreter then takes the call.
pub fn within<T>(time: Option<Duration>, job: impl FnOnce() -> T) -> T {
    let outer = DEADLINE.replace(time.map(|time| Moment::now() + time));
    let result = job();
    DEADLINE.set(outer);
    result
}

/// Runs `job`, and fails the calls of a script in it once `interrupt` is raised, even one that is
/// under way. What `job` then gives is of no use.
pub fn until<T>(interrupt: &Interrupt, job: impl FnOnce() -> T) -> T {
    let outer = INTERRUPT.replace(Some(interrupt.clone()));
    let result = job();
    INTERRUPT.set(outer);
    result
}

/// Whether this thread's work, under [`until`], is no longer wanted.
pub fn is_interrupted() -> bool {
    INTERRUPT.with_borrow(|interrupt| interrupt.as_ref().is_some_and(Interrupt::is_raised))
}

/// Without the metered allocator, nothing would limit a script's memory.
pub fn require_allocator() -> Result<(), Diagnostic> {
    if MeteredAllocator::is_installed() {
        return Ok(());
    }
    Err(Diagnostic::from(Details {
        message: "no script can be loaded, since this program does not meter memory".into(),
        help: Some(
            "add `#[global_allocator] static ALLOCATOR: plylab::MeteredAllocator = \
             plylab::MeteredAllocator;` to the program"
                .into(),
        ),
        is_own_trouble: true,
        ..Details::default()
    }))
}

/// An engine with no functions, and with every limit set.
pub fn bare_engine() -> Engine {
    let mut engine = Engine::new_raw();
    // The optimiser would overwrite a function's parameter that shares a constant's name.
    engine.set_optimization_level(OptimizationLevel::None);
    // Rhai counts each link of a chain as a level, and a block as several. The reader is exact.
    let levels = limits::CHAIN_LINKS + 4 * limits::SCRIPT_NESTING;
    engine.set_max_expr_depths(levels, levels);
    engine.set_max_call_levels(limits::SCRIPT_CALL_DEPTH);
    engine.set_max_functions(limits::SCRIPT_NAMES);
    engine.on_progress(|_| spend(1).map(rhai::Dynamic::from));
    engine
}

/// Runs `job` under a fresh budget, and returns its result with the limit that it met, if any.
/// A job that outgrows this thread's stack is started again on a deep one, so it must be pure.
pub fn contained<T: Send>(job: impl Fn() -> T + Sync) -> Result<(T, Option<Breach>), Fault> {
    contained_to(limits::SCRIPT_OPERATIONS, job)
}

/// As [`contained`], with another limit on operations.
pub fn contained_to<T: Send>(
    most_operations: u64,
    job: impl Fn() -> T + Sync,
) -> Result<(T, Option<Breach>), Fault> {
    let deadline = DEADLINE.get();
    let attempt = |has_deep_stack| {
        BUDGET.set(Some(Budget { most_operations, ..Budget::new(has_deep_stack, deadline) }));
        let result = catch_unwind(AssertUnwindSafe(&job));
        let breach = BUDGET.take().and_then(|budget| budget.breach);
        result.map(|result| (result, breach)).map_err(|_| internal_fault())
    };
    match attempt(false)? {
        (_, Some(Breach::NeedsDeepStack)) => on_deep_stack(|| attempt(true)).flatten(),
        finished => Ok(finished),
    }
}

/// What some calls have used between them.
#[derive(Clone, Copy, Debug, Default)]
pub struct ResourceUsage {
    /// As [`limits::SCRIPT_OPERATIONS`] counts them.
    pub operations: u64,
    /// What they allocated, whether or not they freed it again.
    pub bytes_built: u64,
    /// What they allocated and left behind.
    pub bytes_held: u64,
}

/// As [`contained`], for a job that changes something and so must run only once. The caller must be
/// [`on_deep_stack`]. What the job uses is added to `usage`.
pub fn metered<T>(usage: &mut ResourceUsage, job: impl FnOnce() -> T) -> (T, Option<Breach>) {
    BUDGET.set(Some(Budget::new(true, None)));
    let result = job();
    let budget = BUDGET.take().expect("calls do not nest");
    usage.operations += budget.work();
    usage.bytes_built += budget.start.allocated_since();
    usage.bytes_held += budget.start.held_since();
    (result, budget.breach)
}

/// Runs `job` where no nesting within the limits can overflow the stack.
pub fn on_deep_stack<T: Send>(job: impl FnOnce() -> T + Send) -> Result<T, Fault> {
    let interrupt = INTERRUPT.with_borrow(Clone::clone);
    let job = || {
        INTERRUPT.set(interrupt);
        job()
    };
    thread::scope(|scope| {
        let spawned = thread::Builder::new().stack_size(DEEP_STACK_BYTES).spawn_scoped(scope, job);
        let refused = |error| format!("the system refused a thread for the script: {error}");
        let running = spawned.map_err(|error| Fault {
            is_own_trouble: true,
            ..Fault::new(Position::NONE, refused(error))
        })?;
        running.join().map_err(|_| internal_fault())
    })
}

fn internal_fault() -> Fault {
    Fault::new(Position::NONE, "the script met a fault in plylab or Rhai; please report it")
}
