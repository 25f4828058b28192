//! The games that the model learns from, table by table.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::lanes::{Column, DEAL, Lanes, dot, map, total};
use crate::search::population::{Played, bin_middle, bin_of, mean_score, worst_score};
use crate::space::{Gene, Grain, Space};

/// Stands for the position of a gene that did not apply.
pub const INACTIVE: f32 = -1.0;
/// A genome counts half at this multiple of the population's squared distance from its centre.
const NEAR: f64 = 1.7;
/// A table is dropped when its games count for less than this.
const FORGOTTEN: f64 = 0.02;

/// Up to [`DEAL`] genomes that played the same deals, and so can be compared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    /// For each gene, the genomes' positions: whole numbers and choices at the middle of their bins.
    #[serde(serialize_with = "pack", deserialize_with = "unpack")]
    pub genes: Vec<Lanes>,
    /// Each genome's mean score; `None` if all of its games failed.
    pub scores: Vec<Option<f64>>,
    /// The games that each genome played, less what has faded.
    weight: f32,
}

/// The oldest table first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Archive {
    pub tables: Vec<Table>,
}

impl Archive {
    /// Adds a generation and gives the count of its tables.
    pub fn add(&mut self, space: &Space, played: &[Played]) -> usize {
        self.tables.extend(played.chunks(DEAL).map(|table| Table::new(space, table)));
        played.len().div_ceil(DEAL)
    }

    pub fn fits(&self, space: &Space) -> bool {
        self.tables.iter().all(|table| {
            table.genes.len() == space.genes().len()
                && table.genes.as_flattened().iter().all(|&at| at == INACTIVE || (0.0..=1.0).contains(&at))
                && (1..=DEAL).contains(&table.scores.len())
                && (0.0..1e9).contains(&table.weight)
        })
    }

    pub fn column(&self, gene: usize) -> Column {
        self.tables.iter().map(|table| table.genes[gene]).collect()
    }

    /// Gives each genome its weight, from its squared distance to the population's centre. Of the tables before the
    /// `fresh` ones, only the `room` weightiest are kept.
    pub fn weigh_and_forget(&mut self, distances: &[Lanes], numbers: usize, fresh: usize, room: usize) -> Column {
        let old = self.tables.len() - fresh;
        let genomes: usize = self.tables[old..].iter().map(|table| table.scores.len()).sum();
        let usual = distances[old..].iter().map(total).sum::<f64>() / genomes as f64;
        let half = (NEAR * (usual.max(numbers as f64) + 1.0)) as f32;
        // What a parabola misses grows with the cube of the distance, and so its variance with this power.
        let mut weights = map(distances, |distance| 1.0 / (1.0 + cube(distance / half)));
        for (lanes, table) in weights.iter_mut().zip(&self.tables) {
            *lanes = lanes.map(|nearness| nearness * table.weight);
            lanes[table.scores.len()..].fill(0.0);
        }
        let mut totals: Vec<f64> = weights[..old].iter().map(total).collect();
        totals.sort_by(f64::total_cmp);
        let bar = old.checked_sub(room + 1).map_or(0.0, |last| totals[last]).max(FORGOTTEN * DEAL as f64);
        let tables = self.tables.drain(..).zip(weights).enumerate();
        let kept = tables.filter(|(index, (_, weights))| *index >= old || total(weights) > bar).map(|(_, kept)| kept);
        (self.tables, weights) = kept.unzip();
        weights
    }

    pub fn fade(&mut self, factor: f64) {
        self.tables.iter_mut().for_each(|table| table.weight *= factor as f32);
    }

    /// A gene's weighted mean over the games in which it applied. `near` is close to it, for the sake of precision.
    pub fn mean(&self, gene: usize, weights: &[Lanes], near: f64) -> f64 {
        let (column, near) = (self.column(gene), near as f32);
        let applied = dot(&map(&column, |at| f32::from(at != INACTIVE)), weights);
        let offset = dot(&offsets(&column, near), weights) / applied.max(f64::MIN_POSITIVE);
        (near + offset as f32).clamp(0.0, 1.0).into()
    }

    /// The nearest position that lies within those that the gene has been played at.
    pub fn within_played(&self, gene: usize, at: f64) -> f64 {
        let played = || self.tables.iter().flat_map(|table| table.genes[gene]).filter(|&other| other != INACTIVE);
        let nearest = if !played().any(|other| other >= at as f32) {
            played().reduce(f32::max)
        } else if !played().any(|other| other <= at as f32) {
            played().reduce(f32::min)
        } else {
            None
        };
        nearest.map_or(at, f64::from)
    }
}

/// Each position's offset from `origin`; 0 where the gene did not apply, so that it teaches nothing there.
pub fn offsets(column: &[Lanes], origin: f32) -> Column {
    map(column, |at| if at == INACTIVE { 0.0 } else { at - origin })
}

fn cube(value: f32) -> f32 {
    value * value * value
}

impl Table {
    fn new(space: &Space, played: &[Played]) -> Self {
        let mut genes = vec![[INACTIVE; DEAL]; space.genes().len()];
        for (lane, genome) in played.iter().enumerate() {
            let active = space.has_conditions().then(|| space.active(&space.decode(genome.positions)));
            for ((gene, lanes), &at) in space.genes().iter().zip(&mut genes).zip(genome.positions) {
                if active.as_ref().is_none_or(|active| active[gene.param]) {
                    lanes[lane] = snap(space, gene, at) as f32;
                }
            }
        }
        let worst = worst_score(played);
        let scores = played.iter().map(|genome| mean_score(&genome.scores, worst)).collect();
        Self { genes, scores, weight: played[0].scores.len() as f32 }
    }
}

/// The position of the value that a gene takes at this position.
fn snap(space: &Space, gene: &Gene, at: f64) -> f64 {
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
