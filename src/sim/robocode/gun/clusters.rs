//! Running k-means over a gun's lessons.
//!
//! Weighted attributes are rounded to 16-bit integers. A cluster's sums then stay exact however often points come
//! and go, and one instruction multiplies 32 pairs, with the same result on every processor.

use std::collections::VecDeque;

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, i16x32, i32x16};

use crate::sim::robocode::waves::{ATTRIBUTES, Attributes, Lesson};
use crate::sim::simd;

/// A power of two, as a cluster's number rides in the low bits of its distance.
pub const MAX_CLUSTERS: usize = 1024;

const LANES: usize = 16;
const PAIRS: usize = ATTRIBUTES.div_ceil(2);
/// From corner to corner of the weighted attributes' range; no product of two places overflows.
const DIAGONAL: f64 = 32_768.0;

type Coordinates = [i16; 2 * PAIRS];
/// Coordinates two by two, as they are multiplied.
type Place = [i32; PAIRS];

#[derive(Clone, Copy)]
struct Point {
    place: Place,
    id: u32,
    cluster: u32,
}

/// Sixteen means, laid out for finding the nearest.
#[derive(Clone)]
#[repr(align(64))]
struct Means {
    /// Each mean's place, negated.
    opposites: [[i32; LANES]; PAIRS],
    half_squares: [i32; LANES],
}

#[derive(Clone, Default)]
struct Cluster {
    sums: [f64; ATTRIBUTES],
    ids: Vec<u32>,
    guess_factors: Vec<f32>,
}

pub struct Clusters {
    scales: Attributes,
    wanted: usize,
    clusters: Vec<Cluster>,
    means: Vec<Means>,
    /// All points, in the order in which they will be classified again.
    rotation: VecDeque<Point>,
    /// Where each point is in its cluster's lists, by id.
    slots: Vec<u32>,
}

impl Clusters {
    /// Only the weights' sizes relative to each other matter.
    pub fn new(wanted: usize, weights: [f64; ATTRIBUTES]) -> Self {
        let largest = weights.iter().fold(f64::MIN_POSITIVE, |largest, weight| weight.abs().max(largest));
        let weights = weights.map(|weight| weight.abs() / largest);
        let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt().max(1.0);
        let unused = Means { opposites: [[0; LANES]; PAIRS], half_squares: [i32::MAX; LANES] };
        Self {
            scales: weights.map(|weight| (weight / length * DIAGONAL) as f32),
            wanted,
            clusters: Vec::with_capacity(wanted),
            means: vec![unused; wanted.div_ceil(LANES)],
            rotation: VecDeque::new(),
            slots: Vec::new(),
        }
    }

    /// The first points each found a cluster; later ones join the nearest.
    pub fn add(&mut self, lesson: &Lesson) {
        let place = self.place(&lesson.attributes);
        let cluster = if self.clusters.len() < self.wanted {
            self.clusters.push(Cluster::default());
            self.clusters.len() as u32 - 1
        } else {
            dispatch!(simd::level(), simd => self.nearest(simd, &place))
        };
        let point = Point { place, id: self.slots.len() as u32, cluster };
        self.slots.push(0);
        self.join(&point, lesson.guess_factor);
        self.rotation.push_back(point);
    }

    /// Classifies the next few points again, and moves those that now belong elsewhere.
    pub fn reclassify(&mut self, count: usize) {
        dispatch!(simd::level(), simd => self.rotate(simd, count.min(self.rotation.len())));
    }

    /// The guess factors in the cluster nearest to these attributes.
    pub fn recall(&self, attributes: &Attributes) -> &[f32] {
        let nearest = dispatch!(simd::level(), simd => self.nearest(simd, &self.place(attributes)));
        self.clusters.get(nearest as usize).map_or(&[], |cluster| &cluster.guess_factors)
    }

    fn place(&self, attributes: &Attributes) -> Place {
        let coordinate =
            |axis| attributes.get(axis).map_or(0, |value: &f32| ((value - 0.5) * self.scales[axis]) as i16);
        cast::<Coordinates, _>(std::array::from_fn(coordinate))
    }

    #[inline(always)]
    fn rotate<S: Simd>(&mut self, simd: S, count: usize) {
        for _ in 0..count {
            let Some(mut point) = self.rotation.pop_front() else { return };
            let nearest = self.nearest(simd, &point.place);
            if nearest != point.cluster {
                let guess_factor = self.leave(&point);
                point.cluster = nearest;
                self.join(&point, guess_factor);
            }
            self.rotation.push_back(point);
        }
    }

    /// The mean m nearest to p is the one with the least m·m / 2 - m·p. Ties go to the first.
    #[inline(always)]
    fn nearest<S: Simd>(&self, simd: S, place: &Place) -> u32 {
        const NUMBER: i32 = MAX_CLUSTERS as i32 - 1;
        let mut numbers = i32x16::from_fn(simd, |lane| lane as i32);
        let mut best = i32x16::splat(simd, i32::MAX);
        for means in &self.means {
            let mut distances = i32x16::load_array_ref(simd, &means.half_squares);
            for (opposites, &pair) in means.opposites.iter().zip(place) {
                let opposites: i16x32<S> = i32x16::load_array_ref(simd, opposites).bitcast();
                distances += opposites.pairwise_dot_product(i32x16::splat(simd, pair).bitcast::<i16x32<S>>());
            }
            best = best.min(distances & !NUMBER | numbers);
            numbers += LANES as i32;
        }
        (best.reduce_min() & NUMBER) as u32
    }

    #[inline(always)]
    fn join(&mut self, point: &Point, guess_factor: f32) {
        let cluster = &mut self.clusters[point.cluster as usize];
        self.slots[point.id as usize] = cluster.ids.len() as u32;
        cluster.ids.push(point.id);
        cluster.guess_factors.push(guess_factor);
        self.update_mean(point, 1.0);
    }

    /// Returns the point's guess factor.
    #[inline(always)]
    fn leave(&mut self, point: &Point) -> f32 {
        let (cluster, slot) = (&mut self.clusters[point.cluster as usize], self.slots[point.id as usize]);
        self.slots[cluster.ids[cluster.ids.len() - 1] as usize] = slot;
        cluster.ids.swap_remove(slot as usize);
        let guess_factor = cluster.guess_factors.swap_remove(slot as usize);
        self.update_mean(point, -1.0);
        guess_factor
    }

    /// A cluster that has lost its last point keeps its mean, and may win points again.
    #[inline(always)]
    fn update_mean(&mut self, point: &Point, change: f64) {
        let number = point.cluster as usize;
        let cluster = &mut self.clusters[number];
        for (sum, value) in cluster.sums.iter_mut().zip(cast::<_, Coordinates>(point.place)) {
            *sum += change * f64::from(value);
        }
        if cluster.ids.is_empty() {
            return;
        }
        let share = -1.0 / cluster.ids.len() as f64;
        let opposite: Coordinates =
            std::array::from_fn(|axis| cluster.sums.get(axis).map_or(0, |sum| round(sum * share)));
        let (means, lane) = (&mut self.means[number / LANES], number % LANES);
        for (opposites, pair) in means.opposites.iter_mut().zip(cast::<_, Place>(opposite)) {
            opposites[lane] = pair;
        }
        means.half_squares[lane] = opposite.iter().map(|&value| i32::from(value) * i32::from(value)).sum::<i32>() / 2;
    }
}

/// Adding a number this large leaves the rounded value in the low bits; unlike a cast, this vectorises.
#[inline(always)]
fn round(value: f64) -> i16 {
    (value + 1.5 * (1u64 << 52) as f64).to_bits() as i16
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::rng;

    fn lesson(first_attribute: f32, guess_factor: f32) -> Lesson {
        Lesson { attributes: std::array::from_fn(|axis| if axis == 0 { first_attribute } else { 0.0 }), guess_factor }
    }

    #[test]
    fn a_founding_point_is_not_tied_to_its_cluster() {
        let mut clusters = Clusters::new(2, [1.0; ATTRIBUTES]);
        assert!(clusters.recall(&[0.0; ATTRIBUTES]).is_empty());
        for (at, guess_factor) in [(0.0, 1.0), (0.1, 2.0), (0.9, 3.0), (1.0, 4.0)] {
            clusters.add(&lesson(at, guess_factor));
        }
        let low = |clusters: &Clusters| clusters.recall(&[0.0; ATTRIBUTES]).to_vec();
        clusters.reclassify(1);
        assert_eq!(low(&clusters), [1.0]);
        clusters.reclassify(1);
        assert_eq!(low(&clusters), [1.0, 2.0]);
    }

    /// Plain k-means ends with each point nearest to the mean of its own cluster, by the weighted distance.
    #[test]
    fn reclassifying_settles_where_plain_k_means_would() {
        for wanted in [1, 7, 16, 50] {
            let mut rng = rng::stream(wanted as u64, "test", &[]);
            let weights: [f64; ATTRIBUTES] = std::array::from_fn(|_| rng.random_range(0.0..10.0));
            let points: Vec<Attributes> = (0..600).map(|_| rng.random()).collect();
            let mut clusters = Clusters::new(wanted, weights);
            for (index, &attributes) in points.iter().enumerate() {
                clusters.add(&Lesson { attributes, guess_factor: index as f32 });
                clusters.reclassify(3);
            }
            (0..100).for_each(|_| clusters.reclassify(usize::MAX));

            let members = |cluster: &Cluster| cluster.guess_factors.iter().map(|&id| points[id as usize]).collect();
            let groups: Vec<Vec<Attributes>> = clusters.clusters.iter().map(members).collect();
            assert_eq!(groups.iter().map(Vec::len).sum::<usize>(), points.len());
            let distance = |point: &Attributes, group: &[Attributes]| {
                let mean = |axis: usize| group.iter().map(|member| member[axis]).sum::<f32>() / group.len() as f32;
                let gaps = (0..ATTRIBUTES).map(|axis| weights[axis] * f64::from(point[axis] - mean(axis)));
                gaps.map(|gap| gap * gap).sum::<f64>()
            };
            for (point, own) in groups.iter().flat_map(|own| own.iter().map(move |point| (point, own))) {
                assert!(groups.iter().all(|other| distance(point, own) <= distance(point, other) * 1.001));
            }
        }
    }
}
