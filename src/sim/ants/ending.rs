//! How a game ends, and what it is worth to each player.

use super::world::{Player, Razing, World};

/// The reasons for a game to end, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Extermination,
    LoneSurvivor,
    FoodNotGathered,
    HillsNotRazed,
    RankStabilized,
    TurnLimit,
}

impl Ending {
    /// The contest's name for it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Extermination => "extermination",
            Self::LoneSurvivor => "lone survivor",
            Self::FoodNotGathered => "food not being gathered",
            Self::HillsNotRazed => "ants not razing hills",
            Self::RankStabilized => "rank stabilized",
            Self::TurnLimit => "turn limit reached",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Party {
    Player(u8),
    Food,
}

/// Cuts a game short when one player's ants, or the food on the map, outnumber all else for long.
#[derive(Clone, Copy, Debug)]
pub struct Dominance {
    pub holder: Option<Party>,
    /// Turns for which the holder has been dominant.
    pub count: u32,
    share: f64,
    turns: u32,
}

impl Dominance {
    /// Ends a game once a party has had this share of the population for so many turns.
    pub fn new(share: f64, turns: u32) -> Self {
        Self { holder: None, count: 0, share, turns }
    }

    pub(super) fn is_held_by(&self, player: u8) -> bool {
        self.holder == Some(Party::Player(player))
    }

    pub(super) fn update(&mut self, players: &[Player], food: usize, stalled: bool) {
        let armies =
            players.iter().zip(0..).map(|(player, id)| (Party::Player(id), player.ants + player.hive * player.hills));
        let mut parties = armies.chain([(Party::Food, food)]);
        let total: usize = parties.clone().map(|(_, population)| population).sum();
        let holder =
            parties.find(|&(_, population)| population as f64 >= total as f64 * self.share).map(|(party, _)| party);
        self.count = match holder {
            None => 0,
            Some(_) if holder == self.holder => self.count + u32::from(!stalled),
            Some(_) => 1,
        };
        self.holder = holder;
    }
}

/// The shares of [`World::points`] that go to the two tie-breaks. They are too small to outweigh the result.
const ARMY_SHARE: f64 = 0.2;
const HASTE_SHARE: f64 = 0.1;

impl World {
    /// `None` while the game goes on.
    pub fn ending(&self) -> Option<Ending> {
        let cut_off = self.dominance.count >= self.dominance.turns;
        Some(match self.players.iter().filter(|player| player.is_alive()).count() {
            0 => Ending::Extermination,
            1 => Ending::LoneSurvivor,
            _ if cut_off && self.dominance.holder == Some(Party::Food) => Ending::FoodNotGathered,
            _ if cut_off => Ending::HillsNotRazed,
            _ if !(0..self.players.len()).any(|player| self.can_climb(player)) => Ending::RankStabilized,
            _ if self.turn >= self.rules.turns => Ending::TurnLimit,
            _ => return None,
        })
    }

    /// Whether razing every other hill could improve a player's rank. Only those with ants and a hill count.
    fn can_climb(&self, player: usize) -> bool {
        let own = &self.players[player];
        let best = own.score + 2 * (self.hills.len() - own.hills) as i32;
        let catches = |other: &Player| {
            let worst = other.score - other.hills as i32;
            own.score < other.score && best >= worst || own.score == other.score && best > worst
        };
        own.is_alive() && own.hills > 0 && self.others(player).any(|other| catches(&self.players[other]))
    }

    fn others(&self, player: usize) -> impl Iterator<Item = usize> + use<> {
        (0..self.players.len()).filter(move |&other| other != player)
    }

    /// Ends the game: a lone survivor is credited with all hills that still stand.
    pub fn finish(&mut self) {
        let mut alive = (0..self.players.len()).filter(|&player| self.players[player].is_alive());
        let (Some(survivor), None) = (alive.next(), alive.next()) else { return };
        let by = survivor as u8;
        let fallen: Vec<_> = self.hills.extract_if(.., |hill| hill.piece.owner != by).collect();
        for hill in fallen {
            Razing { hill: hill.piece, by, turn: self.turn }.settle(&mut self.players, &mut self.razings);
        }
    }

    /// The number of players with a higher score.
    pub fn rank(&self, player: usize) -> usize {
        self.players.iter().filter(|other| other.score > self.players[player].score).count()
    }

    /// A player's mean result against each of the others: 1 for a better rank, a half for the same, 0 for a worse.
    /// With tie-breaks, part of each point goes by army size and by how early hills fell.
    pub fn points(&self, player: usize, tie_breaks: bool) -> f64 {
        let army = |player: usize| (self.players[player].ants + self.players[player].hive) as f64;
        let against = |other: usize| {
            let result = 0.5 + 0.5 * f64::from(self.rank(other).cmp(&self.rank(player)) as i8);
            if !tie_breaks {
                return result;
            }
            let armies = 0.5 + 0.5 * (army(player) - army(other)) / (army(player) + army(other)).max(1.0);
            let haste = 0.5 + 0.25 * (self.haste(player) - self.haste(other));
            (1.0 - ARMY_SHARE - HASTE_SHARE) * result + ARMY_SHARE * armies + HASTE_SHARE * haste
        };
        (self.others(player).map(against).sum::<f64>() / (self.players.len() - 1) as f64).clamp(0.0, 1.0)
    }

    /// From -1, for losing all its own hills at once, to 1, for razing all others at once.
    fn haste(&self, player: usize) -> f64 {
        let each = (self.hills.len() + self.razings.len()) as f64 / self.players.len() as f64;
        let worth = |razing: &Razing| match player as u8 {
            id if id == razing.by => 1.0 / (self.players.len() - 1) as f64,
            id if id == razing.hill.owner => -1.0,
            _ => 0.0,
        };
        let time_left = |razing: &Razing| 1.0 - f64::from(razing.turn) / f64::from(self.rules.turns);
        self.razings.iter().map(|razing| worth(razing) * time_left(razing) / each).sum()
    }
}
