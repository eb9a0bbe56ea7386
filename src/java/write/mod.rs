//! From an analysed program to Rhai that reads as the Java did.

mod branches;
mod code;
mod comments;
mod containers;
mod expressions;
mod helpers;
mod items;
mod loops;
mod names;
mod numbers;
mod places;
mod statements;

use std::collections::{BTreeMap, BTreeSet};

use code::{Code, Level};
use comments::Comments;
use helpers::Helper;
use names::{Names, Namespace};

use super::analysis::{Analysis, Effects, Flow, Handling, Ranges, Root, Storage};
use super::exception::Exception;
use super::port::Port;
use super::syntax::Parsed;
use super::tree::*;
use super::types::{Mark, Types};

pub fn write(file: &Parsed, analysis: &Analysis) -> Port {
    let program = analysis.flow.program;
    let mut writer = Writer {
        java: file.text,
        program,
        types: &program.types,
        analysis,
        flow: &analysis.flow,
        ranges: &analysis.ranges,
        names: Names::new(analysis),
        comments: Comments::new(file.text, &file.comments),
        helpers: BTreeSet::new(),
        body: Body::default(),
    };
    let (own, library) = writer.items();
    let helpers = writer.helpers.iter().map(|helper| helper.definition().to_owned());
    let added: Vec<_> = library.into_iter().chain(helpers).collect();
    let heading =
        if added.is_empty() { "" } else { "\n\n// What follows keeps Java's meaning.\n\n" };
    let (rhai, places) = code::unmarked(&format!("{own}{heading}{}\n", added.join("\n\n")));
    Port {
        rhai,
        own_lines: own.lines().count(),
        rebuilt: analysis.rebuilt_statics(),
        written: analysis.written_statics(|root| match root {
            Root::Static(id) => writer.names.statics[id].clone(),
            Root::Pool(region) => writer.names.pools[&region].clone(),
            Root::Local(_) => unreachable!("a local variable is not in the record"),
        }),
        places,
        numerals: writer.numerals(),
        unused: program.unused.iter().map(|member| member.1).collect(),
    }
}

/// What a function gets as `this`.
#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    Nothing,
    /// The record of static fields and pools.
    Statics,
    Parameter(usize),
}

fn receiver(analysis: &Analysis, function: FunctionId) -> Receiver {
    let flow = &analysis.flow;
    if function == INITIALISER || analysis.statics.is_needed_by(&flow.summaries[function]) {
        return Receiver::Statics;
    }
    let object = (flow.program.functions[function].role == Role::Instance).then_some(0);
    flow.changed_parameters(function)
        .pop()
        .or(object)
        .map_or(Receiver::Nothing, Receiver::Parameter)
}

struct Writer<'a> {
    java: &'a str,
    program: &'a Program,
    types: &'a Types,
    analysis: &'a Analysis<'a>,
    flow: &'a Flow<'a>,
    ranges: &'a Ranges,
    names: Names,
    comments: Comments<'a>,
    helpers: BTreeSet<Helper>,
    body: Body,
}

/// The function or constant that is being written.
#[derive(Default)]
struct Body {
    /// Where its Java starts. The library has no places in the Java.
    start: Option<usize>,
    is_initialiser: bool,
    handling: Handling,
    space: Namespace,
    locals: BTreeMap<LocalId, String>,
    /// The statements so far of the innermost block.
    lines: Vec<String>,
    loops: Vec<loops::Exits>,
    /// The variable that is set for each jump out of several loops.
    flags: BTreeMap<Jump, String>,
    /// The variables that hold a value for later in its statement.
    kept: BTreeSet<String>,
    /// The place of the enclosing assignment.
    old: String,
    /// Sums that need no wrapping, as they are part of a larger one that is wrapped.
    unwrapped: BTreeSet<usize>,
    /// Integers that Rhai will make floats of by itself.
    unconverted: BTreeSet<usize>,
}

impl Writer<'_> {
    fn line(&mut self, line: String) {
        self.body.lines.push(line);
    }

    /// The lines that `write` adds, kept apart, and its result.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<String>, T) {
        let outer = std::mem::take(&mut self.body.lines);
        let result = write(self);
        (std::mem::replace(&mut self.body.lines, outer), result)
    }

    fn marked(&self, node: &Node, text: &str) -> String {
        if self.body.start.is_some() { code::marked(node.span, text) } else { text.to_owned() }
    }

    /// A new variable that holds `value` as it is now.
    fn keep(&mut self, name: &str, value: &Code) -> Code {
        if self.body.kept.contains(&code::unmarked(&value.text).0) {
            return value.clone();
        }
        let name = self.body.space.claim(name);
        self.line(format!("let {name} = {value};"));
        self.body.kept.insert(name.clone());
        Code::atom(name)
    }

    fn helper(&mut self, helper: Helper, arguments: &[Code]) -> Code {
        self.helpers.insert(helper);
        Code::call(helper.name(), arguments)
    }

    /// A line that throws `exception` by its name.
    fn check(&self, node: &Node, fails: &str, exception: Exception) -> String {
        self.marked(node, &format!("if {fails} {{ throw \"{}\"; }}", exception.0))
    }

    /// Whether a `catch` must be able to tell which exception was thrown.
    fn names_exceptions(&self) -> bool {
        self.body.handling == Handling::ByClass
    }

    fn may_be_null(&self, node: &Node) -> bool {
        self.types.may_be_null(node.ty)
    }

    /// Whether the author starts a new line between two nodes.
    fn is_broken(&self, before: &Node, after: &Node) -> bool {
        self.body.start.is_some() && self.comments.is_broken(before.span.end..after.span.start)
    }

    fn comments_before(&mut self, offset: usize) {
        if let Some(start) = self.body.start {
            self.comments.write(start..offset, &mut self.body.lines);
        }
    }
}
