//! The examples, at their full budgets.

use std::process::Command;

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
#[ignore = "needs python3"]
fn the_python_worker_is_improved() {
    let result = Sandbox::new().json("--config @/examples/python/pig.toml --seed 1");
    assert!(result["verdict"] == "better" && result["elo"].is_object(), "{result}");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn the_cpp_command_is_improved_and_takes_its_constants_back() {
    let sandbox = Sandbox::new();
    let build = || {
        let mut compiler = Command::new("c++");
        compiler
            .args(["-O2", "-Wall", "-Wextra", "-Werror", "-o", "tour", "tour.cpp"])
            .current_dir(sandbox.path("cpp"));
        assert!(compiler.status().unwrap().success());
    };
    sandbox.copy("examples/cpp");
    build();
    assert_eq!(sandbox.json("--config cpp/tour.toml --seed 1 --out run")["verdict"], "better");
    let tuned = sandbox.json("eval --config cpp/tour.toml --genome run --game-seed 5");
    sandbox.stdout("export run --into cpp/tour.cpp");
    build();
    let alone = Command::new(sandbox.path("cpp/tour")).arg("5").output().unwrap().stdout;
    assert_eq!(serde_json::from_slice::<Value>(&alone).unwrap(), tuned["mean"]);
}

#[test]
#[ignore = "builds the example"]
fn the_rust_simulator_is_improved() {
    let sandbox = Sandbox::new();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args("run --release --example rust -- --config examples/rust/2048.toml --seed 1 --json --out".split(' '));
    let output = cargo.arg(sandbox.path("run")).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(serde_json::from_slice::<Value>(&output.stdout).unwrap()["verdict"], "better");
    assert!(sandbox.lines("run/games.csv") > 5000);
}
