//! `tune replay`

use std::ops::{ControlFlow, RangeInclusive};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use clap::value_parser;
use serde::Serialize;

use super::{Context, GenomeArgs, count};
use crate::config::Config;
use crate::eval::{Purpose, Task};
use crate::report::{NOT_DRAWN, Replay, typical};
use crate::rng::{MAX_SEED, Seed};
use crate::space::Genome;
use crate::text::write_atomically;

/// The shapes and points in all frames together.
const WEIGHT: usize = 2_000_000;
/// Without a seed, the most typical of this many is shown.
const CANDIDATES: usize = 21;
const USUAL_SIZE: u32 = 480;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    bot: GenomeArgs,
    /// The game's seed [default: the most typical of 21]
    #[arg(long, value_name = "N", value_parser = value_parser!(Seed).range(..=i64::from(MAX_SEED)))]
    game_seed: Option<Seed>,
    /// The file to write, ending in .html or .gif
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Show another genome beside it, on the same seed [default: the baseline]
    #[arg(long, value_name = "FILE")]
    beside: Option<Option<PathBuf>>,
    /// Show only these ticks, such as 1000..1500 or 1000..
    #[arg(long, value_name = "FROM..TO", value_parser = ticks)]
    ticks: Option<RangeInclusive<u64>>,
    /// A GIF's pace, 1 being the game's own [default: 1, or what fits it in 30 s]
    #[arg(long, value_name = "X", value_parser = speed)]
    speed: Option<f64>,
    /// The longer side of a GIF's board, in pixels [default: 480]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(100..=2000))]
    size: Option<u32>,
}

fn ticks(text: &str) -> Result<RangeInclusive<u64>> {
    let (from, to) = text.split_once("..").context("expected FROM..TO, such as 1000..1500")?;
    let end = |text: &str, open| if text.trim().is_empty() { Ok(open) } else { count(text.trim()) };
    Some(end(from, 0)?..=end(to, u64::MAX)?).filter(|ticks| !ticks.is_empty()).context("FROM comes after TO")
}

fn speed(text: &str) -> Result<f64> {
    Some(text.parse()?).filter(|speed| (0.01..=1e6).contains(speed)).context("expected from 0.01 to 1000000")
}

#[derive(Serialize)]
struct Written {
    replay: String,
    seed: Seed,
    score: f64,
    /// In a match, the points from each seat.
    #[serde(skip_serializing_if = "Option::is_none")]
    seats: Option<Vec<f64>>,
    /// The score of the genome beside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    beside: Option<f64>,
}

pub fn run(context: &Context, args: &Args) -> Result<()> {
    let is_gif = match args.out.extension().map(|ending| ending.to_string_lossy().to_lowercase()).as_deref() {
        Some("gif") => true,
        Some("html" | "htm") => false,
        _ => bail!("--out {}: the name must end in .html or .gif", args.out.display()),
    };
    ensure!(
        is_gif || args.speed.is_none() && args.size.is_none(),
        "--speed and --size are for a GIF; a page has a player"
    );
    let config = context.config(&args.bot.config)?;
    ensure!(config.bot.simulator().is_some(), "{NOT_DRAWN}; `tune eval --game-seed N` plays one of its games");
    let files = args.beside.iter().chain([&args.bot.genome]).map(Option::as_deref);
    let players: Vec<(String, Genome)> =
        files.map(|file| Ok((title(file), config.genome(file)?))).collect::<Result<_>>()?;
    let players: Vec<(&str, &Genome)> = players.iter().map(|(title, genome)| (title.as_str(), genome)).collect();

    let film = |seed| Replay::film(&config, &players, seed, args.ticks.as_ref().unwrap_or(&(0..=u64::MAX)), WEIGHT);
    let replay = match args.game_seed {
        Some(seed) => film(seed)?,
        None => film(typical_seed(context, &config, &players)?)?.typical_of(CANDIDATES),
    };
    let bytes = if is_gif {
        replay.gif(args.size.unwrap_or(USUAL_SIZE), args.speed)?
    } else {
        replay.page(config.source.stem())?.into()
    };
    write_atomically(&args.out, bytes)?;

    let (side, beside) = replay.sides.split_last().context("nobody played")?;
    let written = Written {
        replay: args.out.display().to_string(),
        seed: replay.seed,
        score: side.score(),
        seats: (side.takes.len() > 1).then(|| side.takes.iter().map(|take| take.score).collect()),
        beside: beside.first().map(|side| side.score()),
    };
    context.console.result(&written, || {
        let seats =
            written.seats.as_ref().map(|seats| format!(", the mean of the seats' {seats:?}")).unwrap_or_default();
        let beside = written.beside.map(|score| format!(" (beside it: {score})")).unwrap_or_default();
        format!(
            "score {}{seats}{beside}\nThe game with seed {} is in {}\n",
            written.score, written.seed, written.replay
        )
    })
}

/// What a genome is called above its board.
fn title(file: Option<&Path>) -> String {
    match file {
        None => "Baseline".to_owned(),
        Some(run) if run.is_dir() || run.ends_with("best.toml") => "Tuned".to_owned(),
        Some(file) => file.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
    }
}

fn typical_seed(context: &Context, config: &Config, players: &[(&str, &Genome)]) -> Result<Seed> {
    let deck = config.deck(config.seed.unwrap_or(0), Purpose::Evaluation);
    let games = |genome| (0..CANDIDATES as u64).map(|game| deck.seed(game)).map(move |seed| Task::new(genome, seed));
    let tasks: Vec<Task> = players.iter().flat_map(|player| games(player.1)).collect();
    let mut scores = vec![None; tasks.len()];
    context.pool(config)?.play(tasks.iter().cloned(), None, |index, played| {
        scores[index] = played.score();
        Ok(ControlFlow::Continue(()))
    })?;
    let game = typical(&scores.chunks(CANDIDATES).collect::<Vec<_>>());
    Ok(tasks[game.context("every game failed; `tune eval` shows why")?].seed)
}
