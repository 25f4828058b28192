//! What a check found: as JSON, as a line, and as Markdown.

use std::fmt::Write;

use serde::Serialize;

use super::{Comparison, Decision, EloBounds, Pentanomial};
use crate::stats::{Elo, Estimate};
use crate::text::rough;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Pass,
    Regression,
    Inconclusive,
}

#[derive(Serialize)]
pub struct Outcome {
    pub verdict: Verdict,
    reason: String,
    gain: Estimate,
    tolerance: f64,
    error_rate: f64,
    /// The seeds that were played.
    games: usize,
    more_games: Option<u64>,
    score: Estimate,
    baseline: Estimate,
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    head_to_head: Option<HeadToHead>,
}

#[derive(Serialize)]
struct HeadToHead {
    elo: Option<Elo>,
    #[serde(flatten)]
    bounds: EloBounds,
    pentanomial: Pentanomial,
    llr: f64,
    llr_bound: f64,
}

impl Outcome {
    /// `limit` says what ended a comparison that did not decide.
    pub fn of(comparison: &Comparison, error_rate: f64, limit: &str) -> Self {
        let Comparison { gate, decision, scores, goal, .. } = comparison;
        let [score, baseline] = [0, 1].map(|side| Estimate::of(scores.iter().map(|pair| pair[side])));
        let head_to_head = gate.pentanomial().map(|(pairs, bounds)| {
            let (llr, llr_bound) = gate.llr();
            HeadToHead { elo: Elo::of(&score), bounds, pentanomial: pairs.clone(), llr, llr_bound }
        });
        let gain = |&[bot, baseline]: &[Option<f64>; 2]| match head_to_head {
            Some(_) => Some(bot? - 0.5),
            None => Some(goal.orient(bot?) - goal.orient(baseline?)),
        };
        let more_games = decision.is_none().then(|| gate.more_games());
        let [bad, good] = gate.hypotheses();
        let (verdict, reason) = match decision {
            Some(Decision::Pass) if bad >= 0.0 && good > 0.0 => (Verdict::Pass, "better than the baseline".to_owned()),
            Some(Decision::Pass) => (Verdict::Pass, "not worse than the baseline, within the tolerance".to_owned()),
            Some(Decision::ScoresWorse) if good > 0.0 => {
                (Verdict::Regression, "short of the gain asked for".to_owned())
            }
            Some(Decision::ScoresWorse) => (Verdict::Regression, "worse than the baseline".to_owned()),
            Some(Decision::FailsMoreOften) => {
                let (games, bot, baseline) = (scores.len(), score.failures, baseline.failures);
                (Verdict::Regression, format!("it failed {bot} of {games} games, and the baseline {baseline}"))
            }
            None => {
                let more = more_games.unwrap_or_default();
                (Verdict::Inconclusive, format!("{limit}, and it would take about {more} more games"))
            }
        };
        let (gain, tolerance) = (Estimate::of(scores.iter().map(gain)), good - bad);
        let games = scores.len();
        Self { verdict, reason, gain, tolerance, error_rate, games, more_games, score, baseline, head_to_head }
    }

    fn word(&self) -> String {
        format!("{:?}", self.verdict).to_lowercase()
    }

    /// The figures that matter most, each with its name.
    fn figures(&self) -> Vec<(&'static str, String)> {
        let Some(HeadToHead { elo, bounds, llr, llr_bound, .. }) = &self.head_to_head else {
            return vec![("gain", self.gain.to_string()), ("tolerance", rough(self.tolerance))];
        };
        let lead = elo.map(|Elo { mean, low, high }| format!("{mean:+.0} (95%: {low:+.0} to {high:+.0})"));
        let ([low, high], model) = (bounds.leads, format!("{:?}", bounds.model).to_lowercase());
        vec![
            ("points", self.score.to_string()),
            ("logistic Elo", lead.unwrap_or_else(|| "unknown".to_owned())),
            ("LLR", format!("{llr:.2} (bounds {:.2}, {llr_bound:.2})", -llr_bound)),
            ("tolerance", format!("{low} to {high} {model} Elo")),
        ]
    }

    pub fn line(&self) -> String {
        let figures: String = self.figures().iter().map(|(name, figure)| format!("; {name} {figure}")).collect();
        format!("{}: {}{figures}\n", self.word(), self.reason)
    }

    /// `subject` names what was checked.
    pub fn markdown(&self, subject: &str) -> String {
        let mark = match self.verdict {
            Verdict::Pass => "✅",
            Verdict::Regression => "❌",
            Verdict::Inconclusive => "⚠️",
        };
        let subject = subject.replace(|letter: char| letter == '`' || letter.is_control(), " ");
        let mut rows = self.figures();
        match &self.head_to_head {
            Some(HeadToHead { pentanomial, .. }) => rows.push(("pentanomial", pentanomial.to_string())),
            None => rows.extend([("score", self.score.to_string()), ("baseline", self.baseline.to_string())]),
        }
        rows.push(("error rate", self.error_rate.to_string()));
        let mut page =
            format!("### {mark} `{subject}`: {}\n\n| | |\n|---|---|\n| reason | {} |\n", self.word(), self.reason);
        rows.iter().for_each(|(name, figure)| _ = writeln!(page, "| {name} | {figure} |"));
        page + "\n"
    }
}
