//! Speed of the robocode simulator.

pub fn run(_peer: Option<&std::path::Path>) -> anyhow::Result<()> {
    anyhow::bail!("the robocode simulator is not built yet")
}
