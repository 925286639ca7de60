//! What stops a run before it outgrows its machine.

use bevy_ecs::{
    resource::Resource,
    system::{Query, Res, ResMut},
};
use crownshy_config::ORGANS_PER_PLANT_LIMIT;

use crate::{
    giving_way::Solver,
    plant::{Each, NextId, Organs, Plants},
    process::{Phase, Process, Season},
};

pub(super) fn process() -> Process {
    Process::built_in("limits")
        .scratch(|_| MemoryBudget::default())
        .scratch(|_| StopReason::default())
        .system(Phase::Prepare, stop_at_limits)
}

pub(super) const ORGANS_PER_RUN_LIMIT: u32 = 50_000_000;
/// Every organ is tested against each copy of its tile that the plant reaches into.
const TILES_PER_PLANT_LIMIT: f32 = 1000.0;
/// A run stops between two days, unless one day alone takes it this many times past a limit.
pub(super) const OVERSHOOT_FACTOR: f64 = 1.3;

/// Why the run cannot go on.
#[derive(Resource, Default)]
pub(crate) struct StopReason(pub Option<Stop>);

pub(crate) enum Stop {
    /// The scene would stop here on any machine.
    Scene(String),
    Memory(String),
}

/// The memory that a run's organs may take.
#[derive(Resource, Clone, Copy)]
pub(crate) struct MemoryBudget {
    pub bytes: u64,
}

impl Default for MemoryBudget {
    fn default() -> Self {
        Self { bytes: u64::MAX }
    }
}

/// How far a plant and its run have grown.
pub(super) struct Census {
    pub plant: u32,
    pub plant_organs: usize,
    /// All that were ever formed.
    pub run_organs: u32,
    pub bytes: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Limit {
    PlantOrgans,
    RunOrgans,
    Memory,
}

impl Census {
    /// The organs of `organ_bytes` that may still come before a limit is passed by `factor`, and that limit.
    pub fn headroom(&self, budget: MemoryBudget, factor: f64, organ_bytes: u64) -> (usize, Limit) {
        let left = |limit: f64, used: f64| (factor * limit - used) as usize;
        let headrooms = [
            (left(ORGANS_PER_PLANT_LIMIT as f64, self.plant_organs as f64), Limit::PlantOrgans),
            (left(ORGANS_PER_RUN_LIMIT.into(), self.run_organs.into()), Limit::RunOrgans),
            (left(budget.bytes as f64, self.bytes as f64) / organ_bytes as usize, Limit::Memory),
        ];
        headrooms
            .into_iter()
            .fold(headrooms[0], |least, headroom| if headroom.0 < least.0 { headroom } else { least })
    }

    pub fn stop(&self, when: &str, limit: Limit, budget: MemoryBudget) -> Stop {
        let problem = match limit {
            Limit::PlantOrgans => format!(
                "plant {} reached the limit of {ORGANS_PER_PLANT_LIMIT} organs; lower branches.max_order, branches.chance or branches.max_nodes",
                self.plant
            ),
            Limit::RunOrgans => format!(
                "the run reached the limit of {ORGANS_PER_RUN_LIMIT} organs; sow fewer plants, or let them branch less"
            ),
            Limit::Memory => format!(
                "the organs reached the limit of {} MiB, which is what this machine's memory leaves them; \
                 sow fewer plants, let them branch less, or grow a Periodic tile",
                budget.bytes >> 20
            ),
        };
        (if matches!(limit, Limit::Memory) { Stop::Memory } else { Stop::Scene })(format!(
            "{when}, {problem}"
        ))
    }
}

fn outgrows_tile(plant: u32, solver: &Solver) -> Option<String> {
    let (period_m, size_m) = (solver.space.period?, solver.plant_size_m(plant)?);
    ((size_m.x / period_m.x + 1.0) * (size_m.z / period_m.y + 1.0) > TILES_PER_PLANT_LIMIT).then(|| {
        format!(
            "plant {plant} spans more than the limit of {TILES_PER_PLANT_LIMIT} periodic tiles of {} by {} m; \
             space the plants more widely, or put more of them in the tile",
            period_m.x, period_m.y
        )
    })
}

pub(super) fn stop_at_limits(
    (season, order, solver): (Res<Season>, Res<Plants>, Res<Solver>),
    (budget, next_id, mut stop): (Res<MemoryBudget>, Res<NextId>, ResMut<StopReason>),
    plants: Query<Option<&Organs>>,
) {
    let when = format!("by day {}", season.day);
    stop.0 = (0..).zip(plants.each(&order.0)).find_map(|(plant, organs)| {
        let census = Census {
            plant,
            plant_organs: Organs::of(organs).len(),
            run_organs: next_id.0,
            bytes: solver.bytes(),
        };
        match census.headroom(*budget, 1.0, 1) {
            (0, limit) => Some(census.stop(&when, limit, *budget)),
            _ => outgrows_tile(plant, &solver).map(|problem| Stop::Scene(format!("{when}, {problem}"))),
        }
    });
}
