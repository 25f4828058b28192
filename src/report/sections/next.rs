//! What do I do next?

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::run::{FAILURES, Saved, Stage};
use crate::text::{shell_line, shell_word};

const MOST_FAILURE_BYTES: u64 = 20_000;
const MOST_FAILURES: usize = 5;
const MOST_CONFIG_LETTERS: usize = 200_000;

#[derive(Serialize)]
pub struct Next {
    steps: Vec<Step>,
    failed_in_search: u64,
    failed_in_validation: usize,
    /// The first entries of the log.
    failures: Vec<String>,
    config: String,
    overrides: String,
}

#[derive(Serialize)]
struct Step {
    purpose: &'static str,
    command: String,
}

impl Next {
    pub fn of(Saved { folder, state }: &Saved) -> Self {
        let settings = state.source.overrides.iter().filter(|setting| !setting.starts_with("validation.games="));
        let overrides = shell_line(settings.flat_map(|setting| ["--set", setting]));
        let run = word(folder);
        let bot = format!("--config {} --genome {run} {overrides}", word(&from_here(&state.source.path())));
        let bot = bot.trim_end();
        let step = |purpose, command| Step { purpose, command };
        let (go_on, failed_in_validation) = match &state.stage {
            Stage::Finished(games) => (
                step("Search twice as long", format!("tune resume {run} --games {}", 2 * state.tally.games.max(50))),
                games.answer.iter().chain(&games.baseline).filter(|score| score.is_none()).count(),
            ),
            _ => (step("Go on with the run, if it has stopped", format!("tune resume {run}")), 0),
        };
        let mut config: String = state.source.text.chars().take(MOST_CONFIG_LETTERS).collect();
        if config.len() < state.source.text.len() {
            config += "\n… (the checkpoint has the rest)";
        }
        Self {
            steps: vec![
                step("Print the tuned values; --format picks a language", format!("tune export {run}")),
                step("Write them into your bot's source file", format!("tune export {run} --into SOURCE")),
                step("Save today's strength as a baseline", format!("tune eval {bot} --save baseline.json")),
                step("Later, or in CI, test for a regression", format!("tune check {bot} --baseline baseline.json")),
                go_on,
            ],
            failed_in_search: state.tally.failures,
            failed_in_validation,
            failures: first_failures(&folder.join(FAILURES)),
            config,
            overrides,
        }
    }
}

/// A path as one word that no command takes for an option.
fn word(path: &Path) -> String {
    let path = path.to_string_lossy();
    shell_word(&if path.starts_with('-') { format!("./{path}") } else { path.into_owned() })
}

/// The shorter way to name a file.
fn from_here(path: &Path) -> PathBuf {
    let relative = std::env::current_dir().ok().and_then(|here| pathdiff::diff_paths(path, here));
    relative.filter(|relative| relative.as_os_str().len() < path.as_os_str().len()).unwrap_or_else(|| path.to_owned())
}

fn first_failures(log: &Path) -> Vec<String> {
    let mut bytes = Vec::new();
    // Most runs have no such file.
    File::open(log).and_then(|file| file.take(MOST_FAILURE_BYTES).read_to_end(&mut bytes)).ok();
    String::from_utf8_lossy(&bytes).split_terminator("\n\n").take(MOST_FAILURES).map(str::to_owned).collect()
}
