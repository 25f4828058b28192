//! The robocode game, through the binary.
