//! What a bot has printed, in memory that is bounded however much that is.

use std::collections::VecDeque;

use plylab_common::limits;
use plylab_common::text::counted;

/// The first lines and the last. Java puts an error's cause at the start, and Python at the end.
pub struct LogExcerpt {
    most: usize,
    first: Vec<String>,
    last: VecDeque<String>,
    left_out: u64,
}

impl LogExcerpt {
    /// It keeps `most` lines.
    pub fn new(most: usize) -> Self {
        Self { most, first: Vec::new(), last: VecDeque::new(), left_out: 0 }
    }

    pub fn push(&mut self, line: String) {
        if self.first.len() < self.most / 2 {
            return self.first.push(line);
        }
        self.last.push_back(line);
        if self.first.len() + self.last.len() > self.most {
            self.last.pop_front();
            self.left_out += 1;
        }
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &String> {
        self.first.iter().chain(&self.last)
    }

    /// Empties it. A line says how many were left out, if any were.
    pub fn take(&mut self) -> Vec<String> {
        let Self { first, last, left_out, .. } = std::mem::replace(self, Self::new(self.most));
        let gap = (left_out > 0).then(|| format!("[{} left out]", counted(left_out, "line")));
        first.into_iter().chain(gap).chain(last).collect()
    }
}

/// What a bot logged in its last few turns, each with the ply that it was asked at.
#[derive(Default)]
pub struct RecentTurns(VecDeque<(u32, Vec<String>)>);

impl RecentTurns {
    pub fn push(&mut self, ply: u32, lines: Vec<String>) {
        if self.0.len() == limits::BOT_LOGGED_TURNS {
            self.0.pop_front();
        }
        self.0.push_back((ply, lines));
    }

    /// Adds lines that arrived after the last turn's answer.
    pub fn extend_last(&mut self, lines: Vec<String>) {
        if let Some((_, last)) = self.0.back_mut() {
            last.extend(lines);
        }
    }

    /// With a heading for each turn, if an earlier one logged anything.
    pub fn lines(&self) -> Vec<String> {
        let needs_headings = self.0.iter().rev().skip(1).any(|(_, lines)| !lines.is_empty());
        let mut all = Vec::new();
        for (ply, lines) in &self.0 {
            all.extend(needs_headings.then(|| format!("[asked for ply {}]", ply + 1)));
            all.extend_from_slice(lines);
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_a_long_log_is_left_out() {
        let kept = |lines: u32| {
            let mut log = LogExcerpt::new(4);
            (1..=lines).for_each(|line| log.push(line.to_string()));
            log.take().join(" ")
        };
        assert_eq!([kept(4), kept(9)], ["1 2 3 4", "1 2 [5 lines left out] 8 9"]);
    }
}
