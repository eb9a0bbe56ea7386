//! Asks a heuristic about positions, and keeps count of what goes wrong.

use std::time::{Duration, Instant};

use plylab_engine::board::{Side, Word};

use crate::Heuristic;
use crate::compile::Machine;
use crate::error::Fault;
use crate::interpreter::Question;
use crate::positions::{self, PositionAtPly};
use crate::sandbox;

/// How many positions a review tries.
pub const POSITIONS: usize = 5_000;
/// For each part of a review. A slow script is tried on fewer positions.
pub const TIME_LIMIT: Duration = Duration::from_secs(3);
const MOST_FAILURES: usize = 3;

pub struct Examiner<'a> {
    pub heuristic: &'a Heuristic,
    pub machines: [Option<Machine>; 2],
    pub calls: u64,
    pub handed_over: u64,
    /// Those of the calls handed over that have a value.
    pub repeated: u64,
}

impl<'a> Examiner<'a> {
    pub fn new(heuristic: &'a Heuristic) -> Self {
        let machines = Side::BOTH.map(|side| heuristic.machine(side));
        Self { heuristic, machines, calls: 0, handed_over: 0, repeated: 0 }
    }

    pub fn answer(&mut self, question: &Question) -> Result<f64, Fault> {
        // Compiled code would not notice, and there are thousands of positions to go.
        if sandbox::is_interrupted() {
            return Err(Fault::new(rhai::Position::NONE, "the review was interrupted"));
        }
        let machine = self.machines[question.side.index()].as_mut();
        let compiled =
            machine.map(|machine| machine.answer(question).filter(|value| value.is_finite()));
        self.calls += 1;
        self.handed_over += u64::from(compiled == Some(None));
        if let Some(Some(value)) = compiled {
            return Ok(value);
        }
        let value = self.heuristic.interpreter().answer(question, None)?;
        self.repeated += u64::from(compiled.is_some());
        Ok(value)
    }

    pub fn value(&mut self, (position, ply): PositionAtPly, side: Side) -> Option<f64> {
        self.answer(&Question { position, ply, side, step: None }).ok()
    }

    /// The first thing that goes wrong in a position: in its value for a side, or in rating a move.
    pub fn first_fault(&mut self, (position, ply): PositionAtPly) -> Option<(Fault, Question)> {
        let rates = self.heuristic.script().rates_moves();
        let moves = if rates { self.heuristic.rules().moves(&position) } else { Vec::new() };
        // A pass is always the only move, so no search asks for its rating.
        let rated = moves.iter().filter(|legal| !legal.is_pass());
        let mut steps = [None].into_iter().chain(rated.map(|legal| Some(legal.step())));
        steps.find_map(|step| {
            [position.turn, position.turn.other()].into_iter().find_map(|side| {
                let question = Question { position, ply, side, step };
                self.answer(&question).err().map(|fault| (fault, question))
            })
        })
    }

    /// The positions that pass, how many fail, and each fault on its smallest position.
    pub fn sweep(
        &mut self,
        samples: &[PositionAtPly],
    ) -> (Vec<PositionAtPly>, usize, Vec<(Fault, Question)>) {
        let (mut passed, mut failed, mut faults) = (Vec::new(), 0, Vec::<(Fault, Question)>::new());
        let (started, pieces) =
            (Instant::now(), |asked: &Question| asked.position.occupied().count());
        for &sample in samples.iter().take_while(|_| started.elapsed() < TIME_LIMIT) {
            let Some(found) = self.first_fault(sample) else {
                passed.push(sample);
                continue;
            };
            failed += 1;
            match faults.iter_mut().find(|known| known.0.at == found.0.at) {
                Some(known) if pieces(&found.1) < pieces(&known.1) => *known = found,
                Some(_) => {}
                None => faults.push(found),
            }
        }
        faults.truncate(MOST_FAILURES);
        (passed, failed, faults)
    }

    /// Takes pieces away for as long as the script fails in the same place. In a game that only
    /// adds pieces, that would give positions that cannot arise, so none is taken.
    pub fn shrink(
        &mut self,
        fault: Fault,
        question: Question,
        deadline: Instant,
    ) -> (Fault, Question) {
        let mut smallest = (fault, question);
        if self.heuristic.rules().properties().places_pieces() {
            return smallest;
        }
        loop {
            let Question { position, ply, .. } = smallest.1;
            let mut squares =
                position.occupied().squares().take_while(|_| Instant::now() < deadline);
            let smaller = squares.find_map(|square| {
                let mut without = position;
                without.put(square, None);
                positions::is_open(self.heuristic.rules(), &without).then_some(())?;
                self.first_fault((without, ply)).filter(|found| found.0.at == smallest.0.at)
            });
            let Some(smaller) = smaller else { return smallest };
            smallest = smaller;
        }
    }
}
