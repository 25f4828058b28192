//! Charts as SVG paths on a square that stretches, with labels that do not.

use std::fmt::Write;

use serde::Serialize;

use crate::space::{Kind, Scale, Value};

/// The side of the square.
const SIDE: f64 = 1000.0;

#[derive(Clone, Serialize)]
pub struct Axis {
    ticks: Vec<Tick>,
    /// The length of the longest label.
    letters: usize,
    #[serde(skip)]
    ends: [f64; 2],
    #[serde(skip)]
    scale: Scale,
}

#[derive(Clone, Serialize)]
struct Tick {
    /// In hundredths of the axis.
    at: f64,
    label: String,
}

impl Axis {
    pub fn new(ends: [f64; 2], scale: Scale, ticks: impl IntoIterator<Item = (f64, String)>) -> Self {
        let mut axis = Self { ticks: Vec::new(), letters: 0, ends, scale };
        for (value, label) in ticks {
            axis.letters = axis.letters.max(label.chars().count());
            axis.ticks.push(Tick { at: (SIDE * axis.share(value)).round() / 10.0, label });
        }
        axis
    }

    /// From one number to another, with round ones marked.
    pub fn between([low, high]: [f64; 2]) -> Self {
        Self::new([low, high], Scale::Linear, round_numbers(low, high).into_iter().map(|at| (at, label(at))))
    }

    /// Round these numbers, with a little room.
    pub fn around(values: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = extent(values);
        let room = if high - low > 1e-12 * high.abs() { 0.06 * (high - low) } else { 0.1 * high.abs().max(1e-300) };
        Self::between(if [low, high] == [0.0; 2] { [-1.0, 1.0] } else { [low - room, high + room] })
    }

    /// From zero to a little past the greatest of these.
    pub fn up_to(values: impl IntoIterator<Item = f64>) -> Self {
        Self::between([0.0, 1.06 * Some(extent(values)[1]).filter(|&high| high > 0.0).unwrap_or(1.0)])
    }

    /// A logarithmic axis if the numbers share a sign and span several powers of ten.
    pub fn if_vast(values: impl IntoIterator<Item = f64>) -> Option<Self> {
        let [low, high] = extent(values);
        let ends = if low > 0.0 { [low / 1.5, high * 1.5] } else { [low * 1.5, high / 1.5] };
        let ticks = || powers_of_ten(ends[0], ends[1]).into_iter().map(|at| (at, label(at)));
        (low.signum() == high.signum() && (500.0..1e200).contains(&(high / low).max(low / high)))
            .then(|| Self::new(ends, Scale::Log, ticks()))
    }

    /// Over a parameter's positions, labelled with its values.
    pub fn of_param(kind: &Kind, ends: [f64; 2]) -> Self {
        let ticks: Vec<(Value, String)> = match kind {
            Kind::Float { scale, .. } | Kind::Int { scale, .. } => {
                let [low, high] = ends.map(|end| kind.value(end).number().unwrap_or_default());
                let powers = (*scale == Scale::Log).then(|| powers_of_ten(low, high)).filter(|powers| powers.len() > 1);
                let numbers = powers.unwrap_or_else(|| round_numbers(low, high)).into_iter();
                let exists = |number: &f64| matches!(kind, Kind::Float { .. }) || number.fract() == 0.0;
                numbers.filter(exists).map(|number| (number.into(), label(number))).collect()
            }
            Kind::Choice(choices) | Kind::Ordered(choices) => {
                let shown = choices.iter().step_by(choices.len().div_ceil(6));
                shown.map(|choice| (choice.clone(), choice.to_string())).collect()
            }
            Kind::Fixed(_) => Vec::new(),
        };
        let placed = ticks.into_iter().filter_map(|(value, label)| Some((kind.position(&value)?, label)));
        Self::new(ends, Scale::Linear, placed.filter(|(at, _)| (ends[0]..=ends[1]).contains(at)))
    }

    /// Appends a unit to each label.
    pub fn in_unit(mut self, unit: char) -> Self {
        self.ticks.iter_mut().for_each(|tick| tick.label.push(unit));
        Self { letters: self.letters + 1, ..self }
    }

    fn share(&self, value: f64) -> f64 {
        let [low, high] = self.ends;
        let share = match self.scale {
            Scale::Linear => (value - low) / (high - low),
            Scale::Log => libm::log(value / low) / libm::log(high / low),
        };
        if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) }
    }
}

#[derive(Serialize)]
pub struct Chart {
    x: Axis,
    y: Axis,
    marks: Vec<Mark>,
}

#[derive(Serialize)]
struct Mark {
    /// The style sheet's names for how it is drawn and in which colour.
    class: &'static str,
    path: String,
    /// Shown under the pointer.
    tip: String,
}

impl Chart {
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, marks: Vec::new() }
    }

    /// A line through the points or, if there is only one, a dot.
    pub fn line(&mut self, class: &'static str, points: impl IntoIterator<Item = [f64; 2]>) {
        let (mut path, mut last) = (String::new(), None);
        for [x, y] in points {
            let [x, y] = [self.x.share(x), 1.0 - self.y.share(y)].map(|share| (SIDE * share).round() as i32);
            _ = match last.replace([x, y]) {
                None => write!(path, "M{x} {y}l0 0"),
                Some([from_x, from_y]) => write!(path, " {} {}", x - from_x, y - from_y),
            };
        }
        self.marks.push(Mark { class, path, tip: String::new() });
    }

    /// The area between two lines, given as x, low and high.
    pub fn band(&mut self, class: &'static str, points: &[[f64; 3]]) {
        let back = points.iter().rev().map(|&[x, low, _]| [x, low]);
        self.line(class, points.iter().map(|&[x, _, high]| [x, high]).chain(back));
    }

    /// The full height between two values of x.
    pub fn column(&mut self, class: &'static str, [left, right]: [f64; 2]) {
        let [bottom, top] = self.y.ends;
        self.band(class, &[[left, bottom, top], [right, bottom, top]]);
    }

    pub fn horizontal(&mut self, class: &'static str, y: f64) {
        self.line(class, self.x.ends.map(|x| [x, y]));
    }

    pub fn vertical(&mut self, class: &'static str, x: f64) {
        self.line(class, self.y.ends.map(|y| [x, y]));
    }

    /// Describes the last mark.
    pub fn tip(&mut self, tip: String) {
        if let Some(mark) = self.marks.last_mut() {
            mark.tip = tip;
        }
    }
}

/// The least and the greatest, or zeros if there are none.
pub fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    values.into_iter().map(|value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or_default()
}

/// The least of 1, 2, 5, 10 and so on, up or down, that is no less than this.
pub fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= least).unwrap_or(10.0)
}

fn round_numbers(low: f64, high: f64) -> Vec<f64> {
    let step = round_step((high - low) / 5.5);
    let numbers = (0..6).map(|index| to_digits(((low / step).ceil() + f64::from(index)) * step, 14));
    let mut numbers: Vec<f64> = numbers.filter(|number| (low..=high).contains(number)).collect();
    numbers.dedup();
    numbers
}

/// At most five, between two numbers of one sign.
fn powers_of_ten(from: f64, to: f64) -> Vec<f64> {
    let [low, high] = extent([from, to].map(|end| libm::log10(end.abs())));
    let exponents = (low - 1e-9).ceil() as i32..(high + 1e-9).floor() as i32 + 1;
    let step = exponents.len().div_ceil(5).max(1);
    exponents.step_by(step).map(|exponent| libm::exp10(exponent.into()).copysign(from)).collect()
}

fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

/// A round number in few letters, such as `20k`.
fn label(number: f64) -> String {
    match number.abs() {
        1e6..1e9 if number % 1e4 == 0.0 => format!("{}M", number / 1e6),
        1e3..1e6 if number % 100.0 == 0.0 => format!("{}k", number / 1e3),
        _ => plain(number, 14),
    }
}

/// A number to this many significant digits, without trailing zeros.
pub fn plain(number: f64, digits: usize) -> String {
    match to_digits(number, digits) + 0.0 {
        number if number == 0.0 || (1e-4..1e9).contains(&number.abs()) => number.to_string(),
        number => format!("{number:e}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<&str> {
        axis.ticks.iter().map(|tick| tick.label.as_str()).collect()
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(&Axis::between([0.0, 20_000.0])), ["0", "5k", "10k", "15k", "20k"]);
        assert_eq!(labels(&Axis::between([-0.11, 0.31])), ["-0.1", "0", "0.1", "0.2", "0.3"]);
        let pull = Kind::Float { min: -50.0, max: -0.01, scale: Scale::Log };
        assert_eq!(labels(&Axis::of_param(&pull, [0.0, 1.0])), ["-0.01", "-0.1", "-1", "-10"]);
        let depth = Kind::Int { min: 1, max: 3, scale: Scale::Linear };
        assert_eq!(labels(&Axis::of_param(&depth, [0.0, 1.0])), ["1", "2", "3"]);
    }

    #[test]
    fn any_scores_give_an_axis_with_a_label() {
        let scores = [0.0, 1e-250, -1e-9, 1.0, 1.0 + 1e-15, 1e15, 1e15 + 1.0, -1e100, 1e100];
        for (a, b) in scores.iter().flat_map(|&a| scores.map(|b| (a, b))) {
            let axis = Axis::if_vast([a, b]).unwrap_or_else(|| Axis::around([a, b]));
            assert!((1..=6).contains(&axis.ticks.len()), "{a} to {b}: {:?}", labels(&axis));
            assert!(axis.ticks.iter().all(|tick| (0.0..=100.0).contains(&tick.at)));
        }
    }
}
