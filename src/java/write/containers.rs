//! New arrays, lists and objects.

use super::RhaiWriter;
use super::code::{self, Code, Precedence, enclosed};
use super::helpers::Helper;
use crate::exception::Exception;
use crate::tree::{Kind, Node};
use crate::types::{ClassId, Type};

/// A new array of up to this many items is written out, and the compiler keeps it in registers.
const LONGEST_LISTED: i64 = 4;

impl RhaiWriter<'_> {
    pub(super) fn new_object(&mut self, ty: Type, class: ClassId, values: &[Node]) -> Code {
        let fields = self.program.classes[class].fields.iter().zip(self.operands(values));
        let fields: Vec<_> = fields
            .map(|(&field, value)| format!(" {}: {value}", self.names.fields[field]))
            .collect();
        self.allocated(ty, Code::atom(format!("#{{{} }}", fields.join(","))))
    }

    pub(super) fn new_array(&mut self, node: &Node, lengths: &[Node], fill: &Node) -> Code {
        let mut values = self.operands(lengths.iter().chain([fill]));
        let is_looped = self.flow.effects(node).uses_pool();
        for (length, value) in lengths.iter().zip(&mut values) {
            if is_looped && !length.is_literal() {
                *value = self.temporary("length", value);
            }
        }
        self.filled_array(node.ty, lengths, &values)
    }

    pub(super) fn new_list(&mut self, node: &Node, items: &[Node]) -> Code {
        let literal = self.array_literal(node, items);
        self.allocated(node.ty, literal)
    }

    /// What a variable of type `ty` holds for the new container `made`.
    fn allocated(&mut self, ty: Type, made: Code) -> Code {
        let Some(pool) = self.flow.pool(ty) else { return made };
        let call = self.helper(Helper::AddToPool, &[made]);
        Code::atom(format!("this.{}.{call}", self.names.pools[&pool]))
    }

    /// `values` are those of the lengths, and then that of the innermost items.
    fn filled_array(&mut self, ty: Type, lengths: &[Node], values: &[Code]) -> Code {
        let Some(((length, inner), item)) = lengths.split_first().zip(self.types.item(ty)) else {
            return values[0].clone();
        };
        let arrays = std::iter::successors(Some(item), |&ty| self.types.item(ty));
        let made = if arrays.take(inner.len()).any(|ty| self.flow.pool(ty).is_some()) {
            // Each row needs a place of its own in the pool.
            for (length, value) in lengths.iter().zip(values) {
                let is_negative = format!("{} < 0", value.above(Precedence::Comparison));
                let check = self.check(length, &is_negative, Exception::NEGATIVE_SIZE);
                self.current.lines.extend((self.ranges.of(length).low < 0.0).then_some(check));
            }
            let (rows, row) =
                (self.temporary("rows", &Code::atom("[]")), self.current.namespace.claim("row"));
            let (mut lines, made) =
                self.capture(|writer| writer.filled_array(item, inner, &values[1..]));
            lines.push(format!("{rows}.push({made});"));
            self.line(format!(
                "for {row} in 0..{} {}",
                values[0].at(Precedence::Sum),
                code::braces(&lines)
            ));
            rows
        } else {
            match (&length.kind, self.filled_array(item, inner, &values[1..])) {
                (&Kind::Int(count @ 0..=LONGEST_LISTED), item) if inner.is_empty() => {
                    Code::atom(format!("[{}]", vec![item.text; count as usize].join(", ")))
                }
                (_, item) => self.helper(Helper::NewArray, &[values[0].clone(), item]),
            }
        };
        self.allocated(ty, made)
    }

    /// Items in the author's rows, with the comments among them.
    fn array_literal(&mut self, node: &Node, items: &[Node]) -> Code {
        let mut values = self.operands(items);
        for (item, value) in items.iter().zip(&mut values) {
            // In a table a `float` is written in full, so that it stays a number that can be tuned.
            if let Kind::Float(number) = item.kind {
                *value = Code::atom(self.marked(item, &format!("{number:?}")));
            }
        }
        if !items.windows(2).any(|pair| self.has_line_break(&pair[0], &pair[1])) {
            let values: Vec<_> = values.into_iter().map(|value| value.text).collect();
            return Code::atom(format!("[{}]", values.join(", ")));
        }
        let mut rows: Vec<String> = Vec::new();
        for (at, value) in values.iter().enumerate() {
            match rows.last_mut().filter(|_| !self.has_line_break(&items[at - 1], &items[at])) {
                Some(row) => *row += &format!(" {value},"),
                None => {
                    self.comments.write(node.span.start..items[at].span.start, &mut rows);
                    rows.push(format!("{value},"));
                }
            }
        }
        self.comments.write(node.span.range(), &mut rows);
        Code::atom(enclosed(["[", "]"], &rows))
    }
}
