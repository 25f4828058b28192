//! Speed benchmarks: `cargo bench --bench speed -- [NAME[=PEER]]...`, where PEER is a program already built.

mod ants;
mod apf;
mod measure;
mod robocode;
mod snake;
mod tron;
mod tuner;

use std::path::Path;

use anyhow::{Context, Result};

type Benchmark = fn(Option<&Path>) -> Result<()>;

const BENCHMARKS: [(&str, Benchmark); 9] = [
    ("apf", apf::run),
    ("tron", tron::run),
    ("snake", snake::run),
    ("ants", ants::run),
    ("robocode", robocode::run),
    ("overhead", tuner::overhead),
    ("commands", tuner::commands),
    ("cores", tuner::cores),
    ("slots", tuner::slots),
];

fn main() -> Result<()> {
    let mut wanted: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [mock, mode] = &wanted[..]
        && mock == "mock"
    {
        return tuner::mock(mode == "sleep");
    }
    if wanted.is_empty() {
        wanted = BENCHMARKS.iter().map(|(name, _)| name.to_string()).collect();
    }
    for word in &wanted {
        let (name, peer) =
            word.split_once('=').map_or((word.as_str(), None), |(name, peer)| (name, Some(Path::new(peer))));
        let (_, benchmark) = BENCHMARKS.iter().find(|known| known.0 == name).context("no such benchmark")?;
        println!("== {name} ({:?})", tune::sim::simd::level());
        benchmark(peer)?;
    }
    Ok(())
}
