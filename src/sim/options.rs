//! A simulator's `[bot.options]`, and the files that they name.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::text::{self, KeyError};

/// A file that an option names.
pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
}

/// The `[bot.options]` table.
#[derive(Default)]
pub struct Options {
    table: toml::Table,
    folder: PathBuf,
    files_digest: Cell<u64>,
}

impl Options {
    /// Paths in the table are relative to `folder`.
    pub fn new(table: toml::Table, folder: &Path) -> Self {
        Self { table, folder: folder.to_owned(), files_digest: Cell::new(0) }
    }

    /// The table as a struct, which should have `#[serde(deny_unknown_fields)]`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        text::parse_table(&["bot", "options"], self.table.clone().into())
    }

    /// An error that is shown with the line of this option.
    pub fn error(key: &str, message: impl std::fmt::Display) -> anyhow::Error {
        KeyError::at(&["bot", "options", key], message)
    }

    /// The files that an option names, as a path, a glob or a list of them; none if it is absent.
    /// The options struct declares the key as [`serde::de::IgnoredAny`].
    pub fn files(&self, key: &str) -> Result<Vec<TextFile>> {
        let patterns: Vec<String> = match self.table.get(key) {
            None => Vec::new(),
            Some(toml::Value::String(pattern)) => vec![pattern.clone()],
            Some(list) => text::parse_table(&["bot", "options", key], list.clone())?,
        };
        let mut files = Vec::new();
        for pattern in patterns {
            for path in find_files(&self.folder, &pattern).map_err(|error| Self::error(key, error))? {
                let text = text::read(&path).map_err(|error| Self::error(key, error))?.replace("\r\n", "\n");
                self.files_digest.update(|digest| xxh3_64_with_seed(text.as_bytes(), digest));
                files.push(TextFile { path, text });
            }
        }
        Ok(files)
    }

    /// A hash of the contents of all files read so far; they are part of the rules.
    pub fn files_digest(&self) -> u64 {
        self.files_digest.get()
    }
}

/// The files, in order of name, that a file's path, a folder's path or a glob stands for.
pub fn find_files(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let literal = |path: &Path| PathBuf::from(glob::Pattern::escape(&path.to_string_lossy()));
    let whole = match folder.join(pattern) {
        path if path.is_file() => return Ok(vec![path]),
        path if path.is_dir() => literal(&path).join("*"),
        _ => literal(folder).join(pattern),
    };
    let visible = glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let mut paths = glob::glob_with(&whole.to_string_lossy(), visible)?.collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| path.is_file());
    ensure!(!paths.is_empty(), "no file matches `{pattern}` in {}", folder.display());
    Ok(paths)
}
