//! `plywire machines`.

use anyhow::Result;
use search::{PRESETS, Trial};
use serde_json::json;

use plywire_io::machine;
use plywire_io::output::{self, Output};

/// List the presets, or print one machine in full as a machine file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plywire machines chiptest --set chip.count=4 > mine.toml")]
pub struct Args {
    /// A preset or a machine file
    #[arg(value_name = "NAME|FILE")]
    name: Option<String>,
    /// Change one key of the machine; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE", requires = "name")]
    settings: Vec<String>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let Some(name) = args.name else {
        let names: Vec<&str> = PRESETS.iter().map(|preset| preset.name).collect();
        let rows = PRESETS.iter().map(|preset| [preset.name.to_owned(), preset.about()]);
        return output
            .print(&json!({ "machines": names }), || output::table(["preset", "what it is"], rows, 2));
    };
    let description = machine::describe(&name, &args.settings)?;
    description.warn(Trial::ANY, [description.machine.clone()]);
    let fields = json!({ "machine": machine::to_json(&description.machine), "remarks": description.remarks });
    output.print(&fields, || machine::to_toml(&description))
}
