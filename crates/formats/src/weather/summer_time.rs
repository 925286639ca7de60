//! Telling the days on which the clocks change from days with a lost or a doubled row.
//!
//! A table seldom names its time zone. So any change counts that falls where the world's do: on one
//! whole hour, at night, from Friday to Sunday, in spring or autumn.

use chrono::{Datelike, NaiveDateTime, Timelike, Weekday};

const HOUR_S: i64 = 3600;
const MONTHS: [u32; 5] = [3, 4, 9, 10, 11];
const WEEKDAYS: [Weekday; 3] = [Weekday::Fri, Weekday::Sat, Weekday::Sun];
/// The hours of the clock in which a skipped or a repeated hour may start.
const HOURS: [i64; 5] = [23, 0, 1, 2, 3];

/// Whether a day's `times` have one to each step, but for one hour that has `count` to each.
fn has_odd_hour(times: &[NaiveDateTime], step_s: i64, count: usize) -> bool {
    let per_hour = (HOUR_S / step_s) as usize;
    if HOUR_S % step_s != 0
        || times.len() != (23 + count) * per_hour
        || !MONTHS.contains(&times[0].month())
        || !WEEKDAYS.contains(&times[0].weekday())
    {
        return false;
    }
    let mut counts = vec![0; 24 * per_hour];
    times.iter().for_each(|time| counts[time.num_seconds_from_midnight() as usize / step_s as usize] += 1);
    counts.iter().filter(|&&own| own != 1).count() == per_hour
        && (counts.windows(per_hour).position(|hour| hour.iter().all(|&own| own == count)))
            .is_some_and(|start| HOURS.contains(&(start as i64 * step_s / HOUR_S)))
}

pub(super) fn skips_an_hour(times: &[NaiveDateTime], step_s: i64) -> bool {
    has_odd_hour(times, step_s, 0)
}

pub(super) fn repeats_an_hour(times: &[NaiveDateTime], step_s: i64) -> bool {
    has_odd_hour(times, step_s, 2)
}
