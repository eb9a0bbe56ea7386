//! One game as it is written, before its moves are played.

use super::result::ResultMark;
use super::tokens::SyntaxError;

#[derive(Debug, Default)]
pub struct GameText<'a> {
    pub line: usize,
    pub tags: Vec<Tag<'a>>,
    /// Each move with its line.
    pub moves: Vec<(usize, &'a str)>,
    pub end: ResultMark,
    /// The first words outside any comment, with their line.
    pub prose: Option<(usize, &'a str)>,
    /// The first move whose star may have been meant to end the game, with its line.
    pub doubtful_star: Option<(usize, &'a str)>,
    pub broken: Option<(usize, SyntaxError)>,
    /// Whether its position was given without a tag.
    pub is_bare: bool,
    pub is_numbered: bool,
    /// The last line that began with words, before any move.
    pub heading: Option<usize>,
}

#[derive(Debug)]
pub struct Tag<'a> {
    pub line: usize,
    pub name: &'a str,
    pub value: String,
}

impl<'a> GameText<'a> {
    pub fn tag(&self, name: &str) -> Option<&Tag<'a>> {
        self.place_of(name).map(|place| &self.tags[place])
    }

    fn place_of(&self, name: &str) -> Option<usize> {
        self.tags.iter().position(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.is_empty() && self.broken.is_none()
    }

    /// Forgets moves that only named an opening in a heading, now that the game proper begins on
    /// `line`. Numbered moves without tags are a game of their own.
    pub fn drop_moves_of_heading(&mut self, line: usize) {
        let last = self.moves.last().map(|&(line, _)| line);
        let is_own_game = self.is_numbered && self.tags.is_empty();
        if last == self.heading && last < Some(line) && !is_own_game {
            self.moves.clear();
        }
    }

    /// Where the next game's tags began, if the last tag shows that this game had no moves and no
    /// end. Real headers repeat a tag, so a repeat alone proves nothing: it takes a wider gap
    /// between the two, a position between them, or another repeated tag.
    pub fn next_header(&self) -> Option<usize> {
        let last = self.tags.len().checked_sub(1)?;
        let first = self.place_of(self.tags[last].name).filter(|&first| first < last)?;
        let gap_before = |place: usize| self.tags[place].line - self.tags[place - 1].line;
        let usual_gap = if last == 1 { 1 } else { (1..=last).map(gap_before).min()? };
        let after_gap = (first + 1..=last).rfind(|&place| gap_before(place) > usual_gap);
        let first_repeat = (1..=last).find(|&at| self.place_of(self.tags[at].name) != Some(at))?;
        let has_position = self.place_of("FEN").is_some_and(|fen| (first..last).contains(&fen));
        let repeats_another = self.place_of(self.tags[first_repeat].name) != Some(first);
        after_gap.or((has_position || repeats_another).then_some(first_repeat))
    }
}
