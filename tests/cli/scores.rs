//! Where a score is found in a program's output.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::sandbox::Sandbox;

fn printing(format: &str, stdout: impl AsRef<[u8]>, stderr: &str) -> Sandbox {
    let sandbox = Sandbox::with_command("cat out; cat err >&2", &format!("score = {format}\n[params]\nx = 1"));
    sandbox.write("out", stdout).write("err", stderr);
    sandbox
}

const ONE_GAME: &str = "eval --config bot.toml --games 1";

#[test]
fn scores_are_read_exactly() {
    let fastchess = "Games: 2, Wins: 2, Losses: 0, Draws: 0, Points: 2.0\nGames: 10, Wins: 1, Losses: 3, Draws: 6, Points: 4.0 (40.00 %)\nPtnml(0-2): [0, 2, 3, 0, 0]\n";
    for (format, stdout, stderr, score) in [
        ("'last-line'", "-7.5e-05\n", "", -7.5e-05),
        ("'last-line'", "1\n888.33", "2\n", 888.33),
        ("'last-line'", "\u{feff} 1E+3 \r\n\r\n\n", "", 1000.0),
        ("{ pattern = 'cost: (\\S+)$' }", "cost: 1\r\ncost: 2\r\nbye\r\n", "cost: 3\n", 2.0),
        ("{ pattern = '[0-9]+', stream = 'stderr' }", "1\n", "2 and 3\n", 3.0),
        ("'atcoder'", "0 1 2\n", "Score = 5\nScore = 1234567890123\nbye\n", 1234567890123.0),
        ("'atcoder'", "Score = 77\n", "", 77.0),
        ("'codingame'", "WARNING: no logger\n512\nseed=3\n", "", 512.0),
        (
            "'cutechess'",
            "Score of a 1 vs b-2: 1 - 0 - 0  [1.000] 1\nScore of a 1 vs b-2: 2 - 1 - 1  [0.625] 4\nFinished match\n",
            "",
            0.625,
        ),
        ("'cutechess'", fastchess, "", 0.4),
        ("'wld'", "W\r\n", "", 1.0),
        ("'wld'", "thinking\nd\n", "", 0.5),
        ("'wld'", "L", "", 0.0),
    ] {
        assert_eq!(printing(format, stdout, stderr).json(ONE_GAME)["mean"], score, "{stdout:?}");
    }
}

#[test]
fn what_is_no_score_is_a_failure_that_shows_the_line() {
    for (format, stdout, cause) in [
        ("'last-line'", "7,5\n", "`7,5` is not a number"),
        ("'last-line'", "7 5\n", "`7 5` is not a number"),
        ("'last-line'", "1e999\n", "not finite"),
        ("'last-line'", "1e200\n", "beyond the limit"),
        ("{ pattern = 'cost (.*)' }", "price 3\n", "no line matches"),
        ("'atcoder'", "Score = 0\n", "invalid answer"),
        ("'codingame'", "-1\n", "failed"),
        ("'cutechess'", "Score of a vs b: 0 - 0 - 0  [nan] 0\n", "no game played"),
        ("'wld'", "Error\n", "not W, L or D"),
    ] {
        printing(format, stdout, "").refuses(ONE_GAME, &[cause]);
    }
}

#[test]
fn any_output_is_a_score_or_a_failure() {
    let pieces: [&[u8]; 14] = [
        b"Score",
        b" = ",
        b" of a vs b: ",
        b"1",
        b"0",
        b" - ",
        b"-",
        b"\n",
        b"\r",
        b"\xff\0",
        b"\x1b[2J",
        b"W",
        b"99999999999999999999",
        b" ",
    ];
    let mut rng = tune::rng::stream(1_u64, "output", &[]);
    for format in ["'last-line'", "'atcoder'", "'codingame'", "'cutechess'", "'wld'", "{ pattern = '=(.*)' }"] {
        let sandbox = Sandbox::with_command("cat", &format!("score = {format}\ninputs = 'outputs'\n[params]\nx = 1"));
        for file in 0..40 {
            let output: Vec<u8> =
                (0..rng.random_range(0..12)).flat_map(|_| *pieces.choose(&mut rng).unwrap()).copied().collect();
            sandbox.write(&format!("outputs/{file}"), output);
        }
        let output = sandbox.command("eval --config bot.toml").output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() || message.contains("every game failed"), "{message}");
        assert!(!message.contains('\x1b'));
    }
}
