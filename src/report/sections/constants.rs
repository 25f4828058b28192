//! Which constants matter?

use serde::Serialize;

use crate::report::chart::{Axis, Chart, extent, plain};
use crate::report::influence::{Effect, Finding, Influence};
use crate::run::State;
use crate::run::history::{History, Levels};
use crate::space::{Goal, Kind, Param, Scale, Space, Value};

/// The least important beyond this many get no charts, which keeps the page small.
const MOST_CHARTED: usize = 300;
const MOST_PATH_POINTS: usize = 64;
const MOST_RIBBONS: usize = 12;
const RIBBON_POINTS: usize = 24;
const MOST_NAMED: usize = 8;

#[derive(Serialize)]
pub struct Constants<'a> {
    headline: String,
    remarks: Vec<Remark>,
    rows: Vec<Row<'a>>,
    /// The name and value of each parameter that was not searched.
    fixed: Vec<(&'a str, String)>,
}

/// Something to act on, for both the page and the terminal.
#[derive(Serialize)]
pub struct Remark {
    pub title: &'static str,
    pub names: String,
}

#[derive(Serialize)]
struct Row<'a> {
    finding: &'a Finding,
    start: String,
    tuned: String,
    /// The importance's size, low and high, as percentages of the widest bar.
    bar: Option<[f64; 3]>,
    figure: String,
    story: String,
    is_choice: bool,
    path: Option<Chart>,
    effect: Option<Chart>,
}

impl<'a> Constants<'a> {
    pub fn of(state: &State, space: &'a Space, findings: &'a [Finding]) -> Self {
        let sizes = findings.iter().filter(|it| it.moves_the_score()).filter_map(|it| it.importance);
        let everyone = findings.iter().filter_map(|it| it.importance).map(|it| it.high);
        let widest = sizes.map(|it| it.high).reduce(f64::max).unwrap_or(extent(everyone)[1]).max(f64::MIN_POSITIVE);
        let row = |(rank, finding): (usize, &'a Finding)| {
            let index = space.genes()[finding.gene].param;
            let (param, tuned) = (&space.params()[index], &state.answer.values()[index]);
            let start = state.baseline.as_ref().map(|baseline| &baseline.values()[index]).or(param.start.as_ref());
            let is_charted = rank < MOST_CHARTED;
            let percent = |figure: f64| (1e3 * figure / widest).min(1e3).round() / 10.0;
            Row {
                finding,
                start: start.map_or("none".to_owned(), brief),
                tuned: brief(tuned),
                bar: finding.importance.map(|it| [it.size, it.low, it.high].map(percent)),
                figure: finding.importance.map_or(String::new(), |it| {
                    if finding.moves_the_score() { plain(it.size, 3) } else { format!("≤ {}", plain(it.high, 2)) }
                }),
                story: story(finding, param),
                is_choice: matches!(param.kind, Kind::Choice(_)),
                path: is_charted.then(|| path(state, finding.gene, &param.kind, start)).flatten(),
                effect: (finding.effect.as_ref().filter(|_| is_charted)).map(|effect| match param.kind {
                    Kind::Choice(_) => choice_effect(effect, &param.kind, state.goal),
                    _ => number_effect(effect, &param.kind, state.goal, start, tuned),
                }),
            }
        };
        let fixed = space.params().iter().filter_map(|param| match &param.kind {
            Kind::Fixed(value) => Some((param.name.as_str(), brief(value))),
            _ => None,
        });
        Self {
            headline: headline(findings),
            remarks: remarks(space, findings),
            rows: findings.iter().enumerate().map(row).collect(),
            fixed: fixed.collect(),
        }
    }
}

fn brief(value: &Value) -> String {
    if let Value::Float(float) = value { plain(*float, 4) } else { value.to_string() }
}

fn headline(findings: &[Finding]) -> String {
    match (findings.iter().filter(|it| it.influence == Influence::Matters).count(), findings.len()) {
        (0, _) if findings.iter().all(|it| it.influence == Influence::NoDifference) => "None made a difference.".into(),
        (0, _) => "These games cannot tell.".into(),
        (1, _) => format!("{} clearly matters.", findings[0].name),
        (count, all) => format!("{count} of {all} clearly matter."),
    }
}

pub fn remarks(space: &Space, findings: &[Finding]) -> Vec<Remark> {
    let name = |finding: &Finding| match finding.bound {
        Some(bound) => {
            let kind = &space.params()[space.genes()[finding.gene].param].kind;
            format!("{} ({} {})", finding.name, bound.name(), brief(&bound.value(kind)))
        }
        None => finding.name.clone(),
    };
    let remark = |title, holds: fn(&Finding) -> bool| {
        let names: Vec<String> = findings.iter().filter(|finding| holds(finding)).map(name).collect();
        let (named, more) = names.split_at(names.len().min(MOST_NAMED));
        let more = if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) };
        (!named.is_empty()).then(|| Remark { title, names: named.join(", ") + &more })
    };
    [
        remark("Ended on a bound, so try a wider range", |it| it.bound.is_some() && it.influence == Influence::Matters),
        remark("Ended on a bound, perhaps by chance", |it| it.bound.is_some() && it.influence != Influence::Matters),
        remark("Changed how often games fail", |it| it.affects_failures),
        remark("Made no difference", |it| it.influence == Influence::NoDifference),
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// A finding in sentences.
fn story(finding: &Finding, param: &Param) -> String {
    let mut story = match (&finding.effect, finding.importance) {
        (Some(Effect { points, coverage, .. }), Some(importance)) => {
            let [first, last] = extent(points.iter().map(|at| at.position)).map(|end| match param.kind.value(end) {
                Value::Float(float) => plain(float, 2),
                value => value.to_string(),
            });
            let range = match param.kind {
                Kind::Choice(_) if *coverage == 1.0 => "Across its choices".to_owned(),
                Kind::Choice(_) => format!("Among the {} choices that were tried enough", points.len()),
                _ => format!("Between {first} and {last}"),
            };
            let [size, low, high] = [importance.size, importance.low, importance.high].map(|figure| plain(figure, 3));
            match finding.influence {
                Influence::NoDifference if importance.high == 0.0 => format!("{range}, it never moved the score."),
                Influence::NoDifference => format!("{range}, it moved the score by less than {high}, if at all."),
                _ if !finding.moves_the_score() => {
                    format!("{range}, no effect on the score was shown, but one of up to {high} could be hidden.")
                }
                _ => format!("{range}, it moved the score by up to {size} (95%: {low} to {high})."),
            }
        }
        _ => "Too few games varied it to measure its effect.".to_owned(),
    };
    if finding.influence == Influence::Likely {
        story += " Among many parameters, one may look like this by chance.";
    }
    if finding.affects_failures {
        story += " It changes how often games fail.";
    }
    if let Some(condition) = &param.when {
        let holds = if finding.applies { "holds" } else { "does not hold" };
        story += &format!(" It applies when “{condition}”, which {holds} in the tuned genome.");
    }
    story
}

/// The answer and the population's spread against games.
fn path(state: &State, gene: usize, kind: &Kind, start: Option<&Value>) -> Option<Chart> {
    let epochs = &state.history.epochs;
    let mut chart = Chart::new(Axis::between([0.0, epochs.last()?.games as f64]), Axis::of_param(kind, [0.0, 1.0]));
    let shown = || epochs.iter().rev().step_by(epochs.len().div_ceil(MOST_PATH_POINTS)).rev();
    let at = |levels: &Levels| levels.get(gene).map_or(0.5, |&level| Levels::position(level));
    if let Kind::Choice(choices) = kind {
        draw_shares(&mut chart, &state.history, gene, choices.len());
    } else {
        let first = [0.0, at(&epochs[0].low), at(&epochs[0].high)];
        let rest = shown().map(|epoch| [epoch.games as f64, at(&epoch.low), at(&epoch.high)]);
        chart.band("band population", &[first].into_iter().chain(rest).collect::<Vec<_>>());
    }
    if let Some(start) = start.filter(|start| kind.contains(start)).and_then(|start| kind.position(start)) {
        chart.horizontal("guide baseline", start);
    }
    chart.line("line tuned", shown().map(|epoch| [epoch.games as f64, at(&epoch.answer)]));
    Some(chart)
}

/// For each choice, a ribbon as thick as its share of the population.
fn draw_shares(chart: &mut Chart, history: &History, gene: usize, choices: usize) {
    let Some(last) = history.epochs.last().filter(|_| choices <= MOST_RIBBONS) else { return };
    let mut slices = vec![vec![0.0; choices]; RIBBON_POINTS];
    for table in history.tables() {
        let slice = (table.games.saturating_sub(1) * RIBBON_POINTS as u64 / last.games) as usize;
        for &level in table.genomes.iter().skip(gene).step_by(last.answer.len()) {
            let choice = (Levels::position(level) * choices as f64) as usize;
            slices[slice.min(RIBBON_POINTS - 1)][choice.min(choices - 1)] += 1.0;
        }
    }
    for choice in 0..choices {
        let point = |(slice, counts): (usize, &Vec<f64>)| {
            let all = Some(counts.iter().sum::<f64>()).filter(|&all| all > 0.0)?;
            let [low, high] =
                [-0.5, 0.5].map(|side| (choice as f64 + 0.5 + side * counts[choice] / all) / choices as f64);
            Some([(slice as f64 + 0.5) / RIBBON_POINTS as f64 * last.games as f64, low, high])
        };
        chart.band("band population", &slices.iter().enumerate().filter_map(point).collect::<Vec<_>>());
    }
}

/// Each point's position, and the change in the bot's own score there, with its low and high.
fn changes(effect: &Effect, goal: Goal) -> impl Iterator<Item = [f64; 4]> {
    effect.points.iter().map(move |point| {
        let change = goal.orient(point.change);
        [point.position, change, change - point.margin, change + point.margin]
    })
}

fn change_axis(effect: &Effect, goal: Goal) -> Axis {
    Axis::around(changes(effect, goal).flat_map(|[_, _, low, high]| [low, high]))
}

fn number_effect(effect: &Effect, kind: &Kind, goal: Goal, start: Option<&Value>, tuned: &Value) -> Chart {
    let marks = [("guide baseline", start.filter(|start| kind.contains(start))), ("guide tuned", Some(tuned))];
    let marks = || marks.iter().filter_map(|&(class, value)| Some((class, kind.position(value?)?)));
    let [low, high] = extent(effect.points.iter().map(|point| point.position).chain(marks().map(|mark| mark.1)));
    let room = 0.05 * (high - low);
    let x = Axis::of_param(kind, [(low - room).max(0.0), (high + room).min(1.0)]);
    let mut chart = Chart::new(x, change_axis(effect, goal));
    chart.band("band tuned", &changes(effect, goal).map(|[at, _, low, high]| [at, low, high]).collect::<Vec<_>>());
    marks().for_each(|(class, position)| chart.vertical(class, position));
    chart.line("line tuned", changes(effect, goal).map(|[at, change, ..]| [at, change]));
    changes(effect, goal).for_each(|[at, change, ..]| chart.line("dot tuned", [[at, change]]));
    chart
}

fn choice_effect(effect: &Effect, kind: &Kind, goal: Goal) -> Chart {
    let rows = || changes(effect, goal).zip(0..).map(|(point, row)| (f64::from(row), point));
    let labels = rows().map(|(row, [position, ..])| (row, kind.value(position).to_string()));
    let y = Axis::new([effect.points.len() as f64 - 0.5, -0.5], Scale::Linear, labels);
    let mut chart = Chart::new(change_axis(effect, goal), y);
    chart.vertical("guide tuned", 0.0);
    for (row, [_, change, low, high]) in rows() {
        chart.line("line tuned", [[low, row], [high, row]]);
        chart.line("dot tuned", [[change, row]]);
    }
    chart
}
