//! A program's output, line by line.

use tokio::io::{AsyncRead, AsyncReadExt};

/// How much of a stream's end is kept for a failure's log.
const TAIL_BYTES: usize = 1500;

/// A stream read as lines, in bounded memory. A call that is cancelled loses nothing.
pub struct Lines<R> {
    stream: Option<R>,
    /// Up to `unread`, lines that were handed out, of which only a tail is kept.
    buffer: Vec<u8>,
    unread: usize,
    /// No line ends between `unread` and here.
    searched: usize,
    longest: usize,
}

impl<R: AsyncRead + Unpin> Lines<R> {
    pub fn new(stream: R, longest: usize) -> Self {
        Self { stream: Some(stream), buffer: Vec::new(), unread: 0, searched: 0, longest }
    }

    /// The next line that is not blank, trimmed; `None` at the end of the stream.
    pub async fn next(&mut self) -> Option<String> {
        loop {
            if let Some(line) = self.buffered() {
                return Some(line);
            }
            let stream = self.stream.as_mut()?;
            if self.buffer.len() - self.unread > 2 * self.longest {
                self.unread = self.buffer.len() - self.longest;
            }
            let stale = self.unread.saturating_sub(TAIL_BYTES);
            self.buffer.drain(..stale);
            (self.unread, self.searched) = (self.unread - stale, self.searched - stale);
            self.buffer.reserve(16 << 10);
            if !matches!(stream.read_buf(&mut self.buffer).await, Ok(1..)) {
                self.stream = None;
                self.buffer.push(b'\n');
            }
        }
    }

    /// The next line, if it has already arrived.
    pub fn buffered(&mut self) -> Option<String> {
        while let Some(length) = self.buffer[self.searched..].iter().position(|&byte| byte == b'\n') {
            let line = String::from_utf8_lossy(&self.buffer[self.unread..self.searched + length]);
            let line = line.trim_start_matches('\u{feff}').trim();
            self.searched += length + 1;
            self.unread = self.searched;
            if !line.is_empty() {
                return Some(line.to_owned());
            }
        }
        self.searched = self.buffer.len();
        None
    }

    pub async fn for_each(&mut self, mut take: impl FnMut(String)) {
        while let Some(line) = self.next().await {
            take(line);
        }
    }

    /// Leaves what was read so far out of the tail.
    pub fn forget(&mut self) {
        self.buffer.drain(..self.unread);
        (self.unread, self.searched) = (0, self.searched - self.unread);
    }

    pub fn tail(&self) -> String {
        printable(&String::from_utf8_lossy(&self.buffer[self.buffer.len().saturating_sub(TAIL_BYTES)..]))
    }
}

/// Text without the control characters by which it could take over a terminal.
pub fn printable(text: &str) -> String {
    text.chars().filter(|&c| !c.is_control() || c == '\n' || c == '\t').collect()
}
