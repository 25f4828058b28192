//! The `[search]` table, and the recipe that it makes with a preset and a budget.

use anyhow::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Plan;
use super::crossover::Crossover;
use super::guide::DEAL;
use super::heat::Heat;
use super::mutation::Mutation;
use super::selection::Selection;
use crate::space::{Gene, Grain, Space};
use crate::text::KeyError;

const MAX_POPULATION: usize = 100_000;
/// Bounds the memory of a generation's trials, each of which holds every gene.
const MAX_GENES_PER_GENERATION: usize = 20_000_000;
const MAX_GAMES_PER_GENERATION: usize = 5_000_000;

const MAX_HEAT: f64 = 1e6;

/// The adaptive population, as a multiple of the root of the budget.
const POPULATION_PER_ROOT: f64 = 0.8;
pub const LARGEST_FITTED_POPULATION: usize = 256;
/// The population is sized for this many games when the plan names only generations.
const USUAL_GAMES: u64 = 10_000;
/// From this many genomes in all, a generation has at least two tables.
const TWO_TABLES_FROM: u64 = 500;
/// The adaptive preset's last heat, as a share of its first.
const LAST_HEAT: f64 = 0.55;

/// A full set of choices for the other keys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Few games for each genome, pooled in a model that rates genomes and steers mutation.
    #[default]
    Adaptive,
    /// A plain GA: 1,000 genomes of 20 games each. It answers with the best fitness ever seen.
    Classic,
}

/// The `[search]` table, less `forbid`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// The defaults for all other keys: "adaptive" unless given.
    pub preset: Option<Preset>,
    /// The genomes in a generation. Adaptive: fitted to the budget. Classic: 1,000.
    pub population: Option<usize>,
    /// The games that each new genome plays. Adaptive: 1, and more late in a long, noisy run. Classic: 20.
    pub games_per_genome: Option<usize>,
    /// How parents are picked. Adaptive: "truncation". Classic: "roulette".
    pub selection: Option<Selection>,
    /// How parents make a child. Adaptive: "multi-parent". Classic: "one-point".
    pub crossover: Option<Crossover>,
    /// The best genomes that survive unchanged: a share below 1, or a count. Adaptive: 0. Classic: 0.05.
    pub elite: Option<f64>,
    /// How a child is changed. Adaptive: "gaussian". Classic: "uniform".
    pub mutation: Option<Mutation>,
    /// The share of children that mutate. Adaptive: 1. Classic: 0.1.
    pub mutation_rate: Option<f64>,
    /// The first generation's heat, which scales mutation: 1 unless given.
    pub heat: Option<f64>,
    /// Multiplies the heat each generation. Adaptive: none, as heat follows the budget that is spent. Classic: 0.99.
    pub cooling: Option<f64>,
    /// The heat at which cooling ends. Adaptive: 0.55 times `heat`. Classic: 0.0001.
    pub min_heat: Option<f64>,
}

/// Settings with every gap filled.
pub struct Recipe {
    pub preset: Preset,
    pub population: usize,
    pub games_per_genome: usize,
    pub selection: Selection,
    pub crossover: Crossover,
    pub elites: usize,
    pub mutation: Mutation,
    pub mutation_rate: f64,
    pub heat: Heat,
}

/// A genome's size in memory, in genes. The model has four terms for a number, and one for each value of a choice.
pub fn width(genes: usize, values: usize) -> usize {
    (genes + values / 4).max(1)
}

/// The limit on a generation's games.
pub fn most_games(width: usize) -> usize {
    MAX_GAMES_PER_GENERATION.min(MAX_GENES_PER_GENERATION / width)
}

impl Settings {
    pub(super) fn recipe(&self, plan: Plan) -> Recipe {
        let preset = self.preset.unwrap_or_default();
        let classic = preset == Preset::Classic;
        let games_per_genome = self.games_per_genome.unwrap_or(if classic { 20 } else { 1 });
        let affordable = plan.games.unwrap_or(USUAL_GAMES) / games_per_genome.max(1) as u64;
        let population = self.population.unwrap_or(if classic { 1000 } else { self.fitted_population(affordable) });
        let elite = self.elite.unwrap_or(if classic { 0.05 } else { 0.0 });
        let elites = if elite < 1.0 { (elite * population as f64).round() } else { elite } as usize;
        let first = self.heat.unwrap_or(self.min_heat.map_or(1.0, |least| least.max(1.0)));
        Recipe {
            preset,
            population,
            games_per_genome,
            selection: self.selection.unwrap_or(if classic { Selection::Roulette } else { Selection::Truncation }),
            crossover: self.crossover.unwrap_or(if classic { Crossover::OnePoint } else { Crossover::MultiParent }),
            elites: elites.min(population.saturating_sub(1)),
            mutation: self.mutation.unwrap_or(if classic { Mutation::Uniform } else { Mutation::Gaussian }),
            mutation_rate: self.mutation_rate.unwrap_or(if classic { 0.1 } else { 1.0 }),
            heat: Heat {
                first,
                last: self.min_heat.unwrap_or(if classic { first.min(1e-4) } else { first * LAST_HEAT }),
                cooling: self.cooling.or(classic.then_some(0.99)),
            },
        }
    }

    /// Whole tables if the budget allows, and twice as many genomes as elites.
    fn fitted_population(&self, genomes: u64) -> usize {
        let fewest = if genomes < TWO_TABLES_FROM { 1 } else { 2 };
        let tables = ((POPULATION_PER_ROOT * (genomes as f64).sqrt() / DEAL as f64).round() as usize).max(fewest);
        let fitted = (tables * DEAL).min(LARGEST_FITTED_POPULATION).min((genomes as usize / 6).max(2) * 2);
        fitted.min(genomes.max(1) as usize).max((2.0 * self.elite.unwrap_or(0.0)) as usize)
    }

    /// Refuses values out of range and sizes past the limits.
    pub(super) fn check(&self, space: &Space, plan: Plan) -> Result<()> {
        let require = |holds: bool, key: &str, message: &str| {
            if holds { Ok(()) } else { Err(KeyError::at(&["search", key], message)) }
        };
        let within = |key: &str, value: Option<f64>, low: f64, high: f64| {
            let holds = value.is_none_or(|value| (low..=high).contains(&value));
            require(holds, key, &format!("must be from {low} to {high}"))
        };
        within("population", self.population.map(|count| count as f64), 2.0, MAX_POPULATION as f64)?;
        let games = self.games_per_genome.map(|count| count as f64);
        within("games_per_genome", games, 1.0, MAX_GAMES_PER_GENERATION as f64)?;
        within("elite", self.elite, 0.0, MAX_POPULATION as f64 / 2.0)?;
        within("mutation_rate", self.mutation_rate, 0.0, 1.0)?;
        within("heat", self.heat, 0.0, MAX_HEAT)?;
        within("cooling", self.cooling, 0.0, 1.0)?;
        within("min_heat", self.min_heat, 0.0, self.heat.unwrap_or(MAX_HEAT))?;

        let Recipe { population, games_per_genome, .. } = self.recipe(plan);
        let whole = |elite: f64| elite < 1.0 || (elite.fract() == 0.0 && elite < population as f64);
        let advice = format!("must be a share below 1, or a count below the population of {population}");
        require(self.elite.is_none_or(whole), "elite", &advice)?;

        let values = |gene: &Gene| if let Grain::Choices(count) = gene.grain { count } else { 0 };
        let most = most_games(width(space.genes().len(), space.genes().iter().map(values).sum()));
        let advice = format!(
            "a population of {population} with {games_per_genome} games for each genome is over the limit, \
             which with these parameters is {most} games in a generation"
        );
        require(population.saturating_mul(games_per_genome) <= most, self.size_key(), &advice)
    }

    /// Refuses a budget that would not pay for the first generation.
    pub(super) fn check_budget(&self, plan: Plan) -> Result<()> {
        let Recipe { population, games_per_genome, .. } = self.recipe(plan);
        let least = (population * games_per_genome) as u64;
        match plan.games {
            Some(games) if games < least => Err(KeyError::at(
                &["search", self.size_key()],
                format!(
                    "a budget of {games} games is too small for a population of {population} at {games_per_genome} \
                     games a genome; the least that would do is {least} games"
                ),
            )),
            _ => Ok(()),
        }
    }

    /// The key to blame for a generation's size.
    fn size_key(&self) -> &'static str {
        match (self.population, self.games_per_genome) {
            (None, Some(_)) => "games_per_genome",
            (None, None) if self.preset.is_some() => "preset",
            _ => "population",
        }
    }
}
