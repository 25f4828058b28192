//! Source code as tokens, without its comments.

use super::language::Language;

/// Stands for each byte that is not ASCII, so that any such encoding works and positions are kept.
const OTHER: u8 = 0x7f;

const PAIRS: [&str; 15] = ["==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "=>", "->", "::"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Word,
    Number,
    Text,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    /// A line break that ends a statement reads as `;`.
    pub text: &'a str,
    pub start: usize,
    pub line: usize,
    /// The indentation of its line.
    pub indent: usize,
    /// How many tokens it is from the bracket that closes it; 0 unless it opens one.
    pub reach: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The source in ASCII, with each byte in its place.
pub fn ascii_shadow(source: &[u8]) -> String {
    let mark = if source.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let rest = source[mark..].iter().map(|&byte| char::from(byte.min(OTHER)));
    std::iter::repeat_n('\x0c', mark).chain(rest).collect()
}

/// Splits an [`ascii_shadow`].
pub fn tokenize(source: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut open: Vec<usize> = Vec::new();
    let (mut start, mut line, mut indent) = (0, 1, 0);
    let (mut line_is_blank, mut in_directive) = (true, false);
    while start < source.len() {
        let rest = &source[start..];
        let (class, length) = next(rest, language);
        let text = &rest[..length];
        let token = |class, text| Token { class, text, start, line, indent, reach: 0 };
        match (class, text) {
            (None, "\n") => {
                if in_directive || tokens.last().is_some_and(|last| line_ends(last, rest, open.len(), language)) {
                    tokens.push(token(Class::Symbol, ";"));
                }
                (indent, line_is_blank, in_directive) = (0, true, false);
            }
            (None, " " | "\t") if line_is_blank => indent += 1,
            (None, _) => {}
            (Some(class), _) => {
                in_directive |= line_is_blank && text == "#" && matches!(language, Language::C | Language::CSharp);
                line_is_blank = false;
                match text {
                    "(" | "[" | "{" => open.push(tokens.len()),
                    ")" | "]" | "}" if let Some(opener) = open.pop() => tokens[opener].reach = tokens.len() - opener,
                    _ => {}
                }
                tokens.push(token(class, text));
            }
        }
        line += text.matches('\n').count();
        start += length;
    }
    tokens
}

/// Whether the line break at the start of `rest` ends a statement.
fn line_ends(last: &Token, rest: &str, depth: usize, language: Language) -> bool {
    match language {
        Language::Python => depth == 0 && last.text != ";",
        Language::Go | Language::Kotlin | Language::JavaScript => {
            let next_line = rest[1..].trim_start_matches([' ', '\t']);
            let goes_on = next_line.starts_with(|first| "+-*.?)]".contains(first));
            !goes_on && (last.class != Class::Symbol || [")", "]", "}"].contains(&last.text))
        }
        _ => false,
    }
}

fn in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || letter == '_' || letter == '$' || letter == char::from(OTHER)
}

/// The class and length of what comes next; blanks and comments have no class.
fn next(rest: &str, language: Language) -> (Option<Class>, usize) {
    let is_digit = |letter: char| letter.is_ascii_digit();
    if let Some(length) = blank(rest, language) {
        (None, length)
    } else if let Some(length) = string(rest, language) {
        (Some(Class::Text), length)
    } else if rest.strip_prefix('.').unwrap_or(rest).starts_with(is_digit) {
        (Some(Class::Number), number(rest, language))
    } else if rest.starts_with(in_word) {
        (Some(Class::Word), rest.find(|letter| !in_word(letter)).unwrap_or(rest.len()))
    } else {
        (Some(Class::Symbol), if PAIRS.iter().any(|pair| rest.starts_with(pair)) { 2 } else { 1 })
    }
}

fn blank(rest: &str, language: Language) -> Option<usize> {
    if rest.starts_with(if language == Language::Python { "#" } else { "//" }) {
        let spliced = |at: &usize| language == Language::C && rest[..*at].trim_end_matches('\r').ends_with('\\');
        Some(rest.match_indices('\n').map(|(at, _)| at).find(|at| !spliced(at)).unwrap_or(rest.len()))
    } else if language != Language::Python && rest.starts_with("/*") {
        Some(block_comment(rest, matches!(language, Language::Rust | Language::Kotlin)))
    } else if let Some(splice) = ["\\\n", "\\\r\n"].iter().find(|splice| rest.starts_with(**splice)) {
        Some(splice.len())
    } else {
        rest.starts_with(|first: char| first.is_ascii_whitespace()).then_some(1)
    }
}

fn block_comment(rest: &str, nests: bool) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < rest.len() {
        (at, depth) = match rest.get(at..at + 2) {
            Some("*/") => (at + 2, depth - 1),
            Some("/*") if nests => (at + 2, depth + 1),
            _ => (at + 1, depth),
        };
    }
    at
}

fn number(rest: &str, language: Language) -> usize {
    let is_hex = rest.starts_with("0x") || rest.starts_with("0X");
    let goes_on = |at: usize| match rest.as_bytes()[at] {
        b'.' => !rest[at..].starts_with(".."),
        b'+' | b'-' => {
            rest[..at].ends_with(if is_hex { ['p', 'P'] } else { ['e', 'E'] }) && !rest[..at].ends_with("ze")
        }
        b'\'' => language == Language::C && rest[at + 1..].starts_with(in_word),
        byte => in_word(byte.into()),
    };
    (1..rest.len()).find(|&at| !goes_on(at)).unwrap_or(rest.len())
}

fn string(rest: &str, language: Language) -> Option<usize> {
    use Language::*;
    if let Some((opening, closing)) = raw_delimiters(rest, language) {
        return Some(rest[opening..].find(&closing).map_or(rest.len(), |at| opening + at + closing.len()));
    }
    let (quote, spans_lines) = match (rest.get(..3), &rest[..1], language) {
        (Some(triple @ ("\"\"\"" | "'''")), _, Python | Java) => (triple, true),
        (_, "`", JavaScript) | (_, "\"", Rust) => (&rest[..1], true),
        (_, "'", Rust) if is_lifetime(rest) => return None,
        (_, "\"" | "'", _) => (&rest[..1], false),
        _ => return None,
    };
    // A stray quote, as in `#error can't`, spoils no more than its line.
    let mut at = quote.len();
    while at < rest.len() && (spans_lines || !rest[at..].starts_with('\n')) {
        at += match &rest[at..] {
            tail if tail.starts_with(quote) => return Some(at + quote.len()),
            tail if tail.starts_with("\\\r\n") => 3,
            tail if tail.starts_with('\\') => 2,
            _ => 1,
        };
    }
    Some(at.min(rest.len()))
}

fn is_lifetime(rest: &str) -> bool {
    let after = rest[1..].trim_start_matches(in_word);
    after.len() + 1 < rest.len() && !after.starts_with('\'')
}

/// The length of what opens a string without escapes, and what closes it.
fn raw_delimiters(rest: &str, language: Language) -> Option<(usize, String)> {
    let after = |prefixes: &[&str]| prefixes.iter().find_map(|prefix| rest.strip_prefix(prefix));
    match language {
        Language::Rust => {
            let tail = after(&["r", "br", "cr"])?;
            let inside = tail.trim_start_matches('#').strip_prefix('"')?;
            Some((rest.len() - inside.len(), format!("\"{}", &tail[..tail.len() - inside.len() - 1])))
        }
        Language::C => {
            let tail = after(&["R\"", "LR\"", "uR\"", "UR\"", "u8R\""])?;
            let (tag, _) = tail[..tail.len().min(17)].split_once('(')?;
            Some((rest.len() - tail.len() + tag.len() + 1, format!("){tag}\"")))
        }
        Language::Kotlin | Language::CSharp if rest.starts_with("\"\"\"") => Some((3, "\"\"\"".to_owned())),
        Language::CSharp if rest.starts_with("@\"") => Some((2, "\"".to_owned())),
        Language::Go if rest.starts_with('`') => Some((1, "`".to_owned())),
        _ => None,
    }
}
