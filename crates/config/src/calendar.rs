//! Days of a run, and what comes again on the same date in later years.

use std::ops::RangeInclusive;

use chrono::{Datelike, Days, Months, NaiveDate};

/// A century, and a little more.
pub const MOST_DAYS: u32 = 36_600;
pub(crate) const MOST_YEARS: f64 = 100.0;

/// 29 February may become the 28th.
pub(crate) fn years_later(date: NaiveDate, years: i32) -> NaiveDate {
    match Months::new(12 * years.unsigned_abs()) {
        months if years < 0 => date - months,
        months => date + months,
    }
}

/// A day of a run, and perhaps its date in later years.
#[derive(Clone, Copy, Debug)]
pub struct Recurrence {
    /// The date of day 1.
    pub(crate) start: NaiveDate,
    pub(crate) first_day: u32,
    pub(crate) every_years: Option<u32>,
}

impl Recurrence {
    fn date(self, day: u32) -> NaiveDate {
        self.start + Days::new((day - 1).into())
    }

    /// The day of a turn, from 0.
    fn day(self, turn: u32) -> Option<u32> {
        let Some(years) = self.every_years else { return (turn == 0).then_some(self.first_day) };
        let date = years_later(self.date(self.first_day), (turn * years) as i32);
        Some((date - self.start).num_days() as u32 + 1)
    }

    pub(crate) fn days(self) -> impl Iterator<Item = u32> {
        (0..).map_while(move |turn| self.day(turn).filter(|&day| day <= MOST_DAYS))
    }

    /// The last turn that has come by a day.
    pub fn turn(self, day: u32) -> Option<u32> {
        let of_years = |years| (self.date(day).year() - self.date(self.first_day).year()) as u32 / years;
        let turn = (day >= self.first_day).then(|| self.every_years.map_or(0, of_years))?;
        Some(turn - u32::from(self.day(turn)? > day))
    }

    /// The window that holds a day. One opens at each turn, and lasts for `days` or until the next.
    pub fn window(self, day: u32, days: Option<u32>) -> Option<RangeInclusive<u32>> {
        let turn = self.turn(day)?;
        let first = self.day(turn)?;
        let ends = days.map(|days| first + days).into_iter().chain(self.day(turn + 1));
        Some(first..=ends.min().unwrap_or(u32::MAX) - 1).filter(|window| window.contains(&day))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_turn_keeps_its_date_through_a_century_and_its_window_follows() {
        let start = NaiveDate::from_ymd_opt(1999, 10, 3).unwrap();
        for (first_day, years) in [(1, 1), (90, 2), (200, 3)] {
            let recurrence = Recurrence { start, first_day, every_years: Some(years) };
            let (first, mut opened) = (recurrence.date(first_day), None);
            for (day, date) in (1..=MOST_DAYS).zip(start.iter_days()) {
                let is_its_year =
                    day >= first_day && ((date.year() - first.year()) as u32).is_multiple_of(years);
                if is_its_year && (date.month(), date.day()) == (first.month(), first.day()) {
                    opened = Some(day);
                }
                let expected = opened.map(|opened| opened..=opened + 29).filter(|days| days.contains(&day));
                assert_eq!(recurrence.window(day, Some(30)), expected);
            }
            assert_eq!(recurrence.days().last(), opened);
        }
    }
}
