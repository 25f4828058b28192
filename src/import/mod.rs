//! Other tuners' parameter files.
