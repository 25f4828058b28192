//! Properties of whole maps and games.

use super::board::Board;
use super::flood::Flood;
use super::*;

pub fn start() -> Genome {
    Weights::params().into_iter().map(|param| (param.name, param.start.unwrap())).collect()
}

fn ants(options: &str) -> Ants {
    Ants(Settings::new(&Options::new(options.parse().unwrap(), ".".as_ref())).unwrap())
}

#[test]
fn generated_maps_are_symmetric_and_connected() {
    let rng = &mut rng::stream(1u32, "maps", &[]);
    for players in (2..=10).chain([2; 12]) {
        let [rows, cols, hills] = [20..80, 20..140, 1..9].map(|range| rng.random_range(range));
        let options = format!("players = {players}\nrows = {rows}\ncols = {cols}\nhills = {hills}");
        let Atlas::Generated(generator) = ants(&options).0.atlas else { unreachable!() };
        let (map, symmetry) = generator.generate(rng);
        assert!((0..players).all(|player| map.hills_of(player).count() == hills), "{options}");
        assert!(!Symmetry::all(&map).is_empty(), "{options}");
        let mut images = map.water.cells().flat_map(|cell| symmetry.images(map.grid, cell));
        assert!(images.all(|cell| map.water.contains(cell)), "{options}");
        let mut land = map.water.clone();
        land.invert_within(&Board::full(map.grid));
        assert_eq!(Flood::new(map.grid).reachable(&land, map.hills[0].cell), land, "{options}");
    }
}

#[test]
fn food_is_dealt_alike_to_all_at_the_set_rate() {
    let map =
        Map::parse(&format!("rows 6\ncols 12\nplayers 3\nm 0...1...2...\n{}", "m ............\n".repeat(5))).unwrap();
    let symmetry = &Symmetry::all(&map)[0];
    let supply = Supply { rate: 7, turns: 20, start: 4, visible: 2 };
    let (mut dealer, opening) = Dealer::new(&map, symmetry, supply, 4, rng::stream(1u32, "food", &[]));
    assert_eq!(opening.each_ref().map(Vec::len), [6, 12]);
    assert!(opening[0].iter().all(|&cell| map.hills.iter().any(|hill| map.grid.distance2(hill.cell, cell) <= 4)));
    let hands: Vec<Vec<Cell>> = (0..200).map(|_| dealer.deal()).collect();
    assert_eq!(hands.concat().len(), 3 * 70);
    assert!(hands.iter().all(|hand| hand.iter().all(|&cell| hand.contains(&map.grid.shifted(cell, [0, 4])))));
}

#[test]
fn a_mirror_line_makes_smaller_sets_and_none_beside_it() {
    let map = Map::parse("rows 4\ncols 9\nplayers 2\nm ..0...1..\nm .%.....%.\nm ...%.%...\nm .........").unwrap();
    let [symmetry] = &Symmetry::all(&map)[..] else { panic!("expected only the mirror") };
    let deck = Deck::main(&map, symmetry);
    let size = |col| deck.sets().find(|set| set.contains(&map.grid.cell(3, col).unwrap())).map(<[_]>::len);
    assert_eq!([0, 1, 4].map(size), [None, Some(2), Some(1)]);
}

#[test]
fn bots_give_only_valid_orders_and_never_walk_into_each_other() {
    let crowded = ants("rows = 24\ncols = 40\nplayers = 4\nhills = 2\nturns = 120\nfood_rate = 60");
    for seed in 0..4 {
        let (mut world, mut dealer) = crowded.set_up(seed);
        let briefing = Briefing { grid: world.grid, rules: world.rules, seed: seed.into() };
        let mut brains: Vec<Box<dyn Brain>> = vec![Box::new(Bot::new(Weights::new(&start()), briefing))];
        brains.extend(opponents::NAMES.map(|name| Box::new(Opponent::new(name, briefing)) as Box<dyn Brain>));
        let mut fogs: Vec<Fog> = (0..4).map(|seat| Fog::new(&world, seat)).collect();
        while world.ending().is_none() {
            for (seat, brain) in brains.iter_mut().enumerate() {
                let (view, mut orders) = (fogs[seat].look(&world), Vec::new());
                brain.think(view, &mut orders);
                assert_eq!(world.give_orders(seat, &orders), orders.len());
                let order = |cell| orders.iter().find(|order| order.cell == cell);
                let end = |cell| order(cell).map_or(cell, |order| world.grid.moves(cell)[order.direction as usize]);
                assert_eq!(Board::of(world.grid, view.own_ants().map(end)).count(), world.players[seat].ants);
            }
            world.resolve(&dealer.deal(), |_| 0);
        }
    }
}
