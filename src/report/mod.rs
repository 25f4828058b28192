//! Pages and pictures of runs and games. A page is one file that needs no network.

mod chart;
mod influence;
mod replay;
mod sections;

use anyhow::Result;
pub use influence::Finding;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
pub use replay::{NOT_DRAWN, Replay, typical};
use sections::constants::{self, Constants};
use sections::next::Next;
use sections::outcome::Outcome;
use sections::progress::Progress;

use crate::run::Saved;
use crate::space::{Goal, Space};
use crate::text::rough_time;

pub const NAME: &str = "report.html";

/// Whatever these take from users is escaped, as their names end in `.html`.
const TEMPLATES: [(&str, &str); 4] = [
    ("page.html", include_str!("page/page.html")),
    ("parts.html", include_str!("page/parts.html")),
    ("replay.html", include_str!("page/replay.html")),
    ("report.html", include_str!("page/report.html")),
];

/// A run in any state, analysed.
pub struct Report<'a> {
    saved: &'a Saved,
    space: Space,
    pub findings: Vec<Finding>,
}

impl<'a> Report<'a> {
    pub fn of(saved: &'a Saved) -> Result<Self> {
        let space = saved.state.space()?;
        Ok(Self { findings: influence::findings(&saved.state.history, &space, &saved.state.answer), saved, space })
    }

    /// A line for each kind of parameter that wants the user's attention.
    pub fn remarks(&self) -> String {
        let remarks = constants::remarks(&self.space, &self.findings);
        remarks.iter().map(|remark| format!("{}: {}\n", remark.title, remark.names)).collect()
    }

    /// The page, with a replay or the reason why there is none.
    pub fn page(&self, replay: &Result<Replay>) -> Result<String> {
        let (saved, state) = (self.saved, &self.saved.state);
        let grains: Vec<_> = self.space.genes().iter().map(|gene| gene.grain).collect();
        render(
            "report.html",
            context! {
                title => state.source.stem(),
                config_name => state.source.name.as_str(),
                run => saved.folder.display().to_string(),
                seed => state.seed,
                tally => Serde(state.tally),
                time => rough_time(state.tally.seconds),
                better => if state.goal == Goal::Maximize { "higher" } else { "lower" },
                has_baseline => state.baseline.is_some(),
                outcome => Serde(Outcome::of(saved)),
                progress => Serde(Progress::of(saved, &grains)),
                constants => Serde(Constants::of(state, &self.space, &self.findings)),
                replay => Serde(replay.as_ref().ok().map(Replay::player).transpose()?),
                no_replay => Serde(replay.as_ref().err().map(|error| format!("{error:#}"))),
                next => Serde(Next::of(saved)),
            },
        )
    }
}

impl Replay {
    pub fn page(&self, title: &str) -> Result<String> {
        render("replay.html", context! { title, replay => Serde(self.player()?) })
    }
}

fn render(template: &str, values: Value) -> Result<String> {
    let mut environment = Environment::new();
    for (name, source) in TEMPLATES {
        // Indentation would be a third of a page with many parameters.
        environment.add_template_owned(name, source.lines().map(str::trim_start).collect::<Vec<_>>().join("\n"))?;
    }
    environment.add_global("style", Value::from_safe_string(include_str!("page/style.css").to_owned()));
    environment.add_global("script", Value::from_safe_string(include_str!("page/player.js").to_owned()));
    environment.add_global("version", env!("CARGO_PKG_VERSION"));
    Ok(environment.get_template(template)?.render(values)?)
}
