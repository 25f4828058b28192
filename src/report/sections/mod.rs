//! What the page says, one question to a file. The templates only lay it out.

pub mod constants;
pub mod next;
pub mod outcome;
pub mod progress;
