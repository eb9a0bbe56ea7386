//! A course site's gradebook: who is in the class, and where their marks go.

mod columns;
mod matching;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use columns::Headings;
use matching::{Enrolment, Listed};
use plylab_common::limits;
use plylab_common::text::{self, Digest};
use plylab_play::Site;
use sheet::Sheet;

pub use columns::{ColumnChoice, squashed};

use super::marks::Marks;
use crate::record::{GradebookCopy, Record, StudentRecord};

const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// The headings are among this many rows, since a title may stand above them.
const TOP_ROWS: usize = 20;
/// Canvas's row of what each column is out of, and what it has there for a total.
const POINTS_ROW: &str = "pointspossible";
const READ_ONLY: &str = "(read only)";

pub struct Gradebook {
    path: PathBuf,
    pub bytes: Vec<u8>,
    delimiter: char,
    sheet: Sheet,
    headings: Headings,
    /// The first row below the headings.
    first_row: usize,
    points_row: Option<usize>,
    id_column: Option<usize>,
    marks_column: usize,
}

impl Gradebook {
    pub fn read(path: &Path, choice: ColumnChoice<'_>) -> Result<Self> {
        let bytes = text::read_bytes(path, limits::ROSTER_BYTES)?;
        Self::parse(path, bytes, choice).with_context(|| cannot_use(path))
    }

    fn parse(path: &Path, bytes: Vec<u8>, choice: ColumnChoice<'_>) -> Result<Self> {
        let (delimiter, sheet, heading_row) = find_headings(&bytes, choice)?;
        if let Some(row) = sheet.unclosed {
            bail!("row {} has a quote that is never closed", row + 1);
        }
        let (headings, first_row) = (Headings(sheet.row(heading_row)), heading_row + 1);
        let points_row = (first_row..sheet.row_count())
            .find(|&row| sheet.row(row).iter().any(|cell| squashed(cell) == POINTS_ROW));
        let (id_column, names) = (headings.id(choice), headings.names());
        let marks_column = headings.marks(choice.marks, |column| {
            id_column == Some(column)
                || names.contains(&column)
                || points_row.is_some_and(|row| sheet.cell(row, column) == READ_ONLY)
        })?;
        let path = path.into();
        Ok(Self {
            path,
            bytes,
            delimiter,
            sheet,
            headings,
            first_row,
            points_row,
            id_column,
            marks_column,
        })
    }

    /// Finds each student's row, and adds a student for each row that nothing was handed in for.
    /// `site` is the one that the entries came from.
    pub fn enrol(
        &self,
        students: &mut Vec<StudentRecord>,
        site: Option<Site>,
        out_of: f64,
    ) -> Result<GradebookCopy> {
        let (listed, has_worksheet_ids) = self.listed(site);
        let enrolment = Enrolment { listed, site, has_worksheet_ids };
        let mut warnings = enrolment.enrol(students).with_context(|| cannot_use(&self.path))?;
        let (heading, points) = (self.headings.0[self.marks_column].clone(), self.points());
        if let Ok(points) = points.replace(',', ".").parse::<f64>()
            && points != out_of
        {
            warnings.push(format!(
                "`{heading}` is out of {points}, and the rubric is out of {out_of}; the marks are \
                 not scaled."
            ));
        }
        Ok(GradebookCopy {
            sha256: Digest::of(&self.bytes).hex(),
            delimiter: self.delimiter,
            column: self.marks_column,
            heading,
            has_decimal_comma: !points.contains('.')
                && (points.contains(',') || self.delimiter == ';'),
            warnings,
        })
    }

    /// What the marks' column is out of, as the file writes it; empty if it does not say.
    fn points(&self) -> String {
        let of_canvas = self.points_row.map(|row| self.sheet.cell(row, self.marks_column));
        let of_blackboard = self.headings.points(self.marks_column).map(String::from);
        let of_moodle = self.headings.find(&["maximumgrade"]).and_then(|column| {
            self.rows().map(|row| self.sheet.cell(row, column)).find(|cell| !cell.is_empty())
        });
        let mut points = of_canvas.or(of_blackboard).or(of_moodle).unwrap_or_default();
        // A mark has at most two decimals, so what comes before three digits only groups them.
        if let Some(at) = points.find([',', '.'])
            && points[at + 1..].bytes().take_while(u8::is_ascii_digit).count() == 3
        {
            points.remove(at);
        }
        points
    }

    fn rows(&self) -> impl Iterator<Item = usize> {
        (self.first_row..self.sheet.row_count()).filter(|&row| Some(row) != self.points_row)
    }

    /// The people in it, and whether their ids are those of Moodle's grading worksheet.
    fn listed(&self, site: Option<Site>) -> (Vec<Listed>, bool) {
        let (names, status) = (self.headings.names(), self.headings.find(&["status"]));
        let person = |row: usize| {
            let cell = |column: Option<usize>| column.map(|it| self.sheet.cell(row, it));
            Listed {
                row,
                id: cell(self.id_column).unwrap_or_default(),
                names: names.iter().map(|&column| self.sheet.cell(row, column)).collect(),
                mark: self.sheet.cell(row, self.marks_column),
                status: cell(status).unwrap_or_default(),
            }
        };
        let people = self.rows().filter(|&row| self.sheet.row(row) != self.headings.0).map(person);
        // A row with no id is a total or a remark, except where ids are optional.
        let needs_id =
            self.id_column.is_some() && self.id_column != self.headings.find(&["idnumber"]);
        let has_name = |it: &Listed| !it.names.is_empty() && !it.names.contains(&String::new());
        let is_somebody = |it: &Listed| !it.id.is_empty() || !needs_id && has_name(it);
        let mut listed: Vec<_> = people.filter(is_somebody).collect();
        // The worksheet's ids read "Participant 12", in the site's language.
        let label = |it: &Listed| it.id.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned();
        let first = listed.first().map(label).unwrap_or_default();
        let is_worksheet = self.id_column.is_some_and(|column| {
            Some(column) == self.headings.find(&["identifier"])
                || column == 0 && site == Some(Site::Moodle) && first.len() > "ID-".len()
        });
        if is_worksheet {
            listed.iter_mut().for_each(|it| it.id = it.id[label(it).len()..].into());
            listed.retain(|it| !it.id.is_empty());
        }
        (listed, is_worksheet)
    }
}

/// The delimiter under which a row of headings appears, with the sheet and that row.
fn find_headings(bytes: &[u8], choice: ColumnChoice<'_>) -> Result<(char, Sheet, usize)> {
    for delimiter in DELIMITERS {
        let sheet = Sheet::parse(bytes, delimiter)?;
        let mut top = 0..sheet.row_count().min(TOP_ROWS);
        if let Some(row) = top.find(|&row| Headings(sheet.row(row)).are_headings(choice)) {
            return Ok((delimiter, sheet, row));
        }
    }
    match choice.id {
        Some(given) => bail!("it has no column `{given}`, which --id-column names"),
        None => bail!(
            "it has no column of ids, such as Moodle's `Identifier`, Canvas's `ID` or Blackboard's \
             `Username`; name yours with --id-column"
        ),
    }
}

fn cannot_use(path: &Path) -> String {
    format!("cannot use the roster {}", path.display())
}

/// The gradebook that a folder was graded with, if any, with the marks filled in.
pub fn filled_gradebook(record: &Record, marks: &Marks) -> Result<Option<Vec<u8>>> {
    let Some(copy) = record.manifest.grading().and_then(|it| it.gradebook.as_ref()) else {
        return Ok(None);
    };
    let bytes = record.copy(GradebookCopy::FILE, &copy.sha256)?;
    let cells = marks.rows.iter().filter_map(|row| Some((row.student.gradebook_row?, row.mark?)));
    fill(&bytes, copy, cells).map(Some).with_context(|| cannot_use(GradebookCopy::FILE.as_ref()))
}

fn fill(
    bytes: &[u8],
    copy: &GradebookCopy,
    marks: impl Iterator<Item = (usize, f64)>,
) -> Result<Vec<u8>> {
    let point = if copy.has_decimal_comma { "," } else { "." };
    let cells = marks.map(|(row, mark)| (row, mark.to_string().replace('.', point)));
    Sheet::parse(bytes, copy.delimiter)?.filled(copy.column, &cells.collect())
}
