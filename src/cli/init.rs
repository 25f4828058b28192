//! `tune init`

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use include_dir::{Dir, include_dir};

use super::Context;
use crate::import::{self, draft};
use crate::sim::Options;
use crate::text::{self, shell_word};

static SHIPPED: Dir = include_dir!("$CARGO_MANIFEST_DIR/configs");

#[derive(clap::Args)]
#[command(after_help = format!("Built-in configs: {}", shipped_names().join(", ")))]
pub struct Args {
    /// The name of a built-in config, or one for your bot; NAME.toml is written
    name: Option<PathBuf>,
    /// Take the parameters from a file of OpenBench, fishtest, weather-factory, CLOP or irace
    #[arg(long, value_name = "PARAMETER_FILE")]
    from: Option<PathBuf>,
    /// Your bot, such as `./bot {seed} --depth {depth}`
    #[arg(last = true, value_name = "COMMAND")]
    command: Vec<String>,
}

fn shipped_names() -> Vec<&'static str> {
    let mut names: Vec<_> = SHIPPED.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml")).collect();
    names.sort_unstable();
    names
}

fn shipped(path: &str) -> Option<&'static str> {
    SHIPPED.get_file(path)?.contents_utf8()
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let is_own_bot = args.from.is_some() || !args.command.is_empty();
    let given = args.name.as_deref().unwrap_or(Path::new(if is_own_bot { "bot" } else { context.registry[0].0 }));
    let name = given.file_name().and_then(|name| name.to_str()).context("NAME must be a name such as `mybot`")?;
    let name = name.strip_suffix(".toml").unwrap_or(name);
    let path = given.with_file_name(format!("{name}.toml"));
    let text = if is_own_bot { own_bot(context, args, name)? } else { built_in(context, name)? };

    let mut named = Vec::new();
    if !is_own_bot {
        shipped_files_in(&toml::Value::Table(text.parse()?), &mut named);
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    let named = named.into_iter().map(|(name, contents)| (folder.join(name), contents));
    // Another config may have brought the same genome file already.
    let wanted = named.filter(|(path, contents)| fs::read_to_string(path).ok().as_deref() != Some(contents));
    let files: Vec<(PathBuf, &str)> = [(path.clone(), text.as_str())].into_iter().chain(wanted).collect();
    for (path, _) in &files {
        ensure!(path.symlink_metadata().is_err(), "{} exists already, and is left as it is", path.display());
    }
    for (path, contents) in &files {
        create(path, contents).with_context(|| format!("cannot write {}", path.display()))?;
    }

    if let Err(error) = context.config(&path) {
        context.console.warn(&format!("{} needs an edit before it can run: {error:#}", path.display()));
    } else if is_own_bot && !folder.as_os_str().is_empty() {
        context.console.tell(&format!("the bot will run in {}, so its paths start there", folder.display()));
    }
    let paths: Vec<String> = files.iter().map(|(path, _)| path.display().to_string()).collect();
    let advice = if is_own_bot { "look over its command and [params], then" } else { "now" };
    context.console.result(&serde_json::json!({ "config": paths[0], "files": paths }), || {
        format!("wrote {}; {advice} run: tune --config {}\n", paths.join(" and "), shell_word(&paths[0]))
    })
}

fn own_bot(context: &Context, args: &Args, name: &str) -> Result<String> {
    let Some(path) = &args.from else { return Ok(draft::for_program(name, &args.command, None)) };
    let imported = import::read(&text::read(path)?).with_context(|| format!("cannot import {}", path.display()))?;
    context.console.tell(&format!("{} is in {}'s format", path.display(), imported.tuner));
    Ok(draft::for_program(name, &args.command, Some(&imported)))
}

fn built_in(context: &Context, name: &str) -> Result<String> {
    if let Some(text) = shipped(&format!("{name}.toml")) {
        return Ok(text.to_owned());
    }
    let Some((_, open)) = context.registry.iter().find(|known| known.0 == name) else {
        let mut names = shipped_names();
        names.extend(context.registry.iter().map(|known| known.0).filter(|name| !shipped_names().contains(name)));
        bail!(
            "no config named `{name}` is built in, only {}\nfor a bot of your own: tune init {} -- ./bot",
            names.join(", "),
            shell_word(name)
        );
    };
    // One that cannot open without options has no parameters to show yet.
    let params = open(&Options::default()).map(|simulator| simulator.params()).unwrap_or_default();
    Ok(draft::for_simulator(name, &params))
}

/// The shipped files, such as genomes, that the strings in a config name.
fn shipped_files_in(value: &toml::Value, found: &mut Vec<(String, &str)>) {
    match value {
        toml::Value::Table(table) => table.values().for_each(|value| shipped_files_in(value, found)),
        toml::Value::Array(list) => list.iter().for_each(|value| shipped_files_in(value, found)),
        toml::Value::String(path) if found.iter().all(|file| file.0 != *path) => {
            found.extend(shipped(path).map(|contents| (path.clone(), contents)));
        }
        _ => {}
    }
}

fn create(path: &Path, contents: &str) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    File::create_new(path)?.write_all(contents.as_bytes())
}
