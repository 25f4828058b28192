use proptest::prelude::*;

use super::Format;
use super::language::Language;
use super::rewrite::{Source, apply, plan};
use crate::space::{Genome, Kind, Param, Space, Value};

fn rewrite_bytes(file: &str, bytes: &[u8], genome: &Genome) -> Result<Vec<u8>, String> {
    let params = genome.iter().map(|(name, _)| Param::float(name, 0.0, 1.0)).collect();
    let language = Language::of_file(file.as_ref(), Format::Toml).map_err(|error| error.to_string())?;
    let source = [Source { path: file.into(), language, bytes: bytes.to_vec() }];
    let edits = plan(&source, &Space::new(params, &[]).unwrap(), genome).map_err(|error| error.to_string())?;
    Ok(apply(&source[0], &edits))
}

fn rewrite(file: &str, source: &str, genome: &str) -> Result<String, String> {
    let genome = toml::from_str(&genome.replace("; ", "\n")).unwrap();
    rewrite_bytes(file, source.as_bytes(), &genome).map(|bytes| String::from_utf8(bytes).unwrap())
}

/// `«old→new»` marks what must change.
#[track_caller]
fn rewrites(file: &str, genome: &str, marked: &str) {
    let marks = regex::Regex::new("«(.*?)→(.*?)»").unwrap();
    for marked in [marked.to_owned(), format!("\u{feff}{}", marked.replace('\n', "\r\n"))] {
        let (before, after) = (marks.replace_all(&marked, "$1"), marks.replace_all(&marked, "$2"));
        assert_eq!(rewrite(file, &before, genome).as_deref(), Ok(&*after));
        assert_eq!(rewrite(file, &after, genome).as_deref(), Ok(&*after));
    }
}

#[test]
fn c_and_cpp() {
    let source = r#"#define A «1→-2.5» // A = 7
#define B ( «-3→4») /* #define B 9 */
#define C(x) 5
#error don't
// a spliced \
   int C = 8;
static constexpr float C = «1.5f→1e-7f», D{«.5→3.0»};
const char *s = "E = 1; \" E = 2;", *r = R"x(" )" E = 3;)x";
enum { Z = 1'000, E = «0x1F→6» };
struct Tuned { double max_gain = «2→0.25»; bool kUseBook = «false→true»; };
const char F[] = «"old"→"\"n\303\251w\"\\"»; unsigned long long G = «1ULL→5000000000ULL»; int H = «0→1»;
int f(int A = 1) { int max_gain = 0; for (int E = 0; E <= 1; E += 1) p.D = q->D = 2; D = atof(v); return C == 1 ? D : 2; }
"#;
    let genome = r#"a = -2.5; b = 4; c = 1e-7; d = 3; e = 6; max_gain = 0.25; use_book = true; f = '"néw"\'; "#;
    rewrites("bot.cpp", &format!("{genome}g = 5000000000; h = true"), source);
}

#[test]
fn rust() {
    let source = r##"/* /* const A: f64 = 1.0; */ const A: f64 = 2.0; */
fn f<'a>(x: &'a str) -> char { let _ = r#"" const B: usize = 1; "#; let c = 0; let _ = ('é', 1..2); '"' }
pub(crate) const A: f32 = «1.5_f32→2.0_f32»; static mut B: usize = «1_000→7»;
const C: &'static str = «"a"→"\u{e9}"»;
impl Bot { const D: [[i32; 2]; 2] = [[1, 2], [«3→-9», 4]]; const E: f64 = 1e3; }
"##;
    rewrites("bot.rs", "a = 2; b = 7; c = 'é'; 'd[1][0]' = -9; e = 1000.0", source);
}

#[test]
fn python() {
    let source = r#"'''
A = 1
'''
A: Final[float] = «1→0.5»  # A = 2
B, C = «1→2», «True→False»; D = «'x'→'it\'s'»
if fast: E = \
    «-1e3→1e-9»
W = [
    0.1,  # first
    «0.2→0.75»,
]
class Bot:
    def play(self, depth=1):
        depth = 0
        self.A = 3
        if A == 1: search(B=2,
                          C=3)
    depth = «2→4»
"#;
    rewrites("bot.py", r#"a = 0.5; b = 2; c = false; d = "it's"; e = 1e-9; "w[1]" = 0.75; depth = 4"#, source);
}

#[test]
fn other_languages() {
    let genome = "a = 0.5; b = 5000000000";
    rewrites("Bot.java", genome, "class Bot { static final float A = «1→0.5f»; long B = «2→5000000000L»; }");
    rewrites("Bot.java", "'w[1]' = 0.5", "class Bot { double[] W = new double[] {1, «2d→0.5d»}; }");
    rewrites("Bot.cs", genome, r#"class B { string s = @"\"; const decimal A = «1m→0.5m»; long B = «2→5000000000»; }"#);
    rewrites("bot.kt", genome, "const val A: Float = «1f→0.5f»\nval B = «2L→5000000000L»\n");
    rewrites("bot.go", genome, "const (\n\tA float64 = «1→0.5»\n\tZ, B = `\nB = 1\n`, «2→5000000000»\n)\n");
    rewrites("bot.ts", genome, "export const A: number = «1→0.5»\nlet z = `\nB = 1`, B = «2→5000000000»\nB === 2\n");
}

#[test]
fn refusals_name_the_cause() {
    for (file, source, genome, cause) in [
        ("a.c", "// int A = 1;\nint AB = 1; int f() { int a = 0; }", "a = 2", "`A` is missing"),
        (
            "a.c",
            "#if X\n#define A 1\n#else\n#define A 2\n#endif",
            "a = 3",
            "ambiguous: it is given a value at a.c:2, a.c:4",
        ),
        ("a.py", "A = 1\nA = 2\n", "a = 3", "ambiguous"),
        ("a.c", "int maxDepth = 1, kMaxDepth = 2;", "max_depth = 3", "ambiguous"),
        ("a.c", "int maxDepth = 1;", "max_depth = 3; maxdepth = 4", "both name this constant"),
        ("a.c", "\nint A = 1 << 3;", "a = 2", "a.c:2: `A` is set to an expression"),
        ("a.c", "void f() { A = B = 1; }", "b = 2", "expression"),
        ("a.py", "A = 1, 2\n", "a = 2", "expression"),
        ("a.py", "A = B = 1\n", "a = 2", "expression"),
        ("a.js", "const A = 1\n  + 2\n", "a = 2", "expression"),
        ("a.c", "int Z = 0, A = 1;", "a = 2.5", "`A` cannot take the value 2.5: it holds an integer"),
        ("a.c", "enum { A = 1 };", "a = 2.5", "integer"),
        ("a.c", "Score A = 1;", "a = 2.5", "may be an integer"),
        ("a.c", "float A = 1;", "a = 1e300", "32-bit"),
        ("a.c", "char A = 'x';", "a = 'xy'", "one character"),
        ("a.c", "int A[] = {[1] = 1, 2};", "'a[1]' = 3", "does not list"),
        ("a.rs", "const A: u8 = 1;", "a = 256", "0 to 255"),
        ("a.rs", "const A: bool = true;", "a = 2", "true or false"),
        ("a.rs", "const A: i32 = 1;", "a = 'x'", "a number"),
        ("a.txt", "A = 1", "a = 2", "cannot tell the language"),
    ] {
        let message = rewrite(file, source, genome).expect_err(source);
        assert!(message.contains(cause), "{source}: {message}");
    }
}

#[test]
fn a_fixed_parameter_need_not_be_a_constant() {
    let space = Space::new(["a", "b"].map(|name| Param::new(name, Kind::Fixed(2.into()))).into(), &[]).unwrap();
    let source = [Source { path: "a.py".into(), language: Language::Python, bytes: b"A = 1".into() }];
    assert_eq!(apply(&source[0], &plan(&source, &space, &space.start().unwrap()).unwrap()), b"A = 2");
}

/// For each language: a file, how it defines `X`, and whole pieces of code that mention `X` without defining it.
const DECOYS: [(&str, &str, &[&[u8]]); 3] = [
    (
        "a.cpp",
        "\nconst double X = @;\n",
        &[
            b"// X = 1; \xff\n",
            b"/* X = 1; /* ' */",
            b"f(\"X = 1; \\\" \x93\");",
            b"f(R\"(\")X = 1;)\");",
            b"f('\"');",
            b"bool b = X == 1;",
            b"void f(int X = 1) { p.X = 2; X += 1'0; }",
            b"\n#define Y(X) X\n",
            b"int XX = 1;",
            b"\r\n",
        ],
    ),
    (
        "a.rs",
        "const X: f64 = @;",
        &[
            b"// X = 1; \xff\n",
            b"/* /* */ X = 1; */",
            b"f(\"\nX = 1; \\\"\");",
            b"f(r#\"\" X = 1;\"#);",
            b"f('\"', '\\'');",
            b"fn f<'a>(x: &'a u8) { X >= 1; }",
            b"#[cfg(X = \"1\")]",
            b"fn f() { match y { X => 1 } }",
            b"\r\n",
        ],
    ),
    (
        "a.py",
        "X = @\n",
        &[
            b"# X = 1 \xff'\n",
            b"'''\nX = 1\n'''\n",
            b"s = \"\\\"; X = 1\"\n",
            b"f(\nX = 1\n)\n",
            b"if X == 1: p.X = 2\n",
            b"def f(X=1): return X // 2\n",
            b"d = {X: 1}; X += 1\r\n",
            b"f = lambda X=1: X\n",
        ],
    ),
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

    #[test]
    fn only_the_value_changes_and_it_is_exact(
        language in 0..DECOYS.len(),
        picks in prop::collection::vec(0..100usize, 0..16),
        cut in 0..16usize,
        value in prop::num::f64::NORMAL | prop::num::f64::SUBNORMAL,
    ) {
        let (file, definition, decoys) = DECOYS[language];
        let pieces: Vec<&[u8]> = picks.iter().map(|pick| decoys[pick % decoys.len()]).collect();
        let (before, after) = pieces.split_at(cut.min(pieces.len()));
        let source = |value: f64| [before.concat(), definition.replace('@', &format!("{value:?}")).into(), after.concat()].concat();
        let genome = Genome::from_iter([("x".to_owned(), value.into())]);
        prop_assert_eq!(rewrite_bytes(file, &source(-1.5), &genome), Ok(source(value)));
    }

    #[test]
    fn even_broken_source_is_refused_or_settles(
        extension in prop::sample::select(&["c", "rs", "py", "java", "cs", "kt", "go", "js"]),
        source in r##"(X|X|X = 1|W = [\[{]1, 2[\]}]|=| |\n|#define |const |def |r#|R"|/\*|\*/|//|1e|0x|é|[-(){}\[\]"'`\\,;:.@#]){0,24}"##,
        value in prop_oneof![Just(Value::from(-2.5)), Just(Value::from(i64::MAX)), Just(true.into()), Just("é".into())],
        name in prop::sample::select(&["x", "w[1]", "w[0][0]"]),
    ) {
        let genome = Genome::from_iter([(name.to_owned(), value)]);
        let file = format!("a.{extension}");
        if let Ok(once) = rewrite_bytes(&file, source.as_bytes(), &genome) {
            prop_assert_eq!(rewrite_bytes(&file, &once, &genome), Ok(once));
        }
    }
}
