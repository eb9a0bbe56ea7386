//! Finds where each game begins and ends, without yet asking whether its moves are legal.

use std::collections::VecDeque;

use super::GameResult;
use super::tokens::{Syntax, Token, Tokens};

/// More than any game has; it keeps looking tags up cheap.
const MOST_TAGS: usize = 200;

/// One game as written.
#[derive(Debug, Default)]
pub struct GameText<'a> {
    pub line: usize,
    pub tags: Vec<Tag<'a>>,
    /// Each move with its line.
    pub moves: Vec<(usize, &'a str)>,
    pub end: GameResult,
    /// The first words outside any comment, with their line.
    pub prose: Option<(usize, &'a str)>,
    pub broken: Option<(usize, Syntax)>,
}

#[derive(Debug)]
pub struct Tag<'a> {
    pub line: usize,
    pub name: &'a str,
    pub value: String,
}

impl<'a> GameText<'a> {
    pub fn tag(&self, name: &str) -> Option<&Tag<'a>> {
        self.tags.iter().find(|tag| tag.name.eq_ignore_ascii_case(name))
    }

    fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.moves.is_empty() && self.broken.is_none()
    }

    /// Where the next game's tags began, if `name` shows that this one had no moves and no end.
    /// One repeated tag proves nothing, unless it is the position.
    fn next_header(&self, name: &str) -> Option<usize> {
        self.tag(name)?;
        let repeats = |tag: &Tag| self.tag(tag.name).is_some_and(|first| !std::ptr::eq(first, tag));
        let earlier = self.tags.iter().position(repeats);
        if name.eq_ignore_ascii_case("FEN") {
            return earlier.or(Some(self.tags.len()));
        }
        earlier.filter(|&at| !self.tags[at].name.eq_ignore_ascii_case(name))
    }
}

pub struct GameTexts<'a> {
    tokens: Tokens<'a>,
    /// Tokens that turned out to belong to the next game.
    put_back: VecDeque<(usize, Token<'a>)>,
}

impl<'a> GameTexts<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { tokens: Tokens::new(text), put_back: VecDeque::new() }
    }

    fn token(&mut self) -> Option<(usize, Token<'a>)> {
        self.put_back.pop_front().or_else(|| self.tokens.next())
    }

    /// Adds a token to `written`, and says whether that game goes on.
    fn add(&mut self, written: &mut GameText<'a>, line: usize, token: Token<'a>) -> bool {
        match token {
            Token::Tag(..) | Token::Broken(Syntax::Tag(_)) if !written.moves.is_empty() => {
                return self.leave(line, token);
            }
            Token::Fen(_) if !written.is_empty() => return self.leave(line, token),
            Token::MoveNumber("1") if written.tags.is_empty() && !written.moves.is_empty() => {
                return self.leave(line, token);
            }
            Token::Tag(name, value) => return self.add_tag(written, Tag { line, name, value }),
            Token::Fen(fen) => written.tags.push(Tag { line, name: "FEN", value: fen.into() }),
            Token::MoveNumber(_) => self.expect_move(),
            Token::Move(text) => written.moves.push((line, text)),
            Token::End(result) if !written.is_empty() => {
                written.end = result;
                return false;
            }
            Token::End(_) => {}
            Token::Prose(word) => {
                written.prose.get_or_insert((line, word));
                if written.moves.is_empty() {
                    self.tokens.rest_of_line();
                }
            }
            Token::VariationStart => return self.skip_variation(written, line),
            Token::VariationEnd => _ = written.broken.get_or_insert((line, Syntax::Unopened(')'))),
            Token::Broken(fault) => {
                let goes_on = fault != Syntax::OpenComment;
                written.broken.get_or_insert((line, fault));
                return goes_on;
            }
        }
        true
    }

    /// Keeps a token for the next game, this one being over.
    fn leave(&mut self, line: usize, token: Token<'a>) -> bool {
        self.put_back.push_front((line, token));
        false
    }

    fn add_tag(&mut self, written: &mut GameText<'a>, tag: Tag<'a>) -> bool {
        let next_header = written.next_header(tag.name);
        written.tags.push(tag);
        let Some(at) = next_header else { return written.tags.len() < MOST_TAGS };
        for tag in written.tags.drain(at..).rev() {
            self.leave(tag.line, Token::Tag(tag.name, tag.value));
        }
        false
    }

    /// After a move number, a word is a bad move and not a remark.
    fn expect_move(&mut self) {
        if let Some((line, token)) = self.token() {
            self.leave(
                line,
                if let Token::Prose(word) = token { Token::Move(word) } else { token },
            );
        }
    }

    fn skip_variation(&mut self, written: &mut GameText<'a>, start: usize) -> bool {
        let mut depth = 1_usize;
        while let Some((line, token)) = self.token() {
            match token {
                Token::VariationStart => depth += 1,
                Token::VariationEnd if depth == 1 => return true,
                Token::VariationEnd => depth -= 1,
                Token::Tag(..) => {
                    self.leave(line, token);
                    break;
                }
                _ => {}
            }
        }
        written.broken.get_or_insert((start, Syntax::OpenVariation));
        false
    }
}

impl<'a> Iterator for GameTexts<'a> {
    type Item = GameText<'a>;

    fn next(&mut self) -> Option<GameText<'a>> {
        let mut written = GameText::default();
        while let Some((line, token)) = self.token() {
            if written.is_empty() {
                written.line = line;
            }
            if !self.add(&mut written, line, token) {
                break;
            }
        }
        (!written.is_empty()).then_some(written)
    }
}
