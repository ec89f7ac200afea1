//! How many jobs each chip has, kept so that the one with the fewest is found at once.

pub(super) struct Loads {
    jobs: Vec<usize>,
    /// For each number of jobs, a bit for every chip that has no more.
    at_most: Vec<Vec<u64>>,
}

impl Loads {
    pub fn new(chips: usize) -> Loads {
        Loads { jobs: vec![0; chips], at_most: Vec::new() }
    }

    /// Gives a job to the first of the chips with the fewest, and returns that chip.
    pub fn take_least(&mut self) -> usize {
        let first_set = |words: &Vec<u64>| {
            let place = words.iter().position(|&word| word != 0)?;
            Some(64 * place + words[place].trailing_zeros() as usize)
        };
        let chip = self.at_most.iter().find_map(first_set).unwrap_or_else(|| {
            // All chips have equally many, and more than any has had before.
            let (chips, words) = (self.jobs.len(), 0..self.jobs.len().div_ceil(64));
            self.at_most
                .push(words.map(|word| u64::MAX >> (64 * (word + 1)).saturating_sub(chips)).collect());
            0
        });
        self.at_most[self.jobs[chip]][chip / 64] ^= 1 << (chip % 64);
        self.jobs[chip] += 1;
        chip
    }

    pub fn release(&mut self, chip: usize) {
        self.jobs[chip] -= 1;
        self.at_most[self.jobs[chip]][chip / 64] ^= 1 << (chip % 64);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_job_goes_to_the_first_chip_with_the_fewest(
            chips in prop::sample::select(vec![1, 3, 64, 70]),
            steps in prop::collection::vec(prop::option::weighted(0.3, 0..70usize), 0..400),
        ) {
            let (mut loads, mut jobs) = (Loads::new(chips), vec![0; chips]);
            for step in steps {
                if let Some(chip) = step.map(|chip| chip % chips).filter(|&chip| jobs[chip] > 0) {
                    loads.release(chip);
                    jobs[chip] -= 1;
                } else {
                    let least = (0..chips).min_by_key(|&chip| jobs[chip]).unwrap();
                    prop_assert_eq!(loads.take_least(), least);
                    jobs[least] += 1;
                }
            }
        }
    }
}
