//! An octree of boxes that is updated in place.
//!
//! A box belongs to the cell that holds its centre. Boxes straddle cells, so a search goes by each
//! node's fitted bounds and not by its cell.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec3A;

use crate::geometry::{
    Aabb, set_bits,
    wide::{LANES, VectorBlock},
};

const LEAF_CAPACITY: u32 = 128;
/// Boxes that share a centre could never be split apart.
const MIN_HALF_CELL_M: f32 = 1e-3;
const FIRST_HALF_CELL_M: f32 = 0.125;
const QUEUED_NODES: usize = 16;
const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Node {
    /// Holds every box below. It grows with them, and shrinks at a refit.
    bounds: Aabb,
    centre: Vec3A,
    half_cell: f32,
    /// Its parent, and its place there.
    home: (u32, u32),
    is_leaf: bool,
    /// A leaf's boxes with their keys, or else the bounds and index of the child in each octant.
    entries: Entries,
}

/// Boxes with a number each, kept in blocks that are searched at once.
#[derive(Clone, Debug, Default)]
struct Entries {
    blocks: Vec<Block>,
    count: u32,
}

#[derive(Clone, Debug)]
struct Block {
    lows: VectorBlock,
    highs: VectorBlock,
    numbers: [u32; LANES],
}

impl Block {
    const EMPTY: Self = Self {
        lows: VectorBlock::splat(f32::INFINITY),
        highs: VectorBlock::splat(f32::NEG_INFINITY),
        numbers: [NONE; LANES],
    };

    /// A bit for each box that overlaps the region.
    #[inline(always)]
    fn overlapping<S: Simd>(&self, simd: S, Aabb { min, max }: &Aabb) -> u64 {
        let (lows, highs) = (self.lows.load(simd), self.highs.load(simd));
        let starts_before = lows.x.simd_le(max.x) & lows.y.simd_le(max.y) & lows.z.simd_le(max.z);
        (starts_before & highs.x.simd_ge(min.x) & highs.y.simd_ge(min.y) & highs.z.simd_ge(min.z))
            .to_bitmask()
    }
}

impl Entries {
    fn of_no_children() -> Self {
        Self { blocks: vec![Block::EMPTY], count: 8 }
    }

    #[inline]
    fn get(&self, index: u32) -> (Aabb, u32) {
        let (block, lane) = (&self.blocks[index as usize / LANES], index as usize % LANES);
        (Aabb { min: block.lows.lane(lane), max: block.highs.lane(lane) }, block.numbers[lane])
    }

    #[inline]
    fn set(&mut self, index: u32, (aabb, number): (Aabb, u32)) {
        let (block, lane) = (&mut self.blocks[index as usize / LANES], index as usize % LANES);
        block.lows.set_lane(lane, aabb.min);
        block.highs.set_lane(lane, aabb.max);
        block.numbers[lane] = number;
    }

    fn push(&mut self, entry: (Aabb, u32)) {
        if self.count as usize == LANES * self.blocks.len() {
            self.blocks.reserve_exact(1);
            self.blocks.push(Block::EMPTY);
        }
        self.count += 1;
        self.set(self.count - 1, entry);
    }

    fn bounds(&self) -> Aabb {
        let (mut lows, mut highs) = (Block::EMPTY.lows, Block::EMPTY.highs);
        for block in &self.blocks {
            let ends = lows.0.as_flattened_mut().iter_mut().zip(block.lows.0.as_flattened());
            ends.for_each(|(least, &low)| *least = if low < *least { low } else { *least });
            let ends = highs.0.as_flattened_mut().iter_mut().zip(block.highs.0.as_flattened());
            ends.for_each(|(most, &high)| *most = if high > *most { high } else { *most });
        }
        (0..LANES)
            .map(|lane| Aabb { min: lows.lane(lane), max: highs.lane(lane) })
            .fold(Aabb::EMPTY, Aabb::union)
    }

    /// Returns the number of the entry that takes the place.
    fn swap_remove(&mut self, slot: u32) -> u32 {
        self.count -= 1;
        let last = self.get(self.count);
        self.set(slot, last);
        self.set(self.count, (Aabb::EMPTY, NONE));
        self.blocks.truncate((self.count as usize).div_ceil(LANES));
        last.1
    }

    fn iter(&self) -> impl Iterator<Item = (Aabb, u32)> {
        (0..self.count).map(|index| self.get(index))
    }
}

impl Node {
    fn leaf(centre: Vec3A, half_cell: f32, home: (u32, u32)) -> Self {
        Self { bounds: Aabb::EMPTY, centre, half_cell, home, is_leaf: true, entries: Entries::default() }
    }

    fn cell(&self) -> Aabb {
        Aabb::around([self.centre]).inflated(self.half_cell)
    }

    fn octant(&self, point: Vec3A) -> u32 {
        point.cmpge(self.centre).bitmask()
    }

    /// One step from the centre along each axis, towards `point`.
    fn towards(&self, point: Vec3A, step: f32) -> Vec3A {
        self.centre + Vec3A::select(point.cmpge(self.centre), Vec3A::splat(step), Vec3A::splat(-step))
    }
}

/// Keys index an array, so they should be small numbers.
#[derive(Clone, Debug, Default)]
pub struct Octree {
    nodes: Vec<Node>,
    root: u32,
    /// For each key, its leaf and its index in that leaf.
    slots: Vec<(u32, u32)>,
    /// Whether any box has changed since the last refit.
    is_loose: bool,
}

impl Octree {
    /// Holds every box, and may be larger than they need until the next refit.
    pub fn bounds(&self) -> Aabb {
        self.nodes.get(self.root as usize).map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// Adds a box, or moves the one that `key` already has. The box must be finite.
    pub fn set(&mut self, key: u32, aabb: Aabb) {
        if self.slots.len() <= key as usize {
            self.slots.resize(key as usize + 1, (NONE, 0));
        }
        let (leaf, slot) = self.slots[key as usize];
        self.is_loose = true;
        if let Some(node) = self.nodes.get_mut(leaf as usize)
            && node.cell().contains_point(aabb.centre())
        {
            node.entries.set(slot, (aabb, key));
            self.widen(leaf, aabb);
        } else {
            self.remove(key);
            self.enclose(aabb.centre());
            self.insert(self.root, key, aabb);
        }
    }

    pub fn remove(&mut self, key: u32) {
        let Some(&(leaf, slot)) = self.slots.get(key as usize) else { return };
        if let Some(node) = self.nodes.get_mut(leaf as usize) {
            self.slots[node.entries.swap_remove(slot) as usize].1 = slot;
            (self.slots[key as usize].0, self.is_loose) = (NONE, true);
        }
    }

    /// Calls `found` with each key and box that overlaps `region`.
    pub fn search(&self, region: &Aabb, found: &mut impl FnMut(u32, &Aabb)) {
        if self.bounds().overlaps(region) {
            self.search_below(Level::new(), self.root, region, found);
        }
    }

    /// Shrinks every node's bounds to the boxes that it now holds.
    pub fn refit(&mut self) {
        if std::mem::take(&mut self.is_loose) {
            self.refit_below(self.root);
        }
    }

    /// The cells that hold boxes, for drawing.
    pub fn cells(&self) -> impl Iterator<Item = Aabb> {
        self.nodes.iter().filter(|node| node.is_leaf && node.entries.count > 0).map(Node::cell)
    }

    fn search_below(&self, level: Level, index: u32, region: &Aabb, found: &mut impl FnMut(u32, &Aabb)) {
        dispatch!(level, simd => self.search_on(simd, index, region, found))
    }

    /// The nodes that are due wait in a queue, so that the fetching of one overlaps the search of another.
    #[inline(always)]
    fn search_on<S: Simd>(&self, simd: S, first: u32, region: &Aabb, found: &mut impl FnMut(u32, &Aabb)) {
        let (mut due, mut done, mut count) = ([first; QUEUED_NODES], 0, 1);
        while done < count {
            let Node { entries, is_leaf, .. } = &self.nodes[due[done % QUEUED_NODES] as usize];
            done += 1;
            for (start, blocks) in (0..).step_by(4 * LANES).zip(entries.blocks.chunks(4)) {
                let mut bits = 0;
                for block in blocks.iter().rev() {
                    bits = bits << LANES | block.overlapping(simd, region);
                }
                for index in set_bits(bits) {
                    match entries.get(start + index as u32) {
                        (_, NONE) => {}
                        (aabb, key) if *is_leaf => found(key, &aabb),
                        (_, child) if count - done == QUEUED_NODES => {
                            self.search_below(simd.level(), child, region, found)
                        }
                        (_, child) => (due[count % QUEUED_NODES], count) = (child, count + 1),
                    }
                }
            }
        }
    }

    fn refit_below(&mut self, index: u32) {
        let octants = if self.nodes[index as usize].is_leaf { 0 } else { 8 };
        for slot in 0..octants {
            let (_, child) = self.nodes[index as usize].entries.get(slot);
            if child != NONE {
                self.refit_below(child);
            }
        }
        self.set_bounds(index, self.nodes[index as usize].entries.bounds());
    }

    fn widen(&mut self, mut index: u32, aabb: Aabb) {
        while let Some(&Node { bounds, home: (parent, _), .. }) = self.nodes.get(index as usize)
            && !bounds.contains(&aabb)
        {
            self.set_bounds(index, bounds.union(aabb));
            index = parent;
        }
    }

    /// A node's parent keeps a copy of its bounds.
    fn set_bounds(&mut self, index: u32, bounds: Aabb) {
        self.nodes[index as usize].bounds = bounds;
        let (parent, slot) = self.nodes[index as usize].home;
        if let Some(parent) = self.nodes.get_mut(parent as usize) {
            parent.entries.set(slot, (bounds, index));
        }
    }

    /// Doubles the root's cell until it holds `point`.
    fn enclose(&mut self, point: Vec3A) {
        if self.nodes.is_empty() {
            self.nodes.push(Node::leaf(point, FIRST_HALF_CELL_M, (NONE, 0)));
        }
        loop {
            let index = self.nodes.len() as u32;
            let old = &mut self.nodes[self.root as usize];
            if old.cell().contains_point(point) || !point.is_finite() {
                return;
            }
            let mut root = Node::leaf(old.towards(point, old.half_cell), old.half_cell * 2.0, (NONE, 0));
            (root.is_leaf, root.entries, root.bounds) = (false, Entries::of_no_children(), old.bounds);
            old.home = (index, root.octant(old.centre));
            root.entries.set(old.home.1, (old.bounds, self.root));
            self.root = index;
            self.nodes.push(root);
        }
    }

    fn insert(&mut self, index: u32, key: u32, aabb: Aabb) {
        let unused = self.nodes.len() as u32;
        let node = &mut self.nodes[index as usize];
        let (octant, half_cell) = (node.octant(aabb.centre()), node.half_cell * 0.5);
        if !node.is_leaf {
            let (_, child) = node.entries.get(octant);
            if child != NONE {
                return self.insert(child, key, aabb);
            }
            node.entries.set(octant, (Aabb::EMPTY, unused));
            let child = Node::leaf(node.towards(aabb.centre(), half_cell), half_cell, (index, octant));
            self.nodes.push(child);
            self.insert(unused, key, aabb);
        } else if node.entries.count < LEAF_CAPACITY || half_cell < MIN_HALF_CELL_M {
            self.slots[key as usize] = (index, node.entries.count);
            node.entries.push((aabb, key));
            self.widen(index, aabb);
        } else {
            node.is_leaf = false;
            for (aabb, key) in
                std::mem::replace(&mut node.entries, Entries::of_no_children()).iter().chain([(aabb, key)])
            {
                self.insert(index, key, aabb);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use crownshy_testing::Dice;

    use super::*;
    use crate::geometry::random;

    #[test]
    fn a_search_equals_a_scan_through_any_run_of_changes() {
        let mut dice = Dice::new(4);
        let (mut tree, mut boxes, mut hits) = (Octree::default(), vec![Aabb::EMPTY; 600], 0);
        for round in 0..6000 {
            let key = dice.below(boxes.len());
            boxes[key] = match dice.below(10) {
                0 => Aabb::EMPTY,
                1 => Aabb::around([Vec3A::ONE]),
                2 => random::triangle(&mut dice, 20.0, 5.0).bounds(),
                3..=5 => boxes[key].shifted(dice.point(0.02)),
                _ => random::triangle(&mut dice, 1.0, 0.1).bounds(),
            };
            if boxes[key].is_empty() {
                tree.remove(key as u32);
            } else {
                tree.set(key as u32, boxes[key]);
            }
            if round % 500 == 0 {
                tree.refit();
            }
            let (region, mut found) = (random::triangle(&mut dice, 1.0, 0.4).bounds(), Vec::new());
            tree.search(&region, &mut |key, _| found.push(key as usize));
            found.sort_unstable();
            let scanned: Vec<_> = (0..boxes.len()).filter(|&key| boxes[key].overlaps(&region)).collect();
            assert_eq!(found, scanned);
            hits += found.len();
        }
        assert!(hits > 6000);
    }
}
