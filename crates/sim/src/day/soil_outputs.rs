//! The columns of water and nitrogen. They are for each square metre of the soil's surface.

use crownshy_formats::table::units::Dimension::{MassPerArea, Rain};

use crate::process::{
    Condition, DailyOutput,
    Emphasis::Usual,
    NitrogenFigures, SoilFigures,
    Statistic::Total,
    daily,
    plots::{NITROGEN, SOIL_WATER, STRESS},
};

pub(super) fn all() -> Vec<DailyOutput> {
    let has_soil = Condition::new("a soil", |plan| plan.ground.is_some(), |day| day.soil.is_some());
    let has_nitrogen = Condition::new(
        "a soil whose nitrogen can limit growth",
        |plan| plan.ground.as_ref().is_some_and(|ground| ground.soil.nitrogen_limits),
        |day| day.soil.as_ref().is_some_and(|soil| soil.nitrogen.is_some()),
    );
    let water = |name, unit, meaning, read: fn(&SoilFigures) -> f64| {
        daily(name, unit, meaning, move |day| day.soil.as_ref().map(read)).only_with(&has_soil)
    };
    let nitrogen = |name, unit, meaning, read: fn(&NitrogenFigures) -> f64| {
        daily(name, unit, meaning, move |day| day.soil.as_ref()?.nitrogen.as_ref().map(read))
            .only_with(&has_nitrogen)
    };
    vec![
        water("irrigation_mm", "mm", "The water that was given that day.", |soil| soil.irrigation_mm)
            .summarised(Total),
        daily(
            "transpiration_mm",
            "mm",
            "What the leaves gave off. With a soil, that of all plants.",
            |day| day.soil.as_ref().map(|soil| soil.transpiration_mm).or(day.transpiration_mm),
        )
        .summarised(Total),
        water(
            "evaporation_mm",
            "mm",
            "What the soil's surface lost. With transpiration it makes evapotranspiration.",
            |soil| soil.evaporation_mm,
        )
        .summarised(Total),
        water("runoff_mm", "mm", "The rain that did not soak in.", |soil| soil.runoff_mm),
        water("drainage_mm", "mm", "What left the lowest layer.", |soil| soil.drainage_mm).summarised(Total),
        water(
            "soil_water_mm",
            "mm",
            "All water in the profile. Its change is rain and irrigation less the four losses.",
            |soil| soil.water_mm,
        )
        .plotted(&SOIL_WATER, "soil water", Usual)
        .observed_as_amount(
            10,
            Rain,
            5000.0,
            &[("soilwater profilewater totalsoilwater", ""), ("swtd", "mm")],
        ),
        water("root_depth_m", "m", "The plants' mean rooting depth.", |soil| soil.root_depth_m),
        water(
            "water_stress_share",
            "",
            "The mean share of their expansion that the lack of water cost.",
            |soil| soil.water_stress_share,
        )
        .plotted(&STRESS, "water", Usual),
        nitrogen("soil_nitrogen_g_m2", "g/m²", "Mineral nitrogen.", |own| own.soil_g_m2)
            .plotted(&NITROGEN, "soil", Usual)
            .observed_as_amount(
                11,
                MassPerArea,
                200.0,
                &[("soilnitrogen soiln soilmineraln mineralnitrogen mineraln nmin", ""), ("niad", "kg/ha")],
            ),
        nitrogen(
            "plant_nitrogen_g_m2",
            "g/m²",
            "The nitrogen in all plants, in all harvests, and in residues until they mineralise.",
            |own| own.plant_g_m2,
        )
        .plotted(&NITROGEN, "plants", Usual)
        .observed_as_amount(12, MassPerArea, 200.0, &[("plantnitrogen", "")]),
        nitrogen(
            "nitrogen_added_g_m2",
            "g/m²",
            "The day's fertiliser, and what rain, seed, fixation and humus gave, less what humus took.",
            |own| own.added_g_m2,
        ),
        nitrogen(
            "nitrogen_lost_g_m2",
            "g/m²",
            "What was leached or denitrified. Added less lost is the change in soil and plants.",
            |own| own.lost_g_m2,
        )
        .summarised(Total),
        nitrogen("seed_nitrogen_g_m2", "g/m²", "The part of the plants' nitrogen that is in seeds.", |own| {
            own.seed_g_m2
        })
        .plotted(&NITROGEN, "seed", Usual)
        .observed_as_amount(
            13,
            MassPerArea,
            60.0,
            &[("seednitrogen seedn grainnitrogen grainn", ""), ("gnad", "kg/ha")],
        ),
        nitrogen(
            "nitrogen_stress_share",
            "",
            "The mean share of their critical nitrogen that leaves and stems lack.",
            |own| own.stress_share,
        )
        .plotted(&STRESS, "nitrogen", Usual),
    ]
}
