//! The tuner's own cost, and how well it uses cores and slots. The bots are this program, started with `mock`.

use std::fs;
use std::io::{BufRead, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use nix::sys::wait::{Id, WaitPidFlag, waitid};
use nix::unistd::Pid;
use tempfile::TempDir;

use crate::measure::timed;

/// A worker that does next to nothing or, with `sleep`, takes from 0.5 to 1.5 s a game.
pub fn mock(sleeps: bool) -> Result<()> {
    let mut output = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        let line = line?;
        let luck = (tune::rng::derive(0, &line, &[]) % 1000) as f64 / 1000.0;
        if sleeps {
            std::thread::sleep(Duration::from_secs_f64(0.5 + luck));
        }
        let value = |text: &str| text.rsplit(':').next()?.trim_end_matches('}').parse::<f64>().ok();
        let loss: f64 = line.split(',').skip(1).take(5).filter_map(value).map(|x| (x - 0.3) * (x - 0.3)).sum();
        writeln!(output, "{}", luck - loss)?;
    }
    Ok(())
}

/// A folder with `bot.toml`, in which `tune` is run.
struct Bench(TempDir);

struct Cost {
    seconds: f64,
    /// Of `tune` itself, without its bots.
    cpu_seconds: f64,
    megabytes: f64,
}

impl Bench {
    fn new(kind: &str, words: &[&str], params: usize) -> Result<Self> {
        let folder = tempfile::tempdir()?;
        let params: String =
            (0..params).map(|index| format!("x{index} = {{ min = 0, max = 1, start = 0.5 }}\n")).collect();
        fs::write(folder.path().join("bot.toml"), format!("seed = 1\n[bot]\n{kind} = {words:?}\n[params]\n{params}"))?;
        Ok(Self(folder))
    }

    fn worker(mode: &str, params: usize) -> Result<Self> {
        Self::new("worker", &[&std::env::current_exe()?.to_string_lossy(), "mock", mode], params)
    }

    /// Reads the costs from /proc, so it needs Linux.
    fn run(&self, arguments: &str) -> Result<Cost> {
        let started = Instant::now();
        let mut command = Command::new(env!("CARGO_BIN_EXE_tune"));
        command.args(shlex::split(arguments).context("bad quotes")?).arg("--quiet").current_dir(self.0.path());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        let pid = child.id();
        let file = move |name: &str| fs::read_to_string(format!("/proc/{pid}/{name}")).unwrap_or_default();
        let memory = std::thread::spawn(move || {
            let peak = || {
                file("status")
                    .lines()
                    .find_map(|line| line.strip_prefix("VmHWM:")?.trim_end_matches("kB").trim().parse().ok())
            };
            std::iter::from_fn(peak).inspect(|_| std::thread::sleep(Duration::from_millis(5))).fold(0.0, f64::max)
                / 1024.0
        });
        waitid(Id::Pid(Pid::from_raw(pid as i32)), WaitPidFlag::WEXITED | WaitPidFlag::WNOWAIT)?;
        let seconds = started.elapsed().as_secs_f64();
        let ticks: f64 = file("stat").split(' ').skip(13).take(2).filter_map(|ticks| ticks.parse::<f64>().ok()).sum();
        let megabytes = memory.join().unwrap_or(f64::NAN);
        ensure!(child.wait()?.success() || arguments.contains("mistake"), "`tune {arguments}` failed");
        Ok(Cost { seconds, cpu_seconds: ticks / 100.0, megabytes })
    }

    fn column(&self, file: &str, name: &str) -> Result<Vec<f64>> {
        let mut reader = csv::Reader::from_path(self.0.path().join(file))?;
        let column = reader.headers()?.iter().position(|header| header == name).context("no such column")?;
        reader.records().map(|row| Ok(row?[column].parse()?)).collect()
    }
}

/// CPU time for each game, with the report and validation included.
pub fn overhead(_peer: Option<&Path>) -> Result<()> {
    for (params, games, settings) in [
        (1, 50_000, ""),
        (10, 50_000, ""),
        (30, 10_000, ""),
        (30, 100_000, ""),
        (30, 100_000, "--set search.population=5000"),
        (300, 10_000, ""),
        (300, 50_000, ""),
    ] {
        let cost = Bench::worker("quick", params)?
            .run(&format!("--config bot.toml --games {games} --validation-games 2 {settings}"))?;
        let each = 1e6 * cost.cpu_seconds / f64::from(games);
        println!(
            "worker, {params:3} parameters, {games:6} games: {each:5.1} µs a game, {:3.0} MB {settings}",
            cost.megabytes
        );
    }
    const GAMES: u32 = 5000;
    let cost = Bench::new("command", &["/bin/echo", "{x0}"], 10)?
        .run(&format!("--config bot.toml --games {GAMES} --validation-games 2"))?;
    let (_, bare) = timed(|| (0..GAMES).for_each(|_| drop(Command::new("/bin/echo").output())));
    let [all, bare] = [cost.cpu_seconds, bare].map(|seconds| 1e6 * seconds / f64::from(GAMES));
    println!("command, 10 parameters: {all:.0} µs a game, {:.0} more than starting the process alone", all - bare);
    Ok(())
}

/// The clock time of each command, on a usual run and on very long and very wide ones.
pub fn commands(_peer: Option<&Path>) -> Result<()> {
    let time = |bench: &Bench, arguments: &str| {
        let cost = bench.run(arguments)?;
        println!("  {:8.3} s {:4.0} MB  tune {arguments}", cost.seconds, cost.megabytes);
        anyhow::Ok(())
    };
    for (params, games) in [(30, 10_000), (30, 1_000_000), (300, 100_000)] {
        println!("{params} parameters");
        let bench = Bench::worker("quick", params)?;
        let (start, extend) =
            (format!("--config bot.toml --out run --games {games}"), format!("resume run --games {}", games + 2000));
        let check = "check --config bot.toml --genome run/best.toml --baseline run/best.toml";
        for arguments in [
            "--help",
            "--config bot.toml --set stop.mistake=1",
            &start,
            &extend,
            "report run",
            "export run",
            "eval --config bot.toml",
            check,
        ] {
            time(&bench, arguments)?;
        }
    }
    Ok(())
}

/// APF games on one core and on two.
pub fn cores(_peer: Option<&Path>) -> Result<()> {
    let bench = Bench(tempfile::tempdir()?);
    bench.run("init apf")?;
    for arguments in ["eval --config apf.toml --games 20000 --seed 1", "--config apf.toml --seed 1"] {
        let [one, two] = [1, 2].map(|jobs| bench.run(&format!("{arguments} --jobs {jobs}")));
        let (one, two) = (one?, two?);
        let ratio = one.seconds / two.seconds;
        println!(
            "tune {arguments}: {:.2} s on one core, {:.2} s on two ({ratio:.2}x), {:.0} MB",
            one.seconds, two.seconds, two.megabytes
        );
    }
    Ok(())
}

/// The share of the time that slots are at work, on four nodes that are all this machine.
pub fn slots(_peer: Option<&Path>) -> Result<()> {
    for (slots, games_a_slot) in [(64, 8), (256, 8), (256, 2)] {
        let (bench, population) = (Bench::worker("sleep", 10)?, slots * games_a_slot);
        let cluster = format!("--jobs {} --set cluster.launchers=[\\'env\\',\\'env\\',\\'env\\',\\'env\\']", slots / 4);
        bench.run(&format!("--config bot.toml --out run --generations 5 --validation-games 2 --set search.population={population} {cluster}"))?;
        // From the end of the first generation to the end of the last.
        let (games, clock) =
            (bench.column("run/generations.csv", "games")?, bench.column("run/generations.csv", "seconds")?);
        let busy: f64 = bench.column("run/games.csv", "seconds")?[games[0] as usize..games[4] as usize].iter().sum();
        println!(
            "{slots} slots, population {population}: {:.1}% in use",
            100.0 * busy / f64::from(slots) / (clock[4] - clock[0])
        );
    }
    Ok(())
}
