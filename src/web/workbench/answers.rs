//! What a job found, in the report's own sentences, tables and charts.

use anyhow::Result;
use plylab_experiment::record::AdvisedIdea;
use plylab_report::chart::Chart;
use plylab_report::viewer::PictureView;
use plylab_report::{Answer, AnswerTable, Exhibit, Picture};
use serde::Serialize;

use super::bench::Choices;
use super::runs::RunPlayer;
use crate::web::wording::in_page_terms;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownAnswer {
    title: String,
    sentences: Vec<String>,
    warnings: Vec<String>,
    table: ShownTable,
    charts: Vec<ShownChart>,
    pub exhibits: Vec<ShownExhibit>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownTable {
    header: Vec<&'static str>,
    rows: Vec<Vec<String>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownChart {
    /// For the file that it is saved as.
    pub name: String,
    pub svg: String,
    pub caption: String,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownExhibit {
    heading: String,
    sentences: Vec<String>,
    pictures: Vec<ShownPicture>,
    table: Option<ShownTable>,
    code: String,
    /// The idea whose code this is.
    idea: Option<String>,
    /// The script that made the mistake which it shows, and the depth that it searched to.
    pub player: Option<RunPlayer>,
    pub depth: Option<u32>,
}

/// A picture, with what it takes to put it on the board beside the code.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ShownPicture {
    view: PictureView,
    choices: Choices,
    fen: String,
}

impl ShownAnswer {
    pub fn new(answer: &Answer, ideas: &[AdvisedIdea]) -> Result<Self> {
        let (charts, exhibits) = (answer.charts.iter(), answer.exhibits.iter());
        Ok(Self {
            title: answer.title.clone(),
            sentences: reworded(&answer.sentences),
            warnings: reworded(&answer.warnings),
            table: table(&answer.table),
            charts: charts
                .map(|(name, chart)| ShownChart::new(name, chart))
                .collect::<Result<_>>()?,
            exhibits: exhibits.map(|each| exhibit(each, ideas)).collect::<Result<_>>()?,
        })
    }
}

impl ShownChart {
    pub fn new(name: &str, chart: &Chart) -> Result<Self> {
        Ok(Self { name: name.into(), svg: chart.wide.svg()?, caption: chart.caption.clone() })
    }
}

pub fn reworded(sentences: &[String]) -> Vec<String> {
    sentences.iter().map(|sentence| in_page_terms(sentence)).collect()
}

fn table(AnswerTable { header, rows }: &AnswerTable) -> ShownTable {
    ShownTable { header: header.to_vec(), rows: rows.clone() }
}

fn exhibit(exhibit: &Exhibit, ideas: &[AdvisedIdea]) -> Result<ShownExhibit> {
    Ok(ShownExhibit {
        heading: exhibit.heading.clone(),
        sentences: reworded(&exhibit.sentences),
        pictures: exhibit.pictures.iter().map(picture).collect::<Result<_>>()?,
        table: exhibit.table.as_ref().map(table),
        // A position's code is the command that ranks its moves, which the board does here.
        code: if exhibit.pictures.is_empty() { exhibit.code.clone() } else { String::new() },
        idea: ideas.iter().find(|idea| idea.code == exhibit.code).map(|idea| idea.idea.clone()),
        player: None,
        depth: None,
    })
}

fn picture(picture @ Picture { rules, fen, .. }: &Picture) -> Result<ShownPicture> {
    let choices = Choices { game: rules.kind(), size: rules.geometry().size(), depth: None };
    Ok(ShownPicture { view: PictureView::new(picture)?, choices, fen: fen.clone() })
}
