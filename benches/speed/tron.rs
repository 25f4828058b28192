//! Tron: evaluations a second, and a match at equal thinking time.
//!
//! The peer is a bot that speaks the 2010 protocol, thinks for a few milliseconds on every move, and logs
//! "N evals in ..." to standard error after each search. The match is played on the maps in `$TUNE_REFERENCE/tron`.

use std::fs::{self, File};
use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use nix::sys::resource::UsageWho;
use tune::Genome;
use tune::rng::stream;
use tune::sim::find_files;
use tune::sim::tron::{Board, Bot, Direction};
use tune::stats::Estimate;

use crate::measure::{cpu_seconds, timed, timed_program};

/// The positions in each speed test.
const POSITIONS: usize = 100;

pub fn run(peer: Option<&Path>) -> Result<()> {
    let tuned: Genome = toml::from_str(include_str!("../../configs/tuned/tron.toml"))?;
    // As for the peer, only the time limits the search.
    let genome = tuned.with("depth", 64);
    let empty = vec![empty_room(30)?; POSITIONS];
    println!("{:<16}{:>16}{:>16}{:>12}{:>8}", "per second", "territory+edges", "full, in search", "peer", "ratio");
    let time_limit = compare("empty 30x30", &empty, &genome, peer)?;
    for side in [13, 30, 48] {
        compare(&format!("in play {side}x{side}"), &positions_in_play(side, &genome)?, &genome, peer)?;
    }
    match (peer.zip(time_limit), std::env::var_os("TUNE_REFERENCE")) {
        (Some((peer, time_limit)), Some(folder)) => play_match(&genome, peer, time_limit, Path::new(&folder)),
        _ => {
            println!("no match: it needs a peer, and maps in $TUNE_REFERENCE/tron");
            Ok(())
        }
    }
}

/// The peer takes a map's outermost cells for walls.
fn walled(board: &Board, side: usize) -> Result<Board> {
    let rows: String = board.to_string().lines().skip(1).map(|row| format!("#{row}#\n")).collect();
    format!("{0} {0}\n{1}\n{rows}{1}\n", side + 2, "#".repeat(side + 2)).parse()
}

fn empty_room(side: usize) -> Result<Board> {
    walled(&format!("{side} {side}\n1{}{:>side$}", "\n".repeat(side - 1), 2).parse()?, side)
}

/// A position from each of many games on generated maps, at a random move before the players are walled apart.
fn positions_in_play(side: usize, genome: &Genome) -> Result<Vec<Board>> {
    let rng = &mut stream(1u32, "positions", &[]);
    let mut positions = Vec::new();
    while positions.len() < POSITIONS {
        let mut board = walled(&Board::generate(side, side, 0.15, rng), side)?;
        let (mut bot, mut game) = (Bot::new(genome, 10, &board), Vec::new());
        while bot.territories(&board).distance.is_some() {
            game.push(board.clone());
            if board.advance([0, 1].map(|seat| bot.choose(board.seen_from(seat), Direction::North))).is_some() {
                break;
            }
        }
        positions.extend(rand::seq::IteratorRandom::choose(game.into_iter(), rng));
    }
    Ok(positions)
}

/// Full evaluations a second when searching these positions, the search's own work included.
fn search_rate(positions: &[Board], genome: &Genome) -> f64 {
    let mut bot = Bot::new(genome, 2_000, &positions[0]);
    let ((), seconds) = timed(|| positions.iter().for_each(|board| _ = bot.choose(board.clone(), Direction::North)));
    bot.nodes() as f64 / seconds
}

/// Prints a row of the table, and gives the peer's CPU seconds a move.
fn compare(name: &str, positions: &[Board], genome: &Genome, peer: Option<&Path>) -> Result<Option<f64>> {
    const CALLS: usize = 400_000;
    let mut bot = Bot::new(genome, 1, &positions[0]);
    let calls = positions.iter().cycle().take(CALLS);
    let ((), seconds) = timed(|| calls.for_each(|board| _ = black_box(bot.territories(board))));
    let full = search_rate(positions, genome);
    print!("{name:<16}{:>16.0}{full:>16.0}", CALLS as f64 / seconds);
    let Some(peer) = peer else {
        println!();
        return Ok(None);
    };
    let folder = tempfile::tempdir()?;
    let (maps, log) = (folder.path().join("maps"), folder.path().join("log"));
    fs::write(&maps, positions.iter().map(Board::to_string).collect::<String>())?;
    let (_, seconds) = timed_program(Command::new(peer).stdin(File::open(maps)?).stderr(File::create(&log)?))?;
    let evaluations = |line: &str| line.split_once(" evals in ")?.0.parse::<f64>().ok();
    let rate = fs::read_to_string(log)?.lines().filter_map(evaluations).sum::<f64>() / seconds;
    println!("{rate:>12.0}{:>7.1}x", full / rate);
    Ok(Some(seconds / positions.len() as f64))
}

/// Both seats on every map. On each, our budget is the positions that we evaluate in the peer's time for a move.
fn play_match(genome: &Genome, peer: &Path, time_limit: f64, folder: &Path) -> Result<()> {
    let (mut points, mut moves, mut our_seconds) = (Vec::new(), 0, 0.0);
    let peer_before = cpu_seconds(UsageWho::RUSAGE_CHILDREN);
    for path in find_files(folder, "tron/*.txt")? {
        let map: Board = tune::text::read(&path)?.parse()?;
        let nodes = (time_limit * rate_in_play(&map, genome)) as u64;
        for seat in 0..2 {
            let (game, seconds) = timed(|| referee(map.seen_from(seat), Bot::new(genome, nodes, &map), peer));
            let (our_points, length) = game.with_context(|| path.display().to_string())?;
            points.push(our_points);
            moves += length;
            our_seconds += seconds;
        }
    }
    let peer_seconds = cpu_seconds(UsageWho::RUSAGE_CHILDREN) - peer_before;
    let [won, drawn, lost] = [1.0, 0.5, 0.0].map(|result| points.iter().filter(|&&points| points == result).count());
    let Estimate { mean, low, high, .. } = Estimate::of(points.into_iter().map(Some));
    let [mean, low, high] = [mean, low, high].map(|share| 100.0 * share.unwrap_or(f64::NAN));
    println!("match: {won} won, {drawn} drawn, {lost} lost: {mean:.1}% ({low:.1} to {high:.1})");
    let [ours, theirs] = [our_seconds, peer_seconds].map(|seconds| 1e3 * seconds / moves as f64);
    println!("CPU ms a move: limit {:.2}, ours {ours:.2}, peer {theirs:.2}, over {moves} moves", 1e3 * time_limit);
    Ok(())
}

/// Evaluations a second over a quick game of the bot against itself.
fn rate_in_play(map: &Board, genome: &Genome) -> f64 {
    let (mut bot, mut board) = (Bot::new(genome, 100, map), map.clone());
    let mut turn = || board.advance([0, 1].map(|seat| bot.choose(board.seen_from(seat), Direction::North)));
    let ((), seconds) = timed(|| while turn().is_none() {});
    bot.nodes() as f64 / seconds.max(1e-6)
}

/// Plays one game as the first player, and gives our points and the number of moves.
fn referee(mut board: Board, mut bot: Bot, peer: &Path) -> Result<(f64, usize)> {
    let mut child = Command::new(peer).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let mut input = child.stdin.take().context("no pipe to the peer")?;
    let mut answers = BufReader::new(child.stdout.take().context("no pipe from the peer")?).lines();
    let (mut heading, mut moves) = (Direction::North, 0);
    loop {
        // One after the other, since the peer's limit is on the clock.
        heading = bot.choose(board.clone(), heading);
        input.write_all(board.seen_from(1).to_string().as_bytes())?;
        let answer = answers.next().context("the peer stopped")??;
        let Ok(digit @ 1..=4) = answer.trim().parse::<usize>() else { bail!("the peer answered `{answer}`") };
        moves += 1;
        if let Some([points, _]) = board.advance([heading, Direction::ALL[digit - 1]]) {
            drop(input);
            child.wait()?;
            return Ok((points, moves));
        }
    }
}
