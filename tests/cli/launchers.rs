//! Remote nodes, with launchers that stay on this machine.

use nix::sys::signal::Signal;

use crate::sandbox::{Sandbox, is_alive, signal, wait_until};

/// Two launchers, each a script that is given the command that starts a node.
fn launchers(sandbox: &Sandbox, first: &str, second: &str) -> &'static str {
    sandbox.write("first.sh", first).write("second.sh", second);
    "--jobs 2 --set \"cluster.launchers=['sh first.sh', 'sh second.sh']\""
}

const SOUND: &str = "echo Welcome; exec \"$@\"";

#[test]
fn a_cluster_gives_the_local_result() {
    let sandbox = Sandbox::with_bowl("[ $((seed % 9)) = 0 ] && exit 1");
    sandbox.write("apf.toml", "seed = 1\n[bot]\nsimulator = 'apf'");
    let cluster = launchers(&sandbox, SOUND, SOUND);
    for config in ["bot", "apf"] {
        sandbox.json(&format!("--config {config}.toml --games 300 --out local-{config}"));
        sandbox.json(&format!("--config {config}.toml --games 300 --out far-{config} {cluster}"));
        assert_eq!(sandbox.outcome(&format!("far-{config}")), sandbox.outcome(&format!("local-{config}")));
        let eval = format!("eval --config {config}.toml --games 50");
        assert_eq!(sandbox.json(&format!("{eval} {cluster}")), sandbox.json(&eval));
    }
    sandbox.json(&format!("resume local-bot --games 500 {cluster}"));
    sandbox.json("resume far-bot --games 500 --set cluster.launchers=[]");
    assert_eq!(sandbox.outcome("far-bot"), sandbox.outcome("local-bot"));
}

#[test]
fn the_games_of_a_node_that_dies_or_freezes_go_elsewhere() {
    for (mishap, warning) in [(Signal::SIGKILL, "has died"), (Signal::SIGSTOP, "was silent")] {
        let sandbox = Sandbox::with_bowl(
            "echo $$ >> bots; [ -d far ] && [ \"$FIRST\" ] && [ ! -e hit ] && touch busy && sleep 600",
        );
        let cluster = launchers(
            &sandbox,
            "echo $$ >> nodes; FIRST=1 exec \"$@\"",
            "until [ -e hit ]; do sleep 0.05; done; exec \"$@\"",
        );
        sandbox.json("--config bot.toml --games 300 --out local");
        let mut tune = sandbox.spawn(&format!("--config bot.toml --games 300 --out far {cluster}"));
        wait_until(|| sandbox.path("busy").exists());
        sandbox.write("hit", "");
        signal(sandbox.read("nodes").lines().last().unwrap().parse().unwrap(), mishap);
        assert!(tune.wait().unwrap().success(), "{}", sandbox.read("stderr"));
        assert!(sandbox.read("stderr").contains(warning), "{}", sandbox.read("stderr"));
        assert_eq!(sandbox.outcome("far"), sandbox.outcome("local"));
        wait_until(|| !(sandbox.read("nodes") + &sandbox.read("bots")).lines().any(is_alive));
    }
}

/// A launcher whose node's lines are edited on their way back.
fn editing(pattern: &str, replacement: &str) -> String {
    format!("\"$@\" | while read -r line; do printf '%s\\n' \"$line\" | sed 's/{pattern}/{replacement}/'; done")
}

#[test]
fn nonsense_is_never_a_score() {
    let sandbox = Sandbox::with_bowl("");
    let local = sandbox.json("eval --config bot.toml --games 20");
    for (pattern, replacement) in [("played", "pl@yed"), ("\"first\":", "&77"), ("\"Ok\":[^}]*", "\"Ok\":1e300")] {
        let cluster = launchers(
            &sandbox,
            &editing(pattern, replacement),
            "until [ $(grep -c nonsense stderr) != 0 ]; do sleep 0.05; done; exec \"$@\"",
        );
        assert!(sandbox.spawn(&format!("--config bot.toml --games 20 {cluster}")).wait().unwrap().success());
        assert_eq!(sandbox.json(&format!("eval --config bot.toml --games 20 {cluster}")), local);
    }
}

#[test]
fn another_version_is_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("apf.toml", "[bot]\nsimulator = 'apf'");
    for (pattern, cause) in [("\"version\":\"", "runs tune 9"), ("s version\":\"", "the simulator's version is 9")] {
        let cluster = launchers(&sandbox, &editing(pattern, "&9"), "sleep 600");
        sandbox.refuses(&format!("eval --config apf.toml {cluster}"), &["node `sh first.sh`", cause]);
    }
}

#[test]
fn a_cluster_without_nodes_is_an_error() {
    let sandbox = Sandbox::with_bowl("");
    let cluster = launchers(&sandbox, "echo no route >&2", "exit 1");
    sandbox.refuses(&format!("eval --config bot.toml {cluster}"), &["no route", "no node is left"]);
    sandbox
        .command("eval --config bot.toml --slurm")
        .env_remove("SLURM_JOB_NODELIST")
        .output()
        .map(|output| assert_eq!(output.status.code(), Some(2)))
        .unwrap();
}

#[test]
fn a_population_too_small_for_the_slots_is_named() {
    let output = Sandbox::with_bowl("")
        .command("--config bot.toml --generations 2 --jobs 16 --set search.population=8")
        .output()
        .unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("search.population=128"));
}
