//! Games as pictures. A simulator describes each frame once, as simple shapes, and every renderer draws from that.

use std::ops::RangeInclusive;

/// The colours of a replay, by role. Each renderer picks the shades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ink {
    /// Walls and water.
    Wall,
    /// The genome's player, and its trail or what else is its own.
    Hero,
    HeroFaint,
    /// Opponents and hazards.
    Foe,
    FoeFaint,
    /// A second and third kind of opponent or hazard.
    OtherFoe,
    ThirdFoe,
    /// Food and tools.
    Prize,
    /// Warnings and areas of effect.
    Notice,
    NoticeFaint,
}

/// In stage units, with (0, 0) at the top left and y growing downwards.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Disc {
        x: f32,
        y: f32,
        radius: f32,
    },
    Ring {
        x: f32,
        y: f32,
        radius: f32,
    },
    Rect {
        x: f32,
        y: f32,
        width: f32,
        height: f32,
    },
    /// Straight strokes from point to point.
    Path {
        points: Vec<[f32; 2]>,
        width: f32,
    },
}

/// Shapes, later ones on top.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Picture {
    pub shapes: Vec<(Ink, Shape)>,
    /// A short status line, such as "round 120, 3 tools".
    pub caption: String,
}

impl Picture {
    pub fn draw(&mut self, ink: Ink, shape: Shape) {
        self.shapes.push((ink, shape));
    }

    /// The size of the picture, in shapes and points.
    pub fn weight(&self) -> usize {
        let weight = |shape: &Shape| if let Shape::Path { points, .. } = shape { 1 + points.len() } else { 1 };
        1 + self.shapes.iter().map(|(_, shape)| weight(shape)).sum::<usize>()
    }
}

/// What stays the same throughout a game.
#[derive(Clone, Debug, Default)]
pub struct Stage {
    pub width: f32,
    pub height: f32,
    /// The pace at which the game is good to watch.
    pub ticks_per_second: f32,
    /// Drawn under every frame.
    pub scenery: Picture,
}

/// One moment of a game.
#[derive(Clone, Debug)]
pub struct Frame {
    pub tick: u64,
    pub picture: Picture,
}

/// Records a game within a budget, by keeping fewer ticks as the game grows long.
#[derive(Debug)]
pub struct Camera {
    pub stage: Stage,
    pub frames: Vec<Frame>,
    ticks: u64,
    window: RangeInclusive<u64>,
    stride: u64,
    weight: usize,
    max_weight: usize,
}

impl Camera {
    /// A camera whose frames together stay near this [`Picture::weight`].
    pub fn new(max_weight: usize) -> Self {
        let window = 0..=u64::MAX;
        Self { stage: Stage::default(), frames: Vec::new(), ticks: 0, window, stride: 1, weight: 0, max_weight }
    }

    /// Spends the whole budget on these ticks. A game that ends before them leaves its last frame.
    pub fn within(self, window: RangeInclusive<u64>) -> Self {
        Self { window, ..self }
    }

    /// One tick in this many was kept.
    pub fn stride(&self) -> u64 {
        self.stride
    }

    /// Whether the last frame shows the game's end.
    pub fn saw_the_end(&self) -> bool {
        self.ticks <= *self.window.end()
    }

    /// To be called for every tick but the last; `draw` runs only if the tick is kept.
    pub fn tick(&mut self, draw: impl FnOnce(&mut Picture)) {
        let first = *self.window.start();
        if self.window.contains(&self.ticks) && (self.ticks - first).is_multiple_of(self.stride) {
            self.last_tick(draw);
        }
        self.ticks += 1;
        while self.weight > self.max_weight && self.frames.len() > 1 {
            self.stride *= 2;
            self.frames.retain(|frame| (frame.tick - first).is_multiple_of(self.stride));
            self.weight = self.frames.iter().map(|frame| frame.picture.weight()).sum();
        }
    }

    /// To be called for the tick that ends the game, which no thinning drops.
    pub fn last_tick(&mut self, draw: impl FnOnce(&mut Picture)) {
        if self.saw_the_end() {
            let mut picture = Picture::default();
            draw(&mut picture);
            self.weight += picture.weight();
            self.frames.push(Frame { tick: self.ticks, picture });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(mut camera: Camera, last: u64) -> Vec<u64> {
        (0..last).for_each(|_| camera.tick(|_| {}));
        camera.last_tick(|_| {});
        camera.frames.iter().map(|frame| frame.tick).collect()
    }

    #[test]
    fn a_long_game_is_thinned_evenly_and_keeps_its_end() {
        assert_eq!(kept(Camera::new(4), 3), [0, 1, 2, 3]);
        assert_eq!(kept(Camera::new(4), 101), [0, 32, 64, 96, 101]);
    }

    #[test]
    fn a_window_gets_the_whole_budget() {
        assert_eq!(kept(Camera::new(4).within(51..=57), 101), [51, 53, 55, 57]);
        assert_eq!(kept(Camera::new(4).within(51..=57), 20), [20]);
    }
}
