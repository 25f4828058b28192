//! OpenBench's `name, int|float, start, min, max, c_end, r_end`, and fishtest's rows, which lack the type.

use anyhow::{Context, Result, bail};

use super::{Imported, Line, Numbers, Params, lines, number, ranged, split_unquoted};
use crate::space::{Param, Scale};

pub fn is_row(line: Line) -> bool {
    fields(line).len() >= 4
}

pub fn read(text: &str) -> Result<Imported> {
    let mut rows = lines(text).peekable();
    rows.next_if(|&heading| fields(heading).iter().all(|field| number(field).is_err()));
    let is_typed = rows.peek().is_some_and(|&row| fields(row).get(1).is_some_and(|field| number(field).is_err()));
    let mut params = Params::default();
    for row in rows {
        param(&fields(row), is_typed).and_then(|param| params.add(param)).with_context(|| row.to_string())?;
    }
    Ok(Imported { tuner: if is_typed { "OpenBench" } else { "fishtest" }, params: params.list, ..Imported::default() })
}

/// A spreadsheet may have saved the rows with another separator, quotes or empty columns.
fn fields(line: Line<'_>) -> Vec<&str> {
    let split = |separator| {
        let fields = split_unquoted(line.text.trim_end_matches([separator, ' ']), separator);
        fields.map(|field| field.trim().trim_matches('"').trim()).collect::<Vec<_>>()
    };
    let is_cell = |field: &&str| !field.ends_with(',');
    [';', '\t']
        .map(split)
        .into_iter()
        .find(|row| row.len() >= 4 && row.iter().all(is_cell))
        .unwrap_or_else(|| split(','))
}

fn param(fields: &[&str], is_typed: bool) -> Result<Param> {
    let (name, kind, values) = match (fields, is_typed) {
        ([name, kind, values @ ..], true) if values.len() == 5 => (name, Some(kind.to_lowercase()), values),
        ([name, values @ ..], false) if values.len() == 5 => (name, None, values),
        (_, true) => bail!("expected `name, int or float, start, min, max, c_end, r_end`"),
        (_, false) => bail!("expected `name, start, min, max, c_end, r_end`"),
    };
    let values = values.iter().map(|value| number(value)).collect::<Result<Vec<_>>>()?;
    let (start, bounds) = (values[0], [values[1], values[2]]);
    let numbers = match kind.as_deref() {
        Some("int") => Numbers::Whole,
        Some("float") => Numbers::Real,
        Some(other) => bail!("the type is `{other}`; expected `int` or `float`"),
        None => Numbers::within(bounds),
    };
    ranged(name, numbers, bounds, Scale::Linear, Some(start))
}
