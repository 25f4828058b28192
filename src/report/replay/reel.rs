//! A replay packed for `player.js`: JSON of small whole numbers, deflated, in base64.

use std::io::Write;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;

use super::palette::{self, FLOOR, INKS, RING_WIDTH};
use super::{Replay, Take};
use crate::report::chart::plain;
use crate::sim::film::{Picture, Shape};

/// The stage's longer side is between half of this many steps and all of them.
const GRID: f32 = 2048.0;

/// What the player's template needs.
#[derive(Serialize)]
pub struct Player<'a> {
    seed: u32,
    reason: &'a str,
    /// For each seat, who sat in the others.
    rivals: Vec<&'a str>,
    sides: Vec<Heading<'a>>,
    /// At the most, one tick in this many was kept.
    stride: u64,
    reel: String,
}

#[derive(Serialize)]
struct Heading<'a> {
    title: &'a str,
    score: String,
    seat_scores: Vec<String>,
}

#[derive(Serialize)]
struct Reel<'a> {
    floor: String,
    inks: Vec<String>,
    ring: f32,
    seats: Vec<Seat<'a>>,
}

#[derive(Serialize)]
struct Seat<'a> {
    span: [u64; 2],
    films: Vec<Film<'a>>,
}

#[derive(Serialize)]
struct Film<'a> {
    width: f32,
    height: f32,
    pace: f32,
    stride: u64,
    ends: bool,
    scenery: Vec<i32>,
    ticks: Vec<u64>,
    captions: Vec<&'a str>,
    /// Each number less the one in its place in the frame before, which mostly leaves small ones.
    frames: Vec<Vec<i32>>,
}

impl Replay {
    pub fn player(&self) -> Result<Player<'_>> {
        let css =
            |([red, green, blue], opacity): (palette::Rgb, u8)| format!("#{red:02x}{green:02x}{blue:02x}{opacity:02x}");
        let seat = |seat| Seat {
            span: self.ticks(seat),
            films: self.sides.iter().map(|side| Film::of(&side.takes[seat])).collect(),
        };
        let reel = Reel {
            floor: css((FLOOR, 0xff)),
            inks: INKS.map(palette::shade).map(css).to_vec(),
            ring: RING_WIDTH,
            seats: (0..self.seats()).map(seat).collect(),
        };
        let mut packer = ZlibEncoder::new(Vec::new(), Compression::new(3));
        packer.write_all(&serde_json::to_vec(&reel)?)?;
        let heading = self.sides.iter().map(|side| Heading {
            title: &side.title,
            score: plain(side.score(), 7),
            seat_scores: side.takes.iter().map(|take| plain(take.score, 4)).collect(),
        });
        Ok(Player {
            seed: self.seed,
            reason: &self.reason,
            rivals: self.sides[0].takes.iter().map(|take| take.rivals.as_str()).collect(),
            sides: heading.collect(),
            stride: self.sides.iter().flat_map(|side| &side.takes).map(|take| take.camera.stride()).max().unwrap_or(1),
            reel: BASE64_STANDARD.encode(packer.finish()?),
        })
    }
}

impl<'a> Film<'a> {
    fn of(Take { camera, .. }: &'a Take) -> Self {
        let stage = &camera.stage;
        // A power of two, so that a board's cells all come out the same size.
        let scale = libm::exp2f(libm::log2f(GRID / stage.width.max(stage.height)).floor());
        let mut before: Vec<i32> = Vec::new();
        let changes = camera.frames.iter().map(|frame| {
            let now = numbers(&frame.picture, scale);
            let changes = now.iter().zip(before.iter().chain(std::iter::repeat(&0))).map(|(now, then)| now - then);
            let changes = changes.collect();
            before = now;
            changes
        });
        Self {
            width: stage.width * scale,
            height: stage.height * scale,
            pace: stage.ticks_per_second,
            stride: camera.stride(),
            ends: camera.saw_the_end(),
            scenery: numbers(&stage.scenery, scale),
            ticks: camera.frames.iter().map(|frame| frame.tick).collect(),
            captions: camera.frames.iter().map(|frame| frame.picture.caption.as_str()).collect(),
            frames: changes.collect(),
        }
    }
}

/// For each shape, four times its ink plus its kind, and then its measures. A path's begin with their count.
fn numbers(picture: &Picture, scale: f32) -> Vec<i32> {
    let step = |measure: f32| i32::from((measure * scale).round() as i16);
    let mut numbers = Vec::with_capacity(4 * picture.weight());
    for (ink, shape) in &picture.shapes {
        let code = 4 * *ink as i32;
        match *shape {
            Shape::Disc { x, y, radius } => numbers.extend([code, step(x), step(y), step(radius)]),
            Shape::Ring { x, y, radius } => numbers.extend([code + 1, step(x), step(y), step(radius)]),
            Shape::Rect { x, y, width, height } => {
                numbers.extend([code + 2, step(x), step(y), step(x + width), step(y + height)]);
            }
            Shape::Path { ref points, width } => {
                numbers.extend([code + 3, points.len() as i32, step(width)]);
                numbers.extend(points.as_flattened().iter().copied().map(step));
            }
        }
    }
    numbers
}
