//! A key that is being tuned.

use anyhow::{Context, Result, bail};
use search::{Machine, Value};

/// No key's range reaches further than this.
const FURTHEST: i64 = 1 << 33;

pub struct Knob {
    pub key: String,
    pub start: i64,
    /// How far each side of a pair stands from the present value.
    pub step: f64,
    range: [i64; 2],
}

impl Knob {
    /// Reads `KEY=STEP`.
    pub fn new(text: &str, machine: &Machine) -> Result<Knob> {
        let (key, step) =
            text.split_once('=').with_context(|| format!("`{text}` is not of the form KEY=STEP"))?;
        let key = key.trim();
        let Value::Integer(start) = Machine::key(key)?.get(machine) else {
            bail!("`{key}` is no whole number; compare its values with `plywire match`");
        };
        // With less than half a unit, both sides would round to the same value.
        let step = step.trim().parse().ok().filter(|step| (0.5..=FURTHEST as f64).contains(step));
        let step = step.with_context(|| format!("the step of `{key}` must be a number of at least 0.5"))?;
        let range = [-FURTHEST, FURTHEST].map(|beyond| last_allowed(key, start, beyond));
        Ok(Knob { key: key.to_owned(), start, step, range })
    }

    pub fn within_range(&self, value: f64) -> f64 {
        value.clamp(self.range[0] as f64, self.range[1] as f64)
    }

    pub fn setting(&self, value: f64) -> i64 {
        self.within_range(value).round() as i64
    }

    pub fn turn(&self, machine: &mut Machine, value: f64) -> Result<()> {
        Ok(machine.set(&self.key, &Value::Integer(self.setting(value)))?)
    }
}

/// The end of a key's range, between a value that it takes and one that it refuses.
fn last_allowed(key: &str, mut allowed: i64, mut refused: i64) -> i64 {
    while allowed.abs_diff(refused) > 1 {
        let middle = allowed.midpoint(refused);
        let is_allowed = Machine::default().set(key, &Value::Integer(middle)).is_ok();
        *if is_allowed { &mut allowed } else { &mut refused } = middle;
    }
    allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_setting_is_rounded_and_stays_in_its_keys_range() {
        let knob = Knob::new("search.margins.unreduced_moves = 2", &Machine::default()).unwrap();
        assert_eq!([-7.0, 2.6, 1e30].map(|value| knob.setting(value)), [1, 3, 62]);
    }
}
