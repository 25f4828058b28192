//! One parameter: its range, and the map between its values and positions from 0 to 1.

use serde::{Deserialize, Serialize};

use super::Value;

/// The values that a parameter may take.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Float {
        min: f64,
        max: f64,
        scale: Scale,
    },
    Int {
        min: i64,
        max: i64,
        scale: Scale,
    },
    /// Unordered; a switch is a choice between `false` and `true`.
    Choice(Vec<Value>),
    /// A choice in which neighbours are alike.
    Ordered(Vec<Value>),
    Fixed(Value),
}

/// Whether equal steps add to a value or multiply it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    #[default]
    Linear,
    Log,
}

impl Scale {
    fn value(self, position: f64, low: f64, high: f64) -> f64 {
        match self {
            Self::Linear => low * (1.0 - position) + high * position,
            Self::Log => low * libm::pow(high / low, position),
        }
    }

    fn position(self, value: f64, low: f64, high: f64) -> f64 {
        let value = value.clamp(low, high);
        match self {
            Self::Linear => (value - low) / (high - low),
            Self::Log => libm::log(value / low) / libm::log(high / low),
        }
    }
}

impl Kind {
    /// The value at a position from 0 to 1. Integers and choices split that range into bins.
    pub fn value(&self, position: f64) -> Value {
        match *self {
            Self::Float { max, .. } if position >= 1.0 => max.into(),
            Self::Float { min, max, scale } => scale.value(position, min, max).clamp(min, max).into(),
            Self::Int { min, max, scale } => {
                (scale.value(position, min as f64 - 0.5, max as f64 + 0.5).round() as i64).clamp(min, max).into()
            }
            Self::Choice(ref choices) | Self::Ordered(ref choices) => {
                choices[((position * choices.len() as f64) as usize).min(choices.len() - 1)].clone()
            }
            Self::Fixed(ref value) => value.clone(),
        }
    }

    /// The position of a value (the middle of its bin), or of the bound nearest to it.
    pub fn position(&self, value: &Value) -> Option<f64> {
        match *self {
            Self::Float { min, max, scale } => Some(scale.position(value.number()?, min, max)),
            Self::Int { min, max, scale } => Some(scale.position(value.number()?, min as f64 - 0.5, max as f64 + 0.5)),
            Self::Choice(ref choices) | Self::Ordered(ref choices) => {
                Some((choices.iter().position(|choice| choice.matches(value))? as f64 + 0.5) / choices.len() as f64)
            }
            Self::Fixed(_) => None,
        }
    }

    /// Whether the search can reach this value.
    pub fn contains(&self, value: &Value) -> bool {
        match (self, value) {
            (Self::Float { min, max, .. }, _) => value.number().is_some_and(|number| (*min..=*max).contains(&number)),
            (Self::Int { min, max, .. }, Value::Int(int)) => (min..=max).contains(&int),
            (Self::Int { .. }, _) => false,
            (Self::Choice(_) | Self::Ordered(_), _) => self.position(value).is_some(),
            (Self::Fixed(fixed), _) => fixed.matches(value),
        }
    }
}

/// A constant of the bot.
///
/// ```
/// use tune::Param;
/// let params = [Param::float("greed", 0.01, 50.0).log().start(1.5), Param::int("depth", 1, 8).start(3)];
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Param {
    pub name: String,
    pub kind: Kind,
    /// The value before tuning.
    pub start: Option<Value>,
    /// The first generation's range.
    pub init: Option<[f64; 2]>,
    /// The reach of a mutation at heat 1; on a log scale, a factor.
    pub step: Option<f64>,
    /// The condition under which the parameter applies.
    pub when: Option<String>,
    /// Text that precedes the value in `{params}`, such as `"--depth "`.
    pub flag: Option<String>,
}

impl Param {
    pub fn new(name: &str, kind: Kind) -> Self {
        Self { name: name.to_owned(), kind, start: None, init: None, step: None, when: None, flag: None }
    }

    pub fn float(name: &str, min: f64, max: f64) -> Self {
        Self::new(name, Kind::Float { min, max, scale: Scale::Linear })
    }

    pub fn int(name: &str, min: i64, max: i64) -> Self {
        Self::new(name, Kind::Int { min, max, scale: Scale::Linear })
    }

    pub fn choice(name: &str, choices: &[&str]) -> Self {
        Self::new(name, Kind::Choice(choices.iter().map(|&choice| choice.into()).collect()))
    }

    pub fn switch(name: &str) -> Self {
        Self::new(name, Kind::Choice(vec![false.into(), true.into()]))
    }

    /// Puts a range on a log scale. It must not reach zero.
    pub fn log(mut self) -> Self {
        if let Kind::Float { scale, .. } | Kind::Int { scale, .. } = &mut self.kind {
            *scale = Scale::Log;
        }
        self
    }

    pub fn start(self, value: impl Into<Value>) -> Self {
        Self { start: Some(value.into()), ..self }
    }

    pub fn when(self, condition: &str) -> Self {
        Self { when: Some(condition.to_owned()), ..self }
    }
}
