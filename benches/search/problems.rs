//! The problems of `problems.py` and `further.py`, fast enough for experiments. Their instances are drawn anew.

use std::f64::consts::PI;

use libm::{cos, exp, expm1, log1p, pow};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_distr::{Gamma, StandardNormal};
use tune::Param;
use tune::rng::{Rng, stream};

/// From the offsets to the best genome: the true distance from the best score.
type Loss = Box<dyn Fn(&[f64]) -> f64>;
/// One game's score.
type Score = fn(&mut Game) -> f64;

pub struct Game<'a> {
    problem: &'a Problem,
    offset: Vec<f64>,
    loss: f64,
    /// Chance that is the game's own, and chance that it shares with its deal.
    luck: &'a mut Rng,
    level: Rng,
}

pub struct Problem {
    pub params: Vec<Param>,
    /// Shares of each range, or for a choice its index.
    best: Vec<f64>,
    loss: Loss,
    score: Score,
    /// Regrets below this count as solved.
    floor: f64,
}

pub const MAIN: [&str; 8] = ["duel8", "duel30", "levels12", "valley6", "hills8", "survival10", "mixed14", "exact10"];
pub const FURTHER: [&str; 12] = [
    "edges10",
    "sparse40",
    "gamble6",
    "tails10",
    "brink8",
    "stairs12",
    "banana8",
    "ripples6",
    "tastes10",
    "switches20",
    "twins5",
    "engine100",
];

fn gauss(rng: &mut Rng, deviation: f64) -> f64 {
    deviation * rng.sample::<f64, _>(StandardNormal)
}

fn gamma(rng: &mut Rng, shape: f64, scale: f64) -> f64 {
    rng.sample(Gamma::new(shape, scale).unwrap())
}

fn spread(first: f64, last: f64, count: usize) -> Vec<f64> {
    (0..count).map(|index| first * pow(last / first, index as f64 / (count - 1) as f64)).collect()
}

fn shuffled(mut values: Vec<f64>, rng: &mut Rng) -> Vec<f64> {
    values.shuffle(rng);
    values
}

fn weighted(weights: &[f64], values: &[f64], shape: impl Fn(f64) -> f64) -> f64 {
    weights.iter().zip(values).map(|(weight, &value)| weight * shape(value)).sum()
}

fn square(value: f64) -> f64 {
    value * value
}

fn rosenbrock(z: &[f64], zoom: f64, steepness: f64) -> f64 {
    let step = |[a, b]: [f64; 2]| steepness * square(b - a * a) + square(1.0 - a);
    z.array_windows().map(|pair| step(pair.map(|z| zoom * z + 1.0))).sum()
}

/// A random rotation, which `straightness` pulls toward the axes.
fn rotation(rng: &mut Rng, size: usize, straightness: f64) -> impl Fn(&[f64]) -> Vec<f64> + use<> {
    let mut rows: Vec<Vec<f64>> = Vec::new();
    for index in 0..size {
        let mut row: Vec<f64> = (0..size).map(|j| gauss(rng, 1.0) + straightness * f64::from(j == index)).collect();
        for done in &rows {
            let overlap = weighted(&row, done, |value| value);
            row.iter_mut().zip(done).for_each(|(value, done)| *value -= overlap * done);
        }
        let length = weighted(&row, &row, |value| value).sqrt();
        rows.push(row.iter().map(|value| value / length).collect());
    }
    move |offset| rows.iter().map(|row| weighted(row, offset, |value| value)).collect()
}

/// A sum over rotated axes, with weights spread between two values.
fn rotated(rng: &mut Rng, size: usize, straightness: f64, weights: [f64; 2], shape: fn(f64) -> f64) -> Loss {
    let (turn, weights) = (rotation(rng, size, straightness), spread(weights[0], weights[1], size));
    Box::new(move |offset| weighted(&weights, &turn(offset), shape))
}

fn straight(size: usize, weights: [f64; 2], shape: fn(f64) -> f64) -> Loss {
    let weights = spread(weights[0], weights[1], size);
    Box::new(move |offset| weighted(&weights, offset, shape))
}

fn bent(loss: Loss, bend: fn(f64) -> f64) -> Loss {
    Box::new(move |offset| bend(loss(offset)))
}

fn duel(game: &mut Game) -> f64 {
    f64::from(game.luck.random::<f64>() < 1.0 / (1.0 + pow(10.0, (game.loss - 50.0) / 400.0)))
}

fn noisy<const DEVIATION: u32>(game: &mut Game) -> f64 {
    gauss(game.luck, DEVIATION.into()) - game.loss
}

fn choice(name: &str, count: usize) -> Param {
    let choices: Vec<String> = (0..count).map(|index| format!("c{index}")).collect();
    Param::choice(name, &choices.iter().map(String::as_str).collect::<Vec<_>>())
}

impl Problem {
    /// The number that ends a name is the count of parameters.
    pub fn new(name: &str, instance: u64) -> Self {
        let rng = &mut stream(instance, name, &[]);
        let family = name.trim_end_matches(char::is_numeric);
        let size: usize = name[family.len()..].parse().unwrap();
        let names: Vec<String> = (0..size).map(|index| format!("x{index}")).collect();
        let mut params: Vec<Param> = names.iter().map(|name| Param::float(name, -5.0, 5.0)).collect();
        let mut best: Vec<f64> = (0..size).map(|_| rng.random_range(0.2..0.8)).collect();
        let (loss, score): (Loss, Score) = match family {
            "duel" if size == 8 => (rotated(rng, size, 0.0, [1200.0, 60.0], square), duel),
            "duel" => {
                let weights = shuffled(spread(600.0, 3.0, size), rng);
                let skews: Vec<f64> = (0..size).map(|_| *[-1.5, 1.5].choose(rng).unwrap()).collect();
                let skewed = move |offset: &[f64]| offset.iter().zip(&skews).map(|(z, k)| k * z).collect::<Vec<_>>();
                (Box::new(move |offset| weighted(&weights, &skewed(offset), |z| (expm1(z) - z) / 1.125)), duel)
            }
            "levels" => (
                bent(rotated(rng, size, 3.0, [100.0, 1.0], |z| z.abs() * z.abs().sqrt()), |sum| {
                    -100.0 * expm1(-sum / 100.0)
                }),
                |game| exp(gauss(&mut game.level, 0.5)) * (100.0 + noisy::<5>(game)),
            ),
            "valley" => (Box::new(|z| 20.0 * log1p(rosenbrock(z, 3.0, 20.0))), noisy::<20>),
            "hills" => (straight(size, [1.0, 1.0], |z| 25.0 * z * z + 3.0 * (1.0 - cos(10.0 * PI * z))), noisy::<10>),
            "survival" => (
                bent(rotated(rng, size, 2.0, [150.0, 1.0], square), |sum| 3800.0 * (1.0 - pow(1.0 + sum, -1.5))),
                |game| gamma(game.luck, 2.7, (4000.0 - game.loss) / 2.7).round(),
            ),
            "mixed" => {
                (4..6).for_each(|index| params[index] = Param::float(&names[index], 1e-4, 100.0).log());
                for (index, top, range) in [(6, 4, 0..4), (7, 9, 0..9), (8, 200, 40..160)] {
                    params[index] = Param::int(&names[index], 1, top);
                    best[index] = f64::from(rng.random_range(range)) / (top - 1) as f64;
                }
                let mut costs = Vec::new();
                for (index, count) in (9..).zip([3, 4, 5, 2, 2]) {
                    (params[index], best[index]) = (choice(&names[index], count), 0.0);
                    costs.push(shuffled([0.0, 3.0, 6.0, 10.0, 20.0][..count].to_vec(), rng));
                }
                let weights = shuffled(spread(200.0, 20.0, 9), rng);
                let loss = move |z: &[f64]| {
                    let picks: Vec<f64> = costs.iter().zip(&z[9..]).map(|(costs, &at)| costs[at as usize]).collect();
                    let numbers = [&[z[0] + 0.04 * picks[0], z[1] - 0.02 * picks[1]], &z[2..9]].concat();
                    picks.iter().sum::<f64>() + weighted(&weights, &numbers, square)
                };
                (Box::new(loss), |game| 500.0 + gauss(&mut game.level, 40.0) + noisy::<40>(game))
            }
            "exact" => (bent(rotated(rng, size, 0.0, [1e5, 100.0], square), f64::sqrt), noisy::<0>),
            "edges" => {
                for (index, best) in best.iter_mut().enumerate() {
                    *best = *if index < 4 { [0.0, 1.0] } else { [0.08, 0.92] }.choose(rng).unwrap();
                }
                let bowl = rotated(rng, size, 2.0, [100.0, 10.0], square);
                (Box::new(move |z| weighted(&[10.0; 4], z, f64::abs) + bowl(z)), noisy::<25>)
            }
            "sparse" => {
                let bowl = rotated(rng, 5, 0.0, [2500.0, 400.0], square);
                (Box::new(move |z| bowl(&z.iter().copied().step_by(8).collect::<Vec<_>>())), duel)
            }
            "gamble" => (straight(size, [40.0, 40.0], square), |game| {
                let odds = 0.08 + 0.045 * (game.offset[0] + game.offset[1]);
                300.0 * (f64::from(game.luck.random::<f64>() < odds) - odds) + noisy::<5>(game)
            }),
            "tails" => (rotated(rng, size, 0.0, [200.0, 10.0], square), |game| {
                gauss(game.luck, 10.0) / (gamma(game.luck, 0.75, 2.0) / 1.5).sqrt() - game.loss
            }),
            "brink" => (straight(size, [20.0, 4.0], |z| (-z).max(6.0 * z)), noisy::<8>),
            "stairs" => {
                for (index, top) in (0..size).zip([4, 10, 30].into_iter().cycle()) {
                    params[index] = Param::int(&names[index], 0, top);
                    best[index] = rng.random_range(0..=top) as f64 / top as f64;
                }
                (rotated(rng, size, 2.0, [100.0, 5.0], f64::abs), noisy::<6>)
            }
            "banana" => {
                let turn = rotation(rng, size, 0.0);
                (Box::new(move |z| rosenbrock(&turn(z), 4.0, 100.0)), noisy::<0>)
            }
            "ripples" => {
                (rotated(rng, size, 0.0, [1.0, 1.0], |z| 60.0 * z * z + 4.0 * (1.0 - cos(14.0 * PI * z))), noisy::<2>)
            }
            "tastes" => (straight(size, [300.0, 10.0], square), |game| {
                let shifted: Vec<f64> = game.offset.iter().map(|z| z + gauss(&mut game.level, 0.2)).collect();
                gauss(&mut game.level, 100.0) - (game.problem.loss)(&shifted)
            }),
            "switches" => {
                for index in 6..size {
                    params[index] = choice(&names[index], if index < 18 { 2 } else { 12 });
                    best[index] = f64::from(index < 18 && rng.random());
                }
                let costs = [(); 2].map(|()| shuffled((0..12).map(f64::from).collect(), rng));
                let bowl = straight(6, [100.0, 20.0], square);
                let pair = |pair: &[f64]| [0.0, 6.0, 4.0][pair.iter().filter(|&&z| z != 0.0).count()];
                let picks = move |z: &[f64]| costs[0][z[18] as usize] + costs[1][z[19] as usize];
                (Box::new(move |z| z[6..18].chunks(2).map(pair).sum::<f64>() + picks(z) + bowl(z)), noisy::<12>)
            }
            "twins" => {
                let peak = |z: &[f64], at: f64, sharpness: f64| exp(-weighted(&[sharpness; 5], z, |z| square(z - at)));
                (Box::new(move |z| 100.0 - (100.0 * peak(z, 0.0, 10.0)).max(60.0 * peak(z, 0.22, 5.0))), noisy::<25>)
            }
            "engine" => (straight(size, [300.0, 3.0], square), duel),
            _ => panic!("there is no problem named {name}"),
        };
        Self { params, best, loss, score, floor: if family == "survival" { 5.0 } else { 0.05 } }
    }

    /// The offsets of a genome's positions from the best genome.
    fn offset(&self, positions: &[f64]) -> Vec<f64> {
        use tune::space::Kind;
        let share = |param: &Param, at: f64| match param.kind {
            Kind::Int { min, max, .. } => (param.kind.value(at).number().unwrap() - min as f64) / (max - min) as f64,
            Kind::Choice(ref choices) => (at * choices.len() as f64).floor().min(choices.len() as f64 - 1.0),
            _ => at,
        };
        self.params.iter().zip(positions).zip(&self.best).map(|((param, &at), best)| share(param, at) - best).collect()
    }

    pub fn regret(&self, positions: &[f64]) -> f64 {
        (self.loss)(&self.offset(positions)).max(self.floor)
    }

    pub fn play(&self, positions: &[f64], luck: &mut Rng, level: Rng) -> f64 {
        let offset = self.offset(positions);
        (self.score)(&mut Game { problem: self, loss: (self.loss)(&offset), offset, luck, level })
    }
}
