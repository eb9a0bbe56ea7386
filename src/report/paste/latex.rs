//! Tables and figures for LaTeX. A table needs no package but booktabs, and fits an article's page.

use plylab_experiment::record::CHARTS_FOLDER;

use super::table::PasteTable;

/// The line of a 10-point article, in points.
const LINE_WIDTH: f64 = 345.0;
/// What `\tabcolsep` is set to, on each side of a column.
const PADDING: f64 = 4.0;
/// Sizes of type from the largest, each with the width of its digits. Letters are about as wide.
const SIZES: [(&str, f64); 3] = [("small", 4.7), ("footnotesize", 4.3), ("scriptsize", 4.0)];
/// A longer cell is set as a paragraph.
const LONGEST_CELL: usize = 34;
const LINES_ON_A_PAGE: usize = 40;

/// The letters of Europe that pdfLaTeX has only in its T1 encoding, and those that it lacks.
const ONLY_IN_T1: &str = "«»ÐðÞþĄąĐđĘęĮįŊŋŲų";
const LACKING: &str = "ĦħĸĿŀŉŦŧſ";
/// Only XeLaTeX and LuaLaTeX define this.
const IF_UNICODE: &str = r"\ifdefined\Umathcode";

/// One that is too long or too wide for a page goes on in further `table`s.
pub fn table(table: &PasteTable) -> String {
    let all: Vec<_> = (0..table.header.len()).collect();
    let fitting = SIZES.into_iter().find(|&(_, digit)| width(table, &all, digit) <= LINE_WIDTH);
    let (size, digit) = fitting.unwrap_or(SIZES[1]);
    let mut floats = Vec::new();
    for columns in groups(table, digit) {
        let longest = columns.iter().map(|&column| longest_cell(table, column)).fold(1, usize::max);
        for rows in table.rows.chunks((LINES_ON_A_PAGE / longest.div_ceil(LONGEST_CELL)).max(1)) {
            let caption = match floats.len() {
                0 => {
                    format!("\\caption{{{}}}\\label{{tab:{}}}", escaped(&table.caption), table.name)
                }
                _ => format!("\\caption{{Table~\\ref{{tab:{}}}, continued.}}", table.name),
            };
            floats.push(format!(
                "\\begin{{table}}[htbp]\n\\centering\n{caption}\n\\smallskip\n\
                 \\{size}\\setlength{{\\tabcolsep}}{{{PADDING}pt}}\n{}\\end{{table}}\n",
                tabular(table, &columns, rows)
            ));
        }
    }
    with_needs("booktabs", &floats)
}

/// Each chart's picture and caption, for a report that has the charts' folder beside it.
pub fn figures(captions: &[(&str, &str)]) -> String {
    let figure = |&(name, caption): &(&str, &str)| {
        format!(
            "\\begin{{figure}}[htbp]\n\\centering\n\
             \\includegraphics[width=\\linewidth,height=0.7\\textheight,keepaspectratio]\
             {{{CHARTS_FOLDER}/{name}.png}}\n\\caption{{{}}}\\label{{fig:{name}}}\n\\end{{figure}}\n",
            escaped(caption)
        )
    };
    with_needs("graphicx", &captions.iter().map(figure).collect::<Vec<_>>())
}

fn with_needs(package: &str, floats: &[String]) -> String {
    let (mut needs, body) = (format!("% Needs \\usepackage{{{package}}}.\n"), floats.join("\n"));
    if body.contains(IF_UNICODE) {
        needs += "% pdfLaTeX prints a ? for each letter that it lacks. To show them all, use XeLaTeX\n\
                  % or LuaLaTeX, with a font that has them.\n";
    }
    needs + body.as_str()
}

fn longest_cell(table: &PasteTable, column: usize) -> usize {
    table.cells(column).map(|cell| cell.chars().count()).max().unwrap_or(0)
}

/// The letters that a column has room for. Its heading is broken to match.
fn letters(table: &PasteTable, column: usize) -> usize {
    let words = table.header[column].split(' ').map(|word| word.chars().count());
    words.fold(longest_cell(table, column).min(LONGEST_CELL), usize::max)
}

fn width(table: &PasteTable, columns: &[usize], digit: f64) -> f64 {
    columns.iter().map(|&column| letters(table, column) as f64 * digit + 2.0 * PADDING).sum()
}

/// The columns in groups that each fit a line. Every group starts with the key columns.
fn groups(table: &PasteTable, digit: f64) -> Vec<Vec<usize>> {
    let keys: Vec<_> = (0..table.key_columns).collect();
    let (mut groups, mut group) = (Vec::new(), keys.clone());
    for column in keys.len()..table.header.len() {
        let would_be = width(table, &group, digit) + width(table, &[column], digit);
        if would_be > LINE_WIDTH && group.len() > keys.len() {
            groups.push(std::mem::replace(&mut group, keys.clone()));
        }
        group.push(column);
    }
    groups.push(group);
    groups
}

fn tabular(table: &PasteTable, columns: &[usize], rows: &[Vec<String>]) -> String {
    let align = |column: usize| if table.holds_figures(column) { "r" } else { "l" };
    let heading = |&column: &usize| match &stacked(&table.header[column], letters(table, column))[..]
    {
        [line] => line.clone(),
        lines => format!(
            "\\begin{{tabular}}[b]{{@{{}}{}@{{}}}}{}\\end{{tabular}}",
            align(column),
            lines.join("\\\\")
        ),
    };
    let line = |cells: Vec<String>| cells.join(" & ") + " \\\\\n";
    let row = |row: &Vec<String>| line(columns.iter().map(|&column| cell(&row[column])).collect());
    format!(
        "\\begin{{tabular}}{{{}}}\n\\toprule\n{}\\midrule\n{}\\bottomrule\n\\end{{tabular}}\n",
        columns.iter().copied().map(align).collect::<String>(),
        line(columns.iter().map(heading).collect()),
        rows.iter().map(row).collect::<String>(),
    )
}

fn cell(text: &str) -> String {
    if text.chars().count() <= LONGEST_CELL {
        return escaped(text);
    }
    // A FEN has no spaces to break at.
    let text = escaped(text).replace(',', r",\allowbreak{}");
    format!("\\parbox[t]{{{}em}}{{\\raggedright {text}\\strut}}", LONGEST_CELL / 2)
}

/// A heading as escaped lines of at most so many letters.
fn stacked(heading: &str, letters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in heading.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < letters => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.into()),
        }
    }
    lines.iter().map(|line| escaped(line)).collect()
}

/// Text that stays text, and that stops none of pdfLaTeX, XeLaTeX and LuaLaTeX.
fn escaped(text: &str) -> String {
    let (mut escaped, mut letters) = (String::new(), text.chars().peekable());
    while let Some(letter) = letters.next() {
        escaped += &match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
            // At the start of a row these would be read as options of the line before.
            '[' | '*' | '(' if escaped.is_empty() => format!("{{{letter}}}"),
            // Two in a row would become a dash, or a double quote.
            '-' | '\'' | ',' if letters.peek() == Some(&letter) => format!("{letter}{{}}"),
            _ if let Some(command) = command(letter) => command.into(),
            _ if ONLY_IN_T1.contains(letter) => format!(
                "{IF_UNICODE}{{}}{letter}\\else{{\\fontencoding{{T1}}\\selectfont {letter}}}\\fi{{}}"
            ),
            _ if is_in_pdflatex(letter) => letter.into(),
            _ => {
                let mut run = String::from(letter);
                let is_lacking = |&next: &char| !is_in_pdflatex(next) && command(next).is_none();
                run.extend(std::iter::from_fn(|| letters.next_if(is_lacking)));
                format!("{IF_UNICODE}{{}}{run}\\else{}\\fi{{}}", "?".repeat(run.chars().count()))
            }
        };
    }
    escaped
}

fn is_in_pdflatex(letter: char) -> bool {
    matches!(letter, ' '..='~' | '\u{a0}'..='\u{17f}' | 'Ș'..='ț') && !LACKING.contains(letter)
}

fn command(letter: char) -> Option<&'static str> {
    Some(match letter {
        '\\' => r"\textbackslash{}",
        '~' => r"\textasciitilde{}",
        '^' => r"\textasciicircum{}",
        '<' => r"\textless{}",
        '>' => r"\textgreater{}",
        '|' => r"\textbar{}",
        '"' => r"\texttt{\char34}",
        '`' => r"\textasciigrave{}",
        '−' => "$-$",
        '×' => r"$\times$",
        '√' => r"$\surd$",
        'µ' => r"$\mu$",
        '–' => "--",
        '—' => "---{}",
        '…' => r"\dots{}",
        '‘' => "{`}",
        '’' => "{'}",
        '“' => "{``}",
        '”' => "{''}",
        _ => return None,
    })
}
