//! `report.html` and `tune replay`.

mod browser;

use std::fs;

use nix::sys::signal::Signal;
use regex::Regex;
use serde_json::Value;

use crate::mocks::BOWL_PARAMS;
use crate::sandbox::{Sandbox, signal, wait_until};

const SOLO: &str = "seed = 1\n[bot]\nsimulator = 'apf'\n[stop]\ngames = 64\n[validation]\ngames = 15\n";
const MATCH: &str = "seed = 1\n[bot]\nsimulator = 'tron'\n[bot.options]\nwidth = 12\nheight = 12\n\
                     [stop]\ngames = 32\n[validation]\ngames = 9\n";
const MARKUP: &str = "</script></pre><img src=x onerror=alert(1)>";

impl Sandbox {
    /// A finished run in `run`, of `bot.toml`.
    fn with_run(config: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("bot.toml", config).stdout("--config bot.toml --out run");
        sandbox
    }

    /// `bot.toml` for a worker that reads the seed and these names, and prints the value of a shell expression.
    fn with_worker(names: &str, score: &str, rest: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("bot.sh", format!("while read seed {names}; do\necho {score}\ndone"));
        let bot = "seed = 1\n[bot]\nworker = ['sh', 'bot.sh']\nrequest = '{seed} {params}'\n";
        sandbox.write("bot.toml", format!("{bot}{rest}"));
        sandbox
    }

    /// A run whose names, choices, config and failures are all full of markup.
    fn with_markup() -> Self {
        let sandbox = Self::with_command(
            &format!("if [ $(($1 % 5)) = 0 ]; then echo '{MARKUP}' >&2; exit 1; fi; echo $(($1 % 7))"),
            &format!("# {MARKUP}\n[params]\n'a{MARKUP}' = {{ choices = ['b{MARKUP}', '=1+1'] }}\nfixed = '{MARKUP}'\n"),
        );
        sandbox.stdout("--config bot.toml --out run --seed 1 --games 200 --set search.games_per_genome=1");
        sandbox
    }

    /// The text of a page, which must hold all of these parts and no figure that went wrong.
    #[track_caller]
    fn page(&self, name: &str, parts: &[&str]) -> String {
        let page = self.read(name);
        let page = Regex::new(r#"(?s)<style>.*</style>|data-reel="[^"]*"|<script.*"#).unwrap().replace_all(&page, "");
        assert_eq!(Regex::new(r"\b(NaN|inf|None)\b[^ ]|https?:").unwrap().find(&page), None);
        let page = page.replace("</p", "\n</p");
        let text = Regex::new("<[^>]*>").unwrap().replace_all(&page, "").replace("&#x27;", "'");
        parts.iter().for_each(|part| assert!(text.contains(part), "expected {part:?} in:\n{text}"));
        text
    }
}

#[test]
fn a_run_ends_with_a_report_of_its_figures_and_two_typical_games() {
    let sandbox = Sandbox::with_run(SOLO);
    let printed = sandbox.stdout("resume run");
    assert!(printed.contains("The report is in run/report.html"), "{printed}");
    let score = Regex::new(r"score +(\S+) \((.*)\)").unwrap().captures(&printed).unwrap();
    let questions = ["Did it help?", "run longer?", "constants matter?", "look like?", "do next?"];
    let text = sandbox.page("run/report.html", &[&questions[..], &[&score[1], &score[2], "Of 15 seeds"]].concat());

    let seed = &Regex::new(r"game with seed (\d+)").unwrap().captures(&text).unwrap()[1];
    for (title, genome) in [("Baseline", ""), ("Tuned", "--genome run")] {
        let score = sandbox.json(&format!("eval --config bot.toml {genome} --game-seed {seed}"))["mean"].as_f64();
        assert!(text.contains(&format!("{title}\nscore {}\n", score.unwrap())), "{text}");
    }

    let first = sandbox.read("run/report.html");
    assert_eq!(sandbox.json("report run/checkpoint.json --out again.html")["report"], "again.html");
    assert!(first == sandbox.read("again.html"));
}

#[test]
fn the_suggested_commands_work() {
    let sandbox = Sandbox::with_bowl("");
    sandbox
        .write("SOURCE", "x = 1\ny = 2\n")
        .stdout("--config bot.toml --out 'my run' --games 100 --set bot.goal=maximize");
    let text = sandbox.page("my run/report.html", &[]).replace("--into SOURCE", "--into SOURCE --format python");
    let commands = Regex::new(r"tune ((export|eval|check|resume) .*)").unwrap();
    let outputs: Vec<String> = commands.captures_iter(&text).map(|command| sandbox.stdout(&command[1])).collect();
    assert_eq!(outputs.len(), 5);
}

#[test]
fn bounds_and_idle_parameters_are_named_whichever_way_the_goal_points() {
    let params = "[params]\nreach = { type = 'int', min = 0, max = 20 }\naim = { type = 'int', min = 0, max = 100 }\n\
                  idle = { type = 'int', min = 0, max = 100 }\n";
    for (goal, sign) in [("maximize", "+"), ("minimize", "-")] {
        let score = format!(
            "$(( (seed + 7 * aim + 3 * idle + reach) * 37 % 101 {sign} (40 * reach - (aim - 40) * (aim - 40)) ))"
        );
        let sandbox = Sandbox::with_worker("reach aim idle", &score, &format!("goal = '{goal}'\n{params}"));
        let lines = ["Ended on a bound, so try a wider range: reach (max 20)\n", "Made no difference: idle\n"];
        let printed = sandbox.stdout("--config bot.toml --out run --games 3000");
        assert!(lines.iter().all(|line| printed.contains(line)), "{printed}");
        sandbox.page("run/report.html", &[lines[0], lines[1], "no baseline", "a program of your own"]);

        let found = &sandbox.json("report run")["params"];
        let verdicts = [0, 1, 2].map(|rank| format!("{} {}", found[rank]["name"], found[rank]["influence"]));
        assert!(
            verdicts.contains(&r#""aim" "matters""#.into()) && verdicts[2] == r#""idle" "no-difference""#,
            "{found}"
        );
    }
}

#[test]
fn a_run_has_a_report_while_it_goes_and_after_it_is_stopped() {
    // The worker hangs at its nth game: within the first generation, or well after it.
    for (games, words) in [(6, "No generation has ended yet"), (200, "Mean score")] {
        let sandbox = Sandbox::with_bowl(&format!("n=$((n + 1)); [ $n = {games} ] && touch hung && sleep 100"));
        let mut run = sandbox.spawn("--config bot.toml --out run --games 1000 --jobs 1");
        wait_until(|| sandbox.path("hung").exists() && sandbox.path("run").exists());
        sandbox.stdout("report run");
        sandbox.page("run/report.html", &["Not known yet", "tune resume run"]);
        signal(run.id(), Signal::SIGINT);
        run.wait().unwrap();
        sandbox.stdout("report run");
        sandbox.page("run/report.html", &["Not known yet", words]);
    }
}

#[test]
fn a_run_whose_bot_broke_shows_why() {
    let sandbox = Sandbox::with_command("[ -d run ] && echo out of cheese >&2 && exit 3; echo 1", BOWL_PARAMS);
    sandbox.refuses("--config bot.toml --out run --games 100", &["nearly every game fails"]);
    sandbox.stdout("report run");
    sandbox.page("run/report.html", &["nearly every game failed", "out of cheese"]);
}

#[test]
fn scores_of_any_size_give_a_sound_page() {
    for score in
        ["0", "5", "${x}e90", "-${x}e-200", "100000000000000$((x % 2))", "1e$((x - 50))", "0.$((seed % 2 * 5))"]
    {
        let sandbox = Sandbox::with_worker("x y", score, BOWL_PARAMS);
        sandbox.stdout("--config bot.toml --out run --games 400");
        assert!(sandbox.page("run/report.html", &["Share of games"]).len() < 30_000, "{score}");
    }
}

#[test]
fn users_text_stays_text() {
    let sandbox = Sandbox::with_markup();
    assert!(!sandbox.read("run/report.html").contains("<img"));
    let text = sandbox.page("run/report.html", &["Failed games"]);
    let escaped = "&lt;img src=x onerror=alert(1)&gt;";
    for place in ["a", "b", "# ", "fixed = ", "| "] {
        assert!(text.contains(&format!("{place}&lt;&#x2f;script&gt;&lt;&#x2f;pre&gt;{escaped}")), "{place}: {text}");
    }
}

#[test]
fn a_run_whose_maps_changed_or_went_has_a_report_without_a_replay() {
    let map = |middle: &str| format!("7 5\n#######\n#1    #\n#{middle}#\n#    2#\n#######\n");
    let sandbox = Sandbox::new();
    sandbox.write("a.txt", map("     ")).write("bot.toml", MATCH.replace("width = 12\nheight = 12", "maps = 'a.txt'"));
    sandbox.stdout("--config bot.toml --out run");
    sandbox.page("run/report.html", &["logistic Elo", "each of the 2 seats", "by seat"]);
    sandbox.write("a.txt", map("  #  ")).stdout("report run");
    sandbox.page("run/report.html", &["logistic Elo", "There is no replay: the game has changed"]);
    fs::remove_file(sandbox.path("a.txt")).unwrap();
    sandbox.stdout("report run");
    sandbox.page("run/report.html", &["There is no replay: the config no longer loads"]);
}

#[test]
fn a_page_that_cannot_be_written_does_not_cost_the_result() {
    let sandbox = Sandbox::with_run(SOLO);
    fs::remove_file(sandbox.path("run/report.html")).unwrap();
    fs::create_dir(sandbox.path("run/report.html")).unwrap();
    assert!(sandbox.json("resume run")["score"]["mean"].is_number());
    sandbox.refuses("report run", &["cannot write", "report.html"]);
}

#[test]
fn a_replay_scores_what_the_same_game_scores_in_evaluation() {
    let sandbox = Sandbox::new();
    for (simulator, _) in tune::sim::BUILT_IN {
        sandbox.write("bot.toml", format!("[bot]\nsimulator = '{simulator}'"));
        let replay = sandbox.json("replay --config bot.toml --game-seed 7 --out game.html");
        assert_eq!(replay["score"], sandbox.json("eval --config bot.toml --game-seed 7")["mean"], "{simulator}");
        if let Value::Array(seats) = &replay["seats"] {
            let mean = seats.iter().filter_map(Value::as_f64).sum::<f64>() / seats.len() as f64;
            assert_eq!(replay["score"], mean);
        }
        sandbox.page("game.html", &["The game with seed 7"]);
        assert!(sandbox.read("game.html").len() < 2_000_000, "{simulator}");
    }
}

#[test]
fn a_gif_shows_both_games_at_the_pace_asked_for() {
    let sandbox = Sandbox::with_run(SOLO);
    let frames = |options: &str| {
        let replay = "replay --config bot.toml --genome run --beside --size 150 --ticks 20..80 --out game.GIF";
        assert!(sandbox.json(&format!("{replay} {options}"))["beside"].is_number());
        let decoder = gif::Decoder::new(fs::File::open(sandbox.path("game.GIF")).unwrap()).unwrap();
        assert!(decoder.width() > 300);
        decoder.into_iter().map(Result::unwrap).count() as f64
    };
    let (usual, quick) = (frames(""), frames("--speed 2"));
    assert!(usual > 10.0 && (usual / 2.0 - quick).abs() <= 1.0, "{usual} and {quick} frames");
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let sandbox = Sandbox::with_bowl("");
    sandbox.refuses("replay --config bot.toml --out game.html", &["a program of your own"]);
    sandbox.write("bot.toml", SOLO);
    sandbox.refuses("replay --config bot.toml --out game.mp4", &[".html or .gif"]);
    sandbox.refuses("replay --config bot.toml --out game.html --speed 2", &["for a GIF"]);
    sandbox.refuses("replay --config bot.toml --out game.gif --speed 0", &["0.01"]);
    sandbox.refuses("replay --config bot.toml --out game.gif --ticks 9..3", &["FROM comes after TO"]);
    sandbox.refuses("report nowhere", &["nowhere"]);
}
