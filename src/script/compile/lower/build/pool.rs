//! The constant data that all of a script's functions share.

use std::collections::HashMap;

use super::value::Value;
use crate::compile::static_arrays::StaticArrays;
use crate::syntax::Name;

pub struct ConstantPool {
    pub tables: StaticArrays,
    /// The top-level constants that have been used.
    pub constants: HashMap<Name, Value>,
    /// The tables that are not of numbers alone, by the address of their items.
    pub mixed_tables: HashMap<*const rhai::Dynamic, Value>,
    strings: Vec<Name>,
    string_words: HashMap<Name, i64>,
}

impl ConstantPool {
    pub fn new(limbs: usize) -> Self {
        Self {
            tables: StaticArrays::new(limbs),
            constants: HashMap::new(),
            mixed_tables: HashMap::new(),
            strings: Vec::new(),
            string_words: HashMap::new(),
        }
    }

    /// The word that stands for a string literal: its number and, above bit 32, its length.
    pub fn word_for(&mut self, text: &str) -> i64 {
        *self.string_words.entry(text.into()).or_insert_with_key(|text| {
            self.strings.push(text.clone());
            (text.len() as i64) << 32 | (self.strings.len() as i64 - 1)
        })
    }

    pub fn string_for(&self, word: i64) -> Name {
        self.strings[word as u32 as usize].clone()
    }
}
