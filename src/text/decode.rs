//! The one way in for text files, however an editor saved them.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

#[derive(Debug, thiserror::Error)]
#[error("cannot read {}: {cause}", path.display())]
pub struct ReadError {
    path: PathBuf,
    cause: Cause,
}

#[derive(Debug, thiserror::Error)]
enum Cause {
    #[error("there is no such file")]
    Missing,
    #[error("it is a folder, not a file")]
    Folder,
    #[error("it is larger than the limit of {} bytes", super::grouped(*.0))]
    TooLarge(u64),
    #[error("it is not a text file; save it as plain text")]
    Binary,
    #[error("{0}")]
    Io(io::Error),
}

impl From<io::Error> for Cause {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound { Self::Missing } else { Self::Io(error) }
    }
}

/// Reads a text file of at most `max_bytes`, as [`decode`] does.
pub fn read(path: &Path, max_bytes: u64) -> Result<String, ReadError> {
    read_bytes(path, max_bytes)
        .and_then(|bytes| decode(&bytes).ok_or(Cause::Binary))
        .map_err(|cause| ReadError { path: path.to_owned(), cause })
}

fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>, Cause> {
    if path.is_dir() {
        return Err(Cause::Folder);
    }
    let file = File::open(path)?;
    let mut bytes = Vec::new();
    // A pipe has no length to ask for, so the read is bounded too.
    if file.metadata()?.len() > max_bytes
        || file.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes)? as u64 > max_bytes
    {
        return Err(Cause::TooLarge(max_bytes));
    }
    Ok(bytes)
}

/// Text with `\n` line ends and no byte-order mark, or `None` for bytes that are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _) = encoding_of(bytes).decode_with_bom_removal(bytes);
    // DOS editors close a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// `text` with the encoding, byte-order mark and line ends of the file that `original` came from.
pub fn encode_like(original: &[u8], text: &str) -> Vec<u8> {
    let encoding = encoding_of(original);
    let (was, _) = encoding.decode_without_bom_handling(original);
    let mark = if was.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    let line_end = ["\r\n", "\r"].into_iter().find(|end| was.contains(end)).unwrap_or("\n");
    let text = format!("{mark}{}", text.replace('\n', line_end));
    match encoding {
        _ if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding.encode(&text).0.into(),
    }
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        return marked;
    }
    // Mostly-ASCII UTF-16 has a zero in every other byte.
    let zeros = |first| bytes.iter().take(512).skip(first).step_by(2).filter(|&&b| b == 0).count();
    let most = bytes.len().min(512) / 4;
    match (zeros(0) > most, zeros(1) > most) {
        (false, true) => UTF_16LE,
        (true, false) => UTF_16BE,
        _ if str::from_utf8(bytes).is_ok() => UTF_8,
        _ => WINDOWS_1252,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_common_encoding_gives_the_same_text() {
        let saved = "// café\r\nx\ry";
        let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [
            saved.as_bytes().to_vec(),
            [b"\xef\xbb\xbf", saved.as_bytes()].concat(),
            [b"\xff\xfe", &little[..]].concat(),
            [b"\xfe\xff", &big[..]].concat(),
            little,
            big,
            b"// caf\xe9\r\nx\ry\x1a".to_vec(),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Some("// café\nx\ny"), "{bytes:?}");
        }
    }

    #[test]
    fn text_is_saved_again_as_it_was_found() {
        for bytes in [&b"caf\xe9\r\n"[..], b"\xef\xbb\xbfa\nb", b"\xff\xfea\0\r\0\n\0", b"a\n"] {
            assert_eq!(encode_like(bytes, &decode(bytes).unwrap()), bytes);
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
    }
}
