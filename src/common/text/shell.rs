//! Command lines as they are typed on this system.
//!
//! On Windows a backslash parts folders and escapes nothing, and only double quotes mean the same
//! to the Command Prompt and to PowerShell.

#[derive(Clone, Copy)]
enum Shell {
    Unix,
    Windows,
}

const NATIVE: Shell = if cfg!(windows) { Shell::Windows } else { Shell::Unix };

/// The words of a command; `None` if it has a quote that is not closed.
pub fn split(command: &str) -> Option<Vec<String>> {
    NATIVE.split(command)
}

/// A command that can be pasted, and that [`split`] reads back.
pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| NATIVE.quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

impl Shell {
    fn split(self, command: &str) -> Option<Vec<String>> {
        match self {
            Self::Unix => shlex::split(command),
            // No argument can hold a NUL, so it is free to stand in for a backslash.
            Self::Windows => shlex::split(&command.replace('\\', "\0"))
                .map(|words| words.iter().map(|word| word.replace('\0', "\\")).collect()),
        }
    }

    fn quote(self, word: &str) -> String {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./=".contains(c);
        match self {
            _ if !word.is_empty() && word.chars().all(is_plain) => word.into(),
            Self::Unix => shlex::try_quote(word).map_or_else(|_| word.into(), Into::into),
            Self::Windows => {
                // Programs would take a last backslash as escaping the closing quote.
                let (inside, after) = word.split_at(word.trim_end_matches('\\').len());
                format!("\"{}\"{after}", inside.replace('"', r#""'"'""#))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn windows_keeps_its_backslashes_and_gets_double_quotes() {
        let words = Shell::Windows.split(r#".\bot "C:\my bots\" \\lab\a '\d+'"#).unwrap();
        assert_eq!(words, [r".\bot", r"C:\my bots\", r"\\lab\a", r"\d+"]);
        let quoted =
            [r"lab\a.toml", "B:W21,22:B1", "a.rhai"].map(|word| Shell::Windows.quote(word));
        assert_eq!(quoted, [r#""lab\a.toml""#, r#""B:W21,22:B1""#, "a.rhai"]);
    }

    proptest! {
        #[test]
        fn a_quoted_word_reads_back(word in r#"[a \\"'#$é,=]{0,6}"#) {
            for shell in [Shell::Unix, Shell::Windows] {
                prop_assert_eq!(shell.split(&shell.quote(&word)), Some(vec![word.clone()]));
            }
        }
    }
}
