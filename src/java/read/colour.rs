//! `_color` and `getColor()`.
//!
//! plylab's own `getColor()` stands in for them. But the class loads before it is told a colour, so
//! code that asks then must see the value that `_color` is declared with. For such a file `_color`
//! stays a static field, which each call starts by setting.

use std::collections::BTreeSet;

use super::Reader;
use super::context::Read;
use super::declarations::COLOUR;
use super::nodes::prepend;
use crate::operations::Builtin;
use crate::problem::Span;
use crate::program::INITIALISER;
use crate::tree::{Kind, Node};
use crate::types::{ClassId, Type};

impl Reader<'_> {
    pub(super) fn reads_colour_while_loading(&self) -> bool {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![INITIALISER]);
        while let Some(caller) = pending.pop() {
            for node in self.program.functions[caller].body.descendants() {
                match node.kind {
                    Kind::Builtin { function: Builtin::Colour, .. } => return true,
                    Kind::Call { function, .. } if seen.insert(function) => pending.push(function),
                    _ => {}
                }
            }
        }
        false
    }

    pub(super) fn colour(&mut self, span: Span) -> Node {
        match self.colour_static {
            Some(id) => self.static_field(span, id),
            None => self.builtin_colour(span),
        }
    }

    fn builtin_colour(&mut self, span: Span) -> Node {
        let call = Kind::Builtin { function: Builtin::Colour, arguments: Vec::new() };
        self.node(span, Type::Bool, call)
    }

    /// Makes `_color` a static field of the class `main`.
    pub(super) fn declare_colour(&mut self, main: ClassId) -> Read<()> {
        let id = match self.colour_declaration {
            Some(member) => self.require_static(member)?,
            None => self.new_static(main, COLOUR, Type::Bool, Span::default(), false),
        };
        self.colour_static = Some(id);
        Ok(())
    }

    /// Starts `evaluatePosition` by doing what the environment's `changeColor` does.
    pub(super) fn set_colour_on_entry(&mut self) {
        let Some(id) = self.colour_static else { return };
        let body = self.program.functions[self.program.entry].body.span;
        let span = Span { end: body.start, ..body };
        let place = self.static_field(span, id);
        let colour = self.builtin_colour(span);
        let assignment = self.assign(span, place, colour);
        prepend(&mut self.program.functions[self.program.entry].body, assignment);
    }
}
