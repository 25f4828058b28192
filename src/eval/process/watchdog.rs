//! Finds and kills descendants by the mark in their environment.

use std::io::{self, Read};
use std::process::Stdio;
use std::sync::LazyLock;
use std::time::SystemTime;

use anyhow::{Context, Result};

/// The name of the marking variable. It is this process's own, as one `tune` may run inside another.
pub static MARK: LazyLock<String> = LazyLock::new(|| {
    format!("TUNED_BY_{}_{}", std::process::id(), SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos())
});

/// Kills every process whose environment holds this text, along with the group that it leads.
pub fn kill_marked(mark: &str) {
    #[cfg(target_os = "linux")]
    {
        use nix::sys::signal::{Signal::SIGKILL, kill, killpg};
        let marked = |entry: io::Result<std::fs::DirEntry>| {
            let entry = entry.ok()?;
            let pid = nix::unistd::Pid::from_raw(entry.file_name().to_str()?.parse().ok()?);
            String::from_utf8_lossy(&std::fs::read(entry.path().join("environ")).ok()?).contains(mark).then_some(pid)
        };
        // A process may fork while the list is read, so it is read until it is clean.
        for _ in 0..20 {
            let pids: Vec<_> = std::fs::read_dir("/proc").into_iter().flatten().filter_map(marked).collect();
            if pids.is_empty() {
                break;
            }
            pids.into_iter().for_each(|pid| _ = (killpg(pid, SIGKILL), kill(pid, SIGKILL)));
        }
    }
}

/// A second process that kills all marked ones when this one is gone, even by `kill -9`.
pub struct Watchdog(std::process::Child);

impl Watchdog {
    pub(crate) fn start() -> Result<Self> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.args(["watchdog", &MARK]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        #[cfg(unix)]
        {
            use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, setrlimit};
            std::os::unix::process::CommandExt::process_group(&mut command, 0);
            // Each slot takes four descriptors, and the usual soft limit is 1,024.
            let (soft, hard) = getrlimit(RLIMIT_NOFILE)?;
            setrlimit(RLIMIT_NOFILE, hard.min(20_000).max(soft), hard).ok();
        }
        Ok(Self(command.spawn().context("cannot start the watchdog")?))
    }

    /// The watchdog's own work.
    pub fn watch(mark: &str) -> Result<()> {
        anyhow::ensure!(mark.starts_with("TUNED_BY_"), "only tune itself starts a watchdog");
        io::stdin().read_to_end(&mut Vec::new())?;
        kill_marked(&format!("{mark}="));
        Ok(())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // This closes its input first.
        self.0.wait().ok();
    }
}
