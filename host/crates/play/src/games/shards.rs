//! A match in parts: what each shard hands back, and the whole made from them.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::record::Record;
use super::report::{MatchHeading, Report};
use plywire_io::files::OutputFile;
use plywire_io::shard::Shard;

/// What a shard adds to its report.
#[derive(Debug, Serialize, Deserialize)]
pub struct ShardGames {
    pub shard: Shard,
    #[serde(rename = "match")]
    pub heading: MatchHeading,
    /// Its games, each as PGN.
    pub pgn: Vec<String>,
}

/// The report of a whole match, from the JSON of its shards; the games go to `pgn` in their order.
pub fn merge(shards: Vec<Value>, pgn: Option<&OutputFile>) -> Result<Report> {
    let parts: Vec<ShardGames> =
        serde_json::from_value(shards.into()).context("these are not shards of a match")?;
    let heading = &parts.first().context("there are no shards")?.heading;
    let mut games = BTreeMap::new();
    for part in &parts {
        let (shard, version) = (part.shard, &part.heading.version);
        ensure!(*version == heading.version, "shard {shard} is of another version of Plywire, {version}");
        ensure!(part.heading == *heading, "shard {shard} is of a different match");
        for text in &part.pgn {
            let (record, _) = Record::from_pgn(text).with_context(|| format!("shard {shard} is damaged"))?;
            let round = record.round;
            ensure!(games.insert(round, (record, text)).is_none(), "game {round} is given twice");
        }
    }
    let mut report = Report::new(heading, None);
    for round in 1..=heading.games {
        report.add(&games.get(&round).with_context(|| format!("no shard holds game {round}"))?.0)?;
    }
    if let Some(file) = pgn {
        let path = file.path();
        let whole: String = games.values().map(|(_, text)| text.as_str()).collect();
        let is_spare = !path.is_file() || whole.as_bytes().starts_with(&std::fs::read(path)?);
        ensure!(is_spare, "{} holds other games; choose another folder", path.display());
        file.write(whole)?;
    }
    Ok(report)
}
