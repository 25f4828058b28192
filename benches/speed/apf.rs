//! Speed of the apf simulator.

pub fn run(_peer: Option<&std::path::Path>) -> anyhow::Result<()> {
    anyhow::bail!("the apf simulator is not built yet")
}
