//! The adaptive preset's guide: it pools games in a model, and from it gives fitness, mutation and the answer.

mod archive;
mod bumps;
mod lanes;
mod model;
mod reach;
mod regression;
mod warp;

use archive::Table;
pub use lanes::DEAL;
use lanes::{Column, add_scaled, map, total};
use model::{Effect, Model};
use nalgebra::{DMatrix, DVector};
use rand::RngExt;
use reach::{Reach, along_axes, axes_of};
use serde::{Deserialize, Serialize};

use super::mutation::normal;
use super::population::{Member, approach, bin_middle, bin_of};
use super::{Played, fits};
use crate::rng::Rng;
use crate::space::{Gene, Grain, Space};

/// With more numbers than this, each moves by itself.
const MOST_LINKED: usize = 32;
const START_REACH: f64 = 0.15;
const INHERITED: f64 = 0.45;
const OWN_SCORE: f64 = 0.25;
const NEAR: f64 = 1.7;
const NEAR_POWER: f64 = 3.0;
const COST: f64 = 0.08;
const COST_GAMES: f64 = 0.5;
const BUMPS: f64 = 1.0;
const REFLECT: f64 = 0.0;
const TRACE: f64 = 0.0;
const IDLE: f64 = 0.6;
const PACE_BEST: f64 = 0.6;

const CHILL: f64 = 0.4;
const CHILL_BAR: f64 = 0.2;
const CHILL_MOST: f64 = 3.0;
const WIDEST_HEAT: f64 = 0.3;
const WIDEST_GAMES: f64 = 0.1;
const CHILL_WIDE: f64 = 1.5;
const WALL: f64 = 0.6;
const FLARE: f64 = 1.5;
const ROUGH_GENE: f64 = 0.3;
const ROUGH_CAP: f64 = 0.06;
const SCALES: f64 = 0.0;
const FIRST_REACH: f64 = 0.19;
const PARENTS: f64 = 0.5;

const PACE: f64 = 0.55;
const HOME_FADE: f64 = 0.894;
const DOUBT_REACH: f64 = 0.3;
const COST_GENES: f64 = 0.3;
const ROUGH: f64 = 0.2;
const RATE: f64 = 0.224;
const SHRINK: f64 = 0.502;
const GROW: f64 = 1.3;
const STRETCH: f64 = 0.2;
const DOUBT: f64 = 1.646;
const ANCHOR: f64 = 0.3;
const HOME: f64 = 0.473;
const STRIDE: f64 = 1.017;
const CHOICE_DOUBT: f64 = 1.5;
const CHOICE_FLOOR: f64 = 0.02;
const FORGOTTEN: f64 = 0.01;
const AGE: f64 = 0.08;
const AGE_BASE: f64 = 0.15;
const AGE_MOST: f64 = 1.5;
const STALE: f64 = 0.431;
const MOST_TABLES: usize = 4096 / DEAL;
const MOST_CELLS: usize = 4_000_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guide {
    tables: Vec<Table>,
    reaches: Vec<Reach>,
    /// For each gene that is a choice, the cumulative odds of its values.
    odds: Vec<(usize, Vec<f64>)>,
    /// The model's best genome, around which children are placed.
    summit: Vec<f64>,
    best: Vec<f64>,
    answer: Vec<f64>,
    lead: f64,
    chill: f64,
    near: f64,
    pub held: f64,
    wary: bool,
    games_per_genome: usize,
}

fn first_reach(gene: &Gene) -> f64 {
    let uniform = |[low, high]: [f64; 2]| (high - low) / 12f64.sqrt();
    gene.step.or(gene.init.map(uniform)).or(gene.start.map(|_| START_REACH)).unwrap_or(FIRST_REACH)
}

/// The numbers that move together, and each choice with its count of values.
fn arrange(space: &Space) -> (Vec<Vec<usize>>, Vec<(usize, usize)>) {
    let (mut linked, mut sets, mut choices) = (Vec::new(), Vec::new(), Vec::new());
    for (index, gene) in space.genes().iter().enumerate() {
        match gene.grain {
            Grain::Choices(count) => choices.push((index, count)),
            _ if space.params()[gene.param].when.is_some() => sets.push(vec![index]),
            _ => linked.push(index),
        }
    }
    let together = if linked.len() <= MOST_LINKED { MOST_LINKED } else { 1 };
    sets.extend(linked.chunks(together).map(<[usize]>::to_vec));
    (sets, choices)
}

impl Guide {
    pub fn new(space: &Space, home: &[f64], heat: f64) -> Self {
        let (sets, choices) = arrange(space);
        let deviation = |gene: usize| first_reach(&space.genes()[gene]).min(1e9) * heat;
        Self {
            tables: Vec::new(),
            reaches: sets.into_iter().map(|genes| Reach::new(genes, deviation)).collect(),
            odds: choices.iter().map(|&(gene, count)| (gene, (1..=count).map(|sum| sum as f64).collect())).collect(),
            summit: home.to_vec(),
            best: home.to_vec(),
            answer: home.to_vec(),
            lead: 0.0,
            chill: 0.0,
            near: reach::widest(),
            held: 0.0,
            wary: false,
            games_per_genome: 1,
        }
    }

    pub fn fits(&self, space: &Space) -> bool {
        let (sets, choices) = arrange(space);
        self.reaches.iter().map(|reach| &reach.genes).eq(&sets)
            && self.reaches.iter().all(Reach::is_sound)
            && self.odds.iter().map(|(gene, odds)| (*gene, odds.len())).eq(choices)
            && self.tables.iter().all(|table| table.fits(space))
            && fits(space, &self.summit)
            && fits(space, &self.answer)
            && (1..=1024).contains(&self.games_per_genome)
    }

    pub fn answer(&self) -> &[f64] {
        &self.answer
    }

    /// How many standard errors the model puts the answer ahead of where the search began.
    pub fn lead(&self) -> f64 {
        self.lead
    }

    pub fn games_per_genome(&self) -> usize {
        self.games_per_genome
    }

    /// Genomes that must play before they can become the answer.
    pub fn candidates(&self) -> impl Iterator<Item = Vec<f64>> {
        self.wary.then(|| self.summit.clone()).into_iter()
    }

    /// Moves the genes of a first genome that have a start value, but no first range, to near that value.
    pub fn gather_round_starts(&self, genes: &[Gene], genome: &mut [f64], rng: &mut Rng) {
        let mut near = self.summit.clone();
        self.reaches.iter().for_each(|reach| reach.displace(&mut near, || normal(rng)));
        for ((gene, at), near) in genes.iter().zip(genome).zip(near) {
            let stays = matches!(gene.grain, Grain::Choices(_)) && rng.random();
            if gene.start.is_some() && gene.init.is_none() && !stays {
                *at = near.clamp(0.0, 1.0);
            }
        }
    }

    /// Mutates a child, and gives its twin, which lies opposite it.
    pub fn mutate(&self, child: &mut [f64], parents_centre: &[f64], rng: &mut Rng) -> Vec<f64> {
        let mut offset: Vec<f64> =
            child.iter().zip(parents_centre).map(|(at, centre)| INHERITED * (at - centre)).collect();
        let fresh = (1.0 - INHERITED * INHERITED).sqrt();
        self.reaches.iter().for_each(|reach| reach.displace(&mut offset, || fresh * normal(rng)));
        let scale = 1.0 + SCALES * (rng.random::<f64>() * 2.0 - 1.0);
        let mut twin = child.to_vec();
        for (genome, side) in [(child, scale), (&mut twin[..], -scale)] {
            for &gene in self.reaches.iter().flat_map(|reach| &reach.genes) {
                genome[gene] = self.summit[gene] + side * offset[gene];
            }
            self.reaches.iter().for_each(|reach| reach.confine(genome, 1.0 + REFLECT));
            for (gene, odds) in &self.odds {
                if !rng.random_bool(INHERITED * INHERITED) {
                    let ticket = rng.random::<f64>() * odds[odds.len() - 1];
                    let option = odds.partition_point(|&sum| sum <= ticket).min(odds.len() - 1);
                    genome[*gene] = bin_middle(option, odds.len());
                }
            }
        }
        twin
    }

    /// Learns from a generation, and gives its genomes their fitness.
    pub(super) fn learn(&mut self, space: &Space, home: &[f64], played: &[Played], heat: f64) -> Vec<Member> {
        let fresh = played.len().div_ceil(DEAL);
        self.tables.extend(played.chunks(DEAL).map(|table| Table::new(space, table)));
        let weights = self.weigh_and_forget(fresh);
        let choices: Vec<(usize, usize)> = self.odds.iter().map(|(gene, odds)| (*gene, odds.len())).collect();
        let model = Model::fit(&self.tables, &weights, &self.reaches, &choices, &self.summit);
        let first = (self.tables.len() - fresh) * DEAL;
        let member = |(index, genome): (usize, &Played)| {
            let fitness = model.as_ref().map_or(0.0, |model| {
                let [predicted, own] = [&model.predicted, &model.residuals].map(|c| c.as_flattened()[first + index]);
                f64::from(predicted) + OWN_SCORE * f64::from(own)
            });
            Member { positions: genome.positions.to_vec(), fitness: (!genome.failed()).then_some(fitness) }
        };
        let members: Vec<Member> = played.iter().enumerate().map(member).collect();
        let tried = self.summit.clone();
        if let Some(model) = &model {
            let old = self.tables.len() - fresh;
            let sq = map(&model.residuals, |r| r * r);
            let local = sq[old..].iter().map(total).sum::<f64>() / played.len() as f64;
            let share = (played.len() as f64 / self.held).min(1.0);
            let decay = libm::exp(-share * (AGE_BASE + AGE * model.roughness).min(AGE_MOST));
            for (i, table) in self.tables.iter_mut().enumerate() {
                let own = lanes::dot(&sq[i..=i], &weights[i..=i]) / total(&weights[i]).max(1e-30);
                table.trust *= decay * libm::pow((2.0 * local / own.max(1e-30)).min(1.0), STALE);
            }
            let mut ranked = members.clone();
            ranked.sort_by(super::by_fitness);
            self.follow(space, home, model, heat, &ranked, &weights);
        }
        self.wary |= played.iter().any(Played::failed);
        if !self.wary {
            self.answer = self.best.clone();
        } else if played[0].positions == tried && !played[0].failed() {
            self.answer = tried;
        } else if let Some(best) = members.iter().min_by(|a, b| super::by_fitness(a, b)).filter(|m| m.fitness.is_some())
        {
            self.answer = best.positions.clone();
        }
        members
    }

    /// Weights each game by its nearness to the population, and drops the tables that matter least.
    fn weigh_and_forget(&mut self, fresh: usize) -> Column {
        let mut radius = vec![[0.0; DEAL]; self.tables.len()];
        for offset in self.reaches.iter().flat_map(|reach| reach.offsets(&self.tables, &self.summit)) {
            add_scaled(&mut radius, 1.0, &map(&offset, |z| z * z));
        }
        for &gene in self.reaches.iter().flat_map(|reach| &reach.genes) {
            let column: Column = self.tables.iter().map(|table| table.genes[gene]).collect();
            let at = self.summit[gene] as f32;
            add_scaled(
                &mut radius,
                -IDLE / (self.near * self.near),
                &map(&column, |x| if x < 0.0 { 0.0 } else { (x - at) * (x - at) }),
            );
        }
        let radius = map(&radius, |r| r.max(0.0));
        let old = self.tables.len() - fresh;
        let numbers: usize = self.reaches.iter().map(|reach| reach.genes.len()).sum();
        let count: usize = self.tables[old..].iter().map(|table| table.scores.len()).sum();
        let usual = (radius[old..].iter().map(|lanes| total(lanes) as f32).sum::<f32>() / count as f32)
            .max(numbers as f32 * (1.0 - IDLE as f32));
        let limit = NEAR as f32 * (usual + 1.0);
        let weigh = |(table, radius): (&Table, &lanes::Lanes)| {
            std::array::from_fn(|lane| {
                let far = (radius[lane] / limit).min(1e4);
                let far = (0..NEAR_POWER as usize).map(|_| far).product::<f32>();
                if lane < table.scores.len() { table.trust as f32 * table.games_each as f32 / (1.0 + far) } else { 0.0 }
            })
        };
        let mut weights: Column = self.tables.iter().zip(&radius).map(weigh).collect();
        let terms = 4 * numbers + self.odds.iter().map(|(_, odds)| odds.len()).sum::<usize>();
        let room = MOST_TABLES.min(MOST_CELLS / DEAL / (terms / 4 + 1)).saturating_sub(fresh).max(fresh.min(1));
        let mut ranked: Vec<usize> =
            (0..old).rev().filter(|&table| total(&weights[table]) > FORGOTTEN * DEAL as f64).collect();
        let totals: Vec<f64> = weights.iter().map(total).collect();
        ranked.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
        let mut kept = vec![false; old];
        ranked.iter().take(room).for_each(|&table| kept[table] = true);
        let mut keep = kept.iter();
        self.tables.retain(|_| keep.next().is_none_or(|&keep| keep));
        let mut keep = kept.iter();
        weights.retain(|_| keep.next().is_none_or(|&keep| keep));
        let held = weights.iter().map(total).sum::<f64>();
        self.held = held;
        self.games_per_genome = ((2.0 * held / (MOST_TABLES * DEAL) as f64).ceil() as usize).clamp(1, 1024);
        weights
    }

    /// Moves toward the model's best genome, and refits mutation to the model and the heat.
    fn follow(
        &mut self,
        space: &Space,
        home: &[f64],
        model: &Model,
        heat: f64,
        ranked: &[Member],
        weights: &[lanes::Lanes],
    ) {
        let mut slices = Vec::new();
        let parents = super::Parents::select(super::Selection::Truncation, ranked);
        let genes = space.genes();
        let numbers = self.reaches.iter().map(|reach| reach.genes.len()).sum::<usize>().max(1) as f64;
        let noise = model.noise * (self.tables[self.tables.len() - 1].games_each as f64).sqrt();
        let (mut sum, mut squares) = (1e-30, 0.0);
        for hill in &model.hills {
            sum += hill.curvature.trace().max(0.0) / 2.0;
            squares += hill.curvature.norm_squared() / 4.0;
        }
        let strong = (squares / sum).min(sum).max(model.error);
        let cost = heat
            * COST
            * noise
            * libm::pow(10.0 / numbers, COST_GENES)
            * libm::pow(30.0 * model.error / noise, COST_GAMES)
            / (1.0 + ROUGH * model.roughness);
        let share = (ranked.len() as f64 / self.held).min(1.0);
        self.chill = (self.chill + share * (model.roughness.min(CHILL_MOST) - CHILL_BAR)).clamp(0.0, 100.0);
        let cost = cost / (1.0 + CHILL * self.chill);
        let widest = reach::widest()
            * libm::pow(heat, WIDEST_HEAT)
            * libm::pow(30.0 * model.error / noise, WIDEST_GAMES).min(1.0)
            / (1.0 + CHILL_WIDE * self.chill).sqrt();
        self.near = widest;
        let flare = FLARE * model.flare * (sum + 2.0 * strong);
        let cost = 1.0 / (1.0 / cost + (flare * flare + ROUGH_CAP * model.roughness) / strong);
        if TRACE > 0.0 {
            print!(
                "noise {:.3} err {:.4} sum {sum:.3} strong {strong:.3} cost {cost:.3} flare {flare:.2} rough {:.2} ",
                noise, model.error, model.roughness
            );
        }
        let mut summit = self.summit.clone();
        let (mut gain, mut distance) = (0.0, 0.0);
        for (reach, hill) in self.reaches.iter_mut().zip(&model.hills) {
            let Some(eigen) = axes_of(hill.curvature.clone()) else { continue };
            let axes = &eigen.eigenvectors;
            let doubt = DOUBT * model.error;
            let curvature = eigen.eigenvalues.map(|a| (a + (a * a + doubt * doubt).sqrt()) / 2.0);
            let slopes = axes.transpose() * &hill.slope;
            let here = axes.transpose() * reach.between(&model.origin, &self.summit);
            let stiffness = DVector::from_fn(slopes.len(), |axis, _| {
                (curvature[axis] + ANCHOR * model.error).max(slopes[axis].abs() / (STRIDE + here[axis].abs()))
            });
            let root = reach.root();
            let tether = DVector::from_fn(slopes.len(), |row, _| {
                let spread = first_reach(&genes[reach.genes[row]]).max(START_REACH).min(1.0);
                HOME * model.error / (spread * spread)
            });
            let homeward =
                DVector::from_fn(slopes.len(), |row, _| home[reach.genes[row]] - model.origin[reach.genes[row]]);
            let fade = curvature.map(|a| libm::pow(model.error / a, HOME_FADE / 2.0));
            let fade = along_axes(axes, &fade);
            let home_pull = &fade * &root * DMatrix::from_diagonal(&tether) * &root * &fade;
            let _ = homeward;
            let system = along_axes(axes, &stiffness) + &home_pull;
            let to_parents = axes
                * (axes.transpose() * reach.between(&model.origin, &parents.centre))
                    .component_mul(&(&stiffness - &eigen.eigenvalues))
                * PARENTS;
            let Some(inverse) = system.cholesky().map(|factor| factor.inverse()) else { continue };
            let step =
                &root * (&inverse * (&hill.slope + to_parents + &home_pull * reach.between(&model.origin, home)));
            let give = &root * inverse * &root;
            let mut at = DVector::from_fn(slopes.len(), |row, _| model.origin[reach.genes[row]] + step[row]);
            let mut pushes = vec![0.0; at.len()];
            for _ in 0..50 {
                for row in 0..at.len() {
                    let free = at[row] - pushes[row] * give[(row, row)];
                    let push = (free.clamp(0.0, 1.0) - free) / give[(row, row)];
                    if push != pushes[row] {
                        at.axpy(push - pushes[row], &give.column(row), 1.0);
                        pushes[row] = push;
                    }
                }
            }
            if !at.iter().all(|at| at.is_finite()) {
                continue;
            }
            for (row, &gene) in reach.genes.iter().enumerate() {
                summit[gene] = if pushes[row] == 0.0 { at[row].clamp(0.0, 1.0) } else { f64::from(pushes[row] < 0.0) };
            }
            let stiff = along_axes(axes, &curvature);
            for (row, &gene) in reach.genes.iter().enumerate() {
                let unit = DVector::from_column_slice(&reach.inverse[row * at.len()..][..at.len()]);
                slices.push(bumps::Slice {
                    gene,
                    at: summit[gene],
                    deviation: reach.covariance[row * (at.len() + 1)].sqrt(),
                    curvature: unit.dot(&(&stiff * &unit)),
                });
            }
            let from_home = axes.transpose() * reach.between(home, &summit);
            gain += from_home.component_mul(&from_home).dot(&curvature) / 2.0;
            distance += from_home.norm_squared() * model.error * model.error;

            let moved = reach.between(&self.summit, &summit);
            let walls = DVector::from_fn(at.len(), |row, _| {
                WALL * pushes[row].abs() / reach.covariance[row * (at.len() + 1)].sqrt()
            });
            let felt = &root * DMatrix::from_diagonal(&walls) * &root
                + &hill.curvature
                + DMatrix::from_diagonal(&(&hill.rough * (2.0 * ROUGH_GENE * cost / model.error)));
            let Some(felt) = axes_of(felt) else { continue };
            let doubt = DOUBT_REACH * model.error;
            let factors = felt
                .eigenvalues
                .map(|a| libm::pow(4.0 * cost / (a + (a * a + doubt * doubt).sqrt()), RATE).clamp(SHRINK, GROW));
            let mut shape = along_axes(&felt.eigenvectors, &factors);

            let sure = (1.0 - cost / (moved.dot(&(along_axes(axes, &curvature) * &moved)) / 2.0).max(1e-30)).max(0.0);
            reach.reshape(genes, &(shape + STRETCH * sure * &moved * moved.transpose()), widest);
        }
        for ((gene, odds), effects) in self.odds.iter_mut().zip(&model.effects) {
            let held = bin_of(self.summit[*gene], effects.len());
            let best =
                (0..effects.len()).fold(held, |best, o| if effects[o].mean > effects[best].mean { o } else { best });
            let behind = |effect: &Effect| {
                (
                    effects[best].mean - effect.mean,
                    effect.error * effect.error + effects[best].error * effects[best].error,
                )
            };
            let mut sum = 0.0;
            for (odds, effect) in odds.iter_mut().zip(effects) {
                let (gap, variance) = behind(effect);
                sum += libm::exp(-gap * gap / (2.0 * CHOICE_DOUBT * CHOICE_DOUBT * variance.max(1e-300)))
                    + CHOICE_FLOOR / effects.len() as f64;
                *odds = sum;
            }
            summit[*gene] = bin_middle(best, effects.len());
            if best != bin_of(home[*gene], effects.len()) {
                let (gap, variance) = behind(&effects[bin_of(home[*gene], effects.len())]);
                gain += gap;
                distance += variance;
            }
        }
        self.lead = (gain / distance.sqrt().max(1e-30)).min(1e9);
        let mut best = summit.clone();
        slices.retain(|slice| genes[slice.gene].grain == Grain::Continuous);
        if BUMPS > 0.0 {
            bumps::climb(&mut best, &slices, &self.tables, weights, &model.residuals);
        }
        let pace = PACE_BEST + (1.0 - PACE_BEST) * model.signal / (model.signal + 0.1 * noise * noise);
        for &gene in self.reaches.iter().flat_map(|reach| &reach.genes) {
            if best[gene] == summit[gene] && best[gene] > 0.0 && best[gene] < 1.0 {
                best[gene] = self.best[gene] + pace * (best[gene] - self.best[gene]);
            }
        }
        self.best = approach(space, &self.best, &best);
        let pace = PACE + (1.0 - PACE) * model.signal / (model.signal + noise * noise);
        for &gene in self.reaches.iter().flat_map(|reach| &reach.genes) {
            summit[gene] = self.summit[gene] + pace * (summit[gene] - self.summit[gene]);
        }
        self.summit = approach(space, &self.summit, &summit);
    }
}
