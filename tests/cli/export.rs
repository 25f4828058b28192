//! The export, through the binary.
