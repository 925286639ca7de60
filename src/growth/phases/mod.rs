//! One file for each phase of a day.

pub(super) mod assimilate;
pub(super) mod commit;
pub(super) mod develop;
pub(super) mod events;
pub(super) mod flower;
pub(super) mod grow;
pub(super) mod light;
pub(super) mod offer;
pub(super) mod record;
pub(super) mod shed;
pub(super) mod weather;
