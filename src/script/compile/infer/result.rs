//! What type inference finds, and lowering reads.

use std::collections::HashMap;

use crate::compile::types::Type;
use crate::syntax::Name;

/// One way of calling a function of the script.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    /// The function's place in [`crate::syntax::Tree::all`].
    pub source: usize,
    /// `None` if the call does not bind `this`, or the function does not use it.
    pub this: Option<Type>,
    pub arguments: Vec<Type>,
    /// Whether a caller is inside `try`.
    pub is_tried: bool,
}

impl Signature {
    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.this.iter().chain(&self.arguments)
    }

    /// Whether every call that fits `other`, a signature of the same function, fits this too.
    fn includes(&self, other: &Self) -> bool {
        self.is_tried == other.is_tried
            && self.this.is_some() == other.this.is_some()
            && self.types().zip(other.types()).all(|(ours, theirs)| ours.includes(theirs))
    }
}

/// What a call gives back.
#[derive(Clone, Default, PartialEq)]
pub struct ResultTypes {
    pub value: Type,
    /// What `this` holds afterwards, if the function changes it.
    pub this: Type,
    /// What it may throw to a caller's `try`.
    pub thrown: Type,
}

impl ResultTypes {
    pub fn combine(&self, other: &Self, combine: fn(&Type, &Type) -> Type) -> Self {
        Self {
            value: combine(&self.value, &other.value),
            this: combine(&self.this, &other.this),
            thrown: combine(&self.thrown, &other.thrown),
        }
    }
}

/// The types in one function, for one signature.
#[derive(Clone, Default)]
pub struct FunctionTypes {
    /// The type of each local that changes. The total of a `reduce` counts as one, and is listed
    /// as its closure's first parameter.
    pub variables: Vec<Type>,
    pub results: ResultTypes,
}

impl FunctionTypes {
    fn intersection(self, other: Self) -> Self {
        let pairs = self.variables.iter().zip(&other.variables);
        Self {
            variables: pairs.map(|(ours, theirs)| ours.and(theirs)).collect(),
            results: self.results.combine(&other.results, Type::and),
        }
    }
}

pub struct ProgramTypes {
    /// For each function of the script, its types under each signature.
    pub(super) functions: Vec<HashMap<Signature, FunctionTypes>>,
    /// Which item holds each field, when a record is stored in an array.
    pub field_places: HashMap<Name, usize>,
    /// The fields that `map[key] = value` can add, where the key is only known at run time.
    pub new_keys: Vec<Name>,
}

impl ProgramTypes {
    /// The types for a call. Lowering sometimes knows narrower arguments than inference did. Every
    /// wider signature's types then hold for the call, and so does their intersection.
    pub fn of_call(&self, call: &Signature) -> Option<FunctionTypes> {
        // Inference does not tell the arrays of constants from others in the heap.
        let call = Signature {
            this: call.this.as_ref().map(Type::copied),
            arguments: call.arguments.iter().map(Type::copied).collect(),
            ..*call
        };
        let inferred = &self.functions[call.source];
        inferred.get(&call).cloned().or_else(|| {
            let wider = inferred.iter().filter(|(signature, _)| signature.includes(&call));
            wider.map(|(_, types)| types.clone()).reduce(FunctionTypes::intersection)
        })
    }
}
