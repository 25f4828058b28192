//! Conditions on parameters, such as `style == "safe" && depth > 2`. The spellings of C, Python and R all work.

use anyhow::{Result, bail, ensure};
use indexmap::IndexSet;

use super::Value;
use crate::text::suggest;

/// Bounds the recursion of parsing and evaluating.
const MAX_TERMS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    AtMost,
    AtLeast,
    Below,
    Above,
    Add,
    Subtract,
    Multiply,
    Divide,
}

const NOT_BINDING: u8 = 3;
const COMPARISON_BINDING: u8 = 4;
const SIGN_BINDING: u8 = 7;

/// Each operator's spellings and how tightly it binds. Longer spellings come before their prefixes.
const OPERATORS: [(&[&str], Operator, u8); 12] = [
    (&["||", "|", "or"], Operator::Or, 1),
    (&["&&", "&", "and"], Operator::And, 2),
    (&["=="], Operator::Equal, COMPARISON_BINDING),
    (&["!="], Operator::Unequal, COMPARISON_BINDING),
    (&["<="], Operator::AtMost, COMPARISON_BINDING),
    (&[">="], Operator::AtLeast, COMPARISON_BINDING),
    (&["<"], Operator::Below, COMPARISON_BINDING),
    (&[">"], Operator::Above, COMPARISON_BINDING),
    (&["+"], Operator::Add, 5),
    (&["-"], Operator::Subtract, 5),
    (&["*"], Operator::Multiply, 6),
    (&["/"], Operator::Divide, 6),
];

#[derive(Clone, Debug)]
pub enum Expression {
    Constant(Value),
    Param(usize),
    Not(Box<Self>),
    Binary(Operator, Box<Self>, Box<Self>),
    Among(Box<Self>, Vec<Self>),
}

impl Expression {
    pub fn parse(text: &str, names: &IndexSet<String>) -> Result<Self> {
        let mut parser = Parser { rest: text, names, terms: 0 };
        let expression = parser.expression(0)?;
        ensure!(parser.rest.trim().is_empty(), "expected an operator such as `==` before `{}`", parser.rest.trim());
        Ok(expression)
    }

    /// Calls `visit` on this expression and on all within it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        match self {
            Self::Constant(_) | Self::Param(_) => {}
            Self::Not(inner) => inner.walk(visit),
            Self::Binary(_, left, right) => [left, right].into_iter().for_each(|side| side.walk(visit)),
            Self::Among(item, list) => list.iter().chain([&**item]).for_each(|part| part.walk(visit)),
        }
    }

    /// Whether the condition is true. One that turns on a parameter that does not apply is not.
    pub fn holds(&self, values: &[Value], active: &[bool]) -> bool {
        self.truth(values, active) == Some(true)
    }

    fn truth(&self, values: &[Value], active: &[bool]) -> Option<bool> {
        self.evaluate(values, active).map(|value| numeric(&value) != Some(0.0))
    }

    fn evaluate(&self, values: &[Value], active: &[bool]) -> Option<Value> {
        let value = |part: &Self| part.evaluate(values, active);
        let truth = |part: &Self| part.truth(values, active);
        Some(match self {
            Self::Constant(constant) => constant.clone(),
            Self::Param(index) => active[*index].then(|| values[*index].clone())?,
            Self::Not(inner) => (!truth(inner)?).into(),
            Self::Among(item, list) => {
                let item = value(item)?;
                list.iter().filter_map(value).any(|entry| alike(&item, &entry)).into()
            }
            Self::Binary(operator, left, right) => {
                let numbers = || Some((numeric(&value(left)?)?, numeric(&value(right)?)?));
                match operator {
                    Operator::Or | Operator::And => {
                        let (sides, decisive) = ([truth(left), truth(right)], *operator == Operator::Or);
                        if sides.contains(&Some(decisive)) { decisive } else { sides[0].and(sides[1])? }.into()
                    }
                    Operator::Equal => alike(&value(left)?, &value(right)?).into(),
                    Operator::Unequal => (!alike(&value(left)?, &value(right)?)).into(),
                    Operator::AtMost => numbers().map(|(a, b)| a <= b)?.into(),
                    Operator::AtLeast => numbers().map(|(a, b)| a >= b)?.into(),
                    Operator::Below => numbers().map(|(a, b)| a < b)?.into(),
                    Operator::Above => numbers().map(|(a, b)| a > b)?.into(),
                    Operator::Add => numbers().map(|(a, b)| a + b)?.into(),
                    Operator::Subtract => numbers().map(|(a, b)| a - b)?.into(),
                    Operator::Multiply => numbers().map(|(a, b)| a * b)?.into(),
                    Operator::Divide => numbers().map(|(a, b)| a / b)?.into(),
                }
            }
        })
    }
}

fn numeric(value: &Value) -> Option<f64> {
    match value {
        Value::Bool(switch) => Some(f64::from(*switch)),
        Value::Text(text) => text.parse().ok(),
        number => number.number(),
    }
}

/// Equality as in R, where `"1" == 1`.
pub fn alike(a: &Value, b: &Value) -> bool {
    a == b || numeric(a).is_some_and(|number| Some(number) == numeric(b))
}

fn in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_' || letter == '.'
}

struct Parser<'a> {
    rest: &'a str,
    names: &'a IndexSet<String>,
    terms: usize,
}

impl Parser<'_> {
    /// Consumes the first of these tokens that comes next.
    fn eat(&mut self, tokens: &[&str]) -> bool {
        let text = self.rest.trim_start();
        let after = |token: &&str| {
            text.strip_prefix(*token).filter(|after| !(token.ends_with(in_word) && after.starts_with(in_word)))
        };
        tokens.iter().find_map(after).map(|after| self.rest = after).is_some()
    }

    fn expression(&mut self, above: u8) -> Result<Expression> {
        let mut left = self.term()?;
        loop {
            if above < COMPARISON_BINDING && self.eat(&["%in%", "in"]) {
                left = Expression::Among(left.into(), self.list()?);
            } else if above < COMPARISON_BINDING && self.eat(&["not in"]) {
                left = Expression::Not(Expression::Among(left.into(), self.list()?).into());
            } else if let Some(&(_, operator, binding)) = OPERATORS.iter().find(|op| op.2 > above && self.eat(op.0)) {
                let right = self.expression(binding)?;
                let chained =
                    OPERATORS.iter().any(|op| op.2 == COMPARISON_BINDING && binding == op.2 && self.eat(op.0));
                ensure!(!chained, "comparisons do not chain; join them with `&&`");
                left = Expression::Binary(operator, left.into(), right.into());
            } else {
                return Ok(left);
            }
        }
    }

    fn list(&mut self) -> Result<Vec<Expression>> {
        ensure!(self.eat(&["c(", "c (", "(", "["]), "expected a list such as `[1, 2]` after `in`");
        let mut list = vec![self.expression(0)?];
        while self.eat(&[","]) {
            list.push(self.expression(0)?);
        }
        ensure!(self.eat(&[")", "]"]), "a list is not closed");
        Ok(list)
    }

    fn term(&mut self) -> Result<Expression> {
        self.terms += 1;
        ensure!(self.terms <= MAX_TERMS, "the expression is over the limit of {MAX_TERMS} terms");
        self.rest = self.rest.trim_start();
        if self.eat(&["("]) {
            let inner = self.expression(0)?;
            ensure!(self.eat(&[")"]), "a `(` is not closed");
            Ok(inner)
        } else if self.eat(&["!", "not"]) {
            Ok(Expression::Not(self.expression(NOT_BINDING)?.into()))
        } else if self.eat(&["-"]) {
            let zero = Expression::Constant(0.into());
            Ok(Expression::Binary(Operator::Subtract, zero.into(), self.expression(SIGN_BINDING)?.into()))
        } else if let Some(quote) = self.rest.chars().next().filter(|first| "\"'`".contains(*first)) {
            let Some((inside, after)) = self.rest[1..].split_once(quote) else { bail!("a quote is not closed") };
            self.rest = after;
            if quote == '`' { self.param(inside) } else { Ok(Expression::Constant(inside.into())) }
        } else {
            self.word()
        }
    }

    /// A number, a truth value or a name, which may end in indices: `Shelter[0][1]`.
    fn word(&mut self) -> Result<Expression> {
        let is_number = self.rest.starts_with(|first: char| first.is_ascii_digit() || first == '.');
        let (mut previous, mut depth) = (' ', 0);
        let ends_word = |letter: char| {
            let exponent_sign = is_number && "eE".contains(previous) && "+-".contains(letter);
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            previous = letter;
            !(in_word(letter) || exponent_sign || "[]".contains(letter) && depth >= 0)
        };
        let (word, after) = self.rest.split_at(self.rest.find(ends_word).unwrap_or(self.rest.len()));
        ensure!(!word.is_empty(), "expected a name or a value at `{after}`");
        self.rest = after;
        match (word.parse::<f64>(), word.to_lowercase().parse::<bool>()) {
            _ if self.names.contains(word) => self.param(word),
            (Ok(number), _) if is_number => Ok(Expression::Constant(number.into())),
            (_, Ok(switch)) => Ok(Expression::Constant(switch.into())),
            _ => self.param(word),
        }
    }

    fn param(&self, name: &str) -> Result<Expression> {
        let Some(index) = self.names.get_index_of(name) else {
            let advice = suggest(name, self.names.iter().map(String::as_str));
            bail!("unknown parameter `{name}` (text needs quotes); {advice}");
        };
        Ok(Expression::Param(index))
    }
}
