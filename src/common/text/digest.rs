//! SHA-256, for digests and seeds that are the same on every machine.

use std::io::{self, BufRead, BufReader};
use std::path::Path;

use sha2::{Digest as _, Sha256};

#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    pub fn of(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        let mut digest = Self::default();
        digest.add(bytes);
        digest
    }

    pub fn of_file(path: &Path) -> io::Result<Self> {
        let (mut file, mut digest) = (BufReader::new(fs_err::File::open(path)?), Self::default());
        while let bytes @ [_, ..] = file.fill_buf()? {
            let length = bytes.len();
            digest.add(bytes);
            file.consume(length);
        }
        Ok(digest)
    }

    pub fn add(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.update(bytes);
    }

    pub fn hex(self) -> String {
        self.0.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
    }

    /// The first 64 bits.
    pub fn number(self) -> u64 {
        self.0.finalize().iter().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte))
    }
}
