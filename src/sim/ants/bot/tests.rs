//! What the bot does in small positions, at its start values.

use super::*;
use crate::sim::ants::tests::start;
use crate::sim::ants::{Fog, World};

/// Plays player 0 for some turns, while the others stand still.
fn play(picture: &[&str], changes: &[(&str, f64)], turns: usize) -> World {
    let mut world = World::sketch(picture);
    let genome = changes.iter().fold(start(), |genome, &(name, value)| genome.with(name, value));
    let mut bot = Bot::new(Weights::new(&genome), Briefing { grid: world.grid, rules: world.rules, seed: 1 });
    let mut fog = Fog::new(&world, 0);
    for _ in 0..turns {
        let mut orders = Vec::new();
        bot.think(fog.look(&world), &mut orders);
        world.give_orders(0, &orders);
        world.resolve(&[], |_| 0);
    }
    world
}

const WALL: &str = "%%%%%%%%%%%%%%%%%%%%%%%%";

#[test]
fn it_takes_the_shortest_way_round_water_to_food() {
    let picture = ["", "..%", "a.%*", "..%", "..%"];
    assert_eq!(play(&picture, &[], 5).food.len(), 1);
    assert_eq!(play(&picture, &[], 6).food.len(), 0);
}

#[test]
fn a_second_errand_is_queued_unless_a_free_ant_is_cheaper() {
    let errands = |row: &str| {
        let world = play(&[WALL, row, WALL], &[("scout_pull", 0.0)], 1);
        world.row(1).rfind('a').unwrap() < row.rfind('a').unwrap()
    };
    assert!(!errands("%a..*.*.......a........."));
    assert!(errands("%a..*.*...a............."));
}

#[test]
fn it_leaves_food_that_an_enemy_would_reach_first() {
    let goes = |contest_cost| {
        let changes = [("contest_cost", contest_cost), ("march_pull", -0.5), ("chase_pull", 0.0), ("scout_pull", 0.0)];
        play(&[WALL, "...a.....*.b%", WALL], &changes, 1).row(1).starts_with("....a")
    };
    assert!(goes(0.0) && !goes(5.0));
}

#[test]
fn two_ants_attack_one_together_but_one_does_not_attack_two() {
    let ants = |world: World| [0, 1].map(|player| world.players[player].ants - 1);
    assert_eq!(ants(play(&[WALL, "%.a..%%", "%....b%", "%.a..%%", WALL], &[], 2)), [2, 0]);
    assert_eq!(ants(play(&[WALL, "%.....b%", "%.a....%", "%.....b%", WALL], &[], 8)), [1, 2]);
}

#[test]
fn it_razes_an_unguarded_hill() {
    assert_eq!(play(&["a......1"], &[], 7).razings.len(), 1);
}
