//! `tune export`

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::Context;
use crate::export::{self, Edit, Format};
use crate::run::Saved;
use crate::space::{Genome, Kind, Param, Space};
use crate::text;

#[derive(clap::Args)]
pub struct Args {
    /// A run's folder, its checkpoint, or a .toml genome file
    run: PathBuf,
    /// What to print
    #[arg(long, short, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Rewrite the constants in this source file instead; may be repeated
    #[arg(long, value_name = "SOURCE")]
    into: Vec<PathBuf>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let (space, genome) = load(&args.run)?;
    if args.into.is_empty() {
        let format = if context.console.json { Format::Json } else { args.format };
        return context.console.print(&export::render(format, &space, &genome)?);
    }
    let edits = export::rewrite_files(&args.into, args.format, &space, &genome)?;
    if edits.is_empty() {
        context.console.tell("every constant has its value already");
    }
    let line =
        |Edit { path, line, name, old, new, .. }: &Edit| format!("{}:{line}: {name} {old} -> {new}\n", path.display());
    context.console.result(&serde_json::json!({ "changes": edits }), || edits.iter().map(line).collect())
}

fn load(path: &Path) -> Result<(Space, Genome)> {
    if path.is_dir() || path.extension().is_none_or(|extension| !extension.eq_ignore_ascii_case("toml")) {
        let state = Saved::load(path)?.state;
        return Ok((state.space()?, state.answer));
    }
    let not_a_genome = || format!("{} is not a genome file", path.display());
    let genome: Genome = toml::from_str(&text::read(path)?).with_context(not_a_genome)?;
    let is_finite = genome.values().iter().all(|value| value.number().is_none_or(f64::is_finite));
    ensure!(is_finite && !genome.values().is_empty(), "{}: expected finite values", not_a_genome());
    let params = genome.iter().map(|(name, value)| Param::new(name, Kind::Choice(vec![value.clone()]))).collect();
    Ok((Space::new(params, &[])?, genome))
}
