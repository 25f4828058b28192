//! "Charles", problem 2000 of the TIOJ judge: dodge homing balls for as long as possible.

mod bots;
mod lanes;
mod point;
mod rules;

use std::marker::PhantomData;

use anyhow::Result;
use bots::{Bot, Foresight, Published};
use fearless_simd::{Level, Simd, dispatch};
use rules::{Move, World};
use serde::Deserialize;

use super::film::Camera;
use super::{Game, Options, Simulator, simd};
use crate::space::Param;

/// How many games advance side by side.
const INTERLEAVED: usize = 6;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    bot: BotName,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "lowercase")]
enum BotName {
    #[default]
    Published,
    Foresight,
}

pub fn open(options: &Options) -> Result<Box<dyn Simulator>> {
    Ok(match options.parse::<Settings>()?.bot {
        BotName::Published => Box::new(Apf::<Published>(PhantomData)),
        BotName::Foresight => Box::new(Apf::<Foresight>(PhantomData)),
    })
}

struct Apf<B>(PhantomData<fn() -> B>);

impl<B: Bot> Simulator for Apf<B> {
    fn params(&self) -> Vec<Param> {
        B::params()
    }

    fn play(&self, game: &Game) -> f64 {
        self.play_many(&[*game])[0]
    }

    fn play_many(&self, games: &[Game]) -> Vec<f64> {
        let level = simd::level();
        let mut scores = vec![0.0; games.len()];
        let mut waiting = games.iter().enumerate().map(|(index, game)| Play::<B>::new(index, game));
        let mut plays = Vec::new();
        loop {
            plays.extend(waiting.by_ref().take(INTERLEAVED - plays.len()));
            if plays.is_empty() {
                return scores;
            }
            while !play_round(level, &mut plays) {}
            plays.retain(|play| play.world.score().map(|score| scores[play.index] = score.into()).is_none());
        }
    }

    fn film(&self, game: &Game, camera: &mut Camera) -> Option<f64> {
        camera.stage = rules::stage();
        let mut plays = [Play::<B>::new(0, game)];
        loop {
            camera.tick(|picture| plays[0].world.draw(picture));
            if play_round(simd::level(), &mut plays) {
                camera.last_tick(|picture| plays[0].world.draw(picture));
                return plays[0].world.score().map(f64::from);
            }
        }
    }
}

/// A bot in its game.
struct Play<B> {
    index: usize,
    world: World,
    bot: B,
    choice: Move,
}

impl<B: Bot> Play<B> {
    fn new(index: usize, game: &Game) -> Self {
        Self { index, world: World::new(game.seed), bot: B::new(game.genome, game.seed), choice: Move::default() }
    }
}

/// Plays one round of each game, and tells whether any of them is over.
fn play_round<B: Bot>(level: Level, plays: &mut [Play<B>]) -> bool {
    dispatch!(level, simd => interleave_round(simd, plays))
}

/// A round is one long chain of dependent steps. Taking each step in all games lets the processor overlap the chains.
#[inline(always)]
fn interleave_round<S: Simd, B: Bot>(simd: S, plays: &mut [Play<B>]) -> bool {
    for play in plays.iter_mut() {
        play.choice = play.bot.choose(simd, play.world.view());
    }
    for play in plays.iter_mut() {
        play.world.move_player(play.choice);
    }
    let mut any_over = false;
    for play in plays {
        play.world.advance(simd);
        any_over |= play.world.score().is_some();
    }
    any_over
}
