//! What breeders measure. A trait that a run does not have is `None`.

use chrono::Days;
use crownshy_base::maths::ln;
use crownshy_config::Scene;
use crownshy_space::light::PAR_SHARE;

use super::{Simulation, Summary, seasons::Yield};
use crate::day::DayFigures;

const T_HA_PER_G_M2: f64 = 0.01;
/// A canopy is closed once it intercepts this share of the light.
const CLOSED_SHARE: f64 = 0.9;
/// Beyond this the light that gets through is too little to measure.
const MOST_FITTED_SHARE: f64 = 0.97;

fn ratio(part: f64, whole: f64) -> Option<f32> {
    (whole > 0.0).then(|| (part / whole) as f32)
}

impl Summary {
    /// Each trait is of one season: the last that had a yield.
    pub(super) fn with_traits(self, simulation: &Simulation) -> Self {
        let last = simulation.last_seasons();
        let days = simulation.past().iter().map(|rows| &rows[0]).filter(|day| last.days.contains(&day.day));
        let (days, crops) =
            (Vec::from_iter(days), Vec::from_iter(last.seasons.iter().map(|season| season.crop())));
        self.with_yield(&crops, &days, simulation.plan()).with_canopy(&days, simulation.plan())
    }

    /// `crops` grew side by side.
    fn with_yield(self, crops: &[Yield], days: &[&DayFigures], plan: &Scene) -> Self {
        let sum = |of: fn(&Yield) -> f64| crops.iter().map(of).sum::<f64>() + 0.0;
        let count = |of: fn(&Yield) -> Option<f64>| crops.iter().map(of).sum::<Option<f64>>();
        let (fruits_m2, seeds_m2) = (count(|crop| crop.fruits_m2), count(|crop| crop.seeds_m2));
        let (dry_g_m2, seed_g_m2) = (sum(|crop| crop.dry_g_m2), sum(|crop| crop.seed_g_m2));
        let soils = days.iter().flat_map(|day| &day.soil);
        // A millimetre is a kilogram on each square metre of the soil, which may be a pot's.
        let water_kg = soils.map(|soil| soil.transpiration_mm + soil.evaporation_mm).sum::<f64>()
            * plan.ground.as_ref().map_or(0.0, |ground| ground.area_m2);
        Self {
            seed_g_m2: seed_g_m2 as f32,
            harvest_index: ratio(dry_g_m2, sum(|crop| crop.shoot_g_m2)),
            market_yield_t_ha: plan
                .is_a_field()
                .then(|| (sum(|crop| crop.market_g_m2) * T_HA_PER_G_M2) as f32),
            fruits_m2: fruits_m2.map(|count| count as f32 + 0.0),
            seeds_per_fruit: seeds_m2.zip(fruits_m2).and_then(|(seeds, fruits)| ratio(seeds, fruits)),
            seed_mass_mg: seeds_m2.and_then(|seeds| ratio(1e3 * seed_g_m2, seeds)),
            lowest_fruit_m: ratio(
                sum(|crop| crop.lowest_fruit_m.unwrap_or(0.0)),
                sum(|crop| crop.lowest_fruit_m.is_some().into()),
            ),
            water_use_efficiency_g_kg: ratio(dry_g_m2 * plan.ground_m2, water_kg),
            ..self
        }
    }

    /// A ripe crop has no leaves left, so its canopy is that of its leafiest day.
    fn with_canopy(self, days: &[&DayFigures], plan: &Scene) -> Self {
        let Some(leafiest) = days.iter().max_by(|a, b| a.lai.total_cmp(&b.lai)) else { return self };
        let until = |last: &DayFigures| &days[..=(last.day - days[0].day) as usize];
        let made_g_m2 = |day: &DayFigures| day.shoot_g_m2 + day.harvested_g_m2;
        let heaviest = days.iter().max_by(|a, b| made_g_m2(a).total_cmp(&made_g_m2(b))).unwrap_or(leafiest);
        let caught_mj_m2 = |day: &&DayFigures| {
            day.intercepted_share * (PAR_SHARE * day.srad_mj_m2 + lamp_mj_m2(plan, day.day))
        };
        let intercepted_mj_m2 = until(heaviest).iter().map(caught_mj_m2).sum();
        // Light from the side would pass for that of a denser canopy.
        let in_a_field = if self.period_m.is_some() { until(leafiest) } else { &[] };
        let fitted = || in_a_field.iter().filter(|day| day.intercepted_share < MOST_FITTED_SHARE);
        let closure =
            days.iter().find(|day| self.period_m.is_some() && day.intercepted_share >= CLOSED_SHARE);
        Self {
            canopy_width_m: leafiest.canopy_width_m.map(|width_m| width_m as f32),
            leaf_angle_deg: leafiest.leaf_angle_deg.map(|angle_deg| angle_deg as f32),
            extinction_coefficient: ratio(
                fitted().map(|day| -day.lai * ln(1.0 - day.intercepted_share)).sum(),
                fitted().map(|day| day.lai * day.lai).sum(),
            ),
            radiation_use_efficiency_g_mj: ratio(made_g_m2(heaviest) - made_g_m2(days[0]), intercepted_mj_m2),
            closure_day: closure.map(|day| day.day as f32),
            closure_date: closure.map(|day| day.date.clone()),
            ..self
        }
    }
}

fn lamp_mj_m2(plan: &Scene, day: u32) -> f64 {
    let (scene, date) = (plan.on_day(day), plan.settings.sowing + Days::new((day - 1).into()));
    scene.lamp_mj_m2(date, scene.weather[day as usize - 1])
}
