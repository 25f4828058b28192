//! The apf game, through the binary.
