//! The canopy against its leaves one by one, and against the balance of its air.

use crownshy_config::Species;
use crownshy_formats::weather::saturation_kpa;
use crownshy_space::light::{SKY, SUN_POSITIONS};
use crownshy_testing::Dice;

use super::{air::Layout, *};
use crate::physiology::leaf::{AIR_J_MOL_K, PRESSURE_KPA, VAPOUR_J_MOL};

const LEAVES: usize = 200;

/// Layers of leaves on a square metre, under an even sky.
fn layers(lai: f32, dice: &mut Dice) -> Vec<Green> {
    let area_m2 = lai / LEAVES as f32;
    let layer = |index: usize| {
        let light_m2 = 0.8 * area_m2 * crownshy_base::maths::exp(-0.8 * area_m2 * (index as f32 + 0.5));
        let mut transfer =
            Transfer { open_sky_m2: light_m2, sunlit_m2: [0.0; SUN_POSITIONS], ..Transfer::default() };
        transfer.incident_m2[SKY] = Spectrum::splat(light_m2);
        let absorptance = Spectrum::new(0.85, 0.9, 0.25, 0.2);
        Green {
            transfer,
            absorptance,
            area_m2,
            active_share: dice.between(0.6, 1.0),
            capacity_share: dice.between(0.5, 1.0),
        }
    };
    (0..LEAVES).map(layer).collect()
}

fn at_noon(organs: &[Green], daylight: &Daylight, air: Air, mol_s: Option<f64>) -> Canopy {
    let (moment, ventilation) =
        (daylight.moments[daylight.moments.len() / 2], Ventilation { wind_m_s: air.wind_m_s, mol_s });
    let climate = Climate { moment, air, ventilation, sky_loss_w_m2: 60.0, night_c: 20.0 };
    Canopy::new(climate, daylight, (&[Member { planting: 0, organs: 0..organs.len() }], organs), 1)
}

fn bright(srad_mj_m2: f64) -> Daylight {
    Daylight::in_a_chamber(10.0, srad_mj_m2, Spectrum::ONE, (0.0, 0.0))
}

const SUMMER: Air = Air { air_c: 28.0, vapour_kpa: 1.8, co2_ppm: 420.0, wind_m_s: 1.0 };

#[test]
fn a_few_levels_of_light_give_what_the_leaves_do_one_by_one() {
    let (species, organs, daylight) = (Species::default(), layers(5.0, &mut Dice::new(1)), bright(30.0));
    let (canopy, leaf) = (at_noon(&organs, &daylight, SUMMER, None), Leaf::of(&species));
    let of_leaf = |organ: &Green| {
        let w_m2 = (organ.transfer.at(&daylight, &canopy.climate.moment).0 * organ.absorptance
            / organ.area_m2)
            .as_dvec4();
        let found = leaf.exchange(&Conditions {
            air: SUMMER,
            par_umol_m2_s: w_m2[PAR] * f64::from(PHOTONS_UMOL_J * organ.active_share),
            radiation_w_m2: w_m2[PAR] + w_m2[NEAR_INFRARED]
                - f64::from(60.0 * organ.transfer.open_sky_m2 / organ.area_m2),
            capacity_share: (organ.active_share * organ.capacity_share).into(),
            opening_share: 1.0,
            held_c: None,
            held_mol_m2_s: None,
        });
        DVec3::new(
            found.assimilation_umol_m2_s,
            found.gross_assimilation_umol_m2_s,
            found.transpiration_mmol_m2_s,
        ) * f64::from(organ.area_m2)
    };
    let (one_by_one, solution) =
        (organs.iter().map(of_leaf).sum::<DVec3>(), canopy.solve(&[Leaf::of(&species)], 1.0));
    let together = canopy.of_plant(0, 0, &solution).gases;
    assert!((together / one_by_one).abs_diff_eq(DVec3::ONE, 0.015), "{together} for {one_by_one}");
    let by_organ: DVec3 =
        organs.iter().map(|organ| canopy.of_organ(organ, 0, &daylight, &solution).gases).sum();
    assert!((by_organ / together).abs_diff_eq(DVec3::ONE, 1e-5));
}

#[test]
fn a_closed_field_transpires_far_less_than_its_leaves_would_in_free_air_and_a_lone_plant_hardly_less() {
    let species = Species::default();
    let kept_share = |lai: f32, has_open_sides| {
        let (organs, daylight) = (layers(lai, &mut Dice::new(2)), bright(30.0));
        let stand = Layout { ground_m2: 1.0, height_m: 0.8, leaf_m2: lai.into(), has_open_sides };
        let [within, free] = [Ventilation::outdoors(&stand, 2.0).mol_s, None].map(|mol_s| {
            let canopy = at_noon(&organs, &daylight, SUMMER, mol_s);
            canopy.of_plant(0, 0, &canopy.solve(&[Leaf::of(&species)], 1.0)).gases.z
        });
        within / free
    };
    let (field, alone) = (kept_share(5.0, false), kept_share(0.5, true));
    assert!(field < 0.88 && alone > 0.97, "{field} {alone}");
}

#[test]
fn in_any_weather_the_wind_carries_off_just_what_the_leaves_give() {
    let (species, mut dice) = (Species::default(), Dice::new(3));
    for round in 0..400 {
        let (lai, air_c) = (dice.between(0.01, 12.0), f64::from(dice.between(-25.0, 50.0)));
        let stand = Layout {
            ground_m2: 1.0,
            height_m: dice.between(0.05, 4.0).into(),
            leaf_m2: lai.into(),
            has_open_sides: false,
        };
        let ventilation = Ventilation::outdoors(&stand, dice.between(0.0, 6.0).into());
        let vapour_kpa = saturation_kpa(air_c) * f64::from(dice.between(0.0, 1.3).min(1.0));
        let above = Air {
            air_c,
            vapour_kpa,
            co2_ppm: dice.between(150.0, 2000.0).into(),
            wind_m_s: ventilation.wind_m_s,
        };
        let (organs, daylight) = (layers(lai, &mut dice), bright(dice.between(-5.0, 36.0).max(0.0).into()));
        let canopy = at_noon(&organs, &daylight, above, ventilation.mol_s);
        let solution = canopy.solve(&[Leaf::of(&species)], [1.0, 0.35, 0.04, 0.0][round % 4]);

        let (within, mol_s) = (solution.air, ventilation.mol_s.unwrap());
        let latent_w = 1e-3 * VAPOUR_J_MOL * canopy.of_plant(0, 0, &solution).gases.z;
        let all: Class = canopy.classes[0].iter().sum();
        let net_w = f64::from(all.z)
            - f64::from(all.w) * (60.0 + emission_slope_w_m2_k(air_c) * (within.air_c - air_c));
        let [heat_w, vapour_w] = [
            AIR_J_MOL_K * (within.air_c - air_c),
            VAPOUR_J_MOL * (within.vapour_kpa - vapour_kpa) / PRESSURE_KPA,
        ]
        .map(|per_mol| per_mol * mol_s);
        let is_closed = (net_w - latent_w - heat_w).abs() < 15.0 && (latent_w - vapour_w).abs() < 15.0;
        assert!(
            is_closed,
            "round {round}: {net_w} W for {heat_w} of heat and {latent_w} or {vapour_w} of vapour; {above:?} {within:?}"
        );
    }
}
