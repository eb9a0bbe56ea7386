//! Pipe tables, as GitHub, Jupyter and Pandoc read them.

use plylab_experiment::record::CHARTS_FOLDER;

use super::table::PasteTable;

pub fn table(table: &PasteTable) -> String {
    let lines: Vec<Vec<String>> = ([&table.header].into_iter().chain(&table.rows))
        .map(|row| row.iter().map(|cell| escaped(cell)).collect())
        .collect();
    let column = |column: usize| {
        let width = lines.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
        (width, table.holds_figures(column))
    };
    let columns: Vec<_> = (0..table.header.len()).map(column).collect();
    let padded = |cells: &Vec<String>| {
        let cells = cells.iter().zip(&columns).map(|(cell, &(width, is_right))| match is_right {
            true => format!("| {cell:>width$} "),
            false => format!("| {cell:<width$} "),
        });
        cells.collect::<String>() + "|\n"
    };
    let dashes = |&(width, is_right): &(usize, bool)| {
        "-".repeat(width - 1) + if is_right { ":" } else { "-" }
    };
    let (header, rule) = (padded(&lines[0]), padded(&columns.iter().map(dashes).collect()));
    let body: String = lines[1..].iter().map(padded).collect();
    format!("{header}{rule}{body}\nTable: {}\n", escaped(&table.caption))
}

/// Each chart's picture and caption, for a report that has the charts' folder beside it.
pub fn figures(captions: &[(&str, &str)]) -> String {
    let figure = |&(name, caption): &(&str, &str)| {
        format!("![{name}]({CHARTS_FOLDER}/{name}.png)\n\nFigure: {}\n", escaped(caption))
    };
    captions.iter().map(figure).collect::<Vec<_>>().join("\n")
}

/// Text that no reader takes for emphasis, a link, HTML, mathematics or the end of a cell.
fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if "\\`*_[]<>|&~$^@".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}
