//! The places where source code gives a name a value.

use super::language::Language;
use super::tokens::{Class, Token};

/// The most tokens of a type, or of what precedes a `{`, that are looked at.
const LONGEST_TYPE: usize = 24;

/// What precedes a `{` that does not start a function's body.
const CONTAINERS: [&str; 10] =
    ["struct", "class", "enum", "namespace", "mod", "impl", "trait", "interface", "object", "extern"];

pub type Tokens<'a> = &'a [Token<'a>];

#[derive(Clone, Copy, Debug)]
pub struct Definition<'a> {
    pub name: &'a Token<'a>,
    /// Its type and qualifiers.
    pub declared: Tokens<'a>,
    pub value: Tokens<'a>,
    pub in_function: bool,
}

/// What is known inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Scope<'a> {
    in_function: bool,
    /// In `(` and `[` stand arguments and loop variables, not constants.
    is_list: bool,
    is_enum: bool,
    /// The type that the rest of this statement shares, as in `int A = 1, B = 2;`.
    declared: Option<Tokens<'a>>,
}

pub fn definitions<'a>(tokens: Tokens<'a>, language: Language) -> Vec<Definition<'a>> {
    if language == Language::Python { in_python(tokens) } else { in_braces(tokens, language) }
}

/// The item at this index of a list such as `{1, 2}`, `&[1, 2]` or `new int[] {1, 2}`.
pub fn element<'a>(list: Tokens<'a>, index: usize) -> Option<Tokens<'a>> {
    let opener = outer(list).last().filter(|&at| list[at].reach > 0)?;
    let prefix: String = list[..opener].iter().map(|token| token.text).collect();
    let is_list = list[opener].text == "{" || ["", "&", "vec!"].contains(&prefix.as_str());
    let inside = &list[opener + 1..list.len() - 1];
    let in_order = outer(inside).all(|at| !["=", "*", "."].contains(&inside[at].text));
    (is_list && in_order).then(|| items(inside).get(index).copied())?
}

/// The positions of the tokens that are not within brackets.
fn outer(tokens: Tokens) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(0), |&at| Some(at + tokens.get(at)?.reach + 1)).take_while(|&at| at < tokens.len())
}

/// The tokens before the first of `ends` that is not within brackets.
fn until<'a>(tokens: Tokens<'a>, ends: &[&str]) -> Tokens<'a> {
    &tokens[..outer(tokens).find(|&at| ends.contains(&tokens[at].text)).unwrap_or(tokens.len())]
}

/// As [`until`], but gives up on what is too long to be plain values, so that odd source takes no longer to read.
fn shortly_until<'a>(tokens: Tokens<'a>, ends: &[&str]) -> Tokens<'a> {
    let end = outer(tokens).enumerate().find(|&(count, at)| count == 100 || ends.contains(&tokens[at].text));
    &tokens[..end.map_or(tokens.len(), |(_, at)| at)]
}

fn items<'a>(mut tokens: Tokens<'a>) -> Vec<Tokens<'a>> {
    let mut items = Vec::new();
    while !tokens.is_empty() {
        items.push(until(tokens, &[","]));
        tokens = tokens.get(items[items.len() - 1].len() + 1..).unwrap_or_default();
    }
    items
}

fn text_at<'a>(tokens: Tokens<'a>, at: usize) -> &'a str {
    tokens.get(at).map_or("", |token| token.text)
}

/// The definitions in a statement such as `A = 1`, `A: int = 1`, `A, B = 1, 2` or Go's `A, B int = 1, 2`.
fn assignment<'a>(statement: Tokens<'a>, in_function: bool) -> Vec<Definition<'a>> {
    let targets = until(statement, &["="]);
    let Some(values) = statement.get(targets.len() + 1..) else { return Vec::new() };
    let (targets, parts) = (items(targets), items(values));
    let declared = targets.last().and_then(|last| last.get(1..)).unwrap_or_default();
    let is_name = |target: Tokens| {
        target.first().is_some_and(|name| name.class == Class::Word)
            && target.get(1).is_none_or(|next| next.text == ":" || next.class == Class::Word)
    };
    let is_split = targets.len() > 1 && parts.len() == targets.len();
    let named = targets.iter().enumerate().filter(|(_, target)| is_name(target));
    // Names that share one value have no value of their own.
    let value = |at: usize| {
        if is_split {
            parts[at]
        } else if targets.len() == 1 {
            values
        } else {
            statement
        }
    };
    named.map(|(at, target)| Definition { name: &target[0], declared, value: value(at), in_function }).collect()
}

fn in_python<'a>(tokens: Tokens<'a>) -> Vec<Definition<'a>> {
    const BLOCKS: [&str; 11] =
        ["if", "elif", "else", "try", "except", "finally", "for", "while", "with", "class", "def"];
    let mut found = Vec::new();
    let mut function_indent = None;
    for mut statement in tokens.split(|token| token.text == ";") {
        let Some(first) = statement.first() else { continue };
        function_indent = function_indent.filter(|&indent| first.indent > indent);
        if ["def", "async"].contains(&first.text) {
            function_indent.get_or_insert(first.indent);
        }
        if BLOCKS.contains(&first.text) {
            statement = statement.get(until(statement, &[":"]).len() + 1..).unwrap_or_default();
        }
        found.extend(assignment(statement, function_indent.is_some()));
    }
    found
}

fn in_braces<'a>(tokens: Tokens<'a>, language: Language) -> Vec<Definition<'a>> {
    let mut found = Vec::new();
    let (mut scope, mut enclosing) = (Scope::default(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        let before = |steps: usize| at.checked_sub(steps).map_or(";", |at| tokens[at].text);
        match token.text {
            "(" | "[" | "{" => {
                let inner = scope_within(tokens, at, scope, language);
                enclosing.push(std::mem::replace(&mut scope, inner));
            }
            ")" | "]" | "}" => scope = enclosing.pop().unwrap_or_default(),
            ";" => scope.declared = None,
            _ if token.class != Class::Word => {}
            _ if (before(2), before(1)) == ("#", "define") => {
                let value = shortly_until(&tokens[at + 1..], &[";"]);
                let takes_arguments = value.first().is_some_and(|next| next.text == "(" && next.start == token.end());
                if !takes_arguments {
                    found.push(Definition { name: token, declared: &[], value, in_function: false });
                }
            }
            _ if scope.is_list || [".", "->"].contains(&before(1)) => {}
            "const" | "var" => {}
            _ if language == Language::Go => {
                if [";", "(", "{", "const", "var"].contains(&before(1)) {
                    found.extend(assignment(shortly_until(&tokens[at..], &[";", ")", "}"]), scope.in_function));
                }
            }
            _ => found.extend(declarator(tokens, at, &mut scope, language)),
        }
    }
    found
}

fn scope_within<'a>(tokens: Tokens, opener: usize, outside: Scope, language: Language) -> Scope<'a> {
    let header = preceding(tokens, opener, &[";", "{", "}", ")", "="]);
    let has = |words: &[&str]| header.iter().any(|token| words.contains(&token.text));
    let is_group = language == Language::Go && header.last().is_some_and(|last| ["const", "var"].contains(&last.text));
    let is_brace = tokens[opener].text == "{";
    Scope {
        in_function: outside.in_function || is_brace && !has(&CONTAINERS),
        is_list: !is_brace && !is_group,
        is_enum: has(&["enum"]),
        declared: None,
    }
}

/// The tokens just before `at`, back to the nearest of `starts`.
fn preceding<'a>(tokens: Tokens<'a>, at: usize, starts: &[&str]) -> Tokens<'a> {
    let near = &tokens[at.saturating_sub(LONGEST_TYPE)..at];
    near.rsplit(|token| starts.contains(&token.text)).next().unwrap_or_default()
}

/// The definition of the name at `at`, as in `int A = 1`, `int A[2] = {1, 2}`, `int A{1}` or `const A: i32 = 1`.
fn declarator<'a>(tokens: Tokens<'a>, at: usize, scope: &mut Scope<'a>, language: Language) -> Option<Definition<'a>> {
    let previous = at.checked_sub(1).map_or(";", |at| tokens[at].text);
    let leading = preceding(tokens, at, &[";", "{", "}", ")", "=", ":"]);
    let after = &tokens[at + 1..];
    let type_comes_first = matches!(language, Language::C | Language::Java | Language::CSharp);
    let (declared, between) = match text_at(after, 0) {
        ":" if !type_comes_first && !leading.is_empty() => {
            let annotation = until(&after[..after.len().min(LONGEST_TYPE)], &["=", ";", "{"]);
            (annotation, annotation.len())
        }
        // `A: i32 = 1` does not define `i32`.
        _ if !type_comes_first && previous == ":" => return None,
        "[" if type_comes_first && !leading.is_empty() => (leading, outer(after).find(|&at| after[at].text != "[")?),
        _ => (leading, 0),
    };
    let start = match text_at(after, between) {
        "=" => between + 1,
        "{" if language == Language::C && !leading.is_empty() && after[between].reach > 0 => between,
        _ => return None,
    };
    let declared = match scope.declared {
        _ if scope.is_enum => &[ENUM][..],
        Some(shared) if previous == "," && type_comes_first => shared,
        _ => declared,
    };
    scope.declared = Some(declared);
    let value = match shortly_until(&after[start..], &[";", ",", ")", "]", "}", "="]) {
        _ if start == between => &after[start..=start + after[start].reach],
        // In `A = B = 1` neither name has a value of its own.
        value if previous == "=" || text_at(after, start + value.len()) == "=" => &after[between..start + value.len()],
        value => value,
    };
    Some(Definition { name: &tokens[at], declared, value, in_function: scope.in_function })
}

const ENUM: Token = Token { class: Class::Word, text: "enum", start: 0, line: 0, indent: 0, reach: 0 };
