//! `tune play`

use anyhow::{Context as _, Result};

use super::{Context, GenomeArgs};

pub fn run(context: &Context, args: &GenomeArgs) -> Result<()> {
    let config = context.config(&args.config)?;
    let simulator =
        config.bot.simulator().context("only a simulator's bot can be played; an own bot plays by itself")?;
    simulator.serve(
        &config.genome(args.genome.as_deref())?,
        &mut std::io::stdin().lock(),
        &mut std::io::stdout().lock(),
    )
}
