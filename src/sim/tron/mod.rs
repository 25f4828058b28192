use anyhow::{Result, bail};

use super::{Options, Simulator};

pub fn open(_options: &Options) -> Result<Box<dyn Simulator>> {
    bail!("the tron simulator is not built yet")
}
