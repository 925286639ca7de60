//! Figures to take away: time-lapses, captions and figures for each plant.

pub(super) mod animation;
pub(super) mod by_plant;

pub(super) mod scale_bar;
pub(super) mod stamp;
