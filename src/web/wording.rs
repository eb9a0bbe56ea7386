//! Messages that were written for a terminal, reworded for a page that has no flags or commands.

use std::sync::LazyLock;

use clap::CommandFactory;
use plylab_lab::jobs::Request;

/// What on the page does a command's work.
const COMMANDS: [(&str, &str); 7] = [
    ("check", "the Write view"),
    ("eval", "the board beside the code"),
    ("list", "the Library"),
    ("advise", "Advise, under Improve,"),
    ("ablate", "Ablate, under Improve,"),
    ("tune", "Tune, under Improve,"),
    ("train", "Train, under Improve,"),
];

const PHRASES: [(&str, &str); 10] = [
    ("is --size right?", "is the Size menu right?"),
    ("with `--game ", "in the Game menu: `"),
    ("it needs --game ", "it needs the Game menu set to "),
    (" of --moves", ""),
    ("A larger --budget", "A larger Budget"),
    ("give --skip-broken, or skip_broken = true", "add skip_broken = true to the experiment"),
    ("a timeout, such as --timeout 1s,", "a `timeout` in an experiment file"),
    ("the same command resumes it", "Resume goes on with it"),
    ("The same command resumes", "Resume goes on with it"),
    ("the same command starts afresh", "running it again starts afresh"),
];

/// Every job's flags, without their dashes.
static FLAGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let root = Request::command();
    let args = root.get_subcommands().chain([&root]).flat_map(clap::Command::get_arguments);
    args.filter_map(|arg| arg.get_long().map(String::from)).collect()
});

/// Names the page's controls in place of commands and flags. Advice to give a flag that the page has
/// no control for is left out.
pub fn in_page_terms(message: &str) -> String {
    let mut text = message.to_owned();
    for (command, control) in COMMANDS {
        while let Some(start) = text.find(&format!("`plylab {command}"))
            && let Some(length) = text[start + 1..].find('`')
        {
            text.replace_range(start..start + length + 2, control);
        }
    }
    for (phrase, replacement) in PHRASES {
        text = text.replace(phrase, replacement);
    }
    let lines = text.lines().filter(|line| !line.starts_with("To see this again: plylab "));
    lines.map(without_flags).collect::<Vec<_>>().join("\n").trim_end().to_owned()
}

/// A line's first clause gives the cause, so it always stays, as does a line of the user's code.
fn without_flags(line: &str) -> String {
    let mut clauses = line.split_inclusive("; ").flat_map(|part| part.split_inclusive(". "));
    let first = clauses.next().unwrap_or_default();
    let kept: String = [first].into_iter().chain(clauses.filter(|it| !has_flag(it))).collect();
    if kept.len() == line.len() || line.contains(" | ") {
        return line.to_owned();
    }
    kept.trim_end_matches([';', '.', ' ']).to_owned() + if line.ends_with('.') { "." } else { "" }
}

fn has_flag(clause: &str) -> bool {
    clause.split("--").skip(1).any(|rest| {
        let word = rest.split(|c: char| !c.is_ascii_alphabetic() && c != '-').next();
        FLAGS.iter().any(|flag| Some(flag.as_str()) == word)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn advice_names_controls_and_keeps_the_cause() {
        for (terminal, page) in [
            (
                "choose the game with `--game hexapawn`",
                "choose the game in the Game menu: `hexapawn`",
            ),
            (
                "`plylab train a.rhai --write b.rhai` learns them",
                "Train, under Improve, learns them",
            ),
            ("All is played, in r; --fresh plays them again.", "All is played, in r."),
            ("r is in use; wait, or choose another with --out", "r is in use"),
            ("3 | for (; n > 0; --depth) { }", "3 | for (; n > 0; --depth) { }"),
            ("it is final; `--count` changes it", "it is final; `--count` changes it"),
            ("it fails\n\nTo see this again: plylab eval a --fen B:W1:B2", "it fails"),
        ] {
            assert_eq!(in_page_terms(terminal), page);
        }
    }
}
