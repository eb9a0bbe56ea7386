//! Terms: `// term: centre`, at the end of a statement, names what that statement adds.
//!
//! A file plays as if it had no such comments. They only give it a second translation, which calls
//! Rhai's `term`. So no comment can change a value, slow a game or stop a file from loading.

mod comments;
mod scales;
mod sums;

use std::collections::BTreeMap;
use std::ops::Range;

use comments::TermComment;
use plylab_common::limits;
use plylab_common::text::grouped;
use scales::Scales;
use sums::Namer;

use crate::analysis::{Analysis, Effect};
use crate::problem::{Problem, Span};
use crate::program::{INITIALISER, Program, Role, Term};
use crate::syntax::Parsed;
use crate::tree::{FunctionId, Kind, Node, TermId};

const EXAMPLE: &str = "as in `score += 3 * count; // term: centre`";

/// What a file's comments name.
#[derive(Default)]
pub struct Named {
    terms: Vec<Term>,
    statements: BTreeMap<Span, Naming>,
    /// One for each comment that names nothing.
    pub warnings: Vec<Problem>,
}

struct Naming {
    term: TermId,
    /// Whether the term is the change in the variable, and not the addends as they are written.
    is_gain: bool,
}

impl Named {
    pub fn find(file: &Parsed, analysis: &Analysis) -> Self {
        let (mut named, mut comments) = (Self::default(), comments::read(file).into_iter());
        let scales = Scales::read(file, analysis.flow.program, &mut named.warnings);
        for comment in comments.by_ref().take(limits::JAVA_TERM_COMMENTS) {
            match additions_before(&comment, analysis) {
                Ok(additions) => {
                    let scale = scales.of_statement(additions[0].span, &analysis.flow);
                    named.add(comment, scale, &additions, analysis);
                }
                Err(warning) => named.warnings.push(warning),
            }
        }
        let most = grouped(limits::JAVA_TERM_COMMENTS as u64);
        let excess = format!("only the first {most} comments that name a term are read");
        named.warnings.extend(comments.next().map(|next| Problem::new(next.span, excess)));
        named
    }

    fn add(&mut self, comment: TermComment, scale: f64, additions: &[&Node], analysis: &Analysis) {
        for addition in additions {
            let Kind::Assign { target, value, .. } = &addition.kind else { continue };
            // The gain reads the variable again, after the sum.
            let is_gain = sums::is_truncated(value)
                && !analysis.flow.effects(value).may_change(&analysis.flow.effects(target));
            self.statements.insert(addition.span, Naming { term: self.terms.len(), is_gain });
        }
        let TermComment { name, span, is_bare, .. } = comment;
        self.terms.push(Term { name, comment: span, is_bare, scale });
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// Puts a [`Kind::Term`] round what each named statement adds.
    pub fn insert(self, program: &mut Program) {
        let own = program.functions.iter_mut().filter(|function| function.role != Role::Library);
        let mut pending: Vec<_> = own.map(|function| &mut function.body).collect();
        while let Some(node) = pending.pop() {
            // A statement that the translation repeats is found each time, by its span.
            if let Some(&Naming { term, is_gain }) = self.statements.get(&node.span)
                && let Kind::Assign { target, value, .. } = &mut node.kind
            {
                let mut namer = Namer { term, nodes: &mut program.nodes };
                if is_gain { namer.name_gain(value) } else { namer.name_addends(value, target) }
            }
            pending.extend(node.children_mut());
        }
        program.terms = self.terms;
    }
}

pub fn unsure_warning(term: &Term) -> Problem {
    let message = format!(
        "plylab cannot tell which side this part of `{}` counts for, so the term's total may have \
         the wrong sign; switching it off is not affected",
        term.name
    );
    Problem::new(term.comment, message)
        .with_help("name the statement that adds this to the score that you return")
}

/// The statements that a comment names, or why there are none.
fn additions_before<'p>(
    comment: &TermComment,
    analysis: &Analysis<'p>,
) -> Result<Vec<&'p Node>, Problem> {
    let program = analysis.flow.program;
    let warn = |why: &str, help: &str| {
        Err(Problem::new(comment.span, format!("this names no term, since {why}")).with_help(help))
    };
    let holds_it = |span: Span| span.range().contains(&comment.span.start);
    if comment.name.is_empty() {
        return warn("it has no name", &format!("write one after the colon, {EXAMPLE}"));
    } else if comment.name.chars().count() > limits::JAVA_TERM_NAME {
        let why = format!("a name has at most {} characters", limits::JAVA_TERM_NAME);
        return warn(&why, "end the name with a comma; what follows that is an ordinary comment");
    } else if let Some((name, _)) = program.unused.iter().find(|member| holds_it(member.1)) {
        let help = "call it from `evaluatePosition`, and add its result to your score";
        return warn(&format!("`evaluatePosition` never uses `{name}`"), help);
    }
    let own = program.functions.iter().enumerate().filter(|(_, it)| it.role != Role::Library);
    let (functions, statements): (Vec<FunctionId>, Vec<&Node>) = own
        .flat_map(|(id, it)| {
            last_statements(&it.body, &comment.code).into_iter().map(move |s| (id, s))
        })
        .unzip();
    let loading = &analysis.flow.summaries[INITIALISER];
    let is_loading = |&id: &FunctionId| id == INITIALISER || loading.has(Effect::Calls(id));
    let additions: Vec<_> = statements.iter().copied().filter(|it| sums::is_addition(it)).collect();
    match statements.last().map(|statement| &statement.kind) {
        None => warn(
            "no statement ends just before it",
            &format!("put it after a statement's `;`, on the same line, {EXAMPLE}"),
        ),
        _ if functions.iter().any(is_loading) => warn(
            "this code runs as the class loads, before there is a board",
            "name the statement in `evaluatePosition` that adds the result to your score",
        ),
        _ if !additions.is_empty() => Ok(additions),
        Some(Kind::Return(_)) => warn(
            "a `return` does not add to a score",
            &format!("add each part in a statement of its own, {EXAMPLE}"),
        ),
        Some(Kind::Let { .. }) => warn(
            "a declaration does not add to a score",
            &format!("name the statement that adds this to your score, {EXAMPLE}"),
        ),
        Some(_) => warn(
            "this statement does not add to a score",
            &format!("name one that has `+=`, `-=`, `++` or `--`, {EXAMPLE}"),
        ),
    }
}

/// The last statement to end within `code`. Where the code branches, that of each branch.
fn last_statements<'p>(node: &'p Node, code: &Range<usize>) -> Vec<&'p Node> {
    let within = |part: &'p Node| last_statements(part, code);
    match &node.kind {
        Kind::Block(statements) => {
            statements.iter().rev().map(within).find(|found| !found.is_empty()).unwrap_or_default()
        }
        Kind::If { then, otherwise, .. } => [within(then), within(otherwise)].concat(),
        Kind::Switch { cases, .. } => cases.iter().flat_map(|case| within(&case.body)).collect(),
        Kind::Try { .. } => node.children().into_iter().flat_map(within).collect(),
        Kind::For(for_loop) => within(&for_loop.body),
        Kind::DoWhile { body, .. } | Kind::ForEach { body, .. } | Kind::Labelled { body, .. } => {
            within(body)
        }
        Kind::Sequence { value, .. } => within(value),
        Kind::Jump(_) => Vec::new(),
        _ if code.start < node.span.end && node.span.end <= code.end => vec![node],
        _ => Vec::new(),
    }
}
