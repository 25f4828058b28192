//! Replays the official engine's Ants traces through the rules, the fog and the protocol reader that tuning uses.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tune::sim::ants::{
    Briefing, Cell, Deck, Direction, Dominance, Fog, Grid, Listener, Map, Order, Party, Piece, Rules, Supply, Symmetry,
    View, Viewpoint, World,
};

use crate::{reference_files, trace_lines};

#[test]
#[ignore = "needs the recordings in TUNE_REFERENCE"]
fn ants_traces_match_turn_by_turn() {
    for path in reference_files("ants/traces/*.jsonl.gz") {
        let lines = trace_lines(&path);
        let [start, turns @ .., end] = lines.as_slice() else { panic!("{} is too short", path.display()) };
        let mut replay = Replay::new(path.display().to_string(), start);
        turns.iter().for_each(|turn| replay.turn(turn));
        replay.end(end);
        println!("{}: {} turns match", path.display(), turns.len());
    }
}

/// Which sets are dealt is up to the engine's generator, but not what the sets are, nor how many are due.
#[test]
#[ignore = "needs the recordings in TUNE_REFERENCE"]
fn ants_traces_deal_the_same_food_sets() {
    for path in reference_files("ants/traces/*.jsonl.gz") {
        let (lines, name) = (trace_lines(&path), path.display());
        let (start, settings) = (&lines[0], &lines[0]["settings"]);
        let map = Map::parse(start["map"].as_str().unwrap()).unwrap();
        let viewpoint = |json: &Value| Viewpoint { hill: cell(map.grid, json).unwrap(), orientation: int(&json[2]) };
        let symmetry = Symmetry(list(&start["symmetry"]).map(viewpoint).collect());
        assert!(Symmetry::all(&map).contains(&symmetry), "{name}: the engine's symmetry was not found");

        let [rate, turns, start_food, visible] =
            ["food_rate", "food_turn", "food_start", "food_visible"].map(|key| int(&settings[key]));
        let supply = Supply { rate, turns, start: start_food, visible };
        let (near, main) = (Deck::near(&map, &symmetry, int(&settings["viewradius2"])), Deck::main(&map, &symmetry));
        let check = |deck: &Deck, dealt: &Value, budget: usize, turn: usize| {
            let dealt = cells(map.grid, dealt);
            assert!(is_made_of_sets(&dealt, deck), "{name}, turn {turn}: the food dealt is not made of whole sets");
            let spent = dealt.len() <= budget && (budget - dealt.len() < map.players || deck.sets().next().is_none());
            assert!(spent, "{name}, turn {turn}: {} food dealt on a budget of {budget}", dealt.len());
            dealt.len()
        };
        let [near_budget, main_budget] = supply.opening_budgets(&map);
        check(&near, &start["food_dealt_near"], near_budget, 0);
        check(&main, &start["food_dealt"], main_budget, 0);
        let mut spent = 0;
        for (line, turn) in lines[1..lines.len() - 1].iter().zip(1..) {
            spent += check(&main, &line["food_dealt"], supply.due(map.players, turn) - spent, turn);
        }
    }
}

fn is_made_of_sets(dealt: &[Cell], deck: &Deck) -> bool {
    let Some(first) = dealt.first() else { return true };
    deck.sets().filter(|set| set.contains(first)).any(|set| {
        let mut rest = dealt.to_vec();
        let mut take = |cell| rest.iter().position(|other| other == cell).map(|index| rest.remove(index)).is_some();
        set.iter().all(&mut take) && is_made_of_sets(&rest, deck)
    })
}

struct Replay {
    name: String,
    briefing: Briefing,
    world: World,
    fogs: Vec<Fog>,
    /// Each player's status, and the last turn in which it took part.
    statuses: Vec<(&'static str, u32)>,
    /// For each player that has left, the head of its closing message and its last view.
    farewells: BTreeMap<usize, (String, View)>,
}

impl Replay {
    fn new(name: String, start: &Value) -> Self {
        let settings = &start["settings"];
        let map = Map::parse(start["map"].as_str().unwrap()).unwrap();
        let rules = Rules {
            turns: int(&settings["turns"]),
            view_radius2: int(&settings["viewradius2"]),
            attack_radius2: int(&settings["attackradius2"]),
            gather_radius2: int(&settings["spawnradius2"]),
        };
        let dominance = Dominance::new(settings["cutoff_percent"].as_f64().unwrap(), int(&settings["cutoff_turn"]));
        let mut world = World::new(&map, rules, dominance);
        world.add_food(&cells(map.grid, &start["food_dealt_near"]));
        world.add_food(&cells(map.grid, &start["food_dealt"]));
        let replay = Self {
            name,
            briefing: Briefing { grid: map.grid, rules, seed: int::<i64>(&settings["player_seed"]) as u64 },
            fogs: (0..map.players).map(|player| Fog::new(&world, player)).collect(),
            world,
            statuses: vec![("survived", 0); map.players],
            farewells: BTreeMap::new(),
        };
        replay.expect(start, json!({ "rows": map.grid.rows, "cols": map.grid.cols, "players": map.players }));
        replay.expect_state(start);
        for input in list(&start["inputs"]) {
            let briefing = Listener::new(&mut input.as_str().unwrap().as_bytes()).briefing().unwrap();
            assert_eq!(briefing, Some(replay.briefing), "{}", replay.place());
        }
        replay
    }

    fn turn(&mut self, line: &Value) {
        let (grid, turn) = (self.world.grid, self.world.turn + 1);
        assert_eq!(self.world.ending(), None, "{}: the engine played on", self.place());
        for player in 0..self.fogs.len() {
            let view = self.is_alive(player).then(|| self.fogs[player].look(&self.world).clone());
            let text =
                line["inputs"][player].as_str().map(|text| text.strip_prefix(&format!("turn {turn}\n")).unwrap());
            assert_eq!(view, text.map(|text| self.read_view(text)), "{}: player {player}'s view", self.place());
            if view.is_some() {
                self.statuses[player].1 = turn;
            }
        }
        for player in list(&line["dropped"]).map(int::<usize>) {
            self.world.drop_player(player);
            self.statuses[player].0 = "crashed";
        }
        let playing: Vec<usize> = (0..self.fogs.len()).filter(|&player| self.is_alive(player)).collect();
        let give = |(player, orders): (usize, &Value)| {
            self.world.give_orders(player, &list(orders).filter_map(|json| order(grid, json)).collect::<Vec<_>>())
        };
        let accepted: Vec<usize> = list(&line["orders"]).enumerate().map(give).collect();
        // When a drop decides the game, the engine discards all orders unread.
        if self.world.ending().is_none() {
            self.expect(line, json!({ "accepted": accepted }));
        }

        let (born, food_before) = (cells(grid, &line["born"]), self.world.food.clone());
        self.world.resolve(&cells(grid, &line["food_dealt"]), |hill| u32::from(!born.contains(&hill)));

        let Dominance { holder, count, .. } = self.world.dominance;
        let holder = holder.map(|party| if let Party::Player(player) = party { json!(player) } else { json!("food") });
        let (dead, dominance) = (self.pieces(&self.world.dead), json!({ "holder": holder, "count": count }));
        self.expect(line, json!({ "turn": turn, "dead": dead, "dominance": dominance }));
        self.expect_state(line);
        let spawned = cells(grid, &line["food_spawned"]);
        let explained = self.world.food.iter().all(|cell| food_before.contains(cell) || spawned.contains(cell));
        assert!(explained && spawned.iter().all(|cell| self.world.food.contains(cell)), "{}: new food", self.place());
        assert!(list(&line["born"]).all(|ant| list(&line["ants"]).any(|other| other == ant)), "{}: born", self.place());

        for player in playing {
            if !self.is_alive(player) {
                self.statuses[player].0 = "eliminated";
                self.bid_farewell(player);
            }
        }
    }

    fn end(mut self, line: &Value) {
        let players = 0..self.fogs.len();
        let (reason, before) = (self.world.ending().map(|ending| ending.name()), self.scores());
        self.world.finish();
        let bonus: Vec<i32> = self.scores().iter().zip(before).map(|(after, before)| after - before).collect();
        let ranks: Vec<usize> = players.clone().map(|player| self.world.rank(player)).collect();
        let status: Vec<&str> = self.statuses.iter().map(|status| status.0).collect();
        self.expect(line, json!({ "turn": self.world.turn, "reason": reason, "bonus": bonus }));
        self.expect(line, json!({ "scores": self.scores(), "ranks": ranks, "status": status }));
        for player in players {
            if self.is_alive(player) {
                self.bid_farewell(player);
            }
            let sent = line["inputs"][player].as_str().map(|text| {
                let head: String = text.split_inclusive('\n').take(5).collect();
                let view = self.read_view(&text[head.len()..]);
                (head, view)
            });
            assert_eq!(self.farewells.get(&player), sent.as_ref(), "{}: player {player}'s last message", self.place());
        }
    }

    /// The lists of a closing message name only players met before it, or whose living ants are in its view.
    fn bid_farewell(&mut self, player: usize) {
        let met_before = self.fogs[player].met.len();
        let view = self.fogs[player].look(&self.world).clone();
        let known = view.ants.iter().map(|ant| usize::from(ant.owner) + 1).fold(met_before, usize::max);
        let row = |word: &dyn Fn(usize) -> String| {
            let met = self.fogs[player].met[..known].iter().map(|&other| word(other.into()));
            met.chain(std::iter::repeat("None".to_owned())).take(self.fogs.len()).collect::<Vec<_>>().join(" ")
        };
        let head = format!(
            "end\nplayers {}\nscore {}\nstatus {}\nplayerturns {}\n",
            self.fogs.len(),
            row(&|other| self.world.players[other].score.to_string()),
            row(&|other| self.statuses[other].0.to_owned()),
            row(&|other| self.statuses[other].1.to_string()),
        );
        self.farewells.insert(player, (head, view));
    }

    fn expect_state(&self, line: &Value) {
        let world = &self.world;
        let hills: Vec<Piece> = world.hills.iter().map(|hill| hill.piece).collect();
        let food: Vec<[i32; 2]> = world.food.iter().map(|&cell| world.grid.place(cell)).collect();
        let hive: Vec<usize> = world.players.iter().map(|player| player.hive).collect();
        self.expect(line, json!({ "ants": self.pieces(&world.ants), "hills": self.pieces(&hills), "food": food }));
        self.expect(line, json!({ "hive": hive, "scores": self.scores() }));
    }

    /// Asserts that a line of the trace has these fields.
    fn expect(&self, line: &Value, fields: Value) {
        for (key, ours) in fields.as_object().unwrap() {
            assert!(*ours == line[key], "{}: `{key}` is\n{ours}\nbut the engine has\n{}", self.place(), line[key]);
        }
    }

    fn read_view(&self, text: &str) -> View {
        Listener::new(&mut text.as_bytes()).view(self.briefing).unwrap().unwrap()
    }

    fn pieces(&self, pieces: &[Piece]) -> Value {
        let row = |piece: &Piece| {
            let [row, col] = self.world.grid.place(piece.cell);
            json!([row, col, piece.owner])
        };
        pieces.iter().map(row).collect()
    }

    fn scores(&self) -> Vec<i32> {
        self.world.players.iter().map(|player| player.score).collect()
    }

    fn is_alive(&self, player: usize) -> bool {
        self.world.players[player].is_alive()
    }

    fn place(&self) -> String {
        format!("{}, after {} turns", self.name, self.world.turn)
    }
}

fn list(json: &Value) -> impl Iterator<Item = &Value> {
    json.as_array().unwrap().iter()
}

fn int<T: serde::de::DeserializeOwned>(json: &Value) -> T {
    T::deserialize(json).unwrap()
}

fn cell(grid: Grid, json: &Value) -> Option<Cell> {
    grid.cell(int(&json[0]), int(&json[1]))
}

fn cells(grid: Grid, json: &Value) -> Vec<Cell> {
    list(json).map(|json| cell(grid, json).unwrap()).collect()
}

/// `None` for an order off the grid, which has no effect.
fn order(grid: Grid, json: &Value) -> Option<Order> {
    let direction = Direction::ALL.into_iter().find(|direction| json[2] == direction.letter()).unwrap();
    Some(Order { cell: cell(grid, json)?, direction })
}
