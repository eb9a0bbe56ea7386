//! Scripts that were not saved as UTF-8. They run if only comments and strings have lost letters.

use anyhow::Result;
use plylab_common::text::{Details, Diagnostic, LOST_LETTER};

use super::{File, FileId, Source};

impl File {
    /// What a copy of the file holds: its text, or its own bytes if that would lose letters.
    pub(super) fn bytes(&self) -> &[u8] {
        let original = self.undecoded.as_ref().and_then(|file| file.bytes.as_deref());
        original.unwrap_or(self.contents.text.as_bytes())
    }
}

impl Source {
    /// A warning for each of its files that is not UTF-8.
    pub(crate) fn encoding_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let undecoded = self.files.iter().filter_map(|file| file.undecoded.as_ref());
        undecoded.map(|file| Diagnostic::warning(file.lost_letters.warning()))
    }

    /// Refuses to let the main file's text be written again, if that would lose letters.
    pub fn check_rewritable(&self) -> Result<()> {
        let undecoded = self.files[Self::MAIN].undecoded.as_ref();
        undecoded.map_or(Ok(()), |file| Err(file.lost_letters.refuse_rewrite()))
    }

    /// Explains a failure to load, or overrules a success, where a letter of the code was lost.
    pub(crate) fn check_encoding<T>(&self, loaded: Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        (0..self.files.len()).try_for_each(|file| self.check_code_of(file))?;
        loaded.map_err(|mut error| {
            // In some encodings a letter's second byte is a backslash, which can break a string.
            let line = error.file.as_ref().zip(error.line());
            let line = line.and_then(|(file, line)| file.text.lines().nth(line - 1));
            let advice = if line.is_some_and(|line| line.contains(LOST_LETTER)) {
                Some("this line has letters that were lost".to_owned())
            } else {
                // The parser may then give up far from that string.
                let escape = error.file.as_ref().and_then(|file| line_of_lost_escape(&file.text));
                escape.map(|line| format!("line {line} has a letter that was lost before a `\\`"))
            };
            if let Some(advice) = advice {
                let help = error.help.take().map(|help| format!("{help}. Also, "));
                let help = help.unwrap_or_default();
                error.help = Some(format!("{help}{advice}; save the file as UTF-8"));
            }
            error
        })
    }

    fn check_code_of(&self, file: FileId) -> Result<(), Diagnostic> {
        let contents = &self.files[file].contents;
        let is_java = file == Self::MAIN && self.is_java();
        let Some(at) = lost_letter_in_code(&contents.text, is_java) else { return Ok(()) };
        Err(Diagnostic::from(Details {
            file: Some(contents.clone()),
            span: Some(at..at + LOST_LETTER.len_utf8()),
            message: "a letter that is not UTF-8 was lost here, outside any comment or string"
                .into(),
            help: Some("open the file in your editor, and save it as UTF-8".into()),
            ..Details::default()
        }))
    }
}

fn line_of_lost_escape(text: &str) -> Option<usize> {
    let escape = format!("{LOST_LETTER}\\");
    text.lines().position(|line| line.contains(&escape)).map(|index| index + 1)
}

/// Where the first lost letter is that changes what the code means. One in a character literal
/// does, since that is a number.
fn lost_letter_in_code(text: &str, is_java: bool) -> Option<usize> {
    let last = text.rfind(LOST_LETTER)?;
    let mut at = 0;
    while at <= last {
        let rest = &text[at..];
        at += match rest.as_bytes() {
            _ if rest.starts_with(LOST_LETTER) => return Some(at),
            [b'/', b'/', ..] | [b'#', b'!', ..] => rest.find('\n')?,
            [b'/', b'*', ..] => block_comment_length(rest, !is_java)?,
            [b'"', b'"', b'"', ..] if is_java => string_length(rest, "\"\"\"")?,
            [b'"', ..] => string_length(rest, "\"")?,
            [b'`', ..] => rest[1..].find('`')? + 2,
            [b'#', b'"', ..] => rest[2..].find("\"#")? + 4,
            [b'\'', b'"' | b'`', ..] | [b'\\', b'"', ..] => 2,
            _ => rest.chars().next()?.len_utf8(),
        };
    }
    None
}

/// None if it is never closed, which the parser reports.
fn block_comment_length(text: &str, can_nest: bool) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        match text.as_bytes().get(at..at + 2)? {
            b"*/" => depth -= 1,
            b"/*" if can_nest => depth += 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    Some(at)
}

/// None if it is never closed.
fn string_length(text: &str, quote: &str) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), quote.len());
    while !bytes.get(at..)?.starts_with(quote.as_bytes()) {
        match *bytes.get(at)? {
            b'\n' if quote.len() == 1 => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
    Some(at + quote.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_in_code(text: &str, is_java: bool) -> bool {
        lost_letter_in_code(&text.replace('?', "\u{fffd}"), is_java).is_some()
    }

    #[test]
    fn only_comments_and_strings_may_lose_letters() {
        for is_java in [false, true] {
            for text in ["a // ?\nb", "/* ?\n? */", r#"f("\"?")"#, r#"'"' + "?""#, r#"'\"' // ?"#] {
                assert!(!is_in_code(text, is_java), "{text}");
            }
            for text in ["kr?l", "// a\n?", "/**/ ?", r#""\\" ?"#, "'?'", r#""//" ?"#] {
                assert!(is_in_code(text, is_java), "{text}");
            }
        }
        assert!(!is_in_code("/* /* */ ? */ `?` #\"\"?\"#", false));
        assert!(is_in_code("/* /* */ ?", true));
        assert!(!is_in_code("\"\"\"\n \" ?\n\"\"\"", true));
    }
}
