//! Calls, and the types that the script's own functions give back.

use plylab_common::limits;

use super::fact::{Effect, Fact};
use super::function::FunctionInference;
use super::program::{Inference, Inferred};
use super::result::{FunctionTypes, ResultTypes, Signature};
use super::{builtins, operators, records};
use crate::api::Builtin;
use crate::compile::budget;
use crate::compile::heap::Kind;
use crate::compile::types::Type;
use crate::syntax::{Call, Callee, Expr};

/// Infers a function for one signature, unless this round has done so already. A recursive call
/// gets the types that have been found so far, and if they then grow there is another round.
pub fn results_of(program: &mut Inference, signature: Signature) -> Inferred<ResultTypes> {
    let instance = program.instances.entry(signature.clone()).or_default();
    instance.is_recursive |= instance.is_in_progress;
    if instance.round == program.round {
        return Ok(instance.types.results.clone());
    }
    instance.round = program.round;
    instance.is_in_progress = true;
    let mut variables = std::mem::take(&mut instance.types.variables);
    variables.resize(program.analysis.tree.definition(signature.source).locals.len(), Type::NEVER);

    program.call_depth += 1;
    let found = run_until_stable(program, &signature, variables)?;
    program.call_depth -= 1;

    let instance = program.instances.get_mut(&signature).expect("added above");
    let results = instance.types.results.combine(&found.results, Type::or);
    program.needs_another_round |= instance.is_recursive && results != instance.types.results;
    instance.types = FunctionTypes { variables: found.variables, results: results.clone() };
    instance.is_in_progress = false;
    Ok(results)
}

fn run_until_stable(
    program: &mut Inference,
    signature: &Signature,
    mut variables: Vec<Type>,
) -> Inferred<FunctionTypes> {
    loop {
        program.spend(variables.len() / 8)?;
        let mut run = FunctionInference::new(program, signature, variables);
        let results = run.whole_body(signature)?;
        let is_stale = run.is_stale();
        variables = run.into_variables();
        if !is_stale {
            return Ok(FunctionTypes { variables, results });
        }
    }
}

impl FunctionInference<'_, '_> {
    fn whole_body(&mut self, signature: &Signature) -> Inferred<ResultTypes> {
        let function = self.function;
        let this = function.this.zip(signature.this.as_ref());
        for (id, ty) in this.into_iter().chain(signature.arguments.iter().enumerate()) {
            self.bind(id, ty.clone().into())?;
        }
        let value = self.expr(&function.body)?;
        self.note_return(&value.ty)?;
        let changed_this = function.this.filter(|_| function.changes_this());
        Ok(ResultTypes {
            value: self.frame.returned.clone(),
            this: changed_this.map_or(Type::NEVER, |id| self.read(id).ty),
            thrown: self.thrown.clone().unwrap_or_default(),
        })
    }

    /// A call that is not a method's, or an operator.
    pub fn call(&mut self, call: &Call) -> Inferred {
        if let Some(closure) = call.closure() {
            let arguments = self.each(&call.arguments[1..])?;
            return Ok(self.call_closure(closure, None, &arguments)?.result);
        }
        let arguments = self.each(&call.arguments)?;
        self.program.at = call.at;
        let variable = call.arguments.first().and_then(Expr::local);
        match (call.callee, variable, &arguments[..]) {
            // `push(list, x)` changes the variable, as `list.push(x)` does.
            (Callee::Builtin(Builtin::Change(function)), Some(id), [object, rest @ ..]) => {
                let effect = builtins::change(self.program, function, &object.ty, rest)?;
                self.widen(id, &effect.new).map(|()| effect.result)
            }
            (Callee::Builtin(builtin), ..) => builtins::call(self.program, builtin, &arguments),
            (Callee::Own(source) | Callee::Either { own: source, .. }, ..) => {
                self.call_function(source, &arguments)
            }
            (Callee::Operator, _, [left, right]) => {
                operators::binary(self.program, &call.name, left, right)
            }
            (Callee::Operator, ..) => Ok(operators::unary(&call.name, &arguments[0].ty).into()),
        }
    }

    pub fn call_function(&mut self, source: usize, arguments: &[Fact]) -> Inferred {
        Ok(self.call_own(source, None, arguments)?.result)
    }

    pub fn call_method(
        &mut self,
        source: usize,
        object: &Type,
        arguments: &[Fact],
    ) -> Inferred<Effect> {
        let analysis = self.program.analysis;
        let (function, usage) = (analysis.tree.definition(source), &analysis.usages[source]);
        if function.this.is_none() {
            return Ok(Effect::new(object.clone(), self.call_function(source, arguments)?));
        }
        let mut effect = Effect::default();
        // A record passes only the fields that the method uses. Lowering may find that a mixed
        // value is always a record, so such a value is tried in both ways.
        let used_fields = usage.uses.as_ref().filter(|_| object.may_be(Kind::Record));
        if let Some(names) = used_fields {
            let part = names.iter().map(|name| (name.clone(), object.field(name))).collect();
            effect = self.call_own(source, Some(records::from_fields(part)), arguments)?;
            if !effect.new.is_never() {
                let mut new = object.narrowed(Kind::Record);
                for (name, ty) in effect.new.fields().filter(|field| usage.may_change(field.0)) {
                    new = records::write(self.program, &new, Some(name), ty, true)?;
                }
                effect.new = new;
            }
        }
        if used_fields.is_none() || object.is_mixed() {
            effect = effect.or(&self.call_own(source, Some(object.clone()), arguments)?);
        }
        Ok(if function.changes_this() { effect } else { Effect { new: object.clone(), ..effect } })
    }

    fn call_own(
        &mut self,
        source: usize,
        this: Option<Type>,
        arguments: &[Fact],
    ) -> Inferred<Effect> {
        let arguments = arguments.iter().map(|argument| argument.ty.clone()).collect();
        let signature = Signature { source, this, arguments, is_tried: self.thrown.is_some() };
        if signature.types().any(Type::is_never) {
            return Ok(Effect::default());
        }
        signature.types().try_for_each(|ty| self.program.check_type(ty))?;
        let at = self.program.at;
        if self.program.call_depth > limits::SCRIPT_CALL_DEPTH {
            return Err(budget::unsupported(at, "a chain of calls this long"));
        }
        let results = results_of(self.program, signature)?;
        self.program.at = at;
        self.note_throw(&results.thrown);
        Ok(Effect::new(results.this, results.value))
    }
}
