//! The values of all a script's weights, while they are being learnt.

use std::ops::{Deref, Range};
use std::sync::OnceLock;

use plylab_network::{Matrix, Rows};

/// One table after another.
#[derive(Default)]
pub struct Weights {
    numbers: Vec<f32>,
    tables: Vec<TableOfWeights>,
}

struct TableOfWeights {
    span: Range<usize>,
    columns: usize,
    /// Made when a layer first uses the table, unless a weight is out of range.
    rounded: OnceLock<Option<Matrix>>,
}

/// Where a layer's weights are: in which table, and from which of its numbers on.
#[derive(Clone, Copy)]
pub struct WeightsPlace {
    pub table: usize,
    pub offset: usize,
}

impl Weights {
    /// Each table is given by its places among the numbers, and the length of its rows.
    pub(crate) fn new(
        numbers: Vec<f32>,
        tables: impl Iterator<Item = (Range<usize>, usize)>,
    ) -> Self {
        let table = |(span, columns)| TableOfWeights { span, columns, rounded: OnceLock::new() };
        Self { numbers, tables: tables.map(table).collect() }
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        self.tables.iter_mut().for_each(|table| table.rounded = OnceLock::new());
        &mut self.numbers
    }

    pub(crate) fn place_of(&self, weight: usize) -> WeightsPlace {
        let table = self.tables.partition_point(|table| table.span.end <= weight);
        WeightsPlace { table, offset: weight - self.tables[table].span.start }
    }

    pub(crate) fn table_length(&self, table: usize) -> usize {
        self.tables[table].span.len()
    }

    /// `count` rows, as a layer uses them.
    pub(crate) fn rounded(&self, place: WeightsPlace, count: usize) -> Option<Rows<'_>> {
        let TableOfWeights { span, columns, rounded } = &self.tables[place.table];
        let matrix = rounded.get_or_init(|| Matrix::new(&self[span.clone()], *columns).ok());
        Some(matrix.as_ref()?.rows(place.offset, count))
    }
}

impl Clone for Weights {
    fn clone(&self) -> Self {
        let tables = self.tables.iter().map(|table| (table.span.clone(), table.columns));
        Self::new(self.numbers.clone(), tables)
    }
}

impl Deref for Weights {
    type Target = [f32];

    fn deref(&self) -> &[f32] {
        &self.numbers
    }
}
