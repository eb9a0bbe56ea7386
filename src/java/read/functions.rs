//! Methods and constructors: their signatures and their bodies.

use super::context::{Context, Read};
use super::declarations::{Member, MemberKind, Signature, is_variadic, parameters};
use super::nodes::prepend;
use super::unsupported::Unsupported;
use super::{Reader, Task};
use crate::problem::Span;
use crate::program::{Function, Role};
use crate::syntax::Syntax;
use crate::tree::{FunctionId, Kind, LocalId, Node};
use crate::types::{ClassId, Mark, Shape, Type};

fn declarator(parameter: Syntax) -> Syntax {
    parameter.child("variable_declarator").unwrap_or(parameter)
}

impl<'a> Reader<'a> {
    fn context_of(&self, member: Member, item: Option<Type>, site: Span) -> Context<'a> {
        let site = self.classes[member.class].is_library.then_some(site);
        Context { class: member.class, site, item, ..Context::default() }
    }

    fn key(&self, member: Member, item: Option<Type>) -> (ClassId, Span, String) {
        let item = item.filter(|_| member.syntax.optional("type_parameters").is_some());
        let item = item.map(|item| self.program.type_name(item)).unwrap_or_default();
        (member.class, member.syntax.span(), item)
    }

    /// `item` is what the library's `T` stands for, and `site` is the call.
    pub(super) fn signature(
        &mut self,
        member: Member<'a>,
        item: Option<Type>,
        site: Span,
    ) -> Read<Signature> {
        let key = self.key(member, item);
        if let Some(known) = self.signatures.get(&key) {
            return Ok(known.clone());
        }
        let context = self.context_of(member, item, site);
        let outer = std::mem::replace(&mut self.context, context);
        let signature = self.read_signature(member);
        self.context = outer;
        // A native method has no body, so each call can keep to its own regions.
        if !member.syntax.has_modifier("native") {
            self.signatures.insert(key, signature.clone()?);
        }
        signature
    }

    fn read_signature(&mut self, member: Member<'a>) -> Read<Signature> {
        let generic = member.syntax.optional("type_parameters");
        if let Some(generic) = generic.filter(|_| self.context.site.is_none()) {
            return self.unsupported(generic.span(), Unsupported::of_syntax(generic.kind()));
        }
        let result = match member.kind {
            MemberKind::Constructor => {
                self.require_class(member.class).map(|_| self.classes[member.class].record)
            }
            _ => self.declared_type(member.syntax, member.syntax),
        };
        let each = |parameter: Syntax<'a>| match parameter.kind() {
            "formal_parameter" => self.declared_type(parameter, parameter),
            "spread_parameter" => {
                let ty = parameter.children().into_iter().find(|part| part.kind() != "modifiers");
                let item = self.named_type(ty.unwrap_or(parameter))?;
                Ok(self.program.types.add(Shape::Array(item)))
            }
            kind => self.unsupported(parameter.span(), Unsupported::of_syntax(kind)),
        };
        let parameters: Vec<_> = parameters(member).into_iter().map(each).collect();
        let parameters = parameters.into_iter().collect::<Read<_>>()?;
        Ok(Signature {
            parameters,
            result: result?,
            is_variadic: is_variadic(member),
            function: None,
        })
    }

    pub(super) fn require_function(
        &mut self,
        member: Member<'a>,
        item: Option<Type>,
        site: Span,
    ) -> Read<FunctionId> {
        let mut signature = self.signature(member, item, site)?;
        if let Some(id) = signature.function {
            return Ok(id);
        }
        let (id, class) = (self.program.functions.len(), self.classes[member.class].name);
        let mut context = Context { function: id, ..self.context_of(member, item, site) };
        let (name, role) = match member.kind {
            _ if context.site.is_some() => {
                (format!("{}_{}", class.to_lowercase(), member.name), Role::Library)
            }
            MemberKind::Constructor => {
                let this = *context.this.insert(self.new_local("self", signature.result));
                (format!("new_{class}"), Role::Constructor(this))
            }
            _ if member.is_static => (member.name.to_owned(), Role::Static),
            _ => {
                let ty = self.require_class(member.class)?;
                context.this = Some(self.new_local("self", ty));
                (member.name.to_owned(), Role::Instance)
            }
        };
        let mut locals: Vec<_> =
            context.this.filter(|_| role == Role::Instance).into_iter().collect();
        for (parameter, &ty) in parameters(member).into_iter().zip(&signature.parameters) {
            let name = declarator(parameter).field("name").text();
            let local = self.authors_local(name, ty);
            context.variables.push((name, Ok(local)));
            locals.push(local);
        }
        let (span, result) = (context.site.unwrap_or(member.syntax.span()), signature.result);
        let body = self.block(span, Vec::new());
        self.program.functions.push(Function {
            name,
            role,
            parameters: locals,
            result,
            body,
            span,
        });
        self.pending.push_back((context, Task::Function(id, member)));
        signature.function = Some(id);
        self.signatures.insert(self.key(member, item), signature);
        Ok(id)
    }

    pub(super) fn function(&mut self, id: FunctionId, member: Member<'a>) -> Read<()> {
        let (name, problems) = (self.at(member.syntax.field("name")), self.problems.len());
        let (role, result) = (self.program.functions[id].role, self.program.functions[id].result);
        let mut body = match (role, member.syntax.optional("body")) {
            (Role::Constructor(this), _) => self.constructor(member, this)?,
            (_, Some(body)) => self.statement(body),
            (_, None) => return self.refuse(name, "this method has no body", ""),
        };
        if let Some(this) = self.context.this.filter(|_| role == Role::Instance) {
            let this = self.local(name, this);
            prepend(&mut body, self.non_null(this));
        }
        if result != Type::Void && body.completes() && self.problems.len() == problems {
            return self.refuse(name, "this method can end without returning a value", "");
        }
        self.program.functions[id].body = body;
        Ok(())
    }

    /// A function that makes an object and returns it.
    fn constructor(&mut self, member: Member<'a>, this: LocalId) -> Read {
        let is_written = member.syntax.kind() == "constructor_declaration";
        let body = member.syntax.field("body");
        let span = if is_written { body.span() } else { member.syntax.field("name").span() };
        let mut written = if is_written { body.children() } else { Vec::new() };
        let first =
            written.first().filter(|first| first.kind() == "explicit_constructor_invocation");
        let first = first.is_some().then(|| written.remove(0));
        let mut statements = Vec::new();
        let mut object = match first.filter(|first| first.field("constructor").kind() == "this") {
            Some(other) => {
                self.construct(other.span(), member.class, other.optional("arguments"))?
            }
            None => {
                statements = self.instance_initialisers(member.class);
                self.blank_object(span, member.class)
            }
        };
        if !is_written && self.classes[member.class].is_record() {
            let compact = body.child("compact_constructor_declaration");
            statements.extend(compact.map(|compact| self.statement(compact.field("body"))));
            for (name, local) in self.context.variables.clone() {
                let (object, value) = (self.local(span, this), self.local(span, local?));
                let place = self.field(span, object, name)?;
                self.program.types.flow(value.ty, place.ty);
                statements.push(self.assign(span, place, value));
            }
        }
        statements.extend(written.into_iter().map(|statement| self.statement(statement)));
        self.set_in_literal(&mut object, this, &mut statements);
        let end = Span { start: span.end, ..span };
        if !statements.is_empty() {
            let start = Span { end: span.start, ..span };
            statements.insert(0, self.let_node(start, this, Some(object)));
            object = self.local(end, this);
        }
        statements.push(self.void(end, Kind::Return(Some(object.into()))));
        Ok(self.block(span, statements))
    }

    fn blank_object(&mut self, span: Span, class: ClassId) -> Node {
        let fields = self.program.classes[class].fields.clone().into_iter();
        let values = fields.map(|field| self.zero(span, self.program.fields[field].ty)).collect();
        self.node(span, self.classes[class].record, Kind::Record { class, fields: values })
    }

    fn instance_initialisers(&mut self, class: ClassId) -> Vec<Node> {
        // They cannot see the constructor's parameters.
        let parameters = std::mem::take(&mut self.context.variables);
        let members = self.classes[class].members.clone().into_iter().filter(|m| !m.is_static);
        let each = |member: Member<'a>| match (member.kind, member.syntax.optional("value")) {
            (MemberKind::Initialiser, _) => Some(self.statement(member.syntax)),
            (MemberKind::Field, Some(value)) => {
                let span = member.syntax.span();
                let place =
                    self.this(span).and_then(|this| self.field(span, this, member.name)).ok()?;
                let value = self.expression_of(value, place.ty).ok()?;
                Some(self.assign(span, place, value))
            }
            _ => None,
        };
        let statements = members.filter_map(each).collect();
        self.context.variables = parameters;
        statements
    }

    /// Moves leading statements such as `this.row = row` into the object's literal.
    fn set_in_literal(&mut self, object: &mut Node, this: LocalId, statements: &mut Vec<Node>) {
        let Kind::Record { class, fields: values } = &mut object.kind else { return };
        let fields = &self.program.classes[*class].fields;
        // A literal works out its values in the order of the fields, so that order must not show.
        let mut next = 0;
        while let Some(Kind::Assign { target, value, .. }) =
            statements.first().map(|first| &first.kind)
            && let Kind::Field { object: owner, field } = &target.kind
            && owner.kind == Kind::Local(this)
            && let Some(place) = fields.iter().position(|known| known == field)
            && (place >= next || matches!(value.kind, Kind::Local(_)) && values[place].is_literal())
            && !value.descendants().any(|node| node.assigned_local().is_some())
            && !value.contains(&Kind::Local(this))
            && !value.reads_old()
        {
            values[place] = Node::clone(value);
            statements.remove(0);
            next = next.max(place + 1);
        }
        for (value, &field) in values.iter().zip(fields) {
            if value.kind == Kind::Null {
                self.program.types.mark(self.program.fields[field].ty, Mark::Null);
            }
        }
    }
}
