//! The days for which a lamp or an obstacle is in a scene.

use super::schema::Mistake;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Stay {
    pub from_day: u32,
    pub until_day: Option<u32>,
}

impl Stay {
    pub const WHOLE_RUN: Self = Self { from_day: 1, until_day: None };

    pub fn covers(self, day: u32) -> bool {
        day >= self.from_day && self.until_day.is_none_or(|last| day <= last)
    }

    /// The day at whose start it has gone.
    pub fn end_day(self) -> Option<u32> {
        self.until_day.map(|last| last + 1)
    }

    /// The days at whose start it comes and goes.
    pub fn changing_days(self) -> impl Iterator<Item = u32> {
        [self.from_day].into_iter().chain(self.end_day())
    }

    pub fn check(self) -> Result<(), Mistake> {
        match self.covers(self.from_day) {
            true => Ok(()),
            false => Err(Mistake::new("this comes before its first day").under("until_day")),
        }
    }
}
