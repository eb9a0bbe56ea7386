//! The shapes that a layer's tables must have, which both backends ask for here, and advice on the
//! slips that show in several places.

use plylab_common::limits;

pub const SEVERAL_SETS: &str = "several sets go in one array, as in `sum_rows([a, b], TABLE)`";
pub const NOT_A_NUMBER: &str =
    "a layer is not a number, even if it has only one unit: `layer[0]` is its first unit";

/// The shape of a table that some layer could use. No length is zero.
#[derive(Clone, Copy)]
pub enum LayerShape {
    Row { columns: usize },
    Rows { rows: usize, columns: usize },
    RowsBySet { sets: usize, rows: usize, columns: usize },
}

impl LayerShape {
    pub fn of(shape: &[usize]) -> Option<Self> {
        match *shape {
            _ if shape.contains(&0) || shape.last() > Some(&limits::LAYER_UNITS) => None,
            [columns] => Some(Self::Row { columns }),
            [rows, columns] => Some(Self::Rows { rows, columns }),
            [sets @ ..=limits::LAYER_SETS, rows, columns] => {
                Some(Self::RowsBySet { sets, rows, columns })
            }
            _ => None,
        }
    }

    /// All its rows.
    #[inline(always)]
    pub fn row_count(self) -> usize {
        match self {
            Self::Row { .. } => 1,
            Self::Rows { rows, .. } => rows,
            Self::RowsBySet { sets, rows, .. } => sets * rows,
        }
    }

    /// The units that `sum_rows` gives, if this suits so many sets on a board of so many squares.
    #[inline(always)]
    pub fn units_of_sum(self, given_sets: usize, squares: usize) -> Option<usize> {
        match self {
            Self::Rows { rows, columns } if (1, rows) == (given_sets, squares) => Some(columns),
            Self::RowsBySet { sets, rows, columns } if (sets, rows) == (given_sets, squares) => {
                Some(columns)
            }
            _ => None,
        }
    }

    /// The units that `dense` gives, if this suits so many inputs.
    #[inline(always)]
    pub fn units_of_dense(self, inputs: usize) -> Option<usize> {
        match self {
            Self::Rows { rows: rows @ ..=limits::LAYER_UNITS, columns } if columns == inputs => {
                Some(rows)
            }
            _ => None,
        }
    }

    #[inline(always)]
    pub fn is_bias_for(self, units: usize) -> bool {
        matches!(self, Self::Row { columns } if columns == units)
    }
}
