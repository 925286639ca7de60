//! An octree of boxes that is updated in place.
//!
//! A box belongs to the cell that holds its centre. Boxes straddle cells, so a search goes by each
//! node's fitted bounds and not by its cell.

use glam::Vec3A;

use crate::geometry::Aabb;

const LEAF_CAPACITY: usize = 24;
/// Boxes that share a centre could never be split apart.
const MIN_HALF_CELL_M: f32 = 1e-3;
const FIRST_HALF_CELL_M: f32 = 0.125;
const NONE: u32 = u32::MAX;

#[derive(Clone, Debug)]
struct Node {
    /// Holds every box below. It grows with them, and shrinks at a refit.
    bounds: Aabb,
    centre: Vec3A,
    half_cell: f32,
    parent: u32,
    content: Content,
}

#[derive(Clone, Debug)]
enum Content {
    Boxes(Vec<(Aabb, u32)>),
    Children([u32; 8]),
}

impl Node {
    fn leaf(centre: Vec3A, half_cell: f32, parent: u32) -> Self {
        Self { bounds: Aabb::EMPTY, centre, half_cell, parent, content: Content::Boxes(Vec::new()) }
    }

    fn cell(&self) -> Aabb {
        Aabb::around([self.centre]).inflated(self.half_cell)
    }

    fn octant(&self, point: Vec3A) -> usize {
        point.cmpge(self.centre).bitmask() as usize
    }

    /// One step from the centre along each axis, towards `point`.
    fn towards(&self, point: Vec3A, step: f32) -> Vec3A {
        self.centre + Vec3A::select(point.cmpge(self.centre), Vec3A::splat(step), Vec3A::splat(-step))
    }
}

/// Keys index an array, so they should be small numbers.
#[derive(Clone, Debug, Default)]
pub(crate) struct Octree {
    nodes: Vec<Node>,
    root: u32,
    /// For each key, its leaf and its place in that leaf.
    places: Vec<(u32, u32)>,
}

impl Octree {
    /// Holds every box, and may be larger than they need until the next refit.
    pub fn bounds(&self) -> Aabb {
        self.nodes.get(self.root as usize).map_or(Aabb::EMPTY, |root| root.bounds)
    }

    /// Adds a box, or moves the one that `key` already has. The box must be finite.
    pub fn set(&mut self, key: u32, aabb: Aabb) {
        if self.places.len() <= key as usize {
            self.places.resize(key as usize + 1, (NONE, 0));
        }
        let (leaf, place) = self.places[key as usize];
        if let Some(node) = self.nodes.get_mut(leaf as usize)
            && node.cell().contains_point(aabb.centre())
            && let Content::Boxes(boxes) = &mut node.content
        {
            boxes[place as usize].0 = aabb;
            self.widen(leaf, aabb);
        } else {
            self.remove(key);
            self.enclose(aabb.centre());
            self.insert(self.root, key, aabb);
        }
    }

    pub fn remove(&mut self, key: u32) {
        let Some(&(leaf, place)) = self.places.get(key as usize) else { return };
        if let Some(Node { content: Content::Boxes(boxes), .. }) = self.nodes.get_mut(leaf as usize) {
            boxes.swap_remove(place as usize);
            if let Some(&(_, moved)) = boxes.get(place as usize) {
                self.places[moved as usize].1 = place;
            }
            self.places[key as usize].0 = NONE;
        }
    }

    /// Calls `found` with each key and box that overlaps `region`.
    pub fn search(&self, region: &Aabb, found: &mut impl FnMut(u32, &Aabb)) {
        if self.bounds().overlaps(region) {
            self.search_below(&self.nodes[self.root as usize], region, found);
        }
    }

    /// Shrinks every node's bounds to the boxes that it now holds.
    pub fn refit(&mut self) {
        if !self.nodes.is_empty() {
            self.refit_below(self.root);
        }
    }

    /// The cells that hold boxes, for drawing.
    pub fn cells(&self) -> impl Iterator<Item = Aabb> {
        let occupied = |node: &&Node| matches!(&node.content, Content::Boxes(boxes) if !boxes.is_empty());
        self.nodes.iter().filter(occupied).map(Node::cell)
    }

    fn search_below(&self, node: &Node, region: &Aabb, found: &mut impl FnMut(u32, &Aabb)) {
        match &node.content {
            Content::Boxes(boxes) => {
                for (aabb, key) in boxes {
                    if aabb.overlaps(region) {
                        found(*key, aabb);
                    }
                }
            }
            Content::Children(children) => {
                for &child in children {
                    if let Some(child) = self.nodes.get(child as usize)
                        && child.bounds.overlaps(region)
                    {
                        self.search_below(child, region, found);
                    }
                }
            }
        }
    }

    fn refit_below(&mut self, index: u32) -> Aabb {
        let bounds = match self.nodes[index as usize].content {
            Content::Boxes(ref boxes) => boxes.iter().map(|entry| entry.0).fold(Aabb::EMPTY, Aabb::union),
            Content::Children(children) => (children.into_iter().filter(|&child| child != NONE))
                .fold(Aabb::EMPTY, |bounds, child| bounds.union(self.refit_below(child))),
        };
        self.nodes[index as usize].bounds = bounds;
        bounds
    }

    fn widen(&mut self, mut index: u32, aabb: Aabb) {
        while let Some(node) = self.nodes.get_mut(index as usize)
            && !node.bounds.contains(&aabb)
        {
            node.bounds = node.bounds.union(aabb);
            index = node.parent;
        }
    }

    /// Doubles the root's cell until it holds `point`.
    fn enclose(&mut self, point: Vec3A) {
        if self.nodes.is_empty() {
            self.nodes.push(Node::leaf(point, FIRST_HALF_CELL_M, NONE));
        }
        loop {
            let index = self.nodes.len() as u32;
            let old = &mut self.nodes[self.root as usize];
            if old.cell().contains_point(point) || !point.is_finite() {
                return;
            }
            let mut root = Node::leaf(old.towards(point, old.half_cell), old.half_cell * 2.0, NONE);
            let mut children = [NONE; 8];
            children[root.octant(old.centre)] = self.root;
            (root.content, root.bounds) = (Content::Children(children), old.bounds);
            (old.parent, self.root) = (index, index);
            self.nodes.push(root);
        }
    }

    fn insert(&mut self, index: u32, key: u32, aabb: Aabb) {
        let unused = self.nodes.len() as u32;
        let node = &mut self.nodes[index as usize];
        node.bounds = node.bounds.union(aabb);
        let (octant, half_cell) = (node.octant(aabb.centre()), node.half_cell * 0.5);
        match &mut node.content {
            Content::Boxes(boxes) if boxes.len() < LEAF_CAPACITY || half_cell < MIN_HALF_CELL_M => {
                self.places[key as usize] = (index, boxes.len() as u32);
                boxes.push((aabb, key));
            }
            Content::Boxes(boxes) => {
                let boxes = std::mem::take(boxes);
                node.content = Content::Children([NONE; 8]);
                for (aabb, key) in boxes.into_iter().chain([(aabb, key)]) {
                    self.insert(index, key, aabb);
                }
            }
            Content::Children(children) if children[octant] != NONE => {
                let child = children[octant];
                self.insert(child, key, aabb);
            }
            Content::Children(children) => {
                children[octant] = unused;
                let child = Node::leaf(node.towards(aabb.centre(), half_cell), half_cell, index);
                self.nodes.push(child);
                self.insert(unused, key, aabb);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::random::Dice;

    #[test]
    fn a_search_equals_a_scan_through_any_run_of_changes() {
        let mut dice = Dice::new(4);
        let (mut tree, mut boxes, mut hits) = (Octree::default(), vec![Aabb::EMPTY; 600], 0);
        for round in 0..6000 {
            let key = dice.below(boxes.len());
            boxes[key] = match dice.below(10) {
                0 => Aabb::EMPTY,
                1 => Aabb::around([Vec3A::ONE]),
                2 => dice.triangle(20.0, 5.0).bounds(),
                3..=5 => boxes[key].shifted(dice.point(0.02)),
                _ => dice.triangle(1.0, 0.1).bounds(),
            };
            if boxes[key].is_empty() {
                tree.remove(key as u32);
            } else {
                tree.set(key as u32, boxes[key]);
            }
            if round % 500 == 0 {
                tree.refit();
            }
            let (region, mut found) = (dice.triangle(1.0, 0.4).bounds(), Vec::new());
            tree.search(&region, &mut |key, _| found.push(key as usize));
            found.sort_unstable();
            let scanned: Vec<_> = (0..boxes.len()).filter(|&key| boxes[key].overlaps(&region)).collect();
            assert_eq!(found, scanned);
            hits += found.len();
        }
        assert!(hits > 6000);
    }
}
