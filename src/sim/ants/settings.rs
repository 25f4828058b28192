//! The simulator's `[bot.options]`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use rand::RngExt;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::ending::Dominance;
use super::food::Supply;
use super::generate::{Generator, Terrain};
use super::grid::{Grid, MAX_SIDE};
use super::map::{MAX_PLAYERS, Map};
use super::symmetry::Symmetry;
use super::world::Rules;
use crate::rng::Rng;
use crate::sim::{Options, TextFile};

const MAX_TURNS: u32 = 100_000;

/// The options as typed. The rules' names are the contest's.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Typed {
    maps: Option<IgnoredAny>,
    players: Option<usize>,
    rows: Option<usize>,
    cols: Option<usize>,
    hills: Option<usize>,
    terrain: Option<Terrain>,
    turns: Option<u32>,
    viewradius2: Option<i32>,
    attackradius2: Option<i32>,
    spawnradius2: Option<i32>,
    food_rate: Option<Span>,
    food_turn: Option<Span>,
    food_start: Option<Span>,
    food_visible: Option<Span>,
    cutoff_percent: Option<f64>,
    cutoff_turn: Option<u32>,
    tie_breaks: Option<bool>,
}

/// A number, or a range from which each game draws one.
#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected a whole number, or a range such as [5, 11]")]
enum Span {
    One(usize),
    Between([usize; 2]),
}

/// Where maps come from.
pub enum Atlas {
    Generated(Generator),
    /// Each with all its symmetries.
    Files(Vec<(Map, Vec<Symmetry>)>),
}

pub struct Settings {
    pub atlas: Atlas,
    pub rules: Rules,
    pub dominance: Dominance,
    pub tie_breaks: bool,
    /// In the order of the fields of [`Supply`].
    food: [RangeInclusive<usize>; 4],
}

impl Settings {
    pub fn new(options: &Options) -> Result<Self> {
        let typed: Typed = options.parse()?;
        let radius2 = |key, value: Option<i32>, default| bounded(key, value.unwrap_or(default), 0..=Rules::MAX_RADIUS2);
        let contest = Rules::CONTEST;
        Ok(Self {
            atlas: if typed.maps.is_some() { typed.files(options)? } else { typed.generator()? },
            rules: Rules {
                turns: bounded("turns", typed.turns.unwrap_or(contest.turns), 1..=MAX_TURNS)?,
                view_radius2: radius2("viewradius2", typed.viewradius2, contest.view_radius2)?,
                attack_radius2: radius2("attackradius2", typed.attackradius2, contest.attack_radius2)?,
                gather_radius2: radius2("spawnradius2", typed.spawnradius2, contest.gather_radius2)?,
            },
            dominance: Dominance::new(
                bounded("cutoff_percent", typed.cutoff_percent.unwrap_or(0.85), 0.51..=1.0)?,
                bounded("cutoff_turn", typed.cutoff_turn.unwrap_or(150), 1..=MAX_TURNS)?,
            ),
            tie_breaks: typed.tie_breaks.unwrap_or(true),
            food: [
                span("food_rate", typed.food_rate, [5, 11], 0..=100)?,
                span("food_turn", typed.food_turn, [19, 37], 1..=10_000)?,
                span("food_start", typed.food_start, [75, 175], 0..=100_000)?,
                span("food_visible", typed.food_visible, [3, 5], 0..=100)?,
            ],
        })
    }

    pub fn draw_supply(&self, rng: &mut Rng) -> Supply {
        let [rate, turns, start, visible] = self.food.clone().map(|range| rng.random_range(range));
        Supply { rate, turns, start, visible }
    }
}

impl Typed {
    fn generator(&self) -> Result<Atlas> {
        let players = bounded("players", self.players.unwrap_or(2), 2..=MAX_PLAYERS)?;
        // Each player's land is a copy of the first's, so the sides must divide evenly.
        let side = |key, value: Option<usize>| {
            bounded(key, value.unwrap_or(72), 20..=MAX_SIDE).map(|side| side - side % players)
        };
        Ok(Atlas::Generated(Generator {
            grid: Grid::new(side("rows", self.rows)?, side("cols", self.cols)?).expect("the sides are in range"),
            players,
            hills: bounded("hills", self.hills.unwrap_or(1), 1..=8)?,
            terrain: self.terrain.unwrap_or(Terrain::Mixed),
        }))
    }

    fn files(&self, options: &Options) -> Result<Atlas> {
        let sizes = [("players", self.players), ("rows", self.rows), ("cols", self.cols), ("hills", self.hills)];
        let given = sizes.iter().find(|size| size.1.is_some()).map(|size| size.0);
        if let Some(key) = given.or(self.terrain.map(|_| "terrain")) {
            return Err(Options::error(key, format!("`{key}` shapes generated maps; remove it or `maps`")));
        }
        let load = |file: &TextFile| {
            let map = Map::parse(&file.text)?;
            let symmetries = Symmetry::all(&map);
            ensure!(
                !symmetries.is_empty(),
                "the map does not look the same from each player's hills, so food cannot be dealt fairly"
            );
            Ok((map, symmetries))
        };
        let named = |file: &TextFile| load(file).with_context(|| file.path.display().to_string());
        let maps = options.files("maps")?.iter().map(named).collect::<Result<Vec<_>>>();
        match maps.map_err(|error| Options::error("maps", error))? {
            maps if maps.is_empty() => {
                Err(Options::error("maps", "the list is empty; remove it to play on generated maps"))
            }
            maps => Ok(Atlas::Files(maps)),
        }
    }
}

fn bounded<T: PartialOrd + Display>(key: &str, value: T, limits: RangeInclusive<T>) -> Result<T> {
    match value {
        value if limits.contains(&value) => Ok(value),
        value => Err(Options::error(key, format!("{value} is not from {} to {}", limits.start(), limits.end()))),
    }
}

fn span(
    key: &str,
    value: Option<Span>,
    default: [usize; 2],
    limits: RangeInclusive<usize>,
) -> Result<RangeInclusive<usize>> {
    let [low, high] = match value {
        None => default,
        Some(Span::One(number)) => [number; 2],
        Some(Span::Between(ends)) => ends,
    };
    let low = bounded(key, low, limits.clone())?;
    Ok(low..=bounded(key, high, low..=*limits.end())?)
}
