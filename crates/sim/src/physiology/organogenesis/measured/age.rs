//! How old a measured plant is, and where in its year: from its nodes, its size, its flowers and its fruits.

use crownshy_base::maths::powi;
use crownshy_config::{Species, species::Perennial};

use super::{Architecture, Builder};
use crate::{
    physiology::{
        organogenesis::phytomer::WHIP_RANK,
        phenology::{Conditions, photoperiod_factor},
    },
    plant::Rest,
};

/// A tree's size tells no more of its age than this.
const MOST_ESTIMATED_YEARS: u32 = 30;

/// The nodes that a long shoot makes in a tree's season of that number.
pub(super) fn vigour_nodes(species: &Species, perennial: &Perennial, order: u32, season: u32) -> f32 {
    let (most_nodes, control_share) = match order {
        0 => (species.stem.max_nodes, 0.0),
        _ => (species.branches.max_nodes.min(species.stem.max_nodes), perennial.apical_control_share),
    };
    most_nodes as f32 * powi(perennial.vigour_share * (1.0 - control_share), season.saturating_sub(1) as i32)
}

fn years_to_reach(species: &Species, perennial: &Perennial, reach_m: f32) -> u32 {
    let mut left_m = reach_m - perennial.whip_height_m;
    let is_needed = |season: &u32| {
        let year_m =
            vigour_nodes(species, perennial, 0, *season) * species.stem.internode_length_m.at(WHIP_RANK);
        left_m -= year_m;
        left_m > -0.5 * year_m
    };
    (1..=MOST_ESTIMATED_YEARS).take_while(is_needed).count() as u32
}

impl Builder<'_, '_> {
    /// Returns how long ago its shoots stopped making nodes.
    pub(super) fn set_clock(&mut self, shoot: &Architecture, today: &Conditions) -> f64 {
        let (plant, stated) = (self.maker.plant, &self.specimen.measured.stated);
        let (species, development) = (&*plant.species, &plant.species.development);
        let nodes_cd = |nodes: u32| {
            (0..nodes).map(|rank| f64::from(development.phyllochron_cd.at(rank + 1))).sum::<f64>()
        };
        // The oldest flower or fruit says how long ago the plant began to form them.
        let bearing_cd =
            shoot.organs.iter().filter_map(|organ| self.reproductive_age_cd(organ)).reduce(f64::max);
        let first_bud_cd = development.flowering_cd - species.flowers.lead_cd;
        let clock = &mut *self.clock;
        // It is lit and measured as it is, and grows from tomorrow.
        (clock.thermal.today_cd, clock.flowering.today_cd) = (0.0, 0.0);
        let season_cd = match &development.perennial {
            None => {
                let top_rank = shoot.axes.first().map_or(0, |stem| shoot.ranks[stem[stem.len() - 1]]);
                let by_nodes_cd = nodes_cd(top_rank).midpoint(nodes_cd(top_rank + u32::from(top_rank > 0)));
                let flowering_cd = match (stated.age_cd, bearing_cd) {
                    (Some(age_cd), Some(_)) => age_cd.max(first_bud_cd),
                    (None, Some(bearing_cd)) => first_bud_cd + bearing_cd,
                    (age_cd, None) => {
                        let (photoperiod, least_share) =
                            (&development.day_length, development.least_pace_share);
                        let pace_share =
                            photoperiod_factor(photoperiod, today.day_length_h, false, least_share);
                        (pace_share * age_cd.unwrap_or(by_nodes_cd)).min(first_bud_cd)
                    }
                };
                let age_cd = stated.age_cd.unwrap_or(by_nodes_cd.max(flowering_cd));
                clock.thermal.now_cd = plant.emergence_cd + age_cd;
                // One that was measured in spring has had its winter.
                if let Some(need) = development.vernalisation.as_ref().filter(|_| top_rank > 0)
                    && (!today.days_shorten || bearing_cd.is_some())
                {
                    clock.cold_days = need.days;
                }
                flowering_cd
            }
            Some(perennial) => {
                let leafy_nodes =
                    |axis: &Vec<usize>| axis.iter().filter(|&&own| shoot.bears_a_leaf(own)).count() as u32;
                let leafy_nodes = shoot.shoots().map(leafy_nodes).max().unwrap_or(0);
                let is_cold = clock.week_mean_c < perennial.leaf_fall_c;
                let is_growing =
                    (leafy_nodes > 0 || bearing_cd.is_some()) && !(perennial.is_evergreen && is_cold);
                let least_years =
                    bearing_cd.map_or(u32::from(is_growing), |_| perennial.first_flowering_season);
                clock.season = stated
                    .age_years
                    .unwrap_or_else(|| years_to_reach(species, perennial, shoot.reach_m()))
                    .max(least_years);
                clock.thermal.now_cd =
                    f64::from(clock.season) * (development.flowering_cd + development.maturity_cd);
                if !is_growing {
                    if today.days_shorten && is_cold {
                        clock.rest = Rest::Chilling { days: 0 };
                    }
                    return 0.0;
                }
                clock.rest = Rest::Growing;
                let summer_cd = development.flowering_cd + development.shoot_growth_after_flowering_cd;
                let by_nodes_cd =
                    if today.days_shorten { summer_cd } else { nodes_cd(leafy_nodes).min(summer_cd) };
                bearing_cd.map_or(by_nodes_cd, |bearing_cd| first_bud_cd + bearing_cd)
            }
        };
        (clock.flowering.now_cd, clock.first_flower_cd) = (season_cd, development.flowering_cd);
        (clock.since_flowering_cd() - development.shoot_growth_after_flowering_cd).max(0.0)
    }
}
