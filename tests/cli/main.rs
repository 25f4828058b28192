//! Tests that drive the real binary.

mod ants;
mod apf;
mod bots;
mod check;
mod config;
mod contract;
mod docs;
mod examples;
mod export;
mod import;
mod launchers;
mod matches;
mod mocks;
mod report;
mod robocode;
mod runs;
mod sandbox;
mod scores;
mod search;
mod snake;
mod stored;
mod tron;
