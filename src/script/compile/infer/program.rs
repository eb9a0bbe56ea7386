//! The state of type inference that all of a script's functions share.

use std::collections::{BTreeSet, HashMap};

use plylab_common::limits;
use plylab_common::text::grouped;
use rhai::{Dynamic, Position};

use super::fact::{Fact, Known};
use super::layout::RecordLayout;
use super::result::{FunctionTypes, ProgramTypes, Signature};
use crate::compile::analysis::Analysis;
use crate::compile::budget::{self, Budget};
use crate::compile::heap::Kind;
use crate::compile::types::{Storage, Type};
use crate::error::Fault;
use crate::syntax::Name;

/// The error is why the script must be interpreted.
pub type Inferred<T = Fact> = Result<T, Fault>;

/// How deeply arrays and records may nest.
const DEEPEST_TYPE: usize = limits::SCRIPT_TABLE_DEPTH + 8;
/// A key that is not known may add any of the script's strings as a field, if it has this few.
const MOST_NEW_KEYS: usize = 64;

pub struct Inference<'a> {
    pub analysis: &'a Analysis<'a>,
    pub instances: HashMap<Signature, Instance>,
    /// How many calls are being inferred, each inside the last.
    pub call_depth: usize,
    /// Counts the runs through the whole script, from 1.
    pub round: usize,
    /// Whether this round relied on something that has grown since: the result of a recursive
    /// function, or the list of strings.
    pub needs_another_round: bool,
    pub constants: HashMap<Name, Fact>,
    /// The type of each table that is not of numbers alone, by the address of its items.
    pub mixed_tables: HashMap<*const Dynamic, Type>,
    pub budget: Budget,
    /// The place being inferred, for errors.
    pub at: Position,
    layout: RecordLayout,
    /// The strings that a value can be, other than those that are built at run time.
    strings: BTreeSet<Name>,
    /// Whether `strings` have been used as the list of possible keys.
    strings_are_keys: bool,
}

/// A function of the script, for one signature.
#[derive(Default)]
pub struct Instance {
    pub types: FunctionTypes,
    /// The last round that reached it.
    pub round: usize,
    pub is_in_progress: bool,
    pub is_recursive: bool,
}

impl<'a> Inference<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        Self {
            analysis,
            instances: HashMap::new(),
            call_depth: 0,
            round: 0,
            needs_another_round: true,
            constants: HashMap::new(),
            mixed_tables: HashMap::new(),
            budget: Budget::default(),
            at: Position::NONE,
            layout: RecordLayout::default(),
            strings: BTreeSet::new(),
            strings_are_keys: false,
        }
    }

    /// Says whether another round is needed, and if so begins it.
    pub fn start_round(&mut self) -> bool {
        self.round += usize::from(self.needs_another_round);
        std::mem::take(&mut self.needs_another_round)
    }

    pub fn finish(mut self) -> ProgramTypes {
        let new_keys = self.possible_keys();
        let mut functions = vec![HashMap::new(); self.analysis.usages.len()];
        // An instance that the last round did not reach may rest on types that have grown since.
        for (signature, instance) in self.instances {
            if instance.round == self.round {
                functions[signature.source].insert(signature, instance.types);
            }
        }
        ProgramTypes { functions, field_places: self.layout.places(), new_keys }
    }

    pub fn spend(&mut self, steps: usize) -> Inferred<()> {
        self.budget.spend(steps);
        self.budget.check(self.at)
    }

    /// Refuses a type that might grow without end, as that of a linked list does.
    pub fn check_type(&mut self, ty: &Type) -> Inferred<()> {
        let mut left = limits::COMPILED_FIELDS;
        if ty.fits(DEEPEST_TYPE, &mut left) {
            return self.spend((limits::COMPILED_FIELDS - left) / 8);
        }
        let most = grouped(limits::COMPILED_FIELDS as u64);
        let what = match left {
            0 => format!("a value with {most} or more fields inside it"),
            _ => "an array or a map that nests without limit".to_owned(),
        };
        Err(budget::unsupported(self.at, &what))
    }

    /// The type of an array that is made or written to.
    pub fn array_of(&mut self, item: Type) -> Inferred<Type> {
        let array = Type::array_of(item, Storage::Heap);
        self.check_type(&array)?;
        self.item_of(&array);
        Ok(array)
    }

    /// The type of an item that is read from an array.
    pub fn item_of(&mut self, array: &Type) -> Type {
        let item = array.item();
        self.budget.spend(self.layout.add(&item));
        item
    }

    /// Values of this type are compared with each other, and so field by field at every depth.
    pub fn note_comparison(&mut self, ty: &Type) {
        self.budget.spend(self.layout.add(ty));
        ty.inside().for_each(|inner| self.note_comparison(inner));
    }

    /// A string that is written in the script, or is the name of a field or a type.
    pub fn string(&mut self, text: Name) -> Fact {
        if self.strings.insert(text.clone()) && self.strings.len() <= MOST_NEW_KEYS + 1 {
            self.needs_another_round |= self.strings_are_keys;
        }
        Fact { ty: Kind::Name.into(), known: Known::String(text) }
    }

    /// What a key may be, where it is only known at run time. Any other key makes compiled code
    /// give up.
    pub fn possible_keys(&mut self) -> Vec<Name> {
        self.strings_are_keys = true;
        let are_few = self.strings.len() <= MOST_NEW_KEYS;
        if are_few { self.strings.iter().cloned().collect() } else { Vec::new() }
    }
}
