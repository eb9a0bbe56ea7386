//! Calls of `String.format` and `printf`. They throw as Java's do, but ignore widths and
//! precisions.

use super::Reader;
use super::context::Read;
use crate::exception::Exception;
use crate::format::{self, FormatError, FormatPart};
use crate::operations::Comparison;
use crate::problem::Span;
use crate::tree::{Kind, Node};
use crate::types::{Shape, Type};

impl Reader<'_> {
    /// The string that `format` makes of `arguments`.
    pub(super) fn formatted(&mut self, span: Span, format: Node, arguments: Vec<Node>) -> Read {
        let Kind::Text(format) = format.kind else {
            let help = "join strings with `+`";
            return self.refuse(span, "the format must be a string literal", help);
        };
        if let [only] = &arguments[..]
            && matches!(self.shape(only.ty), Some(Shape::Array(item)) if !item.is_primitive())
        {
            let message = "a format cannot take its arguments as an array";
            return self.refuse(only.span, message, "pass them one by one");
        }
        let pieces = format::parse(&format);
        // Java works out every argument, once, before it looks at the format.
        let mut steps = Vec::new();
        let arguments = match &pieces {
            Ok(pieces) if self.shows_each_in_turn(pieces, &arguments) => arguments,
            _ => arguments.into_iter().map(|value| self.in_variable(value, &mut steps)).collect(),
        };
        let pieces = pieces.unwrap_or_else(|FormatError(exception, specifier)| {
            steps.push(self.format_error(span, exception, &format!("`{specifier}` is not valid")));
            Vec::new()
        });
        let mut parts = Vec::new();
        for piece in pieces {
            parts.extend(self.format_piece(span, piece, &arguments, &mut steps)?);
        }
        let text = self.concat(span, parts)?;
        if steps.is_empty() {
            return Ok(text);
        }
        Ok(self.sequence(span, steps, text))
    }

    /// Whether the format is as most are: it takes every argument once, in order, and rejects none.
    fn shows_each_in_turn(&self, pieces: &[FormatPart], arguments: &[Node]) -> bool {
        let accepted = pieces.iter().filter_map(|piece| match piece {
            FormatPart::Text(_) => None,
            FormatPart::Argument { index, specifier } => Some(index.filter(|&index| {
                let argument = arguments.get(index);
                argument.is_some_and(|value| specifier.rejection(self.unboxed(value.ty)).is_none())
            })),
        });
        accepted.eq((0..arguments.len()).map(Some))
    }

    /// Something that gives `value` any number of times, once `steps` have run.
    fn in_variable(&mut self, value: Node, steps: &mut Vec<Node>) -> Node {
        if value.is_literal() || matches!(value.kind, Kind::Local(_)) {
            return value;
        }
        let (span, local) = (value.span, self.new_local("argument", value.ty));
        steps.push(self.let_node(span, local, Some(value)));
        self.local(span, local)
    }

    /// What `piece` shows. If it can throw instead, that is added to `steps`.
    fn format_piece(
        &mut self,
        span: Span,
        piece: FormatPart,
        arguments: &[Node],
        steps: &mut Vec<Node>,
    ) -> Read<Option<Node>> {
        let (index, specifier) = match piece {
            FormatPart::Text(text) => return Ok(Some(self.text(span, &text))),
            FormatPart::Argument { index, specifier } => (index, specifier),
        };
        let Some(argument) = index.and_then(|index| arguments.get(index)) else {
            let message = format!("`{}` has no argument", specifier.written);
            steps.push(self.format_error(span, Exception::FORMAT_MISSING_ARGUMENT, &message));
            return Ok(None);
        };
        if let Some(exception) = specifier.rejection(self.unboxed(argument.ty)) {
            let ty = self.program.type_name(argument.ty);
            let message = format!("`{}` cannot take `{ty}`", specifier.written);
            let throw = self.format_error(span, exception, &message);
            steps.push(self.unless_null(argument, throw)?);
        }
        self.copy(argument).map(Some)
    }

    /// Every conversion takes `null`.
    fn unless_null(&mut self, argument: &Node, statement: Node) -> Read {
        if argument.ty.is_primitive() || self.shape(argument.ty) == Some(Shape::Exception) {
            return Ok(statement);
        }
        let span = statement.span;
        let (value, null) = (self.copy(argument)?, self.zero(span, Type::Null));
        let test = self.compare(span, Comparison::NotEqual, value, null)?;
        Ok(self.if_node(span, test, statement))
    }

    fn format_error(&mut self, span: Span, exception: Exception, message: &str) -> Node {
        let message = Some(self.text(span, message).into());
        self.void(span, Kind::Throw { exception, message })
    }
}
