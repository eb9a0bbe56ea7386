//! The arrays among a script's constants, stored once for every game and thread.
//!
//! To a script a table is an array. The interpreter turns a copy into a real one at its first
//! change, one level at a time.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use plylab_common::limits;
use plylab_network::{Matrix, OutOfRange, Rows};
use rhai::{Array, Dynamic};

/// A whole table, or one of its rows at any depth. Cloning it copies no items.
#[derive(Clone, Debug)]
pub struct ConstantTable {
    store: Arc<Store>,
    /// How many indexes lead here from the whole table.
    level: usize,
    /// The first of its cells.
    start: usize,
}

#[derive(Debug)]
struct Store {
    shape: Vec<usize>,
    cells: Column,
    size: Size,
    /// Made when a layer first uses the table.
    rounded: OnceLock<Result<Matrix, OutOfRange>>,
}

impl Store {
    fn round(&self) -> Result<Matrix, OutOfRange> {
        let numbers: Vec<f32> = match &self.cells {
            Column::Ints(cells) => cells.iter().map(|&cell| cell as f32).collect(),
            Column::Floats(cells) => cells.iter().map(|&cell| cell as f32).collect(),
            Column::Mixed(_) => unreachable!("a layer's table is of numbers"),
        };
        Matrix::new(&numbers, self.shape[self.shape.len() - 1])
    }
}

#[derive(Debug)]
enum Column {
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Mixed(Vec<Dynamic>),
}

/// A table's items in the order written. Only numbers of one type have more than one dimension.
#[derive(Clone, Copy, Debug)]
pub enum Cells<'a> {
    Ints(&'a [i64]),
    Floats(&'a [f64]),
    /// Any arrays among these are tables too.
    Mixed(&'a [Dynamic]),
}

impl ConstantTable {
    fn new(shape: Vec<usize>, cells: Column, size: Size) -> Self {
        let store = Arc::new(Store { shape, cells, size, rounded: OnceLock::new() });
        Self { store, level: 0, start: 0 }
    }

    /// `cells` must fill the shape.
    pub fn of_floats(shape: Vec<usize>, cells: Vec<f64>) -> Self {
        let size = Size { depth: shape.len(), items: cells.len() };
        Self::new(shape, Column::Floats(cells), size)
    }

    /// Its length, then that of each of its rows, and so on.
    pub fn shape(&self) -> &[usize] {
        &self.store.shape[self.level..]
    }

    pub fn len(&self) -> usize {
        self.shape()[0]
    }

    /// Where the items are, unless they are all numbers of one kind. Shared rows have one address.
    pub fn mixed_address(&self) -> Option<*const Dynamic> {
        match self.cells() {
            Cells::Mixed(items) if !items.is_empty() => Some(items.as_ptr()),
            _ => None,
        }
    }

    /// They stay at one address for as long as any clone of the table lives.
    pub fn cells(&self) -> Cells<'_> {
        match &self.store.cells {
            Column::Ints(cells) => Cells::Ints(&cells[self.span()]),
            Column::Floats(cells) => Cells::Floats(&cells[self.span()]),
            Column::Mixed(cells) => Cells::Mixed(cells),
        }
    }

    fn span(&self) -> Range<usize> {
        self.start..self.start + self.shape().iter().product::<usize>()
    }

    /// The item at a place below [`Self::len`]. A row is a table.
    pub fn item(&self, place: usize) -> Dynamic {
        if let [_, row @ ..] = self.shape()
            && !row.is_empty()
        {
            let start = self.start + place * row.iter().product::<usize>();
            return Dynamic::from(Self { store: self.store.clone(), level: self.level + 1, start });
        }
        match self.cells() {
            Cells::Ints(cells) => cells[place].into(),
            Cells::Floats(cells) => cells[place].into(),
            Cells::Mixed(cells) => cells[place].clone(),
        }
    }

    /// The cell at this place, if the table is of floats.
    #[inline]
    pub fn float(&self, place: usize) -> Option<f64> {
        let Column::Floats(cells) = &self.store.cells else { return None };
        cells.get(self.start + place).copied()
    }

    /// So many `rows` of a table of numbers, from the cell `first` on, as a layer uses them. The
    /// table must not be empty.
    #[inline(always)]
    pub fn rounded(&self, first: usize, rows: usize) -> Result<Rows<'_>, OutOfRange> {
        let matrix = self.store.rounded.get_or_init(|| self.store.round());
        Ok(matrix.as_ref().map_err(|&stray| stray)?.rows(self.start + first, rows))
    }

    /// Whether both are the very same cells, and not merely equal.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store, &other.store)
            && (self.level, self.start) == (other.level, other.start)
    }

    fn size(&self) -> Size {
        match self.level {
            0 => self.store.size,
            _ => Size { depth: self.shape().len(), items: self.span().len() },
        }
    }
}

impl IntoIterator for ConstantTable {
    type Item = Dynamic;
    type IntoIter = Box<dyn Iterator<Item = Dynamic>>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new((0..self.len()).map(move |place| self.item(place)))
    }
}

/// Why a value cannot be a constant.
#[derive(Debug, thiserror::Error)]
pub enum ConstantTooLarge {
    #[error("nests deeper than {} levels", limits::SCRIPT_TABLE_DEPTH)]
    Deep,
    #[error("has more than {} items", plylab_common::text::grouped(limits::SCRIPT_TABLE_ITEMS as u64))]
    Long,
}

/// What a value would come to if no table in it were shared.
#[derive(Clone, Copy, Debug)]
struct Size {
    depth: usize,
    items: usize,
}

/// Makes a table of every array in a constant's value.
pub fn freeze(value: &mut Dynamic) -> Result<(), ConstantTooLarge> {
    freeze_within(value, limits::SCRIPT_TABLE_DEPTH).map(drop)
}

fn freeze_within(value: &mut Dynamic, levels: usize) -> Result<Size, ConstantTooLarge> {
    // Most values are numbers, and these are the quickest tests.
    if value.is_int() || value.is_float() {
        return Ok(Size { depth: 0, items: 1 });
    }
    let size = if let Some(table) = value.read_lock::<ConstantTable>() {
        table.size()
    } else if value.is_array() {
        let mut items: Array = value.take().cast();
        let size = freeze_all(items.iter_mut(), levels)?;
        *value = Dynamic::from(gather(items, size));
        size
    } else if let Ok(mut map) = value.as_map_mut() {
        freeze_all(map.values_mut(), levels)?
    } else {
        Size { depth: 0, items: 1 }
    };
    if size.depth > levels { Err(ConstantTooLarge::Deep) } else { Ok(size) }
}

fn freeze_all<'a>(
    values: impl Iterator<Item = &'a mut Dynamic>,
    levels: usize,
) -> Result<Size, ConstantTooLarge> {
    let (below, mut total) =
        (levels.checked_sub(1).ok_or(ConstantTooLarge::Deep)?, Size { depth: 1, items: 0 });
    for value in values {
        let size = freeze_within(value, below)?;
        total =
            Size { depth: total.depth.max(size.depth + 1), items: total.items + size.items.max(1) };
        if total.items > limits::SCRIPT_TABLE_ITEMS {
            return Err(ConstantTooLarge::Long);
        }
    }
    Ok(total)
}

/// The flattest table that holds `items`, whose own arrays are tables already.
fn gather(items: Array, size: Size) -> ConstantTable {
    let ints = || items.iter().map(|item| item.as_int().ok()).collect::<Option<_>>();
    let floats = || items.iter().map(|item| item.as_float().ok()).collect::<Option<_>>();
    let length = vec![items.len()];
    match ints().map(Column::Ints).or_else(|| floats().map(Column::Floats)) {
        Some(cells) => ConstantTable::new(length, cells, size),
        None => stacked(&items, size)
            .unwrap_or_else(|| ConstantTable::new(length, Column::Mixed(items), size)),
    }
}

/// Rows of one shape and type, as one block. A row that another constant holds is not copied.
fn stacked(items: &[Dynamic], size: Size) -> Option<ConstantTable> {
    let rows = items.iter().map(Dynamic::read_lock::<ConstantTable>).collect::<Option<Vec<_>>>()?;
    let shape = rows.first()?.shape();
    let mut all = match rows[0].cells() {
        Cells::Floats(_) => Column::Floats(Vec::new()),
        _ => Column::Ints(Vec::new()),
    };
    for row in &rows {
        match (&mut all, row.cells()) {
            _ if row.shape() != shape || Arc::strong_count(&row.store) > 1 => return None,
            (Column::Ints(all), Cells::Ints(cells)) => all.extend(cells),
            (Column::Floats(all), Cells::Floats(cells)) => all.extend(cells),
            _ => return None,
        }
    }
    Some(ConstantTable::new([&[rows.len()], shape].concat(), all, size))
}
