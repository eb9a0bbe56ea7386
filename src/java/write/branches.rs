//! `if`, `switch` and `try`.

use super::RhaiWriter;
use super::code::{Precedence, braces, quoted, short_braces};
use crate::analysis::Handling;
use crate::exception::Exception;
use crate::tree::{Case, Catch, Kind, Node};

impl RhaiWriter<'_> {
    pub(super) fn lines_of(&mut self, body: &Node, is_last: bool) -> Vec<String> {
        self.capture(|writer| writer.statement_at(body, is_last)).0
    }

    /// `body` in braces, on one line if the author has it on the line where `head` ends.
    pub(super) fn branch(&mut self, head: &Node, body: &Node, is_last: bool) -> String {
        let lines = self.lines_of(body, is_last);
        let is_short = self.current.start.is_none()
            || !self.comments.has_line_break(head.span.end..body.span.end);
        if is_short { short_braces(&lines) } else { braces(&lines) }
    }

    pub(super) fn if_statement(
        &mut self,
        condition: &Node,
        then: &Node,
        mut otherwise: &Node,
        is_last: bool,
    ) {
        let head = format!("if {}", self.expression(condition).at(Precedence::Or));
        if otherwise.statements().is_empty() {
            let then = self.branch(condition, then, false);
            return self.line(format!("{head} {then}"));
        }
        let mut text = format!("{head} {}", braces(&self.lines_of(then, is_last)));
        while let Kind::If { condition, then, otherwise: rest } = &otherwise.kind {
            let condition = self.self_contained(condition).at(Precedence::Or);
            text += &format!(" else if {condition} {}", braces(&self.lines_of(then, is_last)));
            otherwise = rest;
        }
        if !otherwise.statements().is_empty() {
            text += &format!(" else {}", braces(&self.lines_of(otherwise, is_last)));
        }
        self.line(text);
    }

    pub(super) fn switch(&mut self, subject: &Node, cases: &[Case]) {
        let mut value = self.expression(subject);
        if cases.iter().flat_map(|case| &case.labels).all(Node::is_literal) {
            let arms = self.capture(|writer| cases.iter().for_each(|case| writer.arm(case))).0;
            return self.line(format!("switch {} {}", value.at(Precedence::Or), braces(&arms)));
        }
        // Rhai's `switch` takes no named constants.
        if !matches!(&subject.kind, Kind::NonNull(inner) if matches!(inner.kind, Kind::Local(_))) {
            value = self.temporary("subject", &value);
        }
        let each = |case: &Case| {
            let test = |label| {
                format!("{value} == {}", self.self_contained(label).above(Precedence::Comparison))
            };
            let tests = case.labels.iter().map(test).collect();
            (tests, braces(&self.lines_of(&case.body, false)))
        };
        let branches = cases.iter().map(each).collect();
        self.line(chain(branches));
    }

    fn arm(&mut self, case: &Case) {
        self.comments_before(case.span.start);
        let labels: Vec<_> = case.labels.iter().map(|label| self.expression(label).text).collect();
        let pattern = if labels.is_empty() { "_".to_owned() } else { labels.join(" | ") };
        let body = short_braces(&self.lines_of(&case.body, false));
        self.line(format!("{pattern} => {body}"));
    }

    pub(super) fn try_statement(&mut self, node: &Node, body: &Node, catches: &[Catch]) {
        let (caught, outer) = (&self.analysis.throws.tries[&node.id], self.current.handling);
        self.current.handling = outer.max(caught.handling);
        let body = braces(&self.lines_of(body, false));
        self.current.handling = outer;

        let variable = self.current.namespace.claim("error");
        let mut reached =
            catches.iter().zip(&caught.by_catch).filter(|(_, thrown)| !thrown.is_empty());
        let (handler, needs_variable) = if caught.handling == Handling::ByClass {
            let is_thrown =
                |exception: &Exception| format!("{variable} == {}", quoted(exception.0));
            let mut branches = Vec::new();
            for (catch, thrown) in reached {
                branches
                    .push((thrown.iter().map(is_thrown).collect(), self.catch(catch, &variable)));
            }
            branches.push((Vec::new(), format!("{{ throw {variable}; }}")));
            (braces(&[chain(branches)]), true)
        } else {
            // One `catch` takes everything. If the body cannot throw, any of them will do.
            let only = reached.next().map(|(catch, _)| catch).or(catches.first());
            let only = only.expect("a `try` has a `catch`");
            (self.catch(only, &variable), only.body.contains(&Kind::Rethrow(only.local)))
        };
        let variable = if needs_variable { format!("({variable}) ") } else { String::new() };
        self.line(format!("try {body} catch {variable}{handler}"));
    }

    /// The body of a `catch`, in which the exception is called `variable`.
    fn catch(&mut self, catch: &Catch, variable: &str) -> String {
        self.current.locals.insert(catch.local, variable.to_owned());
        braces(&self.lines_of(&catch.body, false))
    }
}

/// An `if … else if …` chain, from blocks and the tests that choose each. The last may have no
/// test.
fn chain(branches: Vec<(Vec<String>, String)>) -> String {
    let each = |(tests, block): (Vec<String>, String)| match tests.is_empty() {
        true => block,
        false => format!("if {} {block}", tests.join(" || ")),
    };
    branches.into_iter().map(each).collect::<Vec<_>>().join(" else ")
}
