//! The search, through the binary.
