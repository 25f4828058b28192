//! irace's `name "switch" type (domain) | condition`, with its `[forbidden]` and `[global]` sections.

use std::collections::HashSet;
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use regex::Regex;

use super::{Imported, Line, Numbers, Params, lines, number, ranged, split_unquoted};
use crate::space::{Kind, Param, Scale, Space, Value};
use crate::text::KeyError;

/// Name, switch, type and the rest.
static PARAMETER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"^([^\s",;]+)\s+"([^"]*)"\s*([^("]*?)\s*(\(.*)$"#).expect("it is valid"));

pub fn is_parameter(line: Line) -> bool {
    PARAMETER.is_match(line.text)
}

struct Row<'a> {
    line: Line<'a>,
    name: &'a str,
    switch: &'a str,
    kind: String,
    domain: Vec<&'a str>,
    condition: Option<&'a str>,
}

pub fn read(text: &str) -> Result<Imported> {
    let (mut rows, mut forbid) = (Vec::new(), Vec::new());
    let mut section = String::new();
    for line in lines(text) {
        match (line.text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')), section.as_str()) {
            (Some(heading), _) => {
                section = heading.trim().to_lowercase();
                ensure!(section == "forbidden" || section == "global", "{line}: expected [forbidden] or [global]");
            }
            (None, "forbidden") => forbid.push((line, line.text.to_owned())),
            // Its one setting, `digits`, rounds values; ours are exact.
            (None, "global") => {}
            (None, _) => rows.push(row(line).with_context(|| line.to_string())?),
        }
    }
    let mut params = Params::default();
    for row in &rows {
        param(row, &rows, &mut forbid).and_then(|param| params.add(param)).with_context(|| row.line.to_string())?;
    }
    let (forbid_lines, forbid): (Vec<Line>, Vec<String>) = forbid.into_iter().unzip();
    Space::new(params.list.clone(), &forbid).map_err(|error| {
        let Some(KeyError { key, message }) = error.downcast_ref() else { return error };
        let line = match key.as_slice() {
            [table, name, _] if table == "params" => rows.iter().find(|row| row.name == name).map(|row| row.line),
            [.., index] => index.parse().ok().and_then(|index: usize| forbid_lines.get(index).copied()),
            [] => None,
        };
        line.map(|line| anyhow!("{line}: {message}")).unwrap_or(error)
    })?;
    Ok(Imported { tuner: "irace", params: params.list, forbid, ..Imported::default() })
}

fn row(line: Line<'_>) -> Result<Row<'_>> {
    let parts = PARAMETER.captures(line.text).context("expected `name \"switch\" type (values)`")?;
    let (_, [name, switch, kind, rest]) = parts.extract();
    let domain = split_unquoted(rest, '|').next().unwrap_or_default();
    let condition = rest.get(domain.len() + 1..).map(str::trim);
    ensure!(condition != Some(""), "expected a condition after `|`");
    let values =
        domain.trim_end()[1..].strip_suffix(')').context("expected `| condition` or nothing after (values)")?;
    let mut domain: Vec<&str> = split_unquoted(values, ',').map(str::trim).collect();
    domain.pop_if(|last| last.is_empty());
    ensure!(!domain.is_empty() && !domain.contains(&""), "a value is missing; an empty one is written \"\"");
    let domain = domain.into_iter().map(|value| value.trim_matches('"')).collect();
    Ok(Row { line, name, switch, kind: kind.replace(' ', "").to_lowercase(), domain, condition })
}

fn param<'a>(row: &Row<'a>, rows: &[Row], forbid: &mut Vec<(Line<'a>, String)>) -> Result<Param> {
    let (letter, scale) = row.kind.strip_suffix(",log").map_or((&*row.kind, Scale::Linear), |kind| (kind, Scale::Log));
    let param = match (letter, scale) {
        ("r" | "i", _) => {
            let mut bound = |end| {
                let (widest, others) = bound(row, end, rows, 0)?;
                forbid
                    .extend(others.iter().map(|other| (row.line, format!("{} {} {other}", row.name, ["<", ">"][end]))));
                anyhow::Ok(widest)
            };
            let numbers = if letter == "i" { Numbers::Whole } else { Numbers::Real };
            ranged(row.name, numbers, [bound(0)?, bound(1)?], scale, None)?
        }
        ("c" | "o", Scale::Linear) => {
            let mut seen = HashSet::new();
            if let Some(value) = row.domain.iter().find(|value| !seen.insert(**value)) {
                bail!("`{value}` is listed twice");
            }
            let kind = match row.domain.iter().map(|text| choice(text)).collect::<Vec<_>>() {
                values if values.len() == 1 => Kind::Fixed(values[0].clone()),
                values if letter == "o" => Kind::Ordered(values),
                values => Kind::Choice(values),
            };
            Param::new(row.name, kind)
        }
        _ => bail!("the type is `{}`; expected r, i, c, o, `r,log` or `i,log`", row.kind),
    };
    let flag = Some(row.switch.to_owned()).filter(|switch| !switch.is_empty());
    Ok(Param { flag, when: row.condition.map(str::to_owned), ..param })
}

/// A number if the program would then be given the very same text.
fn choice(text: &str) -> Value {
    let numbers = [text.parse::<i64>().ok().map(Value::from), number(text).ok().map(Value::from)];
    numbers.into_iter().flatten().find(|number| number.to_string() == text).unwrap_or_else(|| text.into())
}

/// The lower (`end` 0) or upper (1) bound at its widest, and the parameters that narrow it, as in `(1, "ants")`.
fn bound<'a>(row: &Row<'a>, end: usize, rows: &[Row], depth: usize) -> Result<(f64, Vec<&'a str>)> {
    const DEEPEST: usize = 8;
    const MOST_TERMS: usize = 4;
    ensure!(row.domain.len() == 2, "the range of `{}` should be (min, max)", row.name);
    ensure!(depth < DEEPEST, "the bounds form a circle, or a chain of more than {DEEPEST}");
    let (text, tightest) = (row.domain[end], [f64::max, f64::min][end]);
    let list = text.strip_prefix(["max(", "min("][end]).and_then(|rest| rest.strip_suffix(')'));
    let (mut widest, mut others) = (f64::NAN, Vec::new());
    for term in list.unwrap_or(text).splitn(MOST_TERMS, ',').map(str::trim) {
        let other = || rows.iter().find(|other| other.name == term && other.kind.starts_with(['r', 'i']));
        let value = match number(term) {
            Ok(value) => value,
            Err(_) if let Some(other) = other() => {
                others.push(term);
                bound(other, end, rows, depth + 1)?.0
            }
            Err(_) => bail!(
                "the bound `{text}` is neither a number nor a numeric parameter; give the widest range, and put the \
                 rule under [forbidden]"
            ),
        };
        widest = tightest(widest, value);
    }
    Ok((widest, others))
}
