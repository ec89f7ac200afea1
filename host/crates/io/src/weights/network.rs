//! Network files: the width and then the values, as little-endian numbers of 16 bits.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use chipsim::evaluation::Network;

use crate::formats::sealed::Seal;
use crate::in_use;

/// The networks that need no file.
pub const BUILT_IN: [(&str, &[u8]); 2] = [
    (DEFAULT, include_bytes!("../../weights/selfplay.net")),
    ("foresight", include_bytes!("../../weights/foresight.net")),
];
/// What an empty name stands for.
pub const DEFAULT: &str = "selfplay";
pub const SEAL: Seal = Seal { noun: "network", signature: *b"PLYW-NET", format: 1, most_bytes: 2 << 20 };

/// Whether a name is that of a built-in network, or of a file that starts like one.
pub fn is_named(name_or_path: &str) -> bool {
    built_in(name_or_path).is_some() || SEAL.is_on(Path::new(name_or_path))
}

fn built_in(name: &str) -> Option<&'static [u8]> {
    BUILT_IN.iter().find(|(known, _)| *known == name).map(|&(_, bytes)| bytes)
}

pub fn load(name_or_path: &str) -> Result<Network> {
    if let Some(bytes) = built_in(if name_or_path.is_empty() { DEFAULT } else { name_or_path }) {
        return parse(bytes);
    }
    let path = Path::new(name_or_path);
    ensure!(path.exists(), super::unknown(name_or_path));
    in_use::read(path)?;
    parse(&SEAL.read(path)?).with_context(|| format!("bad network in {name_or_path}"))
}

pub fn parse(bytes: &[u8]) -> Result<Network> {
    let (pairs, rest) = SEAL.unwrap(bytes)?.as_chunks();
    let numbers: Vec<i16> = pairs.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let (&width, values) = numbers.split_first().filter(|_| rest.is_empty()).context("it is cut short")?;
    Ok(Network::new(width.cast_unsigned().into(), values)?)
}

pub fn to_bytes(network: &Network) -> Vec<u8> {
    SEAL.wrap([network.width() as i16].into_iter().chain(network.values()).flat_map(i16::to_le_bytes))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const BUILT_IN_BYTES: &[u8] = BUILT_IN[0].1;

    fn refusal(bytes: &[u8]) -> String {
        parse(bytes).unwrap_err().to_string()
    }

    #[test]
    fn the_built_in_networks_are_written_as_they_were_read() {
        for (name, bytes) in BUILT_IN {
            assert_eq!(to_bytes(&load(name).unwrap()), bytes);
        }
    }

    #[test]
    fn each_fault_is_named() {
        let mut later = BUILT_IN_BYTES.to_vec();
        later[8] = 2;
        assert_eq!(refusal(&later), "it has format 2, and this version reads format 1");
        assert_eq!(refusal(b"format = 1"), "it is no Plywire network");
        assert!(refusal(&BUILT_IN_BYTES[..5000]).contains("cut short"));
        assert!(refusal(&SEAL.wrap([17, 0])).contains("multiple of 16"));
        assert!(refusal(&SEAL.wrap([16, 0, 1, 0])).contains("has 12337 values"));
        assert!(refusal(&SEAL.wrap([16, 0].into_iter().chain([1; 2 * 12337]))).contains("output weight"));
    }

    proptest! {
        #[test]
        fn no_cut_and_no_changed_byte_goes_unnoticed(place in 0..BUILT_IN_BYTES.len(), change in 1u8..) {
            let mut damaged = BUILT_IN_BYTES.to_vec();
            damaged[place] ^= change;
            prop_assert!(parse(&damaged).is_err() && parse(&BUILT_IN_BYTES[..place]).is_err());
        }
    }
}
