//! The text of a new config.

use std::path::Path;
use std::sync::LazyLock;

use indexmap::IndexSet;
use regex::{Captures, Regex};

use super::Imported;
use crate::eval::program::{MAX_SEATS, PLACEHOLDERS};
use crate::space::{Kind, Param, Scale, Value};

/// Doubled braces, a shell's `${name}`, what may be a placeholder, or a lone brace.
static BRACES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\{[^{}]*\}\}|\$\{[^{}]*\}|\{([^{}]+)\}|[{}]").expect("it is valid"));

const LONGEST_LINE: usize = 100;

const STOP: &str = "\n[stop]\ngames = 2_000         # enough for a first look; or: time = \"8h\"\n";

const EXAMPLES: &str = r#"# weight = { min = 0.01, max = 100, scale = "log", start = 1 }
# style = { choices = ["greedy", "safe"], start = "safe" }
# flee = { type = "bool", start = false }
"#;

pub fn for_simulator(name: &str, params: &[Param]) -> String {
    let listed = if params.is_empty() { String::new() } else { format!("\n[params]\n{}", table(params)) };
    format!("[bot]\nsimulator = {}\n{listed}{STOP}", quoted(name))
}

/// How a program expects to be called.
#[derive(Clone, Copy, PartialEq)]
enum Convention {
    Plain,
    /// `script PROCESSOR SEED name value ...`
    Clop,
    /// fastchess or cutechess-cli, whose first engine is tuned.
    Chess,
}

impl Convention {
    fn of(command: &[String], script: &[String]) -> Self {
        let program =
            command.first().and_then(|path| Path::new(path).file_name()).unwrap_or_default().to_string_lossy();
        if !script.is_empty() && (command.is_empty() || command == script) {
            Self::Clop
        } else if ["fastchess", "fast-chess", "cutechess-cli"].iter().any(|runner| program.starts_with(runner)) {
            Self::Chess
        } else {
            Self::Plain
        }
    }

    fn flagged(self, mut params: Vec<Param>) -> Vec<Param> {
        for param in params.iter_mut().filter(|param| param.flag.is_none()) {
            param.flag = match self {
                Self::Plain => None,
                Self::Clop => Some(format!("{} ", param.name)),
                Self::Chess => Some(format!("option.{}=", param.name)),
            };
        }
        params
    }

    /// Adds `{seed}` and `{params}` where the user has left them out and the program needs them.
    fn complete(self, words: &mut Vec<String>, names: &IndexSet<String>, has_switches: bool) {
        let lacks_values = names.iter().all(|name| name == "seed" || name == "input");
        if self == Self::Chess {
            if lacks_values {
                let engine = words.iter().position(|word| word == "-engine").unwrap_or(words.len());
                let end = (engine + 1..words.len()).find(|&at| words[at].starts_with('-')).unwrap_or(words.len());
                words.insert(end, "{params}".to_owned());
            }
            if !names.contains("seed") && !words.iter().any(|word| word == "-srand") {
                words.extend(["-srand", "{seed}"].map(String::from));
            }
        } else if names.is_empty() {
            words.extend(["{seed}", "{params}"].map(String::from));
        } else if lacks_values && has_switches {
            words.push("{params}".to_owned());
        }
    }

    fn score_line(self) -> &'static str {
        match self {
            Self::Plain => {
                r#"score = "last-line"   # of standard output; or "atcoder", "codingame", "cutechess", "wld""#
            }
            Self::Clop => r#"score = "wld"         # the script prints W, L or D"#,
            Self::Chess => r#"score = "cutechess"   # the first engine's share of the points"#,
        }
    }
}

pub fn for_program(name: &str, command: &[String], imported: Option<&Imported>) -> String {
    let script = imported.map_or(&[][..], |imported| &imported.script);
    let convention = Convention::of(command, script);
    let command = match command {
        _ if convention == Convention::Clop => [script, &["local".to_owned()]].concat(),
        [] => vec![format!("./{name}")],
        _ => command.to_vec(),
    };
    let (mut words, mut names) = templates(&command, imported);
    let has_switches = imported.is_some_and(|imported| imported.params.iter().any(|param| param.flag.is_some()));
    convention.complete(&mut words, &names, has_switches);

    let mut text = format!(
        "[bot]\n\
         # Started once for each game, without a shell. {{seed}} is the game's seed, {{params}} all values in order,\n\
         # and {{NAME}} one value. Each value is also in the environment, as TUNE_NAME.\n\
         command = {}\n\
         goal = \"maximize\"     # or \"minimize\"\n\
         timeout = \"5m\"        # for one game\n\
         {}\n",
        command_list(&words),
        convention.score_line()
    );
    if names.contains("input") {
        text += "inputs = \"in\"         # the folder of files that serve as games\n";
    }
    if names.contains("file") {
        text += "template = \"params.in\"   # filled in for each genome and passed as {file}\n";
    }
    if let Some(seats) = (1..=MAX_SEATS).rfind(|seat| names.contains(&format!("player{seat}"))) {
        let player = quoted(&format!("./{name}"));
        text += &format!("\n[match]\nplayer = [{player}, \"{{params}}\"]\nseats = {}\n", seats.max(2));
    }
    names.retain(|name| PLACEHOLDERS.iter().all(|known| known.0 != name));
    text + &imported
        .map_or_else(|| guessed_params(&names, convention), |imported| imported_params(imported, convention))
        + STOP
}

/// A long command gets a line for each option.
fn command_list(words: &[String]) -> String {
    let line = |words: &[String]| words.iter().map(|word| quoted(word)).collect::<Vec<_>>().join(", ");
    if line(words).len() <= LONGEST_LINE {
        return format!("[{}]", line(words));
    }
    let options = words.chunk_by(|_, next| !next.starts_with('-'));
    format!("[\n{}]", options.map(|option| format!("    {},\n", line(option))).collect::<String>())
}

/// The words with their literal braces doubled, and the names of their placeholders.
fn templates(command: &[String], imported: Option<&Imported>) -> (Vec<String>, IndexSet<String>) {
    let is_name = |name: &str| match imported {
        _ if PLACEHOLDERS.iter().any(|known| known.0 == name) => true,
        Some(imported) if imported.params.iter().any(|param| param.name == name) => true,
        _ => name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)),
    };
    let mut names = IndexSet::new();
    let mut escape = |found: &Captures| match found.get(1).map(|name| name.as_str()) {
        Some(name) if is_name(name) => {
            names.insert(name.to_owned());
            found[0].to_owned()
        }
        _ if found[0].starts_with("{{") => found[0].to_owned(),
        _ => found[0].replace('{', "{{").replace('}', "}}"),
    };
    let words = command.iter().map(|word| BRACES.replace_all(word, &mut escape).into_owned()).collect();
    (words, names)
}

fn guessed_params(names: &IndexSet<String>, convention: Convention) -> String {
    let (greed, depth) = (|name: &str| Param::float(name, 0.0, 10.0).start(1.0), Param::int("depth", 1, 8).start(3));
    let (advice, listed) = match convention {
        _ if !names.is_empty() => {
            let params: Vec<Param> = names.iter().map(|name| greed(name)).collect();
            ("Give each its own range", format!("{}# {}{EXAMPLES}", table(&params), table(&[depth])))
        }
        Convention::Chess => {
            let example = convention.flagged(vec![Param::int("Move Overhead", 0, 100).start(10)]);
            ("This is an example: list your engine's options", table(&example))
        }
        _ => ("These are examples: list your bot's constants", table(&[greed("greed"), depth]) + EXAMPLES),
    };
    format!("\n# {advice}. `start` is today's value, which the result is compared with.\n[params]\n{listed}")
}

fn imported_params(imported: &Imported, convention: Convention) -> String {
    let params = convention.flagged(imported.params.clone());
    let mut text = format!("\n# From a parameter file of {}.\n[params]\n{}", imported.tuner, table(&params));
    if !imported.forbid.is_empty() {
        let rules: String = imported.forbid.iter().map(|rule| format!("    {},\n", quoted(rule))).collect();
        text += &format!("\n[search]\nforbid = [\n{rules}]\n");
    }
    text
}

fn table(params: &[Param]) -> String {
    params.iter().map(|param| format!("{} = {}\n", key(&param.name), entry(param))).collect()
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-".contains(letter));
    if is_bare { name.to_owned() } else { quoted(name) }
}

fn entry(param: &Param) -> String {
    let range = |min: Value, max: Value, scale| {
        format!("min = {min}, max = {max}{}", if scale == Scale::Log { ", scale = \"log\"" } else { "" })
    };
    let kind = match &param.kind {
        Kind::Fixed(fixed) if param.flag.is_none() && param.when.is_none() => return value(fixed),
        Kind::Fixed(fixed) => format!("choices = [{}]", value(fixed)),
        &Kind::Float { min, max, scale } => range(min.into(), max.into(), scale),
        &Kind::Int { min, max, scale } => format!("type = \"int\", {}", range(min.into(), max.into(), scale)),
        Kind::Choice(choices) if *choices == [false.into(), true.into()] => "type = \"bool\"".to_owned(),
        Kind::Choice(choices) => format!("choices = {}", list(choices)),
        Kind::Ordered(choices) => format!("choices = {}, ordered = true", list(choices)),
    };
    let optional = [
        ("start", param.start.as_ref().map(value)),
        ("init", param.init.map(|ends| format!("{ends:?}"))),
        ("step", param.step.map(|step| format!("{step:?}"))),
        ("flag", param.flag.as_deref().map(quoted)),
        ("when", param.when.as_deref().map(quoted)),
    ];
    let rest: String = optional.into_iter().filter_map(|(key, text)| Some(format!(", {key} = {}", text?))).collect();
    format!("{{ {kind}{rest} }}")
}

fn list(values: &[Value]) -> String {
    format!("[{}]", values.iter().map(value).collect::<Vec<_>>().join(", "))
}

fn value(value: &Value) -> String {
    if let Value::Text(text) = value { quoted(text) } else { value.to_string() }
}

fn quoted(text: &str) -> String {
    match toml::Value::from(text).to_string() {
        // A key cannot be in triple quotes, and JSON's escapes are TOML's too.
        long if long.starts_with("\"\"\"") || long.starts_with("'''") => {
            serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
        }
        short => short,
    }
}
