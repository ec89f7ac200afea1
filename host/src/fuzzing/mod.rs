//! What the targets in `host/fuzz` do with their bytes. A reader may refuse them, but what it accepts must be
//! sound, and each function panics where it is not.

mod binary;
mod text;

pub use binary::{book, frames, network};
pub use text::{epd, pgn, uci, weights};

#[cfg(test)]
mod tests {
    use std::fs;

    use rand::RngExt;

    use super::*;
    use crate::tuning::data::random_stream;

    type Target = fn(&[u8]);

    const TARGETS: [(&str, Target); 7] = [
        ("book", book),
        ("epd", epd),
        ("frames", frames),
        ("network", network),
        ("pgn", pgn),
        ("uci", uci),
        ("weights", weights),
    ];

    /// The seeds include every input that has broken a reader.
    #[test]
    fn each_target_takes_its_seeds_whole_and_damaged() {
        let mut random = random_stream(1, 0);
        for (name, target) in TARGETS {
            for seed in fs::read_dir(format!("fuzz/seeds/{name}")).unwrap() {
                let whole = fs::read(seed.unwrap().path()).unwrap();
                target(&whole);
                for _ in 0..20 {
                    let [from, to] = [(); 2].map(|()| random.random_range(0..whole.len()));
                    let mut damaged = whole.clone();
                    damaged[to] = whole[from];
                    target(&damaged);
                    target(&whole[..from]);
                }
            }
        }
    }
}
