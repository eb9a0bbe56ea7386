//! Making the nodes of the typed tree.

use plylab_common::limits;
use plylab_common::text::grouped;

use super::Reader;
use super::context::Read;
use crate::problem::Span;
use crate::program::Variable;
use crate::tree::{Jump, Kind, Label, LocalId, Node, StaticId};
use crate::types::{Shape, Type};

impl Reader<'_> {
    fn next_id(&mut self) -> usize {
        self.program.nodes += 1;
        self.program.nodes - 1
    }

    pub(super) fn node(&mut self, span: Span, ty: Type, kind: Kind) -> Node {
        Node { id: self.next_id(), span, ty, kind }
    }

    /// A node that gives no value.
    pub(super) fn void(&mut self, span: Span, kind: Kind) -> Node {
        self.node(span, Type::Void, kind)
    }

    /// A copy with ids of its own, for code that the translation has to repeat.
    pub(super) fn copy(&mut self, node: &Node) -> Read {
        if self.program.nodes + node.descendants().count() > limits::JAVA_PARTS {
            let most = grouped(limits::JAVA_PARTS as u64);
            let help = "cases that fall through, and `finally` blocks, are repeated; use methods";
            return self.refuse(node.span, format!("this translates to over {most} parts"), help);
        }
        let mut copy = node.clone();
        let mut pending = vec![&mut copy];
        while let Some(node) = pending.pop() {
            node.id = self.next_id();
            pending.extend(node.children_mut());
        }
        Ok(copy)
    }

    pub(super) fn int(&mut self, span: Span, value: i64) -> Node {
        self.node(span, Type::INT, Kind::Int(value))
    }

    pub(super) fn text(&mut self, span: Span, text: &str) -> Node {
        let ty = self.program.types.add(Shape::Text);
        self.node(span, ty, Kind::Text(text.to_owned()))
    }

    pub(super) fn local(&mut self, span: Span, id: LocalId) -> Node {
        self.node(span, self.program.locals[id].ty, Kind::Local(id))
    }

    pub(super) fn static_field(&mut self, span: Span, id: StaticId) -> Node {
        self.node(span, self.program.statics[id].ty, Kind::Static(id))
    }

    /// `array[index]`, whose type is `item`.
    pub(super) fn index(&mut self, span: Span, item: Type, array: Node, index: Node) -> Node {
        self.node(span, item, Kind::Index { array: array.into(), index: index.into() })
    }

    pub(super) fn assign(&mut self, span: Span, target: Node, value: Node) -> Node {
        let ty = target.ty;
        let kind = Kind::Assign { target: target.into(), value: value.into(), gives_old: false };
        self.node(span, ty, kind)
    }

    /// Runs `statements`, and then gives `value`.
    pub(super) fn sequence(&mut self, span: Span, statements: Vec<Node>, value: Node) -> Node {
        let first = self.block(span, statements).into();
        self.node(span, value.ty, Kind::Sequence { first, value: value.into() })
    }

    /// Gives `value`, after running `ignored` in case it has side effects or throws.
    pub(super) fn after(&mut self, ignored: Node, value: Node) -> Node {
        if ignored.is_leaf() && !matches!(ignored.kind, Kind::Call { .. }) {
            return value;
        }
        let (span, ty) = (value.span, value.ty);
        self.node(span, ty, Kind::Sequence { first: ignored.into(), value: value.into() })
    }

    pub(super) fn block(&mut self, span: Span, statements: Vec<Node>) -> Node {
        self.void(span, Kind::Block(statements))
    }

    pub(super) fn let_node(&mut self, span: Span, local: LocalId, value: Option<Node>) -> Node {
        self.void(span, Kind::Let { local, value: value.map(Box::new) })
    }

    /// An `if` with no `else`.
    pub(super) fn if_node(&mut self, span: Span, condition: Node, then: Node) -> Node {
        let otherwise = self.block(span, Vec::new()).into();
        self.void(span, Kind::If { condition: condition.into(), then: then.into(), otherwise })
    }

    pub(super) fn break_node(&mut self, span: Span, label: Label) -> Node {
        self.void(span, Kind::Jump(Jump::Break(label)))
    }

    /// A variable that the translation needs.
    pub(super) fn new_local(&mut self, name: &str, ty: Type) -> LocalId {
        self.program.locals.push(Variable { name: name.to_owned(), ty, is_authors: false });
        self.program.locals.len() - 1
    }

    /// A variable that the file declares.
    pub(super) fn authors_local(&mut self, name: &str, ty: Type) -> LocalId {
        let local = self.new_local(name, ty);
        self.program.locals[local].is_authors = true;
        local
    }

    pub(super) fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }
}

/// Adds `statement` at the start of `block`.
pub(super) fn prepend(block: &mut Node, statement: Node) {
    let Kind::Block(statements) = &mut block.kind else { unreachable!("a body is a block") };
    statements.insert(0, statement);
}
