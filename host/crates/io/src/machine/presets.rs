//! The machines that are built in.

/// The preset that is used where none is named.
pub const DEFAULT: &str = "modern";
/// The preset that stays as it is, so that what was fitted to it holds.
pub const BASELINE: &str = "baseline";

/// A built-in machine file.
pub struct Preset {
    pub name: &'static str,
    pub(super) text: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        &[$(Preset { name: $name, text: include_str!(concat!("../../presets/", $name, ".toml")) }),*]
    };
}

/// The default, its base and its FPGA, the line from the first chip to the planned machine, and their rivals.
pub const PRESETS: &[Preset] = presets![
    "modern",
    "baseline",
    "fpga",
    "tester-1986",
    "chiptest",
    "deep-thought",
    "deep-thought-6",
    "next-generation",
    "belle",
    "hitech",
    "cray-blitz"
];

impl Preset {
    /// The first sentence of the file's opening comment.
    pub fn about(&self) -> String {
        let comment: Vec<&str> =
            self.text.lines().map_while(|line| line.strip_prefix('#')).map(str::trim).collect();
        comment.join(" ").split_inclusive(". ").next().unwrap_or_default().trim_end().to_owned()
    }
}
