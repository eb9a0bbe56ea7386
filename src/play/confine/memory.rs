//! The value of the key `memory`.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use plylab_common::limits;
use serde::{Deserialize, Serialize};

const MEGABYTES_IN_GIGABYTE: u32 = 1024;

/// An amount of memory, such as `500MB` or `1.5GB`. As in Java's `-Xmx`, a megabyte is 2^20 bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Memory {
    megabytes: u32,
}

impl Memory {
    pub const fn from_megabytes(megabytes: u32) -> Self {
        Self { megabytes }
    }

    pub fn megabytes(self) -> u32 {
        self.megabytes
    }

    pub fn bytes(self) -> u64 {
        u64::from(self.megabytes) << 20
    }
}

impl FromStr for Memory {
    type Err = anyhow::Error;

    fn from_str(given: &str) -> Result<Self> {
        let megabytes = megabytes_in(given).with_context(|| {
            format!("`{given}` is not an amount of memory; write one such as 500MB or 2GB")
        })?;
        let (least, most) = limits::BOT_MEMORY_MEGABYTES.into_inner();
        ensure!(
            (f64::from(least)..=f64::from(most)).contains(&megabytes),
            "memory must be from {} to {}, not `{given}`",
            Self::from_megabytes(least),
            Self::from_megabytes(most)
        );
        Ok(Self::from_megabytes(megabytes.round() as u32))
    }
}

fn megabytes_in(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic)?);
    let unit = match unit {
        "m" | "mb" | "mib" => 1,
        "g" | "gb" | "gib" => MEGABYTES_IN_GIGABYTE,
        _ => return None,
    };
    Some(number.trim().parse::<f64>().ok()? * f64::from(unit))
}

impl fmt::Display for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.megabytes.is_multiple_of(MEGABYTES_IN_GIGABYTE) {
            write!(f, "{}GB", self.megabytes / MEGABYTES_IN_GIGABYTE)
        } else {
            write!(f, "{}MB", self.megabytes)
        }
    }
}

impl TryFrom<String> for Memory {
    type Error = anyhow::Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Memory> for String {
    fn from(memory: Memory) -> Self {
        memory.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn usual_spellings_agree() {
        let shown = |given: &str| given.parse::<Memory>().unwrap().to_string();
        assert_eq!(["512MB", "512 mb", "512m", " 512MiB ", "0.5GB"].map(shown), ["512MB"; 5]);
        assert_eq!(["1GB", "1024MB", "1g"].map(shown), ["1GB"; 3]);
    }

    #[test]
    fn a_bare_number_or_an_absurd_amount_is_refused() {
        for given in ["500", "", "MB", "-1GB", "0MB", "1kB", "9999GB", "1e9MB", "lots", "1,5GB"] {
            assert!(given.parse::<Memory>().is_err(), "{given}");
        }
    }
}
