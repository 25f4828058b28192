//! The tunable bot. Food, lookout posts, hills and enemies each add to what an ant's five moves are worth. Ants in
//! danger then choose together, and the rest take their best free move. It uses no clock.

mod army;
mod battle;
mod colony;
mod combat;
mod errands;
mod memory;
mod scouting;
#[cfg(test)]
mod tests;
mod weights;

use army::Army;
use colony::Colony;
use combat::Combat;
use errands::Errands;
use memory::Memory;
use scouting::Scouting;
pub use weights::Weights;

use super::{Brain, Briefing, Order, View};
use crate::rng::{self, Rng};

pub struct Bot {
    weights: Weights,
    rng: Rng,
    memory: Memory,
    colony: Colony,
    army: Army,
    errands: Errands,
    scouting: Scouting,
    combat: Combat,
}

impl Bot {
    pub fn new(weights: Weights, briefing: Briefing) -> Self {
        Self {
            weights,
            rng: rng::stream(briefing.seed, "ants bot", &[]),
            memory: Memory::new(briefing),
            colony: Colony::new(briefing.grid),
            army: Army::new(briefing.grid),
            errands: Errands::default(),
            scouting: Scouting::new(&weights, briefing.grid),
            combat: Combat::new(&weights, briefing),
        }
    }
}

impl Brain for Bot {
    fn think(&mut self, view: &View, orders: &mut Vec<Order>) {
        let Self { weights, rng, memory, colony, army, errands, scouting, combat } = self;
        memory.update(view, weights);
        colony.muster(view, memory, weights, rng);
        army.call_up(colony, memory, weights);
        errands.assign(colony, memory, weights);
        scouting.pull(colony, memory, weights);
        army.march(colony, memory, weights);
        combat.fight(colony, memory, army, weights, rng);
        colony.dismiss(orders);
    }
}
