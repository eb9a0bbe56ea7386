//! What an instructor starts from: a rubric, a starter, and a page for the students.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plylab_engine::rules::Rules;
use plylab_play::bots::PYTHON_STARTER;
use plylab_script::Library;

use super::starter::{rule_lines, starter_script, write_new};

/// What the students are to write.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assignment {
    Heuristic,
    PythonBot,
}

const TIME: &str = "time = \"100ms\"     # for each move; a bot ignores `depth`\n\
                    timeout = \"1s\"     # a move that takes longer loses the game\n";
const NO_TIME: &str =
    "# time = \"100ms\"   # needed if any entry is a bot, since a bot ignores `depth`\n";

/// Writes the rubric, the starter and the instructions, unless any is there, and gives their paths.
pub fn write_course(
    into: &Path,
    task: Assignment,
    rules: &Rules,
    library: Library,
) -> Result<[PathBuf; 3]> {
    let (file, starter, time, what) = match task {
        Assignment::Heuristic => {
            ("mine.rhai", starter_script(rules, library)?, NO_TIME, include_str!("heuristic.md"))
        }
        Assignment::PythonBot => ("bot.py", PYTHON_STARTER, TIME, include_str!("bot.md")),
    };
    let rubric = include_str!("rubric.toml").replace("{rules}", &rule_lines(rules)?);
    let flags: String = rules.flags().iter().map(|word| format!(" {word}")).collect();
    let instructions = (include_str!("instructions.md").replace("{task}\n", what))
        .replace("{file}", file)
        .replace("{game}", &rules.to_string())
        .replace("{flags}", &flags)
        .replace("{version}", env!("CARGO_PKG_VERSION"));
    let rubric = rubric.replace("{time}", time);
    write_new(
        into,
        [(&["rubric.toml"], &rubric), (&[file], starter), (&["instructions.md"], &instructions)],
    )
}
