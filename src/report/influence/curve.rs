//! The form of one gene's effect: a smooth line through a few knots, or a height for each choice.

use super::sample::{INACTIVE, Sample};
use crate::run::history::Levels;
use crate::space::{Grain, Kind};

const LEVELS: usize = INACTIVE as usize;
/// The share of the games that lies beyond each of the outer knots.
const TAIL: f64 = 0.02;
/// A gene or a choice that fewer genomes tried says nothing.
const FEWEST_GENOMES: usize = 8;
const MOST_CHOICES: usize = 12;

/// A number for each level of a gene, and 0 for when it does not apply.
pub type Term = [f32; LEVELS + 1];

pub struct Curve {
    pub gene: usize,
    /// Positions, in order.
    pub knots: Vec<f64>,
    /// The knot from which heights are measured, which is the answer's or the nearest to it.
    pub anchor: usize,
    /// The share of the gene's range that the knots span, or of its choices that they are.
    pub coverage: f64,
    /// One for each knot but the anchor and, last, one for all the rare choices together.
    /// A term gives each level the share that its knot has in the height there.
    pub terms: Vec<Term>,
    /// For a number, how far each level lies from the anchor.
    pub offset: Option<Term>,
}

impl Curve {
    /// `None` if the gene hardly varied.
    pub fn new(sample: &Sample, gene: usize, grain: Grain, kind: &Kind, answer: f64, segments: usize) -> Option<Self> {
        let Usage { counts, weights } = Usage::of(sample, gene);
        let answer = Levels::level(answer);
        let (knots, anchor, coverage, mut terms) = match grain {
            Grain::Choices(choices) => {
                let (knots, anchor) = common_choices(&counts, choices, answer)?;
                let indicator = |holds: &dyn Fn(u8) -> bool| std::array::from_fn(|level| f32::from(holds(level as u8)));
                let mut terms: Vec<_> = knots.iter().map(|&knot| indicator(&|level| level == knot)).collect();
                terms.extend((knots.len() < choices).then(|| indicator(&|level| !knots.contains(&level))));
                let coverage = knots.len() as f64 / choices as f64;
                (knots, anchor, coverage, terms)
            }
            _ => {
                let (knots, anchor) = quantile_knots(&weights, segments, answer)?;
                let edge = |position| kind.position(&kind.value(position)).unwrap_or(position);
                let coverage = Levels::position(knots[knots.len() - 1] - knots[0]) / (edge(1.0) - edge(0.0));
                let terms = shares(&knots);
                (knots, anchor, coverage, terms)
            }
        };
        terms.remove(anchor);
        // A term averages 0 where the gene applies and is 0 elsewhere, so it takes no credit from its condition.
        let active: usize = counts.iter().sum();
        for term in &mut terms {
            let mean = term.iter().zip(counts).map(|(share, count)| share * count as f32).sum::<f32>() / active as f32;
            term.iter_mut().for_each(|share| *share -= mean);
            term[LEVELS] = 0.0;
        }
        let knots: Vec<f64> = knots.into_iter().map(Levels::position).collect();
        let offset = |level| if level < LEVELS { (Levels::position(level as u8) - knots[anchor]) as f32 } else { 0.0 };
        let offset = (!matches!(grain, Grain::Choices(_))).then(|| std::array::from_fn(offset));
        (active >= FEWEST_GENOMES).then_some(Self { gene, knots, anchor, coverage, terms, offset })
    }
}

/// How much each level of a gene was tried.
struct Usage {
    counts: [usize; LEVELS],
    /// A genome counts by how widely its group ranged, as a group that agrees on a gene says nothing about it.
    weights: [f64; LEVELS],
}

impl Usage {
    fn of(sample: &Sample, gene: usize) -> Self {
        let mut usage = Self { counts: [0; LEVELS], weights: [0.0; LEVELS] };
        for group in &sample.groups {
            let levels = || group.genomes.iter().map(|genome| genome[gene]).filter(|&level| level != INACTIVE);
            let range = levels().max().zip(levels().min()).map_or(0, |(high, low)| high - low);
            for level in levels().map(usize::from) {
                usage.counts[level] += 1;
                usage.weights[level] += f64::from(range);
            }
        }
        usage
    }
}

fn common_choices(counts: &[usize; LEVELS], choices: usize, answer: u8) -> Option<(Vec<u8>, usize)> {
    let mut knots: Vec<u8> = (0..INACTIVE).filter(|&level| counts[usize::from(level)] >= FEWEST_GENOMES).collect();
    knots.sort_by_key(|&level| (level != answer, std::cmp::Reverse(counts[usize::from(level)])));
    knots.truncate(MOST_CHOICES);
    // Past this many, neighbouring choices share a level.
    let anchor = *knots.first().filter(|_| knots.len() > 1 && choices < LEVELS)?;
    knots.sort_unstable();
    let anchor = knots.binary_search(&anchor).ok()?;
    Some((knots, anchor))
}

fn quantile_knots(weights: &[f64; LEVELS], segments: usize, answer: u8) -> Option<(Vec<u8>, usize)> {
    let mut total = 0.0;
    let sums = weights.map(|weight| {
        total += weight;
        total
    });
    let quantile = |share: f64| sums.partition_point(|&sum| sum < share * total) as u8;
    let mut knots: Vec<u8> =
        (0..=segments).map(|knot| quantile(TAIL + (1.0 - 2.0 * TAIL) * knot as f64 / segments as f64)).collect();
    knots.dedup();
    let last = Some(knots.len() - 1).filter(|&last| last > 0)?;
    // One knot moves onto the answer: the nearest, but an outer one only a short way.
    let answer = answer.clamp(knots[0], knots[last]);
    let distance =
        |knot: usize| u32::from(knots[knot].abs_diff(answer)) * if knot == 0 || knot == last { 3 } else { 1 };
    let anchor = (0..=last).min_by_key(|&knot| distance(knot))?;
    knots[anchor] = answer;
    Some((knots, anchor))
}

/// Each knot's share in a curve that fades, along each segment, from the parabola through the three knots
/// round its left end to that round its right end. A hilltop is then fitted exactly.
fn shares(knots: &[u8]) -> Vec<Term> {
    let (mut terms, at) = (vec![[0.0; LEVELS + 1]; knots.len()], |knot: usize| f32::from(knots[knot]));
    for level in 0..INACTIVE {
        let right = knots.partition_point(|&knot| knot < level).clamp(1, knots.len() - 1);
        let along = ((f32::from(level) - at(right - 1)) / (at(right) - at(right - 1))).clamp(0.0, 1.0);
        for (middle, weight) in [(right - 1, 1.0 - along), (right, along)] {
            let first = middle.saturating_sub(1).min(knots.len().saturating_sub(3));
            let three = first..knots.len().min(first + 3);
            for knot in three.clone() {
                let others = three.clone().filter(|&other| other != knot);
                let share: f32 = others.map(|other| (f32::from(level) - at(other)) / (at(knot) - at(other))).product();
                terms[knot][usize::from(level)] += weight * share;
            }
        }
    }
    terms
}
