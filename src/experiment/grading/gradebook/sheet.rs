//! A CSV file that can be written again with a few cells changed, and every other byte as it was.
//!
//! A CSV library would choose its own quotes and line ends, and its own encoding.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, bail, ensure};

const QUOTE: u16 = b'"' as u16;
const SPACE: u16 = b' ' as u16;
const CR: u16 = b'\r' as u16;
const LF: u16 = b'\n' as u16;

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    /// UTF-8, or any other in which commas and quotes are as in ASCII.
    Bytes,
    Utf16Le,
    Utf16Be,
}

pub struct Sheet {
    encoding: Encoding,
    /// The whole file, as bytes or as UTF-16's units.
    units: Vec<u16>,
    delimiter: u16,
    /// Where each cell is, with its quotes.
    rows: Vec<Vec<Range<usize>>>,
    /// The row in which a quote opens that is never closed.
    pub unclosed: Option<usize>,
}

impl Sheet {
    pub fn parse(bytes: &[u8], delimiter: char) -> Result<Self> {
        let (pairs, odd) = bytes.as_chunks();
        let wide = |unit: fn([u8; 2]) -> u16| pairs.iter().copied().map(unit).collect();
        let narrow = || bytes.iter().copied().map(u16::from).collect();
        let (encoding, units, start): (_, Vec<u16>, _) = match bytes {
            [0xff, 0xfe, ..] => (Encoding::Utf16Le, wide(u16::from_le_bytes), 1),
            [0xfe, 0xff, ..] => (Encoding::Utf16Be, wide(u16::from_be_bytes), 1),
            [0xef, 0xbb, 0xbf, ..] => (Encoding::Bytes, narrow(), 3),
            _ => (Encoding::Bytes, narrow(), 0),
        };
        if units.contains(&0) {
            bail!("it is a workbook, or some other file that is not text; save it as CSV in UTF-8");
        }
        ensure!(encoding == Encoding::Bytes || odd.is_empty(), "it has been cut short");
        let delimiter = delimiter as u16;
        let mut sheet = Self { encoding, units, delimiter, rows: Vec::new(), unclosed: None };
        sheet.split(start);
        Ok(sheet)
    }

    fn split(&mut self, mut at: usize) {
        while at < self.units.len() {
            let mut row = Vec::new();
            loop {
                let end = self.end_of_cell(at);
                row.push(at..end);
                at = end + 1;
                match self.units[end..] {
                    [first, ..] if first == self.delimiter => continue,
                    [CR, LF, ..] => at += 1,
                    _ => {}
                }
                break;
            }
            self.rows.push(row);
        }
    }

    fn end_of_cell(&mut self, start: usize) -> usize {
        let spaces = self.units[start..].iter().take_while(|&&unit| unit == SPACE).count();
        let has_quotes = self.units.get(start + spaces) == Some(&QUOTE);
        let mut is_quoted = false;
        for (at, &unit) in self.units.iter().enumerate().skip(start) {
            is_quoted ^= has_quotes && unit == QUOTE;
            if !is_quoted && [self.delimiter, CR, LF].contains(&unit) {
                return at;
            }
        }
        self.unclosed = self.unclosed.or(is_quoted.then_some(self.rows.len()));
        self.units.len()
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn row(&self, row: usize) -> Vec<String> {
        (0..self.rows[row].len()).map(|column| self.cell(row, column)).collect()
    }

    /// Without its quotes or the spaces around it. Letters that are not UTF-8 are lost.
    pub fn cell(&self, row: usize, column: usize) -> String {
        let units = self.rows[row].get(column).map_or(&[][..], |place| &self.units[place.clone()]);
        let text = match self.encoding {
            Encoding::Bytes => String::from_utf8_lossy(&self.encode(units)).into_owned(),
            Encoding::Utf16Le | Encoding::Utf16Be => String::from_utf16_lossy(units),
        };
        match text.trim().strip_prefix('"').and_then(|text| text.strip_suffix('"')) {
            Some(quoted) => quoted.replace("\"\"", "\"").trim().into(),
            None => text.trim().into(),
        }
    }

    /// The file, with a number in `column` of each of these rows.
    pub fn filled(&self, column: usize, numbers: &BTreeMap<usize, String>) -> Result<Vec<u8>> {
        let (mut units, mut copied) = (Vec::new(), 0);
        for (&row, number) in numbers {
            let cells = self.rows.get(row).map_or(&[][..], Vec::as_slice);
            let Some(last) = cells.last() else { bail!("it has no row {}", row + 1) };
            ensure!(self.rows.iter().any(|row| column < row.len()), "it has too few columns");
            let place = cells.get(column).cloned().unwrap_or(last.end..last.end);
            units.extend(&self.units[copied..place.start]);
            // A spreadsheet may leave out a row's last cells, if they are empty.
            units.extend(vec![self.delimiter; (column + 1).saturating_sub(cells.len())]);
            let has_quotes = self.units[place.clone()].starts_with(&[QUOTE])
                || number.encode_utf16().any(|unit| unit == self.delimiter);
            let quote = if has_quotes { "\"" } else { "" };
            units.extend(format!("{quote}{number}{quote}").encode_utf16());
            copied = place.end;
        }
        units.extend(&self.units[copied..]);
        Ok(self.encode(&units))
    }

    fn encode(&self, units: &[u16]) -> Vec<u8> {
        match self.encoding {
            Encoding::Bytes => units.iter().map(|&unit| unit as u8).collect(),
            Encoding::Utf16Le => units.iter().flat_map(|unit| unit.to_le_bytes()).collect(),
            Encoding::Utf16Be => units.iter().flat_map(|unit| unit.to_be_bytes()).collect(),
        }
    }
}
