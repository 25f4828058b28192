//! The bot's side of the contest's text protocol.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result, bail, ensure};

use super::Brain;
use super::board::Board;
use super::flood::Flood;
use super::fog::View;
use super::grid::{Grid, MAX_SIDE, Piece};
use super::world::{Order, Rules};

const MAX_LINE_BYTES: u64 = 4096;

/// What a bot is told before the first turn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Briefing {
    pub grid: Grid,
    pub rules: Rules,
    pub seed: u64,
}

/// Reads a referee's messages. Like the contest's own starter bots, it passes over lines that it has no use for.
pub struct Listener<'a> {
    input: &'a mut dyn BufRead,
    line: String,
    lines_read: usize,
}

impl<'a> Listener<'a> {
    pub fn new(input: &'a mut dyn BufRead) -> Self {
        Self { input, line: String::new(), lines_read: 0 }
    }

    /// Reads up to `ready`. `None` if the input ends first.
    pub fn briefing(&mut self) -> Result<Option<Briefing>> {
        let (mut rules, mut rows, mut cols, mut seed) = (Rules::CONTEST, 0, 0, 0);
        while self.advance()? {
            let number = |most: i64| -> Result<i64> {
                let [number] = self.numbers()?;
                ensure!((0..=most).contains(&number), "{}: the value must be from 0 to {most}", self.place());
                Ok(number)
            };
            let radius2 = || number(Rules::MAX_RADIUS2.into()).map(|radius2| radius2 as i32);
            match self.key() {
                "rows" => rows = number(MAX_SIDE as i64)? as usize,
                "cols" => cols = number(MAX_SIDE as i64)? as usize,
                "turns" => rules.turns = number(u32::MAX.into())? as u32,
                "viewradius2" => rules.view_radius2 = radius2()?,
                "attackradius2" => rules.attack_radius2 = radius2()?,
                "spawnradius2" => rules.gather_radius2 = radius2()?,
                "player_seed" => seed = self.numbers::<1>()?[0] as u64,
                "go" => bail!("{}: a game starts with `turn 0`, its settings and `ready`", self.place()),
                "ready" => {
                    let grid = Grid::new(rows, cols).with_context(|| {
                        format!("{}: `rows` and `cols` must come first, and be above 0", self.place())
                    })?;
                    return Ok(Some(Briefing { grid, rules, seed }));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Reads up to `go`. `None` if the game or the input ends first.
    pub fn view(&mut self, Briefing { grid, rules, .. }: Briefing) -> Result<Option<View>> {
        let mut view = View::new(grid);
        let mut has_ant = Board::empty(grid);
        while self.advance()? {
            let cell =
                |row, col| grid.cell(row, col).with_context(|| format!("{}: the cell is off the map", self.place()));
            let bare = || self.numbers().and_then(|[row, col]| cell(row, col));
            let piece = || -> Result<Piece> {
                let [row, col, owner] = self.numbers()?;
                let owner = owner.try_into().with_context(|| format!("{}: there is no such owner", self.place()))?;
                Ok(Piece { cell: cell(row, col)?, owner })
            };
            match self.key() {
                "w" => view.water.push(bare()?),
                "f" => view.food.push(bare()?),
                "h" => view.hills.push(piece()?),
                "d" => view.dead.push(piece()?),
                "a" => {
                    let ant = piece()?;
                    ensure!(!has_ant.contains(ant.cell), "{}: that cell already has an ant", self.place());
                    has_ant.insert(ant.cell);
                    view.ants.push(ant);
                }
                "go" => {
                    let own = Board::of(grid, view.own_ants());
                    Flood::new(grid).within(&own, rules.view_radius2, &mut view.sight);
                    return Ok(Some(view));
                }
                "end" => break,
                _ => {}
            }
        }
        Ok(None)
    }

    /// Reads a line; `false` at the end of the input.
    fn advance(&mut self) -> Result<bool> {
        let mut bytes = Vec::new();
        let length = self.input.take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes)? as u64;
        self.lines_read += 1;
        ensure!(length < MAX_LINE_BYTES, "line {} of the input is over {MAX_LINE_BYTES} bytes long", self.lines_read);
        self.line = String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_lowercase();
        Ok(length > 0)
    }

    fn key(&self) -> &str {
        self.line.split_whitespace().next().unwrap_or_default()
    }

    fn numbers<const N: usize>(&self) -> Result<[i64; N]> {
        let numbers: Option<Vec<i64>> = self.line.split_whitespace().skip(1).map(|word| word.parse().ok()).collect();
        let expected = if N == 1 { "an integer".to_owned() } else { format!("{N} integers") };
        numbers.and_then(|all| all.try_into().ok()).with_context(|| format!("{}: expected {expected}", self.place()))
    }

    fn place(&self) -> String {
        format!("line {} of the input, {:?}", self.lines_read, self.line)
    }
}

/// Plays one game for a referee.
pub(super) fn serve<B: Brain>(
    hire: impl FnOnce(Briefing) -> B,
    input: &mut dyn BufRead,
    output: &mut dyn Write,
) -> Result<()> {
    let mut listener = Listener::new(input);
    let Some(briefing) = listener.briefing()? else { return Ok(()) };
    let mut bot = hire(briefing);
    let mut orders = Vec::new();
    loop {
        let line = |order: Order| {
            let [row, col] = briefing.grid.place(order.cell);
            format!("o {row} {col} {}\n", order.direction.letter())
        };
        // One write, as standard output would otherwise make a system call for each line.
        output.write_all((orders.drain(..).map(line).collect::<String>() + "go\n").as_bytes())?;
        output.flush()?;
        let Some(view) = listener.view(briefing)? else { return Ok(()) };
        bot.think(&view, &mut orders);
    }
}
