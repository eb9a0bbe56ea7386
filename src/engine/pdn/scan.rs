//! Recognises, and measures, what a text begins with.

use super::result::ResultMark;
use super::tag::split_tag;

const JOINTS: [char; 7] = ['-', '–', '—', 'x', 'X', '×', ':'];
/// How far along a heading the start of a game is looked for.
const HEADING_CHARS: usize = 1_000;

pub fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The length of the squares and joints that `text` begins with, if they could be a move.
pub fn move_length(text: &str) -> Option<usize> {
    fn after_square(text: &str) -> Option<&str> {
        let is_name = matches!(text.as_bytes(), [b'a'..=b'h', b'1'..=b'8', ..]);
        let length = if is_name { 1 + digits(&text[1..]) } else { digits(text) };
        (length > 0).then(|| &text[length..])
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

/// `1. 9-13`, or `12... 22-18`.
fn is_numbered_move(text: &str) -> bool {
    let dots = &text[digits(text)..];
    let is_number = digits(text) > 0 && dots.starts_with(['.', '…']);
    is_number && move_length(dots.trim_start_matches(['.', '…', ' ', '\t', '\n'])).is_some()
}

/// A move that the end of its line, another move or a star follows. Years, times of day and
/// results only look like moves.
fn is_run_of_moves(text: &str) -> bool {
    move_length(text).is_some_and(|length| {
        let (first, next) = text.split_at(length);
        let next = next.trim_start_matches([' ', '\t', ',', '!', '?']);
        let is_other =
            digits(first) > 3 || first.contains(':') || ResultMark::read(first).is_some();
        !is_other
            && (next.is_empty() || next.starts_with(['*', '\n']) || move_length(next).is_some())
    })
}

/// A letter and a colon, unless they only label moves or words, as in `A: 9-13`.
pub fn is_fen(text: &str) -> bool {
    let side = text.trim_start_matches(['"', '“']).strip_prefix(|c: char| c.is_ascii_alphabetic());
    side.and_then(|rest| rest.trim_start_matches(' ').strip_prefix(':')).is_some_and(|rest| {
        let rest = rest.trim_start_matches(' ');
        let is_word = rest.chars().take(3).filter(|c| c.is_alphabetic()).count() == 3;
        !(is_word || rest.starts_with('\n') || is_numbered_move(rest) || is_run_of_moves(rest))
    })
}

/// The FEN and the length of a command such as `/FEN "B:W21:B1"/`.
pub fn split_setup(text: &str) -> Option<(&str, usize)> {
    let inside = text.strip_prefix('/')?.trim_start();
    let is_named = inside.get(..3).is_some_and(|name| name.eq_ignore_ascii_case("FEN"));
    if !is_named && !is_fen(inside) {
        return None;
    }
    let (fen, after) = inside.split_at(inside.find(['/', '*', '[']).unwrap_or(inside.len()));
    Some((fen, text.len() - after.strip_prefix('/').unwrap_or(after).len()))
}

/// The length of a comment in braces. `Err` says where one that was left open stops: at the next
/// game, so that it cannot swallow it.
pub fn comment_length(text: &str) -> Result<usize, usize> {
    let starts_game = |text: &str| {
        text.starts_with("\n[Event ") || text.strip_prefix("\n\n").and_then(split_tag).is_some()
    };
    let stops = |&(at, stop): &(usize, &str)| stop == "}" || starts_game(&text[at..]);
    match text.match_indices(['}', '\n']).find(stops) {
        Some((at, "}")) => Ok(at + 1),
        stop => Err(stop.map_or(text.len(), |(at, _)| at)),
    }
}

/// The length of a variation, or `Err` as for a comment. People write any remark in brackets, so
/// only the standard's two kinds of comment can hide a bracket.
pub fn variation_length(text: &str) -> Result<usize, usize> {
    let (mut at, mut depth) = (0, 0_usize);
    while let Some(skipped) = text[at..].find(['(', ')', '{', '%', '\n']) {
        let (before, rest) = text.split_at(at + skipped);
        at = before.len() + 1;
        match rest.as_bytes()[0] {
            b'(' => depth += 1,
            b')' if depth == 1 => return Ok(at),
            b')' => depth -= 1,
            b'{' => at = before.len() + comment_length(rest).unwrap_or_else(|stop| stop),
            b'%' if !before.trim_end_matches(' ').ends_with(|c: char| c.is_ascii_digit()) => {
                at = before.len() + line_length(rest);
            }
            b'\n' if split_tag(rest[1..].trim_start_matches([' ', '\t'])).is_some() => {
                return Err(before.len());
            }
            _ => {}
        }
    }
    Err(text.len())
}

pub fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

/// The length of the words that stand before a game on its line; of the line, if no game does.
pub fn heading_length(text: &str) -> usize {
    let line = text.char_indices().take(HEADING_CHARS).take_while(|&(_, c)| c != '\n');
    let (mut starts, mut depth, mut previous) = (Vec::new(), 0_usize, ' ');
    for (at, c) in line {
        if depth == 0 && (!previous.is_alphanumeric() || c == '{') {
            starts.push(at);
        }
        depth = match c {
            '(' | '{' => depth + 1,
            ')' | '}' => depth.saturating_sub(1),
            _ => depth,
        };
        previous = c;
    }
    let first = |fits: fn(&str) -> bool| starts.iter().copied().find(|&at| fits(&text[at..]));
    let open_comment =
        starts.last().copied().filter(|&at| depth > 0 && text[at..].starts_with('{'));
    first(|rest| is_numbered_move(rest) || is_fen(rest) || split_tag(rest).is_some())
        .or_else(|| first(is_run_of_moves))
        .or(open_comment)
        .unwrap_or_else(|| line_length(text))
}
