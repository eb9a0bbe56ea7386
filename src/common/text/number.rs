//! Whole numbers, as people type and read them.

use std::ops::RangeInclusive;

#[derive(Debug, thiserror::Error)]
#[error("{key} must be a whole number from {} to {}, not `{given}`", grouped(*range.start()), grouped(*range.end()))]
pub struct NumberError {
    key: &'static str,
    given: String,
    range: RangeInclusive<u64>,
}

/// The value of the setting `key`, which must lie in `range`.
pub fn parse_whole<T: Copy + Into<u64> + TryFrom<u64>>(
    key: &'static str,
    given: &str,
    range: RangeInclusive<T>,
) -> Result<T, NumberError> {
    let range = (*range.start()).into()..=(*range.end()).into();
    let number = given.trim().replace('_', "").parse().ok().filter(|n| range.contains(n));
    number.and_then(|n| T::try_from(n).ok()).ok_or(NumberError { key, given: given.into(), range })
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "1 game", "2 games", "3 plies", "4 losses". The noun's plural must be a regular one.
pub fn counted(number: u64, noun: &str) -> String {
    let before_y = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    let takes_es = ["s", "x", "z", "ch", "sh"].iter().any(|ending| noun.ends_with(ending));
    match (number, before_y) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", grouped(number)),
        (_, None) if takes_es => format!("{} {noun}es", grouped(number)),
        (_, None) => format!("{} {noun}s", grouped(number)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_out_of_range_is_given_the_range() {
        assert_eq!(parse_whole("depth", " 1_000", 1..=1000_u32).unwrap(), 1000);
        for given in ["0", "-1", "2.5", "99999999999999999999", ""] {
            let message = parse_whole("depth", given, 1..=1000_u32).unwrap_err().to_string();
            assert_eq!(
                message,
                format!("depth must be a whole number from 1 to 1,000, not `{given}`")
            );
        }
    }

    #[test]
    fn counts_read_as_english() {
        assert_eq!(counted(1, "ply"), "1 ply");
        assert_eq!(counted(2, "ply"), "2 plies");
        let plurals = ["loss", "match", "index", "key"].map(|noun| counted(0, noun));
        assert_eq!(plurals, ["0 losses", "0 matches", "0 indexes", "0 keys"]);
        assert_eq!(counted(1_002_003, "game"), "1,002,003 games");
    }
}
