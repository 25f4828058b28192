//! A plain value in source code, and how to write another in its place.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;

use super::definitions::Tokens;
use super::language::Language;
use super::tokens::Class;
use crate::space::Value;

/// Digits and suffix.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"0[xX][0-9a-fA-F_']+|0[bo][0-9_']+|[0-9_'.]+?(?:[eE][-+]?[0-9]+)?";
    Regex::new(&format!("^({digits})(_?[iuf](?:8|16|32|64|128|size)|[uUlLfFdDmMn]{{0,3}})$")).expect("it is valid")
});

/// The words of a declaration that say nothing about its type.
const QUALIFIERS: [&str; 22] = [
    "const",
    "constexpr",
    "constinit",
    "static",
    "inline",
    "extern",
    "volatile",
    "auto",
    "final",
    "public",
    "private",
    "protected",
    "internal",
    "readonly",
    "pub",
    "let",
    "mut",
    "var",
    "val",
    "export",
    "typing",
    "else",
];

pub struct Literal<'a> {
    /// Its bytes, sign included.
    pub span: Range<usize>,
    form: Form<'a>,
}

enum Form<'a> {
    Number { negative: bool, digits: &'a str, suffix: &'a str },
    Switch(&'a str),
    Text(&'a str),
}

/// What a constant can hold.
enum Type {
    Integer(RangeInclusive<i64>),
    Single,
    Double,
    /// Whatever it is given, as for a macro.
    Inferred,
    /// An alias, which may stand for an integer.
    Unknown,
}

impl<'a> Literal<'a> {
    /// `None` if these tokens are anything more than one value.
    pub fn parse(mut tokens: Tokens<'a>, language: Language) -> Option<Self> {
        while let [opener, inside @ .., _] = tokens
            && opener.reach == tokens.len() - 1
            && (opener.text == "(" || opener.text == "{" && language == Language::C)
        {
            tokens = inside;
        }
        let (negative, token) = match tokens {
            [token] => (false, token),
            [sign, token] if ["-", "+"].contains(&sign.text) && token.class == Class::Number => {
                (sign.text == "-", token)
            }
            _ => return None,
        };
        let form = match token.class {
            Class::Number => {
                let (_, [digits, suffix]) = NUMBER.captures(token.text)?.extract();
                Form::Number { negative, digits, suffix }
            }
            Class::Text if token.text.len() > 1 && token.text.ends_with(['"', '\'', '`', '#']) => {
                Form::Text(token.text)
            }
            Class::Word if token.text.to_lowercase().parse::<bool>().is_ok() => Form::Switch(token.text),
            _ => return None,
        };
        Some(Self { span: tokens[0].start..token.end(), form })
    }

    /// The text for `value` in this literal's style, or `None` if the literal has that value already.
    pub fn replacement(&self, value: &Value, declared: Tokens, language: Language) -> Result<Option<String>> {
        let (old, new) = match (&self.form, value) {
            (&Form::Number { negative, digits, suffix }, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => {
                let new = number(value, digits, suffix, declared, language)?;
                let plain = |text: &str| text.replace(['_', '\''], "");
                let old = format!("{}{}", if negative { "-" } else { "" }, plain(digits));
                let new_digits = new.strip_suffix(suffix).unwrap_or(&new);
                let same_float = is_float(digits) && old.parse::<f64>().ok() == new_digits.parse().ok();
                return Ok((!same_float && old != new_digits).then_some(new));
            }
            (&Form::Switch(old), Value::Bool(_) | Value::Int(0 | 1)) => {
                let (truth, falsehood) = match old {
                    "True" | "False" => ("True", "False"),
                    "TRUE" | "FALSE" => ("TRUE", "FALSE"),
                    _ => ("true", "false"),
                };
                (old, if matches!(value, Value::Bool(true) | Value::Int(1)) { truth } else { falsehood }.to_owned())
            }
            (&Form::Text(old), Value::Text(text)) => {
                let quote = if old.starts_with('\'') { '\'' } else { '"' };
                let is_character = quote == '\'' && !matches!(language, Language::Python | Language::JavaScript);
                ensure!(!is_character || text.len() == 1, "it holds one character");
                (old, language.quoted(text, quote))
            }
            (Form::Number { .. }, _) => bail!("it holds a number"),
            (Form::Switch(_), _) => bail!("it holds true or false"),
            (Form::Text(_), _) => bail!("it holds text"),
        };
        Ok((old != new).then_some(new))
    }
}

fn is_float(digits: &str) -> bool {
    !digits.starts_with("0x") && !digits.starts_with("0X") && digits.contains(['.', 'e', 'E'])
}

fn number(value: &Value, digits: &str, suffix: &str, declared: Tokens, language: Language) -> Result<String> {
    let (whole, real) = match *value {
        Value::Int(int) => (Some(int), int as f64),
        Value::Float(float) => ((float.fract() == 0.0 && float.abs() < 9e18).then_some(float as i64), float),
        _ => (Some((*value == true.into()).into()), (*value == true.into()).into()),
    };
    let words = declared.iter().filter(|token| token.class == Class::Word).map(|token| token.text.to_lowercase());
    let words: Vec<String> = words.filter(|word| !QUALIFIERS.contains(&word.as_str())).collect();
    let of_declaration = type_named(&words, language);
    let of_suffix = type_of_suffix(suffix, is_float(digits), language);
    let integer = |range: &RangeInclusive<i64>| match whole {
        None => bail!("it holds an integer"),
        Some(whole) if !range.contains(&whole) => bail!("it holds {} to {}", range.start(), range.end()),
        Some(whole) if suffix.is_empty() => Ok(language.literal(&whole.into())),
        Some(whole) => Ok(format!("{whole}{suffix}")),
    };
    let is_single = matches!(of_declaration, Type::Single) || matches!(of_suffix, Type::Single);
    let fits_single = (real as f32).is_finite() && (real as f32 != 0.0 || real == 0.0);
    ensure!(!is_single || fits_single, "that is out of range for a 32-bit float");
    let written_as_float = is_float(digits) || matches!(of_suffix, Type::Single | Type::Double);
    match (&of_declaration, &of_suffix) {
        (Type::Integer(range), _) if written_as_float => integer(range).map(|_| format!("{real:?}{suffix}")),
        (Type::Integer(range), _) | (_, Type::Integer(range)) => integer(range),
        _ if written_as_float => Ok(format!("{real:?}{suffix}")),
        (Type::Unknown, _) if whole.is_none() => bail!("it may be an integer; if it is not, write it like `1.0`"),
        (Type::Single, _) if whole.is_none() && matches!(language, Language::Java | Language::CSharp) => {
            Ok(format!("{real:?}f"))
        }
        (Type::Inferred, _) if matches!(value, Value::Float(_)) => Ok(format!("{real:?}")),
        _ if whole.is_some() => integer(&(i64::MIN..=i64::MAX)),
        _ => Ok(format!("{real:?}")),
    }
}

fn type_of_suffix(suffix: &str, is_float: bool, language: Language) -> Type {
    match suffix.trim_start_matches('_').to_lowercase().as_str() {
        "" => Type::Inferred,
        "f" => Type::Single,
        "d" | "m" => Type::Double,
        "l" if is_float => Type::Double,
        "l" | "ll" | "n" => integers(64, false),
        "u" => integers(32, true),
        "ul" | "ull" | "lu" | "llu" => integers(64, true),
        name => type_named(&[name.to_owned()], language),
    }
}

/// `words` are in lower case.
fn type_named(words: &[String], language: Language) -> Type {
    let has = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
    let sized = words.iter().find_map(|word| {
        let size =
            ["uint", "int", "u", "i"].iter().find_map(|prefix| word.trim_end_matches("_t").strip_prefix(prefix))?;
        let bits = if size == "size" { 64 } else { size.parse().ok()? };
        [8, 16, 32, 64, 128].contains(&bits).then(|| integers(bits, word.starts_with('u')))
    });
    let unsigned = has(&["unsigned", "uint", "ulong", "ushort", "ull", "size_t"]);
    match sized {
        _ if has(&["double", "f64", "float64", "number", "decimal"]) => Type::Double,
        _ if has(&["float"]) && language == Language::Python => Type::Double,
        _ if has(&["float", "f32", "float32"]) => Type::Single,
        Some(sized) => sized,
        None if has(&["bool"]) => Type::Integer(0..=1),
        None if has(&["long", "ulong", "ll", "ull", "size_t"]) => integers(64, unsigned),
        None if has(&["short", "ushort"]) => integers(16, unsigned),
        None if has(&["char", "byte"]) => integers(8, unsigned || matches!(language, Language::CSharp | Language::Go)),
        None if has(&["int", "uint"]) && matches!(language, Language::Python | Language::Go) => integers(64, unsigned),
        None if has(&["int", "integer", "enum"]) || unsigned => integers(32, unsigned),
        None if words.is_empty() => Type::Inferred,
        None => Type::Unknown,
    }
}

fn integers(bits: u32, unsigned: bool) -> Type {
    let max = i64::MAX >> 64u32.saturating_sub(bits + u32::from(unsigned));
    Type::Integer(if unsigned { 0 } else { -max - 1 }..=max)
}
