//! Reading users' text files, and pointing at mistakes in them.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// The largest text file that is read.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// A text file's contents, without its byte-order mark.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "{} is over the limit of 64 MB", path.display());
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Advice to follow an unknown name: the nearest known one or, if none is near, the list.
pub fn suggest<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 12;
    let known: Vec<&str> = known.into_iter().collect();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&unknown.to_lowercase(), &name.to_lowercase());
    let nearest = known.iter().map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        None => "there are none to choose from".to_owned(),
        Some((likeness, name)) if likeness >= 0.5 || known.len() > MOST_LISTED => format!("did you mean `{name}`?"),
        Some(_) => format!("expected one of `{}`", known.join("`, `")),
    }
}

/// A mistake in the value of one config key. The config loader shows it with the key's line.
#[derive(Debug)]
pub struct KeyError {
    /// The path from the top of the config, such as `["search", "population"]`.
    pub key: Vec<String>,
    pub message: String,
}

impl KeyError {
    pub fn at(key: &[&str], message: impl fmt::Display) -> anyhow::Error {
        Self { key: key.iter().map(|&part| part.to_owned()).collect(), message: format!("{message:#}") }.into()
    }
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.key.join("."), self.message)
    }
}

impl std::error::Error for KeyError {}

/// Deserialises the config table that stands at `key`; a mistake becomes a [`KeyError`].
pub fn parse_table<T: serde::de::DeserializeOwned>(key: &[&str], table: toml::Value) -> Result<T> {
    serde_path_to_error::deserialize(table).map_err(|error| {
        let inner = error.path().iter().map(|part| part.to_string().trim_matches(['[', ']']).to_owned());
        let key = key.iter().map(|&part| part.to_owned()).chain(inner).collect();
        KeyError { key, message: with_suggestion(error.inner().message()) }.into()
    })
}

/// Serde words these as "unknown field `a`, expected one of `b`, `c`".
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let what = [("unknown field", "key"), ("unknown variant", "value")].into_iter().find(|w| message.starts_with(w.0));
    match (what, quoted.next()) {
        (Some((_, what)), Some(name)) => format!("unknown {what} `{name}`; {}", suggest(name, quoted)),
        _ => message.to_owned(),
    }
}
