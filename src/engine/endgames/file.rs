//! A table on disk: its bytes, then a checksum of its name and those bytes.

use std::io::{self, Read, Write};
use std::path::Path;

use super::index::table_size;
use crate::rules::Rules;

/// Part of each file's name. Raise it when the numbering or the bytes change.
const FORMAT: u32 = 1;

#[derive(PartialEq)]
pub struct TableFile {
    /// All that the values depend on: the game, the size and any rule of capture.
    pub board: String,
    pub pieces: usize,
    /// Without the checksum.
    pub size: u64,
}

impl TableFile {
    pub fn new(rules: &Rules, pieces: u32) -> Self {
        let (size, pieces) = (rules.geometry().size(), pieces as usize);
        let mut board = format!("{}-{}x{}", rules.kind(), size.columns, size.rows);
        if rules.properties().has_rule_options {
            board += &format!("-{}", rules.captures());
        }
        Self { board, pieces, size: table_size(rules, pieces) }
    }

    fn name(&self) -> String {
        format!("{}-{}-pieces.v{FORMAT}", self.board, self.pieces)
    }

    fn checksum(&self, table: &[u8]) -> [u8; 4] {
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(self.name().as_bytes());
        hasher.update(table);
        hasher.finalize().to_le_bytes()
    }

    /// `None` if there is no such file.
    pub fn read(&self, folder: &Path) -> io::Result<Option<Vec<u8>>> {
        let path = folder.join(self.name());
        if !path.is_file() {
            return Ok(None);
        }
        // One byte beyond the checksum shows a file that is too long.
        let most = self.size + 5;
        let mut table = Vec::with_capacity(most as usize);
        fs_err::File::open(&path)?.take(most).read_to_end(&mut table)?;
        let checksum = table.split_off(table.len().min(self.size as usize));
        if checksum != self.checksum(&table) {
            return Err(io::Error::other(format!("{} is damaged", path.display())));
        }
        Ok(Some(table))
    }

    /// Each process writes a draft of its own and renames it, so none can read half a table.
    pub fn write(&self, folder: &Path, table: &[u8]) -> io::Result<()> {
        fs_err::create_dir_all(folder)?;
        let create = |path: &Path| fs_err::File::create_new(path);
        let mut draft = tempfile::Builder::new().suffix(".part").make_in(folder, create)?;
        draft.write_all(table)?;
        draft.write_all(&self.checksum(table))?;
        fs_err::rename(draft.into_temp_path().as_os_str(), folder.join(self.name()))
    }
}
