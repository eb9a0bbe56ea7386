//! `_color` and `getColor()`.
//!
//! plylab's own `getColor()` stands in for them. But the class loads before it is told a colour, so
//! code that asks then must see the value that `_color` is declared with. For such a file `_color`
//! stays a static field, which each call starts by setting.

use std::collections::BTreeSet;

use super::classes::COLOUR;
use super::{Read, Reader};
use crate::problem::Span;
use crate::tree::{INITIALISER, Native, Node, Op, Program};
use crate::types::{ClassId, Type};

pub fn is_read_while_loading(program: &Program) -> bool {
    let (mut seen, mut waiting) = (BTreeSet::new(), vec![INITIALISER]);
    while let Some(function) = waiting.pop() {
        for node in program.functions[function].body.descendants() {
            match node.op {
                Op::Native(Native::Colour) => return true,
                Op::Call(callee) if seen.insert(callee) => waiting.push(callee),
                _ => {}
            }
        }
    }
    false
}

impl Reader<'_> {
    pub(super) fn colour(&mut self, span: Span) -> Node {
        match self.colour_static {
            Some(id) => self.static_field(span, id),
            None => self.node(span, Type::Bool, Op::Native(Native::Colour), Vec::new()),
        }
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
        let colour = self.node(span, Type::Bool, Op::Native(Native::Colour), Vec::new());
        let assignment = self.assign(span, place, colour);
        self.program.functions[self.program.entry].body.parts.insert(0, assignment);
    }
}
