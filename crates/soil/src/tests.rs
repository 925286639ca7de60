use crownshy_testing::Dice;

use super::*;

const WARM_DAY: Sky = Sky { tmin_c: 15.0, tmax_c: 30.0, srad_mj_m2: 20.0, rain_mm: 0.0 };

fn random_profile(dice: &mut Dice) -> Profile {
    let mut between = |low: f32, high: f32| f64::from(dice.between(low, high));
    let surface = Surface {
        albedo: 0.15,
        runoff_curve_number: between(40.0, 100.0),
        drainage_per_day: between(0.0, 1.0),
        rain_nitrogen_mg_l: 1.0,
    };
    let mut bottom_m = 0.0;
    let horizons = [(); 4].map(|()| {
        bottom_m += between(0.01, 0.7);
        let wilting_point = between(0.01, 0.3);
        let field_capacity = wilting_point + between(0.03, 0.2);
        Horizon {
            bottom_m,
            wilting_point,
            field_capacity,
            saturation: field_capacity + between(0.0, 0.2),
            carbon_g_m3: between(0.0, 3e4),
            root_preference: between(0.1, 1.0),
            first_water: field_capacity * between(0.6, 1.0),
            first_nitrogen_g_m3: between(0.0, 10.0),
        }
    });
    Profile::new(surface, &horizons)
}

fn system(roots_m_m2: &[f64], demand: f64) -> RootSystem<'_> {
    RootSystem {
        roots_m_m2,
        demand,
        most_water_cm3_m: 3.0,
        seedling_reach_m: None,
        most_nitrogen_share: 0.07,
    }
}

#[test]
fn water_and_nitrogen_balance_and_stay_within_their_layers() {
    let mut dice = Dice::new(3);
    for _ in 0..40 {
        let profile = random_profile(&mut dice);
        let mut state = State::new(&profile);
        let roots = [(); 3].map(|()| {
            Vec::from_iter(profile.layers.iter().map(|_| f64::from(dice.between(-500.0, 2e4).max(0.0))))
        });
        for _ in 0..120 {
            let held = |state: &State| {
                let [water_mm, mineral_g_m2] =
                    [&state.water_mm, &state.nitrogen_g_m2].map(|amounts| amounts.iter().sum::<f64>());
                [water_mm, mineral_g_m2 + state.organic_sum(|own| own.residue_nitrogen_g_m2)]
            };
            let dry_g_m2 = f64::from(dice.between(-5e3, 500.0).max(0.0));
            let nitrogen_g_m2 = dry_g_m2 * f64::from(dice.between(-0.01, 0.04).max(0.0));
            let depths_m = (dice.below(2) == 0).then_some([0.1, 0.9]);
            state.add_residue(&profile, Residue { dry_g_m2, nitrogen_g_m2, depths_m });
            let [rain_mm, water_mm, nitrogen_g_m2] =
                [150.0, 30.0, 5.0].map(|most| f64::from(dice.between(-12.0 * most, most).max(0.0)));
            let before = held(&state);
            state.pass_day(
                &profile,
                Sky { rain_mm, ..WARM_DAY },
                Application { water_mm, nitrogen_g_m2 },
                0.4,
            );
            state.count_roots(roots.iter().map(Vec::as_slice));
            state.draw_water(&profile, &roots.each_ref().map(|roots| system(roots, 2.0)));
            let uptakes = state.draw_nitrogen(&profile, &roots.each_ref().map(|roots| system(roots, 0.1)));
            let (after, flows) = (held(&state), state.flows);
            let lost_mm = flows.transpiration_mm + flows.evaporation_mm + flows.runoff_mm + flows.drainage_mm;
            assert!((after[0] - before[0] - rain_mm - water_mm + lost_mm).abs() < 1e-9);
            let taken_g_m2: f64 = uptakes.iter().map(|uptake| uptake.taken).sum();
            assert!(
                (after[1] - before[1] - flows.nitrogen_added_g_m2 + flows.nitrogen_lost_g_m2 + taken_g_m2)
                    .abs()
                    < 1e-9
            );
            for ((layer, water_mm), nitrogen_g_m2) in
                profile.layers.iter().zip(&state.water_mm).zip(&state.nitrogen_g_m2)
            {
                assert!(
                    (0.0..=layer.mm(layer.horizon.saturation) + 1e-9).contains(water_mm)
                        && *nitrogen_g_m2 >= 0.0
                );
            }
        }
    }
}

#[test]
fn plants_share_by_their_roots_in_whatever_order() {
    let profile = random_profile(&mut Dice::new(4));
    let [few, many] = [100.0, 300.0].map(|length_m| vec![length_m; profile.layers.len()]);
    let taken = |order: [&[f64]; 2]| {
        let mut state = State::new(&profile);
        state.count_roots(order.into_iter());
        Vec::from_iter(
            state
                .draw_water(&profile, &order.map(|roots| system(roots, 1e3)))
                .iter()
                .map(|uptake| uptake.taken),
        )
    };
    let (forward, backward) = (taken([&few, &many]), taken([&many, &few]));
    assert_eq!((forward[0], forward[1]), (backward[1], backward[0]));
    assert!((forward[1] / forward[0] - 3.0).abs() < 1e-9);
}

fn without_humus() -> Profile {
    let horizon = Horizon {
        bottom_m: 1.0,
        wilting_point: 0.1,
        field_capacity: 0.4,
        saturation: 0.5,
        carbon_g_m3: 0.0,
        root_preference: 1.0,
        first_water: 0.4,
        first_nitrogen_g_m3: 20.0,
    };
    let surface =
        Surface { albedo: 0.2, runoff_curve_number: 70.0, drainage_per_day: 0.5, rain_nitrogen_mg_l: 0.0 };
    Profile::new(surface, &[horizon])
}

#[test]
fn straw_locks_nitrogen_up_and_green_manure_frees_it() {
    let profile = without_humus();
    let mineral_g_m2 = |nitrogen_g_m2: f64, days: usize| {
        let mut state = State::new(&profile);
        state.add_residue(&profile, Residue { dry_g_m2: 200.0, nitrogen_g_m2, depths_m: None });
        (0..days).for_each(|_| state.pass_day(&profile, WARM_DAY, Application::default(), 0.0));
        let [mineral_g_m2, in_humus_g_m2] =
            [state.nitrogen_g_m2.iter().sum::<f64>(), state.humus_carbon_g_m2(&profile) / 10.0];
        let in_residues_g_m2 = state.organic_sum(|own| own.residue_nitrogen_g_m2);
        assert!((mineral_g_m2 + in_humus_g_m2 + in_residues_g_m2 - 20.0 - nitrogen_g_m2).abs() < 1e-9);
        mineral_g_m2 - 20.0
    };
    assert!(mineral_g_m2(1.0, 30) < -0.5 && mineral_g_m2(7.0, 30) > 1.5);
    // In the end all is freed but what the humus holds: 13% of 84 g of carbon, at a tenth.
    assert!((mineral_g_m2(7.0, 600) - (7.0 - 1.092)).abs() < 0.1);
}

#[test]
fn a_seedbed_follows_the_air_with_a_lag() {
    let day =
        |mean_c: f64| Sky { tmin_c: mean_c - 5.0, tmax_c: mean_c + 5.0, srad_mj_m2: 14.0, rain_mm: 0.0 };
    let after_a_cold_spell =
        |days| seedbed_c(std::iter::repeat_n(day(10.0), days).chain(std::iter::repeat(day(0.0))), 0.0);
    assert!((after_a_cold_spell(1) - 2.0).abs() < 0.03 && (after_a_cold_spell(30) - 10.0).abs() < 1e-9);
}

#[test]
fn a_drying_soil_follows_the_root_of_time() {
    let profile = without_humus();
    assert!((WARM_DAY.demand_mm(0.2) - 1.1 * 20.0 * 0.004006 * 53.0).abs() < 1e-9);
    let mut state = State { dried_mm: 6.0, ..State::new(&profile) };
    (0..16).for_each(|_| state.pass_day(&profile, WARM_DAY, Application::default(), 1.0));
    assert!((400.0 - state.water_mm.iter().sum::<f64>() - 3.5 * 4.0).abs() < 1e-9);
}

#[test]
fn a_root_lies_wholly_in_the_layers_that_it_passes() {
    let mut dice = Dice::new(5);
    for _ in 0..300 {
        let profile = random_profile(&mut dice);
        let depth_m = f64::from(dice.between(-0.1, 3.0));
        let other_m = depth_m + f64::from(dice.between(-0.3, 0.3).max(0.0));
        assert!((profile.shares([other_m, depth_m]).map(|share| share.1).sum::<f64>() - 1.0).abs() < 1e-6);
    }
}

#[test]
fn the_grid_keeps_a_soils_water_and_its_barrier() {
    let mut dice = Dice::new(6);
    for _ in 0..200 {
        let typed = random_profile(&mut dice);
        let mut horizons = Vec::from_iter(typed.layers.iter().map(|layer| layer.horizon));
        horizons.iter_mut().for_each(|horizon| horizon.bottom_m *= 1.37);
        let barrier = 1 + dice.below(horizons.len());
        if let Some(horizon) = horizons.get_mut(barrier) {
            horizon.root_preference = 0.0;
        }
        let profile = Profile::new(typed.surface, &horizons);
        let [typed_mm, kept_mm] =
            [&typed, &profile].map(|profile| State::new(profile).water_mm.iter().sum::<f64>());
        assert!((kept_mm / typed_mm - 1.37).abs() < 1e-9);
        assert!(
            profile.rootable_m == horizons[barrier - 1].bottom_m
                && profile.bottoms_m().contains(&profile.rootable_m)
        );

        let state = State::new(&typed);
        let bottoms_m = Vec::from_iter(horizons.iter().map(|horizon| horizon.bottom_m));
        let moved = State { organic: Vec::new(), ..state.clone() }.regridded(&bottoms_m, &profile).unwrap();
        assert!((moved.water_mm.iter().sum::<f64>() - typed_mm).abs() < 1e-9);
        assert_eq!(state.clone().regridded(&typed.bottoms_m(), &typed), Some(state));
    }
}
