//! The shades of a replay, which are the same in a page and in a GIF.

use crate::sim::film::Ink;

pub type Rgb = [u8; 3];

pub const FLOOR: Rgb = [0x0e, 0x14, 0x21];
/// Around the stage, in a GIF.
pub const SURROUND: Rgb = [0x1b, 0x23, 0x34];
pub const TEXT: Rgb = [0xe8, 0xed, 0xf5];
/// A ring's stroke, as a share of the stage's longer side.
pub const RING_WIDTH: f32 = 0.003;

/// In the order of their numbers.
pub const INKS: [Ink; 10] = [
    Ink::Wall,
    Ink::Hero,
    Ink::HeroFaint,
    Ink::Foe,
    Ink::FoeFaint,
    Ink::OtherFoe,
    Ink::ThirdFoe,
    Ink::Prize,
    Ink::Notice,
    Ink::NoticeFaint,
];

/// An ink's colour and opacity.
pub fn shade(ink: Ink) -> (Rgb, u8) {
    let colour = match ink {
        Ink::Wall => [0x3d, 0x4a, 0x66],
        Ink::Hero | Ink::HeroFaint => [0x4c, 0xc9, 0xff],
        Ink::Foe | Ink::FoeFaint => [0xff, 0x6b, 0x5e],
        Ink::OtherFoe => [0xd0, 0x8c, 0xff],
        Ink::ThirdFoe => [0xf5, 0xf0, 0xe1],
        Ink::Prize => [0x6e, 0xe7, 0x8f],
        Ink::Notice | Ink::NoticeFaint => [0xff, 0xcf, 0x4d],
    };
    (colour, if matches!(ink, Ink::HeroFaint | Ink::FoeFaint | Ink::NoticeFaint) { 0x50 } else { 0xff })
}

#[cfg(test)]
mod tests {
    #[test]
    fn inks_are_listed_in_order() {
        assert!(super::INKS.iter().enumerate().all(|(number, &ink)| ink as usize == number));
    }
}
