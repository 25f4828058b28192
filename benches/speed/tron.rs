//! Speed of the tron simulator.

pub fn run(_peer: Option<&std::path::Path>) -> anyhow::Result<()> {
    anyhow::bail!("the tron simulator is not built yet")
}
