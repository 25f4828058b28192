//! Values, and genomes made of them.

use std::fmt;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The value of one parameter.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, a string, true or false")]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(Arc<str>),
}

impl Value {
    /// The value as a number, if it is one.
    pub fn number(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int as f64),
            Self::Float(float) => Some(float),
            Self::Bool(_) | Self::Text(_) => None,
        }
    }

    /// Equality under which `1` and `1.0` are the same.
    pub fn matches(&self, other: &Self) -> bool {
        self == other || self.number().is_some_and(|number| Some(number) == other.number())
    }
}

/// The text that a bot is given. Floats take the fewest digits that read back exactly.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(switch) => write!(f, "{switch}"),
            Self::Int(int) => write!(f, "{int}"),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Text(text) => f.write_str(text),
        }
    }
}

impl From<bool> for Value {
    fn from(switch: bool) -> Self {
        Self::Bool(switch)
    }
}

impl From<i64> for Value {
    fn from(int: i64) -> Self {
        Self::Int(int)
    }
}

impl From<f64> for Value {
    fn from(float: f64) -> Self {
        Self::Float(float)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

/// One value for each parameter, in config order. Cloning is cheap.
///
/// The typed getters panic on a name or type that the simulator did not declare.
#[derive(Clone, Debug, PartialEq)]
pub struct Genome {
    pub(super) names: Arc<IndexSet<String>>,
    pub(super) values: Arc<[Value]>,
}

impl Genome {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.names.get_index_of(name).map(|index| &self.values[index])
    }

    pub fn values(&self) -> &[Value] {
        &self.values
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.names.iter().map(String::as_str).zip(self.values.iter())
    }

    pub fn float(&self, name: &str) -> f64 {
        self.get(name).and_then(Value::number).unwrap_or_else(|| panic!("no number named `{name}`"))
    }

    pub fn int(&self, name: &str) -> i64 {
        let Some(&Value::Int(int)) = self.get(name) else { panic!("no integer named `{name}`") };
        int
    }

    pub fn switch(&self, name: &str) -> bool {
        let Some(&Value::Bool(switch)) = self.get(name) else { panic!("no switch named `{name}`") };
        switch
    }

    pub fn choice(&self, name: &str) -> &str {
        let Some(Value::Text(text)) = self.get(name) else { panic!("no choice named `{name}`") };
        text
    }

    /// A copy with one value replaced.
    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        let mut values = self.values.to_vec();
        values[self.names.get_index_of(name).unwrap_or_else(|| panic!("no parameter named `{name}`"))] = value.into();
        Self { names: self.names.clone(), values: values.into() }
    }
}

impl FromIterator<(String, Value)> for Genome {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(pairs: I) -> Self {
        let (names, values): (IndexSet<String>, Vec<Value>) = IndexMap::<_, _>::from_iter(pairs).into_iter().unzip();
        Self { names: names.into(), values: values.into() }
    }
}

impl Serialize for Genome {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Genome {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(IndexMap::<String, Value>::deserialize(deserializer)?.into_iter().collect())
    }
}
