//! Looking up entities that must be there. Bevy's `iter_many` would pass over one that lacks a component.

use bevy_ecs::{
    entity::Entity,
    query::{QueryData, QueryFilter, ROQueryItem},
    system::Query,
};

pub(super) const COMPLETE: &str = "every plant and organ has all its components";

pub(crate) trait Each<'s, D: QueryData> {
    fn one(&self, entity: Entity) -> ROQueryItem<'_, 's, D>;

    fn one_mut(&mut self, entity: Entity) -> D::Item<'_, 's>;

    fn each(&self, entities: &[Entity]) -> Vec<ROQueryItem<'_, 's, D>> {
        entities.iter().map(|&entity| self.one(entity)).collect()
    }
}

impl<'s, D: QueryData, F: QueryFilter> Each<'s, D> for Query<'_, 's, D, F> {
    #[inline]
    fn one(&self, entity: Entity) -> ROQueryItem<'_, 's, D> {
        self.get(entity).expect(COMPLETE)
    }

    #[inline]
    fn one_mut(&mut self, entity: Entity) -> D::Item<'_, 's> {
        self.get_mut(entity).expect(COMPLETE)
    }
}
