//! Finds the `{` whose `}` was left out. A parser pairs it with the `}` of the block around it, and
//! so complains far away; the indentation shows what the author meant.

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Rhai,
    Java,
}

pub struct UnclosedBrace {
    pub offset: usize,
    /// Lines count from 1.
    pub line: usize,
    /// The first later line that is indented no further than the block's heading.
    ends_before: Option<usize>,
}

impl UnclosedBrace {
    pub const MESSAGE: &str = "a `}` is missing: this `{` seems never to be closed";

    /// None unless the text has more `{` than `}`.
    pub fn find(text: &str, dialect: Dialect) -> Option<Self> {
        let symbols = symbols(text, dialect)?;
        let blocks = blocks(&symbols);
        let mut culprit = blocks.iter().rposition(|block| block.closer.is_none())?;
        // A block comes before those inside it, so one pass follows the `}` all the way in.
        for (place, block) in blocks.iter().enumerate() {
            if block.parent == Some(culprit) && block.has_closer_of(&blocks[culprit]) {
                culprit = place;
            }
        }
        let Block { opener, indent, .. } = blocks[culprit];
        let mut later = symbols.iter().filter(|symbol| symbol.line > opener.line);
        let ends_before = later.find(|symbol| symbol.indent <= indent).map(|symbol| symbol.line);
        Some(Self { offset: opener.offset, line: opener.line, ends_before })
    }

    pub fn help(&self) -> String {
        match self.ends_before {
            Some(line) => format!("by the indentation, its `}}` belongs before line {line}"),
            None => "add a `}` where the block ends".to_owned(),
        }
    }
}

/// A character of the code, or the first of a string.
#[derive(Clone, Copy)]
struct Symbol {
    character: char,
    offset: usize,
    line: usize,
    /// That of its line.
    indent: usize,
}

/// Braces as a parser would pair them.
struct Block {
    opener: Symbol,
    closer: Option<Symbol>,
    /// The least of its heading's lines, which are those since the last `;` or brace.
    indent: usize,
    parent: Option<usize>,
}

impl Block {
    /// One column is no level: it is what deleting the `}` of `} else {` leaves.
    fn has_closer_of(&self, parent: &Self) -> bool {
        self.closer.is_some_and(|it| it.indent + 1 < self.indent && it.indent <= parent.indent)
    }
}

/// In the order in which they open.
fn blocks(symbols: &[Symbol]) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let mut indent = usize::MAX;
    for &symbol in symbols {
        indent = indent.min(symbol.indent);
        match symbol.character {
            '{' => {
                blocks.push(Block {
                    opener: symbol,
                    closer: None,
                    indent,
                    parent: open.last().copied(),
                });
                open.push(blocks.len() - 1);
            }
            '}' => {
                if let Some(place) = open.pop() {
                    blocks[place].closer = Some(symbol);
                }
            }
            ';' => {}
            _ => continue,
        }
        indent = usize::MAX;
    }
    blocks
}

/// None if it is unsure what is code, as when a string or a comment never ends.
fn symbols(text: &str, dialect: Dialect) -> Option<Vec<Symbol>> {
    // Java reads a Unicode escape as its character, which may be a brace or a quote.
    if dialect == Dialect::Java && text.contains("\\u") {
        return None;
    }
    let mut symbols = Vec::new();
    let mut skipped_until = 0;
    let mut line_start = 0;
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        let margin = content.chars().take_while(|c| c.is_whitespace());
        let indent =
            margin.fold(0, |width, c| if c == '\t' { width / 4 * 4 + 4 } else { width + 1 });
        for (column, character) in content.char_indices() {
            let offset = line_start + column;
            if offset < skipped_until || character.is_whitespace() {
                continue;
            }
            let rest = &text[offset..];
            if rest.starts_with("//") {
                break;
            } else if rest.starts_with("/*") {
                skipped_until = offset + comment_length(rest, dialect)?;
            } else {
                symbols.push(Symbol { character, offset, line, indent });
                skipped_until = offset + string_length(rest, dialect)?;
            }
        }
        line_start += content.len();
    }
    Some(symbols)
}

/// Of the `/* */` comment that `text` starts with. Rhai's can nest.
fn comment_length(text: &str, dialect: Dialect) -> Option<usize> {
    let mut depth = 1;
    let mut length = 2;
    while depth > 0 {
        match text.as_bytes().get(length..length + 2)? {
            b"*/" => depth -= 1,
            b"/*" if dialect == Dialect::Rhai => depth += 1,
            _ => {
                length += 1;
                continue;
            }
        }
        length += 2;
    }
    Some(length)
}

/// Of the string or character that `text` starts with, or 0 if it starts with neither.
fn string_length(text: &str, dialect: Dialect) -> Option<usize> {
    let until = |start: usize, end: &str| Some(start + text[start..].find(end)? + end.len());
    match (dialect, text.as_bytes()) {
        (Dialect::Java, [b'"', b'"', b'"', ..]) => until(3, "\"\"\""),
        (Dialect::Rhai, [b'`', ..]) => until(1, "`"),
        (Dialect::Rhai, [b'#', b'#' | b'"', ..]) => {
            let hashes = text.bytes().take_while(|&byte| byte == b'#').count();
            until(hashes, &format!("\"{}", &text[..hashes]))
        }
        (_, [quote @ (b'"' | b'\''), rest @ ..]) => {
            let mut is_escaped = false;
            let end = rest.iter().position(|byte| {
                let is_end = !is_escaped && [quote, &b'\n'].contains(&byte);
                is_escaped = !is_escaped && *byte == b'\\';
                is_end
            })?;
            (rest[end] == *quote).then_some(end + 2)
        }
        _ => Some(0),
    }
}
