//! Chooses where each field goes when a record is stored in an array.
//!
//! A field has the same place in every record, so that nothing need be rewritten when two arrays'
//! types are joined. Two fields may share a place only if no record type has both. This is graph
//! colouring, and is done greedily.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::compile::heap::Kind;
use crate::compile::types::Type;
use crate::syntax::Name;

#[derive(Default)]
pub struct RecordLayout {
    /// The fields of each record type that is stored in an array.
    records: BTreeSet<Vec<Name>>,
}

impl RecordLayout {
    /// Notes the type of an array's items. Gives the number of fields in records that are new.
    pub fn add(&mut self, item: &Type) -> usize {
        if !item.may_be(Kind::Record) {
            return 0;
        }
        let names: Vec<Name> = item.fields().map(|(name, _)| name.clone()).collect();
        let count = names.len();
        let inner: usize = item.fields().map(|(_, field)| self.add(field)).sum();
        inner + if self.records.insert(names) { count } else { 0 }
    }

    pub fn places(&self) -> HashMap<Name, usize> {
        let mut records_with: BTreeMap<&Name, Vec<usize>> = BTreeMap::new();
        for (record, names) in self.records.iter().enumerate() {
            names.iter().for_each(|name| records_with.entry(name).or_default().push(record));
        }
        let mut taken = vec![HashSet::new(); self.records.len()];
        let mut places = HashMap::new();
        for (name, records) in records_with {
            let mut place = 0;
            while records.iter().any(|&record| taken[record].contains(&place)) {
                place += 1;
            }
            for record in records {
                taken[record].insert(place);
            }
            places.insert(name.clone(), place);
        }
        places
    }
}

#[test]
fn fields_share_a_place_unless_a_record_has_both() {
    let mut layout = RecordLayout::default();
    for names in [["a", "b"], ["b", "c"], ["a", "c"], ["x", "y"]] {
        layout.add(&Type::record_of(names.map(|name| (name.into(), Kind::Int.into())).into()));
    }
    let places = layout.places();
    assert_eq!(["a", "b", "c", "x", "y"].map(|name| places[name]), [0, 1, 2, 0, 1]);
}
