//! A day, from first to last.

use bevy_ecs::{
    schedule::{
        IntoScheduleConfigs, LogLevel, Schedule, ScheduleBuildSettings, SingleThreadedExecutor, SystemSet,
    },
    system::Res,
};

use super::{
    StopReason, assimilate, branches, commit, cut, develop, give_way, light, limits, record, revise, shape,
    shed, timings::lap, uptake, weather,
};

/// The phases of a day, in order. Any of them may read the `Season`, a plant's `Plant`, `OrganTypes`
/// and `Clock`, and an organ's `Identity` and structure.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    /// Stops the run at a limit, or lets the day's events change the scene and the species.
    /// Reads `Solver`. Writes `StopReason`, `Season`, `OrganTypes`, and all that follows from a changed parameter.
    Prepare,
    /// Moves the clocks, and forms new phytomers, roots, flowers and fruits.
    /// Reads `Economy`. Writes `Clock`, `Meristems` and an ear's seeds in `Biomass`. Spawns organs.
    Develop,
    /// Ages organs, and drops the dead.
    /// Reads `Lighting` and `Form`. Writes `Economy`, `Ageing`, `Biomass`, `Pools` and `Meristems`. Despawns organs, and updates `Solver`.
    Shed,
    /// Finds the light on each organ.
    /// Reads `Form` and the bodies in `Solver`. Writes `Lighting`, `DayBalance`, `GroundLight`, `SoilLight` and `Economy`.
    Light,
    /// Passes the soil's day, and lets roots take water and nitrogen.
    /// Reads `SoilLight`, `Lighting`, `Form`, `Placement`, `Ageing` and `Meristems`. Writes `Soil`, the stress in `Economy`, and `Pools`,
    /// from which it moves the roots' mass to their `Biomass`.
    Uptake,
    /// Makes sugar, respires, and offers each organ its share.
    /// Reads `Lighting`, `Form`, `Biomass`, `Ageing`, `Expansion` and `Pools`. Writes `Economy` and `Offer`.
    Assimilate,
    /// Works out the form that each organ's offer would give it.
    /// Reads `Offer`, `Biomass`, `Expansion`, `Ageing`, `Form` and `Seat`. Writes `Requests`.
    Shape,
    /// Grants what there is room for.
    /// Reads `Requests`. Writes `Solver`, and from it `Form`, `Placement`, `Contact`, `ContactCounts`, `Encounters` and `Offer`.
    GiveWay,
    /// Pays for the growth that found room, and makes the day's cuts.
    /// Reads `Offer`. Writes `Biomass`, `Expansion`, `Ageing`, `Economy` and `Pools`. Despawns organs, and updates `Solver`.
    Commit,
    /// Reads the plants and organs. Writes `Record`.
    Record,
}

/// Whether the day has begun. One that a limit cuts short is still finished.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Growing;

pub fn schedule() -> Schedule {
    use Phase::*;
    let goes_on = |stop: Res<StopReason>| stop.0.is_none();
    let mut day = Schedule::default();
    day.configure_sets(
        (
            Prepare,
            (Develop, Shed, Light, Uptake, Assimilate, Shape, GiveWay, Commit, Record)
                .chain()
                .in_set(Growing),
        )
            .chain(),
    );
    day.configure_sets(Growing.run_if(goes_on));
    day.add_systems((
        (
            lap(None),
            limits::stop_at_limits,
            revise::stop_at_late_changes.run_if(goes_on),
            (revise::revise_scene, revise::revise_plants).chain().run_if(goes_on),
        )
            .chain()
            .in_set(Prepare),
        (
            weather::advance_clocks,
            develop::add_phytomers,
            develop::add_roots,
            develop::add_flowers_and_fruits,
            develop::set_seeds,
            lap("develop"),
        )
            .chain()
            .in_set(Develop),
        (
            shed::age_shaded_leaves,
            shed::doom_stressed_leaves,
            branches::thin_branches,
            branches::shed_limbs,
            shed::drop_dead_organs,
            give_way::update_solver,
            lap("shed"),
        )
            .chain()
            .in_set(Shed),
        (light::light_organs, lap("light")).chain().in_set(Light),
        (uptake::take_water_and_nitrogen, lap("soil")).chain().in_set(Uptake),
        (assimilate::make_and_share_sugar, lap("assimilate")).chain().in_set(Assimilate),
        (shape::make_requests, lap("shape")).chain().in_set(Shape),
        (give_way::find_room, lap("give way")).chain().in_set(GiveWay),
        (commit::pay_for_growth, cut::make_cuts, give_way::update_solver).chain().in_set(Commit),
        (record::take_figures, lap("record")).chain().in_set(Record),
    ));
    // Bevy's task pool belongs to the renderer; a system that needs threads uses rayon's.
    day.set_executor(SingleThreadedExecutor::new());
    day.set_build_settings(ScheduleBuildSettings {
        ambiguity_detection: LogLevel::Error,
        ..Default::default()
    });
    day
}
