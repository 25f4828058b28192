//! `tune export`

use std::path::PathBuf;

use anyhow::Result;

use super::Context;
use crate::export::{self, Format};
use crate::run::Saved;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder or its checkpoint
    run: PathBuf,
    #[arg(long, short, value_enum, default_value_t)]
    format: Format,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let state = Saved::load(&args.run)?.state;
    let format = if context.console.json { Format::Json } else { args.format };
    context.console.print(&export::render(format, &state.space()?, &state.answer)?)
}
