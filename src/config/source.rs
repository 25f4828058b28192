//! A config's text, with its overrides and the small files that it names: all that a checkpoint or a node needs.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue};

use crate::text::{self, KeyError};

const MAX_CONFIG_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// The config file's name.
    pub name: String,
    /// The absolute folder that paths are relative to.
    pub folder: PathBuf,
    pub text: String,
    /// Each `--set KEY=VALUE`, in order.
    pub overrides: Vec<String>,
    /// The genome and template files that were read, so that later edits cannot change a run.
    files: BTreeMap<String, String>,
}

impl Source {
    pub fn read(path: &Path, overrides: &[String]) -> Result<Self> {
        let text = text::read(path)?;
        ensure!(text.len() <= MAX_CONFIG_BYTES, "{} is over the limit of 4 MB for a config", path.display());
        let whole = std::path::absolute(path)?;
        let name = whole.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = whole.parent().unwrap_or(&whole).canonicalize()?;
        ensure!(folder.to_str().is_some(), "the path of {} is not valid Unicode", folder.display());
        Ok(Self { name, folder, text, overrides: overrides.to_vec(), files: BTreeMap::new() })
    }

    /// The config's name without `.toml`.
    pub fn stem(&self) -> &str {
        self.name.rsplit_once('.').map_or(&self.name, |(stem, _)| stem)
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(&self.name)
    }

    /// A file that the config names, as it was when it was first read.
    pub(super) fn file(&mut self, path: &str) -> Result<&str> {
        if !self.files.contains_key(path) {
            self.files.insert(path.to_owned(), text::read(&self.folder.join(path))?);
        }
        Ok(&self.files[path])
    }

    /// The config as a table, with the overrides in place.
    pub(super) fn table(&self) -> Result<toml::Table> {
        let mut table = parse_toml(&self.name, &self.text)?;
        for setting in &self.overrides {
            let (key, value) = parse_override(setting)?;
            let (last, parents) = key.split_last().context("--set needs a key")?;
            let mut parent = &mut table;
            for part in parents {
                let entry = parent.entry(part).or_insert_with(|| toml::Table::new().into());
                parent = entry.as_table_mut().with_context(|| format!("--set {setting}: `{part}` is not a table"))?;
            }
            parent.insert(last.clone(), value);
        }
        Ok(table)
    }

    /// Shows a [`KeyError`] with the line, or the `--set`, that it comes from.
    pub fn locate(&self, error: Error) -> Error {
        let Some(fault @ KeyError { key, message }) = error.downcast_ref() else { return error };
        let sets_key = |setting: &&String| parse_override(setting).is_ok_and(|(set, _)| key.starts_with(&set));
        if let Some(setting) = self.overrides.iter().rfind(sets_key) {
            return anyhow!("--set {setting}: {message}");
        }
        let root = DeTable::parse(&self.text).map(|table| DeValue::Table(table.into_inner()));
        let title = if key.is_empty() { message.clone() } else { fault.to_string() };
        show(&self.name, &self.text, root.ok().and_then(|root| span(&root, key)), &title)
    }
}

/// The key and value of `a.b=1`. A value that is not TOML is a string.
pub fn parse_override(setting: &str) -> Result<(Vec<String>, toml::Value)> {
    let Some((key, value)) = setting.split_once('=') else {
        bail!("--set {setting}: expected KEY=VALUE, such as search.population=200");
    };
    let parts = key.trim().split(['"', '\'']).enumerate().flat_map(|(index, stretch)| {
        let quoted = index % 2 == 1;
        stretch.split(move |c| c == '.' && !quoted).filter(|part| !part.is_empty()).map(str::to_owned)
    });
    Ok((parts.collect(), value.trim().parse().unwrap_or_else(|_| value.trim().into())))
}

pub(super) fn parse_toml(name: &str, text: &str) -> Result<toml::Table> {
    text.parse().map_err(|error: toml::de::Error| show(name, text, error.span(), error.message()))
}

/// Where the deepest part of this key that the text has is written.
fn span(value: &DeValue, key: &[String]) -> Option<Range<usize>> {
    let (part, rest) = key.split_first()?;
    let (here, inner) = match value {
        DeValue::Table(table) => table.get_key_value(part.as_str()).map(|(name, inner)| (name.span(), inner))?,
        _ => value.get(part.parse::<usize>().ok()?).map(|inner| (inner.span(), inner))?,
    };
    span(inner.get_ref(), rest).or(Some(here))
}

fn show(name: &str, text: &str, span: Option<Range<usize>>, message: &str) -> Error {
    let Some(span) = span else { return anyhow!("{name}: {message}") };
    let snippet = Snippet::source(text).path(name).annotation(AnnotationKind::Primary.span(span));
    anyhow!("{message}\n{}", Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]))
}
