//! An empty folder in which to run `tune`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::assert::{Assert, OutputAssertExt};
use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox(TempDir);

impl Sandbox {
    /// The folder's name has a space and an accent, so every test covers such paths.
    pub fn new() -> Self {
        Self(TempDir::with_prefix("tuné test ").unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `tune` with these arguments, split as a shell would. `@/` stands for the project's folder.
    pub fn command(&self, arguments: &str) -> Command {
        let project = concat!(env!("CARGO_MANIFEST_DIR"), "/");
        let mut command = Command::new(env!("CARGO_BIN_EXE_tune"));
        command.args(shlex::split(arguments).unwrap().iter().map(|word| word.replace("@/", project)));
        command.current_dir(self.0.path()).env_remove("GITHUB_STEP_SUMMARY");
        command
    }

    pub fn run(&self, arguments: &str) -> Assert {
        self.command(arguments).assert()
    }

    /// The standard output of a command that must succeed.
    pub fn stdout(&self, arguments: &str) -> String {
        String::from_utf8(self.run(arguments).success().get_output().stdout.clone()).unwrap()
    }

    /// What a command that must succeed prints under `--json`.
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.stdout(&format!("{arguments} --json"))).unwrap()
    }

    /// Asserts that the command is refused with a message holding all of these parts.
    #[track_caller]
    pub fn refuses(&self, arguments: &str, parts: &[&str]) {
        let message = String::from_utf8_lossy(&self.run(arguments).code(2).get_output().stderr).into_owned();
        assert!(parts.iter().all(|part| message.contains(part)), "expected {parts:?} in:\n{message}");
    }
}
