//! The ants game, through the binary.
