//! A day, from first to last.

use std::sync::LazyLock;

use bevy_ecs::{
    schedule::{IntoScheduleConfigs, Schedule, SingleThreadedExecutor},
    system::Res,
};

use super::{
    StopReason, assimilate, branches, commit, cut, develop, gas_exchange, give_way, later_sowings, light,
    limits, measured_plants, ranks, record, residues, revise, rules, shape, shed, timings::lap, uptake,
    weather,
};
use crate::process::{Phase, Processes};

/// Systems run by their phase, and within one in the order of this list. Any may read the `Season`, a plant's `Plant`,
/// `OrganTypes` and `Clock`, and an organ's `Identity` and structure. The comments say what each phase writes.
pub(crate) static BUILT_IN: LazyLock<Processes> = LazyLock::new(|| {
    Processes::new(vec![
        // Prepare: `StopReason`, `Season`, `OrganTypes`, all that follows from a changed parameter, the plants that are
        // sown anew, and the events that are `Due`.
        limits::process(),
        revise::process(),
        later_sowings::process(),
        rules::process(),
        // Develop: the day, `Clock`, `Meristems` and an ear's seeds in `Biomass`. It spawns organs, and stands up measured plants.
        weather::process(),
        measured_plants::process(),
        develop::process(),
        // Shed: `CarbonBalance`, `Ageing`, `Biomass`, `Pools`, `Meristems` and the residues in `Soil`. It despawns organs.
        shed::process(),
        branches::process(),
        shed::abscission(),
        // Light: `Lighting`, `Stands`, `Renewal`, `GroundLight`, `SoilLight` and `CarbonBalance`.
        light::process(),
        // Uptake: `Exchanges`, `Soil`, the stress in `CarbonBalance`, and `Pools`, from which it moves the roots' mass to their `Biomass`.
        gas_exchange::demand(),
        uptake::process(),
        // Assimilate: `CarbonBalance`, an organ's exchange in `Lighting`, the hours of `Record`, and `Offer`.
        gas_exchange::supply(),
        assimilate::process(),
        // Shape: `Requests`.
        shape::process(),
        // GiveWay: `Solver`, and from it `Form`, `Placement`, `Contact`, `ContactCounts`, `Encounters` and `Offer`.
        give_way::process(),
        // Commit: `Biomass`, `Expansion`, `Ageing`, `CarbonBalance`, `Pools` and the residues in `Soil`. It despawns organs.
        commit::process(),
        ranks::process(),
        cut::process(),
        residues::process(),
        give_way::after_cuts(),
        // Record: `Record`.
        record::process(),
    ])
});

pub(crate) fn schedule(processes: &Processes) -> Schedule {
    let mut systems = Vec::from_iter(processes.iter().flat_map(|process| &process.systems));
    systems.sort_by_key(|system| system.0);
    let goes_on = |stop: Res<StopReason>| stop.0.is_none();
    let (mut prepare, mut grow) = (vec![lap(None).into_configs()], Vec::new());
    for of_phase in systems.chunk_by(|a, b| a.0 == b.0) {
        let systems = of_phase.iter().map(|system| system.1());
        match of_phase[0].0 {
            Phase::Prepare => prepare.extend(systems.map(|system| system.run_if(goes_on))),
            phase => grow.extend(systems.chain([lap(Some(phase)).into_configs()])),
        }
    }
    grow.push(record::measure_outputs.into_configs());
    let in_order = |systems: Vec<_>| {
        systems.into_iter().reduce(|a, b| IntoScheduleConfigs::chain((a, b))).expect("a day has systems")
    };
    let mut day = Schedule::default();
    // A day that has begun is finished, though a limit cuts it short.
    day.add_systems((in_order(prepare), in_order(grow).run_if(goes_on)).chain());
    // Bevy's task pool belongs to the renderer; a system that needs threads uses rayon's.
    day.set_executor(SingleThreadedExecutor::new());
    day
}
