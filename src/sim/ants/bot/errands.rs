//! Gathering: each ant has a queue of errands, and the cheapest pairing of an ant with a food is always made next.

use super::Weights;
use super::colony::Colony;
use super::memory::{Landmark, Memory};
use crate::sim::ants::Cell;
use crate::sim::ants::flood::FAR;

/// An ant's second errand only chooses among the shortest ways to its first.
const SECOND_ERRAND_SHARE: f32 = 0.1;

/// An ant's errands so far.
struct Queue {
    ant: usize,
    errands: usize,
    /// Where and after how many steps it ends.
    end: Cell,
    steps: u16,
    cost: f32,
}

/// The cheapest queue for one food.
struct Offer {
    food: usize,
    queue: usize,
    cost: f32,
}

#[derive(Default)]
pub struct Errands {
    queues: Vec<Queue>,
    offers: Vec<Offer>,
}

impl Errands {
    pub fn assign(&mut self, colony: &mut Colony, memory: &mut Memory, weights: &Weights) {
        let idle = colony.ants.iter().enumerate().filter(|(_, ant)| !ant.busy);
        self.queues.clear();
        self.queues.extend(idle.map(|(index, ant)| Queue {
            ant: index,
            errands: 0,
            end: ant.cell(),
            steps: 0,
            cost: 0.0,
        }));
        let offer = |queues: &[Queue], food| cheapest(queues, food, &memory.food[food], &memory.enemies, weights);
        self.offers.extend((0..memory.food.len()).filter_map(|food| offer(&self.queues, food)));

        while let Some(next) =
            (0..self.offers.len()).min_by(|&a, &b| self.offers[a].cost.total_cmp(&self.offers[b].cost))
        {
            let taken = self.offers.swap_remove(next);
            let (queue, food) = (&mut self.queues[taken.queue], &mut memory.food[taken.food]);
            let steps = food.distances[queue.end];
            if let Some(share) = [1.0, SECOND_ERRAND_SHARE].get(queue.errands) {
                let ant = &mut colony.ants[queue.ant];
                memory.chart.check_way(queue.end, food);
                ant.pull(&food.distances, share * weights.food_pull);
                ant.busy = true;
            }
            // Food is gathered from the cell beside it.
            queue.steps = queue.steps.saturating_add(steps.saturating_sub(1).into());
            queue.cost = f32::from(queue.steps) * weights.queue_cost;
            queue.end = food.cell;
            queue.errands += 1;
            self.offers.retain_mut(|offer| {
                let renewed = || cheapest(&self.queues, offer.food, &memory.food[offer.food], &memory.enemies, weights);
                offer.queue != taken.queue || renewed().map(|renewed| *offer = renewed).is_some()
            });
        }
    }
}

/// `None` if the food is too far from every ant, or an enemy is too far ahead in the race for it.
fn cheapest(queues: &[Queue], food: usize, landmark: &Landmark, enemies: &[Cell], weights: &Weights) -> Option<Offer> {
    let (mut best, mut least) = (None, f32::from(weights.food_range) + 0.5);
    for (index, queue) in queues.iter().enumerate() {
        let cost = queue.cost + f32::from(landmark.distances[queue.end]);
        if cost < least {
            (best, least) = (Some(index), cost);
        }
    }
    let queue = best?;
    let arrival = f32::from(queues[queue].steps) + f32::from(landmark.distances[queues[queue].end]);
    let rival = enemies.iter().map(|&enemy| landmark.distances[enemy]).min().unwrap_or(FAR);
    let cost = least + weights.contest_cost * (arrival - f32::from(rival)).max(0.0);
    (cost <= f32::from(weights.food_range)).then_some(Offer { food, queue, cost })
}
