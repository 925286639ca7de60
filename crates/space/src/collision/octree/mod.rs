//! An octree of boxes that is updated in place.
//!
//! A box belongs to the cell that holds its centre. Boxes straddle cells, so a search goes by each
//! node's fitted bounds and not by its cell.

mod entries;

use entries::{Block, Entries, NONE};
use fearless_simd::{Level, dispatch};
use glam::Vec3A;
use smallvec::SmallVec;

use crate::geometry::{Aabb, set_bits, wide::LANES};

/// A leaf's summary has a lane for each block.
const LEAF_CAPACITY: u32 = (LANES * LANES) as u32;
/// Boxes that share a centre could never be split apart.
const MIN_HALF_CELL_M: f32 = 1e-3;
const FIRST_HALF_CELL_M: f32 = 0.125;
/// A search that visits no more nodes than this allocates nothing.
const USUAL_NODES: usize = 64;

#[derive(Clone, Debug)]
struct Node {
    /// Holds every box below. It grows with them, and shrinks at a refit.
    bounds: Aabb,
    centre: Vec3A,
    half_cell: f32,
    /// Its parent, and its place there.
    home: (u32, u32),
    is_leaf: bool,
    /// A leaf's boxes with their keys.
    entries: Entries,
    /// The bounds of each of a leaf's blocks, or else the bounds and index of the child in each octant.
    summary: Block,
}

impl Node {
    fn leaf(centre: Vec3A, half_cell: f32, home: (u32, u32)) -> Self {
        let (entries, summary) = (Entries::default(), Block::EMPTY);
        Self { bounds: Aabb::EMPTY, centre, half_cell, home, is_leaf: true, entries, summary }
    }

    /// Makes the summary hold a box that has come to a slot.
    fn cover(&mut self, slot: u32, aabb: Aabb) {
        let lane = Entries::lane_of(slot);
        self.summary.set(lane, (self.summary.get(lane).0.union(aabb), NONE));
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
            node.cover(slot, aabb);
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
            let (aabb, moved) = node.entries.swap_remove(slot);
            node.cover(slot, aabb);
            self.slots[moved as usize].1 = slot;
            (self.slots[key as usize].0, self.is_loose) = (NONE, true);
        }
    }

    /// Calls `found` with each key and box that overlaps `region`.
    pub fn search(&self, region: &Aabb, found: &mut impl FnMut(u32, &Aabb)) {
        Self::search_all([(self, ())], region, &mut |(), key, aabb| found(key, aabb));
    }

    /// The same for several trees, each with a tag that `found` gets too. They are searched level by level,
    /// so that the fetching of one node overlaps the search of another.
    #[inline]
    pub(super) fn search_all<'a, T: Copy>(
        trees: impl IntoIterator<Item = (&'a Self, T)>,
        region: &Aabb,
        found: &mut impl FnMut(T, u32, &Aabb),
    ) {
        let mut due = SmallVec::<[(&[Node], &Node, T, u64); USUAL_NODES]>::new();
        for (Self { nodes, root, .. }, tag) in trees {
            if let Some(root) = nodes.get(*root as usize) {
                due.push((nodes, root, tag, 0));
            }
        }
        dispatch!(Level::new(), simd => {
            let (mut done, mut leaves) = (0, 0);
            while let Some(&(nodes, node, tag, _)) = due.get(done) {
                let lanes = node.summary.overlapping(simd, region);
                // The leaves that are worth a look take the places that are done with.
                due[leaves] = (nodes, node, tag, lanes);
                (done, leaves) = (done + 1, leaves + usize::from(node.is_leaf & (lanes != 0)));
                if !node.is_leaf {
                    for lane in set_bits(lanes) {
                        if let Some(child) = nodes.get(node.summary.get(lane).1 as usize) {
                            due.push((nodes, child, tag, 0));
                        }
                    }
                }
            }
            for &(_, leaf, tag, lanes) in &due[..leaves] {
                leaf.entries.search(simd, lanes, region, &mut |key, aabb| found(tag, key, aabb));
            }
        })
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

    fn refit_below(&mut self, index: u32) {
        let node = &mut self.nodes[index as usize];
        if node.is_leaf {
            node.summary = node.entries.summary();
        } else {
            for child in [0, 1, 2, 3, 4, 5, 6, 7].map(|octant| node.summary.get(octant).1) {
                if child != NONE {
                    self.refit_below(child);
                }
            }
        }
        self.set_bounds(index, self.nodes[index as usize].summary.bounds());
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
            parent.summary.set(slot as usize, (bounds, index));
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
            (root.is_leaf, root.bounds) = (false, old.bounds);
            old.home = (index, root.octant(old.centre));
            root.summary.set(old.home.1 as usize, (old.bounds, self.root));
            self.root = index;
            self.nodes.push(root);
        }
    }

    fn insert(&mut self, index: u32, key: u32, aabb: Aabb) {
        let unused = self.nodes.len() as u32;
        let node = &mut self.nodes[index as usize];
        let (octant, half_cell) = (node.octant(aabb.centre()), node.half_cell * 0.5);
        if !node.is_leaf {
            let (_, child) = node.summary.get(octant as usize);
            if child != NONE {
                return self.insert(child, key, aabb);
            }
            node.summary.set(octant as usize, (Aabb::EMPTY, unused));
            let child = Node::leaf(node.towards(aabb.centre(), half_cell), half_cell, (index, octant));
            self.nodes.push(child);
            self.insert(unused, key, aabb);
        } else if node.entries.count < LEAF_CAPACITY || half_cell < MIN_HALF_CELL_M {
            let slot = node.entries.push((aabb, key));
            self.slots[key as usize] = (index, slot);
            node.cover(slot, aabb);
            if node.entries.arrange() {
                node.summary = node.entries.summary();
                (0..).zip(node.entries.iter()).for_each(|(slot, (_, key))| self.slots[key as usize].1 = slot);
            }
            self.widen(index, aabb);
        } else {
            (node.is_leaf, node.summary) = (false, Block::EMPTY);
            for (aabb, key) in std::mem::take(&mut node.entries).iter().chain([(aabb, key)]) {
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
        let (mut tree, mut boxes, mut hits) = (Octree::default(), vec![Aabb::EMPTY; 4000], 0);
        for round in 0..12_000 {
            let key = dice.below(boxes.len());
            boxes[key] = match dice.below(10) {
                0 => Aabb::EMPTY,
                // More than a leaf holds, which no split can part.
                1 => Aabb::around([Vec3A::splat(0.5)]),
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
        assert!(hits > 6000 && tree.nodes.iter().any(|node| node.entries.count > LEAF_CAPACITY));
    }
}
