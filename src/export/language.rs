//! How each language writes a constant.

use std::path::Path;

use anyhow::{Result, bail};

use super::Format;
use super::names::constant_names;
use crate::space::{Genome, Kind, Space, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    C,
    Python,
    Java,
    CSharp,
    Kotlin,
    Go,
    JavaScript,
}

impl Language {
    pub fn of_file(path: &Path, format: Format) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "rs" => Self::Rust,
            "c" | "h" | "cc" | "hh" | "cpp" | "hpp" | "cxx" | "hxx" | "c++" | "inc" | "inl" | "cu" => Self::C,
            "py" | "pyw" | "pyx" => Self::Python,
            "java" => Self::Java,
            "cs" => Self::CSharp,
            "kt" | "kts" => Self::Kotlin,
            "go" => Self::Go,
            "js" | "mjs" | "cjs" | "ts" => Self::JavaScript,
            _ => match format {
                Format::Rust => Self::Rust,
                Format::C => Self::C,
                Format::Python => Self::Python,
                Format::Java => Self::Java,
                _ => bail!("cannot tell the language of {}; add --format rust, c, python or java", path.display()),
            },
        })
    }

    pub fn literal(self, value: &Value) -> String {
        match (self, value) {
            (Self::Python, Value::Bool(true)) => "True".to_owned(),
            (Self::Python, Value::Bool(false)) => "False".to_owned(),
            // C reads the digits first, and they do not fit.
            (Self::C, Value::Int(i64::MIN)) => format!("({} - 1)", i64::MIN + 1),
            (Self::Java, &Value::Int(int)) if i32::try_from(int).is_err() => format!("{int}L"),
            (_, Value::Text(text)) => self.quoted(text, '"'),
            _ => value.to_string(),
        }
    }

    /// A string in ASCII, which means the same whatever the file's encoding.
    pub fn quoted(self, text: &str, quote: char) -> String {
        let escape = |letter: char| match (letter, self) {
            ('\n' | '\r' | '\t' | '\\', _) => letter.escape_default().to_string(),
            _ if letter == quote => format!("\\{quote}"),
            ('?', Self::C) if text.contains("??") => "\\?".to_owned(),
            ('$', Self::Kotlin) => "\\$".to_owned(),
            (' '..='~', _) => letter.to_string(),
            (_, Self::Rust) => letter.escape_unicode().to_string(),
            (_, Self::C) => letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            (_, Self::Python | Self::Go) => format!("\\U{:08x}", u32::from(letter)),
            _ => letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect(),
        };
        format!("{quote}{}{quote}", text.chars().map(escape).collect::<String>())
    }

    fn declaration(self, name: &str, kind: &Kind, value: &Value) -> String {
        // The range decides, so that the type stays the same from one export to the next.
        let fits = |int: i64| i32::try_from(int).is_ok();
        let wide_range = matches!(*kind, Kind::Int { min, max, .. } if !(fits(min) && fits(max)));
        let [rust, c, java] = match *value {
            Value::Bool(_) => ["bool", "bool", "boolean"],
            Value::Int(int) if wide_range || !fits(int) => ["i64", "long long", "long"],
            Value::Int(_) => ["i64", "int", "int"],
            Value::Float(_) => ["f64", "double", "double"],
            Value::Text(_) => ["&str", "char *const", "String"],
        };
        let literal = self.literal(value);
        match self {
            Self::Rust => format!("pub const {name}: {rust} = {literal};\n"),
            Self::C => format!("static const {c} {name} = {literal};\n"),
            Self::Java => format!("    static final {java} {name} = {literal};\n"),
            _ => format!("{name} = {literal}\n"),
        }
    }
}

/// Source that compiles by itself. It has every parameter, since code may name one that does not apply.
pub fn constants(language: Language, space: &Space, genome: &Genome) -> String {
    let names = constant_names(space.params().iter().map(|param| param.name.as_str()));
    let rows = names.iter().zip(space.params()).zip(genome.values());
    let lines: String = rows.map(|((name, param), value)| language.declaration(name, &param.kind, value)).collect();
    let has_switch = genome.values().iter().any(|value| matches!(value, Value::Bool(_)));
    match language {
        Language::C if has_switch => format!("#include <stdbool.h>\n\n{lines}"),
        Language::Java => format!("final class Tuned {{\n{lines}}}\n"),
        _ => lines,
    }
}
