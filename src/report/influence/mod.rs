//! Which parameters matter, judged from the search's own games. `docs/report.md` gives the method.

mod curve;
mod effect;
mod fit;
mod sample;
#[cfg(test)]
mod tests;

pub use effect::{Effect, Importance};
use effect::{RISK, effects};
use sample::Sample;
use serde::Serialize;

use crate::run::history::{History, Levels};
use crate::space::{Gene, Genome, Grain, Kind, Space, Value};

/// An effect is nothing to speak of below this share of the strongest one.
const NEGLIGIBLE: f64 = 0.1;
/// However many parameters there are, a likely effect is at most this many times as likely to be false as a clear one.
const LENIENCE: f64 = 10.0;
/// A number must have been tried over this share of its range to be called idle.
const WIDE: f64 = 1.0 / 3.0;
/// A curve that misses a sharp corner can pass this share of its effect to parameters that move with it.
const MISFIT: f64 = 0.005;
/// A float is pinned down if it stays within this share of its range.
const PINNED: f64 = 0.1;
/// A number this near an end of its range is on the bound.
const NEAR_BOUND: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Influence {
    /// Clear even when allowing for the number of parameters that were tested.
    Matters,
    /// Clear only by a laxer test, which an idle parameter passes now and then.
    Likely,
    Unclear,
    NoDifference,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Min,
    Max,
}

/// What the search showed about one parameter.
#[derive(Serialize)]
pub struct Finding {
    pub name: String,
    pub influence: Influence,
    pub importance: Option<Importance>,
    /// The end of its range at which the answer stands, unless it made no difference.
    pub bound: Option<Bound>,
    pub affects_failures: bool,
    /// Whether its condition holds in the answer.
    pub applies: bool,
    #[serde(skip)]
    pub gene: usize,
    #[serde(skip)]
    pub effect: Option<Effect>,
}

impl Finding {
    /// Whether an effect on the score was shown. A parameter may matter only by making games fail.
    pub fn moves_the_score(&self) -> bool {
        self.influence <= Influence::Likely && self.importance.is_some_and(|importance| importance.low > 0.0)
    }
}

impl Bound {
    fn of(kind: &Kind, value: &Value) -> Option<Self> {
        let position = match *kind {
            Kind::Float { .. } => kind.position(value)?,
            // With two values, either is an end.
            Kind::Int { min, max, .. } if max.abs_diff(min) > 1 => kind.position(value)?,
            _ => return None,
        };
        let is_at = |bound: Self, end: f64| (position - end).abs() <= NEAR_BOUND || bound.value(kind) == *value;
        [(Self::Min, 0.0), (Self::Max, 1.0)].into_iter().find(|&(bound, end)| is_at(bound, end)).map(|found| found.0)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Min => "min",
            Self::Max => "max",
        }
    }

    pub fn value(self, kind: &Kind) -> Value {
        kind.value(f64::from(self == Self::Max))
    }
}

/// The change in score that the history's rounding can hide. Once the search has pinned a float down to a few levels,
/// what is left of its effect goes to the credit of whichever parameter moves with it.
fn blur(space: &Space, whole: &[Option<Effect>], late: &[Option<Effect>]) -> f64 {
    let hidden = |((gene, whole), late): ((&Gene, &Option<Effect>), &Option<Effect>)| {
        let is_pinned = gene.grain == Grain::Continuous && late.as_ref().is_none_or(|late| late.coverage < PINNED);
        whole.as_ref().filter(|_| is_pinned).map(|it| it.importance().low * Levels::position(1) / it.coverage)
    };
    space.genes().iter().zip(whole).zip(late).filter_map(hidden).sum()
}

/// A finding for each parameter that was searched, the most important first.
pub fn findings(history: &History, space: &Space, answer: &Genome) -> Vec<Finding> {
    let (tables, positions) = (sample::tables(history, space), space.encode(answer));
    let games = history.epochs.last().map_or(0, |epoch| epoch.games);
    // Wild early scores can drown an effect that the second half shows plainly.
    let late = Sample::of_scores(&tables[tables.partition_point(|table| table.games <= games / 2)..]);
    let (whole, failures) = (Sample::of_scores(&tables), Sample::of_failures(&tables));
    let [mut whole_effects, mut late_effects] = [&whole, &late].map(|sample| effects(sample, space, &positions));
    let failure_effects = if failures.unit > 0.0 { effects(&failures, space, &positions) } else { Vec::new() };
    let blur = blur(space, &whole_effects, &late_effects);
    for effects in [&mut whole_effects, &mut late_effects] {
        let largest = effects.iter().flatten().map(|effect| effect.importance().low).fold(0.0, f64::max);
        let least = blur.max(MISFIT * largest);
        effects.iter_mut().flatten().filter(|it| it.importance().low < least).for_each(|it| it.chance = 1.0);
    }

    // Each parameter is tested in two samples.
    let strict = RISK / 2.0 / space.genes().len() as f64;
    let lenient = (RISK / 2.0).min(LENIENCE * strict);
    let proven = whole_effects.iter().chain(&late_effects).flatten().filter(|effect| effect.chance < strict);
    let strongest = proven.map(|effect| effect.importance().low).fold(0.0, f64::max);
    // A few disasters would make any effect look small, so steady noise sets the scale where there is any.
    let scatter = late.steady_noise().unwrap_or_else(|| late.scatter().max(blur));
    // Round a hilltop, an effect grows with the square of the range that is tried.
    let is_negligible =
        |it: &Effect| it.importance().high <= scatter.min(NEGLIGIBLE * strongest * it.coverage * it.coverage);
    let active = space.active(answer);

    let finding = |(index, fits): (usize, (Option<Effect>, Option<Effect>))| {
        let (param, mut fits) = (space.genes()[index].param, Vec::from_iter(fits.0.into_iter().chain(fits.1)));
        let kind = &space.params()[param].kind;
        let wide = if matches!(kind, Kind::Choice(_)) { 1.0 } else { WIDE };
        let failure_chance = failure_effects.get(index).and_then(Option::as_ref).map_or(1.0, |effect| effect.chance);
        let below = |risk: f64| fits.iter().position(|effect| effect.chance < risk);
        let flat = fits.iter().position(|effect| effect.coverage >= wide && is_negligible(effect));
        let (influence, shown) = match (below(strict), flat, below(lenient)) {
            (Some(fit), ..) => (Influence::Matters, fit),
            _ if failure_chance < strict => (Influence::Matters, 0),
            (_, _, Some(fit)) => (Influence::Likely, fit),
            (_, Some(fit), _) if failure_chance >= RISK => (Influence::NoDifference, fit),
            _ => (Influence::Unclear, 0),
        };
        let effect = (shown < fits.len()).then(|| fits.swap_remove(shown));
        let could_gain = games > 0 && active[param] && influence != Influence::NoDifference;
        Finding {
            name: space.params()[param].name.clone(),
            influence,
            importance: effect.as_ref().map(Effect::importance),
            bound: Bound::of(kind, &answer.values()[param]).filter(|_| could_gain),
            affects_failures: failure_chance < strict,
            applies: active[param],
            gene: index,
            effect,
        }
    };
    let mut findings: Vec<Finding> = whole_effects.into_iter().zip(late_effects).enumerate().map(finding).collect();
    // Where no effect is shown, a size is noise and the config's order says more.
    let rank = |it: &Finding| it.importance.filter(|_| it.moves_the_score()).map_or(0.0, |it| it.size);
    findings.sort_by(|a, b| a.influence.cmp(&b.influence).then(rank(b).total_cmp(&rank(a))));
    findings
}
