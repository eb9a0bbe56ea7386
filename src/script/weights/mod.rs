//! The tables that a script declares with `weights(...)`, for `train` to fill in.

mod file;
mod uses;
mod values;

use plylab_common::limits;
use plylab_common::text::{Digest, grouped};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rhai::Dynamic;

pub use file::{WeightsFile, is_weights, weights_beside};
pub use uses::{check_placement, dependants, is_used};
pub use values::{Weights, WeightsPlace};

use super::Number;
use super::table::ConstantTable;

/// What a call of `weights` asks for.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub shape: Vec<usize>,
    spread: f64,
}

impl Declaration {
    /// The error is what is wrong with the arguments.
    pub fn new(shape: Dynamic, spread: &Dynamic) -> Result<Self, String> {
        let lengths: Vec<Dynamic> = match shape.clone().try_cast::<ConstantTable>() {
            Some(table) => table.into_iter().take(limits::SCRIPT_TABLE_DEPTH + 1).collect(),
            None => shape.clone().try_cast().unwrap_or_else(|| vec![shape]),
        };
        let length = |it: &Dynamic| usize::try_from(it.as_int().ok()?).ok().filter(|&n| n > 0);
        let shape = lengths.iter().map(length).collect::<Option<Vec<_>>>();
        let shape = (shape.filter(|shape| (1..=limits::SCRIPT_TABLE_DEPTH).contains(&shape.len())))
            .ok_or("`weights` takes a length of 1 or more, or an array of them such as [6, 81]")?;
        let spread = (Number::of(spread).map(Number::as_f64))
            .filter(|spread| (0.0..=f64::from(f32::MAX)).contains(spread))
            .ok_or("the spread of `weights` must be a number, and not negative")?;
        Ok(Self { shape, spread })
    }

    /// How many weights the script has with these, after so many `others`.
    pub fn count_after(&self, others: usize) -> Result<usize, String> {
        let own = self.shape.iter().fold(1_usize, |all, &length| all.saturating_mul(length));
        Some(own.saturating_add(others)).filter(|&all| all <= limits::WEIGHTS).ok_or_else(|| {
            format!("a script may have at most {} weights", grouped(limits::WEIGHTS as u64))
        })
    }

    /// The table before any training. Its numbers follow from its name, and fit a file exactly.
    pub fn untrained(&self, name: &str) -> ConstantTable {
        let mut cells = vec![0.0; self.shape.iter().product()];
        if self.spread > 0.0 {
            let mut rng = ChaCha8Rng::seed_from_u64(Digest::of(name).number());
            cells.fill_with(|| f64::from((self.spread * rng.random_range(-1.0..1.0)) as f32));
        }
        ConstantTable::of_floats(self.shape.clone(), cells)
    }
}
