//! Weather that a run can use, but that is unlikely to be what the user meant.

use chrono::{Datelike, NaiveDate};
use crownshy_space::light::sun;

use super::{DayWeather, Variable};

/// Twilight gives a little even where the sun does not rise.
const TWILIGHT_MJ_M2: f64 = 0.3;
/// Nearer than this, two sites astride the equator have the same seasons.
const SAME_LATITUDE_DEG: f64 = 2.0;

/// Warnings about the days of a run, whatever their source.
pub fn warnings_about(first: NaiveDate, days: &[DayWeather], latitude_deg: f64) -> Vec<String> {
    let most_mj_m2 = |date: NaiveDate| sun::above_atmosphere_mj_m2(latitude_deg, date.ordinal()).max(0.0);
    let first_of = |is_doubtful: &dyn Fn(NaiveDate, &DayWeather) -> bool| {
        let mut found = first.iter_days().zip(days).filter(|(date, day)| is_doubtful(*date, day));
        let (date, day) = found.next()?;
        let others = match found.count() {
            0 => String::new(),
            1 => " (and on 1 more day)".to_owned(),
            more => format!(" (and on {more} more days)"),
        };
        Some((date, day, others))
    };
    let too_bright = first_of(&|date, day| day.srad_mj_m2 > most_mj_m2(date) + TWILIGHT_MJ_M2).map(|(date, day, others)| {
        format!(
            "on {date}{others} srad_mj_m2 is above what the sun can give: {:.1} against {:.1} outside the atmosphere at latitude {latitude_deg}; check the unit, `sowing` and `site.latitude_deg`",
            day.srad_mj_m2,
            most_mj_m2(date)
        )
    });
    let zeros = first_of(&|_, day| [day.tmin_c, day.tmax_c, day.srad_mj_m2] == [0.0; 3]).map(|(date, _, others)| {
        format!("on {date}{others} tmin_c, tmax_c and srad_mj_m2 are all 0, as in a gap that was filled with zeros")
    });
    let gaps = Variable::OPTIONAL.iter().map(|&variable| {
        let (date, _, others) =
            first_of(&|_, day| day.is_recorded[variable] && day.optional[variable].is_none())?;
        let outcome = if variable.is_estimated() { "is estimated" } else { "is left empty" };
        Some(format!("on {date}{others} {} is missing or impossible, and {outcome}", variable.name()))
    });
    [too_bright, zeros].into_iter().chain(gaps).flatten().collect()
}

pub(super) fn other_hemisphere(file_deg: f64, scene_deg: f64) -> Option<String> {
    let is_opposite = file_deg * scene_deg < 0.0 && (file_deg - scene_deg).abs() > SAME_LATITUDE_DEG;
    (is_opposite && file_deg.abs() <= 90.0).then(|| {
        format!(
            "the file is for latitude {file_deg}, and `site.latitude_deg` is {scene_deg}, in the other hemisphere; south is negative"
        )
    })
}
