//! What any page may show, as the values that the macros of `parts.html` take.

use anyhow::Result;
use minijinja::{Value, context};
use plylab_common::text::escape;

use crate::answer::{Answer, AnswerTable, Exhibit, Picture};
use crate::chart::Chart;
use crate::paste::{PasteTable, as_latex, as_markdown};
use crate::viewer::PictureView;

pub fn lines(texts: &[String]) -> Value {
    texts.iter().map(|text| escape::line(text)).collect()
}

pub fn answer(answer: &Answer) -> Result<Value> {
    Ok(context! {
        title => escape::line(&answer.title),
        sentences => lines(&answer.sentences),
        warnings => lines(&answer.warnings),
        table => table(&answer.table),
        exhibits => answer.exhibits.iter().map(exhibit).collect::<Result<Value>>()?,
        charts => answer.charts.iter().map(chart).collect::<Result<Value>>()?,
    })
}

pub fn table(AnswerTable { header, rows }: &AnswerTable) -> Value {
    let rows: Value = rows.iter().map(|row| lines(row)).collect();
    context! { header => header.iter().copied().collect::<Value>(), rows }
}

pub fn exhibit(exhibit: &Exhibit) -> Result<Value> {
    let picture = |picture: &Picture| Ok(serde_json::to_string(&PictureView::new(picture)?)?);
    Ok(context! {
        heading => escape::line(&exhibit.heading),
        sentences => lines(&exhibit.sentences),
        pictures => exhibit.pictures.iter().map(picture).collect::<Result<Value>>()?,
        table => exhibit.table.as_ref().map(table),
        code => escape::terminal(exhibit.code.trim_end()),
        link => exhibit.link.map(|(game, ply)| format!("#game={game}&ply={ply}")),
    })
}

pub fn chart((name, Chart { wide, narrow, caption }): &(&str, Chart)) -> Result<Value> {
    let narrow = narrow.as_ref().map(|figure| figure.svg()).transpose()?;
    Ok(context! {
        name => *name,
        caption,
        wide => Value::from_safe_string(wide.svg()?),
        narrow => narrow.map(Value::from_safe_string),
    })
}

pub fn pasted(tables: &[PasteTable]) -> Value {
    let both = |table: &PasteTable| {
        context! { name => table.name, markdown => as_markdown(table), latex => as_latex(table) }
    };
    tables.iter().map(both).collect()
}

/// An error as a terminal shows it. A line of source and its caret must not wrap, or they would
/// part. The other lines may.
pub fn excerpt(error: &str) -> Value {
    let line = |text: &str| {
        let after_number = text.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit());
        context! { text, wraps => !after_number.starts_with('|') }
    };
    escape::terminal(error).lines().map(line).collect()
}
