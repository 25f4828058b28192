//! `tune report`

use anyhow::{Result, bail};

use super::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: &Args) -> Result<()> {
    bail!("this command is not built yet")
}

/// Writes the report of a run that has ended, and returns the lines that it adds to the terminal summary.
pub fn conclude(_context: &Context, _saved: &crate::run::Saved) -> Result<String> {
    Ok(String::new())
}
