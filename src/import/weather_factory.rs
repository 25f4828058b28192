//! weather-factory's `config.json`.

use std::fmt;

use anyhow::{Context, Result};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

use super::{Imported, Numbers, Params, ranged};
use crate::space::Scale;

#[derive(serde::Deserialize)]
#[serde(expecting = "an object with `value`, `min_value` and `max_value`")]
struct Entry {
    value: f64,
    min_value: f64,
    max_value: f64,
}

pub fn read(text: &str) -> Result<Imported> {
    let Entries(entries) = serde_json::from_str(text).context("not a weather-factory config")?;
    let mut params = Params::default();
    for (name, entry) in entries {
        let bounds = [entry.min_value, entry.max_value];
        ranged(&name, Numbers::within(bounds), bounds, Scale::Linear, Some(entry.value))
            .and_then(|param| params.add(param))
            .with_context(|| format!("parameter `{name}`"))?;
    }
    Ok(Imported { tuner: "weather-factory", params: params.list, ..Imported::default() })
}

/// A map would drop a repeated name in silence.
struct Entries(Vec<(String, Entry)>);

impl<'de> Deserialize<'de> for Entries {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Entries {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object of parameters")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
