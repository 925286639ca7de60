//! What a process is: its systems, its stored state and its outputs. `day/schedule.rs` lists the built-in ones.

mod daily_output;
pub mod equations;
mod figures;
pub(crate) mod organs;
mod phase;
pub mod plots;
pub(crate) mod season;
mod state;
mod today;

use std::{any::TypeId, collections::HashSet, sync::Arc};

use bevy_ecs::{
    resource::Resource,
    schedule::{IntoScheduleConfigs, ScheduleConfigs},
    system::{IntoSystem, ScheduleSystem},
    world::World,
};
use crownshy_base::error::{Error, Result, excerpt};
use crownshy_config::Scene;
pub(crate) use daily_output::{Condition, Statistic, daily, measured};
pub use daily_output::{DailyOutput, Emphasis, Plotting};
pub use equations::{Answer, Bud, LeafExchange, LeafState, Leaves, LivingLeaf, NewOrgan, Sink};
use equations::{Equations, Failure};
pub use figures::{
    DayFigures, HourFigures, LayerFigures, NitrogenFigures, OrganicFigures, PlantFigures, Record, SoilFigures,
};
use organs::OrganStep;
pub use organs::{OrganState, Organs};
pub use phase::Phase;
pub use season::Season;
pub(crate) use state::{Copied, OfPlant, OfScene, Store};
pub use state::{PerOrgan, PerPlant, PerScene, State};
pub(crate) use today::Counted;
pub use today::{OrganToday, Today};

/// It starts the key of an added process's state, so that no later release's own process can take that.
pub(crate) const ADDED_MARK: &str = "+";

type MakeSystem = Arc<dyn Fn() -> ScheduleConfigs<ScheduleSystem> + Send + Sync>;
type Setup = Arc<dyn Fn(&mut World) + Send + Sync>;

/// A part of the model, with what it does each day, what it remembers and what it reports.
///
/// A system is a function whose arguments are any of [`Today`], [`PerOrgan`], [`PerPlant`] and [`PerScene`].
/// It must keep all that it remembers in those, or a saved or forked run will go on differently.
#[derive(Clone)]
pub struct Process {
    pub(crate) name: String,
    is_added: bool,
    pub(crate) systems: Vec<(Phase, MakeSystem)>,
    /// For every new world, whether it is sown or restored.
    pub(crate) setups: Vec<Setup>,
    pub(crate) at_sowing: Vec<fn(&mut World)>,
    pub(crate) stores: Vec<Store>,
    pub(crate) outputs: Vec<DailyOutput>,
    equations: Equations,
    pub(crate) organ_steps: Vec<OrganStep>,
    organ_values: Vec<String>,
}

impl Process {
    /// Saved runs know it by its name.
    pub fn new(name: &str) -> Self {
        Self { is_added: true, ..Self::built_in(name) }
    }

    /// Runs a system on every day, after those that the phase has so far.
    #[must_use]
    pub fn system<Marker>(
        mut self,
        phase: Phase,
        system: impl IntoSystem<(), (), Marker> + Clone + Send + Sync + 'static,
    ) -> Self {
        self.systems.push((phase, Arc::new(move || IntoSystem::into_system(system.clone()).into_configs())));
        self
    }

    /// Keeps a `T` on every organ, from its birth until it falls. See [`PerOrgan`].
    #[must_use]
    pub fn per_organ<T: State>(self) -> Self {
        self.storing(".organs", Store::per_organ::<T>)
    }

    /// Keeps a `T` on every plant. See [`PerPlant`].
    #[must_use]
    pub fn per_plant<T: State>(self) -> Self {
        self.storing(".plants", Store::per_plant::<T>)
    }

    /// Keeps one `T` for the scene. See [`PerScene`].
    #[must_use]
    pub fn per_scene<T: State>(self) -> Self {
        self.storing("", Store::per_scene::<T>)
    }

    /// Adds a column to the daily tables. `measure` is a system that runs at the end of each day, once for the scene
    /// and once for each planting of several. A value that is not finite leaves its cell empty.
    #[must_use]
    pub fn column<Marker>(
        self,
        name: &str,
        unit: &str,
        meaning: &str,
        measure: impl IntoSystem<(), f64, Marker> + Clone + Send + Sync + 'static,
    ) -> Self {
        self.outputs([measured(name, unit, meaning, measure)])
    }

    pub(crate) fn built_in(name: &str) -> Self {
        let (systems, setups, at_sowing, stores, outputs) = Default::default();
        let (name, is_added, (equations, organ_steps, organ_values)) =
            (name.to_owned(), false, Default::default());
        Self {
            name,
            is_added,
            systems,
            setups,
            at_sowing,
            stores,
            outputs,
            equations,
            organ_steps,
            organ_values,
        }
    }

    fn has_to_do_with_organs(&self) -> bool {
        !(self.organ_steps.is_empty() && self.organ_values.is_empty())
    }

    /// A saved run knows such a one by the rules that it replaces, and not by its name.
    fn has_only_equations(&self) -> bool {
        let has_more = !(self.systems.is_empty() && self.stores.is_empty() && self.outputs.is_empty());
        self.equations.names().next().is_some() && !has_more && !self.has_to_do_with_organs()
    }

    /// What lasts only for a day, or can be made again from the scene, and so is not stored.
    pub(crate) fn scratch<R: Resource>(mut self, of: fn(&Scene) -> R) -> Self {
        self.setups.push(Arc::new(move |world| world.insert_resource(of(&world.resource::<Season>().scene))));
        self
    }

    /// Gives its stored state its first values, on the eve of day 1.
    pub(crate) fn at_sowing(mut self, start: fn(&mut World)) -> Self {
        self.at_sowing.push(start);
        self
    }

    pub(crate) fn outputs(mut self, outputs: impl IntoIterator<Item = DailyOutput>) -> Self {
        self.outputs.extend(outputs);
        self
    }

    fn storing(mut self, scope: &str, store: fn(String) -> Store) -> Self {
        let mark = if self.is_added { ADDED_MARK } else { "" };
        self.stores.push(store(format!("{mark}{}{scope}", self.name)));
        self
    }
}

/// The built-in processes in the order of a day, and then a program's own.
#[derive(Resource, Clone)]
pub(crate) struct Processes(Arc<[Process]>);

impl Processes {
    pub fn new(built_in: Vec<Process>) -> Self {
        Self(built_in.into())
    }

    /// Fails if two would share a name, a column, a state or a rule.
    pub fn with(&self, added: &[Process]) -> Result<Self> {
        let of_organs =
            added.iter().any(Process::has_to_do_with_organs).then(crate::day::own_organs::process);
        let all = Self(self.iter().chain(&of_organs).chain(added).cloned().collect());
        let (mut rules, mut values) =
            (HashSet::new(), HashSet::<String>::from_iter(crate::run::taken_organ_names()));
        let (mut names, mut keys, mut types, mut columns) =
            (HashSet::new(), HashSet::new(), HashSet::<TypeId>::new(), HashSet::new());
        for process in all.iter() {
            let refuse =
                |problem: &str| Err(Error::input(format!("process `{}`", excerpt(&process.name)), problem));
            if !process.has_only_equations() && !names.insert((process.is_added, &process.name)) {
                return refuse("another process has this name");
            } else if let Some((rule, _)) = process.equations.names().find(|own| !rules.insert(own.0)) {
                return refuse(&format!("another process replaces {rule} too"));
            }
            for name in &process.organ_values {
                let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
                    && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
                if !is_plain || !values.insert(name.clone()) {
                    return refuse(&format!(
                        "an organ's value needs a name of its own, of letters, digits and _, and `{}` is none",
                        excerpt(name)
                    ));
                }
            }
            for store in &process.stores {
                if !keys.insert(&store.key) || !types.insert(store.holder) {
                    return refuse(
                        "it may keep one state each for organs, plants and the scene, of a type that is its own",
                    );
                }
            }
            for name in process.outputs.iter().map(|output| output.column.name()) {
                if name.trim().is_empty() || !columns.insert(name) {
                    return refuse(&format!(
                        "a column needs a name of its own, and `{}` is none",
                        excerpt(name)
                    ));
                }
            }
        }
        Ok(all)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Process> + Clone {
        self.0.iter()
    }

    /// What a saved run needs: the added processes, and each rule that is replaced, as `leaf_model: its process`.
    pub fn added_names(&self) -> Vec<String> {
        let named =
            self.iter().filter(|own| own.is_added && !own.has_only_equations()).map(|own| own.name.clone());
        named.chain(self.equations().names().map(|(rule, name)| format!("{rule}: {name}"))).collect()
    }

    /// Why a saved run cannot go on with these, if it cannot.
    pub fn lacks(&self, needed: &[String]) -> Option<String> {
        let (names, equations) = (self.added_names(), self.equations());
        needed.iter().filter(|name| !names.contains(name)).find_map(|name| {
            match name.split_once(": ").filter(|own| Equations::RULES.contains(&own.0)) {
                Some((rule, _)) if equations.names().any(|own| own.0 == rule) => None,
                Some((rule, name)) => Some(format!(
                    "the run was grown with the function `{}` as its {rule}; resume it from a program that gives it that",
                    excerpt(name)
                )),
                None => Some(format!(
                    "the run was grown with the process `{}`, which a program added; resume it from a program that has it",
                    excerpt(name)
                )),
            }
        })
    }

    fn equations(&self) -> Equations {
        self.iter().fold(Equations::default(), |all, process| all.and(&process.equations))
    }

    /// Whether a user's function may end a day in an error.
    pub fn may_fail(&self) -> bool {
        self.iter().any(|own| own.equations.names().next().is_some() || !own.organ_steps.is_empty())
    }

    pub fn organ_values(&self) -> impl Iterator<Item = &String> {
        self.iter().flat_map(|process| &process.organ_values)
    }

    /// Gives a new world all that they need.
    pub fn set_up(&self, world: &mut World) {
        world.insert_resource(self.clone());
        world.insert_resource(self.equations());
        world.init_resource::<Failure>();
        self.iter().flat_map(|process| &process.setups).for_each(|set_up| set_up(world));
        self.stores().for_each(|store| (store.prepare)(world));
    }

    pub fn stores(&self) -> impl Iterator<Item = &Store> {
        self.iter().flat_map(|process| &process.stores)
    }

    /// In the order of the daily tables' columns.
    pub fn outputs(&self) -> Vec<&DailyOutput> {
        const RELEASED_ORDER: [&str; 4] = ["record", "weather", "soil", "light"];
        let released = |process: &Process| {
            RELEASED_ORDER.iter().position(|name| *name == process.name && !process.is_added)
        };
        let mut processes = Vec::from_iter(self.iter());
        processes.sort_by_key(|process| released(process).unwrap_or(RELEASED_ORDER.len()));
        let mut outputs = Vec::from_iter(processes.into_iter().flat_map(|process| &process.outputs));
        // The figures' own fields came first, and a later column never moves an earlier one.
        outputs.sort_by_key(|output| output.measure.is_some());
        outputs
    }
}
