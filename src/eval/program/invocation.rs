//! What a program is given for one game: arguments, environment, standard input and files.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde::{Serialize, Serializer};
use tempfile::TempDir;
use tokio::process::Command;

use super::score::Seating;
use super::template::{Filling, Part, fill_words};
use super::{Mode, Program};
use crate::eval::process::Process;
use crate::eval::{Bot, Opponent, Task};
use crate::space::{Genome, Space, environment_name};
use crate::text::{shell_line, shell_word};

pub enum Input {
    Nothing,
    File(PathBuf),
    /// Ends with a line break.
    Text(String),
}

pub struct Invocation {
    pub words: Vec<String>,
    pub environment: Vec<(String, String)>,
    pub input: Input,
    pub seating: Option<Seating>,
    files: Files,
}

/// The filled-in templates of one game, in a folder that is deleted with this.
#[derive(Default)]
struct Files {
    folder: Option<TempDir>,
    written: Vec<(String, String)>,
}

impl Files {
    /// Fills in the program's template, if it has one, and returns the file's path.
    fn write(&mut self, program: &Program, filling: Filling) -> Result<String> {
        let Some((name, template)) = &program.file else { return Ok(String::new()) };
        let folder = match &self.folder {
            Some(folder) => folder,
            None => self.folder.insert(TempDir::with_prefix("tune-").context("cannot make a temporary folder")?),
        };
        let path = folder.path().join(if self.written.is_empty() {
            name.clone()
        } else {
            format!("{}-{name}", self.written.len())
        });
        let contents = template.fill(filling);
        std::fs::write(&path, &contents).with_context(|| format!("cannot write {}", path.display()))?;
        self.written.push((path.display().to_string(), contents));
        Ok(path.display().to_string())
    }
}

impl Invocation {
    pub fn new(bot: &Bot, program: &Program, task: &Task, seat: usize) -> Result<Self> {
        let input = (task.seed as usize).checked_rem(program.inputs.len()).map_or("", |index| &program.inputs[index]);
        let filling =
            Filling { space: &bot.space, genome: &task.genome, seed: task.seed, input, file: "", players: &[] };
        let mut files = Files::default();
        let file = files.write(program, filling)?;
        let filling = Filling { file: &file, ..filling };

        // A referee hands its environment to all players, so one that reads its values there gets its own.
        let takes_values = |part: &Part| matches!(part, Part::Param(_) | Part::Params | Part::File);
        let players_read_environment =
            bot.matchup.is_some() && !program.player.iter().flat_map(|word| word.parts()).any(takes_values);
        let player = |filling: Filling| {
            let prefix = players_read_environment.then(|| with_environment(&variables(filling)));
            shell_line(prefix.into_iter().flatten().chain(fill_words(&program.player, filling)))
        };
        let mut players = Vec::new();
        if let Some(matchup) = &bot.matchup {
            for rival in matchup.rivals(task) {
                players.push(if let Opponent::Command(words) = rival {
                    shell_line(fill_words(words, filling))
                } else {
                    let filling = Filling { genome: rival.genome(task).unwrap_or(&task.genome), ..filling };
                    player(Filling { file: &files.write(program, filling)?, ..filling })
                });
            }
            players.insert(seat, player(filling));
        }
        let filling = Filling { players: &players, ..filling };

        let line = |text: String| Input::Text(if text.ends_with('\n') { text } else { text + "\n" });
        let (words, environment, input) = match &program.mode {
            Mode::Command { words, stdin } => {
                let input = stdin.as_ref().map_or(Input::Nothing, |stdin| match stdin.fill(filling) {
                    path if program.folder.join(&path).is_file() => Input::File(program.folder.join(path)),
                    text => line(text),
                });
                let environment = if players_read_environment { Vec::new() } else { variables(filling) };
                (fill_words(words, filling), environment, input)
            }
            Mode::Worker { words, request } => {
                let request = request.as_ref().map_or_else(|| json_request(filling), |line| Ok(line.fill(filling)))?;
                (fill_words(words, filling), Vec::new(), line(request))
            }
        };
        let seating =
            bot.matchup.as_ref().map(|matchup| Seating { seat, seats: matchup.seats, winner: matchup.winner });
        Ok(Self { words, environment, input, seating, files })
    }

    /// The command, with its standard input still to be set.
    pub fn command(&self, program: &Program) -> Result<Command> {
        let mut command = Process::command(&self.words, &program.folder)?;
        command.envs(self.environment.iter().map(|(name, value)| (name, value)));
        Ok(command)
    }

    /// A line for a POSIX shell that plays this game again.
    pub fn rerun_line(&self, program: &Program) -> String {
        let print = |text: &str| {
            format!("printf %b {}", shell_word(&text.replace('\\', r"\\").replace('\n', r"\n").replace('\r', r"\r")))
        };
        let mut steps = vec![shell_line(["cd", &program.folder.to_string_lossy()])];
        steps.extend(
            self.files.folder.iter().map(|folder| shell_line(["mkdir", "-p", &folder.path().to_string_lossy()])),
        );
        steps.extend(self.files.written.iter().map(|(path, text)| format!("{} > {}", print(text), shell_word(path))));
        let command = shell_line(with_environment(&self.environment).iter().chain(&self.words));
        steps.push(match &self.input {
            Input::Nothing => command,
            Input::File(path) => format!("{command} < {}", shell_word(&path.to_string_lossy())),
            Input::Text(text) => format!("{} | {command}", print(text)),
        });
        steps.join(" && ")
    }
}

fn variables(filling: Filling) -> Vec<(String, String)> {
    filling
        .space
        .applied(filling.genome)
        .map(|(param, value)| (environment_name(&param.name), value.to_string()))
        .collect()
}

/// The words that give a command these variables.
fn with_environment(variables: &[(String, String)]) -> Vec<String> {
    let settings = variables.iter().map(|(name, value)| format!("{name}={value}"));
    variables.first().map(|_| "env".to_owned()).into_iter().chain(settings).collect()
}

fn json_request(filling: Filling) -> serde_json::Result<String> {
    struct Applied<'a>(&'a Space, &'a Genome);
    impl Serialize for Applied<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.applied(self.1).map(|(param, value)| (&param.name, value)))
        }
    }
    #[derive(Serialize)]
    struct Request<'a> {
        seed: u32,
        params: Applied<'a>,
        #[serde(skip_serializing_if = "str::is_empty")]
        input: &'a str,
        #[serde(skip_serializing_if = "str::is_empty")]
        file: &'a str,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        players: &'a [String],
    }
    let Filling { space, genome, seed, input, file, players } = filling;
    serde_json::to_string(&Request { seed, params: Applied(space, genome), input, file, players })
}
