//! A plant's nitrogen against the critical dilution curve (Lemaire and Gastal 1997), and its move to seeds and litter.

use crownshy_base::maths::powf;
use crownshy_config::species::NitrogenUse;

use crate::plant::Nitrogen;

/// Up to this mass of shoots the critical share holds level. It is the dilution curve's 1 t/ha.
const UNDILUTED_G_M2: f64 = 100.0;
/// The share of the nitrogen that it could still hold which a plant can take in a day. It is our own estimate.
const DAILY_UPTAKE_SHARE: f64 = 0.5;

/// The masses of a plant, and of the crop that it stands in.
pub(crate) struct Masses {
    /// With the seeds.
    pub shoot_g: f64,
    pub seed_g: f64,
    pub root_g: f64,
    pub crop_shoot_g_m2: f64,
}

impl Masses {
    fn critical_g(&self, need: &NitrogenUse) -> f64 {
        let share = need.critical_share
            * powf((self.crop_shoot_g_m2 / UNDILUTED_G_M2).max(1.0), -need.dilution_power);
        share * self.shoot_g + need.root_share * self.root_g
    }
}

impl Nitrogen {
    pub fn total_g(&self) -> f64 {
        self.body_g + self.seed_g + self.removed_g
    }

    /// What a plant starts with.
    pub fn sown_g(need: &NitrogenUse, mass_g: f64) -> f64 {
        need.critical_share * mass_g
    }

    pub fn demand_g(&self, need: &NitrogenUse, masses: &Masses) -> f64 {
        DAILY_UPTAKE_SHARE
            * (need.luxury_factor * masses.critical_g(need) - self.body_g - self.seed_g).max(0.0)
    }

    /// Gives new seeds their nitrogen from the rest, and returns the share that the rest then lacks.
    pub fn distribute(&mut self, need: &NitrogenUse, masses: &Masses) -> f64 {
        let critical_g = masses.critical_g(need);
        if critical_g == 0.0 {
            return 0.0;
        }
        let fed_share = ((self.body_g + self.seed_g) / critical_g).clamp(need.least_seed_share, 1.0);
        let bound_g = need.dead_share * (masses.shoot_g - masses.seed_g + masses.root_g);
        let seeds_need_g = need.seed_share * masses.seed_g;
        let to_seeds_g = (fed_share * seeds_need_g - self.seed_g).min(self.body_g - bound_g).max(0.0);
        self.body_g = (self.body_g - to_seeds_g).max(0.0);
        self.seed_g += to_seeds_g;
        // Seeds are served first, so the leaves of a plant in deficit bear its whole lack.
        (1.0 - self.body_g / (critical_g - seeds_need_g).max(bound_g).max(f64::MIN_POSITIVE)).max(0.0)
    }

    /// Takes so much from its body and from its seeds, as far as they have it, and returns the sum.
    pub fn give_up(&mut self, body_g: f64, seed_g: f64) -> f64 {
        let (body_g, seed_g) = (body_g.clamp(0.0, self.body_g), seed_g.clamp(0.0, self.seed_g));
        (self.body_g, self.seed_g) = (self.body_g - body_g, self.seed_g - seed_g);
        body_g + seed_g
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_draw_on_the_leaves_and_nothing_is_lost() {
        let need = NitrogenUse {
            critical_share: 0.034,
            dilution_power: 0.37,
            seed_share: 0.014,
            ..NitrogenUse::default()
        };
        let masses = |seed_g| Masses { shoot_g: 1000.0, seed_g, root_g: 0.0, crop_shoot_g_m2: 1000.0 };
        // Maize at 10 t/ha needs 1.45%.
        let mut nitrogen = Nitrogen { body_g: 0.8 * 14.504, ..Nitrogen::default() };
        assert!((nitrogen.distribute(&need, &masses(0.0)) - 0.2).abs() < 1e-3);
        nitrogen.distribute(&need, &masses(300.0));
        assert!(
            (nitrogen.seed_g - 0.8 * 4.2).abs() < 1e-3 && (nitrogen.total_g() - 0.8 * 14.504).abs() < 1e-12
        );
    }
}
