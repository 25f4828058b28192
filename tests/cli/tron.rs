//! The tron game, through the binary.
