//! Text with placeholders.

use std::fmt::Write;

use anyhow::{Result, bail, ensure};

use crate::rng::Seed;
use crate::space::{Genome, Space};
use crate::text::{shell_line, suggest};

/// The most players in a match between programs.
pub const MAX_SEATS: usize = 4;

/// The placeholders that are not parameters.
pub const PLACEHOLDERS: [(&str, Part); 4 + MAX_SEATS] = [
    ("seed", Part::Seed),
    ("params", Part::Params),
    ("input", Part::Input),
    ("file", Part::File),
    ("player1", Part::Player(0)),
    ("player2", Part::Player(1)),
    ("player3", Part::Player(2)),
    ("player4", Part::Player(3)),
];

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    Text(String),
    Param(usize),
    Params,
    Seed,
    Input,
    File,
    Player(usize),
}

#[derive(Clone, Debug)]
pub struct Template(Vec<Part>);

/// What the placeholders stand for in one game.
#[derive(Clone, Copy)]
pub struct Filling<'a> {
    pub space: &'a Space,
    pub genome: &'a Genome,
    pub seed: Seed,
    pub input: &'a str,
    pub file: &'a str,
    pub players: &'a [String],
}

impl Template {
    pub fn parse(mut text: &str, space: &Space) -> Result<Self> {
        const LITERAL: &str = "write `{{` and `}}` for literal braces";
        let mut parts = Vec::new();
        while let Some(brace) = text.find(['{', '}']) {
            let (before, rest) = text.split_at(brace);
            if rest.starts_with("{{") || rest.starts_with("}}") {
                parts.push(Part::Text(text[..=brace].to_owned()));
                text = &rest[2..];
                continue;
            }
            let inside = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
            let Some((name, after)) = inside.filter(|(name, _)| !name.contains(['{', '\n'])) else {
                bail!("a brace stands alone at `{}`; {LITERAL}", rest.lines().next().unwrap_or(rest));
            };
            let fixed = PLACEHOLDERS.iter().find(|known| known.0 == name).map(|known| known.1.clone());
            let Some(part) = fixed.or_else(|| space.index_of(name).map(Part::Param)) else {
                let params = space.params().iter().map(|param| param.name.as_str());
                let advice = suggest(name, params.chain(PLACEHOLDERS.map(|known| known.0)));
                bail!("unknown placeholder `{{{name}}}` ({LITERAL}); {advice}");
            };
            parts.extend([Part::Text(before.to_owned()), part]);
            text = after;
        }
        ensure!(!text.contains('\0'), "the text holds a NUL character");
        parts.push(Part::Text(text.to_owned()));
        parts.retain(|part| !matches!(part, Part::Text(text) if text.is_empty()));
        Ok(Self(parts))
    }

    pub fn parts(&self) -> &[Part] {
        &self.0
    }

    /// The text, if it has no placeholders.
    pub fn literal(&self) -> Option<String> {
        self.0.iter().map(|part| if let Part::Text(text) = part { Some(text.as_str()) } else { None }).collect()
    }

    pub fn fill(&self, filling: Filling) -> String {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Text(literal) => text.push_str(literal),
                Part::Param(index) => _ = write!(text, "{}", filling.genome.values()[*index]),
                Part::Params => text.push_str(&shell_line(filling.space.arguments(filling.genome))),
                Part::Seed => _ = write!(text, "{}", filling.seed),
                Part::Input => text.push_str(filling.input),
                Part::File => text.push_str(filling.file),
                Part::Player(seat) => text.push_str(&filling.players[*seat]),
            }
        }
        text
    }
}

/// A command's words. `{params}` as a whole word becomes several.
pub fn fill_words(words: &[Template], filling: Filling) -> Vec<String> {
    let fill = |word: &Template| match word.parts() {
        [Part::Params] => filling.space.arguments(filling.genome),
        _ => vec![word.fill(filling)],
    };
    words.iter().flat_map(fill).collect()
}
