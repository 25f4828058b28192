//! How unwelcome the end of each course is: balls, walls and emitters raise the potential, and tools lower it.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::courses::{HORIZON, Path};
use super::number;
use crate::sim::apf::lanes::{Points, lanes_of};
use crate::sim::apf::point::Point;
use crate::sim::apf::rules::{HEIGHT, PICK_UP_DISTANCE, ToolKind, View, WIDTH};
use crate::space::{Genome, Param};

/// Each kind of source, with its height and width before tuning.
const HILLS: [(&str, f64, f64); 6] = [
    ("ball", 1.0, 3.0),
    ("special", 1.0, 3.0),
    ("prey", 1.0, 3.0),
    ("emitter", 5.0, 10.0),
    ("x_wall", 5.0, 3.0),
    ("y_wall", 5.0, 3.0),
];

/// The potential round a source: `height` on top of it, and half of that at a distance of `width`.
#[derive(Clone, Copy)]
struct Hill {
    height: f32,
    width: f32,
}

impl Hill {
    /// Falls with the square of the distance.
    #[inline(always)]
    fn round_point<S: Simd>(self, offset: Points<S>) -> f32x16<S> {
        let width_squared = self.width * self.width;
        f32x16::splat(offset.x.simd, self.height * width_squared) / (offset.length_squared() + width_squared)
    }

    /// Two walls, at 0 and at `size`. A wall is a line of sources, so this falls with the distance itself.
    #[inline(always)]
    fn between_walls<S: Simd>(self, at: f32x16<S>, size: f32) -> f32x16<S> {
        let scale = f32x16::splat(at.simd, self.height * self.width);
        scale / (at + self.width) + scale / (-at + size + self.width)
    }
}

pub struct Potential {
    hills: [Hill; HILLS.len()],
    pulls: [f32; ToolKind::NAMED.len()],
    tool_reach: f32,
    blades_greed: f32,
    blades_margin: f32,
    special_lead: f32,
    emitter_memory: f32,
    haste: f32,
    momentum: f32,
    /// Emitters are not shown, so the bot remembers where a warning stood, and until which round to avoid it.
    emitter: Option<(Point, f32)>,
}

impl Potential {
    pub fn params() -> Vec<Param> {
        let hills = HILLS.iter().flat_map(|&(source, height, width)| {
            [
                Param::float(&format!("{source}_height"), height / 20.0, height * 10.0).log().start(height),
                Param::float(&format!("{source}_width"), width / 4.0, width * 6.0).log().start(width),
            ]
        });
        let pulls = ToolKind::NAMED.map(|(_, tool)| Param::float(&format!("{tool}_pull"), 0.1, 10.0).log().start(1.0));
        let others = [
            Param::float("tool_reach", 0.5, 50.0).log().start(5.0),
            Param::float("blades_greed", 0.0, 2.0).start(1.0),
            Param::float("blades_margin", 0.0, 100.0).start(20.0),
            Param::float("special_lead", 0.0, 40.0).start(HORIZON as f64),
            Param::float("emitter_memory", 0.0, 400.0).start(200.0),
            Param::float("haste", -0.1, 0.4).start(0.0),
            Param::float("momentum", -0.1, 0.2).start(0.0),
        ];
        hills.chain(pulls).chain(others).collect()
    }

    pub fn new(genome: &Genome) -> Self {
        let hill = |(source, ..): (&str, f64, f64)| Hill {
            height: number(genome, &format!("{source}_height")),
            width: number(genome, &format!("{source}_width")).max(0.01),
        };
        Self {
            hills: HILLS.map(hill),
            pulls: ToolKind::NAMED.map(|(_, tool)| number(genome, &format!("{tool}_pull"))),
            tool_reach: number(genome, "tool_reach").max(0.01),
            blades_greed: number(genome, "blades_greed"),
            blades_margin: number(genome, "blades_margin").max(0.0),
            special_lead: number(genome, "special_lead"),
            emitter_memory: number(genome, "emitter_memory"),
            haste: number(genome, "haste"),
            momentum: number(genome, "momentum"),
            emitter: None,
        }
    }

    /// To be called in every round.
    #[inline]
    pub fn watch(&mut self, view: View) {
        let now = view.round() as f32;
        if let Some(warning) = view.warning() {
            self.emitter = Some((warning.position, now + warning.countdown as f32 + self.emitter_memory));
        }
        self.emitter.take_if(|&mut (_, until)| until < now);
    }

    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, view: View, path: &Path<S>) -> f32x16<S> {
        let [ball, special, prey, emitter, x_wall, y_wall] = self.hills;
        let (end, is_hunting) = (path[HORIZON - 1], view.effects().blades as f32 > self.blades_margin);
        let travel = end - view.player();
        let mut total = x_wall.between_walls(end.x, WIDTH) + y_wall.between_walls(end.y, HEIGHT)
            - travel.length_squared().sqrt() * self.haste
            - (travel.x * view.velocity().x + travel.y * view.velocity().y) * self.momentum
            + self.of_tool(simd, view, path) * if is_hunting { self.blades_greed } else { 1.0 };

        let normal = if is_hunting { Hill { height: -prey.height, ..prey } } else { ball };
        for (positions, _) in view.normal_balls(simd) {
            for lane in lanes_of(!positions.x.is_nan()) {
                total += normal.round_point(end - positions.lane(lane));
            }
        }
        if is_hunting {
            return total;
        }
        for block in 0..view.special_blocks() {
            let (positions, velocities) = view.special_balls(simd, block);
            let later = positions + velocities * self.special_lead;
            for lane in lanes_of(!positions.x.is_nan()) {
                total += special.round_point(end - later.lane(lane));
            }
        }
        if let Some((position, _)) = self.emitter {
            total += emitter.round_point(end - position);
        }
        total
    }

    /// Grows with the distance by which a course misses the tool that pulls hardest. The others do not count, as a sum
    /// would leave the bot between two.
    #[inline(always)]
    fn of_tool<S: Simd>(&self, simd: S, view: View, path: &Path<S>) -> f32x16<S> {
        let (mut hardest, mut target) = (0.0, Point::ZERO);
        for tool in view.tools() {
            let distance = (tool.position - view.player()).length_squared().sqrt();
            let pull = self.pulls[tool.kind as usize] * self.tool_reach / (self.tool_reach + distance);
            if pull > hardest {
                (hardest, target) = (pull, tool.position);
            }
        }
        let mut miss_squared = f32x16::splat(simd, f32::MAX);
        for &waypoint in path {
            miss_squared = miss_squared.min((waypoint - target).length_squared());
        }
        miss_squared.sqrt().max(0.9 * PICK_UP_DISTANCE) * hardest
    }
}
