//! The rules, one at a time.

use super::*;
use crate::sim::ants::{Ending, Fog, Party};

impl World {
    /// A position in the symbols of a map file, its ants and food included, at the top left of a 40x40 map. Three
    /// players have an empty hill and an ant out of the way, in row 30.
    pub(in crate::sim::ants) fn sketch(picture: &[&str]) -> Self {
        let mut rows = [""; 40];
        rows[..picture.len()].copy_from_slice(picture);
        rows[30] = "0a...........1b...........2c";
        let rows = rows.map(|row| format!("{row:.<40}"));
        let map = Map::parse(&format!("rows 40\ncols 40\nplayers 3\nm {}", rows.join("\nm "))).unwrap();
        let mut world = Self::new(&map, Rules::CONTEST, Dominance::new(0.85, 3));
        map.hills.iter().for_each(|hill| world.kill(hill.cell));
        world.dead.clear();
        world.ants.clear();
        for (cell, symbol) in map.grid.cells().zip(rows.concat().to_lowercase().bytes()) {
            if symbol == b'*' {
                world.add_food(&[cell]);
            } else if symbol.is_ascii_lowercase() {
                let ant = Piece { cell, owner: symbol - b'a' };
                world.put(ant);
                world.ants.push(ant);
            }
        }
        world
    }

    pub(in crate::sim::ants) fn at(&self, row: i64, col: i64) -> Cell {
        self.grid.cell(row, col).unwrap()
    }

    /// The ants and food of a row, without the land after them.
    pub(in crate::sim::ants) fn row(&self, row: i64) -> String {
        let symbol = |cell| match self.owners[cell] {
            Some(owner) => char::from(b'a' + owner),
            None if self.food.contains(&cell) => '*',
            None => '.',
        };
        (0..40).map(|col| symbol(self.at(row, col))).collect::<String>().trim_end_matches('.').to_owned()
    }

    /// Plays a turn in which the ants of row 0 go as the letter in their column says.
    fn turn_with(mut self, letters: &str) -> Self {
        for (letter, col) in letters.chars().zip(0..) {
            let cell = self.at(0, col);
            let direction = Direction::ALL.into_iter().find(|direction| direction.letter().starts_with(letter));
            if let Some((owner, direction)) = self.owners[cell].zip(direction) {
                self.give_orders(owner.into(), &[Order { cell, direction }]);
            }
        }
        self.resolve(&[], |_| 0);
        self
    }

    fn scores(&self) -> Vec<i32> {
        self.players.iter().map(|player| player.score).collect()
    }
}

#[test]
fn ants_swap_and_follow_but_die_where_they_meet() {
    for (before, orders, after) in
        [("aa", "ew", "aa"), ("aaa", "eee", ".aaa"), ("a.a", "e.w", ""), ("aa", "e.", ""), ("a%", "e", "a")]
    {
        assert_eq!(World::sketch(&[before]).turn_with(orders).row(0), after, "{before} {orders}");
    }
}

#[test]
fn moves_wrap_round_both_edges() {
    let world = World::sketch(&["aa"]).turn_with("wn");
    assert_eq!((world.row(0), world.row(39)), (format!("{:.>40}", "a"), ".a".to_owned()));
}

#[test]
fn only_an_ants_first_valid_order_counts() {
    let mut world = World::sketch(&["*a......b"]);
    let order = |col, direction| Order { cell: world.at(0, col), direction };
    let (onto_food, foreign) = (order(1, Direction::West), order(8, Direction::East));
    let orders = [onto_food, foreign, order(1, Direction::East), order(1, Direction::South)];
    assert_eq!(world.give_orders(0, &orders), 1);
    assert_eq!(world.turn_with("").row(0), "*.a.....b");
}

#[test]
fn battles_go_to_the_less_distracted() {
    for (before, after) in
        [("a.b", ""), ("a..b", "a..b"), ("a.b.a", "a...a"), ("a.b.a.b", "a.....b"), ("abc", ""), ("a%b", "")]
    {
        assert_eq!(World::sketch(&[before]).turn_with("").row(0), after, "{before}");
    }
}

#[test]
fn razing_gains_two_points_and_costs_one_only_once() {
    assert_eq!(World::sketch(&["b0......1......2"]).turn_with("e").scores(), [1, 4, 2]);
    let mut world = World::sketch(&["b0......1......2"]);
    world.drop_player(0);
    assert_eq!(world.scores(), [0, 2, 2]);
    assert_eq!(world.turn_with("e").scores(), [0, 4, 2]);
}

#[test]
fn food_hatches_a_turn_later_on_the_hill_longest_untouched() {
    let world = World::sketch(&["A*a*"]).turn_with("");
    assert_eq!((world.players[0].hive, world.players[0].ants), (2, 3));
    let mut world = world.turn_with("s");
    assert_eq!((world.players[0].hive, world.players[0].ants), (0, 5));

    world = World::sketch(&["A*"]).turn_with("").turn_with("s");
    assert_eq!((world.row(0).as_str(), &world.row(30)[..2]), ("", "aa"));
}

#[test]
fn food_that_two_players_reach_is_lost() {
    let mut world = World::sketch(&["a*b"]);
    world.rules.attack_radius2 = 1;
    let world = world.turn_with("");
    assert_eq!((world.row(0).as_str(), world.players[0].hive, world.players[1].hive), ("a.b", 0, 0));
}

#[test]
fn dealt_food_waits_for_its_cell_and_is_lost_on_water() {
    let mut world = World::sketch(&["a.%"]);
    world.add_food(&[world.at(0, 0), world.at(0, 2)]);
    assert_eq!(world.row(0), "a");
    assert_eq!(world.turn_with("e").row(0), "*a");
}

#[test]
fn long_dominance_ends_the_game() {
    let crowd = |symbol: &str| World::sketch(&[&symbol.repeat(20)]).turn_with("").turn_with("");
    assert_eq!((crowd("*").dominance.holder, crowd("*").ending()), (Some(Party::Food), None));
    assert_eq!(crowd("*").turn_with("").ending(), Some(Ending::FoodNotGathered));
    assert_eq!(crowd("b").turn_with("").ending(), Some(Ending::HillsNotRazed));
}

#[test]
fn a_game_goes_on_while_a_contender_can_draw_level() {
    let ending = |scores: [i32; 3]| {
        let mut world = World::sketch(&[]);
        world.players.iter_mut().zip(scores).for_each(|(player, score)| player.score = score);
        world.ending()
    };
    assert_eq!(ending([0, 5, 20]), None);
    assert_eq!(ending([0, 6, 20]), Some(Ending::RankStabilized));
}

#[test]
fn a_lone_survivor_is_credited_with_the_other_hills() {
    let mut world = World::sketch(&[]);
    world.drop_player(1);
    world.kill(world.at(30, 27));
    assert_eq!(world.ending(), Some(Ending::LoneSurvivor));
    world.finish();
    assert_eq!((world.scores(), world.rank(1), world.rank(2)), (vec![5, 0, 0], 1, 1));
}

#[test]
fn tie_breaks_reward_armies_and_haste_but_never_outweigh_the_result() {
    let draw = World::sketch(&["aaaa"]);
    assert_eq!(draw.points(0, false), 0.5);
    assert!(draw.points(0, true) > 0.5 && draw.points(1, true) < 0.5);

    let raze_after = |turns| {
        let world = World { turn: turns, ..World::sketch(&[&format!("a1.....0..2.....{}", "b".repeat(20))]) };
        world.turn_with("e")
    };
    let (early, late) = (raze_after(10), raze_after(900));
    assert!(early.points(0, true) > late.points(0, true) && late.points(0, true) > draw.points(0, true));
    assert!(((0..3).map(|player| early.points(player, true)).sum::<f64>() - 1.5).abs() < 1e-12);
}

#[test]
fn a_view_holds_only_what_is_in_sight_and_numbers_players_as_they_are_met() {
    let mut world = World::sketch(&["b..%....c*%a"]);
    let mut fog = Fog::new(&world, 1);
    let view = fog.look(&world).clone();
    let piece = |row, col, owner| Piece { cell: world.at(row, col), owner };
    assert_eq!(view.ants, [piece(0, 0, 0), piece(0, 8, 1), piece(30, 14, 0)]);
    assert_eq!((view.water, view.food, view.hills), (vec![world.at(0, 3)], vec![], vec![piece(30, 13, 0)]));
    world = world.turn_with("");
    assert!(fog.look(&world).water.is_empty());
}
