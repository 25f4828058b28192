//! The `[params]` table, checked and joined with what a simulator declares.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;

use super::file::{ParamTable, ParamType};
use crate::space::{Kind, MAX_PARAMS, Param, Scale, Value};
use crate::text::{KeyError, parse_table, suggest};

const MAX_CHOICES: usize = 1_000;
/// Positions are floats, which tell integers apart only up to here.
const MAX_INT: f64 = 1e15;
const MAX_FLOAT: f64 = 1e100;

/// The parameters that a simulator declares, by name.
pub type Declared = IndexMap<String, Param>;

/// The listed parameters in their order, then a simulator's others, fixed at their start values.
pub fn resolve(listed: Option<IndexMap<String, toml::Value>>, declared: Option<&Declared>) -> Result<Vec<Param>> {
    let Some(listed) = listed else {
        let mut params: Vec<Param> = declared.into_iter().flat_map(|declared| declared.values().cloned()).collect();
        for param in &mut params {
            param.kind = checked(param.kind.clone()).with_context(|| format!("the simulator's `{}`", param.name))?;
        }
        return Ok(params);
    };
    if listed.len() > MAX_PARAMS {
        return Err(KeyError::at(
            &["params"],
            format!("{} parameters are over the limit of {MAX_PARAMS}", listed.len()),
        ));
    }
    let mut params = Vec::new();
    for (name, entry) in &listed {
        let at_name =
            |error: anyhow::Error| if error.is::<KeyError>() { error } else { KeyError::at(&["params", name], error) };
        params.push(read(name, entry.clone(), declared).map_err(at_name)?);
    }
    for param in declared.into_iter().flat_map(Declared::values).filter(|param| !listed.contains_key(&param.name)) {
        let missing =
            || KeyError::at(&["params"], format!("`{}` has no start value, so it must be listed", param.name));
        params.push(Param { kind: Kind::Fixed(param.start.clone().ok_or_else(missing)?), ..param.clone() });
    }
    Ok(params)
}

fn read(name: &str, entry: toml::Value, declared: Option<&Declared>) -> Result<Param> {
    let is_odd = |c: char| c.is_control() || c == '{' || c == '}';
    ensure!(
        !name.is_empty() && !name.contains(is_odd),
        "a name must not be empty, or hold braces or control characters"
    );
    let unknown = |declared: &Declared| {
        format!("the simulator has no such parameter; {}", suggest(name, declared.keys().map(String::as_str)))
    };
    let declared = declared.map(|declared| declared.get(name).with_context(|| unknown(declared))).transpose()?;
    let as_declared = |value: Value| match declared {
        Some(declared) => convert(value, &declared.kind, Strictness::KnownChoices),
        None => plain(value),
    };
    let when = declared.and_then(|declared| declared.when.clone());
    if !entry.is_table() {
        ensure!(!entry.is_array(), "write a range as {{ min = 0, max = 1 }}, and a list as {{ choices = [...] }}");
        let value = as_declared(parse_table(&["params", name], entry)?)?;
        return Ok(Param { when, ..Param::new(name, Kind::Fixed(value)) });
    }

    let table: ParamTable = parse_table(&["params", name], entry)?;
    let at = |key: &'static str| move |error: anyhow::Error| KeyError::at(&["params", name, key], error);
    let kind = match kind(&table, declared.map(|declared| &declared.kind))? {
        Kind::Choice(choices) => {
            let choices = choices.into_iter().map(as_declared).collect::<Result<_>>().map_err(at("choices"))?;
            if table.ordered { Kind::Ordered(choices) } else { Kind::Choice(choices) }
        }
        kind => kind,
    };
    let start = table.start.map(|start| {
        let start = convert(start, &kind, Strictness::KnownChoices)?;
        ensure!(kind.contains(&start), "{start} lies outside the range");
        Ok(start)
    });
    let start = start.transpose().map_err(at("start"))?;
    check_init(table.init, &kind).map_err(at("init"))?;
    check_step(table.step, &kind).map_err(at("step"))?;
    let flag = table.flag.map(|flag| plain(flag.as_str().into()).map(|_| flag)).transpose().map_err(at("flag"))?;
    let (init, step, when) = (table.init, table.step, table.when.or(when));
    Ok(Param { name: name.to_owned(), kind: checked(kind)?, start, init, step, when, flag })
}

/// What the table leaves out is taken from the simulator.
fn kind(table: &ParamTable, declared: Option<&Kind>) -> Result<Kind> {
    let has_range = table.min.is_some() || table.max.is_some() || table.scale.is_some();
    let choices = match (&table.choices, table.kind) {
        (Some(choices), None) => Some(choices.clone()),
        (Some(_), Some(_)) => bail!("give either `choices` or `type`"),
        (None, Some(ParamType::Bool)) => Some(vec![false.into(), true.into()]),
        (None, _) => None,
    };
    if let Some(choices) = choices {
        ensure!(!has_range, "choices and switches take no `min`, `max` or `scale`");
        return Ok(Kind::Choice(choices));
    }
    let (own_type, own_range) = match declared {
        Some(&Kind::Float { min, max, scale }) => (ParamType::Float, Some((min, max, scale))),
        Some(&Kind::Int { min, max, scale }) => (ParamType::Int, Some((min as f64, max as f64, scale))),
        Some(kind) if !has_range && table.kind.is_none() => return Ok(kind.clone()),
        Some(_) => bail!("the simulator's parameter is not a number"),
        None => (ParamType::Float, None),
    };
    ensure!(!table.ordered, "`ordered` goes with `choices`");
    let (min, max, scale) = match (table.min, table.max, own_range) {
        (Some(min), Some(max), _) => (min, max, table.scale.unwrap_or_default()),
        (min, max, Some(own)) => (min.unwrap_or(own.0), max.unwrap_or(own.1), table.scale.unwrap_or(own.2)),
        _ => bail!("give `min` and `max`, or `choices`, or `type = \"bool\"`"),
    };
    if table.kind.unwrap_or(own_type) == ParamType::Float {
        ensure!(own_type == ParamType::Float, "the simulator's parameter is an integer");
        return Ok(Kind::Float { min, max, scale });
    }
    Ok(Kind::Int { min: whole(min)?, max: whole(max)?, scale })
}

/// A kind that the search can work with. One that holds a single value becomes fixed.
fn checked(kind: Kind) -> Result<Kind> {
    let (min, max, scale) = match kind {
        Kind::Float { min, max, scale } => (min, max, scale),
        Kind::Int { min, max, scale } => (min as f64, max as f64, scale),
        Kind::Choice(ref choices) | Kind::Ordered(ref choices) => {
            ensure!((1..=MAX_CHOICES).contains(&choices.len()), "give from 1 to {MAX_CHOICES} choices");
            let mut seen = HashSet::new();
            if let Some(twice) = choices.iter().find(|choice| !seen.insert(choice.to_string())) {
                bail!("`{twice}` is listed twice");
            }
            return Ok(if let [only] = &choices[..] { Kind::Fixed(only.clone()) } else { kind });
        }
        Kind::Fixed(_) => return Ok(kind),
    };
    ensure!(min.abs() <= MAX_FLOAT && max.abs() <= MAX_FLOAT, "`min` and `max` must lie within +/-{MAX_FLOAT:e}");
    ensure!(min <= max, "`min` ({min}) is above `max` ({max})");
    let keeps_off_zero = min >= 1.0 / MAX_FLOAT || max <= -1.0 / MAX_FLOAT;
    ensure!(scale == Scale::Linear || keeps_off_zero, "a log scale cannot reach zero, as {min} to {max} does");
    Ok(if min == max { Kind::Fixed(kind.value(1.0)) } else { kind })
}

fn check_init(init: Option<[f64; 2]>, kind: &Kind) -> Result<()> {
    let Some([low, high]) = init else { return Ok(()) };
    let (min, max) = match *kind {
        Kind::Float { min, max, .. } => (min, max),
        Kind::Int { min, max, .. } => (min as f64, max as f64),
        _ => bail!("only a range takes `init`"),
    };
    ensure!(min <= low && low <= high && high <= max, "expected a low and a high value from {min} to {max}");
    Ok(())
}

fn check_step(step: Option<f64>, kind: &Kind) -> Result<()> {
    let Some(step) = step else { return Ok(()) };
    let (Kind::Float { scale, .. } | Kind::Int { scale, .. }) = kind else { bail!("only a range takes `step`") };
    match scale {
        Scale::Linear => ensure!(step > 0.0 && step <= MAX_FLOAT, "expected a number above 0"),
        Scale::Log => ensure!(step > 1.0 && step <= MAX_FLOAT, "on a log scale the step is a factor above 1"),
    }
    Ok(())
}

fn whole(number: f64) -> Result<i64> {
    ensure!(
        number.fract() == 0.0 && number.abs() <= MAX_INT,
        "expected a whole number within +/-{MAX_INT:e}, not {number}"
    );
    Ok(number as i64)
}

/// A value that a bot can be given.
fn plain(value: Value) -> Result<Value> {
    match &value {
        Value::Float(float) => ensure!(float.is_finite(), "{float} is not a finite number"),
        Value::Text(text) => ensure!(!text.contains(['\0', '\n', '\r']), "text must not hold NUL or a line break"),
        Value::Bool(_) | Value::Int(_) => {}
    }
    Ok(value)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    KnownChoices,
    /// An own bot may know choices that the search does not try.
    AnyChoice,
}

/// The value in the type that this kind has. It may lie outside a range.
pub fn convert(value: Value, kind: &Kind, strictness: Strictness) -> Result<Value> {
    let value = plain(value)?;
    let number = || value.number().with_context(|| format!("expected a number, not {}", toml_text(&value)));
    match kind {
        Kind::Float { .. } => Ok(number()?.into()),
        Kind::Int { .. } => Ok(whole(number()?)?.into()),
        Kind::Fixed(fixed) => Ok(if fixed.matches(&value) { fixed.clone() } else { value }),
        Kind::Choice(choices) | Kind::Ordered(choices) => {
            let spelt_alike = |choice: &&Value| choice.to_string().eq_ignore_ascii_case(&value.to_string());
            match choices.iter().find(|choice| choice.matches(&value)).or_else(|| choices.iter().find(spelt_alike)) {
                Some(choice) => Ok(choice.clone()),
                None if strictness == Strictness::AnyChoice && !matches!(choices[0], Value::Bool(_)) => Ok(value),
                None => {
                    let known: Vec<String> = choices.iter().map(Value::to_string).collect();
                    bail!(
                        "`{value}` is not a choice; {}",
                        suggest(&value.to_string(), known.iter().map(String::as_str))
                    )
                }
            }
        }
    }
}

fn toml_text(value: &Value) -> String {
    if let Value::Text(text) = value { format!("the text {text:?}") } else { value.to_string() }
}
