//! Genomes as text for a bot's source or command line.
