//! The one way in for text files, however an editor saved them.

use std::fmt::Display;
use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Reads a text file of at most `max_bytes`, as [`decode`] does.
pub fn read(path: &Path, max_bytes: u64) -> Result<String> {
    decode(&read_bytes(path, max_bytes)?)
        .ok_or_else(|| cannot_read(path, "it is not a text file; save it as plain text"))
}

pub fn read_bytes(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    bytes_of(path, max_bytes).map_err(|cause| cannot_read(path, cause))
}

fn cannot_read(path: &Path, cause: impl Display) -> anyhow::Error {
    anyhow!("cannot read {}: {cause}", path.display())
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
    match (Encoding::for_bom(bytes), bytes) {
        (Some((marked, _)), _) => marked,
        // Every file that we read starts in ASCII, which UTF-16 pads with a zero.
        (None, [1..=255, 0, ..]) => UTF_16LE,
        (None, [0, 1..=255, ..]) => UTF_16BE,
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
