//! Replays. They show a battle's last round, when the gun has learned the most.

use super::practice::Round;
use super::rules::{Arena, Bullet, HALF_ROBOT, Impact, Vector};
use crate::sim::film::{Camera, Ink, Picture, Shape};

/// Each robot's strong and faint ink.
const INKS: [[Ink; 2]; 2] = [[Ink::Hero, Ink::HeroFaint], [Ink::Foe, Ink::FoeFaint]];
const TRAIL_TICKS: usize = 48;
const FLASH_TICKS: usize = 8;

/// All that a frame shows.
#[derive(Clone, Default)]
pub struct Scene {
    places: [Vector; 2],
    gun_headings: [Option<f64>; 2],
    bullets: Vec<Bullet>,
    caption: String,
}

impl Scene {
    pub fn of_duel(arena: &Arena, round: u32) -> Self {
        let [own, enemy] = &arena.robots;
        Self {
            places: [own.position, enemy.position],
            gun_headings: [Some(own.gun_heading), Some(enemy.gun_heading)],
            bullets: arena.bullets.clone(),
            caption: format!("round {round}, energy {:.1} against {:.1}", own.energy, enemy.energy),
        }
    }

    pub fn of_practice(round: &Round, headings: &[f64], number: usize) -> Vec<Self> {
        let mut scenes: Vec<Self> = round.places.iter().map(|&places| Self { places, ..Self::default() }).collect();
        round.fire(headings, |tick, bullet| scenes[tick].bullets.push(bullet.clone()));
        let (mut gun, mut hits, mut misses) = (headings.first().copied(), 0, 0);
        for scene in &mut scenes {
            let count = |impact| scene.bullets.iter().filter(|bullet| bullet.impact == Some(impact)).count();
            (hits, misses) = (hits + count(Impact::Robot), misses + count(Impact::Wall));
            gun = scene.bullets.last().map(|bullet| bullet.heading).or(gun);
            scene.gun_headings = [gun, None];
            scene.caption = format!("round {number}, {hits} hit, {misses} missed");
        }
        scenes
    }
}

pub fn film(scenes: &[Scene], field: Vector, camera: &mut Camera) {
    let (width, height) = (field.x as f32, field.y as f32);
    (camera.stage.width, camera.stage.height, camera.stage.ticks_per_second) = (width, height, 30.0);
    let border = vec![[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]];
    camera.stage.scenery.draw(Ink::Wall, Shape::Path { points: border, width: 6.0 });
    for ticks in 1..scenes.len() {
        camera.tick(|picture| draw(&scenes[..ticks], field, picture));
    }
    camera.last_tick(|picture| draw(scenes, field, picture));
}

/// Draws the last of these scenes, with trails and flashes from those before it.
fn draw(scenes: &[Scene], field: Vector, picture: &mut Picture) {
    let on_stage = |place: Vector| [place.x as f32, (field.y - place.y) as f32];
    let stroke = |from: Vector, to: Vector, width| Shape::Path { points: vec![on_stage(from), on_stage(to)], width };
    let now = &scenes[scenes.len() - 1];
    for (who, [ink, faint]) in INKS.into_iter().enumerate() {
        let trail = scenes.iter().rev().take(TRAIL_TICKS).step_by(6).map(|scene| on_stage(scene.places[who]));
        picture.draw(faint, Shape::Path { points: trail.collect(), width: 3.0 });
        let (place, half) = (now.places[who], HALF_ROBOT as f32);
        let [x, y] = on_stage(place);
        picture.draw(faint, Shape::Rect { x: x - half, y: y - half, width: 2.0 * half, height: 2.0 * half });
        picture.draw(ink, Shape::Disc { x, y, radius: 11.0 });
        if let Some(heading) = now.gun_headings[who] {
            picture.draw(ink, stroke(place, place + Vector::towards(heading) * 28.0, 5.0));
        }
    }
    for bullet in &now.bullets {
        picture.draw(INKS[bullet.owner][0], stroke(bullet.tail, bullet.position, 1.5 + bullet.power as f32));
    }
    for (age, scene) in scenes.iter().rev().take(FLASH_TICKS).enumerate() {
        for bullet in scene.bullets.iter().filter(|bullet| bullet.impact.is_some_and(|impact| impact != Impact::Wall)) {
            let [x, y] = on_stage(bullet.position);
            picture.draw(Ink::Notice, Shape::Ring { x, y, radius: 8.0 + 3.0 * age as f32 });
        }
    }
    picture.caption.clone_from(&now.caption);
}
