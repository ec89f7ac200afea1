//! Network files: the width and then the values, as little-endian numbers of 16 bits.

use chipsim::evaluation::Network;

use super::Seal;
use crate::load_error::{LoadError, refuse};

/// The networks that need no file.
pub const BUILT_IN: [(&str, &[u8]); 2] = [
    (DEFAULT, include_bytes!("../../weights/selfplay.net")),
    ("foresight", include_bytes!("../../weights/foresight.net")),
];
/// What an empty name stands for.
pub const DEFAULT: &str = "selfplay";
/// The frame round a network file.
pub const SEAL: Seal = Seal { noun: "network", signature: *b"PLYW-NET", format: 1, most_bytes: 2 << 20 };

/// The built-in network of a name. An empty name stands for [`DEFAULT`].
///
/// ```
/// use search::weights::network;
///
/// let foresight = network::built_in("foresight").expect("it is built in");
/// assert_eq!(network::parse(&network::to_bytes(&foresight))?, foresight);
/// assert!(network::built_in("masters").is_none());
/// # Ok::<(), search::LoadError>(())
/// ```
pub fn built_in(name: &str) -> Option<Network> {
    let name = if name.is_empty() { DEFAULT } else { name };
    let (_, bytes) = BUILT_IN.iter().find(|(known, _)| *known == name)?;
    Some(parse(bytes).expect("a test reads every built-in network"))
}

/// Reads the bytes of a network file.
///
/// # Errors
/// If they are damaged, of a later format, or no network that a chip can hold.
pub fn parse(bytes: &[u8]) -> Result<Network, LoadError> {
    let (pairs, rest) = SEAL.unwrap(bytes)?.as_chunks();
    let numbers: Vec<i16> = pairs.iter().map(|&pair| i16::from_le_bytes(pair)).collect();
    let (Some((&width, values)), []) = (numbers.split_first(), rest) else { refuse!("it is cut short") };
    Network::new(width.cast_unsigned().into(), values).map_err(LoadError::new)
}

/// The bytes of a network's file.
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
            assert_eq!(to_bytes(&built_in(name).unwrap()), bytes);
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
