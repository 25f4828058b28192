//! Parameters, genomes, and the map between genomes and the positions that the search moves.

mod expression;
mod gene;
mod genome;
mod param;
mod rules;

use std::sync::Arc;

use anyhow::Result;
pub use gene::{Gene, Grain};
pub use genome::{Genome, Value};
use indexmap::IndexSet;
pub use param::{Kind, Param, Scale};
use rules::Rules;

use crate::text::KeyError;

/// The most parameters that a config may have.
pub const MAX_PARAMS: usize = 2_000;

/// Whether high or low scores are good.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Goal {
    #[default]
    #[serde(alias = "maximise")]
    Maximize,
    #[serde(alias = "minimise")]
    Minimize,
}

impl Goal {
    /// Turns a score into one for which higher is better, or back.
    pub fn orient(self, score: f64) -> f64 {
        match self {
            Self::Maximize => score,
            Self::Minimize => -score,
        }
    }
}

/// All of a bot's parameters, with their conditions and forbidden combinations.
#[derive(Clone, Debug)]
pub struct Space {
    params: Vec<Param>,
    names: Arc<IndexSet<String>>,
    genes: Vec<Gene>,
    rules: Rules,
}

impl Space {
    /// The parameters' names must differ, and their ranges must hold more than one value.
    pub fn new(params: Vec<Param>, forbid: &[String]) -> Result<Self> {
        let names: IndexSet<String> = params.iter().map(|param| param.name.clone()).collect();
        if names.len() < params.len() {
            return Err(KeyError::at(&["params"], "two parameters have the same name"));
        }
        let genes = params.iter().enumerate().filter_map(|(index, param)| Gene::of(index, param)).collect();
        Ok(Self { rules: Rules::new(&params, forbid, &names)?, params, names: names.into(), genes })
    }

    pub fn params(&self) -> &[Param] {
        &self.params
    }

    pub fn index_of(&self, name: &str) -> Option<usize> {
        self.names.get_index_of(name)
    }

    /// The parameters that are not fixed.
    pub fn genes(&self) -> &[Gene] {
        &self.genes
    }

    /// The genome with these values, one for each parameter.
    pub fn genome(&self, values: impl IntoIterator<Item = Value>) -> Genome {
        Genome { names: self.names.clone(), values: values.into_iter().collect() }
    }

    /// The genome at these positions, one for each gene. A gene at its start gives exactly the start value.
    pub fn decode(&self, positions: &[f64]) -> Genome {
        let mut genes = self.genes.iter().zip(positions).peekable();
        self.genome(self.params.iter().enumerate().map(|(index, param)| {
            match (genes.next_if(|(gene, _)| gene.param == index), &param.start) {
                (Some((gene, &at)), Some(start)) if gene.start == Some(at) && param.kind.contains(start) => {
                    start.clone()
                }
                (gene, _) => param.kind.value(gene.map_or(0.0, |(_, &at)| at)),
            }
        }))
    }

    /// A genome's positions, one for each gene.
    pub fn encode(&self, genome: &Genome) -> Vec<f64> {
        let position = |gene: &Gene| self.params[gene.param].kind.position(&genome.values[gene.param]);
        self.genes.iter().map(|gene| position(gene).unwrap_or(0.5)).collect()
    }

    /// The start values, if every parameter has one or is fixed.
    pub fn start(&self) -> Option<Genome> {
        let start = |param: &Param| match &param.kind {
            Kind::Fixed(value) => Some(value.clone()),
            _ => param.start.clone(),
        };
        Some(self.genome(self.params.iter().map(start).collect::<Option<Vec<_>>>()?))
    }

    /// For each parameter, whether it applies in this genome.
    pub fn active(&self, genome: &Genome) -> Vec<bool> {
        self.rules.active(&genome.values)
    }

    /// The parameters that apply in this genome, with their values.
    pub fn applied<'a>(&'a self, genome: &'a Genome) -> impl Iterator<Item = (&'a Param, &'a Value)> {
        let pairs = self.params.iter().zip(genome.values());
        pairs.zip(self.active(genome)).filter_map(|(pair, active)| active.then_some(pair))
    }

    /// The command-line arguments for a genome: the values that apply, each after its flag.
    pub fn arguments(&self, genome: &Genome) -> Vec<String> {
        let mut arguments = Vec::new();
        for (param, value) in self.applied(genome) {
            let flag = param.flag.as_deref().unwrap_or("");
            // The name of a chess engine's option may hold spaces, as in `option.Move Overhead=`.
            let is_one_word = flag.ends_with('=') && !flag.starts_with('-');
            let (words, glued) = flag.rsplit_once(char::is_whitespace).filter(|_| !is_one_word).unwrap_or(("", flag));
            arguments.extend(words.split_whitespace().map(str::to_owned));
            arguments.extend(Some(format!("{glued}{value}")).filter(|word| !word.is_empty()));
        }
        arguments
    }

    /// Whether any parameter has a condition.
    pub fn has_conditions(&self) -> bool {
        self.params.iter().any(|param| param.when.is_some())
    }

    /// Whether the genome at these positions may be played.
    pub fn allows(&self, positions: &[f64]) -> bool {
        self.rules.forbids_nothing() || self.forbidding(&self.decode(positions)).is_none()
    }

    /// The `search.forbid` expressions.
    pub fn forbidden(&self) -> impl Iterator<Item = &str> {
        self.rules.forbidden()
    }

    /// The first `search.forbid` expression that this genome makes true.
    pub fn forbidding(&self, genome: &Genome) -> Option<&str> {
        self.rules.forbidding(&genome.values)
    }
}

/// The environment variable that carries a parameter's value.
pub fn environment_name(name: &str) -> String {
    let plain = name.chars().map(|c| if c.is_ascii_alphanumeric() { c.to_ascii_uppercase() } else { '_' });
    "TUNE_".chars().chain(plain).collect()
}
