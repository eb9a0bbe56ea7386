//! What the compiler knows of a Rhai value's type.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::heap::Kind;
use super::ir::Class;
use crate::syntax::Name;
use crate::table::{Cells, ConstantTable};

/// A record's fields, in the order in which Rhai keeps them.
pub type Fields<T> = BTreeMap<Name, T>;

/// Where an array's items are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Heap,
    /// In the heap too, but part of a constant, which the interpreter does not copy.
    Constant,
    View,
}

/// The kinds that a value may have. With none, the code that would use it is never reached.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Type {
    kinds: u32,
    /// If it may be an array: a bit for each [`Storage`], and the items' type.
    storages: u8,
    item: Option<Rc<Type>>,
    /// If it may be a record. A field that it may lack may be [`Kind::Absent`].
    fields: Option<Rc<Fields<Type>>>,
    /// The kinds in those at any depth, so that a large record is quick to ask about.
    in_fields: u32,
}

impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        Self { kinds: 1 << kind as u32, ..Self::NEVER }
    }
}

impl Type {
    pub const NEVER: Self = Self { kinds: 0, storages: 0, item: None, fields: None, in_fields: 0 };

    pub fn array_of(item: Self, storage: Storage) -> Self {
        Self { item: Some(Rc::new(item)), storages: 1 << storage as u8, ..Kind::Array.into() }
    }

    pub fn record_of(fields: Fields<Self>) -> Self {
        let in_fields = fields.values().fold(0, |kinds, field| kinds | field.held());
        Self { fields: Some(Rc::new(fields)), in_fields, ..Kind::Record.into() }
    }

    /// The type of a constant table that is read in place: one of at least `shortest` numbers, all
    /// of one kind.
    pub fn view_of(table: &ConstantTable, shortest: usize) -> Option<Self> {
        let number = match table.cells() {
            Cells::Ints(_) => Kind::Int,
            Cells::Floats(_) => Kind::Float,
            Cells::Mixed(_) => return None,
        };
        let nest = |item, _| Self::array_of(item, Storage::View);
        let is_long = table.shape().iter().product::<usize>() >= shortest;
        is_long.then(|| table.shape().iter().fold(number.into(), nest))
    }

    pub fn may_be(&self, kind: Kind) -> bool {
        self.kinds >> kind as u32 & 1 == 1
    }

    pub fn may_be_in(&self, storage: Storage) -> bool {
        self.storages >> storage as u8 & 1 == 1
    }

    pub fn kinds(&self) -> impl Iterator<Item = Kind> + use<> {
        let kinds = self.kinds;
        Kind::ALL.into_iter().filter(move |&kind| kinds >> kind as u32 & 1 == 1)
    }

    /// Its kind, unless it is mixed.
    pub fn kind(&self) -> Option<Kind> {
        self.kinds().next().filter(|_| !self.is_mixed())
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

    pub fn fields(&self) -> impl Iterator<Item = (&Name, &Self)> {
        self.fields.iter().flat_map(|fields| fields.iter())
    }

    pub fn field(&self, name: &str) -> Self {
        let field = self.fields.as_ref().and_then(|fields| fields.get(name));
        field.cloned().unwrap_or_else(|| Kind::Absent.into())
    }

    pub fn all_fields(&self) -> Fields<Self> {
        self.fields.as_deref().cloned().unwrap_or_default()
    }

    /// The types of its items and its fields.
    pub fn inside(&self) -> impl Iterator<Item = &Self> {
        self.item.as_deref().into_iter().chain(self.fields().map(|field| field.1))
    }

    /// Whether it nests within `levels`, and has no more types inside it than are `left`.
    pub fn fits(&self, levels: usize, left: &mut usize) -> bool {
        self.inside().all(|inner| {
            *left = left.saturating_sub(1);
            levels > 0 && *left > 0 && inner.fits(levels - 1, left)
        })
    }

    /// Its kinds, and those of its items and fields at any depth, but for `Absent`.
    fn held(&self) -> u32 {
        let own = self.kinds & !(1 << Kind::Absent as u32);
        own | self.in_fields | self.item.as_ref().map_or(0, |item| item.held())
    }

    pub fn may_hold(&self, kinds: &[Kind]) -> bool {
        kinds.iter().any(|&kind| self.held() >> kind as u32 & 1 == 1)
    }

    /// The union of two types.
    pub fn or(&self, other: &Self) -> Self {
        let item = match (&self.item, &other.item) {
            (Some(one), Some(other)) if one != other => Some(Rc::new(one.or(other))),
            (one, other) => one.clone().or(other.clone()),
        };
        let fields = match (&self.fields, &other.fields) {
            (Some(ours), Some(theirs)) if ours != theirs => {
                let extra = theirs.keys().filter(|&name| !ours.contains_key(name));
                let either = |name: &Name| (name.clone(), self.field(name).or(&other.field(name)));
                Some(Rc::new(ours.keys().chain(extra).map(either).collect()))
            }
            (one, other) => one.clone().or(other.clone()),
        };
        Self {
            kinds: self.kinds | other.kinds,
            storages: self.storages | other.storages,
            item,
            fields,
            in_fields: self.in_fields | other.in_fields,
        }
    }

    /// The intersection of two types.
    pub fn and(&self, other: &Self) -> Self {
        let mut both = Self { kinds: self.kinds & other.kinds, ..Self::NEVER };
        both = both.without(Kind::Array).without(Kind::Record);
        let storages = self.storages & other.storages;
        if storages != 0 {
            let item = Some(Rc::new(self.item().and(&other.item())));
            both = both.or(&Self { item, storages, ..Kind::Array.into() });
        }
        if self.may_be(Kind::Record) && other.may_be(Kind::Record) {
            let field =
                |(name, _): (&Name, _)| (name.clone(), self.field(name).and(&other.field(name)));
            let mut fields: Fields<Self> = self.fields().chain(other.fields()).map(field).collect();
            fields.retain(|_, field| field.kind() != Some(Kind::Absent));
            if !fields.values().any(Self::is_never) {
                both = both.or(&Self::record_of(fields));
            }
        }
        both
    }

    /// Whether every value of type `other` is of this type.
    pub fn includes(&self, other: &Self) -> bool {
        self.or(other) == *self
    }

    fn with_kinds(&self, kinds: u32) -> Self {
        let has = |kind: Kind| kinds >> kind as u32 & 1 == 1;
        Self {
            kinds,
            storages: if has(Kind::Array) { self.storages } else { 0 },
            item: self.item.clone().filter(|_| has(Kind::Array)),
            fields: self.fields.clone().filter(|_| has(Kind::Record)),
            in_fields: if has(Kind::Record) { self.in_fields } else { 0 },
        }
    }

    /// This type, less any kind that is not among these.
    pub fn among(&self, kinds: &[Kind]) -> Self {
        self.with_kinds(self.kinds & kinds.iter().fold(0, |mask, &kind| mask | 1 << kind as u32))
    }

    pub fn narrowed(&self, kind: Kind) -> Self {
        self.with_kinds(1 << kind as u32)
    }

    pub fn without(&self, kind: Kind) -> Self {
        self.with_kinds(self.kinds & !(1 << kind as u32))
    }

    /// An array's type where it is known not to be a view.
    pub fn stored(&self) -> Self {
        Self { storages: self.storages & !(1 << Storage::View as u8), ..self.clone() }
    }

    /// An array's type where it is known to be a view, which holds only numbers and views.
    pub fn viewed(&self) -> Self {
        let item = self.item();
        let numbers = item.among(&[Kind::Int, Kind::Float]);
        let item = if item.may_be_in(Storage::View) { numbers.or(&item.viewed()) } else { numbers };
        Self::array_of(item, Storage::View)
    }

    /// The type once a view has been copied to the heap, so that it can be changed.
    pub fn thawed(&self) -> Self {
        let storages = if self.may_be(Kind::Array) { 1 << Storage::Heap as u8 } else { 0 };
        Self { storages, ..self.clone() }
    }

    pub fn is_always_a_view(&self) -> bool {
        self.storages == 1 << Storage::View as u8
    }

    /// The type of a copy, in which all but views are in the heap.
    pub fn copied(&self) -> Self {
        let moved = u8::from(self.may_be_in(Storage::Constant)) << Storage::Heap as u8;
        let field = |(name, ty): (&Name, &Self)| (name.clone(), ty.copied());
        Self {
            kinds: self.kinds,
            in_fields: self.in_fields,
            storages: self.storages & !(1 << Storage::Constant as u8) | moved,
            item: self.item.as_ref().map(|item| Rc::new(item.copied())),
            fields: self.fields.as_ref().map(|_| Rc::new(self.fields().map(field).collect())),
        }
    }

    pub fn width(&self, limbs: usize) -> usize {
        self.kinds().map(|kind| kind.width(limbs)).max().unwrap_or(0)
    }

    /// The class of its tag, at 0, or of one of its words.
    pub fn class(&self, word: usize) -> Class {
        match (word, self.kind()) {
            (0, _) => Class::Tag,
            (1, Some(Kind::Float)) => Class::Float,
            (1, Some(Kind::Bool)) => Class::Flag,
            _ => Class::Word,
        }
    }
}
