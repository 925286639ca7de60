//! Runoff, drainage and evaporation, after the water balance of DSSAT (Ritchie 1998).

use crownshy_base::maths::{exp, hypot, powi};

use super::{Layer, Profile, Sky, State};

/// A wet surface gives this much at the full rate, and then 3.5 mm times the root of the days (Ritchie 1972).
const FIRST_STAGE_MM: f64 = 6.0;
const SECOND_STAGE_MM: f64 = 3.5;
/// The share of a shower on dry soil that can evaporate on the same day.
const SHOWER_SHARE: f64 = 0.8;
/// Evaporation reaches a layer less by a factor of e for each step of this depth.
const DRYING_DEPTH_M: f64 = 0.07;
const DEEPEST_DRYING_M: f64 = 0.3;
/// What each of the two top layers holds back of a shower when it is dry, as a share of the SCS storage.
const HELD_SHARE: f64 = 0.15;
/// Air dries a soil to this share of its wilting point.
const AIR_DRY_SHARE: f64 = 0.5;
/// Irrigation by rule goes by the rooted soil between these depths.
const MANAGED_DEPTH_M: [f64; 2] = [0.3, 0.6];

impl Sky {
    /// Priestley and Taylor's (1972) rate, with Ritchie's terms for hot and for freezing days.
    pub fn demand_mm(&self, albedo: f64) -> f64 {
        let daytime_c = 0.6 * self.tmax_c + 0.4 * self.tmin_c;
        let equilibrium_mm = self.srad_mj_m2 * (0.00488 - 0.00437 * albedo) * (daytime_c + 29.0).max(0.0);
        equilibrium_mm
            * match self.tmax_c {
                ..5.0 => 0.01 * exp(0.18 * (self.tmax_c + 20.0)),
                hot_c => 1.1 + 0.05 * (hot_c - 35.0).max(0.0),
            }
    }
}

/// A soil that starts below field capacity has been drying for some days.
pub(super) fn first_dried_mm(top: &Layer) -> f64 {
    2.0 * FIRST_STAGE_MM * (1.0 - top.moist_share(top.mm(top.horizon.first_water)))
}

impl State {
    /// The SCS curve number, with less held back the wetter the surface is.
    fn runoff_mm(&self, profile: &Profile, rain_mm: f64) -> f64 {
        let storage_mm = 254.0 * (100.0 / profile.surface.runoff_curve_number - 1.0);
        let empty_share = |(layer, water_mm): (&Layer, &f64)| {
            let full_mm = layer.mm(layer.horizon.saturation);
            (full_mm - water_mm) / (full_mm - layer.mm(AIR_DRY_SHARE * layer.horizon.wilting_point))
        };
        let held_mm = HELD_SHARE
            * storage_mm
            * profile.layers.iter().zip(&self.water_mm).take(2).map(empty_share).sum::<f64>();
        if rain_mm > held_mm { powi(rain_mm - held_mm, 2) / (rain_mm - held_mm + storage_mm) } else { 0.0 }
    }

    /// Lets water in and down, and nitrogen with it. Returns what has gone in.
    pub(super) fn soak(&mut self, profile: &Profile, rain_mm: f64, irrigation_mm: f64) -> f64 {
        self.flows.runoff_mm = self.runoff_mm(profile, rain_mm);
        let soaked_mm = rain_mm - self.flows.runoff_mm + irrigation_mm;
        let (mut passing_mm, mut passing_g_m2) = (soaked_mm, 0.0);
        for ((layer, water_mm), nitrogen_g_m2) in
            profile.layers.iter().zip(&mut self.water_mm).zip(&mut self.nitrogen_g_m2)
        {
            let (all_mm, all_g_m2) = (*water_mm + passing_mm, *nitrogen_g_m2 + passing_g_m2);
            let held_mm = all_mm.min(layer.mm(layer.horizon.saturation));
            let free_mm = (held_mm - layer.mm(layer.horizon.field_capacity)).max(0.0);
            *water_mm = held_mm - profile.surface.drainage_per_day * free_mm;
            passing_mm = all_mm - *water_mm;
            passing_g_m2 = if passing_mm > 0.0 {
                super::nitrogen::MOBILE_SHARE * all_g_m2 * passing_mm / all_mm
            } else {
                0.0
            };
            *nitrogen_g_m2 = all_g_m2 - passing_g_m2;
        }
        self.flows.drainage_mm = passing_mm;
        self.flows.nitrogen_lost_g_m2 += passing_g_m2;
        soaked_mm
    }

    pub(super) fn evaporate(&mut self, profile: &Profile, demand_mm: f64, soaked_mm: f64) {
        self.dried_mm = (self.dried_mm - soaked_mm).max(0.0);
        let slow_mm = (self.dried_mm - FIRST_STAGE_MM).max(0.0);
        let possible_mm =
            (FIRST_STAGE_MM - self.dried_mm).max(0.0) + hypot(slow_mm, SECOND_STAGE_MM) - slow_mm;
        let wanted_mm = demand_mm.min(possible_mm.max(SHOWER_SHARE * soaked_mm));

        let within_reach_mm = |(layer, water_mm): (&Layer, &f64)| {
            (water_mm - layer.mm(AIR_DRY_SHARE * layer.horizon.wilting_point)).max(0.0)
                * exp(-layer.top_m / DRYING_DEPTH_M)
        };
        let drying =
            profile.layers.iter().zip(&self.water_mm).take_while(|(layer, _)| layer.top_m < DEEPEST_DRYING_M);
        let reached_mm: Vec<f64> = drying.map(within_reach_mm).collect();
        let all_mm: f64 = reached_mm.iter().sum();
        if all_mm > 0.0 {
            self.flows.evaporation_mm = wanted_mm.min(all_mm);
            for (water_mm, reached_mm) in self.water_mm.iter_mut().zip(reached_mm) {
                *water_mm -= self.flows.evaporation_mm * reached_mm / all_mm;
            }
            self.dried_mm += self.flows.evaporation_mm;
        }
    }

    /// What the rooted soil lacks of field capacity.
    pub fn deficit_mm(&self, profile: &Profile) -> f64 {
        self.refill_mm(profile, f64::INFINITY)
    }

    /// What would refill the rooted soil, if it holds less than `least_share` of its available water.
    pub fn refill_mm(&self, profile: &Profile, least_share: f64) -> f64 {
        let (mut held_mm, mut full_mm, mut lacking_mm) = (0.0, 0.0, 0.0);
        for ((layer, &water_mm), &roots_m_m2) in
            profile.layers.iter().zip(&self.water_mm).zip(&self.roots_m_m2)
        {
            if layer.top_m < MANAGED_DEPTH_M[usize::from(roots_m_m2 > 0.0)] {
                let capacity_mm = layer.mm(layer.horizon.field_capacity);
                held_mm += layer.available_mm(water_mm);
                full_mm += layer.available_mm(capacity_mm);
                lacking_mm += capacity_mm - water_mm;
            }
        }
        if held_mm < least_share * full_mm { lacking_mm.max(0.0) } else { 0.0 }
    }
}
