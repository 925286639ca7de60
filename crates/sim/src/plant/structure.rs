//! Which plant an organ belongs to, and which organ bears it. Bevy keeps both ends of each
//! relationship in step, and its lists stay in the order in which organs were spawned.

use bevy_ecs::{component::Component, entity::Entity};

use super::OrganId;

#[derive(Component)]
#[relationship(relationship_target = Organs)]
pub struct OrganOf(pub Entity);

/// A plant's organs in order of birth, which puts each after its parent. A plant with none lacks it.
#[derive(Component)]
#[relationship_target(relationship = OrganOf)]
pub struct Organs(Vec<Entity>);

impl Organs {
    pub fn of(organs: Option<&Self>) -> &[Entity] {
        organs.map_or(&[], |organs| &organs.0)
    }
}

/// An organ's parent. The base of a plant has none.
#[derive(Component)]
#[relationship(relationship_target = Bears)]
pub(crate) struct BorneOn {
    #[relationship]
    pub entity: Entity,
    pub id: OrganId,
}

/// The organs that stand on this one, in order of birth. A bare organ lacks it.
#[derive(Component)]
#[relationship_target(relationship = BorneOn)]
pub(crate) struct Bears(Vec<Entity>);

/// For each organ, whether it is one of `roots` or stands on one.
pub(crate) fn subtrees(parents: &[Option<usize>], roots: &[usize]) -> Vec<bool> {
    let mut inside = vec![false; parents.len()];
    for &root in roots.iter().filter(|&&root| root < parents.len()) {
        inside[root] = true;
    }
    for (index, parent) in parents.iter().enumerate() {
        inside[index] |= parent.is_some_and(|parent| inside[parent]);
    }
    inside
}
