//! Working through a field plant by plant, on several threads.
//!
//! Bevy stores organs in no useful order, and lends one out at a time. So its tables are read once from end to end,
//! and each organ's components are dealt to their plant.

use bevy_ecs::{
    entity::Entity,
    query::QueryData,
    resource::Resource,
    system::{Query, Res, ResMut, SystemParam},
};
use rayon::prelude::*;

use super::{BorneOn, Each, Identity, Organs, Plants};

/// Fewer plants are not worth handing to another thread.
const LEAST_PLANTS: usize = 8;

/// What never changes about a plant's organs, in order of birth.
#[derive(Debug, Default)]
pub(crate) struct Anatomy {
    pub entities: Vec<Entity>,
    pub organs: Vec<Identity>,
    /// The index of each one's parent.
    pub parents: Vec<Option<usize>>,
    /// For each organ of a leaf, the index of the leaf's first. Any other organ has its own.
    pub leaf_bases: Vec<usize>,
}

pub(crate) type Structure<'w, 's> = Query<'w, 's, (&'static Identity, Option<&'static BorneOn>)>;

impl Anatomy {
    /// Only the organs that it has not seen before are looked up.
    pub fn update(&mut self, entities: &[Entity], structure: &Structure) {
        if !entities.starts_with(&self.entities) {
            self.drop_all_but(entities);
        }
        for &entity in &entities[self.entities.len()..] {
            let (organ, parent) = structure.one(entity);
            let parent = parent.map(|parent| self.organs.partition_point(|earlier| earlier.id < parent.id));
            let is_leaf_stalk =
                |&parent: &usize| self.organs[parent].kind.is_foliar() && self.organs[parent].kind.is_stalk();
            let leaf_base =
                parent.filter(is_leaf_stalk).map_or(self.organs.len(), |stalk| self.leaf_bases[stalk]);
            self.entities.push(entity);
            self.organs.push(organ.clone());
            self.parents.push(parent);
            self.leaf_bases.push(leaf_base);
        }
    }

    /// A parent is born first and falls last, so every index that is kept has been renumbered before.
    fn drop_all_but(&mut self, entities: &[Entity]) {
        let (mut new_indices, mut kept) = (Vec::with_capacity(self.entities.len()), 0);
        for index in 0..self.entities.len() {
            new_indices.push(kept);
            if entities.get(kept) == Some(&self.entities[index]) {
                self.entities[kept] = self.entities[index];
                self.organs[kept] = self.organs[index].clone();
                self.parents[kept] = self.parents[index].map(|parent| new_indices[parent]);
                self.leaf_bases[kept] = new_indices[self.leaf_bases[index]];
                kept += 1;
            }
        }
        self.entities.truncate(kept);
        self.organs.truncate(kept);
        self.parents.truncate(kept);
        self.leaf_bases.truncate(kept);
    }
}

/// By plant. It follows the components, and is never saved.
#[derive(Resource, Default)]
pub(crate) struct Anatomies(Vec<Anatomy>);

#[derive(SystemParam)]
pub(crate) struct Field<'w, 's> {
    order: Res<'w, Plants>,
    anatomies: ResMut<'w, Anatomies>,
    lists: Query<'w, 's, Option<&'static Organs>>,
    structure: Structure<'w, 's>,
}

impl Field<'_, '_> {
    /// Each plant's entity and anatomy.
    pub fn plants(&mut self) -> (&[Entity], &[Anatomy]) {
        let (order, anatomies) = (&self.order.0, &mut self.anatomies.0);
        anatomies.resize_with(order.len(), Anatomy::default);
        let plants = anatomies.par_iter_mut().zip(order).with_min_len(8 * LEAST_PLANTS);
        plants
            .for_each(|(anatomy, &plant)| anatomy.update(Organs::of(self.lists.one(plant)), &self.structure));
        (order, anatomies)
    }

    /// The result of `work` for each plant, which gets its items of `organs` in order of birth.
    pub fn map<'a, 's, P: QueryData + bevy_ecs::query::IterQueryData, O: Send, R: Send>(
        &mut self,
        plants: &'a mut Query<'_, 's, (Entity, P)>,
        organs: impl Iterator<Item = (Entity, O)>,
        work: impl Fn(P::Item<'a, 's>, &Anatomy, &mut [O]) -> R + Sync,
    ) -> Vec<R>
    where
        P::Item<'a, 's>: Send,
    {
        let (order, anatomies) = self.plants();
        map_plants(anatomies, in_order(&[order], plants.iter_mut()), organs, work)
    }
}

/// As `Field::map`, for plants that are already in order.
pub(crate) fn map_plants<P: Send, O: Send, R: Send>(
    anatomies: &[Anatomy],
    plants: Vec<P>,
    organs: impl Iterator<Item = (Entity, O)>,
    work: impl Fn(P, &Anatomy, &mut [O]) -> R + Sync,
) -> Vec<R> {
    let mut organs = in_order(&Vec::from_iter(anatomies.iter().map(|own| &own.entities[..])), organs);
    let mut rest = &mut organs[..];
    let by_plant = Vec::from_iter(
        anatomies.iter().map(|own| rest.split_off_mut(..own.entities.len()).expect("each organ has an item")),
    );
    let all = plants.into_par_iter().zip(anatomies).zip(by_plant).with_min_len(LEAST_PLANTS);
    all.map(|((plant, anatomy), organs)| work(plant, anatomy, organs)).collect()
}

/// The items of the listed entities, one list after another.
fn in_order<T>(lists: &[&[Entity]], items: impl Iterator<Item = (Entity, T)>) -> Vec<T> {
    let (mut places, mut count) = (Vec::new(), 0);
    for entity in lists.iter().copied().flatten() {
        let index = entity.index_u32() as usize;
        if index >= places.len() {
            places.resize((index + 1).next_power_of_two(), u32::MAX);
        }
        (places[index], count) = (count, count + 1);
    }
    let mut slots = Vec::from_iter((0..count).map(|_| None));
    items.for_each(|(entity, item)| {
        if let Some(slot) =
            places.get(entity.index_u32() as usize).and_then(|&place| slots.get_mut(place as usize))
        {
            *slot = Some(item);
        }
    });
    slots.into_iter().map(|slot| slot.expect(super::queries::COMPLETE)).collect()
}

#[cfg(test)]
mod tests {
    use bevy_ecs::{system::RunSystemOnce, world::World};
    use crownshy_testing::Dice;

    use super::*;
    use crate::plant::{Habit, Lineage, OrganKind, OrganTypeId, subtrees};

    #[test]
    fn an_anatomy_that_has_followed_births_and_falls_is_as_one_made_anew() {
        let (mut dice, mut world, mut followed) = (Dice::new(2), World::new(), Anatomy::default());
        let mut entities = Vec::new();
        for day in 0..200 {
            let fallen = subtrees(&followed.parents, &[5 + dice.below(60)]);
            entities = Vec::from_iter(
                entities.into_iter().zip(fallen).filter(|organ| !organ.1).map(|organ| organ.0),
            );
            for id in 4 * day..4 * day + dice.below(4) as u32 {
                let organ = Identity {
                    id,
                    organ_type: OrganTypeId(0),
                    kind: [OrganKind::Internode, OrganKind::Petiole, OrganKind::Blade][dice.below(3)],
                    axis_order: 0,
                    rank: 0,
                    born_day: day,
                    shoot: 0,
                    born_cd: 0.0,
                    lineage: Lineage::new(1),
                    habit: Habit::default(),
                };
                let parent = entities
                    .get(dice.below(entities.len().max(1)))
                    .map(|&entity| BorneOn { entity, id: world.get::<Identity>(entity).unwrap().id });
                entities.push(match parent {
                    Some(parent) => world.spawn((organ, parent)).id(),
                    None => world.spawn(organ).id(),
                });
            }
            let (listed, mut both) = (entities.clone(), [followed, Anatomy::default()]);
            let update = move |structure: Structure| {
                both.iter_mut().for_each(|anatomy| anatomy.update(&listed, &structure));
                std::mem::take(&mut both)
            };
            let [updated, anew] = world.run_system_once(update).unwrap();
            assert_eq!(format!("{updated:?}"), format!("{anew:?}"));
            followed = updated;
        }
        assert!(followed.leaf_bases.iter().enumerate().any(|(index, &base)| base < index));
    }

    #[test]
    fn items_are_dealt_in_the_order_of_the_lists() {
        let mut world = World::new();
        let entities = [(); 5].map(|()| world.spawn_empty().id());
        let [a, b, _, d, e] = entities;
        assert_eq!(in_order(&[&[d, a], &[], &[e, b]], entities.into_iter().zip(0..)), [3, 0, 4, 1]);
    }
}
