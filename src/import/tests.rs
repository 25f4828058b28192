use proptest::prelude::*;

use super::read;
use crate::space::{Kind, Param, Space, Value};

const OPENBENCH: &str = "Razor, int, 6.0, 1.0, 12.0, 0.5, 0.002\nLmr Base, float, 0.75, 0.5, 1.5, 0.05, 0.002\n";
const FISHTEST: &str = "Wall[0][1],   -6,  -100,   100,  10.0, 0.0020\nPinned, 3, 3, 3, 1, 0.002\n";
const WEATHER: &str = r#"{"Zed": {"value": 49.6, "min_value": 0, "max_value": 99, "step": 5},
"Abe": {"value": 1, "min_value": 0.5, "max_value": 2, "step": 0.1}}"#;
const CLOP: &str = "Name Trial\nScript ./play.py fast\n# LinearParameter off 0 1\nLinearParameter a -1 1\n\
    IntegerParameter b 1 5\nGammaParameter c 0.01 10\nIntegerGammaParameter d 1 1000\nProcessor local\n";
const IRACE: &str = r##"# name switch type values
plan.kind  "--"        c      (walk, "run, fast", "#")  # a | in a comment
width      "--width "  i,log  (1, 64)
rate       "-r="       r      (0.0, 1)           | plan.kind == "walk" | width %in% c(1, 2)
level      ""          o      (0, 0.5, 0.50)
keep       "-k"        i      (1, "min(width, 9)")
always     "-a "       c      (on)
[forbidden]
(rate == 0) & (level > 0)
[global]
digits = 2
"##;

#[test]
fn spsa_rows() {
    let expected = [Param::int("Razor", 1, 12).start(6), Param::float("Lmr Base", 0.5, 1.5).start(0.75)];
    assert_eq!(read(OPENBENCH).unwrap().params, expected);
    let expected = [Param::int("Wall[0][1]", -100, 100).start(-6), Param::new("Pinned", Kind::Fixed(3.into()))];
    assert_eq!(read(FISHTEST).unwrap().params, expected);
}

#[test]
fn weather_factory_keeps_its_order() {
    let expected = [Param::int("Zed", 0, 99).start(50), Param::float("Abe", 0.5, 2.0).start(1.0)];
    assert_eq!(read(WEATHER).unwrap().params, expected);
}

#[test]
fn clop_kinds_and_script() {
    let imported = read(CLOP).unwrap();
    let (a, b) = (Param::float("a", -1.0, 1.0), Param::int("b", 1, 5));
    assert_eq!(imported.params, [a, b, Param::float("c", 0.01, 10.0).log(), Param::int("d", 1, 1000).log()]);
    assert_eq!(imported.script, ["./play.py", "fast"]);
}

#[test]
fn irace_gives_the_command_line_that_irace_would() {
    let imported = read(IRACE).unwrap();
    assert_eq!(imported.forbid, ["(rate == 0) & (level > 0)", "keep > width"]);
    assert_eq!(imported.params[0].kind, Param::choice("", &["walk", "run, fast", "#"]).kind);
    assert_eq!(imported.params[1].kind, Param::int("", 1, 64).log().kind);
    assert_eq!(imported.params[3].kind, Kind::Ordered(vec![Value::Int(0), 0.5.into(), "0.50".into()]));
    let space = Space::new(imported.params, &imported.forbid).unwrap();
    let arguments = |position| space.arguments(&space.decode(&[position; 5])).join(" ");
    assert_eq!(arguments(0.0), "--walk --width 1 -r=0.0 0 -k1 -a on");
    assert_eq!(arguments(1.0), "--# --width 64 0.50 -k9 -a on");
}

#[test]
fn files_as_people_save_them_read_the_same() {
    for clean in [OPENBENCH, FISHTEST, WEATHER, CLOP, IRACE] {
        let saved = [
            format!("\u{feff}{}", clean.replace('\n', "\r\n")),
            clean.replace('\n', "\r"),
            format!("\n  {}", clean.replace('\n', " \t\n\n  ")),
            clean.trim_end().to_owned(),
        ];
        saved.iter().for_each(|text| assert_eq!(read(text).unwrap(), read(clean).unwrap(), "{text}"));
    }
    for text in [
        OPENBENCH.replace(',', ";"),
        OPENBENCH.replace(", ", "\t"),
        OPENBENCH.replace(", ", ",\t"),
        OPENBENCH.replace("int", "INT").replace('\n', ",,\n,,,\n"),
        OPENBENCH.replace("Razor", "\"Razor\""),
        format!("name, type, value, min, max, c_end, r_end\n{OPENBENCH}"),
    ] {
        assert_eq!(read(&text).unwrap(), read(OPENBENCH).unwrap(), "{text}");
    }
}

#[test]
fn mistakes_are_named_with_their_line() {
    for (text, wrong, cause) in [
        (
            OPENBENCH,
            ("0.75", "0,75"),
            "line 2 (`Lmr Base, float, 0,75, 0.5, 1.5, 0.05, 0.002`): expected `name, int or",
        ),
        (OPENBENCH, ("float", "real"), "expected `int` or `float`"),
        (OPENBENCH, ("Lmr Base", "Razor"), "`Razor` is listed twice"),
        (OPENBENCH, ("6.0", "60"), "the start value 60 is not between 1 and 12"),
        (OPENBENCH, ("12.0", "inf"), "`inf` is not a number"),
        (OPENBENCH, ("12.0", "1e30"), "integers are limited"),
        (FISHTEST, ("-100", "200"), "the minimum 200 is above the maximum 100"),
        (WEATHER, ("Abe", "Zed"), "listed twice"),
        (WEATHER, ("max_value\": 2", "max\": 2"), "missing field `max_value` at line 2"),
        (CLOP, ("0.01", "0"), "line 6 (`GammaParameter c 0 10`): a range on a log scale"),
        (CLOP, ("IntegerParameter", "IntParameter"), "did you mean `IntegerParameter`?"),
        (IRACE, ("| width", "| widht"), "line 4"),
        (IRACE, ("level >", "levle >"), "line 9 (`(rate == 0) & (levle > 0)`): unknown parameter `levle`"),
        (IRACE, ("i,log", "c,log"), "the type is `c,log`"),
        (IRACE, ("min(width, 9)", "width * 2"), "under [forbidden]"),
        (IRACE, ("min(width, 9)", "keep"), "circle"),
        (IRACE, ("\"-k\"", "-k"), "line 6"),
        ("x = 1", ("", ""), "is not in the format of"),
        ("# nothing", ("", ""), "no parameters"),
        ("{}", ("", ""), "no parameters"),
    ] {
        let message = format!("{:#}", read(&text.replace(wrong.0, wrong.1)).expect_err(cause));
        assert!(message.contains(cause), "{message}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), cases: 3000, ..Default::default() })]

    #[test]
    fn a_damaged_file_is_refused_or_gives_a_usable_space(
        text in prop::sample::select(&[OPENBENCH, FISHTEST, WEATHER, CLOP, IRACE]),
        at: prop::sample::Index,
        cut in 0..6usize,
        patch in r##"[-0-9e.,;|()"#é\u{a0}\[\] \n]{0,3}"##,
    ) {
        let at = at.index(text.len());
        if let Ok(imported) = read(&format!("{}{patch}{}", &text[..at], &text[(at + cut).min(text.len())..])) {
            let space = Space::new(imported.params, &imported.forbid).unwrap();
            let genome = space.decode(&vec![0.3; space.genes().len()]);
            prop_assert!(space.params().iter().zip(genome.values()).all(|(param, value)| param.kind.contains(value)));
        }
    }
}
