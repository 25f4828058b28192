//! The error rates and the games needed, measured on made-up scores.

use rand::RngExt;
use rand_distr::{Distribution, Exp1, StandardNormal, StudentT};

use super::*;
use crate::rng::{self, Rng};
use crate::stats::Moments;

const ERROR_RATE: f64 = 0.05;

/// (z(0.95) + z(0.95))^2: the games of a fixed-size test, in units of (sd of a difference / tolerance)^2.
const FIXED_SIZE: f64 = 10.822;

type Scores = (Option<f64>, Option<f64>);

/// A kind of score with a standard deviation of 1, or of 1/2 for wins and losses.
struct Noise {
    name: &'static str,
    sd: f64,
    /// The variance of the difference between equal bots, over that of a score.
    pairing: f64,
    /// The bot's score and the baseline's, given the bot's true gain.
    draw: fn(&mut Rng, f64) -> (f64, f64),
}

fn normal(rng: &mut Rng) -> f64 {
    StandardNormal.sample(rng)
}

fn exponential(rng: &mut Rng) -> f64 {
    Exp1.sample(rng)
}

fn student(rng: &mut Rng) -> f64 {
    StudentT::new(3.0).unwrap().sample(rng) / 3f64.sqrt()
}

fn win(rng: &mut Rng, chance: f64) -> f64 {
    f64::from(rng.random::<f64>() < chance)
}

const USUAL: [Noise; 4] = [
    Noise { name: "win/loss", sd: 0.5, pairing: 2.0, draw: |rng, gain| (win(rng, 0.5 + gain), win(rng, 0.5)) },
    Noise { name: "normal", sd: 1.0, pairing: 2.0, draw: |rng, gain| (normal(rng) + gain, normal(rng)) },
    Noise { name: "exponential", sd: 1.0, pairing: 2.0, draw: |rng, gain| (exponential(rng) + gain, exponential(rng)) },
    Noise { name: "Student-t(3)", sd: 1.0, pairing: 2.0, draw: |rng, gain| (student(rng) + gain, student(rng)) },
];

const AWKWARD: [Noise; 5] = [
    Noise { name: "wins 95%", sd: 0.218, pairing: 2.0, draw: |rng, gain| (win(rng, 0.95 + gain), win(rng, 0.95)) },
    Noise { name: "skewed up", sd: 1.0, pairing: 1.0, draw: |rng, gain| (exponential(rng) + gain, 1.0) },
    Noise { name: "skewed down", sd: 1.0, pairing: 1.0, draw: |rng, gain| (gain - exponential(rng), -1.0) },
    Noise {
        name: "seeds matter most",
        sd: 1.0,
        pairing: 2.0,
        draw: |rng, gain| {
            let difficulty = 1000.0 * normal(rng);
            (difficulty + normal(rng) + gain, difficulty + normal(rng))
        },
    },
    Noise {
        name: "ties but for rare losses",
        sd: 0.5,
        pairing: 0.0,
        draw: |rng, gain| {
            let luck = rng.random::<f64>();
            (f64::from(luck < 0.5 + gain), f64::from(luck < 0.5))
        },
    },
];

/// The share of runs that pass, and their mean number of seeds.
fn measure(runs: u64, gate: &Gate, mut draw: impl FnMut(&mut Rng) -> Scores) -> (f64, f64) {
    let (mut passes, mut games) = (0, 0);
    for run in 0..runs {
        let (decision, played) = finish(gate.clone(), &mut rng::stream(run, "simulation", &[]), &mut draw);
        passes += u64::from(decision == Decision::Pass);
        games += played;
    }
    (passes as f64 / runs as f64, games as f64 / runs as f64)
}

fn finish(mut gate: Gate, rng: &mut Rng, draw: &mut impl FnMut(&mut Rng) -> Scores) -> (Decision, u64) {
    let decided = (1..1_000_000).find_map(|played| {
        let (bot, baseline) = draw(rng);
        gate.add(bot, baseline);
        Some((gate.decision()?, played))
    });
    decided.expect("every test ends")
}

/// Prints a row of the table; gives the two error rates and the games as a share of a fixed-size test's.
fn paired_row(noise: &Noise, tolerance_in_sds: f64, is_default: bool, runs: u64) -> (f64, f64) {
    let tolerance = tolerance_in_sds * noise.sd;
    let gate = Gate::paired(if is_default { Margin::Relative } else { Margin::Score(tolerance) }, ERROR_RATE);
    let at = |gain: f64, runs| {
        measure(runs, &gate, |rng| {
            let (bot, baseline) = (noise.draw)(rng, gain);
            (Some(bot), Some(baseline))
        })
    };
    let (equal, worse) = (at(0.0, runs), at(-tolerance, runs));
    let [between, far_worse, far_better] = [-0.5, -5.0, 5.0].map(|gain| at(gain * tolerance, runs / 10).1);
    let fixed = FIXED_SIZE * noise.pairing / (tolerance_in_sds * tolerance_in_sds);
    println!(
        "| {} | {tolerance_in_sds}{} | {:.1}% | {:.1}% | {:.0} | {:.0} | {between:.0} | {far_worse:.0} | {far_better:.0} | {fixed:.0} |",
        noise.name,
        if is_default { " (default)" } else { "" },
        100.0 * equal.0,
        100.0 * (1.0 - worse.0),
        equal.1,
        worse.1,
    );
    (f64::max(1.0 - equal.0, worse.0), equal.1.max(worse.1) / fixed)
}

/// Each game of a pair is won, drawn or lost by itself.
fn match_row(draws: f64, elo: f64, runs: u64) {
    let gate = Gate::head_to_head(EloBounds { model: EloModel::Logistic, leads: [elo, 0.0] }, ERROR_RATE);
    let at = |elo: f64| {
        measure(runs, &gate, |rng| {
            let mut game = || match rng.random::<f64>() {
                luck if luck < draws => 0.5,
                luck => f64::from(luck < draws / 2.0 + share_at(elo)),
            };
            let share = (game() + game()) / 2.0;
            (Some(share), Some(1.0 - share))
        })
    };
    let (equal, worse, gap) = (at(0.0), at(elo), 0.5 - share_at(elo));
    let fixed = FIXED_SIZE * (1.0 - draws) / 8.0 / (gap * gap);
    let (passes, caught) = (100.0 * equal.0, 100.0 * (1.0 - worse.0));
    println!("| {draws} | {elo},0 | {passes:.1}% | {caught:.1}% | {:.0} | {:.0} | {fixed:.0} |", equal.1, worse.1);
    assert!(equal.1.max(worse.1) <= fixed * 2.0 / 3.0);
    // Wald's bounds leave no slack, so the measurement's own error must be allowed for.
    let sampling_error = (ERROR_RATE * (1.0 - ERROR_RATE) / runs as f64).sqrt();
    assert!(f64::max(1.0 - equal.0, worse.0) <= ERROR_RATE + 2.0 * sampling_error);
}

/// The share of runs that pass when the scores are alike and games fail at these rates.
fn passes_with_failures(bot: f64, baseline: f64, tolerance: f64, runs: u64) -> f64 {
    let game = |rng: &mut Rng, rate: f64| Some(normal(rng)).filter(|_| rng.random::<f64>() >= rate);
    let gate = Gate::paired(Margin::Score(tolerance), ERROR_RATE);
    let (passes, games) = measure(runs, &gate, |rng| (game(rng, bot), game(rng, baseline)));
    println!("| {bot} | {baseline} | {tolerance} | {:.1}% | {games:.0} |", 100.0 * passes);
    passes
}

#[test]
#[ignore = "takes a minute; prints the tables of docs/check.md"]
fn full_tables() {
    let mut worst_error: f64 = 0.0;
    for noise in &USUAL {
        for (tolerance, is_default) in [(0.1, true), (0.25, false), (0.5, false), (1.0, false)] {
            let (error, games) = paired_row(noise, tolerance, is_default, 10_000);
            worst_error = worst_error.max(error);
            assert!(games <= 2.0 / 3.0 || tolerance > 0.5);
        }
    }
    for noise in &AWKWARD {
        for tolerance in [0.1, 0.25, 0.5] {
            worst_error = worst_error.max(paired_row(noise, tolerance, false, 4_000).0);
        }
    }
    for (draws, elo) in [(0.0, -50.0), (0.6, -20.0)] {
        match_row(draws, elo, 10_000);
    }
    for (bot, baseline) in [(0.01, 0.01), (0.2, 0.2), (0.01, 0.0), (0.05, 0.0), (0.1, 0.0), (0.3, 0.1)] {
        for tolerance in [0.1, 1.0] {
            passes_with_failures(bot, baseline, tolerance, 2_000);
        }
    }
    assert!(worst_error <= ERROR_RATE);
}

#[test]
fn error_rates_hold_with_two_thirds_of_the_games() {
    for noise in &USUAL {
        let (error, games) = paired_row(noise, 0.3, false, 2_000);
        assert!(error <= ERROR_RATE && games <= 2.0 / 3.0, "{}", noise.name);
    }
    assert!(AWKWARD.iter().all(|noise| paired_row(noise, 0.3, false, 2_000).0 <= ERROR_RATE));
    match_row(0.3, -60.0, 2_000);
}

#[test]
fn failing_more_often_is_a_regression_and_failing_as_often_is_not() {
    assert!(passes_with_failures(0.15, 0.0, 1.0, 2_000) <= ERROR_RATE);
    assert!(passes_with_failures(0.2, 0.2, 0.3, 2_000) >= 1.0 - ERROR_RATE);
}

#[test]
fn constant_scores_are_decided_at_once() {
    for (bot, decision) in [(7.0, Decision::Pass), (7.5, Decision::Pass), (6.999, Decision::ScoresWorse)] {
        let gate = Gate::paired(Margin::Relative, ERROR_RATE);
        let (found, games) = finish(gate, &mut rng::stream(0u8, "", &[]), &mut |_| (Some(bot), Some(7.0)));
        assert!(found == decision && games == 20, "{bot}");
    }
}

#[test]
fn the_estimate_of_more_games_is_about_right() {
    for (noise, gain, stop) in [(&USUAL[1], 0.0, 50), (&USUAL[0], -0.05, 150), (&AWKWARD[4], 0.0, 10)] {
        let (mut estimated, mut needed) = (Moments::default(), Moments::default());
        for run in 0..300u32 {
            let mut rng = rng::stream(run, "more", &[]);
            let mut draw = |rng: &mut Rng| Some((noise.draw)(rng, gain)).unzip();
            let mut gate = Gate::paired(Margin::Score(0.2 * noise.sd), ERROR_RATE);
            (0..stop).map(|_| draw(&mut rng)).for_each(|(bot, baseline)| gate.add(bot, baseline));
            if gate.decision().is_none() {
                estimated.add(gate.more_games() as f64);
                needed.add(finish(gate, &mut rng, &mut draw).1 as f64);
            }
        }
        assert!((0.6..1.5).contains(&(estimated.mean / needed.mean)), "{}", noise.name);
    }
}
