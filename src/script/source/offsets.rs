//! From Rhai's lines and columns to bytes of a text.

use rhai::Position;

/// The bytes of the name or number at the start of `text`, or else of its first character.
pub fn word_length(text: &str) -> usize {
    match text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()) {
        0 => text.chars().next().filter(|&c| c != '\n').map_or(0, char::len_utf8),
        length => length,
    }
}

/// Turns Rhai's lines and columns into byte offsets.
pub struct Offsets {
    /// For each line, the offset of each character and then of the line's end.
    lines: Vec<Vec<u32>>,
}

impl Offsets {
    pub fn new(text: &str) -> Self {
        let mut start = 0;
        let offsets = |line: &str| {
            let columns = line.char_indices().map(|(at, _)| at).chain([line.len()]);
            let offsets = columns.map(|at| (start + at) as u32).collect();
            start += line.len() + 1;
            offsets
        };
        Self { lines: text.split('\n').map(offsets).collect() }
    }

    pub fn of(&self, position: Position) -> Option<usize> {
        let line = self.lines.get(position.line()? - 1)?;
        let column = position.position().unwrap_or(1) - 1;
        line.get(column).or(line.last()).map(|&offset| offset as usize)
    }
}
