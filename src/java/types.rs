//! Java's types.
//!
//! They also carry an alias analysis (Steensgaard's, by union-find). Each mention of a reference
//! type in the file gets a *region*. Two regions merge when a reference can pass from one to the
//! other, so two references can be the same object only if they share a region.

use std::collections::{BTreeMap, BTreeSet};

pub type ClassId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Numeric {
    Byte,
    Short,
    Char,
    Int,
    Long,
    Float,
    Double,
}

pub struct Primitive {
    pub ty: Type,
    pub name: &'static str,
    /// The class that wraps it, such as `Integer`.
    pub box_name: &'static str,
}

pub const PRIMITIVES: [Primitive; 8] = [
    Primitive { ty: Type::Bool, name: "boolean", box_name: "Boolean" },
    Primitive { ty: Type::Number(Numeric::Byte), name: "byte", box_name: "Byte" },
    Primitive { ty: Type::Number(Numeric::Short), name: "short", box_name: "Short" },
    Primitive { ty: Type::CHAR, name: "char", box_name: "Character" },
    Primitive { ty: Type::INT, name: "int", box_name: "Integer" },
    Primitive { ty: Type::LONG, name: "long", box_name: "Long" },
    Primitive { ty: Type::FLOAT, name: "float", box_name: "Float" },
    Primitive { ty: Type::DOUBLE, name: "double", box_name: "Double" },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Region(usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Void,
    Bool,
    Number(Numeric),
    /// The type of `null`, and of the items of a `new ArrayList<>()` that is not yet assigned.
    Null,
    Reference(Region),
}

impl Type {
    pub const CHAR: Self = Self::Number(Numeric::Char);
    pub const INT: Self = Self::Number(Numeric::Int);
    pub const LONG: Self = Self::Number(Numeric::Long);
    pub const FLOAT: Self = Self::Number(Numeric::Float);
    pub const DOUBLE: Self = Self::Number(Numeric::Double);

    pub fn is_integer(self) -> bool {
        matches!(self, Self::Number(number) if number <= Numeric::Long)
    }

    pub fn is_floating(self) -> bool {
        matches!(self, Self::Number(number) if number >= Numeric::Float)
    }

    pub fn is_primitive(self) -> bool {
        matches!(self, Self::Bool | Self::Number(_))
    }
}

/// Every collection is a Rhai array. They differ only in their methods, which are in
/// `library.java`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Queue,
    Stack,
    Set,
    StringBuilder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Array(Type),
    Collection(Collection, Type),
    Object(ClassId),
    /// An enum constant is represented by its ordinal.
    Enum(ClassId),
    Boxed(Type),
    Text,
    Board,
    Piece,
    /// Only the variable of a `catch` has this shape.
    Exception,
}

/// What some reference in a region may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Null,
    /// A string that is put together at run time, or a box that is made with `new`.
    Built,
    /// An array or a collection that the program makes.
    Made,
    /// The board's own array, or a row of it.
    Board,
    /// A list that Java does not let grow.
    Fixed,
}

/// What the class of a collection does with `null`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NullPolicy {
    Allowed,
    /// An `ArrayDeque` throws when it is added.
    NoItems,
    /// A `List.of(…)` throws even when it is looked for.
    NoItemsOrSearches,
}

#[derive(Default)]
pub struct Types {
    shapes: Vec<Shape>,
    /// For each region, one that it has merged into, or itself.
    merged: Vec<usize>,
    marks: Vec<BTreeSet<Mark>>,
    /// For each mention, the mentions whose values it is given. Unlike merging, this has a
    /// direction.
    sources: BTreeMap<Region, BTreeSet<Region>>,
    /// For each mention that makes a collection, the policy of its class.
    policies: BTreeMap<Region, NullPolicy>,
}

impl Types {
    pub fn add(&mut self, shape: Shape) -> Type {
        self.merged.push(self.shapes.len());
        self.marks.push(BTreeSet::new());
        self.shapes.push(shape);
        Type::Reference(Region(self.shapes.len() - 1))
    }

    pub fn marked(&mut self, shape: Shape, mark: Mark) -> Type {
        let ty = self.add(shape);
        self.mark(ty, mark);
        ty
    }

    pub fn shape(&self, ty: Type) -> Option<Shape> {
        let Type::Reference(region) = ty else { return None };
        Some(self.shapes[region.0])
    }

    pub fn region(&self, ty: Type) -> Option<Region> {
        let Type::Reference(Region(mut index)) = ty else { return None };
        while self.merged[index] != index {
            index = self.merged[index];
        }
        Some(Region(index))
    }

    /// The region, if `ty` is mutable: an array, a collection or an object.
    pub fn container(&self, ty: Type) -> Option<Region> {
        let changes = self.item(ty).is_some() || matches!(self.shape(ty), Some(Shape::Object(_)));
        self.region(ty).filter(|_| changes)
    }

    pub fn item(&self, ty: Type) -> Option<Type> {
        match self.shape(ty)? {
            Shape::Array(item) | Shape::Collection(_, item) => Some(item),
            _ => None,
        }
    }

    pub fn is_array(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Some(Shape::Array(_)))
    }

    pub fn is_text(&self, ty: Type) -> bool {
        self.shape(ty) == Some(Shape::Text)
    }

    pub fn unboxed(&self, ty: Type) -> Type {
        if let Some(Shape::Boxed(primitive)) = self.shape(ty) { primitive } else { ty }
    }

    pub fn mark(&mut self, ty: Type, mark: Mark) {
        if let Some(region) = self.region(ty) {
            self.marks[region.0].insert(mark);
        }
    }

    pub fn has(&self, ty: Type, mark: Mark) -> bool {
        self.region(ty).is_some_and(|region| self.marks[region.0].contains(&mark))
    }

    pub fn may_be_null(&self, ty: Type) -> bool {
        ty == Type::Null || self.has(ty, Mark::Null)
    }

    /// Notes the class of the new collection whose type is `ty`.
    pub fn set_null_policy(&mut self, ty: Type, policy: NullPolicy) {
        if let Type::Reference(mention) = ty {
            self.policies.insert(mention, policy);
        }
    }

    /// The policies of all the collections that a value of type `ty` can be.
    pub fn null_policies(&self, ty: Type) -> BTreeSet<NullPolicy> {
        let Type::Reference(mention) = ty else { return BTreeSet::new() };
        let (mut seen, mut pending) = (BTreeSet::new(), vec![mention]);
        while let Some(mention) = pending.pop() {
            if seen.insert(mention) {
                pending.extend(self.sources.get(&mention).into_iter().flatten());
            }
        }
        seen.iter().filter_map(|mention| self.policies.get(mention).copied()).collect()
    }

    fn add_source(&mut self, from: Type, to: Type) {
        if let (Type::Reference(from), Type::Reference(to)) = (from, to) {
            self.sources.entry(to).or_default().insert(from);
        }
    }

    /// Whether Java converts `from` to `to` without a cast or a box.
    pub fn widens(&self, from: Type, to: Type) -> bool {
        match (from, to) {
            (Type::Number(from), Type::Number(to)) => {
                from == to || from < to && to != Numeric::Char
            }
            (Type::Null, Type::Reference(_)) => true,
            _ => self.fits(from, to),
        }
    }

    fn fits(&self, from: Type, to: Type) -> bool {
        use Collection::{List, Queue};
        match (self.shape(from), self.shape(to)) {
            (Some(Shape::Array(from)), Some(Shape::Array(to))) => self.fits(from, to),
            (Some(Shape::Collection(one, from)), Some(Shape::Collection(other, to))) => {
                (one == other || (one, other) == (List, Queue))
                    && (from == Type::Null || self.fits(from, to))
            }
            (Some(from), Some(to)) => from == to,
            _ => from == to,
        }
    }

    /// Notes that a value of type `from` is stored in a variable, field or item of type `to`.
    pub fn flow(&mut self, from: Type, to: Type) {
        if from == Type::Null {
            self.mark(to, Mark::Null);
        }
        let Some((one, other)) = self.region(from).zip(self.region(to)) else { return };
        self.add_source(from, to);
        let (kept, lost) = (one.min(other).0, one.max(other).0);
        let marks = std::mem::take(&mut self.marks[lost]);
        self.marks[kept].extend(marks);
        self.merged[lost] = kept;
        match (from, self.shape(from), self.item(to)) {
            (Type::Reference(own), Some(Shape::Collection(kind, Type::Null)), Some(item)) => {
                self.shapes[own.0] = Shape::Collection(kind, item);
            }
            (_, Some(Shape::Array(from) | Shape::Collection(_, from)), Some(to)) => {
                // An item that is stored through either reference is seen through the other.
                self.add_source(to, from);
                self.flow(from, to);
            }
            _ => {}
        }
    }
}
