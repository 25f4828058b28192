//! Maps, and the contest's `.map` files.

use anyhow::{Context, Result, bail, ensure};

use super::board::Board;
use super::grid::{Grid, MAX_SIDE, Piece};

pub const MAX_PLAYERS: usize = 10;

/// The most hills that a player may have.
pub const MAX_HILLS: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Map {
    pub grid: Grid,
    pub players: usize,
    pub water: Board,
    /// In reading order.
    pub hills: Vec<Piece>,
}

impl Map {
    /// Reads a `.map` file. As in a contest game, the ants and food drawn in it are left out.
    pub fn parse(text: &str) -> Result<Self> {
        let mut draft = Draft::default();
        for (line, number) in text.split_terminator('\n').flat_map(|line| line.trim_end().split('\r')).zip(1..) {
            draft.read(line.trim()).with_context(|| format!("line {number}"))?;
        }
        draft.finish()
    }

    pub fn hills_of(&self, player: usize) -> impl Iterator<Item = &Piece> {
        self.hills.iter().filter(move |hill| usize::from(hill.owner) == player)
    }
}

/// What the lines so far have said.
#[derive(Default)]
struct Draft<'a> {
    rows: Option<usize>,
    cols: Option<usize>,
    players: Option<usize>,
    lines: Vec<&'a str>,
}

impl<'a> Draft<'a> {
    fn read(&mut self, line: &'a str) -> Result<()> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        let (key, value) = line.split_once(char::is_whitespace).context("expected a key, a space and a value")?;
        let (key, value) = (key.to_lowercase(), value.trim_start());
        let (slot, range) = match key.as_str() {
            "m" => return self.read_row(value),
            "rows" => (&mut self.rows, 1..=MAX_SIDE),
            "cols" => (&mut self.cols, 1..=MAX_SIDE),
            "players" => (&mut self.players, 2..=MAX_PLAYERS),
            _ => return Ok(()),
        };
        let number = value.parse().ok().filter(|number| range.contains(number));
        let number = number.with_context(|| format!("`{key}` must be from {} to {}", range.start(), range.end()))?;
        ensure!(slot.replace(number).is_none_or(|earlier| earlier == number), "`{key}` already has another value");
        Ok(())
    }

    fn read_row(&mut self, row: &'a str) -> Result<()> {
        let (cols, players) = self.cols.zip(self.players).context("`players` and `cols` must come before the grid")?;
        for (symbol, column) in row.chars().zip(1..) {
            let owner = match symbol {
                '.' | '%' | '*' => 0,
                '0'..='9' => symbol as u8 - b'0',
                'a'..='j' | 'A'..='J' => symbol.to_ascii_lowercase() as u8 - b'a',
                _ => bail!("{symbol:?} in column {column} is none of . % * 0-9 a-j A-J"),
            };
            ensure!(usize::from(owner) < players, "`{symbol}` belongs to player {owner}, but `players` is {players}");
        }
        ensure!(row.len() == cols, "the row has {} cells, but `cols` is {cols}", row.len());
        ensure!(self.lines.len() < MAX_SIDE, "a map has at most {MAX_SIDE} rows");
        self.lines.push(row);
        Ok(())
    }

    fn finish(self) -> Result<Map> {
        let rows = self.rows.context("there is no `rows` line")?;
        ensure!(self.lines.len() == rows, "there are {} `m` lines, but `rows` is {rows}", self.lines.len());
        let (grid, players) = self.cols.and_then(|cols| Grid::new(rows, cols)).zip(self.players).context("no grid")?;
        let mut map = Map { grid, players, water: Board::empty(grid), hills: Vec::new() };
        for (cell, symbol) in grid.cells().zip(self.lines.iter().flat_map(|line| line.bytes())) {
            match symbol {
                b'%' => map.water.insert(cell),
                b'0'..=b'9' => map.hills.push(Piece { cell, owner: symbol - b'0' }),
                b'A'..=b'J' => map.hills.push(Piece { cell, owner: symbol - b'A' }),
                _ => {}
            }
        }
        for player in 0..players {
            let hills = map.hills_of(player).count();
            ensure!((1..=MAX_HILLS).contains(&hills), "player {player} has {hills} hills; each needs 1 to {MAX_HILLS}");
        }
        Ok(map)
    }
}
