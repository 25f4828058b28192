//! The `[match]` table.

use anyhow::{Context, Result, bail};

use super::Source;
use super::file::{MatchTable, Words};
use super::genomes::Genomes;
use super::program::Templates;
use crate::eval::Opponent;
use crate::eval::program::MAX_SEATS;
use crate::sim::Simulator;
use crate::space::Genome;
use crate::text::{KeyError, suggest};

/// How many play, or 0 if the games are not matches.
pub fn seats(table: Option<&MatchTable>, simulator: Option<&dyn Simulator>) -> Result<usize> {
    let fault = |key: &str, message: &str| Err(KeyError::at(&["match", key], message));
    match (table, simulator.map(Simulator::seats)) {
        (None, None | Some(0 | 1)) => Ok(0),
        (Some(_), Some(0 | 1)) => Err(KeyError::at(&["match"], "this simulator's games are not matches")),
        (Some(MatchTable { player: Some(_), .. }), Some(_)) => fault("player", "a simulator has its own player"),
        (Some(&MatchTable { seats: Some(given), .. }), Some(seats)) if given != seats => {
            fault("seats", &format!("with these `[bot.options]` the game has {seats} seats"))
        }
        (_, Some(seats)) => Ok(seats),
        (Some(table), None) => match table.seats.unwrap_or(2) {
            seats @ 2..=MAX_SEATS => Ok(seats),
            _ => fault("seats", &format!("expected from 2 to {MAX_SEATS}")),
        },
    }
}

/// What the names in `match.opponents` can stand for.
pub struct Roster<'a> {
    pub genomes: &'a Genomes<'a>,
    pub baseline: Option<&'a Genome>,
    pub simulator: Option<&'a dyn Simulator>,
    pub templates: &'a Templates<'a>,
}

impl Roster<'_> {
    pub fn opponents(&self, listed: Option<&[Words]>, source: &mut Source) -> Result<Vec<Opponent>> {
        let start = self.genomes.start().map(|_| "start");
        let usual = self.built_in().iter().copied().chain(start).chain(["champions"]);
        let usual: Vec<Words> = usual.map(|name| Words::Line(name.to_owned())).collect();
        if listed.is_some_and(<[_]>::is_empty) {
            return Err(KeyError::at(&["match", "opponents"], "name at least one opponent"));
        }
        let read = |(index, entry): (usize, &Words)| {
            self.opponent(entry, source)
                .map_err(|error| KeyError::at(&["match", "opponents", &index.to_string()], error))
        };
        listed.unwrap_or(&usual).iter().enumerate().map(read).collect()
    }

    fn built_in(&self) -> &'static [&'static str] {
        self.simulator.map_or(&[], Simulator::opponents)
    }

    fn opponent(&self, entry: &Words, source: &mut Source) -> Result<Opponent> {
        let name = if let Words::Line(name) = entry { name.as_str() } else { "" };
        let advice = || suggest(name, self.built_in().iter().copied().chain(["start", "champions"]));
        let space = self.genomes.space;
        let is_one_word = !name.contains(char::is_whitespace);
        let is_genome_file = [".toml", ".json"].iter().any(|suffix| name.to_lowercase().ends_with(suffix))
            && (is_one_word || source.file(name).is_ok());
        Ok(match name {
            "start" => {
                Opponent::Genome(self.genomes.start().context("\"start\" needs a start value for every parameter")?)
            }
            "champions" => Opponent::Champion(
                self.baseline.cloned().unwrap_or_else(|| space.decode(&vec![0.5; space.genes().len()])),
            ),
            _ if is_genome_file => Opponent::Genome(self.genomes.parse(name, source.file(name)?)?),
            _ if self.built_in().contains(&name) => Opponent::BuiltIn(name.to_owned()),
            "" if self.simulator.is_some() => bail!("a simulator cannot play a command"),
            // A misspelt name must not pass for a command, which would lose every game.
            _ if self.simulator.is_some()
                || !name.is_empty() && is_one_word && !name.contains(std::path::is_separator) =>
            {
                bail!("unknown opponent `{name}` (write a command as a list); {}", advice())
            }
            _ => Opponent::Command(self.templates.for_players().words(entry)?),
        })
    }
}
