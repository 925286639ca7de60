//! The boxes in one node of the octree, kept in blocks that are each searched at once.

use fearless_simd::prelude::*;
use glam::Vec4;

use crate::geometry::{
    Aabb, set_bits,
    wide::{LANES, VectorBlock},
};

pub(super) const NONE: u32 = u32::MAX;

/// A box and its number.
pub(super) type Entry = (Aabb, u32);

#[derive(Clone, Debug)]
pub(super) struct Block {
    lows: VectorBlock,
    highs: VectorBlock,
    numbers: [u32; LANES],
}

impl Block {
    pub const EMPTY: Self = Self {
        lows: VectorBlock::splat(f32::INFINITY),
        highs: VectorBlock::splat(f32::NEG_INFINITY),
        numbers: [NONE; LANES],
    };

    #[inline]
    pub fn get(&self, lane: usize) -> Entry {
        (Aabb { min: self.lows.lane(lane), max: self.highs.lane(lane) }, self.numbers[lane])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, (aabb, number): Entry) {
        self.lows.set_lane(lane, aabb.min);
        self.highs.set_lane(lane, aabb.max);
        self.numbers[lane] = number;
    }

    /// A bit for each box that overlaps the region.
    #[inline(always)]
    pub fn overlapping<S: Simd>(&self, simd: S, Aabb { min, max }: &Aabb) -> u64 {
        let (lows, highs) = (self.lows.load(simd), self.highs.load(simd));
        let starts_before = lows.x.simd_le(max.x) & lows.y.simd_le(max.y) & lows.z.simd_le(max.z);
        (starts_before & highs.x.simd_ge(min.x) & highs.y.simd_ge(min.y) & highs.z.simd_ge(min.z))
            .to_bitmask()
    }

    pub fn bounds(&self) -> Aabb {
        let quads = |block: &VectorBlock, axis: usize| {
            [0, 4, 8, 12].map(|first| Vec4::from_slice(&block.0[axis][first..]))
        };
        let least = |[a, b, c, d]: [Vec4; 4]| a.min(b).min(c.min(d)).min_element();
        let most = |[a, b, c, d]: [Vec4; 4]| a.max(b).max(c.max(d)).max_element();
        Aabb {
            min: [0, 1, 2].map(|axis| least(quads(&self.lows, axis))).into(),
            max: [0, 1, 2].map(|axis| most(quads(&self.highs, axis))).into(),
        }
    }
}

/// A leaf's boxes. Those that lie near each other share a block, so that a search passes most blocks over.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    blocks: Vec<Block>,
    pub count: u32,
    /// How many have come since they were last arranged.
    newcomers: u32,
}

impl Entries {
    /// The lane of a leaf's summary that holds the bounds of an entry's block.
    pub fn lane_of(slot: u32) -> usize {
        slot as usize / LANES % LANES
    }

    pub fn set(&mut self, slot: u32, entry: Entry) {
        self.blocks[slot as usize / LANES].set(slot as usize % LANES, entry);
    }

    /// Returns its slot.
    pub fn push(&mut self, entry: Entry) -> u32 {
        if self.count as usize == LANES * self.blocks.len() {
            self.blocks.reserve_exact(1);
            self.blocks.push(Block::EMPTY);
        }
        (self.count, self.newcomers) = (self.count + 1, self.newcomers + 1);
        self.set(self.count - 1, entry);
        self.count - 1
    }

    /// Returns the entry that takes the slot, which is the same if it was the last.
    pub fn swap_remove(&mut self, slot: u32) -> Entry {
        self.count -= 1;
        let last = self.get(self.count);
        self.set(slot, last);
        self.set(self.count, (Aabb::EMPTY, NONE));
        self.blocks.truncate((self.count as usize).div_ceil(LANES));
        last
    }

    pub fn iter(&self) -> impl Iterator<Item = Entry> {
        (0..self.count).map(|slot| self.get(slot))
    }

    /// The bounds of each block, lane by lane. Past sixteen blocks, they share lanes.
    pub fn summary(&self) -> Block {
        let mut summary = Block::EMPTY;
        for (lane, block) in (0..LANES).cycle().zip(&self.blocks) {
            summary.set(lane, (summary.get(lane).0.union(block.bounds()), NONE));
        }
        summary
    }

    /// Deals the boxes into blocks anew if enough have come for that to pay, and returns whether it did.
    pub fn arrange(&mut self) -> bool {
        let is_due = self.blocks.len() > 2 && self.newcomers >= (LANES as u32).max(self.count / 8);
        if is_due {
            let mut all = Vec::from_iter(self.iter());
            halve(&mut all);
            (0..).zip(all).for_each(|(slot, entry)| self.set(slot, entry));
            self.newcomers = 0;
        }
        is_due
    }

    /// Looks in the blocks whose `lanes` of the summary are given.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, lanes: u64, region: &Aabb, found: &mut impl FnMut(u32, &Aabb)) {
        for blocks in self.blocks.chunks(LANES) {
            // All are tested before any is read out, so that they are fetched together.
            let (mut hits, mut words) = ([0_u64; LANES / 4], 0_u64);
            for index in set_bits(lanes & ((1 << blocks.len()) - 1)) {
                let bits = blocks[index].overlapping(simd, region);
                hits[index / 4] |= bits << (index % 4 * LANES);
                words |= u64::from(bits != 0) << (index / 4);
            }
            for word in set_bits(words) {
                for bit in set_bits(hits[word]) {
                    let (aabb, key) = blocks[4 * word + bit / LANES].get(bit % LANES);
                    if key != NONE {
                        found(key, &aabb);
                    }
                }
            }
        }
    }

    fn get(&self, slot: u32) -> Entry {
        self.blocks[slot as usize / LANES].get(slot as usize % LANES)
    }
}

/// Parts them at a whole number of blocks, across the way in which their centres spread most, and then each part.
fn halve(entries: &mut [Entry]) {
    if entries.len() > LANES {
        let axis = Aabb::around(entries.iter().map(|entry| entry.0.centre())).size().max_position();
        let (middle, place) = (entries.len().div_ceil(LANES) / 2 * LANES, |entry: &Entry| {
            entry.0.min[axis] + entry.0.max[axis]
        });
        entries.select_nth_unstable_by(middle, |a, b| place(a).total_cmp(&place(b)));
        let (low, high) = entries.split_at_mut(middle);
        halve(low);
        halve(high);
    }
}
