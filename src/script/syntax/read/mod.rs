//! Rhai's AST to our tree. A node that is not matched here is refused.

mod calls;
mod closure_name;
mod closures;
mod statements;

use std::collections::HashMap;
use std::sync::Arc;

use plylab_common::limits;
use plylab_common::text::grouped;
use rhai::{AST, ASTNode, Dynamic, Ident, Namespace, Position, ScriptFuncDef, Shared, Stmt};

pub use closure_name::closure_name;

use super::hints;
use super::module::{self, Alias, Declared, Module};
use super::tree::*;
use super::written::{Definition, Global, Written};
use crate::error::Fault;

type Read<T = Expr> = Result<T, Fault>;
type Closures<'a> = HashMap<&'a Name, &'a Shared<ScriptFuncDef>>;
/// Reads the file with this path, for the `import` at this place.
type Import<'a> = dyn FnMut(&str, Position) -> Read<Arc<Module>> + 'a;

pub fn check_count(so_far: usize, what: &str, at: Position) -> Read<()> {
    if so_far < limits::SCRIPT_NAMES {
        return Ok(());
    }
    Err(Fault::new(at, format!("more than {} {what}", grouped(limits::SCRIPT_NAMES as u64))))
}

pub fn import_path(path: &rhai::Expr) -> Read<(&str, Position)> {
    match path {
        rhai::Expr::StringConstant(path, at) => Ok((path, *at)),
        other => Err(hints::import_needs_a_path(other.start_position())),
    }
}

/// Rhai shows a function's statements only to a walk over a whole AST.
fn statements_of(definition: &Shared<ScriptFuncDef>) -> Vec<Stmt> {
    let (mut alone, mut statements) = (rhai::Module::new(), Vec::new());
    alone.set_script_fn(definition.clone());
    AST::new_from_module(alone).walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            statements.push((*statement).clone());
        }
        true
    });
    statements
}

/// Reads the functions and top-level constants of one file, one at a time.
pub struct Reader<'a> {
    module: &'a Module,
    closures: &'a Closures<'a>,
    import: &'a mut Import<'a>,
    written: &'a mut Written,
    locals: Vec<Local>,
    this: Option<LocalId>,
    /// The locals that can be named here, innermost last.
    scope: Vec<LocalId>,
    aliases: Vec<Alias>,
    /// The locals that are bound to closures.
    bound: HashMap<LocalId, Arc<Closure>>,
    /// The closures around this place, innermost last.
    open: Vec<OpenClosure>,
    /// The variables whose closures are being read.
    binding: Vec<Name>,
    /// The blocks and expressions around this place, and the links of chains that lead to it.
    depth: usize,
    links: usize,
}

struct OpenClosure {
    /// The locals before this one are from around it.
    first_local: LocalId,
    this: Option<LocalId>,
    captures: Vec<LocalId>,
}

impl<'a> Reader<'a> {
    pub fn new(
        module: &'a Module,
        closures: &'a Closures<'a>,
        import: &'a mut Import<'a>,
        written: &'a mut Written,
    ) -> Self {
        let (locals, this, scope, bound, open, binding, depth) = Default::default();
        let aliases = module.aliases.clone();
        Self {
            module,
            closures,
            import,
            written,
            locals,
            this,
            scope,
            aliases,
            bound,
            open,
            binding,
            depth,
            links: 0,
        }
    }

    pub fn constant(&mut self, name: &Ident, value: &rhai::Expr) -> Read<Function> {
        let body = self.expr(value)?;
        self.written.constants.insert(self.module.unique(&name.name), value.clone());
        Ok(self.finish(&name.name, name.pos, 0, body))
    }

    pub fn function(
        &mut self,
        id: FunctionId,
        definition: &Shared<ScriptFuncDef>,
    ) -> Read<Function> {
        let (at, parameters) = (definition.body.start_position(), definition.params.to_vec());
        if definition.this_type.is_some() {
            return Err(Fault::new(at, "a script cannot define a method for one type").with_help(
                format!("write `fn {}(...)`, which is a method of any value", definition.name),
            ));
        }
        let statements = statements_of(definition);
        let body = self.scoped(|reader| {
            parameters.iter().try_for_each(|name| reader.declare(name, false, at).map(drop))?;
            reader.body(&statements, at)
        })?;
        let function = self.finish(&definition.name, at, parameters.len(), body);
        self.written
            .functions
            .insert(id, Definition { captures: Vec::new(), parameters, body: statements });
        Ok(function)
    }

    fn finish(&mut self, name: &str, at: Position, parameters: usize, body: Expr) -> Function {
        self.bound.clear();
        let (locals, this) = (std::mem::take(&mut self.locals), self.this.take());
        Function { name: self.module.unique(name), at, parameters, locals, this, body }
    }

    fn new_local(&mut self, name: &Name, constant: bool, at: Position) -> Read<LocalId> {
        check_count(self.locals.len(), "variables in one function", at)?;
        self.locals.push(Local { name: name.clone(), constant, changed: false });
        Ok(self.locals.len() - 1)
    }

    fn declare(&mut self, name: &Name, constant: bool, at: Position) -> Read<LocalId> {
        self.new_local(name, constant, at).inspect(|&id| self.scope.push(id))
    }

    fn named(&self, name: &Name) -> Option<LocalId> {
        self.scope.iter().copied().rfind(|&id| self.locals[id].name == *name)
    }

    /// As [`Self::named`], for a use of the local, which any closure in between then captures.
    fn local(&mut self, name: &Name) -> Option<LocalId> {
        let id = self.named(name)?;
        let capturing =
            self.open.iter_mut().filter(|c| id < c.first_local && !c.captures.contains(&id));
        capturing.for_each(|closure| closure.captures.push(id));
        Some(id)
    }

    /// A closure has a `this` of its own.
    fn this(&mut self, at: Position) -> Read<LocalId> {
        let known = self.open.last().map_or(self.this, |closure| closure.this);
        let id = known.map_or_else(|| self.new_local(&"this".into(), false, at), Ok)?;
        *self.open.last_mut().map_or(&mut self.this, |closure| &mut closure.this) = Some(id);
        Ok(id)
    }

    fn variable(&mut self, namespace: &Namespace, name: &Name, at: Position) -> Read<Node> {
        if let Some(id) = namespace.is_empty().then(|| self.local(name)).flatten() {
            return if self.bound.contains_key(&id) {
                Err(hints::misplaced_closure(at))
            } else {
                Ok(Node::Local(id))
            };
        }
        let constant = if namespace.is_empty() || self.is_global(namespace) {
            self.module.constant(name).ok_or_else(|| self.unknown_variable(namespace, name, at))?
        } else {
            module::find(&self.aliases, &namespace.path)?.exported(name, at)?
        };
        self.written.globals.insert(at, Global::Constant(constant.clone()));
        Ok(Node::Constant(constant))
    }

    fn is_global(&self, namespace: &Namespace) -> bool {
        matches!(&namespace.path[..], [only] if only.name == "global")
            && self.aliases.iter().all(|alias| alias.0 != "global")
    }

    fn unknown_variable(&self, namespace: &Namespace, name: &Name, at: Position) -> Fault {
        if !namespace.is_empty() {
            return hints::not_global(name, at, self.module.constant_names());
        }
        let locals = self.scope.iter().map(|&id| self.locals[id].name.as_str());
        if self.binding.contains(name) {
            hints::recursive_closure(name, at)
        } else if self.module.signatures().any(|function| function.0 == name) {
            hints::function_as_value(name, at)
        } else if self.aliases.iter().any(|alias| alias.0 == *name) {
            hints::module_as_value(name, at)
        } else {
            hints::unknown_variable(name, at, locals.chain(self.module.constant_names()))
        }
    }

    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        let (scope, aliases) = (self.scope.len(), self.aliases.len());
        let result = read(self);
        self.scope.truncate(scope);
        self.aliases.truncate(aliases);
        result
    }

    fn nested<T>(&mut self, at: Position, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.depth += 1;
        let result =
            if self.depth > limits::SCRIPT_NESTING { Err(hints::too_deep(at)) } else { read(self) };
        self.depth -= 1;
        result
    }

    /// For the next link of a flat chain, such as `a + b + c` or `if … else if …`. Rhai's parser
    /// nests those, but their author does not.
    fn linked<T>(&mut self, at: Position, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.links += 1;
        let result =
            if self.links >= limits::CHAIN_LINKS { Err(hints::too_deep(at)) } else { read(self) };
        self.links -= 1;
        result
    }

    fn left_operand(&mut self, operand: &rhai::Expr) -> Read {
        let at = operand.position();
        match operand {
            rhai::Expr::FnCall(call, _) if call.is_operator_call() => {
                Ok(Expr { at, node: self.linked(at, |reader| reader.node(operand, at))? })
            }
            _ => self.expr(operand),
        }
    }

    fn boxed(&mut self, expr: &rhai::Expr) -> Read<Box<Expr>> {
        self.expr(expr).map(Box::new)
    }

    fn each<'e>(&mut self, exprs: impl IntoIterator<Item = &'e rhai::Expr>) -> Read<Vec<Expr>> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &rhai::Expr) -> Read {
        let at = expr.position();
        Ok(Expr { at, node: self.nested(at, |reader| reader.node(expr, at))? })
    }

    fn node(&mut self, expr: &rhai::Expr, at: Position) -> Read<Node> {
        use rhai::Expr as E;
        if closure_name(expr).is_some() {
            return Err(hints::misplaced_closure(at));
        }
        Ok(match expr {
            E::Unit(_) => Node::Literal(Dynamic::UNIT),
            E::BoolConstant(value, _) => Node::Literal((*value).into()),
            E::IntegerConstant(value, _) => Node::Literal((*value).into()),
            E::FloatConstant(value, _) => Node::Literal((**value).into()),
            E::CharConstant(value, _) => Node::Literal((*value).into()),
            E::StringConstant(value, _) => Node::Literal(value.clone().into()),
            E::InterpolatedString(parts, _) => Node::Interpolation(self.each(parts)?),
            E::Array(items, _) => Node::Array(self.each(items)?),
            E::Map(map, _) => {
                let fields =
                    map.0.iter().map(|(key, value)| Ok((key.name.clone(), self.expr(value)?)));
                Node::Map(fields.collect::<Read<_>>()?)
            }
            E::Variable(variable, ..) => self.variable(&variable.2, &variable.1, at)?,
            E::ThisPtr(_) => Node::Local(self.this(at)?),
            E::Stmt(block) => self.block(block)?.node,
            E::FnCall(call, _) => self.call_or_operator(call, at)?,
            E::Dot(parts, ..) | E::Index(parts, ..) => self.chain(expr, parts)?,
            E::And(items, _) => Node::All(self.each(items.iter())?),
            E::Or(items, _) => Node::Any(self.each(items.iter())?),
            E::Coalesce(items, _) => Node::Coalesce(self.each(items.iter())?),
            _ => return Err(Fault::new(at, "a script cannot use this kind of expression")),
        })
    }
}
