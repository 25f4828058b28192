//! Snake, with two tunable bots: a tail-chaser, and one that cannot lose.

mod board;
mod chaser;
mod draw;
mod frontier;
mod knob;
mod safe;

use anyhow::Result;
use board::{Board, Ending, Grid, Rules, Start, Time};
use chaser::Chaser;
use safe::{Lanes, SafeBot};
use serde::Deserialize;

use super::film::Camera;
use super::{Game, Options, Simulator};
use crate::space::{Goal, Param};

/// The longest side, at which cells still fit 16 bits and the step limit 31.
const MAX_SIDE: i64 = 200;
const MAX_STEP_LIMIT: i64 = 2_000_000_000;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    bot: BotName,
    rules: RuleSet,
    width: Option<i64>,
    height: Option<i64>,
    score: Option<Score>,
    step_limit: Option<i64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum BotName {
    #[default]
    Safe,
    TailChaser,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum RuleSet {
    #[default]
    Twanvl,
    Chuyangliu,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Score {
    /// The final length.
    Length,
    /// The steps to win; the step limit for a lost game.
    Steps,
}

enum Player {
    Safe(Lanes),
    TailChaser,
}

struct Snake {
    rules: Rules,
    player: Player,
    score: Score,
}

pub fn open(options: &Options) -> Result<Box<dyn Simulator>> {
    let settings: Settings = options.parse()?;
    let within = |key: &str, value: i64, min: i64, max: i64| match (min..=max).contains(&value) {
        true => Ok(value),
        false => Err(Options::error(key, format!("{key} must be from {min} to {max}, not {value}"))),
    };
    let (start, usual_side, least_width, least_step_limit) = match settings.rules {
        RuleSet::Twanvl => (Start::Anywhere, 30, 2, 0),
        RuleSet::Chuyangliu => (Start::TopRow(4), 8, 4, 5_000),
    };
    let width = within("width", settings.width.unwrap_or(usual_side), least_width, MAX_SIDE)?;
    let height = within("height", settings.height.unwrap_or(width), 2, MAX_SIDE)?;
    let step_limit = settings.step_limit.unwrap_or((width * height).pow(2).max(least_step_limit));
    let step_limit = within("step_limit", step_limit, 1, MAX_STEP_LIMIT)? as Time;

    let grid = Grid { width: width as usize, height: height as usize };
    let (player, usual_score) = match settings.bot {
        BotName::Safe => (Player::Safe(Lanes::new(grid)), Score::Steps),
        BotName::TailChaser => (Player::TailChaser, Score::Length),
    };
    let score = settings.score.unwrap_or(usual_score);
    let win_length = match score {
        Score::Length => grid.area(),
        // The last cell of an odd area is a matter of luck for any bot, which would drown the count of steps.
        Score::Steps => grid.area() - grid.area() % 2,
    };
    Ok(Box::new(Snake { rules: Rules { grid, start, step_limit, win_length }, player, score }))
}

impl Snake {
    fn run(&self, game: &Game, watch: impl FnMut(&Board)) -> (Board, Ending) {
        let mut board = Board::new(self.rules, game.seed);
        let ending = match &self.player {
            Player::Safe(lanes) => board.play(SafeBot::new(lanes, &board, game.genome), watch),
            Player::TailChaser => board.play(Chaser::new(&board, game.genome, game.seed), watch),
        };
        (board, ending)
    }

    fn score(&self, board: &Board, ending: Ending) -> f64 {
        f64::from(match (self.score, ending) {
            (Score::Length, _) => board.length,
            (Score::Steps, Ending::Won) => board.now,
            (Score::Steps, Ending::Crashed | Ending::OutOfSteps) => self.rules.step_limit,
        })
    }
}

impl Simulator for Snake {
    fn params(&self) -> Vec<Param> {
        match self.player {
            Player::Safe(_) => safe::params(),
            Player::TailChaser => chaser::params(),
        }
    }

    fn play(&self, game: &Game) -> f64 {
        let (board, ending) = self.run(game, |_| {});
        self.score(&board, ending)
    }

    fn goal(&self) -> Goal {
        match self.score {
            Score::Length => Goal::Maximize,
            Score::Steps => Goal::Minimize,
        }
    }

    fn film(&self, game: &Game, camera: &mut Camera) -> Option<f64> {
        camera.stage = draw::stage(self.rules.grid);
        let (board, ending) = self.run(game, |board| camera.tick(|picture| draw::frame(board, None, picture)));
        camera.last_tick(|picture| draw::frame(&board, Some(ending), picture));
        Some(self.score(&board, ending))
    }
}
