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
mod receiver;
mod state;
mod statements;
mod terms;

use std::collections::BTreeSet;

use code::Code;
use comments::Comments;
use helpers::Helper;
use names::Names;
use state::FunctionState;

use crate::analysis::{Analysis, DataFlow, Handling, Ranges, Root, Sides};
use crate::exception::Exception;
use crate::port::Port;
use crate::program::Program;
use crate::syntax::Parsed;
use crate::tree::{Node, StaticId};
use crate::types::Types;

/// What a translation has besides the Java's own meaning.
#[derive(Default)]
pub struct Additions<'a> {
    /// Those of the program's terms.
    pub sides: Sides<'a>,
    /// The static fields that start each call with `()` for every number. Reading that throws.
    pub erased: Vec<StaticId>,
}

pub fn write(file: &Parsed, analysis: &Analysis, additions: &Additions) -> Port {
    let program = analysis.flow.program;
    let said: BTreeSet<_> =
        program.terms.iter().filter(|it| it.is_bare).map(|it| it.comment).collect();
    let comments: Vec<_> = file.comments.iter().copied().filter(|it| !said.contains(it)).collect();
    let mut writer = RhaiWriter {
        java: file.text,
        program,
        types: &program.types,
        analysis,
        flow: &analysis.flow,
        ranges: &analysis.ranges,
        sides: &additions.sides,
        erased: &additions.erased,
        names: Names::new(analysis, &additions.sides.told),
        comments: Comments::new(file.text, &comments),
        helpers: BTreeSet::new(),
        current: FunctionState::default(),
    };
    let (own, library) = writer.items();
    let helpers = writer.helpers.iter().map(|helper| helper.definition().to_owned());
    let added: Vec<_> = library.into_iter().chain(helpers).collect();
    let heading =
        if added.is_empty() { "" } else { "\n\n// What follows keeps Java's meaning.\n\n" };
    let (rhai, places) = code::unmarked(&format!("{own}{heading}{}\n", added.join("\n\n")));
    let (names, mut seen) = (program.terms.iter().map(|term| &term.name), BTreeSet::new());
    Port {
        rhai,
        own_lines: own.lines().count(),
        rebuilt: analysis.rebuilt_statics(),
        persistent: analysis.persistent_statics(|root| match root {
            Root::Static(id) => writer.names.statics[id].clone(),
            Root::Pool(region) => writer.names.pools[&region].clone(),
            Root::Local(_) => unreachable!("a local variable is not in the record"),
        }),
        with_terms: None,
        terms: names.filter(|&name| seen.insert(name)).cloned().collect(),
        warnings: Vec::new(),
        places,
        numerals: writer.numerals(),
        unused: program.unused.iter().map(|member| member.1).collect(),
    }
}

struct RhaiWriter<'a> {
    java: &'a str,
    program: &'a Program,
    types: &'a Types,
    analysis: &'a Analysis<'a>,
    flow: &'a DataFlow<'a>,
    ranges: &'a Ranges,
    sides: &'a Sides<'a>,
    erased: &'a [StaticId],
    names: Names,
    comments: Comments<'a>,
    helpers: BTreeSet<Helper>,
    current: FunctionState,
}

impl RhaiWriter<'_> {
    fn line(&mut self, line: String) {
        self.current.lines.push(line);
    }

    /// Runs `write`, and gives the lines that it wrote, which are not added, with its result.
    fn capture<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (Vec<String>, T) {
        let outer = std::mem::take(&mut self.current.lines);
        let result = write(self);
        (std::mem::replace(&mut self.current.lines, outer), result)
    }

    /// `text`, marked for the source map as coming from `node`.
    fn marked(&self, node: &Node, text: &str) -> String {
        if self.current.start.is_some() { code::marked(node.span, text) } else { text.to_owned() }
    }

    /// A new variable that holds `value` as it is now.
    fn temporary(&mut self, name: &str, value: &Code) -> Code {
        if self.current.temporaries.contains(&code::unmarked(&value.text).0) {
            return value.clone();
        }
        let name = self.current.namespace.claim(name);
        self.line(format!("let {name} = {value};"));
        self.current.temporaries.insert(name.clone());
        Code::atom(name)
    }

    fn helper(&mut self, helper: Helper, arguments: &[Code]) -> Code {
        self.helpers.insert(helper);
        Code::call(helper.name(), arguments)
    }

    /// A line that throws `exception`, by its name, if the Rhai condition `fails` is true.
    fn check(&self, node: &Node, fails: &str, exception: Exception) -> String {
        self.marked(node, &format!("if {fails} {{ throw \"{}\"; }}", exception.0))
    }

    /// Whether a `catch` must be able to tell which exception was thrown.
    fn names_exceptions(&self) -> bool {
        self.current.handling == Handling::ByClass
    }

    fn may_be_null(&self, node: &Node) -> bool {
        self.types.may_be_null(node.ty)
    }

    /// Whether the author starts a new line between two nodes.
    fn has_line_break(&self, before: &Node, after: &Node) -> bool {
        self.current.start.is_some()
            && self.comments.has_line_break(before.span.end..after.span.start)
    }

    fn comments_before(&mut self, offset: usize) {
        if let Some(start) = self.current.start {
            self.comments.write(start..offset, &mut self.current.lines);
        }
    }
}
