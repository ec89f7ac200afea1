//! Files as they are downloaded: gzip, bzip2, xz and zstd, unpacked as a stream.
//!
//! `niffler` would do this in one call, but it does not know the files of `pzstd`, and ends xz at its first stream.

mod zstd;

use std::io::{self, BufRead, BufReader, Cursor, Read};

use anyhow::{Result, bail};

/// So many bytes tell a format, even where `pzstd` has put an index first, as in Lichess's files.
const TELLING_BYTES: u64 = 64;

/// What a file holds.
pub struct Unpacked {
    contents: Box<dyn Read + Send>,
    /// The compression that was undone.
    pub format: Option<&'static str>,
}

/// Parallel compressors write a series of streams, so each decoder is one that goes on after the first.
pub fn unpack(mut input: impl Read + Send + 'static) -> Result<Unpacked> {
    let mut start = Vec::new();
    input.by_ref().take(TELLING_BYTES).read_to_end(&mut start)?;
    let kind = infer::get(&start).map(|kind| kind.extension());
    let whole: Box<dyn BufRead + Send> = Box::new(BufReader::new(Cursor::new(start).chain(input)));
    let (format, contents): (_, Box<dyn Read + Send>) = match kind {
        Some("gz") => ("gzip", Box::new(flate2::bufread::MultiGzDecoder::new(whole))),
        Some("bz2") => ("bzip2", Box::new(bzip2::bufread::MultiBzDecoder::new(whole))),
        Some("xz") => ("xz", Box::new(lzma_rust2::XzReader::new(whole, true))),
        Some("zst") => ("zstd", Box::new(zstd::Frames::new(whole))),
        Some(archive @ ("zip" | "7z" | "rar")) => bail!("it is a {archive} archive, so unpack it first"),
        _ => return Ok(Unpacked { contents: whole, format: None }),
    };
    Ok(Unpacked { contents, format: Some(format) })
}

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.contents.read(buffer).map_err(|error| match self.format {
            Some(format) if error.raw_os_error().is_none() => {
                io::Error::other(format!("the {format} file is cut short or damaged ({error})"))
            }
            _ => error,
        })
    }
}
