//! When the head last touched each cell and post, which tells in a few look-ups whether a step would close a loop.

use super::lanes::{Exit, Lanes, ROUND};
use crate::sim::snake::board::{Board, Cell, FOREVER, NEVER, Time};

/// The head's latest visit to a post.
#[derive(Clone, Copy, Default)]
pub struct Touch {
    pub time: Time,
    /// The sum of [`Exit::sweep`] over all steps until then, wrapping.
    pub swept: i32,
}

/// Where the head is, and when.
#[derive(Clone, Copy, Default)]
pub struct Head {
    pub cell: Cell,
    pub touch: Touch,
    /// The exit that it took last.
    pub way: usize,
}

/// What a step overwrote.
pub struct Undo {
    head: Head,
    entered: Time,
    posts: [Touch; 2],
}

/// The snake's track, including the steps that are planned but not yet played.
pub struct Trail<'a> {
    pub lanes: &'a Lanes,
    /// As on the board, except that a visit to the spare cell is put down to the cell that it replaces.
    pub entered: Vec<Time>,
    pub posts: Vec<Touch>,
    pub head: Head,
}

impl<'a> Trail<'a> {
    /// The starting body must lie along the lanes.
    pub fn new(lanes: &'a Lanes, board: &Board) -> Self {
        let mut entered = board.entered.clone();
        board.body().for_each(|cell| entered[cell] = NEVER);
        let tail = lanes.on_cycle(board.cell_at(board.tail_time()));
        let head = Head { cell: tail, touch: Touch { time: board.tail_time(), swept: 0 }, way: ROUND };
        let mut trail = Self { lanes, entered, posts: vec![Touch { time: NEVER, swept: 0 }; lanes.posts], head };
        trail.mark();
        for cell in board.body().skip(1) {
            let way = trail.exits().iter().position(|exit| Cell::from(exit.to) == cell);
            trail.advance(way.expect("the top row is a lane"));
        }
        trail
    }

    pub fn now(&self) -> Time {
        self.head.touch.time
    }

    pub fn exits(&self) -> &'a [Exit; 2] {
        &self.lanes.cells[self.head.cell].exits
    }

    /// Taking this exit closes a loop for as long as the body has the cell that was entered at the time returned.
    /// `touch` is the latest visit to the exit's post.
    #[inline(always)]
    pub fn clash(&self, exit: &Exit, touch: Touch) -> Time {
        let feeder = self.entered[Cell::from(exit.feeder)];
        if feeder == FOREVER || feeder == touch.time { NEVER } else { touch.time }
    }

    /// [`clash`](Self::clash) for one of the head's exits.
    pub fn next_clash(&self, way: usize) -> Time {
        let exit = &self.exits()[way];
        self.clash(exit, self.posts[usize::from(exit.post)])
    }

    /// The cells that are cut off when a step round a block returns to a corner.
    #[inline(always)]
    pub fn pocket(&self, before: Touch, now: Touch) -> Time {
        4 * before.swept.wrapping_sub(now.swept).rem_euclid(self.lanes.blocks)
    }

    /// Whether an exit of the head leads to a free cell, given when the tail's cell was entered.
    pub fn is_open(&self, way: usize, tail_time: Time) -> bool {
        self.entered[Cell::from(self.exits()[way].to)] < tail_time
    }

    pub fn advance(&mut self, way: usize) -> Undo {
        let exit = &self.exits()[way];
        let cell = Cell::from(exit.to);
        let posts = self.lanes.cells[cell].posts.map(|post| self.posts[usize::from(post)]);
        let undo = Undo { head: self.head, entered: self.entered[cell], posts };
        let touch = Touch { time: self.now() + 1, swept: self.head.touch.swept.wrapping_add(exit.sweep.into()) };
        self.head = Head { cell, touch, way };
        self.mark();
        undo
    }

    pub fn retreat(&mut self, undo: Undo) {
        self.write(undo.entered, undo.posts);
        self.head = undo.head;
    }

    fn mark(&mut self) {
        self.write(self.now(), [self.head.touch; 2]);
    }

    fn write(&mut self, entered: Time, touches: [Touch; 2]) {
        self.entered[self.head.cell] = entered;
        for (post, touch) in self.lanes.cells[self.head.cell].posts.into_iter().zip(touches) {
            self.posts[usize::from(post)] = touch;
        }
    }
}
