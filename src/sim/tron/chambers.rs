//! How much of an area a cycle can use, given that it cannot come back through a one-cell door.
//!
//! This is Hopcroft and Tarjan's depth-first search for cut vertices, made short: only a [neck](Cells::necks) can be a
//! door, so each room between necks is flooded at once and counts as one vertex.

use fearless_simd::Simd;

use super::cells::{Cells, totals};

/// After this many rooms and necks the rest of an area is taken to have no doors, which bounds the time in a maze.
const MAX_PIECES: usize = 128;

/// A chain of chambers: its steps, its edges and whether it leads to the front, in one number that ranks it.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord)]
pub struct Route(u64);

impl Route {
    /// Without a front, no path is longer than this.
    pub fn steps(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn edges(self) -> u32 {
        self.0 as u32 >> 1
    }

    fn is_contested(self) -> bool {
        self.0 & 1 == 1
    }

    fn after(self, steps: u32, edges: u32, contested: bool) -> Self {
        Self((self.0 + (u64::from(steps) << 32 | u64::from(edges) << 1)) | u64::from(contested))
    }
}

/// Cells that no door divides, or those found so far.
#[derive(Clone, Copy, Default)]
struct Chamber {
    /// By checkerboard colour.
    cells: [u32; 2],
    edges: u32,
    /// Its cells that border on the enemy's.
    front: u32,
    /// The best routes onward: through a door of either colour to no front, and through any door to the front.
    exits: [Route; 3],
}

impl Chamber {
    #[inline(always)]
    fn merge(&mut self, other: &Self) {
        self.cells = [self.cells[0] + other.cells[0], self.cells[1] + other.cells[1]];
        self.edges += other.edges;
        self.front += other.front;
        for kind in 0..3 {
            self.exits[kind] = self.exits[kind].max(other.exits[kind]);
        }
    }

    #[inline(always)]
    fn add_exit(&mut self, door_colour: usize, route: Route) {
        let best = &mut self.exits[if route.is_contested() { 2 } else { door_colour }];
        *best = route.max(*best);
    }

    /// The best route for a cycle that comes in from a cell of this colour. Its steps alternate in colour.
    #[inline(always)]
    fn route(&self, from: usize) -> Route {
        let (same, other) = (self.cells[from], self.cells[1 - from]);
        let (even, odd) = (2 * same.min(other), (2 * (same + 1).min(other)).saturating_sub(1));
        let filled = self.exits[from].after(even, 0, false).max(self.exits[1 - from].after(odd, 0, false));
        // Whoever leaves for the front has no time to fill this chamber first.
        filled.after(0, self.edges, self.front > 0).max(self.exits[2].after(1, 0, false))
    }
}

/// A room or a neck on the search's path.
#[derive(Clone)]
struct Visit<S: Simd, const N: usize> {
    /// The cells that were visited before it.
    earlier: Cells<S, N>,
    /// Its neighbours, and those of what was merged into it.
    touched: Cells<S, N>,
    /// Its colour, if it is a neck.
    neck: Option<usize>,
    chamber: Chamber,
}

pub struct Explorer<S: Simd, const N: usize> {
    /// The cells of colour 1.
    dark: Cells<S, N>,
    /// A stack that is changed in place: pushing and popping such large items took half of the time.
    path: Vec<Visit<S, N>>,
}

impl<S: Simd, const N: usize> Explorer<S, N> {
    pub fn new(dark: Cells<S, N>) -> Self {
        let unused = Visit { earlier: dark, touched: dark, neck: None, chamber: Chamber::default() };
        Self { dark, path: vec![unused; MAX_PIECES + 1] }
    }

    /// The best route from `head` through `area`. `front` is what the enemy holds or borders on.
    #[inline(always)]
    pub fn best_route(&mut self, head: Cells<S, N>, area: Cells<S, N>, free: Cells<S, N>, front: Cells<S, N>) -> Route {
        let (dark, path) = (self.dark, &mut self.path[..]);
        let (whole, mut unseen) = (area | head, area);
        let (mut rooms, mut pieces, mut top) = (area - whole.necks(), 0, 0);
        let neck = Some(usize::from((head & dark).any()));
        let mut touched = head.grown();
        path[0] = Visit { earlier: Cells::none(head.simd()), touched, neck, chamber: Chamber::default() };
        loop {
            if let Some(door) = (touched & unseen).first() {
                (pieces, top) = (pieces + 1, top + 1);
                if pieces == MAX_PIECES {
                    rooms = unseen;
                }
                let is_room = (door & rooms).any();
                let piece = if is_room { door.flood(rooms) } else { door };
                let cells = totals((piece - dark).counts(), (piece & dark).counts());
                let [edges, front] = totals(piece.edge_counts(free), (piece & front).counts());
                let chamber = Chamber { cells, edges, front, exits: Default::default() };
                touched = piece.grown();
                let neck = (!is_room).then_some(cells[1] as usize);
                path[top] = Visit { earlier: whole - unseen, touched, neck, chamber };
                unseen = unseen - piece;
            } else if let [.., parent, child] = &mut path[..=top] {
                match parent.neck {
                    Some(colour) if !(touched & parent.earlier).any() => {
                        parent.chamber.add_exit(colour, child.chamber.route(colour));
                    }
                    _ => parent.chamber.merge(&child.chamber),
                }
                touched = touched | parent.touched;
                parent.touched = touched;
                top -= 1;
            } else {
                let [light, dark, contested] = path[0].chamber.exits;
                return light.max(dark).max(contested);
            }
        }
    }
}
