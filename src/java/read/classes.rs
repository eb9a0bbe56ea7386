//! Finding the classes of a file, and looking up their members.

use std::collections::HashMap;

use super::context::{Context, Read};
use super::declarations::{
    COLOUR, ClassDeclaration, Member, MemberKind, Signature, is_class, members,
};
use super::literals::is_number;
use super::{Reader, Task};
use crate::problem::Span;
use crate::program::{Class, MAIN};
use crate::syntax::Syntax;
use crate::tree::FunctionId;
use crate::types::{ClassId, Shape};

impl<'a> Reader<'a> {
    /// Returns the class that the environment calls.
    pub(super) fn declare_file(&mut self, file: Syntax<'a>, library: Syntax<'a>) -> Read<ClassId> {
        self.declare_classes(file, None, false);
        self.declare_classes(library, None, true);
        for item in file.children().into_iter().filter(|&item| !is_class(item)) {
            if !matches!(item.kind(), "package_declaration" | "import_declaration") {
                let help = "look for a `}` too many before it";
                let _: Read = self.refuse(item.span(), "this stands outside any class", help);
            }
            self.program.boilerplate.push(item.span());
            if item.child("static").is_some() {
                let path = item.compact();
                let class = path.rsplit('.').nth(1).and_then(|name| self.class_named(name));
                self.imported.extend(class);
            }
        }
        let Some(main) = self.class_named(MAIN) else {
            if let Some(method) = self.rate_position() {
                let message = "`ratePosition` needs its course's own classes, which plylab lacks";
                let help = "\"From ratePosition\" in docs/porting-java.md turns it into an \
                            `EvaluatePosition`";
                return self.refuse(method.syntax.field("name").span(), message, help);
            }
            let help =
                "a heuristic is that class, with `static int evaluatePosition(AIBoard board)`";
            return self.refuse(Span::default(), format!("there is no class `{MAIN}`"), help);
        };
        let class = self.classes[main].syntax;
        self.program.boilerplate.push(Span { end: class.field("name").span().end, ..class.span() });
        self.drop_boilerplate(main);
        Ok(main)
    }

    /// The evaluation that a hexapawn course asks for, in a subclass of its `GameSituation`.
    fn rate_position(&self) -> Option<Member<'a>> {
        let mut members = self.classes.iter().flat_map(|class| &class.members);
        members.find(|it| it.kind == MemberKind::Method && it.name == "ratePosition").copied()
    }

    fn declare_classes(&mut self, syntax: Syntax<'a>, outer: Option<ClassId>, is_library: bool) {
        let outer =
            if is_class(syntax) { Some(self.declare(syntax, outer, is_library)) } else { outer };
        for child in syntax.children() {
            if !is_library || child.kind() != "method_declaration" {
                self.declare_classes(child, outer, is_library);
            }
        }
    }

    fn declare(&mut self, syntax: Syntax<'a>, outer: Option<ClassId>, is_library: bool) -> ClassId {
        let (id, name) = (self.classes.len(), syntax.field("name").text());
        if !is_library && self.class_named(name).is_some() {
            let message = format!("there is a class `{name}` already");
            let _: Read = self.refuse(syntax.field("name").span(), message, "rename one of them");
        }
        let record = self.program.types.add(Shape::Object(id));
        let is_enum = syntax.kind() == "enum_declaration";
        let ty = if is_enum { self.program.types.add(Shape::Enum(id)) } else { record };
        let parts = syntax.optional("parameters").into_iter().chain([syntax.field("body")]);
        let mut members: Vec<_> = parts.flat_map(|part| members(id, part)).collect();
        let is_record = syntax.kind() == "record_declaration";
        if is_record || members.iter().all(|member| member.kind != MemberKind::Constructor) {
            let (kind, declaration) = (MemberKind::Constructor, syntax);
            members.push(Member { class: id, kind, name, is_static: false, syntax, declaration });
        }
        let has_equals = is_record || members.iter().any(|member| member.name == "equals");
        self.program.classes.push(Class { name: name.to_owned(), fields: Vec::new(), has_equals });
        self.classes.push(ClassDeclaration {
            syntax,
            name,
            is_library,
            outer,
            ty,
            record,
            members,
            statics: HashMap::new(),
            layout: None,
        });
        id
    }

    /// plylab's own `getColor()` stands in for the members that keep the colour.
    fn drop_boilerplate(&mut self, main: ClassId) {
        for member in std::mem::take(&mut self.classes[main].members) {
            let body = member.syntax.optional("body").map(Syntax::compact).unwrap_or_default();
            let body = body.replace(&format!("{MAIN}."), "");
            let parameters = member.syntax.optional("parameters").map(Syntax::children);
            let parameter = |index| parameters.as_ref()?.get(index).copied();
            let name = parameter(0).and_then(|first: Syntax<'a>| first.optional("name"));
            match (member.kind, member.name, name.map(Syntax::text)) {
                (MemberKind::Field, COLOUR, _) => {
                    let is_boolean = member.declaration.field("type").text() == "boolean";
                    self.colour_declaration = is_boolean.then_some(member);
                }
                (MemberKind::Method, "getColor", None) if body == "{return_color;}" => {}
                (MemberKind::Method, "changeColor", Some(name)) if parameter(1).is_none() => {
                    if body != format!("{{{COLOUR}={name};}}") {
                        let message = "`changeColor` must only set `_color`";
                        let help = "do the rest in `evaluatePosition`, from `getColor()`";
                        let _: Read =
                            self.refuse(member.syntax.field("name").span(), message, help);
                    }
                }
                _ => {
                    self.classes[main].members.push(member);
                    continue;
                }
            }
            self.program.boilerplate.push(member.declaration.span());
        }
    }

    fn entry_of(&self, main: ClassId) -> Option<Member<'a>> {
        self.members_named(main, MemberKind::Method, "evaluatePosition").into_iter().find(
            |member| {
                let parameters = member.syntax.field("parameters").children();
                let ty = parameters.first().and_then(|first| first.optional("type"));
                parameters.len() == 1 && ty.is_some_and(|ty| ty.text().ends_with("Board"))
            },
        )
    }

    pub(super) fn entry(&mut self, main: ClassId) -> Read<FunctionId> {
        let wanted = "static int evaluatePosition(AIBoard board)";
        let found = self.entry_of(main);
        match found.filter(|entry| entry.is_static && entry.syntax.field("type").text() == "int") {
            Some(entry) => self.require_function(entry, None, entry.syntax.span()),
            None => {
                let near = found.map_or(self.classes[main].syntax, |entry| entry.syntax);
                self.refuse(near.field("name").span(), format!("`{MAIN}` needs `{wanted}`"), "")
            }
        }
    }

    fn own_members(&self) -> Vec<Member<'a>> {
        let own = self.classes.iter().filter(|class| !class.is_library);
        own.flat_map(|class| class.members.clone()).collect()
    }

    /// Queues the members to read even if nothing uses them: `wanted`, the numbers that may be
    /// tuned, and whatever has side effects as its class loads.
    pub(super) fn require_members(&mut self, wanted: &[Span]) {
        for member in self.own_members() {
            let span = member.syntax.span();
            let is_wanted = wanted.contains(&span);
            match member.kind {
                MemberKind::Initialiser if member.is_static => {
                    let context = Context { class: member.class, ..Context::default() };
                    self.pending.push_back((context, Task::StaticBlock(member.syntax)));
                }
                MemberKind::Field if member.is_static => {
                    let value = member.syntax.optional("value");
                    let is_number = value.is_some_and(is_number);
                    if is_wanted
                        || is_number
                        || value.is_some_and(|value| self.may_have_side_effects(value))
                    {
                        let _ = self.require_static(member);
                    }
                }
                MemberKind::Method if is_wanted => drop(self.require_function(member, None, span)),
                _ => {}
            }
        }
    }

    /// Whether working out a value may run the file's own code, or assign to something.
    fn may_have_side_effects(&self, value: Syntax) -> bool {
        let is_own = |field| {
            let name = value.field(field).text();
            let mut own = self.classes.iter().filter(|class| !class.is_library);
            own.any(|class| class.members.iter().any(|member| member.name == name))
        };
        match value.kind() {
            "assignment_expression" | "update_expression" => true,
            "method_invocation" if is_own("name") => true,
            "object_creation_expression" if is_own("type") => true,
            _ => value.children().into_iter().any(|part| self.may_have_side_effects(part)),
        }
    }

    pub(super) fn unused_members(&self) -> Vec<(String, Span)> {
        let is_unused = |member: &Member| match member.kind {
            MemberKind::Method => !self
                .signatures
                .get(&(member.class, member.syntax.span(), String::new()))
                .is_some_and(Signature::is_called),
            MemberKind::Field => {
                member.is_static && !self.classes[member.class].statics.contains_key(member.name)
            }
            _ => false,
        };
        let unused = self.own_members().into_iter().filter(is_unused);
        unused.map(|member| (member.name.to_owned(), member.syntax.span())).collect()
    }

    /// The file's own class hides the library's, except from the library.
    pub(super) fn class_named(&self, name: &str) -> Option<ClassId> {
        let own = |class: &ClassDeclaration| !class.is_library && self.context.site.is_none();
        let own = self.classes.iter().position(|class| class.name == name && own(class));
        own.or_else(|| self.library_class(name))
    }

    pub(super) fn library_class(&self, name: &str) -> Option<ClassId> {
        let name = match name {
            "StrictMath" => "Math",
            "err" => "out",
            name => name,
        };
        self.classes.iter().position(|class| class.name == name && class.is_library)
    }

    pub(super) fn members_named(
        &self,
        class: ClassId,
        kind: MemberKind,
        name: &str,
    ) -> Vec<Member<'a>> {
        let members = self.classes[class].members.iter().copied();
        members.filter(|member| member.kind == kind && member.name == name).collect()
    }

    pub(super) fn members_of(&self, class: ClassId, kind: MemberKind) -> Vec<Member<'a>> {
        self.classes[class].members.iter().copied().filter(|member| member.kind == kind).collect()
    }
}
