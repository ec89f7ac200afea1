//! Shuffling more lines than memory holds, and dropping their duplicates.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use rand::Rng;
use rand::seq::SliceRandom;

/// The most bytes that are shuffled in memory.
pub const MEMORY_BYTES: u64 = 4 << 20;
const PILE_BITS: u32 = 5;

/// Lines in a temporary file.
pub struct ShuffleFile(BufWriter<File>);

impl ShuffleFile {
    pub fn new() -> io::Result<ShuffleFile> {
        Ok(ShuffleFile(BufWriter::new(tempfile::tempfile()?)))
    }

    /// Adds lines, each with its line end.
    pub fn push(&mut self, lines: &str) -> io::Result<()> {
        self.0.write_all(lines.as_bytes())
    }

    /// Writes the first line of each `key` in random order, and says how many those are.
    ///
    /// More than `memory` bytes of them are first dealt into smaller piles by a random hash of the key, so that
    /// duplicates meet.
    pub fn shuffle_into(
        self,
        output: &mut dyn Write,
        memory: u64,
        key: fn(&str) -> u64,
        random: &mut impl Rng,
    ) -> io::Result<usize> {
        let mut file = self.0.into_inner()?;
        file.rewind()?;
        if let Some(mut lines) = distinct_lines(&file, memory, key)? {
            lines.shuffle(random);
            lines.iter().try_for_each(|line| writeln!(output, "{line}"))?;
            return Ok(lines.len());
        }
        file.rewind()?;
        let mut piles = (0..1 << PILE_BITS).map(|_| ShuffleFile::new()).collect::<io::Result<Vec<_>>>()?;
        let factor = random.next_u64() | 1;
        for line in BufReader::new(file).lines() {
            let line = line?;
            piles[(key(&line).wrapping_mul(factor) >> (u64::BITS - PILE_BITS)) as usize]
                .push(&(line + "\n"))?;
        }
        piles.into_iter().map(|pile| pile.shuffle_into(output, memory, key, random)).sum()
    }
}

/// The first line of each key, unless they take more than `memory` bytes.
fn distinct_lines(file: &File, memory: u64, key: fn(&str) -> u64) -> io::Result<Option<Vec<String>>> {
    let (mut lines, mut seen, mut bytes) = (Vec::new(), HashSet::new(), 0);
    for line in BufReader::new(file).lines() {
        let line = line?;
        if seen.insert(key(&line)) {
            bytes += line.len() as u64 + 1;
            if bytes > memory {
                return Ok(None);
            }
            lines.push(line);
        }
    }
    Ok(Some(lines))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::random_stream;
    use plywire_io::formats::digest;

    #[test]
    fn a_pile_larger_than_memory_keeps_the_first_of_each_key_and_loses_their_order() {
        let (mut pile, mut output) = (ShuffleFile::new().unwrap(), Vec::new());
        (0..2000).for_each(|number| pile.push(&format!("{number}\n")).unwrap());
        (0..2000).for_each(|number| pile.push(&format!("{number} again\n7 again\n")).unwrap());
        let key = |line: &str| digest(line.split(' ').take(1).flat_map(str::bytes));
        assert_eq!(pile.shuffle_into(&mut output, 300, key, &mut random_stream(1, 0)).unwrap(), 2000);
        let mut numbers: Vec<i32> = output.lines().map(|line| line.unwrap().parse().unwrap()).collect();
        let rises = numbers.windows(2).filter(|pair| pair[0] < pair[1]).count();
        assert!((900..1100).contains(&rises), "{rises}");
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..2000));
    }
}
