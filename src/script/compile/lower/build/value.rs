//! A Rhai value as the words that hold it. A record is nothing but its fields' values.

use std::rc::Rc;

use crate::compile::heap::Kind;
use crate::compile::ir::{Class, FALSE, Operand, Operands};
use crate::compile::types::{Fields, Storage, Type};

/// Who else can see an array. Rhai copies arrays freely; compiled code copies only when a change
/// could otherwise be seen in two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ownership {
    /// Nobody, nor any array inside it but views, which are copied before they are changed.
    Fresh,
    /// Part of a variable of this function that may change later.
    Borrowed,
    /// Others may hold it, but none will change it.
    Shared,
    /// Either of those two.
    Unknown,
}

impl Ownership {
    pub fn or(self, other: Self) -> Self {
        match (self.min(other), self.max(other)) {
            (Self::Borrowed, Self::Shared) => Self::Unknown,
            (_, wider) => wider,
        }
    }

    pub fn may_change(self) -> bool {
        matches!(self, Self::Borrowed | Self::Unknown)
    }
}

#[derive(Clone, Debug)]
pub struct Value {
    pub ty: Type,
    pub tag: Operand,
    pub words: Operands,
    /// One for each field of its type. They mean nothing unless it is a record.
    pub fields: Rc<Fields<Value>>,
    /// That of every array in it.
    pub ownership: Ownership,
}

impl Value {
    pub fn new(kind: Kind, words: &[Operand]) -> Self {
        let (tag, ownership) = (Operand::Const(kind as i64), Ownership::Fresh);
        Self { ty: kind.into(), tag, words: words.into(), fields: Rc::default(), ownership }
    }

    pub fn never() -> Self {
        Self { ty: Type::NEVER, ..Self::unit() }
    }

    pub fn unit() -> Self {
        Self::new(Kind::Unit, &[])
    }

    pub fn absent() -> Self {
        Self::new(Kind::Absent, &[])
    }

    pub fn bool(word: Operand) -> Self {
        Self::new(Kind::Bool, &[word])
    }

    pub fn int(word: Operand) -> Self {
        Self::new(Kind::Int, &[word])
    }

    pub fn float(word: Operand) -> Self {
        Self::new(Kind::Float, &[word])
    }

    /// An array in the heap that nobody else can see.
    pub fn array(array: Operand, item: Type) -> Self {
        Self::array_in(Storage::Heap, array, item)
    }

    pub fn array_in(storage: Storage, array: Operand, item: Type) -> Self {
        Self { ty: Type::array_of(item, storage), ..Self::new(Kind::Array, &[array]) }
    }

    pub fn record(mut fields: Fields<Self>) -> Self {
        fields.retain(|_, field| field.kind() != Some(Kind::Absent));
        let ty = Type::record_of(fields.iter().map(|f| (f.0.clone(), f.1.ty.clone())).collect());
        let ownership =
            fields.values().fold(Ownership::Fresh, |all, field| all.or(field.ownership));
        Self { ty, fields: Rc::new(fields), ownership, ..Self::new(Kind::Record, &[]) }
    }

    /// A value of type `ty`, less any fields, from its tag at 0, if that is needed, and its words.
    pub fn from_words(ty: Type, limbs: usize, mut word: impl FnMut(usize) -> Operand) -> Self {
        let known = ty.kinds().next().map_or(FALSE, |kind| Operand::Const(kind as i64));
        let tag = if ty.is_mixed() { word(0) } else { known };
        Self { words: (1..=ty.width(limbs)).map(word).collect(), ty, tag, ..Self::unit() }
    }

    /// A value of type `ty` from what [`Self::parts`] would give.
    pub fn from_parts(ty: &Type, limbs: usize, part: &mut impl FnMut(Class) -> Operand) -> Self {
        let own = Self::from_words(ty.clone(), limbs, |word| part(ty.class(word)));
        let fields =
            ty.fields().map(|(name, ty)| (name.clone(), Self::from_parts(ty, limbs, part)));
        Self { fields: Rc::new(fields.collect()), ..own }
    }

    /// The tag if it is needed, then the words, then the same for each field.
    pub fn parts(&self) -> Vec<(Operand, Class)> {
        let words = [self.tag].into_iter().chain(self.words.iter().copied()).enumerate();
        let own =
            words.skip((!self.ty.is_mixed()).into()).map(|(at, word)| (word, self.ty.class(at)));
        own.chain(self.fields.values().flat_map(Self::parts)).collect()
    }

    /// Whether the two are made of the very same operands.
    pub fn is_same(&self, other: &Self) -> bool {
        let same_field = |(a, b): ((_, &Self), (_, &Self))| a.0 == b.0 && a.1.is_same(b.1);
        (self.tag, &self.words, self.fields.len()) == (other.tag, &other.words, other.fields.len())
            && self.fields.iter().zip(other.fields.iter()).all(same_field)
    }

    pub fn with_ownership(self, ownership: Ownership) -> Self {
        let has_arrays = self.ty.may_hold(&[Kind::Array]);
        Self { ownership: if has_arrays { ownership } else { Ownership::Fresh }, ..self }
    }

    /// The kind of a value that is not mixed.
    pub fn kind(&self) -> Option<Kind> {
        self.ty.kind()
    }

    pub fn word(&self, index: usize) -> Operand {
        self.words.get(index).copied().unwrap_or(FALSE)
    }

    pub fn field(&self, name: &str) -> Self {
        let field = self.fields.get(name).cloned().unwrap_or_else(Self::absent);
        field.with_ownership(self.ownership)
    }

    pub fn all_fields(&self) -> Fields<Self> {
        self.fields.keys().map(|name| (name.clone(), self.field(name))).collect()
    }

    /// This value where it is known to have a type with fewer kinds.
    fn within(&self, ty: Type, limbs: usize) -> Self {
        let fields = if ty.may_be(Kind::Record) { Rc::clone(&self.fields) } else { Rc::default() };
        let word = |index: usize| index.checked_sub(1).map_or(self.tag, |index| self.word(index));
        Self { fields, ..Self::from_words(ty, limbs, word) }.with_ownership(self.ownership)
    }

    pub fn narrowed(&self, kind: Kind, limbs: usize) -> Self {
        self.within(self.ty.narrowed(kind), limbs)
    }

    pub fn without(&self, kind: Kind, limbs: usize) -> Self {
        self.within(self.ty.without(kind), limbs)
    }
}
