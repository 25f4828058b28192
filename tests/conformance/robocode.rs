//! Replays the real engine's robocode traces.
