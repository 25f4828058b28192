//! What every built-in simulator promises, checked on every shipped config.

use std::path::{Path, PathBuf};

use tune::sim::film::Camera;
use tune::sim::{BUILT_IN, Options, Rival, Simulator, find_files};
use tune::space::{Genome, Kind, Param, Value};
use tune::{Game, text};

use crate::sandbox::Sandbox;

fn configs() -> Vec<PathBuf> {
    find_files(Path::new(env!("CARGO_MANIFEST_DIR")), "configs/*.toml").unwrap()
}

fn open(config: &Path) -> Box<dyn Simulator> {
    let table: toml::Table = text::read(config).unwrap().parse().unwrap();
    let options = table["bot"].get("options").and_then(toml::Value::as_table).cloned().unwrap_or_default();
    let (_, open) = BUILT_IN.iter().find(|(name, _)| table["bot"]["simulator"].as_str() == Some(name)).unwrap();
    open(&Options::new(options, config.parent().unwrap())).unwrap()
}

fn genome(simulator: &dyn Simulator, value: impl Fn(&Param) -> Value) -> Genome {
    simulator.params().iter().map(|param| (param.name.clone(), value(param))).collect()
}

fn rivals(simulator: &dyn Simulator) -> Vec<Rival<'static>> {
    (1..simulator.seats()).map(|_| Rival::BuiltIn(simulator.opponents()[0])).collect()
}

#[test]
fn one_game_has_one_score_however_it_is_played() {
    for config in configs() {
        let simulator = &*open(&config);
        assert!(
            simulator.params().iter().all(|param| param.start.as_ref().is_some_and(|start| param.kind.contains(start))),
            "{config:?}"
        );
        let genomes =
            [genome(simulator, |param| param.start.clone().unwrap()), genome(simulator, |param| param.kind.value(0.4))];
        let rivals = &rivals(simulator);
        let games: Vec<Game> = [0, tune::rng::MAX_SEED]
            .into_iter()
            .flat_map(|seed| {
                genomes.iter().map(move |genome| Game { genome, seed, seat: seed as usize % simulator.seats(), rivals })
            })
            .collect();
        let scores: Vec<f64> = games.iter().map(|game| simulator.play(game)).collect();
        assert!(
            scores.iter().all(|score| score.is_finite() && (simulator.seats() == 1 || (0.0..=1.0).contains(score))),
            "{config:?}"
        );
        assert_eq!(simulator.play_many(&games), scores, "{config:?}");
        let mut camera = Camera::new(20_000);
        assert_eq!(simulator.film(&games[0], &mut camera), Some(scores[0]), "{config:?}");
        assert!(camera.frames.len() > 1 && camera.stage.width > 0.0, "{config:?}");
    }
}

#[test]
fn any_genome_can_be_played() {
    for config in configs() {
        let simulator = &*open(&config);
        for extreme in [0.0, -1e30, 1e30] {
            let genome = genome(simulator, |param| match param.kind {
                Kind::Float { .. } => extreme.into(),
                Kind::Int { .. } => (extreme as i64).into(),
                _ => param.kind.value(f64::from(extreme > 0.0)),
            });
            let score = simulator.play(&Game { genome: &genome, seed: 1, seat: 0, rivals: &rivals(simulator) });
            assert!(score.is_finite(), "{config:?} with {extreme}");
        }
    }
}

#[test]
fn vector_levels_and_jobs_change_no_score() {
    let sandbox = Sandbox::new();
    for config in configs() {
        let name = config.file_name().unwrap().display();
        let tuned = config.with_file_name("tuned").join(name.to_string());
        let genome = if tuned.exists() { format!("--genome @/configs/tuned/{name}") } else { String::new() };
        let scores = [("best", 1), ("avx2", 2), ("sse4.2", 3), ("sse2", 4)].map(|(level, jobs)| {
            let mut command = sandbox
                .command(&format!("eval --config @/configs/{name} {genome} --games 4 --seed 1 --jobs {jobs} --json"));
            let output = command.env("TUNE_SIMD", level).output().unwrap();
            assert!(output.status.success(), "{output:?}");
            String::from_utf8(output.stdout).unwrap()
        });
        assert!(scores.iter().all(|score| *score == scores[0]), "{name}: {scores:?}");
    }
}
