//! A genome as a file, as arguments, or as constants in a bot's source.

mod definitions;
mod language;
mod literal;
mod names;
mod rewrite;
#[cfg(test)]
mod tests;
mod tokens;

use anyhow::Result;
use language::Language;
pub use rewrite::{Edit, rewrite_files};

use crate::space::{Genome, Space, environment_name};
use crate::text::{shell_line, shell_word};

#[derive(Clone, Copy, Debug, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// A genome file
    #[default]
    Toml,
    /// A genome file
    Json,
    /// What `{params}` gives the bot, quoted for a shell
    Args,
    /// `TUNE_NAME=value` lines, quoted for a shell
    Env,
    /// Constants
    Rust,
    /// Constants, for C or C++
    #[value(alias = "cpp")]
    C,
    /// Constants
    Python,
    /// A class of constants
    Java,
    /// `name, value` lines
    Openbench,
}

/// The genome in this format, ending in a line break. Every value reads back exactly.
pub fn render(format: Format, space: &Space, genome: &Genome) -> Result<String> {
    Ok(match format {
        Format::Toml => toml::to_string(genome)?,
        Format::Json => serde_json::to_string_pretty(genome)? + "\n",
        Format::Args => shell_line(space.arguments(genome)) + "\n",
        Format::Env => space
            .applied(genome)
            .map(|(param, value)| format!("{}={}\n", environment_name(&param.name), shell_word(&value.to_string())))
            .collect(),
        Format::Rust => language::constants(Language::Rust, space, genome),
        Format::C => language::constants(Language::C, space, genome),
        Format::Python => language::constants(Language::Python, space, genome),
        Format::Java => language::constants(Language::Java, space, genome),
        Format::Openbench => genome.iter().map(|(name, value)| format!("{name}, {value}\n")).collect(),
    })
}
