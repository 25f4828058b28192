//! An empty folder in which to run `tune`.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use assert_cmd::assert::{Assert, OutputAssertExt};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::Value;
use tempfile::TempDir;

pub type Row = std::collections::BTreeMap<String, String>;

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

    /// Copies in a folder of the project.
    pub fn copy(&self, folder: &str) -> &Self {
        let source = format!("{}/{folder}", env!("CARGO_MANIFEST_DIR"));
        assert!(Command::new("cp").arg("-R").arg(source).arg(self.0.path()).status().unwrap().success());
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

    /// Starts `tune` in the background, with its standard error in the file `stderr`.
    pub fn spawn(&self, arguments: &str) -> Child {
        let stderr = fs::File::create(self.path("stderr")).unwrap();
        self.command(arguments).stdout(Stdio::null()).stderr(stderr).spawn().unwrap()
    }

    /// The rows of a CSV file, each by column name.
    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_path(self.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
    }

    /// How many lines a file has, if it exists yet.
    pub fn lines(&self, name: &str) -> usize {
        fs::read_to_string(self.path(name)).map_or(0, |text| text.lines().count())
    }

    /// What a run came to, less its name and its times.
    pub fn outcome(&self, run: &str) -> (Value, Vec<Row>) {
        let mut result: Value = serde_json::from_str(&self.read(&format!("{run}/result.json"))).unwrap();
        result["run"].take();
        let mut log = self.rows(&format!("{run}/generations.csv"));
        log.iter_mut().for_each(|row| drop(row.remove("seconds")));
        (result, log)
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

/// Waits until the condition holds. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(mut condition: impl FnMut() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "the condition never came to hold");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn signal(pid: u32, signal: Signal) {
    kill(Pid::from_raw(pid as i32), signal).unwrap();
}

/// Whether the process exists and is more than a zombie.
pub fn is_alive(pid: &str) -> bool {
    match fs::read_to_string(format!("/proc/{pid}/stat")) {
        Ok(status) => !status.contains(") Z "),
        Err(_) => kill(Pid::from_raw(pid.parse().unwrap()), None).is_ok(),
    }
}
