//! A real Slurm of two nodes: `cargo test --release --test cluster -- --ignored`, as root, with Slurm installed.
//! It runs in namespaces of its own, where loopback is the only network, and all of it ends with the test.
#![cfg(target_os = "linux")]

#[path = "cli/sandbox.rs"]
#[expect(dead_code, reason = "the other tests use the rest")]
mod sandbox;

use std::fs;
use std::process::{Child, Command, Stdio};

use nix::sys::signal::Signal;
use sandbox::{Sandbox, is_alive, signal, wait_until};

const TUNE: &str = env!("CARGO_BIN_EXE_tune");
const INSIDE: &str = "TUNE_TEST_IN_NAMESPACE";

/// A worker that says which node it is on and which `tune` started it.
const BOT: &str = "echo $SLURMD_NODENAME $PPID $$ >> workers
while read seed x; do sleep 0.01; echo $(( seed % 50 - (x - 70) * (x - 70) )); done";
const CONFIG: &str = "seed = 1
[bot]
worker = ['sh', 'bot.sh']
request = '{seed} {x}'
[params]
x = { type = 'int', min = 0, max = 100, start = 10 }
[stop]
games = 1500";

#[test]
#[ignore = "needs root and Slurm"]
fn slurm_gives_the_local_result_whatever_befalls_its_nodes() {
    if std::env::var_os(INSIDE).is_none() {
        let mut unshare = Command::new("unshare");
        unshare.args(["-n", "-m", "-u", "-p", "-f", "--kill-child", "--mount-proc"]);
        // The shell is the namespace's first process, and reaps its orphans.
        unshare.args(["sh", "-c", "\"$0\" --ignored --nocapture; exit $?"]).arg(std::env::current_exe().unwrap());
        return assert!(unshare.env(INSIDE, "1").status().unwrap().success());
    }
    let slurm = Slurm::start();
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT).write("bot.toml", CONFIG).write("apf.toml", "seed = 1\n[bot]\nsimulator = 'apf'");
    sandbox.json("--config bot.toml --out local --jobs 8");
    fs::remove_file(sandbox.path("workers")).unwrap();

    let mut run = slurm.allocate(&sandbox, &format!("'{TUNE}' --config bot.toml --out far --slurm 2> messages"));
    let node = |name: &str| {
        let workers = fs::read_to_string(sandbox.path("workers")).ok()?;
        workers.lines().rev().find_map(|line| line.strip_prefix(name)?.split_whitespace().next()?.parse::<u32>().ok())
    };
    wait_until(|| sandbox.lines("far/games.csv") > 200 && node("n1").is_some() && node("n2").is_some());
    signal(node("n1").unwrap(), Signal::SIGKILL);
    wait_until(|| sandbox.lines("far/games.csv") > 500);
    signal(node("n2").unwrap(), Signal::SIGSTOP);
    assert!(run.wait().unwrap().success(), "{}", sandbox.read("messages"));
    let messages = sandbox.read("messages");
    assert!(messages.contains("node `n1` has died") && messages.contains("node `n2` was silent"), "{messages}");
    assert_eq!(sandbox.outcome("far"), sandbox.outcome("local"));
    wait_until(|| !sandbox.read("workers").lines().flat_map(|line| line.split(' ').skip(1)).any(is_alive));

    sandbox.json("--config apf.toml --games 500 --out apf-local");
    let local_eval = sandbox.stdout("eval --config apf.toml --games 300");
    let script = format!(
        "'{TUNE}' --config apf.toml --games 500 --out apf-far --slurm && '{TUNE}' eval --config apf.toml --games 300 --slurm > eval \
         && '{TUNE}' check --config apf.toml --baseline apf-far/best.toml --slurm"
    );
    assert!(slurm.allocate(&sandbox, &script).wait().unwrap().success());
    assert_eq!((sandbox.outcome("apf-far"), sandbox.read("eval")), (sandbox.outcome("apf-local"), local_eval));

    the_documented_job_survives_a_time_limit(&slurm, &sandbox);
}

/// Sends the job the signal that Slurm sends ahead of its time limit.
fn the_documented_job_survives_a_time_limit(slurm: &Slurm, sandbox: &Sandbox) {
    let job = include_str!("../docs/cluster.md").split("```bash\n").nth(1).unwrap().split("```").next().unwrap();
    sandbox.write("job.sh", job);
    let mut sbatch = slurm.command("sbatch", sandbox);
    let id = sbatch.args(["--parsable", "--nodes=2", "job.sh"]).output().unwrap().stdout;
    let id = String::from_utf8(id).unwrap().trim().to_owned();
    let run = format!("runs/job-{id}");
    wait_until(|| sandbox.lines(&format!("{run}/games.csv")) > 200);
    assert!(slurm.command("scancel", sandbox).args(["--batch", "--signal=USR1", &id]).status().unwrap().success());
    wait_until(|| sandbox.path(&format!("{run}/report.html")).exists());
    assert!(sandbox.read(&format!("slurm-{id}.out")).contains("interrupted and saved"));
    assert_eq!(sandbox.outcome(&run), sandbox.outcome("local"));
}

struct Slurm {
    folder: tempfile::TempDir,
    _daemons: Vec<Child>,
}

impl Slurm {
    fn start() -> Self {
        // Without a second address Slurm cannot resolve localhost.
        let network = "ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost";
        assert!(Command::new("sh").args(["-c", network]).status().unwrap().success());
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().display();
        let node = |n| format!("NodeName=n{n} NodeHostname=localhost NodeAddr=127.0.0.1 Port=1682{n} CPUs=2\n");
        // A requeued job waits for its credential to expire, by default for two minutes.
        let settings = format!(
            "ClusterName=test SlurmctldHost=localhost(127.0.0.1) SlurmctldPort=16817 \
             CommunicationParameters=NoCtldInAddrAny,NoInAddrAny AuthType=auth/none CredType=cred/none \
             SlurmUser=root SlurmdUser=root StateSaveLocation={path}/state SlurmdSpoolDir={path}/spool-%n \
             SlurmctldPidFile={path}/ctld.pid SlurmdPidFile={path}/%n.pid ProctrackType=proctrack/linuxproc \
             TaskPlugin=task/none JobAcctGatherType=jobacct_gather/none MpiDefault=none MailProg=/bin/true \
             SelectType=select/cons_tres SelectTypeParameters=CR_CPU SlurmdParameters=config_overrides \
             ReturnToService=2 SchedulerParameters=sched_interval=1,batch_sched_delay=0 AuthInfo=cred_expire=10 "
        );
        let partition = "PartitionName=p Nodes=n1,n2 Default=YES State=UP\n";
        let conf = folder.path().join("slurm.conf");
        fs::write(&conf, settings.replace(' ', "\n") + &node(1) + &node(2) + partition).unwrap();
        let daemons = [&["slurmctld", "-D"][..], &["slurmd", "-D", "-N", "n1"], &["slurmd", "-D", "-N", "n2"]];
        let start = |words: &[&str]| {
            let mut daemon = Command::new(words[0]);
            daemon
                .args(&words[1..])
                .env("SLURM_CONF", &conf)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap()
        };
        Self { _daemons: daemons.map(start).into(), folder }
    }

    fn command(&self, program: &str, sandbox: &Sandbox) -> Command {
        let path =
            format!("{}:{}", std::path::Path::new(TUNE).parent().unwrap().display(), std::env::var("PATH").unwrap());
        let mut command = Command::new(program);
        command
            .env("SLURM_CONF", self.folder.path().join("slurm.conf"))
            .env("PATH", path)
            .current_dir(sandbox.path(""));
        command
    }

    /// Runs a shell line in an allocation of both nodes.
    fn allocate(&self, sandbox: &Sandbox, line: &str) -> Child {
        self.command("salloc", sandbox).args(["-N2", "--exclusive", "--no-kill", "sh", "-c", line]).spawn().unwrap()
    }
}
