//! Replays the real engines' traces: `TUNE_REFERENCE=DIR cargo test --release --test conformance -- --ignored`.

mod ants;
mod robocode;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

/// The files under `TUNE_REFERENCE` that match a glob. Finding none is a failure.
fn reference_files(pattern: &str) -> Vec<PathBuf> {
    let folder = std::env::var_os("TUNE_REFERENCE").expect("set TUNE_REFERENCE to the folder of recordings");
    tune::sim::find_files(Path::new(&folder), pattern).unwrap()
}

/// The lines of a gzipped JSON Lines file.
fn trace_lines(path: &Path) -> Vec<serde_json::Value> {
    let lines = BufReader::new(flate2::read::GzDecoder::new(File::open(path).unwrap())).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
}
