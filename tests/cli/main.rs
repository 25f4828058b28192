//! Tests that drive the real binary.

mod ants;
mod apf;
mod check;
mod export;
mod import;
mod report;
mod robocode;
mod sandbox;
mod search;
mod snake;
mod tron;
