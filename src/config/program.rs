//! The `[bot]` table of a `command` or a `worker`.

use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;

use super::Source;
use super::file::{BotTable, MatchTable, ScoreName, ScorePattern, Words};
use crate::eval::program::{Mode, PLACEHOLDERS, Part, Program, ScoreFormat, Template};
use crate::sim::find_files;
use crate::space::{Space, environment_name};
use crate::text::{KeyError, parse_table};

const DEFAULT_TIMEOUT: Duration = Duration::from_mins(5);

impl Words {
    pub fn list(&self) -> Result<Vec<String>> {
        let words = match self {
            Self::List(words) => words.clone(),
            Self::Line(line) => shlex::split(line).context("a quote is not closed")?,
        };
        ensure!(words.first().is_some_and(|program| !program.is_empty()), "the command is empty");
        if let Some(operator) = words.iter().find(|word| ["|", "<", ">", "&&", "2>&1"].contains(&word.as_str())) {
            bail!("no shell is involved, so `{operator}` means nothing; use `bot.stdin`, or [\"sh\", \"-c\", \"...\"]");
        }
        Ok(words)
    }
}

/// Reads templates, refusing the placeholders that this config gives no meaning.
pub struct Templates<'a> {
    pub space: &'a Space,
    pub bot: &'a BotTable,
    /// 0 outside a match.
    pub seats: usize,
}

impl Templates<'_> {
    fn text(&self, text: &str) -> Result<Template> {
        let template = Template::parse(text, self.space)?;
        for part in template.parts() {
            match part {
                Part::Input => ensure!(self.bot.inputs.is_some(), "`{{input}}` needs `bot.inputs`"),
                Part::File => ensure!(self.bot.template.is_some(), "`{{file}}` needs `bot.template`"),
                Part::Player(seat) => ensure!(
                    *seat < self.seats,
                    "`{{player{}}}` is for the referee of a [match] with that many seats",
                    seat + 1
                ),
                _ => {}
            }
        }
        Ok(template)
    }

    pub fn words(&self, words: &Words) -> Result<Vec<Template>> {
        words.list()?.iter().map(|word| self.text(word)).collect()
    }

    /// For players' lines and files, which cannot name players in turn.
    pub fn for_players(&self) -> Self {
        Self { seats: 0, ..*self }
    }
}

pub fn read(templates: &Templates, matchup: Option<&MatchTable>, source: &mut Source) -> Result<Program> {
    let Templates { space, bot, seats } = *templates;
    let at = |key: &'static str| move |error: anyhow::Error| KeyError::at(&["bot", key], error);
    check_names(space)?;
    let text = |key, text: Option<&str>| text.map(|text| templates.text(text)).transpose().map_err(at(key));
    let file = bot.template.as_ref().map(|path| {
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy();
        let name = [".in", ".template", ".tmpl"].iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
        Ok((name.to_owned(), templates.for_players().text(source.file(path)?)?))
    });
    let file = file.transpose().map_err(at("template"))?;
    let player = matchup.map(|table| {
        let words = table.player.as_ref().context("give the genome's command line as `player`")?;
        templates.for_players().words(words)
    });
    let player = player.transpose().map_err(|error| KeyError::at(&["match", "player"], error))?.unwrap_or_default();

    let (key, words) = match (&bot.command, &bot.worker) {
        (Some(words), _) => ("command", words),
        (None, words) => ("worker", words.as_ref().context("a program is needed")?),
    };
    let (plain_words, words) = (words.list().map_err(at(key))?, templates.words(words).map_err(at(key))?);
    let (mut stdin, request) = (text("stdin", bot.stdin.as_deref())?, text("request", bot.request.as_deref())?);
    let all = || words.iter().chain(&stdin).chain(&request).chain(&player).chain(file.iter().map(|file| &file.1));
    let is_used = |part| bot.worker.is_some() && request.is_none() || all().any(|text| text.parts().contains(&part));
    if let Some(seat) = (0..seats).find(|&seat| !is_used(Part::Player(seat))) {
        return Err(KeyError::at(&["bot", key], format!("the referee must be given `{{player{}}}`", seat + 1)));
    } else if file.is_some() && !is_used(Part::File) {
        return Err(KeyError::at(&["bot", "template"], "pass the filled-in file to the program as `{file}`"));
    } else if bot.inputs.is_some() && !is_used(Part::Input) {
        if stdin.is_some() || request.is_some() {
            return Err(KeyError::at(&["bot", "inputs"], "pass each file to the program as `{input}`"));
        }
        stdin = text("stdin", Some("{input}"))?;
    }
    let mode = if bot.command.is_some() {
        Mode::Command { words, stdin }
    } else if bot.request.as_ref().is_some_and(|line| line.trim_end_matches('\n').contains('\n')) {
        return Err(KeyError::at(&["bot", "request"], "a request is one line"));
    } else if words.iter().any(|word| word.literal().is_none()) {
        return Err(KeyError::at(&["bot", key], "a worker starts only once, so placeholders go in `bot.request`"));
    } else {
        Mode::Worker { words, request }
    };
    let inputs =
        bot.inputs.as_ref().map(|pattern| inputs(&source.folder, pattern)).transpose().map_err(at("inputs"))?;
    Ok(Program {
        mode,
        folder: source.folder.clone(),
        timeout: bot.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0),
        score: score_format(bot.score.clone(), seats, &plain_words)?,
        inputs: inputs.unwrap_or_default(),
        file,
        player,
    })
}

fn check_names(space: &Space) -> Result<()> {
    let mut variables = HashMap::new();
    for name in space.params().iter().map(|param| param.name.as_str()) {
        let variable = environment_name(name);
        if PLACEHOLDERS.iter().any(|placeholder| placeholder.0 == name) {
            return Err(KeyError::at(
                &["params", name],
                format!("the name collides with the placeholder `{{{name}}}`"),
            ));
        } else if let Some(other) = variables.insert(variable.clone(), name) {
            return Err(KeyError::at(&["params", name], format!("the name collides with `{other}`, as {variable}")));
        }
    }
    Ok(())
}

fn inputs(folder: &Path, pattern: &str) -> Result<Vec<String>> {
    let paths = find_files(folder, pattern)?;
    ensure!(paths.len() > 1, "only one file matches; validation needs others than those that the search plays");
    Ok(paths.iter().map(|path| path.strip_prefix(folder).unwrap_or(path).display().to_string()).collect())
}

fn score_format(entry: Option<toml::Value>, seats: usize, words: &[String]) -> Result<ScoreFormat> {
    const KEY: &[&str] = &["bot", "score"];
    let Some(entry) = entry else { return Ok(ScoreFormat::LastLine) };
    if entry.is_table() {
        let ScorePattern { pattern, stream } = parse_table(KEY, entry)?;
        let fault = |message: String| KeyError::at(&["bot", "score", "pattern"], message);
        let pattern = Regex::new(&pattern).map_err(|error| fault(error.to_string()))?;
        if pattern.captures_len() - 1 > seats.max(1) {
            return Err(fault("only the score may be in a group; write the other groups as `(?:...)`".to_owned()));
        }
        return Ok(ScoreFormat::Pattern(pattern, stream));
    }
    let named_seats = ["-p1", "-p2", "-p3", "-p4"].iter().filter(|flag| words.iter().any(|word| word == *flag)).count();
    Ok(match parse_table(KEY, entry)? {
        ScoreName::LastLine => ScoreFormat::LastLine,
        ScoreName::Codingame => ScoreFormat::CodinGame(if seats > 0 { seats } else { named_seats.max(1) }),
        ScoreName::Atcoder if seats == 0 => ScoreFormat::AtCoder,
        ScoreName::Cutechess if seats <= 2 => ScoreFormat::Cutechess,
        ScoreName::Wld if seats <= 2 => ScoreFormat::WinLossDraw,
        _ => return Err(KeyError::at(KEY, format!("this format cannot score a match of {seats} seats"))),
    })
}
