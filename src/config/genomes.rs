//! Genome files: flat tables of name and value, in TOML or JSON.

use anyhow::{Context, Result, bail, ensure};
use indexmap::IndexMap;

use super::params::{Declared, Strictness, convert};
use super::source::parse_toml;
use crate::space::{Genome, Kind, Param, Space, Value};
use crate::text::suggest;

/// Makes whole genomes of the right types from what users give.
pub struct Genomes<'a> {
    pub space: &'a Space,
    pub declared: Option<&'a Declared>,
}

impl Genomes<'_> {
    /// The start values, if every parameter has one in the config or from its simulator.
    pub fn start(&self) -> Option<Genome> {
        let values: Option<Vec<Value>> = self.space.params().iter().map(|param| self.start_of(param)).collect();
        Some(self.space.genome(values?))
    }

    fn start_of(&self, param: &Param) -> Option<Value> {
        match &param.kind {
            Kind::Fixed(value) => Some(value.clone()),
            _ => param.start.clone().or_else(|| self.declared?[&param.name].start.clone()),
        }
    }

    /// The genome in a file's text. A parameter that it leaves out has its start value.
    pub fn parse(&self, name: &str, text: &str) -> Result<Genome> {
        let table = if text.trim_start().starts_with('{') {
            let mut table: serde_json::Value =
                serde_json::from_str(text).with_context(|| format!("{name} is not JSON"))?;
            // A run's result holds its genome.
            if table["params"].is_object() { table["params"].take() } else { table }
        } else {
            let table = parse_toml(name, text)?;
            serde_json::to_value(table.get("params").and_then(toml::Value::as_table).unwrap_or(&table))?
        };
        self.complete(table).with_context(|| format!("in the genome {name}"))
    }

    fn complete(&self, table: serde_json::Value) -> Result<Genome> {
        let mut given = IndexMap::new();
        flatten("", table, &mut given)?;
        ensure!(!given.is_empty(), "there are no values");
        let params = self.space.params();
        if let Some(unknown) = given.keys().find(|name| self.space.index_of(name).is_none()) {
            bail!(
                "unknown parameter `{unknown}`; {}",
                suggest(unknown, params.iter().map(|param| param.name.as_str()))
            );
        }
        let mut values = Vec::new();
        for param in params {
            values.push(
                match (given.swap_remove(&param.name), self.declared) {
                    (Some(value), Some(declared)) => {
                        Some(convert(value, &declared[&param.name].kind, Strictness::KnownChoices))
                    }
                    (Some(value), None) => Some(convert(value, &param.kind, Strictness::AnyChoice)),
                    (None, _) => self.start_of(param).map(Ok),
                }
                .transpose()
                .with_context(|| format!("`{}`", param.name))?,
            );
        }
        let or_middle =
            |(value, param): (&Option<Value>, &Param)| value.clone().unwrap_or_else(|| param.kind.value(0.5));
        let genome = self.space.genome(values.iter().zip(params).map(or_middle));
        match self.space.active(&genome).iter().zip(&values).position(|(active, value)| *active && value.is_none()) {
            Some(missing) => bail!("`{}` is missing, and has no start value", params[missing].name),
            None => Ok(genome),
        }
    }
}

/// TOML reads the bare name `a.b` as a table within a table.
fn flatten(name: &str, value: serde_json::Value, into: &mut IndexMap<String, Value>) -> Result<()> {
    if let serde_json::Value::Object(table) = value {
        let dot = if name.is_empty() { "" } else { "." };
        return table.into_iter().try_for_each(|(key, value)| flatten(&format!("{name}{dot}{key}"), value, into));
    }
    let expected = || format!("`{name}` must be a finite number, a string, true or false");
    into.insert(name.to_owned(), serde_json::from_value(value).ok().with_context(expected)?);
    Ok(())
}
