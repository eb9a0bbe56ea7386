//! Shortens long names to the part in which they differ.

use std::collections::{HashMap, HashSet};

/// A longer run of letters and digits is split into words of this length.
const LONGEST_WORD: usize = 12;

/// Each name in about `width` characters, keeping what tells it from the others.
///
/// A name that fits is unchanged. A longer one loses the words that it shares with other long
/// names, so that of a class's `Assignment 3_entry_07_attempt` there remains `entry_07`. A `…`
/// marks a gap, or an end for which there was no room. Different names always stay different,
/// even if they then exceed `width`.
pub fn shorten(names: &[impl AsRef<str>], width: usize) -> Vec<String> {
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    let is_long = |name: &str| name.chars().count() > width;
    let long: Vec<_> = names.iter().filter(|name| is_long(name)).map(|name| words(name)).collect();
    let long = LongNames::new(&long);
    let cut = |&name: &&str| match is_long(name) {
        true => keep_differences(&words(name), &long, width),
        false => name.to_owned(),
    };
    let short: Vec<String> = names.iter().map(cut).collect();
    // The different names that each text could stand for, whether whole or cut.
    let mut meanings = HashMap::<&str, HashSet<&str>>::new();
    for (cut, &name) in short.iter().zip(&names) {
        for text in [cut, name] {
            meanings.entry(text).or_default().insert(name);
        }
    }
    let unless_ambiguous = |(own, &name): (&String, &&str)| {
        let clashes = meanings[own.as_str()].len() > 1;
        if clashes || own.is_empty() { name.to_owned() } else { own.clone() }
    };
    short.iter().zip(&names).map(unless_ambiguous).collect()
}

/// How many of the long names have each beginning and each word.
#[derive(Default)]
struct LongNames<'a> {
    count: usize,
    beginning_with: HashMap<&'a [&'a str], usize>,
    equal_to: HashMap<&'a [&'a str], usize>,
    containing: HashMap<&'a str, usize>,
}

impl<'a> LongNames<'a> {
    fn new(names: &'a [Vec<&'a str>]) -> Self {
        let mut long = Self { count: names.len(), ..Self::default() };
        for words in names {
            *long.equal_to.entry(words).or_default() += 1;
            for length in 0..=words.len() {
                *long.beginning_with.entry(&words[..length]).or_default() += 1;
            }
            for &word in HashSet::<&&str>::from_iter(words) {
                *long.containing.entry(word).or_default() += 1;
            }
        }
        long
    }

    /// Whether another name shares exactly so many of the first words of `own`.
    fn part_after(&self, own: &[&'a str], shared: usize) -> bool {
        let going_on = own.get(..=shared).map_or(self.equal_to[own], |it| self.beginning_with[it]);
        self.beginning_with[&own[..shared]] > going_on
    }

    /// Whether a word of `own` is in fewer than half of the names, leaving `own` out.
    fn is_rare(&self, own: &[&'a str], word: &str) -> bool {
        2 * (self.containing[word] - self.equal_to[own]) < self.count
    }
}

/// Each word comes with the punctuation before it. `CamelCase` is two words.
fn words(name: &str) -> Vec<&str> {
    let (mut words, mut start, mut previous) = (Vec::new(), 0, ' ');
    for (at, letter) in name.char_indices() {
        let word_ends = previous.is_alphanumeric() && !letter.is_alphanumeric()
            || previous.is_lowercase() && letter.is_uppercase();
        if word_ends || name[start..at].chars().count() > LONGEST_WORD {
            words.push(&name[start..at]);
            start = at;
        }
        previous = letter;
    }
    words.push(&name[start..]);
    words
}

fn bare(word: &str) -> &str {
    word.trim_start_matches(|letter: char| !letter.is_alphanumeric())
}

fn keep_differences<'a>(own: &[&'a str], all: &LongNames<'a>, width: usize) -> String {
    let mut kept = vec![false; own.len()];
    for shared in (0..=own.len()).filter(|&shared| all.part_after(own, shared)) {
        kept[shared.min(own.len() - 1)] = true;
    }
    kept[0] |= !kept.contains(&true);
    let is_rare = |place: usize| all.is_rare(own, own[place]);
    // A number or a value means little without the word before it: `entry_07`, `search=fast`.
    let needs_label = |place: usize| {
        own[place].starts_with('=') || bare(own[place]).starts_with(|c: char| c.is_ascii_digit())
    };
    let keep_if_it_fits = |kept: &mut [bool], place: usize| {
        kept[place] = true;
        kept[place] = join(own, kept).chars().count() < width;
    };
    for place in (1..own.len()).rev() {
        if kept[place] && !kept[place - 1] && needs_label(place) {
            keep_if_it_fits(&mut kept, place - 1);
        }
    }
    let mut is_cut_short = false;
    for place in 1..own.len() {
        if kept[place] {
            is_cut_short = false;
        } else if kept[place - 1] && (is_rare(place) || bare(own[place]).is_empty()) {
            keep_if_it_fits(&mut kept, place);
            is_cut_short = !kept[place];
        }
    }
    join(own, &kept) + if is_cut_short { "…" } else { "" }
}

fn join(words: &[&str], kept: &[bool]) -> String {
    let mut text = String::new();
    for (place, word) in words.iter().enumerate().filter(|&(place, _)| kept[place]) {
        if place == 0 || kept[place - 1] {
            text += word;
        } else {
            text += if text.is_empty() { "" } else { "…" };
            text += bare(word);
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn short(names: &str) -> String {
        shorten(&names.split('|').collect::<Vec<_>>(), 24).join("|")
    }

    #[test]
    fn a_class_keeps_what_differs_whoever_else_plays() {
        let entry = |n| format!("Assignment 3 Draughts Heuristic_entry_{n:02}_attempt_2026-11-03");
        let names: Vec<_> = (1..=30).map(entry).chain(["champion".into()]).collect();
        let short = shorten(&names, 24);
        assert_eq!([&short[6], &short[29], &short[30]], ["entry_07", "entry_30", "champion"]);
    }

    #[test]
    fn what_is_kept_can_be_read() {
        for (names, expected) in [
            ("mine depth=4|mine depth=6", "mine depth=4|mine depth=6"),
            ("Homework 3_Ada_Byron_attempt_1|Homework 3_Al_Kay_attempt_1", "Ada_Byron|Al_Kay"),
            (
                "champion depth=8 KING=0.25 GUARD=20|champion depth=8 KING=0.5 GUARD=20",
                "KING=0.25|KING=0.5",
            ),
            ("DraughtsHeuristicSubmissionAda|DraughtsHeuristicSubmissionKay", "Ada|Kay"),
            (
                "Homework three_ada_handed in_try_1|Homework three_ada_handed in_try_2|\
                 Homework three_kay_handed in_try_1",
                "ada…try_1|ada…try_2|kay",
            ),
            ("KINGS_IN_THE_LONG_ENDGAME[3]|KINGS_IN_THE_LONG_ENDGAME[4]", "ENDGAME[3]|ENDGAME[4]"),
            ("a lone name that is far too long to fit|b", "a lone name that is far…|b"),
        ] {
            assert_eq!(short(names), expected);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(500)
        })]

        #[test]
        fn different_names_stay_different(
            names in prop::collection::hash_set("(a|B|é|1|_|=|…|-|xxxxxxx){1,9}", 0..12),
            width in 0..12_usize,
        ) {
            let short = shorten(&Vec::from_iter(&names), width);
            prop_assert!(!short.contains(&String::new()));
            prop_assert_eq!(HashSet::<String>::from_iter(short).len(), names.len());
        }
    }
}
