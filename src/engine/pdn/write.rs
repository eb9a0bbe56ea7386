//! Writes games under the restrictions of PDN 3.0.

use std::fmt::Write;

use plylab_common::text::escape;

use super::{GameResult, game_type};
use crate::board::{Corner, Position, Square};
use crate::rules::{Captures, Move, Playout, Rules, push_number};

const LINE_WIDTH: usize = 78;

/// Appends one game of draughts. The tags that describe its result and rules follow `tags`.
/// Each of `notes` follows the move of its ply, as `?` or a comment does.
pub fn write(
    pdn: &mut String,
    tags: &[(&str, &str)],
    playout: &Playout,
    result: GameResult,
    notes: &[(u32, String)],
) {
    let rules = playout.rules();
    for (name, value) in tags {
        write_tag(pdn, name, value);
    }
    write_tag(pdn, "Result", result.text(rules));
    if let Some(game_type) = game_type::write(rules) {
        write_tag(pdn, "GameType", &game_type);
    }
    if rules.captures() != Captures::Forced {
        write_tag(pdn, "Captures", rules.captures().name());
    }
    let usual = Rules::usual(rules.kind(), rules.geometry().size());
    if let Some(plies) = rules.ply_limit() {
        write_tag(pdn, "MaxPlies", &plies.to_string());
    }
    if let Some(plies) = rules.quiet_limit().filter(|&plies| Some(plies) != usual.quiet_limit()) {
        write_tag(pdn, "QuietPlies", &plies.to_string());
    }
    // Other programs know only the usual start of the standard's boards.
    if !game_type::is_standard(rules) || *playout.start() != usual.start() {
        write_tag(pdn, "FEN", &rules.fen_with_names(playout.start(), a1(rules)));
    }
    pdn.push('\n');
    write_moves(pdn, playout, notes);
    pdn.push_str("*\n\n");
}

fn write_tag(pdn: &mut String, name: &str, value: &str) {
    let value = escape::line(value).replace('\\', "\\\\").replace('"', "\\\"");
    // The standard's grammar would take a closing backslash as escaping the closing quote.
    let space = if value.ends_with('\\') { " " } else { "" };
    let _ = writeln!(pdn, "[{name} \"{value}{space}\"]");
}

fn write_moves(pdn: &mut String, playout: &Playout, notes: &[(u32, String)]) {
    let first = usize::from(playout.start().turn != playout.rules().properties().first_mover);
    let mut line_start = pdn.len();
    for (ply, (before, made)) in (first..).zip(playout.positions().iter().zip(playout.moves())) {
        let start = pdn.len();
        if ply % 2 == 0 || ply == first {
            push_number(pdn, ply as u32 / 2 + 1);
            pdn.push_str(if ply % 2 == 0 { ". " } else { "... " });
        }
        write_move(pdn, playout.rules(), before, made);
        pdn.extend(
            notes.iter().filter(|note| note.0 as usize + first == ply + 1).map(|note| &*note.1),
        );
        pdn.push(' ');
        if pdn.len() - line_start > LINE_WIDTH && start > line_start {
            pdn.replace_range(start - 1..start, "\n");
            line_start = start;
        }
    }
}

/// A move by its end points, unless another legal move has the same ones.
fn write_move(pdn: &mut String, rules: &Rules, before: &Position, made: &Move) {
    let mut write = |path: &[Square]| rules.push_path(pdn, path, made.is_capture(), a1(rules));
    let &[from, _, .., to] = made.path() else { return write(made.path()) };
    let shares_ends = |other: &&Move| other.path()[0] == from && other.path().last() == Some(&to);
    let ends = [from, to];
    let is_ambiguous = rules.moves(before).iter().filter(shares_ends).count() > 1;
    write(if is_ambiguous { made.path() } else { &ends });
}

/// Where `a1` is, if this game's PDN writes squares by name.
fn a1(rules: &Rules) -> Option<Corner> {
    rules.properties().a1.filter(|_| game_type::of(rules).is_some_and(|kind| kind.names_squares))
}
