//! `checkpoint.json`: a versioned, checksummed [`State`].

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use xxhash_rust::xxh3::xxh3_64;

use super::State;
use crate::text::write_atomically;

pub const NAME: &str = "checkpoint.json";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Envelope<'a> {
    version: u64,
    checksum: String,
    #[serde(borrow)]
    state: &'a RawValue,
}

/// White space does not count, so a checkpoint survives being indented.
fn checksum(state: &RawValue) -> String {
    let bytes: Vec<u8> = state.get().bytes().filter(|byte| !byte.is_ascii_whitespace()).collect();
    format!("{:016x}", xxh3_64(&bytes))
}

pub fn save(state: &State, path: &Path) -> Result<()> {
    let state = &serde_json::value::to_raw_value(state)?;
    write_atomically(path, serde_json::to_vec(&Envelope { version: VERSION, checksum: checksum(state), state })?)
}

pub fn load(path: &Path) -> Result<State> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u64,
    }
    let bytes = std::fs::read(path).with_context(|| format!("cannot read the checkpoint {}", path.display()))?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let damaged = || format!("{} is damaged, or is not a checkpoint", path.display());
    let Versioned { version } = serde_json::from_str(&text).with_context(damaged)?;
    ensure!(version == VERSION, "{} has format version {version}, which needs a newer tune", path.display());
    let envelope: Envelope = serde_json::from_str(&text).with_context(damaged)?;
    ensure!(checksum(envelope.state) == envelope.checksum, "{} is damaged: its checksum is wrong", path.display());
    serde_json::from_str(envelope.state.get()).with_context(damaged)
}
