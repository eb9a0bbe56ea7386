//! The compiler. `infer` finds a script's types, `lower` writes its IR, `simplify` specialises that,
//! and `emit` makes machine code of it.
//!
//! Compiled code reports no errors. On overflow, a bad index or spent fuel it gives up, and the
//! interpreter repeats the call; so it must never finish a call that the interpreter would not.

mod analysis;
mod budget;
mod emit;
pub mod handle;
mod heap;
mod infer;
mod ir;
mod lower;
mod runtime;
mod simplify;
mod static_arrays;
mod subject;
pub mod tape;
#[cfg(test)]
mod tests;
mod types;
mod usage;

use std::sync::Arc;

use analysis::Analysis;
use budget::too_large;
use emit::Executable;
use plylab_common::limits;
use plylab_engine::board::{Position, Side, Squares};
use plylab_engine::rules::{Rules, Step};
use runtime::Context;
use static_arrays::StaticArrays;
use tape::Tape;

pub use subject::{Mode, Subject};

use super::error::Fault;
use super::interpreter::Question;
use super::sandbox;

/// Code that runs no more statements than this is quicker to call than to remember.
const QUICK_STATEMENTS: u64 = 200;

/// Gives NaN when it gives up.
type Entry = extern "C" fn(&mut Context, &Position, u32) -> f64;

/// One script's machine code, for both colours.
pub struct Compiled {
    /// For each side, `evaluatePosition` and then any `rateMove`.
    entries: Vec<Entry>,
    tables: Arc<StaticArrays>,
    rules: Rules,
    /// Whether a call is likely to take longer than looking its value up.
    pub is_costly: bool,
    /// Whether every call is sure to finish with a value.
    pub never_gives_up: bool,
    _code: Executable,
}

impl Compiled {
    /// The error is why the script must be interpreted.
    pub fn new(subject: &Subject) -> Result<Self, Fault> {
        sandbox::on_deep_stack(|| Self::build(subject)).flatten()
    }

    fn build(subject: &Subject) -> Result<Self, Fault> {
        let (program, tables) = simplified(subject)?;
        let unable =
            |why| Fault::new(rhai::Position::NONE, format!("no code can be made here: {why}"));
        let pressure: usize =
            program.functions.iter().map(|f| ir::Lifetimes::of(f).pressure()).sum();
        if pressure > limits::COMPILED_PRESSURE {
            return Err(too_large(rhai::Position::NONE));
        }
        let code = emit::emit(&program, tables.heap(), subject.mode, pressure).map_err(unable)?;
        // SAFETY: each address is a finished function with `Entry`'s signature and calling
        // convention. It reads only the position, the context and these tables, which a `Machine`
        // keeps alive and unchanged; every index into them is checked in the IR.
        let callable = |address| unsafe { std::mem::transmute::<*const u8, Entry>(address) };
        let entries = program.entries.iter().map(|&id| callable(code.address(id))).collect();
        Ok(Self {
            entries,
            tables: Arc::new(tables),
            rules: *subject.rules,
            is_costly: program.statements_per_call() > QUICK_STATEMENTS,
            never_gives_up: program.never_gives_up(emit::FUEL as u64),
            _code: code,
        })
    }
}

/// What [`Compiled::never_gives_up`] would be, without making the code.
pub fn never_gives_up(subject: &Subject) -> bool {
    let proof =
        || simplified(subject).map(|(program, _)| program.never_gives_up(emit::FUEL as u64));
    matches!(sandbox::on_deep_stack(proof), Ok(Ok(true)))
}

fn simplified(subject: &Subject) -> Result<(ir::Program, StaticArrays), Fault> {
    let geometry = subject.rules.geometry();
    let analysis = Analysis::of(subject);
    let types = infer::infer(&analysis)?;
    let (lowered, mut tables) = lower::lower(&analysis, &types)?;
    after_pass("lowering", &lowered, geometry.limbs());
    let program = simplify::simplify(&lowered, geometry, &mut tables);
    let program = program.ok_or_else(|| too_large(rhai::Position::NONE))?;
    after_pass("simplifying", &program, geometry.limbs());
    Ok((program, tables))
}

/// Prints the IR if `PLYLAB_PRINT_IR` is set, and verifies it in tests and when fuzzing.
fn after_pass(pass: &str, program: &ir::Program, limbs: usize) {
    if std::env::var_os("PLYLAB_PRINT_IR").is_some() {
        eprintln!("After {pass}:\n{program}");
    }
    if cfg!(any(test, fuzzing)) {
        ir::verify(program, limbs).unwrap_or_else(|why| panic!("after {pass}, in {why}"));
    }
}

/// Compiled code for one side, with the memory that it works in.
pub struct Machine {
    context: Context,
    evaluate: Entry,
    rate_move: Option<Entry>,
    _compiled: Arc<Compiled>,
}

impl Machine {
    pub fn new(compiled: &Arc<Compiled>, side: Side) -> Self {
        let each = compiled.entries.len() / 2;
        let entries = &compiled.entries[side.index() * each..][..each];
        Self {
            context: Context::new(Arc::clone(&compiled.tables), compiled.rules),
            evaluate: entries[0],
            rate_move: entries.get(1).copied(),
            _compiled: Arc::clone(compiled),
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position, ply: u32) -> Option<f64> {
        Some((self.evaluate)(&mut self.context, position, ply)).filter(|value| !value.is_nan())
    }

    pub fn rate_move(&mut self, position: &Position, ply: u32, step: Step<Squares>) -> Option<f64> {
        self.context.set_step(step);
        Some(self.rate_move?(&mut self.context, position, ply)).filter(|value| !value.is_nan())
    }

    pub fn tape(&mut self) -> &mut Tape {
        &mut self.context.tape
    }

    /// See [`Context::backpropagate`].
    pub fn backpropagate(&mut self, factor: f32, sums: &mut [Vec<f32>]) {
        self.context.backpropagate(factor, sums);
    }

    /// Runs code that was compiled for gradients. The result may be a handle.
    #[inline(always)]
    pub fn record(&mut self, position: &Position, ply: u32) -> Option<f64> {
        loop {
            self.context.tape.rewind();
            let result = (self.evaluate)(&mut self.context, position, ply);
            if !self.context.tape.value(result).is_nan() {
                return Some(result);
            }
            self.context.make_room().then_some(())?;
        }
    }

    fn attempt(&mut self, question: &Question) -> Option<f64> {
        let answer = match question.step {
            Some(step) => self.rate_move(&question.position, question.ply, step),
            None => self.evaluate(&question.position, question.ply),
        };
        self.assert_in_bounds();
        answer
    }

    /// Only code that is compiled for tests or for fuzzing can set the flag.
    fn assert_in_bounds(&self) {
        assert!(!self.context.out_of_bounds, "compiled code went outside an array");
    }

    /// After a call that gave up, tries again while the heap was too small and can grow.
    pub fn retry(&mut self, question: &Question) -> Option<f64> {
        self.assert_in_bounds();
        std::iter::from_fn(|| self.context.make_room().then(|| self.attempt(question)))
            .flatten()
            .next()
    }

    pub fn answer(&mut self, question: &Question) -> Option<f64> {
        self.attempt(question).or_else(|| self.retry(question))
    }
}
