//! Messages that were written for a terminal, reworded for a page that has no flags or commands.

use std::sync::LazyLock;

use clap::CommandFactory;
use plylab_lab::jobs::Request;

/// What on the page does a command's work.
const COMMANDS: [(&str, &str); 8] = [
    ("check", "the Write view"),
    ("eval", "the board beside the code"),
    ("list", "the Library"),
    ("grade", "Grade, under Compare,"),
    ("advise", "Advise, under Improve,"),
    ("ablate", "Ablate, under Improve,"),
    ("tune", "Tune, under Improve,"),
    ("train", "Train, under Improve,"),
];

const PHRASES: &[(&str, &str)] = &[
    ("is --size right?", "is the Size menu right?"),
    ("with `--game ", "in the Game menu: `"),
    ("it needs --game ", "it needs the Game menu set to "),
    (" of --moves", ""),
    ("A larger --budget", "A larger Budget"),
    ("`plylab list patterns` shows", "`patterns`, in the Library, is"),
    ("give --column with one of these", "type one of these under Column"),
    ("give --trust", "start the workbench with --trust"),
    ("give --skip-broken, or skip_broken = true", "add skip_broken = true to the experiment"),
    ("`--pairing gauntlet`", "`pairing = \"gauntlet\"`"),
    ("--openings endgames or --fen", "`openings = \"endgames\"` or a `fen`"),
    ("ending, with --fen", "ending, with a `fen`"),
    ("give --ending standard", "set `ending = \"standard\"`"),
    ("raise --quiet-plies", "raise `quiet_plies`"),
    ("a timeout, such as --timeout 1s,", "a `timeout` in an experiment file"),
    // The banner above a run's notes says whether it can be resumed.
    ("; the same command resumes it", ""),
    ("the same command resumes it", "Resume goes on with it"),
    ("The same command resumes", "Resume goes on with it"),
    ("The same command adds it", "Resume adds it"),
    ("the same command starts afresh", "running it again starts afresh"),
];

/// An experiment or a rubric takes no notice of the menus.
const EXPERIMENT_PHRASES: &[(&str, &str)] = &[
    ("is --size right?", "is the experiment's `size` right?"),
    ("with `--game ", "with the experiment's `game`: `"),
    ("it needs --game ", "it needs the experiment's `game` set to "),
];

/// The jobs' flags, without their dashes. Only starting the workbench again can give `--trust`, so
/// advice to do that stays.
static FLAGS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let root = Request::command();
    let args = root.get_subcommands().chain([&root]).flat_map(clap::Command::get_arguments);
    let flags = args.filter_map(clap::Arg::get_long);
    flags.filter(|&flag| flag != "trust").map(String::from).collect()
});

/// Names the page's controls in place of commands and flags. Advice to give a flag that the page has
/// no control for is left out.
pub fn in_page_terms(message: &str) -> String {
    let mut text = replaced(message, PHRASES);
    for (command, control) in COMMANDS {
        while let Some(start) = text.find(&format!("`plylab {command}"))
            && let Some(length) = text[start + 1..].find('`')
        {
            let end = start + length + 2;
            let goes_on = text[end..].starts_with(' ');
            let control = if goes_on { control } else { control.trim_end_matches(',') };
            text.replace_range(start..end, control);
        }
    }
    let lines = text.lines().filter(|line| !line.starts_with("To see this again: plylab "));
    lines.map(without_flags).collect::<Vec<_>>().join("\n").trim_end().to_owned()
}

/// As [`in_page_terms`], for a message about an experiment file or a rubric.
pub fn in_experiment_terms(message: &str) -> String {
    in_page_terms(&replaced(message, EXPERIMENT_PHRASES))
}

fn replaced(message: &str, phrases: &[(&str, &str)]) -> String {
    phrases.iter().fold(message.to_owned(), |text, (old, new)| text.replace(old, new))
}

/// A line's first clause gives the cause, so it always stays, as does a line of the user's code.
fn without_flags(line: &str) -> String {
    let mut clauses = line.split_inclusive("; ").flat_map(|part| part.split_inclusive(". "));
    let first = clauses.next().unwrap_or_default().to_owned();
    let kept: String = [first].into_iter().chain(clauses.map(usable_advice)).collect();
    if kept.len() == line.len() || line.contains(" | ") {
        return line.to_owned();
    }
    kept.trim_end_matches([';', '.', ' ']).to_owned() + if line.ends_with('.') { "." } else { "" }
}

/// Of "do this, or do that", the choices before the first that needs a flag.
fn usable_advice(clause: &str) -> String {
    let (advice, stop) = clause.split_at(clause.trim_end_matches([';', '.', ' ']).len());
    let usable: Vec<_> = advice.split(", or ").take_while(|choice| !has_flag(choice)).collect();
    if usable.is_empty() { String::new() } else { usable.join(", or ") + stop }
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
            ("r is in use; wait, or choose another with --out", "r is in use; wait"),
            (
                "there is no parameter; name one, as in `const K = 1;`, or ask for one with --only",
                "there is no parameter; name one, as in `const K = 1;`",
            ),
            (
                "too many; play the first with `--pairing gauntlet`, or use `plylab grade`",
                "too many; play the first with `pairing = \"gauntlet\"`, or use Grade, under Compare",
            ),
            (
                "they cannot be confined; to run them, give --trust",
                "they cannot be confined; to run them, start the workbench with --trust",
            ),
            (
                "it has several; give --column with one of these:\n  A",
                "it has several; type one of these under Column:\n  A",
            ),
            ("The run is unfinished; the same command resumes it.", "The run is unfinished."),
            ("3 | for (; n > 0; --depth) { }", "3 | for (; n > 0; --depth) { }"),
            ("it is final; `--count` changes it", "it is final; `--count` changes it"),
            ("it fails\n\nTo see this again: plylab eval a --fen B:W1:B2", "it fails"),
        ] {
            assert_eq!(in_page_terms(terminal), page);
        }
    }
}
