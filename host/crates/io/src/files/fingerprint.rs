//! A digest of the settings that decide some work, by which its stored part is known again.

use std::fmt::{self, Display, Write};

use crate::formats::digest;

/// Named settings, in the order given. Users' files hold the digest, so a name or a value's spelling never
/// changes, and a setting that comes later is given only where it is not at its default.
#[derive(Default)]
pub struct Fingerprint(String);

impl Fingerprint {
    pub fn with(mut self, name: &str, value: impl Display) -> Fingerprint {
        // With its length in front, no value can pass for two.
        let value = value.to_string();
        let _ = write!(self.0, "{name}={}:{value};", value.len());
        self
    }

    /// Gives a setting once for each value, so not at all for `None`.
    pub fn with_each(self, name: &str, values: impl IntoIterator<Item: Display>) -> Fingerprint {
        values.into_iter().fold(self, |fingerprint, value| fingerprint.with(name, value))
    }

    pub fn digest(&self) -> u64 {
        digest(self.0.bytes())
    }
}

impl Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.digest())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_absent_setting_changes_nothing_and_values_do_not_run_together() {
        let seeded = || Fingerprint::default().with("seed", 1);
        assert_eq!(seeded().with_each("later", None::<u32>).digest(), seeded().digest());
        assert_ne!(seeded().with_each("a", ["x", "y"]).digest(), seeded().with("a", "x;a=1:y").digest());
    }
}
