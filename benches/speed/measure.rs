//! CPU time, which other work on the machine disturbs less than it does the clock.

use std::process::Command;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

/// User and system seconds so far, of this process or of the children that it has waited for.
pub fn cpu_seconds(who: UsageWho) -> f64 {
    let usage = getrusage(who).expect("getrusage fails only on a bad argument");
    (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6
}

/// The work's result and the CPU seconds that this process spent on it.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let before = cpu_seconds(UsageWho::RUSAGE_SELF);
    (std::hint::black_box(work()), cpu_seconds(UsageWho::RUSAGE_SELF) - before)
}

/// A program's standard output, and the CPU seconds that it and its children spent.
pub fn timed_program(command: &mut Command) -> Result<(String, f64)> {
    let before = cpu_seconds(UsageWho::RUSAGE_CHILDREN);
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok((String::from_utf8(output.stdout)?, cpu_seconds(UsageWho::RUSAGE_CHILDREN) - before))
}
