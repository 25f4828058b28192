//! CLOP's experiment files: `KIND name min max` among lines of settings.

use anyhow::{Context, Result, bail};

use super::{Imported, Line, Numbers, Params, lines, number, ranged};
use crate::space::{Param, Scale};
use crate::text::suggest;

const KINDS: [(&str, Numbers, Scale); 4] = [
    ("LinearParameter", Numbers::Real, Scale::Linear),
    ("IntegerParameter", Numbers::Whole, Scale::Linear),
    ("GammaParameter", Numbers::Real, Scale::Log),
    ("IntegerGammaParameter", Numbers::Whole, Scale::Log),
];

pub fn is_parameter(line: Line) -> bool {
    KINDS.iter().any(|kind| line.text.split_whitespace().next().is_some_and(|word| word.eq_ignore_ascii_case(kind.0)))
}

pub fn read(text: &str) -> Result<Imported> {
    let (mut params, mut script) = (Params::default(), Vec::new());
    for line in lines(text) {
        let words: Vec<&str> = line.text.split_whitespace().collect();
        match words[0].to_lowercase().as_str() {
            "script" => script = words[1..].iter().map(|&word| word.to_owned()).collect(),
            keyword if keyword.contains("param") => {
                param(&words).and_then(|param| params.add(param)).with_context(|| line.to_string())?;
            }
            _ => {}
        }
    }
    Ok(Imported { tuner: "CLOP", params: params.list, script, ..Imported::default() })
}

fn param(words: &[&str]) -> Result<Param> {
    let Some(&(_, numbers, scale)) = KINDS.iter().find(|kind| kind.0.eq_ignore_ascii_case(words[0])) else {
        bail!("unknown kind `{}`; {}", words[0], suggest(words[0], KINDS.map(|kind| kind.0)));
    };
    let [_, name, min, max] = words else { bail!("expected `{} name min max`", words[0]) };
    ranged(name, numbers, [number(min)?, number(max)?], scale, None)
}
