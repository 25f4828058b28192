//! `tune init`: shipped configs, new ones, and other tuners' parameter files.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

/// Notes its arguments, and prints a score.
const BOT: &str = "printf '[%s]' \"$@\" > seen; echo ${3:-1}";

fn files_in(folder: &Path) -> impl Iterator<Item = std::path::PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

/// What the bot of `bot.toml` is given for this genome, or for the start values.
fn arguments(sandbox: &Sandbox, genome: &str) -> String {
    let option = if genome.is_empty() { "" } else { "--genome genome.toml" };
    sandbox.write("genome.toml", genome).stdout(&format!("eval --config bot.toml --game-seed 7 {option}"));
    sandbox.read("seen")
}

#[test]
fn every_shipped_config_is_built_in_and_loads_in_an_empty_folder() {
    for path in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("configs")) {
        let (sandbox, name) = (Sandbox::new(), path.file_stem().unwrap().to_str().unwrap());
        sandbox.run(&format!("init {name}")).success().stderr("");
        assert_eq!(sandbox.read(&format!("{name}.toml")), fs::read_to_string(&path).unwrap());
    }
}

#[test]
fn a_new_config_runs_at_once() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT).stdout("init -- sh bot.sh");
    assert_eq!(arguments(&sandbox, ""), "[7][1.0][3]");
    let config = sandbox.read("bot.toml");
    assert!(config.lines().count() < 25);
    sandbox
        .write("bot.toml", config.replace("# weight", "weight").replace("# style", "style").replace("# flee", "flee"));
    assert!(sandbox.json("--config bot.toml --games 300")["params"]["depth"].as_i64() > Some(3));
}

#[test]
fn a_commands_words_arrive_as_typed_and_its_placeholders_become_parameters() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT).stdout(r#"init bot.toml -- sh bot.sh --fear={fear} '{"a":{"b":1}} ${X} "\' {seed}"#);
    assert_eq!(arguments(&sandbox, "fear = 2"), r#"[--fear=2.0][{"a":{"b":1}} ${X} "\][7]"#);
}

#[test]
fn a_referees_command_makes_a_match() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT).stdout("init bot -- sh bot.sh {player1} {player2}");
    assert_eq!(arguments(&sandbox, ""), "[./bot 1.0 3][./bot 1.0 3]");
}

#[test]
fn nothing_is_written_over_or_written_in_vain() {
    let sandbox = Sandbox::new();
    sandbox.write("apf.toml", "mine").refuses("init apf", &["apf.toml exists already"]);
    sandbox.refuses("init apf -- ./bot", &["apf.toml exists already"]);
    sandbox.refuses("init trn", &["tron", "tune init trn -- ./bot"]);
    sandbox
        .write("p.txt", "A, int, 1, 0, 4, 1, 1\nB, int, 9, 0, 4, 1, 1")
        .refuses("init --from p.txt", &["p.txt: line 2"]);
    assert_eq!((sandbox.read("apf.toml").as_str(), files_in(&sandbox.path("")).count()), ("mine", 2));
}

#[test]
fn imported_names_switches_and_conditions_reach_the_bot() {
    let irace = "plan \"--\" c (a, b)\r\nw.max \"-w \" i,log (1, 64) | plan == \"b\"\r\nlevel \"-l=\" o (1, 0.5)\r\n\
        on \"\" c (yes) | plan %in% c(\"a\")\r\n[forbidden]\r\nplan == \"b\" & level == 1\r\n";
    let weather = r#"{"it's \"x\"": {"value": 50, "min_value": 0, "max_value": 100, "step": 10}}"#;
    for (file, genome, expected) in [
        ("Move Overhead, int, 6.0, 1.0, 9.0, 0.5, 0.002\nB, float, 1e-7, 0, 1, 0.1, 0.002", "", "[6][1e-7]"),
        ("Wall[0][1],  -6, -100, 100, 10, 0.002", "", "[-6]"),
        (weather, "", "[50]"),
        (irace, "plan = 'a'\nlevel = 0.5", "[--a][-l=0.5][yes]"),
        (irace, "plan = 'b'\nlevel = 0.5\n'w.max' = 4", "[--b][-w][4][-l=0.5]"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("bot.sh", "printf '[%s]' \"$@\" > seen; echo 1").write("params", file);
        sandbox.stdout("init bot --from params -- sh bot.sh {params}");
        assert_eq!(arguments(&sandbox, genome), expected);
        assert_eq!(sandbox.read("bot.toml").contains("level == 1"), file == irace);
    }
}

#[test]
fn a_clop_script_is_called_as_clop_would() {
    let sandbox = Sandbox::new();
    sandbox.write("play.sh", "printf '[%s]' \"$@\" > seen; echo W");
    sandbox.write("a.clop", "Script sh play.sh\nGammaParameter c 0.1 10").stdout("init --from a.clop");
    assert_eq!(arguments(&sandbox, "c = 2"), "[local][7][c][2.0]");
}

#[test]
fn a_chess_runners_first_engine_gets_the_options() {
    let sandbox = Sandbox::new();
    sandbox.write("fastchess", "#!/bin/sh\nprintf '[%s]' \"$@\" > seen; echo 'Games: 2, Wins: 1, Losses: 0, Draws: 1'");
    fs::set_permissions(sandbox.path("fastchess"), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let engines = "-engine cmd=./engine name=tuned -engine cmd=./engine name=plain -each tc=1+0.01";
    sandbox
        .write("spsa", "Razor, int, 6, 1, 9, 1, 0.002")
        .stdout(&format!("init --from spsa -- ./fastchess {engines}"));
    let expected = engines.replace("tuned", "tuned option.Razor=6").replace(' ', "][");
    assert_eq!(arguments(&sandbox, ""), format!("[{expected}][-srand][7]"));
    assert!(sandbox.read("bot.toml").lines().all(|line| line.len() <= 120));
}

#[test]
#[ignore = "needs real parameter files in $TUNE_REFERENCE/parameter-files"]
fn real_parameter_files_can_be_tuned() {
    let folder = Path::new(&std::env::var_os("TUNE_REFERENCE").unwrap()).join("parameter-files");
    let files: Vec<_> = files_in(&folder).filter(|path| path.extension().is_none_or(|ending| ending != "md")).collect();
    assert!(!files.is_empty());
    for path in files {
        let sandbox = Sandbox::new();
        sandbox.write("params", fs::read(path).unwrap()).stdout("init --from params -- sh -c 'echo 1' {params}");
        assert_eq!(sandbox.json("--config bot.toml --games 400")["failures"], 0);
    }
}
