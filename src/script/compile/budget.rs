//! Bounds the work of type inference and of lowering, so that no script can make them hang.

use plylab_common::limits;
use rhai::Position;

use crate::error::Fault;

/// The steps that one pass has taken. Counting steps, not time, makes every machine decide alike.
#[derive(Default)]
pub struct Budget {
    spent: usize,
}

impl Budget {
    pub fn spend(&mut self, steps: usize) {
        self.spent += steps;
    }

    /// Fails, blaming the code `at` this place, if too much has been spent.
    pub fn check(&self, at: Position) -> Result<(), Fault> {
        if self.spent > limits::COMPILER_LOWERING { Err(too_large(at)) } else { Ok(()) }
    }
}

pub fn too_large(at: Position) -> Fault {
    Fault::new(at, "this much code would take too long to compile")
}

pub fn unsupported(at: Position, what: &str) -> Fault {
    Fault::new(at, format!("{what} cannot be compiled"))
}
