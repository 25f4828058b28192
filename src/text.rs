//! Users' text: reading and writing its files, quoting it, and pointing at mistakes in it.

use std::fmt;
use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::read::MultiGzDecoder;

/// The largest text file that is read.
const MAX_FILE_BYTES: u64 = 64 << 20;

/// How the names of half-written files begin.
pub const TEMPORARY_PREFIX: &str = ".tune-";

/// A text file's contents, without its byte-order mark. A `.gz` file is unpacked.
pub fn read(path: &Path) -> Result<String> {
    let packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let mut bytes = Vec::new();
    File::open(path)
        .map(|file| if packed { Box::new(MultiGzDecoder::new(file)) as Box<dyn Read> } else { Box::new(file) })
        .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "{} is over the limit of 64 MB", path.display());
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

/// Replaces a file's contents all at once and for good, keeping its permissions and any link to it.
pub fn write_atomically(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let write = |path: &Path| {
        let folder = path.parent().unwrap_or(path);
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut file = builder.prefix(TEMPORARY_PREFIX).tempfile_in(folder)?;
        if let Ok(old) = path.metadata() {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(contents.as_ref())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        sync_folder(folder)
    };
    match path.metadata() {
        // Such as /dev/stdout, which must not be replaced.
        Ok(old) if !old.is_file() => std::fs::write(path, &contents),
        _ => path.canonicalize().or_else(|_| std::path::absolute(path)).and_then(|path| write(&path)),
    }
    .with_context(|| format!("cannot write {}", path.display()))
}

/// Makes the folder's new names survive a loss of power, where the system can.
pub fn sync_folder(folder: &Path) -> std::io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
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

/// A word as a POSIX shell must be given it. Words such as `--depth=3` stay bare, for referees that only split at spaces.
pub fn shell_word(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-+=.,/:@%".contains(c)) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// Words as one line that a POSIX shell splits into the same words.
pub fn shell_line(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    words.into_iter().map(|word| shell_word(word.as_ref())).collect::<Vec<_>>().join(" ")
}

/// A number to four significant digits, or more if it is whole.
pub fn rough(number: f64) -> String {
    match libm::log10(number.abs()).floor() {
        _ if number == 0.0 => "0".to_owned(),
        magnitude @ -4.0..12.0 => format!("{number:.*}", (3.0 - magnitude).max(0.0) as usize),
        _ => format!("{number:.3e}"),
    }
}

/// A length of time, as precisely as a person wants it.
pub fn rough_time(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{:.0} µs", seconds * 1e6),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        ..10.0 => format!("{seconds:.1} s"),
        ..100.0 => format!("{seconds:.0} s"),
        ..6e3 => format!("{:.0} min", seconds / 60.0),
        ..2e5 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.1} days", seconds / 86400.0),
    }
}
