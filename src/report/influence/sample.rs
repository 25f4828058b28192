//! The history's sample, made ready for fitting.

use crate::run::history::{History, Levels, Table};
use crate::space::Space;

/// The level of a gene whose condition does not hold.
pub const INACTIVE: u8 = Levels::TOP + 1;

/// The sample's tables, with the genes that did not apply marked.
pub fn tables(history: &History, space: &Space) -> Vec<Table> {
    let genes = space.genes();
    let fits = |table: &&Table| table.genomes.len() == table.scores.len() * genes.len();
    let mut tables: Vec<Table> = history.tables().filter(fits).cloned().collect();
    // Neighbours in time then fall into different folds.
    tables.sort_by_key(|table| table.games);
    if space.has_conditions() {
        for genome in tables.iter_mut().flat_map(|table| table.genomes.0.chunks_mut(genes.len())) {
            let positions: Vec<f64> = genome.iter().copied().map(Levels::position).collect();
            let active = space.active(&space.decode(&positions));
            genome.iter_mut().zip(genes).filter(|(_, gene)| !active[gene.param]).for_each(|(at, _)| *at = INACTIVE);
        }
    }
    tables
}

/// Genomes with one figure each, to be compared only within their groups.
pub struct Sample<'a> {
    pub groups: Vec<Group<'a>>,
    /// What a figure of 1 stands for. Figures are scaled so that no power of them overflows.
    pub unit: f64,
}

pub struct Group<'a> {
    /// The games behind each figure.
    pub weight: f64,
    pub genomes: Vec<&'a [u8]>,
    /// Their mean is 0.
    pub figures: Vec<f64>,
}

impl<'a> Sample<'a> {
    pub fn of_scores(tables: &'a [Table]) -> Self {
        Self::new(tables, |table, row| table.scores[row])
    }

    pub fn of_failures(tables: &'a [Table]) -> Self {
        Self::new(tables, |table, row| table.failed.get(row).copied().map(Levels::position))
    }

    fn new(tables: &'a [Table], figure: impl Fn(&Table, usize) -> Option<f64>) -> Self {
        let group = |table: &'a Table| {
            let rows = table.genomes.chunks(table.genomes.len() / table.scores.len()).enumerate();
            let (genomes, mut figures): (Vec<_>, Vec<_>) =
                rows.filter_map(|(row, genome)| Some((genome, figure(table, row)?))).unzip();
            // Measured from the first, equal figures become exactly 0.
            let first = *figures.first().filter(|_| figures.len() > 1)?;
            let mean = figures.iter().map(|figure| figure - first).sum::<f64>() / figures.len() as f64;
            figures.iter_mut().for_each(|figure| *figure = *figure - first - mean);
            Some(Group { weight: table.games_each, genomes, figures })
        };
        let mut groups: Vec<Group> = tables.iter().filter_map(group).collect();
        let unit = groups.iter().flat_map(|group| &group.figures).fold(0.0, |most, figure| figure.abs().max(most));
        if unit > 0.0 {
            groups.iter_mut().flat_map(|group| &mut group.figures).for_each(|figure| *figure /= unit);
        }
        Self { groups, unit }
    }

    /// The number of independent comparisons.
    pub fn comparisons(&self) -> usize {
        self.groups.iter().map(|group| group.figures.len() - 1).sum()
    }

    /// The standard deviation of one game's figure within its group.
    pub fn scatter(&self) -> f64 {
        self.unit * (self.groups.iter().map(Group::squares).sum::<f64>() / self.comparisons().max(1) as f64).sqrt()
    }

    /// The same in the median group, if even the quiet groups come near it. Without noise they differ by far more.
    pub fn steady_noise(&self) -> Option<f64> {
        let variance = |group: &Group| group.squares() / (group.figures.len() - 1) as f64;
        let mut variances: Vec<f64> = self.groups.iter().map(variance).collect();
        variances.sort_by(f64::total_cmp);
        let (quiet, median) = (*variances.get(variances.len() / 10)?, variances[variances.len() / 2]);
        (5.0 * quiet > median).then(|| self.unit * median.sqrt())
    }
}

impl Group<'_> {
    fn squares(&self) -> f64 {
        self.weight * self.figures.iter().map(|figure| figure * figure).sum::<f64>()
    }
}
