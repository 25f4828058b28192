//! A small model of the score near the population: a hill over the numbers, and an effect for each choice.

use nalgebra::{DMatrix, DVector};

use super::archive::{Archive, INACTIVE};
use super::lanes::{Column, Lanes, add_scaled, combine, dot, map, sum_of_squares};
use super::odds::Odds;
use super::reach::Reach;
use super::regression::{Design, Fit, Group, Prior};
use super::warp::Warp;
use crate::search::population::{bin_middle, bin_of};

const SLOPE_PRIOR: f64 = 2.5;
const CHOICE_PRIOR: f64 = 1.9;
/// A hill that is known to curve is unlikely to curve alike in all directions, whatever the evidence so far.
const SQUARE_TIE: f64 = 0.05;
const CROSS_TIE: f64 = 1.5;
const CUBIC_DOUBT: f64 = 1.0;
const CUBIC_PRIOR: f64 = 0.02;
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
    /// The variance that cubic terms explain, as a multiple of what the slopes' errors do.
    pub roughness: f64,
    /// How far scores curve upward against the model's values, as they do where a peak rises from a plain.
    pub flare: f64,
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
    /// Its product with the squared distance: the slope changes away from the middle.
    lean: Option<usize>,
    /// Its products with the numbers before it in its reach.
    crosses: Vec<usize>,
}

impl Model {
    /// The model whose slopes are truest at `centre`; `None` if the games show no differences.
    pub fn fit(archive: &Archive, weights: &[Lanes], reaches: &[Reach], odds: &[Odds], centre: &[f64]) -> Option<Self> {
        let origin: Vec<f64> = centre.iter().enumerate().map(|(gene, &at)| archive.mean(gene, weights, at)).collect();
        let offsets: Vec<Vec<Column>> = reaches.iter().map(|reach| reach.offsets(archive, &origin)).collect();
        let distances = sum_of_squares(weights.len(), offsets.iter().flatten());
        let count = offsets.iter().map(Vec::len).sum::<usize>();
        let linked = offsets.iter().map(Vec::len).max().unwrap_or(1) as f64;

        let mut design = Design::new(weights);
        let mut group = |doubt, least, tied| design.group(Prior { doubt, least, tied });
        let [bowls, slopes, choices] = [0.005, SLOPE_PRIOR, CHOICE_PRIOR].map(|least| group(0.0, least, 0.0));
        let (squares, crosses) = (
            group(0.3, 0.005, SQUARE_TIE),
            group(1.0, 0.005, CROSS_TIE / linked * libm::pow(8.0 / linked, CROSS_POWER).min(1.0)),
        );
        let [skews, leans] = [(); 2].map(|()| group(CUBIC_DOUBT, CUBIC_PRIOR, 0.0));

        // Mutation is shaped to cost the same in all directions, so one term carries most of the curvature.
        let bowl = design.add(bowls, distances.clone(), &[]);
        let product = |a: &Column, b: &Column| combine(a, b, |a, b| a * b);
        let mut add_number = |z: &Column, earlier: &[Column]| {
            let slope = design.add(slopes, z.clone(), &[]);
            let square = design.add(squares, product(z, z), &[slope]);
            let skew = design.add(skews, map(z, |z| z * z * z), &[slope, square]);
            let lean =
                (count as f64 <= MOST_LEANING).then(|| design.add(leans, product(z, &distances), &[slope, square]));
            let crosses = earlier.iter().map(|other| design.add(crosses, product(z, other), &[])).collect();
            Terms { slope, square, skew, lean, crosses }
        };
        let add_reach = |offsets: &Vec<Column>| {
            offsets.iter().enumerate().map(|(row, z)| add_number(z, &offsets[..row])).collect::<Vec<Terms>>()
        };
        let numbers: Vec<Vec<Terms>> = offsets.iter().map(add_reach).collect();
        let values: Vec<Vec<usize>> = odds.iter().map(|odds| add_choice(&mut design, choices, archive, odds)).collect();

        let (fit, predicted, noise) = fit_warped(&design, Warp::new(&archive.tables, weights), [slopes, choices])?;
        let coefficients = design.coefficients(&fit);
        let here: Vec<DVector<f64>> = reaches.iter().map(|reach| reach.between(&origin, centre)).collect();
        let distance: f64 = here.iter().map(DVector::norm_squared).sum();
        let hill =
            |(terms, here): (&Vec<Terms>, _)| Hill::new(terms, &coefficients, coefficients[bowl], here, distance);
        let effect = |&term: &usize| Effect { mean: coefficients[term], variance: design.uncertainty(&fit, term) };
        let cubic = design.explained(&fit, skews) + design.explained(&fit, leans);
        let model = Self {
            hills: numbers.iter().zip(&here).map(hill).collect(),
            effects: values.iter().map(|terms| terms.iter().map(effect).collect()).collect(),
            noise,
            error: design.unit_variance(&fit).sqrt(),
            roughness: cubic / design.unit_variance(&fit) / count.max(1) as f64,
            flare: flare(&design, &fit, &predicted),
            predicted: design.unweight(&predicted),
            residuals: design.unweight(&fit.residuals),
            origin,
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
        (signs.iter().map(|sign| sign * sign - CLAIM_NULL).sum::<f64>() / (2.0 * signs.len() as f64).sqrt()).min(1e9)
    }
}

impl Hill {
    /// The cubic terms count by their slope `here`, which is at this squared `distance` from the origin.
    fn new(numbers: &[Terms], coefficients: &[f64], bowl: f64, here: &DVector<f64>, distance: f64) -> Self {
        let slope = |row: usize, _| {
            let Terms { slope, skew, lean, .. } = numbers[row];
            coefficients[slope]
                + 3.0 * coefficients[skew] * here[row] * here[row]
                + lean.map_or(0.0, |lean| coefficients[lean] * distance)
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

/// Fits the warped scores, bends the warp to suit the fit, and fits again. Gives the fit, its centred predictions,
/// and the noise that matters.
fn fit_warped(design: &Design, mut warp: Warp, main_effects: [Group; 2]) -> Option<(Fit, Column, f64)> {
    let minus = |a: &Column, b: &Column| combine(a, b, |a, b| a - b);
    let warped = warp.warped(design);
    let target = design.centre(warped.clone());
    if design.variance(&target) < 1e-11 {
        return None;
    }
    let mut fit = design.fit(target.clone());
    let predicted = minus(&target, &fit.residuals);
    if BEND > 0.0 {
        warp.bend(warped, predicted.clone());
    }
    let warped = warp.warped(design);
    let target = design.centre(warped.clone());
    fit.residuals = minus(&target, &predicted);
    design.refine(&mut fit);

    // The goal is the mean of the raw scores. What the warp hides is put back where it clearly depends on the genome;
    // the noisier it is, the more a false alarm would cost, and the clearer it must be.
    let hidden = design.centre(warp.hidden(&warped, &design.unweight(&fit.residuals)));
    let bar = GAP_BASE + GAP * libm::log1p(design.variance(&hidden) / fit.noise);
    let matters = main_effects.map(|group| design.top_up(&mut fit, group, &hidden, bar)).contains(&true);
    let noise = fit.noise + if matters { design.variance(&hidden) } else { 0.0 };
    let predicted = minus(&target, &fit.residuals);
    Some((fit, predicted, noise.sqrt()))
}
const CLAIM_NULL: f64 = 0.6;
/// With more numbers than this, all genomes lie at much the same distance, and so no lean can be measured.
const MOST_LEANING: f64 = 16.0;
const BEND: f64 = 1.0;
const GAP_BASE: f64 = 3.0;
const GAP: f64 = 1.5;
const CROSS_POWER: f64 = 0.7;

/// The coefficient of the square of the predictions in what they leave unexplained, less what chance could give.
fn flare(design: &Design, fit: &Fit, predicted: &[Lanes]) -> f64 {
    let mut squares = design.centre(map(&design.unweight(predicted), |value| value * value));
    let overlap = dot(&squares, predicted) / dot(predicted, predicted).max(1e-30);
    add_scaled(&mut squares, -overlap, predicted);
    let error = (design.unit_variance(fit) / design.variance(&squares).max(1e-30)).sqrt();
    (dot(&squares, &fit.residuals) / dot(&squares, &squares).max(1e-30) - FLARE_DOUBT * error).max(0.0)
}
