//! Reads a script's main file and those that it imports into one tree.

use std::collections::HashMap;
use std::sync::Arc;

use plylab_common::limits;
use plylab_common::text::grouped;
use rhai::{AST, ASTFlags, FnAccess, Ident, Position, Stmt};

use super::module::{Declared, Module};
use super::read::{self, Reader};
use super::tree::{Function, FunctionId, Name, Tree};
use super::written::Written;
use super::{changes, hints, names, parse_errors};
use crate::error::Fault;
use crate::source::{FileId, Source};
use crate::{sandbox, weights};

/// `source` gains the files that it imports, even if one is then refused.
pub fn parse(source: &mut Source) -> Result<(Tree, Written), Fault> {
    let mut loader = Loader {
        source,
        modules: HashMap::new(),
        constants: Vec::new(),
        variables: Vec::new(),
        functions: Vec::new(),
        declared: 0,
        written: Written::default(),
    };
    loader.load(Source::MAIN)?;
    let Loader { constants, variables, mut functions, written, .. } = loader;
    functions.sort_by_key(|&(id, _)| id);
    let mut tree = Tree { constants, functions: functions.into_iter().map(|f| f.1).collect() };
    changes::mark(&mut tree, &variables)?;
    names::check(&tree)?;
    weights::check_placement(&tree)?;
    Ok((tree, written))
}

/// Whether the main file has a function of this name, whatever else is wrong with the script.
pub fn defines(source: &Source, name: &str) -> bool {
    let ast = source.check_size().ok().and_then(|()| compile(source, Source::MAIN).ok());
    ast.is_some_and(|ast| ast.iter_functions().any(|function| function.name == name))
}

/// One file as Rhai reads it, with each line at its place among those of all the files.
fn compile(source: &Source, file: FileId) -> Result<AST, Fault> {
    let text = source.text_of(file);
    let text = text.strip_prefix("#!").map_or(text.into(), |rest| format!("//{rest}"));
    let text = "\n".repeat(source.lines_before(file)) + text.as_str();
    if let Some(line) = text.lines().position(|line| line.chars().count() > limits::SCRIPT_LINES) {
        let most = grouped(limits::SCRIPT_LINES as u64);
        let message = format!("a script may have at most {most} characters on a line");
        return Err(Fault::new(Position::new(line as u16 + 1, 1), message));
    }
    sandbox::bare_engine().compile(&text).map_err(|error| {
        parse_errors::unclosed_brace(&error, &text, source.lines_before(file))
            .unwrap_or_else(|| parse_errors::explain(&error, &text))
    })
}

struct Loader<'a> {
    source: &'a mut Source,
    /// None while a file is still being read.
    modules: HashMap<FileId, Option<Arc<Module>>>,
    constants: Vec<Function>,
    /// The constants that were declared with `let`.
    variables: Vec<Name>,
    functions: Vec<(FunctionId, Function)>,
    declared: usize,
    written: Written,
}

impl Loader<'_> {
    fn import(&mut self, from: FileId, path: &str, at: Position) -> Result<Arc<Module>, Fault> {
        let file =
            self.source.import(from, path).map_err(|why| hints::bad_import(path, &why, at))?;
        match self.modules.get(&file) {
            Some(Some(module)) => Ok(module.clone()),
            Some(None) => Err(Fault::new(at, format!("\"{path}\" is this file, or imports it"))
                .with_help("move what both of them need into a third file")),
            None => self.load(file),
        }
    }

    fn load(&mut self, file: FileId) -> Result<Arc<Module>, Fault> {
        self.source.check_size().map_err(|why| Fault::new(Position::NONE, why.to_string()))?;
        self.modules.insert(file, None);
        let ast = compile(self.source, file)?;
        let mut definitions: Vec<_> = ast.shared_lib().iter_script_fn_info().map(|f| f.4).collect();
        definitions.sort_by_key(|definition| definition.body.start_position());
        let (closures, functions): (Vec<_>, Vec<_>) =
            definitions.into_iter().partition(|definition| definition.name.contains('$'));
        let prefix = self.source.module_name(file).map(|name| format!("{name}::"));
        let mut module = Module { prefix: prefix.unwrap_or_default(), ..Module::default() };
        for definition in &functions {
            let (name, parameters) = (definition.name.clone(), definition.params.len());
            names::check_definition(&name, definition.body.start_position())?;
            read::check_count(self.declared, "functions", definition.body.start_position())?;
            let private = definition.access == FnAccess::Private;
            module.functions.push(Declared { name, parameters, private, id: self.declared });
            self.declared += 1;
        }
        let constants = self.top_level(file, &ast, &mut module)?;

        let (closures, mut written) =
            (closures.into_iter().map(|c| (&c.name, c)).collect(), Written::default());
        let mut import = |path: &str, at| self.import(file, path, at);
        let mut reader = Reader::new(&module, &closures, &mut import, &mut written);
        let read = constants.iter().map(|(name, value)| reader.constant(name, value));
        let constants = read.collect::<Result<Vec<_>, _>>()?;
        let read = functions.iter().zip(&module.functions).map(|(definition, declared)| {
            Ok((declared.id, reader.function(declared.id, definition)?))
        });
        let functions = read.collect::<Result<Vec<_>, Fault>>()?;

        // A file's constants come after those of every file that it imports.
        self.constants.extend(constants);
        self.functions.extend(functions);
        self.written.extend(written);
        let module = Arc::new(module);
        self.modules.insert(file, Some(module.clone()));
        Ok(module)
    }

    /// Notes a file's imports, exports and constants, and gives the constants as written.
    fn top_level<'a>(
        &mut self,
        file: FileId,
        ast: &'a AST,
        module: &mut Module,
    ) -> Result<Vec<(&'a Ident, &'a rhai::Expr)>, Fault> {
        let mut constants = Vec::new();
        for statement in ast.statements() {
            match statement {
                Stmt::Noop(_) => {}
                Stmt::Import(import, _) => {
                    let (path, at) = read::import_path(&import.0)?;
                    module.aliases.push((import.1.name.clone(), self.import(file, path, at)?));
                }
                Stmt::Var(definition, flags, _) => {
                    self.declare(&definition.0, *flags, module)?;
                    constants.push((&definition.0, &definition.1));
                }
                Stmt::Export(export, _) => {
                    let (Ident { name, pos }, alias) = (&export.0, &export.1.name);
                    if !module.constants.contains(name) {
                        return Err(hints::not_exportable(name, *pos));
                    }
                    module
                        .exports
                        .push((if alias.is_empty() { name } else { alias }.clone(), name.clone()));
                }
                other => return Err(hints::not_top_level(other)),
            }
        }
        Ok(constants)
    }

    fn declare(
        &mut self,
        Ident { name, pos }: &Ident,
        flags: ASTFlags,
        module: &mut Module,
    ) -> Result<(), Fault> {
        if module.constants.contains(name) {
            return Err(Fault::new(*pos, format!("the constant `{name}` is defined twice")));
        }
        read::check_count(self.constants.len() + module.constants.len(), "constants", *pos)?;
        module.constants.push(name.clone());
        if flags.contains(ASTFlags::EXPORTED) {
            module.exports.push((name.clone(), name.clone()));
        }
        if !flags.contains(ASTFlags::CONSTANT) {
            self.variables.push(module.unique(name));
        }
        Ok(())
    }
}
