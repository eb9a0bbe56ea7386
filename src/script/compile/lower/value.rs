//! What the compiler knows of a Rhai value: the kinds that it may have, and the words that hold it.

use std::rc::Rc;

use crate::script::compile::heap::Kind;
use crate::script::compile::ir::{Class, FALSE, Operand, Operands};

/// The kinds that a value may have. With none, the code that would use it is never reached.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Type {
    kinds: u32,
    /// The items' type, if it may be an array.
    item: Option<Rc<Type>>,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kinds: 1 << kind as u32, item: None }
    }
}

impl Type {
    pub const NEVER: Self = Self { kinds: 0, item: None };

    pub fn array_of(item: Self) -> Self {
        Self { item: Some(Rc::new(item)), ..Kind::Array.into() }
    }

    pub fn may_be(&self, kind: Kind) -> bool {
        self.kinds >> kind as u32 & 1 == 1
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        let kinds = self.kinds;
        Kind::ALL.into_iter().filter(move |&kind| kinds >> kind as u32 & 1 == 1)
    }

    pub fn is_never(&self) -> bool {
        self.kinds == 0
    }

    pub fn is_within(&self, kinds: &[Kind]) -> bool {
        self.kinds().all(|kind| kinds.contains(&kind))
    }

    /// Whether only its tag can tell its kind.
    pub fn is_mixed(&self) -> bool {
        self.kinds.count_ones() > 1
    }

    pub fn item(&self) -> Self {
        self.item.as_deref().cloned().unwrap_or_default()
    }

    /// Arrays inside one another.
    pub fn depth(&self) -> usize {
        self.item.as_ref().map_or(0, |item| 1 + item.depth())
    }

    /// Whether it, or an item at any depth, may have one of `kinds`.
    pub fn may_hold(&self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|&kind| self.may_be(kind))
            || self.item.as_ref().is_some_and(|item| item.may_hold(kinds))
    }

    pub fn or(&self, other: &Self) -> Self {
        let item = match (&self.item, &other.item) {
            (Some(one), Some(other)) => Some(Rc::new(one.or(other))),
            (one, other) => one.clone().or(other.clone()),
        };
        Self { kinds: self.kinds | other.kinds, item }
    }

    pub fn narrowed(&self, kind: Kind) -> Self {
        Self { item: self.item.clone().filter(|_| kind == Kind::Array), ..kind.into() }
    }

    pub fn width(&self, limbs: usize) -> usize {
        self.kinds().map(|kind| kind.width(limbs)).max().unwrap_or(0)
    }

    /// The class of its first word.
    pub fn class(&self) -> Class {
        match (self.is_mixed(), self.kinds().next()) {
            (false, Some(Kind::Float)) => Class::Float,
            (false, Some(Kind::Bool)) => Class::Flag,
            _ => Class::Word,
        }
    }
}

/// Who else can see an array. Rhai copies arrays freely; compiled code copies only when a change
/// could otherwise be seen in two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ownership {
    /// Nobody, nor any array inside it.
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
    pub ownership: Ownership,
}

impl Value {
    pub fn new(kind: Kind, words: &[Operand]) -> Self {
        let tag = Operand::Const(kind as i64);
        Self { ty: kind.into(), tag, words: words.into(), ownership: Ownership::Fresh }
    }

    pub fn never() -> Self {
        Self { ty: Type::NEVER, ..Self::unit() }
    }

    pub fn unit() -> Self {
        Self::new(Kind::Unit, &[])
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

    pub fn array(array: Operand, item: Type, ownership: Ownership) -> Self {
        Self { ty: Type::array_of(item), ownership, ..Self::new(Kind::Array, &[array]) }
    }

    /// A value of type `ty` from its tag, which is only asked for if it is needed, and its words.
    pub fn assemble(ty: Type, limbs: usize, mut word: impl FnMut(usize) -> Operand) -> Self {
        let known = ty.kinds().next().map_or(FALSE, |kind| Operand::Const(kind as i64));
        let tag = if ty.is_mixed() { word(0) } else { known };
        Self {
            words: (1..=ty.width(limbs)).map(word).collect(),
            ty,
            tag,
            ownership: Ownership::Fresh,
        }
    }

    /// The tag if it is needed, then the words: what [`Self::assemble`] asks for.
    pub fn parts(&self) -> impl Iterator<Item = Operand> {
        self.ty.is_mixed().then_some(self.tag).into_iter().chain(self.words.iter().copied())
    }

    pub fn with_ownership(self, ownership: Ownership) -> Self {
        Self {
            ownership: if self.ty.may_be(Kind::Array) { ownership } else { Ownership::Fresh },
            ..self
        }
    }

    /// The kind of a value that is not mixed.
    pub fn kind(&self) -> Option<Kind> {
        self.ty.kinds().next().filter(|_| !self.ty.is_mixed())
    }

    pub fn word(&self, index: usize) -> Operand {
        self.words.get(index).copied().unwrap_or(FALSE)
    }

    /// This value where it is known to have `kind`.
    pub fn narrowed(&self, kind: Kind, limbs: usize) -> Self {
        let narrow = Self::assemble(self.ty.narrowed(kind), limbs, |index| self.word(index - 1));
        narrow.with_ownership(self.ownership)
    }
}
