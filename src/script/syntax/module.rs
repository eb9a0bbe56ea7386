//! The names that one file of a script defines, and those that it lets others see.

use std::sync::Arc;

use rhai::{Ident, Position};

use super::hints;
use super::tree::{FunctionId, Name};
use crate::api;
use crate::error::Fault;

/// A function's name, and how many arguments it takes.
pub type Signature<'a> = (&'a str, usize);

/// What `import "path" as name` makes.
pub type Alias = (Name, Arc<Module>);

#[derive(Debug, Default)]
pub struct Module {
    /// Makes its names unique in the tree: `lib/count::`, or nothing for the script's main file.
    pub prefix: String,
    pub functions: Vec<Declared>,
    pub constants: Vec<Name>,
    /// Each exported name, with the constant that it stands for.
    pub exports: Vec<(Name, Name)>,
    /// Its top-level imports.
    pub aliases: Vec<Alias>,
}

#[derive(Debug)]
pub struct Declared {
    pub name: Name,
    pub parameters: usize,
    pub private: bool,
    pub id: FunctionId,
}

impl Module {
    pub fn unique(&self, name: &str) -> Name {
        format!("{}{name}", self.prefix).into()
    }

    pub fn function(&self, (name, count): Signature) -> Option<&Declared> {
        self.functions.iter().find(|f| f.parameters == count && f.name == name)
    }

    pub fn signatures(&self) -> impl Iterator<Item = Signature<'_>> {
        self.functions.iter().map(|function| (function.name.as_str(), function.parameters))
    }

    /// The unique name of a constant that this file's own code names.
    pub fn constant(&self, name: &Name) -> Option<Name> {
        let own = self.constants.contains(name).then(|| self.unique(name));
        own.or_else(|| api::CONSTANTS.contains(&name.as_str()).then(|| given(name)))
    }

    pub fn constant_names(&self) -> impl Iterator<Item = &str> {
        self.constants.iter().map(Name::as_str).chain(api::CONSTANTS)
    }

    /// The unique name of a constant that another file names.
    pub fn exported(&self, name: &Name, at: Position) -> Result<Name, Fault> {
        if let Some((_, constant)) = self.exports.iter().find(|export| export.0 == *name) {
            Ok(self.unique(constant))
        } else if self.constants.contains(name) {
            Err(Fault::new(at, format!("`{name}` is not exported"))
                .with_help(format!("write `export const {name} = ...;` in its file")))
        } else {
            let known = self.exports.iter().map(|export| export.0.as_str());
            Err(hints::not_in_module("constant", name, at, known))
        }
    }
}

/// The unique name of one of the API's constants, which a file may define for itself too.
pub fn given(name: &str) -> Name {
    format!("{}{name}", api::GIVEN).into()
}

/// The file that `a::b` names, where `aliases` are in scope.
pub fn find<'a>(mut aliases: &'a [Alias], path: &[Ident]) -> Result<&'a Module, Fault> {
    let mut found = None;
    for Ident { name, pos } in path {
        let Some((_, module)) = aliases.iter().rfind(|alias| alias.0 == *name) else {
            return Err(hints::unknown_module(name, *pos, aliases.iter().map(|a| a.0.as_str())));
        };
        (found, aliases) = (Some(&**module), &module.aliases);
    }
    Ok(found.expect("a qualified name has a path"))
}
