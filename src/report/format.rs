//! Formats numbers for people.

use plylab_experiment::stats::{Estimate, MAX_ELO};

/// A lead beyond this is within a few points of a perfect score, and no longer a measurement.
const LARGEST_LEAD: f64 = 1_000.0;

/// A share from 0 to 1, as `62.5%`.
pub fn percent(share: f64) -> String {
    hundredths(share, 1) + "%"
}

/// A share in hundredths, which reads as 0 or 100 only if it is: 0.999 is `>99`.
pub fn hundredths(share: f64, decimals: usize) -> String {
    let (value, step) = (100.0 * share, 0.1_f64.powi(decimals as i32));
    if value > 0.0 && value <= step / 2.0 {
        format!("<{step:.decimals$}")
    } else if value < 100.0 && value >= 100.0 - step / 2.0 {
        format!(">{:.decimals$}", 100.0 - step)
    } else {
        format!("{value:.decimals$}")
    }
}

/// Whether this is the most Elo that a match can show, which stands for any more.
pub fn is_capped(elo: f64) -> bool {
    (elo.abs() - MAX_ELO).abs() < 0.1
}

/// Whether a match was too one-sided to put a figure on the lead.
pub fn is_off_scale(elo: Estimate) -> bool {
    elo.value.abs() > LARGEST_LEAD
}

/// One player's lead over another, as `+35`.
pub fn lead(elo: Estimate) -> String {
    if is_off_scale(elo) { "off scale".into() } else { signed(elo.value) }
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

/// The ends of an Elo interval, as `−26 to +47` or `+608 or more`.
pub fn interval(elo: Estimate) -> String {
    match (is_capped(elo.low), is_capped(elo.high)) {
        (false, false) => format!("{} to {}", signed(elo.low), signed(elo.high)),
        (false, true) => format!("{} or more", signed(elo.low)),
        (true, false) => format!("{} or less", signed(elo.high)),
        (true, true) => "too few games".into(),
    }
}

/// A student's mark, or a dash if there is none.
pub fn mark_text(mark: Option<f64>) -> String {
    mark.map_or_else(|| "–".into(), |mark| mark.to_string())
}

/// Adding zero turns −0 into 0.
pub fn rounded(number: f64, decimals: usize) -> f64 {
    let scale = 10_f64.powi(decimals as i32);
    (number * scale).round() / scale + 0.0
}

/// A script's value or term, to five figures.
pub fn value(value: f64) -> String {
    let rounded = format!("{value:.4e}").parse().unwrap_or(value);
    (if value.fract() == 0.0 { value } else { rounded } + 0.0).to_string()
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
    fn only_all_or_nothing_reads_so() {
        assert_eq!(
            [1.0, 310.5 / 312.0, 0.994, 0.001].map(|s| hundredths(s, 0)),
            ["100", ">99", "99", "<1"]
        );
        assert_eq!([0.0, 0.0004, 0.9996].map(percent), ["0.0%", "<0.1%", ">99.9%"]);
    }

    #[test]
    fn times_take_the_unit_that_suits_them() {
        let spelt = [0.000_042_3, 0.25, 1.0, 4999.0, 90_000.0].map(duration);
        assert_eq!(spelt, ["42.3 ns", "250 µs", "1.00 ms", "5.00 s", "1.50 min"]);
    }
}
