//! New arrays, lists and objects.

use super::code::enclosed;
use super::*;
use crate::types::Type;

/// A new array of up to this many items is written out, and the compiler keeps it in registers.
const LONGEST_LISTED: i64 = 4;

impl Writer<'_> {
    pub(super) fn new_container(&mut self, node: &Node) -> Code {
        let mut values = self.operands(&node.parts);
        let made = match node.op {
            Op::Record(class) => {
                let fields = self.program.classes[class].fields.iter().zip(values);
                let fields: Vec<_> = fields
                    .map(|(&field, value)| format!(" {}: {value}", self.names.fields[field]))
                    .collect();
                Code::atom(format!("#{{{} }}", fields.join(",")))
            }
            Op::NewArray => {
                let lengths = &node.parts[..node.parts.len() - 1];
                let is_looped = self.flow.effects(node).uses_pool();
                for (length, value) in lengths.iter().zip(&mut values) {
                    if is_looped && !length.is_literal() {
                        *value = self.keep("length", value);
                    }
                }
                return self.new_array(node.ty, lengths, &values);
            }
            _ => self.listed(node, values),
        };
        self.kept(node.ty, made)
    }

    /// What a variable of type `ty` holds for the new container `made`.
    fn kept(&mut self, ty: Type, made: Code) -> Code {
        let Some(pool) = self.flow.pool(ty) else { return made };
        let call = self.helper(Helper::AddToPool, &[made]);
        Code::atom(format!("this.{}.{call}", self.names.pools[&pool]))
    }

    /// `values` are those of the lengths, and then that of the innermost items.
    fn new_array(&mut self, ty: Type, lengths: &[Node], values: &[Code]) -> Code {
        let Some(((length, inner), item)) = lengths.split_first().zip(self.types.item(ty)) else {
            return values[0].clone();
        };
        let arrays = std::iter::successors(Some(item), |&ty| self.types.item(ty));
        let made = if arrays.take(inner.len()).any(|ty| self.flow.pool(ty).is_some()) {
            // Each row needs a place of its own in the pool.
            for (length, value) in lengths.iter().zip(values) {
                let is_negative = format!("{} < 0", value.above(Level::Comparison));
                let check = self.check(length, &is_negative, Exception::NEGATIVE_SIZE);
                self.body.lines.extend((self.ranges.of(length).low < 0.0).then_some(check));
            }
            let (rows, row) = (self.keep("rows", &Code::atom("[]")), self.body.space.claim("row"));
            let (mut lines, made) =
                self.apart(|writer| writer.new_array(item, inner, &values[1..]));
            lines.push(format!("{rows}.push({made});"));
            self.line(format!(
                "for {row} in 0..{} {}",
                values[0].at(Level::Sum),
                code::braces(&lines)
            ));
            rows
        } else {
            match (&length.op, self.new_array(item, inner, &values[1..])) {
                (&Op::Int(count @ 0..=LONGEST_LISTED), item) if inner.is_empty() => {
                    Code::atom(format!("[{}]", vec![item.text; count as usize].join(", ")))
                }
                (_, item) => self.helper(Helper::NewArray, &[values[0].clone(), item]),
            }
        };
        self.kept(ty, made)
    }

    /// Items in the author's rows, with the comments among them.
    fn listed(&mut self, node: &Node, mut values: Vec<Code>) -> Code {
        for (item, value) in node.parts.iter().zip(&mut values) {
            // In a table a `float` is written in full, so that it stays a number that can be tuned.
            if let Op::Float(number) = item.op {
                *value = Code::atom(self.marked(item, &format!("{number:?}")));
            }
        }
        if !node.parts.windows(2).any(|pair| self.is_broken(&pair[0], &pair[1])) {
            let values: Vec<_> = values.into_iter().map(|value| value.text).collect();
            return Code::atom(format!("[{}]", values.join(", ")));
        }
        let mut rows: Vec<String> = Vec::new();
        for (at, value) in values.iter().enumerate() {
            match rows.last_mut().filter(|_| !self.is_broken(&node.parts[at - 1], &node.parts[at]))
            {
                Some(row) => *row += &format!(" {value},"),
                None => {
                    self.comments.write(node.span.start..node.parts[at].span.start, &mut rows);
                    rows.push(format!("{value},"));
                }
            }
        }
        self.comments.write(node.span.range(), &mut rows);
        Code::atom(enclosed(["[", "]"], &rows))
    }
}
