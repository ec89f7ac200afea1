//! The fuzz targets' checks, on their seeds.

#[path = "../../fuzz/checks/mod.rs"]
mod checks;

use std::fs;

use rand::RngExt;

use checks::*;
use train::data::random_stream;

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
