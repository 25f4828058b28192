//! Results on standard output; messages and progress on standard error.

use std::io::{ErrorKind, IsTerminal, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde::Serialize;

use crate::text::rough_time;

const BAR_STEPS: u64 = 1000;

#[derive(Clone)]
pub struct Console {
    pub json: bool,
    quiet: bool,
    bar: ProgressBar,
}

impl Console {
    pub fn new(json: bool, quiet: bool) -> Self {
        let style = ProgressStyle::with_template("{bar:20.cyan/dim} {percent:>3}%  {wide_msg}").expect("it is valid");
        let target = if quiet { ProgressDrawTarget::hidden() } else { ProgressDrawTarget::stderr() };
        Self { json, quiet, bar: ProgressBar::with_draw_target(Some(BAR_STEPS), target).with_style(style) }
    }

    /// Prints the result: as JSON if that was asked for, else as this text.
    pub fn result(&self, value: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
        self.print(&if self.json { serde_json::to_string_pretty(value)? + "\n" } else { text() })
    }

    /// Writes to standard output. A reader that has left is no error.
    pub fn print(&self, text: &str) -> Result<()> {
        self.bar.finish_and_clear();
        let mut output = std::io::stdout().lock();
        match output.write_all(text.as_bytes()).and_then(|()| output.flush()) {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            written => written.context("cannot write to standard output"),
        }
    }

    /// A message that `--quiet` leaves out.
    pub fn tell(&self, message: &str) {
        if !self.quiet {
            self.alert(message);
        }
    }

    pub fn warn(&self, message: &str) {
        self.alert(&format!("warning: {message}"));
    }

    /// The last message, which takes the bar's place.
    pub fn conclude(&self, message: &str) {
        self.bar.finish_and_clear();
        self.alert(message);
    }

    fn alert(&self, message: &str) {
        // A run must outlive its terminal.
        self.bar.suspend(|| std::io::stderr().write_all(format!("{message}\n").as_bytes()).ok());
    }

    pub fn progress(&self) -> Progress {
        let (now, on_terminal) = (Instant::now(), std::io::stderr().is_terminal());
        let first_wait = if on_terminal { Duration::ZERO } else { Duration::from_secs(2) };
        Progress { console: self.clone(), on_terminal, started: now, first: None, next: now + first_wait }
    }
}

/// A bar with the time left or, off a terminal, a plain line now and then.
pub struct Progress {
    console: Console,
    on_terminal: bool,
    started: Instant,
    /// When the first share was seen, and what it was.
    first: Option<(Instant, f64)>,
    next: Instant,
}

impl Progress {
    pub fn show(&mut self, share: f64, status: impl FnOnce() -> String) {
        let now = Instant::now();
        let (since, first_share) = *self.first.get_or_insert((now, share));
        if now < self.next || self.console.quiet {
            return;
        }
        let mut message = status();
        if share > first_share {
            let left = (now - since).as_secs_f64() * (1.0 - share) / (share - first_share);
            message = format!("{} left, {message}", rough_time(left.max(1.0)));
        }
        if self.on_terminal {
            self.console.bar.set_position((share * BAR_STEPS as f64) as u64);
            self.console.bar.set_message(message);
            self.next = now + Duration::from_millis(100);
        } else {
            self.console.tell(&format!("{:.0}%, {message}", 100.0 * share));
            self.next = now + ((now - self.started) / 4).clamp(Duration::from_secs(5), Duration::from_mins(5));
        }
    }
}
