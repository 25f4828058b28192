//! Sequential tests of whether a bot became worse.
