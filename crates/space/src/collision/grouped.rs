use std::{
    ops::{Index, IndexMut},
    sync::Arc,
};

/// Ids index an array, so they should be small numbers.
pub(crate) type BodyId = u32;

/// Items that are found by id and stored by group, so that whole groups can be lent to another thread.
#[derive(Debug)]
pub struct Grouped<T> {
    /// For each id, its group and its place there.
    homes: Arc<Vec<(u32, u32)>>,
    pub groups: Vec<Vec<T>>,
}

impl<T> Default for Grouped<T> {
    fn default() -> Self {
        Self { homes: Arc::default(), groups: Vec::new() }
    }
}

impl<T> Grouped<T> {
    const NOWHERE: (u32, u32) = (u32::MAX, 0);

    pub(crate) fn id_count(&self) -> usize {
        self.homes.len()
    }

    /// Keeps the ids below `count` from being counted as free.
    pub(crate) fn reserve_ids(&mut self, count: usize) {
        if self.homes.len() < count {
            Arc::make_mut(&mut self.homes).resize(count, Self::NOWHERE);
        }
    }

    pub fn insert(&mut self, id: BodyId, group: u32, item: T) {
        self.reserve_ids(id as usize + 1);
        self.groups.resize_with(self.groups.len().max(group as usize + 1), Vec::new);
        let items = &mut self.groups[group as usize];
        Arc::make_mut(&mut self.homes)[id as usize] = (group, items.len() as u32);
        items.push(item);
    }

    pub(crate) fn home(&self, id: BodyId) -> Option<(u32, u32)> {
        self.homes.get(id as usize).copied().filter(|&home| home != Self::NOWHERE)
    }

    /// Whether two ids are of one group, which it knows without a visit to either item.
    #[inline]
    pub fn are_together(&self, one: BodyId, other: BodyId) -> bool {
        self.homes[one as usize].0 == self.homes[other as usize].0
    }

    /// `None` also for an item that is out on loan.
    pub fn get(&self, id: BodyId) -> Option<&T> {
        let &(group, index) = self.homes.get(id as usize)?;
        self.groups.get(group as usize)?.get(index as usize)
    }

    pub fn lend(&mut self, groups: &[u32]) -> Self {
        let mut loan = Self { homes: self.homes.clone(), groups: Vec::new() };
        loan.groups.resize_with(self.groups.len(), Vec::new);
        self.swap(&mut loan, groups);
        loan
    }

    /// Takes back what was lent.
    pub fn swap(&mut self, loan: &mut Self, groups: &[u32]) {
        for &group in groups {
            std::mem::swap(&mut self.groups[group as usize], &mut loan.groups[group as usize]);
        }
    }
}

impl<T> Index<BodyId> for Grouped<T> {
    type Output = T;

    fn index(&self, id: BodyId) -> &T {
        let (group, slot) = self.homes[id as usize];
        &self.groups[group as usize][slot as usize]
    }
}

impl<T> IndexMut<BodyId> for Grouped<T> {
    fn index_mut(&mut self, id: BodyId) -> &mut T {
        let (group, index) = self.homes[id as usize];
        &mut self.groups[group as usize][index as usize]
    }
}
