//! The `[bot.options]` of a Robocode config.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::duel::Duel;
use super::gun::Aim;
use super::practice::Movers;
use super::rules::{MAX_POWER, MIN_POWER, Rules, Vector};
use super::{Battle, Practice, Targets, recording};
use crate::sim::{Options, Simulator};

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Target {
    Movers,
    Recordings,
    Duel,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    target: Option<Target>,
    recordings: Option<IgnoredAny>,
    aim: Option<Aim>,
    enemy_aim: Option<Aim>,
    rounds: Option<u32>,
    round_ticks: Option<usize>,
    power: Option<f64>,
    width: Option<u32>,
    height: Option<u32>,
}

pub fn open(options: &Options) -> Result<Box<dyn Simulator>> {
    let settings: Settings = options.parse()?;
    let target = settings.target()?;
    let side = |key, value, default| within(key, value, default, 400..=5000).map(f64::from);
    let field = Vector::new(side("width", settings.width, 800)?, side("height", settings.height, 600)?);
    let rounds = within("rounds", settings.rounds, 35, 1..=1000)?;
    let power = |default| within("power", settings.power, default, MIN_POWER..=MAX_POWER);
    let aim = settings.aim.unwrap_or(Aim::Triphammer);
    let targets = match target {
        Target::Duel => {
            let aims = [aim, settings.enemy_aim.unwrap_or(Aim::Circular)];
            return Ok(Box::new(Duel { rules: Rules::standard(field), rounds, power: power(2.0)?, aims }));
        }
        Target::Movers => {
            // By default, as long as a simple gun takes to win a round against an orbiter in the real engine.
            let round_ticks = within("round_ticks", settings.round_ticks, 780, 100..=3000)?;
            Targets::Movers(Movers { field, rounds, round_ticks, power: power(MAX_POWER)? }, Mutex::default())
        }
        Target::Recordings => Targets::Recordings(recordings(options, field, aim)?, rounds as usize),
    };
    Ok(Box::new(Practice { aim, targets }))
}

impl Settings {
    /// The kind of target, once it is clear that every option applies to it.
    fn target(&self) -> Result<Target> {
        use Target::{Duel, Movers, Recordings};
        let target = self.target.unwrap_or(if self.recordings.is_some() { Recordings } else { Movers });
        let recorded = Some(Aim::Recorded);
        let misfits = [
            ("recordings", self.recordings.is_some() && target != Recordings, "needs `target = \"recordings\"`"),
            ("aim", self.aim == recorded && target != Recordings, "the recorded aim needs `recordings`"),
            ("enemy_aim", self.enemy_aim.is_some() && target != Duel, "needs `target = \"duel\"`"),
            ("enemy_aim", self.enemy_aim == recorded, "a duel has no recorded aim"),
            ("round_ticks", self.round_ticks.is_some() && target != Movers, "needs `target = \"movers\"`"),
            ("power", self.power.is_some() && target == Recordings, "recordings give the power of each shot"),
        ];
        match misfits.into_iter().find(|misfit| misfit.1) {
            Some((key, _, message)) => Err(Options::error(key, message)),
            None => Ok(target),
        }
    }
}

fn within<T: PartialOrd + Display>(key: &str, value: Option<T>, default: T, range: RangeInclusive<T>) -> Result<T> {
    let value = value.unwrap_or(default);
    if !range.contains(&value) {
        return Err(Options::error(key, format!("must be from {} to {}", range.start(), range.end())));
    }
    Ok(value)
}

fn recordings(options: &Options, field: Vector, aim: Aim) -> Result<Vec<Battle>> {
    let files = options.files("recordings")?;
    if files.is_empty() {
        return Err(Options::error("target", "name the CSV files with `recordings = \"battles/*.csv\"`"));
    }
    let battles = files.iter().map(|file| match recording::parse(&file.text, field, aim == Aim::Recorded) {
        Ok(rounds) => Ok(rounds.into_iter().map(Arc::new).collect()),
        Err(error) => Err(Options::error("recordings", error.context(file.path.display().to_string()))),
    });
    battles.collect()
}
