//! The game as pictures.

use super::balls::WAKING_AGE;
use super::spawns::WARNING_ROUNDS;
use super::tools::PICK_UP_DISTANCE;
use super::zones::{EATER_REACH, SWEEPER_DEPTH};
use super::{HEIGHT, ROUNDS_PER_SECOND, ToolKind, WIDTH, World};
use crate::sim::apf::point::Point;
use crate::sim::film::{Ink, Picture, Shape, Stage};

/// Balls are points that kill within 1 of the player, so two discs of this radius touch at a death.
const BODY_RADIUS: f32 = 0.5;

pub fn stage() -> Stage {
    let mut scenery = Picture::default();
    let points = vec![[0.0, 0.0], [WIDTH, 0.0], [WIDTH, HEIGHT], [0.0, HEIGHT], [0.0, 0.0]];
    scenery.draw(Ink::Wall, Shape::Path { points, width: 0.4 });
    Stage { width: WIDTH, height: HEIGHT, ticks_per_second: ROUNDS_PER_SECOND as f32, scenery }
}

impl World {
    pub fn draw(&self, picture: &mut Picture) {
        self.draw_zones(picture);
        if let Some(warning) = self.warning {
            let radius = 1.0 + 5.0 * warning.countdown as f32 / WARNING_ROUNDS as f32;
            picture.draw(Ink::OtherFoe, ring(warning.position, radius));
        }
        if let Some(emitter) = self.emitter {
            picture.draw(Ink::OtherFoe, disc(emitter.position, 1.2));
        }
        for tool in &self.tools {
            let ink = if tool.kind == ToolKind::Dud { Ink::Wall } else { Ink::Prize };
            picture.draw(ink, square(tool.position, 0.7));
            picture.draw(ink, ring(tool.position, PICK_UP_DISTANCE));
        }
        self.draw_balls(picture);
        if self.effects.shield {
            picture.draw(Ink::Hero, ring(self.player, 2.0));
        }
        picture.draw(Ink::HeroFaint, disc(self.player, self.effects.reach()));
        picture.draw(Ink::Hero, disc(self.player, BODY_RADIUS));
        picture.caption = self.caption();
    }

    fn draw_zones(&self, picture: &mut Picture) {
        for (centre, reach) in self.zones.squares.iter().filter(|&(centre, reach)| shows(centre, reach)) {
            picture.draw(Ink::NoticeFaint, square(centre, reach));
        }
        for (centre, radius) in self.zones.circles.iter() {
            picture.draw(Ink::NoticeFaint, disc(centre, radius));
        }
        if let Some(sweeper) = self.zones.sweeper {
            picture.draw(Ink::NoticeFaint, Shape::Rect { x: 0.0, y: sweeper.y, width: WIDTH, height: SWEEPER_DEPTH });
        }
        if let Some(eater) = self.zones.eater {
            picture.draw(Ink::Notice, ring(eater.position, EATER_REACH));
        }
    }

    fn draw_balls(&self, picture: &mut Picture) {
        let ink = |born| if self.round as f32 - born < WAKING_AGE { Ink::FoeFaint } else { Ink::Foe };
        let normal = self.balls.normal.iter().map(|[x, y, born, _]| (ink(born), Point::new(x, y)));
        let special = self.balls.special.iter().map(|[x, y, ..]| (Ink::OtherFoe, Point::new(x, y)));
        for (ink, position) in normal.chain(special).filter(|&(_, position)| shows(position, BODY_RADIUS)) {
            picture.draw(ink, disc(position, BODY_RADIUS));
        }
    }

    fn caption(&self) -> String {
        let mut caption =
            format!("round {}, balls: {}", self.round, self.balls.normal.len() + self.balls.special.len());
        let held = self.effects;
        let timers = [
            (held.shield.into(), ToolKind::Shield),
            (held.gun, ToolKind::Gun),
            (held.blades, ToolKind::Blades),
            (held.fire, ToolKind::Fire),
            (held.wave, ToolKind::Wave),
            (held.web, ToolKind::Web),
        ];
        for (_, kind) in timers.into_iter().filter(|&(timer, _)| timer > 0) {
            caption.extend([", ", ToolKind::NAMED[kind as usize].1]);
        }
        caption
    }
}

fn shows(centre: Point, reach: f32) -> bool {
    (-reach..WIDTH + reach).contains(&centre.x) && (-reach..HEIGHT + reach).contains(&centre.y)
}

fn disc(Point { x, y }: Point, radius: f32) -> Shape {
    Shape::Disc { x, y, radius }
}

fn ring(Point { x, y }: Point, radius: f32) -> Shape {
    Shape::Ring { x, y, radius }
}

fn square(centre: Point, reach: f32) -> Shape {
    Shape::Rect { x: centre.x - reach, y: centre.y - reach, width: 2.0 * reach, height: 2.0 * reach }
}
