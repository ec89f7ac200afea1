//! The grid: the keys that a sweep varies, and every combination of their values.

use std::collections::HashSet;
use std::fmt;
use std::str::FromStr;

use anyhow::{Error, Result, bail, ensure};
use search::{KeyError, Machine};
use serde::{Deserialize, Serialize};

const MOST_POINTS: usize = 100_000;

/// A machine key and the values that it takes in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Varied {
    pub key: String,
    pub values: Vec<String>,
}

impl Varied {
    /// The error for a key that only a study of an earlier version may have varied.
    pub fn removal(&self) -> Option<KeyError> {
        Machine::key(&self.key).err().filter(|error| matches!(error, KeyError::Removed(_)))
    }

    /// One of the values, as `--set` takes it.
    pub fn setting(&self, value: usize) -> String {
        format!("{}={}", self.key, self.values[value])
    }
}

impl FromStr for Varied {
    type Err = Error;

    fn from_str(text: &str) -> Result<Varied> {
        let Some((key, list)) = text.split_once('=') else {
            bail!("write KEY=A,B,C or KEY=LOW..HIGH");
        };
        let key = key.trim();
        let mut values = Vec::new();
        for item in list.split(',').map(str::trim) {
            ensure!(!item.is_empty(), "{key} has an empty value");
            match range(item)? {
                Some((low, high)) => {
                    let fits = high.abs_diff(low) < MOST_POINTS.saturating_sub(values.len()) as u64;
                    ensure!(fits, "{key} has more values than the limit of 100,000 points");
                    values.extend((low..=high).map(|value| value.to_string()));
                }
                None => values.push(item.to_owned()),
            }
        }
        let mut seen = HashSet::new();
        if let Some(twice) = values.iter().find(|value| !seen.insert(*value)) {
            bail!("{key} has the value {twice} twice");
        }
        Ok(Varied { key: key.to_owned(), values })
    }
}

/// As `--vary` takes it, with a run of whole numbers as a range.
impl fmt::Display for Varied {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whole = |value: &String| {
            value.parse::<i32>().ok().filter(|number| number.to_string() == *value).map(i64::from)
        };
        let runs = self.values.chunk_by(|a, b| whole(a).is_some_and(|a| Some(a + 1) == whole(b)));
        let items = runs.map(|run| match run {
            [low, _, .., high] => format!("{low}..{high}"),
            _ => run.join(","),
        });
        write!(f, "{}={}", self.key, items.collect::<Vec<_>>().join(","))
    }
}

/// The ends of `LOW..HIGH`. Dots in anything but numbers, such as a path, make no range.
fn range(item: &str) -> Result<Option<(i64, i64)>> {
    let numeric = item.chars().all(|letter| letter.is_ascii_digit() || ".-= ".contains(letter));
    let Some((low, high)) = item.split_once("..").filter(|_| numeric) else {
        return Ok(None);
    };
    let (Ok(low), Ok(high)) = (low.trim().parse(), high.trim_start_matches('=').trim().parse()) else {
        bail!("the range {item} needs a whole number at each end");
    };
    ensure!(low <= high, "the range {item} is empty");
    Ok(Some((low, high)))
}

/// Points are numbered from 0, with the last key changing fastest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Varied>")]
pub struct Grid(Vec<Varied>);

impl TryFrom<Vec<Varied>> for Grid {
    type Error = Error;

    fn try_from(keys: Vec<Varied>) -> Result<Grid> {
        ensure!(!keys.is_empty(), "no key is varied");
        for (index, Varied { key, values }) in keys.iter().enumerate() {
            ensure!(!values.is_empty(), "{key} has no values");
            ensure!(keys[..index].iter().all(|earlier| earlier.key != *key), "{key} is varied twice");
        }
        let points: f64 = keys.iter().map(|varied| varied.values.len() as f64).product();
        ensure!(points <= MOST_POINTS as f64, "the grid has {points} points, over the limit of 100,000");
        Ok(Grid(keys))
    }
}

impl Grid {
    pub fn keys(&self) -> &[Varied] {
        &self.0
    }

    pub fn points(&self) -> usize {
        self.0.iter().map(|varied| varied.values.len()).product()
    }

    /// Which of its values a key has at a point.
    pub fn value(&self, point: usize, key: usize) -> usize {
        point / self.stride(key) % self.0[key].values.len()
    }

    /// The point that differs from another only in one key's value.
    pub fn moved(&self, point: usize, key: usize, value: usize) -> usize {
        point - self.value(point, key) * self.stride(key) + value * self.stride(key)
    }

    /// The points that differ from one only in a key, in the order of its values.
    pub fn line(&self, point: usize, key: usize) -> impl Iterator<Item = usize> {
        (0..self.0[key].values.len()).map(move |value| self.moved(point, key, value))
    }

    /// The value of each key at a point.
    pub fn values(&self, point: usize) -> impl Iterator<Item = &str> {
        self.0.iter().enumerate().map(move |(key, varied)| varied.values[self.value(point, key)].as_str())
    }

    /// A point as `--set` takes it.
    pub fn settings(&self, point: usize) -> Vec<String> {
        self.0.iter().enumerate().map(|(key, varied)| varied.setting(self.value(point, key))).collect()
    }

    fn stride(&self, key: usize) -> usize {
        self.0[key + 1..].iter().map(|varied| varied.values.len()).product()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_hold_both_ends_and_mix_with_lists() {
        assert_eq!("a=-1..1, 4,6..=7".parse::<Varied>().unwrap().values, ["-1", "0", "1", "4", "6", "7"]);
        assert_eq!("a=../one.toml,0.5".parse::<Varied>().unwrap().values, ["../one.toml", "0.5"]);
        assert_eq!("a=0,1,2,4,5,x".parse::<Varied>().unwrap().to_string(), "a=0..2,4,5,x");
    }

    #[test]
    fn the_last_key_changes_fastest() {
        let grid = Grid::try_from(vec!["a=1,2".parse().unwrap(), "b=x,y,z".parse().unwrap()]).unwrap();
        assert_eq!(grid.points(), 6);
        assert_eq!(grid.settings(4), ["a=2", "b=y"]);
        assert_eq!(grid.line(4, 0).collect::<Vec<_>>(), [1, 4]);
    }
}
