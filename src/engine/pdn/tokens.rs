//! Cuts PDN into tokens, dropping comments, variations and annotations.

use plylab_common::text::LOST_LETTER;

use super::result::ResultMark;
use super::scan::{
    comment_length, digits, heading_length, is_fen, line_length, move_length, split_setup,
    variation_length,
};
use super::tag::split_tag;

/// What judges a move or punctuates a list of them, and so means nothing here.
const MARKS: &str = "!?.…,+=\u{feff}";
const BRACKETS: &str = "{}()[]";
const LONGEST_RESULT: usize = "1/2-1/2.".len();

#[derive(Clone, Debug, PartialEq)]
pub enum PdnToken<'a> {
    Tag(&'a str, String),
    /// A FEN outside any tag.
    Fen(&'a str),
    /// `12.`, but not `12...`, which only resumes a move.
    MoveNumber(&'a str),
    /// Whatever stands where a move would; it may not be one.
    Move(&'a str),
    End(ResultMark),
    /// A move with a star on it, which ends a game in the standard, and in older files marks the
    /// only good move.
    Starred(&'a str),
    /// The position of a `/FEN …/` command.
    Setup(&'a str),
    /// A word without figures, or a label such as `14th:`.
    Prose(&'a str),
    Broken(SyntaxError),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SyntaxError {
    #[error("a comment opens with {{ and never closes")]
    OpenComment,
    #[error("a variation opens with ( and never closes")]
    OpenVariation,
    #[error("{0} closes nothing")]
    Unopened(char),
    #[error("`{0:.80}` is not a tag such as [Event \"Final\"]{advice}", advice = advice(.0))]
    Tag(String),
    #[error("a /FEN/ command changes the position in the middle of it, which is not supported")]
    Setup,
    #[error("`{0:.80}` has a character that is not UTF-8; save the file as UTF-8")]
    LostLetter(String),
}

/// Each token with its line.
pub struct Tokens<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    /// Skips the rest of a line of words, or as much of it as stands before a game.
    ///
    /// A lost letter between figures may have been the dash of a move, which must not be skipped.
    pub fn skip_heading(&mut self) -> Result<(), SyntaxError> {
        let heading = self.take(heading_length(self.rest));
        let is_spoilt_move = |word: &&str| {
            word.split_once(LOST_LETTER).is_some_and(|(from, to)| {
                let is_square = |figures: usize| (1..=3).contains(&figures);
                is_square(from.bytes().rev().take_while(u8::is_ascii_digit).count())
                    && is_square(digits(to))
            })
        };
        let spoilt = heading.split_whitespace().find(is_spoilt_move);
        spoilt.map_or(Ok(()), |word| Err(SyntaxError::LostLetter(word.into())))
    }

    fn rest_of_line(&mut self) -> &'a str {
        self.take(line_length(self.rest))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()))
    }

    /// The token that begins with `first`, or nothing where that begins a comment or a variation.
    fn token(&mut self, first: char) -> Option<PdnToken<'a>> {
        match first {
            '%' | ';' | '#' => _ = self.rest_of_line(),
            '$' => _ = self.take(1 + digits(&self.rest[1..])),
            '{' => return self.skip(comment_length(self.rest), SyntaxError::OpenComment),
            '(' => return self.skip(variation_length(self.rest), SyntaxError::OpenVariation),
            '[' => return Some(self.tag()),
            '*' => return Some(self.after(1, PdnToken::End(ResultMark::Unknown))),
            ')' | '}' | ']' => {
                return Some(self.after(1, PdnToken::Broken(SyntaxError::Unopened(first))));
            }
            '/' if let Some((fen, length)) = split_setup(self.rest) => {
                return Some(self.after(length, PdnToken::Setup(fen)));
            }
            _ => return self.result().or_else(|| self.fen()).or_else(|| self.word()),
        }
        None
    }

    fn after(&mut self, length: usize, token: PdnToken<'a>) -> PdnToken<'a> {
        self.take(length);
        token
    }

    fn skip(
        &mut self,
        length: Result<usize, usize>,
        left_open: SyntaxError,
    ) -> Option<PdnToken<'a>> {
        self.take(length.unwrap_or_else(|stop| stop));
        length.is_err().then_some(PdnToken::Broken(left_open))
    }

    fn tag(&mut self) -> PdnToken<'a> {
        match split_tag(self.rest) {
            Some((name, value, length)) => self.after(length, PdnToken::Tag(name, value)),
            None => PdnToken::Broken(SyntaxError::Tag(self.rest_of_line().into())),
        }
    }

    fn result(&mut self) -> Option<PdnToken<'a>> {
        let word = self.rest.chars().take(LONGEST_RESULT + 1).take_while(|&c| !ends_word(c));
        let length = word.map(char::len_utf8).sum();
        let result = ResultMark::read(self.rest[..length].trim_end_matches('.'))?;
        Some(self.after(length, PdnToken::End(result)))
    }

    fn fen(&mut self) -> Option<PdnToken<'a>> {
        is_fen(self.rest).then(|| PdnToken::Fen(self.take_while(|c| !"\n{%#;*".contains(c))))
    }

    fn word(&mut self) -> Option<PdnToken<'a>> {
        let figures = digits(self.rest);
        if figures > 0 && self.rest[figures..].starts_with(['.', '…']) {
            let number = self.take(figures);
            let dots = self.take_while(|c| ".… ".contains(c));
            return (dots.trim() == ".").then_some(PdnToken::MoveNumber(number));
        }
        if let Some(length) = move_length(self.rest) {
            let text = self.take(length);
            let is_starred = self.take_while(|c| "!?*".contains(c)).contains('*');
            let token = if is_starred { PdnToken::Starred(text) } else { PdnToken::Move(text) };
            return Some(ResultMark::read(text).map_or(token, PdnToken::End));
        }
        let word = self.take_while(|c| !ends_word(c));
        let is_label = word.ends_with(':') && word.contains(char::is_alphabetic);
        let is_move = word.contains(char::is_numeric) && !is_label;
        Some(if word.contains(LOST_LETTER) && (is_move || !word.contains(char::is_alphabetic)) {
            PdnToken::Broken(SyntaxError::LostLetter(word.into()))
        } else if is_move {
            PdnToken::Move(word)
        } else {
            PdnToken::Prose(word)
        })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, PdnToken<'a>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.take_while(|c| c.is_whitespace() || MARKS.contains(c));
            let line = self.line;
            if let Some(token) = self.token(self.rest.chars().next()?) {
                return Some((line, token));
            }
        }
    }
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || BRACKETS.contains(c) || ",!?$".contains(c)
}

/// A tag's quotes may be the curly ones of another encoding.
fn advice(line: &str) -> &'static str {
    if line.contains(LOST_LETTER) { "; save the file as UTF-8" } else { "" }
}
