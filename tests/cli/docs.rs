//! The manual: its commands run, and its links lead somewhere.

use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;
use tune::sim::find_files;

use crate::sandbox::Sandbox;

fn pages() -> Vec<(PathBuf, String)> {
    let find = |pattern| find_files(Path::new(env!("CARGO_MANIFEST_DIR")), pattern).unwrap();
    let paths = ["README.md", "docs/**/*.md"].into_iter().flat_map(find);
    paths.map(|path| (path.clone(), tune::text::read(&path).unwrap())).collect()
}

/// The line with its budget cut down, so that the whole manual runs in minutes.
fn shortened(line: &str) -> String {
    let budget = Regex::new(r" --(games|generations|time|validation-games) \S+").unwrap();
    for (command, small) in [
        ("tune --config", "tune --generations 2 --validation-games 4 --config"),
        ("tune resume", "tune resume --generations 3"),
        ("tune eval", "tune eval --games 4"),
    ] {
        if line.contains(command) && !line.contains("--game-seed") && !line.contains("--save") {
            return budget.replace_all(line, "").replace(command, small);
        }
    }
    line.to_owned()
}

#[test]
#[ignore = "needs python3 and a C++ compiler"]
fn every_sh_block_runs() {
    let block = Regex::new("(?s)```sh\n(.*?)```").unwrap();
    let folder = Path::new(env!("CARGO_BIN_EXE_tune")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    for (page, text) in pages() {
        let script: String = block.captures_iter(&text).map(|block| block[1].replace("\\\n", " ")).collect();
        // Installing and testing are what CI itself does.
        let lines: Vec<String> = script.lines().filter(|line| !line.starts_with("cargo ")).map(shortened).collect();
        let sandbox = Sandbox::new();
        sandbox.copy("configs").copy("examples");
        let mut shell = Command::new("sh");
        shell.args(["-exc", &lines.join("\n")]).env("PATH", &path).env_remove("GITHUB_STEP_SUMMARY");
        let output = shell.current_dir(sandbox.path("")).output().unwrap();
        assert!(output.status.success(), "{}:\n{}", page.display(), String::from_utf8_lossy(&output.stderr));
    }
}

#[test]
fn every_link_leads_somewhere() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    for (page, text) in pages() {
        for link in link.captures_iter(&text) {
            let target = if link[1].is_empty() { page.clone() } else { page.with_file_name(&link[1]) };
            assert!(target.exists(), "{}: {}", page.display(), &link[0]);
            let Some(anchor) = link.get(2) else { continue };
            let slug = |heading: &str| {
                let kept = heading
                    .trim_start_matches('#')
                    .trim()
                    .replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
                kept.to_lowercase().replace(' ', "-")
            };
            let target = tune::text::read(&target).unwrap();
            let mut headings = target.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|heading| slug(heading) == anchor.as_str()), "{}: {}", page.display(), &link[0]);
        }
    }
}
