//! `tune export`: its formats, compiled and run, and `--into`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::sandbox::Sandbox;

const FLOATS: [f64; 5] = [0.30000000000000004, -1e-7, 5e-324, 1.7976931348623157e308, 3.0];
const INTS: [i64; 3] = [-3, 5_000_000_000, i64::MIN];
const TEXT: &str = "it's \"\\u0022\" ??/ $é1😀";

const CONFIG: &str = r#"[bot]
command = ["sh", "-c", "echo $TUNE_GREED"]
[params]
greed = { min = 0, max = 1, start = 0.5 }
depth = { type = "int", min = 1, max = 8, start = 3, flag = "--depth=" }
off = { min = 0, max = 1, start = 1, when = "depth > 9" }
style = "it's safe"
"#;

/// Runs a shell line that must succeed, and gives its output.
fn shell(sandbox: &Sandbox, line: &str) -> String {
    let output = Command::new("sh").args(["-c", line]).current_dir(sandbox.path("")).output().unwrap();
    assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Exports awkward names and values into `source` at `@`, and runs it. It must print the floats' bits, the integers,
/// the switch and the text's bytes. Then the same must hold for plain values that `--into` has rewritten.
fn round_trip(format: &str, file: &str, source: &str, build_and_run: &str) {
    let sandbox = Sandbox::new();
    let genome = |[a, b, c, d, e]: [f64; 5], [i, j, k]: [i64; 3], switch: bool, text: &str| {
        let floats = format!("'a.b' = {a:?}\na_b = {b:?}\n2opt = {c:?}\n'w[0][1]' = {d:?}\neof = {e:?}");
        format!("{floats}\ni = {i}\nj = {j}\nk = {k}\n'use book' = {switch}\nclass = {}", toml::Value::from(text))
    };
    sandbox.write("new.toml", genome(FLOATS, INTS, true, TEXT));
    sandbox.write("old.toml", genome([1.0; 5], [1, 1 << 40, 1 << 40], false, "old"));
    let source = source.replace("FLOATS", "A_B_2, A_B, PARAM_2OPT, W_0_1, EOF_2");
    let numbers = FLOATS.map(|float| float.to_bits() as i64).into_iter().chain(INTS).chain([1]);
    let expected: Vec<String> = numbers.chain(TEXT.bytes().map(i64::from)).map(|number| number.to_string()).collect();
    for exported in ["new.toml", "old.toml"] {
        sandbox.write(file, source.replace('@', &sandbox.stdout(&format!("export {exported} --format {format}"))));
        if exported == "old.toml" {
            sandbox.stdout(&format!("export new.toml --into {file}"));
        }
        assert_eq!(shell(&sandbox, build_and_run).split_whitespace().collect::<Vec<_>>(), expected);
    }
}

#[test]
fn rust_compiles_to_the_exact_values() {
    let main = r#"@fn main() {
        [FLOATS].iter().for_each(|float| println!("{}", float.to_bits() as i64));
        println!("{I} {J} {K} {}", u8::from(USE_BOOK));
        CLASS.bytes().for_each(|byte| println!("{byte}"));
    }"#;
    round_trip("rust", "main.rs", main, "rustc -D warnings main.rs && ./main");
}

#[test]
#[ignore = "needs gcc and g++"]
fn c_and_cpp_compile_to_the_exact_values() {
    let main = r#"#include <stdio.h>
#include <string.h>
@int main(void) {
        double floats[] = {FLOATS};
        long long bits[5];
        memcpy(bits, floats, sizeof bits);
        for (int at = 0; at < 5; at++) printf("%lld ", bits[at]);
        printf("%d %lld %lld %d", I, J, K, USE_BOOK);
        for (const char *at = CLASS; *at; at++) printf(" %d", (unsigned char)*at);
    }"#;
    round_trip("c", "main.c", main, "gcc -std=c99 -Wall -Werror main.c && ./a.out");
    round_trip("c", "main.cpp", main, "g++ -std=c++11 -Wall -Werror main.cpp && ./a.out");
}

#[test]
#[ignore = "needs python3"]
fn python_runs_with_the_exact_values() {
    let main =
        "import struct\n@print(*struct.unpack('5q', struct.pack('5d', FLOATS)), I, J, K, +USE_BOOK, *CLASS.encode())";
    round_trip("python", "main.py", main, "python3 main.py");
}

#[test]
#[ignore = "needs javac"]
fn java_compiles_to_the_exact_values() {
    let main = r#"package bot; import static bot.Tuned.*;
    @class Main { public static void main(String[] words) throws Exception {
        for (double value : new double[] {FLOATS}) System.out.println(Double.doubleToLongBits(value));
        System.out.println(I + " " + J + " " + K + " " + (USE_BOOK ? 1 : 0));
        for (byte value : CLASS.getBytes("UTF-8")) System.out.println(value & 255);
    } }"#;
    round_trip("java", "Main.java", main, "javac -encoding ascii -d . Main.java && java bot.Main");
}

#[test]
fn a_run_exports_its_answer_in_every_plain_format() {
    let sandbox = Sandbox::new();
    let params = sandbox.write("bot.toml", CONFIG).json("--config bot.toml --games 200 --out run")["params"].take();
    let (greed, depth, off) = (params["greed"].as_f64().unwrap(), &params["depth"], params["off"].as_f64().unwrap());
    assert_eq!(sandbox.json("export run/checkpoint.json"), params);
    assert_eq!(toml::from_str::<serde_json::Value>(&sandbox.stdout("export run")).unwrap(), params);
    let export = |format: &str| sandbox.stdout(&format!("export run --format {format}"));
    assert_eq!(export("openbench"), format!("greed, {greed:?}\ndepth, {depth}\noff, {off:?}\nstyle, it's safe\n"));
    let arguments = shell(&sandbox, &format!("printf '[%s]' {}", export("args")));
    assert_eq!(arguments, format!("[{greed:?}][--depth={depth}][it's safe]"));
    let variables = shell(&sandbox, &format!("{}echo $TUNE_GREED/$TUNE_OFF/$TUNE_STYLE", export("env")));
    assert_eq!(variables, format!("{greed:?}//it's safe\n"));
}

#[test]
fn a_run_exports_while_it_goes_and_after_it_is_killed() {
    let sandbox = Sandbox::new();
    let mut run = sandbox.write("bot.toml", CONFIG).command("--config bot.toml --time 60s --out run --jobs 1");
    let mut run = run.stderr(Stdio::null()).spawn().unwrap();
    let exported = (0..1000).any(|_| {
        std::thread::sleep(Duration::from_millis(20));
        sandbox.command("export run").output().unwrap().stdout.starts_with(b"greed = ")
    });
    let was_going = run.try_wait().unwrap().is_none();
    run.kill().and_then(|()| run.wait()).unwrap();
    assert!(exported && was_going && sandbox.stdout("export run --format python").starts_with("GREED = "));
}

#[test]
fn into_keeps_links_modes_and_foreign_bytes() {
    let sandbox = Sandbox::new();
    sandbox.write("best.toml", "greed = 0.25\ndepth = 5").write("depth.h", "#define DEPTH 3\n");
    sandbox.write("real/bot.cpp", b"\xef\xbb\xbf// caf\xe9\r\nconst float GREED = 1.5f;\r\n");
    fs::set_permissions(sandbox.path("real/bot.cpp"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink("real/bot.cpp", sandbox.path("bot.cpp")).unwrap();
    let report = sandbox.stdout("export best.toml --into bot.cpp --into depth.h");
    assert_eq!(report, "bot.cpp:2: greed 1.5f -> 0.25f\ndepth.h:1: depth 3 -> 5\n");
    assert_eq!(fs::read(sandbox.path("bot.cpp")).unwrap(), b"\xef\xbb\xbf// caf\xe9\r\nconst float GREED = 0.25f;\r\n");
    assert_eq!(sandbox.read("depth.h"), "#define DEPTH 5\n");
    assert!(sandbox.path("bot.cpp").is_symlink() && fs::read_dir(sandbox.path("real")).unwrap().count() == 1);
    assert_eq!(sandbox.path("bot.cpp").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

#[test]
fn into_changes_nothing_when_it_refuses() {
    let sandbox = Sandbox::new();
    let source = "GREED = 1.0\nDEPTH = 1\nDEPTH = 2\n";
    sandbox.write("best.toml", "greed = 0.25\ndepth = 5\nfear = 1").write("bot", source);
    sandbox.refuses("export best.toml --into bot", &["cannot tell the language"]);
    let causes = ["`DEPTH` is ambiguous", "bot:2, bot:3", "`FEAR` is missing"];
    sandbox.refuses("export best.toml --into bot --format python", &causes);
    fs::set_permissions(sandbox.path("bot"), PermissionsExt::from_mode(0o444)).unwrap();
    sandbox.write("best.toml", "greed = 0.25").refuses("export best.toml --into bot --format python", &["read-only"]);
    assert_eq!(sandbox.read("bot"), source);
    sandbox.write("wide.py", b"\xff\xfeG\0").refuses("export best.toml --into wide.py", &["UTF-16"]);
}
