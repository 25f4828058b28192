//! Speed of the snake simulator.

pub fn run(_peer: Option<&std::path::Path>) -> anyhow::Result<()> {
    anyhow::bail!("the snake simulator is not built yet")
}
