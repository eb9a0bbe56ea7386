//! Reading text files. They are UTF-8, unless a byte-order mark says UTF-16; nothing is guessed.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::unpacked::shown;

/// What decoding puts in place of bytes that are not UTF-8.
pub const LOST_LETTER: char = char::REPLACEMENT_CHARACTER;

/// A file's text, with `\n` line ends and no byte-order mark.
#[derive(Clone, Debug, Default)]
pub struct Decoded {
    pub text: String,
    pub lost_letters: Option<LostLetters>,
}

/// A file is not UTF-8, so [`LOST_LETTER`] stands for some of its letters. As an error, it refuses
/// the file.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{file} is not UTF-8, so some letters on line {line} cannot be read; save it as UTF-8")]
pub struct LostLetters {
    pub file: String,
    /// The first line that has any, counting from 1.
    pub line: u64,
}

impl LostLetters {
    /// For a file that can be used without those letters.
    pub fn warning(&self) -> String {
        let Self { file, line } = self;
        format!(
            "{file} is not UTF-8, so some letters are lost and shown as {LOST_LETTER}, the first \
             on line {line}; save it as UTF-8"
        )
    }

    /// The error for anything that would write the file's text again.
    pub fn refuse_rewrite(&self) -> anyhow::Error {
        let Self { file, line } = self;
        anyhow!(
            "{file} is not UTF-8, so writing its text again would lose some letters, the first on \
             line {line}; open it in your editor, and save it as UTF-8"
        )
    }
}

/// Reads a text file of at most `max_bytes`, of which every letter is needed.
pub fn read(path: &Path, max_bytes: u64) -> Result<String> {
    match read_lossy(path, max_bytes)? {
        Decoded { lost_letters: Some(lost), .. } => bail!(lost),
        Decoded { text, .. } => Ok(text),
    }
}

/// Reads a text file whose comments or names may be in another encoding.
pub fn read_lossy(path: &Path, max_bytes: u64) -> Result<Decoded> {
    decode(path, &read_bytes(path, max_bytes)?)
}

pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    bytes_of(path, max_bytes).map_err(|cause| cannot_read(path, cause))
}

fn cannot_read(path: &Path, cause: impl Display) -> anyhow::Error {
    anyhow!("cannot read {}: {cause}", shown(path).display())
}

fn bytes_of(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    ensure!(!path.is_dir(), "it is a folder, not a file");
    let (file, mut bytes) = (File::open(path), Vec::new());
    ensure!(
        !matches!(&file, Err(why) if why.kind() == ErrorKind::NotFound),
        "there is no such file"
    );
    let length = file?.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)? as u64;
    ensure!(
        length <= max_bytes,
        "it is larger than the limit of {} bytes",
        super::grouped(max_bytes)
    );
    Ok(bytes)
}

/// Decodes the contents of the file at `path`.
pub fn decode(path: &Path, bytes: &[u8]) -> Result<Decoded> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if text.contains('\0') {
        return Err(cannot_read(path, "it is not a text file in UTF-8; save it as UTF-8 text"));
    }
    // DOS editors close a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lost_letters = is_malformed.then(|| LostLetters {
        file: shown(path).display().to_string(),
        line: 1 + text.lines().take_while(|line| !line.contains(LOST_LETTER)).count() as u64,
    });
    Ok(Decoded { text, lost_letters })
}

/// `text` with the byte-order mark, encoding and line ends of the file that `original` came from.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let (old_text, encoding, _) = UTF_8.decode(original);
    let mark = if Encoding::for_bom(original).is_some() { "\u{feff}" } else { "" };
    let line_end = ["\r\n", "\r"].into_iter().find(|end| old_text.contains(end)).unwrap_or("\n");
    let text = format!("{mark}{}", text.replace('\n', line_end));
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> Decoded {
        decode("a.rhai".as_ref(), bytes).unwrap()
    }

    #[test]
    fn utf8_and_whatever_has_a_byte_order_mark_give_the_same_text() {
        let saved = "// café\r\nx\ry";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            saved.as_bytes().to_vec(),
            [saved.as_bytes(), b"\x1a"].concat(),
            [b"\xef\xbb\xbf", saved.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
        ] {
            let Decoded { text, lost_letters } = decoded(&bytes);
            assert_eq!((&*text, lost_letters), ("// café\nx\ny", None), "{bytes:?}");
        }
    }

    #[test]
    fn other_bytes_are_lost_and_never_guessed() {
        let Decoded { text, lost_letters } = decoded(b"x\r\n// caf\xe9\r\ny");
        assert_eq!((&*text, lost_letters.unwrap().line), ("x\n// caf\u{fffd}\ny", 2));
        assert_eq!(decoded("// \u{fffd}".as_bytes()).lost_letters, None);
    }

    #[test]
    fn text_is_saved_again_as_it_was_found() {
        for bytes in [&b"a\r\n"[..], b"\xef\xbb\xbfa\nb", b"\xff\xfea\0\r\0\n\0", b"\xfe\xff\0a"] {
            assert_eq!(encode_like(bytes, &decoded(bytes).text), bytes);
        }
    }

    #[test]
    fn refusals_name_their_cause() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("a.docx");
        let cause = |path: &Path, limit| read(path, limit).unwrap_err().to_string();
        assert!(cause(&file, 99).contains("no such file"));
        assert!(cause(folder.path(), 99).contains("a folder"));
        std::fs::write(&file, b"PK\x03\x04\0\0\x08\x01\x02\x03").unwrap();
        assert!(cause(&file, 99).contains("not a text file"));
        assert!(cause(&file, 9).contains("limit of 9 bytes"));
        for other_encoding in [&b"caf\xe9"[..], b"c\0a\0f\0"] {
            std::fs::write(&file, other_encoding).unwrap();
            assert!(cause(&file, 99).contains("save it as UTF-8"));
        }
    }
}
