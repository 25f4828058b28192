//! The config file as it is written. The comments here become the JSON schema's descriptions.

use std::time::Duration;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::eval::program::Stream;
use crate::search::Settings;
use crate::space::{Goal, Scale, Value};

/// A bot to tune with `tune --config FILE`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(title = "tune config")]
pub struct File {
    /// The master seed. Without it one is drawn, printed and stored.
    pub seed: Option<u64>,
    pub bot: BotTable,
    /// The bot's constants, in order: a table for one to tune, a bare value for a fixed one.
    #[schemars(with = "Option<IndexMap<String, ParamEntry>>")]
    pub params: Option<IndexMap<String, toml::Value>>,
    #[serde(rename = "match")]
    pub matchup: Option<MatchTable>,
    /// The genetic algorithm. The defaults need no tuning.
    #[serde(default)]
    #[schemars(with = "Option<SearchTable>")]
    pub search: toml::Table,
    #[serde(default)]
    pub stop: Stop,
    #[serde(default)]
    pub validation: ValidationTable,
    #[serde(default)]
    pub cluster: ClusterTable,
}

/// What plays the games: exactly one of `simulator`, `command` and `worker`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BotTable {
    /// A built-in game: apf, tron, snake, ants or robocode.
    pub simulator: Option<String>,
    /// A program that is started for each game. Placeholders: {seed}, {params}, {NAME}, {input}, {file}, {player1}...
    pub command: Option<Words>,
    /// A program that is started once for each job, and answers each line of input with a score.
    pub worker: Option<Words>,
    /// Whether high or low scores are good.
    pub goal: Option<Goal>,
    /// How long one game of a program may take; 5m by default.
    pub timeout: Option<Time>,
    /// The simulator's own settings.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub options: Option<toml::Table>,
    /// Where the score is in the program's output.
    #[schemars(with = "Option<ScoreEntry>")]
    pub score: Option<toml::Value>,
    /// A glob or folder of files to use as games, each passed as {input}.
    pub inputs: Option<String>,
    /// A command's standard input: a file's path, such as "{input}", or else text.
    pub stdin: Option<String>,
    /// A file with placeholders, filled in for each genome and passed as {file}.
    pub template: Option<String>,
    /// A worker's request line, in place of JSON.
    pub request: Option<String>,
}

/// A program and its arguments. No shell is involved.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a list of strings, such as [\"./bot\", \"{seed}\"]")]
pub enum Words {
    List(Vec<String>),
    /// Split at spaces, as a shell would.
    Line(String),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ScoreName {
    LastLine,
    Atcoder,
    Codingame,
    #[serde(alias = "fastchess")]
    Cutechess,
    Wld,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScorePattern {
    /// A regular expression, matched within each line. The last match's group is the score.
    pub pattern: String,
    #[serde(default)]
    pub stream: Stream,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum ParamType {
    Float,
    #[serde(alias = "integer")]
    Int,
    #[serde(alias = "boolean")]
    Bool,
}

/// A parameter to tune.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ParamTable {
    /// A float by default.
    #[serde(rename = "type")]
    pub kind: Option<ParamType>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// On a log scale equal steps multiply. The range must not reach zero.
    pub scale: Option<Scale>,
    /// The values to choose among, in place of a range.
    pub choices: Option<Vec<Value>>,
    /// Whether neighbouring choices are alike.
    #[serde(default)]
    pub ordered: bool,
    /// The value before tuning.
    pub start: Option<Value>,
    /// The first generation's range.
    pub init: Option<[f64; 2]>,
    /// A mutation's reach at heat 1; on a log scale, a factor.
    pub step: Option<f64>,
    /// The condition under which it applies, such as "style == 'safe'".
    pub when: Option<String>,
    /// Text before the value in {params}, such as "--depth " or "depth=".
    pub flag: Option<String>,
}

/// Games against a pool of opponents, from every seat.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MatchTable {
    /// The genome's command line, which the referee gets as {player1}, {player2}, ...
    pub player: Option<Words>,
    /// Commands, genome files, built-in bots, "start" or "champions".
    pub opponents: Option<Vec<Words>>,
    /// How many play, from 2 to 4.
    pub seats: Option<usize>,
}

/// The first limit that is reached ends the search; 10,000 games by default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stop {
    /// The most games that the search may play.
    pub games: Option<u64>,
    pub generations: Option<u64>,
    /// The time for the whole run, validation included.
    pub time: Option<Time>,
    /// A generation's mean score that is good enough.
    pub target: Option<f64>,
}

/// After the search, the answer and the baseline play seeds that it never used.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ValidationTable {
    /// For each of the two; by default a tenth of the search's games, from 30 to 5,000.
    pub games: Option<u64>,
    /// A genome file; by default the start values.
    pub baseline: Option<String>,
    /// The share of `bot.inputs` that is kept back for validation; 0.2 by default.
    pub share: Option<f64>,
}

/// Other machines to play on.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClusterTable {
    /// Commands that each start one remote tune, such as ["ssh", "host"].
    #[serde(default)]
    pub launchers: Vec<Words>,
}

/// A length of time, such as "90s", "5m" or "8h". A bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Value", into = "Value")]
pub struct Time(pub Duration);

impl std::str::FromStr for Time {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const TEN_YEARS: Duration = Duration::from_hours(10 * 8760);
        let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        // In lower case `5M` is five minutes, as its writer meant, and not five months.
        let time = seconds.or_else(|| humantime::parse_duration(&text.to_lowercase()).ok());
        (time.filter(|time| !time.is_zero() && *time <= TEN_YEARS).map(Self)).ok_or_else(|| {
            format!("expected a time such as 90s, 5m or 8h, above zero and within ten years, not `{text}`")
        })
    }
}

impl TryFrom<Value> for Time {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        value.to_string().parse()
    }
}

impl From<Time> for Value {
    fn from(time: Time) -> Self {
        time.0.as_secs_f64().into()
    }
}

// These three only describe entries that are read in two steps, which gives better messages.

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code)]
enum ParamEntry {
    Tuned(Box<ParamTable>),
    Fixed(Value),
}

#[derive(JsonSchema)]
#[schemars(untagged)]
#[expect(dead_code)]
enum ScoreEntry {
    Named(ScoreName),
    Pattern(ScorePattern),
}

#[derive(JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(dead_code)]
struct SearchTable {
    #[schemars(flatten)]
    settings: Settings,
    /// Expressions that no played genome makes true, such as "low > high".
    forbid: Option<Vec<String>>,
}

/// The JSON schema of a config, for editors.
pub fn schema() -> serde_json::Value {
    schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<File>().into()
}
