//! A parameter as the search sees it: a position from 0 to 1.

use super::{Kind, Param, Scale};

/// How a gene's position turns into values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grain {
    Continuous,
    /// This many bins, in which neighbours are alike. They are of equal width except on a log scale.
    Steps(u64),
    /// This many bins of equal width, in no order.
    Choices(usize),
}

/// A parameter that is not fixed. All of its numbers are positions.
#[derive(Clone, Debug)]
pub struct Gene {
    /// Its index among the space's parameters.
    pub param: usize,
    pub grain: Grain,
    pub start: Option<f64>,
    /// The first generation's range, if the config gives one.
    pub init: Option<[f64; 2]>,
    /// The reach of a mutation at heat 1, if the config gives one.
    pub step: Option<f64>,
}

impl Gene {
    pub(super) fn of(index: usize, param: &Param) -> Option<Self> {
        let kind = &param.kind;
        let (grain, margin, range) = match *kind {
            Kind::Float { min, max, scale } => (Grain::Continuous, 0.0, Some((min, max, scale))),
            Kind::Int { min, max, scale } => {
                (Grain::Steps(max.abs_diff(min) + 1), 0.5, Some((min as f64 - 0.5, max as f64 + 0.5, scale)))
            }
            Kind::Ordered(ref choices) => (Grain::Steps(choices.len() as u64), 0.0, None),
            Kind::Choice(ref choices) => (Grain::Choices(choices.len()), 0.0, None),
            Kind::Fixed(_) => return None,
        };
        let edge = |value: f64| kind.position(&value.into());
        Some(Self {
            param: index,
            grain,
            start: param.start.as_ref().and_then(|start| kind.position(start)),
            init: param.init.and_then(|[low, high]| Some([edge(low - margin)?, edge(high + margin)?])),
            step: param.step.zip(range).map(|(step, (low, high, scale))| match scale {
                Scale::Linear => step / (high - low),
                Scale::Log => libm::log(step) / libm::log(high / low).abs(),
            }),
        })
    }
}
