//! The games that the model learns from, table by table.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::lanes::{DEAL, Lanes};
use crate::search::Played;
use crate::search::population::mean_score;
use crate::space::{Grain, Space};

/// Marks a gene that did not apply.
pub const INACTIVE: f32 = -1.0;

/// Up to [`DEAL`] genomes that played the same deals, and so can be compared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// For each gene, the genomes' positions: whole numbers and choices at the middle of their bins.
    #[serde(serialize_with = "pack", deserialize_with = "unpack")]
    pub genes: Vec<Lanes>,
    /// Each genome's mean score; `None` if all of its games failed.
    pub scores: Vec<Option<f64>>,
    pub games_each: u32,
    pub trust: f64,
}

impl Table {
    pub fn new(space: &Space, played: &[Played]) -> Self {
        let mut genes = vec![[INACTIVE; DEAL]; space.genes().len()];
        for (lane, genome) in played.iter().enumerate() {
            let active = space.has_conditions().then(|| space.active(&space.decode(genome.positions)));
            for (index, (gene, &at)) in space.genes().iter().zip(genome.positions).enumerate() {
                if active.as_ref().is_none_or(|active| active[gene.param]) {
                    genes[index][lane] = snap(space, index, at) as f32;
                }
            }
        }
        let worst = played.iter().flat_map(|genome| genome.scores.iter().flatten().copied()).reduce(f64::min);
        let scores = played.iter().map(|genome| mean_score(&genome.scores, worst)).collect();
        Self { genes, scores, trust: 1.0, games_each: played[0].scores.len() as u32 }
    }

    pub fn fits(&self, space: &Space) -> bool {
        self.genes.len() == space.genes().len()
            && self.genes.as_flattened().iter().all(|&at| at == INACTIVE || (0.0..=1.0).contains(&at))
            && (1..=DEAL).contains(&self.scores.len())
            && self.games_each > 0
    }
}

/// The position of the value that a gene takes at this position.
pub fn snap(space: &Space, gene: usize, at: f64) -> f64 {
    use crate::search::population::{bin_middle, bin_of};
    let gene = &space.genes()[gene];
    let kind = &space.params()[gene.param].kind;
    match gene.grain {
        Grain::Continuous => at,
        Grain::Steps(_) => kind.position(&kind.value(at)).unwrap_or(at),
        Grain::Choices(count) => bin_middle(bin_of(at, count), count),
    }
}

/// As text, these numbers would make checkpoints twice as large and much slower to write.
fn pack<S: Serializer>(genes: &[Lanes], serializer: S) -> Result<S::Ok, S::Error> {
    let bytes: Vec<u8> = genes.as_flattened().iter().flat_map(|at| at.to_le_bytes()).collect();
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn unpack<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Lanes>, D::Error> {
    let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)?;
    let numbers: Vec<f32> = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    Ok(numbers.as_chunks().0.to_vec())
}
