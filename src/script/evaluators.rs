//! A heuristic as a search calls it, on each backend.

use plylab_engine::board::{Position, Side, Squares};
use plylab_engine::rules::Step;
use plylab_engine::search::{Evaluator, Failure};

use super::Heuristic;
use super::compile::Machine;
use super::interpreter::{Notes, Question};

impl Heuristic {
    /// Judges for `side`, and drops the log.
    pub fn evaluator(&self, side: Side) -> Box<dyn Evaluator> {
        let interpreted = InterpretedEvaluator { heuristic: self.clone(), side, notes: None };
        match self.machine(side) {
            Some(machine) => self.with_fallback(side, CompiledEvaluator { machine, interpreted }),
            None => self.with_fallback(side, interpreted),
        }
    }

    /// Judges for `side`, and keeps the log. Only the interpreter writes logs, so this is slow
    /// for a script that has log calls.
    pub fn logging_evaluator(&self, side: Side) -> Box<dyn Evaluator> {
        if !self.logs() {
            return self.evaluator(side);
        }
        self.with_fallback(
            side,
            InterpretedEvaluator { heuristic: self.clone(), side, notes: Some(Notes::default()) },
        )
    }

    fn with_fallback(&self, side: Side, own: impl Evaluator + 'static) -> Box<dyn Evaluator> {
        match self.fallback() {
            Some(example) => {
                Box::new(FallingBack { own, example: example.evaluator(side), count: 0 })
            }
            None => Box::new(own),
        }
    }
}

pub struct InterpretedEvaluator {
    pub heuristic: Heuristic,
    pub side: Side,
    pub notes: Option<Notes>,
}

impl InterpretedEvaluator {
    fn ask(
        &mut self,
        position: &Position,
        ply: u32,
        step: Option<Step<Squares>>,
    ) -> Result<f64, Failure> {
        let question = Question { position: *position, ply, side: self.side, step };
        self.heuristic.interpret(&question, self.notes.as_mut())
    }
}

impl Evaluator for InterpretedEvaluator {
    fn evaluate(&mut self, position: &Position, ply: u32) -> Result<f64, Failure> {
        self.ask(position, ply, None)
    }

    fn rates_moves(&self) -> bool {
        self.heuristic.script().rates_moves()
    }

    fn rate_move(
        &mut self,
        position: &Position,
        ply: u32,
        step: Step<Squares>,
    ) -> Result<f64, Failure> {
        self.ask(position, ply, Some(step))
    }

    fn reads_ply(&self) -> bool {
        self.heuristic.reads_ply()
    }

    /// A log must have the lines of every call.
    fn is_costly(&self) -> bool {
        self.notes.is_none() && self.heuristic.is_costly()
    }

    fn never_fails(&self) -> bool {
        self.heuristic.never_fails()
    }

    fn take_log(&mut self) -> Vec<String> {
        self.notes.as_mut().map_or_else(Vec::new, |notes| std::mem::take(&mut notes.log))
    }
}

/// Compiled code, with the interpreter behind it for the calls that it gives up on.
pub struct CompiledEvaluator {
    pub machine: Machine,
    pub interpreted: InterpretedEvaluator,
}

impl CompiledEvaluator {
    #[cold]
    #[inline(never)]
    fn ask_again(
        &mut self,
        position: &Position,
        ply: u32,
        step: Option<Step<Squares>>,
    ) -> Result<f64, Failure> {
        let question = Question { position: *position, ply, side: self.interpreted.side, step };
        self.machine.retry(&question).map_or_else(|| self.interpreted.ask(position, ply, step), Ok)
    }
}

impl Evaluator for CompiledEvaluator {
    fn evaluate(&mut self, position: &Position, ply: u32) -> Result<f64, Failure> {
        self.machine.evaluate(position, ply).map_or_else(|| self.ask_again(position, ply, None), Ok)
    }

    fn rates_moves(&self) -> bool {
        self.interpreted.rates_moves()
    }

    fn rate_move(
        &mut self,
        position: &Position,
        ply: u32,
        step: Step<Squares>,
    ) -> Result<f64, Failure> {
        let rating = self.machine.rate_move(position, ply, step);
        rating.map_or_else(|| self.ask_again(position, ply, Some(step)), Ok)
    }

    fn reads_ply(&self) -> bool {
        self.interpreted.reads_ply()
    }

    fn is_costly(&self) -> bool {
        self.interpreted.is_costly()
    }

    fn never_fails(&self) -> bool {
        self.interpreted.never_fails()
    }
}

/// Gives the example heuristic's value for each call that fails.
pub struct FallingBack<E> {
    /// It gives an infinity for such a call, so that no error message is built.
    pub own: E,
    pub example: Box<dyn Evaluator>,
    pub count: u64,
}

impl<E: Evaluator> Evaluator for FallingBack<E> {
    fn evaluate(&mut self, position: &Position, ply: u32) -> Result<f64, Failure> {
        let value = self.own.evaluate(position, ply)?;
        if value.is_finite() {
            return Ok(value);
        }
        self.count += 1;
        self.example.evaluate(position, ply)
    }

    fn rates_moves(&self) -> bool {
        self.own.rates_moves()
    }

    fn rate_move(
        &mut self,
        position: &Position,
        ply: u32,
        step: Step<Squares>,
    ) -> Result<f64, Failure> {
        self.own.rate_move(position, ply, step)
    }

    fn reads_ply(&self) -> bool {
        self.own.reads_ply()
    }

    fn is_costly(&self) -> bool {
        self.own.is_costly()
    }

    fn never_fails(&self) -> bool {
        self.own.never_fails() && self.example.never_fails()
    }

    fn take_log(&mut self) -> Vec<String> {
        self.own.take_log()
    }

    fn take_fallbacks(&mut self) -> u64 {
        std::mem::take(&mut self.count)
    }
}
