//! Java's syntax tree, as tree-sitter gives it.

use plylab_common::limits;
use plylab_common::text::grouped;
use tree_sitter::{Node, Parser, Tree};

use super::problem::{Problem, Span};

/// The text is parsed again after each round of repairs, since one can reveal the need for another.
const MAX_PARSES: usize = 4;

pub struct Parsed<'a> {
    tree: Tree,
    pub text: &'a str,
    pub comments: Vec<Span>,
}

impl<'a> Parsed<'a> {
    pub fn new(text: &'a str) -> Result<Self, Vec<Problem>> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_java::LANGUAGE.into()).expect("the grammar suits it");
        // Code that is copied from a web page is indented with no-break spaces, of two bytes each.
        let (mut seen, mut tree) = (text.replace('\u{a0}', "  ").into_bytes(), None);
        for _ in 0..MAX_PARSES {
            let parsed =
                tree.insert(parser.parse(&seen, None).expect("nothing cancels the parser"));
            let all = Syntax { node: parsed.root_node(), text }.descendants()?;
            let repairs: Vec<_> = all.into_iter().filter_map(Syntax::repair).flatten().collect();
            if repairs.is_empty() {
                break;
            }
            repairs.into_iter().for_each(|(offset, byte)| seen[offset] = byte);
        }
        let tree = tree.expect("it was parsed");
        let all = Syntax { node: tree.root_node(), text }.descendants()?;
        let comments =
            all.iter().filter(|part| part.is_comment()).map(|part| part.span()).collect();
        let mut problems: Vec<_> = all.into_iter().filter_map(Syntax::error).collect();
        if problems.is_empty() && tree.root_node().has_error() {
            problems.push(Problem::new(Span::default(), "this is not valid Java"));
        }
        if problems.is_empty() { Ok(Self { tree, text, comments }) } else { Err(problems) }
    }

    pub fn root(&self) -> Syntax<'_> {
        Syntax { node: self.tree.root_node(), text: self.text }
    }
}

/// How far down the tree some syntax lies. The grammar nests a chain, but its author does not.
#[derive(Clone, Copy, Default)]
struct Depth {
    nesting: usize,
    links: usize,
}

impl Depth {
    fn excess(self) -> Option<String> {
        if self.nesting > limits::JAVA_NESTING {
            return Some(format!("this nests deeper than {} levels", limits::JAVA_NESTING));
        }
        (self.links >= limits::CHAIN_LINKS).then(|| {
            let most = grouped(limits::CHAIN_LINKS as u64);
            format!("this chain has more than {most} operators, calls or `if`s")
        })
    }
}

#[derive(Clone, Copy)]
pub struct Syntax<'a> {
    node: Node<'a>,
    text: &'a str,
}

impl<'a> Syntax<'a> {
    pub fn kind(self) -> &'a str {
        match self.node.kind() {
            "field_access" if self.is_postfix() => "update_expression",
            kind => kind,
        }
    }

    pub fn is_postfix(self) -> bool {
        self.text().ends_with("++") || self.text().ends_with("--")
    }

    pub fn span(self) -> Span {
        Span { start: self.node.start_byte(), end: self.node.end_byte() }
    }

    pub fn text(self) -> &'a str {
        &self.text[self.span().range()]
    }

    pub fn optional(self, field: &str) -> Option<Self> {
        self.node.child_by_field_name(field).map(|node| Self { node, ..self })
    }

    /// A field that the grammar requires.
    pub fn field(self, field: &str) -> Self {
        self.optional(field).expect("the grammar requires this field")
    }

    pub fn fields(self, field: &str) -> Vec<Self> {
        let mut cursor = self.node.walk();
        let nodes = self.node.children_by_field_name(field, &mut cursor);
        nodes.map(|node| Self { node, ..self }).filter(Self::is_meaningful).collect()
    }

    /// Its parts, without punctuation, keywords or comments.
    pub fn children(self) -> Vec<Self> {
        self.tokens().into_iter().filter(Self::is_meaningful).collect()
    }

    pub fn child(self, kind: &str) -> Option<Self> {
        self.tokens().into_iter().find(|child| child.kind() == kind)
    }

    pub fn has_modifier(self, modifier: &str) -> bool {
        self.child("modifiers").is_some_and(|modifiers| modifiers.child(modifier).is_some())
    }

    /// Its text without spaces or comments.
    pub fn compact(self) -> String {
        match self.tokens() {
            _ if self.is_comment() => String::new(),
            tokens if tokens.is_empty() => self.text().to_owned(),
            tokens => tokens.into_iter().map(Self::compact).collect(),
        }
    }

    fn tokens(self) -> Vec<Self> {
        self.node.children(&mut self.node.walk()).map(|node| Self { node, ..self }).collect()
    }

    fn is_meaningful(&self) -> bool {
        self.node.is_named() && !self.is_comment()
    }

    fn is_comment(self) -> bool {
        matches!(self.kind(), "line_comment" | "block_comment")
    }

    /// Itself and everything in it. Nesting that could overflow the stack later is refused here.
    pub fn descendants(self) -> Result<Vec<Self>, Vec<Problem>> {
        let (mut all, mut pending) = (Vec::new(), vec![(self, Depth::default())]);
        while let Some((syntax, depth)) = pending.pop() {
            if let Some(message) = depth.excess() {
                let help = "move some of it into a method or a variable";
                return Err(vec![Problem::new(syntax.span(), message).with_help(help)]);
            }
            all.push(syntax);
            let link = syntax.next_link().map(|link| link.node);
            for child in syntax.tokens() {
                let depth = match link == Some(child.node) {
                    true => Depth { links: depth.links + 1, ..depth },
                    false => Depth { nesting: depth.nesting + 1, ..depth },
                };
                pending.push((child, depth));
            }
        }
        Ok(all)
    }

    /// The part that continues a flat chain, such as `a + b + c` or `if … else if …`.
    fn next_link(self) -> Option<Self> {
        let field = match self.node.kind() {
            "binary_expression" => "left",
            "if_statement" | "ternary_expression" => "alternative",
            "method_invocation" => "object",
            _ => return None,
        };
        self.optional(field).filter(|part| part.node.kind() == self.node.kind())
    }

    /// Works around tree-sitter's grammar where it is wrong. Gives the offsets of two bytes, and
    /// what the parser should see there instead.
    fn repair(self) -> Option<[(usize, u8); 2]> {
        match self.node.kind() {
            // It reads `-x++` as `(-x)++`. A field binds as tightly as `++` should.
            "update_expression" if self.is_postfix() => {
                let (operand, end) = (self.children().pop()?, self.span().end);
                let is_prefixed = matches!(operand.kind(), "unary_expression" | "cast_expression");
                is_prefixed.then_some([(end - 2, b'.'), (end - 1, b'x')])
            }
            // It reads `(size) - 1` as a cast of `-1`.
            "cast_expression" if self.optional("value")?.text().starts_with(['+', '-']) => {
                let is_name = self.optional("type")?.kind().ends_with("type_identifier");
                is_name.then_some(
                    [self.child("(")?, self.child(")")?]
                        .map(|bracket| (bracket.span().start, b' ')),
                )
            }
            _ => None,
        }
    }

    /// The syntax error that is here, and not further in.
    fn error(self) -> Option<Problem> {
        if self.node.is_missing() {
            let end = self.span().start;
            let start = self.text.floor_char_boundary(end.saturating_sub(1));
            let message = match self.node.is_named() {
                true => "something is missing after this".to_owned(),
                false => format!("`{}` is missing after this", self.kind()),
            };
            return Some(Problem::new(Span { start, end }, message));
        }
        let is_innermost = || !self.tokens().iter().any(|child| child.node.has_error());
        (self.node.is_error() && is_innermost()).then(|| {
            Problem::new(self.span(), "this is not valid Java")
                .with_help("look here and just before for a missing `;`, bracket or operator")
        })
    }
}
