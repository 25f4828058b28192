//! Speed of the ants simulator.

pub fn run(_peer: Option<&std::path::Path>) -> anyhow::Result<()> {
    anyhow::bail!("the ants simulator is not built yet")
}
