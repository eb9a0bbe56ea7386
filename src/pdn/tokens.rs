//! Cuts PDN into tokens, dropping comments and annotations.

use super::GameResult;
use crate::limits;

const JOINTS: [char; 7] = ['-', '–', '—', 'x', 'X', '×', ':'];
/// What judges a move or punctuates a list of them, and so means nothing here.
const MARKS: &str = "!?.…,+=\u{feff}";
const BRACKETS: &str = "{}()[]";
const LONGEST_RESULT: usize = "1/2-1/2.".len();

#[derive(Clone, Debug, PartialEq)]
pub enum Token<'a> {
    Tag(&'a str, String),
    /// A FEN outside any tag.
    Fen(&'a str),
    /// `12.`, but not `12...`, which only resumes a move.
    MoveNumber(&'a str),
    /// Whatever stands where a move would; it may not be one.
    Move(&'a str),
    End(GameResult),
    VariationStart,
    VariationEnd,
    /// A word without figures.
    Prose(&'a str),
    Broken(Syntax),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Syntax {
    #[error("a comment opens with {{ and never closes")]
    OpenComment,
    #[error("a variation opens with ( and never closes")]
    OpenVariation,
    #[error("{0} closes nothing")]
    Unopened(char),
    #[error("`{0:.80}` is not a tag such as [Event \"Final\"]")]
    Tag(String),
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

    /// Takes what is left of this line.
    pub fn rest_of_line(&mut self) -> &'a str {
        self.take_while(|c| c != '\n')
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

    /// The token that begins with `first`, or nothing where that begins a comment.
    fn token(&mut self, first: char) -> Option<Token<'a>> {
        match first {
            '%' | ';' | '#' => _ = self.rest_of_line(),
            '$' => _ = self.take(1 + digits(&self.rest[1..])),
            '{' => return self.comment(),
            '[' => return Some(self.tag()),
            '(' | ')' | '}' | ']' | '*' => {
                self.take(1);
                return Some(match first {
                    '(' => Token::VariationStart,
                    ')' => Token::VariationEnd,
                    '*' => Token::End(GameResult::Unknown),
                    _ => Token::Broken(Syntax::Unopened(first)),
                });
            }
            _ => return self.result().or_else(|| self.fen()).or_else(|| self.word()),
        }
        None
    }

    /// A comment that was left open stops at the next game, so that it cannot swallow it.
    fn comment(&mut self) -> Option<Token<'a>> {
        let stops = |&(at, stop): &(usize, &str)| stop == "}" || starts_game(&self.rest[at..]);
        match self.rest.match_indices(['}', '\n']).find(stops) {
            Some((at, "}")) => {
                self.take(at + 1);
                None
            }
            stop => {
                self.take(stop.map_or(self.rest.len(), |(at, _)| at));
                Some(Token::Broken(Syntax::OpenComment))
            }
        }
    }

    fn tag(&mut self) -> Token<'a> {
        match split_tag(self.rest) {
            Some((name, value, length)) => {
                self.take(length);
                Token::Tag(name, value)
            }
            None => Token::Broken(Syntax::Tag(self.rest_of_line().into())),
        }
    }

    fn result(&mut self) -> Option<Token<'a>> {
        let word = self.rest.chars().take(LONGEST_RESULT + 1).take_while(|&c| !ends_word(c));
        let length = word.map(char::len_utf8).sum();
        let result = GameResult::read(self.rest[..length].trim_end_matches('.'))?;
        self.take(length);
        Some(Token::End(result))
    }

    fn fen(&mut self) -> Option<Token<'a>> {
        let mut chars = self.rest.trim_start_matches(['"', '“']).chars();
        let turn = chars.next()?;
        let is_fen = turn.is_ascii_alphabetic() && chars.find(|&c| c != ' ') == Some(':');
        is_fen.then(|| Token::Fen(self.take_while(|c| !"\n{%#;*".contains(c))))
    }

    fn word(&mut self) -> Option<Token<'a>> {
        let figures = digits(self.rest);
        if figures > 0 && self.rest[figures..].starts_with(['.', '…']) {
            let number = self.take(figures);
            let dots = self.take_while(|c| ".… ".contains(c));
            return (dots.trim() == ".").then_some(Token::MoveNumber(number));
        }
        if let Some(length) = move_length(self.rest) {
            let text = self.take(length);
            // Older files star a move that was forced.
            self.take_while(|c| "!?*".contains(c));
            return Some(GameResult::read(text).map_or(Token::Move(text), Token::End));
        }
        let word = self.take_while(|c| !ends_word(c));
        Some(if word.contains(char::is_numeric) { Token::Move(word) } else { Token::Prose(word) })
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = (usize, Token<'a>);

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

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the squares and joints that `text` begins with, if they could be a move.
fn move_length(text: &str) -> Option<usize> {
    fn after_square(text: &str) -> Option<&str> {
        Some(&text[digits(text)..]).filter(|rest| rest.len() < text.len())
    }
    fn after_step(text: &str) -> Option<&str> {
        after_square(text.trim_start_matches(' ').strip_prefix(JOINTS)?.trim_start_matches(' '))
    }
    let mut rest = after_step(after_square(text)?)?;
    while let Some(further) = after_step(rest) {
        rest = further;
    }
    Some(text.len() - rest.len())
}

/// Whether the line break that `text` begins with is followed by a new game's tags.
fn starts_game(text: &str) -> bool {
    let tags = text.strip_prefix("\n\n").filter(|tags| tags.starts_with('['));
    text.starts_with("\n[Event ") || tags.and_then(split_tag).is_some()
}

/// The name, value and length of the tag that `text` begins with.
fn split_tag(text: &str) -> Option<(&str, String, usize)> {
    let inside = text.strip_prefix('[')?.trim_start_matches([' ', '\t']);
    let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_alphanumeric() && c != '_')?);
    let rest = rest.trim_start_matches([' ', '\t']);
    let quoted = rest.strip_prefix(['"', '“', '”']);
    let (value, after) = match quoted {
        Some(body) => split_value(body, true).or_else(|| split_value(body, false))?,
        None if name.eq_ignore_ascii_case("FEN") => {
            let (value, after) = rest.split_at(rest.find([']', '\n'])?);
            (value.into(), after.strip_prefix(']')?)
        }
        None => return None,
    };
    (!name.is_empty()).then_some((name, value, text.len() - after.len()))
}

/// A value ends at a quote that a bracket follows, since people leave inner quotes unescaped.
fn split_value(body: &str, escapes: bool) -> Option<(String, &str)> {
    let mut value = String::new();
    let mut chars = body.chars();
    while value.len() <= limits::PDN_TAG_BYTES {
        let (c, rest) = (chars.next().filter(|&c| c != '\n')?, chars.as_str());
        if escapes && c == '\\' && rest.starts_with(['"', '\\']) {
            value.extend(chars.next());
        } else if (c == '"' || !escapes && c == '”')
            && let Some(after) = rest.trim_start_matches([' ', '\t']).strip_prefix(']')
        {
            return Some((value, after));
        } else {
            value.push(c);
        }
    }
    None
}
