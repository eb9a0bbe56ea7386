//! Cuts a program into tokens, and those into its functions and constants. Comments and spacing
//! are dropped. Any text will do, whether or not it is a valid program.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Language {
    Rhai,
    Java,
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SourceToken<'a> {
    Word(&'a str),
    Number(&'a str),
    /// A string. What it says is dropped, since it is mostly a term's name or a message.
    Text,
    Symbol(char),
}

/// Java's words that can be added, dropped or reordered without changing what a program does.
const MODIFIERS: [&str; 5] = ["public", "private", "protected", "static", "final"];
/// The words that open a block in Python, and those of them that go on with the statement above.
const OPENERS: [&str; 7] = ["if", "for", "while", "def", "class", "try", "with"];
const CONTINUERS: [&str; 4] = ["else", "elif", "except", "finally"];

/// The program's top-level items: in Java, the members of its classes. Imports are left out.
pub fn items(text: &str, language: Language) -> Vec<Vec<SourceToken<'_>>> {
    let lines = Scanner { rest: text, language }.lines();
    let mut items = match language {
        Language::Python => by_indentation(lines),
        _ => by_braces(lines.into_iter().flat_map(|line| line.tokens), language),
    };
    items.retain(|item| match item[..] {
        [] | [SourceToken::Symbol(_)] | [SourceToken::Word("import"), ..] => false,
        [SourceToken::Word("package"), ..] => language != Language::Java,
        [SourceToken::Word("from"), ..] => language != Language::Python,
        _ => true,
    });
    items
}

fn by_braces<'a>(
    tokens: impl Iterator<Item = SourceToken<'a>>,
    language: Language,
) -> Vec<Vec<SourceToken<'a>>> {
    let is_java = language == Language::Java;
    let (mut items, mut item, mut depth) = (Vec::new(), Vec::new(), 0_usize);
    for token in tokens {
        match token {
            SourceToken::Word(word) if is_java && MODIFIERS.contains(&word) => continue,
            SourceToken::Symbol('{') => depth += 1,
            SourceToken::Symbol('}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        item.push(token);
        if depth <= usize::from(is_java) && matches!(token, SourceToken::Symbol(';' | '{' | '}')) {
            items.push(std::mem::take(&mut item));
        }
    }
    items.push(item);
    items
}

/// Ends each statement with `;` and each block with `}`, however it is laid out.
fn by_indentation(lines: Vec<Line<'_>>) -> Vec<Vec<SourceToken<'_>>> {
    let (mut items, mut item, mut indents) = (Vec::new(), Vec::new(), Vec::new());
    for Line { indent, tokens } in lines {
        let first = match tokens[..] {
            // A docstring.
            [SourceToken::Text] => continue,
            [SourceToken::Word(word), ..] => word,
            _ => "",
        };
        while indents.pop_if(|header| *header >= indent).is_some() {
            item.push(SourceToken::Symbol('}'));
        }
        if indents.is_empty() && !CONTINUERS.contains(&first) {
            items.push(std::mem::take(&mut item));
        }
        if OPENERS.contains(&first) || CONTINUERS.contains(&first) {
            indents.push(indent);
        }
        item.extend(&tokens);
        if !matches!(tokens.last(), Some(SourceToken::Symbol(':' | ';'))) {
            item.push(SourceToken::Symbol(';'));
        }
    }
    item.extend(indents.iter().map(|_| SourceToken::Symbol('}')));
    items.push(item);
    items
}

/// A line that has tokens. It runs on within brackets, as Python's does.
struct Line<'a> {
    indent: usize,
    tokens: Vec<SourceToken<'a>>,
}

struct Scanner<'a> {
    rest: &'a str,
    language: Language,
}

impl<'a> Scanner<'a> {
    fn lines(mut self) -> Vec<Line<'a>> {
        let mut lines = Vec::new();
        while !self.rest.is_empty() {
            let indent = self.take_while(|c| c == ' ' || c == '\t').len();
            lines.push(Line { indent, tokens: self.line() });
        }
        lines.retain(|line| !line.tokens.is_empty());
        lines
    }

    fn line(&mut self) -> Vec<SourceToken<'a>> {
        let (mut tokens, mut brackets) = (Vec::new(), 0_usize);
        while let Some(next) = self.rest.chars().next() {
            if next == '\n' && brackets == 0 {
                self.take(1);
                break;
            }
            let Some(token) = self.token(next) else { continue };
            match token {
                SourceToken::Symbol('(' | '[' | '{') => brackets += 1,
                SourceToken::Symbol(')' | ']' | '}') => {
                    brackets = brackets.saturating_sub(1);
                    // A formatter may end a list with a comma.
                    tokens.pop_if(|last| *last == SourceToken::Symbol(','));
                }
                _ => {}
            }
            tokens.push(token);
        }
        tokens
    }

    /// Moves past the token, comment or space that begins with `next`.
    fn token(&mut self, next: char) -> Option<SourceToken<'a>> {
        let is_python = self.language == Language::Python;
        let is_letter = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        if self.rest.starts_with(if is_python { "#" } else { "//" }) {
            self.take_while(|c| c != '\n');
        } else if self.rest.starts_with("/*") && !is_python {
            self.skip_block_comment();
        } else if self.rest.starts_with("\\\n") {
            self.take(2);
        } else if next.is_whitespace() {
            self.take(next.len_utf8());
        } else if matches!(next, '"' | '\'' | '`') {
            self.skip_string();
            return Some(SourceToken::Text);
        } else if let Some(number) = self.number() {
            return Some(SourceToken::Number(number));
        } else if is_letter(next) {
            return Some(SourceToken::Word(self.take_while(is_letter)));
        } else {
            // A range is one token, so that `0..5` does not end in the number `.5`.
            let is_range = self.rest.starts_with("..");
            self.take(if is_range { 2 } else { next.len_utf8() });
            return Some(SourceToken::Symbol(if is_range { '…' } else { next }));
        }
        None
    }

    fn number(&mut self) -> Option<&'a str> {
        let bytes = self.rest.as_bytes();
        let is_digit = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
        if !is_digit(usize::from(bytes[0] == b'.')) {
            return None;
        }
        let belongs = |&at: &usize| match bytes[at] {
            // In Rhai, `2.abs()` is a call and `2..5` is a range.
            b'.' => is_digit(at + 1) || self.language != Language::Rhai,
            b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !self.rest.starts_with("0x"),
            byte => byte.is_ascii_alphanumeric() || byte == b'_',
        };
        let length = (0..bytes.len()).take_while(belongs).count();
        Some(self.take(length))
    }

    /// Only Rhai's comments nest.
    fn skip_block_comment(&mut self) {
        self.take(2);
        let mut depth = 1;
        while depth > 0 && !self.rest.is_empty() {
            if self.skip("*/") {
                depth -= 1;
            } else if self.language == Language::Rhai && self.skip("/*") {
                depth += 1;
            } else {
                self.skip_character();
            }
        }
    }

    fn skip_string(&mut self) {
        let is_triple = self.rest.starts_with("\"\"\"") || self.rest.starts_with("'''");
        let quote = self.take(if is_triple { 3 } else { 1 });
        while !self.rest.is_empty() && !self.skip(quote) {
            self.skip("\\");
            self.skip_character();
        }
    }

    fn skip(&mut self, text: &str) -> bool {
        self.rest.strip_prefix(text).inspect(|rest| self.rest = rest).is_some()
    }

    fn skip_character(&mut self) {
        self.take(self.rest.chars().next().map_or(0, char::len_utf8));
    }

    fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(bytes);
        taken
    }
}
