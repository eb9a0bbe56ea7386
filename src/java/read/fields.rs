//! The fields of a class, each given its type when it is first used.

use super::context::{Context, Read};
use super::declarations::{Member, MemberKind};
use super::unsupported::Unsupported;
use super::{Reader, Task};
use crate::problem::Span;
use crate::program::{Static, Variable};
use crate::syntax::Syntax;
use crate::tree::{Node, StaticId};
use crate::types::{ClassId, Mark, Type};

impl<'a> Reader<'a> {
    /// Gives a class's instance fields their types, and returns the class's own.
    pub(super) fn require_class(&mut self, class: ClassId) -> Read<Type> {
        if self.classes[class].layout.is_none() {
            self.classes[class].layout = Some(Ok(()));
            let outer =
                std::mem::replace(&mut self.context, Context { class, ..Context::default() });
            self.classes[class].layout = Some(self.lay_out(class));
            self.context = outer;
        }
        self.classes[class].layout.unwrap_or(Ok(())).map(|()| self.classes[class].ty)
    }

    fn lay_out(&mut self, class: ClassId) -> Read<()> {
        let syntax = self.classes[class].syntax;
        let is_abstract =
            syntax.kind() == "interface_declaration" || syntax.has_modifier("abstract");
        let beyond = syntax.optional("superclass").or(syntax.optional("type_parameters"));
        if let Some(beyond) = beyond.or(is_abstract.then(|| syntax.field("name"))) {
            let what = match beyond.kind() {
                "identifier" => Unsupported::Interface,
                kind => Unsupported::of_syntax(kind),
            };
            return self.unsupported(beyond.span(), what);
        }
        let fields = self.members_of(class, MemberKind::Field).into_iter().filter(|f| !f.is_static);
        let each = |field: Member<'a>| {
            let ty = self.declared_type(field.declaration, field.syntax)?;
            self.program.classes[class].fields.push(self.program.fields.len());
            self.program.fields.push(Variable {
                name: field.name.to_owned(),
                ty,
                is_authors: true,
            });
            Ok(())
        };
        fields.map(each).collect::<Vec<_>>().into_iter().collect()
    }

    pub(super) fn require_static(&mut self, member: Member<'a>) -> Read<StaticId> {
        let Member { class, name, syntax, declaration, .. } = member;
        if let Some(&known) = self.classes[class].statics.get(name) {
            return known;
        }
        let context = Context { class, ..Context::default() };
        let outer = std::mem::replace(&mut self.context, context.clone());
        let is_constant = member.kind == MemberKind::EnumConstant;
        let ty = if is_constant {
            self.require_class(class)
        } else {
            self.declared_type(declaration, syntax)
        };
        self.context = outer;
        let is_final = is_constant || declaration.has_modifier("final");
        let id = ty.map(|ty| self.new_static(class, name, ty, syntax.span(), is_final));
        self.classes[class].statics.insert(name.to_owned(), id);
        self.pending.push_back((context, Task::Static(id?, syntax)));
        id
    }

    pub(super) fn new_static(
        &mut self,
        class: ClassId,
        name: &str,
        ty: Type,
        span: Span,
        is_final: bool,
    ) -> StaticId {
        self.program.statics.push(Static { name: name.to_owned(), ty, class, span, is_final });
        self.program.statics.len() - 1
    }

    pub(super) fn static_value(&mut self, id: StaticId, syntax: Syntax<'a>) -> Read<()> {
        let (ty, span) = (self.program.statics[id].ty, syntax.span());
        let value = match (syntax.kind(), syntax.optional("value")) {
            ("enum_constant", _) => {
                let constants = self.members_of(self.context.class, MemberKind::EnumConstant);
                let ordinal = constants.iter().take_while(|other| other.syntax.span() != span);
                Node { ty, ..self.int(span, ordinal.count() as i64) }
            }
            ("enum_declaration", _) => self.enum_records(span, ty)?,
            (_, Some(value)) => self.expression_of(value, ty)?,
            (_, None) => {
                self.program.types.mark(ty, Mark::Null);
                return Ok(());
            }
        };
        let place = self.static_field(span, id);
        let assignment = self.assign(span, place, value);
        self.initialisers.push((self.context.class, assignment));
        Ok(())
    }
}
