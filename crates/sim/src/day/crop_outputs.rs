//! The columns that every daily table has.

use crownshy_config::Scene;
use crownshy_formats::{
    table::units::Dimension::{AreaRatio, Count, Length, MassPerArea, Share},
    weather::Variable,
};

use crate::process::{
    Condition, DailyOutput,
    Emphasis::{Leading, Minor, Usual},
    Statistic::{Last, Peak, Total},
    daily,
    plots::{DRY_MASS, HEIGHT, LEAF_AREA, LIGHT, PICKED, WEATHER},
};

pub(super) fn all() -> Vec<DailyOutput> {
    let weather = |variable: Variable, read: fn(&crate::process::DayFigures) -> f64| {
        let own = variable.declared();
        daily(own.name, own.unit, own.meaning, read)
    };
    vec![
        daily("day", "d", "The day of the run. The sowing date is day 1.", |day| day.day),
        daily("date", "", "As YYYY-MM-DD.", |day| day.date.clone()),
        weather(Variable::Tmin, |day| day.tmin_c).plotted(&WEATHER, "low, °C", Usual),
        weather(Variable::Tmax, |day| day.tmax_c).plotted(&WEATHER, "high, °C", Leading),
        weather(Variable::Srad, |day| day.srad_mj_m2).plotted(&WEATHER, "sun, MJ/m²", Usual),
        daily(
            "thermal_time_cd",
            "°Cd",
            "Since sowing, of the median plant of the first planting that is in the field.",
            |day| day.thermal_time_cd,
        ),
        daily(
            "stage",
            "",
            "That plant's growth stage: `sown`, `VE`, `VC`, `V1`, …, then the species' own, or `removed`.",
            |day| day.stage.clone(),
        ),
        daily("leaf_area_m2", "m²", "Living blades, one side.", |day| day.leaf_area_m2).summarised(Last),
        daily("lai", "m²/m²", "The leaf area index: that area for each square metre of ground.", |day| {
            day.lai
        })
        .plotted(&LEAF_AREA, "leaf area", Usual)
        .observed(0, AreaRatio, 20.0, &[("lai leafareaindex laid", "m2/m2")], ("leaf.lai lai", "m2/m2"))
        .summarised(Last)
        .summarised(Peak),
        daily("height_m", "m", "The mean height of the plants that are in the field.", |day| day.height_m)
            .plotted(&HEIGHT, "height", Usual)
            .observed(
                7,
                Length,
                20.0,
                &[("height plantheight canopyheight cropheight", ""), ("chtd", "m")],
                ("leaf.height structure.height height", "mm"),
            )
            .summarised(Last)
            .summarised(Peak),
        daily("main_stem_nodes", "", "Their mean number of nodes, counted as in the V stage.", |day| {
            day.main_stem_nodes
        })
        .observed(
            6,
            Count,
            200.0,
            &[("mainstemnodes nodes leafnumber nodesorleafnumber nodenumber", "count")],
            ("", ""),
        ),
        daily("leaf_g_m2", "g/m²", "Blades, and the part of the reserve that lies in them.", |day| {
            day.leaf_g_m2
        })
        .plotted(&DRY_MASS, "leaf", Minor)
        .observed(
            2,
            MassPerArea,
            2000.0,
            &[("leaf leaves leafbiomass", ""), ("lwad", "kg/ha")],
            ("leaf.live.wt leaf.wt leaf.total.wt", "g/m2"),
        ),
        daily("stem_g_m2", "g/m²", "All stalks, and the rest of the reserve.", |day| day.stem_g_m2)
            .plotted(&DRY_MASS, "stem", Minor)
            .observed(
                3,
                MassPerArea,
                10_000.0,
                &[("stem stems stembiomass", ""), ("swad", "kg/ha")],
                ("stem.wt stem.total.wt stem.live.wt", "g/m2"),
            ),
        daily("fruit_g_m2", "g/m²", "Flowers and fruits, with their seeds.", |day| day.fruit_g_m2)
            .plotted(&DRY_MASS, "fruit", Minor)
            .observed(
                4,
                MassPerArea,
                4000.0,
                &[("fruit pod ear podorear fruits pods ears fruitbiomass podbiomass", ""), ("pwad", "kg/ha")],
                ("pod.wt ear.wt fruit.wt", "g/m2"),
            )
            .summarised(Last),
        daily("seed_g_m2", "g/m²", "Seeds, with those that were picked this season.", |day| day.seed_g_m2)
            .plotted(&DRY_MASS, "seed", Usual)
            .observed(
                5,
                MassPerArea,
                3000.0,
                &[("seed grain seedyield grainyield seedbiomass grainbiomass", ""), ("gwad", "kg/ha")],
                ("grain.wt grain.total.wt grain.live.wt seed.wt", "g/m2"),
            ),
        daily("shoot_g_m2", "g/m²", "The above-ground biomass: leaf, stem and fruit together.", |day| {
            day.shoot_g_m2
        })
        .plotted(&DRY_MASS, "shoot", Leading)
        .observed(
            1,
            MassPerArea,
            10_000.0,
            &[
                ("shoot shoots shootbiomass aboveground abovegroundbiomass agb tops biomass", ""),
                ("cwad", "kg/ha"),
            ],
            ("aboveground.wt aboveground.total.wt", "g/m2"),
        )
        .summarised(Last),
        daily("root_g_m2", "g/m²", "Roots, with any stolons and storage organs.", |day| day.root_g_m2)
            .plotted(&DRY_MASS, "root", Minor)
            .observed(
                8,
                MassPerArea,
                4000.0,
                &[("root roots rootbiomass", ""), ("rwad", "kg/ha")],
                ("root.wt root.total.wt root.live.wt", "g/m2"),
            ),
        daily("litter_g_m2", "g/m²", "All that has been shed, cut off or picked.", |day| day.litter_g_m2),
        daily(
            "supplied_g_m2",
            "g/m²",
            "The sown seed and all net assimilate. It equals shoot + root + litter.",
            |day| day.supplied_g_m2,
        ),
        daily(
            "organs_gave_way",
            "",
            "The organs that have ever bent, been shortened or waited to give way.",
            |day| day.organs_gave_way,
        )
        .summarised(Last),
        daily(
            "growth_lost_share",
            "",
            "The share of the expansion due so far that has found no room.",
            |day| day.growth_lost_share,
        )
        .summarised(Last),
        daily(
            "intercepted_share",
            "",
            "The share of the ground's light that met a plant first. Plants with open sides can pass 1.",
            |day| day.intercepted_share,
        )
        .plotted(&LIGHT, "light caught", Usual)
        .observed(
            9,
            Share,
            1.0,
            &[
                ("interceptedshare fipar", "fraction"),
                ("intercepted interception lightinterception interceptedlight parinterception", ""),
            ],
            ("leaf.covergreen covergreen leaf.covertotal covertotal", "fraction"),
        ),
        daily("absorbed_par_mj_m2", "MJ/m²", "The PAR that living blades absorbed that day.", |day| {
            day.absorbed_par_mj_m2
        })
        .summarised(Total),
        daily("photosynthesis_g_m2", "g/m²", "The sugar that they made of it, before respiration.", |day| {
            day.photosynthesis_g_m2
        }),
        daily(
            "harvested_g_m2",
            "g/m²",
            "All that `Harvest` events have picked so far, as whole ears or pods.",
            |day| day.harvested_g_m2,
        )
        .running_total()
        .summarised(Last),
        daily("harvested_fresh_g_m2", "g/m²", "The fresh mass of all that has been picked.", |day| {
            day.harvested_fresh_g_m2
        })
        .running_total()
        .plotted(&PICKED, "picked", Usual)
        .summarised(Last),
        daily("harvested_fruits_m2", "/m²", "The number of fruits that have been picked.", |day| {
            day.harvested_fruits_m2
        })
        .running_total()
        .summarised(Last),
        daily("canopy_width_m", "m", "The plants' mean extent across the rows, along x.", |day| {
            day.canopy_width_m
        }),
        daily(
            "leaf_angle_deg",
            "°",
            "The mean slope of the living blades' surface, from a sample of their triangles.",
            |day| day.leaf_angle_deg,
        ),
        daily("storage_g_m2", "g/m²", "Tubers and storage roots, which are part of `root_g_m2`.", |day| {
            day.storage_g_m2
        })
        .only_with(&Condition::of_scene("a species that has them", Scene::has_storage_organs))
        .plotted(&DRY_MASS, "storage", Usual)
        .observed(
            14,
            MassPerArea,
            5000.0,
            &[
                ("storage tuber tubers tuberbiomass storageroot storageroots storageorgans", ""),
                ("uwad", "kg/ha"),
            ],
            ("tuber.wt tuber.live.wt tuber.total.wt storageroot.wt", "g/m2"),
        ),
    ]
}
