//! Real searches on problems whose truth is known.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::Influence::{Matters, NoDifference};
use super::*;
use crate::rng;
use crate::run::Tally;
use crate::search::{Plan, Preset, Progress, Search, Settings};
use crate::space::Param;

struct Problem {
    /// Those whose names begin with `idle` have no effect.
    params: Vec<Param>,
    score: fn(&Genome) -> Option<f64>,
    noise: f64,
    games: u64,
    settings: Settings,
}

impl Problem {
    fn new(numbers: &[&str], idle: usize, noise: f64, games: u64, score: fn(&Genome) -> Option<f64>) -> Self {
        let names = numbers.iter().map(|&name| name.to_owned()).chain((0..idle).map(|index| format!("idle{index}")));
        let params = names.map(|name| Param::float(&name, 0.0, 1.0)).collect();
        Self { params, score, noise, games, settings: Settings::default() }
    }

    fn search(&self, seed: u64) -> (History, Space, Genome) {
        let space = Space::new(self.params.clone(), &[]).unwrap();
        let plan = Plan { games: Some(self.games), generations: None };
        let mut search = Search::new(&space, &self.settings, plan, seed).unwrap();
        let (mut history, mut tally, mut luck) = (History::default(), Tally::default(), rng::stream(seed, "luck", &[]));
        loop {
            let spent = tally.games as f64 / self.games as f64;
            let progress = Progress { spent, games_left: Some(self.games - tally.games) };
            let trials = search.ask(&space, progress).unwrap();
            if trials.is_empty() {
                let answer = space.decode(&search.answer(&space));
                return (history, space, answer);
            }
            let mut scores = Vec::new();
            for trial in &trials {
                // Half of the noise comes with the seed.
                let shared: f64 = rng::stream(seed, "deal", &[trial.deal]).sample(StandardNormal);
                let noise = self.noise * (shared + luck.sample::<f64, _>(StandardNormal));
                scores.push((self.score)(&space.decode(&trial.positions)).map(|score| score + noise));
            }
            let heat = search.tell(&space, progress, &trials, &scores).heat;
            (tally.generations, tally.games) = (tally.generations + 1, tally.games + trials.len() as u64);
            history.record(&space, &tally, heat, &space.decode(&search.answer(&space)), &trials, &scores);
        }
    }

    fn findings(&self, seed: u64) -> Vec<Finding> {
        let (history, space, answer) = self.search(seed);
        findings(&history, &space, &answer)
    }

    /// Over this many runs, how often the real parameters and the idle ones got each verdict.
    fn verdicts(&self, runs: u64) -> [[usize; 4]; 2] {
        let mut counts = [[0; 4]; 2];
        for finding in (0..runs).flat_map(|seed| self.findings(seed)) {
            counts[usize::from(finding.name.starts_with("idle"))][finding.influence as usize] += 1;
        }
        counts
    }
}

fn off(genome: &Genome, name: &str, best: f64) -> f64 {
    (genome.float(name) - best) * (genome.float(name) - best)
}

fn hill(noise: f64, games: u64, idle: usize) -> Problem {
    Problem::new(&["weak", "strong", "middling"], idle, noise, games, |it| {
        Some(-40.0 * off(it, "strong", 0.3) - 12.0 * off(it, "middling", 0.6) - 4.0 * off(it, "weak", 0.7))
    })
}

fn classic() -> Problem {
    let settings = Settings {
        preset: Some(Preset::Classic),
        population: Some(100),
        games_per_genome: Some(2),
        ..Settings::default()
    };
    Problem { settings, ..hill(1.0, 6000, 3) }
}

/// Without noise, the search closes in on the tip far more finely than the history records.
fn spike() -> Problem {
    Problem::new(&["x", "y"], 3, 0.0, 3000, |it| Some(-10.0 * off(it, "x", 0.3).sqrt() - 3.0 * it.float("y")))
}

fn pure_noise() -> Problem {
    Problem::new(&[], 8, 1.0, 2000, |_| Some(0.0))
}

/// Along the ridge, neither number seems to matter by itself.
fn ridge() -> Problem {
    Problem::new(&["x", "y"], 2, 0.3, 4000, |it| Some(-30.0 * off(it, "x", 1.0 - it.float("y"))))
}

/// The first generations' scores dwarf all that `fine` can do.
fn cliff() -> Problem {
    Problem::new(&["steep", "fine"], 2, 0.3, 4000, |it| {
        Some(-1e5 * (it.float("steep") - 0.5).max(0.0) - 6.0 * off(it, "fine", 0.3))
    })
}

fn mixed() -> Problem {
    let params = vec![
        Param::choice("style", &["meek", "bold", "wild"]),
        Param::choice("idle_style", &["red", "green", "blue"]),
        Param::int("depth", 1, 6),
        Param::switch("flee"),
        Param::float("range", 0.0, 1.0).when("flee"),
        Param::float("idle_range", 0.0, 1.0).when("flee"),
    ];
    let score = |it: &Genome| {
        let flight = if it.switch("flee") { 4.0 - 8.0 * off(it, "range", 0.4) } else { 0.0 };
        Some(5.0 * f64::from(it.choice("style") == "bold") + it.int("depth") as f64 + flight)
    };
    Problem { params, ..Problem::new(&[], 0, 0.5, 4000, score) }
}

#[test]
fn importance_ranks_real_effects_and_clears_idle_ones() {
    for noise in [0.0, 0.3] {
        let runs: Vec<_> = (0..6).map(|seed| hill(noise, 4000, 3).findings(seed)).collect();
        let is_ranked = |found: &&Vec<Finding>| {
            let clear = found.iter().filter(|it| it.influence == Matters);
            clear.map(|it| it.name.as_str()).eq(["strong", "middling", "weak"])
        };
        let ranked = runs.iter().filter(is_ranked).count();
        let cleared = runs.iter().flatten().filter(|it| it.influence == NoDifference).count();
        assert!(ranked >= 4 && cleared >= 9, "noise {noise}: {ranked} of 6 ranked, {cleared} of 18 cleared");
    }
}

#[test]
fn a_real_effect_is_never_called_no_difference_and_an_idle_one_seldom_matters() {
    let mut false_alarms = 0;
    for problem in [hill(1.0, 300, 3), hill(5.0, 1000, 3), classic(), spike(), ridge(), cliff(), mixed()] {
        let [real, idle] = problem.verdicts(3);
        assert_eq!(real[NoDifference as usize], 0, "{:?}", problem.params[0].name);
        false_alarms += idle[Matters as usize];
    }
    assert!(false_alarms <= 2, "{false_alarms} in 21 runs");
}

#[test]
fn pure_noise_proves_nothing_either_way() {
    let [_, idle] = pure_noise().verdicts(10);
    assert!(idle[Matters as usize] <= 1 && idle[NoDifference as usize] == 0, "{idle:?}");
}

#[test]
fn an_effect_lies_within_its_interval() {
    let problem = Problem::new(&["slope"], 2, 1.0, 1500, |it| Some(2.0 * it.float("slope")));
    let holds = |seed: &u64| {
        let effect = problem.findings(*seed).into_iter().find(|it| it.name == "slope").unwrap().effect.unwrap();
        let anchor = effect.points.iter().find(|point| point.margin == 0.0).unwrap().position;
        effect.points.iter().all(|point| (point.change - 2.0 * (point.position - anchor)).abs() <= point.margin)
    };
    assert!((0..20).filter(holds).count() >= 18);
}

#[test]
fn choices_conditions_and_bounds_are_told_apart() {
    let found = mixed().findings(1);
    let named = |name: &str| found.iter().find(|it| it.name == name).unwrap();
    assert!(["style", "depth", "flee", "range"].iter().all(|name| named(name).influence == Matters));
    assert!(["idle_style", "idle_range"].iter().all(|name| named(name).influence != Matters));
    let Importance { low, high, .. } = named("style").importance.unwrap();
    assert!((4.0..=5.0).contains(&low) && (5.0..6.0).contains(&high), "{low} to {high}");
    assert_eq!((named("depth").bound, named("range").bound), (Some(Bound::Max), None));
}

#[test]
fn both_sides_of_a_ridge_matter() {
    let found = ridge().findings(1);
    assert!(found[..2].iter().all(|it| it.influence == Matters && !it.name.starts_with("idle")));
}

#[test]
fn a_parameter_that_only_breaks_games_matters() {
    let score = |it: &Genome| (it.float("risk") < 0.7).then(|| -20.0 * off(it, "aim", 0.5));
    let found = Problem::new(&["aim", "risk"], 1, 0.1, 3000, score).findings(1);
    let risk = found.iter().find(|it| it.name == "risk").unwrap();
    assert!(risk.affects_failures && risk.influence == Matters);
}

#[test]
#[ignore = "slow; prints the table in docs/report.md"]
fn rates_of_right_and_wrong_verdicts() {
    const RUNS: u64 = 40;
    let problems = [
        ("hill, no noise", hill(0.0, 5000, 3)),
        ("spike, no noise", spike()),
        ("hill", hill(1.0, 5000, 3)),
        ("hill, 300 games", hill(1.0, 300, 3)),
        ("hill, classic preset", classic()),
        ("hill among 100 idle", hill(1.0, 3000, 100)),
        ("ridge", ridge()),
        ("cliff", cliff()),
        ("choices and conditions", mixed()),
        ("pure noise", pure_noise()),
    ];
    for (name, problem) in problems {
        let [real, idle] = problem.verdicts(RUNS);
        println!("{name:24} real {real:?}, idle {idle:?}");
        assert!(real[NoDifference as usize] <= 3 && idle[Matters as usize] <= 6, "{name}");
    }
}
