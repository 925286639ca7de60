//! The leaf against worked cases, measurements and its own balances.

use crownshy_config::species::{Capacities, Capacity};
use crownshy_formats::weather::saturation_kpa;
use crownshy_testing::Dice;

use super::*;

fn species(pathway: Pathway) -> Species {
    let mut species = Species::default();
    species.photosynthesis.pathway = pathway;
    species
}

fn held_at(leaf_c: f64, par_umol_m2_s: f64, co2_ppm: f64) -> Cuvette {
    Cuvette { par_umol_m2_s, co2_ppm, air_c: leaf_c, leaf_c: Some(leaf_c), wind_m_s: 50.0, ..Cuvette::USUAL }
}

fn assert_near(found: f64, expected: f64, within: f64) {
    assert!((found - expected).abs() <= within, "{found} for {expected}");
}

/// The cases are from the tests of PlantBiophysics.jl (Treillou, Vezy and others).
#[test]
fn the_equations_give_a_peers_worked_cases() {
    assert_near(farquhar::compensation_ppm(28.0), 49.769_353_6, 1e-6);
    let jmax = Capacity { at_25_umol_m2_s: 250.0, activation_kj_mol: 29.68, entropy_j_mol_k: 631.88 };
    assert_near(farquhar::peaked_arrhenius(&jmax, 28.0), 278.516_176_2, 1e-6);
    let stomata = Stomata { slope_root_kpa: 12.0, residual_mol_m2_s: 1.6 * 0.03, patchy_share: 0.0 };
    assert_near(stomata.at(0.53 * saturation_kpa(28.0), 1.0, 1.0)(20.0, 300.0) / 1.6, 0.660_72, 2e-3);
}

/// Theirs radiates from one face and has another boundary layer, so the two agree only roughly.
#[test]
fn the_whole_leaf_is_near_that_peers() {
    let mut species = species(Pathway::C3);
    let vcmax = Capacity { at_25_umol_m2_s: 200.0, activation_kj_mol: 58.55, entropy_j_mol_k: 629.26 };
    let jmax = Capacity { at_25_umol_m2_s: 250.0, ..Capacity::default() };
    species.photosynthesis.capacities = Some(Capacities { vcmax, jmax });
    // These give 0.24 electrons for a photon, and a respiration of 0.6 at 25 °C.
    (species.photosynthesis.quantum_yield, species.photosynthesis.day_respiration_share) = (0.0411, 0.0111);
    (species.stomata.slope_root_kpa, species.stomata.residual_mol_m2_s) = (Some(12.0), 1.6 * 0.03);
    let leaf = Leaf { blade: Blade { size_m: 0.03, faces_with_stomata: 1.0 }, ..Leaf::of(&species) };
    let found = leaf.exchange(&Conditions {
        air: Air { air_c: 20.0, vapour_kpa: 0.65 * saturation_kpa(20.0), co2_ppm: 400.0, wind_m_s: 1.0 },
        par_umol_m2_s: 1500.0,
        radiation_w_m2: 13.747,
        capacity_share: 1.0,
        opening_share: 1.0,
        held_c: None,
        held_mol_m2_s: None,
    });
    assert_near(found.assimilation_umol_m2_s, 29.35, 0.6);
    assert_near(found.leaf_c, 17.66, 0.4);
    assert_near(found.internal_co2_ppm, 337.0, 10.0);
    assert_near(VAPOUR_J_MOL * found.flows.transpiration_mol_m2_s, 142.8, 14.0);
}

/// An artificial leaf 3 cm wide, with pores on one face, in a dark wind tunnel: Schymanski and Or (2017), figure 6a.
/// Their own solution misses the latent heat by up to 6%.
#[test]
fn a_wet_leaf_loses_the_heat_that_was_measured() {
    let mut species = species(Pathway::C3);
    species.stomata.residual_mol_m2_s = 1.73;
    let leaf = Leaf { blade: Blade { size_m: 0.03, faces_with_stomata: 1.0 }, ..Leaf::of(&species) };
    for (wind_m_s, air_c, vapour_kpa, latent_w_m2, leaf_c) in [
        (0.833, 22.0, 1.187, 218.9, 18.41),
        (2.299, 22.42, 1.232, 298.7, 19.06),
        (5.102, 22.31, 1.278, 385.9, 19.46),
    ] {
        let air = Air { air_c, vapour_kpa, co2_ppm: 400.0, wind_m_s };
        let found = leaf.exchange(&Conditions {
            air,
            ..Cuvette { par_umol_m2_s: 0.0, ..Cuvette::USUAL }.conditions(&species)
        });
        assert_near(VAPOUR_J_MOL * found.flows.transpiration_mol_m2_s, latent_w_m2, 0.06 * latent_w_m2);
        assert_near(found.leaf_c, leaf_c, 0.6);
    }
}

#[test]
fn a_species_gets_the_rates_that_it_states() {
    for species in [Pathway::C3, Pathway::C4].map(species) {
        let gross = |cuvette: Cuvette| {
            Leaf::of(&species).exchange(&cuvette.conditions(&species)).gross_assimilation_umol_m2_s
        };
        let (stated, absorptance) =
            (&species.photosynthesis, f64::from(species.photosynthesis.optics().absorptance().x));
        for (leaf_c, share) in [(5.0, 0.0), (15.0, 0.5), (25.0, 1.0), (30.0, 1.0), (46.0, 0.0)] {
            assert_near(
                gross(held_at(leaf_c, 1e5, 350.0)) / f64::from(stated.max_rate_umol_m2_s),
                share,
                0.05,
            );
        }
        let [dim, brighter] = [40.0, 60.0].map(|par_umol_m2_s| gross(held_at(25.0, par_umol_m2_s, 350.0)));
        assert_near((brighter - dim) / (20.0 * absorptance) / f64::from(stated.quantum_yield), 0.95, 0.07);
    }
}

#[test]
fn co2_feeds_a_c3_leaf_and_closes_all_stomata_and_heat_costs_a_c3_leaf_its_dim_light() {
    let [c3, c4] = [Pathway::C3, Pathway::C4].map(|pathway| {
        let at = |cuvette: Cuvette| cuvette.exchange(&species(pathway)).unwrap();
        let ([usual, rich], [mild, hot]) = (
            [350.0, 550.0].map(|ppm| at(held_at(25.0, 1800.0, ppm))),
            [25.0, 35.0].map(|leaf_c| at(held_at(leaf_c, 100.0, 350.0))),
        );
        assert!(rich.conductance_mol_m2_s < 0.85 * usual.conductance_mol_m2_s);
        [(rich, usual), (hot, mild)]
            .map(|(other, base)| other.gross_assimilation_umol_m2_s / base.gross_assimilation_umol_m2_s)
    });
    assert!((1.15..1.4).contains(&c3[0]) && (1.0..1.06).contains(&c4[0]), "{c3:?} {c4:?}");
    assert!(c3[1] < 0.82 && c4[1] > 0.99, "{c3:?} {c4:?}");
}

#[test]
fn closing_stomata_cost_more_water_than_carbon_and_warm_the_leaf() {
    let species = species(Pathway::C3);
    let [open, half, shut] = [1.0, 0.4, 0.0].map(|opening_share| {
        Leaf::of(&species).exchange(&Conditions { opening_share, ..Cuvette::USUAL.conditions(&species) })
    });
    let kept = |figure: fn(&Exchange) -> f64| figure(&half) / figure(&open);
    assert!(kept(|leaf| leaf.conductance_mol_m2_s) < kept(|leaf| leaf.assimilation_umol_m2_s));
    assert!(
        kept(|leaf| leaf.assimilation_umol_m2_s) < 0.8
            && open.leaf_c < half.leaf_c
            && half.leaf_c < shut.leaf_c
    );
    assert!(shut.gross_assimilation_umol_m2_s == 0.0 && shut.transpiration_mmol_m2_s < 1e-3);
}

/// Half the values are at an end of their range: the dark, frost, 60 °C, still or saturated air, and 10,000 ppm.
#[test]
fn any_leaf_in_any_air_meets_all_three_equations() {
    let mut dice = Dice::new(28);
    let mut within = |low: f32, high: f32| {
        f64::from(match dice.between(0.0, 1.0) {
            ..0.25 => low,
            ..0.5 => high,
            ..0.75 => dice.between(low, high),
            _ => low + (high - low) * powi(dice.between(0.0, 1.0), 4),
        })
    };
    for round in 0..30_000 {
        let mut species = species(if round % 3 == 0 { Pathway::C4 } else { Pathway::C3 });
        let Species { photosynthesis, stomata, water, assimilation, .. } = &mut species;
        photosynthesis.capacities = (round % 3 == 1).then(Capacities::default);
        (photosynthesis.max_rate_umol_m2_s, photosynthesis.quantum_yield) =
            (within(0.0, 100.0) as f32, within(0.0, 0.125) as f32);
        (photosynthesis.curvature_share, photosynthesis.day_respiration_share) =
            (within(0.0, 0.99) as f32, within(0.0, 0.2) as f32);
        (stomata.slope_root_kpa, stomata.residual_mol_m2_s) = (Some(within(0.3, 20.0)), within(0.0, 2.0));
        (stomata.patchy_share, water.demand_factor, assimilation.respiration_q10) =
            (0.0, within(0.1, 3.0), within(1.0, 4.0));
        let leaf = Leaf {
            blade: Blade { size_m: within(0.0005, 2.0), faces_with_stomata: 1.0 },
            ..Leaf::of(&species)
        };
        let cuvette = Cuvette {
            par_umol_m2_s: within(0.0, 5000.0),
            co2_ppm: within(1.0, 10_000.0),
            air_c: within(-50.0, 60.0),
            rh_percent: within(0.0, 100.0),
            wind_m_s: within(0.0, 50.0),
            leaf_c: None,
        };
        let mut conditions = Conditions { opening_share: within(0.0, 1.0), ..cuvette.conditions(&species) };
        conditions.radiation_w_m2 -= within(0.0, 100.0);

        let found = leaf.exchange(&conditions);
        let case = || format!("round {round}: {conditions:?} {found:?}");
        let surplus_k = found.flows.surplus_k(conditions.radiation_w_m2, found.leaf_c - cuvette.air_c);
        let demand = leaf.demand(found.leaf_c, &conditions).umol_m2_s(found.internal_co2_ppm);
        assert!(
            surplus_k.abs() < 0.01 && (demand - found.gross_assimilation_umol_m2_s).abs() < 1e-3,
            "{}",
            case()
        );
        let layer = leaf.blade.boundary_layer(&conditions.air, found.leaf_c);
        let resistance = 1.6 / found.conductance_mol_m2_s + 1.37 / layer.to_vapour_mol_m2_s;
        let supply = (cuvette.co2_ppm - found.internal_co2_ppm) / resistance;
        assert!(
            (supply - found.assimilation_umol_m2_s).abs() < 1e-3 && found.transpiration_mmol_m2_s >= 0.0,
            "{}",
            case()
        );
    }
}
