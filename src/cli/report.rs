//! `tune report`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use serde_json::json;

use super::Context;
use crate::config::Config;
use crate::report::{NAME, Replay, Report};
use crate::run::Saved;
use crate::text::write_atomically;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder or its checkpoint
    run: PathBuf,
    /// Where to write the page [default: report.html in the run's folder]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let saved = Saved::load(&args.run)?;
    let (report, path) = (Report::of(&saved)?, args.out.clone().unwrap_or_else(|| saved.folder.join(NAME)));
    let place = write(context, &saved, &report, &path)?;
    let result = json!({ "report": path.display().to_string(), "params": report.findings });
    context.console.result(&result, || report.remarks() + &place)
}

/// Writes the report of a run that has ended, and returns the lines that it adds to the terminal summary.
pub fn conclude(context: &Context, saved: &Saved) -> Result<String> {
    let report = Report::of(saved)?;
    // A night's result is worth printing even if its page cannot be written.
    let place = write(context, saved, &report, &saved.folder.join(NAME))
        .inspect_err(|error| context.console.warn(&format!("{error:#}")))
        .unwrap_or_default();
    let remarks = report.remarks();
    Ok(if remarks.is_empty() { place } else { format!("{place}\n{remarks}") })
}

/// Gives a line that says where the page is.
fn write(context: &Context, Saved { state, .. }: &Saved, report: &Report, path: &Path) -> Result<String> {
    let config = Config::load(state.source.clone(), context.registry).context("the config no longer loads");
    write_atomically(path, report.page(&config.and_then(|config| Replay::of_run(state, &config)))?)?;
    Ok(format!("The report is in {}\n", path.display()))
}
