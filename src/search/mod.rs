//! The genetic algorithm: it asks for games and is told their scores. No I/O, no threads, no clock.
//!
//! Each generation, [`selection`] picks parents, [`crossover`] makes their children and [`mutation`] changes them as
//! far as the [`heat`] allows. Under the adaptive preset a [`guide`] pools all games in a model, which gives each
//! genome its fitness and shapes the mutation. `docs/search.md` tells the whole story.

mod crossover;
mod guide;
mod heat;
mod mutation;
mod population;
mod race;
mod schedule;
mod selection;
mod settings;
#[cfg(test)]
mod tests;

use anyhow::{Result, ensure};
pub use crossover::Crossover;
use guide::Guide;
pub use mutation::Mutation;
use population::{Member, Played, allowed, by_fitness, even_genomes, fits, mean_score, random_genome, worst_score};
use race::Race;
use rand::RngExt;
use schedule::Schedule;
use selection::Parents;
pub use selection::Selection;
use serde::{Deserialize, Serialize};
use settings::Recipe;
pub use settings::{Preset, Settings};

use crate::rng::{self, Rng};
use crate::space::Space;

/// How long the search is expected to last. At least one of the two is given.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Plan {
    /// The budget of games, or an estimate of what a budget of time will buy.
    pub games: Option<u64>,
    pub generations: Option<u64>,
}

/// Where the run stands when it asks for a generation.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// The share of the budget that is spent, from 0 to 1. It falls back when a run is extended.
    pub spent: f64,
    /// What remains of a budget of games; a generation never asks for more.
    pub games_left: Option<u64>,
}

/// A game that the search wants played.
#[derive(Clone, Debug)]
pub struct Trial {
    /// One for each of the space's genes.
    pub positions: Vec<f64>,
    /// Trials with the same deal meet the same seed and opponents. Deals count up from 0 and are never reused.
    pub deal: u64,
}

/// A finished generation, for the log. Scores are oriented so that higher is better.
#[derive(Clone, Copy, Debug)]
pub struct Generation {
    /// The best of the genomes' mean scores, if any game finished.
    pub best: Option<f64>,
    pub heat: f64,
}

/// The whole state of a search; a copy that went through JSON goes on exactly as the original would.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Search {
    settings: Settings,
    plan: Plan,
    seed: u64,
    generation: u64,
    next_deal: u64,
    /// The best first.
    population: Vec<Member>,
    /// Where the search began: the start values as far as there are any. Never forbidden.
    home: Vec<f64>,
    /// The classic preset's answer: the best fitness ever seen without a failure.
    record: Option<Member>,
    /// The adaptive preset's model.
    guide: Option<Guide>,
    /// The adaptive preset's check against the start values, if they are complete.
    race: Option<Race>,
}

impl Search {
    /// Refuses bad settings, and a budget that is too small for the population.
    pub fn new(space: &Space, settings: &Settings, plan: Plan, seed: u64) -> Result<Self> {
        ensure!(!space.genes().is_empty(), "every parameter is fixed, so nothing is left to tune");
        settings.check(space, plan)?;
        settings.check_budget(plan)?;
        let recipe = settings.recipe(plan);
        let home = population::home(space, &mut rng::stream(seed, "home", &[]))?;
        let adaptive = recipe.preset == Preset::Adaptive;
        let at_start = space.genes().iter().zip(&home).all(|(gene, &at)| gene.start == Some(at));
        Ok(Self {
            settings: settings.clone(),
            plan,
            seed,
            generation: 0,
            next_deal: 0,
            population: Vec::new(),
            record: None,
            guide: adaptive.then(|| Guide::new(space, &home, recipe.heat.first)),
            race: (adaptive && at_start).then(Race::default),
            home,
        })
    }

    /// Checks that a state read from a checkpoint fits the space, so that a damaged one cannot cause a panic.
    pub fn verify(&self, space: &Space) -> Result<()> {
        self.settings.check(space, self.plan)?;
        let members = self.population.iter().chain(&self.record).map(|member| &member.positions);
        let sound = members.chain([&self.home]).all(|positions| fits(space, positions))
            && self.population.is_sorted_by(|a, b| by_fitness(a, b).is_le())
            && self.generation.max(self.next_deal) < u64::MAX / 2
            && self.guide.as_ref().is_none_or(|guide| guide.fits(space));
        ensure!(sound, "the search's state does not fit the parameters");
        Ok(())
    }

    /// Adapts to a new total budget: that of a run that is extended, or a better estimate of what its time will buy.
    pub fn replan(&mut self, space: &Space, plan: Plan) {
        if self.settings.check(space, plan).is_ok() {
            self.plan = plan;
        }
    }

    /// The games in a usual generation.
    pub fn generation_games(&self) -> usize {
        let schedule = self.schedule(&self.settings.recipe(self.plan), Progress { spent: 0.0, games_left: None });
        schedule.genomes * schedule.games_each
    }

    /// The next generation's games, those of one deal next to each other; none if too few games are left.
    /// It changes nothing, so a run that is stopped before `tell` asks for the same games again.
    pub fn ask(&self, space: &Space, progress: Progress) -> Result<Vec<Trial>> {
        let recipe = self.settings.recipe(self.plan);
        let schedule = self.schedule(&recipe, progress);
        let rng = &mut rng::stream(self.seed, "breeding", &[self.generation]);
        let genomes = if self.population.is_empty() {
            self.founders(space, schedule.genomes, rng)
        } else {
            self.children(space, &recipe, schedule.genomes, recipe.heat.at(self.generation, progress.spent), rng)
        };
        let trial = |positions: &[f64], deal: u64| Trial { positions: positions.to_vec(), deal };
        let mut trials: Vec<Trial> =
            schedule.games().map(|(genome, deal)| trial(&genomes[genome], self.next_deal + deal as u64)).collect();
        if let Some(guide) = &self.guide {
            let first = trials.last().map_or(self.next_deal, |last| last.deal + 1);
            for deal in (first..).take(schedule.race_pairs) {
                trials.extend([trial(guide.answer(), deal), trial(&self.home, deal)]);
            }
        }
        Ok(trials)
    }

    /// Takes a score for each trial that `ask` gave at this progress: higher is better, `None` is a failed game.
    pub fn tell(&mut self, space: &Space, progress: Progress, trials: &[Trial], scores: &[Option<f64>]) -> Generation {
        let recipe = self.settings.recipe(self.plan);
        let schedule = self.schedule(&recipe, progress);
        let heat = recipe.heat.at(self.generation, progress.spent);
        let Some(last) = trials.last() else { return Generation { best: None, heat } };

        let (scores, race_scores) = scores.split_at(schedule.genomes * schedule.games_each);
        let mut played = vec![Played::default(); schedule.genomes];
        for (((genome, _), trial), &score) in schedule.games().zip(trials).zip(scores) {
            played[genome].positions = &trial.positions;
            played[genome].scores.push(score);
        }
        if let Some(race) = &mut self.race {
            race.record(progress.spent, race_scores);
        }
        if let Some(guide) = &mut self.guide {
            self.population = guide.learn(space, &played, recipe.selection, heat);
            if guide.has_converged(&played) {
                let rng = &mut rng::stream(self.seed, "reheating", &[self.generation]);
                let home = allowed(space, &self.home, || random_genome(space.genes(), rng));
                guide.reheat(space, &home, recipe.heat.first);
            }
        } else {
            self.replace_all_but_elites(&played, recipe.elites);
        }
        self.generation += 1;
        self.next_deal = last.deal + 1;
        let best = played.iter().filter_map(|genome| mean_score(&genome.scores, None)).reduce(f64::max);
        Generation { best, heat }
    }

    /// The positions of the genome recommended so far. It is never a forbidden one.
    pub fn answer(&self, _space: &Space) -> Vec<f64> {
        match &self.guide {
            Some(guide) if self.race.as_ref().is_none_or(|race| race.favours_answer(guide.claim())) => guide.answer(),
            Some(_) => &self.home,
            None => self.record.as_ref().or(self.population.first()).map_or(&self.home, |best| &best.positions),
        }
        .to_vec()
    }

    fn schedule(&self, recipe: &Recipe, progress: Progress) -> Schedule {
        match &self.guide {
            Some(guide) => Schedule::adaptive(&self.settings, self.plan, guide, self.race.as_ref(), progress),
            None => Schedule::classic(recipe, self.population.len(), progress),
        }
    }

    /// The first generation, led by the start values if there are any.
    fn founders(&self, space: &Space, count: usize, rng: &mut Rng) -> Vec<Vec<f64>> {
        let genes = space.genes();
        let settle = |mut genome: Vec<f64>, rng: &mut Rng| {
            self.guide.iter().for_each(|guide| guide.gather_round_starts(genes, &mut genome, rng));
            genome
        };
        let drawn = match self.guide {
            Some(_) => even_genomes(genes, count, rng),
            None => (0..count).map(|_| random_genome(genes, rng)).collect(),
        };
        let founder = |genome: Vec<f64>| {
            let mut first = Some(genome);
            allowed(space, &self.home, || settle(first.take().unwrap_or_else(|| random_genome(genes, rng)), rng))
        };
        let start = genes.iter().any(|gene| gene.start.is_some()).then(|| self.home.clone());
        start.into_iter().chain(drawn.into_iter().map(founder)).take(count).collect()
    }

    fn children(&self, space: &Space, recipe: &Recipe, count: usize, heat: f64, rng: &mut Rng) -> Vec<Vec<f64>> {
        let genes = space.genes();
        let parents = Parents::select(recipe.selection, &self.population);
        let steering = self.guide.as_ref().filter(|_| recipe.mutation == Mutation::Gaussian);
        let mut children = Vec::with_capacity(count);
        if let Some(guide) = &self.guide {
            // No score is trusted twice, so those who survive play again.
            let elites = self.population.iter().take(recipe.elites).map(|elite| elite.positions.clone());
            children.extend(guide.contenders().chain(elites).take(count));
        }
        let mut twin = None;
        while children.len() < count {
            children.push(allowed(space, &self.population[0].positions, || {
                if let Some(twin) = twin.take() {
                    return twin;
                }
                let mut child = recipe.crossover.child(genes, &parents, rng);
                match steering {
                    _ if !rng.random_bool(recipe.mutation_rate) => {}
                    Some(guide) => twin = Some(guide.mutate(&mut child, &parents, rng)),
                    None => recipe.mutation.apply(genes, &mut child, heat, rng),
                }
                child
            }));
        }
        children
    }

    /// Without a model, fitness is a genome's mean score, taken once and kept.
    fn replace_all_but_elites(&mut self, played: &[Played], elites: usize) {
        let failure = worst_score(played).map(|worst| worst.next_down().max(f64::MIN));
        self.population.truncate(elites);
        for genome in played {
            let fitness = mean_score(&genome.scores, failure);
            let member = Member { positions: genome.positions.to_vec(), fitness };
            if !genome.failed() && self.record.as_ref().is_none_or(|record| fitness > record.fitness) {
                self.record = Some(member.clone());
            }
            self.population.push(member);
        }
        self.population.sort_by(by_fitness);
    }
}
