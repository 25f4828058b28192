//! Capitals and digits as pen strokes, so that a GIF needs no font.

use tiny_skia::{Path, PathBuilder};

/// A letter is 4 wide and 6 high, and this far from the next.
pub const ADVANCE: f32 = 6.0;

/// Strokes apart by spaces, each a row of points: a digit across, then a digit down.
fn strokes(letter: char) -> &'static str {
    match letter.to_ascii_uppercase() {
        ' ' => "",
        'A' => "062046 1434",
        'B' => "033342413000063645443303",
        'C' => "4130100105163645",
        'D' => "00304145360600",
        'E' => "40000646 0333",
        'F' => "400006 0333",
        'G' => "41301001051636454323",
        'H' => "0006 4046 0343",
        'I' => "1030 2026 1636",
        'J' => "4045361605",
        'K' => "0006 401346 0313",
        'L' => "000646",
        'M' => "0600234046",
        'N' => "06004640",
        'O' | '0' => "103041453616050110",
        'P' => "06003041423303",
        'Q' => "103041453616050110 2447",
        'R' => "06003041423303 2346",
        'S' => "413010010213334445361605",
        'T' => "0040 2026",
        'U' => "000516364540",
        'V' => "002640",
        'W' => "0016223640",
        'X' => "0046 4006",
        'Y' => "002340 2326",
        'Z' => "00400646",
        '1' => "112026 1636",
        '2' => "01103041420646",
        '3' => "01103041423323 334445361605",
        '4' => "36300444",
        '5' => "400003334445361605",
        '6' => "30100105163645443303",
        '7' => "004016",
        '8' => "13020110304142331304051636454433",
        '9' => "16364541301001021343",
        '.' => "2626",
        ',' => "2617",
        ':' => "2222 2525",
        '-' => "1333",
        '+' => "0343 2125",
        '_' => "0646",
        '/' => "0640",
        '%' => "0640 0101 4545",
        '(' => "30222436",
        ')' => "10222416",
        _ => "01103041422324 2626",
    }
}

/// A line of text, to be stroked with round ends. `None` if it is blank.
pub fn write(text: &str) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (place, letter) in text.chars().enumerate() {
        for stroke in strokes(letter).split_whitespace() {
            for (index, point) in stroke.as_bytes().chunks_exact(2).enumerate() {
                let (x, y) = (place as f32 * ADVANCE + f32::from(point[0] - b'0'), f32::from(point[1] - b'0'));
                if index == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
            }
        }
    }
    path.finish()
}
