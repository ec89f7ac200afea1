//! Files as they are downloaded: gzip, bzip2, xz and zstd, unpacked as a stream.
//!
//! `niffler` would do this in one call, but it does not know the files of `pzstd`, and ends xz at its first stream.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use bzip2::bufread::BzDecoder;
use flate2::bufread::GzDecoder;

/// So many bytes tell a format, even where `pzstd` has put an index first, as in Lichess's files.
const TELLING_BYTES: u64 = 64;
/// The largest window that `zstd --long` writes, 2 GiB.
const ZSTD_WINDOW_LOG: u32 = 31;

type Input = Box<dyn BufRead + Send>;

/// What a file holds.
pub struct Unpacked {
    contents: Box<dyn Read + Send>,
    /// The compression that is undone.
    pub format: Option<&'static str>,
}

/// Opens a file that may be compressed.
pub fn open(path: &Path) -> io::Result<Unpacked> {
    unpack(File::open(path)?)
}

pub(super) fn unpack(mut input: impl Read + Send + 'static) -> io::Result<Unpacked> {
    let mut start = Vec::new();
    input.by_ref().take(TELLING_BYTES).read_to_end(&mut start)?;
    let kind = infer::get(&start).map(|kind| kind.extension());
    let whole: Input = Box::new(BufReader::new(Cursor::new(start).chain(input)));
    let (format, contents): (_, Box<dyn Read + Send>) = match kind {
        Some("gz") => ("gzip", Box::new(Streams::new(whole, GzDecoder::new, GzDecoder::into_inner))),
        Some("bz2") => ("bzip2", Box::new(Streams::new(whole, BzDecoder::new, BzDecoder::into_inner))),
        Some("xz") => ("xz", Box::new(lzma_rust2::XzReader::new(whole, true))),
        Some("zst") => {
            let mut decoder = zstd::Decoder::with_buffer(whole)?;
            decoder.window_log_max(ZSTD_WINDOW_LOG.min(usize::BITS - 2))?;
            ("zstd", Box::new(decoder))
        }
        Some(archive @ ("zip" | "7z" | "rar")) => {
            return Err(io::Error::other(format!("it is a {archive} archive, so unpack it first")));
        }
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

/// A series of streams, as parallel compressors write, with any zeros that pad a stream to a whole block.
/// The libraries' own readers of a series take those zeros for damage.
struct Streams<D> {
    current: Option<D>,
    start: fn(Input) -> D,
    end: fn(D) -> Input,
}

impl<D> Streams<D> {
    fn new(input: Input, start: fn(Input) -> D, end: fn(D) -> Input) -> Self {
        Self { current: Some(start(input)), start, end }
    }
}

impl<D: Read> Read for Streams<D> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.current.as_mut().map_or(Ok(0), |stream| stream.read(buffer))?;
            let is_over = length == 0 && !buffer.is_empty();
            let Some(mut rest) = self.current.take_if(|_| is_over).map(self.end) else { return Ok(length) };
            while rest.fill_buf()?.first() == Some(&0) {
                rest.consume(1);
            }
            self.current = (!rest.fill_buf()?.is_empty()).then(|| (self.start)(rest));
        }
    }
}
