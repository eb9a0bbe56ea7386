//! From Java's syntax to a typed [`Program`].
//!
//! Only what `evaluatePosition` can reach is read, so a `main` for testing does no harm. A refusal
//! ends its statement, and reading goes on, so that one run shows them all.

mod calls;
mod classes;
mod colour;
mod context;
mod conversions;
mod creation;
mod declarations;
mod exceptions;
mod fields;
mod formats;
mod functions;
mod literals;
mod names;
mod natives;
mod nodes;
mod nulls;
mod operators;
mod refusals;
mod statements;
mod switches;
mod unsupported;

use std::collections::{BTreeSet, HashMap, VecDeque};

use context::{Context, NullRejectingUse, Read, Refused};
use declarations::{ClassDeclaration, Member, Signature};

use crate::problem::{Problem, Span};
use crate::program::{Function, INITIALISER, Program, Role};
use crate::syntax::Syntax;
use crate::tree::{FunctionId, Kind, Label, Node, StaticId};
use crate::types::{ClassId, Shape, Type};

/// Gives the program, less whatever was refused, and the problems. There is no program if the file
/// has no `evaluatePosition`. `wanted` are members to read even if nothing uses them.
pub fn read<'a>(
    file: Syntax<'a>,
    library: Syntax<'a>,
    wanted: &[Span],
) -> (Option<Program>, Vec<Problem>) {
    let mut reader = Reader::default();
    let mut outcome = reader.file(file, library, wanted);
    let findings = Findings {
        reads_colour_while_loading: reader.reads_colour_while_loading(),
        null_checks: reader.null_checks(),
    };
    if reader.problems.is_empty() && findings != Findings::default() {
        reader = Reader { findings, ..Reader::default() };
        outcome = reader.file(file, library, wanted);
    }
    (outcome.ok().map(|()| reader.program), reader.problems)
}

/// Facts that are known only once the whole file has been read. If there are any, the file is read
/// a second time with them.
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
    classes: Vec<ClassDeclaration<'a>>,
    /// The classes whose static members can be named alone.
    imported: Vec<ClassId>,
    /// Each method that is called, by its class, its place and what `T` stands for.
    signatures: HashMap<(ClassId, Span, String), Signature>,
    pending: VecDeque<(Context<'a>, Task<'a>)>,
    /// The statements that initialise static fields, each with its class.
    initialisers: Vec<(ClassId, Node)>,
    context: Context<'a>,
    labels: Label,
    findings: Findings,
    null_rejecting_uses: Vec<NullRejectingUse>,
    /// The file's `_color`, and the static field that it becomes if it is read while loading.
    colour_declaration: Option<Member<'a>>,
    colour_static: Option<StaticId>,
}

/// A member whose name and type are known, and whose code is still to be read.
enum Task<'a> {
    Function(FunctionId, Member<'a>),
    /// A static field, and its declarator or its enum constant.
    Static(StaticId, Syntax<'a>),
    StaticBlock(Syntax<'a>),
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
        while let Some((context, task)) = self.pending.pop_front() {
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
        let (classes, statements) = self.initialisers.drain(..).unzip();
        self.program.loading = classes;
        self.program.functions[INITIALISER].body.kind = Kind::Block(statements);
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
