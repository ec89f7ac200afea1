//! The frame round our binary files: a signature, a format, the contents and a CRC-32 of all that.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// One kind of binary file.
pub struct Seal {
    /// What people call it.
    pub noun: &'static str,
    pub signature: [u8; 8],
    pub format: u32,
    /// No file of the kind is longer than this.
    pub most_bytes: u64,
}

impl Seal {
    pub fn wrap(&self, contents: impl IntoIterator<Item = u8>) -> Vec<u8> {
        let mut bytes = [&self.signature[..], &self.format.to_le_bytes()].concat();
        bytes.extend(contents);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The contents of a file's bytes.
    pub fn unwrap<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        const CUT: &str = "it is cut short";
        let Seal { noun, format: known, .. } = self;
        let rest = bytes.strip_prefix(&self.signature).with_context(|| format!("it is no Plywire {noun}"))?;
        let (format, rest) = rest.split_first_chunk().context(CUT)?;
        let format = u32::from_le_bytes(*format);
        ensure!(format == *known, "it has format {format}, and this version reads format {known}");
        let (contents, checksum) = rest.split_last_chunk().context(CUT)?;
        let is_whole =
            crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) == u32::from_le_bytes(*checksum);
        ensure!(is_whole, "its checksum is wrong, so it is cut short or damaged");
        Ok(contents)
    }

    /// A file's bytes, but not many more than it should have.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>> {
        start_of(path, self.most_bytes).with_context(|| format!("cannot read {}", path.display()))
    }

    /// Whether a file starts as those of this kind do.
    pub fn is_on(&self, path: &Path) -> bool {
        path.is_file()
            && start_of(path, self.signature.len() as u64).is_ok_and(|start| start == self.signature)
    }
}

fn start_of(path: &Path, most_bytes: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}
