use anyhow::{Result, bail};

use super::{Options, Simulator};

pub fn open(_options: &Options) -> Result<Box<dyn Simulator>> {
    bail!("the snake simulator is not built yet")
}
