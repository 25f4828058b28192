//! Bots made of shell lines.

use crate::sandbox::Sandbox;

/// Two integers with their best at 70 and 20, and noise that depends on the seed and on them.
pub const BOWL_PARAMS: &str = "[params]
x = { type = 'int', min = 0, max = 100, start = 10 }
y = { type = 'int', min = 0, max = 100, start = 90 }
";
pub const BOWL_SCORE: &str = "$(( (seed + 31 * x + y) % 101 - (x - 70) * (x - 70) - (y - 20) * (y - 20) ))";

impl Sandbox {
    /// `bot.toml` for a command that runs this script, with the seed as `$1`. `rest` goes on with the `[bot]` table.
    pub fn with_command(script: &str, rest: &str) -> Self {
        let sandbox = Self::new();
        sandbox
            .write("bot.sh", script)
            .write("bot.toml", format!("[bot]\ncommand = ['sh', 'bot.sh', '{{seed}}']\n{rest}"));
        sandbox
    }

    /// `bot.toml` for a worker on the bowl, which runs `before` ahead of each answer.
    pub fn with_bowl(before: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("bot.sh", format!("while read seed x y; do\n{before}\necho {BOWL_SCORE}\ndone"));
        let bot = "seed = 1\n[bot]\nworker = ['sh', 'bot.sh']\nrequest = '{seed} {params}'\n";
        sandbox.write("bot.toml", format!("{bot}{BOWL_PARAMS}"));
        sandbox
    }
}
