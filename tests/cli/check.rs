//! The check, through the binary.
