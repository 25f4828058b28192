//! The snake game, through the binary.
