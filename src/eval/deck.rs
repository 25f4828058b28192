//! Seeds for each purpose. No search, under any master seed, meets a seed on which a score is reported.

use rand::seq::SliceRandom;

use crate::rng::{self, MAX_SEED, Seed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Search,
    /// The games that test the set-up.
    Trial,
    /// After a search of this many generations, so that an extended run is validated on new seeds.
    Validation(u64),
    /// `tune eval` and `tune check`.
    Evaluation,
}

/// A sequence of distinct seeds. If games are input files, a seed names the file `seed % files`.
pub struct Deck {
    half: u32,
    offset: u64,
    /// The files to go through, and how many there are in all.
    files: Option<(Vec<u32>, u32)>,
}

/// Searches take their seeds from one half of all seeds, and reports from the other.
const HALF: u32 = 1 << 30;

impl Deck {
    pub fn new(master: u64, purpose: Purpose) -> Self {
        let (half, name, round) = match purpose {
            Purpose::Search => (0, "search seeds", 0),
            Purpose::Trial => (0, "trial seeds", 0),
            Purpose::Validation(generations) => (HALF, "validation seeds", generations),
            Purpose::Evaluation => (HALF, "evaluation seeds", 0),
        };
        Self { half, offset: rng::derive(master, name, &[round]), files: None }
    }

    /// A deck of input files, of which the same `kept_back` serve validation under every master seed.
    pub fn of_files(master: u64, purpose: Purpose, files: u32, kept_back: usize) -> Self {
        let mut all: Vec<u32> = (0..files).collect();
        all.sort_by_cached_key(|&file| rng::derive(0, "kept back", &[file.into()]));
        let mut share = match purpose {
            Purpose::Search | Purpose::Trial => all.split_off(kept_back),
            Purpose::Validation(_) => all[..kept_back].to_vec(),
            Purpose::Evaluation => all,
        };
        let deck = Self::new(master, purpose);
        share.shuffle(&mut rng::stream(deck.offset, "file order", &[]));
        Self { files: Some((share, files)), ..deck }
    }

    /// How many independent games the deck holds: a file that is played twice tells nothing new about other files.
    pub fn size(&self) -> u64 {
        self.files.as_ref().map_or(HALF.into(), |(share, _)| share.len() as u64)
    }

    pub fn seed(&self, index: u64) -> Seed {
        let seed = scramble(self.half | (self.offset.wrapping_add(index) % u64::from(HALF)) as u32);
        match &self.files {
            None => seed,
            Some((share, files)) => seed % (MAX_SEED / files) * files + share[(index % share.len() as u64) as usize],
        }
    }
}

/// A permutation of the seeds, so that a bot sees no pattern in them. Each step can be undone.
fn scramble(seed: Seed) -> Seed {
    [0x2c1b_3c6d_u32, 0x297a_2d39, 0x5bd1_e995].iter().fold(seed, |seed, odd| {
        let product = seed.wrapping_mul(*odd) & MAX_SEED;
        product ^ (product >> 15)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn no_search_meets_a_reported_seed() {
        let mut seen = HashSet::new();
        for deck in [Deck::new(1, Purpose::Search), Deck::new(2, Purpose::Evaluation)] {
            assert!((0..300_000).map(|index| deck.seed(index)).all(|seed| seed <= MAX_SEED && seen.insert(seed)));
        }
    }

    #[test]
    fn files_kept_back_never_reach_a_search() {
        let files = |master, purpose| {
            let deck = Deck::of_files(master, purpose, 50, 10);
            (0..200).map(|index| deck.seed(index) % 50).collect::<HashSet<_>>()
        };
        let (search, validation) = (files(1, Purpose::Search), files(2, Purpose::Validation(7)));
        assert_eq!((search.len(), validation.len()), (40, 10));
        assert!(search.is_disjoint(&validation));
    }
}
