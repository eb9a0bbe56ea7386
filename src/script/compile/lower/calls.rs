//! The script's own functions, and calls of them.
//!
//! A function is given the depth of calls, `this` and its arguments. It gives back its result,
//! `this` if it changes that, and, inside a caller's `try`, what it threw.

use plylab_engine::search::{LOSE, WIN};

use super::*;

/// The interpreter's own calls, such as those of built-in functions, count towards its depth too.
const DEPTH_MARGIN: usize = 4;

impl Lowering<'_> {
    /// Calls one of the script's entry points, and makes a clamped float of its result.
    pub(super) fn entry(&mut self, name: &str, arguments: &[Kind]) -> Lowered<Function> {
        let source = self.tree.function(name, arguments.len()).expect("checked on loading");
        let falls_back =
            self.subject.mode == Mode::Play { falls_back: true } && name == api::EVALUATE;
        let mut body = Body::new(self, source, Code::new(), FALSE);
        let arguments: Vec<_> = arguments.iter().map(|&kind| Value::new(kind, &[])).collect();
        let score = |body: &mut Body| {
            let result = body.call_function(source, &arguments)?;
            body.cases(&result, |body, result| {
                Ok(match result.kind() {
                    Some(Kind::Int | Kind::Float) => body.as_score(&result, LOSE, WIN),
                    _ => body.fail(),
                })
            })
        };
        let failed = Value::float(Operand::float(f64::INFINITY));
        let clamped = if falls_back { body.or_on_error(&failed, score) } else { score(&mut body) }?;
        Ok(body.code.finish(&[Value::float(clamped.word(0))]))
    }

    fn instance(&mut self, signature: &Signature) -> Lowered<FunctionId> {
        let id = *self.signatures.entry(signature.clone()).or_insert_with(|| {
            let locals = vec![Type::NEVER; self.tree.definition(signature.source).locals.len()];
            let results = [Type::NEVER, Type::NEVER, Kind::Absent.into()];
            self.instances.push(Instance { locals, results, ..Instance::default() });
            self.instances.len() - 1
        });
        if self.active.contains(&id) {
            self.instances[id].recursive = true;
        } else if self.instances[id].lowered.is_none() {
            self.active.push(id);
            self.instances[id].lowered = Some(self.function(id, signature)?);
            self.active.pop();
        }
        Ok(id)
    }

    fn function(&mut self, id: FunctionId, signature: &Signature) -> Lowered<Function> {
        let (mut code, limbs) = (Code::new(), self.subject.rules.geometry().limbs());
        let depth = code.parameter(Class::Word);
        let mut parameter = |ty| Value::from_parts(ty, limbs, &mut |class| code.parameter(class));
        let this = signature.this.as_ref().map(&mut parameter);
        let arguments = signature.arguments.iter().map(parameter).collect();
        let known = self.instances[id].results.clone();
        let mut body = Body::new(self, signature.source, code, depth);
        let results = body.whole(this, arguments, signature.is_tried, &known)?;
        let function = body.code.finish(&results);
        let instance = &mut self.instances[id];
        instance.results = results.map(|result| result.ty);
        self.must_repeat |= instance.recursive && instance.results != known;
        Ok(Function { recursive: instance.recursive, ..function })
    }
}

impl Body<'_, '_> {
    /// The function's three results, with at least the types that are `known` of them.
    fn whole(
        &mut self,
        this: Option<Value>,
        arguments: Vec<Value>,
        is_tried: bool,
        known: &[Type; 3],
    ) -> Lowered<[Value; 3]> {
        let (function, label) = (self.function(), self.frame.exit.label);
        // A frame with many variables counts for more, to bound the interpreter's memory too.
        self.go_deeper(1 + function.locals.len() as i64 / 256);
        let [result, mut after, mut thrown] = known.clone().map(|ty| self.code.slot(ty));
        self.code.put(&mut thrown, &Value::absent());
        self.frame.exit.value = result;
        self.catcher = is_tried.then(|| Exit { label, value: thrown.clone() });
        let this = function.this.zip(this);
        let changed = this.as_ref().map(|this| this.0).filter(|&id| function.locals[id].changed);
        if let Some((id, this)) = this {
            // A caller hands over the `this` that is to be changed, so it needs no copy.
            let ownership = if changed.is_some() { Ownership::Fresh } else { Ownership::Shared };
            self.bind(id, this.with_ownership(ownership))?;
        }
        self.scope(label, |body| {
            for (id, argument) in arguments.into_iter().enumerate() {
                body.bind(id, argument.with_ownership(Ownership::Shared))?;
            }
            let value = body.expr(&function.body)?;
            body.give_back(value)
        })?;
        if let Some(id) = changed {
            self.put(&mut after, |body| Ok(body.read_local(id, &[])))?;
        }
        let thrown = self.catcher.take().map_or(thrown, |catcher| catcher.value);
        Ok([self.frame.exit.value.clone(), after, thrown]
            .map(|slot| self.code.take(slot, self.limbs)))
    }

    pub(super) fn go_deeper(&mut self, levels: i64) {
        self.frame.depth = self.op(Op::Add, &[self.frame.depth, Operand::Const(levels)]);
        let deepest = Operand::Const((limits::SCRIPT_CALL_DEPTH - DEPTH_MARGIN) as i64);
        self.require(Op::AtMost, &[self.frame.depth, deepest]);
    }

    /// Makes `value` the result. A function's own variables end here, so they need no copy.
    pub(super) fn give_back(&mut self, value: Value) -> Lowered<()> {
        let value = match value.ownership {
            _ if self.frame.is_closure => self.snapshot(value),
            Ownership::Borrowed => value.with_ownership(Ownership::Fresh),
            _ => self.owned(value),
        };
        self.check_type(&value.ty)?;
        self.code.put(&mut self.frame.exit.value, &value);
        Ok(())
    }

    pub(super) fn call_function(&mut self, source: usize, arguments: &[Value]) -> Lowered {
        let called = self.call_own(source, None, arguments)?;
        self.finish_change(called)
    }

    /// If the method changes `this`, then `object` must be the caller's own.
    pub(super) fn call_method(
        &mut self,
        source: usize,
        object: Value,
        arguments: &[Value],
    ) -> Lowered<Changed> {
        let function = self.lowering.tree.definition(source);
        let usage = &self.lowering.usages[source];
        let changes = function.changes_this();
        let changed_fields = usage.changes.clone();
        // A record is passed field by field, so only the fields that matter go there and back.
        let part = usage.uses.as_ref().filter(|_| object.kind() == Some(Kind::Record));
        let part = part.map(|names| {
            Value::record(names.iter().map(|n| (n.clone(), object.field(n))).collect())
        });
        let this = function.this.map(|_| part.clone().unwrap_or_else(|| object.clone()));
        let called = self.call_own(source, this, arguments)?;
        let new = match part {
            _ if !changes => object,
            Some(_) if !called.new.ty.is_never() => {
                let mut fields = object.all_fields();
                let is_changed =
                    |name: &Name| changed_fields.as_ref().is_none_or(|names| names.contains(name));
                fields.extend(
                    called.new.all_fields().into_iter().filter(|field| is_changed(&field.0)),
                );
                Value::record(fields)
            }
            _ => called.new,
        };
        Ok(Changed { new, ..called })
    }

    fn call_own(
        &mut self,
        source: usize,
        this: Option<Value>,
        arguments: &[Value],
    ) -> Lowered<Changed> {
        let given = || this.iter().chain(arguments);
        if given().any(|value| value.ty.is_never()) {
            return Ok(Changed::new(Value::never(), self.give_up()));
        }
        given().try_for_each(|value| self.check_type(&value.ty))?;
        if self.lowering.active.len() > limits::SCRIPT_CALL_DEPTH {
            return Err(self.unsupported("a chain of calls this long"));
        }
        let function = self.lowering.instance(&Signature {
            source,
            this: this.as_ref().map(|this| this.ty.clone()),
            arguments: arguments.iter().map(|argument| argument.ty.clone()).collect(),
            is_tried: self.catcher.is_some(),
        })?;
        let mut results = Vec::new();
        let [result, new, thrown] =
            self.lowering.instances[function].results.each_ref().map(|ty| {
                Value::from_parts(ty, self.limbs, &mut |_| {
                    results.push(self.code.temp());
                    Operand::Temp(results[results.len() - 1])
                })
            });
        let parts = given().flat_map(Value::parts).map(|part| part.0);
        let arguments: Operands = [self.frame.depth].into_iter().chain(parts).collect();
        self.code.size += arguments.len() + results.len();
        self.code.charge(fuel::CALL);
        self.code.write(Stmt::Call { function, arguments, results });
        Ok(Changed { new, result, thrown })
    }
}
