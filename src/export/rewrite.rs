//! Writing a genome's values over the constants in a bot's own source.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::Format;
use super::definitions::{Definition, definitions, element};
use super::language::Language;
use super::literal::Literal;
use super::names::constant_names;
use super::tokens::{ascii_shadow, tokenize};
use crate::space::{Genome, Kind, Space, Value};
use crate::text::write_atomically;

const MAX_SOURCE_BYTES: u64 = 16 << 20;
const MOST_LISTED: usize = 10;

pub struct Source {
    pub path: PathBuf,
    pub language: Language,
    pub bytes: Vec<u8>,
}

/// A constant that was given another value.
#[derive(Debug, serde::Serialize)]
pub struct Edit {
    pub path: PathBuf,
    pub line: usize,
    pub name: String,
    pub old: String,
    pub new: String,
    #[serde(skip)]
    span: Range<usize>,
}

/// Rewrites the constants, which may be spread over these files. No file is touched unless every constant is found.
/// `format` gives the language of a file whose name does not.
pub fn rewrite_files(paths: &[PathBuf], format: Format, space: &Space, genome: &Genome) -> Result<Vec<Edit>> {
    let sources = paths.iter().map(|path| read(path, format)).collect::<Result<Vec<_>>>()?;
    let edits = plan(&sources, space, genome)?;
    let changed = sources.iter().filter(|source| edits.iter().any(|edit| edit.path == source.path));
    for Source { path, .. } in changed.clone() {
        ensure!(!path.metadata()?.permissions().readonly(), "{} is read-only", path.display());
    }
    changed.into_iter().try_for_each(|source| write_atomically(&source.path, apply(source, &edits)))?;
    Ok(edits)
}

fn read(path: &Path, format: Format) -> Result<Source> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    ensure!(bytes.len() as u64 <= MAX_SOURCE_BYTES, "{} is over the limit of 16 MB", path.display());
    let is_utf16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    ensure!(!is_utf16, "{} is in UTF-16; save it as UTF-8", path.display());
    Ok(Source { path: path.to_owned(), language: Language::of_file(path, format)?, bytes })
}

pub fn apply(source: &Source, edits: &[Edit]) -> Vec<u8> {
    let (mut bytes, mut copied) = (Vec::new(), 0);
    for edit in edits.iter().filter(|edit| edit.path == source.path) {
        bytes.extend(&source.bytes[copied..edit.span.start]);
        bytes.extend(edit.new.bytes());
        copied = edit.span.end;
    }
    bytes.extend(&source.bytes[copied..]);
    bytes
}

/// A definition and the file that holds it.
#[derive(Clone, Copy)]
struct Site<'a> {
    source: &'a Source,
    definition: Definition<'a>,
}

impl<'a> Site<'a> {
    fn place(&self) -> String {
        format!("{}:{}", self.source.path.display(), self.definition.name.line)
    }

    fn literal(&self, indices: &[usize]) -> Option<Literal<'a>> {
        let value = indices.iter().try_fold(self.definition.value, |list, &index| element(list, index))?;
        Literal::parse(value, self.source.language)
    }
}

/// The edits, in order of file and position.
pub fn plan(sources: &[Source], space: &Space, genome: &Genome) -> Result<Vec<Edit>> {
    let shadows: Vec<String> = sources.iter().map(|source| ascii_shadow(&source.bytes)).collect();
    let tokens: Vec<_> = shadows.iter().zip(sources).map(|(text, source)| tokenize(text, source.language)).collect();
    let mut sites: HashMap<String, Vec<Site>> = HashMap::new();
    for (source, tokens) in sources.iter().zip(&tokens) {
        for definition in definitions(tokens, source.language) {
            // A function's `depth = 0` is a variable, whatever the parameters are called.
            if !(definition.in_function && definition.name.text.contains(|letter: char| letter.is_ascii_lowercase())) {
                sites.entry(loose(definition.name.text)).or_default().push(Site { source, definition });
            }
        }
    }

    let constants = constant_names(space.params().iter().map(|param| param.name.as_str()));
    let (mut edits, mut faults, mut claimed) = (Vec::new(), Vec::new(), HashMap::new());
    for ((param, constant), value) in space.params().iter().zip(&constants).zip(genome.values()) {
        let outcome = match locate(&sites, &param.name, constant) {
            Ok(Some((site, literal))) => match claimed.insert((&site.source.path, literal.span.start), &param.name) {
                Some(other) => Err(anyhow!("{}: `{other}` and `{}` both name this constant", site.place(), param.name)),
                None => edit(&site, &literal, &param.name, value),
            },
            Ok(None) if matches!(param.kind, Kind::Fixed(_)) => Ok(None),
            Ok(None) => Err(anyhow!("`{constant}` is missing: no constant is named after `{}`", param.name)),
            Err(error) => Err(error),
        };
        outcome.map_or_else(|fault| faults.push(format!("{fault:#}")), |edit| edits.extend(edit));
    }
    let files: Vec<String> = sources.iter().map(|source| source.path.display().to_string()).collect();
    ensure!(faults.is_empty(), "nothing was changed in {}:\n  {}", files.join(", "), abridged(faults).join("\n  "));
    edits.sort_by_key(|edit| (edit.path.clone(), edit.span.start));
    Ok(edits)
}

fn abridged(mut list: Vec<String>) -> Vec<String> {
    if list.len() > MOST_LISTED {
        list[MOST_LISTED] = format!("and {} more", list.len() - MOST_LISTED);
        list.truncate(MOST_LISTED + 1);
    }
    list
}

/// What `MAX_DEPTH`, `maxDepth` and `kMaxDepth` have in common.
fn loose(name: &str) -> String {
    let name = name.strip_prefix('k').filter(|rest| rest.starts_with(char::is_uppercase)).unwrap_or(name);
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}

/// `Shelter[0][1]` as `Shelter` and its indices.
fn indexed(name: &str) -> Option<(&str, Vec<usize>)> {
    let (array, indices) = name.strip_suffix(']')?.split_once('[')?;
    Some((array, indices.split("][").map(|index| index.parse().ok()).collect::<Option<_>>()?))
}

/// The one plain value of the best-named constant: as it is exported, as the parameter is, or like either.
fn locate<'a>(
    sites: &HashMap<String, Vec<Site<'a>>>,
    name: &str,
    constant: &str,
) -> Result<Option<(Site<'a>, Literal<'a>)>> {
    let alike = |name: &str| sites.get(&loose(name)).into_iter().flatten().copied();
    let spelt = |name: &str| alike(name).filter(|site| site.definition.name.text == name).collect::<Vec<_>>();
    let best = |constant: &str, name: &str| {
        [spelt(constant), spelt(name), alike(constant).collect()].into_iter().find(|sites| !sites.is_empty())
    };
    let as_element = || indexed(name).and_then(|(array, at)| Some((best(&array.to_uppercase(), array)?, at)));
    let Some((named, indices)) = best(constant, name).map(|sites| (sites, Vec::new())).or_else(as_element) else {
        return Ok(None);
    };
    let mut plain: Vec<_> = named.iter().filter_map(|site| Some((*site, site.literal(&indices)?))).collect();
    let found = named[0].definition.name.text;
    match plain.len() {
        0 if indices.is_empty() => bail!("{}: `{found}` is set to an expression, not a plain value", named[0].place()),
        0 => bail!("{}: `{found}` does not list a plain value for `{name}`", named[0].place()),
        1 => Ok(plain.pop()),
        _ => {
            let places = abridged(plain.iter().map(|(site, _)| site.place()).collect());
            bail!("`{found}` is ambiguous: it is given a value at {}", places.join(", "))
        }
    }
}

fn edit(site: &Site, literal: &Literal, name: &str, value: &Value) -> Result<Option<Edit>> {
    let Site { source, definition } = site;
    let new = literal
        .replacement(value, definition.declared, source.language)
        .with_context(|| format!("{}: `{}` cannot take the value {value}", site.place(), definition.name.text))?;
    let lines_down = source.bytes[definition.name.start..literal.span.start].iter().filter(|&&byte| byte == b'\n');
    Ok(new.map(|new| Edit {
        path: source.path.clone(),
        line: definition.name.line + lines_down.count(),
        name: name.to_owned(),
        old: String::from_utf8_lossy(&source.bytes[literal.span.clone()]).into_owned(),
        new,
        span: literal.span.clone(),
    }))
}
