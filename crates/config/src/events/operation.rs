//! All that the rest of the program may know of an action.

use crownshy_soil::Application;
use glam::Vec3;

use super::Standing;
use crate::schema::Mistake;

/// What an action is done to. Without a number, it is all of them.
#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Field,
    Planting(Option<u32>),
    Plant(Option<u32>),
}

/// A management operation. A method's default suits an action that does no such thing.
pub trait Operation {
    /// What a comparison of two scenes calls it, such as "pruning".
    fn noun(&self) -> &'static str;

    fn target(&self) -> Target {
        Target::Field
    }

    /// The obstacle that it names.
    fn obstacle(&self) -> Option<u32> {
        None
    }

    /// What its fields' ranges cannot say.
    fn check(&self) -> Result<(), Mistake> {
        Ok(())
    }

    /// Whether it holds for the rest of the run, and so cannot be repeated.
    fn lasts(&self) -> bool {
        false
    }

    /// What it gives the soil, at the start of its day.
    fn application(&self) -> Option<Application> {
        None
    }

    /// What it takes of the plants, at the end of its day.
    fn cut(&self) -> Option<&dyn Cut> {
        None
    }

    /// A phrase for it, where its name and its fields would read badly.
    fn in_words(&self) -> Option<String> {
        None
    }

    /// The fields, in RON, that a new one starts from among plants that are best cut at `height_m`.
    /// `None` if it cannot start without a choice by the user.
    fn suggested_fields(&self, _height_m: f64) -> Option<String> {
        (!matches!(self.target(), Target::Plant(_))).then(String::new)
    }
}

/// An operation that takes organs, each with all that it carries.
pub trait Cut {
    /// Their indices in the plant's parts. 0 is the whole plant.
    fn takes(&self, plant: &Standing) -> Vec<usize>;

    /// Where its blade passes, so that it can fall inside an internode: a point from the plant's base, and the way to the side that goes.
    fn planes(&self) -> Vec<(Vec3, Vec3)> {
        Vec::from_iter(self.height_m().map(|height_m| (Vec3::Y * height_m, Vec3::Y)))
    }

    fn height_m(&self) -> Option<f32> {
        None
    }

    /// Whether what it takes is recorded as a yield.
    fn is_harvest(&self) -> bool {
        false
    }

    /// The share of what it takes above the ground that leaves the field. The soil gets the rest.
    fn removed_share(&self) -> f64 {
        self.is_harvest().into()
    }

    /// Whether it ends the plant, and frees its ground.
    fn uproots(&self) -> bool {
        false
    }

    /// The one thing that it was to find, for a warning that there was none.
    fn missed(&self) -> Option<String> {
        None
    }
}

impl Target {
    /// The one planting that it names.
    pub fn planting(self) -> Option<u32> {
        if let Self::Planting(number) = self { number } else { None }
    }

    /// The one plant that it names.
    pub fn plant(self) -> Option<u32> {
        if let Self::Plant(number) = self { number } else { None }
    }

    pub(crate) fn includes(self, plant: u32, planting: usize) -> bool {
        self.plant().is_none_or(|own| own == plant)
            && self.planting().is_none_or(|own| own as usize == planting)
    }
}

pub(super) fn check_ranges<const N: usize>(pairs: [(&str, Option<[f32; 2]>); N]) -> Result<(), Mistake> {
    let reversed = pairs.into_iter().find(|pair| pair.1.is_some_and(|[least, greatest]| least > greatest));
    reversed.map_or(Ok(()), |(field, _)| Err(Mistake::new("give the lesser value first").under(field)))
}

pub(super) fn as_range(whole: Option<(u32, u32)>) -> Option<[f32; 2]> {
    whole.map(|(least, greatest)| [least as f32, greatest as f32])
}
