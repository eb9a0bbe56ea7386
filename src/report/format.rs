//! Formats numbers for people.

use crate::stats::Estimate;

/// A share from 0 to 1, as `62.5%`.
pub fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Elo without its sign: whole, unless it is small enough for the fraction to matter.
pub fn unsigned(elo: f64) -> String {
    let decimals = match elo.abs() {
        0.005..0.095 => 2,
        0.095..9.95 => 1,
        _ => 0,
    };
    format!("{:.decimals$}", elo.abs())
}

/// Elo as `+35`, `−1.5` or `0`.
pub fn signed(elo: f64) -> String {
    match unsigned(elo) {
        size if size == "0" => size,
        size => format!("{}{size}", if elo < 0.0 { '−' } else { '+' }),
    }
}

/// The ends of an Elo interval, as `−26 to +47`.
pub fn interval(elo: Estimate) -> String {
    format!("{} to {}", signed(elo.low), signed(elo.high))
}

/// Milliseconds to about three figures, in whichever unit suits them.
pub fn duration(ms: f64) -> String {
    let units = [("min", 60_000.0), ("s", 1000.0), ("ms", 1.0), ("µs", 0.001)];
    let (unit, size) = units.into_iter().find(|&(_, size)| ms >= size).unwrap_or(("ns", 1e-6));
    let amount = ms / size;
    format!("{amount:.0$} {unit}", usize::from(amount < 99.95) + usize::from(amount < 9.995))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_elo_keeps_its_fraction_and_zero_has_no_sign() {
        let spelt = [123.4, -9.96, -1.26, 0.02, -0.001].map(signed);
        assert_eq!(spelt, ["+123", "−10", "−1.3", "+0.02", "0"]);
    }

    #[test]
    fn times_take_the_unit_that_suits_them() {
        let spelt = [0.000_042_3, 0.25, 1.0, 4999.0, 90_000.0].map(duration);
        assert_eq!(spelt, ["42.3 ns", "250 µs", "1.00 ms", "5.00 s", "1.50 min"]);
    }
}
