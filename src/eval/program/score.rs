//! Finds the score in a program's output.

use std::sync::LazyLock;

use regex::Regex;

use crate::eval::process::printable;
use crate::eval::usable;
use crate::space::Goal;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Stream {
    #[default]
    Stdout,
    Stderr,
}

#[derive(Debug)]
pub enum ScoreFormat {
    LastLine,
    /// The groups of the last match or, without groups, all of it.
    Pattern(Regex, Stream),
    AtCoder,
    /// The referee's scores for this many seats.
    CodinGame(usize),
    Cutechess,
    WinLossDraw,
}

static ATCODER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u:\b)Score *= *([^ \t]+)").expect("it is valid"));

/// cutechess-cli's total and fastchess's; each gives wins, losses and draws.
static CHESS_TOTAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new("^Score of .*: *([0-9]+) - ([0-9]+) - ([0-9]+)|Wins: *([0-9]+), Losses: *([0-9]+), Draws: *([0-9]+)")
        .expect("it is valid")
});

impl ScoreFormat {
    pub fn gives_points(&self) -> bool {
        matches!(self, Self::Cutechess | Self::WinLossDraw | Self::CodinGame(2..))
    }
}

impl std::fmt::Display for ScoreFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::LastLine => "last-line",
            Self::Pattern(pattern, _) => pattern.as_str(),
            Self::AtCoder => "atcoder",
            Self::CodinGame(_) => "codingame",
            Self::Cutechess => "cutechess",
            Self::WinLossDraw => "wld",
        })
    }
}

/// The genome's place in a match.
#[derive(Clone, Copy)]
pub struct Seating {
    pub seat: usize,
    pub seats: usize,
    pub winner: Goal,
}

/// Reads output line by line, keeping only what may be the score.
pub struct Scanner<'a> {
    format: &'a ScoreFormat,
    found: Vec<String>,
}

impl<'a> Scanner<'a> {
    pub fn new(format: &'a ScoreFormat) -> Self {
        Self { format, found: Vec::new() }
    }

    pub fn read(&mut self, stream: Stream, line: String) {
        let pattern = match (self.format, stream) {
            (ScoreFormat::Pattern(pattern, wanted), _) if stream == *wanted => pattern,
            (ScoreFormat::AtCoder, _) => &ATCODER,
            (ScoreFormat::Cutechess, Stream::Stdout) => &CHESS_TOTAL,
            (ScoreFormat::LastLine | ScoreFormat::WinLossDraw, Stream::Stdout) => return self.found = vec![line],
            // The first run of integers that is long enough; game data follows it.
            (&ScoreFormat::CodinGame(seats), Stream::Stdout) if !self.has_score() => {
                if line.split_whitespace().all(|word| word.parse::<i64>().is_ok()) {
                    self.found.extend(line.split_whitespace().take(seats - self.found.len()).map(str::to_owned));
                } else {
                    self.found.clear();
                }
                return;
            }
            _ => return,
        };
        if let Some(groups) = pattern.captures_iter(&line).last() {
            let wanted = groups.iter().skip(usize::from(groups.len() > 1));
            self.found = wanted.flatten().map(|group| group.as_str().trim().to_owned()).collect();
        }
    }

    pub fn has_score(&self) -> bool {
        self.found.len() >= if let ScoreFormat::CodinGame(seats) = self.format { *seats } else { 1 }
    }

    /// Whether what was found is a number, even one such as `nan` that is no score.
    pub fn found_a_number(&self) -> bool {
        self.found.first().is_some_and(|text| text.parse::<f64>().is_ok())
    }

    /// The genome's score or, in a match, its points. The error is the reason for a failed game.
    pub fn score(&self, seating: Option<Seating>) -> Result<f64, String> {
        let numbers = self.numbers(seating.is_some())?;
        let seating = match *self.format {
            ScoreFormat::CodinGame(seats) => {
                let seating = seating.unwrap_or(Seating { seat: 0, seats, winner: Goal::Maximize });
                if numbers[seating.seat] < 0.0 {
                    return Err(format!(
                        "the referee gave the bot {}, which means that it failed",
                        numbers[seating.seat]
                    ));
                }
                (seats > 1).then_some(seating)
            }
            _ => seating,
        };
        let Some(Seating { seat, seats, winner }) = seating else { return Ok(numbers[0]) };
        match numbers[..] {
            [points @ 0.0..=1.0] if seats == 2 => Ok(if seat == 0 { points } else { 1.0 - points }),
            _ if numbers.len() == seats => {
                let failed = |score: f64| score < 0.0 && matches!(self.format, ScoreFormat::CodinGame(_));
                let worth = |score: f64| if failed(score) { f64::NEG_INFINITY } else { winner.orient(score) };
                let count = |than: fn(&f64, &f64) -> bool| {
                    numbers.iter().filter(|&&other| than(&worth(numbers[seat]), &worth(other))).count() as f64
                };
                Ok((count(f64::gt) + (count(f64::eq) - 1.0) / 2.0) / (seats - 1) as f64)
            }
            _ => Err(format!(
                "expected a score for each of {seats} seats, or the first of two seats' points from 0 to 1, but got {}",
                quote(&self.found.join(" "))
            )),
        }
    }

    fn numbers(&self, in_match: bool) -> Result<Vec<f64>, String> {
        if !self.has_score() {
            return Err(match self.format {
                ScoreFormat::LastLine | ScoreFormat::WinLossDraw => "it printed no score".to_owned(),
                ScoreFormat::Pattern(pattern, _) => format!("no line matches the score pattern `{pattern}`"),
                ScoreFormat::AtCoder => "it printed no `Score = N`".to_owned(),
                ScoreFormat::CodinGame(seats) => format!("it printed no scores for {seats} seats"),
                ScoreFormat::Cutechess => "it printed no total of wins, losses and draws".to_owned(),
            });
        }
        let first = self.found[0].as_str();
        let all = || self.found.iter().map(|text| number(text)).collect::<Result<Vec<f64>, String>>();
        match self.format {
            ScoreFormat::WinLossDraw => match first.to_lowercase().as_str() {
                "w" | "win" => Ok(vec![1.0]),
                "d" | "draw" => Ok(vec![0.5]),
                "l" | "loss" => Ok(vec![0.0]),
                _ => Err(format!("the line {} is not W, L or D", quote(first))),
            },
            ScoreFormat::Cutechess => match all()?[..] {
                [wins, losses, draws] if wins + losses + draws > 0.0 => {
                    Ok(vec![(wins + draws / 2.0) / (wins + losses + draws)])
                }
                _ => Err("the match ended with no game played".to_owned()),
            },
            ScoreFormat::AtCoder if number(first)? == 0.0 => Err("`Score = 0` marks an invalid answer".to_owned()),
            ScoreFormat::LastLine if in_match => {
                first.split_whitespace().map(|word| number(word).or_else(|_| number(first))).collect()
            }
            _ => all(),
        }
    }
}

fn number(text: &str) -> Result<f64, String> {
    usable(text.parse().map_err(|_| format!("the score {} is not a number", quote(text)))?)
}

fn quote(text: &str) -> String {
    const LONGEST: usize = 120;
    let more = if text.chars().nth(LONGEST).is_some() { "..." } else { "" };
    format!("`{}{more}`", printable(&text.chars().take(LONGEST).collect::<String>()))
}
