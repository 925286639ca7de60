//! What a process remembers from day to day, and how that is copied and stored.

use std::{
    any::{Any, TypeId},
    ops::{Deref, DerefMut},
    sync::Arc,
};

use bevy_ecs::{
    component::Component,
    entity::Entity,
    resource::Resource,
    system::{Query, Res, ResMut, SystemParam},
    world::World,
};
use ciborium::Value;
use serde::{Serialize, de::DeserializeOwned};

use super::OrganToday;
use crate::plant::{Identity, Organs, Plant, Plants};

const UNDECLARED: &str = "a process must declare the state that its systems use";

/// What a process can keep. It starts as its default, and a saved run holds it through `serde`.
pub trait State: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Default + Serialize + DeserializeOwned + Send + Sync + 'static> State for T {}

#[derive(Component, Default)]
pub(crate) struct OfOrgan<T: State>(T);

#[derive(Component, Default)]
pub(crate) struct OfPlant<T: State>(pub T);

#[derive(Resource, Default)]
pub(crate) struct OfScene<T: State>(pub T);

/// The state that [`Process::per_organ`](super::Process::per_organ) declares.
#[derive(SystemParam)]
pub struct PerOrgan<'w, 's, T: State>(Query<'w, 's, &'static mut OfOrgan<T>>);

impl<T: State> PerOrgan<'_, '_, T> {
    /// It panics if the state was not declared, or the organ is from another day and has fallen.
    pub fn of(&mut self, organ: &OrganToday) -> &mut T {
        &mut self.0.get_mut(organ.entity).expect(UNDECLARED).into_inner().0
    }
}

/// The state that [`Process::per_plant`](super::Process::per_plant) declares.
#[derive(SystemParam)]
pub struct PerPlant<'w, 's, T: State>(Res<'w, Plants>, Query<'w, 's, &'static mut OfPlant<T>>);

impl<T: State> PerPlant<'_, '_, T> {
    /// It panics if the state was not declared, or the scene has no plant of this number.
    pub fn of(&mut self, plant: u32) -> &mut T {
        &mut self.1.get_mut(self.0.0[plant as usize]).expect(UNDECLARED).into_inner().0
    }
}

/// The state that [`Process::per_scene`](super::Process::per_scene) declares.
#[derive(SystemParam)]
pub struct PerScene<'w, T: State>(ResMut<'w, OfScene<T>>);

impl<T: State> Deref for PerScene<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T: State> DerefMut for PerScene<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0.0
    }
}

/// A copy of one state: a `T` for the scene, or a `Vec<T>` in the order of the plants or of the organs.
pub(crate) trait Copied: Any + Send + Sync {
    fn encode(&self) -> Result<Value, ciborium::value::Error>;
}

impl<T: State> Copied for T {
    fn encode(&self) -> Result<Value, ciborium::value::Error> {
        Value::serialized(self)
    }
}

type Decoded = Option<Arc<dyn Copied>>;

/// How one state is set up, copied and put back, for code that does not know its type.
#[derive(Clone)]
pub(crate) struct Store {
    /// In a saved run.
    pub key: String,
    /// Of its component or resource.
    pub(super) holder: TypeId,
    /// For a world with no plants yet.
    pub prepare: fn(&mut World),
    pub copy: fn(&World) -> Arc<dyn Copied>,
    pub put_back: fn(&dyn Any, &mut World),
    /// `None` unless the value is one for so many plants and organs.
    pub decode: fn(&Value, [usize; 2]) -> Decoded,
    /// What a copy takes for so many plants and organs, without what its values own.
    pub bytes: fn([usize; 2]) -> usize,
}

fn plants(world: &World) -> Vec<Entity> {
    world.resource::<Plants>().0.clone()
}

fn organs(world: &World) -> Vec<Entity> {
    plants(world).into_iter().flat_map(|plant| Organs::of(world.get(plant))).copied().collect()
}

fn own<T: State>(copy: &dyn Any) -> T {
    copy.downcast_ref::<T>().expect("a copy goes back to the store that made it").clone()
}

fn decode_list<T: State>(value: &Value, length: usize) -> Decoded {
    Some(Arc::new(value.deserialized::<Vec<T>>().ok().filter(|list| list.len() == length)?))
}

/// A store of a component that every entity with `$anchor` has.
macro_rules! per_entity {
    ($key:ident, $holder:ident<$state:ty>, $anchor:ty, $entities:ident, $count:literal) => {
        Self {
            key: $key,
            holder: TypeId::of::<$holder<$state>>(),
            prepare: World::register_required_components::<$anchor, $holder<$state>>,
            copy: |world| {
                let of = |entity| world.get::<$holder<$state>>(entity).expect(UNDECLARED).0.clone();
                Arc::new(Vec::from_iter($entities(world).into_iter().map(of)))
            },
            put_back: |copy, world| {
                let states = own::<Vec<$state>>(copy).into_iter().map($holder);
                world.insert_batch($entities(world).into_iter().zip(states));
            },
            decode: |value, counts| decode_list::<$state>(value, counts[$count]),
            bytes: |counts| counts[$count] * size_of::<$state>(),
        }
    };
}

impl Store {
    pub fn per_plant<T: State>(key: String) -> Self {
        per_entity!(key, OfPlant<T>, Plant, plants, 0)
    }

    pub fn per_organ<T: State>(key: String) -> Self {
        per_entity!(key, OfOrgan<T>, Identity, organs, 1)
    }

    pub fn per_scene<T: State>(key: String) -> Self {
        Self {
            key,
            holder: TypeId::of::<OfScene<T>>(),
            prepare: |world| _ = world.init_resource::<OfScene<T>>(),
            copy: |world| Arc::new(world.resource::<OfScene<T>>().0.clone()),
            put_back: |copy, world| world.insert_resource(OfScene(own::<T>(copy))),
            decode: |value, _| Some(Arc::new(value.deserialized::<T>().ok()?)),
            bytes: |_| size_of::<T>(),
        }
    }
}
