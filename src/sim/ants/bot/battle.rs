//! Choosing the moves in one battle. Each plan is fought out by the real rules against 16 guesses at the enemy's
//! moves at once, a guess to a vector lane, and improved one ant at a time.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, mask16x16};

use super::Weights;
use super::colony::{Colony, FORBIDDEN};
use crate::sim::ants::board::bits;

pub const GUESSES: usize = 16;

/// A set of guesses, a bit for each.
pub type Guesses = u16;

/// The most ants on a side; a larger battle is fought in parts.
pub const MAX_FIGHTERS: usize = 32;

/// What killing an ordinary enemy is worth, and the most that any ant is. Sums over all ants and guesses fit 16 bits.
const KILL: f32 = 10.0;
const MAX_WORTH: f32 = 60.0;

/// The most rounds in which every ant reconsiders its move.
const ROUNDS: usize = 2;

/// A number for each guess.
type Tally = [i16; GUESSES];

/// A foe that a move brings into range.
#[derive(Clone, Copy)]
struct Contact {
    foe: u8,
    guesses: Guesses,
}

#[derive(Default)]
struct Fighter {
    /// Its index in the colony.
    ant: usize,
    /// The foes that any of its moves may meet, and the fighters that may meet any of those.
    foes: u64,
    comrades: u64,
    /// The contacts of move `n` start at `starts[n]` and end at `starts[n + 1]`.
    starts: [u16; 6],
    /// For each move, the number of foes in range.
    faced: [Tally; 5],
    /// `None` until it has found a free cell.
    choice: Option<usize>,
}

#[derive(Default)]
pub struct Battle {
    fighters: Vec<Fighter>,
    contacts: Vec<Contact>,
    ant_worth: i16,
    foe_worth: [i16; MAX_FIGHTERS],
    /// For each foe, the number of fighters in range under the current plan.
    foe_faced: [Tally; MAX_FIGHTERS],
    caution: f32,
    daring: f32,
    unsorted: Vec<(usize, [Guesses; 5])>,
}

impl Battle {
    /// Starts a new battle. Worths are in ordinary enemy ants.
    pub fn reset(&mut self, ant_worth: f32, foe_worths: impl Iterator<Item = f32>, weights: &Weights) {
        let points = |worth: f32| (worth * KILL + 0.5).clamp(0.0, MAX_WORTH) as i16;
        self.fighters.clear();
        self.contacts.clear();
        self.ant_worth = points(ant_worth);
        (self.caution, self.daring) = (weights.caution, weights.daring.max(1e-3));
        for (foe, worth) in foe_worths.enumerate() {
            self.foe_worth[foe] = points(worth);
            self.foe_faced[foe] = [0; GUESSES];
        }
    }

    /// Adds an ant, with the guesses in which each of its moves would meet each foe.
    pub fn add_fighter(&mut self, ant: usize, foes: impl Iterator<Item = (usize, [Guesses; 5])>) {
        self.unsorted.clear();
        self.unsorted.extend(foes);
        let mut fighter = Fighter { ant, starts: [self.contacts.len() as u16; 6], ..Fighter::default() };
        for choice in 0..5 {
            for &(foe, guesses) in self.unsorted.iter().filter(|(_, guesses)| guesses[choice] != 0) {
                self.contacts.push(Contact { foe: foe as u8, guesses: guesses[choice] });
                fighter.foes |= 1 << foe;
            }
            fighter.starts[choice + 1] = self.contacts.len() as u16;
        }
        if fighter.foes != 0 {
            self.fighters.push(fighter);
        }
    }

    /// Assigns the fighters' moves. No ant gains by advancing alone, so the search starts once from an advance by
    /// all, and once from each ant in turn doing what is best without the rest.
    #[inline(always)]
    pub fn settle<S: Simd>(&mut self, simd: S, colony: &mut Colony) {
        self.prepare(simd);
        let count = self.fighters.len();
        let (mut best_plan, mut best_value) = ([None; MAX_FIGHTERS], FORBIDDEN);
        for advance in [false, true].into_iter().take(count) {
            if advance {
                for fighter in 0..count {
                    self.choose(simd, colony, fighter, self.boldest(simd, colony, fighter));
                }
            }
            let value = self.improve(simd, colony);
            if value > best_value {
                best_value = value;
                self.fighters.iter().zip(&mut best_plan).for_each(|(fighter, choice)| *choice = fighter.choice);
            }
            for fighter in 0..count {
                self.choose(simd, colony, fighter, None);
            }
        }
        for (fighter, choice) in self.fighters.iter().zip(best_plan) {
            choice.into_iter().for_each(|choice| colony.assign(fighter.ant, choice));
        }
    }

    #[inline(always)]
    fn prepare<S: Simd>(&mut self, simd: S) {
        for index in 0..self.fighters.len() {
            for choice in 0..5 {
                let mut faced = i16x16::splat(simd, 0);
                for contact in contacts(&self.contacts, &self.fighters[index], Some(choice)) {
                    faced += spread(simd, contact.guesses, 1);
                }
                self.fighters[index].faced[choice] = faced.to_array();
            }
            let foes = self.fighters[index].foes;
            let sharing =
                self.fighters.iter().enumerate().map(|(other, fighter)| u64::from(fighter.foes & foes != 0) << other);
            self.fighters[index].comrades = sharing.sum();
        }
    }

    /// The free move that meets the most foes.
    #[inline(always)]
    fn boldest<S: Simd>(&self, simd: S, colony: &Colony, fighter: usize) -> Option<usize> {
        let Fighter { ant, ref faced, .. } = self.fighters[fighter];
        let mut worth = colony.ants[ant].wishes;
        for (worth, &faced) in worth.iter_mut().zip(faced) {
            *worth += f32::from(i16x16::load_array(simd, faced).min(i16x16::splat(simd, 1)).reduce_sum());
        }
        colony.best_move(ant, worth)
    }

    /// Lets each fighter take its best move given the others', and returns the value of the plan.
    #[inline(always)]
    fn improve<S: Simd>(&mut self, simd: S, colony: &mut Colony) -> f32 {
        let everyone = (1 << self.fighters.len()) - 1;
        let all_foes = self.fighters.iter().fold(0, |all, fighter| all | fighter.foes);
        let mut total = self.outcome(simd, everyone, all_foes);
        let mut unsettled = everyone;
        for _ in 0..ROUNDS {
            for fighter in 0..self.fighters.len() {
                let Fighter { comrades, choice, .. } = self.fighters[fighter];
                if unsettled >> fighter & 1 == 1 {
                    total = self.reconsider(simd, colony, fighter, total);
                    unsettled |= if self.fighters[fighter].choice == choice { 0 } else { comrades };
                    unsettled &= !(1 << fighter);
                }
            }
        }
        // An ant with no free cell will hold up the others, to ends unknown.
        let wish = |fighter: &Fighter| fighter.choice.map_or(-KILL, |choice| colony.ants[fighter.ant].wishes[choice]);
        self.value(total) + self.fighters.iter().map(wish).sum::<f32>()
    }

    /// Gives one fighter its best move. Takes and returns the outcome of the whole battle.
    #[inline(always)]
    fn reconsider<S: Simd>(&mut self, simd: S, colony: &mut Colony, fighter: usize, total: i16x16<S>) -> i16x16<S> {
        let Fighter { ant, foes, comrades, choice: current, starts, .. } = self.fighters[fighter];
        let elsewhere = total - self.outcome(simd, comrades, foes);
        colony.release(ant);
        let (mut best, mut best_value) = ((None, total), FORBIDDEN);
        // All moves that meet no foe have one outcome.
        let is_quiet = |choice: usize| starts[choice] == starts[choice + 1];
        let mut quiet = current.is_none_or(is_quiet).then_some(total);
        for choice in 0..5 {
            if !colony.is_free(ant, choice) {
                continue;
            }
            let outcome = match quiet {
                Some(outcome) if is_quiet(choice) => outcome,
                _ if current == Some(choice) => total,
                _ => {
                    self.try_move(simd, fighter, Some(choice));
                    elsewhere + self.outcome(simd, comrades, foes)
                }
            };
            quiet = if is_quiet(choice) { Some(outcome) } else { quiet };
            let value = self.value(outcome) + colony.ants[ant].wishes[choice];
            if value > best_value {
                (best, best_value) = ((Some(choice), outcome), value);
            }
        }
        self.choose(simd, colony, fighter, best.0);
        best.1
    }

    #[inline(always)]
    fn choose<S: Simd>(&mut self, simd: S, colony: &mut Colony, fighter: usize, choice: Option<usize>) {
        self.try_move(simd, fighter, choice);
        colony.release(self.fighters[fighter].ant);
        choice.into_iter().for_each(|choice| colony.assign(self.fighters[fighter].ant, choice));
    }

    #[inline(always)]
    fn try_move<S: Simd>(&mut self, simd: S, fighter: usize, choice: Option<usize>) {
        let fighter = &mut self.fighters[fighter];
        for (choice, change) in [(std::mem::replace(&mut fighter.choice, choice), -1), (choice, 1)] {
            for contact in contacts(&self.contacts, fighter, choice) {
                let faced = &mut self.foe_faced[usize::from(contact.foe) % MAX_FIGHTERS];
                *faced = (i16x16::load_array(simd, *faced) + spread(simd, contact.guesses, change)).to_array();
            }
        }
    }

    /// In each guess, the worth of the dead among `foes` less that of the dead among `fighters`, who must include
    /// all that can reach those foes.
    #[inline(always)]
    fn outcome<S: Simd>(&self, simd: S, fighters: u64, foes: u64) -> i16x16<S> {
        let mut outcome = i16x16::splat(simd, 0);
        let mut slain = [0; MAX_FIGHTERS];
        for fighter in bits(fighters) {
            let fighter = &self.fighters[fighter];
            let Some(choice) = fighter.choice else { continue };
            let faced = i16x16::load_array(simd, fighter.faced[choice]);
            let mut dies = 0;
            for contact in contacts(&self.contacts, fighter, Some(choice)) {
                let foe = usize::from(contact.foe) % MAX_FIGHTERS;
                let foe_faced = i16x16::load_array(simd, self.foe_faced[foe]);
                dies |= contact.guesses & foe_faced.simd_le(faced).to_bitmask() as Guesses;
                slain[foe] |= contact.guesses & faced.simd_le(foe_faced).to_bitmask() as Guesses;
            }
            outcome -= spread(simd, dies, self.ant_worth);
        }
        for foe in bits(foes) {
            outcome += spread(simd, slain[foe % MAX_FIGHTERS], self.foe_worth[foe % MAX_FIGHTERS]);
        }
        outcome
    }

    #[inline(always)]
    fn value<S: Simd>(&self, outcome: i16x16<S>) -> f32 {
        let mean = f32::from(outcome.reduce_sum()) / GUESSES as f32;
        (mean + self.caution * (f32::from(outcome.reduce_min()) - mean)) / self.daring
    }
}

#[inline(always)]
fn contacts<'a>(all: &'a [Contact], fighter: &Fighter, choice: Option<usize>) -> &'a [Contact] {
    choice.map_or(&[], |choice| &all[fighter.starts[choice].into()..fighter.starts[choice + 1].into()])
}

/// `amount` in the lanes of these guesses, and 0 in the rest.
#[inline(always)]
fn spread<S: Simd>(simd: S, guesses: Guesses, amount: i16) -> i16x16<S> {
    mask16x16::from_bitmask(simd, guesses.into()).select(i16x16::splat(simd, amount), i16x16::splat(simd, 0))
}
