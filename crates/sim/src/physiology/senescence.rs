//! Organs age, and leaves, flowers and crowded branches die and fall. A leaf has a lifespan in thermal
//! time, which shade shortens, as in SUCROS and WOFOST. Drought, nitrogen deficit and frost take the oldest leaves, as in CROPGRO.

use crownshy_base::maths::powi;
use crownshy_config::{Species, species::Sink};

use super::{
    allocation::expansion_share,
    organ_types::{OrganType, Ripening, Store},
    photosynthesis::respiration_factor,
    temperature::ramp,
};
use crate::plant::{
    Ageing, Biomass, CarbonBalance, Clock, Expansion, Identity, Key, Lineage, Meristems, OrganId, Stress,
};

/// A fruit can drop for want of room until it is this far through its growth. It is our own estimate.
const YOUNG_FRUIT_SHARE: f32 = 0.6;
/// A leaf yellows for no more than this share of its life. It is our own estimate.
const MOST_YELLOWING_SHARE: f64 = 0.25;
/// The summer day for which a species states its `shade_light_share`.
const REFERENCE_SRAD_MJ_M2: f64 = 20.0;

/// What a share of the week's light is worth to a leaf against its upkeep, as a multiple of its worth on a reference day.
pub(crate) fn light_worth(species: &Species, clock: &Clock) -> f32 {
    (clock.week_srad_mj_m2
        / REFERENCE_SRAD_MJ_M2
        / respiration_factor(&species.assimilation, clock.week_mean_c)) as f32
}

/// The thermal time that a day at this share of full light takes from the life of a full-grown leaf, on top of the day's own.
pub(crate) fn lost_to_shade_cd(organ_type: &OrganType, light_share: f32, today_cd: f64) -> f64 {
    organ_type.leaf.as_ref().map_or(0.0, |leaf| {
        f64::from((1.0 - light_share / leaf.shade_light_share).max(0.0) * (leaf.shade_ageing_factor - 1.0))
            * today_cd
    })
}

/// The share of its leaf area that drought and nitrogen deficit cost a plant today.
pub(crate) fn lost_to_stress_share(species: &Species, clock: &Clock, stress: &Stress) -> f64 {
    let development = &species.development;
    let warm_share =
        clock.thermal.today_cd / (development.optimum_temperature_c - development.base_temperature_c);
    warm_share
        * (species.water.leaf_loss_share * stress.wilt_share
            + species.nitrogen.leaf_loss_share * stress.nitrogen_deficit_share)
}

/// How many of the green leaves, which are in order of birth, make up the share that is due. It keeps the remainder.
pub(crate) fn leaves_to_doom(areas_m2: &[f32], doomed_share: &mut f64) -> usize {
    let all_m2: f32 = areas_m2.iter().sum();
    let is_due = |area_m2: &&f32| {
        let share = f64::from(**area_m2 / all_m2);
        let is_due = *doomed_share >= share;
        *doomed_share -= if is_due { share } else { 0.0 };
        is_due
    };
    areas_m2.iter().take_while(is_due).count()
}

/// Of the branches that are still growing, the one with the least light of its own starts to die, if that is too little.
pub(crate) fn branch_to_die(
    species: &Species,
    carbon: &CarbonBalance,
    meristems: &Meristems,
    light_share_of: impl Fn(OrganId) -> Option<f32>,
) -> Option<OrganId> {
    let least_share = species.branches.death_light_share / 1_f32.midpoint(carbon.supply_share as f32);
    let growing = meristems
        .apices
        .iter()
        .filter(|apex| apex.order > 0 && !apex.is_resting)
        .filter_map(|apex| apex.shoot);
    let darkest =
        growing.filter_map(|shoot| Some((shoot, light_share_of(shoot)?))).min_by(|a, b| a.1.total_cmp(&b.1));
    darkest.filter(|darkest| darkest.1 < least_share).map(|darkest| darkest.0)
}

/// How many shoots a plant's income can feed while its stems lengthen, if that is limited.
/// Each needs more the nearer it is to flowering, and less if the soil stunts it.
/// Once its ear shows, a shoot is safe.
pub(crate) fn shoots_fed(species: &Species, clock: &Clock, carbon: &CarbonBalance) -> Option<f64> {
    let bolting = species.stem.bolting.as_ref().filter(|_| !clock.holds_back_shoots(species))?;
    let need_g_cd = bolting.shoot_growth_g_cd
        * powi(1.0 + clock.since_flowering_cd() / bolting.before_flowering_cd, 2)
        * expansion_share(species, &carbon.stress);
    (need_g_cd > 0.0 && carbon.pace_cd > 0.0 && clock.since_flowering_cd() + species.flowers.lead_cd < 0.0)
        .then(|| carbon.income_g / carbon.pace_cd / need_g_cd)
}

/// The bases of a tree's limbs that have too little light to be worth keeping. `lit_and_all_m2` has each organ's own leaf area.
pub(crate) fn limbs_to_die(
    (organs, parents): (&[Identity], &[Option<usize>]),
    mut lit_and_all_m2: Vec<[f32; 2]>,
    least_share: f32,
) -> Vec<usize> {
    let mut dying = Vec::new();
    for (index, parent) in parents.iter().enumerate().rev() {
        let ([lit_m2, all_m2], Some(parent), organ) = (lit_and_all_m2[index], *parent, &organs[index]) else {
            continue;
        };
        lit_and_all_m2[parent] = [lit_and_all_m2[parent][0] + lit_m2, lit_and_all_m2[parent][1] + all_m2];
        if organ.kind.is_stem() && organ.id == organ.shoot && lit_m2 <= least_share * all_m2 {
            dying.push(index);
        }
    }
    dying
}

impl Ageing {
    /// Gives an organ of this age no more than `left_cd` to live.
    pub fn doom(&mut self, age_cd: f64, left_cd: f64) {
        self.lifespan_cd = Some(self.lifespan_cd.unwrap_or(f64::MAX).min(age_cd + left_cd));
    }
}

/// 1 at the end of its life, and negative until it starts to yellow.
pub(crate) fn yellowed_by_age_share(age_cd: f64, lifespan_cd: f64, yellowing_cd: f64) -> f64 {
    1.0 - (lifespan_cd - age_cd) / yellowing_cd.min(MOST_YELLOWING_SHARE * lifespan_cd.max(1.0))
}

/// A doomed leaf has this long to live, which is short enough for it to start yellowing at once.
pub(crate) fn yellowing_cd(species: &Species, age_cd: f64) -> f64 {
    species.development.yellowing_cd.min(MOST_YELLOWING_SHARE * age_cd) / 2.0
}

/// What ages all of a plant's organs today.
pub(crate) struct Senescence<'a> {
    pub species: &'a Species,
    pub clock: &'a Clock,
    pub newest_node_cd: f64,
    pub day: u32,
    pub tmin_c: f64,
}

/// An organ, as senescence sees it.
pub(crate) struct Elder<'a> {
    pub organ: &'a Identity,
    pub organ_type: &'a OrganType,
    /// That of its leaf's first organ, so that all parts of a leaf share their luck.
    pub leaf: Lineage,
    pub expansion: &'a Expansion,
    pub is_bare: bool,
    /// How far towards death a user's rule has put its leaf.
    pub own_share: Option<f64>,
}

impl Senescence<'_> {
    /// Ages an organ by a day, and moves what it gives back to the reserve. Returns whether it falls.
    pub fn age(&self, elder: &Elder, ageing: &mut Ageing, mass: &mut Biomass, reserve_g: &mut f64) -> bool {
        let (organ_type, now_cd) = (elder.organ_type, self.clock.thermal.now_cd);
        let share = if ageing.is_dead() { 1.0 } else { self.old_share(elder, ageing.lifespan_cd) };
        ageing.old_share = (share.min(1.0) as f32).max(ageing.old_share);
        let mut falls = self.is_crowded_out(elder, ageing)
            || self.is_frozen(elder, ageing)
            || (organ_type.falls_when_bare && elder.is_bare)
            || (organ_type.is_reproductive && self.clock.is_dormant());
        if ageing.lifespan_cd.is_some() {
            // A plant that freezes has no time to give anything back.
            if self.clock.frost_date.is_none() {
                let due_g = mass.expanded_g
                    * self.species.assimilation.remobilised_share
                    * f64::from(ageing.old_share);
                let due_g = due_g.max(mass.withdrawn_g);
                *reserve_g += due_g - mass.withdrawn_g;
                mass.withdrawn_g = due_g;
            }
            if share >= 1.0 {
                falls |= now_cd >= *ageing.died_cd.get_or_insert(now_cd) + organ_type.hangs_dead_cd;
            }
        }
        falls
    }

    /// How far an organ is towards death, or towards ripeness or bark if it has no lifespan.
    fn old_share(&self, elder: &Elder, lifespan_cd: Option<f64>) -> f64 {
        let (development, age_cd) =
            (&self.species.development, elder.organ_type.time(self.clock).now_cd - elder.organ.born_cd);
        match (lifespan_cd, elder.organ_type.ripening) {
            _ if self.clock.frost_date.is_some() => 1.0,
            _ if let Some(share) = elder.own_share => share,
            (Some(lifespan_cd), _) => {
                let by_age = yellowed_by_age_share(age_cd, lifespan_cd, development.yellowing_cd);
                if elder.organ_type.leaf.is_some() {
                    by_age.max(self.yellowed_with_plant_share(elder))
                } else {
                    by_age
                }
            }
            (_, Ripening::Alone { after_cd }) => {
                1.0 + (age_cd / after_cd - 1.0) / self.species.fruits.turning_share
            }
            (_, Ripening::ToBark { after_cd }) => age_cd / after_cd,
            (_, Ripening::WithPlant) => {
                let start_cd = development.maturity_cd - development.turning_before_maturity_cd;
                let end_cd = development.maturity_cd + development.drying_after_maturity_cd;
                (self.clock.since_flowering_cd() - start_cd) / (end_cd - start_cd)
            }
        }
    }

    /// 1 is dead. All parts of a leaf get the same answer.
    pub fn yellowed_with_plant_share(&self, elder: &Elder) -> f64 {
        let (development, clock) = (&self.species.development, self.clock);
        if let Some(perennial) = &development.perennial {
            if perennial.is_evergreen {
                return 0.0;
            }
            let start = elder.leaf.share(Key::Season) * (1.0 - perennial.leaf_yellowing_share);
            let share = (clock.leaf_fall_share(self.species) - start) / perennial.leaf_yellowing_share;
            return if clock.is_dormant() { 1.0 } else { share.into() };
        }
        let youth = (elder.organ.born_cd / self.newest_node_cd.max(1.0)).min(1.0);
        let death_cd =
            development.maturity_cd + development.stay_green_cd - development.senescence_cd * (1.0 - youth);
        1.0 - (death_cd.max(development.yellowing_cd) - clock.since_flowering_cd()) / development.yellowing_cd
    }

    /// Whether last night killed a flower, a young fruit, or an ear in flower.
    fn is_frozen(&self, elder: &Elder, ageing: &Ageing) -> bool {
        let Species { frost, fruits, flowers, .. } = self.species;
        let is_tender = match elder.organ_type.store {
            Some(Store::Seeds) if fruits.is_inflorescence() => {
                self.clock.since_flowering_cd().abs() < flowers.opening_cd.into()
            }
            Some(Store::Seeds) => ageing.grown_share < frost.young_fruit_share,
            _ => elder.organ_type.sets_fruit,
        };
        is_tender
            && self.tmin_c < frost.flowers_c[0].into()
            && !self.clock.has_ended
            && f64::from(elder.organ.lineage.child(Key::Frost, self.day).share(Key::Frost))
                < ramp(self.tmin_c, frost.flowers_c)
    }

    /// A young fleshy fruit that has long found no room drops, and leaves its share to the others.
    fn is_crowded_out(&self, elder: &Elder, ageing: &Ageing) -> bool {
        let Sink { delay_cd, duration_cd, .. } = elder.organ_type.sink;
        let lag_cd = self.clock.flowering.now_cd - elder.organ.born_cd - delay_cd - elder.expansion.clock_cd;
        matches!(elder.organ_type.ripening, Ripening::Alone { .. })
            && ageing.grown_share < YOUNG_FRUIT_SHARE
            && lag_cd > self.species.fruits.drop_lag_share * duration_cd
    }
}

#[cfg(test)]
mod tests {
    use crownshy_config::Models;

    use super::*;
    use crate::{
        physiology::organ_types::{BLADE, OrganTypes},
        plant::{Habit, OrganKind},
    };

    #[test]
    fn a_leaf_gives_back_its_share_and_falls_at_the_end_of_its_life() {
        let species = Species::default();
        let (types, lineage) = (OrganTypes::new(&species, &Models::default()), Lineage::new(1));
        let organ = Identity {
            id: 0,
            organ_type: BLADE,
            kind: OrganKind::Blade,
            axis_order: 0,
            rank: 1,
            born_day: 1,
            shoot: 0,
            born_cd: 0.0,
            lineage,
            habit: Habit::default(),
        };
        let expansion = Expansion { full_size: Default::default(), full_g: 1.0, clock_cd: 0.0 };
        let elder = Elder {
            organ: &organ,
            organ_type: &types[BLADE],
            leaf: lineage,
            expansion: &expansion,
            is_bare: true,
            own_share: None,
        };
        let (mut ageing, mut mass) = (
            Ageing { lifespan_cd: Some(400.0), ..Ageing::default() },
            Biomass { expanded_g: 1.0, ..Biomass::default() },
        );
        let (mut clock, mut reserve_g) = (Clock::new(&species), 0.0);
        while !(Senescence { species: &species, clock: &clock, newest_node_cd: 0.0, day: 1, tmin_c: 15.0 })
            .age(&elder, &mut ageing, &mut mass, &mut reserve_g)
        {
            clock.thermal.advance(10.0);
        }
        assert_eq!(clock.thermal.now_cd, 400.0);
        assert!(
            (reserve_g - species.assimilation.remobilised_share).abs()
                + (mass.total_g() + reserve_g - 1.0).abs()
                < 1e-9
        );
        assert_eq!(
            [0.0, 0.5].map(|light_share| lost_to_shade_cd(&types[BLADE], light_share, 10.0)),
            [10.0, 0.0]
        );
    }
}
