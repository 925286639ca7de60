//! A species whose main stem grows to the sizes and angles of a table.
//!
//! A curve by rank states what a well-fed organ aims at, and supply, shade and contact make something else of it.
//! So the plant is grown, each point of each curve is corrected by its organ's error, and that is repeated.

mod curves;
mod grown;
mod remarks;
mod report;
mod tolerance;

use std::collections::BTreeMap;

use crownshy_base::{
    error::{Error, Result},
    maths::{ln, powi},
};
use crownshy_config::{Edit, Scene};
use crownshy_formats::organ_table::{Measure, OrganTable};
use crownshy_native::progress_bar;
use curves::Curves;
use grown::Grown;
pub use report::FILES;
use tolerance::{is_angle, is_missed, miss};

use crate::statistics::mean;

const SPECIES_PATH: &str = "plantings.0.parameters.";
/// Of each of the two stages.
const MOST_ROUNDS: u64 = 10;
/// A stage ends after this many rounds without a gain.
const PATIENCE_ROUNDS: u32 = 2;
/// Branches and arches come by chance even to plants that are alike, so this many are grown.
const PLANTS_ALIKE: usize = 4;
/// Those match once every error is within this share of its tolerance.
const NEAR_ENOUGH: f64 = 0.2;
/// Plants that vary are off in a column if its mean error passes this share.
const BIASED: f64 = 0.5;
/// Their errors are averaged over this many ranks on either side, which leaves what crowding does and little of their luck.
const SMOOTHING_RANKS: u32 = 2;

/// By measure and rank, in m, m² and degrees.
type Values = BTreeMap<(Measure, u32), f64>;

/// A table, and the species that was made from it.
pub struct Sizing {
    table: OrganTable,
    /// The means of its replicates.
    wanted: Values,
    base: Scene,
    before: Grown,
    after: Attempt,
}

/// The base with some curves in its first planting, and what it grew to.
#[derive(Clone)]
struct Attempt {
    curves: Curves,
    scene: Scene,
    runs: Vec<Grown>,
    mean: Grown,
}

type Grower<'a> = &'a dyn Fn(&Scene) -> Result<Vec<Grown>>;

fn of_species(path: &str, value: &str) -> Edit {
    Edit::new(&format!("{SPECIES_PATH}{path}"), value)
}

fn of_measure(values: &Values, measure: Measure) -> impl Iterator<Item = (u32, f64)> {
    values.range((measure, 0)..=(measure, u32::MAX)).map(|(key, &value)| (key.1, value))
}

/// A plant's own luck must not be written into the species, be it its variation or what it has given way to.
fn without_chance(scene: &Scene, wanted: &Values) -> Result<Scene> {
    let has_slopes = wanted.keys().any(|key| key.0 == Measure::BladeSlope);
    let spreads = ["cotyledons", "juvenile_leaves", "leaves"].map(|leaf| format!("{leaf}.blade.spread_deg"));
    let paths = spreads.iter().map(String::as_str).filter(|_| has_slopes);
    let edits =
        paths.chain(["variation.size_share", "variation.angle_deg"]).map(|path| of_species(path, "0"));
    scene.edited(&Vec::from_iter(edits.chain([Edit::new("collisions", "Off")])))
}

/// A stem that `max_nodes` ends below the table's top gets the nodes that it lacks. A maturity group may forbid that.
fn with_nodes_enough(scene: &Scene, grown: &Grown, wanted: &Values) -> Option<Scene> {
    let (species, top) = (&scene.crops[0].species, wanted.keys().map(|key| key.1).max()?);
    let lacking = top.checked_sub(grown.top_rank).filter(|&lacking| lacking > 0)?;
    let is_the_limit = grown.top_rank >= species.stem.max_nodes && !species.is_perennial();
    let edit = of_species("stem.max_nodes", &(species.stem.max_nodes + lacking).to_string());
    is_the_limit.then(|| scene.edited(&[edit]).ok())?
}

impl Attempt {
    fn of(curves: Curves, grow: Grower) -> Result<Self> {
        let scene = curves.scene()?;
        let runs = grow(&scene)?;
        Ok(Self { curves, scene, mean: Grown::mean(&runs), runs })
    }

    /// An organ that is lost counts as one of no size.
    fn misses(&self, wanted: &Values) -> impl Iterator<Item = f64> {
        wanted
            .iter()
            .map(|(key, &value)| miss(key.0, value, self.mean.values.get(key).copied().unwrap_or(0.0)))
    }

    /// The best of several rounds. Each corrects the curves towards what `aim` gives, until that is nothing.
    fn improved(
        mut self,
        wanted: &Values,
        grow: Grower,
        aim: impl Fn(&Self) -> Option<Values>,
    ) -> Result<Self> {
        // By the logarithm, one organ that is out of reach does not hide the gains of the others.
        let misfit = |own: &Self| mean(own.misses(wanted).map(|miss| ln(1.0 + powi(miss, 2))));
        let (mut best, mut idle_rounds) = (self.clone(), 0);
        let progress = progress_bar("{bar:30} round {pos} of at most {len}", MOST_ROUNDS);
        for _ in progress.wrap_iter(0..MOST_ROUNDS) {
            let Some(values) = aim(&self).filter(|_| idle_rounds < PATIENCE_ROUNDS) else { break };
            self.curves.correct(&values, &self.mean);
            self = Self::of(self.curves, grow)?;
            idle_rounds = if misfit(&self) < 0.95 * misfit(&best) { 0 } else { idle_rounds + 1 };
            if misfit(&self) < misfit(&best) {
                best = self.clone();
            }
        }
        Ok(best)
    }

    /// For plants that vary: what they grew to, moved by the smoothed errors of the columns that are off.
    fn smoothed_aim(&self, wanted: &Values) -> Option<Values> {
        let pairs = |measure| {
            let both = move |(rank, value)| Some((rank, value, *self.mean.values.get(&(measure, rank))?));
            of_measure(wanted, measure).filter_map(both)
        };
        let is_off = |measure| {
            mean(pairs(measure).map(|(_, wanted, grown)| miss(measure, wanted, grown))).abs() > BIASED
                || pairs(measure).any(|(rank, wanted, _)| is_missed((measure, rank), wanted, self))
        };
        let aim = |key @ &(measure, rank): &(Measure, u32)| {
            let own = *self.mean.values.get(key)?;
            let near = || pairs(measure).filter(|pair| pair.0.abs_diff(rank) <= SMOOTHING_RANKS);
            let [wanted, grown] = [mean(near().map(|pair| pair.1)), mean(near().map(|pair| pair.2))];
            let moved = if is_angle(measure) { own + wanted - grown } else { own * wanted / grown };
            Some((*key, if is_off(measure) { moved } else { own }))
        };
        wanted.keys().any(|key| is_off(key.0)).then(|| wanted.keys().filter_map(aim).collect())
    }
}

impl Sizing {
    /// Fits the first planting of `base`: first plants that are alike and never touch, and then at least `plants` as they come.
    pub fn of(base: Scene, table: OrganTable, plants: usize) -> Result<Self> {
        let wanted = Values::from_iter(table.columns.iter().flat_map(|(&measure, column)| {
            column.by_rank.iter().map(move |(&rank, values)| ((measure, rank), mean(values.iter().copied())))
        }));
        let alike = |scene: &Scene| Grown::runs(&without_chance(scene, &wanted)?, PLANTS_ALIKE);
        let as_they_come = |scene: &Scene| Grown::runs(scene, plants);
        let before = Grown::mean(&as_they_come(&base)?);
        let start = with_nodes_enough(&base, &before, &wanted).unwrap_or_else(|| base.clone());
        let mut first = Attempt::of(Curves::new(&start, &wanted), &alike)?;
        first.curves.note_waiting(&first.mean);

        let mut followed = wanted.clone();
        followed.retain(|&key, _| first.curves.follows(key.0) && first.mean.is_full_grown(key));
        if followed.is_empty() {
            let unused = wanted.keys().map(|key| first.curves.why_unused(key.0)).collect::<Option<Vec<_>>>();
            let cause = unused.and_then(|reasons| Some((*reasons.first()?).to_owned())).unwrap_or(format!(
                "none of the table's organs is full grown by day {}, when the main stem ends at rank {}; give it more --days, or start from a species that has them",
                base.days(),
                first.mean.top_rank
            ));
            return Err(Error::input(base.species_name(0), format!("nothing can be fitted, since {cause}")));
        }
        let aim = |own: &Attempt| {
            own.misses(&followed).any(|miss| miss.abs() > NEAR_ENOUGH).then(|| followed.clone())
        };
        let curves = first.improved(&followed, &alike, aim)?.curves;
        let after = Attempt::of(curves, &as_they_come)?
            .improved(&followed, &as_they_come, |own| own.smoothed_aim(&followed))?;
        Ok(Self { table, wanted, base, before, after })
    }
}
