//! Which parameters apply in a genome, and which genomes are forbidden.

use anyhow::{Result, bail};
use indexmap::IndexSet;

use super::expression::{Expression, Operator, alike};
use super::{Kind, Param, Value};
use crate::text::{KeyError, suggest};

#[derive(Clone, Debug)]
pub struct Rules {
    /// Each conditional parameter, after all that its condition mentions.
    conditions: Vec<(usize, Expression)>,
    forbidden: Vec<(String, Expression)>,
}

impl Rules {
    pub fn new(params: &[Param], forbid: &[String], names: &IndexSet<String>) -> Result<Self> {
        let parse = |text: &str, key: &[&str]| {
            Expression::parse(text, names)
                .and_then(|expression| check_choices(&expression, params).map(|()| expression))
                .map_err(|error| KeyError::at(key, error))
        };
        let mut conditions = Vec::new();
        for (index, param) in params.iter().enumerate() {
            if let Some(text) = &param.when {
                conditions.push((index, parse(text, &["params", &param.name, "when"])?));
            }
        }
        let forbidden = forbid
            .iter()
            .enumerate()
            .map(|(index, text)| Ok((text.clone(), parse(text, &["search", "forbid", &index.to_string()])?)));
        Ok(Self { conditions: in_dependency_order(conditions, params)?, forbidden: forbidden.collect::<Result<_>>()? })
    }

    pub fn active(&self, values: &[Value]) -> Vec<bool> {
        let mut active = vec![true; values.len()];
        for (index, condition) in &self.conditions {
            active[*index] = condition.holds(values, &active);
        }
        active
    }

    pub fn forbidden(&self) -> impl Iterator<Item = &str> {
        self.forbidden.iter().map(|(text, _)| text.as_str())
    }

    pub fn forbids_nothing(&self) -> bool {
        self.forbidden.is_empty()
    }

    pub fn forbidding(&self, values: &[Value]) -> Option<&str> {
        let active = self.active(values);
        self.forbidden.iter().find(|(_, rule)| rule.holds(values, &active)).map(|(text, _)| text.as_str())
    }
}

fn in_dependency_order(mut waiting: Vec<(usize, Expression)>, params: &[Param]) -> Result<Vec<(usize, Expression)>> {
    let mut settled: Vec<bool> = params.iter().map(|param| param.when.is_none()).collect();
    let mut ordered = Vec::new();
    while let Some(&(first, _)) = waiting.first() {
        let before = ordered.len();
        ordered.extend(waiting.extract_if(.., |(index, condition)| {
            let mut ready = true;
            condition.walk(&mut |part| ready &= !matches!(part, Expression::Param(other) if !settled[*other]));
            settled[*index] = ready;
            ready
        }));
        if ordered.len() == before {
            return Err(KeyError::at(&["params", &params[first].name, "when"], "the conditions form a circle"));
        }
    }
    Ok(ordered)
}

/// A comparison with a misspelt choice would be false for ever, in silence.
fn check_choices(expression: &Expression, params: &[Param]) -> Result<()> {
    let mut compared = Vec::new();
    expression.walk(&mut |part| match part {
        Expression::Binary(Operator::Equal | Operator::Unequal, a, b) => compared.extend([(&**a, &**b), (b, a)]),
        Expression::Among(item, list) => compared.extend(list.iter().map(|entry| (&**item, entry))),
        _ => {}
    });
    for pair in compared {
        if let (Expression::Param(index), Expression::Constant(text @ Value::Text(_))) = pair
            && let Kind::Choice(choices) | Kind::Ordered(choices) = &params[*index].kind
            && !choices.iter().any(|choice| alike(choice, text))
        {
            let known: Vec<String> = choices.iter().map(Value::to_string).collect();
            let advice = suggest(&text.to_string(), known.iter().map(String::as_str));
            bail!("`{text}` is not a choice of `{}`; {advice}", params[*index].name);
        }
    }
    Ok(())
}
