//! Marks for a class, or for one student.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use plylab_common::text::Writer;
use plylab_experiment::grading::{ColumnChoice, Gradebook};
use plylab_experiment::record::Shard;
use plylab_experiment::{Conditions, Reuse, Rubric, Settings, parse_games, parse_max_games};
use plylab_play::Host;
use plylab_report::gradescope_results;
use serde::Serialize;

use super::options::checked_by;
use super::{Access, Job, JobContext, SearchOptions};
use crate::Played;

/// Give each student a mark, by playing their entry against a rubric's opponents
#[derive(Clone, Debug, clap::Args, Serialize)]
#[command(
    after_help = "Examples:\n  plylab grade export.zip --rubric rubric.toml --roster gradebook.csv\n  \
    plylab grade mine.rhai --rubric rubric.toml"
)]
pub struct GradeRequest {
    /// A course site's export, a folder of submissions, or one student's own file, project or zip
    #[arg(required = true, value_name = "ENTRIES")]
    pub entries: Vec<String>,
    /// The opponents, and the score against each that earns its marks; any flag overrides it
    #[arg(long, value_name = "FILE")]
    pub rubric: PathBuf,
    /// The course site's gradebook, of which upload.csv is a copy with the marks filled in
    #[arg(long, value_name = "FILE.csv")]
    pub roster: Option<PathBuf>,
    /// The roster's column for the marks, if it has several
    #[arg(long, value_name = "NAME", requires = "roster")]
    pub column: Option<String>,
    /// The roster's column of ids, if it is not the site's usual one
    #[arg(long, value_name = "NAME", requires = "roster")]
    pub id_column: Option<String>,
    /// Take ENTRIES as one student's work, and write the mark as Gradescope's results.json
    #[arg(long, value_name = "FILE", conflicts_with_all = ["roster", "shard"])]
    pub gradescope: Option<PathBuf>,
    /// The results folder [default: results/grade, or grade-shard-K-of-N for a shard]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Play only the Kth of N shares of the entries, for `merge` to join
    #[arg(long, value_name = "K/N", value_parser = checked_by(Shard::from_str))]
    pub shard: Option<String>,
    /// Games against each opponent, at the least; even [default: 100]
    #[arg(long, value_name = "N", value_parser = parse_games)]
    pub games: Option<u64>,
    /// The most games, while it cannot be told whether an entry passes [default: 10 × games]
    #[arg(long, value_name = "N", value_parser = parse_max_games)]
    pub max_games: Option<u64>,
    /// Play every game, even those that earlier results already have
    #[arg(long)]
    pub fresh: bool,
    /// Write the students' pages without `check`'s findings and the analysed losses, which is quicker
    #[arg(long)]
    pub no_analysis: bool,
    #[command(flatten)]
    #[serde(flatten)]
    pub search: SearchOptions,
}

impl GradeRequest {
    fn settings(&self, conditions: &Conditions, host: &Host) -> Result<Settings> {
        let mut rubric = Rubric::read(&self.rubric, host)?;
        rubric.settings.apply(conditions)?;
        rubric.override_games(self.games, self.max_games);
        let mut settings = rubric.into_settings()?;
        settings.shard = self.shard.as_deref().map(Shard::from_str).transpose()?;
        settings.reuse = if self.fresh { Reuse::Nothing } else { Reuse::Unchanged };
        settings.grading_mut()?.skips_analysis = self.no_analysis;
        match (&self.gradescope, &self.entries[..]) {
            (Some(_), [folder]) if Path::new(folder).is_dir() => {
                settings.add_student(folder.as_ref(), host)?;
            }
            _ => settings.add_class(&self.entries, host)?,
        }
        Ok(settings)
    }

    fn results_folder(&self, settings: &Settings) -> PathBuf {
        let usual = || super::run::usual_folder("grade", settings.shard);
        self.out.clone().unwrap_or_else(usual)
    }
}

impl Job for GradeRequest {
    type Output = Played;

    fn access(&self, host: &Host) -> Result<Access> {
        let conditions = Conditions { keys: self.search.keys()?, ..Conditions::default() };
        let settings = self.settings(&conditions, host)?;
        let mut access =
            Access::new(&self.results_folder(&settings), &self.search).with_experiment(&settings);
        access.reads.extend(self.roster.clone());
        access.writes.extend(self.gradescope.clone());
        Ok(access)
    }

    fn run(&self, context: &mut JobContext<'_>) -> Result<Played> {
        let lab = context.lab;
        let mut settings = self.settings(&context.overrides(&self.search)?, lab.host)?;
        if let Some(roster) = &self.roster {
            let choice =
                ColumnChoice { marks: self.column.as_deref(), id: self.id_column.as_deref() };
            settings.add_gradebook(Gradebook::read(roster, choice)?)?;
            settings.private.push(roster.clone());
        }
        let entries = self.entries.iter().map(PathBuf::from);
        let writer = Writer::new(settings.files().into_iter().chain(entries));
        if let Some(file) = &self.gradescope {
            let students = settings.grading().map_or(0, |grading| grading.students.len());
            ensure!(students == 1, "--gradescope is for one student, and there are {students}");
            writer.check(file)?;
        }
        let out = self.results_folder(&settings);
        let played = context.play(settings, &out)?;
        if let Some(file) = &self.gradescope {
            let marks = played.summary.marks.as_ref().context("the grading is unfinished")?;
            let results = gradescope_results(&marks.rows[0], marks);
            lab.listener.kept(writer.save(file, format!("{results:#}\n").as_bytes())?);
        }
        lab.with_feedback(played)
    }
}
