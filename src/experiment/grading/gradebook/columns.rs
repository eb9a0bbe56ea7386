//! What the columns of a gradebook are, by the headings that the course sites give them.
//!
//! | file | id | names | a column of marks |
//! |---|---|---|---|
//! | Moodle's grading worksheet | `Identifier` | `Full name` | `Grade` |
//! | Moodle's gradebook | `ID number` | `First name`, `Last name` | `Assignment: Lab (Real)` |
//! | Canvas | `ID` | `Student` | `Lab (4711)` |
//! | Blackboard | `Username` | `Last Name`, `First Name` | `Lab [Total Pts: 100 Score] \|4711` |

use anyhow::{Result, bail, ensure};

/// The first of these that a file has is its id.
const IDS: [&str; 5] = ["identifier", "id", "idnumber", "username", "studentid"];
const WHOLE_NAMES: [&str; 4] = ["fullname", "student", "name", "studentname"];
const FIRST_NAMES: [&str; 2] = ["firstname", "givenname"];
const LAST_NAMES: [&str; 3] = ["lastname", "surname", "familyname"];
const MARKS: [&str; 5] = ["grade", "mark", "marks", "score", "points"];
const BLACKBOARD_POINTS: &str = "[Total Pts:";

/// The headings that the user gave, in place of those that the sites use.
#[derive(Clone, Copy, Default)]
pub struct ColumnChoice<'a> {
    pub marks: Option<&'a str>,
    pub id: Option<&'a str>,
}

pub struct Headings(pub Vec<String>);

/// Lower case, with only letters and digits.
pub fn squashed(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Headings {
    /// The first column with the first of these squashed headings that any has.
    pub fn find(&self, wanted: &[&str]) -> Option<usize> {
        wanted.iter().find_map(|&wanted| self.0.iter().position(|it| squashed(it) == wanted))
    }

    /// The columns that make up a name, the first name first.
    pub fn names(&self) -> Vec<usize> {
        match (self.find(&FIRST_NAMES), self.find(&LAST_NAMES)) {
            (Some(first), Some(last)) => vec![first, last],
            _ => Vec::from_iter(self.find(&WHOLE_NAMES)),
        }
    }

    pub fn id(&self, choice: ColumnChoice<'_>) -> Option<usize> {
        match choice.id {
            Some(given) => self.0.iter().position(|it| it.to_lowercase() == given.to_lowercase()),
            None => self.find(&IDS),
        }
    }

    /// Whether this row is the headings, and not a title above them.
    pub fn are_headings(&self, choice: ColumnChoice<'_>) -> bool {
        let has_names = choice.id.is_none() && !self.names().is_empty();
        self.0.len() > 1 && (self.id(choice).is_some() || has_names)
    }

    /// The column for the marks. `is_fixed` says which ones must not be written.
    pub fn marks(&self, given: Option<&str>, is_fixed: impl Fn(usize) -> bool) -> Result<usize> {
        let those = |test: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.0.len()).filter(|&column| test(&self.0[column])).collect()
        };
        let mut likely = those(&|heading| title(heading).is_some());
        likely.retain(|&column| !is_fixed(column));
        let Some(given) = given.map(str::trim) else {
            return match likely[..] {
                [only] => Ok(only),
                [] => {
                    bail!("no column looks like one for marks; {}", self.offer(&those(&|_| true)))
                }
                _ => bail!("it has several columns for marks; {}", self.offer(&likely)),
            };
        };
        let is_given = |text: &str| text.to_lowercase() == given.to_lowercase();
        let by_title = |heading: &str| {
            title(heading).is_some_and(|title| {
                is_given(title) || title.split_once(": ").is_some_and(|(_kind, it)| is_given(it))
            })
        };
        let ways = [those(&|heading| heading == given), those(&is_given), those(&by_title)];
        match ways.iter().map(Vec::as_slice).find(|found| !found.is_empty()) {
            Some(&[only]) => {
                ensure!(!is_fixed(only), "its column `{}` cannot take marks", self.0[only]);
                Ok(only)
            }
            Some(found) => bail!("it has several columns called `{given}`; {}", self.offer(found)),
            None => {
                let offered = if likely.is_empty() { those(&|_| true) } else { likely };
                bail!("it has no column `{given}`; {}", self.offer(&offered))
            }
        }
    }

    fn offer(&self, columns: &[usize]) -> String {
        let lines = columns.iter().map(|&column| format!("\n  {}", self.0[column]));
        format!("give --column with one of these:{}", lines.collect::<String>())
    }

    /// What Blackboard says that a column is out of.
    pub fn points(&self, column: usize) -> Option<&str> {
        let (_, points) = self.0[column].split_once(BLACKBOARD_POINTS)?;
        points.split([' ', ']']).find(|word| !word.is_empty())
    }
}

/// An assignment's own title, if this is the heading of a column for its marks.
fn title(heading: &str) -> Option<&str> {
    if let Some((title, points)) = heading.split_once(BLACKBOARD_POINTS) {
        // Blackboard's totals are out of "up to" so many points.
        return (!points.contains("up to")).then(|| title.trim());
    }
    let bracketed = heading.strip_suffix(')').and_then(|heading| heading.rsplit_once(" ("));
    match bracketed {
        Some((title, "Real")) => {
            (title.contains(": ") || !title.ends_with(" total")).then_some(title)
        }
        Some((title, id)) => id.parse::<u64>().is_ok().then_some(title),
        None => MARKS.contains(&&*squashed(heading)).then_some(heading),
    }
}
