//! What a file declares: classes, their members, and the signatures of methods.

use std::collections::HashMap;

use super::context::Read;
use crate::syntax::Syntax;
use crate::tree::{FunctionId, StaticId};
use crate::types::{ClassId, Type};

pub const COLOUR: &str = "_color";

pub struct ClassDeclaration<'a> {
    pub syntax: Syntax<'a>,
    pub name: &'a str,
    pub is_library: bool,
    pub outer: Option<ClassId>,
    pub ty: Type,
    /// The type of the object that holds its fields, which for an enum is not `ty`.
    pub record: Type,
    pub members: Vec<Member<'a>>,
    /// The static fields that have been asked for.
    pub statics: HashMap<String, Read<StaticId>>,
    /// Set once the types of its instance fields have been read.
    pub layout: Option<Read<()>>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub class: ClassId,
    pub kind: MemberKind,
    pub name: &'a str,
    pub is_static: bool,
    /// The whole member, or for a field its declarator: the `b = 2` of `int a = 1, b = 2;`.
    pub syntax: Syntax<'a>,
    /// The declaration, which has the modifiers and the type.
    pub declaration: Syntax<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MemberKind {
    Field,
    EnumConstant,
    Method,
    Constructor,
    Initialiser,
}

impl ClassDeclaration<'_> {
    pub fn is_record(&self) -> bool {
        self.syntax.kind() == "record_declaration"
    }
}

pub fn is_class(syntax: Syntax) -> bool {
    let kind = syntax.kind().strip_suffix("_declaration");
    matches!(kind, Some("class" | "enum" | "record" | "interface" | "annotation_type"))
}

/// The members that one declaration in a class's body gives.
pub fn members<'a>(class: ClassId, declaration: Syntax<'a>) -> Vec<Member<'a>> {
    let member = |kind, syntax: Syntax<'a>, is_static| Member {
        class,
        kind,
        name: syntax.optional("name").map_or("", Syntax::text),
        is_static: is_static || declaration.has_modifier("static"),
        syntax,
        declaration,
    };
    match declaration.kind() {
        "field_declaration" | "constant_declaration" => {
            let is_static = declaration.kind() == "constant_declaration";
            let declarators = declaration.fields("declarator").into_iter();
            declarators.map(|declarator| member(MemberKind::Field, declarator, is_static)).collect()
        }
        "formal_parameter" => vec![member(MemberKind::Field, declaration, false)],
        "enum_constant" => vec![member(MemberKind::EnumConstant, declaration, true)],
        "method_declaration" => vec![member(MemberKind::Method, declaration, false)],
        "constructor_declaration" => vec![member(MemberKind::Constructor, declaration, false)],
        "block" => vec![member(MemberKind::Initialiser, declaration, false)],
        "static_initializer" => {
            vec![member(MemberKind::Initialiser, declaration.children()[0], true)]
        }
        "class_body"
        | "enum_body"
        | "enum_body_declarations"
        | "interface_body"
        | "formal_parameters" => {
            declaration.children().into_iter().flat_map(|inner| members(class, inner)).collect()
        }
        _ => Vec::new(),
    }
}

#[derive(Clone)]
pub struct Signature {
    /// An instance method's object is among them only in the library, which declares it.
    pub parameters: Vec<Type>,
    pub result: Type,
    /// Whether the last parameter takes any number of arguments.
    pub is_variadic: bool,
    /// Its body in the program, once something calls it.
    pub function: Option<FunctionId>,
}

impl Signature {
    pub fn is_called(&self) -> bool {
        self.function.is_some()
    }
}

pub fn parameters(member: Member) -> Vec<Syntax> {
    member.syntax.optional("parameters").map(Syntax::children).unwrap_or_default()
}

pub fn is_variadic(member: Member) -> bool {
    parameters(member).last().is_some_and(|last| last.kind() == "spread_parameter")
}
