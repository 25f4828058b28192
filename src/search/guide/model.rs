//! A small model of the score near the population: a hill over the numbers, and an effect for each choice.

use nalgebra::{DMatrix, DVector};

use super::archive::{Archive, INACTIVE};
use super::lanes::{Column, Lanes, add_scaled, combine, dot, map, sum_of_squares};
use super::odds::Odds;
use super::reach::Reach;
use super::regression::{Design, Fit, Group, Prior};
use super::warp::Warp;
use crate::search::population::{bin_middle, bin_of};

/// The least prior variance of each kind of term, as a multiple of its sampling variance.
const SLOPE_PRIOR: f64 = 5.0;
const CHOICE_PRIOR: f64 = 1.9;
const CURVE_PRIOR: f64 = 0.01;
/// All slopes together are supposed to explain no more than this share of the noise, until the games show otherwise.
const SLOPE_SHARE: f64 = 0.3;
/// A hill that is known to curve is unlikely to curve alike in all directions, whatever the evidence so far. These
/// tie the priors of squares, and of products among a few numbers, to the curvature that all share.
const SQUARE_TIE: f64 = 0.03;
const CROSS_TIE: f64 = 1.5;
const FEW_LINKED: f64 = 8.0;
const CUBIC_DOUBT: f64 = 0.8;
/// What the warp hides is believed from this many squared standard errors, and more for each e-fold of its noise.
const HIDDEN_BAR: f64 = 3.0;
const HIDDEN_BAR_RISE: f64 = 1.5;
const FEW_OUTLIERS: f64 = 6.0;
/// A term that passed that bar in the last model stays in while it passes this share of it.
const KNOWN_RISK: f64 = 0.25;
/// The mean square of a slope over its error, where there is none: below 1, as the prior shrinks it.
const CLAIM_NULL: f64 = 0.8;
/// A squared distance of this many reaches in each gene counts as one standard error.
const FAR: f64 = 3.0;
/// The standard errors that are taken off the flare.
const FLARE_DOUBT: f64 = 1.0;

/// The score over one [`Reach`]'s genes, measured in reaches from the model's origin.
pub struct Hill {
    pub slope: DVector<f64>,
    /// Positive where the score falls away on both sides.
    pub curvature: DMatrix<f64>,
}

/// What one value of a choice adds to the score.
#[derive(Clone, Copy)]
pub struct Effect {
    pub mean: f64,
    pub variance: f64,
}

/// All scores in it are warped ones.
pub struct Model {
    /// The weighted mean of the archive's genomes.
    pub origin: Vec<f64>,
    pub hills: Vec<Hill>,
    /// For each choice, an effect for each of its values.
    pub effects: Vec<Vec<Effect>>,
    /// The standard deviation that is left in a genome's score.
    pub noise: f64,
    /// The standard error of a slope.
    pub error: f64,
    /// The share of a slope that its penalty leaves.
    pub boldness: f64,
    /// The variance that cubic terms explain, as a multiple of what the slopes' errors do.
    pub roughness: f64,
    /// How far scores curve upward against the model's values, as they do where a peak rises from a plain.
    pub flare: f64,
    /// The terms, in order, that act through the scores' far tails.
    pub risks: Vec<usize>,
    /// For each genome, the model's value and what it leaves unexplained, both relative to the table.
    pub predicted: Column,
    pub residuals: Column,
}

/// One number's terms, by their indices in the design.
struct Terms {
    slope: usize,
    square: usize,
    /// Its cube: the score falls faster on one side than on the other.
    skew: usize,

    /// Its products with the numbers before it in its reach.
    crosses: Vec<usize>,
}

impl Model {
    /// The model whose slopes are truest at `centre`; `None` if the games show no differences.
    pub fn fit(
        archive: &Archive,
        weights: &[Lanes],
        reaches: &[Reach],
        odds: &[Odds],
        centre: &[f64],
        risks: &[usize],
    ) -> Option<Self> {
        let origin: Vec<f64> = centre.iter().enumerate().map(|(gene, &at)| archive.mean(gene, weights, at)).collect();
        let offsets: Vec<Vec<Column>> = reaches.iter().map(|reach| reach.offsets(archive, &origin)).collect();
        let distances = sum_of_squares(weights.len(), offsets.iter().flatten());
        let count = offsets.iter().map(Vec::len).sum::<usize>();
        let linked = offsets.iter().map(Vec::len).max().unwrap_or(1) as f64;

        let mut design = Design::new(weights);
        // Slopes are hardly penalised, as the tie to home does that job, unless they far outnumber what the games can tell.
        let slope_prior = SLOPE_PRIOR.min(SLOPE_SHARE * design.count / count as f64);
        let cross_tie = CROSS_TIE / linked * libm::pow(FEW_LINKED / linked, 0.7).min(1.0);
        let mut group = |doubt, least, tied| design.group(Prior { doubt, least, tied });
        let [bowls, slopes, choices] = [CURVE_PRIOR, slope_prior, CHOICE_PRIOR].map(|least| group(0.0, least, 0.0));
        let (squares, crosses) = (group(0.3, CURVE_PRIOR, SQUARE_TIE), group(1.0, CURVE_PRIOR / 2.0, cross_tie));
        let skews = group(CUBIC_DOUBT, CURVE_PRIOR, 0.0);

        // Mutation is shaped to cost the same in all directions, so one term carries most of the curvature.
        let bowl = design.add(bowls, distances, &[]);
        let product = |a: &Column, b: &Column| combine(a, b, |a, b| a * b);
        let mut add_number = |z: &Column, earlier: &[Column]| {
            let slope = design.add(slopes, z.clone(), &[]);
            let square = design.add(squares, product(z, z), &[slope]);
            let skew = design.add(skews, map(z, |z| z * z * z), &[slope, square]);

            let crosses = earlier.iter().map(|other| design.add(crosses, product(z, other), &[])).collect();
            Terms { slope, square, skew, crosses }
        };
        let add_reach = |offsets: &Vec<Column>| {
            offsets.iter().enumerate().map(|(row, z)| add_number(z, &offsets[..row])).collect::<Vec<Terms>>()
        };
        let numbers: Vec<Vec<Terms>> = offsets.iter().map(add_reach).collect();
        let values: Vec<Vec<usize>> = odds.iter().map(|odds| add_choice(&mut design, choices, archive, odds)).collect();

        let mut warp = Warp::new(&archive.tables, weights);
        let (mut fit, warped) = fit_warped(&design, &mut warp)?;

        // The goal is the mean of the raw scores. What the warp hides is put back where it clearly depends on the genome.
        // The noisier it is, the more a false alarm would cost, and so the clearer it must be.
        let hidden = design.centre(warp.hidden(&warped, &design.unweight(&fit.residuals)));
        let trust = tail_trust(&hidden);
        let bar = (HIDDEN_BAR + HIDDEN_BAR_RISE * libm::log1p(design.variance(&hidden) / fit.noise)) / trust;
        let main_effects = numbers.iter().flatten().map(|terms| terms.slope).chain(values.iter().flatten().copied());
        let bar = |term: usize| if risks.binary_search(&term).is_ok() { KNOWN_RISK * bar } else { bar };
        let risks = design.top_up(&mut fit, &hidden, main_effects.map(|term| (term, bar(term))));
        // Only a mutation that is wide beside the whole noise can show such a dependence.
        let noise = (fit.noise + trust * trust * design.variance(&hidden)).sqrt();

        let predicted = minus(&design.centre(warped), &fit.residuals);
        let coefficients = design.coefficients(&fit);
        let here: Vec<DVector<f64>> = reaches.iter().map(|reach| reach.between(&origin, centre)).collect();

        let hill = |(terms, here): (&Vec<Terms>, _)| Hill::new(terms, &coefficients, coefficients[bowl], here);
        let effect = |&term: &usize| Effect { mean: coefficients[term], variance: design.uncertainty(&fit, term) };

        let model = Self {
            hills: numbers.iter().zip(&here).map(hill).collect(),
            effects: values.iter().map(|terms| terms.iter().map(effect).collect()).collect(),
            noise,
            error: design.unit_variance(&fit).sqrt(),
            roughness: design.explained(&fit, skews) / design.unit_variance(&fit) / count.max(1) as f64,
            flare: flare(&design, &fit, &predicted),
            predicted: design.unweight(&predicted),
            residuals: design.unweight(&fit.residuals),
            origin,
            risks,
            boldness: slope_prior / (1.0 + slope_prior),
        };
        (coefficients.iter().sum::<f64>() + model.error + model.roughness + model.flare).is_finite().then_some(model)
    }

    /// How clearly a genome is not the best: the excess of its slopes and of its choices' gaps over chance, in standard errors.
    pub fn claim_against(&self, genome: &[f64], reaches: &[Reach], odds: &[Odds]) -> f64 {
        let slopes = |(hill, reach): (&Hill, &Reach)| {
            (&hill.slope - &hill.curvature * reach.between(&self.origin, genome)) / self.error
        };
        let gap = |(effects, odds): (&Vec<Effect>, &Odds)| {
            let held = effects[bin_of(genome[odds.gene], effects.len())];
            effects
                .iter()
                .map(|other| (other.mean - held.mean) / (other.variance + held.variance).sqrt())
                .fold(0.0, f64::max)
        };
        let mut signs: Vec<f64> = self.effects.iter().zip(odds).map(gap).collect();
        self.hills.iter().zip(reaches).map(slopes).for_each(|slopes| signs.extend(&slopes));
        let excess = signs.iter().map(|sign| sign * sign - CLAIM_NULL).sum::<f64>() / (2.0 * signs.len() as f64).sqrt();
        // The model cannot see a genome that the games have led far away from.
        let away: f64 = reaches.iter().map(|reach| reach.between(&self.origin, genome).norm_squared()).sum();
        excess.max(away / (FAR * genome.len() as f64)).min(1e9)
    }
}

impl Hill {
    /// The cubic terms count by their slope `here`.
    fn new(numbers: &[Terms], coefficients: &[f64], bowl: f64, here: &DVector<f64>) -> Self {
        let slope = |row: usize, _| {
            let Terms { slope, skew, .. } = numbers[row];
            coefficients[slope] + 3.0 * coefficients[skew] * here[row] * here[row]
        };
        let curvature = |row: usize, column: usize| match numbers[row.max(column)].crosses.get(row.min(column)) {
            Some(&cross) => -coefficients[cross],
            None => -2.0 * (coefficients[numbers[row].square] + bowl),
        };
        let size = numbers.len();
        Self { slope: DVector::from_fn(size, slope), curvature: DMatrix::from_fn(size, size, curvature) }
    }
}

/// Adds a term for each of a choice's values. Where the choice did not apply, all values count alike.
fn add_choice(design: &mut Design, group: Group, archive: &Archive, odds: &Odds) -> Vec<usize> {
    let (column, count) = (archive.column(odds.gene), odds.count());
    let add_value = |value: usize| {
        let middle = bin_middle(value, count) as f32;
        let chosen = |at: f32| if at == INACTIVE { 1.0 / count as f32 } else { f32::from(at == middle) };
        design.add(group, map(&column, chosen), &[])
    };
    (0..count).map(add_value).collect()
}

/// Near 1 if many games make up a column's variance, and near 0 if a few outliers do, which may line up by chance.
fn tail_trust(column: &[Lanes]) -> f64 {
    let squares = map(column, |value| value * value);
    let games = dot(column, column) * dot(column, column) / dot(&squares, &squares).max(1e-30);
    games / (games + FEW_OUTLIERS)
}

fn minus(a: &[Lanes], b: &[Lanes]) -> Column {
    combine(a, b, |a, b| a - b)
}

/// Fits the warped scores, bends the warp to suit the fit, and fits again. Gives the fit and the warped scores.
fn fit_warped(design: &Design, warp: &mut Warp) -> Option<(Fit, Column)> {
    let warped = warp.warped(design);
    let target = design.centre(warped.clone());
    if design.variance(&target) < 1e-11 {
        return None;
    }
    let mut fit = design.fit(target.clone());
    let predicted = minus(&target, &fit.residuals);
    warp.bend(warped, predicted.clone());
    let warped = warp.warped(design);
    fit.residuals = minus(&design.centre(warped.clone()), &predicted);
    design.refine(&mut fit);
    Some((fit, warped))
}

/// The coefficient of the square of the predictions in what they leave unexplained, less what chance could give.
fn flare(design: &Design, fit: &Fit, predicted: &[Lanes]) -> f64 {
    let mut squares = design.centre(map(&design.unweight(predicted), |value| value * value));
    let overlap = dot(&squares, predicted) / dot(predicted, predicted).max(1e-30);
    add_scaled(&mut squares, -overlap, predicted);
    let error = (design.unit_variance(fit) / design.variance(&squares).max(1e-30)).sqrt();
    (dot(&squares, &fit.residuals) / dot(&squares, &squares).max(1e-30) - FLARE_DOUBT * error).max(0.0)
}
