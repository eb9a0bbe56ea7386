//! Lengths of time, such as `50ms` and `5 s`.

use std::time::Duration;

use crate::limits;

#[derive(Debug, thiserror::Error)]
pub enum DurationError {
    #[error("`{0}` is not a length of time; write a number and a unit, such as 50ms or 5s")]
    Unreadable(String),
    #[error("a time must be from 1us to {}, not `{}`", format_duration(limits::TIME), .0)]
    OutOfRange(String),
}

pub fn parse_duration(given: &str) -> Result<Duration, DurationError> {
    let mut tidy = given.trim().to_lowercase();
    if tidy.starts_with('.') {
        tidy.insert(0, '0');
    }
    let time =
        humantime::parse_duration(&tidy).map_err(|_| DurationError::Unreadable(given.into()))?;
    let allowed = (Duration::from_micros(1)..=limits::TIME).contains(&time);
    allowed.then_some(time).ok_or_else(|| DurationError::OutOfRange(given.into()))
}

/// One number and one unit, which [`parse_duration`] reads back exactly.
pub fn format_duration(time: Duration) -> String {
    let nanos = time.as_nanos();
    let units = [("h", 3_600_000_000_000), ("s", 1_000_000_000), ("ms", 1_000_000), ("us", 1_000)];
    let (unit, size) =
        units.into_iter().find(|&(_, size)| nanos.is_multiple_of(size)).unwrap_or(("ns", 1));
    format!("{}{unit}", nanos / size)
}

/// An estimate, such as `about 12 min`, in whole units of whichever size suits it.
pub fn roughly(time: Duration) -> String {
    // Such a figure is extrapolated too far for any of its digits to be right.
    if time > Duration::from_secs(366 * 86_400) {
        return "more than a year".into();
    }
    let units = [("days", 86_400.0), ("h", 3_600.0), ("min", 60.0), ("s", 1.0), ("ms", 1e-3)];
    let seconds = time.as_secs_f64();
    let fits = |&(_, size): &(&str, f64)| seconds >= if size > 1.0 { 2.0 * size } else { size };
    let (unit, size) = units.into_iter().find(fits).unwrap_or(("µs", 1e-6));
    format!("about {} {unit}", super::grouped((seconds / size).round() as u64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_estimate_is_one_round_figure() {
        let spelt = [0.0123, 1.0, 95.0, 7_000.0, 1e6].map(|s| roughly(Duration::from_secs_f64(s)));
        let figures = ["12 ms", "1 s", "95 s", "117 min", "12 days"];
        assert_eq!(spelt, figures.map(|figure| format!("about {figure}")));
        assert_eq!(roughly(Duration::MAX), "more than a year");
    }

    #[test]
    fn usual_spellings_agree() {
        for given in ["5s", "5 s", "5000ms", "5000 MS", "5.0s", " 5 seconds "] {
            assert_eq!(format_duration(parse_duration(given).unwrap()), "5s", "{given}");
        }
        assert_eq!(format_duration(parse_duration(".25s").unwrap()), "250ms");
    }

    #[test]
    fn a_bare_number_or_an_absurd_time_is_refused() {
        for given in ["5", "", "-1s", "0s", "9 years", "fast"] {
            assert!(parse_duration(given).is_err(), "{given}");
        }
    }
}
