//! `switch`, in its old and new forms, as cases that do not fall through.

use super::Reader;
use super::context::{Read, TargetKind};
use crate::problem::Span;
use crate::syntax::Syntax;
use crate::tree::{Case, Kind, Label, LocalId, Node};
use crate::types::{Shape, Type};

/// The labels and the statements of one group or rule.
struct Arm {
    span: Span,
    labels: Vec<Node>,
    is_default: bool,
    statements: Vec<Node>,
}

impl<'a> Reader<'a> {
    pub(super) fn switch_statement(&mut self, syntax: Syntax<'a>) -> Read {
        self.switch(syntax, TargetKind::Switch)
    }

    pub(super) fn switch_value(&mut self, syntax: Syntax<'a>) -> Read {
        let (span, chosen) = (self.at(syntax), self.new_local("chosen", Type::Void));
        let mut switch = self.switch(syntax, TargetKind::Yield(chosen))?;
        let yields = switch.descendants().filter_map(Node::assigned_local);
        let values: Vec<_> =
            yields.filter(|yielded| yielded.0 == chosen).map(|yielded| yielded.1).collect();
        self.program.locals[chosen].ty = self.common_type(&values);
        self.convert_yields(&mut switch, chosen)?;
        let declaration = self.let_node(Span { end: span.start, ..span }, chosen, None);
        let value = self.local(span, chosen);
        Ok(self.sequence(span, vec![declaration, switch], value))
    }

    /// Converts each value that is yielded to the type of `chosen`, which is known only when every
    /// case has been read.
    fn convert_yields(&mut self, node: &mut Node, chosen: LocalId) -> Read<()> {
        if let Kind::Assign { target, value, .. } = &mut node.kind
            && target.kind == Kind::Local(chosen)
        {
            let ty = self.program.locals[chosen].ty;
            (node.ty, target.ty) = (ty, ty);
            **value = self.assigned(Node::clone(value), ty)?;
        }
        node.children_mut().into_iter().try_for_each(|child| self.convert_yields(child, chosen))
    }

    pub(super) fn yield_value(&mut self, span: Span, value: Syntax<'a>) -> Read {
        let target = self.context.targets.iter().rev().find_map(|target| match target.kind {
            TargetKind::Yield(chosen) => Some((target.label, chosen)),
            _ => None,
        });
        let Some((label, chosen)) = target else {
            return self.refuse(span, "`yield` needs a `switch` that gives a value", "");
        };
        let (place, value) = (self.local(span, chosen), self.expression(value)?);
        let leave = self.break_node(span, label);
        let statements = vec![self.assign(span, place, value), leave];
        Ok(self.block(span, statements))
    }

    fn switch(&mut self, syntax: Syntax<'a>, kind: TargetKind<'a>) -> Read {
        let subject =
            self.expression(syntax.field("condition")).map(|subject| self.non_null(subject));
        let ty = subject.as_ref().map(|subject| subject.ty).map_err(|&refused| refused);
        let label = self.enter(kind);
        let groups = syntax.field("body").children();
        let arms: Vec<_> = self.scoped(|reader| {
            groups.iter().map(|&group| reader.arm(group, ty, label, kind)).collect()
        });
        self.context.targets.pop();
        let (subject, arms) = (subject?, arms.into_iter().collect::<Read<Vec<_>>>()?);
        let is_choice = matches!(self.shape(subject.ty), Some(Shape::Text | Shape::Enum(_)));
        if !is_choice && !subject.ty.is_integer() {
            return self.refuse(subject.span, "`switch` needs an integer, an enum or a string", "");
        }
        let switch = Kind::Switch { subject: subject.into(), cases: self.cases(arms)? };
        let switch = self.void(self.at(syntax), switch);
        Ok(self.breakable(label, switch))
    }

    fn arm(
        &mut self,
        group: Syntax<'a>,
        ty: Read<Type>,
        label: Label,
        kind: TargetKind,
    ) -> Read<Arm> {
        let span = self.at(group);
        let (labels, body): (Vec<_>, Vec<_>) =
            group.children().into_iter().partition(|part| part.kind() == "switch_label");
        let mut statements = match (group.kind(), kind, &body[..]) {
            ("switch_rule", TargetKind::Yield(_), [value])
                if value.kind() == "expression_statement" =>
            {
                vec![self.yield_value(span, value.children()[0])?]
            }
            _ => self.statements(&body),
        };
        if group.kind() == "switch_rule" && statements.iter().all(Node::completes) {
            statements.push(self.break_node(span, label));
        }
        let is_default = labels.iter().any(|label| label.child("default").is_some());
        let labels = labels.into_iter().flat_map(Syntax::children);
        let labels = labels.map(|label| self.case_label(label, ty?)).collect::<Read<_>>()?;
        Ok(Arm { span, labels, is_default, statements })
    }

    fn case_label(&mut self, label: Syntax<'a>, ty: Type) -> Read {
        let constant = match self.shape(ty) {
            Some(Shape::Enum(class)) => self.member_value(self.at(label), class, label.text()),
            _ => None,
        };
        constant.unwrap_or_else(|| self.expression_of(label, ty))
    }

    fn cases(&mut self, arms: Vec<Arm>) -> Read<Vec<Case>> {
        let (mut cases, mut default) = (Vec::new(), None);
        let (mut labels, mut is_default) = (Vec::new(), false);
        for (index, arm) in arms.iter().enumerate() {
            labels.extend(arm.labels.iter().cloned());
            is_default |= arm.is_default;
            if arm.statements.is_empty() && index + 1 < arms.len() {
                continue;
            }
            let body = self.run_from(&arms, index)?;
            let labels = std::mem::take(&mut labels);
            if std::mem::take(&mut is_default) {
                default = Some(Case { span: arm.span, labels: Vec::new(), body });
            } else {
                cases.push(Case { span: arm.span, labels, body });
            }
        }
        Ok(cases.into_iter().chain(default).collect())
    }

    /// All that runs when the arm at `first` is chosen.
    fn run_from(&mut self, arms: &[Arm], first: usize) -> Read {
        let mut run: Vec<Node> = Vec::new();
        for statement in arms[first..].iter().flat_map(|arm| &arm.statements) {
            run.push(self.copy(statement)?);
            if !statement.completes() {
                break;
            }
        }
        // A variable that an earlier arm declares is in scope in this one.
        for earlier in arms[..first].iter().flat_map(|arm| &arm.statements) {
            if let Kind::Let { local, .. } = earlier.kind
                && run.iter().any(|statement| statement.contains(&Kind::Local(local)))
            {
                run.insert(0, self.let_node(earlier.span, local, None));
            }
        }
        Ok(self.block(arms[first].span, run))
    }
}
