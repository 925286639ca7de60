//! What a plant and an organ are: the components that own all of a run's state.

mod chance;
mod clock;
mod contact;
mod form;
mod organ;
mod queries;
mod structure;
mod whole;

pub use chance::{Key, Lineage};
pub use clock::{Clock, Rest, Time};
pub use contact::{Contact, ContactCounts, Losses, Obstruction, Sleep};
pub use crownshy_config::organs::OrganKind;
pub use form::{Flex, Form, Placement, Purpose, Seat, Size};
pub use organ::{Ageing, Biomass, Expansion, Habit, Identity, Lighting, NextId, Offer, OrganId, OrganTypeId};
pub(crate) use queries::Each;
pub use structure::{Bears, BorneOn, OrganOf, Organs, parent_places, subtrees};
pub use whole::{
    Apex, Economy, FlowerBud, Harvested, Meristems, Nitrogen, Plant, Plants, Pools, RootTip, Stress,
};
