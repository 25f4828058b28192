//! A bounded record of the search, for the report: its course, and a sample of its genomes with their scores.

use std::collections::BTreeMap;
use std::ops::Deref;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Tally;
use crate::rng;
use crate::search::Trial;
use crate::space::{Gene, Genome, Grain, Space};
use crate::stats::Moments;

const MOST_EPOCHS: usize = 128;
/// With many genes there are fewer epochs, so that epochs times genes stay below this.
const MOST_EPOCH_GENES: usize = 60_000;
/// The room for the sample, in bytes of JSON.
const SAMPLE_BYTES: usize = 700_000;
/// The most genomes in one [`Table`].
const SEATS: usize = 16;
/// A generation's spread is taken from about this many genomes.
const SURVEYED: usize = 64;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct History {
    /// The whole run, in order.
    pub epochs: Vec<Epoch>,
    /// How often neighbouring epochs have been joined.
    doublings: u32,
    /// The tables that drew the lowest lots. A lot never depends on a score.
    sample: BTreeMap<u64, Table>,
    sample_bytes: usize,
}

/// Some generations in a row. All but the scores are as they stood in the last of them.
#[derive(Serialize, Deserialize)]
pub struct Epoch {
    generations: u64,
    /// The search's games so far.
    pub games: u64,
    pub scores: Scores,
    pub heat: f64,
    pub answer: Levels,
    /// For each gene, a tenth of the population lies below `low` and a tenth above `high`.
    pub low: Levels,
    pub high: Levels,
}

/// The finished games of an epoch; higher is better.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Scores {
    pub count: u64,
    pub mean: f64,
    /// Within generations.
    pub variance: f64,
}

/// Genomes whose scores can be compared: of one generation, and on the same deals if any were shared.
#[derive(Clone, Serialize, Deserialize)]
pub struct Table {
    /// The search's games so far.
    pub games: u64,
    pub games_each: f64,
    /// One genome after another.
    pub genomes: Levels,
    /// Each genome's mean score, on a scale whose zero is the table's own; higher is better.
    pub scores: Vec<Option<f64>>,
    /// The share of each genome's games that failed.
    pub failed: Levels,
}

/// Numbers from 0 to 1 at a byte each, which JSON holds as base64.
#[derive(Clone)]
pub struct Levels(pub Vec<u8>);

impl Levels {
    /// The level of 1. The one above it is free for readers to mark a gap.
    pub const TOP: u8 = 254;

    pub fn level(position: f64) -> u8 {
        (position.clamp(0.0, 1.0) * f64::from(Self::TOP) + 0.5) as u8
    }

    pub fn position(level: u8) -> f64 {
        f64::from(level) / f64::from(Self::TOP)
    }
}

impl FromIterator<f64> for Levels {
    fn from_iter<I: IntoIterator<Item = f64>>(positions: I) -> Self {
        Self(positions.into_iter().map(Self::level).collect())
    }
}

impl Deref for Levels {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Levels {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Levels {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

/// One genome's games in a generation.
struct Player<'a> {
    positions: &'a [f64],
    games: u32,
    finished: u32,
    /// Of its scores, each less the mean of the deal if that was shared.
    sum: f64,
}

impl History {
    /// Takes in a generation. Scores are oriented so that higher is better, and `tally` includes them.
    pub fn record(
        &mut self,
        space: &Space,
        tally: &Tally,
        heat: f64,
        answer: &Genome,
        trials: &[Trial],
        scores: &[Option<f64>],
    ) {
        let (tables, moments) = seat(trials, scores);
        let [low, high] = spread(&tables, space.genes().len());
        let scores = Scores { count: moments.count, mean: moments.mean, variance: moments.variance() };
        let answer = space.encode(answer).into_iter().collect();
        self.extend_course(Epoch { generations: 1, games: tally.games, scores, heat, answer, low, high });

        let tables = tables.iter().flat_map(|players| players.chunks(SEATS)).filter(|players| players.len() > 1);
        for (players, index) in tables.zip(0..) {
            // Early generations are few but range widest, so their odds are better.
            let chance = rng::derive(tally.generations, "history", &[index]) as f64;
            let lot = (chance * (tally.games as f64 + 1e3).sqrt()).to_bits();
            self.enter(lot, players.len(), space.genes().len(), || Table::of(space, tally.games, players));
        }
    }

    /// The sample, in an order that has nothing to do with the scores.
    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.sample.values()
    }

    fn extend_course(&mut self, epoch: Epoch) {
        let most = (MOST_EPOCH_GENES / epoch.answer.len().max(1)).min(MOST_EPOCHS) / 2 * 2;
        match self.epochs.last_mut() {
            Some(last) if last.generations >> self.doublings == 0 => return last.absorb(epoch),
            _ => {}
        }
        if self.epochs.len() >= most {
            let mut old = std::mem::take(&mut self.epochs).into_iter();
            while let (Some(mut first), Some(second)) = (old.next(), old.next()) {
                first.absorb(second);
                self.epochs.push(first);
            }
            self.doublings += 1;
        }
        self.epochs.push(epoch);
    }

    fn enter(&mut self, lot: u64, genomes: usize, genes: usize, table: impl FnOnce() -> Table) {
        let bytes = |genomes: usize| 120 + genomes * (27 + (4 * genes).div_ceil(3));
        let is_last = self.sample.last_key_value().is_some_and(|(&last, _)| lot > last);
        if is_last && self.sample_bytes + bytes(genomes) > SAMPLE_BYTES || self.sample.contains_key(&lot) {
            return;
        }
        self.sample.insert(lot, table());
        self.sample_bytes += bytes(genomes);
        while self.sample_bytes > SAMPLE_BYTES
            && let Some((_, dropped)) = self.sample.pop_last()
        {
            self.sample_bytes -= bytes(dropped.scores.len());
        }
    }
}

impl Epoch {
    fn absorb(&mut self, later: Self) {
        let (early, late) = (self.scores, later.scores);
        let count = early.count + late.count;
        let blend = |early: f64, later: f64| early + (later - early) * late.count as f64 / count.max(1) as f64;
        let scores =
            Scores { count, mean: blend(early.mean, late.mean), variance: blend(early.variance, late.variance) };
        *self = Self { generations: self.generations + later.generations, scores, ..later };
    }
}

impl Table {
    fn of(space: &Space, games: u64, players: &[Player]) -> Self {
        // At the middle of its bin, a whole number or a choice survives being rounded to a level.
        let settle = |(gene, &position): (&Gene, &f64)| {
            let kind = &space.params()[gene.param].kind;
            match gene.grain {
                Grain::Continuous => position,
                _ => kind.position(&kind.value(position)).unwrap_or(position),
            }
        };
        let each = || players.iter();
        Self {
            games,
            games_each: each().map(|player| f64::from(player.games)).sum::<f64>() / players.len() as f64,
            genomes: each().flat_map(|player| space.genes().iter().zip(player.positions).map(settle)).collect(),
            scores: each()
                .map(|player| (player.finished > 0).then(|| player.sum / f64::from(player.finished)))
                .collect(),
            failed: each().map(|player| 1.0 - f64::from(player.finished) / f64::from(player.games)).collect(),
        }
    }
}

/// Sorts a generation's population into those who shared deals, and those who had deals of their own.
/// Also gives the moments of its scores.
fn seat<'a>(trials: &'a [Trial], mut scores: &[Option<f64>]) -> (Vec<Vec<Player<'a>>>, Moments) {
    let deals = || trials.chunk_by(|a, b| a.deal == b.deal);
    // Pairs beside larger deals are the search's check against the start values, not its population.
    let has_check = deals().any(|deal| deal.len() > 2);
    let (mut tables, mut moments) = (Vec::<Vec<Player>>::new(), Moments::default());
    for deal in deals() {
        let scores = scores.split_off(..deal.len()).unwrap_or_default();
        if has_check && deal.len() == 2 {
            continue;
        }
        let genomes = || deal.iter().map(|trial| &trial.positions[..]);
        if !tables.last().is_some_and(|players| players.iter().map(|player| player.positions).eq(genomes())) {
            tables.push(genomes().map(|positions| Player { positions, games: 0, finished: 0, sum: 0.0 }).collect());
        }
        let par = if deal.len() > 1 { scores.iter().copied().flatten().collect::<Moments>().mean } else { 0.0 };
        for (player, score) in tables.last_mut().into_iter().flatten().zip(scores) {
            player.games += 1;
            if let Some(score) = *score {
                (player.finished, player.sum) = (player.finished + 1, player.sum + (score - par));
                moments.add(score);
            }
        }
    }
    let loners = tables.extract_if(.., |players| players.len() == 1).flatten().collect();
    tables.push(loners);
    (tables, moments)
}

/// For each gene, the population's first and last decile.
fn spread(tables: &[Vec<Player>], genes: usize) -> [Levels; 2] {
    // An odd step, as neighbours may be mirror images.
    let step = (tables.iter().map(Vec::len).sum::<usize>() / SURVEYED) | 1;
    let surveyed: Vec<&[f64]> = tables.iter().flatten().step_by(step).map(|player| player.positions).collect();
    let mut levels = Vec::new();
    let deciles = |gene: usize| {
        levels.clear();
        levels.extend(surveyed.iter().map(|positions| Levels::level(positions[gene])));
        levels.sort_unstable();
        (levels[levels.len() / 10], levels[levels.len() - 1 - levels.len() / 10])
    };
    let (low, high) = (0..genes).map(deciles).unzip();
    [Levels(low), Levels(high)]
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::space::Param;

    fn space(genes: usize) -> Space {
        Space::new((0..genes).map(|gene| Param::float(&format!("p{gene}"), 0.0, 1.0)).collect(), &[]).unwrap()
    }

    /// Records these generations of random genomes, each on one deal.
    fn record(history: &mut History, space: &Space, population: u64, generations: std::ops::Range<u64>) {
        for generation in generations {
            let rng = &mut rng::stream(generation, "test", &[]);
            let trial = |_| Trial { positions: space.genes().iter().map(|_| rng.random()).collect(), deal: generation };
            let trials: Vec<Trial> = (0..population).map(trial).collect();
            let scores: Vec<_> = trials.iter().map(|trial| Some(-1e-50 * trial.positions[0])).collect();
            let tally = Tally { generations: generation + 1, games: (generation + 1) * population, ..Tally::default() };
            history.record(space, &tally, 1.0, &space.decode(&trials[0].positions), &trials, &scores);
        }
    }

    #[test]
    fn it_stays_under_a_megabyte_and_covers_the_whole_run() {
        for (genes, population, generations) in [(1, 2, 30_000), (30, 64, 600), (460, 16, 256), (2000, 16, 60)] {
            let mut history = History::default();
            record(&mut history, &space(genes), population, 0..generations);
            let bytes = serde_json::to_vec(&history).unwrap().len();
            assert!((500_000..1_000_000).contains(&bytes), "{genes} genes: {bytes} bytes");
            assert_eq!(history.epochs.iter().map(|epoch| epoch.scores.count).sum::<u64>(), population * generations);
            assert!(history.tables().any(|table| table.games > population * generations * 2 / 3));
        }
    }

    #[test]
    fn a_copy_that_went_through_json_goes_on_alike() {
        let (space, mut history) = (space(200), History::default());
        record(&mut history, &space, 16, 0..201);
        let mut copy: History = serde_json::from_str(&serde_json::to_string(&history).unwrap()).unwrap();
        let [original, copy] = [&mut history, &mut copy].map(|history| {
            record(history, &space, 16, 201..300);
            serde_json::to_string(history).unwrap()
        });
        assert!(original == copy);
    }

    #[test]
    fn the_luck_of_a_shared_deal_is_taken_out_and_the_check_against_the_start_is_left_out() {
        let games = [(0.1, 0, 101), (0.2, 0, 102), (0.3, 0, 106), (0.1, 1, 1), (0.2, 1, 4), (0.3, 1, 4)];
        let games = [&games[..], &[(0.2, 2, 900), (0.9, 2, 0)]].concat();
        let trials: Vec<Trial> = games.iter().map(|&(at, deal, _)| Trial { positions: vec![at], deal }).collect();
        let scores: Vec<Option<f64>> = games.iter().map(|game| Some(game.2.into())).collect();
        let (tables, moments) = seat(&trials, &scores);
        assert_eq!(Table::of(&space(1), 8, &tables[0]).scores, [-2.0, 0.0, 2.0].map(Some));
        assert_eq!(moments.count, 6);
    }
}
