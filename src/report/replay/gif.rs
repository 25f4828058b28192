//! A replay as an animated GIF: the sides next to each other and, in a match, one seat after another.

use std::borrow::Cow;

use anyhow::{Context, Result};
use gif::{DisposalMethod, Encoder, Frame, Repeat};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, PixmapPaint, Rect, Stroke, Transform};

use super::palette::{self, FLOOR, INKS, RING_WIDTH, Rgb, SURROUND, TEXT};
use super::{Replay, Side, lettering};
use crate::report::chart::plain;
use crate::sim::film::{Picture, Shape};

/// Times are in hundredths of a second, as the format has them.
const DELAY: u16 = 5;
const LAST_DELAY: u16 = 200;
/// Unless a speed is given, a longer replay is sped up to this.
const USUAL_SECONDS: f64 = 30.0;
const MOST_FRAMES: f64 = 6000.0;
const MARGIN: u32 = 8;
/// The height of the lines of text above and below the stage.
const LINE: u32 = 28;
/// How many shades lead from the background to each ink. Few make a small file.
const SHADES: u8 = 6;
const UNCHANGED: u8 = 0;

impl Replay {
    /// The stage's longer side has `size` pixels, and at a `speed` of 1 the game has its own pace.
    pub fn gif(&self, size: u32, speed: Option<f64>) -> Result<Vec<u8>> {
        let stages = || self.sides.iter().flat_map(|side| &side.takes).map(|take| &take.camera.stage);
        let (across, down) = stages().fold((0f32, 0f32), |most, it| (most.0.max(it.width), most.1.max(it.height)));
        let scale = size as f32 / across.max(down);
        let [width, height] = [across, down].map(|side| ((side * scale).round() as u32).max(1));
        let column = width.max(size * 2 / 3) + MARGIN;
        let mut canvas = pixmap(MARGIN + column * self.sides.len() as u32, height + 2 * LINE)?;
        let mut movie = Movie::new(&canvas)?;

        let pace = f64::from(self.sides[0].takes[0].camera.stage.ticks_per_second);
        let ticks: f64 =
            (0..self.seats()).map(|seat| self.ticks(seat)).map(|[first, last]| (last - first) as f64).sum();
        let speed = speed.unwrap_or((ticks / pace / USUAL_SECONDS).max(1.0));
        let ticks_a_frame = (speed * pace * f64::from(DELAY) / 100.0).max(ticks / MOST_FRAMES);
        for seat in 0..self.seats() {
            let mut floor = pixmap(width, height)?;
            let backdrop = |side: &Side| {
                floor.fill(colour(FLOOR, 0xff));
                draw(&side.takes[seat].camera.stage.scenery, &mut floor, scale);
                floor.clone()
            };
            let backdrops: Vec<Pixmap> = self.sides.iter().map(backdrop).collect();
            let [first, last] = self.ticks(seat);
            let frames = ((last - first) as f64 / ticks_a_frame).ceil() as u64;
            for frame in 0..=frames {
                let tick = (first + (frame as f64 * ticks_a_frame).ceil() as u64).min(last);
                canvas.fill(colour(SURROUND, 0xff));
                for ((side, backdrop), place) in self.sides.iter().zip(&backdrops).zip(0..) {
                    let ((picture, is_over), left) = (side.takes[seat].at(tick), MARGIN + place * column);
                    let mut stage = backdrop.clone();
                    draw(picture, &mut stage, scale);
                    let (x, whole) = (left + (column - MARGIN - width) / 2, Transform::identity());
                    canvas.draw_pixmap(x as i32, LINE as i32, stage.as_ref(), &PixmapPaint::default(), whole, None);
                    let (room, heading) = (column - MARGIN, heading(side, seat, is_over));
                    write(&mut canvas, &heading, [left, 0], room, 2.0, 0xff);
                    write(&mut canvas, &picture.caption, [left, LINE + height], room, 1.5, 0xb0);
                }
                movie.show(&canvas, if frame == frames { LAST_DELAY } else { DELAY })?;
            }
        }
        movie.finish()
    }
}

fn heading(side: &Side, seat: usize, is_over: bool) -> String {
    let (title, seats) = (&side.title, side.takes.len());
    match (seats, is_over) {
        (1, false) => title.clone(),
        (1, true) => format!("{title}: {}", plain(side.score(), 7)),
        (_, false) => format!("{title}, seat {}/{seats}", seat + 1),
        (_, true) => {
            let [here, mean] = [side.takes[seat].score, side.score()].map(|score| plain(score, 3));
            format!("{title}, seat {}/{seats}: {here} (mean {mean})", seat + 1)
        }
    }
}

fn pixmap(width: u32, height: u32) -> Result<Pixmap> {
    Pixmap::new(width, height).context("the picture is too large")
}

fn colour([red, green, blue]: Rgb, opacity: u8) -> Color {
    Color::from_rgba8(red, green, blue, opacity)
}

fn paint((rgb, opacity): (Rgb, u8)) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(colour(rgb, opacity));
    paint
}

fn pen(width: f32) -> Stroke {
    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() }
}

/// Writes in the [`LINE`] at this corner, in smaller letters if the room is short.
fn write(canvas: &mut Pixmap, text: &str, [left, top]: [u32; 2], room: u32, size: f32, opacity: u8) {
    let size = size.min((room as f32 - 2.0) / lettering::ADVANCE / text.chars().count() as f32);
    let place = Transform::from_row(size, 0.0, 0.0, size, left as f32 + 1.0, (top + LINE / 2) as f32 - 3.0 * size);
    if let Some(path) = lettering::write(text) {
        canvas.stroke_path(&path, &paint((TEXT, opacity)), &pen(0.9), place, None);
    }
}

fn draw(picture: &Picture, stage: &mut Pixmap, scale: f32) {
    let (to_pixels, pixel) = (Transform::from_scale(scale, scale), 1.0 / scale);
    let ring = pen((RING_WIDTH * stage.width().max(stage.height()) as f32).max(1.0) * pixel);
    for (ink, shape) in &picture.shapes {
        let paint = paint(palette::shade(*ink));
        let mut outline = PathBuilder::new();
        let stroke = match *shape {
            Shape::Disc { x, y, radius } | Shape::Ring { x, y, radius } => {
                outline.push_circle(x, y, radius.max(pixel));
                matches!(shape, Shape::Ring { .. }).then(|| ring.clone())
            }
            Shape::Rect { x, y, width, height } => {
                // On whole pixels, neighbours meet without a seam.
                let [left, top, right, bottom] = [x, y, x + width, y + height].map(|edge| (edge * scale).round());
                if let Some(rect) = Rect::from_ltrb(left, top, right.max(left + 1.0), bottom.max(top + 1.0)) {
                    stage.fill_rect(rect, &paint, Transform::identity(), None);
                }
                continue;
            }
            Shape::Path { ref points, width } => {
                points.iter().take(1).for_each(|&[x, y]| outline.move_to(x, y));
                points.iter().for_each(|&[x, y]| outline.line_to(x, y));
                Some(pen(width.max(pixel)))
            }
        };
        match (outline.finish(), stroke) {
            (Some(path), Some(stroke)) => stage.stroke_path(&path, &paint, &stroke, to_pixels, None),
            (Some(path), None) => stage.fill_path(&path, &paint, FillRule::Winding, to_pixels, None),
            (None, _) => {}
        }
    }
}

/// Encodes each picture as its difference from the one before.
struct Movie {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    colours: Vec<Rgb>,
    /// For each colour at six bits a channel, the nearest in `colours`, once it has been looked for.
    nearest: Vec<u8>,
    screen: Vec<u8>,
    /// Held back, as its delay grows while nothing changes.
    pending: Option<Frame<'static>>,
}

impl Movie {
    fn new(canvas: &Pixmap) -> Result<Self> {
        let mut colours = vec![FLOOR, FLOOR, SURROUND];
        let inks = INKS.map(|ink| (FLOOR, palette::shade(ink)));
        for (under, (over, opacity)) in inks.into_iter().chain([(SURROUND, (TEXT, 0xff))]) {
            let shades = if opacity == 0xff { SHADES } else { 1 };
            colours.extend((1..=shades).map(|shade| {
                let cover = f32::from(opacity) / 255.0 * f32::from(shade) / f32::from(shades);
                [0, 1, 2].map(|at| (f32::from(under[at]) * (1.0 - cover) + f32::from(over[at]) * cover).round() as u8)
            }));
        }
        let (width, height) = (canvas.width().try_into()?, canvas.height().try_into()?);
        let mut encoder = Encoder::new(Vec::new(), width, height, colours.as_flattened())?;
        encoder.set_repeat(Repeat::Infinite)?;
        let (nearest, screen) = (vec![UNCHANGED; 1 << 18], vec![UNCHANGED; canvas.pixels().len()]);
        Ok(Self { encoder, width: width.into(), colours, nearest, screen, pending: None })
    }

    fn index(&mut self, rgb: Rgb) -> u8 {
        let known = &mut self.nearest[rgb.iter().fold(0, |key, channel| key << 6 | usize::from(channel >> 2))];
        if *known == UNCHANGED {
            let distance = |other: Rgb| (0..3).map(|at| u32::from(rgb[at].abs_diff(other[at])).pow(2)).sum::<u32>();
            *known = (1..self.colours.len()).min_by_key(|&index| distance(self.colours[index])).unwrap_or(1) as u8;
        }
        *known
    }

    fn show(&mut self, canvas: &Pixmap, delay: u16) -> Result<()> {
        let mut changes = vec![UNCHANGED; self.screen.len()];
        let ([mut left, mut top], [mut right, mut bottom]) = ([usize::MAX; 2], [0; 2]);
        for (at, pixel) in canvas.pixels().iter().enumerate() {
            let index = self.index([pixel.red(), pixel.green(), pixel.blue()]);
            if std::mem::replace(&mut self.screen[at], index) != index {
                let (x, y) = (at % self.width, at / self.width);
                (changes[at], left, top, right, bottom) = (index, left.min(x), top.min(y), right.max(x), y);
            }
        }
        if left > right {
            self.pending.iter_mut().for_each(|frame| frame.delay = frame.delay.saturating_add(delay));
            return Ok(());
        }
        let rows = changes.chunks(self.width).take(bottom + 1).skip(top);
        let frame = Frame {
            delay,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            left: left as u16,
            top: top as u16,
            width: (right + 1 - left) as u16,
            height: (bottom + 1 - top) as u16,
            buffer: Cow::Owned(rows.flat_map(|row| &row[left..=right]).copied().collect()),
            ..Frame::default()
        };
        Ok(self.pending.replace(frame).map_or(Ok(()), |frame| self.encoder.write_frame(&frame))?)
    }

    fn finish(mut self) -> Result<Vec<u8>> {
        self.pending.iter().try_for_each(|frame| self.encoder.write_frame(frame))?;
        Ok(self.encoder.into_inner()?)
    }
}
