//! Replays the real engine's ants traces.
