//! The scores that `tune eval --save` keeps, for a later build of the bot to be compared with.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::eval::Rules;
use crate::rng::{MAX_SEED, Seed};
use crate::space::{Genome, Value};
use crate::text::{self, write_atomically};

/// This many games fit within the limit on the size of a text file.
pub const MAX_RECORDED_GAMES: u64 = 1_000_000;

const VERSION: u64 = 1;
const VERSION_KEY: &str = "tune_baseline";
const FAILED: &str = "failed";

pub struct Recording {
    pub rules: Rules,
    /// The genome that played, if it was not the config's baseline.
    pub genome: Option<Genome>,
    /// `None` is a failed game.
    pub scores: Vec<(Seed, Option<f64>)>,
}

/// A line for each game and nothing that changes by itself, such as a date, so that a diff shows what matters.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    tune_baseline: u64,
    /// Shows a file that has been cut short.
    games: usize,
    rules: Rules,
    #[serde(skip_serializing_if = "Option::is_none")]
    genome: Option<Genome>,
    scores: IndexMap<String, Value>,
}

impl Recording {
    /// Makes sure, before any game is played, that saving here can work and would destroy no config or genome.
    pub fn make_way(path: &Path) -> Result<()> {
        ensure!(!path.is_dir(), "--save needs a file's name, and {} is a folder", path.display());
        let old = if path.is_file() { text::read(path)? } else { String::new() };
        let is_baseline = old.trim().is_empty() || old.contains(VERSION_KEY);
        ensure!(is_baseline, "{} is not a saved baseline, so it is not written over", path.display());
        let folder = path.parent().unwrap_or(path);
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))
    }

    /// In JSON if the name ends in `.json`, else in TOML.
    pub fn save(self, path: &Path) -> Result<()> {
        let entry = |(seed, score): (Seed, Option<f64>)| (seed.to_string(), score.map_or(FAILED.into(), Value::from));
        let (games, scores) = (self.scores.len(), self.scores.into_iter().map(entry).collect());
        let file = File { tune_baseline: VERSION, games, rules: self.rules, genome: self.genome, scores };
        let text = if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
            serde_json::to_string_pretty(&file)? + "\n"
        } else {
            format!("# Saved by `tune eval --save`, for `tune check --baseline`.\n{}", toml::to_string(&file)?)
        };
        write_atomically(path, text)
    }

    /// `None` if the text is something else, such as a genome.
    pub fn parse(text: &str) -> Result<Option<Self>> {
        let Some((_, after_key)) = text.split_once(VERSION_KEY) else { return Ok(None) };
        let mut digits = after_key.trim_start_matches(['"', ':', '=', ' ']).split(|c: char| !c.is_ascii_digit());
        match digits.next().and_then(|digits| digits.parse().ok()) {
            None => return Ok(None),
            Some(VERSION) => {}
            Some(version) => bail!("it has format version {version}, and this tune reads version {VERSION}"),
        }
        let is_json = text.trim_start().starts_with('{');
        let file: File = if is_json { serde_json::from_str(text)? } else { toml::from_str(text)? };
        let (listed, stated) = (file.scores.len(), file.games);
        ensure!(listed == stated && listed > 0, "it should list {stated} games, but lists {listed}");
        let game = |(seed, score): (String, Value)| {
            let number = score.number().filter(|score| score.is_finite());
            ensure!(number.is_some() || score == FAILED.into(), "the score `{score}` of seed {seed} is not usable");
            let valid = seed.parse().ok().filter(|&seed| seed <= MAX_SEED);
            Ok((valid.with_context(|| format!("`{seed}` is not a seed"))?, number))
        };
        let scores = file.scores.into_iter().map(game).collect::<Result<_>>()?;
        Ok(Some(Self { rules: file.rules, genome: file.genome, scores }))
    }
}
