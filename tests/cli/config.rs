//! Configs and genome files: mistakes, limits, and the ways in which people save them.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::sandbox::Sandbox;

const BOT: &str = "[bot]\ncommand = ['touch', 'played']\n";

#[test]
fn a_mistake_is_shown_with_its_line_before_any_game() {
    let sandbox = Sandbox::new();
    for (rest, cause) in [
        ("timout = '5m'", "did you mean `timeout`"),
        ("timeout = 'soon'", "expected a time"),
        ("goal = 'minimze'", "did you mean `minimize`"),
        ("score = 'atcodr'", "did you mean `atcoder`"),
        ("score = { pattern = '(' }", "unclosed group"),
        ("request = 'x'", "only a worker"),
        ("stdin = '{sed}'", "did you mean `seed`"),
        ("stdin = 'a } b'", "literal braces"),
        ("stdin = '{input}'", "needs `bot.inputs`"),
        ("inputs = 'in/*'", "no file matches"),
        ("[serch]", "did you mean `search`"),
        ("[search]\npopulaton = 5", "did you mean `population`"),
        ("[search]\nforbid = ['1 +']", "expected a name or a value"),
        ("[stop]\ngames = 0", "expected from 1"),
        ("[stop]\ntarget = 3", "never be reached"),
        ("[validation]\nbaseline = 'absent.toml'", "cannot read"),
        ("[params]\nx = { min = 0, mx = 1 }", "did you mean `max`"),
        ("[params]\nx = { min = 0 }", "give `min` and `max`"),
        ("[params]\nx = { min = 2, max = 1 }", "above `max`"),
        ("[params]\nx = { min = 0, max = 1, scale = 'log' }", "params.x: a log scale cannot reach zero"),
        ("[params]\nx = { min = 0, max = inf }", "must lie within"),
        ("[params]\nx = { min = nan, max = 1 }", "must lie within"),
        ("[params]\nx = { min = 0, max = 1, start = 2 }", "outside the range"),
        ("[params]\nx = { min = 0, max = 1, init = [0, 2] }", "from 0 to 1"),
        ("[params]\nx = { type = 'int', min = 0.5, max = 3 }", "whole number"),
        ("[params]\nx = { choices = [] }", "from 1 to"),
        ("[params]\nx = { choices = ['a', 'a'] }", "listed twice"),
        ("[params]\nx = [0, 1]", "write a range"),
        ("[params]\nx = 0,5", "unexpected"),
        ("[params]\nseed = 1", "collides with the placeholder"),
        ("[params]\na-b = 1\na_b = 2", "collides with `a-b`"),
        ("[params]\nflee = true\nx = { min = 0, max = 1, when = 'flea' }", "did you mean `flee`"),
        (
            "[params]\ns = { choices = ['safe', 'b'] }\nx = { min = 0, max = 1, when = 's == \"save\"' }",
            "did you mean `safe`",
        ),
        ("[params]\nx = { min = 0, max = 1, when = 'x > 0' }", "circle"),
    ] {
        let line = format!("bot.toml:{}:", 2 + rest.lines().count());
        sandbox
            .write("bot.toml", format!("{BOT}{rest}\n"))
            .refuses("--config bot.toml", &[cause, &line, rest.lines().last().unwrap()]);
    }
    assert!(!sandbox.path("played").exists() && !sandbox.path("runs").exists());
}

#[test]
fn a_simulators_names_are_checked() {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.toml", "[bot]\nsimulator = 'apff'")
        .refuses("--config a.toml", &["did you mean `apf`", "a.toml:2"]);
    sandbox
        .write("a.toml", "[bot]\nsimulator = 'apf'\n[params]\nbal_strength = 1")
        .refuses("--config a.toml", &["`ball_strength`", "a.toml:4"]);
    sandbox.refuses("--config @/configs/apf.toml --set search.elit=1", &["--set search.elit=1", "`elite`"]);
}

#[test]
fn listed_parameters_are_searched_and_the_rest_keep_their_start() {
    let sandbox = Sandbox::new();
    sandbox.write("a.toml", "[bot]\nsimulator = 'apf'\n[params]\ntool_falloff = { min = 2, max = 3 }");
    let result = sandbox.json("--config a.toml --games 50");
    assert!((2.0..=3.0).contains(&result["params"]["tool_falloff"].as_f64().unwrap()));
    assert_eq!(result["params"]["ball_strength"], 1.7233956);
    let published = sandbox.json("eval --config @/configs/apf.toml --games 5 --seed 1");
    assert_eq!(sandbox.json("eval --config a.toml --games 5 --seed 1"), published);
}

#[test]
fn nothing_to_tune_is_said() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.toml", format!("{BOT}[params]\nx = 1\ny = {{ min = 2, max = 2 }}"));
    sandbox.refuses("--config bot.toml", &["nothing is left to tune"]);
}

#[test]
fn sizes_past_the_limits_are_refused() {
    let sandbox = Sandbox::new();
    let params: String = (0..2001).map(|index| format!("x{index} = {{ min = 0, max = 1 }}\n")).collect();
    sandbox.write("bot.toml", format!("{BOT}[params]\n{params}")).refuses("--config bot.toml", &["limit of 2000"]);
    let deep = format!("{BOT}[search]\nforbid = ['{}']", "(".repeat(100_000));
    sandbox.write("bot.toml", deep).refuses("--config bot.toml", &["limit of 500"]);
    for arguments in [
        "--set search.population=1000000000000",
        "--games 99999999999999",
        "--validation-games 99999999999",
        "--jobs 0",
    ] {
        sandbox.refuses(&format!("--config @/configs/apf.toml {arguments}"), &["error"]);
    }
    sandbox.refuses("--config /dev/zero", &["over the limit"]);
}

#[test]
fn files_as_windows_saves_them_give_the_same_result() {
    let sandbox = Sandbox::with_bowl("");
    let (config, play) = (sandbox.read("bot.toml"), "eval --config bot.toml --genome genome --games 5");
    let expected = sandbox.write("genome", "x = 3\ny = 4\n").json(play);
    let saves: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.replace('\n', "\r\n\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for save in saves {
        for genome in ["x = 3\ny = 4.0\n", "{\n\"y\": 4, \"x\": 3}\n"] {
            assert_eq!(sandbox.write("bot.toml", save(&config)).write("genome", save(genome)).json(play), expected);
        }
    }
}

#[test]
fn a_genome_may_lie_outside_the_ranges_but_must_fit() {
    let sandbox = Sandbox::with_bowl("");
    let play = "eval --config bot.toml --genome genome.toml --games 2";
    assert!(sandbox.write("genome.toml", "x = 1070").json(play)["mean"].as_f64() < Some(-1e6));
    for (genome, cause) in [
        ("z = 1", "unknown parameter `z`"),
        ("x = 1.5", "whole number"),
        ("x = 'a'", "expected a number"),
        ("x = nan", "finite"),
        ("", "no values"),
    ] {
        sandbox.write("genome.toml", genome).refuses(play, &["genome.toml", cause]);
    }
}

#[test]
fn conditions_follow_c_python_and_r() {
    for (condition, holds) in [
        ("flee", true),
        ("!flee || depth >= 3", true),
        ("not flee or style == 'b'", false),
        ("style %in% c(\"a\", \"b\") & depth != 2", true),
        ("depth in [1, 2] and flee", false),
        ("depth not in (1, 2)", true),
        ("depth * 2 - 1e+0 == 5 && -depth < 0", true),
        ("flee == TRUE", true),
        ("a.b[0] / 2 < 0.3", true),
        ("unused > 0", false),
        ("unused > 0 | flee", true),
    ] {
        let params = "flee = true\ndepth = 3\nstyle = 'a'\n'a.b[0]' = 0.5\nunused = { min = 1, max = 2, start = 1, when = '!flee' }";
        let x = format!("x = {{ min = 0, max = 1, start = 1, when = '''{condition} ''' }}");
        let sandbox = Sandbox::with_command("echo ${TUNE_X:-0}", &format!("[params]\n{x}\n{params}"));
        assert_eq!(sandbox.json("eval --config bot.toml --games 1")["mean"], f64::from(holds), "{condition}");
    }
}

#[test]
fn no_config_causes_a_panic() {
    let config = "seed = 1\n[bot]\ncommand = ['echo', '{n}']\ntimeout = 5\n[params]\n\
        x = { min = 1, max = 9, scale = 'log', start = 2, init = [1, 3], step = 2 }\n\
        n = { type = 'int', min = 1, max = 5, when = 'x > 1 && s in [\"a\"] || ( b )' }\n\
        s = { choices = ['a', 1, 2] }\nb = { type = 'bool' }\n\
        [search]\nforbid = ['x > 8']\npopulation = 4\nheat = 1\nelite = 0\n[validation]\ngames = 2";
    let odd = [
        "0",
        "-1",
        "1e308",
        "-1e308",
        "1e-320",
        "nan",
        "inf",
        "9223372036854775807",
        "0.5",
        "''",
        "'é{'",
        "[]",
        "{}",
        "true",
        "é",
        "(",
        "]",
        "",
    ];
    let pieces: Vec<&str> = config.split_inclusive([' ', ',', '\n', '[', ']']).collect();
    let (sandbox, mut rng) = (Sandbox::new(), tune::rng::stream(1_u64, "configs", &[]));
    for _ in 0..300 {
        let mut mutant: Vec<String> = pieces.iter().map(|&piece| piece.to_owned()).collect();
        let place = loop {
            let place = rng.random_range(0..pieces.len());
            if pieces[place].starts_with(|c: char| c.is_ascii_digit()) || rng.random_bool(0.15) {
                break place;
            }
        };
        mutant[place] = format!("{}{}", odd.choose(&mut rng).unwrap(), &pieces[place][pieces[place].len() - 1..]);
        let output =
            sandbox.write("bot.toml", mutant.concat()).command("--config bot.toml --games 12").output().unwrap();
        assert!(matches!(output.status.code(), Some(0 | 2)), "{}\n{output:?}", mutant.concat());
    }
}

#[test]
fn the_schema_and_the_completions_know_the_names() {
    let sandbox = Sandbox::new();
    let schema = sandbox.stdout("schema");
    assert!(
        ["games_per_genome", "forbid", "launchers", "last-line", "choices"].iter().all(|name| schema.contains(name))
    );
    assert!(sandbox.stdout("completions bash").contains("--validation-games"));
}
