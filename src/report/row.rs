//! A table's row, declared once as a struct. Its fields are the CSV's columns and the JSON's keys.

use anyhow::Result;
use plylab_common::text::escape;
use serde::{Serialize, Serializer};

use super::format::rounded;

/// Implemented by [`table_row!`].
pub trait TableRow {
    const COLUMNS: &[&str];

    /// One for each column.
    fn cells(&self) -> Vec<ReportCell>;
}

/// Declares a struct that is a [`TableRow`], and a JSON object. Its fields are all public.
macro_rules! table_row {
    ($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$column_doc:meta])* $column:ident: $kind:ty,)+
    }) => {
        $(#[$doc])*
        #[derive(Clone, Debug, serde::Serialize)]
        pub struct $name {
            $($(#[$column_doc])* pub $column: $kind,)+
        }

        impl $crate::row::TableRow for $name {
            const COLUMNS: &[&str] = &[$(stringify!($column)),+];

            fn cells(&self) -> Vec<$crate::row::ReportCell> {
                let Self { $($column),+ } = self.clone();
                vec![$($column.into()),+]
            }
        }
    };
}
pub(crate) use table_row;

/// A number that is given to so many decimal places.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rounded<const DECIMALS: usize>(f64);

impl<const DECIMALS: usize> From<f64> for Rounded<DECIMALS> {
    fn from(number: f64) -> Self {
        Self(rounded(number, DECIMALS))
    }
}

/// A score or a chance, from 0 to 1.
pub type Fraction = Rounded<4>;
pub type EloPoints = Rounded<2>;

pub enum ReportCell {
    Text(String),
    Count(u64),
    /// A number, and the decimal places that it was rounded to.
    Fixed(f64, usize),
    Unknown,
}

impl From<String> for ReportCell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<u64> for ReportCell {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl<const DECIMALS: usize> From<Rounded<DECIMALS>> for ReportCell {
    fn from(Rounded(number): Rounded<DECIMALS>) -> Self {
        Self::Fixed(number, DECIMALS)
    }
}

impl<T: Into<ReportCell>> From<Option<T>> for ReportCell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Unknown, Into::into)
    }
}

impl ReportCell {
    pub(crate) fn csv(self) -> String {
        match self {
            Self::Text(text) => escape::csv_cell(&escape::line(&text)).into(),
            Self::Count(count) => count.to_string(),
            Self::Fixed(number, decimals) => format!("{number:.decimals$}"),
            Self::Unknown => String::new(),
        }
    }
}

pub fn csv<Row: TableRow>(rows: impl Iterator<Item = Row>) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(Row::COLUMNS)?;
    for row in rows {
        writer.write_record(row.cells().into_iter().map(ReportCell::csv))?;
    }
    Ok(writer.into_inner()?)
}

/// Values under names that the user chose. As JSON it is an object, with its keys in this order.
#[derive(Clone, Debug)]
pub struct ByName<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for ByName<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
