//! From Java's syntax to a typed [`Program`].
//!
//! Only what `evaluatePosition` can reach is read, so a `main` for testing does no harm. A refusal
//! ends its statement, and reading goes on, so that one run shows them all.

mod calls;
mod classes;
mod colour;
mod conversions;
mod creation;
mod exceptions;
mod fields;
mod formats;
mod functions;
mod literals;
mod names;
mod natives;
mod nulls;
mod operators;
mod refusals;
mod statements;
mod switches;

use std::collections::{BTreeSet, HashMap, VecDeque};

use classes::{Declared, Member};
use functions::Signature;
use nulls::NullHostileUse;
use plylab_common::limits;
use plylab_common::text::grouped;
use statements::Target;

use super::problem::{Problem, Span};
use super::syntax::Syntax;
use super::tree::*;
use super::types::{ClassId, Shape, Type};

/// The reason is among the reader's problems.
#[derive(Clone, Copy)]
struct Refused;

type Read<T = Node> = Result<T, Refused>;

/// The program, without what was refused, unless there is no `evaluatePosition` to start from.
/// `wanted` are members to read even if nothing uses them.
pub fn read<'a>(
    file: Syntax<'a>,
    library: Syntax<'a>,
    wanted: &[Span],
) -> (Option<Program>, Vec<Problem>) {
    let mut reader = Reader::default();
    let mut outcome = reader.file(file, library, wanted);
    let findings = Findings {
        reads_colour_while_loading: colour::is_read_while_loading(&reader.program),
        null_checks: reader.null_checks(),
    };
    if reader.problems.is_empty() && findings != Findings::default() {
        reader = Reader { findings, ..Reader::default() };
        outcome = reader.file(file, library, wanted);
    }
    (outcome.ok().map(|()| reader.program), reader.problems)
}

/// What is known only when the whole file has been read. If there is any, it is read again.
#[derive(Default, PartialEq)]
struct Findings {
    reads_colour_while_loading: bool,
    /// The places where a null can reach a method that rejects it.
    null_checks: BTreeSet<Span>,
}

#[derive(Default)]
struct Reader<'a> {
    program: Program,
    problems: Vec<Problem>,
    classes: Vec<Declared<'a>>,
    /// The classes whose static members can be named alone.
    imported: Vec<ClassId>,
    /// Each method that is called, by its class, its place and what `T` stands for.
    signatures: HashMap<(ClassId, Span, String), Signature>,
    waiting: VecDeque<(Context<'a>, Task<'a>)>,
    /// What sets each class's static fields, with its place.
    initialisers: Vec<(ClassId, Node)>,
    context: Context<'a>,
    labels: Label,
    findings: Findings,
    null_hostile_uses: Vec<NullHostileUse>,
    /// The file's `_color`, and the static field that it becomes if it is read while loading.
    colour_declaration: Option<Member<'a>>,
    colour_static: Option<StaticId>,
}

/// What has a name and a type already, and is yet to be read.
enum Task<'a> {
    Function(FunctionId, Member<'a>),
    /// A static field, and its declarator or its enum constant.
    Static(StaticId, Syntax<'a>),
    StaticBlock(Syntax<'a>),
}

/// Where the reader is.
#[derive(Clone, Default)]
struct Context<'a> {
    class: ClassId,
    function: FunctionId,
    this: Option<LocalId>,
    /// Innermost last.
    variables: Vec<(&'a str, Read<LocalId>)>,
    /// What a jump can leave, innermost last.
    targets: Vec<Target<'a>>,
    /// In the library: the call that led here.
    site: Option<Span>,
    /// In the library: what `T` stands for.
    item: Option<Type>,
}

impl<'a> Reader<'a> {
    fn file(&mut self, file: Syntax<'a>, library: Syntax<'a>, wanted: &[Span]) -> Read<()> {
        let body = self.block(Span::default(), Vec::new());
        self.program.functions.push(Function {
            name: "initialise".to_owned(),
            role: Role::Static,
            parameters: Vec::new(),
            result: Type::Void,
            body,
            span: Span::default(),
        });
        let main = self.declare_file(file, library)?;
        if self.findings.reads_colour_while_loading {
            self.declare_colour(main)?;
        }
        self.program.entry = self.entry(main)?;
        self.require_members(wanted);
        while let Some((context, task)) = self.waiting.pop_front() {
            self.context = context;
            let _ = match task {
                Task::Function(id, member) => self.function(id, member),
                Task::Static(id, syntax) => self.static_value(id, syntax),
                Task::StaticBlock(block) => {
                    let block = self.statement(block);
                    self.initialisers.push((self.context.class, block));
                    Ok(())
                }
            };
        }
        self.set_colour_on_entry();
        self.initialisers.sort_by_key(|(class, node)| (*class == main, *class, node.span));
        (self.program.loading, self.program.functions[INITIALISER].body.parts) =
            self.initialisers.drain(..).unzip();
        self.program.unused = self.unused_members();
        Ok(())
    }

    /// The place to blame for `syntax`.
    fn at(&self, syntax: Syntax) -> Span {
        self.context.site.unwrap_or(syntax.span())
    }

    fn refuse<T>(&mut self, span: Span, message: impl Into<String>, help: &str) -> Read<T> {
        let problem = Problem::new(span, message);
        self.problems.push(if help.is_empty() { problem } else { problem.with_help(help) });
        Err(Refused)
    }

    fn node(&mut self, span: Span, ty: Type, op: Op, parts: Vec<Node>) -> Node {
        self.program.nodes += 1;
        Node { id: self.program.nodes - 1, span, ty, op, parts }
    }

    fn command(&mut self, span: Span, op: Op, parts: Vec<Node>) -> Node {
        self.node(span, Type::Void, op, parts)
    }

    fn block(&mut self, span: Span, statements: Vec<Node>) -> Node {
        self.command(span, Op::Block, statements)
    }

    /// For code that the translation has to repeat.
    fn copy(&mut self, node: &Node) -> Read {
        if self.program.nodes > limits::JAVA_PARTS {
            let most = grouped(limits::JAVA_PARTS as u64);
            let help = "cases that fall through, and `finally` blocks, are repeated; use methods";
            return self.refuse(node.span, format!("this translates to over {most} parts"), help);
        }
        let parts = node.parts.iter().map(|part| self.copy(part)).collect::<Read<_>>()?;
        Ok(self.node(node.span, node.ty, node.op.clone(), parts))
    }

    fn int(&mut self, span: Span, value: i64) -> Node {
        self.node(span, Type::INT, Op::Int(value), Vec::new())
    }

    fn text(&mut self, span: Span, text: &str) -> Node {
        let ty = self.program.types.add(Shape::Text);
        self.node(span, ty, Op::Text(text.to_owned()), Vec::new())
    }

    fn local(&mut self, span: Span, id: LocalId) -> Node {
        self.node(span, self.program.locals[id].ty, Op::Local(id), Vec::new())
    }

    /// A variable that the translation needs.
    fn new_local(&mut self, name: &str, ty: Type) -> LocalId {
        self.program.locals.push(Variable { name: name.to_owned(), ty, is_written: false });
        self.program.locals.len() - 1
    }

    fn written_local(&mut self, name: &str, ty: Type) -> LocalId {
        let local = self.new_local(name, ty);
        self.program.locals[local].is_written = true;
        local
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    fn assign(&mut self, span: Span, place: Node, value: Node) -> Node {
        self.node(span, place.ty, Op::Assign { gives_old: false }, vec![place, value])
    }

    fn shape(&self, ty: Type) -> Option<Shape> {
        self.program.types.shape(ty)
    }

    fn expression(&mut self, syntax: Syntax<'a>) -> Read {
        match syntax.kind() {
            "parenthesized_expression" => self.expression(syntax.children()[0]),
            "identifier" | "field_access" => self.variable(syntax),
            "this" => self.this(self.at(syntax)),
            "array_access" => self.array_access(syntax),
            "assignment_expression" => self.assignment(syntax),
            "update_expression" => self.update(syntax),
            "unary_expression" => self.unary(syntax),
            "binary_expression" => self.binary(syntax),
            "ternary_expression" => self.ternary(syntax),
            "cast_expression" => self.cast(syntax),
            "method_invocation" => self.invocation(syntax),
            "object_creation_expression" => self.new_object(syntax),
            "array_creation_expression" => self.new_array(syntax),
            "switch_expression" => self.switch_value(syntax),
            _ => self.literal(syntax),
        }
    }

    /// Reads them all, even after one is refused.
    fn expressions(&mut self, list: &[Syntax<'a>]) -> Read<Vec<Node>> {
        let each: Vec<_> = list.iter().map(|&syntax| self.expression(syntax)).collect();
        each.into_iter().collect()
    }

    fn pair(&mut self, syntax: Syntax<'a>, [first, second]: [&str; 2]) -> Read<(Node, Node)> {
        let first = self.expression(syntax.field(first));
        let second = self.expression(syntax.field(second));
        Ok((first?, second?))
    }

    fn expression_of(&mut self, syntax: Syntax<'a>, ty: Type) -> Read {
        if syntax.kind() == "array_initializer" {
            return self.array_items(syntax, ty);
        }
        let value = self.expression(syntax)?;
        self.assigned(value, ty)
    }
}
