//! The bot's parameters. A *pull* is what a step towards something is worth, where killing an ant is worth 10.

use crate::space::{Genome, Param};

/// Declares each parameter once: its field, its range for the search and its start value.
macro_rules! weights {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $kind:ident($min:literal, $max:literal) $(.$scale:ident())?, $start:literal;)*) => {
        #[derive(Clone, Copy)]
        pub struct Weights {
            $($(#[$doc])* pub $name: $type,)*
        }

        impl Weights {
            pub fn params() -> Vec<Param> {
                vec![$(Param::$kind(stringify!($name), $min, $max)$(.$scale())?.start($start),)*]
            }

            /// Casts saturate, so a negative range or count is 0.
            pub fn new(genome: &Genome) -> Self {
                Self { $($name: genome.float(stringify!($name)).clamp(-1e4, 1e4) as $type,)* }
            }
        }
    };
}

weights! {
    /// Towards an ant's first errand.
    food_pull: f32 = float(1.0, 300.0).log(), 4.0;
    /// The highest cost, in steps, of an errand.
    food_range: u8 = int(4, 40), 20;
    /// Turns for which food out of sight is still expected to be there.
    food_memory: u32 = int(0, 100), 30;
    /// The cost of each step that an ant has already queued.
    queue_cost: f32 = float(0.5, 3.0).log(), 1.0;
    /// The cost of each step by which an enemy is nearer to the food.
    contest_cost: f32 = float(0.0, 10.0), 2.0;

    /// Towards one lookout post that has long been out of sight, at a distance of 10 steps.
    scout_pull: f32 = float(0.1, 30.0).log(), 0.5;
    /// The steps within which posts pull.
    scout_range: u8 = int(10, 32), 18;
    /// What each further step multiplies a post's pull by.
    scout_discount: f32 = float(0.6, 1.0), 0.85;
    /// Turns out of sight after which a post pulls fully.
    stale_turns: f32 = float(4.0, 200.0).log(), 40.0;
    /// What a post that was never seen is worth, in stale ones.
    unseen_worth: f32 = float(0.3, 10.0).log(), 2.0;
    /// The share of a post's pull that an ant with a task feels.
    busy_scouting: f32 = float(0.0, 1.0), 0.5;
    /// Off an own hill, where an ant blocks spawning.
    hill_push: f32 = float(0.5, 30.0).log(), 3.0;
    /// Straight on.
    momentum: f32 = float(0.0, 1.0), 0.1;

    /// Towards the nearest front, enemy hill or unwatched land.
    march_pull: f32 = float(0.05, 5.0).log(), 0.5;
    /// Steps added to the way to unwatched land.
    frontier_handicap: u8 = int(0, 60), 10;
    /// Steps added to the way to an enemy for each friend that it already faces.
    crowd_handicap: f32 = float(0.0, 12.0), 2.0;
    /// When friends outnumber the enemy at a front by so many, other ants look for a way round.
    jam_size: u8 = int(2, 30), 12;
    /// Steps added to the way to an enemy hill, until the army attacks.
    hill_handicap: u8 = int(0, 80), 30;
    /// The army attacks when it is so many times the enemy's estimated size.
    attack_lead: f32 = float(0.4, 4.0).log(), 1.5;
    /// It also attacks after this share of the game.
    attack_time: f32 = float(0.0, 1.0), 0.8;
    /// Steps added to the way to all but enemy hills while it attacks.
    attack_focus: u8 = int(0, 100), 30;
    /// Towards an enemy hill, for its raiders.
    raid_pull: f32 = float(0.5, 20.0).log(), 4.0;
    /// The steps from an enemy hill within which the nearest ants raid it, lead or no lead.
    raid_range: u8 = int(0, 40), 12;
    /// How many do.
    raiders: u8 = int(1, 16), 3;

    /// The steps from a hill within which an enemy is an intruder.
    alarm_range: u8 = int(0, 30), 12;
    /// Ants called for each intruder.
    defenders: f32 = float(0.0, 4.0), 1.5;
    /// Towards the hill or the intruder, for those ants.
    defence_pull: f32 = float(0.3, 20.0).log(), 4.0;

    /// Towards an enemy, for ants with no task.
    chase_pull: f32 = float(0.0, 4.0), 0.5;
    /// The steps within which enemies pull.
    chase_range: u8 = int(3, 24), 8;
    /// What an own ant is worth, in enemy ants.
    ant_worth: f32 = float(0.5, 5.0).log(), 1.5;
    /// What that is multiplied by while the army attacks.
    attack_worth: f32 = float(0.15, 1.0), 0.7;
    /// The share of it that is lost for each ant by which friends outnumber the enemy around a battle.
    crowd_discount: f32 = float(0.0, 0.3), 0.03;
    /// What an intruder is worth, in other enemy ants.
    intruder_worth: f32 = float(1.0, 4.0), 2.0;
    /// What pulls count for in a battle.
    daring: f32 = float(0.03, 2.0).log(), 1.0;
    /// The weight of a battle's worst outcome, against that of its mean one.
    caution: f32 = float(0.0, 1.0), 0.5;
    /// The share of guesses in which an enemy that has just moved stands still.
    enemy_holds: f32 = float(0.0, 1.0), 0.25;
    /// The same for one that has just stood still.
    still_enemy_holds: f32 = float(0.0, 1.0), 0.5;
    /// The share in which all enemies charge together. In the rest, each goes its own way.
    enemy_charges: f32 = float(0.0, 0.75), 0.25;
}
