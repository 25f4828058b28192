//! Who holds which part of the board.

use fearless_simd::{Level, Simd, dispatch};

use super::cells::{Cells, totals};
use super::chambers::{Explorer, Route};
use super::grid::{Cell, Grid, LANES};
use crate::sim::simd;

/// The cells that a player reaches strictly first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Territory {
    pub cells: u32,
    /// The sum of those cells' free neighbours.
    pub edges: u32,
    /// The part that can be used; empty unless chambers were asked for.
    pub route: Route,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Survey {
    pub sides: [Territory; 2],
    /// The steps from head to head through free cells; `None` once the players are walled apart.
    pub distance: Option<u32>,
}

/// Measures positions on maps of one size. It hides the vector width and the map's size from the searches.
pub trait Surveyor {
    fn survey(&mut self, free: &Grid, heads: [Cell; 2], chambers: bool) -> Survey;

    /// A bound on the moves that a cycle has left if nobody gets in its way.
    fn space(&mut self, free: &Grid, head: Cell) -> u32;

    /// The survey without chambers.
    fn territories(&mut self, free: &Grid, heads: [Cell; 2]) -> Survey {
        self.survey(free, heads, false)
    }
}

pub fn surveyor(map: &Grid) -> Box<dyn Surveyor> {
    surveyor_at(simd::level(), map)
}

fn surveyor_at(level: Level, map: &Grid) -> Box<dyn Surveyor> {
    let dark = Grid::new(map.width, map.height, |cell| cell.colour() == 1);
    dispatch!(level, simd => match map.words().len() / LANES {
        1 => Bitboards::<_, 1>::boxed(simd, &dark),
        2 => Bitboards::<_, 2>::boxed(simd, &dark),
        8 => Bitboards::<_, 8>::boxed(simd, &dark),
        _ => Bitboards::<_, 32>::boxed(simd, &dark),
    })
}

struct Bitboards<S: Simd, const N: usize> {
    simd: S,
    explorer: Explorer<S, N>,
}

impl<S: Simd, const N: usize> Bitboards<S, N> {
    fn boxed(simd: S, dark: &Grid) -> Box<dyn Surveyor> {
        Box::new(Self { simd, explorer: Explorer::new(Cells::load(simd, dark)) })
    }

    #[inline(never)]
    fn route(&mut self, grid: &Grid, head: Cell, area: &Cells<S, N>, front: &Cells<S, N>) -> Route {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (head, free) = (Cells::single(self.simd, grid, head), Cells::load(self.simd, grid));
                self.explorer.best_route(head, *area, free, *front)
            },
        )
    }

    #[inline(always)]
    fn divide(&mut self, grid: &Grid, heads: [Cell; 2], chambers: bool) -> Survey {
        let free = Cells::load(self.simd, grid);
        let mut first = Cells::single(self.simd, grid, heads[0]).grown() & free;
        let mut second = Cells::single(self.simd, grid, heads[1]).grown() & free;
        let mut unclaimed = free - first - second;
        let mut rounds_apart = 0;
        // Both spread a step at a time. A cell that they reach together goes to both, and later to neither.
        let met = loop {
            let (near_first, near_second) = (first.grown(), second.grown());
            let met = (near_first & second).any();
            let claimed = (near_first | near_second) & unclaimed;
            if !claimed.any() {
                break met;
            }
            rounds_apart += u32::from(!met);
            (first, second) = (first | near_first & unclaimed, second | near_second & unclaimed);
            unclaimed = unclaimed - claimed;
        };
        let odd = u32::from(heads[0].colour() != heads[1].colour());
        let mut survey = Survey { sides: Default::default(), distance: met.then_some(2 + 2 * rounds_apart + odd) };
        for (seat, own, other) in [(0, &first, &second), (1, &second, &first)] {
            let area = *own - *other;
            let [cells, edges] = totals(area.counts(), area.edge_counts(free));
            let route = if chambers { self.route(grid, heads[seat], &area, &other.grown()) } else { Route::default() };
            survey.sides[seat] = Territory { cells, edges, route };
        }
        survey
    }
}

impl<S: Simd, const N: usize> Surveyor for Bitboards<S, N> {
    fn survey(&mut self, free: &Grid, heads: [Cell; 2], chambers: bool) -> Survey {
        self.simd.vectorize(
            #[inline(always)]
            || self.divide(free, heads, chambers),
        )
    }

    fn space(&mut self, free: &Grid, head: Cell) -> u32 {
        self.route(free, head, &Cells::load(self.simd, free), &Cells::none(self.simd)).steps()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use rand::RngExt;

    use super::*;
    use crate::rng::{Rng, stream};
    use crate::sim::tron::fixed::longest_path;
    use crate::sim::tron::{Board, Direction};

    fn random_board(width: usize, height: usize, rng: &mut Rng) -> Board {
        let mut free = Grid::new(width, height, |_| true);
        let walls = rng.random_range(0.0..0.45);
        free.all_cells().for_each(|cell| free.set(cell, !rng.random_bool(walls)));
        let columns = [0..width / 2, width / 2..width];
        let heads = columns.map(|columns| Cell::new(rng.random_range(columns), rng.random_range(0..height)));
        heads.iter().for_each(|&head| free.set(head, false));
        Board { free, heads }
    }

    /// The steps to each free cell, by plain breadth-first search.
    fn steps_from(free: &Grid, head: Cell) -> impl Fn(Cell) -> u32 {
        let index = |cell: Cell| usize::from(cell.y) * free.width + usize::from(cell.x);
        let mut steps = vec![u32::MAX; free.width * free.height];
        let mut queue = VecDeque::from([(head, 0)]);
        while let Some((cell, so_far)) = queue.pop_front() {
            for next in free.ways(cell, Direction::North).map(|way| cell.step(way)) {
                if steps[index(next)] == u32::MAX {
                    steps[index(next)] = so_far + 1;
                    queue.push_back((next, so_far + 1));
                }
            }
        }
        move |cell| steps[index(cell)]
    }

    #[test]
    fn territories_agree_with_breadth_first_search_at_every_size() {
        let rng = &mut stream(1u32, "test", &[]);
        for (width, height) in [(2, 1), (5, 5), (32, 16), (9, 17), (32, 32), (33, 3), (64, 64), (128, 128)].repeat(20) {
            let Board { free, heads } = random_board(width, height, rng);
            let survey = surveyor(&free).survey(&free, heads, true);
            assert_eq!(survey, surveyor_at(Level::baseline(), &free).survey(&free, heads, true));
            let steps = heads.map(|head| steps_from(&free, head));
            for (seat, side) in survey.sides.iter().enumerate() {
                let own = || free.all_cells().filter(|&cell| steps[seat](cell) < steps[1 - seat](cell));
                assert_eq!(side.cells as usize, own().count());
                assert_eq!(side.edges as usize, own().map(|cell| free.degree(cell)).sum::<usize>());
                assert!(side.route.steps() <= side.cells);
            }
            let through = |cell| steps[0](cell).checked_add(steps[1](cell));
            assert_eq!(survey.distance, free.all_cells().filter_map(through).min());
        }
    }

    #[test]
    fn space_is_never_below_the_longest_path_and_mostly_equals_it() {
        let rng = &mut stream(2u32, "test", &[]);
        let mut exact = 0;
        for _ in 0..500 {
            let Board { mut free, heads: [head, _] } = random_board(6, 4, rng);
            let space = surveyor(&free).space(&free, head) as usize;
            let longest = longest_path(&mut free, head, usize::MAX) - 1;
            assert!(space >= longest);
            exact += usize::from(space == longest);
        }
        assert!(exact > 350, "{exact}");
    }

    #[test]
    fn only_one_chamber_beyond_a_fork_counts() {
        let steps = |rows: &[&str]| {
            let Board { free, heads } = Board::of(rows);
            surveyor(&free).survey(&free, heads, true).sides[0].route.steps()
        };
        assert_eq!(steps(&["  #1#   ", "        ", "2#######"]), 8);
        // A ring of necks has no door.
        assert_eq!(steps(&["1    ", "## # ", "2#   "]), 9);
        // Beyond the first room lie 12 cells. They add to it, unless the enemy can reach them too.
        assert_eq!(steps(&["   #    #    ", "1       #   2", "   #    #    "]), 19);
        assert_eq!(steps(&["   #             ", "1               2", "   #             "]), 14);
    }
}
