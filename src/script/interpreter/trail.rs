//! Finds the loop or function to blame when a call meets a limit.

use rhai::Position;

use crate::script::Script;
use crate::script::source::Offsets;
use crate::script::syntax::Node;

pub const MARK: &str = "plylab_mark";

/// The script's text with a call of [`MARK`] at the start of each function and loop body.
pub fn mark(script: &Script) -> String {
    let functions = &script.tree().functions;
    let loops =
        functions.iter().flat_map(|function| function.body.descendants()).filter_map(|expr| {
            let Node::Loop { body, .. } = &expr.node else { return None };
            Some((body.at, expr.at))
        });
    let mut bodies: Vec<_> = functions.iter().map(|f| (f.at, f.at)).chain(loops).collect();
    bodies.sort();
    let text = script.source().text();
    let (offsets, mut marked, mut copied) = (Offsets::new(text), String::new(), 0);
    for (brace, owner) in bodies {
        let brace = offsets.of(brace).filter(|&at| at >= copied && text[at..].starts_with('{'));
        if let (Some(brace), Some(line), Some(column)) = (brace, owner.line(), owner.position()) {
            marked += &format!("{}{MARK}({line},{column});", &text[copied..=brace]);
            copied = brace + 1;
        }
    }
    marked + &text[copied..]
}

/// The functions and loops under way, outermost first, each with how often it has been entered.
#[derive(Default)]
pub struct Trail(Vec<(Position, u64)>);

impl Trail {
    pub fn pass(&mut self, mark: Position) {
        match self.0.iter().position(|&(passed, _)| passed == mark) {
            Some(place) => {
                self.0.truncate(place + 1);
                self.0[place].1 += 1;
            }
            None => self.0.push((mark, 1)),
        }
    }

    pub fn latest(&self) -> Option<Position> {
        self.0.last().map(|&(mark, _)| mark)
    }

    pub fn busiest(&self) -> Option<Position> {
        self.0.iter().max_by_key(|&&(_, turns)| turns).map(|&(mark, _)| mark)
    }
}
