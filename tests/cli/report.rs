//! The report, through the binary.
