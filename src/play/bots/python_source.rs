//! What can be told of a Python bot without running it. It looks at lines and does not parse, so a
//! file with a syntax error is understood too.

use std::path::Path;

use plylab_common::limits;
use plylab_common::text;

use super::files::has_ending;

/// Whether it is a Python file that gives `move` a meaning at its top level.
pub fn defines_move(file: &Path) -> bool {
    has_ending(file, "py")
        && text::read_lossy(file, limits::BOT_BYTES)
            .is_ok_and(|read| read.text.lines().any(binds_move))
}

fn binds_move(line: &str) -> bool {
    let code = line.split('#').next().unwrap_or(line);
    if let Some(imported) = code.strip_prefix("from ").and_then(|rest| rest.split_once(" import "))
    {
        let is_move = |item: &str| item.split_whitespace().last() == Some("move");
        return imported.1.split([',', '(', ')']).any(is_move);
    }
    match code.strip_prefix("def ") {
        Some(function) => function.split('(').next().map(str::trim) == Some("move"),
        None => code.split_once('=').is_some_and(|(name, _)| name.trim_end() == "move"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn move_counts_only_at_the_top_level() {
        for line in [
            "def move(board, seconds):",
            "def  move (board: Board, seconds",
            "move = Searcher().best",
            "from search import best as move",
            "from search import depth, move  # mine",
        ] {
            assert!(binds_move(line), "{line}");
        }
        for line in [
            "    def move(self, board):",
            "def move_count(board):",
            "    move = moves[0]",
            "# def move(board, seconds):",
            "from search import move as theirs",
            "moves = []",
        ] {
            assert!(!binds_move(line), "{line}");
        }
    }
}
