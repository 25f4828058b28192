//! TOML in, checked types out.

mod file;
mod fingerprint;
mod genomes;
mod matchup;
mod params;
mod program;
mod source;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result};
use file::{BotTable, File, ValidationTable};
pub use file::{Stop, Time, schema};
pub use fingerprint::program_files;
use genomes::Genomes;
use params::Declared;
use program::Templates;
pub use source::{Source, parse_override};

use crate::eval::{Bot, Deck, Engine, Matchup, Purpose, Rules};
use crate::search::Settings;
use crate::sim::{Open, Options, Simulator};
use crate::space::{Genome, Goal, Space};
use crate::text::{self, KeyError, parse_table, suggest};

/// The simulators that a config may name.
pub type Registry = [(&'static str, Open)];

/// The most games for `tune eval` or `tune check`.
pub const MAX_REPORTED_GAMES: u64 = 10_000_000;
/// Their scores are kept in the checkpoint.
const MAX_VALIDATION_GAMES: u64 = 1_000_000;
/// The most games or generations in a search.
const MAX_SEARCH_GAMES: u64 = 1_000_000_000;
const DEFAULT_GAMES: u64 = 10_000;

pub struct Config {
    pub source: Source,
    pub seed: Option<u64>,
    pub bot: Arc<Bot>,
    /// The name of the simulator, if the bot is one.
    pub simulator: Option<String>,
    pub goal: Goal,
    pub search: Settings,
    pub stop: Stop,
    pub validation_games: Option<u64>,
    /// What plays when no genome is named, and what the answer is compared with.
    pub baseline: Option<Genome>,
    pub launchers: Vec<Vec<String>>,
    /// How many input files are kept back for validation.
    kept_back: usize,
    declared: Option<Declared>,
}

impl Config {
    pub fn load(mut source: Source, registry: &Registry) -> Result<Self> {
        Self::read(&mut source, registry).map_err(|error| source.locate(error))
    }

    fn read(source: &mut Source, registry: &Registry) -> Result<Self> {
        let mut file: File = parse_table(&[], source.table()?.into())?;
        check_bot_keys(&file.bot)?;
        let mut rules = Rules::default();
        let simulator = open_simulator(&file.bot, &source.folder, registry, &mut rules)?;
        let declared: Option<Declared> = (simulator.as_ref())
            .map(|simulator| simulator.params().into_iter().map(|param| (param.name.clone(), param)).collect());
        let forbid: Option<Vec<String>> =
            file.search.remove("forbid").map(|list| parse_table(&["search", "forbid"], list)).transpose()?;
        let space = Space::new(params::resolve(file.params, declared.as_ref())?, &forbid.unwrap_or_default())?;
        let genomes = Genomes { space: &space, declared: declared.as_ref() };
        let baseline = baseline(&file.validation, &genomes, source)?;

        let seats = matchup::seats(file.matchup.as_ref(), simulator.as_deref())?;
        let templates = Templates { space: &space, bot: &file.bot, seats };
        let goal = file.bot.goal.or(simulator.as_ref().map(|simulator| simulator.goal())).unwrap_or_default();
        rules.set("bot.goal", format!("{goal:?}").to_lowercase());
        let matchup = (seats > 0).then(|| {
            let (baseline, simulator) = (baseline.as_ref(), simulator.as_deref());
            let roster = matchup::Roster { genomes: &genomes, baseline, simulator, templates: &templates };
            let listed = file.matchup.as_ref().and_then(|table| table.opponents.as_deref());
            roster.opponents(listed, source).map(|opponents| Matchup { seats, opponents, winner: goal })
        });
        let matchup = matchup.transpose()?.inspect(|matchup| fingerprint::note_matchup(&mut rules, matchup));
        let engine = match simulator {
            Some(simulator) => Engine::Simulator(simulator),
            None => {
                let program = program::read(&templates, file.matchup.as_ref(), source)?;
                fingerprint::note_program(&mut rules, &program)?;
                Engine::Program(program.into())
            }
        };
        let bot = Bot { space, engine, matchup, rules };
        let launcher = |(index, words): (usize, &file::Words)| {
            words.list().map_err(|error| KeyError::at(&["cluster", "launchers", &index.to_string()], error))
        };
        Ok(Self {
            source: source.clone(),
            seed: file.seed,
            simulator: file.bot.simulator,
            // In a match the goal says which seat wins, and the genome's points are always to be raised.
            goal: if bot.matchup.is_some() { Goal::Maximize } else { goal },
            search: parse_table(&["search"], file.search.into())?,
            stop: file.stop.checked()?,
            validation_games: file.validation.checked_games()?,
            baseline,
            launchers: file.cluster.launchers.iter().enumerate().map(launcher).collect::<Result<_>>()?,
            kept_back: file.validation.kept_back(bot.input_files())?,
            declared,
            bot: Arc::new(bot),
        })
    }

    /// The genome in this file or run's folder or, without one, the baseline.
    pub fn genome(&self, path: Option<&Path>) -> Result<Genome> {
        let Some(path) = path else {
            return self
                .baseline
                .clone()
                .context("not every parameter has a start value, so name a genome with --genome");
        };
        let path = if path.is_dir() { path.join("best.toml") } else { path.to_owned() };
        self.parse_genome(&path.display().to_string(), &text::read(&path)?)
    }

    /// The genome in the text of a file with this name.
    pub fn parse_genome(&self, name: &str, text: &str) -> Result<Genome> {
        Genomes { space: &self.bot.space, declared: self.declared.as_ref() }.parse(name, text)
    }

    /// The games' seeds for a purpose, under a master seed.
    pub fn deck(&self, master: u64, purpose: Purpose) -> Deck {
        match self.bot.input_files() {
            0 => Deck::new(master, purpose),
            files => Deck::of_files(master, purpose, files as u32, self.kept_back),
        }
    }
}

/// Exactly one kind of bot, and no key that belongs to another kind.
fn check_bot_keys(bot: &BotTable) -> Result<()> {
    let (simulator, command, worker) = (bot.simulator.is_some(), bot.command.is_some(), bot.worker.is_some());
    if [simulator, command, worker].iter().filter(|&&given| given).count() != 1 {
        return Err(KeyError::at(&["bot"], "give exactly one of `simulator`, `command` and `worker`"));
    }
    let misplaced = [
        ("options", bot.options.as_ref().is_some_and(|options| !options.is_empty()) && !simulator, "a simulator"),
        ("stdin", bot.stdin.is_some() && !command, "a command"),
        ("request", bot.request.is_some() && !worker, "a worker"),
        ("score", bot.score.is_some() && simulator, "a command or a worker"),
        ("inputs", bot.inputs.is_some() && simulator, "a command or a worker"),
        ("template", bot.template.is_some() && simulator, "a command or a worker"),
    ];
    match misplaced.iter().find(|key| key.1) {
        Some((key, _, owner)) => Err(KeyError::at(&["bot", key], format!("only {owner} takes this key"))),
        None => Ok(()),
    }
}

fn open_simulator(
    bot: &BotTable,
    folder: &Path,
    registry: &Registry,
    rules: &mut Rules,
) -> Result<Option<Arc<dyn Simulator>>> {
    let Some(name) = &bot.simulator else { return Ok(None) };
    let Some((_, open)) = registry.iter().find(|known| known.0 == name) else {
        let advice = suggest(name, registry.iter().map(|known| known.0));
        return Err(KeyError::at(&["bot", "simulator"], format!("unknown simulator `{name}`; {advice}")));
    };
    let table = bot.options.clone().unwrap_or_default();
    table.iter().for_each(|(key, value)| rules.set(&format!("bot.options.{key}"), value));
    let options = Options::new(table, folder);
    let simulator = open(&options)?;
    rules.set("bot.simulator", name);
    rules.set("the simulator's version", simulator.version());
    if options.files_digest() != 0 {
        rules.set("the digest of the files in bot.options", format!("{:016x}", options.files_digest()));
    }
    Ok(Some(simulator.into()))
}

fn baseline(table: &ValidationTable, genomes: &Genomes, source: &mut Source) -> Result<Option<Genome>> {
    if let Some(start) = genomes.start()
        && let Some(rule) = genomes.space.forbidding(&start)
        && table.baseline.is_none()
    {
        return Err(KeyError::at(&["search", "forbid"], format!("the start values make `{rule}` true")));
    }
    let Some(path) = &table.baseline else { return Ok(genomes.start()) };
    let genome = source.file(path).and_then(|text| genomes.parse(path, text));
    genome.map(Some).map_err(|error| KeyError::at(&["validation", "baseline"], error))
}

impl Stop {
    /// Whether any limit on the search's length is given.
    pub fn has_budget(&self) -> bool {
        self.games.is_some() || self.generations.is_some() || self.time.is_some()
    }

    /// These limits if they are sound, with the default budget if there is none.
    pub fn checked(self) -> Result<Self> {
        for (key, count) in [("games", self.games), ("generations", self.generations)] {
            if count.is_some_and(|count| !(1..=MAX_SEARCH_GAMES).contains(&count)) {
                return Err(KeyError::at(&["stop", key], format!("expected from 1 to {MAX_SEARCH_GAMES}")));
            }
        }
        match self.target {
            Some(target) if !target.is_finite() => Err(KeyError::at(&["stop", "target"], "expected a finite score")),
            Some(_) if !self.has_budget() => Err(KeyError::at(
                &["stop", "target"],
                "it may never be reached, so give `games`, `generations` or `time` too",
            )),
            _ if self.has_budget() => Ok(self),
            _ => Ok(Self { games: Some(DEFAULT_GAMES), ..self }),
        }
    }
}

impl ValidationTable {
    fn checked_games(&self) -> Result<Option<u64>> {
        match self.games {
            Some(games) if !(2..=MAX_VALIDATION_GAMES).contains(&games) => {
                Err(KeyError::at(&["validation", "games"], format!("expected from 2 to {MAX_VALIDATION_GAMES}")))
            }
            games => Ok(games),
        }
    }

    fn kept_back(&self, inputs: usize) -> Result<usize> {
        let fault = |message| Err(KeyError::at(&["validation", "share"], message));
        match self.share {
            Some(_) if inputs == 0 => fault("only a bot with `bot.inputs` takes this key"),
            Some(share) if !(share > 0.0 && share < 1.0) => fault("expected a share between 0 and 1"),
            // An interval needs two games, and the search one file.
            share => Ok(((share.unwrap_or(0.2) * inputs as f64).round() as usize).max(2).min(inputs.saturating_sub(1))),
        }
    }
}
