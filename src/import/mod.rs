//! Other tuners' parameter files.

mod clop;
pub mod draft;
mod irace;
mod spsa;
#[cfg(test)]
mod tests;
mod weather_factory;

use std::collections::HashSet;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::space::{Kind, MAX_PARAMS, Param, Scale, Value};

/// Integers up to this size are exact as floats.
const MAX_INTEGER: f64 = (1u64 << 53) as f64;

#[derive(Debug, Default, PartialEq)]
pub struct Imported {
    /// The tuner whose format the file is in.
    pub tuner: &'static str,
    pub params: Vec<Param>,
    pub forbid: Vec<String>,
    /// CLOP's script, with its own arguments.
    pub script: Vec<String>,
}

/// Reads a parameter file of OpenBench, fishtest, weather-factory, CLOP or irace, telling which from its contents.
pub fn read(text: &str) -> Result<Imported> {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let Some(first) = lines(&text).next() else { bail!("the file has no parameters") };
    let imported = if first.text.starts_with('{') {
        weather_factory::read(&text)?
    } else if lines(&text).any(clop::is_parameter) {
        clop::read(&text)?
    } else if lines(&text).any(irace::is_parameter) {
        irace::read(&text)?
    } else if spsa::is_row(first) {
        spsa::read(&text)?
    } else {
        bail!("{first} is not in the format of OpenBench, fishtest, weather-factory, CLOP or irace");
    };
    ensure!(!imported.params.is_empty(), "the file has no parameters");
    Ok(imported)
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

impl std::fmt::Display for Line<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "line {} (`{:.80}`)", self.number, self.text)
    }
}

/// The lines that hold anything, without their `#` comments.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text
        .lines()
        .zip(1..)
        .map(|(text, number)| Line { number, text: split_unquoted(text, '#').next().unwrap_or_default().trim() });
    lines.filter(|line| line.text.contains(|letter| !",; \t".contains(letter)))
}

/// Splits at each separator that is outside double quotes.
fn split_unquoted(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    text.split(move |letter| {
        quoted ^= letter == '"';
        letter == separator && !quoted
    })
}

/// Parameters whose names differ, within the limit on their number.
#[derive(Default)]
struct Params {
    list: Vec<Param>,
    names: HashSet<String>,
}

impl Params {
    fn add(&mut self, param: Param) -> Result<()> {
        ensure!(!param.name.is_empty(), "the name is missing");
        ensure!(self.names.insert(param.name.clone()), "`{}` is listed twice", param.name);
        ensure!(self.list.len() < MAX_PARAMS, "there are more than {MAX_PARAMS} parameters, which is the limit");
        self.list.push(param);
        Ok(())
    }
}

fn number(text: &str) -> Result<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| anyhow!("`{text}` is not a number"))
}

#[derive(Clone, Copy, PartialEq)]
enum Numbers {
    Whole,
    Real,
}

impl Numbers {
    /// For tuners that round what they send, unless a bound shows that this copy of the tuner does not.
    fn within(bounds: [f64; 2]) -> Self {
        if bounds.iter().all(|bound| bound.fract() == 0.0) { Self::Whole } else { Self::Real }
    }
}

fn ranged(name: &str, numbers: Numbers, [min, max]: [f64; 2], scale: Scale, start: Option<f64>) -> Result<Param> {
    ensure!(min <= max, "the minimum {min} is above the maximum {max}");
    ensure!(scale == Scale::Linear || min > 0.0, "a range on a log scale must lie above zero");
    if let Some(start) = start {
        ensure!((min..=max).contains(&start), "the start value {start} is not between {min} and {max}");
    }
    let (kind, start) = match numbers {
        Numbers::Real if min == max => (Kind::Fixed(min.into()), None),
        Numbers::Real => (Kind::Float { min, max, scale }, start.map(Value::from)),
        Numbers::Whole => {
            ensure!(min.abs().max(max.abs()) <= MAX_INTEGER, "integers are limited to {MAX_INTEGER}");
            let range = Some((min.ceil() as i64, max.floor() as i64)).filter(|(min, max)| min <= max);
            match range.with_context(|| format!("no integer lies between {min} and {max}"))? {
                (min, max) if min == max => (Kind::Fixed(min.into()), None),
                (min, max) => {
                    (Kind::Int { min, max, scale }, start.map(|start| (start.round() as i64).clamp(min, max).into()))
                }
            }
        }
    };
    Ok(Param { start, ..Param::new(name, kind) })
}
