//! What inference knows of one value.

use std::rc::Rc;

use crate::compile::heap::Kind;
use crate::compile::types::{Fields, Type};
use crate::syntax::Name;

#[derive(Clone, Default)]
pub struct Fact {
    pub ty: Type,
    pub known: Known,
}

/// The constants that decide types: a condition picks a branch, and a string picks a field.
///
/// Lowering must find a constant wherever one is known here, or it would write a branch whose
/// types were never inferred.
#[derive(Clone, Default)]
pub enum Known {
    #[default]
    Nothing,
    Bool(bool),
    String(Name),
    Record(Rc<Fields<Known>>),
}

impl From<Type> for Fact {
    fn from(ty: Type) -> Self {
        Self { ty, known: Known::Nothing }
    }
}

impl From<Kind> for Fact {
    fn from(kind: Kind) -> Self {
        Type::from(kind).into()
    }
}

impl Fact {
    pub const NEVER: Self = Self { ty: Type::NEVER, known: Known::Nothing };

    pub fn bool(value: bool) -> Self {
        Self { ty: Kind::Bool.into(), known: Known::Bool(value) }
    }

    pub fn record(fields: Fields<Self>) -> Self {
        let (types, known) = (fields.into_iter())
            .map(|(name, field)| ((name.clone(), field.ty), (name, field.known)))
            .unzip();
        Self { ty: Type::record_of(types), known: Known::Record(Rc::new(known)) }
    }

    /// The field that this value names as a key, if that is known.
    pub fn key(&self) -> Option<&Name> {
        if let Known::String(name) = &self.known { Some(name) } else { None }
    }

    /// The union of what `each` gives for every kind that this value may have.
    pub fn cases<E>(
        &self,
        mut each: impl FnMut(Kind, &Self) -> Result<Self, E>,
    ) -> Result<Self, E> {
        if let Some(kind) = self.ty.kind() {
            return each(kind, self);
        }
        let mut union = Type::NEVER;
        for kind in self.ty.kinds() {
            union = union.or(&each(kind, &self.ty.narrowed(kind).into())?.ty);
        }
        Ok(union.into())
    }
}

/// The types after an assignment or a method call.
#[derive(Default)]
pub struct Effect {
    /// What the place that was changed holds now.
    pub new: Type,
    pub result: Fact,
}

impl Effect {
    pub fn new(new: Type, result: impl Into<Fact>) -> Self {
        Self { new, result: result.into() }
    }

    pub fn or(&self, other: &Self) -> Self {
        Self::new(self.new.or(&other.new), self.result.ty.or(&other.result.ty))
    }
}
