//! Files that earlier releases wrote. They are never edited: every later release must open them whole.

use crate::sandbox::Sandbox;

fn format_1() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/stored/1/.");
    sandbox
}

#[test]
fn runs_of_format_1_are_read_resumed_and_extended() {
    for run in ["finished", "interrupted", "classic"] {
        let sandbox = format_1();
        let log = sandbox.read(&format!("{run}/generations.csv"));
        assert_eq!(sandbox.stdout(&format!("export {run}")), sandbox.read(&format!("{run}/best.toml")));
        sandbox.stdout(&format!("report {run}"));
        let result = sandbox.json(&format!("resume {run} --games 400"));
        assert!(result["verdict"] == "better" && result["search_games"].as_u64() > Some(300), "{result}");
        assert!(sandbox.read(&format!("{run}/generations.csv")).starts_with(&log));
    }
}

#[test]
fn a_finished_run_of_format_1_gives_its_result() {
    let sandbox = format_1();
    let stored: serde_json::Value = serde_json::from_str(&sandbox.read("finished/result.json")).unwrap();
    let result = sandbox.json("resume finished");
    assert!(stored.as_object().unwrap().iter().all(|(key, value)| result[key] == *value), "{result}");
}

#[test]
fn a_baseline_and_a_genome_of_format_1_are_read() {
    let sandbox = format_1();
    let check = sandbox.json("check --config bot.toml --genome finished/best.toml --baseline baseline.toml");
    assert!(check["verdict"] == "pass" && check["gain"]["low"].as_f64() > Some(0.0), "{check}");
}
