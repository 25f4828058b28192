//! Heat: how far mutation reaches, falling as the run goes on.

pub struct Heat {
    pub first: f64,
    pub last: f64,
    /// A factor for each generation. Without one, heat falls geometrically with the budget that is spent.
    pub cooling: Option<f64>,
}

impl Heat {
    pub fn at(&self, generation: u64, spent: f64) -> f64 {
        let spent = spent.clamp(0.0, 1.0);
        match self.cooling {
            Some(factor) => (self.first * libm::pow(factor, generation as f64)).max(self.last),
            // No constant factor leads to zero.
            None if self.last == 0.0 => self.first * (1.0 - spent),
            None => self.first * libm::pow(self.last / self.first, spent),
        }
    }
}
