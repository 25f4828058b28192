//! Digests that tell whether the game, or the bot's program, is still the same.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::eval::program::{Mode, Program, Template};
use crate::eval::{Bot, Matchup, Opponent, Rules};

/// Of a large input only the beginning is read.
const INPUT_BYTES: u64 = 1 << 20;
const PROGRAM_BYTES: u64 = 256 << 20;

pub fn note_program(rules: &mut Rules, program: &Program) -> Result<()> {
    rules.set("bot.score", &program.score);
    let mut digest = 0;
    for input in &program.inputs {
        let mut bytes =
            beginning(&program.folder.join(input), INPUT_BYTES).with_context(|| format!("cannot read {input}"))?;
        // A checkout with other line ends holds the same games.
        bytes.retain(|&byte| byte != b'\r');
        digest = xxh3_64_with_seed(&bytes, digest);
    }
    if !program.inputs.is_empty() {
        rules.set("bot.inputs", format!("{} files with the digest {digest:016x}", program.inputs.len()));
    }
    Ok(())
}

pub fn note_matchup(rules: &mut Rules, matchup: &Matchup) {
    let describe = |opponent: &Opponent| {
        let digest = |genome| xxh3_64_with_seed(&serde_json::to_vec(genome).unwrap_or_default(), 0) as u32;
        match opponent {
            Opponent::Genome(genome) => format!("genome {:08x}", digest(genome)),
            Opponent::Champion(genome) => format!("champions from {:08x}", digest(genome)),
            Opponent::BuiltIn(name) => name.clone(),
            Opponent::Command(words) => {
                words.iter().map(|word| word.literal().unwrap_or_else(|| "{}".to_owned())).collect::<Vec<_>>().join(" ")
            }
        }
    };
    rules.set("match.seats", matchup.seats);
    rules
        .set("match.opponents", format!("[{}]", matchup.opponents.iter().map(describe).collect::<Vec<_>>().join(", ")));
}

/// A digest of each file that an own bot's command lines name: programs and scripts.
pub fn program_files(bot: &Bot) -> BTreeMap<String, String> {
    let Some(program) = bot.program() else { return BTreeMap::new() };
    let mut lines = vec![&program.player];
    lines.extend(bot.matchup.iter().flat_map(|matchup| &matchup.opponents).filter_map(|opponent| match opponent {
        Opponent::Command(words) => Some(words),
        _ => None,
    }));
    let (Mode::Command { words, .. } | Mode::Worker { words, .. }) = &program.mode;
    lines.push(words);
    let on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect::<Vec<_>>();
    let mut files = BTreeMap::new();
    for (place, word) in lines.into_iter().flat_map(|words| words.iter().map(Template::literal).enumerate()) {
        // The name may stand within a word, as in `cmd=./engine`.
        for name in word.iter().flat_map(|word| word.split([' ', '=']).chain([word.as_str()])) {
            let folders = [&program.folder].into_iter().chain(on_path.iter().filter(|_| place == 0));
            let path = folders.map(|folder| folder.join(name)).find(|path| path.is_file());
            if let Some(bytes) = path.and_then(|path| beginning(&path, PROGRAM_BYTES).ok()) {
                files.insert(name.to_owned(), format!("{:016x}", xxh3_64_with_seed(&bytes, 0)));
            }
        }
    }
    files
}

fn beginning(path: &Path, length: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}
