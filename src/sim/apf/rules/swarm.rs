//! An unordered list of small records, stored so that each field of sixteen records is one vector.

use crate::sim::apf::lanes::{LANES, Lanes};

/// Records of `FIELDS` floats, of which the first two are x and y.
#[derive(Default)]
pub struct Swarm<const FIELDS: usize> {
    blocks: Vec<[Lanes; FIELDS]>,
    len: usize,
}

impl<const FIELDS: usize> Swarm<FIELDS> {
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn blocks(&self) -> &[[Lanes; FIELDS]] {
        &self.blocks
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = [f32; FIELDS]> {
        (0..self.len).map(|index| self.get(index))
    }

    #[inline]
    pub fn push(&mut self, record: [f32; FIELDS]) {
        if self.len.is_multiple_of(LANES) {
            self.blocks.push([Lanes::VACANT; FIELDS]);
        }
        self.set(self.len, record);
        self.len += 1;
    }

    pub fn edit_each(&mut self, edit: impl Fn(&mut [f32; FIELDS])) {
        for index in 0..self.len {
            let mut record = self.get(index);
            edit(&mut record);
            self.set(index, record);
        }
    }

    /// Lets `visit` change each block, and removes the records whose bits it returns.
    #[inline(always)]
    pub fn sweep(&mut self, mut visit: impl FnMut(&mut [Lanes; FIELDS]) -> u64) {
        // Backwards, so that the record which fills a gap has had its visit.
        for block in (0..self.blocks.len()).rev() {
            let mut doomed = visit(&mut self.blocks[block]);
            while let Some(lane) = doomed.checked_ilog2() {
                doomed ^= 1 << lane;
                self.swap_remove(block * LANES + lane as usize);
            }
        }
    }

    #[inline(always)]
    fn swap_remove(&mut self, index: usize) {
        self.len -= 1;
        self.set(index, self.get(self.len));
        self.set(self.len, [f32::NAN; FIELDS]);
        self.blocks.truncate(self.len.div_ceil(LANES));
    }

    #[inline(always)]
    fn get(&self, index: usize) -> [f32; FIELDS] {
        let block = &self.blocks[index / LANES];
        std::array::from_fn(|field| block[field].0[index % LANES])
    }

    #[inline(always)]
    fn set(&mut self, index: usize, record: [f32; FIELDS]) {
        for (field, value) in self.blocks[index / LANES].iter_mut().zip(record) {
            field.0[index % LANES] = value;
        }
    }
}
