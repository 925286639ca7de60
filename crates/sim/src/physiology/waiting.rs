//! Whether a plant is stuck, and what it waits for.

use crownshy_config::species::DayLength;

use super::phenology::photoperiod_factor;
use crate::plant::{Clock, Plant, Rest, Stress};

/// A plant that has been this many times longer than it could be has something to wait for.
const STUCK_FACTOR: f64 = 2.5;
const UNVERNALISED_FACTOR: f64 = 1.5;
const STUCK_DAYS: u32 = 60;
const STUCK_CHILLING_DAYS: u32 = 210;
/// So has one that has kept less than this share of its best pace since it was sown.
const STALLED_SHARE: f64 = 0.1;

/// The end of a sentence that starts "it waits for".
pub fn cause(
    plant: &Plant,
    clock: &Clock,
    stress: &Stress,
    day: u32,
    (day_length_h, is_by_lamps): (f64, bool),
) -> Option<String> {
    let (development, days) = (&plant.species.development, day.saturating_sub(plant.sowing_day));
    let (base_c, optimum_c) = (development.base_temperature_c, development.optimum_temperature_c);
    let emerged_cd = clock.thermal.now_cd - plant.emergence_cd;
    let is_overdue =
        |factor: f64| clock.flowering_date.is_none() && emerged_cd > factor * development.flowering_cd;
    let is_stalled = days >= STUCK_DAYS
        && (emerged_cd <= 0.0
            || clock.thermal.now_cd < STALLED_SHARE * f64::from(days) * (optimum_c - base_c));
    let goal = if emerged_cd <= 0.0 { "come up" } else { "grow" };
    match (clock.rest, &development.perennial, &development.vernalisation) {
        _ if clock.has_ended || day < plant.sowing_day => None,
        (Rest::Chilling { days: STUCK_CHILLING_DAYS.. }, Some(perennial), _) => Some(format!(
            "winter chill to wake its buds, and has had {:.0} of {} days; lower development.perennial.chilling_days",
            clock.cold_days, perennial.chilling_days
        )),
        (Rest::Growing, Some(perennial), _)
            if clock.since_flowering_cd() > STUCK_FACTOR * development.maturity_cd =>
        {
            Some(format!("an autumn near {} °C to start its next season", perennial.leaf_fall_c))
        }
        (_, Some(_), _) => None,
        _ if is_stalled && emerged_cd <= 0.0 && stress.is_too_dry_for_a_seed() => {
            Some("water to come up".to_owned())
        }
        _ if is_stalled && clock.week_mean_c > optimum_c => {
            Some(format!("weather below {} °C to {goal}", plant.species.heat.slowing_c[0]))
        }
        // A winter crop that has come up is meant to stand still in the cold.
        (.., need) if is_stalled && (need.is_none() || emerged_cd <= 0.0) => {
            Some(format!("warmth above {base_c} °C to {goal}"))
        }
        (.., Some(need)) if clock.cold_days < need.days && is_overdue(UNVERNALISED_FACTOR) => Some(format!(
            "vernalisation to flower, and has had {:.0} of {} cold days; sow it before winter",
            clock.cold_days, need.days
        )),
        (.., Some(_)) if is_overdue(STUCK_FACTOR) && clock.week_mean_c < base_c.midpoint(optimum_c) => {
            Some("spring to flower, since its vernalisation came late; sow it in autumn".to_owned())
        }
        _ if is_overdue(STUCK_FACTOR)
            && photoperiod_factor(&development.day_length, day_length_h, false, 0.0) < 1.0 =>
        {
            match &development.day_length {
                DayLength::ShortDay(response) if is_by_lamps => Some(format!(
                    "days as short as {} h to flower, and the lamps burn for {day_length_h} h; shorten their hours",
                    response.critical_h
                )),
                DayLength::ShortDay(response) => {
                    Some(format!("days as short as {} h to flower", response.critical_h))
                }
                DayLength::LongDay(response) => {
                    Some(format!("days as long as {} h to flower", response.critical_h))
                }
                DayLength::Neutral => None,
            }
        }
        _ => None,
    }
}
