//! Names in a class that no course site has named: which are students', and what to call them.

use std::collections::HashMap;
use std::path::Path;

use super::files::{file_name, stem};

/// What courses call the files that they hand out.
const HANDOUT_WORDS: &str =
    "demo example examples original provided sample samples skeleton starter template";
/// What students call their reports.
const REPORT_WORDS: &str = "notes readme receipt report writeup";
/// The other words that the parts of a project are named with.
const PROJECT_WORDS: &str = "assets backup bin bot build checkers classes code data dist doc docs \
    env evaluate experiments figures gradle heuristic heuristics human images java javadoc lib \
    libs main mine my nbproject old out player position referee res resources results screenshots \
    src target test tests venv";

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// `my_bot` and `MyBot` both have two.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(String::from).collect()
}

pub fn is_report_word(word: &str) -> bool {
    is_among(REPORT_WORDS, word)
}

/// Whether it is a name such as `src` or `ExampleHeuristic`, which says nothing of whose it is.
pub fn is_generic(name: &str) -> bool {
    let is_known = |word: &String| {
        [HANDOUT_WORDS, REPORT_WORDS, PROJECT_WORDS].iter().any(|list| is_among(list, word))
    };
    let words = words(name);
    !words.is_empty() && words.iter().all(is_known)
}

/// `starter` and `ExampleHeuristic` are such names, and `Ann Example` is not.
pub fn is_handout_name(name: &str) -> bool {
    is_generic(name) && words(name).iter().any(|word| is_among(HANDOUT_WORDS, word))
}

/// A name for each path: its stem, without the words that all the stems share.
pub fn student_names(paths: &[&Path]) -> Vec<String> {
    let stems: Vec<_> = paths.iter().map(|path| stem(path)).collect();
    let mut uses = HashMap::<&str, usize>::new();
    stems.iter().for_each(|stem| *uses.entry(stem).or_default() += 1);
    let whole = (paths.iter().zip(&stems))
        .map(|(path, stem)| if uses[&**stem] > 1 { file_name(path) } else { stem.clone() });
    without_common_ends(&whole.collect::<Vec<_>>())
}

/// The names without the words that all of them start or end with.
fn without_common_ends(names: &[String]) -> Vec<String> {
    let is_gap = |c: char| matches!(c, '_' | '-' | ' ');
    let words: Vec<Vec<&str>> =
        names.iter().map(|name| name.split_inclusive(is_gap).collect()).collect();
    let spare =
        words.iter().map(Vec::len).min().filter(|_| names.len() > 1).map_or(0, |least| least - 1);
    let mut start =
        (0..spare).take_while(|&at| words.iter().all(|own| own[at] == words[0][at])).count();
    let ends_alike = |&back: &usize| {
        words.iter().all(|own| own.iter().nth_back(back) == words[0].iter().nth_back(back))
    };
    let end = (0..spare - start).take_while(ends_alike).count();
    // A number means little without the word before it, as in `entry_07`.
    start -= usize::from(start > 0 && words[0][start].starts_with(|c: char| c.is_ascii_digit()));
    words
        .iter()
        .map(|own| own[start..own.len() - end].concat().trim_end_matches(is_gap).to_owned())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(files: &[&str]) -> Vec<String> {
        student_names(&files.iter().map(Path::new).collect::<Vec<_>>())
    }

    #[test]
    fn names_keep_what_differs() {
        assert_eq!(named(&["hw3_ann_Evaluate.java", "hw3_bo_li_Evaluate.java"]), ["ann", "bo_li"]);
        assert_eq!(
            named(&["Task 2_entry_07_final.zip", "Task 2_entry_11_final.zip"]),
            ["entry_07", "entry_11"]
        );
        assert_eq!(named(&["ann.java", "ann.rhai", "bo.zip"]), ["ann.java", "ann.rhai", "bo"]);
        let long = "Featherstonehaugh_Wilhelmina Alexandrina_20260117";
        assert_eq!(named(&[&format!("{long}.java"), "bo.java"]), [long, "bo"]);
        assert_eq!(named(&["only_one.rhai"]), ["only_one"]);
    }
}
