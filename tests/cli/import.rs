//! The import, through the binary.
