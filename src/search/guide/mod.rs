//! The adaptive preset's guide. It pools games in a model, which gives each genome its fitness, shapes the mutation
//! and names the answer.

mod answer;
mod archive;
mod bumps;
mod lanes;
mod model;
mod odds;
mod reach;
mod regression;
mod summit;
mod thermostat;
mod warp;

use answer::{Answer, Test};
use archive::Archive;
use bumps::Slice;
pub use lanes::DEAL;
use lanes::{Lanes, sum_of_squares, total};
use model::Model;
use nalgebra::DMatrix;
use odds::Odds;
use rand::RngExt;
use reach::Reach;
use serde::{Deserialize, Serialize};
use summit::{Summit, Ties};
use thermostat::{GROW, Thermostat, WIDEST, Warmth};

use super::mutation::normal;
use super::population::{Member, Played, approach, by_fitness, fits, score_range};
use super::selection::{Parents, Selection};
use super::settings::width;
use crate::rng::Rng;
use crate::space::{Gene, Grain, Space};

/// With more numbers than this, each moves by itself, so that the cost stays linear.
const MOST_LINKED: usize = 32;
/// The first standard deviation of a gene with and without a start value, as a share of its range.
const START_REACH: f64 = 0.05;
const FIRST_REACH: f64 = 0.18;
/// A mutated child keeps this share of its offset from its parents' centre.
const INHERITED: f64 = 0.5;
/// The share of fitness that is a genome's own score rather than the model's value for it.
const OWN_SCORE: f64 = 0.25;
/// The tie to home is first this strong, and that guess counts as much as this many genes do.
const HOME: f64 = 0.6;
const HOME_GENES: f64 = 8.0;
/// How fast games fade for each archive's worth of new ones: always, for each unit of roughness, and at most.
const AGE_BASE: f64 = 0.22;
const AGE: f64 = 0.25;
const AGE_MOST: f64 = 1.5;
/// Limits on the archive. It also has room for three generations, up to four times the first limit.
const MOST_GENOMES: usize = 4096;
const MOST_POSITIONS: usize = 4_000_000;
const MOST_PRODUCTS: usize = 1_500_000;
/// The products that a model of usual cost has.
const USUAL_PAIRS: f64 = 120.0;
/// A search has converged when a gene's reach is this narrow, and scores differ by this share of what they once did.
const CONVERGED: f64 = 3e-5;
/// What a sweep multiplies the widest reach by.
const SWEEP_BACK: f64 = 0.1;
/// An answer this near to a bound, in standard deviations of the mutation, is put on it.
const AT_BOUND: f64 = 0.2;
/// The best value of a gene is first thought to lie within its first reach of home, or within this.
const START_SPREAD: f64 = 0.06;

/// The archive leaves room for this multiple of its evidence, as old and distant games count for less.
const FILL: f64 = 1.5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Guide {
    climb: Climb,
    answer: Answer,
}

/// All that is forgotten when the search begins again.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Climb {
    archive: Archive,
    /// The games in the archive, each counted by its weight.
    evidence: f64,
    reaches: Vec<Reach>,
    odds: Vec<Odds>,
    thermostat: Thermostat,
    home: Vec<f64>,
    /// How near home the best genome seems to lie: an inverse variance, in first reaches.
    homing: f64,
    /// How clearly the model says that home is not the top, in standard errors.
    claim: f64,
    /// The last model's [`Model::risks`].
    risks: Vec<usize>,
    /// The model's best genome, around which mutation places children.
    summit: Vec<f64>,
    widest_scores: f64,
}

impl Guide {
    pub fn new(space: &Space, home: &[f64], heat: f64) -> Self {
        Self { climb: Climb::new(space, home, heat, Thermostat::default()), answer: Answer::new(home) }
    }

    pub fn fits(&self, space: &Space) -> bool {
        let (climb, (sets, choices)) = (&self.climb, arrange(space));
        let genomes = [&climb.home, &climb.summit, &self.answer.holder, &self.answer.challenger];
        genomes.iter().all(|genome| fits(space, genome))
            && climb.reaches.iter().map(|reach| &reach.genes).eq(&sets)
            && climb.reaches.iter().all(Reach::is_sound)
            && climb.odds.iter().map(|odds| (odds.gene, odds.count())).eq(choices)
            && climb.archive.fits(space)
            && climb.thermostat.is_sound()
    }

    pub fn answer(&self) -> &[f64] {
        &self.answer.holder
    }

    /// The genomes that must lead the next generation.
    pub fn contenders(&self) -> impl Iterator<Item = Vec<f64>> {
        self.answer.contenders()
    }

    /// How clearly the answer is better than home, by the model's account, in standard errors.
    pub fn claim(&self) -> f64 {
        if self.answer.test == Test::BeatHolder { f64::INFINITY } else { self.climb.claim }
    }

    /// A genome's size in memory, in genes.
    pub fn width(&self) -> usize {
        self.climb.width()
    }

    /// How many times the usual time it takes to fit the model; at least 1.
    pub fn effort(&self) -> f64 {
        (self.climb.pairs() as f64 / USUAL_PAIRS).max(1.0)
    }

    /// How many games the model rests on.
    pub fn evidence(&self) -> f64 {
        self.climb.evidence
    }

    /// The games for each genome at which the archive can hold all that is still of use.
    pub fn games_per_genome(&self) -> usize {
        (FILL * self.climb.evidence / (self.climb.capacity() * DEAL) as f64).ceil() as usize
    }

    /// Moves those genes of a first genome that have a start value, but no first range, to near that value.
    pub fn gather_round_starts(&self, genes: &[Gene], genome: &mut [f64], rng: &mut Rng) {
        let mut near = self.climb.home.clone();
        self.climb.reaches.iter().for_each(|reach| reach.displace(&mut near, || normal(rng)));
        for ((gene, at), near) in genes.iter().zip(genome).zip(near) {
            let drawn_freely = matches!(gene.grain, Grain::Choices(_)) && rng.random();
            if gene.start.is_some() && gene.init.is_none() && !drawn_freely {
                *at = near.clamp(0.0, 1.0);
            }
        }
    }

    /// Mutates a child, and gives its twin: the two lie on opposite sides of the summit.
    pub fn mutate(&self, child: &mut [f64], parents: &Parents, rng: &mut Rng) -> Vec<f64> {
        let Climb { reaches, odds, summit, .. } = &self.climb;
        let inherited = child.iter().zip(&parents.centre).map(|(at, centre)| INHERITED * (at - centre));
        let mut offset: Vec<f64> = inherited.collect();
        let fresh = 1.0 - INHERITED * INHERITED;
        reaches.iter().for_each(|reach| reach.displace(&mut offset, || fresh.sqrt() * normal(rng)));
        let mut twin = child.to_vec();
        for (genome, side) in [(child, 1.0), (&mut twin[..], -1.0)] {
            for reach in reaches {
                reach.genes.iter().for_each(|&gene| genome[gene] = summit[gene] + side * offset[gene]);
                reach.confine(genome);
            }
            for odds in odds {
                if rng.random_bool(fresh) {
                    genome[odds.gene] = odds.draw(rng);
                }
            }
        }
        twin
    }

    /// Learns from a generation, and gives its genomes with their fitness, the best first.
    pub fn learn(&mut self, space: &Space, played: &[Played], selection: Selection, heat: f64) -> Vec<Member> {
        let climb = &mut self.climb;
        let (weights, first) = climb.remember(space, played);
        let model = Model::fit(&climb.archive, &weights, &climb.reaches, &climb.odds, &climb.summit, &climb.risks);
        let rate = |own: f64| -> Vec<f64> {
            let Some(model) = &model else { return vec![0.0; played.len()] };
            let genomes = model.predicted.as_flattened().iter().zip(model.residuals.as_flattened()).skip(first);
            genomes.map(|(&value, &residual)| f64::from(value) + own * f64::from(residual)).collect()
        };
        let member = |(genome, fitness): (&Played, f64)| Member {
            positions: genome.positions.to_vec(),
            fitness: (!genome.failed()).then_some(fitness),
        };
        let mut members: Vec<Member> = played.iter().zip(rate(OWN_SCORE)).map(member).collect();
        members.sort_by(by_fitness);

        let challenger = if let Some(model) = &model {
            climb.risks.clone_from(&model.risks);
            let games_each = played[0].scores.len();
            let share = ((played.len() * games_each) as f64 / climb.evidence).min(1.0);
            let warmth = climb.thermostat.adjust(model, heat, played.len(), games_each, share);
            let slices = climb.follow(space, model, &Parents::select(selection, &members).centre, &warmth);
            climb.archive.fade(libm::exp(-share * (AGE_BASE + AGE * model.roughness).min(AGE_MOST)));
            let mut best = climb.summit.clone();
            bumps::climb(&mut best, &slices, &climb.archive, &weights, &model.residuals);
            for &Slice { gene, deviation, .. } in &slices {
                let bound = best[gene].round();
                let wanted = if (best[gene] - bound).abs() < AT_BOUND * deviation { bound } else { best[gene] };
                // Beyond the played positions there may be a cliff.
                best[gene] = climb.archive.within_played(gene, wanted);
            }
            approach(space, &climb.summit, &best)
        } else {
            climb.sweep(space);
            self.answer.challenger.clone()
        };
        self.answer.update(played, &rate(0.0), challenger);
        members
    }

    /// Whether this generation shows that there is no noise and nothing more to gain nearby.
    pub fn has_converged(&mut self, played: &[Played]) -> bool {
        let climb = &mut self.climb;
        let range = played.chunks(DEAL).map(score_range).fold(0.0, f64::max);
        climb.widest_scores = climb.widest_scores.max(range);
        let narrow = |reach: &Reach| (0..reach.genes.len()).any(|row| reach.deviation(row) < CONVERGED);
        played.len() >= DEAL && range < CONVERGED * climb.widest_scores && climb.reaches.iter().any(narrow)
    }

    /// Begins again from another home, and keeps the answer until a better one is found.
    pub fn reheat(&mut self, space: &Space, home: &[f64], heat: f64) {
        // A wide mutation would lead to the same summit again.
        self.climb = Climb::new(space, home, heat, Thermostat::chilled());
        self.answer.require(Test::BeatHolder);
    }
}

impl Climb {
    fn new(space: &Space, home: &[f64], heat: f64, thermostat: Thermostat) -> Self {
        let (sets, choices) = arrange(space);
        let deviation = |gene: usize| (first_reach(&space.genes()[gene]) * heat).min(thermostat.widest());
        Self {
            archive: Archive::default(),
            evidence: 0.0,
            reaches: sets.into_iter().map(|genes| Reach::new(genes, deviation)).collect(),
            odds: choices.into_iter().map(|(gene, count)| Odds::even(gene, count)).collect(),
            thermostat,
            claim: 0.0,
            risks: Vec::new(),
            home: home.to_vec(),
            homing: HOME,
            summit: home.to_vec(),
            widest_scores: 0.0,
        }
    }

    /// The tables that the archive may hold.
    fn capacity(&self) -> usize {
        MOST_GENOMES.min(MOST_POSITIONS / self.width()).min(MOST_PRODUCTS / self.pairs().max(1)).div_ceil(DEAL)
    }

    /// The pairs of numbers that move together, each of which has a term in the model.
    fn pairs(&self) -> usize {
        self.reaches.iter().map(|reach| reach.genes.len() * (reach.genes.len() - 1) / 2).sum()
    }

    fn width(&self) -> usize {
        width(self.summit.len(), self.odds.iter().map(Odds::count).sum())
    }

    /// Archives a generation. Gives the weights of all archived genomes, and the index of the first new one.
    fn remember(&mut self, space: &Space, played: &[Played]) -> (Vec<Lanes>, usize) {
        let fresh = self.archive.add(space, played);
        let offsets: Vec<_> =
            self.reaches.iter().flat_map(|reach| reach.offsets(&self.archive, &self.summit)).collect();
        let distances = sum_of_squares(self.archive.tables.len(), &offsets);
        let room = (3 * fresh).clamp(self.capacity(), 4 * self.capacity()).saturating_sub(fresh);
        let weights = self.archive.weigh_and_forget(&distances, offsets.len(), fresh, room);
        self.evidence = weights.iter().map(total).sum();
        let first = (weights.len() - fresh) * DEAL;
        (weights, first)
    }

    /// Moves the summit, and refits the mutation around it. Gives the hill's slice along each continuous gene.
    fn follow(&mut self, space: &Space, model: &Model, parents: &[f64], warmth: &Warmth) -> Vec<Slice> {
        let genes = space.genes();
        let spreads: Vec<f64> = genes.iter().map(|gene| first_reach(gene).max(START_SPREAD)).collect();

        let precisions: Vec<f64> = spreads.iter().map(|spread| self.homing / (spread * spread)).collect();
        let ties = Ties { last: &self.summit, parents, home: &self.home, precisions: &precisions };
        let (mut next, mut slices) = (self.summit.clone(), Vec::new());
        let (mut freedom, mut distance) = (HOME_GENES, HOME_GENES / HOME);
        for (reach, hill) in self.reaches.iter_mut().zip(&model.hills) {
            let Some(summit) = Summit::find(model, hill, reach, &ties) else { continue };
            freedom += summit.freedom * model.boldness;
            for (row, &gene) in reach.genes.iter().enumerate() {
                next[gene] = summit.positions[row];
                let strayed = (next[gene] - self.home[gene]) / spreads[gene];
                distance += strayed * strayed;
                if genes[gene].grain == Grain::Continuous {
                    let curvature = reach.unit(row).dot(&(&summit.stiffness * reach.unit(row)));
                    slices.push(Slice { gene, deviation: reach.deviation(row), curvature });
                }
            }
            if let Some(covariance) = warmth.covariance(hill, reach, &summit, &reach.between(&self.summit, &next)) {
                reach.reshape(genes, &covariance, warmth.widest);
            }
        }
        for (odds, effects) in self.odds.iter_mut().zip(&model.effects) {
            next[odds.gene] = odds.follow(&genes[odds.gene], effects, self.summit[odds.gene]);
        }
        // MacKay's update for the evidence, as in the regression.
        self.homing = freedom / distance;
        self.claim = model.claim_against(&self.home, &self.reaches, &self.odds);
        // Setting out from among the parents lets the summit slide along the edge of a forbidden region.
        let mut inside = self.summit.clone();
        self.reaches
            .iter()
            .flat_map(|reach| &reach.genes)
            .for_each(|&gene| inside[gene] = parents[gene].clamp(0.0, 1.0));
        self.summit = approach(space, &approach(space, &self.summit, &inside), &next);
        slices
    }

    /// All scores are alike: on a plain, or because mutation ruins every genome. So widen it, and from the widest
    /// start again narrow.
    fn sweep(&mut self, space: &Space) {
        for reach in &mut self.reaches {
            let size = reach.genes.len();
            let factor = if reach.deviation(0) > 1.9 * WIDEST { SWEEP_BACK * SWEEP_BACK } else { GROW * GROW };
            reach.reshape(space.genes(), &(DMatrix::identity(size, size) * factor), 2.0 * WIDEST);
        }
    }
}

fn first_reach(gene: &Gene) -> f64 {
    let uniform = gene.init.map(|[low, high]| (high - low) / 12f64.sqrt());
    gene.step.or(uniform).unwrap_or(if gene.start.is_some() { START_REACH } else { FIRST_REACH }).min(1.0)
}

/// The sets of numbers that move together, and each choice with its count of values.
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
