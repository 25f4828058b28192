//! The 2010 protocol: the whole map comes in each turn, with the bot as player 1, and one digit goes out.

use std::io::{BufRead, Read, Write};

use anyhow::{Context, Result, ensure};

use super::bot::Bot;
use super::grid::Direction;
use super::map::parse_size;
use super::rules::Board;

const MAX_LINE_BYTES: u64 = 4096;

pub fn serve(new_bot: impl Fn(&Board) -> Bot, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<()> {
    let (mut playing, mut heading) = (None, Direction::North);
    for turn in 1u64.. {
        let Some(board) = read_board(input).with_context(|| format!("the map for turn {turn}"))? else { break };
        let size = [board.free.width, board.free.height];
        playing.take_if(|(known, _)| *known != size);
        let (_, bot) = playing.get_or_insert_with(|| (size, new_bot(&board)));
        heading = bot.choose(board, heading);
        writeln!(output, "{}", heading as u8 + 1)?;
        output.flush()?;
    }
    Ok(())
}

/// `None` at the end of the input.
fn read_board(input: &mut dyn BufRead) -> Result<Option<Board>> {
    let Some(first) = read_line(input, |line| line.trim().is_empty())? else { return Ok(None) };
    let mut text = first.trim_start_matches('\u{feff}').to_owned();
    let [_, height] = parse_size(&text)?;
    for _ in 0..height {
        text += &read_line(input, |line| line.starts_with(['\r', '\n']))?.unwrap_or_default();
    }
    text.parse().map(Some)
}

/// The next line that is not to be skipped, with its ending.
fn read_line(input: &mut dyn BufRead, skip: fn(&str) -> bool) -> Result<Option<String>> {
    loop {
        let mut line = String::new();
        let length = input.take(MAX_LINE_BYTES).read_line(&mut line)? as u64;
        ensure!(length < MAX_LINE_BYTES, "a line is over the limit of {MAX_LINE_BYTES} bytes");
        if length == 0 || !skip(&line) {
            return Ok((length > 0).then_some(line));
        }
    }
}
