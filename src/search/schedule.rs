//! How a generation spends its games.

use super::guide::{DEAL, Guide};
use super::race::Race;
use super::settings::{LARGEST_FITTED_POPULATION, Recipe, most_games};
use super::{Plan, Progress, Settings};

/// Unless the config sets the population, a generation has at least this share of the games that the model rests on.
/// A smaller one would change the model too little to be worth a new fit. A costly model waits for more.
const GROWTH: f64 = 0.06;
/// Genomes play more games each only as far as that leaves the budget this many generations.
const FEWEST_GENERATIONS: u64 = 40;

pub struct Schedule {
    pub genomes: usize,
    pub games_each: usize,
    /// This many genomes in a row play the same deals.
    table: usize,
    pub race_pairs: usize,
}

impl Schedule {
    /// Whole generations only, in which each game has a deal of its own and those who survive do not play.
    pub fn classic(recipe: &Recipe, survivors: usize, progress: Progress) -> Self {
        let genomes = recipe.population - recipe.elites.min(survivors);
        let genomes = if genomes * recipe.games_per_genome <= games_left(progress) { genomes } else { 0 };
        Self { genomes, games_each: recipe.games_per_genome, table: 1, race_pairs: 0 }
    }

    /// Tables of genomes that share their deals. The last generation takes what is left of the budget.
    pub fn adaptive(settings: &Settings, plan: Plan, guide: &Guide, race: Option<&Race>, progress: Progress) -> Self {
        let (left, most_games) = (games_left(progress), most_games(guide.width()));
        let usual = settings.recipe(plan);
        let grown = ((guide.evidence() * GROWTH * guide.effort()) as usize).min(most_games) / usual.games_per_genome;
        let largest = (LARGEST_FITTED_POPULATION as f64 * guide.effort().min(1.5)) as usize;
        let population = settings.population.unwrap_or(usual.population.max(grown.min(largest) / DEAL * DEAL));
        let games_each = settings.games_per_genome.unwrap_or_else(|| {
            let affordable = (plan.games.unwrap_or(0) / FEWEST_GENERATIONS).min(most_games as u64) as usize;
            guide.games_per_genome().min(affordable.min(left) / population).max(1)
        });
        let games = left.min(population * games_each);
        let race_pairs = race.map_or(0, |race| race.pairs_wanted(progress.spent, games));
        let genomes = (games - 2 * race_pairs) / games_each;
        Self { genomes, games_each, table: DEAL, race_pairs: if genomes == 0 { 0 } else { race_pairs } }
    }

    /// For each of the population's games, in order: its genome and its deal, both counted from 0.
    pub fn games(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.genomes.div_ceil(self.table) * self.games_each).flat_map(|deal| {
            let first = deal / self.games_each * self.table;
            (first..self.genomes.min(first + self.table)).map(move |genome| (genome, deal))
        })
    }
}

fn games_left(progress: Progress) -> usize {
    progress.games_left.and_then(|left| left.try_into().ok()).unwrap_or(usize::MAX)
}
