//! What the variables hold on one path. Every branch copies this, so copies share their pages.

use std::rc::Rc;

use crate::compile::ir::{Cell, Operand};

const PAGE: usize = 16;
const EMPTY: Page = [None; PAGE];

type Page = [Option<Operand>; PAGE];

/// The pages on which any variable is set, in order, each with its number.
#[derive(Clone, Default)]
pub struct Cells(Vec<(usize, Rc<Page>)>);

impl Cells {
    /// What a copy costs.
    pub fn pages(&self) -> usize {
        self.0.len()
    }

    fn find(&self, number: usize) -> Result<usize, usize> {
        self.0.binary_search_by_key(&number, |page| page.0)
    }

    fn page(&self, number: usize) -> &Page {
        self.find(number).map_or(&EMPTY, |place| &self.0[place].1)
    }

    pub fn get(&self, cell: Cell) -> Option<Operand> {
        self.page(cell.0 / PAGE)[cell.0 % PAGE]
    }

    pub fn set(&mut self, cell: Cell, value: Option<Operand>) {
        if self.get(cell) == value {
            return;
        }
        let place = self.find(cell.0 / PAGE).unwrap_or_else(|place| {
            self.0.insert(place, (cell.0 / PAGE, Rc::new(EMPTY)));
            place
        });
        let page = Rc::make_mut(&mut self.0[place].1);
        page[cell.0 % PAGE] = value;
        if *page == EMPTY {
            self.0.remove(place);
        }
    }

    /// The variables that hold something else in `other`.
    pub fn differences(&self, other: &Self) -> Vec<Cell> {
        let only_theirs = other.0.iter().filter(|page| self.find(page.0).is_err());
        let mut different = Vec::new();
        for &(number, _) in self.0.iter().chain(only_theirs) {
            let (ours, theirs) = (self.page(number), other.page(number));
            if !std::ptr::eq(ours, theirs) {
                let places = (0..PAGE).filter(|&place| ours[place] != theirs[place]);
                different.extend(places.map(|place| Cell(number * PAGE + place)));
            }
        }
        different
    }
}
