//! The spread of a class's marks, and how it did against each opponent.

use plylab_experiment::grading::{Marks, Opponent, PassVerdict};

use crate::chart::{self, Caption, Chart};
use crate::format::{percent, rounded};
use crate::labels::short_names;

/// With more different marks than this, they are counted by tenths of the full mark.
const MOST_MARKS: usize = 16;
const VERDICTS: [(PassVerdict, &str); 4] = [
    (PassVerdict::Pass, "Passed"),
    (PassVerdict::BorderlinePass, "Passed, borderline"),
    (PassVerdict::BorderlineFail, "Failed, borderline"),
    (PassVerdict::Fail, "Failed"),
];

/// `method` says what was played.
pub fn all(marks: &Marks, method: &str) -> Vec<(&'static str, Chart)> {
    let caption = |title: &str, reading: &str| Caption {
        title: title.into(),
        subtitle: format!("{method} {reading}"),
    };
    let title = format!("Marks out of {}", marks.out_of());
    let reading = match marks.rows.len() - marks.given().count() {
        0 => "A student with no entry that plays has 0.".into(),
        withheld => format!(
            "A student with no entry that plays has 0, apart from {withheld} given no mark."
        ),
    };
    let spread = chart::stacks(
        &caption(&title, &reading),
        "Students",
        &["Clear", "Borderline"],
        spread(marks),
    );
    let passes = chart::stacks(
        &caption("Pass rate against each opponent", "Only the entries that played are counted."),
        "Entries",
        &VERDICTS.map(|(_, name)| name),
        verdicts(marks),
    );
    vec![("marks", spread), ("pass-rates", passes)]
}

/// The share of the entries that played which passed against the opponent at this place.
pub fn pass_rate(marks: &Marks, opponent: usize) -> Option<f64> {
    let results = || marks.rows.iter().filter_map(|row| row.results.get(opponent));
    let (passed, played) = (results().filter(|it| it.verdict.passes()).count(), results().count());
    (played > 0).then(|| passed as f64 / played as f64)
}

/// From the highest mark down, how many clear and how many borderline rows have it.
fn spread(marks: &Marks) -> Vec<(String, Vec<f64>)> {
    let mut floors: Vec<f64> = marks.given().collect();
    floors.sort_by(|a, b| b.total_cmp(a));
    floors.dedup();
    let mut labels: Vec<_> = floors.iter().map(f64::to_string).collect();
    if floors.len() > MOST_MARKS {
        let tenth = |tenth: u8| rounded(marks.out_of() * f64::from(tenth) / 10.0, 6);
        floors = (0..10).rev().map(tenth).collect();
        let below = floors.array_windows().map(|[high, low]| format!("{low} to under {high}"));
        labels = [format!("{} or more", floors[0])].into_iter().chain(below).collect();
    }
    let mut counts = vec![vec![0.0; 2]; floors.len()];
    for row in &marks.rows {
        let Some(mark) = row.mark else { continue };
        let bar = floors.partition_point(|&floor| floor > mark);
        counts[bar][usize::from(row.is_borderline)] += 1.0;
    }
    labels.into_iter().zip(counts).collect()
}

fn verdicts(marks: &Marks) -> Vec<(String, Vec<f64>)> {
    let names: Vec<_> = marks.opponents.iter().map(|Opponent { name, .. }| name).collect();
    let bar = |(opponent, name): (usize, String)| {
        let results = || marks.rows.iter().filter_map(|row| row.results.get(opponent));
        let count = |(verdict, _)| results().filter(|it| it.verdict == verdict).count() as f64;
        let rate = pass_rate(marks, opponent).map(|rate| format!(": {}", percent(rate)));
        (name + &*rate.unwrap_or_default(), VERDICTS.map(count).into())
    };
    short_names(&names).into_iter().enumerate().map(bar).collect()
}
