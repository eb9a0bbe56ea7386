//! Finds where each game begins and ends.

use std::collections::VecDeque;

use super::text::{GameText, Tag};
use super::tokens::{PdnToken, SyntaxError, Tokens};
use crate::rules::{PASS, Rules};

/// More than any game has; it keeps looking tags up cheap.
const MOST_TAGS: usize = 200;

pub struct GameTexts<'a> {
    tokens: Tokens<'a>,
    /// Tokens that were read too early.
    put_back: VecDeque<(usize, PdnToken<'a>)>,
    /// They tell which moves can begin a game.
    rules: Rules,
}

impl<'a> GameTexts<'a> {
    pub fn new(text: &'a str, rules: Rules) -> Self {
        Self { tokens: Tokens::new(text), put_back: VecDeque::new(), rules }
    }

    fn token(&mut self) -> Option<(usize, PdnToken<'a>)> {
        self.put_back.pop_front().or_else(|| self.tokens.next())
    }

    fn peek(&mut self) -> Option<&mut (usize, PdnToken<'a>)> {
        let next = self.token()?;
        Some(self.put_back.push_front_mut(next))
    }

    /// Adds a token to `game`, and says whether that game goes on.
    fn add(&mut self, game: &mut GameText<'a>, line: usize, token: PdnToken<'a>) -> bool {
        if matches!(token, PdnToken::Tag(..) | PdnToken::MoveNumber("1")) {
            game.drop_moves_of_heading(line);
        }
        if begins_next(game, &token) {
            self.put_back.push_front((line, token));
            return false;
        }
        match token {
            PdnToken::Tag(name, value) => return self.add_tag(game, Tag { line, name, value }),
            PdnToken::Setup(_) if !game.moves.is_empty() || game.tag("FEN").is_some() => {
                game.broken.get_or_insert((line, SyntaxError::Setup));
                // The moves after it may be numbered afresh.
                if let Some((_, PdnToken::MoveNumber(_))) = self.peek() {
                    self.token();
                }
            }
            PdnToken::Fen(fen) | PdnToken::Setup(fen) => {
                game.is_bare = game.tags.is_empty();
                game.tags.push(Tag { line, name: "FEN", value: fen.into() });
            }
            PdnToken::MoveNumber(_) => {
                game.is_numbered = true;
                self.expect_move();
            }
            PdnToken::Move(text) => game.moves.push((line, text)),
            PdnToken::Starred(text) => return self.add_starred(game, line, text),
            PdnToken::End(result) if !game.is_empty() => {
                game.end = result;
                return false;
            }
            PdnToken::End(_) => {}
            PdnToken::Prose(word) if self.rules.properties().has_passes && is_pass(word) => {
                game.moves.push((line, word));
            }
            PdnToken::Prose(word) => {
                game.prose.get_or_insert((line, word));
                if game.moves.is_empty() {
                    game.heading = Some(line);
                    if let Err(fault) = self.tokens.skip_heading() {
                        game.broken.get_or_insert((line, fault));
                    }
                }
            }
            PdnToken::Broken(fault) => {
                let goes_on =
                    !matches!(fault, SyntaxError::OpenComment | SyntaxError::OpenVariation);
                game.broken.get_or_insert((line, fault));
                return goes_on;
            }
        }
        true
    }

    fn add_tag(&mut self, game: &mut GameText<'a>, tag: Tag<'a>) -> bool {
        game.tags.push(tag);
        let Some(at) = game.next_header() else { return game.tags.len() < MOST_TAGS };
        for tag in game.tags.drain(at..).rev() {
            self.put_back.push_front((tag.line, PdnToken::Tag(tag.name, tag.value)));
        }
        false
    }

    /// A star ends the game where what follows can only begin another, or where each line is a game.
    fn add_starred(&mut self, game: &mut GameText<'a>, line: usize, text: &'a str) -> bool {
        game.moves.push((line, text));
        let rules = self.rules;
        let next_line = match self.peek() {
            Some((_, PdnToken::MoveNumber("1"))) => return false,
            Some((at, PdnToken::Prose(_))) if *at > line && game.tags.is_empty() => return false,
            Some((at, PdnToken::Move(next) | PdnToken::Starred(next)))
                if rules.read_move(&rules.start(), next).is_ok() =>
            {
                *at
            }
            _ => return true,
        };
        let is_out_of_turn = game.moves.len() % 2 == 1 && game.tag("FEN").is_none();
        if is_out_of_turn || (next_line > line && game.tags.is_empty() && !game.is_numbered) {
            return false;
        }
        game.doubtful_star.get_or_insert((line, text));
        true
    }

    /// After a move number, a word is a bad move and not a remark.
    fn expect_move(&mut self) {
        if let Some((_, token)) = self.peek()
            && let PdnToken::Prose(word) = *token
        {
            *token = PdnToken::Move(word);
        }
    }
}

fn is_pass(word: &str) -> bool {
    word.eq_ignore_ascii_case(PASS)
}

/// Whether `token` belongs to the next game, though nothing has ended this one.
fn begins_next(game: &GameText<'_>, token: &PdnToken<'_>) -> bool {
    match token {
        PdnToken::Tag(..) | PdnToken::Broken(SyntaxError::Tag(_)) => {
            game.is_bare || !game.moves.is_empty()
        }
        PdnToken::Fen(_) => !game.is_empty(),
        PdnToken::MoveNumber("1") => game.tags.is_empty() && !game.moves.is_empty(),
        _ => false,
    }
}

impl<'a> Iterator for GameTexts<'a> {
    type Item = GameText<'a>;

    fn next(&mut self) -> Option<GameText<'a>> {
        let mut game = GameText::default();
        while let Some((line, token)) = self.token() {
            if game.is_empty() {
                game.line = line;
            }
            if !self.add(&mut game, line, token) {
                break;
            }
        }
        (!game.is_empty()).then_some(game)
    }
}
