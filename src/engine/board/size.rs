//! A board's size, as users write it: `8`, or `7x6` with the columns first.

use std::fmt;
use std::str::FromStr;

use plylab_common::limits;
use plylab_common::text::parse_whole;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "StoredSize", into = "StoredSize")]
pub struct BoardSize {
    pub columns: u8,
    pub rows: u8,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "size must be a whole number from {} to {}, or columns and rows as in 7x6, not `{given:.40}`",
    BoardSize::SHORTEST_SIDE,
    limits::BOARD_SIZE
)]
pub struct SizeError {
    given: String,
}

impl BoardSize {
    /// No game has a board with a shorter side.
    pub const SHORTEST_SIDE: u8 = 3;

    pub const fn square(side: u8) -> Self {
        Self { columns: side, rows: side }
    }

    pub fn is_square(self) -> bool {
        self.columns == self.rows
    }

    /// Columns times rows, whether or not every one is played on.
    pub fn cells(self) -> u32 {
        u32::from(self.columns) * u32::from(self.rows)
    }

    /// Both sides, for a sentence: `8×8`.
    pub fn dimensions(self) -> String {
        format!("{}×{}", self.columns, self.rows)
    }
}

impl FromStr for BoardSize {
    type Err = SizeError;

    fn from_str(given: &str) -> Result<Self, SizeError> {
        let (columns, rows) = given.split_once(['x', 'X', '×']).unwrap_or((given, given));
        let side = |text| {
            parse_whole("size", text, Self::SHORTEST_SIDE..=limits::BOARD_SIZE)
                .map_err(|_| SizeError { given: given.into() })
        };
        Ok(Self { columns: side(columns)?, rows: side(rows)? })
    }
}

/// As `--size` takes it.
impl fmt::Display for BoardSize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_square() {
            write!(f, "{}", self.columns)
        } else {
            write!(f, "{}x{}", self.columns, self.rows)
        }
    }
}

/// In JSON and TOML a square board's size is a number, and an oblong one's is text.
#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a size such as 8 or \"7x6\"")]
enum StoredSize {
    Side(u8),
    Text(String),
}

impl From<BoardSize> for StoredSize {
    fn from(size: BoardSize) -> Self {
        if size.is_square() { Self::Side(size.columns) } else { Self::Text(size.to_string()) }
    }
}

impl TryFrom<StoredSize> for BoardSize {
    type Error = SizeError;

    fn try_from(stored: StoredSize) -> Result<Self, SizeError> {
        match stored {
            StoredSize::Side(side) => Ok(Self::square(side)),
            StoredSize::Text(text) => text.parse(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for (given, tidy) in [("8", "8"), ("8x8", "8"), ("7X6", "7x6"), (" 7 × 6", "7x6")] {
            assert_eq!(given.parse::<BoardSize>().unwrap().to_string(), tidy);
        }
        for bad in ["", "x", "7x", "2x6", "7x17", "7x6x5", "seven"] {
            let error = bad.parse::<BoardSize>().unwrap_err().to_string();
            assert!(error.ends_with(&format!("not `{bad}`")), "{error}");
        }
    }
}
