//! `tune eval`

use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::{Context, GenomeArgs, count};
use crate::check::{HOPELESS, MAX_RECORDED_GAMES, Recording};
use crate::config::MAX_REPORTED_GAMES;
use crate::eval::{Purpose, Task};
use crate::rng::{MAX_SEED, Seed};
use crate::stats::{Elo, Estimate};

const DEFAULT_GAMES: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bot: GenomeArgs,
    /// How many games to play [default: 1000, or each input file once]
    #[arg(long, value_name = "N", value_parser = count)]
    games: Option<u64>,
    /// The master seed, from which the games' seeds derive
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Play only the game with this seed
    #[arg(long, value_name = "N", conflicts_with = "seed", value_parser = clap::value_parser!(Seed).range(..=i64::from(MAX_SEED)))]
    game_seed: Option<Seed>,
    /// Save the scores as a baseline for `tune check`
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
}

#[derive(Serialize)]
struct Evaluation {
    #[serde(flatten)]
    score: Estimate,
    #[serde(skip_serializing_if = "Option::is_none")]
    elo: Option<Elo>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let config = context.config(&args.bot.config)?;
    let genome = config.genome(args.bot.genome.as_deref())?;
    let seeds = match args.game_seed {
        Some(_) if args.games.is_some_and(|games| games != 1) => {
            bail!("--game-seed names one game, so it takes no --games")
        }
        Some(seed) => vec![seed],
        None => {
            let master = context.seed(args.seed, &config)?;
            let deck = config.deck(master, Purpose::Evaluation);
            let has_inputs = config.bot.input_files() > 0;
            let games = args.games.unwrap_or(if has_inputs { deck.size() } else { DEFAULT_GAMES });
            ensure!((1..=MAX_REPORTED_GAMES).contains(&games), "--games must be from 1 to {MAX_REPORTED_GAMES}");
            if games > deck.size() {
                context.console.warn(&format!("there are only {} input files, and each is played once", deck.size()));
            }
            context.console.tell(&format!("playing {} games with seed {master}", games.min(deck.size())));
            (0..games.min(deck.size())).map(|index| deck.seed(index)).collect()
        }
    };
    if let Some(path) = &args.save {
        ensure!(seeds.len() as u64 <= MAX_RECORDED_GAMES, "--save takes at most {MAX_RECORDED_GAMES} games");
        Recording::make_way(path)?;
    }

    let (mut scores, mut ended, mut failures) = (vec![None; seeds.len()], 0, 0);
    let mut progress = context.console.progress();
    context.pool(&config)?.play(seeds.iter().map(|&seed| Task::new(&genome, seed)), None, |index, played| {
        ended += 1;
        match played.outcome {
            Ok(score) => scores[index] = Some(score),
            Err(failure) => {
                failures += 1;
                ensure!(failures < ended || failures < HOPELESS.min(seeds.len()), "every game failed: {failure}");
                if failures == 1 {
                    context.console.warn(&format!("the game with seed {} failed: {failure}", seeds[index]));
                }
            }
        }
        progress.show(ended as f64 / seeds.len() as f64, || format!("{ended} games"));
        Ok(ControlFlow::Continue(()))
    })?;
    let score = Estimate::of(scores.iter().copied());
    if let Some(path) = &args.save {
        let (genome, scores) = (args.bot.genome.as_ref().map(|_| genome), seeds.into_iter().zip(scores).collect());
        Recording { rules: config.bot.rules.clone(), genome, scores }.save(path)?;
    }
    let elo = Elo::of(&score).filter(|_| config.bot.scores_points());
    context.console.result(&Evaluation { score, elo }, || match (args.game_seed, score.mean, elo) {
        (Some(_), Some(score), _) => format!("score {score}\n"),
        (_, _, Some(elo)) => format!("score {score}\n      {elo}\n"),
        _ => format!("score {score}\n"),
    })
}
