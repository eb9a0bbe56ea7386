//! `switch`, in its old and new forms, as cases that do not fall through.

use super::statements::TargetKind;
use super::*;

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
        let declaration =
            self.command(Span { end: span.start, ..span }, Op::Let(chosen), Vec::new());
        let parts = vec![self.block(span, vec![declaration, switch]), self.local(span, chosen)];
        Ok(self.node(span, parts[1].ty, Op::After, parts))
    }

    /// The value's type is known only when every case has been read.
    fn convert_yields(&mut self, node: &mut Node, chosen: LocalId) -> Read<()> {
        if node.assigned_local().is_some_and(|(local, _)| local == chosen) {
            let (ty, value) = (self.program.locals[chosen].ty, node.parts.remove(1));
            (node.ty, node.parts[0].ty) = (ty, ty);
            node.parts.push(self.assigned(value, ty)?);
        }
        node.parts.iter_mut().try_for_each(|part| self.convert_yields(part, chosen))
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
        let leave = self.command(span, Op::Jump(Jump::Break(label)), Vec::new());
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
        let parts = [vec![subject], self.cases(arms)?].concat();
        let switch = self.command(self.at(syntax), Op::Switch, parts);
        Ok(self.leavable(label, switch))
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
            statements.push(self.command(span, Op::Jump(Jump::Break(label)), Vec::new()));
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

    fn cases(&mut self, arms: Vec<Arm>) -> Read<Vec<Node>> {
        let (mut cases, mut default) = (Vec::new(), None);
        let (mut labels, mut is_default) = (Vec::new(), false);
        for (index, arm) in arms.iter().enumerate() {
            labels.extend(arm.labels.iter().cloned());
            is_default |= arm.is_default;
            if arm.statements.is_empty() && index + 1 < arms.len() {
                continue;
            }
            let body = self.run_from(&arms, index)?;
            let mut case = self.command(arm.span, Op::Case, vec![body]);
            let labels = std::mem::take(&mut labels);
            if std::mem::take(&mut is_default) {
                default = Some(case);
            } else {
                case.parts.extend(labels);
                cases.push(case);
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
            if let Op::Let(local) = earlier.op
                && run.iter().any(|statement| statement.contains(&Op::Local(local)))
            {
                run.insert(0, self.command(earlier.span, Op::Let(local), Vec::new()));
            }
        }
        Ok(self.block(arms[first].span, run))
    }
}
