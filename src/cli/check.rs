//! `tune check`

use anyhow::{Result, bail};

use super::Context;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_context: &Context, _args: &Args) -> Result<std::process::ExitCode> {
    bail!("this command is not built yet")
}
