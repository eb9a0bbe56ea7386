//! `if`, `switch` and `try`.

use super::code::{braces, quoted, short_braces};
use super::*;

impl Writer<'_> {
    pub(super) fn lines_of(&mut self, body: &Node, is_last: bool) -> Vec<String> {
        self.apart(|writer| writer.statement_at(body, is_last)).0
    }

    /// `body` in braces, on one line if the author has it on the line where `head` ends.
    pub(super) fn branch(&mut self, head: &Node, body: &Node, is_last: bool) -> String {
        let lines = self.lines_of(body, is_last);
        let is_short =
            self.body.start.is_none() || !self.comments.is_broken(head.span.end..body.span.end);
        if is_short { short_braces(&lines) } else { braces(&lines) }
    }

    pub(super) fn if_statement(&mut self, mut node: &Node, is_last: bool) {
        let mut text = format!("if {}", self.expression(&node.parts[0]).at(Level::Or));
        let is_empty = |body: &Node| body.op == Op::Block && body.parts.is_empty();
        if is_empty(&node.parts[2]) {
            let then = self.branch(&node.parts[0], &node.parts[1], false);
            return self.line(format!("{text} {then}"));
        }
        loop {
            text += &format!(" {}", braces(&self.lines_of(&node.parts[1], is_last)));
            node = &node.parts[2];
            if node.op != Op::If {
                break;
            }
            text += &format!(" else if {}", self.contained(&node.parts[0]).at(Level::Or));
        }
        if !is_empty(node) {
            text += &format!(" else {}", braces(&self.lines_of(node, is_last)));
        }
        self.line(text);
    }

    pub(super) fn switch(&mut self, subject: &Node, cases: &[Node]) {
        let mut value = self.expression(subject);
        if cases.iter().flat_map(|case| &case.parts[1..]).all(Node::is_literal) {
            let arms = self.apart(|writer| cases.iter().for_each(|case| writer.arm(case))).0;
            return self.line(format!("switch {} {}", value.at(Level::Or), braces(&arms)));
        }
        // Rhai's `switch` takes no named constants.
        if !matches!(subject.parts[0].op, Op::Local(_)) {
            value = self.keep("subject", &value);
        }
        let each = |case: &Node| {
            let test =
                |label| format!("{value} == {}", self.contained(label).above(Level::Comparison));
            let tests = case.parts[1..].iter().map(test).collect();
            (tests, braces(&self.lines_of(&case.parts[0], false)))
        };
        let branches = cases.iter().map(each).collect();
        self.line(chain(branches));
    }

    fn arm(&mut self, case: &Node) {
        self.comments_before(case.span.start);
        let labels: Vec<_> =
            case.parts[1..].iter().map(|label| self.expression(label).text).collect();
        let pattern = if labels.is_empty() { "_".to_owned() } else { labels.join(" | ") };
        let body = short_braces(&self.lines_of(&case.parts[0], false));
        self.line(format!("{pattern} => {body}"));
    }

    pub(super) fn try_statement(&mut self, node: &Node) {
        let (throws, outer) = (&self.analysis.throws, self.body.handling);
        self.body.handling = outer.max(throws.of(node));
        let body = braces(&self.lines_of(&node.parts[0], false));
        self.body.handling = outer;
        let mut handlers: Vec<_> = (1..node.parts.len())
            .map(|place| (place, throws.reaching(node, Some(place))))
            .collect();
        handlers.retain(|(place, thrown)| {
            !thrown.is_empty() || *place == 1 && throws.of(node) == Handling::Caught
        });
        if throws.of(node) == Handling::Caught {
            handlers.drain(..handlers.len() - 1);
        }
        let caught = self.body.space.claim("error");
        let (mut branches, mut is_named) = (Vec::new(), throws.of(node) == Handling::ByClass);
        for (place, thrown) in handlers {
            let Node { op: Op::Catch(_, local), parts, .. } = &node.parts[place] else { continue };
            self.body.locals.insert(*local, caught.clone());
            is_named |= parts[0].contains(&Op::Rethrow(*local));
            let tests =
                thrown.iter().map(|exception| format!("{caught} == {}", quoted(exception.0)));
            branches.push((tests.collect(), braces(&self.lines_of(&parts[0], false))));
        }
        let handler = match throws.of(node) {
            Handling::ByClass => {
                branches.push((Vec::new(), format!("{{ throw {caught}; }}")));
                braces(&[chain(branches)])
            }
            _ => branches.remove(0).1,
        };
        let variable = if is_named { format!("({caught}) ") } else { String::new() };
        self.line(format!("try {body} catch {variable}{handler}"));
    }
}

/// Blocks, each with the tests that choose it. The last may have none.
fn chain(branches: Vec<(Vec<String>, String)>) -> String {
    let each = |(tests, block): (Vec<String>, String)| match tests.is_empty() {
        true => block,
        false => format!("if {} {block}", tests.join(" || ")),
    };
    branches.into_iter().map(each).collect::<Vec<_>>().join(" else ")
}
