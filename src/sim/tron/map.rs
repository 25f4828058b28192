//! The contest's text form of a position, for map files and the protocol alike.

use std::fmt::{self, Write};
use std::str::FromStr;

use anyhow::{Context, Error, Result, bail, ensure};

use super::grid::{Cell, Grid, MAX_SIDE};
use super::rules::Board;

/// A map's width and height, from its first line.
pub fn parse_size(line: &str) -> Result<[usize; 2]> {
    let sides: Result<Vec<u64>, _> = line.split_whitespace().map(str::parse).collect();
    let Ok(&[width, height]) = sides.as_deref() else {
        bail!("expected a width and a height, such as `15 15`, and found `{:.40}`", line.trim());
    };
    let fits = [width, height].iter().all(|side| (1..=MAX_SIDE as u64).contains(side));
    ensure!(fits, "the map is {width}x{height}, and each side must be from 1 to {MAX_SIDE}");
    Ok([width as usize, height as usize])
}

/// The lines that are the map's rows, with their numbers.
fn pick_rows<'a>(
    lines: impl Iterator<Item = (usize, &'a str)> + Clone,
    height: usize,
) -> Result<Vec<(usize, &'a str)>> {
    let marked = lines.clone().filter(|(_, line)| !line.trim().is_empty()).count();
    let filled = lines.clone().filter(|(_, line)| !line.is_empty()).count();
    // A blank line is a free row only if the map would be too short without it.
    let is_row = |line: &str| match () {
        () if marked >= height => !line.trim().is_empty(),
        () if filled >= height => !line.is_empty(),
        () => true,
    };
    let mut lines = lines.filter(|(_, line)| is_row(line));
    let rows: Vec<_> = lines.by_ref().take(height).collect();
    ensure!(rows.len() == height, "the height is given as {height}, but the rows end after {}", rows.len());
    match lines.find(|(_, line)| !line.trim().is_empty()) {
        Some((number, _)) => bail!("line {number}: more rows than the height of {height}"),
        None => Ok(rows),
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut lines = (1..).zip(text.lines());
        let (number, first) = lines.find(|(_, line)| !line.trim().is_empty()).context("the map is empty")?;
        let [width, height] = parse_size(first).with_context(|| format!("line {number}"))?;
        let rows = pick_rows(lines, height)?;
        // Editors strip the spaces that end a row, but the only short row of a walled map is more likely a slip.
        let reaches_wall = |row: &str| row.chars().nth(width - 1) == Some('#');
        let walled = rows.iter().filter(|(_, row)| reaches_wall(row)).count() >= height.max(3) - 1;

        let mut free = Grid::new(width, height, |_| true);
        let mut heads = [None; 2];
        for (y, (number, row)) in rows.into_iter().enumerate() {
            let length = row.chars().count();
            let fits = row.trim_end().chars().count() <= width && (length >= width || !walled);
            ensure!(fits, "line {number}: the row has {length} cells, and the width is given as {width}");
            for (x, mark) in row.trim_end().chars().enumerate() {
                let cell = Cell::new(x, y);
                match mark {
                    ' ' => continue,
                    '#' => {}
                    '1' | '2' => {
                        let earlier = heads[usize::from(mark == '2')].replace(cell);
                        ensure!(earlier.is_none(), "line {number}: a second start for player {mark}");
                    }
                    _ => bail!("line {number}, column {}: {mark:?} is none of `#`, space, `1` and `2`", x + 1),
                }
                free.set(cell, false);
            }
        }
        let head = |seat: usize| heads[seat].with_context(|| format!("no start for player {}", seat + 1));
        Ok(Self { free, heads: [head(0)?, head(1)?] })
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} {}", self.free.width, self.free.height)?;
        for cell in self.free.all_cells() {
            f.write_char(match self.heads.iter().position(|&head| head == cell) {
                Some(seat) => ['1', '2'][seat],
                None if self.free.contains(cell) => ' ',
                None => '#',
            })?;
            if usize::from(cell.x) + 1 == self.free.width {
                writeln!(f)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
impl Board {
    pub(super) fn of(rows: &[&str]) -> Self {
        format!("{} {}\n{}\n", rows[0].len(), rows.len(), rows.join("\n")).parse().unwrap()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn maps_are_read_as_editors_save_them() {
        for clean in ["4 3\n#1  \n    \n #2#\n", "4 3\n####\n#12#\n####\n"] {
            for saved in [
                clean.to_owned(),
                clean.replace('\n', "\r\n"),
                clean.replace('\n', "\r"),
                clean.replace('\n', "  \t\n"),
                clean.replace('\n', "\n\n"),
                clean.replacen(' ', "\t", 1),
                clean.trim_end().to_owned(),
                format!("\n \n{clean}\n  \n"),
                clean.lines().map(|line| line.trim_end().to_owned() + "\n").collect(),
            ] {
                assert_eq!(saved.parse::<Board>().unwrap().to_string(), clean, "{saved:?}");
            }
        }
    }

    #[test]
    fn mistakes_are_named_with_their_line() {
        for (text, message) in [
            (" \n", "the map is empty"),
            ("###\n", "line 1: expected a width and a height"),
            ("129 2\n", "line 1: the map is 129x2, and each side must be from 1 to 128"),
            ("2 0\n", "from 1 to 128"),
            ("2 2\n12\n", "the height is given as 2, but the rows end after 1"),
            ("2 1\n12\n##\n", "line 3: more rows"),
            ("2 1\n12#\n", "line 2: the row has 3 cells"),
            ("5 3\n#####\n#12#\n#####\n", "line 3: the row has 4 cells"),
            ("3 1\n1é2\n", "line 2, column 2: 'é'"),
            ("3 1\n121\n", "line 2: a second start for player 1"),
            ("3 1\n1  \n", "no start for player 2"),
        ] {
            let error = format!("{:#}", text.parse::<Board>().unwrap_err());
            assert!(error.contains(message), "{text:?}: {error}");
        }
    }
}
