//! Shuffling more lines than memory holds.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, Write};

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

/// The most bytes that are shuffled in memory.
pub const MEMORY_BYTES: u64 = 4 << 20;
const PILES: usize = 32;

/// Lines in a temporary file.
pub struct ShuffleFile(BufWriter<File>);

impl ShuffleFile {
    pub fn new() -> io::Result<ShuffleFile> {
        Ok(ShuffleFile(BufWriter::new(tempfile::tempfile()?)))
    }

    /// Adds a line that has its line end.
    pub fn push(&mut self, line: &str) -> io::Result<()> {
        self.0.write_all(line.as_bytes())
    }

    /// Writes the lines in random order. More than `memory` bytes are first dealt at random into smaller
    /// piles, which leaves every order equally likely.
    pub fn shuffle_into(self, output: &mut dyn Write, memory: u64, random: &mut impl Rng) -> io::Result<()> {
        let mut file = self.0.into_inner()?;
        let bytes = file.stream_position()?;
        file.rewind()?;
        let lines = BufReader::new(file).lines();
        if bytes <= memory {
            let mut lines = lines.collect::<io::Result<Vec<_>>>()?;
            lines.shuffle(random);
            return lines.iter().try_for_each(|line| writeln!(output, "{line}"));
        }
        let mut piles = (0..PILES).map(|_| ShuffleFile::new()).collect::<io::Result<Vec<_>>>()?;
        for line in lines {
            piles[random.random_range(0..PILES)].push(&(line? + "\n"))?;
        }
        piles.into_iter().try_for_each(|pile| pile.shuffle_into(output, memory, random))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tuning::data::random_stream;

    #[test]
    fn a_pile_larger_than_memory_keeps_its_lines_and_loses_their_order() {
        let (mut pile, mut output) = (ShuffleFile::new().unwrap(), Vec::new());
        (0..2000).for_each(|number| pile.push(&format!("{number}\n")).unwrap());
        pile.shuffle_into(&mut output, 300, &mut random_stream(1, 0)).unwrap();
        let mut numbers: Vec<i32> = output.lines().map(|line| line.unwrap().parse().unwrap()).collect();
        let rises = numbers.windows(2).filter(|pair| pair[0] < pair[1]).count();
        assert!((900..1100).contains(&rises), "{rises}");
        numbers.sort_unstable();
        assert!(numbers.into_iter().eq(0..2000));
    }
}
