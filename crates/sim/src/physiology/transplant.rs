//! A plant that was raised in a nursery. Its phytomers follow its age, and its mass grows exponentially from the seed's.

use crownshy_base::maths::exp;
use crownshy_config::Species;
use crownshy_formats::weather::DayWeather;

use super::{
    allometry::demand_share_by,
    organogenesis::Organogenesis,
    phenology::{Conditions, Health},
    temperature::Hours,
};
use crate::plant::{Clock, Pools};

/// Whether a plant of this age at planting still stands still, so many days after it.
pub(crate) fn is_checked(species: &Species, transplant_age_days: u32, days: u32) -> bool {
    transplant_age_days > 0 && days < species.development.transplant_check_days
}

impl Clock {
    /// Passes its days in the nursery, at the species' best temperature and under today's day length.
    /// Its small pot holds it back from flowering, however long it is kept there.
    pub fn raise(&mut self, species: &Species, emergence_cd: f64, today: &Conditions, days: u32) {
        let development = &species.development;
        let best_c = development.optimum_temperature_c;
        let pot_bound_days = (development.germination_cd + development.flowering_cd)
            / (best_c - development.base_temperature_c);
        let weather = DayWeather::new(best_c, best_c, today.weather.srad_mj_m2);
        let nursery = Conditions { weather, hours: Hours::of(weather), ..*today };
        (0..days.min(pot_bound_days as u32))
            .for_each(|_| self.advance(species, emergence_cd, &nursery, Health::default()));
    }
}

/// Gives the organs that have just been formed the growth that they made before today.
pub(crate) fn grow_in_nursery(maker: &mut Organogenesis, clock: &Clock, pools: &mut Pools) {
    let (assimilation, eve_cd) =
        (&maker.plant.species.assimilation, clock.thermal.now_cd - clock.thermal.today_cd);
    let mut usual_g = 0.0;
    for organ in &mut maker.formed {
        let sink = &maker.types[organ.identity.organ_type].sink;
        organ.expansion.clock_cd =
            (eve_cd - organ.identity.born_cd - sink.delay_cd).clamp(0.0, sink.duration_cd);
        organ.mass.shortfall_g = organ.expansion.full_g * demand_share_by(sink, organ.expansion.clock_cd);
        usual_g += organ.mass.shortfall_g;
    }
    let raised_g = assimilation.sown_seed_g
        * exp(assimilation.nursery_growth_per_cd * (eve_cd - maker.plant.emergence_cd));
    let shoot_g = (raised_g * (1.0 - assimilation.seedling_root_share)).min(usual_g);
    for organ in maker.formed.iter_mut().filter(|_| shoot_g > 0.0) {
        organ.mass.expanded_g = organ.mass.shortfall_g * shoot_g / usual_g;
        organ.mass.shortfall_g -= organ.mass.expanded_g;
    }
    let whole_g = shoot_g / (1.0 - assimilation.seedling_root_share);
    pools.root_g += whole_g - shoot_g;
    pools.supplied_g += whole_g;
}
