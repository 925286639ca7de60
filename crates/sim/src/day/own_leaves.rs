//! A user's leaf model, as the canopy calls it.

use crate::{
    physiology::{
        canopy::LeafCase,
        leaf::{Conditions, Exchange, Leaf},
    },
    process::{
        LeafExchange, LeafState, Leaves, Season,
        equations::{Equations, Failure},
    },
};

/// `plantings` and `leaves` are a stand's. `None` without such a model, or once it has failed.
///
/// Growth follows the uptake before respiration, and a model gives that after it. So each planting has one more leaf,
/// in the dark, which shows how much the model respires beside the built-in one.
pub(super) fn exchanges(
    (season, equations, failure): (&Season, &Equations, &Failure),
    (plantings, leaves): (&[usize], &[Leaf]),
    cases: &[LeafCase],
) -> Option<Vec<Exchange>> {
    let (equation, first) = (equations.leaf_model.as_ref()?, cases.first()?);
    let dark = Conditions {
        par_umol_m2_s: 0.0,
        radiation_w_m2: 0.0,
        capacity_share: 1.0,
        opening_share: 1.0,
        ..first.conditions
    };
    let state = |case: &LeafCase| {
        LeafState::of(&case.conditions, plantings[case.planting], (season.day, case.solar_hour))
    };
    let in_the_dark = plantings.iter().map(|&planting| LeafState::of(&dark, planting, (season.day, 0.0)));
    let asked = Leaves {
        states: cases.iter().map(state).chain(in_the_dark).collect(),
        species: season.scene.crops.iter().map(|crop| crop.species.clone()).collect(),
    };
    let results = failure.ask(equation, (&asked, asked.len()), season.day, |_, own| own.fault())?;
    let factor = |(leaf, own): (&Leaf, &LeafExchange)| {
        -own.assimilation_umol_m2_s / leaf.respired_umol_m2_s(own.leaf_c, &dark).max(f64::MIN_POSITIVE)
    };
    let factors = Vec::from_iter(leaves.iter().zip(&results[cases.len()..]).map(factor));
    let exchange = |(case, own): (&LeafCase, &LeafExchange)| {
        let (leaf, conditions) = (&leaves[case.planting], &case.conditions);
        let respired = factors[case.planting].max(0.0) * leaf.respired_umol_m2_s(own.leaf_c, conditions);
        let is_lit = conditions.par_umol_m2_s > 0.0;
        Exchange {
            assimilation_umol_m2_s: own.assimilation_umol_m2_s,
            gross_assimilation_umol_m2_s: if is_lit {
                own.assimilation_umol_m2_s + respired
            } else {
                own.assimilation_umol_m2_s.max(0.0)
            },
            conductance_mol_m2_s: own.conductance_mol_m2_s,
            transpiration_mmol_m2_s: own.transpiration_mmol_m2_s,
            internal_co2_ppm: own.internal_co2_ppm,
            leaf_c: own.leaf_c,
            flows: leaf.flows(
                &conditions.air,
                own.leaf_c,
                own.conductance_mol_m2_s,
                own.transpiration_mmol_m2_s,
            ),
        }
    };
    Some(cases.iter().zip(&results).map(exchange).collect())
}
