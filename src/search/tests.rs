//! The search as a whole, driven in process.

use rand::RngExt;

use super::mutation::normal;
use super::*;
use crate::space::Param;

type Score<'a> = &'a dyn Fn(&[f64], u64, &mut Rng) -> Option<f64>;

fn floats(count: usize) -> Vec<Param> {
    (0..count).map(|index| Param::float(&format!("x{index}"), 0.0, 1.0)).collect()
}

fn space(params: Vec<Param>) -> Space {
    Space::new(params, &[]).unwrap()
}

fn mixed_space() -> Space {
    let params = vec![
        Param::float("a", 0.0, 1.0),
        Param::float("b", 0.01, 100.0).log().start(2.0),
        Param::int("c", -2, 2),
        Param::choice("d", &["p", "q", "r"]),
        Param::switch("e"),
        Param::float("f", 0.0, 1.0).when("e"),
    ];
    Space::new(params, &["a > 0.6 && c < 1".to_owned()]).unwrap()
}

fn settings(text: &str) -> Settings {
    toml::from_str(&text.replace(';', "\n")).unwrap()
}

fn bowl(positions: &[f64]) -> f64 {
    -positions.iter().map(|at| (at - 0.7) * (at - 0.7)).sum::<f64>()
}

/// Plays a budget out, checking what must hold of every generation. `between` may replace the state after each.
fn run_with(space: &Space, text: &str, games: u64, seed: u64, score: Score, between: impl Fn(&mut Search)) -> Search {
    let mut search = Search::new(space, &settings(text), Plan { games: Some(games), generations: None }, seed).unwrap();
    let (mut played, mut first_deal) = (0, 0);
    let luck = &mut rng::stream(seed, "luck", &[]);
    loop {
        let progress = Progress { spent: played as f64 / games as f64, games_left: Some(games - played) };
        let trials = search.ask(space, progress).unwrap();
        let Some(last) = trials.last() else { return search };
        assert!(trials[0].deal >= first_deal && trials.is_sorted_by_key(|trial| trial.deal));
        assert!(trials.iter().all(|trial| fits(space, &trial.positions) && space.allows(&trial.positions)), "{text}");
        (played, first_deal) = (played + trials.len() as u64, last.deal + 1);
        assert!(played <= games);
        let scores: Vec<_> = trials.iter().map(|trial| score(&trial.positions, trial.deal, luck)).collect();
        search.tell(space, progress, &trials, &scores);
        between(&mut search);
        search.verify(space).unwrap();
        assert!(space.allows(&search.answer(space)));
    }
}

fn tuned(space: &Space, text: &str, games: u64, seed: u64, score: Score) -> Vec<f64> {
    run_with(space, text, games, seed, score, |_| {}).answer(space)
}

fn through_json(search: &mut Search) {
    *search = serde_json::from_str(&serde_json::to_string(search).unwrap()).unwrap();
}

#[test]
fn every_mix_of_operators_climbs_within_the_rules() {
    let space = mixed_space();
    let score: Score = &|at, _, luck| Some(bowl(&at[..3]) + 0.02 * normal(luck));
    for preset in ["preset='adaptive'", "preset='classic';population=40;games_per_genome=1;mutation_rate=0.5"] {
        for selection in ["roulette", "rank", "tournament", "truncation"] {
            for crossover in ["one-point", "uniform", "blend", "multi-parent"] {
                for mutation in ["uniform", "gaussian"] {
                    let text =
                        format!("{preset};selection='{selection}';crossover='{crossover}';mutation='{mutation}'");
                    let answer = tuned(&space, &format!("{text};elite=2"), 1000, 1, score);
                    assert!(bowl(&answer[..3]) > -0.06, "{text}: {answer:?}");
                }
            }
        }
    }
}

#[test]
fn a_state_that_went_through_json_goes_on_alike_whatever_the_scores() {
    let space = mixed_space();
    let scores: [Score; 6] = [
        &|at, _, luck| (at[0] < 0.8).then(|| bowl(at) + normal(luck)),
        &|_, _, _| Some(7.0),
        &|_, _, _| None,
        &|_, _, luck| Some(if luck.random() { f64::MAX } else { f64::MIN }),
        &|at, _, _| Some(bowl(at) * 1e-320),
        &|_, _, luck| Some(libm::exp(150.0 * normal(luck)).min(f64::MAX)),
    ];
    for text in ["", "games_per_genome=3;heat=0", "preset='classic';population=20;games_per_genome=3"] {
        for score in scores {
            let [whole, broken] = [|_: &mut Search| {}, through_json]
                .map(|between| serde_json::to_string(&run_with(&space, text, 500, 3, score, between)).unwrap());
            assert_eq!(whole, broken);
        }
    }
}

#[test]
fn the_default_spends_any_budget_exactly() {
    let space = space(vec![Param::float("x", 0.0, 1.0).start(0.2), Param::switch("y").start(true)]);
    for games in (1..70).chain([333]) {
        let played = std::cell::Cell::new(0);
        tuned(&space, "", games, games, &|at, _, _| Some(at[0]).inspect(|_| played.update(|count| count + 1)));
        assert_eq!(played.get(), games);
    }
}

#[test]
fn the_scale_and_level_of_scores_do_not_matter() {
    let space = space(floats(3));
    let scores: [Score; 4] = [
        &|at, _, _| Some(bowl(at) * 1e300),
        &|at, _, _| Some(bowl(at) * 1e-300),
        &|at, deal, _| Some(bowl(at) + (rng::derive(1, "level", &[deal]) >> 33) as f64),
        &|at, deal, _| Some(bowl(at) - deal as f64),
    ];
    for (index, score) in scores.into_iter().enumerate() {
        let answer = tuned(&space, "", 600, 1, score);
        assert!(bowl(&answer) > -1e-4, "{index}: {answer:?}");
    }
}

#[test]
fn the_answer_stays_on_the_safe_side_of_a_cliff() {
    let space = space(floats(2));
    for seed in 0..12 {
        for (games, least) in [(10, 0.0), (40, 0.5), (200, 0.75), (1000, 0.85)] {
            let answer = tuned(&space, "", games, seed, &|at, _, _| (at[0] <= 0.9).then_some(at[0]));
            assert!((least..=0.9).contains(&answer[0]), "seed {seed}, {games} games: {answer:?}");
        }
    }
}

#[test]
fn failures_at_random_do_not_spoil_the_answer() {
    let space = space(floats(4));
    let flaky: Score = &|at, _, luck| luck.random_bool(0.9).then(|| bowl(at) + 0.1 * normal(luck));
    let loss: f64 = (0..10).map(|seed| -bowl(&tuned(&space, "", 1500, seed, flaky)) / 10.0).sum();
    assert!(loss < 0.005, "{loss}");
}

#[test]
fn a_best_value_on_a_bound_is_reached_exactly() {
    let started = Param::float("x", 0.01, 5000.0).log().start(1500.5);
    let idle = [Param::choice("c", &["p", "q", "r"]).start("p"), Param::switch("s").start(true)];
    for params in [floats(1), floats(3), [&[started], &idle[..]].concat()] {
        let space = space(params);
        for seed in 0..5 {
            assert_eq!(tuned(&space, "", 200, seed, &|at, _, _| Some(libm::exp(13.0 * at[0])))[0], 1.0);
            assert_eq!(tuned(&space, "", 1000, seed, &|at, _, luck| Some(0.05 * normal(luck) - at[0]))[0], 0.0);
        }
    }
}

#[test]
fn start_values_stay_when_nothing_is_better() {
    let space = space(floats(5).into_iter().map(|param| param.start(0.3)).collect());
    let needle: Score = &|at, _, luck| Some(at[0] + normal(luck) + if at == [0.3; 5] { 5.0 } else { 0.0 });
    for seed in 0..10 {
        assert_eq!(tuned(&space, "", 300, seed, &|_, _, _| Some(1.0)), [0.3; 5]);
        assert_eq!(tuned(&space, "", 300, seed, needle), [0.3; 5]);
    }
}

#[test]
fn first_draws_of_whole_numbers_are_even() {
    let space = space(vec![Param::int("n", -2, 2)]);
    for (text, slack) in [("population=1000", 0), ("preset='classic';games_per_genome=1", 45)] {
        let search = Search::new(&space, &settings(text), Plan { games: None, generations: Some(1) }, 1).unwrap();
        let mut counts = [0usize; 5];
        for trial in search.ask(&space, Progress { spent: 0.0, games_left: None }).unwrap() {
            counts[population::bin_of(trial.positions[0], 5)] += 1;
        }
        assert!(counts.iter().all(|count| count.abs_diff(200) <= slack), "{counts:?}");
    }
}

#[test]
fn the_best_of_hundreds_of_choices_is_found() {
    let names: Vec<String> = (0..300).map(|index| format!("c{index}")).collect();
    let space = space(vec![Param::choice("c", &names.iter().map(String::as_str).collect::<Vec<_>>())]);
    let worth = |at: &[f64]| (population::bin_of(at[0], 300) * 77 % 300) as f64;
    for seed in 0..3 {
        let answer = tuned(&space, "", 3000, seed, &|at, _, luck| Some(worth(at) + 10.0 * normal(luck)));
        assert!(worth(&answer) >= 296.0, "{}", worth(&answer));
    }
}

#[test]
fn a_gene_learns_only_from_games_in_which_it_applies() {
    let space = space(vec![Param::switch("on"), Param::float("x", 0.0, 1.0).when("on")]);
    // No bot could see a gene that does not apply; if the search looked at it, this would mislead it.
    let score: Score =
        &|at, _, luck| Some(0.1 * normal(luck) + if at[0] > 0.5 { bowl(&at[1..]) } else { -at[1] / 9.0 });
    for seed in 0..5 {
        let answer = tuned(&space, "", 2000, seed, score);
        assert!(answer[0] > 0.5 && (answer[1] - 0.7).abs() < 0.1, "{answer:?}");
    }
}

#[test]
fn the_goal_is_the_mean_and_not_the_usual_game() {
    let space = space(floats(1));
    let gamble: Score =
        &|at, _, luck| Some(normal(luck) - at[0] + if luck.random_bool(0.2 * at[0]) { 30.0 } else { 0.0 });
    // The usual game is best at 0, and the mean at 1.
    let mean: f64 = (0..6).map(|seed| tuned(&space, "", 10_000, seed, gamble)[0] / 6.0).sum();
    assert!(mean > 0.6, "{mean}");
}

#[test]
fn a_search_with_no_noise_begins_again_and_keeps_its_best() {
    let space = space(floats(1));
    // The middle of the range leads to the lower peak.
    let peaks = |at: f64| (-(at - 0.4).abs()).max(0.2 - 5.0 * (at - 0.95).abs());
    let tops: Vec<f64> = (0..8)
        .map(|seed| peaks(tuned(&space, "population=32", 8000, seed, &|at, _, _| Some(peaks(at[0])))[0]))
        .collect();
    assert!(tops.iter().all(|&top| top > -1e-4) && tops.iter().filter(|&&top| top > 0.199).count() >= 3, "{tops:?}");
}

#[test]
fn the_answer_slides_along_a_forbidden_edge() {
    let space = Space::new(floats(3), &["x0 + x1 > 1".to_owned()]).unwrap();
    let worth = |at: &[f64]| bowl(&[at[0] - 0.2, at[1] + 0.1, at[2]]);
    for seed in 0..5 {
        let answer = tuned(&space, "", 1500, seed, &|at, _, luck| Some(worth(at) + 0.02 * normal(luck)));
        assert!(worth(&answer) > worth(&[0.65, 0.35, 0.7]) - 0.005, "{answer:?}");
    }
}

#[test]
fn two_thousand_genes_improve() {
    let space = space(floats(2000));
    assert!(bowl(&tuned(&space, "", 1000, 1, &|at, _, _| Some(bowl(at)))) > 0.93 * bowl(&[0.5; 2000]));
}

#[test]
fn the_state_stays_small_in_a_long_run() {
    let search = run_with(&space(floats(30)), "", 30_000, 1, &|at, _, luck| Some(bowl(at) + normal(luck)), |_| {});
    let bytes = serde_json::to_string(&search).unwrap().len();
    assert!(bytes < 1_000_000, "{bytes}");
}
