//! The functions of the IR. A function of the script has one *instance* for each signature.

use std::collections::HashMap;

use crate::compile::heap::Kind;
use crate::compile::infer::{ResultTypes, Signature};
use crate::compile::ir::{Function, FunctionId};
use crate::compile::types::Type;

#[derive(Default)]
pub struct Instances {
    ids: HashMap<Signature, FunctionId>,
    all: Vec<Instance>,
    /// How many are being lowered, each called by the last.
    depth: usize,
}

struct Instance {
    /// The types of its result, of `this` afterwards, and of what it throws.
    results: [Type; 3],
    is_recursive: bool,
    /// `None` while it is being lowered.
    function: Option<Function>,
}

impl Instances {
    /// The instance to call, if there is one yet. Calling one that is unfinished is recursion.
    pub fn for_call(&mut self, signature: &Signature) -> Option<FunctionId> {
        let id = *self.ids.get(signature)?;
        let instance = &mut self.all[id];
        instance.is_recursive |= instance.function.is_none();
        Some(id)
    }

    /// Starts an instance. Until it is finished, its results have the types that were inferred.
    pub fn begin(&mut self, signature: Signature, inferred: ResultTypes) -> FunctionId {
        let results = [inferred.value, inferred.this, inferred.thrown.or(&Kind::Absent.into())];
        self.ids.insert(signature, self.all.len());
        self.all.push(Instance { results, is_recursive: false, function: None });
        self.depth += 1;
        self.all.len() - 1
    }

    pub fn finish(&mut self, id: FunctionId, function: Function, results: [Type; 3]) {
        let instance = &mut self.all[id];
        instance.function = Some(Function { recursive: instance.is_recursive, ..function });
        instance.results = results;
        self.depth -= 1;
    }

    pub fn depth(&self) -> usize {
        self.depth
    }

    pub fn is_recursive(&self, id: FunctionId) -> bool {
        self.all[id].is_recursive
    }

    pub fn results(&self, id: FunctionId) -> &[Type; 3] {
        &self.all[id].results
    }

    pub fn into_functions(self) -> Vec<Function> {
        self.all.into_iter().map(|it| it.function.expect("every instance is finished")).collect()
    }
}
