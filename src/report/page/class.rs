//! The instructor's page of a graded folder. It holds no games but those that `analyse` has judged,
//! so it stays small in any class.

use std::collections::HashMap;

use anyhow::Result;
use minijinja::{Value, context};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use plylab_common::limits;
use plylab_common::text::{counted, escape, grouped};
use plylab_engine::rules::Playout;
use plylab_experiment::Outputs;
use plylab_experiment::grading::{Marks, Opponent, OpponentResult, StudentMarks, as_percent};
use plylab_experiment::record::{FEEDBACK_FOLDER, GameRecord, Grading, PAGE_FILE, SameProgram};
use plylab_learning::analysis::Analysis;

use super::templates::Templates;
use super::{games, parts, settings};
use crate::answer::Answer;
use crate::chart::Chart;
use crate::feedback::page_stems;
use crate::format::{mark_text, percent, rounded};
use crate::grades::charts::pass_rate;
use crate::grades::problems::{self, ProblemCause, SharedProblem};
use crate::paste::PasteTable;
use crate::summary::{Audience, Summary};

pub fn write(
    outputs: Outputs<'_>,
    summary: &Summary,
    grading: &Grading,
    (charts, tables): (&[(&str, Chart)], &[PasteTable]),
    (analysed, mut games): (Option<&Answer>, Vec<(&GameRecord, &Playout)>),
) -> Result<()> {
    let manifest = &summary.manifest;
    let on_show = summary.analysis.as_ref().map(Analysis::on_show).unwrap_or_default();
    games.retain(|(game, _)| on_show.contains(&game.fixture.game));
    let run = (!games.is_empty()).then(|| games::json(summary, &games, None)).transpose()?;
    let class = summary.marks.as_ref().map(|marks| ClassPage::new(summary, grading, marks).all());
    let (warnings, more_warnings) = first_few(&manifest.warnings);
    let unmatched = grading.gradebook.iter().flat_map(|gradebook| &gradebook.warnings);
    let page = context! {
        title => escape::line(&manifest.title),
        kind => "marks",
        is_anonymous => summary.audience == Audience::Public,
        size => counted(grading.students.len() as u64, "student"),
        scope => escape::line(&summary.scope()),
        notes => parts::lines(&summary.notes()),
        unmatched => unmatched.map(|text| escape::line(text)).collect::<Value>(),
        class,
        charts => charts.iter().map(parts::chart).collect::<Result<Value>>()?,
        pasted => parts::pasted(tables),
        analysis => analysed.map(parts::answer).transpose()?,
        run => run.map(Value::from_safe_string),
        warnings => parts::lines(warnings),
        more_warnings,
        settings => settings::of_run(manifest),
        version => escape::line(&manifest.version),
    };
    outputs.save(PAGE_FILE, Templates::new()?.render("class.html", page)?.as_bytes())
}

/// As many as a list on the page takes, and how many more there are, if any.
fn first_few<T>(all: &[T]) -> (&[T], Option<String>) {
    let (shown, rest) = all.split_at(all.len().min(limits::PAGE_LIST));
    (shown, (!rest.is_empty()).then(|| grouped(rest.len() as u64)))
}

struct ClassPage<'a> {
    summary: &'a Summary,
    grading: &'a Grading,
    marks: &'a Marks,
    /// Each student's name, with a link to their page.
    students: Vec<Value>,
    /// The row of each player that is a student's, by its name.
    rows: HashMap<&'a str, usize>,
}

impl<'a> ClassPage<'a> {
    fn new(summary: &'a Summary, grading: &'a Grading, marks: &'a Marks) -> Self {
        let student = |(label, stem): (&String, String)| {
            let stem = utf8_percent_encode(&stem, NON_ALPHANUMERIC).to_string().replace("%5F", "_");
            // An encoded name needs no escaping, which would triple its slash.
            let link = Value::from_safe_string(format!("{FEEDBACK_FOLDER}/{stem}.html"));
            let link = (summary.audience == Audience::Owner).then_some(link);
            context! { name => escape::line(label), link }
        };
        let students =
            grading.labels().iter().zip(page_stems(&grading.students)).map(student).collect();
        let players = grading.students.iter().zip(0..);
        let rows =
            players.filter_map(|(it, row)| Some((summary.name(it.player()?), row))).collect();
        Self { summary, grading, marks, students, rows }
    }

    fn all(&self) -> Value {
        let marks = self.marks;
        let rows = || marks.rows.iter().zip(&self.students);
        let borderline: Vec<_> = rows().filter(|(row, _)| row.is_borderline).collect();
        let (borderline, more_borderline) = first_few(&borderline);
        let doubt = |(row, student): &(&StudentMarks, &Value)| {
            let reasons = parts::lines(&row.reasons);
            context! { student => (*student).clone(), mark => mark_text(row.mark), reasons }
        };
        let problems = problems::by_cause(marks).into_iter();
        context! {
            finding => self.finding(),
            rule => marks.rule.as_str(),
            opponents => marks.opponents.iter().enumerate().map(|it| self.opponent(it)).collect::<Value>(),
            problems => problems.map(|(cause, all)| self.cause(cause, &all)).collect::<Value>(),
            borderline => borderline.iter().map(doubt).collect::<Value>(),
            more_borderline,
            copies => self.grading.same_programs.iter().map(|it| self.copies(it)).collect::<Value>(),
            has_ids => marks.rows.iter().any(|row| row.student.id.is_some()),
            rows => rows().map(|(row, student)| self.row(row, student)).collect::<Value>(),
        }
    }

    fn finding(&self) -> String {
        let (rows, out_of) = (&self.marks.rows, self.marks.out_of());
        let mut all: Vec<f64> = self.marks.given().collect();
        all.sort_by(f64::total_cmp);
        let count = all.len();
        match all[..] {
            [] => "There are no students.".into(),
            [only] if rows.len() > 1 => format!("The only mark is {only} out of {out_of}."),
            [only] => format!("The mark is {only} out of {out_of}."),
            _ => format!(
                "The mean mark is {} out of {out_of}, and the median is {}. Of the {} marks, {} \
                 borderline.",
                rounded(self.marks.mean(), 1),
                rounded(all[(count - 1) / 2].midpoint(all[count / 2]), 2),
                grouped(count as u64),
                match rows.iter().filter(|row| row.is_borderline).count() {
                    0 => "none is".into(),
                    1 => "1 is".into(),
                    many => format!("{} are", grouped(many as u64)),
                }
            ),
        }
    }

    fn opponent(&self, (place, Opponent { name, pass, marks }): (usize, &Opponent)) -> Value {
        let count = |test: fn(&OpponentResult) -> bool| {
            let results = self.marks.rows.iter().filter_map(|row| row.results.get(place));
            grouped(results.filter(|result| test(result)).count() as u64)
        };
        let player = &self.summary.manifest.variants[0].players[place];
        context! {
            name => escape::line(name),
            settings => escape::line(&player.settings()),
            pass => as_percent(*pass),
            marks => marks.to_string(),
            rate => pass_rate(self.marks, place).map(percent),
            passed => count(|result| result.verdict.passes()),
            failed => count(|result| !result.verdict.passes()),
            borderline => count(|result| result.verdict.is_borderline()),
        }
    }

    fn cause(&self, cause: ProblemCause, problems: &[SharedProblem]) -> Value {
        let problem = |SharedProblem { message, students }: &SharedProblem| {
            let student = |(row, share): &(usize, Option<String>)| {
                context! { student => self.students[*row].clone(), share => share.clone() }
            };
            // A published record has only a stand-in for each message.
            let message = if self.summary.audience == Audience::Owner { message } else { "" };
            let students = students.iter().map(student).collect::<Value>();
            context! { message => escape::line(message), students }
        };
        let students = problems.iter().map(|problem| problem.students.len() as u64).sum();
        let (problems, more) = first_few(problems);
        context! {
            heading => cause.heading(),
            size => counted(students, "student"),
            is_long => students > 20,
            problems => problems.iter().map(problem).collect::<Value>(),
            more,
        }
    }

    fn copies(&self, group: &SameProgram) -> Value {
        let student = |name: &String| Some(self.students[*self.rows.get(&**name)?].clone());
        context! {
            students => group.entries.iter().filter_map(student).collect::<Value>(),
            predicate => escape::line(&group.predicate()),
            is_weak => group.could_be_chance,
        }
    }

    fn row(&self, row: &StudentMarks, student: &Value) -> Value {
        let score = |place: usize| {
            let result = row.results.get(place)?;
            let passes = result.verdict.passes();
            Some(context! { text => as_percent(result.score.value), passes })
        };
        let tags = [
            (row.student.player().is_none(), "did not play"),
            (row.mark.is_none(), "no mark"),
            (row.is_borderline, "borderline"),
            (row.student.is_known_to_be_late(), "late"),
            (
                self.grading.gradebook.is_some() && row.student.gradebook_row.is_none(),
                "not uploaded",
            ),
        ];
        context! {
            student => student.clone(),
            id => escape::line(row.student.id.as_deref().unwrap_or_default()),
            mark => mark_text(row.mark),
            scores => (0..self.marks.opponents.len()).map(score).collect::<Value>(),
            tags => tags.into_iter().filter(|tag| tag.0).map(|tag| tag.1).collect::<Value>(),
        }
    }
}
